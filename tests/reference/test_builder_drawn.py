"""Fill the builder in at random, and give what it writes to the real module.

The builder leaves out what a line does not need. So each case also has a plain line, which this
file writes with every value that was set, and the two must give the same namespace.
"""

import argparse
import random
import re
import shlex
import time
from collections import Counter
from dataclasses import dataclass

import pytest

from argsmith.analysis.samples import argument_samples, reader_words
from argsmith.analysis.spelling import spell_argument, spell_use, spell_value
from argsmith.model import readers as r
from argsmith.render.reference import programs
from argsmith.render.reference.page_state import PageState
from argsmith.schema.loader import load
from reference.pasting import answer, entry_point, shell_words, without_steps
from support.tiers import tiered

NUMERALS = ["0", "1", "-1", "2", "1.0", "0.3", "1e3", "1e-7", "-1e-3", "1e16", "1_000", "+5", ".5"]
NUMERALS += ["007", "5.", "1e400", "inf", "nan", "1__0", "٣", "12345678901234567890", "0x10", " 3 "]
TEXTS = ["x", "a b", "it's", '"', "$(id)", "~", "*", "=a", "-x", "é学", "a\\b", "a\tb", "<b>"]
TEXTS += ["null", "None", "true", "FALSE", "1,2", "1, x", "3,3", "[1, 2]", "{}", "y" * 90]

# Sets the controls as a user would, and reads the panel of one table.
FILL_IN = """cases => cases.map(({table, texts}) => {
    const set = (control, text) => {
        if (control.type === "checkbox") control.checked = Boolean(text);
        else control.value = text;
        control.dispatchEvent(new Event("input"));
    };
    const panel = document.querySelector(`[data-command="${table}"] .argsmith-builder`);
    const all = selector => [...panel.querySelectorAll(selector)].map(each => each.textContent);
    const controlOf = id => document.querySelector(`[data-row="${id}"] :is(input, select)`);
    panel.querySelector(".argsmith-actions button").click();
    for (const [id, text] of texts) set(controlOf(id), text);
    const result = {
        open: texts.map(([id]) => id).filter(id => !controlOf(id).disabled),
        line: all(".argsmith-line pre")[0],
        refusals: all(".argsmith-refused span"),
        doubts: all(".argsmith-doubtful span"),
        accepted: all(".argsmith-accepted").length,
    };
    set(panel.querySelector("input"), "on");
    if (!panel.querySelector("label").hidden) [result.config, result.config_line] = all("pre");
    set(panel.querySelector("input"), "");
    return result;
})"""
# Returns the choices of each menu and checkbox, by row.
CHOICES = """() => {
    const controls = [...document.querySelectorAll("[data-row] :is(select, [type=checkbox])")];
    const texts = control => [...control.options ?? [control]].map(o => o.value).filter(Boolean);
    return Object.fromEntries(controls.map(each => [each.closest("tr").dataset.row, texts(each)]));
}"""


@dataclass(frozen=True)
class Setting:
    """What is put into one row, and the words that mean the same."""

    chapter: object
    anchor: str
    text: str
    words: list
    argument: object = None


class Drawer:
    def __init__(self, seed, choices):
        self.random = random.Random(seed)
        self.choices = choices

    def case(self, chapter):
        """Return settings for the command, and for those above it."""
        settings = []
        for each in reversed(list(chapter.lineage())):
            entries = [e for e in each.entries if e.argument.stores and self.has_a_control(e)]
            picked = self.random.sample(entries, min(len(entries), self.random.randint(1, 4)))
            for entry in entries:
                is_likely = entry.argument.required or entry.argument.key in ("name", "kind")
                if entry in picked or (is_likely and self.random.random() < 0.8):
                    settings.append(self.setting(each, entry))
            if each.presets and self.random.random() < 0.6:
                name = self.random.choice(list(each.presets))
                settings.append(Setting(each, "preset", name, ["--preset", name]))
        return settings

    def has_a_control(self, entry):
        return not entry.argument.section or entry.heading.anchor in self.choices

    def setting(self, chapter, entry):
        argument, anchor = entry.argument, entry.heading.anchor
        flag = None if argument.positional else argument.label
        if anchor in self.choices:
            text = self.random.choice(self.choices[anchor])
            return Setting(chapter, anchor, text, picked_words(chapter, argument, text), argument)
        words = self.words(argument)
        if argument.map:
            pairs = list(zip("ab", words, strict=False))
            text = shlex.join(f"{key}={word}" for key, word in pairs)
            line = [each for key, word in pairs for each in spell_use(f"{flag}.{key}", [word])]
        elif argument.takes_many:
            text, line = shlex.join(words), spell_use(flag, words)
        elif isinstance(argument.reader, r.Append):
            text, line = shlex.join(words), [w for word in words for w in spell_use(flag, [word])]
        else:
            text, line = words[0] or "''", spell_use(flag, words[:1])
        return Setting(chapter, anchor, text, line, argument)

    def words(self, argument):
        """Return the words of a valid value, often the default; or any."""
        valid = [] if argument.map else argument_samples(argument)[:4]
        if isinstance(argument.reader, r.Append):
            spelled = [list(map(str, value)) for value in valid]
        else:
            spelled = [spell_value(argument, value) for value in valid]
        if any(spelled) and self.random.random() < 0.7:
            return self.random.choice(list(filter(None, spelled)))
        own = [*reader_words(argument.value_reader), "1", "2"]
        pool = self.random.choice([own, NUMERALS, TEXTS])
        return self.random.choices(pool, k=self.random.randint(1, 3))


def picked_words(chapter, argument, text):
    """Return the words for a line of a menu."""
    if argument.section:
        return [argument.label, {"on": "{}", "off": "null"}[text]]
    if argument.value_reader:
        return spell_use(None if argument.positional else argument.label, [text])
    if text.startswith("×"):
        return [argument.label] * int(text[1:])
    value = argument.const.value if text == "on" else not argument.const.value
    return spell_argument(argument, value, modern=chapter.command.modern)


def plain_line(chapter, settings):
    line = []
    for each in reversed(list(chapter.lineage())):
        own = [setting for setting in settings if setting.chapter is each]
        own.sort(key=lambda setting: not (setting.argument and setting.argument.positional))
        if each is not chapter:  # a list must not stand right before the subcommand
            own.sort(key=lambda setting: not (setting.argument and setting.argument.takes_many))
        line += [each.command.name] if each.parent else []
        line += [word for setting in own for word in setting.words]
    return line


def says_the_same(error, refusals):
    """The parser names its first problem, or lists several. It may add a source or a hint."""
    lines = error.splitlines()
    problem = lines[1].strip() if lines[0].endswith(" problems:") else lines[0]
    if problem.startswith("unrecognized arguments: "):  # it may have those of several flags
        return any(each.startswith("unrecognized") and each[24:] in problem for each in refusals)
    return problem.partition(" [--")[0] in refusals


def may_take_a_flag(refusals):
    """Whether a word is missing, and this Python's argparse takes the next flag in its place."""
    parser = argparse.ArgumentParser(exit_on_error=False)
    parser.add_argument("--pair", nargs=2)
    try:
        parser.parse_args(["--pair", "1", "--pair"])
    except argparse.ArgumentError:
        return False
    return any(re.search(r"expected \d+ argument", each) for each in refusals)


# The number of cases for each schema.
COUNTS = {"modern": 250, "stock": 250, "layers": 150, "finetune": 100, "trainer": 60}
COUNTS |= {"modern_commands": 80, "stock_commands": 80, "argsmith": 30, "hbfp": 30}
COUNTS |= dict.fromkeys(["graphcore_unet", "habana_ssd", "nvidia_rn50", "oneflow_cnn"], 30)


@pytest.mark.parametrize("name", tiered(COUNTS, quick=["modern", "stock", "layers", "trainer"]))
def test_the_builder_and_the_module_agree(page, site, schemas, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(time, "time", lambda: 0.0)  # one default is made from it
    module = load(schemas[name])
    loaded = without_steps(module)
    page.goto(f"{site.as_uri()}/{name}.html")
    drawer = Drawer(name, page.evaluate(CHOICES))
    tables = page.locator("[data-command]").evaluate_all("all => all.map(e => e.dataset.command)")
    chapters = [each for each in PageState(module).chapters if each.heading.anchor in tables]
    cases = [(each, drawer.case(each)) for each in drawer.random.choices(chapters, k=COUNTS[name])]
    filled = [
        {"table": chapter.heading.anchor, "texts": [[each.anchor, each.text] for each in settings]}
        for chapter, settings in cases
    ]
    results = page.evaluate(FILL_IN, filled)
    lines = shell_words(result["line"] for result in results)
    config_lines = shell_words(result.get("config_line", "") for result in results)

    tally = Counter()
    for (chapter, settings), result, words, config_words in zip(
        cases, results, lines, config_lines, strict=True
    ):
        parse = entry_point(loaded, module, chapter.path[0])
        start = programs.program(module, chapter.path[0])
        assert words[: len(start)] == start
        assert result["accepted"] == (not result["refusals"] and not result["doubts"])
        if result["doubts"] and not result["refusals"]:  # it claims nothing
            continue
        real = answer(parse, words[len(start) :])
        if not chapter.command.modern and may_take_a_flag(result["refusals"]):
            continue
        if result["refusals"]:
            tally["refused"] += 1
            assert real.error, result
            assert result["doubts"] or says_the_same(real.error, result["refusals"]), (result, real)
        else:
            tally["accepted"] += 1
            assert real.error is None, (result, real)
            used = [each for each in settings if each.anchor in result["open"]]
            plain = answer(parse, plain_line(chapter, used))
            if plain.error is None:
                tally["compared"] += 1
                assert values_of(real.args) == values_of(plain.args), (result, used)
            if "config" in result:
                (tmp_path / "config.json").write_text(result["config"], encoding="utf-8")
                assert answer(parse, config_words[len(start) :]) == real, result
    assert tally["refused"] > 0
    assert tally["compared"] >= max(5, 0.7 * tally["accepted"])


def values_of(args):
    """OneFlow names one folder after the present second."""
    values = vars(args).copy()
    if str(values.get("model_save_dir")).startswith("./output/snapshots/"):
        del values["model_save_dir"]
    return values
