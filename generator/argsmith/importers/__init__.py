"""Turn an existing script into a schema.

A front end reads the script and returns a `Description`, and the writer turns that into a schema.

    description/     plain data: what a front end hands to the writer
    writer/          description to schema; it knows no front end
    from_argparse/   the front end for argparse scripts
    from_dataclasses/  the front end for dataclasses and typed signatures
    report.py        what `argsmith import` prints
"""
