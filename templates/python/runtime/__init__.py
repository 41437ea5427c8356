"""The run time of a generated module: ordinary Python 3.8 that needs only the standard library.

A module gets whole top-level definitions from these files: those that it names, and those that
they name in turn. So each name is unique across the files, and black formats them all. What not
every module needs is never named by the core: it is a function that the module passes in, or a
subclass of `_BaseParser` that the module lists among the bases of its own parser class.

Start at `parser.py`. A parse is a pipeline over one `_Parse` (`state.py`), made anew for each
call: tidy the words (`modern.py`), let argparse read them, merge the other sources (`layers.py`),
check, and run the steps.
"""
