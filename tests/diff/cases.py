"""Pairs of schemas that differ by one edit."""

INT = {"type": "integer"}
NUMBER = {"type": "number"}
TEXT = {"type": "string"}
SWITCH = {"type": "boolean"}
INTS = {"type": "array", "items": INT}
FIRST = {**TEXT, "x-positional": True}
YES_NO = {**SWITCH, "x-words": {"yes": True, "no": False}}
STOCK = {"style": "stock"}
STRAY = {"enum": ["x"], "default": "z"}
ANY_LINE = ...


def schema(parser=None, keywords=(), /, **properties):
    return {"x-parser": parser or {}, "properties": properties, **dict(keywords)}


def command(aliases=(), **properties):
    return {"type": "object", "x-command": {"aliases": list(aliases)}, "properties": properties}


def one(old, new, parser=None):
    """Two schemas whose only argument, `--a`, differs."""
    return schema(parser, a=old), schema(parser, a=new)


def keywords(old, new, parser=None, **properties):
    properties = properties or {"a": INT, "b": INT}
    return schema(parser, old, **properties), schema(parser, new, **properties)


def settings(old, new, **properties):
    return schema(old, **properties), schema(new, **properties)


def flags(*names, base=INT):
    return {**base, "x-flags": list(names)}


def steps(*items):
    return {"x-steps": list(items)}


def function(name, *body, **parameters):
    return {"x-functions": {name: {"parameters": parameters, "steps": list(body)}}}


def enum(members, use):
    return {"x-enums": {"Scope": {"members": members}}, **steps({"print": use})}


def grouped(names, **group):
    properties = {n: {**INT, "x-group": "g"} if n in names else INT for n in "abc"}
    return schema(None, {"x-groups": {"g": {"exclusive": True, **group}}}, **properties)


def needs(limit):
    return {"dependentSchemas": {"a": {"properties": {"b": {"minimum": limit}}}}}


def parameters(*names, **more):
    optional = {name: {**SWITCH, "default": False} for name in names}
    return {"x-parameters": optional | more, "x-exports": {"get": "parse"}}


FAST = parameters("fast")
DOUBLE = {"set": "args.a", "to": "(args.a or 0) * 2"}

# The rule, the two schemas, and the line that diff prints.
BREAKING = [
    ("argument-removed", (schema(a=INT, b=INT), schema(b=INT)), "--a 1"),
    ("argument-removed", (schema(a={"readOnly": True, "default": 1}), schema()), ""),
    ("argument-removed", (schema(fit=command(a=SWITCH)), schema(fit=command())), "fit --a"),
    ("argument-removed", (schema(a={**SWITCH, "x-converter": "bool"}), schema()), "--a True"),
    ("argument-removed", (schema(a={**SWITCH, "x-words": {"on": 1}}), schema()), "--a on"),
    ("argument-added", (schema(), schema(None, {"required": ["a"]}, a=INT)), ""),
    ("flag-changed", one(flags("-a", "--all"), flags("--all")), "-a 1"),
    ("flag-changed", one(flags("--lr"), flags("--rate")), "--lr 1"),
    ("flag-changed", one(flags("--a_b"), flags("--a-b"), STOCK), "--a_b 1"),
    ("flag-changed", one({**SWITCH, "x-action": "BooleanOptionalAction"}, SWITCH), "--no-a"),
    (
        "flag-changed",
        (schema(a=flags("-x"), b=flags("-y")), schema(a=flags("-y"), b=flags("-x"))),
        "-x 1",
    ),
    ("kind-changed", one(TEXT, FIRST), "--a a"),
    ("dest-changed", one(INT, {**INT, "x-dest": "b"}), "--a 1"),
    (
        "property-renamed",
        (
            schema({"config": True}, a=INT),
            schema({"config": True}, b={**flags("--a"), "x-dest": "a"}),
        ),
        "--config run.json",
    ),
    ("default-changed", one({**INT, "default": 1}, {**INT, "default": 2}), ""),
    ("default-changed", one({**NUMBER, "default": 30}, {**NUMBER, "default": 30.0}), ""),
    ("default-reread", one(STRAY, {**STRAY, "x-words": {"y": "x"}}, STOCK), ""),
    ("argument-added", (schema(STOCK), schema(STOCK, a={**INT, "default": "many"})), ""),
    ("requirement-changed", keywords({}, {"required": ["b"]}), ""),
    ("variable-changed", one({**INT, "x-env": "OLD_A"}, {**INT, "x-env": "NEW_A"}), ""),
    ("secrecy-changed", one({**TEXT, "writeOnly": True}, TEXT), None),
    ("secrecy-changed", one({**INTS, "items": {**INT, "writeOnly": True}}, INTS), None),
    ("variable-changed", settings({"env_prefix": "JOB"}, {}, a=SWITCH), ""),
    ("action-changed", one(INTS, {**INTS, "x-action": "extend"}), "--a 1 --a 1"),
    ("action-changed", one(SWITCH, {**YES_NO, "default": False}), "--a"),
    ("const-changed", one(*({**INT, "x-nargs": "?", "x-const": n} for n in (1, 2))), "--a"),
    ("nargs-changed", one(INTS, {**INTS, "x-nargs": "+"}), "--a"),
    (
        "nargs-changed",
        tuple(schema(a={**INTS, "x-nargs": n}, b=FIRST) for n in (1, "+")),
        "--a 1 2",
    ),
    ("type-changed", one(INT, NUMBER), "--a 1"),
    ("type-changed", one(NUMBER, INT), ANY_LINE),
    ("type-changed", one({**INTS, "x-separator": ","}, {**INTS, "x-separator": "x"}), "--a 1,2"),
    (
        "type-changed",
        one({**SWITCH, "x-converter": "bool"}, {**SWITCH, "x-words": {"false": False}}),
        "--a False",
    ),
    ("words-changed", one(YES_NO, {**SWITCH, "x-words": {"yes": True}}), "--a no"),
    (
        "words-changed",
        one({**SWITCH, "x-positional": True}, {**YES_NO, "x-positional": True}),
        "true",
    ),
    ("text-reread", one({"enum": [1, "a"]}, {"enum": [1, "a", "1"]}), "--a 1"),
    ("text-reread", one({"enum": [None, "a"]}, {"type": ["null", "string"]}), "--a null"),
    ("words-changed", one(TEXT, {**TEXT, "x-words": {"none": None}}), "--a none"),
    ("constraint-changed", one({**INT, "minimum": 0}, {**INT, "minimum": 1}), "--a 0"),
    (
        "constraint-changed",
        one({**NUMBER, "minimum": 0}, {**NUMBER, "exclusiveMinimum": 0}),
        "--a 0",
    ),
    ("constraint-changed", one({"enum": ["x", "y"]}, {"enum": ["x", "z"]}), "--a y"),
    ("constraint-changed", one(TEXT, {**TEXT, "pattern": "^[a-z]+$"}), "--a x1"),
    ("constraint-changed", one(INTS, {**INTS, "uniqueItems": True}), "--a 1 1"),
    ("constraint-changed", one(INTS, {**INTS, "items": {**INT, "maximum": 9}}), "--a 10"),
    (
        "constraint-changed",
        one({"type": "object"}, {"type": "object", "required": ["k"]}),
        ANY_LINE,
    ),
    (
        "constraint-changed",
        one({"const": 1, "x-json": True}, {"const": True, "x-json": True}),
        "--a 1",
    ),
    ("choices-changed", one(*({**INT, "x-choices": c} for c in ("(5, 6)", "(5,)"))), "--a 6"),
    ("positionals-changed", (schema(a=FIRST, b=FIRST), schema(b=FIRST, a=FIRST)), "a b"),
    ("positionals-changed", (schema(b=FIRST), schema(a=FIRST, b=FIRST)), "a"),
    ("positionals-changed", (schema(a=FIRST), schema(a=FIRST, fit=command())), "a"),
    (
        "shared-dest-changed",
        (
            schema(STOCK, a={**INT, "default": 1}),
            schema(STOCK, b={**INT, "x-dest": "a", "default": 2}, a={**INT, "default": 1}),
        ),
        "",
    ),
    (
        "shared-dest-changed",
        (schema(a=INT), schema(a=INT, b={**INT, "x-dest": "a", "default": 2})),
        "",
    ),
    (
        "variable-shared",
        (schema(a={**INT, "x-env": "N"}), schema(a=INT, b={**INT, "x-env": "N"})),
        None,
    ),
    (
        "shared-dest-changed",
        (schema(STOCK, a=INT, fit=command()), schema(STOCK, a=INT, fit=command(a=INT))),
        "--a 1 fit",
    ),
    ("argument-removed", (schema(a=FIRST, b=FIRST), schema(a=FIRST)), "a a"),
    ("subcommand-removed", (schema(fit=command(), test=command()), schema(fit=command())), "test"),
    ("subcommand-renamed", (schema(fit=command(["f"])), schema(fit=command())), "f"),
    ("subcommand-renamed", (schema(fit=command()), schema(train=command(["fit"]))), "fit"),
    ("chooser-changed", settings({}, {"commands": {"required": True}}, fit=command()), ""),
    ("chooser-changed", settings({}, {"commands": {"dest": "job"}}, fit=command()), "fit"),
    ("builtin-flag-changed", settings({"config": True}, {}), "--config run.json"),
    ("builtin-flag-changed", settings({"version": "1"}, {}), "--version"),
    (
        "abbreviation-broken",
        (schema(STOCK, epochs=INT), schema(STOCK, epochs=INT, epsilon=INT)),
        "--ep 1",
    ),
    (
        "abbreviation-broken",
        (schema(STOCK, epochs=INT), schema(STOCK, epochs=INT, epoch=INT)),
        "--epoch 1",
    ),
    ("abbreviation-broken", one(flags("--a-b"), flags("--a-b", "--a_b"), STOCK), "--a 1"),
    ("abbreviation-broken", (schema(STOCK), schema(STOCK, height=INT)), "--he"),
    (
        "subcommand-flag-hidden",
        (
            schema(STOCK, lr_a=INT, fit=command(lr=INT)),
            schema(STOCK, lr_a=INT, lr_b=INT, fit=command(lr=INT)),
        ),
        None,
    ),
    (
        "word-captured",
        (schema(a=flags("-j")), schema(a=flags("-j"), b=flags("-j4", base=SWITCH))),
        "-j4",
    ),
    (
        "word-captured",
        (schema(STOCK, a=INT), schema(STOCK, a=INT, b=flags("-1", base=SWITCH))),
        "--a -2",
    ),
    ("style-changed", settings(STOCK, {}, epochs=INT), "--epoch 1"),
    ("style-changed", settings({}, STOCK, max_steps=INT), "--max_steps 1"),
    (
        "abbreviations-changed",
        settings(STOCK, {**STOCK, "allow_abbrev": False}, epochs=INT),
        "--epoch 1",
    ),
    ("unknown-changed", settings({"unknown": "ignore"}, {}), "--no-such-flag"),
    ("rule-added", keywords({}, {"dependentRequired": {"a": ["b"]}}), "--a 1"),
    ("rule-added", keywords(needs(1), needs(2)), "--a 1 --b 1"),
    ("exclusion-added", (grouped("ab"), grouped("abc")), "--a 1 --c 1"),
    ("group-required", (grouped("ab"), grouped("ab", required=True)), ""),
    ("function-changed", keywords(function("show", {"print": "a"}), {}), None),
    (
        "function-changed",
        keywords(function("f", {"return": "1"}), function("f", {"return": "1"}, n="int")),
        None,
    ),
    ("enum-changed", keywords(enum(["a", "b"], "{Scope.A}"), enum(["a"], "{Scope.A}")), None),
    ("parser-changed", keywords({"x-parsers": {"cnn": {}}}, {}), None),
    (
        "default-changed",
        keywords(*({"x-parsers": {"cnn": schema(a={**INT, "default": n})}} for n in (1, 2))),
        "",
    ),
    (
        "export-changed",
        keywords({"x-exports": {"get": "parse"}}, {"x-exports": {"get": "build"}}),
        None,
    ),
    ("export-changed", keywords({}, {"x-exports": {"parse_args": "build"}}), None),
    ("parameter-changed", keywords(FAST, parameters()), None),
    ("parameter-changed", keywords(FAST, parameters("fast", size=INT)), None),
    ("parameters-moved", keywords(FAST, parameters("slow", "fast")), None),
]

SAFE = [
    ("argument-added", (schema(epochs=INT), schema(epochs=INT, epsilon=INT))),
    ("argument-added", (schema(STOCK, epochs=INT), schema(STOCK, epochs=INT, seed=INT))),
    (
        "argument-added",
        (schema(STOCK, lr_a=INT, lr_b=INT), schema(STOCK, lr_a=INT, lr_b=INT, lr_c=INT)),
    ),
    ("argument-added", (schema(a=FIRST), schema(a=FIRST, b=FIRST))),
    (
        "argument-added",
        (
            schema(a={**INT, "default": 1}),
            schema(a={**INT, "default": 1}, b={**INT, "x-dest": "a"}),
        ),
    ),
    ("argument-added", (schema(a=INT, fit=command()), schema(a=INT, fit=command(a=INT)))),
    ("flag-added", one(flags("--all"), flags("-a", "--all"))),
    ("flag-changed", one(flags("--a_b"), flags("--a-b"))),
    ("flag-changed", one(flags("--epoch"), flags("--epochs"), STOCK)),
    ("property-renamed", (schema(a=INT), schema(b={**flags("--a"), "x-dest": "a"}))),
    ("requirement-changed", keywords({"required": ["b"]}, {})),
    ("variable-changed", one(INT, {**INT, "x-env": "A"})),
    ("nargs-changed", one({**INTS, "minItems": 1}, INTS)),
    ("type-changed", one(INT, {"type": ["integer", "null"]})),
    ("words-changed", one(YES_NO, {**SWITCH, "x-words": {**YES_NO["x-words"], "on": True}})),
    ("constraint-changed", one({**INT, "minimum": 1}, {**INT, "minimum": 0})),
    ("constraint-changed", one({**INT, "exclusiveMinimum": 0}, {**NUMBER, **INT, "minimum": 0})),
    ("constraint-changed", one({"enum": ["x"]}, {"enum": ["y", "x"]})),
    ("constraint-changed", one({"enum": ["x"]}, {**TEXT, "pattern": "^[a-z]$"})),
    ("constraint-changed", one({**INT, "multipleOf": 8}, {**INT, "multipleOf": 4})),
    ("constraint-changed", one({**INTS, "items": {**INT, "maximum": 9}}, INTS)),
    ("choices-changed", one(*({**INT, "x-choices": c} for c in ("(5,)", "(5, 6)")))),
    ("deprecation-changed", one(INT, {**INT, "deprecated": True})),
    ("secrecy-changed", one(TEXT, {**TEXT, "writeOnly": True})),
    ("help-changed", one(INT, {**INT, "description": "More.", "x-metavar": "N"})),
    ("command-help-changed", settings({}, {"prog": "train.py"})),
    ("order-changed", (schema(a=INT, b=INT), schema(b=INT, a=INT))),
    ("subcommand-added", (schema(a=INT), schema(a=INT, fit=command()))),
    ("subcommand-renamed", (schema(fit=command()), schema(fit=command(["f"])))),
    ("builtin-flag-changed", settings({}, {"config": True}, fit=command())),
    ("unknown-changed", settings({}, {"unknown": "ignore"})),
    ("rule-added", keywords(needs(2), needs(1))),
    (
        "rule-added",
        (schema(b=INT), schema(None, {"dependentRequired": {"a": ["b"]}}, a=INT, b=INT)),
    ),
    ("rule-removed", keywords(needs(1), {})),
    ("group-loosened", (grouped("abc"), grouped("ab"))),
    ("step-changed", keywords(*(steps({"require": "args.a", "message": text}) for text in "xy"))),
    ("function-changed", keywords({}, function("show", {"print": "a"}))),
    ("function-changed", keywords(*(function("_unused", {"return": n}) for n in "12"))),
    ("enum-changed", keywords(enum(["a"], "{Scope('a')}"), enum(["a", "b"], "{Scope('a')}"))),
    ("export-changed", keywords({}, {"x-exports": {"get": "parse"}})),
    ("parameter-changed", keywords(FAST, parameters("fast", "slow"))),
]
