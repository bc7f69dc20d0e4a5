import re
from contextlib import ExitStack

import pytest

from tests.support.studio import SMALL_LAPTOP, Person, chromium, running_studio

_PATIENCE_MS = 120_000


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
        context = stack.enter_context(browser.new_context(viewport=SMALL_LAPTOP, **browser_options))
        context.set_default_timeout(_PATIENCE_MS)
        own = re.compile(f"{re.escape(studio.url)}|data:|blob:")
        context.on("request", lambda request: own.match(request.url) or strays.append(request.url))
        page = context.new_page()
        page.on("pageerror", errors.append)
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.goto(studio.url)
        person = Person(page)
        person.studio = studio
        return person

    with ExitStack() as stack:
        yield open_studio
    assert (strays, errors) == ([], [])
    assert "Traceback" not in log.read_text("utf-8")
