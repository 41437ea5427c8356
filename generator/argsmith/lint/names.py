"""Rules about the names of attributes and config keys."""

from collections.abc import Iterator

from argsmith.analysis.wording import show
from argsmith.lint.rule import Finding, Subject, at, has_initial_value, rule
from argsmith.model import readers as r
from argsmith.model.arguments import Argument


@rule("""
      "x-parser": {"style": "stock"},
      "properties": {
        "seed": {"type": "integer", "default": 0},
        "fit": {"x-command": {}, "properties": {
    -     "seed": {"type": "integer", "default": 0}
    +     "seed": {"type": "integer", "x-default": "argparse.SUPPRESS"}
        }}
      }
""")
def shadowed_argument(subject: Subject) -> Iterator[Finding]:
    """Stock argparse copies all of a subcommand's attributes over its parent's, defaults included.
    Where both have `seed`, `--seed 7 fit` ends with the default of `fit`.
    """
    command = subject.command
    if command.modern:
        return
    outer: dict[str, Argument] = {}
    for parent in subject.path[:-1]:
        outer |= {argument.dest: argument for argument in parent.arguments if argument.stores}
    for dest, argument in command.default_owners.items():
        if dest in outer and has_initial_value(argument) and not argument.required:
            yield Finding(
                f"`{outer[dest].label}` is lost if it is given before `{command.name}`, "
                f"whose own default replaces `args.{dest}`",
                argument.location,
                'give this one `"x-default": "argparse.SUPPRESS"`, or declare it only once',
                argument.nolint | outer[dest].nolint,
            )


@rule("""
      "x-argsmith": 2,
      "properties": {
    -   "optimizer.lr": {"type": "number"}
    +   "optimizer": {"type": "object", "properties": {"lr": {"type": "number"}}}
      }
""")
def dotted_name(subject: Subject) -> Iterator[Finding]:
    """A dot in a name does not nest. The value is `getattr(args, "optimizer.lr")`, which no step
    can write as `args.optimizer.lr`, and a config file needs the one key `"optimizer.lr"`, not a
    table `optimizer`. A section nests, and has the same flag; it needs format 2 and the modern
    style.
    """
    for argument in subject.command.arguments:
        attribute = subject.command.attribute_of(argument)
        if "." in attribute and (argument.stores or argument.read_only):
            owner = f"args.{argument.dest}".removesuffix(f".{attribute}")
            message = (
                f"`{attribute}` is one attribute, not a path: "
                f"only `getattr({owner}, {attribute!r})` reads it"
            )
        elif "." in argument.key and argument.stores and subject.reads_config:
            message = f"`{argument.key}` is one config key, not a path: a nested table is refused"
        else:
            continue
        yield Finding(
            message,
            argument.location,
            "declare a section, which in format 2 is an object with `properties`; "
            "or use a name with no dot, and keep the flag with `x-flags`",
            argument.nolint,
        )


@rule("""
      "x-parser": {"config": true},
      "properties": {
    -   "no_cache": {"type": "boolean", "x-action": "store_false", "x-dest": "cache"}
    +   "cache": {"type": "boolean", "x-action": "store_false", "x-flags": ["--no-cache"]}
      }
""")
def misleading_config_key(subject: Subject) -> Iterator[Finding]:
    """In format 1, the config key of a flag that stores a constant holds the value to store, not
    whether the flag is passed. So `no_cache: true` turns the cache on. In format 2, `true` means
    that the flag is passed.
    """
    if not subject.reads_config:
        return
    for argument in subject.command.arguments:
        if not isinstance(argument.reader, r.Switch | r.StoreConst) or argument.const is None:
            continue
        const = argument.const.value
        has_another_name = argument.key.replace("-", "_") != subject.command.attribute_of(argument)
        if const is not True and has_another_name and not argument.key_means_given:
            like_the_flag = "its `x-const`" if argument.secrets else f"`{show(const)}`"
            yield at(
                argument,
                "x-dest",
                f"the config key `{argument.name}` holds the value of `args.{argument.dest}`: "
                f"{like_the_flag} acts as `{argument.label}` does, and `true` does not",
                "name the property after the attribute, and keep the flag with `x-flags`; "
                "in format 2 `true` means that the flag is given",
            )


RULES = (shadowed_argument, dotted_name, misleading_config_key)
