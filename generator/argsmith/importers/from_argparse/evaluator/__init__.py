"""A partial evaluator: it works out what the syntax trees settle, and runs none of their code.

Each module imports only those above it:

    failures     how evaluation gives up
    symbols      what a name can stand for
    trees        building syntax
    folding      operations on plain data
    repository   names, and the modules under the root
    evaluation   what one evaluation keeps, and its ways back up
    functions    entering a function
    attributes   `a.b`
    relevance    whether code has to do with a parser
    drawing      values from the clock or from chance
    residuals    from values back to syntax
    alternatives what a value can be, and under which tests
    declaring    calls of argparse that build a parser
    recording    any call on a parser, parsing included
    calls        `f(x)`
    expressions, assignments, skipping, statements

Python's grammar is recursive, as a call runs statements. `Evaluation` holds the two
functions through which a lower module gets back to the top, and the hooks for post-processing.
"""
