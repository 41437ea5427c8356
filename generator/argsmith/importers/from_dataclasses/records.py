"""The fields of a dataclass, or the parameters of a function."""

import ast
from dataclasses import dataclass, field, replace

from argsmith.importers.description.notes import Origin, Reason, only_running_shows
from argsmith.importers.from_argparse.evaluator import expressions
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.attributes import named
from argsmith.importers.from_argparse.evaluator.symbols import Frame
from argsmith.importers.from_dataclasses import help_texts
from argsmith.importers.from_dataclasses.markers import NO_MARKERS, Markers, read_markers
from argsmith.importers.from_dataclasses.shapes import ANY, Shape, ShapeReader, table_of
from argsmith.importers.from_dataclasses.source import Source
from argsmith.scripts import syntax
from argsmith.scripts.typed import is_dataclass

_FIELD_MAKERS = ("field", "HfArg", "Field")
_KNOWN_KEYWORDS = frozenset(
    {"default", "default_factory", "metadata", "init", "help", "aliases"}
    | {"repr", "compare", "hash", "kw_only", "is_mutable"}  # these change no flag
)
_NO_FIELDS = ("ClassVar", "KW_ONLY")


@dataclass(frozen=True, kw_only=True)
class Field:
    """One field or parameter."""

    name: str
    origin: Origin
    shape: Shape
    default: ast.expr | None = None
    has_factory: bool = False  # a `default_factory` gives the default
    factory_is_class: bool = False  # as in `default_factory=Options`
    in_init: bool = True
    is_kept: bool = True  # an `InitVar` is only passed to `__post_init__`
    metadata: dict[str, ast.expr] = field(default_factory=dict)  # without `help`
    help: str = ""


@dataclass(frozen=True, kw_only=True)
class Record:
    """A dataclass with all that it inherits, or a function."""

    name: str
    origin: Origin
    description: str
    fields: dict[str, Field]
    lineage: tuple[sym.Class, ...] = ()  # nearest first; a function has none
    markers: Markers = NO_MARKERS


class Records:
    """Reads each class and function of one script once."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._records: dict[sym.Class | sym.Function, Record] = {}

    def of(self, kind: sym.Class | sym.Function) -> Record:
        """Return the record of a class or a function."""
        if kind not in self._records:
            record = self._class(kind) if isinstance(kind, sym.Class) else self._function(kind)
            self._records[kind] = record
        return self._records[kind]

    def _class(self, kind: sym.Class) -> Record:
        inherited = [each for base in self._bases(kind) for each in self.of(base).lineage]
        # A base that several share comes after all of them, as in Python's order.
        lineage = list(dict.fromkeys(reversed(inherited)))[::-1]
        fields: dict[str, Field] = {}
        for base in reversed(lineage):
            fields |= self.of(base).fields
        frame = Frame(kind.frame.module, kind.frame)
        frame.names.update((k, v) for k, v in kind.members.items() if isinstance(v, sym.Class))
        for statement in kind.node.body if is_dataclass(kind.node) else ():
            if isinstance(statement, ast.AnnAssign) and _is_field(statement):
                own = self._field(statement, kind, frame)
                fields[own.name] = _inheriting(own, fields.get(own.name))
            for name in syntax.names_bound([statement]) & kind.members.keys():
                frame.names[name] = kind.members[name]
        return Record(
            name=kind.name,
            origin=kind.frame.origin(kind.node),
            description=help_texts.summary(kind.node),
            fields=fields,
            lineage=(kind, *lineage),
            markers=self._markers(kind.node, kind.frame),
        )

    def _bases(self, kind: sym.Class) -> list[sym.Class]:
        """Return the bases that can be read, and report those that cannot."""
        source, bases = self.source, []
        for base in kind.bases:
            tree = base.tree if isinstance(base, sym.Residual) else ast.Constant(base)
            tree = source.followed(tree.value if isinstance(tree, ast.Subscript) else tree)
            if found := source.class_of(tree):
                bases.append(found)
            elif reason := source.why_unread(tree):
                origin = kind.frame.origin(kind.node)
                source.notes.leave(origin, reason.within("the options of its base class"))
                source.notes.missing.add(origin)
        return bases

    def _field(self, statement: ast.AnnAssign, kind: sym.Class, frame: Frame) -> Field:
        name, value = ast.unparse(statement.target), statement.value
        found = Field(
            name=name,
            origin=frame.origin(statement),
            shape=self._shape(statement.annotation, kind, frame),
            is_kept="InitVar" not in ast.unparse(statement.annotation),
            help=help_texts.help_of(name, statement, kind.node, frame.module.path),
        )
        if isinstance(value, ast.Call) and self._makes_a_field(value, frame):
            return self._with_keywords(found, value, frame)
        return replace(found, default=self._default(value, frame))

    def _makes_a_field(self, call: ast.Call, frame: Frame) -> bool:
        callee = sym.dotted_name(named(self.source.state, call.func, frame))
        return callee.rpartition(".")[2] in _FIELD_MAKERS

    def _with_keywords(self, found: Field, call: ast.Call, frame: Frame) -> Field:
        """Return a field with what the call of `dataclasses.field` says."""
        source = self.source
        keywords = dict(zip(["default"], call.args, strict=False))
        keywords |= {keyword.arg or "**": keyword.value for keyword in call.keywords}
        for key in sorted(keywords.keys() - _KNOWN_KEYWORDS):
            source.notes.leave(found.origin, Reason(f"the `{key}` of its field"))
        metadata = self._metadata(keywords["metadata"], frame) if "metadata" in keywords else {}
        for key in {"help", "aliases"} & keywords.keys():
            metadata[key] = source.tree(keywords[key], frame)
        default = self._default(keywords.get("default"), frame)
        factory = None
        if "default_factory" in keywords:
            factory = expressions.evaluate(source.state, keywords["default_factory"], frame)
            default = source.result(factory)
        in_init = source.tree(keywords["init"], frame) if "init" in keywords else None
        return replace(
            found,
            default=default,
            has_factory=factory is not None,
            factory_is_class=isinstance(factory, sym.Class),
            in_init=bool(source.data_or(in_init, True)),
            help=self._text(metadata.pop("help", None)) or found.help,
            metadata=metadata,
        )

    def _metadata(self, node: ast.expr, frame: Frame) -> dict[str, ast.expr]:
        """Return the entries of `metadata`. One that is unknown spoils no other."""
        source = self.source
        if isinstance(node, ast.Dict) and all(isinstance(key, ast.Constant) for key in node.keys):
            values = [source.tree(value, frame) for value in node.values]
            return table_of(source, ast.Dict(node.keys, values))
        tree = source.tree(node, frame)
        entries = table_of(source, tree)
        if not entries and source.data_or(tree, ...) not in ({}, None):
            source.notes.leave(frame.origin(node), only_running_shows("its metadata"))
        return entries

    def _text(self, tree: ast.expr | None) -> str:
        """Return a help text. A part that only running gives is left out."""
        text = self.source.data_or(tree)
        if tree and text is None:
            parts = [node for node in ast.walk(tree) if isinstance(node, ast.Constant)]
            text = [
                part.value
                for part in parts
                if " " in str(part.value) and isinstance(part.value, str)
            ]
            text = " ... ".join(text)
        if isinstance(text, tuple | list):
            text = " ".join(map(str, text))
        return " ".join(str(text or "").replace("%%", "%").split())

    def _default(self, node: ast.expr | None, frame: Frame) -> ast.expr | None:
        return stated(self.source, self.source.tree(node, frame)) if node else None

    def _shape(self, node: ast.expr | None, kind: sym.Class | sym.Function, frame: Frame) -> Shape:
        """Return the shape of an annotation, in which no field hides the name of a type."""
        classes = {name: each for name, each in frame.names.items() if isinstance(each, sym.Class)}
        scope = Frame(frame.module, kind.frame, names=classes)
        return (
            ShapeReader(self.source, scope).read(self.source.written(node, scope)) if node else ANY
        )

    def _markers(self, node: ast.ClassDef | ast.FunctionDef, frame: Frame) -> Markers:
        return read_markers(
            self.source, (self.source.written(d, frame) for d in node.decorator_list)
        )

    def _function(self, function: sym.Function) -> Record:
        node, frame = function.node, function.frame
        assert isinstance(node, ast.FunctionDef)
        defaults = syntax.parameters(node)
        fields = {}
        for parameter in (*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs):
            shape = self._shape(parameter.annotation, function, frame)
            if parameter in node.args.posonlyargs:
                shape = replace(shape, markers=shape.markers | Markers(frozenset(["Positional"])))
            fields[parameter.arg] = Field(
                name=parameter.arg,
                origin=Origin(frame.module.path, parameter.lineno),
                shape=shape,
                default=self._default(defaults[parameter.arg], frame),
                help=help_texts.help_of(parameter.arg, parameter, node, frame.module.path),
            )
        for spread in filter(None, (node.args.vararg, node.args.kwarg)):
            origin = Origin(frame.module.path, spread.lineno)
            self.source.notes.leave(origin, Reason(f"the flags for `{spread.arg}` are not read"))
            self.source.notes.missing.add(origin)
        return Record(
            name=node.name,
            origin=frame.origin(node),
            description=help_texts.summary(node),
            fields=fields,
            markers=self._markers(node, frame),
        )


def stated(source: Source, default: ast.expr) -> ast.expr | None:
    """Return a default, unless it is a mark for a missing one such as `tyro.MISSING`."""
    return None if source.name(default).endswith(".MISSING") else default


def _is_field(statement: ast.AnnAssign) -> bool:
    head = ast.unparse(statement.annotation).partition("[")[0]
    return isinstance(statement.target, ast.Name) and not head.endswith(_NO_FIELDS)


def _inheriting(own: Field, inherited: Field | None) -> Field:
    """Return a field with the help and the default of the base's, where it has none."""
    if inherited is None:
        return own
    keeps_default = own.default is None and not inherited.has_factory
    default = inherited.default if keeps_default else own.default
    return replace(own, default=default, help=own.help or inherited.help)
