"""The keywords that say what an argument takes and how the help shows it."""

from argsmith.importers.description.code import PythonCode
from argsmith.importers.description.commands import Argument, Prose, WordType
from argsmith.importers.writer.json_tree import Keywords, without_none
from argsmith.model.values import JsonLiteral

_MOST_ITEMS = 100  # a larger `nargs` is not written as `minItems` and `maxItems`


def argument_keywords(argument: Argument) -> Keywords:
    """Return the keywords of an argument that do not depend on the rest of its command."""
    keywords = _shape(argument)
    if argument.default is not None:
        keywords |= default_keywords(argument.default)
    if argument.const is not None:
        keywords["x-const"] = argument.const.value
    if argument.metavar is not None:
        keywords["x-metavar"] = argument.metavar
    if argument.completion:
        keywords["x-complete"] = argument.completion
    if argument.hidden:
        keywords["x-hidden"] = argument.hidden
    if argument.deprecated:
        keywords["deprecated"] = True
    if argument.when:
        keywords["x-when"] = argument.when
    return keywords | prose_keywords(argument.help)


def default_keywords(default: JsonLiteral | PythonCode) -> Keywords:
    """Return the keyword that gives a default."""
    if isinstance(default, PythonCode):
        return {"x-default": default}
    return {"default": default.value}


def prose_keywords(prose: Prose) -> Keywords:
    """Return the keywords that give a description."""
    return without_none({"description": prose.plain or None, "x-description": prose.computed})


def _shape(argument: Argument) -> Keywords:
    """Return the keywords for the type, the action and the number of words."""
    action = argument.action
    if argument.converter_of_all:
        keywords = without_none(
            {"x-nargs": argument.nargs, "x-converter": argument.converter_of_all}
        )
        if argument.nargs not in (None, "?"):
            keywords["type"] = "object"
        return keywords
    match action:
        case "store":
            return _one_use(argument)
        case "store_true" if argument.default is None:
            return {"type": "boolean"}
        case "store_true" | "store_false" | "BooleanOptionalAction":
            return {"type": "boolean", "x-action": action}
        case "append":
            return _appended(argument)
        case "extend":
            return _list_of(argument.word) | {"x-action": action, "x-nargs": argument.nargs}
        case "count":
            return {"type": "integer", "x-action": action}
        case "append_const":
            return {"type": "array", "x-action": action}
    return {"x-action": action}


def _appended(argument: Argument) -> Keywords:
    items = _one_use(argument)
    if argument.nargs == "?":
        items["x-nargs"] = "?"
    outer = _take(items, "x-choices", "x-nargs")
    return {"type": "array", "items": items, "x-action": "append"} | outer


def _one_use(argument: Argument) -> Keywords:
    """Return the keywords of the value that one use of the flag gives."""
    if argument.nargs in (None, "?"):
        keywords = _word(argument.word)
        if _is_object_or_text(argument):
            keywords = {"type": ["object", "string"], "x-converter": "str"}
        if argument.nargs and argument.flags:
            keywords["x-nargs"] = "?"
        return keywords
    keywords = _list_of(argument.word) | _length(argument)
    if argument.first_words:
        del keywords["items"]
        keywords["prefixItems"] = list(map(_word, argument.first_words))
    if argument.may_be_null:
        keywords["type"] = ["array", "null"]
    return keywords


def _is_object_or_text(argument: Argument) -> bool:
    """Return whether its default is an object, though a word given for it stays text."""
    default = argument.default.value if isinstance(argument.default, JsonLiteral) else None
    return isinstance(default, dict) and argument.word == WordType()


def _length(argument: Argument) -> Keywords:
    """Return standard keywords for `nargs`, unless the default would break them."""
    nargs = argument.nargs
    default = argument.default.value if isinstance(argument.default, JsonLiteral) else None
    if nargs == "*":
        return {}
    if nargs == "+" and default != []:
        return {"minItems": 1}
    default_fits = not isinstance(default, list) or len(default) == nargs
    if isinstance(nargs, int) and nargs <= _MOST_ITEMS and default_fits:
        return {"minItems": nargs, "maxItems": nargs}
    return {"x-nargs": nargs}


def _list_of(word: WordType) -> Keywords:
    items = _word(word)
    keywords = {"type": "array"} | _take(items, "x-converter", "x-choices")
    if items:
        keywords["items"] = items
    return keywords


def _word(word: WordType) -> Keywords:
    keywords = without_none({"type": word.json_type, "x-converter": word.converter})
    if word.other_types:
        keywords["type"] = [word.json_type, *word.other_types]
    if word.named_words:
        keywords["x-words"] = word.named_words
    if word.pattern:
        keywords["pattern"] = word.pattern
    if word.items:
        keywords["items"] = _word(word.items)
    if word.json_type == "array":
        keywords["x-nargs"] = None
    if isinstance(word.choices, PythonCode):
        keywords["x-choices"] = word.choices
    elif word.choices is not None:
        keywords["enum"] = word.choices
        if word.json_type == "string" and not word.other_types:
            del keywords["type"]  # the choices say it
    return keywords


def _take(keywords: Keywords, *keys: str) -> Keywords:
    """Remove those of the keys that are there, and return them with their values."""
    return {key: keywords.pop(key) for key in keys if key in keywords}
