"""The command builder, used by hand. test_builder_drawn.py holds it against real modules."""

import json

import pytest

from argsmith.render.site.quoting import script_data
from reference.pasting import clipboard, shell_words
from reference.sites import TEXTS

PASSES = ["The parser's checks pass."]


class Table:
    """The table of one command, with its builder."""

    def __init__(self, page, number=0):
        self.page = page
        self.panel = page.locator(".argsmith-builder").nth(number)

    def control(self, row):
        return self.page.locator(f"[data-row='{row}'] :is(input, select)")

    def set(self, row, text):
        if self.control(row).evaluate("control => control.tagName") == "SELECT":
            self.control(row).select_option(text)
        else:
            self.control(row).fill(text)

    @property
    def line(self):
        return self.panel.locator(".argsmith-line pre").text_content()

    @property
    def verdict(self):
        return [text.strip() for text in self.panel.locator("li").all_text_contents()]


@pytest.fixture
def open_table(page, site):
    def open_table(address, number=0):
        page.goto(f"{site.as_uri()}/{address}")
        return Table(page, number)

    return open_table


def test_only_what_differs_from_the_defaults_is_written(open_table):
    table = open_table("nvidia_rn50.html")
    assert (table.line, table.verdict) == ("python train.py", PASSES)
    for row, text in {"epochs": "90", "lr": "2.56e-1", "image-shape": "4, 224, 224"}.items():
        table.set(row, text)
    table.set("data-layout", "NCHW")
    table.set("show-config", "true")
    assert table.line == "python train.py"
    table.set("epochs", "91")
    table.control("amp").check()
    assert table.line == "python train.py --epochs 91 --amp"
    assert "Steps are not run" in table.panel.inner_text()
    assert not table.panel.get_by_text("As a config file").is_visible()


def test_a_default_that_a_rule_needs_stays(open_table):
    table = open_table("modern.html?set.rate=0.5")
    assert table.verdict == ["error: --rate needs --size"]
    table.set("size", "8")
    assert (table.line, table.verdict) == ("python modern.py --size 8 --rate 0.5", PASSES)


def test_a_value_stays_if_the_default_is_computed(open_table):
    assert open_table("layers.html?set.home=null").line == "python layers.py --home null"


def test_a_refused_value_is_marked_in_its_row(open_table, page):
    table = open_table("trainer.html?set.train-data=images", 1)
    table.set("train-lr", "0")
    message = "argument --lr: must be greater than 0 (got 0.0)"
    assert table.verdict == [f"error: {message}"]
    assert page.inner_text("[data-row=train-lr] .argsmith-note") == message
    assert table.control("train-lr").get_attribute("aria-invalid") == "true"


def test_flags_go_before_and_after_the_subcommand(open_table, page):
    top = open_table("trainer.html")
    assert top.verdict == ["error: a command is required: train, evaluate, export"]
    top.set("seed", "7")
    top.set("export-checkpoint", "my run.pt")
    assert top.line == Table(page, 3).line == "python trainer.py --seed 7 export 'my run.pt'"
    top.set("image-classifier", "train")
    assert top.line == "python trainer.py --seed 7 train"


def test_a_remainder_comes_last(open_table):
    table = open_table("stock_commands.html?set.push-rest=a+b&set.push-force=on", 2)
    assert table.line == "python stock_commands.py push --force a b"


def test_another_parser_gets_the_flag_that_picks_it(open_table):
    assert open_table("hbfp.html?set.lstm-lr=20", 3).line == "python main.py --type lstm --lr 20"


def test_variants_and_presets_are_followed(open_table):
    table = open_table("finetune.html?set.modelname=base")
    assert table.control("optimizermomentum-sgd").is_disabled()
    table.set("optimizereps-adamw", "1e-6")
    table.set("optimizername", "sgd")
    table.set("optimizermomentum-sgd", "0.5")
    table.set("preset", "qlora")
    assert table.control("lorar").get_attribute("placeholder") == "preset: 16"
    table.set("lorar", "16")
    table.set("lr", "2e-5")  # the default, but not the preset's value
    assert table.line == (
        "python finetune.py --preset qlora --model.name base --optimizer.name sgd"
        " --lr 2e-5 --optimizer.momentum 0.5"
    )


def test_the_config_file_and_its_line_can_be_copied(open_table, page):
    table = open_table("finetune.html?set.preset=debug&set.datamix=web%3D0.7&set.lora=on")
    table.panel.get_by_text("As a config file").click()
    page.get_by_label("Copy the config file").click()
    assert json.loads(clipboard(page)) == {"lora": {}, "data": {"mix": {"web": 0.7}}}
    page.get_by_label("Copy the command line").click()
    assert clipboard(page) == "python finetune.py --preset debug --config config.json"


@pytest.mark.parametrize(
    ("address", "number", "reason"),
    [
        ("hbfp.html?set.cnn-lr_lars=maybe", 2, "only the script can run its converter, str2bool"),
        ("nvidia_rn50.html?set.device=1", 0, "builds its parser with including_trt"),
        ("train.html?set.loss-scale-window=1", 0, "an argument that this page does not show"),
        ("train.html?set.preset=quiet", 0, "the preset quiet sets what this page does not show"),
        ("stock_commands.html?set.here=on&set.push-id=1", 2, "an ambiguous abbreviation"),
        ("modern.html?set.extra={}", 0, "does not check JSON"),
        ("stock.html?set.resume=--", 0, "not every parser can be given that word"),
        ("modern.html?set.fast=maybe", 0, "is none of its choices, and is left out"),
        ("layers.html?set.preset=gone", 0, "there is no preset gone"),
    ],
)
def test_what_it_cannot_judge_it_does_not_pass(open_table, address, number, reason):
    [verdict] = open_table(address, number).verdict
    assert verdict.startswith("Not checked: ")
    assert reason in verdict


@pytest.mark.parametrize("where", ["file", "sub-path"])
def test_the_address_keeps_all_but_a_secret(page, site, served, where):
    page.goto(f"{site.as_uri() if where == 'file' else served}/finetune.html?mine=1#seed")
    table = Table(page)
    table.set("modelhub-token", "hunter2")
    table.set("modelname", "a&b=#c+d")
    table.set("modeldtype", "fp16")
    assert "hunter2" in table.line
    page.wait_for_url("**fp16#seed")
    assert "hunter2" not in page.url
    page.reload()
    assert table.line == "python finetune.py --model.name 'a&b=#c+d' --model.dtype fp16"
    assert table.control("modelname").input_value() == "a&b=#c+d"
    page.get_by_role("button", name="Reset").click()
    page.wait_for_url("**/finetune.html?mine=1#seed")


def test_it_works_by_keyboard_and_the_panel_covers_no_focused_field(open_table, page):
    table = open_table("nvidia_rn50.html")
    page.focus(".argsmith-filter input")
    for _ in range(2 * 59):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.ariaLabel") == "--amp":
            break
    page.keyboard.press("Space")
    field = page.locator(":focus").bounding_box()
    assert 0 < field["y"] < table.panel.bounding_box()["y"] - field["height"]
    page.focus(".argsmith-filter input")
    page.keyboard.type("num-of-class")
    for key in "Tab", "Tab", "Tab", "7", "Tab", "Enter":  # group, flag, field; then the button
        page.keyboard.press(key)
    assert clipboard(page) == "python train.py --num-of-class 7 --amp"


def test_on_a_phone_the_line_is_in_view_while_one_types(open_table, page):
    page.set_viewport_size({"width": 360, "height": 700})
    table = open_table("nvidia_rn50.html")
    table.set("crop-size", "192")
    panel = table.panel.bounding_box()
    assert 500 < panel["y"] < panel["y"] + panel["height"] <= 701


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_a_shell_reads_awkward_text_back(open_table, shell):
    table = open_table("text0.html?set.tag=a%0Ab%1B'%5C")
    table.set("name", f"={TEXTS[0]}")
    table.set("mode", f"={TEXTS[0]}")
    assert table.verdict == PASSES
    [words] = shell_words([table.line], shell)
    assert words[2:] == ["--name", f"={TEXTS[0]}", "--mode", f"={TEXTS[0]}", "--tag", "a\nb\x1b'\\"]


def test_data_cannot_end_its_script():
    data = ["</script>", "<!--<script>"]
    assert "<" not in script_data(data)
    assert json.loads(script_data(data)) == data
