"""One command line, written for each contender: flags of four kinds, the numbers with bounds."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CHOICES = ["small", "medium", "large"]


@dataclass(frozen=True)
class Flag:
    name: str
    kind: str  # int, float, choice or bool

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def help(self) -> str:
        return f"What {self.name} does in a training run, and when to change it."

    @property
    def default(self) -> Any:
        return {"int": 8, "float": 0.5, "choice": "small", "bool": False}[self.kind]

    @property
    def bounds(self) -> tuple[float, float] | None:
        return {"int": (1, 4096), "float": (0.0, 1.0)}.get(self.kind)


def flags(count: int) -> list[Flag]:
    kinds = ("int", "float", "int", "float", "choice", "bool")
    return [Flag(f"option_{n}_{kinds[n % 6]}", kinds[n % 6]) for n in range(count)]


# Five of them, as a user would give them.
GIVEN = dict(zip(flags(5), ("16", "0.25", "32", "0.75", "large"), strict=True))


def write_schema(path: Path, count: int, **parser: object) -> Path:
    properties = {}
    for flag in flags(count):
        kind = {"int": "integer", "float": "number", "choice": "string", "bool": "boolean"}
        entry = {"type": kind[flag.kind], "default": flag.default, "description": flag.help}
        if flag.bounds:
            entry["minimum"], entry["maximum"] = flag.bounds
        properties[flag.name] = entry | ({"enum": CHOICES} if flag.kind == "choice" else {})
    schema = {"x-argsmith": 2, "title": "Train", "type": "object", "x-parser": parser}
    path.write_text(json.dumps({**schema, "properties": properties}, indent=2))
    return path


def _bound_checks(count: int, fail: str) -> list[str]:
    return [
        f"    if not {f.bounds[0]} <= args.{f.name} <= {f.bounds[1]}:\n"
        f"        {fail}('{f.flag} must be between {f.bounds[0]} and {f.bounds[1]}')"
        for f in flags(count)
        if f.bounds
    ]


def argparse_module(count: int, package: str = "argparse", *, has_checks: bool = True) -> str:
    """jsonargparse takes the same calls."""
    lines = [f"import {package}", "def parse_args():", f"    parser = {package}.ArgumentParser()"]
    for f in flags(count):
        reading = {"choice": f"choices={CHOICES}", "bool": "action='store_true'"}
        how = reading.get(f.kind, f"type={f.kind}")
        lines.append(
            f"    parser.add_argument('{f.flag}', {how}, default={f.default!r}, help={f.help!r})"
        )
    lines.append("    args = parser.parse_args()")
    if has_checks:
        lines += _bound_checks(count, "parser.error")
    return "\n".join([*lines, "    return args"])


def click_module(count: int) -> str:
    lines = ["import click", "@click.command()"]
    for f in flags(count):
        reading = {"choice": f"type=click.Choice({CHOICES})", "bool": "is_flag=True"}
        how = reading.get(f.kind, f"type=click.{f.kind.title()}Range{f.bounds}")
        lines.append(f"@click.option('{f.flag}', {how}, default={f.default!r}, help={f.help!r})")
    return "\n".join([*lines, "def parse_args(**values):", "    return values"])


def _dataclass(count: int, choice: str) -> list[str]:
    types = {"choice": choice}
    fields = [f"    {f.name}: {types.get(f.kind, f.kind)} = {f.default!r}" for f in flags(count)]
    return ["import dataclasses, typing", "@dataclasses.dataclass", "class Args:", *fields]


def tyro_module(count: int) -> str:
    lines = ["import tyro", *_dataclass(count, f"typing.Literal{CHOICES}"), "def parse_args():"]
    return "\n".join(
        [*lines, "    args = tyro.cli(Args)", *_bound_checks(count, "raise SystemExit")]
    )


def hydra_module(count: int) -> str:
    lines = [
        "import os, hydra.core.config_store",
        "os.environ['HYDRA_MAIN_MODULE'] = '__main__'",  # else it wants a package of configs
        *_dataclass(count, "str"),
        "hydra.core.config_store.ConfigStore.instance().store(name='args', node=Args)",
        "@hydra.main(config_name='args', version_base=None)",
        "def parse_args(args):",
    ]
    return "\n".join([*lines, *_bound_checks(count, "raise SystemExit")])
