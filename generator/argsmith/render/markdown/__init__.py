"""The reference as Markdown that reads the same on GitHub and in Sphinx with MyST."""

from argsmith.model.commands import Module
from argsmith.render.markdown.quoting import templates
from argsmith.render.reference.page import describe
from argsmith.render.stamp import stamp


def render(module: Module) -> dict[str, str]:
    """Return the page by its file name."""
    template = templates().get_template("docs/page.md.j2")
    return {f"{module.name}.md": template.render(page=describe(module), stamp=stamp(module))}
