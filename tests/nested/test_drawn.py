"""Drawn trees and stacks of layers, against a merge of the test's own and `jsonschema`."""

import json
import random
from collections import Counter

import jsonschema
import pytest

from constraints.running import drafted
from support.tiers import tiered

TREES = 40
STACKS = 40
RULES = {
    "not": {"required": ["cpu", "gpu"]},
    "dependentSchemas": {"scale": {"required": ["amp"], "properties": {"amp": {"const": True}}}},
}
RULED = {
    "cpu": {"type": "integer", "default": 0},
    "gpu": {"type": "integer", "default": 0},
    "scale": {"type": "integer", "default": 1},
    "amp": {"type": "boolean", "default": False},
}


def draw_node(rng, depth, kinds=("leaf", "leaf", "list", "map", "section", "variants")):
    kind = rng.choice(kinds if depth < 3 else ("leaf",))
    if kind == "leaf":
        return {"type": "integer", "minimum": 0, "default": rng.randint(10, 99)}
    if kind == "list":
        return {"type": "array", "items": {"type": "integer"}, "default": [rng.randint(10, 99)]}
    if kind == "map":
        default = rng.choice([{}, {"p": 50}])
        return {"type": "object", "additionalProperties": {"type": "integer"}, "default": default}
    node = {
        "type": rng.choice(["object", ["object", "null"]]),
        "properties": draw_members(rng, depth, "ab"),
    }
    if kind == "variants":
        # All variants that have `x` take one word for it.
        node["oneOf"] = [
            {
                "type": "object",
                "properties": {
                    "kind": {"const": name},
                    "x": draw_node(rng, depth + 1, ("leaf",)),
                    **draw_members(rng, depth, [name + "1"]),
                },
                "required": ["kind"],
            }
            for name in "uvw"
        ]
        node["default"] = {"kind": rng.choice("uvw")}
        if node["type"] != "object":
            node["oneOf"].append({"type": "null"})
    elif node["type"] != "object" and rng.random() < 0.3:
        node["default"] = {}
    return node


def draw_members(rng, depth, names):
    return {name: draw_node(rng, depth + 1) for name in names}


def options(node):
    """Return the members of each variant, by its name."""
    branches = [each["properties"] for each in node.get("oneOf", ()) if "properties" in each]
    return {each["kind"]["const"]: {k: each[k] for k in each if k != "kind"} for each in branches}


def draw_value(rng, node):
    if "properties" in node:
        if node["type"] != "object" and rng.random() < 0.2:
            return None
        members, value = dict(node["properties"]), {}
        if "oneOf" in node:
            kind = rng.choice("uvw")
            names_it = rng.random() < 0.6
            value = {"kind": kind} if names_it else {}
            own = options(node)[kind]
            members |= own if names_it or rng.random() < 0.1 else {"x": own["x"]}
        return value | {k: draw_value(rng, members[k]) for k in members if rng.random() < 0.4}
    if node["type"] == "object":
        return {key: rng.choice([None, 1, 2, 3]) for key in rng.sample("pqr", rng.randint(0, 2))}
    if node["type"] == "array":
        return [rng.randint(0, 9) for _ in range(rng.randint(0, 2))]
    if node["type"] == "boolean":
        return rng.random() < 0.7
    return -1 if rng.random() < 0.01 else rng.randint(0, 9)


class Refused(Exception):
    pass


def merge(node, layers, final=None):
    """Return what the layers, lowest first, give a node together."""
    if "properties" not in node:
        if node["type"] != "object":
            return layers[-1]
        keys = {key: value for layer in layers for key, value in layer.items()}
        return {key: value for key, value in keys.items() if value is not None}
    last_off = max((i for i, layer in enumerate(layers) if layer is None), default=-1)
    live = layers[last_off + 1 :]
    variants = options(node)
    if variants and final is None:
        final = [node["default"], *(layer for layer in live if "kind" in layer)][-1]["kind"]
    if last_off >= 0:
        if last_off > 0:
            merge(node, layers[:last_off], final)  # set aside, but its keys must be right
        if not live:
            return None
    merged = merge_members(node["properties"], live)
    if variants:
        kind, own = final, []
        for layer in live:
            if layer.get("kind", kind) != kind:
                merge_members(variants[kind], own)
                kind, own = layer["kind"], []
            own.append(
                {k: v for k, v in layer.items() if k != "kind" and k not in node["properties"]}
            )
            if not own[-1].keys() <= variants[kind].keys():
                raise Refused
        merged |= {"kind": kind} | merge_members(variants[kind], own)
    return merged


def merge_members(members, layers):
    given = {key: [layer[key] for layer in layers if key in layer] for key in members}
    return {key: merge(members[key], values) for key, values in given.items() if values}


def merge_ruled(layers):
    merged, stuck = {}, False
    for layer in layers:
        before = merged
        merged = merged | {key: layer[key] for key in RULED if key in layer}
        for key, rival in ("cpu", "gpu"), ("gpu", "cpu"):
            if (
                key in layer
                and rival in before
                and rival not in layer
                and rival not in (stuck or ())
            ):
                del merged[rival]
        both = {"cpu", "gpu"}
        stuck = both if both <= layer.keys() else (stuck or set()) - layer.keys()
        if "scale" not in layer and merged.get("amp") is False and before.get("amp") is not False:
            merged.pop("scale", None)
    return merged


def filled(node, given):
    """Return a node's value with its defaults. `given` is a list of that value, or is empty."""
    if "properties" not in node:
        return given[0] if given else node["default"]
    is_on = node["type"] == "object" or "default" in node
    value = given[0] if given else {} if is_on else None
    if value is None:
        return None
    value = node.get("default", {}) | value
    members = node["properties"] | options(node).get(value.get("kind"), {})
    return value | {
        key: filled(members[key], [value[key]] if key in value else []) for key in members
    }


def expected(schema, layers):
    tree = {key: node for key, node in schema["properties"].items() if key not in RULED}
    try:
        given = merge_members(tree, layers) | merge_ruled(layers)
    except Refused:
        return None
    return (
        filled(schema, [given]) if jsonschema.Draft202012Validator(schema).is_valid(given) else None
    )


def dotted(rng, node, layer, prefix=""):
    """Yield the layer's keys and values, with some sections written as dotted keys."""
    members = node["properties"] | {k: v for own in options(node).values() for k, v in own.items()}
    for key, value in layer.items():
        is_full_section = value and "properties" in members.get(key, {})
        if is_full_section and rng.random() < 0.7:
            yield from dotted(rng, members[key], value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def outcome(module, rng, schema, layers, folder, monkeypatch):
    """Give the layers as two files, variables, a mapping and flags."""
    first, second, variables, values, flags = [dict(dotted(rng, schema, each)) for each in layers]
    files = [folder / "first.json", folder / "second.json"]
    files[0].write_text(json.dumps(first))
    files[1].write_text(json.dumps(second | {"extends": "first.json"}))
    words = [f"--{key}={value}" for key, value in flags.items()]
    rng.shuffle(words)
    with monkeypatch.context() as patch:
        for key, value in variables.items():
            text = value if isinstance(value, str) else json.dumps(value)
            patch.setenv("T_" + key.upper().replace(".", "__"), text)
        try:
            return module.resolve(words, files=files[1:], values=values)
        except module.UsageError:
            return None


@pytest.mark.parametrize("seed", tiered(range(4), quick=[0]))
def test_the_module_agrees_with_an_independent_merge(seed, tmp_path, monkeypatch):
    rng = random.Random(seed)
    verdicts = Counter()
    for _ in range(TREES // 4):
        members = {name: draw_node(rng, 0, ("section", "variants", "map")) for name in "mno"}
        schema = {"type": "object", "properties": members | RULED, **RULES}
        settings = {"x-argsmith": 2, "x-parser": {"config": True, "env_prefix": "T"}}
        module = drafted(tmp_path, schema | settings)
        for _ in range(STACKS):
            layers = [draw_value(rng, schema) if rng.random() < 0.7 else {} for _ in range(5)]
            context = json.dumps({"schema": schema, "layers": layers})
            result = outcome(module, rng, schema, layers, tmp_path, monkeypatch)
            wanted = expected(schema, layers)
            assert (result and module.to_dict(result.args)) == wanted, context
            verdicts[wanted is not None] += 1
            if result:
                assert module.from_config(result.config) == result.args, context
                assert_overrides_alike(module, rng, schema, layers, result, tmp_path, monkeypatch)
    assert min(verdicts.values()) > TREES * STACKS / 40, verdicts


def names_variants(node, layer):
    """Return whether the layer names the variant of each section with variants that it touches."""
    if "properties" not in node or layer is None:
        return True
    members = node["properties"] | options(node).get(layer.get("kind"), {})
    is_named = "oneOf" not in node or "kind" in layer
    return is_named and all(names_variants(members[k], layer[k]) for k in layer if k != "kind")


def assert_overrides_alike(module, rng, schema, layers, result, folder, monkeypatch):
    # An option with no variant goes to the final one, which an override would change.
    if not all(names_variants(schema, layer) for layer in layers):
        return
    override = draw_value(rng, schema)
    wanted = expected(schema, [*layers, override])
    if wanted is not None:
        replay = outcome(
            module, rng, schema, [result.config, {}, {}, {}, override], folder, monkeypatch
        )
        assert replay and module.to_dict(replay.args) == wanted, (schema, layers, override)
