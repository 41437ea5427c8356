"""Edits whose effect is up to the schema's own code, or to input that the schema did not know."""

import sys

from diff.cases import (
    DOUBLE,
    FAST,
    FIRST,
    INT,
    INTS,
    STOCK,
    SWITCH,
    TEXT,
    command,
    enum,
    flags,
    function,
    keywords,
    one,
    schema,
    steps,
)
from diff.tree_cases import (
    EXCLUSIVE,
    ONE,
    OPEN,
    RIVAL,
    XY,
    listed,
    preset,
    section,
    tree,
    variants,
    was,
)

UNSET = "os.environ['NO_SUCH_RANK']"
RANK = {**INT, "x-default": f"int({UNSET})"}
OUT = {"readOnly": True, "default": 0}
SEVEN = {**TEXT, "readOnly": True, "default": "7"}
HOST = {"x-imports": {"host": "no_such_host"}}
CHECK = {"require": "args.a", "message": "x"}


def sets(expression):
    return steps({"set": "args.out", "to": expression})


def adding(argument, common=(), parser=None):
    """A schema with `out`, and one that has `b` too."""
    return schema(parser, common, out=OUT), schema(parser, common, out=OUT, b=argument)


def trees(common, old, new):
    return tree(common, out=OUT, **old), tree(common, out=OUT, **new)


def two_stage(first, common=(), **main):
    """A stock schema whose first parser has these properties."""
    early = {"x-parser": {"add_help": False}, "properties": first}
    return schema(
        STOCK | {"first": "early"}, {"x-parsers": {"early": early}, **dict(common)}, **main
    )


# The rule, the two schemas, and a line that works on the real old module and breaks on the new.
# With None for the line the change is undecided, though these schemas show no harm.
MAY_BREAK = [
    ("argument-added", adding(RANK), ""),
    ("argument-added", adding({**INT, "x-default": "os.getenv('NO_SUCH_RANK', 'x')"}), ""),
    ("argument-added", adding({**INT, "x-choices": f"[{UNSET}]"}), ""),
    ("argument-added", adding({**INT, "x-description": UNSET}), ""),
    ("argument-added", adding({**INT, "x-default": "host.rank()"}, HOST), ""),
    ("argument-added", adding({**TEXT, "x-converter": "json.loads", "default": "x"}), ""),
    ("argument-added", adding({"readOnly": True, "x-default": "1 / 0"}), ""),
    ("argument-added", adding(INT, sets("getattr(args, 'b', 7)")), ""),
    ("argument-added", adding(INT, sets("hasattr(args, 'b')")), ""),
    ("argument-added", adding(INT, sets("getattr(args, 'ab'[1], 7)")), ""),
    ("argument-added", adding(INT, sets("len(vars(args))")), ""),
    ("argument-added", adding(INT, sets("f'{args}'")), ""),
    (
        "argument-added",
        adding(INT, {"x-imports": {"show": "pprint:pformat"}} | sets("show(args)")),
        "",
    ),
    (
        "argument-added",
        adding(
            INT, function("_f", {"return": "hasattr(args, 'b')"}, args="Any") | sets("_f(args)")
        ),
        "",
    ),
    (
        "argument-added",
        adding(INT, function("_f", {"return": "hasattr(x, 'b')"}, x="Any") | sets("_f(args)")),
        "",
    ),
    (
        "argument-added",
        tuple(
            schema(None, sets("hasattr(args, 'b')"), out=OUT, fit=command(**own))
            for own in ({}, {"b": INT})
        ),
        "fit",
    ),
    (
        "argument-added",
        tuple(
            schema(
                None, {"x-parsers": {"p": schema(**own)}} | sets("str(parse_p_args([]))"), out=OUT
            )
            for own in ({}, {"b": INT})
        ),
        "",
    ),
    ("argument-added", adding({**INT, "x-env": "MODE"}, sets("os.getenv('MODE')")), None),
    (
        "argument-added",
        trees(sets("str(args.s)"), {"s": section(a=ONE)}, {"s": section(a=ONE, b=ONE)}),
        "",
    ),
    ("section-added", trees({}, {}, {"s": section(a=RANK)}), ""),
    ("section-added", trees(sets("hasattr(args, 's')"), {}, {"s": section(a=ONE)}), ""),
    (
        "variant-added",
        trees({}, {"s": XY}, {"s": variants(x={"a": ONE}, y={"b": ONE}, z={"c": RANK})}),
        "",
    ),
    (
        "presence-changed",
        trees(
            sets("getattr(args.s, 'b', 7)"),
            {"s": XY},
            {"s": variants({"b": ONE}, x={"a": ONE}, y={})},
        ),
        "",
    ),
    (
        "presence-changed",
        trees(
            EXCLUSIVE,
            {"s": section(a=INT) | {"x-group": "g"}, "b": RIVAL, "c": INT},
            {"s": section(a=INT, c=was(INT, "c")) | {"x-group": "g"}, "b": RIVAL},
        ),
        "--b 1 --c 1",
    ),
    (
        "contents-changed",
        trees(
            sets("[len(vars(each)) for each in args.s]"),
            {"s": listed(section(a=ONE))},
            {"s": listed(section(a=ONE, b=ONE))},
        ),
        "--s {}",
    ),
    (
        "contents-changed",
        trees({}, {"s": listed(section(OPEN, a=ONE))}, {"s": listed(section(OPEN, a=ONE, b=ONE))}),
        """--s '{"b": "x"}'""",
    ),
    (
        "argument-renamed",
        trees(sets("getattr(args, 'a', 7)"), {"a": ONE}, {"b": was(ONE, "a")}),
        "",
    ),
    ("argument-renamed", (tree(s=TEXT), tree(s=section(b=was(TEXT, "s")))), "--s {}"),
    ("argument-renamed", (tree(s=INT), tree(s=section(b=was(INT, "s")))), None),
    (
        "order-changed",
        trees(sets("list(vars(args))"), {"a": INT, "b": INT}, {"b": INT, "a": INT}),
        "",
    ),
    ("subcommand-added", (schema(), schema(fit=command(a=RANK))), ""),
    (
        "subcommand-added",
        trees(sets("hasattr(args, 'command')"), {}, {"fit": command()}),
        "",
    ),
    ("kind-changed", one(SEVEN, {**TEXT, "default": "7", "x-converter": "json.loads"}), ""),
    (
        "kind-changed",
        one({"readOnly": True, "x-default": "'7'"}, {**INT, "x-default": "'7'"}),
        "",
    ),
    ("help-changed", one(INT, {**INT, "x-description": UNSET}), ""),
    ("help-changed", one(INT, {**INT, "x-hidden": f"bool({UNSET})"}), ""),
    ("command-help-changed", keywords({}, {"x-description": UNSET}), ""),
    ("default-changed", one(ONE, {**INT, "x-default": "os.getpid()"}), ""),
    (
        "default-changed",
        tuple(
            schema(None, steps({"call": "args.tags.clear()"}), tags={**INTS, "default": [n]})
            for n in (1, 2)
        ),
        None,
    ),
    (
        "default-changed",
        tuple(schema(None, {"required": ["a"]}, a=argument) for argument in (INT, RANK)),
        "--a 1",
    ),
    (
        "condition-changed",
        (schema(None, FAST, a=INT), schema(None, FAST, a={**INT, "x-when": "fast"})),
        "--a 1",
    ),
    (
        "condition-changed",
        (schema(None, FAST, a={**RANK, "x-when": "fast"}), schema(None, FAST, a=RANK)),
        "",
    ),
    ("type-changed", one(TEXT, {**TEXT, "x-converter": "json.loads"}), "--a 1"),
    ("choices-changed", one(*({**INT, "x-choices": c} for c in ("range(4)", "range(3)"))), "--a 3"),
    (
        "constraint-changed",
        one(*({**TEXT, "pattern": each} for each in ("^q{9}r?$", "^q{9}$"))),
        "--a qqqqqqqqqr",
    ),
    (
        "rule-added",
        keywords(
            {},
            {"dependentSchemas": {"b": {"properties": {"a": {"not": {"pattern": "^q{9}$"}}}}}},
            a=TEXT,
            b=INT,
        ),
        "--a qqqqqqqqq --b 1",
    ),
    (
        "preset-changed",
        (tree(preset({"b": 2}), a=ONE, b=ONE), tree(preset({"a": 1, "b": 2}), a=ONE, b=ONE)),
        None,
    ),
    ("step-changed", keywords({}, steps(DOUBLE)), "--a 1"),
    (
        "step-changed",
        keywords(*(steps({"if": "args.a", "then": [s]}) for s in (DOUBLE, {**DOUBLE, "to": "1"}))),
        "--a 1",
    ),
    (
        "step-changed",
        keywords(
            *(
                steps(
                    {
                        "try": [{**CHECK, "message": text}],
                        "catch": "SystemExit",
                        "then": [{"print": "on"}],
                    }
                )
                for text in "xy"
            )
        ),
        None,
    ),
    (
        "function-changed",
        keywords(*(function("_f", {"return": n}) | sets("_f()") for n in "12"), out=OUT),
        "",
    ),
    (
        "function-changed",
        keywords({}, function("f", {"return": "n"}, n={"default": UNSET})),
        None,
    ),
    (
        "enum-changed",
        keywords(enum(["a"], "{list(Scope)}"), enum(["a", "b"], "{list(Scope)}")),
        None,
    ),
    (
        "import-changed",
        keywords(
            *({"x-imports": {"f": m}, **sets("f(1.5)")} for m in ("math:floor", "math:ceil")),
            out=OUT,
        ),
        "",
    ),
    (
        "first-parser-changed",
        tuple(
            schema(parser, {"x-parsers": {"early": {}}})
            for parser in (STOCK, {**STOCK, "first": "early"})
        ),
        None,
    ),
    ("first-parser-changed", (two_stage({}, a=FIRST), two_stage({"b": FIRST}, a=FIRST)), "x"),
    (
        "first-parser-changed",
        (two_stage({}, a=ONE), two_stage({"z": {**INT, "x-dest": "a"}}, a=ONE)),
        "",
    ),
    (
        "first-parser-changed",
        tuple(two_stage(own, sets("hasattr(args, 'b')"), out=OUT) for own in ({}, {"b": INT})),
        "",
    ),
    (
        "first-parser-changed",
        (two_stage({"a": TEXT}), two_stage({"a": TEXT}, a=INT)),
        "--a 1",
    ),
    (
        "first-parser-changed",
        tuple(two_stage({"a": INT}, fit=command(**own)) for own in ({}, {"a": INT})),
        "--a 1 fit",
    ),
    ("unknown-captured", adding(INT, parser={"unknown": "ignore"}), "--b x"),
    (
        "unknown-captured",
        trees({}, {"s": section(OPEN, a=ONE)}, {"s": section(OPEN, a=ONE, b=ONE)}),
        """--s '{"b": "x"}'""",
    ),
]

# The rule, the two schemas, and the line that diff prints.
BREAKING = [
    ("kind-changed", one(SEVEN, {**INT, "default": "7"}, STOCK), ""),
    (
        "property-renamed",
        tuple(
            tree({"x-parser": {}}, s=section(**own))
            for own in ({"a": INT}, {"b": {**flags("--s.a"), "x-dest": "a"}})
        ),
        None,
    ),
    (
        "flag-changed",
        tuple(two_stage({"c": TEXT}, a=each) for each in (flags("-a", "--all"), flags("--all"))),
        "-a 1",
    ),
    ("argument-removed", (two_stage({"c": TEXT}, a=INT), two_stage({"c": TEXT})), "--a 1"),
    (
        "first-parser-changed",
        (two_stage({}, lr=INT), two_stage({"lr_decay": INT}, lr=INT)),
        "--lr 1",
    ),
    ("kind-changed", one(SEVEN, {**TEXT, "default": "7", "x-converter": "int"}), ""),
    ("kind-changed", one(SEVEN, {**TEXT, "default": "7", "x-converter": "pathlib.Path"}), ""),
    (
        "default-changed",
        tuple(
            schema(STOCK, {"required": ["a"]}, a={**INTS, "x-action": "append", "default": [n]})
            for n in (1, 2)
        ),
        "--a 1",
    ),
]

SAFE = [
    ("argument-added", adding(INT, sets("args.out + 1"))),
    ("argument-added", adding(INT, sets("getattr(args, 'c', 7)"))),
    ("argument-added", adding(INT, function("show", {"print": "{vars(args)}"}, args="Any"))),
    ("argument-added", adding({**INT, "x-default": "os.cpu_count()"})),
    ("argument-added", adding({**TEXT, "x-default": "os.environ.get('NO_SUCH_DIR', 'runs')"})),
    ("argument-added", adding({**INTS, "x-default": "(1, 2)"})),
    ("argument-added", adding({**TEXT, "x-converter": "json.loads"})),
    ("argument-added", adding({**TEXT, "x-converter": "host.reader(1)"}, HOST)),
    ("argument-added", adding({**TEXT, "x-converter": "pathlib.Path", "default": "runs"})),
    ("argument-added", adding({**SWITCH, "x-when": "not fast"}, FAST)),
    ("argument-added", (two_stage({}, a=INT), two_stage({"c": TEXT}, a=INT))),
    ("argument-added", (two_stage({"c": TEXT}), two_stage({"c": TEXT}, a=INT))),
    (
        "argument-added",
        trees(sets("args.s.a"), {"s": section(a=ONE)}, {"s": section(a=ONE, b=ONE)}),
    ),
    (
        "argument-added",
        (
            schema(fit=command(), test=command() | steps({"print": "{args}"})),
            schema(fit=command(b=INT), test=command() | steps({"print": "{args}"})),
        ),
    ),
    (
        "contents-changed",
        trees(
            sets("[each.a for each in args.s]"),
            {"s": listed(section(a=ONE))},
            {"s": listed(section(a=ONE, b=ONE))},
        ),
    ),
    ("kind-changed", one(SEVEN, {**TEXT, "default": "7"})),
    ("help-changed", one(INT, {**INT, "x-description": "'The size: %(default)s'"})),
    (
        "help-changed",
        tuple(schema(None, sets("str(args)"), out=OUT, a=RANK | {"description": t}) for t in "xy"),
    ),
]

# From Python 3.14, argparse no longer checks the default of a positional against its choices.
STRAY_POSITIONAL = adding({**FIRST, "enum": ["a"], "default": "z"}, parser=STOCK)
if sys.version_info < (3, 14):
    BREAKING.append(("argument-added", STRAY_POSITIONAL, ""))
else:
    MAY_BREAK.append(("argument-added", STRAY_POSITIONAL, None))
