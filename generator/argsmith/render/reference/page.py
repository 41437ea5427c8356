"""The reference of a module, as one page."""

from argsmith.model.commands import Module
from argsmith.render.reference import commands, python_api, sources
from argsmith.render.reference.context import Context
from argsmith.render.reference.document import Code, Facts, Link, Page, Section, one_line


def describe(module: Module) -> Page:
    context = Context(module)
    top = context.scopes[0]
    heading = context.headings.claim("Synopsis", "Synopsis", "Command synopsis")
    synopsis = Section(1, heading, [commands.synopsis(context, top)])
    logic = [commands.logic(context, scope) for scope in context.scopes]

    sections: list[Section] = []
    for scope, rules_and_steps in zip(context.scopes, logic, strict=True):
        if scope.name:
            sections.append(Section(1, scope.heading, commands.opening(context, scope)))
        sections += commands.sections(context, scope)
        sections += rules_and_steps + commands.notes(context, scope)
        if scope is top:
            sections += _other_parsers(context)
    functions = python_api.functions(context)  # they may read variables too
    sections += sources.environment(context) + sources.config_files(context)
    sections += sources.variants(context) + functions + python_api.entry_points(context)

    summary = one_line(module.command.title or module.command.description or "")
    introduction = commands.opening(context, top)
    return Page(top.heading, summary or "command-line reference", introduction, synopsis, sections)


def _other_parsers(context: Context) -> list[Section]:
    others = [scope for scope in context.scopes[1:] if not scope.parent]
    if not others:
        return []
    note = context.scopes[0].prose("The module has these too. Each reads a command line by itself.")
    items = [
        (Link(Code(scope.name), scope.heading.anchor), scope.sentence(scope.command.summary or ""))
        for scope in others
    ]
    return [Section(1, context.headings.claim("Other parsers"), [*note, Facts(items)])]
