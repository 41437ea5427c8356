"""argsmith: one JSON Schema in; an argparse module, docs and completions out.

The `argsmith` command is the public interface. The modules of this package are not.
"""

__version__ = "0.2.0"
