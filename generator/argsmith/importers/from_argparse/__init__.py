"""The front end for argparse scripts: from a script to its description.

evaluator/       builds the script's parser without running the script
steps/           translates what the script does after parsing
entry_point.py   ties those two together, and reads one entry point
records.py       a real parser as records, which reading and running both give
running/         `--run`: adds what only running shows to a reading
describing/      from records to the description
whole_script.py  `describe`: all of that for each entry point
"""
