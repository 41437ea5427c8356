"""Pairs of schemas with sections, variants, maps and lists of objects that differ by one edit."""

from diff.cases import ANY_LINE, INT, NUMBER, SWITCH, TEXT

ONE, TWO = {**INT, "default": 1}, {**INT, "default": 2}
POSITIVE = {**INT, "minimum": 1}
LAYERS = {"config": True, "env_prefix": "JOB"}
OPEN = {"additionalProperties": True}
NEEDS_A = {"required": ["a"]}
RIVAL = {**INT, "x-group": "g"}
EXCLUSIVE = {"x-groups": {"g": {"exclusive": True}}}
NO_CACHE = {**SWITCH, "x-action": "store_false", "x-dest": "cache"}


def tree(keywords=(), /, **properties):
    return {"x-argsmith": 2, "x-parser": LAYERS, "properties": properties, **dict(keywords)}


def section(keywords=(), /, **properties):
    return {"type": "object", "properties": properties, **dict(keywords)}


def optional(keywords=(), /, **properties):
    return section(keywords, **properties) | {"type": ["object", "null"]}


def variants(shared=(), /, default="x", **options):
    branches = [{"properties": {"name": {"const": name}, **own}} for name, own in options.items()]
    return section({"oneOf": branches, "default": {"name": default}}, **dict(shared))


def listed(item):
    return {"type": "array", "items": item}


def mapped(item):
    return {"type": "object", "additionalProperties": item}


def was(base, *names):
    return {**base, "x-formerly": list(names)}


def both(old, new):
    """Two schemas whose only property, `s`, differs."""
    return tree(s=old), tree(s=new)


def upgrade(keywords=(), /, **properties):
    """One schema in format 1 and in format 2."""
    new = tree(keywords, **properties)
    return new | {"x-argsmith": 1}, new


def preset(values, **more):
    return {"x-presets": {"p": {"values": values, **more}}}


def removed(reason):
    return {"x-removed": {"b": reason}}


XY = variants(x={"a": ONE}, y={"b": ONE})
DESCRIBED = XY | {"oneOf": [XY["oneOf"][0] | {"description": "First."}, XY["oneOf"][1]]}
IN_Y = "--s.name y"

BREAKING = [
    ("section-removed", (tree(s=section(a=ONE), b=INT), tree(b=INT)), "--s.a 1"),
    ("section-added", (tree(b=INT), tree(b=INT, s=section(NEEDS_A, a=INT))), ""),
    ("section-changed", both(optional({"default": {}}, a=ONE), section(a=ONE)), "--s null"),
    ("section-changed", both(optional(a=ONE), optional({"default": {}}, a=ONE)), ""),
    ("section-changed", both(section(a=ONE), optional(a=ONE)), ""),
    ("variant-removed", both(variants(x={}, y={}, z={}), variants(x={}, z={})), IN_Y),
    ("default-changed", both(XY, XY | {"default": {"name": "y"}}), ""),
    ("default-changed", both(optional(a=ONE), optional(a=TWO)), "--s '{}'"),
    ("default-changed", both(XY, variants(x={"a": ONE}, y={"b": TWO})), IN_Y),
    (
        "default-changed",
        both(variants(x={"a": ONE}, y={"a": ONE}), variants(x={"a": ONE}, y={"a": TWO})),
        IN_Y,
    ),
    ("constraint-changed", both(optional(a=INT), optional(a=POSITIVE)), "--s.a 0"),
    ("argument-removed", both(XY, variants(x={"a": ONE}, y={})), f"{IN_Y} --s.b 1"),
    ("argument-removed", (tree(a=INT, b=INT), tree(removed("gone"), a=INT)), "--b 1"),
    ("argument-added", both(optional(b=INT), optional(NEEDS_A, a=INT, b=INT)), "--s '{}'"),
    ("requirement-changed", both(optional(a=INT), optional(NEEDS_A, a=INT)), "--s '{}'"),
    (
        "rule-added",
        both(optional(a=INT, b=INT), optional({"dependentRequired": {"a": ["b"]}}, a=INT, b=INT)),
        "--s.a 1",
    ),
    (
        "presence-changed",
        both(variants({"a": ONE}, x={}, y={}), variants(x={"a": ONE}, y={})),
        f"{IN_Y} --s.a 1",
    ),
    ("presence-changed", (tree(a=ONE), tree(s=optional(a=was(ONE, "a")))), ""),
    (
        "presence-changed",
        (tree(s=optional(a=ONE, b=ONE)), tree(s=optional(b=ONE), a=was(ONE, "s.a"))),
        "--s.a 1",
    ),
    (
        "lifetime-changed",
        both(variants({"a": ONE}, x={}, y={}), variants(x={"a": ONE}, y={"a": ONE})),
        None,
    ),
    ("unknown-keys-changed", both(section(OPEN, a=INT), section(a=INT)), ANY_LINE),
    ("unknown-keys-changed", (tree(OPEN, a=INT), tree(a=INT)), "--config run.json"),
    ("former-name-changed", (tree(a=was(INT, "b")), tree(a=INT)), "--b 1"),
    ("removal-changed", (tree(removed("gone"), a=INT), tree(a=INT)), "--config run.json"),
    ("flag-changed", (tree(s=SWITCH), tree(s=section(on=was(SWITCH, "s")))), "--s"),
    ("preset-removed", (tree(preset({"a": 2}), a=ONE), tree(a=ONE)), "--preset p"),
    (
        "preset-changed",
        (tree(preset({"s": {"a": 2}}), s=XY), tree(preset({"s": {"a": 3}}), s=XY)),
        ANY_LINE,
    ),
    ("contents-changed", both(mapped(INT), mapped(POSITIVE)), """--s '{"a": 0}'"""),
    ("contents-changed", both(mapped(INT), mapped(NUMBER)), """--s '{"a": 1}'"""),
    ("contents-changed", both(listed(section(a=ONE)), listed(section(a=TWO))), "--s '{}'"),
    (
        "contents-changed",
        both(listed(section(a=ONE, b=ONE)), listed(section(a=ONE))),
        """--s '{"b": 1}'""",
    ),
    ("contents-changed", both(listed(section(a=INT)), listed(section(NEEDS_A, a=INT))), "--s '{}'"),
    ("contents-changed", both(listed(section(OPEN, a=INT)), listed(section(a=INT))), ANY_LINE),
    (
        "contents-changed",
        both(listed(XY), listed(variants(x={"a": ONE}, y={"b": ONE | POSITIVE}))),
        """--s '{"name": "y", "b": 0}'""",
    ),
    (
        "contents-changed",
        both(listed(section(a=INT)), listed(section(a=INT)) | {"maxItems": 1}),
        "--s '{}' '{}'",
    ),
    ("clash-changed", (tree(EXCLUSIVE, a=RIVAL, b=RIVAL), tree(a=INT, b=INT)), ANY_LINE),
    ("clash-changed", upgrade(EXCLUSIVE, a=RIVAL, b=RIVAL)[::-1], ANY_LINE),
    ("object-changed", upgrade(s=section(a=ONE)), ANY_LINE),
    ("object-changed", upgrade(s=mapped(INT)), ANY_LINE),
    ("object-changed", upgrade(s=listed(section(a=ONE))), ANY_LINE),
    ("object-changed", upgrade(s=listed(mapped(NUMBER))), ANY_LINE),
    ("contents-changed", both(listed(listed(INT)), listed(listed(NUMBER))), ANY_LINE),
    ("contents-changed", both(listed(mapped(INT)), listed(mapped(POSITIVE))), ANY_LINE),
    ("null-word-changed", upgrade(s={"type": ["string", "null"]}), "--s null"),
    ("null-word-changed", both(TEXT, {"type": ["string", "null"]}), "--s null"),
    ("list-word-changed", upgrade(s=listed(TEXT)), ANY_LINE),
    ("literal-lost", upgrade(s=mapped(INT) | {"x-json": True})[::-1], ANY_LINE),
    ("config-key-changed", upgrade(no_cache=NO_CACHE), "--config run.json"),
    ("errors-changed", upgrade(a=INT)[::-1], None),
]

SAFE = [
    ("section-added", (tree(b=INT), tree(b=INT, s=section(a=ONE)))),
    ("section-added", (tree(b=INT), tree(b=INT, s=optional(NEEDS_A, a=INT)))),
    ("section-changed", both(section(a=ONE), optional({"default": {}}, a=ONE))),
    ("variant-added", both(XY, variants(x={"a": ONE}, y={"b": ONE}, z={"a": TWO}))),
    ("variant-help-changed", both(XY, DESCRIBED)),
    ("argument-added", both(XY, variants(x={"a": ONE}, y={"b": ONE, "c": ONE}))),
    ("presence-changed", both(variants(x={"a": ONE}, y={}), variants({"a": ONE}, x={}, y={}))),
    ("unknown-keys-changed", both(section(a=INT), section(OPEN, a=INT))),
    ("argument-renamed", (tree(a=ONE), tree(b=was(ONE, "a")))),
    ("argument-renamed", (tree(a=ONE), tree(s=section(b=was(ONE, "a"))))),
    ("argument-renamed", (tree(s=ONE), tree(s=section(b=was(ONE, "s"))))),
    ("argument-renamed", (tree(s=XY), tree(t=was(XY, "s")))),
    ("former-name-changed", (tree(a=INT), tree(a=was(INT, "b")))),
    ("removal-changed", (tree(removed("gone"), a=INT), tree(removed("use --a"), a=INT))),
    ("preset-added", (tree(a=ONE), tree(preset({"a": 2}), a=ONE))),
    (
        "preset-changed",
        (tree(preset({"s": {"a": 2}}), s=XY), tree(preset({"s.a": 2}, description="Big."), s=XY)),
    ),
    ("contents-changed", both(mapped(POSITIVE), mapped(INT))),
    ("contents-changed", both(listed(section(a=ONE)), listed(section(a=ONE, b=TWO)))),
    ("contents-changed", both(listed(XY), listed(variants(x={"a": ONE}, y={"b": ONE}, z={})))),
    ("clash-changed", upgrade(EXCLUSIVE, a=RIVAL | ONE, b=RIVAL | ONE)),
    ("null-word-changed", upgrade(a={"type": ["integer", "null"]})),
    ("list-word-changed", upgrade(a=listed(INT))),
    ("errors-changed", upgrade(a=INT)),
    ("types-changed", upgrade(a={"enum": ["x", "y"]})),
]
