"""What the library takes, as its own parser says it, and the words that are worth giving."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from argsmith.analysis.spelling import other_spelling, spell_use
from argsmith.model.values import Json
from argsmith.scripts.library_calls import Package

Words = tuple[str, ...]

CONFIG_FLAG = "--config_path"  # of draccus and pyrallis
_ONE_WORD_LIBRARIES = ("draccus", "pyrallis")  # a list is one word of YAML there
_TRAITS = {
    "int": r"\bint\b",
    "float": r"\bfloat\b",
    "bool": r"bool\b",
    "text": r"\bstr\b|path",
    "path": r"path",
    "none": r"\bnone(type)?\b",
    "list": r"\b(list|tuple|set|sequence)\b",
    "dict": r"\b(dict|mapping)\b",
}
_MOST_ROUTES = 200


@dataclass(frozen=True)
class Flag:
    """One argument of the library's parser."""

    package: Package
    flags: Words  # none for a positional
    dest: str
    nargs: int | str | None
    required: bool
    choices: Words
    kind: str  # text that names its type
    number: int  # its place among the others; it gives each other words, so that a swap shows
    depth: int  # how many subcommands come before it

    @property
    def label(self) -> str:
        """What the report calls it."""
        return max(self.flags[:2], key=lambda flag: flag.startswith("--"), default=self.dest)

    @property
    def attribute(self) -> str:
        """The name of its field."""
        name = self.dest.removesuffix(" (positional)")
        return name.rpartition(".")[2].replace("-", "_")

    @property
    def takes_all_words(self) -> bool:
        """Whether it takes each word up to the next flag."""
        return self.nargs in ("*", "+")

    def has(self, trait: str) -> bool:
        """Return whether its type is, or holds, an `int`, a `float`, `text` and so on."""
        return bool(re.search(_TRAITS[trait], self.kind.lower()))

    def use(self, words: Sequence[str], flag: str | None = None) -> Words:
        """Return its flag with these words."""
        return tuple(spell_use(flag or next(iter(self.flags), None), words))

    def use_of(self, word: str) -> Words:
        """Return a use in which each of its values is this word."""
        return self.use(self._filled([word]))

    def uses(self) -> list[Words]:
        """Return uses that the library should take, the likeliest first."""
        if self.nargs == 0:
            return [(flag,) for flag in self._spellings()]
        words = self._words()
        values = [self._filled([word]) for word in words]
        if self._is_list and len(words) > 1:
            values.append(self._filled([words[0], words[1], words[0]]))
        if places := self._places():
            values.insert(0, places)
        if self.has("none"):
            values.append(["null" if self.package in _ONE_WORD_LIBRARIES else "None"])
        if self.flags and self.nargs in ("?", "*"):
            values.append([])
        found = [self.use(each) for each in values]
        found += [self.use(values[0], flag) for flag in self._spellings()[1:]]
        return list(dict.fromkeys(found))

    def can_read(self, word: str) -> bool:
        """Return whether a word is of its type."""
        if self.nargs == 0 or self.choices or self.has("bool") or self.has("dict"):
            return False
        if re.fullmatch(r"-?\d+", word):
            return self.has("int") or self.has("float") or self.package not in _ONE_WORD_LIBRARIES
        if re.fullmatch(r"-?\d*\.\d+|-?[\d.]+e[-+]?\d+", word):
            return self.has("float")
        is_yaml = self.package in _ONE_WORD_LIBRARIES
        is_plain = re.fullmatch(r"[A-Za-z][\w./-]*" if is_yaml else r"[^-\[].*", word)
        return self.has("text") and bool(is_plain) and word.lower() not in _READ_AS_YAML

    @property
    def _is_list(self) -> bool:
        return self.has("list") or self.nargs not in (None, "?", 1)

    def _spellings(self) -> list[str]:
        others = map(other_spelling, self.flags) if self.package == "tyro" else ()
        long = [flag for flag in others if re.match(r"--[^-_]", flag)]
        return list(dict.fromkeys([*self.flags, *long]))

    def _words(self) -> list[str]:
        listed = re.findall(r"\{([^{}\[\]|]*)\}", self.kind)
        words = [*self.choices, *(word for each in listed for word in each.split(","))]
        words = [word for word in words if word != "None"]
        if self.has("dict"):
            return ['{"a": 1}', "{a: b}"] if self.package in _ONE_WORD_LIBRARIES else [""]
        if self.choices and not (self.package == "tyro" and re.search("INT|STR|FLOAT", self.kind)):
            return list(dict.fromkeys(words))
        if self.has("bool"):
            words += ["True", "false"]
        if self.has("float"):
            words += [f"{self.number}.25", "1e-05", "-0.5"]
        if self.has("int") or self.has("float"):
            words += [str(self.number + 2), "1"]
        if self.has("text") or not words:
            words += [f"text{self.number}", "a/b" if self.has("path") else str(self.number + 2)]
        return list(dict.fromkeys(words))

    def _places(self) -> list[str]:
        """Return words for a tuple or a dict of tyro, whose metavar gives the type of each."""
        names = re.findall(r"INT|FLOAT|STR|PATH|\{[^{}]*\}", self.kind)
        is_tuple, is_dict = len(names) == self.nargs != 1, self.nargs == "*" and len(names) == 4
        if self.package != "tyro" or not (is_tuple or is_dict):
            return []
        numbers = {"INT": "3", "FLOAT": "0.5", "STR": "a", "PATH": "a/b"}
        return [numbers.get(name) or name.strip("{}").split(",")[-1] for name in names]

    def _filled(self, words: list[str]) -> list[str]:
        """Return the words of one use that has these values, as often as it needs them."""
        if self.package in _ONE_WORD_LIBRARIES and self.has("list") and not self.has("dict"):
            named = re.findall(r"\b(?:int|float|str|bool)\b", self.kind)
            count = len(named) if "tuple" in self.kind and len(named) > 1 else len(words)
            return ["[" + ", ".join([*words * count][:count]) + "]"]
        if isinstance(self.nargs, int):
            return [*words * self.nargs][: self.nargs]
        return list(words)


_READ_AS_YAML = ("true", "false", "yes", "no", "on", "off", "null", "none")


@dataclass(frozen=True)
class Route:
    """The words that pick a subcommand or a variant, and the flags that go with them."""

    commands: Words = ()
    selection: Words = ()  # `--optimizer.type sgd`, for draccus
    flags: list[Flag] = field(default_factory=list)  # all that may be given
    own: list[Flag] = field(default_factory=list)  # those that no earlier route has

    def label(self, flag: Flag) -> str:
        """Return what the report calls one of its flags."""
        return " ".join([*self.commands[: flag.depth][-1:], flag.label])


def routes(package: Package, parser: Json) -> list[Route]:
    """Return the ways to all the flags of a described parser."""
    found: list[Route] = []
    seen: set[tuple[Words, Words]] = set()
    for commands, flags in _leaves(package, parser, (), []):
        keys = {flag: (commands[: flag.depth][-1:], flag.flags or (flag.dest,)) for flag in flags}
        own = [flag for flag, key in keys.items() if key not in seen]
        if own or (commands[-1:], ()) not in seen:
            found.append(Route(commands, (), flags, own))
        seen |= {*keys.values(), (commands[-1:], ())}
    for route in list(found) if package == "draccus" else ():
        for selector in (
            flag for flag in route.flags if flag.choices and flag.dest.endswith(".type")
        ):
            section = selector.dest.removesuffix("type")
            inside = [
                flag for flag in route.flags if flag.dest.startswith(section) and flag != selector
            ]
            others = [flag for flag in route.flags if flag != selector]
            found += [Route((), selector.use([name]), others, inside) for name in selector.choices]
    return found[:_MOST_ROUTES]


def _leaves(
    package: Package, parser: Json, commands: Words, above: list[Flag]
) -> Iterator[tuple[Words, list[Flag]]]:
    flags = list(above)
    for each in parser["arguments"]:
        if "fixed" in each["kind"] or each["help"].startswith("Config file for "):
            continue
        if each["flags"] != [CONFIG_FLAG] or package not in _ONE_WORD_LIBRARIES:
            facts = {name: each[name] for name in ("dest", "nargs", "required", "kind")}
            names, choices = tuple(each["flags"]), tuple(each["choices"])
            flags.append(
                Flag(
                    package, names, choices=choices, number=len(flags), depth=len(commands), **facts
                )
            )
    if not parser["needs_command"]:
        yield commands, flags
    for name, below in parser["commands"].items():
        yield from _leaves(package, below, (*commands, name), flags)
