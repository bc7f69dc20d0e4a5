"""How a verdict is coloured. Its words and its icon say the same."""

from meatnose.studio.parts.widgets import Tone
from meatnose_firmware.screening.verdict import DECIDED, FAULT, UNSURE


def tone_of(outcome: str, adulterated: bool | None, is_trial: bool) -> Tone:
    if outcome == FAULT or (outcome == DECIDED and adulterated):
        return "bad"
    if outcome == UNSURE:
        return "caution"
    # Only a verdict that can be relied on is green.
    return "good" if outcome == DECIDED and adulterated is False and not is_trial else "plain"
