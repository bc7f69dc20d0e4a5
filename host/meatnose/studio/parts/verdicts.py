"""A verdict in words, in either language, and its tone."""

from collections.abc import Iterator, Mapping
from typing import Any

from nicegui import ui

from meatnose.agent.testing import explain, explain_unsure
from meatnose.link.status import Status
from meatnose.studio.parts.widgets import ICONS, Tone, box, paragraph, text
from meatnose.studio.words import Words
from meatnose_firmware.screening.verdict import DECIDED, FAULT, MEASURED, UNSURE
from meatnose_firmware.ui import indonesian

# The link's `verdict` line, or a row of the journal.
Verdict = Mapping[str, Any]


def headline(say: Words, verdict: Verdict) -> tuple[Tone, str]:
    outcome, adulterated, passed = verdict["outcome"], verdict["adulterated"], verdict.get("passed")
    if passed is not None:
        return ("good", say("control_passed")) if passed else ("caution", say("control_not_passed"))
    if verdict["reason"] == MEASURED:
        return "plain", say("control_measured")
    office = say.office.about(verdict.get("finds") or "")
    words = office.verdict(outcome, adulterated, verdict["predicted"])
    if outcome == FAULT or (outcome == DECIDED and adulterated):
        return "bad", words
    if outcome == UNSURE:
        return "caution", words
    # Only a verdict that can be relied on is green.
    is_clean = outcome == DECIDED and adulterated is False
    return "good" if is_clean and not verdict["trial"] else "plain", words


def is_trial(verdict: Verdict) -> bool:
    """A control's sample is measured, and gets no verdict to distrust."""
    return bool(verdict["trial"]) and not verdict.get("control")


def show_verdict(say: Words, verdict: Verdict, status: Status) -> None:
    tone, words = headline(say, verdict)
    reasons = list(
        explain(verdict, status) if say.language == "en" else _in_indonesian(say, verdict, status)
    )
    if status.simulated:
        reasons.append(say.office("about_simulated"))
    with box(f"verdict {tone}").props("role=status"):
        ui.icon(ICONS[tone])
        with box("grow"):
            with box("verdict-words"):
                text(words)
                if is_trial(verdict):
                    text(say.office("trial_mark"), "stamp")
                seconds = say.number(verdict["elapsed_ms"] / 1000, 1)
                text(say("test_number", test=verdict["test"], seconds=seconds), "when", "span")
            for sentences in (reasons[:1], reasons[1:]):
                paragraph(" ".join(sentences))


def _in_indonesian(say: Words, verdict: Verdict, status: Status) -> Iterator[str]:
    """The commands explain only in English, so this borrows from the screen and the office."""
    office = say.office.about(verdict.get("finds") or "")
    if verdict["outcome"] == FAULT:
        channel = None if verdict["channel"] is None else verdict["channel"] + 1
        yield f"{office.reason(verdict['reason'], channel)}."
    elif verdict.get("control"):
        if verdict["passed"] is not None:
            yield say("control_adjusted" if verdict["passed"] else "control_again")
    elif verdict["outcome"] == UNSURE:
        yield explain_unsure(verdict["reason"], indonesian.TEXTS)
        if guess := verdict.get("guess"):
            yield say("only_a_guess", label=guess)
    elif verdict["adulterated"] is not None:
        yield office("screening")
    if is_trial(verdict):
        yield office("about_trial")
    if status.trial and (is_trial(verdict) or verdict.get("passed") is not None):
        yield say("says_trial", reason=office.trial(status.trial))
