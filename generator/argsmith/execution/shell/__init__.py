"""The commands that shell text would run, as far as reading it shows. Nothing is run.

text       characters that remember their place in a file, and marks for what is not known
scopes     the variables and the working folder at one point of a script
expansion  from a word's syntax tree to the words that a program gets
functions  the functions that a text defines
parsing    tree-sitter's tree of a text
reading    `read_commands`: the walk over the statements
"""
