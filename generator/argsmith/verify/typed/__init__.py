"""Compare a schema with the library that reads a script's dataclasses.

subjects      the script as a program that hands its options to the library, and stops
flags         what the library takes, by its own parser, and the words worth giving
lines         running a line on both sides
claims        what only the schema offers
branches      lines for the statements of `__post_init__` and for the steps
verification  `verify_typed`
"""

from argsmith.verify.typed.verification import verify_typed

__all__ = ["verify_typed"]
