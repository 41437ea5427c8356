"""`argsmith site`, and the site in a real browser."""

import os
import re
import subprocess
import sys
from urllib.parse import quote

import pytest

from reference import awkward
from reference.readers import require_sphinx
from reference.sites import TEXTS
from support import needs
from support.project import argsmith, argsmith_process, write_schema


def expect(locator):
    return needs.package("playwright.sync_api").expect(locator)


def search(page, base, query):
    page.goto(f"{base}/search.html?q={quote(query)}")
    return page.locator(".argsmith-results li")


def expect_to_land_on(page, text):
    target = page.locator(":target > :is(h3, h4), li:target > p")
    expect(target).to_have_text(re.compile(f"^{re.escape(text)}"))
    expect(target).to_be_in_viewport()


@pytest.mark.parametrize("where", ["file", "sub-path"])
def test_search_finds_a_flag_and_lands_on_it(page, site, served, where):
    base = site.as_uri() if where == "file" else served
    page.goto(f"{base}/index.html")
    page.fill(".sidebar-search", "rn50 --lr")
    page.press(".sidebar-search", "Enter")
    first = page.locator(".argsmith-results li").first
    expect(first).to_contain_text("Learning rate for one trainer.")
    first.locator("a").click()
    expect_to_land_on(page, "--lr LR")
    assert page.url == f"{base}/nvidia_rn50.html#lr"


FIRST_RESULTS = {
    "--loss-scale-window": "train.html#loss-scale-window",
    "loss_scale_window": "train.html#loss-scale-window",
    "ssd.py -b": "habana_ssd.html#batch_size",
    "python ssd.py --epochs": "habana_ssd.html#epochs",
    "ssd.py --hvd_workers=8": "habana_ssd.html#hvd_workers",
    "fit --lr": "trainer.html#train-lr",
    "train --lr": "trainer.html#train-lr",
    "trainer eval --batch-size": "trainer.html#evaluate-batch-size",
    "lstm --lr": "hbfp.html#lstm-lr",
    "fit": "trainer.html#train",
    "rn50": "nvidia_rn50.html#resnet-50-v15-with-paddlepaddle",
    "start_epoch rn50": "nvidia_rn50.html#start_epoch",
    "PADDLE_TRAINERS_NUM": "nvidia_rn50.html#environment.PADDLE_TRAINERS_NUM",
    "$TRAINER_TRAIN_LR": "trainer.html#train-lr",
    "rn50 mixed precision": "nvidia_rn50.html#amp",
    "rn50 learning rate": "nvidia_rn50.html#lr",
    "trainer learning rate": "trainer.html#train-lr",
    "lstm weight decay": "hbfp.html#lstm-wdecay",
    "--optimizer.lr": "finetune.html#lr",
    "finetune --learning-rate": "finetune.html#lr",
    "--lora": "finetune.html#lora",
    "--lora.r": "finetune.html#lorar",
    "finetune train.batch_size": "finetune.html#trainbatch-size",
    "args.optimizer.weight_decay": "finetune.html#optimizerweight-decay",
    "--no-data.pack": "finetune.html#datapack",
    "--data.mix.web": "finetune.html#datamix",
    "--optimizer.betas lion": "finetune.html#optimizerbetas-lion",
    "qlora": "finetune.html#preset-qlora",
}


@pytest.mark.thorough
def test_each_way_to_ask_has_the_entry_first(page, site):
    found = {}
    for query in FIRST_RESULTS:
        address = search(page, site.as_uri(), query).first.locator("a").get_attribute("href")
        found[query] = address.removeprefix("./")
    assert found == FIRST_RESULTS


def test_words_of_the_help_find_each_flag_that_has_them(page, site):
    found = search(page, site.as_uri(), "mixed precision")
    assert all("mixed precision" in text for text in found.locator("p").all_text_contents())
    titles = set(found.locator("a").all_text_contents())
    assert {"--amp", "--use_fp16", "--precision", "-d, --dtype"} <= titles
    assert search(page, site.as_uri(), "zebra").count() == 0


def test_search_lands_on_a_variable(page, site):
    search(page, site.as_uri(), "PADDLE_TRAINERS_NUM").first.locator("a").click()
    expect_to_land_on(page, "PADDLE_TRAINERS_NUM: It can change --lr")


def test_search_finds_an_option_in_each_variant_that_has_it(page, site):
    found = search(page, site.as_uri(), "--optimizer.betas").locator("a")
    assert found.all_text_contents() == ["--optimizer.betas (adamw)", "--optimizer.betas (lion)"]
    found.nth(1).click()
    page.wait_for_url("**/finetune.html#optimizerbetas-lion")
    expect_to_land_on(page, "--optimizer.betas BETAS BETAS")
    assert "--optimizer.betas 0.9 0.99\n" in page.inner_text(":target")


def test_sixty_flags_take_two_screens(page, site):
    page.goto(f"{site.as_uri()}/nvidia_rn50.html")
    assert page.locator("[data-row]").count() >= 59
    assert page.locator(".argsmith-table table").bounding_box()["height"] <= 2 * 800
    expect(page.locator("[data-row]").first).to_be_in_viewport()


def test_the_filter_keeps_the_rows_that_have_every_word(page, site):
    page.goto(f"{site.as_uri()}/nvidia_rn50.html")
    shown = page.locator(".argsmith-table tbody th:visible")
    for words, rows in {
        "WARMUP_epochs": ["Training", "--warmup-epochs"],
        "mixed amp": ["Advanced Training", "--amp"],
        "paddle_trainers": ["Training", "--lr"],  # in a sentence that only its entry has
        "zebra": [],
    }.items():
        page.fill(".argsmith-filter input", words)
        assert shown.all_text_contents() == rows
    assert page.inner_text(".argsmith-filter span") == "0 of 59"
    page.fill(".argsmith-filter input", "")
    assert shown.count() == 59 + 7


def test_the_sidebar_has_scripts_subcommands_and_aliases_wherever_one_is(page, site):
    page.goto(f"{site.as_uri()}/trainer.html#export-steps")
    own = page.locator(".argsmith-current > a")
    assert own.all_text_contents() == [
        "trainer.py Image classifier", "train or fit", "evaluate or eval", "export"
    ]  # fmt: skip
    expect(own.last).to_be_in_viewport()
    page.click(".argsmith-scripts a:has-text('lstm')")
    page.wait_for_url("**/hbfp.html#lstm")
    page.click(".argsmith-scripts a:has-text('or fit')")
    page.wait_for_url("**/trainer.html#train")


def test_on_a_phone_the_drawer_closes_after_a_choice(page, site):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{site.as_uri()}/trainer.html")
    page.click(".nav-overlay-icon")
    link = page.locator(".argsmith-current a:has-text('export')")
    link.click()
    expect(link).not_to_be_in_viewport()
    expect(page.locator("#export > h2")).to_be_in_viewport()


def test_without_scripts_a_page_has_its_table_and_no_dead_control(browser, site):
    page = browser.new_page(java_script_enabled=False)
    page.goto(f"{site.as_uri()}/trainer.html")
    row = page.locator("[data-row=train-lr] > :visible").all_text_contents()
    assert [text[:28] for text in row] == ["--lr", "0.1", "Learning rate for 256 images"]
    assert page.locator("article :is(input, select, button):visible").count() == 0
    page.click(".argsmith-caption")
    page.click(".argsmith-card a:has-text('HBFP')")
    assert page.url.endswith("/hbfp.html")
    page.close()


def test_a_page_is_the_same_however_many_others_there_are(site, schemas, tmp_path):
    """Else the size of a site, and the time to build it, grow with the square of its pages."""
    assert argsmith("site", schemas["trainer"], "--out", tmp_path).returncode == 0
    alone, among_many = ((each / "trainer.html").read_text("utf-8") for each in (tmp_path, site))
    checksum = re.compile(r"\?v=\w+")
    assert checksum.sub("", alone) == checksum.sub("", among_many)


def test_rules_steps_and_arguments_link_to_each_other(page, site):
    page.goto(f"{site.as_uri()}/train.html#amp")
    page.click("#amp a:text('Rule 1')")
    expect_to_land_on(page, "--loss-scale needs --amp")
    page.click("li:target a:has-text('--loss-scale')")
    expect_to_land_on(page, "--loss-scale")
    page.click("#batch_size a:text('step 1.1')")
    expect_to_land_on(page, "1.1 Set args.batch_size to 2.")


def test_an_address_in_a_description_is_a_link(page, site):
    page.goto(f"{site.as_uri()}/train.html")
    assert page.get_attribute("#amp a.external", "href") == awkward.ADDRESS


def test_the_index_leads_to_every_page_whatever_its_name(page, site):
    page.goto(f"{site.as_uri()}/index.html")
    for name in "index", "search", "a #b":
        address = page.get_attribute(f".argsmith-card a:has-text('Called {name}')", "href")
        assert f"<h1>Called {name}<" in (site / address).read_text(encoding="utf-8")


def test_dark_mode_follows_the_system(page, site):
    page.goto(f"{site.as_uri()}/train.html")
    brightness = {}
    for scheme in "light", "dark":
        page.emulate_media(color_scheme=scheme)
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        brightness[scheme] = int(re.findall(r"\d+", colour)[0])
    assert brightness["dark"] + 150 < brightness["light"]


def test_a_phone_needs_no_sideways_scrolling(page, site):
    page.set_viewport_size({"width": 360, "height": 700})
    parts = "article :is(p, h3, td, input, select, button, :not(pre) > code)"
    for name in "index", "train", "nvidia_rn50", "finetune", "search.html?q=lr#":
        page.goto(f"{site.as_uri()}/{name}.html")
        edges = page.locator(parts).evaluate_all("all => all.map(e => e.getBoundingClientRect())")
        assert max(edge["right"] for edge in edges) <= 360


def test_awkward_text_stays_text(page, site):
    markup = page.locator(":is(article, .sidebar-tree) :is(img, em, script:not([type]), run)")
    for number, text in enumerate(TEXTS):
        page.goto(f"{site.as_uri()}/text{number}.html")
        shown = page.text_content("article").replace("Default:\n", "Default: ")
        assert awkward.missing(text, shown) == []
        assert page.text_content(".argsmith-current > a span") == text
        assert page.locator("[data-row=mode] option").all_text_contents()[1] == f"={text}"
        assert markup.count() == 0
    page.goto(f"{site.as_uri()}/index.html")
    assert set(TEXTS) <= set(page.locator(".argsmith-card a").all_text_contents())
    assert set(TEXTS) <= set(page.locator(".argsmith-scripts span").all_text_contents())
    found = search(page, site.as_uri(), "onerror <img src=x>")
    assert f"{TEXTS[0]} (argument)" in found.locator("p").all_text_contents()
    assert markup.count() == 0


def test_every_anchor_is_there_once_and_nothing_hidden_is(site):
    for path in site.glob("*.html"):
        html = path.read_text(encoding="utf-8")
        ids = re.findall(r'<[^<>]* id="([^"]+)"', html)
        assert len(ids) == len(set(ids))
        assert set(re.findall(r'<a [^<>]*href="#([^"]+)"', html)) <= {*ids, *map(quote, ids)}
    for name in "train.html", "searchindex.js", "_static/argsmith-search.js":
        assert not re.search("covert|hunter2", (site / name).read_text(encoding="utf-8"))


def snapshot(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.mark.thorough
def test_a_rebuild_and_a_failed_build(tmp_path):
    require_sphinx()
    for name in "one", "two":
        write_schema(tmp_path / "schemas", {"title": name}, name)
    out = tmp_path / "site"
    assert argsmith("site", "--out", "site", cwd=tmp_path).stdout == "wrote site/index.html\n"
    (out / "CNAME").write_text("mine", encoding="utf-8")
    before = snapshot(out)

    broken = tmp_path / "broken"
    broken.mkdir()
    (broken / "myst_parser.py").write_text("raise RuntimeError('out of order')", encoding="utf-8")
    failed = argsmith_process(
        "site", "--out", out, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(broken)}
    )
    assert failed.returncode == 2
    assert "Sphinx could not build the site: RuntimeError: out of order" in failed.stderr
    assert snapshot(out) == before

    assert argsmith("site", "schemas/one.schema.json", "--out", out, cwd=tmp_path).returncode == 0
    assert [str(path) for path in before.keys() - snapshot(out).keys()] == ["two.html"]


def test_without_the_extra_one_line_says_what_to_install(tmp_path):
    code = "import runpy, sys; sys.modules['furo'] = None; runpy.run_module('argsmith', run_name='__main__')"  # noqa: E501
    command = [sys.executable, "-c", code, "site", write_schema(tmp_path, {}), "--out", "site"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    (line,) = done.stderr.splitlines()
    assert "pip install sphinx myst-parser furo" in line
    assert not (tmp_path / "site").exists()
