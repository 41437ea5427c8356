"""The functions that list a command's rows: one for the command, and one for each section."""

from argsmith.model import readers as r
from argsmith.model.arguments import Argument
from argsmith.model.commands import Parameter
from argsmith.model.steps import Expr
from argsmith.model.values import same
from argsmith.pysource import literal, quote
from argsmith.render.python import code
from argsmith.render.python.annotations import declaration
from argsmith.render.python.argument_table import ArgumentTable, names_of, rival_arguments


class TableWriter:
    """Describes those functions for one command. Each may read the build-time `parameters`."""

    def __init__(self, table: ArgumentTable, parameters: tuple[Parameter, ...]) -> None:
        self.table = table
        self.context = table.context
        self.command = table.command
        self.functions: list[code.Function] = []
        self._rivals = rival_arguments(self.command)
        names = {name for each in self._expressions(self.command.arguments) for name in each.names}
        self.parameters = [parameter for parameter in parameters if parameter.name in names]

    def write(self, infix: str) -> str | None:
        """Return the call that lists the command's own rows; None if it has none."""
        return self._listing(infix, self.command.inside(None))

    def _listing(self, infix: str, arguments: list[Argument]) -> str | None:
        place = len(self.functions)  # it comes before those of its sections
        rows = [row for argument in arguments if (row := self._row(infix, argument))]
        if not rows:
            return None
        name = self.context.name(f"{infix}_arguments")
        signature = tuple(declaration(self.context, each) for each in self.parameters)
        returns = f"list[{self.context.helper('_Argument')}]"
        imports = self.context.local_imports(self._expressions(arguments))
        function = code.Function(name, signature, returns, (*imports, code.Table(tuple(rows))))
        self.functions.insert(place, function)
        return f"{name}({', '.join(each.name for each in self.parameters)})"

    def _expressions(self, arguments: tuple[Argument, ...] | list[Argument]) -> list[Expr]:
        """Return the expressions that the rows of these arguments evaluate."""
        found: list[Expr] = []
        for argument in arguments:
            if argument.path in self._rivals:
                found += self.command.conditions(argument)
            elif argument.read_only and len(argument.path) > 1 and argument.default_expr:
                found.append(argument.default_expr)
        return found

    def _row(self, infix: str, argument: Argument) -> code.Call | None:
        if argument.section is None:
            return self.table.row(argument)
        infix = f"{infix}_{argument.key}"
        members = self.command.inside(argument)
        shared = [each for each in members if each.variants == argument.variants]
        cells = list(names_of(argument, self._listing(infix, shared) or "[]"))
        if argument.section.selector:
            cells.append(f"variants={self._variants(infix, argument.section, members)}")
        if argument.schema.is_nullable:
            cells.append("is_optional=True")
        if argument.section.is_open:
            cells.append("is_open=True")
        if once := self._member_once_here(argument):
            cells.append(f"once={quote(once)}")
        cells += self.table.details(argument, is_setting=True)
        kind = "_Variants" if argument.section.selector else "_Section"
        return code.Call(self.context.helper(kind), tuple(cells), ",")

    def _variants(self, infix: str, section: r.SectionReader, members: list[Argument]) -> str:
        entries = []
        for variant in section.variants:
            options = [
                member
                for member in members
                for guard in member.variants
                if guard.selector == section.selector and same(guard.variant, variant.value)
            ]
            listing = self._listing(f"{infix}_{variant.value}".lower(), options)
            entries.append(f"{literal(variant.value)}: {listing or '[]'}")
        return "{" + ", ".join(entries) + "}"

    def _member_once_here(self, section: Argument) -> str | None:
        """Return the key of the member whose old path is that of the section itself."""
        name = self.command.moved_into_sections.get(section.name)
        return name and name.removeprefix(f"{section.name}.")
