"""What the command builder knows of a page's commands, as data for its scripts.

Python decides which words a value takes and how each mistake is worded. The scripts in
`templates/docs/site/scripts/builder/` only read typed text, test constraints and lay out the
result. Start at `data.py`, which is the contract between the two.
"""
