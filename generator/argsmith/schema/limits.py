"""The stated limits. Past one, a schema is refused at once."""

TEXT_BYTES = 8 * 1024 * 1024  # of one schema, the files that it refers to, and what aliases add
NESTING = 64
ARGUMENTS = 10_000  # subcommands count too
EXPRESSION_LENGTH = 2_000
EXPRESSION_DEPTH = 80  # Python 3.8's parser gives up not far beyond
LOOP_NESTING = 8  # `for` and `try`; Python allows 20 blocks, and a `try` can take two
DIGITS = 1_000
# Counted as if every `$ref` were replaced by its target.
SUBSCHEMAS_EACH = 5_000  # in one argument, rule or command's fragments
SUBSCHEMAS = 100_000
EXPANDED_TEXT = 16 * 1024 * 1024  # characters
DIAGNOSTICS = 500
