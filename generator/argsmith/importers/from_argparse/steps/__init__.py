"""Translate the script's post-processing, and the functions that it needs, into steps.

This sits on top of the evaluator, which knows it only as `PostProcessing`. Each module
imports only those above it:

    library          the names that the description declares
    translation      what translating one entry point keeps
    texts            f-strings, `format` and `+` as text with fields
    replacements     standard functions that a module cannot count on
    shared_values    a value from the clock or chance that is used twice
    naming           trees as `PythonCode`, with a name for each value in them
    callees          calls that pass the namespace or the parser
    simple           assignments, calls and the other statements that hold no block
    in_place         `+=` and the like
    compound         `StepTranslator`: any statement
    bodies           one statement, carried whole or left behind whole
    carrying         a function as a declaration
    earlier_parsers  a parser that parses before the last one
    lookaheads       a parse that only shows which arguments to add
    early_exits      a check of `sys.argv` before the parse
    collector        which statements are post-processing
"""
