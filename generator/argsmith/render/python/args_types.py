"""The classes that type checkers see: `Args`, and those of its sections and subcommands."""

import re
from collections.abc import Iterator, Mapping, Sequence

from argsmith import pysource
from argsmith.analysis.namespaces import namespace_of
from argsmith.analysis.types import DictOf, ListOf, Namespace, Union, attribute_types
from argsmith.model import names
from argsmith.model.commands import Command
from argsmith.model.steps import Expr
from argsmith.render.python import code
from argsmith.render.python.annotations import AnnotationWriter
from argsmith.render.python.context import ModuleContext


class ArgsTypeWriter:
    """Collects the types of all the independent commands of a module."""

    def __init__(self, context: ModuleContext) -> None:
        self.context = context
        self._names: dict[Namespace, str] = {}
        self._tops: list[str] = []
        self._inner: list[str] = []
        self._declared: set[Namespace] = set()
        self._declarations: list[code.Class | code.Line] = []

    def add(self, command: Command, name: str) -> list[str]:
        """Add the type `name` of a command, and return the names of the types inside it."""
        module = self.context.module
        if command.options.exact_types:
            top = namespace_of(module, command)
        else:
            top = Namespace((), attribute_types(module, command))
        found: dict[Namespace, None] = {}
        _collect(top, found)
        inner = sorted(list(found)[1:], key=lambda each: len(each.words))
        attributes = [each for namespace in found for each in namespace.attributes]
        hiding = {each for each in attributes if "Args" in each}
        for namespace in inner:
            words = re.sub(r"[\W_]+", "_", "_".join(namespace.words))
            wanted = name.removesuffix("Args") + names.args_type(words)
            self._names[namespace] = self.context.name(wanted, beside=hiding)
        self._names[top] = name
        self._declare(top, None, {})

        inner_names = [self._names[namespace] for namespace in inner]
        self._tops.append(name)
        self._inner += inner_names
        return inner_names

    @property
    def names(self) -> Mapping[Namespace, str]:
        """Return the name of each type that has been added."""
        return self._names

    def finish(self, results: Sequence[code.Class]) -> code.ArgsTypes:
        """Return all the types, and after them these further classes."""
        chained = " = ".join([*self._tops, *(result.name for result in results)])
        bindings = [code.Line(f"{chained} = argparse.Namespace")]
        bindings += [code.Line(f"{name} = argparse.Namespace", plain=True) for name in self._inner]
        return code.ArgsTypes((*self._declarations, *results), tuple(bindings))

    def _declare(self, namespace: Namespace, base: str | None, handed: Mapping[str, Union]) -> None:
        """Add a type after those that it names. `handed` are attributes that `base` lacks."""
        if namespace in self._declared:
            return
        self._declared.add(namespace)
        for union in namespace.attributes.values():
            for inner in _namespaces_in(union):
                self._declare(inner, None, {})
        name, attributes = self._names[namespace], {**handed, **namespace.attributes}
        if namespace.forms:
            self._declare_union(namespace, base, attributes)
        elif extended := namespace.extends:
            self._declare(extended, None, {})
            added = {
                key: each for key, each in attributes.items() if key not in extended.attributes
            }
            self._add_class(name, self._names[extended], added, is_open=namespace.is_open)
        else:
            self._add_class(name, base, attributes, is_open=namespace.is_open)

    def _declare_union(
        self, namespace: Namespace, base: str | None, attributes: Mapping[str, Union]
    ) -> None:
        """Add a private base for what the forms have alike, the forms, and their union."""
        name = self._names[namespace]
        varying = {key for form in namespace.forms for key in _attribute_names(form)}
        alike = {key: union for key, union in attributes.items() if key not in varying}
        handed = {key: union for key, union in attributes.items() if key in varying}
        if alike or namespace.is_open:
            shared = self.context.name(f"_Shared{name}")
            self._add_class(shared, base, alike, is_open=namespace.is_open)
            base = shared
        for form in namespace.forms:
            self._declare(form, base, handed)
        forms = " | ".join(self._names[form] for form in namespace.forms)
        self._declarations.append(code.Line(f"{name} = {forms}", plain=True))

    def _add_class(
        self, name: str, base: str | None, attributes: Mapping[str, Union], *, is_open: bool
    ) -> None:
        """Add a class that declares each attribute whose name Python can spell."""
        writer = AnnotationWriter(self.context, attributes, self._names)
        body = []
        for attribute, union in attributes.items():
            if pysource.is_identifier(attribute):
                source = writer.union(union)
                has_quotes = any(mark in source for mark in "'\\")  # black may prefer others
                is_ours = not has_quotes and not any(isinstance(each, Expr) for each in union)
                body.append(code.Line(f"{attribute}: {source}", plain=is_ours))
        if is_open:
            if body:
                body.append(code.BLANK)
            signature = f"(self, name: {writer.name('str')}) -> {writer.name('Any')}"
            body.append(code.Line(f"def __getattr__{signature}: ...", plain=True))
        self._declarations.append(code.Class(name, base, tuple(body)))


def _collect(namespace: Namespace, found: dict[Namespace, None]) -> None:
    """Note a namespace and all that it leads to, in the schema's order."""
    if namespace in found:
        return
    found[namespace] = None
    inside = [each for union in namespace.attributes.values() for each in _namespaces_in(union)]
    for other in filter(None, [namespace.extends, *inside, *namespace.forms]):
        _collect(other, found)


def _namespaces_in(union: Union) -> Iterator[Namespace]:
    for member in union:
        if isinstance(member, Namespace):
            yield member
        elif isinstance(member, ListOf | DictOf):
            yield from _namespaces_in(member.item)


def _attribute_names(namespace: Namespace) -> Iterator[str]:
    yield from namespace.attributes
    for form in namespace.forms:
        yield from _attribute_names(form)
