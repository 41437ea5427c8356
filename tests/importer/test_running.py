"""`--run`: what only running shows, and what running must not be trusted for."""

import os

import pytest

from argsmith.diagnostics import BadInput
from argsmith.importers.from_argparse.running import runner
from argsmith.verify import verify

FROM_A_DATACLASS = """
    import dataclasses, time, torch
    @dataclasses.dataclass
    class Config:
        depth: int = 4
        name: str = "net"
    def get_args(with_extra=False):
        parser = argparse.ArgumentParser()
        parser.add_argument("--started", default=time.strftime("%Y"))
        group = parser.add_argument_group("model")
        for field in dataclasses.fields(Config):
            group.add_argument(f"--{field.name}", type=field.type, default=field.default)
        if with_extra:
            parser.add_argument("--extra")
        args = parser.parse_args()
        args.depth *= 2
        return args
"""


def in_a_loop(lines):
    """A script whose arguments only running shows, as `name` comes from a generator."""
    return f"""
    import time, torch
    def names():
        yield "a"
    def get_args():
        parser = argparse.ArgumentParser()
        for name in names():
            {lines}
        return parser.parse_args()
    """


def test_reading_alone_reports_the_loop(imported):
    result = imported(FROM_A_DATACLASS)
    assert list(result.left()) == ["for field in dataclasses.fields(Config):"]


def test_running_adds_the_loop_and_keeps_the_rest(imported):
    result = imported(FROM_A_DATACLASS, run=True)
    assert result.left() == {}
    assert result.properties["depth"] == {"type": "integer", "default": 4, "x-group": "model"}
    assert result.properties["started"]["x-default"] == "time.strftime('%Y')"
    assert result.properties["extra"]["x-when"] == "with_extra"
    report = verify(result.model, result.script, exact=True)
    assert report.difference is None, report.as_text()


@pytest.mark.parametrize(
    ("lines", "expression"),
    [
        ("value = os.environ.get(name.upper(), 'x')", "os.environ.get('a'.upper(), 'x')"),
        ("value = int(time.time())", "int(time.time())"),
        ("value = torch.float16", "torch.float16"),
        ("value = 1 if torch.cuda.is_available() else 2", "1 if torch.cuda.is_available() else 2"),
        ("value = int(torch.cuda.device_count())", "int(torch.cuda.device_count())"),
    ],
)
def test_a_value_from_outside_stays_an_expression(imported, lines, expression):
    result = imported(
        in_a_loop(f"{lines}; parser.add_argument('--' + name, default=value)"), run=True
    )
    assert result.properties["a"] == {"type": "string", "x-default": expression}


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        ("f'{torch.version}'", "stand-in"),
        ("bool(torch.cuda.is_available())", "stand-in"),
        ("time.time()", "clock"),
        ("os.getenv(name, 'x')", "environment"),
    ],
)
def test_a_value_with_no_expression_is_reported_and_not_stored(imported, value, reason):
    lines = f"more = {{}}; more['default'] = {value}; parser.add_argument('--' + name, **more)"
    result = imported(in_a_loop(lines), run=True)
    assert result.properties["a"] == {"type": "string"}
    assert reason in result.left()[lines]


def test_a_default_from_the_environment_is_traced_to_its_read(imported):
    lines = "more = dict(default=int(os.getenv('RANK', '0'))); parser.add_argument('--a', **more)"
    result = imported(in_a_loop(lines), run=True)
    assert result.properties["a"]["x-default"] == "int(os.getenv('RANK', '0'))"


def test_a_loop_over_a_stand_in_is_still_reported(imported):
    lines = "for other in torch.names: parser.add_argument(other)"
    result = imported(in_a_loop(f"parser.add_argument(name)\n            {lines}"), run=True)
    assert "loops over" in str(result.left())


def test_it_stops_at_the_parse_call_in_a_scratch_folder(imported, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script = """
        os.makedirs("made-early")
        parser = argparse.ArgumentParser()
        parser.add_argument("--a", required=True)
        args = parser.parse_args()
        while True: pass
    """
    assert imported(script, run=True).schema["required"] == ["a"]
    assert sorted(os.listdir()) == ["train.py", "train.schema.json"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("time.sleep(600)", "limit of 3 s"),
        ("1 / 0", r"train.py:10: ZeroDivisionError"),
        ("os._exit(7)", "status 7"),
        ("import absent; parser.add_argument('--b', action=absent.Action)", "missing import"),
    ],
)
def test_a_run_that_fails_is_refused(imported, monkeypatch, line, message):
    if "sleep" in line:
        monkeypatch.setattr(runner, "TIME_LIMIT", 3)
    with pytest.raises(BadInput, match=message):
        imported(in_a_loop(line).replace("import time, torch", "import time\n"), run=True)
