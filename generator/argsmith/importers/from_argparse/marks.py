"""What reading and running both know about real parsers, and the marks that they put on them."""

PROGRAM = "argsmith-program"  # the `prog` of a parser that was given none
UNNAMED = "argsmith-command"  # the name of a subcommand that the entry point's caller chooses

# Attributes that are added to argparse's objects.
ORIGIN = "argsmith_origin"  # where it was made
CONDITIONS = "argsmith_conditions"  # the open tests around that place
CUSTOM_ACTION = "argsmith_action"  # the script's own action, which a standard one stands in for
PRESET_ADDER = "argsmith_adder"  # a `partial` that the script puts in place of `add_argument`

# argparse's classes, and what a description calls them.
ACTIONS = {
    "_StoreAction": "store",
    "_StoreTrueAction": "store_true",
    "_StoreFalseAction": "store_false",
    "_StoreConstAction": "store_const",
    "_AppendAction": "append",
    "_AppendConstAction": "append_const",
    "_ExtendAction": "extend",
    "_CountAction": "count",
    "_HelpAction": "help",
    "_VersionAction": "version",
    "BooleanOptionalAction": "BooleanOptionalAction",
}
FORMATTERS = {
    "HelpFormatter": None,
    "ArgumentDefaultsHelpFormatter": "defaults",
    "RawDescriptionHelpFormatter": "raw_description",
    "RawTextHelpFormatter": "raw_text",
    "MetavarTypeHelpFormatter": "metavar_type",
}
