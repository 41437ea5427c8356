"""Take the parser code out of one script, and leave every other byte as it is.

attempts         the ways to divide a script between its schema and itself, the fullest first
script_edit      `edit_script`: one such way, as the new script and its schema
entry_edit       what becomes of one entry point

Deciding:

surroundings     what an edit has to know of the repository
leftovers        what the import could not carry
sites            where an entry point gets its parser, and where it parses
building         which of the statements that build the parser can go
post_processing  which of those after the parse call can go
dividing         both together, for one entry point
whole_functions  whether an import can take the place of its function
remains          what is left of the script, and which helpers nothing uses any more

Writing:

draft            the changes so far
module_calls     the call of the module that takes the place of the parser code
import_line      the import of the module
narrowing        the description, without what stays in the script
remarks          what there is to say of an edit
source_text      changes to the file's bytes
"""
