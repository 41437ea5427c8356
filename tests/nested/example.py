"""A schema of format 2 with every kind of node."""


def number(default, **more):
    return {"type": "number", "default": default, **more}


def variant(name, **options):
    return {"properties": {"name": {"const": name}, **options}}


SCHEMA = {
    "x-argsmith": 2,
    "x-parser": {
        "prog": "t",
        "config": True,
        "print_config": True,
        "explain": True,
        "env_prefix": "T",
    },
    "x-groups": {"length": {"exclusive": True}},
    "properties": {
        "model": {
            "type": "object",
            "default": {"name": "tiny", "head": {"width": 32}},
            "properties": {
                "name": {"type": "string"},
                "dtype": {"enum": ["bf16", "fp32"], "default": "bf16"},
                "use_cache": {"type": "boolean", "default": True},
                "head": {"$ref": "#/$defs/head"},
            },
            "required": ["name"],
        },
        "optimizer": {
            "type": "object",
            "default": {"name": "adam", "beta1": 0.8},
            "properties": {"lr": number(0.001, exclusiveMinimum=0, **{"x-flags": ["--lr"]})},
            "oneOf": [
                variant("adam", beta1=number(0.9), eps=number(1e-8)),
                variant("sgd", momentum=number(0.0)),
                variant(
                    "lion", beta1=number(0.95), eps={"type": "integer", "default": 3, "minimum": 1}
                ),
            ],
        },
        "lora": {
            "type": ["object", "null"],
            "properties": {
                "r": {"type": "integer", "default": 8, "minimum": 1},
                "alpha": number(16.0),
            },
        },
        "mix": {
            "type": "object",
            "additionalProperties": {"type": "number", "minimum": 0},
            "default": {"web": 1.0},
        },
        "extra": {"type": "object", "default": {}},
        "sets": {
            "type": "array",
            "default": [{"path": "base"}],
            "items": {
                "type": "object",
                "properties": {"path": {"type": "string"}, "weight": number(1.0, minimum=0)},
                "required": ["path"],
            },
        },
        "epochs": {"type": "integer", "default": 1, "x-group": "length"},
        "steps": {"type": ["integer", "null"], "x-group": "length"},
        "forever": {"type": "boolean", "x-group": "length"},
        "amp": {"type": "boolean"},
        "loss_scale": number(1.0),
        "cpu": {"type": "boolean"},
        "gpu": {"type": "integer"},
    },
    "not": {"required": ["cpu", "gpu"]},
    "dependentSchemas": {
        "loss_scale": {"required": ["amp"], "properties": {"amp": {"const": True}}}
    },
    "x-presets": {
        "small": {
            "description": "Fits 100% on one GPU.",
            "values": {"lora": {"r": 4}, "epochs": 2},
        },
        "plain": {"values": {"optimizer": {"name": "sgd"}, "epochs": 3}},
    },
    "$defs": {
        "head": {
            "type": "object",
            "properties": {
                "width": {"type": "integer", "default": 8},
                "depth": {"type": "integer", "default": 2},
            },
        }
    },
}
