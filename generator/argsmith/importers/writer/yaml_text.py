"""The data of a schema as YAML: in block style, with short lists of scalars on one line."""

import io
import json
import re
import sys
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.representer import SafeRepresenter

from argsmith.model.values import Json
from argsmith.schema.yaml_scalars import plain_type

_SHORT_LIST = 70  # characters
# Text that would be read back, but which YAML 1.1 takes for a boolean or for a time of day.
_OLD_FORMS = re.compile(r"yes|no|on|off|[-+]?[0-9_]+(:[0-9.]+)+", re.IGNORECASE)


def dumps(data: Json) -> str:
    """Return YAML that the loader reads back as exactly this data."""
    yaml = YAML(typ="safe", pure=True)
    yaml.Representer = _Representer
    yaml.default_flow_style = False
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.width = sys.maxsize  # ruamel.yaml can add a space where it folds a line
    yaml.indent(mapping=2, sequence=4, offset=2)
    text = io.StringIO()
    yaml.dump(data, text)
    return text.getvalue()


class _Representer(SafeRepresenter):
    """Picks the style of each string, number and list."""

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_str(self, data: str) -> Any:
        return self.represent_scalar("tag:yaml.org,2002:str", data, style=_style(data))

    def represent_float(self, data: float) -> Any:
        """Write `2.0e-05`, since YAML 1.1 takes `2e-05` for text."""
        text = re.sub(r"^(-?[0-9]+)e", r"\1.0e", repr(data))
        return self.represent_scalar("tag:yaml.org,2002:float", text)

    def represent_list(self, data: list[Json]) -> Any:
        return self.represent_sequence("tag:yaml.org,2002:seq", data, flow_style=_is_short(data))


_Representer.add_representer(str, _Representer.represent_str)
_Representer.add_representer(float, _Representer.represent_float)
_Representer.add_representer(list, _Representer.represent_list)


def _style(text: str) -> str | None:
    """Return the quotes or the kind of block that a text needs; None leaves it to ruamel.yaml."""
    if _fits_a_block(text):
        return "|"
    if not text.isprintable():
        return '"'
    # ruamel.yaml leaves these bare in a list on one line, and cannot read them there.
    starts_with_indicator = text.startswith(("?", ":"))
    if starts_with_indicator or plain_type(text) != "str" or _OLD_FORMS.fullmatch(text):
        return "'"
    return None


def _fits_a_block(text: str) -> bool:
    """Return whether a text has several lines, and no white space that a block would hide."""
    lines = text.removesuffix("\n").split("\n")
    if len(lines) < 2 or text[0].isspace() or not lines[-1]:
        return False
    return all(line.isprintable() and not line.endswith(" ") for line in lines)


def _is_short(items: list[Json]) -> bool:
    if any(isinstance(item, dict | list) for item in items):
        return False
    return len(json.dumps(items, ensure_ascii=False)) <= _SHORT_LIST
