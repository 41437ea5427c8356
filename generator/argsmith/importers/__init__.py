"""Turn an argparse script into a schema.

`evaluator/` reads the script and builds its parser with values that may be left as expressions;
`runner/` gets the same parser by running it. `steps` carries the code after the parse call,
`commands` and `arguments` write the schema, and `settling` leaves out what the loader refuses.
"""
