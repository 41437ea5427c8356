"""Retake `site.png`, the picture of the site: `python docs/screenshot.py`.

It needs the extra `site`, Playwright, and `chromium` on the PATH.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

DOCS = Path(__file__).parent
PAGE = "trainer.html"
VALUES = {
    "train-data": "data/flowers",
    "train-model": "vit_small",
    "train-optimizer": "adamw",
    "train-lr": "3e-4",
    "train-momentum": "0.8",
}


def main() -> None:
    with tempfile.TemporaryDirectory() as site, sync_playwright() as playwright:
        command = [sys.executable, "-m", "argsmith", "site", "--out", site]
        subprocess.run(command, cwd=DOCS.parent, check=True)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 680}, reduced_motion="reduce")
        query = urlencode({f"set.{row}": text for row, text in VALUES.items()})
        page.goto(f"{Path(site, PAGE).as_uri()}?{query}")
        page.evaluate("document.getElementById('train').scrollIntoView(); scrollBy(0, -20)")
        page.screenshot(path=DOCS / "site.png")


if __name__ == "__main__":
    main()
