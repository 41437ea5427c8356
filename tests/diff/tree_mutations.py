"""As `mutations`, for schemas with sections, variants, maps and lists of objects."""

import copy
import json
from dataclasses import dataclass

from argsmith.analysis.spelling import plain_word
from diff import mutations

KEYS = ("lr", "eps", "size", "amp", "opt", "net")
VARIANTS = ("adam", "sgd", "lion")
VALUES = (1, 2, 2, 0, 0.5, "a", "ab", True, None, [1, 2])
WORDS = (*mutations.WORDS[:5], "a", "ab", "None", "[1, 2]", "(1,)")


@dataclass
class Holder:
    """An object with `properties`: the root, a section, a variant or a record."""

    node: dict
    path: tuple | None  # None inside a list or a map

    @property
    def members(self):
        return self.node["properties"]

    @property
    def keys(self):
        return [key for key in self.members if key != "name"]


def holders(node, path=()):
    if "properties" in node:
        yield Holder(node, path)
    for branch in node.get("oneOf", ()):
        yield from holders(branch, path)
    for key, member in node.get("properties", {}).items():
        yield from holders(member, None if path is None else (*path, key))
    for keyword in "items", "additionalProperties":
        if isinstance(node.get(keyword), dict):
            yield from holders(node[keyword], None)


def leaf(rng):
    kind = rng.randrange(len(mutations.KINDS))
    result = {**copy.deepcopy(mutations.KINDS[kind][0]), "$comment": str(kind)}
    if rng.random() < 0.6:
        mutations.toggle(rng, result, mutations.KINDS[kind][1])
    return result


def members(rng, depth):
    return {key: member(rng, depth + 1) for key in rng.sample(KEYS, rng.randint(1, 2))}


def variant(rng, name, depth):
    return {"properties": {"name": {"const": name}, **members(rng, depth)}}


def section(rng, depth):
    result = {"type": rng.choice(["object", "object", ["object", "null"]])}
    result["properties"] = members(rng, depth)
    if rng.random() < 0.5:
        result["oneOf"] = [variant(rng, name, depth) for name in VARIANTS[:2]]
        if result["type"] == "object":
            result["default"] = {"name": "adam"}
    return result


def member(rng, depth):
    match rng.randrange(6 + 6 * depth) if depth < 2 else None:
        case 0 | 1 | 2:
            return section(rng, depth)
        case 3:
            return {"type": "array", "items": section(rng, 1) | {"type": "object"}}
        case 4:
            values = leaf(rng) if rng.random() < 0.7 else section(rng, 1)
            return {"type": "object", "additionalProperties": values}
    return leaf(rng)


def schema(rng):
    properties = {key: member(rng, 0) for key in rng.sample(KEYS, 2)} | {"seed": leaf(rng)}
    parser = {"config": True, "env_prefix": "JOB"}
    return {"x-argsmith": 2, "x-parser": parser, "properties": properties}


def edited(rng, original):
    result = copy.deepcopy(original)
    holder = rng.choice(list(holders(result)))
    edit = rng.choice(EDITS) if holder.keys else add_member
    edit(rng, result, holder)
    return result


def add_member(rng, root, holder):
    holder.members[rng.choice(KEYS)] = member(rng, 0 if holder.node is root else 1)


def remove_member(rng, root, holder):
    key = rng.choice(holder.keys)
    del holder.members[key]
    if holder.path is not None and rng.random() < 0.5:
        root.setdefault("x-removed", {})[".".join((*holder.path, key))] = "unused"


def change_value(rng, root, holder):
    node = holder.members[rng.choice(holder.keys)]
    if isinstance(node.get("additionalProperties"), dict):
        node = node["additionalProperties"]
    if "$comment" in node:
        mutations.toggle(rng, node, mutations.KINDS[int(node["$comment"])][1])


def change_section(rng, root, holder):
    options = {
        "type": ["object", ["object", "null"]],
        "default": [None, {}, {"name": "sgd"}, {rng.choice(holder.keys): 2}],
        "additionalProperties": [True],
        "required": [[rng.choice(holder.keys)]],
    }
    mutations.toggle(rng, holder.node, options)


def change_variants(rng, root, holder):
    branches = holder.node.setdefault("oneOf", [])
    if len(branches) > 2:
        del branches[rng.randrange(3)]
    else:
        used = [branch["properties"]["name"]["const"] for branch in branches]
        free = [name for name in VARIANTS if name not in used]
        branches += [variant(rng, name, 1) for name in free[: 1 if used else 2]]
        holder.node.setdefault("default", {"name": "adam"})


def move(rng, root, holder):
    """Rename a member, or put it in another section or variant, mostly with `x-formerly`."""
    key = rng.choice(holder.keys)
    node = holder.members.pop(key)
    target = rng.choice([holder, *holders(root)])
    new_key = rng.choice([key, key + "s"])
    if rng.random() < 0.3:
        wrapper = {"type": "object", "properties": {}}
        outer = rng.choice([key, "box"])
        target.members[outer] = wrapper
        target = Holder(wrapper, None if target.path is None else (*target.path, outer))
    target.members[new_key] = node
    is_moved = (target.path, new_key) != (holder.path, key)
    if is_moved and None not in (holder.path, target.path) and rng.random() < 0.85:
        node["x-formerly"] = [*node.get("x-formerly", ()), ".".join((*holder.path, key))]


def forget(rng, root, holder):
    root.pop("x-removed", None)
    for node in holder.members.values():
        node.pop("x-formerly", None)


def change_rule(rng, root, holder):
    a, b = rng.choice(holder.keys), rng.choice(holder.keys)
    options = {
        "dependentRequired": [{a: [b]}],
        "dependentSchemas": [{a: {"properties": {b: {"const": 1}}}}],
        "not": [{"required": sorted({a, b})}],
    }
    mutations.toggle(rng, holder.node, options)


def change_group(rng, root, holder):
    holder.node["x-groups"] = {"g": {"exclusive": True}}
    for key in holder.keys[:2]:
        mutations.toggle(rng, holder.members[key], {"x-group": ["g"]})


def change_preset(rng, root, holder):
    key = ".".join((*(holder.path or ()), rng.choice(holder.keys)))
    options = {name: [{"values": {key: rng.choice(VALUES)}}] for name in ("big", "small")}
    mutations.toggle(rng, root.setdefault("x-presets", {}), options)


def change_format(rng, root, holder):
    root["x-argsmith"] = 3 - root["x-argsmith"]


EDITS = [
    *[change_value, change_section, move] * 4,
    *[add_member, change_variants, change_rule] * 2,
    *(remove_member, forget, change_group, change_preset, change_format),
]


def data(rng, reader):
    """A value that the reader often takes."""
    if hasattr(reader, "fields"):
        picked = rng.choice(reader.variants).value if reader.variants else None
        fields = [each for each in reader.fields_of(picked) if rng.random() < 0.5]
        record = {each.key: data(rng, each.reader) for each in fields}
        return record | ({reader.selector: picked} if reader.selector else {})
    if hasattr(reader, "item"):
        return {rng.choice("ab"): data(rng, reader.item)}
    if hasattr(reader, "parts"):
        return [data(rng, reader.parts[-1])]
    if hasattr(reader, "selector"):
        return rng.choice([{}, {}, None])
    return rng.choice(reader.schema.choices or VALUES[: rng.choice([3, 99])])


def run(rng, command):
    """Words, variables and files, under today's names and former ones."""
    line, environment, config = [], {}, {}
    for argument in rng.sample(command.arguments, min(len(command.arguments), rng.randrange(4))):
        reader = argument.value_reader
        value = data(rng, reader) if reader else rng.random() < 0.7
        words = [plain_word(value) if rng.random() < 0.8 else rng.choice(WORDS)] if reader else []
        names = rng.choice([argument, *argument.formerly])
        match rng.randrange(4):
            case 0:
                config[names.name] = [value] if argument.takes_many else value
            case 1 if names.env:
                environment[names.env] = plain_word(value)
            case _:
                flags = names.flags + (argument.negative_flags if names is argument else ())
                flag = rng.choice(flags or argument.flags)
                if argument.map and rng.random() < 0.5:
                    flag, words = f"{flag}.a", [rng.choice(WORDS)]
                line += [flag, *words]
        for guard in argument.variants:
            if rng.random() < 0.7:
                line += [f"--{guard.selector}", guard.variant]
            elif rng.random() < 0.7:
                config[guard.selector] = guard.variant
    if command.removals and rng.random() < 0.3:
        config[rng.choice(command.removals).old.name] = 1
    if command.presets and rng.random() < 0.3:
        line += ["--preset", rng.choice(command.presets).name]
    if not config:
        return line, environment, {}
    return ["--config", "drawn.json", *line], environment, {"drawn.json": json.dumps(config)}
