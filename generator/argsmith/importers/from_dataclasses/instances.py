"""What an object that serves as a default holds."""

import ast
from dataclasses import dataclass

from argsmith.importers.from_argparse.evaluator import functions
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.failures import CannotTranslate
from argsmith.importers.from_dataclasses.records import Record, Records
from argsmith.importers.from_dataclasses.shapes import is_dataclass_like
from argsmith.importers.from_dataclasses.source import Source


@dataclass(frozen=True)
class Instance:
    """An object of a dataclass."""

    kind: sym.Class
    given: dict[str, ast.expr]  # the fields that it was made with


def instance_of(records: Records, tree: ast.expr | None) -> Instance | None:
    """Return the object that an expression makes, if the source shows it."""
    source = records.source
    call = source.followed(tree) if tree else None
    if not isinstance(call, ast.Call) or not all(keyword.arg for keyword in call.keywords):
        return None
    given = {keyword.arg or "": keyword.value for keyword in call.keywords}
    if source.name(call.func) in ("dataclasses.replace", "copy.copy", "copy.deepcopy"):
        original = instance_of(records, next(iter(call.args), None))
        return Instance(original.kind, original.given | given) if original else None
    kind = source.class_of(call.func)
    if kind is None or not is_dataclass_like(kind):
        return None
    names = [name for name, field in records.of(kind).fields.items() if field.in_init]
    return Instance(kind, dict(zip(names, call.args, strict=False)) | given)


def after_post_init(
    source: Source, record: Record, given: dict[str, ast.expr]
) -> dict[str, ast.expr]:
    """Return the fields that `__post_init__` changes in an object which was made with these.

    Raises `CannotTranslate` if only running shows them.
    """
    kind = record.lineage[0]
    method = kind.find("__post_init__")
    if not isinstance(method, sym.Function):
        return {}
    before = {}
    for name, field in record.fields.items():
        tree = given.get(name, field.default)
        data = source.data_or(tree, sym.unknown(name))
        before[name] = data if sym.is_plain(data) or tree is None else sym.Residual(tree)
    instance = sym.Instance(kind, None, dict(before))
    with source.state.trying():
        functions.enter(source.state, method, [instance], {})
    changed = {name for name, value in before.items() if instance.attributes[name] is not value}
    if unknown := sym.first_unknown([instance.attributes[name] for name in changed]):
        raise CannotTranslate(unknown.reason)
    return {name: source.quoted(instance.attributes[name]) for name in changed}
