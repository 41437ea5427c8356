"""The schemas of the site that the browser tests share."""

import random

from reference import awkward

TEXT = {"type": "string"}
INTEGER = {"type": "integer"}
NUMBER = {"type": "number"}
SWITCH = {"type": "boolean"}
INTEGERS = {"type": "array", "items": INTEGER}

TRAIN = {
    "title": "Training",
    "properties": {
        **{f"filler_{i}": {**TEXT, "description": "Scale the loss."} for i in range(20)},
        "dynamic_loss_scale": SWITCH,
        "loss_scale": {**NUMBER, "default": 1.0},
        "loss_scale_window": INTEGER,
        "batch_size": {**INTEGER, "x-flags": ["-b", "--batch_size"]},
        "amp": {**SWITCH, "description": f"See {awkward.ADDRESS}."},
        "covert": {**SWITCH, "x-hidden": True},
        "token": {**TEXT, "writeOnly": True, "default": "hunter2"},
        "tune": {"type": "object", "x-command": {}, "properties": {"batch_size": INTEGER}},
    },
    "dependentRequired": {"loss_scale": ["amp"], "loss_scale_window": ["covert"]},
    "x-presets": {"quiet": {"values": {"covert": True, "token": "hunter2"}}},
    "x-steps": [{"if": "args.amp", "then": [{"set": "args.batch_size", "to": "2"}]}],
}

# One argument for each way of reading words, in either style.
_READERS = {
    "size": {**INTEGER, "minimum": 1, "maximum": 99, "default": 8, "x-flags": ["-s", "--size"]},
    "rate": {**NUMBER, "exclusiveMinimum": 0, "multipleOf": 0.1},
    "either": {"type": ["integer", "number", "boolean", "null"], "default": 1},
    "loose": {"type": ["integer", "string", "null"], "minLength": 2},
    "name": {**TEXT, "pattern": "^[a-z' ]*$", "maxLength": 6, "default": "run"},
    "level": {"enum": [1, 2, "auto", None], "default": 1},
    "limit": {**INTEGER, "minimum": 2, "x-words": {"all": -1, "none": 0}},
    "sure": {**SWITCH, "x-words": {"yes": True, "no": False}},
    "shape": {**INTEGERS, "x-separator": ",", "minItems": 2, "uniqueItems": True},
    "ids": {"type": "array", "items": {**INTEGER, "minimum": 0}, "minItems": 1, "default": [1]},
    "pair": {"type": "array", "items": NUMBER, "minItems": 2, "maxItems": 2},
    "modes": {"type": "array", "items": {"enum": ["a", "b c"]}},
    "crop": {"type": "array", "prefixItems": [TEXT, INTEGER], "items": False, "minItems": 2},
    "tag": {"type": "array", "items": {**TEXT, "minLength": 1}, "x-action": "append"},
    "more": {**INTEGERS, "x-action": "extend", "maxItems": 2},
    "verbose": {**INTEGER, "x-action": "count", "maximum": 3, "x-flags": ["-v"]},
    "no_cache": {**SWITCH, "x-action": "store_false", "x-dest": "cache"},
    "resume": {**TEXT, "x-nargs": "?", "x-const": "last"},
    "pin": {**INTEGER, "writeOnly": True, "minimum": 10},
    "path": {**TEXT, "x-converter": "pathlib.Path", "minLength": 2},
    "scale": {**NUMBER, "x-converter": "float"},
    "extra": {"type": "object", "x-json": True},
    "fast": {**SWITCH, "x-group": "pace"},
    "slow": {**INTEGER, "default": 1000, "x-group": "pace", "x-flags": ["-w", "--slow"]},
}
_RULES = {
    "x-groups": {"pace": {"exclusive": True}},
    "dependentRequired": {"rate": ["size"]},
    "not": {"required": ["sure", "verbose"]},
    "if": {"required": ["level"], "properties": {"level": {"const": 2}}},
    "then": {"properties": {"size": {"maximum": 8}}},
}
MODERN = {"x-argsmith": 2, "x-parser": {"config": True}, "properties": _READERS, **_RULES}
STOCK = {"x-parser": {"style": "stock"}, "properties": _READERS, **_RULES}

_COMMANDS = {
    "x-groups": {"where": {"exclusive": True, "required": True}},
    "properties": {
        "repo": {**TEXT, "x-flags": ["-r", "--repo"], "x-group": "where"},
        "here": {**SWITCH, "x-group": "where"},
        "ids": INTEGERS,
        "pull": {
            "x-command": {},
            "properties": {
                "source": {**TEXT, "x-positional": True},
                "depth": {**INTEGER, "x-positional": True, "default": 1},
                "jobs": {**INTEGER, "default": 4, "x-flags": ["-j", "--jobs"]},
            },
            "required": ["source", "jobs"],
        },
        "idle": SWITCH,
        "push": {
            "x-command": {},
            "properties": {
                "rest": {"type": "array", "items": TEXT, "x-positional": True, "x-nargs": "..."},
                "force": SWITCH,
                "id": INTEGER,
            },
        },
    },
    "dependentSchemas": {"here": {"properties": {"push": {"not": {"required": ["force"]}}}}},
}
MODERN_COMMANDS = {
    "x-argsmith": 2,
    "x-parser": {"config": True, "commands": {"required": True}},
    "x-presets": {"mine": {"values": {"repo": "me", "pull": {"jobs": 2}}}},
    **_COMMANDS,
}
STOCK_COMMANDS = {"x-parser": {"style": "stock", "commands": {"required": True}}, **_COMMANDS}

_DECAY = {
    "type": ["object", "null"],
    "default": None,
    "properties": {"floor": {**NUMBER, "default": 0.0}},
    "oneOf": [
        {"properties": {"kind": {"const": "step"}, "every": {**INTEGER, "default": 5}}},
        {"properties": {"kind": {"const": "poly"}, "every": {**NUMBER, "minimum": 1}}},
    ],
}
LAYERS = {
    "x-argsmith": 2,
    "x-parser": {"config": True},
    "properties": {
        "amp": SWITCH,
        "scale": {**NUMBER, "default": 1.0},
        "cpu": SWITCH,
        "gpus": {**INTEGER, "default": 1},
        "mix": {"type": "object", "additionalProperties": {**NUMBER, "minimum": 0}},
        "decay": _DECAY,
        "home": {"type": ["string", "null"], "x-default": "os.getcwd()"},
    },
    "dependentSchemas": {"scale": {"required": ["amp"], "properties": {"amp": {"const": True}}}},
    "not": {"required": ["cpu", "gpus"]},
    "x-presets": {
        "half": {"values": {"amp": True, "scale": 8, "gpus": 2, "mix": {"a": 1}}},
        "poly": {"values": {"cpu": True, "decay": {"kind": "poly", "every": 2, "floor": 1}}},
    },
}

_DRAW = random.Random(4)
TEXTS = [" ".join(awkward.PIECES).replace("  ", " ").replace("  ", " ") + " </script><script>x()"]
TEXTS += ["".join(_DRAW.sample(awkward.PIECES, 5)).strip() for _ in range(6)]

MADE_UP = {
    "train": TRAIN,
    "odd": awkward.ODD_NAMES,
    "modern": MODERN,
    "stock": STOCK,
    "modern_commands": MODERN_COMMANDS,
    "stock_commands": STOCK_COMMANDS,
    "layers": LAYERS,
    **{name: {"title": f"Called {name}"} for name in ("index", "search", "a #b")},
    **{f"text{number}": awkward.schema(text) for number, text in enumerate(TEXTS)},
}
