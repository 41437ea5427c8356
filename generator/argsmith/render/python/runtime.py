"""The helpers at the foot of a module: only those that it uses, doing only what it needs."""

import functools
import re

import jinja2

from argsmith.render.python.context import Context
from argsmith.render.python.features import features
from argsmith.render.templating import environment

_FOLDER = "python/helpers/"
_PRIVATE_NAME = re.compile(r"(?<![\w.])(?<!    def )_\w+")


@functools.cache
def templates() -> jinja2.Environment:
    return environment()


@functools.cache
def _helper_names() -> list[str]:
    found = templates().list_templates(filter_func=lambda name: name.startswith(_FOLDER))
    return [name.removeprefix(_FOLDER).partition(".")[0] for name in found]


def helpers(context: Context) -> list[str]:
    """The source of each helper that is used, and of each that those use."""
    uses = features(context)
    chain = "self._chain()" if "subcommands" in uses else "[self]"
    known = _helper_names()
    texts: dict[str, str] = {}

    def rename(found: re.Match[str]) -> str:
        return context.helper(found[0]) if found[0] in known else found[0]

    while pending := [name for name in context.helpers if name not in texts]:
        for name in pending:
            text = templates().get_template(f"{_FOLDER}{name}.py.j2").render(uses=uses, chain=chain)
            context.modules.update(re.findall(r"\b(os|re|sys)\.\w", text))
            texts[name] = _PRIVATE_NAME.sub(rename, text).rstrip()
    return [texts[name] for name in sorted(texts, key=lambda name: (name != "_Parser", name))]
