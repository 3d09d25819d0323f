"""Opens a page in a real Chromium."""

import shutil
from contextlib import contextmanager, nullcontext

import pytest
from playwright.sync_api import sync_playwright

_OFFLINE = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
_WIDTHS = (320, 390, 768, 1000, 1440)


@contextmanager
def chromium():
    if not (program := shutil.which("chromium")):
        pytest.skip("Needs chromium on the path.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_OFFLINE)


@contextmanager
def opened(path, browser=None):
    """Afterwards, fails if the page asked for anything, logged an error, or is wider than a phone or a laptop."""
    with nullcontext(browser) if browser else chromium() as browser, browser.new_page() as page:
        requests, messages = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: messages.append(message.text))
        page.goto(path.as_uri())
        yield page
        assert not messages, messages
        assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
        for width in _WIDTHS:
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") == width
