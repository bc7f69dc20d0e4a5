"""The office's pages on a phone and on paper."""

import re

import pytest

from tests.support.cli import run
from tests.support.journal import add_test, store_pull

_PHONE = {"width": 360, "height": 740}
_WIDEST_OVERFLOW = """Math.max(...[document.documentElement, ...document.querySelectorAll(
    '.scrolls:has(table)')].map(box => box.scrollWidth - box.clientWidth))"""


@pytest.fixture
def show(browser, tmp_path):
    with browser.new_context(viewport=_PHONE) as context:

        def show(*arguments):
            assert run(*arguments, "--out", tmp_path / "page.html").code == 0
            page = context.new_page()
            page.goto((tmp_path / "page.html").as_uri())
            return page

        yield show


@pytest.fixture
def stall(tmp_path):
    folder = tmp_path / "stall"
    store_pull(folder, "e6614103e7452d2f", [1, 2, 3], sensors=["MQ-135"])
    for day in range(8):
        time = 1_798_804_800 + 86_400 * day
        add_test(folder, "e6614103e7452d2f", 4 + day, day % 2 == 1 or None, time=time, model="m1")
    place, seller = "Pasar Induk Kramat Jati, blok daging", "Ibu Sri Wahyuningsih"
    run("label", folder, "--test", "1-11", "--place", place, "--seller", seller)
    return folder


def sheets_of(page, paper):
    return len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper)))


@pytest.mark.parametrize("language", ["en", "id"])
def test_no_table_of_the_report_is_wider_than_a_phone(show, stall, language):
    page = show("report", stall, "--language", language)
    assert page.locator("table").count() > 6 and page.evaluate(_WIDEST_OVERFLOW) == 0


@pytest.mark.parametrize("language", ["en", "id"])
def test_the_form_the_card_and_a_record_each_print_on_one_sheet(show, stall, language):
    for command in (("paperwork", "form"), ("paperwork", "card"), ("report", stall, "--test", 1)):
        page = show(*command, "--language", language)
        assert (sheets_of(page, "A4"), sheets_of(page, "Letter")) == (1, 1), command
