"""Random schemas, random edits of them, and random command lines. None of it asks diff."""

import copy

NAMES = ("lr", "lr_decay", "level", "epochs", "eps", "size", "seed", "amp")
WORDS = ("0", "1", "2", "3", "5", "8", "-1", "0.5", "1.0", "1e1", "a", "b", "ab", "null", "none")
WORDS += ("yes", "no", "true", "1,2", "[1]", "fit")
INT = {"type": "integer"}
NUMERIC = {
    "minimum": [0, 1, 2],
    "exclusiveMinimum": [0, 1],
    "maximum": [3, 5],
    "exclusiveMaximum": [3, 5],
    "multipleOf": [1, 2, 4],
    "enum": [[1, 2], [1, 2, 3], [2]],
    "default": [2, 2.0, None],
    "x-words": [{"none": None}, {"none": None, "0": 2}, {"yes": 1}],
    "x-nargs": ["?"],
    "type": ["integer", "number", ["integer", "null"], ["integer", "number"], ["number", "string"]],
    "not": [{"const": 1}, {"enum": [1, 3]}],
}
# Each kind of argument, and the keywords that an edit may give it.
KINDS = [
    (INT, NUMERIC),
    ({"type": "number"}, NUMERIC),
    (
        {"type": "string"},
        {
            "enum": [["a"], ["a", "b"], ["a", "none"], ["a", None], ["1", 2], ["1", 1, 2]],
            "default": ["a", "b"],
            "pattern": ["^a", "b"],
            "maxLength": [1, 2],
            "x-words": [{"none": None}, {"yes": "a"}],
            "x-converter": ["str.upper"],
            "type": [["string", "null"], ["integer", "string"]],
        },
    ),
    (
        {"type": "boolean"},
        {
            "default": [True, False],
            "x-action": ["store_true", "store_false", "BooleanOptionalAction"],
            "x-words": [{"yes": True}, {"yes": True, "no": False}],
        },
    ),
    (
        {"type": "array", "items": INT},
        {
            "items": [{**INT, "minimum": 1}, {"type": "number"}, {"type": ["integer", "null"]}],
            "minItems": [1, 2],
            "maxItems": [2, 3],
            "uniqueItems": [True],
            "default": [[], [1, 2]],
            "x-separator": [","],
            "x-json": [True],
            "x-action": ["append", "extend"],
        },
    ),
]
SETTINGS = {
    "style": ["stock", "modern"],
    "spelling": ["dash", "underscore"],
    "allow_abbrev": [False],
    "config": [True],
    "env_prefix": ["JOB", "RUN"],
    "version": ["1"],
}


def schema(rng):
    result = {"properties": {}, "x-parser": {"style": rng.choice(SETTINGS["style"])}}
    for _ in range(3):
        add_argument(rng, result)
    if rng.random() < 0.3:
        add_subcommand(rng, result)
    return result


def edited(rng, original):
    result = copy.deepcopy(original)
    command = rng.choice(commands(result))
    edit = rng.choice(EDITS) if arguments(command) else add_argument
    edit(rng, result if edit in (change_setting, add_subcommand) else command)
    return result


def commands(root):
    return [root, *(p for p in root["properties"].values() if "x-command" in p)]


def arguments(command):
    return [name for name, p in command["properties"].items() if "x-command" not in p]


def toggle(rng, target, options):
    keyword = rng.choice(sorted(options))
    if keyword in target and keyword != "type" and rng.random() < 0.5:
        del target[keyword]
    else:
        target[keyword] = copy.deepcopy(rng.choice(options[keyword]))


def add_argument(rng, command):
    kind = rng.randrange(len(KINDS))
    argument = {**KINDS[kind][0], "$comment": str(kind)}
    for _ in range(rng.randrange(3)):
        toggle(rng, argument, KINDS[kind][1])
    if rng.random() < 0.2:
        argument["x-positional"] = True
    items = list(command["properties"].items())
    items.insert(rng.randint(0, len(items)), (rng.choice(NAMES), argument))
    command["properties"] = dict(items)


def remove_argument(rng, command):
    del command["properties"][rng.choice(arguments(command))]


def change_value(rng, command):
    argument = command["properties"][rng.choice(arguments(command))]
    toggle(rng, argument, KINDS[int(argument["$comment"])][1])


def change_names(rng, command):
    name = rng.choice(arguments(command))
    flag = "--" + name.replace("_", "-")
    options = {
        "x-flags": [[flag, flag[1:3]], [flag + "s"], [flag, "-lr"], ["--" + name], [flag, "--le"]],
        "x-dest": arguments(command),
        "x-env": ["JOB_SEED", "WORKERS"],
        "x-positional": [True],
    }
    toggle(rng, command["properties"][name], options)


def rename(rng, command):
    old, new = rng.choice(arguments(command)), rng.choice(NAMES)
    argument = command["properties"][old]
    argument.setdefault("x-dest", old)
    if "x-positional" not in argument:
        argument.setdefault("x-flags", ["--" + old.replace("_", "-")])
    command["properties"] = {new if k == old else k: p for k, p in command["properties"].items()}


def reorder(rng, command):
    items = list(command["properties"].items())
    command["properties"] = dict(rng.sample(items, len(items)))


def change_rule(rng, command):
    a, b = (rng.choice(arguments(command)) for _ in range(2))
    tests = [{"const": 1}, {"minimum": 1}, {"minimum": 2}, {"enum": [1, "a", True]}]
    options = {
        "required": [[a]],
        "dependentRequired": [{a: [b]}],
        "dependentSchemas": [{a: {"properties": {b: test}}} for test in tests],
        "not": [{"required": sorted({a, b})}],
        "anyOf": [[{"required": [a]}, {"required": [b]}]],
    }
    toggle(rng, command, options)


def change_group(rng, command):
    command["x-groups"] = {"g": {"exclusive": True, "required": rng.random() < 0.2}}
    for _ in range(2):
        toggle(rng, command["properties"][rng.choice(arguments(command))], {"x-group": ["g"]})


def change_steps(rng, command):
    name = rng.choice(arguments(command))
    target = f"args.{command['properties'][name].get('x-dest', name)}"
    options = [
        [{"require": f"{target} != 1", "message": "not 1"}],
        [{"set": target, "to": "7", "when": f"not {target}"}],
    ]
    toggle(rng, command, {"x-steps": options})


def change_setting(rng, root):
    toggle(rng, root["x-parser"], SETTINGS)


def add_subcommand(rng, root):
    name = rng.choice(["fit", "test"])
    command = root["properties"].setdefault(name, {"x-command": {}, "properties": {}})
    toggle(rng, command["x-command"], {"aliases": [[], [name[0]]]})
    add_argument(rng, command)


EDITS = [
    *[change_value] * 6,
    *[add_argument, change_names, change_rule, change_setting] * 2,
    *(remove_argument, rename, reorder, change_group, change_steps, add_subcommand),
]


def words(rng, command):
    """A line that often works: it uses the command's flags, in every spelling that might."""
    parts = []
    for argument in command.arguments:
        if argument.required or rng.random() < 0.4:
            times = 2 if rng.random() < 0.1 else 1
            parts += [use(rng, argument) for _ in range(times)]
    rng.shuffle(parts)
    if command.subcommands and rng.random() < 0.7:
        below = rng.choice(command.subcommands)
        parts.append([rng.choice([below.name, *below.aliases]), *words(rng, below)])
    return [word for part in parts for word in part]


def use(rng, argument):
    count = {None: 1, "?": rng.randrange(2)}.get(argument.nargs, rng.randrange(4))
    if argument.value_reader is None:
        count = 0
    values = [rng.choice(WORDS[: rng.choice([5, 99])]) for _ in range(count)]
    if argument.positional:
        return values
    flag = rng.choice(argument.flags + argument.negative_flags)
    match rng.randrange(8):
        case 0 | 1:
            flag = flag[: rng.randint(2, len(flag))]
        case 2:
            flag = flag[:2] + flag[2:].replace("-", "_")
        case 3:
            return [f"{flag}={(*values, 'false')[0]}"]
    return [flag, *values]


def run(rng, command):
    """Words, variables and files."""
    line, environment, files = words(rng, command), {}, {}
    argument = rng.choice(command.arguments) if command.arguments else None
    if argument and argument.env and rng.random() < 0.3:
        environment[argument.env] = rng.choice(WORDS)
    if argument and command.options.config and rng.random() < 0.3:
        value = rng.choice(["1", "2", '"a"', "true", "[1, 2]"])
        files["drawn.json"] = f'{{"{argument.name}": {value}}}'
        line = ["--config", "drawn.json", *line]
    return line, environment, files
