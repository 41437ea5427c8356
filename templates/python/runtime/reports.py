"""`--print-config` and `--explain`. Each ends the parse."""

from __future__ import annotations

import sys
from typing import Any

from .entries import _check_choices, _Setting, _settings
from .errors import _UsageError
from .output import _write
from .parser import _run_all_steps, _settle_defaults
from .spelling import _as_text, _as_written
from .state import _Given, _Parse


def _print_config(parse: _Parse) -> None:
    _settle_defaults(parse, convert=lambda argument: not argument.opens_file)
    _write(_config_text(parse) + "\n")
    parse.parser.exit()


def _config_text(parse: _Parse) -> str:
    """Return the given values, and each default whose presence breaks no rule."""
    import json

    given = [dict(level.given) for level in parse.chain]
    _give_defaults(parse)
    _take_back_refused_defaults(parse)
    config: dict[Any, Any] = {}
    for level in reversed(parse.chain):
        keys = _keys_of(level)
        config = {
            **(level.reader._nested(keys) if parse.command.has_tree else keys),
            **config,
        }
        config = {level.command.name: config} if level.command.name else config
    for level, own in zip(parse.chain, given):
        level.given = own
    return json.dumps(config, indent=2, default=str)


def _in_effect(parse: _Parse) -> dict[str, _Given]:
    """Return what was given by attribute, unless a subcommand's default replaced it."""
    given = parse.attributes().items()
    return {name: g for name, g in given if getattr(parse.args, name, None) is g.value}


def _give_defaults(parse: _Parse) -> None:
    """Count as given each default that a config file can hold."""
    in_effect = _in_effect(parse)
    taken = set(in_effect)
    for level in reversed(parse.chain):
        for action, setting in _settings(level.parser).items():
            name = action.dest
            was_replaced = name not in in_effect and bool(level.given.pop(action, None))
            is_wanted = was_replaced or (name not in taken and setting.saves_default)
            if is_wanted and hasattr(parse.args, name):
                given = _Given(action, setting, "default")
                given.value = getattr(parse.args, name)
                try:
                    _check_choices(given, is_secret=True)
                    given.written = _replayable(setting, given.value, action.default)
                except _UsageError:
                    continue
                level.give(given)
                taken.add(name)


def _take_back_refused_defaults(parse: _Parse) -> None:
    """Take back the first default that each problem names, until none is left."""
    refused = set()
    for level in parse.chain:
        given = level.reader._by_path()
        for path in level.reader._implied() if parse.command.has_tree else ():
            given.pop(path, None)  # it would count as given all the same
        for problem in level.reader._problems():
            named = [given[path] for path in problem.paths if path in given]
            refused.update([each for each in named if each.source == "default"][:1])
    if refused:
        for level in parse.chain:
            level.given = {a: g for a, g in level.given.items() if g not in refused}
        _take_back_refused_defaults(parse)


def _replayable(setting: _Setting, value: Any, written: Any) -> Any:
    """Return the first way to write a value that reads back equal."""
    import contextlib
    import json

    if setting.opens_file and isinstance(written, (str, list)):
        return written
    forms = (
        (True, False) if setting.key_means_given else (value, written, _as_text(value))
    )
    for form in forms:
        with contextlib.suppress(Exception):  # a converter may raise anything
            if setting.read(json.loads(json.dumps(form, allow_nan=False))) == value:
                return form
    raise _UsageError(f"{setting.path} will not replay")


def _keys_of(parse: _Parse) -> dict[str, Any]:
    """Return the keys that give all that one command was given, but for secrets."""
    settings, secrets = _settings(parse.parser), parse.chain[-1].command.secrets
    # Of two keys for one attribute the later wins, as the later flag did.
    order = {action.dest: index for index, action in enumerate(settings)}
    entries: list[Any] = [
        g for g in parse.given.values() if isinstance(g.argument, _Setting)
    ]
    section = {}
    for given in sorted(
        entries, key=lambda each: order.get(each.action.dest, len(settings))
    ):
        form = _as_written(given)
        try:
            form = _replayable(given.argument, given.value, form)
        except _UsageError as error:
            sys.stderr.write(f"warning: {error}\n")
        section[given.argument.path] = form
        if parse.is_secret(given):
            secrets.remove(section, given)
    return section


def _explain(parse: _Parse) -> None:
    """Print each final value and its source, and then what was set aside."""
    _settle_defaults(parse)
    secrets = parse.chain[-1].command.secrets
    known = secrets.texts(parse.args) if secrets else []
    sources = _run_and_trace(parse)
    args = _flat_args(parse)
    rows = {}
    for name, value in vars(args).items():
        text, source = repr(value), sources[name]
        if secrets:
            text = secrets.show(args, name, known if source == "step" else None)
        rows[f"{name} = {text}"] = source
    width = max((len(text) for text in rows if len(text) < 50), default=0)
    lines = [f"{text:{width}}  # {source}" for text, source in rows.items()]
    lines += [f"# {text}" for text in parse.requests.get("set_aside", ())]
    _write("".join(f"{line}\n" for line in lines))
    parse.parser.exit()


def _run_and_trace(parse: _Parse) -> dict[str, str]:
    """Run the steps, and return where each value came from, by dotted attribute."""
    given = _in_effect(parse)
    before = {name: repr(value) for name, value in vars(_flat_args(parse)).items()}
    _run_all_steps(parse)
    sources = {}
    for name, value in vars(_flat_args(parse)).items():
        if repr(value) != before.get(name):
            sources[name] = "step"
        elif name in given:
            sources[name] = given[name].where()
            for key, source in getattr(given[name], "sources", {}).items():
                sources[f"{name}.{key}"] = source
        else:
            sources[name] = "default"
    return sources


def _flat_args(parse: _Parse) -> Any:
    if not parse.command.has_tree:
        return parse.args
    parse.reader._assemble()
    return parse.reader._flat()
