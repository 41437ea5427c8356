"""The exact type of a command's namespace: classes, literals, and unions that can be narrowed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from argsmith.analysis import types
from argsmith.analysis.assignments import ITEM, Assignments, AttributePath, attributes_to
from argsmith.analysis.choices import admitting, exactly, listed_type, without_literals
from argsmith.analysis.spelling import plain_word
from argsmith.analysis.types import NONE, DictOf, ListOf, Namespace, Union
from argsmith.model import readers as r
from argsmith.model.arguments import Argument, default_owner
from argsmith.model.commands import Command, Module
from argsmith.model.steps import Unset
from argsmith.model.values import Json, identity

Attributes = Mapping[str, Union]


def namespace_of(module: Module, command: Command) -> Namespace:
    """Return the namespace that a parse of an independent command gives, after the steps."""
    inference = _Inference(module, Assignments(module, command), command, _removed_by(command))
    return inference.command(_Place(), {})


@dataclass(frozen=True)
class _Place:
    """Where a value is."""

    words: tuple[str, ...] = ()  # see `Namespace.words`
    path: AttributePath = ()

    def attribute(self, name: str) -> "_Place":
        return _Place((*self.words, name), (*self.path, name))

    def form(self, *words: str) -> "_Place":
        return _Place((*self.words, *words), self.path)

    def item(self) -> "_Place":
        return _Place(self.words, (*self.path, ITEM))


@dataclass(frozen=True)
class _Inference:
    """Works out the types of one command or subcommand, the `level`."""

    module: Module
    assignments: Assignments
    level: Command
    removed: frozenset[AttributePath]  # by its steps, or by those of a command above it

    def command(self, place: _Place, above: Attributes) -> Namespace:
        """Return what the level adds to the attributes of the commands above it."""
        level = self.level
        own = self._attributes(level.inside(None), place)
        own = {name: _merged(above.get(name, ()), union) for name, union in own.items()}
        namespace = Namespace(place.words, own, level.is_open)
        if level.subparsers is None:
            return namespace
        dest, known = level.subparsers.dest, {**above, **own}
        forms = []
        for subcommand in level.subcommands:
            form = self._below(subcommand).command(place.form(subcommand.name), known)
            names = [subcommand.name, *(() if level.modern else subcommand.aliases)]
            forms.append(_selected(form, dest, names))
        if not level.subparsers.required:
            forms.append(_selected(Namespace(place.form("no", "command").words, {}), dest, [None]))
        is_usable = dest is not None and dest not in known
        return self._with_forms(namespace, forms, place, dest if is_usable else None)

    def _below(self, subcommand: Command) -> "_Inference":
        return replace(self, level=subcommand, removed=self.removed | _removed_by(subcommand))

    def _with_forms(
        self, shared: Namespace, forms: Sequence[Namespace], place: _Place, selector: str | None
    ) -> Namespace:
        """Return a union; or one class for all the forms, if no selector tells them apart."""
        namespace = replace(shared, forms=tuple(forms))
        if selector is None:
            return _as_one_class(namespace)
        if self.assignments.is_named((*place.path, selector)):
            one = _as_one_class(namespace)
            plain = without_literals(one.attributes[selector])
            return replace(one, attributes={**one.attributes, selector: plain})
        return namespace

    def _attributes(self, arguments: Iterable[Argument], place: _Place) -> dict[str, Union]:
        sharing: dict[str, list[Argument]] = {}
        for argument in arguments:
            if argument.stores or argument.read_only:
                sharing.setdefault(self.level.attribute_of(argument), []).append(argument)
        return {
            name: self._attribute(each, place.attribute(name))
            for name, each in sharing.items()
            if place.attribute(name).path not in self.removed
        }

    def _attribute(self, sharing: list[Argument], place: _Place) -> Union:
        """Return the type of an attribute in which all these arguments store."""
        if stated := tuple(each.annotation for each in sharing if each.annotation):
            return stated
        if sharing[0].section:
            return self._section(sharing[0], sharing[0].section, place)
        modern = self.level.modern
        owner = default_owner(sharing, modern=modern)
        union: Union = ()
        for argument in sharing:
            given = self._given(argument, place)
            if argument.default_expr:
                given = without_literals(given)
            elif argument.default and argument.default.value is not None:
                given = admitting(given, [argument.default.value], as_words=True)
            if types.defaults_to_none(argument, modern=modern, is_owner=argument is owner):
                given += (NONE,)
            union += given
        return self._after_steps(union, place)

    def _after_steps(self, union: Union, place: _Place) -> Union:
        """Return the type without its literals, if a step may put another value there."""
        values = self.assignments.values(place.path)
        if values is None:
            return without_literals(union)
        others = [value for value in values if value is not None and exactly(value) not in union]
        found: list[types.PythonType] = []
        for member in without_literals(union) if others else union:
            if isinstance(member, ListOf | DictOf):
                member = type(member)(self._after_steps(member.item, place.item()))
            found.append(member)
        return tuple(found)

    def _given(self, argument: Argument, place: _Place) -> Union:
        """Return the type of a value that a user gives."""
        reader, schema = argument.reader, argument.schema
        if isinstance(reader, r.WordsReader):
            lists = types.enclosing_lists(argument)
            union = self._value(reader.value_reader, place.item() if lists else place)
            if argument.may_stand_alone and not isinstance(reader, r.Gather):
                const = reader.const.value if reader.const else None
                union = admitting(union, [const], as_words=True)
            for _ in lists:
                union = (ListOf(union),)
        elif isinstance(reader, r.Switch | r.Count):
            union = (types.class_of(types.stored_type(reader) or "null"),)
        else:
            union = listed_type(schema, schema.types or ())
            if isinstance(reader, r.StoreConst):
                union = admitting(union, [reader.const.value])
            elif isinstance(reader, r.AppendConst):
                union = admitting(union, [[reader.const.value]])
        return (*union, NONE) if schema.is_nullable else union

    def _value(self, reader: r.ValueReader, place: _Place) -> Union:
        union: Union
        match reader:
            case r.ConverterReader():
                union = types.converted_type(self.module, reader)
            case r.ListReader() | r.ItemsReader():
                _, most = reader.schema.size("array")
                items = [self._value(part, place.item()) for part in reader.parts[:most]]
                union = (ListOf(tuple(member for item in items for member in item)),)
            case r.MapReader():
                union = (DictOf(self._value(reader.item, place.item())),)
            case r.RecordReader():
                union = (self._record(reader, place),)
            case _:
                union = listed_type(reader.schema, reader.types)
        if "null" in reader.types:
            union += (NONE,)
        return admitting(union, reader.named_words.values())

    def _section(self, section: Argument, reader: r.SectionReader, place: _Place) -> Union:
        shared: list[Argument] = []
        options: dict[object, list[Argument]] = {}
        for member in self.level.inside(section):
            if member.variants == section.variants:
                shared.append(member)
            else:
                options.setdefault(identity(member.variants[-1].variant), []).append(member)
        namespace = Namespace(place.words, self._attributes(shared, place), reader.is_open)
        if reader.selector:
            selector = next(member for member in shared if member.name == reader.selector)
            name: str | None = self.level.attribute_of(selector)
            values = [variant.value for variant in reader.variants]
            is_converted = r.converters_of(selector.value_reader) or selector.annotation
            if is_converted or name not in namespace.attributes or not _are_literals(values):
                name = None
            forms = []
            for value in values:
                inner = place.form(plain_word(value))
                own = self._attributes(options.get(identity(value), ()), inner)
                forms.append(_selected(Namespace(inner.words, own), name, [value]))
            namespace = self._with_forms(namespace, forms, place, name)
        return (namespace, NONE) if section.schema.is_nullable else (namespace,)

    def _record(self, reader: r.RecordReader, place: _Place) -> Namespace:
        namespace = Namespace(place.words, self._fields(reader.fields, place), reader.is_open)
        if reader.selector is None:
            return namespace
        name = None
        if _are_literals(variant.value for variant in reader.variants):
            name = next(each.attribute for each in reader.fields if each.key == reader.selector)
        forms = []
        for variant in reader.variants:
            inner = place.form(plain_word(variant.value))
            form = Namespace(inner.words, self._fields(variant.fields, inner))
            forms.append(_selected(form, name, [variant.value]))
        return self._with_forms(namespace, forms, place, name)

    def _fields(self, fields: Iterable[r.Field], place: _Place) -> dict[str, Union]:
        found = {}
        for field in fields:
            inner = place.attribute(field.attribute)
            union = self._value(field.reader, inner)
            if not field.required and (field.default is None or field.default.value is None):
                union += (NONE,)
            found[field.attribute] = self._after_steps(union, inner)
        return found


def _removed_by(command: Command) -> frozenset[AttributePath]:
    """Return the attributes that the command's steps always remove."""
    steps = [step for step in command.steps if isinstance(step, Unset) and not step.when]
    paths = [attributes_to(target.tree) for step in steps for target in step.targets]
    return frozenset(filter(None, paths))


def _are_literals(values: Iterable[Json]) -> bool:
    """Return whether a type checker can tell these values of a selector apart."""
    return not any(isinstance(value, float) for value in values)


def _selected(form: Namespace, selector: str | None, values: Sequence[Json]) -> Namespace:
    """Return the form with the selector's attribute, which has one of these values there."""
    if selector is None:
        return form
    return replace(form, attributes={selector: tuple(map(exactly, values)), **form.attributes})


def _as_one_class(namespace: Namespace) -> Namespace:
    """Return a namespace that has the attributes of all the forms."""
    attributes, is_open = dict(namespace.attributes), namespace.is_open
    for form in map(_as_one_class, namespace.forms):
        is_open |= form.is_open
        for name, union in form.attributes.items():
            attributes[name] = _merged(attributes.get(name, ()), union)
    return Namespace(namespace.words, attributes, is_open)


def _merged(first: Union, second: Union) -> Union:
    """Return the type of an attribute that two commands have. Two sections become one."""
    match first, second:
        case [Namespace(forms=()) as above], [Namespace(forms=()) as own] if above is not own:
            attributes = dict(above.attributes)
            for name, union in own.attributes.items():
                attributes[name] = _merged(attributes.get(name, ()), union)
            only_adds = all(attributes[name] == each for name, each in above.attributes.items())
            is_open = above.is_open or own.is_open
            extends = above if only_adds else None
            return (Namespace(own.words, attributes, is_open, extends=extends),)
    return first if first == second else tuple(dict.fromkeys((*first, *second)))
