"""`--print-config` and `--explain`. Each ends the parse."""

from __future__ import annotations

import sys
from typing import Any

from .errors import _UsageError
from .layers import _check_choices, _Setting, _settings
from .output import _write
from .parser import _run_all_steps, _settle_defaults
from .spelling import _as_text, _as_written
from .state import _Given, _label, _Parse


def _print_config(parse: _Parse) -> None:
    """Print the given values, and each default whose presence breaks no rule."""
    import json

    _settle_defaults(parse, convert=lambda argument: not argument.opens_file)
    _give_defaults(parse)
    _take_back_refused_defaults(parse)
    config: dict[Any, Any] = {}
    for level in reversed(parse.chain):
        config = {**_section(level), **config}
        config = {level.command.name: config} if level.command.name else config
    _write(json.dumps(config, indent=2, default=str) + "\n")
    parse.parser.exit()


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
                    _check_choices(parse, given, given.value)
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
    for form in (value, written, _as_text(value)):
        with contextlib.suppress(Exception):  # a converter may raise anything
            if setting.read(json.loads(json.dumps(form, allow_nan=False))) == value:
                return form
    raise _UsageError(f"{setting.path} will not replay")


def _section(parse: _Parse) -> dict[str, Any]:
    """Return the keys that give all that one command was given, but for secrets."""
    settings, secrets = _settings(parse.parser), parse.chain[-1].command.secrets
    # Of two keys for one attribute the later wins, as the later flag did.
    order = {action.dest: index for index, action in enumerate(settings)}
    actions = [action for action in parse.given if action in settings]
    section = {}
    for action in sorted(actions, key=lambda action: order[action.dest]):
        given = parse.given[action]
        form = _as_written(given)
        try:
            form = _replayable(settings[action], given.value, form)
        except _UsageError as error:
            sys.stderr.write(f"warning: {error}\n")
        section[given.argument.path] = form
        if parse.is_secret(given):
            secrets.remove(section, given)
    return section


def _explain(parse: _Parse) -> None:
    """Print each final value and its source."""
    _settle_defaults(parse)
    args, given, secrets = (
        parse.args,
        _in_effect(parse),
        parse.chain[-1].command.secrets,
    )
    before = {name: repr(value) for name, value in vars(args).items()}
    known = secrets.texts(args) if secrets else []
    _run_all_steps(parse)
    rows = {}
    for name, value in vars(args).items():
        text, source = repr(value), "default"
        if text != before.get(name):
            source = "step"
        elif name in given:
            source = given[name].source or f"flag {_label(given[name].action)}"
        if secrets:
            text = secrets.show(args, name, known if source == "step" else None)
        rows[f"{name} = {text}"] = source
    width = max((len(text) for text in rows if len(text) < 50), default=0)
    _write("".join(f"{text:{width}}  # {source}\n" for text, source in rows.items()))
    parse.parser.exit()
