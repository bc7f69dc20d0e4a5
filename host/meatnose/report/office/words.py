"""The office's phrases, from words.toml."""

import tomllib
from collections.abc import Iterable
from copy import copy
from datetime import date
from importlib.resources import files
from typing import Self

from meatnose.errors import check_choice
from meatnose.link.status import TRIAL_REASONS, Status
from meatnose.verdict_words import PORK
from meatnose_firmware.screening.verdict import DECIDED

LANGUAGES = ("en", "id")


class Words:
    def __init__(self, language: str, more_from: str | None = None) -> None:
        """`more_from` is a package that has further phrases, in a words.toml of its own."""
        check_choice("--language", language, LANGUAGES)
        self.language = language
        phrases: dict[str, dict[str, str]] = {}
        for package in filter(None, (__package__, more_from)):
            phrases |= tomllib.loads(files(package).joinpath("words.toml").read_text("utf-8"))
        self._phrases: dict[str, str] = {key: each[language] for key, each in phrases.items()}
        self._word = self._phrases["pork"]
        self._parts: dict[str, str] = {}  # a unit's sensors, by their channels

    def __call__(self, key: str, **values: object) -> str:
        word = self._word
        return self._phrases[key].format(
            WORD=word, Word=word.capitalize(), word=word.lower(), **values
        )

    def about(self, *finds: str) -> Self:
        """The same phrases for models with these words in place of PORK."""
        other, pork = copy(self), self._phrases["pork"]
        words = (pork if word == PORK else word for word in dict.fromkeys(finds) if word)
        other._word = "/".join(words) or pork
        return other

    def of_unit(self, status: Status | None) -> Self:
        """The same phrases, which now call this unit's sensors by their part names."""
        other = copy(self)
        other._parts = dict(zip(status.channels, status.sensors, strict=False)) if status else {}
        return other

    def channel(self, name: str) -> str:
        """Such as "MQ-6 (sensor 3)". The unit's screen has the same part name and number."""
        if self._parts.get(name, name) == name:
            return name
        return f"{self._parts[name]} ({self('sensor', number=[*self._parts].index(name) + 1)})"

    def screening(self, finds: Iterable[str]) -> str:
        """What the verdicts of such models do not say."""
        finds = list(finds)
        return self.about(*finds)("no_finding" if finds and not any(finds) else "screening")

    def month(self, day: date) -> str:
        return self("months").split()[day.month - 1]

    def term(self, kind: str, code: str | None) -> str:
        """A word of the unit's. One that a later firmware has added is shown as it came."""
        return self._phrases.get(f"{kind}_{code}", code or "")

    def verdict(self, outcome: str, said: bool | None, predicted: str | None) -> str:
        if outcome != DECIDED:
            return self.term("verdict", outcome)
        return self("verdict_class", name=predicted) if said is None else self(f"verdict_{said}")

    def reason(self, reason: str | None, channel: int | None) -> str:
        """`channel` counts from 1."""
        if not channel:
            return self.term("reason", reason)
        parts = [*self._parts.items()][channel - 1 : channel]
        part = "".join(f", {part}" for name, part in parts if part != name)
        return f"{self.term('reason', reason)} ({self('sensor', number=channel)}{part})"

    def trial(self, reason: str) -> str:
        """From the link's word for it, or from the journal's sentence."""
        code = next((code for code, text in TRIAL_REASONS.items() if text == reason), reason)
        return self._phrases.get(f"trial_{code}", TRIAL_REASONS.get(code, code))

    def decimal(self, value: float) -> str:
        return f"{value:g}".replace(".", self("decimal_mark"))
