import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.support.studio import SMALL_LAPTOP, Person, chromium, running_studio

_PATIENCE_MS = 90_000
expect.set_options(timeout=_PATIENCE_MS)


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def open_studio(browser, tmp_path):
    """Every test also shows that the page stays on its own address, and that nothing crashes."""
    strays, errors, log = [], [], tmp_path / "studio.log"

    def open_studio(*arguments, **browser_options):
        errors_to = stack.enter_context(log.open("w", encoding="utf-8"))
        studio = stack.enter_context(running_studio(*arguments, cwd=tmp_path, stderr=errors_to))
        context = stack.enter_context(
            browser.new_context(viewport=SMALL_LAPTOP, reduced_motion="reduce", **browser_options)
        )
        context.set_default_timeout(_PATIENCE_MS)
        own = re.compile(f"{re.escape(studio.url)}|data:|blob:")
        context.on("request", lambda request: own.match(request.url) or strays.append(request.url))
        page = context.new_page()
        page.on("pageerror", errors.append)
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        assert page.goto(studio.url).ok
        # For whoever has to find out why a test failed.
        stack.callback(lambda: person.page.screenshot(path=tmp_path / "last.png"))
        person = Person(page)
        person.studio = studio
        return person

    with ExitStack() as stack:
        yield open_studio
    assert (strays, errors) == ([], [])
    assert not log.exists() or "Traceback" not in log.read_text("utf-8")
