"""Move the scripts of a repository over to schemas, and prove each edit.

sources        the Python files: which build a parser, and what they use of each other
places         where each new file goes
stage          a copy of the repository, in which the new files are tried
workshop       what the scripts of one adoption share
editing/       one script without its parser code
switching      the first edit of a script that `verify` cannot tell from the script
typed_scripts  a script that keeps its library
outcomes       what became of each script
callers        the programs that leave their parsing to an adopted script
sharing        fragments for what several schemas have alike
schema_files   their text, and the check that sharing changes no module
pyproject      the vendor tables
adoption       `plan_adoption`: all of that, as the files to write
saving         writing them, if git can take it back
report         the diff and the table
"""
