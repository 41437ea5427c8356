"""Seeded damage to schemas: most of it plausible, so that much gets past the meta-schema."""

import copy

JUNK = [None, True, False, 0, -1, 2, 1.0, 2.5, 10**30, "", " ", "a b", "-", "é%{", [], {}, [[]]]
JUNK += [["a"], [None], {"": {}}, {"a": False}, "#", "self", "args", "lambda", "None", "\0"]
WORD = ["lr", "a-b", "a_b", "self", "help", "lambda", "list", "1st", "é", "%s", "no_amp", "x'y"]
EXPRESSIONS = ["1", "None", "'a'", "int", "str.lower", "pathlib.Path", "[1, 2]", "(1, 2)", "True"]
EXPRESSIONS += ["lambda w: w", "os.getcwd()", "1 if True else 2", "'a', 'b'", "math.inf"]
SCALARS = ["null", "boolean", "integer", "number", "string"]
VALUES = [None, True, False, 0, 1, 2.5, "a", "", "1", "5%", [], [1], ["a"], [1, 2], {}, {"a": 1}]
ITEMS = [True, False, {}, {"enum": ["a", 1]}, {"type": "array"}, {"x-converter": "int"}]
ITEMS += [{"type": name} for name in SCALARS]

# Keyword -> values that the meta-schema allows.
OF_ARGUMENTS = {
    "type": [*SCALARS, "array", "array", "object", ["array", "null"], ["boolean", "string"]],
    "enum": [["a", "b"], [1, 2], [None], [True, False], ["a", 1, None], [[1], [2]], [""], ["%"]],
    "const": VALUES,
    "default": VALUES,
    "examples": [[value] for value in VALUES],
    "items": ITEMS,
    "prefixItems": [[item] for item in ITEMS],
    "minItems": [0, 1, 2, 200],
    "maxItems": [0, 1, 2],
    "minimum": [0, 1.5],
    "pattern": ["^a", '"', "\\\\", "{"],
    "uniqueItems": [True],
    "anyOf": [[item, {"type": "null"}] for item in ITEMS],
    "not": ITEMS,
    "description": ["", "100% {x}", "%(default)s", "a\n\nb"],
    "deprecated": [True],
    "readOnly": [True, False],
    "x-flags": [["-a"], ["-a", "--all"], ["--no-x"], ["-1"], ["--a.b"], ["--%"], ["-lr"]],
    "x-positional": [True, True, False],
    "x-metavar": ["N", ["A", "B"], "[a]", "a (b)", "%"],
    "x-dest": WORD,
    "x-group": ["section", "either"],
    "x-action": [
        *("store", "store_true", "store_false", "store_const", "append", "append_const"),
        *("extend", "count", "help", "version", "BooleanOptionalAction"),
    ],
    "x-nargs": [None, 1, 2, "?", "*", "+", "..."],
    "x-const": VALUES,
    "x-separator": [",", " ", "\\"],
    "x-json": [True, False],
    "x-words": [{"yes": True, "no": False}, {"none": None}, {"all": [1]}, {"": "%"}],
    "x-converter": ["int", "str.lower", "pathlib.Path", "lambda w: w", "json.loads"],
    "x-default": ["None", "[1]", "(1, 2)", "1 if True else 2", "math.inf"],
    "x-choices": ["range(3)", "['a']", "'a', 'b'"],
    "x-description": ["'text'", "f'{1}'"],
    "x-hidden": [True, False, "1 > 2"],
    "x-when": [True, False, "1 < 2", "1 if True else 0"],
    "x-env": ["A", "B"],
    "x-complete": ["file", "*.a"],
    "x-annotation": ["int", "list[str] | None"],
    "x-command": [{}, {"aliases": ["q"]}],
}
SETTINGS = {
    "style": ["stock"],
    "config": [True, "-c"],
    "explain": [True],
    "env_prefix": ["APP"],
    "version": ["1%", ""],
    "usage": ["%(prog)s 5%", ""],
    "epilog": ["%(prog)s 5%"],
    "formatter": ["defaults", "raw_text", "metavar_type"],
    "add_help": [False],
    "spelling": ["underscore"],
    "unknown": ["ignore"],
}


def pick(rng, table, most):
    names = rng.sample(sorted(table), rng.randint(0, most))
    return {name: copy.deepcopy(rng.choice(table[name])) for name in names}


def odd_command(rng):
    """A command whose keywords are each well formed, in combinations that nobody planned."""
    names = rng.sample(WORD, rng.randint(1, 2))
    arguments = {
        name: {"type": rng.choice(OF_ARGUMENTS["type"])} | pick(rng, OF_ARGUMENTS, 4)
        for name in names
    }
    return {
        "properties": arguments,
        "required": names[: rng.random() < 0.3],
        "x-parser": pick(rng, SETTINGS, 3),
        "x-groups": {"section": {}, "either": {"exclusive": True}},
    }


def _places(data):
    for key, item in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(item, dict | list):
            yield from _places(item)


def evaluated(schema):
    """All in a schema that runs while its parser is built."""
    keys = ("x-default", "x-choices", "x-converter", "x-description", "x-hidden", "x-when")
    keys += ("x-functions", "x-imports", "x-enums", "x-parameters")
    return {f"{key}: {owner[key]!r}" for owner, key in _places(schema) if key in keys}


def mutate(rng, schema):
    places = list(_places(schema))
    (owner, key), (other, other_key) = rng.choice(places), rng.choice(places)
    target = owner[key] if isinstance(owner[key], dict) else owner
    match rng.randrange(7):
        case 0:
            del owner[key]
        case 1:
            owner[key] = copy.deepcopy(rng.choice(JUNK))
        case 2:
            owner[key] = copy.deepcopy(other[other_key])
        case 3 if isinstance(target, dict):
            target[str(other_key)] = copy.deepcopy(other[other_key])
        case 4 if isinstance(owner, dict):
            owner[rng.choice([*WORD, "", "$ref", "args", "os", "_Parser"])] = owner.pop(key)
        case 5 if isinstance(owner[key], str):
            cut = rng.randint(0, len(owner[key]))
            owner[key] = rng.choice([owner[key][:cut], owner[key][cut:], *EXPRESSIONS])
        case _ if isinstance(target, dict):
            target.update(pick(rng, OF_ARGUMENTS, 2))
