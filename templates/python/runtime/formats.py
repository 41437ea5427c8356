"""Reading a config file as JSON, TOML or YAML."""

from __future__ import annotations

import os
import re
from typing import Any

from .errors import _UsageError
from .settings import _Numeral, _Unquoted
from .words import _parse_json, _unique_keys


def _read_config(path: str) -> Any:
    suffix = os.path.splitext(path)[1].lower()
    parsers = {".toml": _parse_toml, ".yaml": _parse_yaml, ".yml": _parse_yaml}
    try:
        with open(path, "rb") as file:
            data = file.read(8 * 1024 * 1024 + 1)
        if len(data) > 8 * 1024 * 1024:
            raise ValueError("over the limit of 8 MiB")
        text = data.decode("utf-8-sig")
        return parsers.get(suffix, _parse_json)(text) if text.strip() else None
    except ImportError:
        needs = (
            "Python 3.11 or tomli"
            if suffix == ".toml"
            else "PyYAML (pip install pyyaml)"
        )
        problem = f"reading it needs {needs}; or use JSON"
    except OSError as error:
        problem = str(error.strerror)
    except UnicodeDecodeError:
        problem = "not UTF-8 text; save it as UTF-8"
    except (ValueError, RecursionError) as error:
        problem = " ".join(str(error).split())
    raise _UsageError(f"file {path}: {problem}")


def _parse_toml(text: str) -> Any:
    try:
        toml = __import__("tomllib")
    except ImportError:
        toml = __import__("tomli")
    return toml.loads(text)


def _parse_yaml(text: str) -> Any:
    """Read as PyYAML does, but `1e-4` is a number, `030` is 30, and dates are text."""
    yaml = __import__("yaml")
    loader: Any = type("Loader", (yaml.SafeLoader,), {"yaml_constructors": {}})
    loader.add_constructor(None, _yaml_node)
    for tag, pattern in [
        ("float", r"(\d+\.?\d*|\.\d+)[eE][-+]?\d+"),
        ("int", r"0\d+"),
        ("numeral", r"(\d[\d_]*\.?[\d_]*|\.\d[\d_]*)([eE][-+]?\d+)?"),
    ]:
        scalar = re.compile(f"[-+]?{pattern}$")
        loader.add_implicit_resolver(_YAML_TAG + tag, scalar, "-+.0123456789")
    try:
        reader = loader(text)
        root = reader.get_single_node()
        _check_yaml_nodes(root)
        return root and reader.construct_document(root)
    except yaml.MarkedYAMLError as error:
        # An unquoted secret that starts with `*` or `!` would be shown as a name.
        problem = re.sub(r"(alias|handle) '.*'", r"\1", error.problem)
        line = error.problem_mark.line + 1
        raise ValueError(f"line {line}: {error.context or ''} {problem}") from None
    except yaml.YAMLError as error:
        raise ValueError(error) from None


_YAML_TAG = "tag:yaml.org,2002:"


def _check_yaml_nodes(root: Any) -> None:
    """Make every key text, and refuse repeated keys and aliases that expand too far."""
    pending = [root] if root else []
    count = 0
    while pending:
        node = pending.pop()
        if node.id == "mapping":
            _unique_keys([(str(key.value), None) for key, _ in node.value])
            for key, value in node.value:
                key.tag = key.tag if key.value == "<<" else _YAML_TAG + "str"
                key.style = "'"
                pending.append(value)
        elif node.id == "sequence":
            pending += node.value
        count += 1
        if count + len(pending) > 1_000_000:
            raise ValueError("over the limit of a million values")


def _yaml_node(loader: Any, node: Any) -> Any:
    """Return the value of a node. One with no quotes and no tag keeps its text too."""
    value = _yaml_value(loader, node)
    if (
        node.id != "scalar"
        or node.style
        or value is None
        or isinstance(value, ValueError)
    ):
        return value
    start, end = node.start_mark.index, node.end_mark.index - len(node.value)
    if "!" in node.start_mark.buffer[start:end]:
        return value
    unquoted = _Unquoted(node.value)
    unquoted.value = value
    return unquoted


def _yaml_value(loader: Any, node: Any) -> Any:
    """Return the value of a node, or else an error that its key will raise."""
    kind, text = node.tag.replace(_YAML_TAG, ""), node.value
    if node.id == "scalar":
        if kind == "numeral":
            return _Numeral(text)
        if kind in ("timestamp", "value") or (kind in ("int", "float") and ":" in text):
            return text  # such as a date, = or 1:30
        if kind == "int" and re.fullmatch(r"[-+]?0[\d_]+", text):
            return _Numeral(text).number()
    elif kind == "python/tuple":
        return loader.construct_sequence(node)
    standard = __import__("yaml").SafeLoader.yaml_constructors
    line = node.start_mark.line + 1
    if node.tag not in standard:
        return ValueError(
            f"line {line} has a tag that is not supported; quote any text that starts with `!`"
        )
    try:
        return standard[node.tag](loader, node)
    except (LookupError, ValueError):
        return ValueError(f"line {line} has no valid {kind}")
