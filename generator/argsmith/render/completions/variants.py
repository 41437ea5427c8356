"""The names that selectors and variants have in the table, and the words that pick a variant."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass

from argsmith.analysis.spelling import spell_word
from argsmith.analysis.tree import candidates, flattened
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Preset
from argsmith.model.values import Json, identity
from argsmith.render.completions.slots import Pick


@dataclass(frozen=True)
class Selector:
    """One selector. Several variants may each have one of the same path."""

    name: str  # it starts with that of its owner
    owner: str | None  # the variant that it is in
    variants: Mapping[Hashable, str]  # by the identity of each value
    default: str


def _undecided(selector: str) -> str:
    """Return the variant that is in use while a selector with no default has no value."""
    return f"{selector}.none"


class Level:
    """A command with its selectors, and the levels of those subcommands that are not hidden."""

    def __init__(
        self, command: Command, numbers: Iterator[int], above: "Level | None" = None
    ) -> None:
        self.command = command
        self.above = above
        self._numbers = numbers
        self._selectors: dict[Hashable, Selector] = {}
        self._without_default: set[str] = set()
        for section in command.arguments:
            if section.section and section.section.selector:
                self._add_selector(section, section.section.selector)
        self.selectors = list(self._selectors.values())
        # Maps are in a variant that is always in use, since an old engine would end `--mix.`.
        self.maps: str | None = None
        if any(argument.map for argument in command.arguments):
            name = f"v{next(numbers)}"
            self.maps = _undecided(name)
            self.selectors.append(Selector(name, None, {}, self.maps))
        shown = [each for each in command.subcommands if not each.hidden]
        self.below = {each.name: Level(each, numbers, self) for each in shown}

    def _add_selector(self, section: Argument, path: str) -> None:
        assert section.section
        owner = self.variant_of(section)
        name = f"{owner}.{next(self._numbers)}" if owner else f"v{next(self._numbers)}"
        values = [identity(variant.value) for variant in section.section.variants]
        variants = {value: f"{name}.{index}" for index, value in enumerate(values)}
        argument = next(each for each in self.command.inside(section) if each.name == path)
        default = _undecided(name)
        if argument.default and not argument.default_expr and not argument.secrets:
            default = variants.get(identity(argument.default.value), default)
        if default == _undecided(name):
            self._without_default.add(name)
        self._selectors[owner, path] = Selector(name, owner, variants, default)

    def variant_of(self, argument: Argument) -> str | None:
        """Return the innermost variant that an argument is in."""
        variant = None
        for guard in argument.variants:
            variant = self._selectors[variant, guard.selector].variants[identity(guard.variant)]
        return variant

    def undecided_of(self, argument: Argument) -> str | None:
        """Return what is in use in place of an argument's variant, if there is no default one."""
        name = (self.variant_of(argument) or "").rpartition(".")[0]
        return _undecided(name) if name in self._without_default else None

    def selector_of(self, argument: Argument) -> Selector | None:
        """Return what an argument is as a selector; None if it is none."""
        return self._selectors.get((self.variant_of(argument), argument.name))

    def picks(self, argument: Argument) -> tuple[Pick, ...]:
        """Return what each word of a selector picks, in every variant that has one of its path."""
        found = []
        for each in self.command.namesakes[argument.name]:
            selector, reader = self.selector_of(each), each.value_reader
            if selector is None or reader is None:
                continue
            words = {spell_word(reader, value): value for value in each.choices or ()}
            for word, value in (words | dict(reader.named_words)).items():
                if word and (variant := selector.variants.get(identity(value))):
                    found.append(Pick(word, "flag", selector.name, variant))
        return tuple(found)

    def preset_picks(self, preset: Preset) -> tuple[Pick, ...]:
        """Return what a preset picks, which is the command's own or that of one above it."""
        if self.above and all(own.name != preset.name for own in self.command.presets):
            return self.above.preset_picks(preset)
        return tuple(self._picks_in(preset.name, flattened(self.command, preset.values)))

    def _picks_in(self, preset: str, given: Mapping[str, Json]) -> Iterator[Pick]:
        for name, value in given.items():
            if name in self.below and isinstance(value, dict):
                yield from self.below[name]._picks_in(preset, value)
            for argument in candidates(self.command, name, given):
                selector = None if argument.secrets else self.selector_of(argument)
                if selector and (variant := selector.variants.get(identity(value))):
                    yield Pick(preset, "preset", selector.name, variant)
