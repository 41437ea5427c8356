"""The tree of a command's sections, turned into one flat list of arguments."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from argsmith.analysis.spelling import plain_word
from argsmith.diagnostics import suggest
from argsmith.model import readers as r
from argsmith.model import values as v
from argsmith.model.arguments import Argument, Guard
from argsmith.model.commands import Group
from argsmith.model.source import Location
from argsmith.model.values import Json, JsonLiteral, ValueSchema
from argsmith.schema.arguments import ArgumentLoader, text_of
from argsmith.schema.constraints import Constraints
from argsmith.schema.objects import Branch, Form, Union, form_of
from argsmith.schema.options import read_groups
from argsmith.schema.positions import Position
from argsmith.schema.stack import Entry, SchemaStack, may_enter

# With any of these, an object is one value and no section.
_OF_ONE_VALUE = ("x-converter", "x-action", "x-nargs", "x-words", "x-default")
_TRUE_OF_ONE_VALUE = ("x-json", "x-positional", "readOnly")


@dataclass(frozen=True)
class RuleHolder:
    """The schema of a section or a variant, which may have rules for the arguments in it."""

    stack: SchemaStack
    position: Position
    unions: frozenset[Union] = frozenset()  # these are no rules


def required_places(*stacks: SchemaStack) -> dict[str, Location]:
    """Return where each key is listed as required."""
    places = {}
    for stack in stacks:
        for node in stack.holders("required"):
            for index, name in enumerate(node.data["required"]):
                places[name] = node.at("required", index)
    return places


class TreeLoader:
    """Reads the properties of one command, and collects the groups and rules of its sections."""

    def __init__(
        self, arguments: ArgumentLoader, constraints: Constraints, groups: tuple[Group, ...]
    ) -> None:
        self.arguments = arguments
        self.constraints = constraints
        self.documents = constraints.documents
        self.errors = constraints.documents.errors
        self.groups = {group.name: group for group in groups}
        self.rule_holders: list[RuleHolder] = []

    def read(
        self, position: Position, key: str, stack: SchemaStack, required: Location | None
    ) -> Iterator[Argument]:
        """Yield the argument of one property and, if it is a section, all those inside it."""
        self.documents.budget.count_argument(stack.location)
        form = form_of(stack) if self.arguments.literals else None
        if form and form.has_properties and not _is_one_value(form.stack):
            if may_enter(self.documents, stack.tops[0], list(position.schemas)):
                yield from self._section(position, key, form, required)
        else:
            required = None if position.defaults_of(key) else required
            yield self.arguments.read(position, key, stack, self.constraints.of(stack), required)

    def _section(
        self, outer: Position, key: str, form: Form, required: Location | None
    ) -> Iterator[Argument]:
        stack = form.stack
        self.documents.budget.count_subschemas(stack.size, stack.location)
        self.documents.budget.count_text(sum(node.weight for node in stack.nodes), stack.location)
        defaults = self._defaults(outer, key, form)
        is_on = defaults[-1].value is not None if defaults else not form.is_nullable
        reader = _section_reader((*outer.path, key), form)
        section = self.arguments.read_section(
            outer, key, stack, reader, None if is_on else required
        )
        inner = self._position_inside(outer, section, form, defaults)
        yield replace(
            section,
            default=JsonLiteral({} if is_on else None),
            group=section.group if "x-group" in stack else inner.heading,
            secrets=(),
        )
        self.rule_holders.append(RuleHolder(stack, inner, form.unions))
        members = dict(stack.named("properties"))
        if form.selector is None:
            self._check_defaults(inner.defaults, list(members))
            yield from self._members(inner, members, required_places(stack))
        else:
            yield from self._variants(inner, section, form, members)

    def _members(
        self, position: Position, members: dict[str, SchemaStack], required: dict[str, Location]
    ) -> Iterator[Argument]:
        for key, member in members.items():
            yield from self.read(position, key, member, required.get(key))

    def _defaults(self, outer: Position, key: str, form: Form) -> list[Entry]:
        """Return the section's own default, and then what the sections around it say of it."""
        stack = form.stack
        own = [Entry(stack.get("default"), stack.at("default"))] if "default" in stack else []
        usable = []
        for entry in (*own, *outer.defaults_of(key)):
            if isinstance(entry.value, dict) or (entry.value is None and form.is_nullable):
                usable.append(entry)
            else:
                hint = 'a section that may be off has the `type` ["object", "null"]'
                if entry.value is not None:
                    hint = "give its members by key; a variant is picked by its selector's key"
                self.errors.add(f"the default of `{key}` must be an object", entry.place, hint)
        return usable

    def _check_defaults(self, defaults: tuple[Entry, ...], keys: list[str]) -> None:
        for entry in defaults:
            for key in entry.value:
                if key not in keys:
                    place = entry.place.child(key, key=True)
                    message = f"this default gives `{key}`, which the section does not have"
                    self.errors.add_unknown(key, message, place, suggest(key, keys))

    def _position_inside(
        self, outer: Position, section: Argument, form: Form, defaults: list[Entry]
    ) -> Position:
        own_guards = (Guard(section.name),) if form.is_nullable else ()
        inner = Position(
            path=section.path,
            dest_prefix=f"{section.dest}.",
            guards=(*outer.guards, *own_guards),
            defaults=tuple(entry for entry in defaults if entry.value is not None),
            formerly=tuple(old for old in section.formerly if old.flags or old.env),
            groups=outer.groups,
            hidden=section.hidden,
            is_secret=bool(section.secrets),
            nolint=section.nolint,
            schemas=(*outer.schemas, form.stack.tops[0]),
        )
        return self._under_heading(inner, section.name, form.stack)

    def _under_heading(self, position: Position, title: str, stack: SchemaStack) -> Position:
        """Return the position with a heading in help, and with the groups that the schema has."""
        others = [guard for guard in position.guards if guard.selector]
        if title.endswith(":"):
            title = f"{title} {plain_word(others.pop().variant)}"
        if others:
            title += f" ({', '.join(plain_word(guard.variant) for guard in others)})"
        heading = None
        if position.hidden is not True:
            heading = self._free_group_name(title)
            text = None if position.hidden else text_of(stack)
            self.groups[heading] = Group(
                heading, title, text, False, False, None, None, stack.location, is_heading=True
            )
        groups = read_groups(self.arguments.scope, stack)
        names = {group.name: self._free_group_name(f"{title} {group.name}") for group in groups}
        for group in groups:
            parent = names.get(group.parent or "", heading) if group.exclusive else None
            self.groups[names[group.name]] = replace(group, name=names[group.name], parent=parent)
        return replace(position, heading=heading, groups={**position.groups, **names})

    def _free_group_name(self, wanted: str) -> str:
        return self._free_group_name(f"{wanted} section") if wanted in self.groups else wanted

    def _variants(
        self, position: Position, section: Argument, form: Form, shared: dict[str, SchemaStack]
    ) -> Iterator[Argument]:
        """Yield the selector, the members beside the variants, and each variant's options."""
        key = str(form.selector)
        selector = self._selector(position, form, shared.pop(key, None))
        yield selector
        options = [dict(branch.stack.named("properties")) for branch in form.branches]
        refined = {name: shared.pop(name) for name in list(shared) if _in_any(name, options)}
        yield from self._members(position, shared, required_places(form.stack))
        owners = _default_variants(position.defaults, key, selector)
        for branch, own in zip(form.branches, options, strict=True):
            branch.stack.nodes[0].acts = True
            del own[key]
            pairs = zip(position.defaults, owners, strict=True)
            defaults = tuple(entry for entry, owner in pairs if v.same(owner, branch.value))
            self._check_defaults(defaults, [key, *shared, *refined, *own])
            guard = Guard(section.name, selector.name, branch.value)
            inner = replace(position, guards=(*position.guards, guard))
            inner = self._under_heading(inner, f"{section.name}:", branch.stack)
            self.rule_holders.append(RuleHolder(branch.stack, inner))
            yield from self._options(inner, form, branch, refined, own, defaults)
        if not selector.states_default:
            self._check_defaults(position.defaults, [*shared, *refined])

    def _selector(self, position: Position, form: Form, shared: SchemaStack | None) -> Argument:
        """Return the argument that picks a variant. A `default` inside a variant picks none."""
        key = str(form.selector)
        choices = ValueSchema((v.Choices(tuple(branch.value for branch in form.branches)),))
        if shared:
            stack, value = shared, choices + self.constraints.of(shared)
        else:
            first = dict(form.branches[0].stack.named("properties"))[key]
            stack, value = SchemaStack.bare(self.documents, first.location), choices
        is_supplied = bool(position.defaults_of(key)) or stack.get("default") is not None
        required = None if is_supplied else stack.location
        selector = self.arguments.read(position, key, stack, value, required)
        description = selector.description or f"Which variant of {'.'.join(position.path)} to use."
        return replace(selector, description=description)

    def _options(
        self,
        position: Position,
        form: Form,
        branch: Branch,
        refined: dict[str, SchemaStack],
        own: dict[str, SchemaStack],
        defaults: tuple[Entry, ...],
    ) -> Iterator[Argument]:
        """Yield one variant's options, with its own version of each that is `refined`."""
        required = required_places(form.stack, branch.stack)
        in_variant = replace(position, defaults=defaults)
        for key, shared in refined.items():
            refinement = own.pop(key, None)
            tops = [*(refinement.tops if refinement else ()), *shared.tops]
            has_own_default = refinement is not None and "default" in refinement
            first, *inside = self.read(
                in_variant if has_own_default else position,
                key,
                SchemaStack(self.documents, tops),
                required.get(key),
            )
            yield replace(first, outlasts_variant=True)
            yield from inside
        yield from self._members(in_variant, own, required)


def _is_one_value(stack: SchemaStack) -> bool:
    has_keyword = any(keyword in stack for keyword in _OF_ONE_VALUE)
    return has_keyword or any(stack.get(keyword) for keyword in _TRUE_OF_ONE_VALUE)


def _in_any(name: str, options: list[dict[str, SchemaStack]]) -> bool:
    return any(name in each for each in options)


def _section_reader(path: tuple[str, ...], form: Form) -> r.SectionReader:
    types: tuple[v.JsonType, ...] = ("null", "object") if form.is_nullable else ("object",)
    return r.SectionReader(
        schema=ValueSchema((v.Types(types),)),
        types=types,
        selector=None if form.selector is None else ".".join((*path, form.selector)),
        variants=tuple(r.Variant(each.value, text_of(each.stack)) for each in form.branches),
        is_open=form.is_open,
    )


def _default_variants(defaults: tuple[Entry, ...], key: str, selector: Argument) -> list[Json]:
    """Return the variant that each default speaks of: the last named so far, or else the final."""
    current = selector.default.value if selector.default else None
    owners = []
    for entry in defaults:
        current = entry.value.get(key, current)
        owners.append(current)
    return owners
