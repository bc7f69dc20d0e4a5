"""A verdict in the words of the unit's screen."""

import re

from meatnose.errors import MeatnoseError
from meatnose_firmware.screening.verdict import DECIDED
from meatnose_firmware.screening.words import can_be_found

PORK = "PORK"  # unless a model has a word of its own
UNSURE_REASONS = {
    "control_due": "no control of that day passed",
    "margin": "the evidence was too close to call",
    "views": "the verdict would have rested on one sensor",
    "onset": "the odour's arrival could not be timed",
    "unknown_odour": "the odour was unlike the training recordings",
    "no_response": "the sensors hardly responded",
    "climate": "the temperature or humidity was outside the trained range",
    "baseline": "the clean air was unlike that in training, or that in the day's control",
}
_PORK_WORDS = re.compile(
    r"pork|babi|celeng|swine|bacon|(?<![a-z])(pig|boar|ham|lard)(?![a-z])", re.I
)
_FINDS_LETTERS = range(2, 11)


def check_finds(word: str) -> None:
    """For the word that stands in place of PORK."""
    if len(word) not in _FINDS_LETTERS or not can_be_found(word.upper()):
        raise MeatnoseError(
            f"--finds {word!r} must be one word of 2 to 10 letters from A to Z, such as SPOILAGE "
            "or RAT. It cannot be a denial, an all-clear or a religious ruling."
        )


def verdict_words(
    outcome: str, adulterated: bool | None, predicted: str | None, finds: str | None = None
) -> str:
    if outcome != DECIDED:
        return outcome.upper()
    if adulterated is None:
        # As on the screen, a user's word must not pass for a verdict of ours.
        return f'class "{predicted}"'
    return f"{'' if adulterated else 'NO '}{finds or PORK} FOUND"


def describe_reason(reason: str) -> str:
    """Why a test was not decided."""
    if reason == "lost_frames":
        return "the recording ended before a verdict"
    return UNSURE_REASONS.get(reason, f"a sensor was {reason}")


def names_pork(label: str) -> bool:
    """UNSURE never hints at pork, so a model with such a label makes no guesses."""
    return bool(_PORK_WORDS.search(label))


def control_words(passed: bool | None, reason: str | None) -> str:
    """For a control's sample, which is measured and gets no verdict."""
    if passed is None:
        return "CONTROL MEASURED"
    cause = (reason or "").removeprefix("control_").replace("_", " ")
    return "CONTROL PASSED" if passed else f"CONTROL NOT PASSED: {cause}"
