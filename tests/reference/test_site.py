"""`argsmith site`, and the site in a real browser."""

import functools
import http.server
import os
import random
import re
import subprocess
import sys
import threading
from urllib.parse import quote

import pytest

from reference import awkward
from reference.readers import SCHEMAS
from support import needs
from support.project import argsmith, write_schema

TRAIN = {
    "title": "Training",
    "properties": {
        **{f"filler_{i}": {"type": "string", "description": "Scale the loss."} for i in range(20)},
        "dynamic_loss_scale": {"type": "boolean"},
        "loss_scale": {"type": "number", "default": 1.0},
        "loss_scale_window": {"type": "integer"},
        "batch_size": {"type": "integer", "x-flags": ["-b", "--batch_size"]},
        "amp": {"type": "boolean", "description": f"See {awkward.ADDRESS}."},
        "covert": {"type": "boolean", "x-hidden": True},
        "fit": {
            "type": "object",
            "x-command": {},
            "properties": {"batch_size": {"type": "integer"}},
        },
    },
    "dependentRequired": {"loss_scale": ["amp"]},
    "x-steps": [{"if": "args.amp", "then": [{"set": "args.batch_size", "to": "2"}]}],
}
_DRAW = random.Random(4)
TEXTS = [" ".join(awkward.PIECES).replace("  ", " ").replace("  ", " ")]
TEXTS += ["".join(_DRAW.sample(awkward.PIECES, 5)).strip() for _ in range(10)]


def require_sphinx():
    for name in "sphinx", "myst_parser", "furo":
        needs.package(name)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    require_sphinx()
    root = tmp_path_factory.mktemp("web")
    schemas = [write_schema(root, TRAIN, "train"), write_schema(root, awkward.ODD_NAMES, "odd")]
    schemas += [
        write_schema(root, {"title": f"Called {n}"}, n) for n in ("index", "search", "a #b")
    ]
    schemas += [
        write_schema(root, awkward.schema(text), f"text{i}") for i, text in enumerate(TEXTS)
    ]
    schemas += [path for path in SCHEMAS if path.name.startswith(("nvidia", "finetune"))]
    done = argsmith("site", *schemas, "--out", root / "some" / "path")
    assert (done.returncode, done.stderr) == (0, "")
    return root / "some" / "path"


@pytest.fixture(scope="module")
def served(site):
    """The site's address under a sub-path of a server on this machine."""

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    handler = functools.partial(Handler, directory=site.parents[1])
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/some/path"
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    chromium = needs.program("chromium")
    with needs.package("playwright.sync_api").sync_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=chromium, args=[offline])


@pytest.fixture
def page(browser, site, served):
    """A tab that must meet no error, and must ask for nothing outside the site."""
    tab = browser.new_page(viewport={"width": 1400, "height": 800}, reduced_motion="reduce")
    problems = []

    def note_request(request):
        if not request.url.startswith((site.as_uri(), served)):
            problems.append(request.url)

    def note_error(message):
        if message.type == "error" and "favicon" not in message.location["url"]:
            problems.append(message.text)

    tab.on("request", note_request)
    tab.on("pageerror", problems.append)
    tab.on("console", note_error)
    yield tab
    tab.close()
    assert problems == []


def search(page, base, query):
    page.goto(f"{base}/search.html?q={quote(query)}")
    return results(page)


def results(page):
    page.wait_for_selector("#search-results h2:text('Search Results')")
    return page.locator("ul.search > li > a")


def expect_to_land_on(page, text):
    expect = needs.package("playwright.sync_api").expect
    target = page.locator(":target > :is(h3, h4), li:target > p")
    expect(target).to_have_text(re.compile(f"^{re.escape(text)}"))
    expect(target).to_be_in_viewport()


@pytest.mark.parametrize("where", ["file", "sub-path"])
def test_search_finds_a_flag_and_lands_on_it(page, site, served, where):
    base = site.as_uri() if where == "file" else served
    page.goto(f"{base}/index.html")
    page.fill(".sidebar-search", "--loss-scale")
    page.press(".sidebar-search", "Enter")
    results(page).first.click()
    expect_to_land_on(page, "--loss-scale LOSS_SCALE")
    assert page.url == f"{base}/train.html#loss-scale"


@pytest.mark.parametrize(
    ("query", "address"),
    [
        ("loss_scale", "train.html#loss-scale"),
        ("-b", "train.html#batch_size"),
        ("fit --batch-size", "train.html#fit-batch-size"),
        ("start_epoch", "nvidia_rn50.html#start_epoch"),
        ("--optimizer.lr", "finetune.html#lr"),
        ("--lora", "finetune.html#lora"),
        ("--lora.r", "finetune.html#lorar"),
        ("--checkpoint.every", "finetune.html#checkpointevery"),
        ("train.batch_size", "finetune.html#trainbatch-size"),
        ("args.optimizer.weight_decay", "finetune.html#optimizerweight-decay"),
        ("--no-data.pack", "finetune.html#datapack"),
        ("--data.mix.web", "finetune.html#datamix"),
        ("--optimizer.betas lion", "finetune.html#optimizerbetas-lion"),
        ("qlora", "finetune.html#preset-qlora"),
    ],
)
def test_other_ways_to_ask(page, site, query, address):
    assert search(page, site.as_uri(), query).first.get_attribute("href") == address


def test_search_finds_an_option_in_each_variant_that_has_it(page, site):
    found = search(page, site.as_uri(), "--optimizer.betas")
    assert found.all_text_contents()[:2] == [
        "--optimizer.betas (adamw)",
        "--optimizer.betas (lion)",
    ]
    found.nth(1).click()
    page.wait_for_url("**/finetune.html#optimizerbetas-lion")
    expect_to_land_on(page, "--optimizer.betas BETAS BETAS")
    assert "--optimizer.betas 0.9 0.99\n" in page.inner_text(":target")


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
    for name in "index", "train", "nvidia_rn50", "finetune":
        page.goto(f"{site.as_uri()}/{name}.html")
        edges = "[...document.querySelectorAll('article :is(p, code, h3)')].map(e => e.getBoundingClientRect().right)"  # noqa: E501
        assert max(page.evaluate(edges)) <= 360


def test_awkward_text_stays_text(page, site):
    read = """html => {
        const article = new DOMParser().parseFromString(html, "text/html").querySelector("article");
        return [article.textContent, article.querySelectorAll("img, script, em, table").length];
    }"""
    for number, text in enumerate(TEXTS):
        shown, markup = page.evaluate(read, (site / f"text{number}.html").read_text("utf-8"))
        assert awkward.missing(text, shown.replace("Default:\n", "Default: ")) == []
        assert markup == 0
    page.goto(f"{site.as_uri()}/index.html")
    cards = page.locator(".argsmith-card a").all_text_contents()
    assert set(TEXTS) <= set(cards)
    assert TEXTS[0] in search(page, site.as_uri(), "onerror").all_text_contents()


def test_every_anchor_is_there_once_and_nothing_hidden_is(site):
    for path in site.glob("*.html"):
        html = path.read_text(encoding="utf-8")
        ids = re.findall(r'<[^<>]* id="([^"]+)"', html)
        assert len(ids) == len(set(ids))
        assert set(re.findall(r'<a [^<>]*href="#([^"]+)"', html)) <= {*ids, *map(quote, ids)}
    for name in "train.html", "searchindex.js":
        assert "covert" not in (site / name).read_text(encoding="utf-8")


def snapshot(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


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
    failed = argsmith(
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
