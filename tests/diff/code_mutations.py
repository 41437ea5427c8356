"""As `mutations`, with computed defaults, converters, `readOnly`, steps and first parsers."""

import copy
from dataclasses import replace

from diff import mutations
from diff.mutations import NAMES, arguments, commands, toggle

UNSET = "os.environ['NO_SUCH_RANK']"
CODE = {
    "x-default": [
        *("1", "'1'", "'a'", "(1, 2)", "argparse.SUPPRESS", "os.cpu_count()", f"int({UNSET})"),
        *("os.getenv('NO_SUCH_RANK')", "os.getenv('NO_SUCH_RANK', 'a')", "1 // 0"),
    ],
    "x-converter": ["int", "str.upper", "json.loads", "lambda word: word * 2", "pathlib.Path"],
    "x-choices": ["(1, 2, 'a')", "(1, 2, 3, 'a')", "range(3)", f"[{UNSET}]"],
    "x-description": ["'Help.'", UNSET],
    "default": ["1", "a", 1],
}
FUNCTIONS = {
    "_count": {"parameters": {"args": "Any"}, "steps": [{"return": "len(vars(args))"}]},
    "_size": {"parameters": {"other": "Any"}, "steps": [{"return": "len(str(other))"}]},
}


def schema(rng):
    result = mutations.schema(rng)
    result["properties"]["out"] = {"readOnly": True, "default": 0, "$comment": "0"}
    result |= {"x-functions": FUNCTIONS, "x-imports": {"show": "pprint:pformat"}}
    result["x-argsmith"] = rng.choice([1, 2])
    add_read_only(rng, result)
    if rng.random() < 0.7:
        change_steps(rng, result)
    if rng.random() < 0.3:
        result["x-parser"] = {"style": "stock", "first": "early"}
        result["x-parsers"] = {"early": {"x-parser": {"add_help": False}, "properties": {}}}
        mutations.add_argument(rng, result["x-parsers"]["early"])
    return result


def edited(rng, original):
    result = copy.deepcopy(original)
    command = rng.choice([*commands(result), *result.get("x-parsers", {}).values()])
    edit = rng.choice(EDITS) if arguments(command) else mutations.add_argument
    edit(rng, result if edit is mutations.add_subcommand else command)
    return result


def change_code(rng, command):
    toggle(rng, command["properties"][rng.choice(arguments(command))], CODE)


def add_computed(rng, command):
    argument = {"type": rng.choice(["integer", "string"])}
    argument["$comment"] = "0" if argument["type"] == "integer" else "2"
    for _ in range(rng.randint(1, 2)):
        toggle(rng, argument, CODE)
    command["properties"].setdefault(rng.choice(NAMES), argument)


def add_read_only(rng, command):
    argument = {"readOnly": True, "$comment": "2"}
    toggle(rng, argument, {"default": ["1", "a", 1], "x-default": ["'1'", "1"]})
    command["properties"].setdefault(rng.choice(NAMES), argument)


def give_a_flag(rng, command):
    for name, argument in command["properties"].items():
        if name != "out" and argument.pop("readOnly", None):
            toggle(
                rng, argument, {"x-converter": CODE["x-converter"], "type": ["integer", "string"]}
            )


def change_steps(rng, command):
    own, name = f"args.{rng.choice(arguments(command))}", rng.choice(NAMES)
    values = [
        *(f"getattr(args, {name!r}, 7)", f"hasattr(args, {name!r})", f"str({own})", f"{own} + 1"),
        *("list(vars(args))", "show(args)", "_count(args)", "_size(args)"),
    ]
    options = [{"set": "args.out", "to": value} for value in values]
    options += [
        {"require": f"not hasattr(args, {name!r})", "message": "no"},
        {"require": f"{own} != 1", "message": "not 1"},
        {"require": own, "message": "no"},
        {"set": own, "to": f"{own} * 2", "when": own},
        {"call": f"{own}.clear()", "when": f"isinstance({own}, list)"},
        {"defaults": repr({name: "1"})},
    ]
    command["x-steps"] = [rng.choice(options)]


EDITS = [
    *[mutations.add_argument, add_computed, change_code, give_a_flag, mutations.change_value] * 2,
    *(add_read_only, change_steps, mutations.remove_argument, mutations.reorder),
    *(mutations.change_names, mutations.change_rule, mutations.add_subcommand),
]


def run(rng, command):
    """Words, variables and files. A first parser's flags are among those that are made up."""
    line, environment, files = mutations.run(rng, without_read_only(command))
    if command.options.first and rng.random() < 0.4:
        line = [f"--{rng.choice(NAMES).replace('_', '-')}", rng.choice("12a"), *line]
    return line, environment, files


def without_read_only(command):
    given = tuple(argument for argument in command.arguments if argument.stores)
    below = tuple(map(without_read_only, command.subcommands))
    return replace(command, arguments=given, subcommands=below)
