"""A real Chromium. `visit` opens the site as a new person, and fails the test on any error in the console."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.browsing import DESKTOP, PATIENCE_MS, Visitor

MACOS_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
CHROMIUMS = ("chromium", "chromium-browser", "google-chrome", MACOS_CHROME)
# Chromium builds its address bar's pop-ups for each new window, which costs more than the page under test.
# This list replaces Playwright's own, so it repeats what matters of that.
UNWANTED = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,"
    "SpareRendererForSitePerProcess,HttpsUpgrades,MediaRouter,OptimizationHints,PaintHolding,Translate"
)
FLAGS = ["--disable-gpu", "--disable-quic", f"--disable-features={UNWANTED}"]


# Playwright holds the thread's event loop, so it must stop before any asyncio test of another module runs.
@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    assert program, "No Chromium is on PATH. `make test` installs one."
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture
def visit(browser):
    visitors = []

    def visit(url, *, name=None, device=DESKTOP, animated=False, before=None):
        """A Playwright page. Unless `animated`, moves take no time. `before(page)` runs before it loads."""
        visitors.append(visitor := Visitor(browser, url, name, device, animated))
        if before:
            before(visitor.page)
        visitor.page.goto(url)
        return visitor.page

    yield visit
    errors = [error for visitor in visitors for error in visitor.errors]
    for visitor in visitors:
        visitor.page.context.close()
    assert errors == []
