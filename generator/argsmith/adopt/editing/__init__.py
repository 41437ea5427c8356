"""Take the parser code out of one script, and leave every other byte as it is.

attempts         the ways to divide a script between its schema and itself, the fullest first
surroundings     what an edit has to know of the repository
script_edit      `edit_script`: one such way, as the new script and its schema
entry_edit       what becomes of one entry point
sites            where an entry point gets its parser, and where it parses
building         which of the statements that build the parser can go
post_processing  which of those after the parse call can go
leftovers        what the import could not carry
remains          what is left of the script, and which helpers nothing uses any more
narrowing        the description, without what stays in the script
remarks          what there is to say of an edit
import_line      the import of the module
source_text      changes to the file's bytes
"""
