"""The form and the card. tests/browser/test_office_pages.py prints them."""

import re
import tomllib
from importlib.resources import files

import pytest

from tests.support.cli import refusal, run
from tests.support.report_page import ReportPage


def text_of(folder, *arguments):
    assert run("paperwork", *arguments, "--out", folder / "sheet.html").code == 0
    return ReportPage(folder / "sheet.html").text


@pytest.mark.parametrize("sheet", ["form", "card"])
@pytest.mark.parametrize(("language", "table"), [("en", "english.py"), ("id", "indonesian.py")])
def test_every_word_in_capitals_is_one_that_the_screen_shows(tmp_path, sheet, language, table):
    text = text_of(tmp_path, sheet, "--language", language)
    screens = (files("meatnose_firmware.ui") / table).read_text("utf-8")

    quoted = set(re.findall(r"\b[A-Z]{3,}\b", text))
    assert len(quoted) > 5 and quoted <= set(re.findall(r"[A-Z]+", screens))
    assert "halal" not in text.lower()


@pytest.mark.parametrize("sheet", ["form", "card"])
def test_a_models_own_word_stands_in_place_of_pork(tmp_path, sheet):
    text = text_of(tmp_path, sheet, "--finds", "spoilage")
    assert "NO SPOILAGE FOUND" in text and "pork" not in text.lower()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("menu",), "Choose from form, card"),
        (("card", "--finds", "HALAL"), "religious ruling"),
        (("form", "--language", "fr"), "Choose from en, id"),
    ],
)
def test_a_mistake_is_named(tmp_path, arguments, cause):
    assert cause in refusal("paperwork", *arguments, "--out", tmp_path / "sheet.html")
    assert not (tmp_path / "sheet.html").exists()


def test_both_languages_have_every_phrase_and_every_step():
    phrases = tomllib.loads((files("meatnose.report.paperwork") / "words.toml").read_text("utf-8"))
    assert all(each["en"].count("\n") == each["id"].count("\n") for each in phrases.values())
