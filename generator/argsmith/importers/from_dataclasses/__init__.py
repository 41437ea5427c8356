"""The front end for scripts whose options are dataclasses or a typed signature.

`scripts.find_typed` finds such a script, and `describe` gives its description. Each module imports
only those above it:

    installed      a dataclass of an installed package, as if it were the repository's
    source         the script's names and values, from the evaluator and the installed packages
    markers        what `tyro.conf` says of a field
    shapes         what an annotation allows
    help_texts     help from docstrings and comments
    records        the fields of a dataclass, or the parameters of a function
    instances      what an object that serves as a default holds
    options        a field at its place in the tree
    post_init      `__post_init__` as steps
    conversions    between JSON and the script's tuples, paths and enums
    words          what a word becomes, where tyro and draccus agree
    layout         the walk over a record that the libraries share
    tyro_words     how tyro reads the words of one flag
    registries     the classes that a `ChoiceRegistry` of draccus offers
    hf_layout, tyro_layout, draccus_layout    the flags as each library spells them
    whole_script   `describe`
"""

from argsmith.importers.from_dataclasses.whole_script import describe

__all__ = ["describe"]
