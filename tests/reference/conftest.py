"""One site for all the tests, and a real browser to open it in."""

import functools
import http.server
import shutil
import threading

import pytest
from filelock import FileLock

from reference.readers import SCHEMAS, require_sphinx
from reference.sites import MADE_UP
from support import needs
from support.project import argsmith, write_schema


@pytest.fixture(scope="session")
def schemas(tmp_path_factory):
    """The path of each schema of the site, by name: ours, and those made up for the tests."""
    folder = tmp_path_factory.mktemp("schemas")
    made_up = {name: write_schema(folder, schema, name) for name, schema in MADE_UP.items()}
    return made_up | {path.name.partition(".")[0]: path for path in SCHEMAS}


@pytest.fixture(scope="session")
def site(tmp_path_factory, worker_id, schemas):
    """The site's folder. Of several workers, the first builds it for all."""
    require_sphinx()
    own = tmp_path_factory.getbasetemp()
    shared = own if worker_id == "master" else own.parent
    out = shared / "web" / "some" / "path"
    with FileLock(shared / "web.lock"):
        if not out.exists():
            done = argsmith("site", *schemas.values(), "--out", out)
            assert (done.returncode, done.stderr) == (0, "")
    return out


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
    # The shell is Chromium without its windows, and opens a tab several times as fast.
    chromium = shutil.which("chromium-headless-shell") or needs.program("chromium")
    with needs.package("playwright.sync_api").sync_playwright() as playwright:
        needs.package("playwright.sync_api").expect.set_options(timeout=30_000)  # for busy machines
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=chromium, args=[offline, "--disable-gpu"])


@pytest.fixture
def page(browser, site, served):
    """A tab that must meet no error, and must ask for nothing outside the site."""
    tab = browser.new_page(viewport={"width": 1280, "height": 800}, reduced_motion="reduce")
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
