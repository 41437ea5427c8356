"""What an annotation allows, as data."""

import ast
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from argsmith.importers.description.notes import Reason, only_running_shows
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.failures import NotFolded
from argsmith.importers.from_argparse.evaluator.symbols import Frame, Value
from argsmith.importers.from_dataclasses.markers import Markers, marker_name, read_markers
from argsmith.importers.from_dataclasses.source import Member, Source
from argsmith.scripts.typed import is_dataclass


@dataclass(frozen=True)
class Shape:
    """The base of the shapes."""

    markers: Markers = field(default=Markers(), kw_only=True, compare=False)


@dataclass(frozen=True)
class Scalar(Shape):
    """One of `str`, `int`, `float`, `bool`, `Path`, `None` and `Any`."""

    name: str


@dataclass(frozen=True)
class Choice(Shape):
    """A `Literal`."""

    values: tuple[Value, ...]


@dataclass(frozen=True)
class Enumeration(Shape):
    """An enum."""

    kind: ast.expr = field(compare=False)
    members: dict[str, Value]


@dataclass(frozen=True)
class Items(Shape):
    """A `list`, `tuple`, `set` or `frozenset` of any length."""

    container: str
    item: Shape


@dataclass(frozen=True)
class Places(Shape):
    """A tuple of a fixed length."""

    parts: tuple[Shape, ...]


@dataclass(frozen=True)
class Pairs(Shape):
    """A dict."""

    key: Shape
    value: Shape


@dataclass(frozen=True)
class Either(Shape):
    """A union. None of its options is a union again."""

    options: tuple[Shape, ...]


@dataclass(frozen=True)
class Nested(Shape):
    """A dataclass, or a function whose parameters are options."""

    kind: sym.Class | sym.Function
    tree: ast.expr | None = field(default=None, compare=False)  # how the script names it


@dataclass(frozen=True)
class Opaque(Shape):
    """Any other type."""

    tree: ast.expr = field(compare=False)
    unread: Reason | None = None  # why it may well be a dataclass


STR, BOOL, PATH = Scalar("str"), Scalar("bool"), Scalar("Path")
NONE, ANY = Scalar("None"), Scalar("Any")

_SCALARS = {name: Scalar(name) for name in ("str", "int", "float", "bool", "Any")}
_SCALARS |= {"Text": STR, "pathlib.Path": PATH, "pathlib.PosixPath": PATH, "os.PathLike": PATH}
_CONTAINERS = {name: name for name in ("list", "tuple", "set", "frozenset")}
_CONTAINERS |= {"sequence": "list", "mutablesequence": "list"}
_MAPPINGS = ("dict", "mapping", "mutablemapping")
_WRAPPERS = ("Final", "dataclasses.InitVar", "Required", "NotRequired")
_PREFIXES = ("typing.", "typing_extensions.", "collections.abc.")
_DEEPEST = 12  # types within types; an alias that holds itself ends here too


def options_of(shape: Shape) -> tuple[Shape, ...]:
    """Return the options of a union but for `None`, and any other shape alone."""
    options = shape.options if isinstance(shape, Either) else (shape,)
    return tuple(option for option in options if option != NONE)


def allows_none(shape: Shape) -> bool:
    """Return whether `None` is among the options."""
    return NONE in (shape.options if isinstance(shape, Either) else (shape,))


def either(*shapes: Shape) -> Shape:
    """Return the union of some shapes."""
    options: list[Shape] = []
    for shape in shapes:
        for option in shape.options if isinstance(shape, Either) else (shape,):
            if option not in options or option.markers.subcommand:
                options.append(option)
    return options[0] if len(options) == 1 else Either(tuple(options))


def shape_of_data(data: Value) -> Shape:
    """Return the shape that a default suggests, where the annotation leaves it open."""
    if isinstance(data, list | tuple | set):
        items = either(*map(shape_of_data, data)) if data else STR
        if isinstance(data, tuple) and isinstance(items, Either):
            return Places(tuple(map(shape_of_data, data)))
        return Items(type(data).__name__, items)
    if isinstance(data, dict):
        return Pairs(STR, ANY)
    return PATH if isinstance(data, PurePosixPath) else _SCALARS.get(type(data).__name__, ANY)


def is_dataclass_like(kind: sym.Class) -> bool:
    """Return whether a class is a dataclass or derives from one, or from draccus's registry."""
    is_registry = kind.derives_from("ChoiceRegistry", "PluginRegistry")
    return is_registry or any(is_dataclass(each.node) for each in kind.readable_lineage())


class ShapeReader:
    """Reads the annotations of one class or function."""

    def __init__(self, source: Source, frame: Frame) -> None:
        self.source, self.frame = source, frame
        self._depth = 0

    def read(self, tree: ast.expr) -> Shape:
        """Return the shape of an annotation."""
        if self._depth > _DEEPEST:
            return Opaque(tree)
        self._depth += 1
        shape = self._read(self.source.followed(tree))
        self._depth -= 1
        return shape

    def _read(self, tree: ast.expr) -> Shape:
        match tree:
            case ast.Constant(value=None):
                return NONE
            case ast.Constant(value=str() as text):
                return self._forward_reference(text, tree)
            case ast.BinOp(left, ast.BitOr(), right):
                return either(self.read(left), self.read(right))
            case ast.Subscript(value=generic, slice=index):
                index = self.source.followed(index)
                parts = index.elts if isinstance(index, ast.Tuple) else [index]
                return self._generic(self.source.followed(generic), parts)
            case ast.Call():
                return self._made_by(tree)
        return self._generic(tree, [])

    def _forward_reference(self, text: str, tree: ast.expr) -> Shape:
        try:
            node = ast.parse(text.strip(), mode="eval").body
        except (SyntaxError, ValueError):
            return Opaque(tree)
        return self.read(self.source.written(node, self.frame))

    def _generic(self, tree: ast.expr, parts: list[ast.expr]) -> Shape:
        """Return the shape of a name, with what stands in its brackets."""
        name = self.source.name(tree)
        for prefix in _PREFIXES:
            name = name.removeprefix(prefix)
        if name in _SCALARS:
            return _SCALARS[name]
        if name.lower() in _CONTAINERS:
            return self._container(_CONTAINERS[name.lower()], parts)
        if name.lower() in _MAPPINGS:
            return Pairs(*map(self.read, parts)) if len(parts) == 2 else Pairs(ANY, ANY)
        if not parts:
            return self._class(tree)
        if name == "Literal":
            return self._literal(ast.Tuple(parts, ast.Load()))
        if name in ("Union", "Optional"):
            return either(*map(self.read, parts), *([NONE] if name == "Optional" else []))
        if name == "Annotated" or marker_name(self.source, tree):
            inner = self.read(parts[0])
            markers = read_markers(self.source, [tree, *parts[1:]])
            return replace(inner, markers=inner.markers | markers)
        return self.read(parts[0]) if name in _WRAPPERS else self._class(tree)

    def _container(self, container: str, parts: list[ast.expr]) -> Shape:
        is_open = len(parts) == 2 and self.source.value(parts[1]) is ...
        if container == "tuple" and parts and not is_open:
            return Places(tuple(map(self.read, parts)))
        return Items(container, self.read(parts[0]) if parts else ANY)

    def _literal(self, tree: ast.expr) -> Shape:
        try:
            values = list(sym.leaves(self.source.data(tree)))
        except NotFolded:
            return Opaque(tree)
        if any(isinstance(value, Member) or not sym.is_json(value) for value in values):
            return Opaque(tree)
        choice = Choice(tuple(value for value in values if value is not None))
        return either(choice, NONE) if None in values else choice

    def _made_by(self, call: ast.Call) -> Shape:
        """Return the shape of a type that a function makes."""
        name = self.source.name(call.func).rpartition(".")[2]
        given = dict(zip(("defaults", "descriptions"), call.args, strict=False))
        given |= {keyword.arg or "": keyword.value for keyword in call.keywords}
        if name == "NewType" and len(call.args) == 2:
            return self.read(call.args[1])
        if name == "literal_type_from_choices" and call.args:
            return self._literal(call.args[0])
        if name == "subcommand_type_from_defaults" and "defaults" in given:
            return self._presets(given)
        return Opaque(call, only_running_shows("which type it is"))

    def _presets(self, given: dict[str, ast.expr]) -> Shape:
        """Return the union that has a subcommand for each object of a table."""
        presets = table_of(self.source, given["defaults"])
        texts = table_of(self.source, given["descriptions"]) if "descriptions" in given else {}
        options = []
        for name, default in presets.items():
            subcommand = {"name": ast.Constant(name), "default": default}
            subcommand["prefix_name"] = given.get("prefix_names", ast.Constant(True))
            subcommand["description"] = texts.get(name, ast.Constant(""))
            options.append(Scalar("Any", markers=Markers(subcommand=subcommand)))
        if not options:
            return Opaque(given["defaults"], only_running_shows("what its table holds"))
        return Either(tuple(options))

    def _class(self, tree: ast.expr) -> Shape:
        if members := self.source.enum_members(tree):
            return Enumeration(tree, members)
        function = self.source.value(tree)
        if isinstance(function, sym.Function) and isinstance(function.node, ast.FunctionDef):
            return Nested(function)
        kind = self.source.class_of(tree)
        if kind and is_dataclass_like(kind):
            return Nested(kind, tree)
        return Opaque(tree, self.source.why_unread(tree))


def table_of(source: Source, tree: ast.expr) -> dict[str, ast.expr]:
    """Return the entries of a dict whose keys are text; none unless all of them can be read."""
    match source.followed(tree):
        case ast.Dict(keys=keys, values=values):
            names = [source.data_or(key) for key in keys]
            if all(isinstance(name, str) for name in names):
                return dict(zip(names, values, strict=True))
        case ast.Call(callee, [], keywords) if source.name(callee) == "dict":
            return {keyword.arg or "": keyword.value for keyword in keywords}
    return {}
