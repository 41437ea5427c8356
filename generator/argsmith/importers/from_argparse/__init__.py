"""The front end for argparse scripts: from a script to its description.

marks.py           what is known of argparse's objects, and put on them
evaluator/         builds the script's parser without running the script
steps/             translates what the script does after parsing
parser_records.py  a real parser as records, which reading and running both give
given_subparsers.py  an entry point that adds subcommands to its caller's
entry_reading.py   ties the evaluator to the steps, and reads one entry point
running/           `--run`: adds what only running shows to a reading
describing/        from a reading to the description
whole_script.py    `describe`: all of that for each entry point
"""
