"""The sheets that an inspector takes to the market: the day's form, and the operator's card."""

from meatnose.errors import check_choice
from meatnose.report.office.words import Words
from meatnose.report.page import render
from meatnose.verdict_words import PORK, check_finds

SHEETS = ("form", "card")
_FORM_ROWS = 20  # that leave room for handwriting, on A4 and on US Letter


def paperwork(sheet: str, language: str = "en", finds: str = PORK) -> str:
    """A page that prints on one sheet. `finds` is the model's word in place of PORK."""
    check_choice("The sheet", sheet, SHEETS)
    check_finds(finds)
    say = Words(language, more_from=__name__).about(finds.upper())
    return render(f"{sheet}.html", say=say, rows=_FORM_ROWS)
