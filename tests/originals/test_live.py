"""Each original and its generated module, side by side on one interpreter."""

import ast
import re
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from argsmith.verify.cases import Case
from argsmith.verify.comparing import mismatches
from golden import five
from support import needs

ENTRIES = [
    ("graphcore_unet", "parse_params", {}),
    ("habana_ssd", "SSDArgParser", {"is_demo": False}),
    ("habana_ssd", "SSDArgParser", {"is_demo": True}),
    ("oneflow_cnn", "get_parser", {}),
    ("hbfp", "get_args", {}),
    ("hbfp", "tutorial_args", {}),
    ("hbfp", "get_cnn_args", {}),
    ("hbfp", "get_lstm_args", {}),
    ("nvidia_rn50", "parse_args", {}),
    ("nvidia_rn50", "parse_args", {"including_trt": True}),
]
INTEGERS = st.integers(-2, 5).map(str)
WORDS = {
    "int": INTEGERS,
    "float": INTEGERS | st.floats().map(str),
    "str": st.sampled_from(["ckpt", "pre", "auto", "resnet8", "densenet40", "fp32", "bfp", ""]),
}
FOR_CONVERTERS = st.sampled_from(["yes", "No", "T", "0", "on", ""]) | st.lists(
    INTEGERS | st.just(" 7 "), min_size=1, max_size=4
).map(",".join)
NOISE = st.text("-=,. _01aeé", max_size=5)
FILES = [
    f"{folder}/resnet_50_paddle.{end}"
    for folder in ("ckpt", "pre")
    for end in ("pdopt", "pdparams")
]


def both(name, python=sys.executable):
    root = needs.shared("originals", name)
    return five.original(name, python), five.generated(five.source(name), root, python)


def differences(script, module, case):
    module.ask(case)
    ours, theirs = script.observe(case), module.observe(case)
    assert ours.parsed or case.parser, ours.summary  # two broken set-ups must not pass as equal
    return mismatches(ours, theirs, printing=case.then is not None and ours.accepted)


@pytest.mark.thorough
@pytest.mark.parametrize("version", ["3.8", "current", "newest"])
@pytest.mark.parametrize("name", five.SCRIPTS)
def test_they_agree_on_every_case(name, version):
    known = {"current": sys.executable, "newest": needs.newest_python()}
    script, module = both(name, known.get(version) or needs.python(version))
    with script, module:
        found = {case.name: differences(script, module, case) for case in five.cases(name)}
    assert {case: mismatch for case, mismatch in found.items() if mismatch} == {}


@st.composite
def uses(draw, argument):
    """Mostly a proper use of the argument; now and then an abbreviation or noise."""
    flag, odd = draw(st.sampled_from(argument["flags"])), draw(st.integers(0, 19))
    if odd == 19:
        flag = flag[: draw(st.integers(2, len(flag)))]
    word = WORDS.get(argument["type"], FOR_CONVERTERS)
    word = st.sampled_from(argument["choices"]) if argument["choices"] else word
    least, most = {0: (0, 0), None: (1, 1), "?": (0, 1), "+": (1, 3)}[argument["nargs"]]
    words = draw(
        st.lists(NOISE, max_size=2) if odd == 18 else st.lists(word, min_size=least, max_size=most)
    )
    return [f"{flag}={words[0]}"] if len(words) == 1 and draw(st.booleans()) else [flag, *words]


@pytest.mark.parametrize(("name", "entry", "kwargs"), ENTRIES)
@pytest.mark.thorough
def test_they_agree_on_random_lines(name, entry, kwargs):
    script, module = both(name)
    with script, module:
        parser = script.observe(Case(entry=entry, kwargs=kwargs), describe=True).parsers[0]
        arguments = [a for a in parser["arguments"] if a["dest"] != "help"]
        # Half of the draws go to arguments that the steps read.
        read = [a for a in arguments if re.search(rf"args\.{a['dest']}\b", five.source(name))]
        use = (st.sampled_from(read or arguments) | st.sampled_from(arguments)).flatmap(uses)
        outcomes = set()

        @settings(max_examples=80)
        @given(
            st.lists(use, max_size=8),
            st.dictionaries(st.just("PADDLE_TRAINERS_NUM"), INTEGERS | NOISE),
            st.dictionaries(st.sampled_from(FILES), st.just("")),
        )
        def check(parts, env, files):
            argv = tuple(word for part in parts for word in part)
            case = Case(argv, env, files, entry, kwargs)
            assert differences(script, module, case) == []
            outcomes.add(script.observe(case).outcome)

        check()
    assert {"accepts it", "exits with 2"} <= outcomes


@pytest.mark.parametrize("version", ["3.8", "3.14"])
def test_the_original_takes_parts_of_its_string_choices(version):
    """The other side of the departure. What passes depends on the version of argparse."""
    with five.original("nvidia_rn50", needs.python(version), one_choice=()) as script:
        accepted = [
            word
            for word in ("Momentum", "Mom", "M", "", "SGD")
            if script.observe(Case((f"--optimizer={word}",), entry="parse_args")).accepted
        ]
    assert accepted == (["Momentum", "Mom", "M", ""] if version == "3.8" else ["M"])


@pytest.mark.parametrize("name", five.SCRIPTS)
def test_no_sentence_of_the_original_is_copied(name):
    def phrases(text):
        words = re.findall(r"(?<![%\w])[a-z]\w*", text.lower())
        return {tuple(words[i : i + 6]) for i in range(len(words) - 5)}

    tree = ast.parse(needs.shared("originals", name, five.SCRIPTS[name]).read_bytes())
    prose = [n.value for n in ast.walk(tree) if isinstance(n, ast.Constant)]
    theirs = {
        p for text in prose if isinstance(text, str) and "{}" not in text for p in phrases(text)
    }
    assert theirs
    for path in (five.schema(name), five.recording(name), *five.SCHEMAS.glob("common/*")):
        assert phrases(path.read_text(encoding="utf-8")) & theirs == set(), path


@pytest.mark.parametrize("name", five.SCRIPTS)
def test_the_recording_is_of_the_original(name):
    expected = five.recorded(name)
    with five.original(name) as script:
        for case in five.cases(name):
            assert five.stable_facts(script, case) in expected[case.name], case.name
