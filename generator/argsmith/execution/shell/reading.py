"""The walk over the statements of shell text, which gives the commands that it would run."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from tree_sitter import Node

from argsmith.execution.shell.expansion import LONGEST_VALUE, Expanded, Expander, expand
from argsmith.execution.shell.functions import Function, Functions
from argsmith.execution.shell.parsing import Parsed, descendants, is_condition, parse
from argsmith.execution.shell.scopes import MOST_VALUES, NOT_KNOWN, Items, Scope, Variable
from argsmith.execution.shell.text import UNKNOWN, Text, join_with

_DEEPEST_SHELL = 4  # of `bash -c` and `eval` within each other
_SHELL = re.compile(r"(.*/)?(ba|z|da)?sh")
_SETS_NO_OPTIONS = re.compile(r"activate|conda|bashrc|profile|modules")  # a file that is sourced
_DEFAULTING = re.compile(r"\$\{(\w+):?=")
_STARTS_A_PROGRAM = re.compile(r"(\w+=\S* +)*[\w./-]+( |\Z)")
_NAME = re.compile(r"[A-Za-z_]\w*")
_SUBSTITUTIONS = ("command_substitution", "process_substitution")


@dataclass(frozen=True)
class ShellCommand:
    """One simple command."""

    source: Text  # as it is written
    variants: tuple[Items, ...]  # its words; several, if a variable has several values
    folder: str = "."  # where it runs, as seen from where the text starts
    variables: Mapping[str, Text] = field(default_factory=dict)  # of its environment
    is_certain: bool = True  # each variant does run; else a condition picks among their words


@dataclass
class ShellReading:
    """What was found in a text."""

    commands: list[ShellCommand] = field(default_factory=list)
    broken: list[Text] = field(default_factory=list)  # lines that are not valid shell
    last_folder: str = "."


def read_commands(text: Text, is_wanted: Callable[[Items], bool]) -> ShellReading:
    """Return the commands whose words are wanted. Raises `RecursionError` for deep nesting."""
    reading = ShellReading()
    scope = Scope()
    _Reader(reading, is_wanted).read(text, scope)
    reading.last_folder = scope.folder
    return reading


class _Reader:
    """Reads the statements of one shell in order."""

    def __init__(
        self, reading: ShellReading, is_wanted: Callable[[Items], bool], depth: int = 0
    ) -> None:
        self._reading = reading
        self._is_wanted = is_wanted
        self._depth = depth
        self._parsed: Parsed
        self._is_certain = True
        self._exported: set[str] = set()
        self._assignments: Counter[str] = Counter()
        self._functions = Functions()

    def read(self, text: Text, scope: Scope) -> None:
        """Read a whole text. A part that is not valid shell is read line by line."""
        whole = parse(text)
        for nodes in whole.statements():
            if any(node.has_error for node in nodes):
                self._read_lines(whole.text[nodes[0].start_byte : nodes[-1].end_byte], scope)
            else:
                self._parsed = whole
                self._walk_all(nodes, scope)
        self._read_functions(scope)

    def _read_lines(self, text: Text, scope: Scope) -> None:
        was_certain, self._is_certain = self._is_certain, False
        for line in text.logical_lines():
            self._parsed = parse(line)
            if self._parsed.root.has_error:
                self._reading.broken.append(line)
                self._forget(_NAME.findall(line.chars), scope)
            else:
                self._walk(self._parsed.root, scope)
        self._is_certain = was_certain

    def _read_functions(self, scope: Scope) -> None:
        """Read what was never called, with the variables that would be the same at any call."""
        calling = Scope(scope)
        self._forget((name for name, count in self._assignments.items() if count > 1), calling)
        for function in self._functions.uncalled():
            self._parsed = function.parsed
            self._walk(function.body, Scope(calling, is_branch=True))

    def _call(self, function: Function, found: Expanded[Items], scope: Scope) -> None:
        """Read a function's body with the words of one call."""
        inner = Scope(scope)
        inner.set_parameters([words[1:] for words in found.results], is_certain=found.is_certain)
        outer_text, self._parsed = self._parsed, function.parsed
        with self._functions.calling(function) as is_followed:
            if is_followed:
                self._walk(function.body, inner)
        self._parsed = outer_text
        self._forget(function.names_set, scope)
        scope.folder = inner.folder

    def _walk(self, node: Node, scope: Scope) -> None:
        match node.type:
            case "command":
                self._command(node, [], scope)
            case "redirected_statement":
                self._redirected(node, scope)
            case "variable_assignment":
                self._assign(node, scope)
            case "declaration_command":
                self._declare(node, scope)
            case "unset_command":
                self._forget(_NAME.findall(self._parsed.chars_of(node)), scope)
            case "negated_command" if is_condition(node):
                self._walk_all(node.named_children, scope)
            case "test_command" | "negated_command":  # the second is meant to fail
                self._forget_named_in(node, scope)
            case "list":
                self._list(node, scope)
            case "if_statement":
                self._if(node, scope)
            case "case_statement":
                self._case(node, scope)
            case "for_statement":
                self._for(node, scope)
            case "while_statement" | "c_style_for_statement":
                self._loop(node, scope)
            case "function_definition":
                self._functions.define(self._parsed, node)
            case "subshell" | "pipeline" | "command_substitution" | "process_substitution":
                self._walk_all(node.named_children, Scope(scope))
            case _:
                self._walk_all(node.named_children, scope)

    def _walk_all(self, nodes: Iterable[Node], scope: Scope) -> None:
        for node in nodes:
            self._walk(node, scope)

    def _branch(self, nodes: Iterable[Node], scope: Scope) -> Scope:
        branch = Scope(scope, is_branch=True)
        self._walk_all(nodes, branch)
        return branch

    def _forget(self, names: Iterable[str], scope: Scope) -> None:
        scope.own.update(dict.fromkeys(list(names), NOT_KNOWN))

    def _forget_named_in(self, node: Node, scope: Scope) -> None:
        """Forget the variables of a test, as only some of their values get past it."""
        self._forget(map(self._parsed.chars_of, descendants(node, "variable_name")), scope)

    def _list(self, node: Node, scope: Scope) -> None:
        """Read `a && b || c`. What follows a test, or `||`, may not run."""
        links = []
        while node.type == "list":
            links.append(node)
            node = node.children[0]
        self._walk(node, scope)
        is_test = node.type in ("test_command", "negated_command", "compound_statement")
        is_test = is_test or self._parsed.chars_of(node).startswith("test ")
        for link in reversed(links):
            rest = link.named_children[1:]
            if is_test or link.children[1].type == "||":
                scope.merge([self._branch(rest, scope)], one_runs=False)
            else:
                self._walk_all(rest, scope)

    def _if(self, node: Node, scope: Scope) -> None:
        clauses = [each for each in node.children if each.type in ("elif_clause", "else_clause")]
        branches = []
        for clause in (node, *clauses):
            kinds = [each.type for each in clause.children]
            then = kinds.index("then") if "then" in kinds else 0
            for condition in clause.children[:then]:
                self._walk(condition, scope)
                self._forget_named_in(condition, scope)
            body = [each for each in clause.children[then:] if each not in clauses]
            branches.append(self._branch(body, scope))
        scope.merge(branches, one_runs=bool(clauses) and clauses[-1].type == "else_clause")

    def _case(self, node: Node, scope: Scope) -> None:
        for value in node.children_by_field_name("value"):
            self._forget_named_in(value, scope)
        items = [each for each in node.children if each.type == "case_item"]
        scope.merge([self._branch(item.named_children, scope) for item in items], one_runs=False)

    def _for(self, node: Node, scope: Scope) -> None:
        name = self._parsed.chars_of(node.child_by_field_name("variable"))
        nodes = node.children_by_field_name("value")
        found = expand(self._parsed, scope, lambda expander: expander.words(nodes))
        values = tuple((word,) for words in found.results for word in words)[:MOST_VALUES]
        body = Scope(scope)
        body.own[name] = Variable(values, found.is_certain) if values else NOT_KNOWN
        self._assignments[name] += 2
        self._walk_all(node.children_by_field_name("body"), body)
        body.own[name] = NOT_KNOWN
        scope.merge([body], one_runs=True)

    def _loop(self, node: Node, scope: Scope) -> None:
        for part in node.named_children[:-1]:
            self._forget_named_in(part, scope)
        scope.merge([self._branch(node.named_children, scope)], one_runs=False)

    def _declare(self, node: Node, scope: Scope) -> None:
        self._walk_all(node.named_children, scope)
        if any(re.match(r"-\w*[luinA]", self._parsed.chars_of(each)) for each in node.children):
            self._forget_named_in(node, scope)  # the option changes what is stored
        if node.children[0].type == "export":
            for part in node.named_children:
                self._exported.add(self._parsed.chars_of(part).partition("=")[0])

    def _assign(self, node: Node, scope: Scope) -> None:
        target, operator = node.children[:2]
        value = node.child_by_field_name("value")
        name = self._parsed.chars_of(target).partition("[")[0]
        self._walk_all(descendants(node, *_SUBSTITUTIONS), scope)

        def stored(expander: Expander) -> Items | None:
            items = expander.value(value)
            if operator.type == "+=":
                is_array = value is not None and value.type == "array"
                start = self._parsed.text_of(node).offsets[0]
                items = _appended(expander.lookup(name), items, start, is_array=is_array)
            is_too_long = sum(len(item.chars) + 1 for item in items) > LONGEST_VALUE
            return None if is_too_long or target.type == "subscript" else items

        self._store(name, stored, scope)

    def _store(self, name: str, work: Callable[[Expander], Items | None], scope: Scope) -> None:
        found = expand(self._parsed, scope, work)
        scope.own[name] = Variable(found.results, found.is_certain and self._is_certain)
        self._assignments[name] += 1

    def _redirected(self, node: Node, scope: Scope) -> None:
        """Read a statement. The tree gives the words after a redirection to the redirection."""
        later: list[Node] = []
        for redirect in node.children_by_field_name("redirect"):
            later += redirect.children_by_field_name("destination")[1:]
            later += redirect.children_by_field_name("argument")
        for body in node.children_by_field_name("body"):
            if body.type == "command":
                self._command(body, later, scope)
                continue
            was_certain = self._is_certain
            self._is_certain = was_certain and not later  # its last command lacks them
            self._walk(body, scope)
            self._is_certain = was_certain

    def _command(self, node: Node, later: Sequence[Node], scope: Scope) -> None:
        self._walk_all(descendants(node, *_SUBSTITUTIONS), scope)
        nodes = [part for name in node.children_by_field_name("name") for part in name.children]
        nodes += [*node.children_by_field_name("argument"), *later]
        found = expand(self._parsed, scope, lambda expander: expander.words(nodes))
        variants = tuple(words for words in found.results if words)
        if variants and (function := self._functions.get(variants[0][0].chars)):
            self._call(function, found, scope)
            return
        if not variants or self._follow_builtin(node, variants, scope):
            return
        is_certain = found.is_certain and self._is_certain
        if inner := [text for words in variants if (text := _shell_text_in(words))]:
            self._read_inner(inner, scope, is_certain=is_certain)
        elif any(map(self._is_wanted, variants)):
            source = self._parsed.text_of(node)
            variables = self._environment(node, scope)
            command = ShellCommand(source, variants, scope.folder, variables, is_certain)
            self._reading.commands.append(command)

    def _follow_builtin(self, node: Node, variants: Sequence[Items], scope: Scope) -> bool:
        """Do what the command does to the scope. Return whether that is all it does."""
        name, *words = (word.chars for word in variants[0])
        if name in ("cd", "pushd", "popd"):
            path = "-" if name == "popd" else [UNKNOWN, *words][-1]
            scope.change_folder(path if len(variants) == 1 else UNKNOWN)
        elif name in ("read", "getopts", "mapfile", "readarray", "let", "printf"):
            sets_one = name != "printf" or "-v" in words
            self._forget(_NAME.findall(" ".join(words)) if sets_one else (), scope)
        elif name in ("shift", "set"):
            if name == "shift" or "--" in words:
                scope.set_parameters([], is_certain=True)
        elif name == "eval":
            if not _STARTS_A_PROGRAM.match(" ".join(words)):
                self._forget(self._assignments, scope)
            return False
        elif name == "test":
            self._forget_named_in(node, scope)
        elif name in ("source", "."):
            if not _SETS_NO_OPTIONS.search(self._parsed.chars_of(node)):
                self._forget(self._assignments, scope)
        elif name == ":":
            for part in descendants(node, "expansion"):
                self._assign_default(part, scope)
        else:
            return name == "echo"
        return True

    def _assign_default(self, node: Node, scope: Scope) -> None:
        """Follow `${X:=y}`."""
        if found := _DEFAULTING.search(self._parsed.chars_of(node)):
            self._store(found[1], lambda expander: expander.value(node), scope)

    def _environment(self, command: Node, scope: Scope) -> dict[str, Text]:
        own = Scope(scope)
        self._walk_all((n for n in command.children if n.type == "variable_assignment"), own)
        known = {}
        for name in sorted({*self._exported, *own.own}):
            variable = own.get(name) or NOT_KNOWN
            items = variable.values[0]
            is_plain = len(variable.values) == 1 and items and items[0].chars
            known[name] = items[0] if items and is_plain else Text.made_at(UNKNOWN, 0)
        return known

    def _read_inner(self, texts: Sequence[Text], scope: Scope, *, is_certain: bool) -> None:
        """Read the text of a `bash -c`. Of the variables it sees only the exported ones."""
        if self._depth == _DEEPEST_SHELL:
            return
        for text in texts if self._depth == 0 else texts[:1]:
            inner = Scope()
            inner.folder = scope.folder
            inner.own = {name: found for name in self._exported if (found := scope.get(name))}
            reader = _Reader(self._reading, self._is_wanted, self._depth + 1)
            reader._exported, reader._is_certain = set(self._exported), is_certain
            reader.read(text, inner)


def _appended(before: Items | None, items: Items, offset: int, *, is_array: bool) -> Items:
    """Return the value after `+=`."""
    if before is None:
        before = (Text.made_at(UNKNOWN, offset),)
    return (*before, *items) if is_array else (Text.join([*before[:1], *items]), *before[1:])


def _shell_text_in(words: Items) -> Text | None:
    """Return the text that the command hands to a shell, if it does."""
    if words[0].chars == "eval":
        return join_with(" ", words[1:])
    has_shell = False
    for word, after in zip(words, [*words[1:], None], strict=True):
        if word.chars.startswith("--wrap="):  # of sbatch
            return word[len("--wrap=") :]
        takes_text = has_shell and re.fullmatch(r"-[a-z]*c", word.chars)
        if takes_text or word.chars == "--wrap":
            return after
        is_option = word.chars.startswith("-") or word.chars == "pipefail"
        has_shell = bool(_SHELL.fullmatch(word.chars)) or (has_shell and is_option)
    return None
