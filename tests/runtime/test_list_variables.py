"""A list in a variable is split as a shell would, but a Windows path keeps its backslashes."""

import pytest

from support.project import module_of

WORDS = {"type": "array", "items": {"type": "string"}}
SCHEMA = {
    "x-parser": {"env_prefix": "T"},
    "properties": {"dirs": WORDS, "tags": {**WORDS, "x-action": "append"}, "out": {}},
}


@pytest.fixture(scope="module")
def module(tmp_path_factory):
    return module_of(tmp_path_factory.mktemp("module"), SCHEMA)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (r"C:\data D:\val", [r"C:\data", r"D:\val"]),
        (r"runs\2024\new \d+", [r"runs\2024\new", r"\d+"]),
        (r"C:\données\été", [r"C:\données\été"]),
        (r'"C:\my data\new" D:\val', [r"C:\my data\new", r"D:\val"]),
        (r"'\\host\share' b", [r"\\host\share", "b"]),
        (r"my\ data it\'s \"a\"", ["my data", "it's", '"a"']),
        (r"C:\\data", [r"C:\data"]),
    ],
)
def test_a_backslash_stays_before_a_letter_or_a_digit(module, monkeypatch, text, words):
    for name in ("T_DIRS", "T_TAGS", "T_OUT"):
        monkeypatch.setenv(name, text)
    assert vars(module.parse_args([])) == {"dirs": words, "tags": words, "out": text}


@pytest.mark.parametrize("text", ["C:\\data\\", "'a b"])
def test_text_that_cannot_be_split_is_an_error_that_names_the_variable(
    module, monkeypatch, capsys, text
):
    monkeypatch.setenv("T_DIRS", text)
    with pytest.raises(SystemExit, match="2"):
        module.parse_args([])
    assert "error: variable T_DIRS: " in capsys.readouterr().err
