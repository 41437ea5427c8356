"""From the syntax of an expression to its events, in the order of evaluation."""

import ast
import builtins
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from argsmith.analysis.effects.aliases import Aliases, is_environ, named_by
from argsmith.analysis.effects.events import (
    ANY_ATTRIBUTE,
    ANY_VARIABLE,
    Access,
    Chance,
    Event,
    Exit,
    FunctionCall,
    Place,
    Space,
    Verb,
)
from argsmith.model.steps import Function

# The methods by which a list, a set or a mapping changes itself.
_MUTATORS = frozenset(
    {"append", "clear", "extend", "insert", "pop", "remove", "reverse", "sort"}
    | {"add", "discard", "difference_update", "intersection_update", "symmetric_difference_update"}
    | {"move_to_end", "popitem", "setdefault", "subtract", "update"}
)
_HIGHER_ORDER = ("filter", "functools", "map")  # standard, but they hand values to other code
_ATTRIBUTE_VERBS = {"hasattr": Verb.TEST, "setattr": Verb.SET, "delattr": Verb.REMOVE}
_ENVIRON_VERBS = {
    "get": [Verb.PEEK],
    "pop": [Verb.PEEK, Verb.REMOVE],
    "setdefault": [Verb.PEEK, Verb.SET],
}

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
# By function: how it may change or share what is passed for its parameters.
ParameterAccesses = Mapping[str, Iterable[Access]]


def takes_namespace(function: Function) -> bool:
    """Return whether the function has a parameter `args` that is meant for the namespace."""
    return any(
        parameter.name == "args"
        and parameter.annotation.code.endswith(("Any", "Args", "Namespace"))
        for parameter in function.parameters
    )


@dataclass(frozen=True)
class Scanner:
    """Lists the events of the parts of one expression."""

    functions: Mapping[str, Function]
    parameter_accesses: ParameterAccesses  # lacks a function whose call is recursive
    aliases: Aliases
    standard_modules: tuple[str, ...]
    chance: Chance = Chance.SURELY

    def value(self, node: ast.AST) -> Iterator[Event]:
        """Yield the events of evaluating a node."""
        match node:
            case ast.Call():
                yield from self._call(node)
            case ast.Name(name) if name in self.functions:
                yield FunctionCall(name, takes_namespace(self.functions[name]), Chance.LATER)
            case ast.Compare(key, [ast.In() | ast.NotIn()], [owner]) if is_environ(owner):
                yield from self.value(key)
                yield self._access(Verb.TEST, named_by(key, Space.VARIABLE))
            case ast.UnaryOp(ast.Not(), tested) | ast.Compare(tested, [_], [ast.Constant(None)]):
                yield from self.test(tested)
            case ast.BoolOp(operator, [first, *others]):
                # A section is true, so before `and` it is never the result.
                yield from self.test(first) if isinstance(operator, ast.And) else self.value(first)
                yield from self._maybe()._values(others)
            case ast.IfExp(test, first, second):
                yield from self.test(test)
                yield from self._maybe()._values([first, second])
            case ast.Compare(left, _, [right, *others]):
                yield from self._values([left, right])
                yield from self._maybe()._values(others)
            case ast.Lambda(parameters, body):
                yield from self.value(parameters)
                names = [each.arg for each in ast.walk(parameters) if isinstance(each, ast.arg)]
                yield from replace(self._binding(names), chance=Chance.LATER).value(body)
            case _ if isinstance(node, Comprehension):
                yield from self._comprehension(node)
            case _ if place := self.aliases.place_of(node):
                if isinstance(node, ast.Subscript):
                    yield from self.value(node.slice)
                yield self._access(Verb.READ if place.name else Verb.PEEK, place)
                yield from self._inside(Verb.PEEK, place)
            case _:
                yield from self._values(ast.iter_child_nodes(node))

    def test(self, node: ast.AST) -> Iterator[Event]:
        """Yield the events of asking whether a node is true, which looks into no section."""
        if isinstance(node, ast.BoolOp):
            yield from self.test(node.values[0])
            for other in node.values[1:]:
                yield from self._maybe().test(other)
        elif isinstance(node, ast.Attribute) and (section := self.aliases.section_of(node)):
            yield self._access(Verb.READ, Place(Space.ATTRIBUTE, section))
        else:
            yield from self.value(node)

    def target(self, node: ast.AST, verb: Verb) -> Iterator[Event]:
        """Yield the events of setting or removing a target."""
        place = self.aliases.place_of(node)
        if isinstance(node, ast.Subscript):
            yield from self.value(node.slice)
        if isinstance(node, ast.Tuple | ast.List):
            for part in node.elts:
                yield from self.target(part, verb)
        elif place == ANY_ATTRIBUTE:  # `args` names something else from here on
            yield self._access(Verb.PEEK, place)
            yield self._access(Verb.SHARE, place)
        elif place:
            yield self._access(verb, place)
            if verb is Verb.SET:
                yield from self._inside(verb, place)
        elif isinstance(node, ast.Subscript | ast.Attribute):
            yield from self.value(node.value)
            member = node.attr if isinstance(node, ast.Attribute) else None
            yield from self._changed(node.value, member)

    def entries(self, mapping: ast.expr, space: Space) -> Iterator[Event]:
        """Yield the events of a step or a call that may set each key of a mapping."""
        if not isinstance(mapping, ast.Dict):
            yield self._maybe()._access(Verb.SET, Place(space))
            return
        for key, value in zip(mapping.keys, mapping.values, strict=True):
            yield from self._entry(named_by(key, space) if key else Place(space), value)

    def shared(self, value: ast.AST) -> Iterator[Event]:
        """Yield the events of handing a value to code that is not followed."""
        for place in self.aliases.places(value, deep=True):
            yield self._maybe()._access(Verb.SHARE, place)

    def _access(self, verb: Verb, place: Place) -> Access:
        return Access(verb, place, self.chance)

    def _members(self, place: Place) -> Sequence[str] | None:
        """Return the attributes inside a place; None if it is no section."""
        is_attribute = place.space is Space.ATTRIBUTE
        return self.aliases.sections.get(place.name or "") if is_attribute else None

    def _inside(self, verb: Verb, place: Place) -> Iterator[Event]:
        """Yield what is done to the members of a section by doing it to the whole."""
        for member in self._members(place) or ():
            yield self._maybe()._access(verb, Place(Space.ATTRIBUTE, member))

    def _entry(self, place: Place, value: ast.expr) -> Iterator[Event]:
        """Yield the events of one entry of a mapping, which for a section is a mapping too."""
        if self._members(place) is None:
            yield self._maybe()._access(Verb.SET, place)
            return
        keys = value.keys if isinstance(value, ast.Dict) else []
        names = [key.value for key in keys if isinstance(key, ast.Constant)]
        if isinstance(value, ast.Dict) and len(names) == len(keys):
            for name, item in zip(names, value.values, strict=True):
                yield from self._entry(Place(Space.ATTRIBUTE, f"{place.name}.{name!s}"), item)
        else:
            yield from self._inside(Verb.SET, place)

    def _maybe(self) -> "Scanner":
        return replace(self, chance=Chance.MAYBE) if self.chance is Chance.SURELY else self

    def _binding(self, names: list[str]) -> "Scanner":
        """Return the scanner for the inside of a lambda or a comprehension with these names."""
        return replace(self, aliases=Aliases(None)) if "args" in names else self

    def _values(self, nodes: Iterable[ast.AST]) -> Iterator[Event]:
        for node in nodes:
            yield from self.value(node)

    def _changed(self, value: ast.AST, member: str | None = None) -> Iterator[Event]:
        """Yield the events of changing a value in place, or only its attribute `member`."""
        named = self.aliases.place_of(value)
        for place in self.aliases.places(value):
            scanner = self if place == named else self._maybe()
            inner = f"{place.name}.{member}"
            if member and inner in (self._members(place) or ()):
                yield scanner._access(Verb.SET, Place(Space.ATTRIBUTE, inner))
            else:
                yield scanner._access(Verb.CHANGE, place)
                yield from scanner._inside(Verb.CHANGE, place)

    def _comprehension(self, node: Comprehension) -> Iterator[Event]:
        scanner = self
        for loop in node.generators:
            yield from scanner.value(loop.iter)
            names = [each.id for each in ast.walk(loop.target) if isinstance(each, ast.Name)]
            scanner = scanner._binding(names)._maybe()
            scanner.aliases.assign(loop.target, loop.iter, unpacks=True)
            yield from scanner._values(loop.ifs)
        results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        yield from scanner._values(results)

    def _call(self, call: ast.Call) -> Iterator[Event]:
        member_of = self.aliases.member_of
        match call.func, call.args:
            case ast.Name(name), _ if name in self.functions:
                yield from self._function_call(call, self.functions[name])
            case ast.Name("getattr"), [owner, key, *default] if place := member_of(owner, key):
                yield from self._values([key, *default])
                yield self._access(Verb.PEEK if default else Verb.READ, place)
                yield from self._inside(Verb.PEEK, place)
            case ast.Name(name), [owner, key, *rest] if name in _ATTRIBUTE_VERBS and (
                place := member_of(owner, key)
            ):
                yield from self._values([key, *rest])
                yield self._access(_ATTRIBUTE_VERBS[name], place)
            case ast.Name("setattr" | "delattr"), [owner, *_]:
                yield from self._values(call.args)
                yield from self._changed(owner)
            case ast.Attribute(ast.Name("os"), "getenv"), [key, *_]:
                yield from self._values(_arguments(call))
                yield self._access(Verb.PEEK, named_by(key, Space.VARIABLE))
            case ast.Attribute(owner, method), _ if is_environ(owner):
                yield from self._environ_call(call, method)
            case ast.Attribute(ast.Name("sys"), "exit"), _:
                yield from self._values(call.args)
                yield Exit(self.chance)
            case _:
                yield from self._other_call(call)

    def _environ_call(self, call: ast.Call, method: str) -> Iterator[Event]:
        yield from self._values(_arguments(call))
        if method in _ENVIRON_VERBS and call.args:
            for verb in _ENVIRON_VERBS[method]:
                yield self._access(verb, named_by(call.args[0], Space.VARIABLE))
        elif method == "update":
            for mapping in call.args:
                yield from self.entries(mapping, Space.VARIABLE)
            for keyword in call.keywords:
                yield self._access(Verb.SET, Place(Space.VARIABLE, keyword.arg))
        else:
            yield self._access(Verb.CHANGE if method in _MUTATORS else Verb.PEEK, ANY_VARIABLE)

    def _other_call(self, call: ast.Call) -> Iterator[Event]:
        yield from self._values([call.func, *_arguments(call)])
        if isinstance(call.func, ast.Attribute) and call.func.attr in _MUTATORS:
            yield from self._changed(call.func.value)
        if not self._only_reads(call.func):
            for value in _arguments(call):
                yield from self.shared(value)

    def _only_reads(self, callee: ast.expr) -> bool:
        """Return whether the callee is standard, and so leaves what it is given alone."""
        match callee:
            case ast.Attribute(owner) | ast.Call(owner):
                return self._only_reads(owner)
            case ast.Name(name):
                is_standard = name in self.standard_modules or hasattr(builtins, name)
                return is_standard and name not in _HIGHER_ORDER
        return isinstance(callee, ast.Constant | ast.JoinedStr)

    def _function_call(self, call: ast.Call, function: Function) -> Iterator[Event]:
        passed = _by_parameter(call, function)
        namespace = passed.get("args") if takes_namespace(function) else None
        is_direct = namespace is not None and self.aliases.is_args(namespace)
        others = [value for value in _arguments(call) if not (is_direct and value is namespace)]
        yield from self._values(others)

        if is_direct:
            yield FunctionCall(function.name, True, self.chance)
        elif namespace and ANY_ATTRIBUTE in self.aliases.places(namespace):
            yield FunctionCall(function.name, True, self._maybe().chance)
        else:
            yield FunctionCall(function.name, False, self.chance)

        if function.name not in self.parameter_accesses or not passed:
            for value in others:
                yield from self.shared(value)
            return
        if namespace and not is_direct:
            yield from self.shared(namespace)
        for access in self.parameter_accesses[function.name]:
            value_passed = passed.get(access.place.name or "")
            if value_passed and access.verb is Verb.CHANGE:
                yield from self._maybe()._changed(value_passed)
            if value_passed:
                yield from self.shared(value_passed)


def _arguments(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def _by_parameter(call: ast.Call, function: Function) -> dict[str, ast.expr]:
    """Return what the call passes for each parameter; nothing if `*` or `**` hides that."""
    if any(isinstance(value, ast.Starred) for value in call.args):
        return {}
    names = [parameter.name for parameter in function.parameters]
    passed = dict(zip(names, call.args, strict=False))
    for keyword in call.keywords:
        if keyword.arg is None:
            return {}
        passed[keyword.arg] = keyword.value
    return passed
