"""Find the command lines and config files of a repository that no longer work. Nothing is run.

repository   which files there are, and reading one
snippets/    the shell text in each kind of file
sweeps       the command lines of a W&B sweep
launchers    which word of a command is the script
calls        the lines that start a script, and which file that is
programs     what a script's parser takes: from its vendor table, or else by `importing`
parser_use   what a script does with its parser
lenient      the real parser, made to take unknown values and to go on after a mistake
listening    how it is made to do so
converters   what stands in for a converter there
judging      from one parse to findings
placing      where in a file each of them is
config_keys  where a key stands in a config file
ignoring     `argsmith: ignore`
scanner      `Scanner`: all of that for a list of files
fixes        `--fix`
report       the output
against      `diff --against`, with `revision` for the old schemas and `effects` for the lines
"""
