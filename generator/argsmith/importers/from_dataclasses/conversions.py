"""Between the JSON of a schema, and the tuples, sets, paths and enums that a script gets."""

import ast
from dataclasses import dataclass
from pathlib import PurePosixPath

from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.symbols import Value
from argsmith.importers.from_argparse.evaluator.trees import call_of
from argsmith.importers.from_dataclasses import shapes
from argsmith.importers.from_dataclasses.shapes import Shape
from argsmith.importers.from_dataclasses.source import Member
from argsmith.model.values import Json


class DoesNotFit(Exception):
    """A default is not of the type that its annotation says."""


_FITTING: dict[str, tuple[type, ...]] = {
    "str": (str,),
    "int": (int,),
    "float": (int, float),
    "bool": (bool,),
    "None": (type(None),),
}


@dataclass(frozen=True)
class Conversions:
    """How one library spells values."""

    enums_by_value: bool = False

    def enum_words(self, shape: shapes.Enumeration) -> list[Json]:
        """Return what stands for each member."""
        return [self._member(Member(*each), shape) for each in shape.members.items()]

    def to_json(self, data: Value, shape: Shape) -> Json:
        """Return the JSON that `from_json` turns back into this data. Raises `DoesNotFit`."""
        match shape, data:
            case shapes.Scalar("Path"), PurePosixPath():
                return str(data)
            case shapes.Scalar("Any") | shapes.Opaque() | shapes.Pairs(), _ if sym.is_json(data):
                return data
            case shapes.Scalar(name), _ if type(data) in _FITTING.get(name, ()) and sym.is_json(
                data
            ):
                return data
            case shapes.Choice(values), _ if data in values:
                return data
            case shapes.Enumeration(), Member():
                return self._member(data, shape)
            case shapes.Items(container, item), _ if type(data).__name__ == container:
                ordered = data if isinstance(data, list | tuple) else sorted(data, key=repr)
                return [self.to_json(each, item) for each in ordered]
            case shapes.Places(parts), tuple() if len(parts) == len(data):
                return list(map(self.to_json, data, parts))
            case shapes.Either(options), _:
                for option in options:
                    try:
                        return self.to_json(data, option)
                    except DoesNotFit:
                        continue
        raise DoesNotFit

    def from_json(self, value: ast.expr, shape: Shape, *, is_item: bool = False) -> ast.expr:
        """Return the expression for what the script gets; `value` itself if that is the same."""
        match shape:
            case shapes.Scalar("Path") if is_item:  # any other path has a converter
                return call_of("pathlib:Path", value)
            case shapes.Enumeration(kind) if self._is_by_value(shape):
                return ast.Call(kind, [value], [])
            case shapes.Enumeration(kind):
                return ast.Subscript(kind, value, ast.Load())
            case shapes.Items(container, item):
                items = each_item(value, self.from_json(ITEM, item, is_item=True))
                return items if container == "list" else call_of(container, items)
            case shapes.Places(parts):
                places: list[ast.expr] = [
                    ast.Subscript(value, ast.Constant(index), ast.Load())
                    for index in range(len(parts))
                ]
                made = [
                    self.from_json(*each, is_item=True) for each in zip(places, parts, strict=True)
                ]
                return call_of("tuple", value) if made == places else ast.Tuple(made, ast.Load())
        return value

    def _is_by_value(self, shape: shapes.Enumeration) -> bool:
        are_words = all(isinstance(value, str | int | float) for value in shape.members.values())
        return self.enums_by_value and are_words

    def _member(self, member: Member, shape: shapes.Enumeration) -> Json:
        return member.value if self._is_by_value(shape) else member.name


ITEM = ast.Name("item", ast.Load())


def each_item(items: ast.expr, made: ast.expr) -> ast.expr:
    """Return the list of what an expression makes of each `ITEM`."""
    if made is ITEM:
        return items
    return ast.ListComp(made, [ast.comprehension(ast.Name(ITEM.id, ast.Store()), items, [], 0)])
