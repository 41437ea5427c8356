"""Scripts that look at the command line before they have added all their arguments."""

import sys

import pytest

from importer.test_reading import function

START = "parser.add_argument('--model', default='a')\nearly, rest = parser.parse_known_args()\n"
CHAIN = """
if early.model == 'a':
    parser.add_argument('--size', type=int, default=1)
elif early.model == 'b':
    parser.add_argument('--size', default='big')
    parser.set_defaults(size='huge')
else:
    raise ValueError(f'no {early.model}')
parser.add_argument('--name', default=early.model.upper())
"""


@pytest.fixture
def run(monkeypatch):
    def parse(result, *words):
        monkeypatch.setattr(sys, "argv", ["train.py", *words])
        return result.parse(*words)

    return parse


@pytest.mark.parametrize("running", [False, True])
@pytest.mark.parametrize("ending", ["return parser.parse_args()", "return parser"])
def test_each_way_has_its_own_arguments(imported, run, ending, running):
    result = imported(function(START + CHAIN + ending), run=running)
    assert result.left() == {}
    assert run(result, "--size", "3") == {"model": "a", "size": 3, "name": "A"}
    assert run(result, "--model", "b") == {"model": "b", "size": "huge", "name": "B"}
    with pytest.raises(ValueError, match="no c"):
        run(result, "--model", "c")


def test_the_early_parser_refers_to_the_arguments_that_it_shares(imported):
    result = imported(function(START + CHAIN + "return parser.parse_args()"))
    shared = result.schema["x-parsers"]["early"]["properties"]
    assert shared == {"model": {"$ref": "#/properties/model"}}


def test_help_stops_at_the_early_parse_as_in_the_script(imported, run, capsys):
    result = imported(function(f"{START}parser.add_argument('--late')\nreturn parser.parse_args()"))
    with pytest.raises(SystemExit):
        run(result, "--help")
    assert "--late" not in capsys.readouterr().out
    assert run(result, "--late", "x") == {"model": "a", "late": "x"}


@pytest.mark.parametrize("running", [False, True])
def test_what_cannot_follow_is_counted_and_the_rest_imported(imported, run, running):
    loop = "for name in early.model.split(): parser.add_argument('--' + name + '-size')"
    body = f"{START}{loop}\nparser.add_argument('--z')\nreturn parser.parse_args()"
    result = imported(function(body), run=running)
    assert loop in result.left()
    assert run(result, "--z", "1")["z"] == "1"
    if not running:
        assert len(result.notes.missing) == 1


def test_words_from_the_caller_are_not_looked_at_and_that_is_reported(imported):
    body = START.replace("args()", "args(argv)") + CHAIN + "return parser.parse_args(argv)"
    result = imported(function(body, "argv=None"))
    assert "even if it is given `argv`" in str(result.left())


def test_help_for_an_empty_command_line_comes_before_what_is_required(imported, run, capsys):
    body = """
        parser.add_argument("data")
        if len(sys.argv) == 1:
            parser.print_help()
            sys.exit(1)
        return parser.parse_args()
    """
    result = imported(function(body))
    assert result.left() == {}
    with pytest.raises(SystemExit, match="1"):
        run(result)
    assert "positional arguments" in capsys.readouterr().out
    assert run(result, "here") == {"data": "here"}
