"""Headless Chromium. Every test that uses it also requires a clean console and no requests."""

import os
import shutil

import pytest


@pytest.fixture(scope="module")
def tab():
    """One for all the tests, since each new one starts a process."""
    playwright = pytest.importorskip("playwright.sync_api", reason="needs Playwright: install the dev extra")
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("needs Chromium: put it on PATH, or set CHROMIUM to the program")
    with playwright.sync_playwright() as driver, driver.chromium.launch(executable_path=program) as browser:
        page, complaints = browser.new_page(offline=True), []
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error.stack))
        page.on("request", lambda r: r.is_navigation_request() or complaints.append(f"requested {r.url}"))
        yield page, complaints


@pytest.fixture
def page(tab):
    page, complaints = tab
    complaints.clear()
    page.set_viewport_size({"width": 1200, "height": 800})
    yield page
    assert not complaints
