"""The reference as Markdown that reads the same on GitHub and in Sphinx with MyST."""

from argsmith.model.commands import Module
from argsmith.render.markdown.quoting import templates
from argsmith.render.reference.document import Page
from argsmith.render.reference.page import describe
from argsmith.render.stamp import stamp


def render(module: Module) -> dict[str, str]:
    return {f"{module.name}.md": source(module, describe(module))}


def source(module: Module, page: Page) -> str:
    return templates().get_template("docs/page.md.j2").render(page=page, stamp=stamp(module))
