"""The studio's phrases, from words.toml."""

import functools
import tomllib
from importlib.resources import files

from meatnose.report.office.words import LANGUAGES
from meatnose.report.office.words import Words as OfficeWords


@functools.cache
def phrases() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))


def choose_language(chosen: str, accept_language: str) -> str:
    """The one that the person chose, else the browser's first, else English."""
    return next((each for each in (chosen, accept_language[:2]) if each in LANGUAGES), "en")


class Words:
    def __init__(self, language: str) -> None:
        self.language = language
        # Verdicts and their reasons are worded once, for the office's pages and for the studio.
        self.office = OfficeWords(language)

    def __call__(self, key: str, **values: object) -> str:
        return phrases()[key][self.language].format(**values)

    def term(self, kind: str, code: str) -> str:
        """A word of the library's or the unit's. One that we do not know is shown as it came."""
        key = f"{kind}_{code.lower().replace(' ', '_')}"
        return self(key) if key in phrases() else code

    def number(self, value: float, decimals: int = 0) -> str:
        return f"{value:.{decimals}f}".replace(".", self.office("decimal_mark"))

    def percent(self, share: float) -> str:
        return f"{self.number(100 * share, 1)} %"
