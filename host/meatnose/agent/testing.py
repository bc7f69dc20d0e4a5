"""One test from the host, which stands in for the unit's button and screen."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from meatnose.agent.capture import aborted_if_cancelled, wait_until_ready
from meatnose.agent.events import pass_on
from meatnose.errors import MeatnoseError
from meatnose.front_end import SILENT, Event, FrontEnd, Question
from meatnose.link.connection import Connection
from meatnose.link.lines import Line
from meatnose.link.status import (
    MISMATCHES,
    RUNNING_STATES,
    Status,
    describe_fault,
    describe_state,
    describe_trial,
)
from meatnose_firmware import states
from meatnose_firmware.screening.verdict import FAULT, UNSURE
from meatnose_firmware.ui.english import TEXTS
from meatnose_firmware.ui.table import fields

Verdict = dict[str, Any]

_QUIET_S = 2.0
# A press only turns the page, if someone has left the screen on another.
_PRESSES = 4
_PROMPTS = {
    states.INSERT: "Put the sample in, and press Enter",
    states.REMOVE: "Take the sample out, and press Enter",
}


@dataclass(frozen=True)
class MoveSample(Question):
    """The odour or the unit's button may answer first, and the front end may then give None."""

    state: str  # in which the unit waits


@dataclass(frozen=True)
class VerdictGiven(Event):
    verdict: Verdict
    status: Status


def run_test(unit: Connection, front_end: FrontEnd = SILENT, control: str | None = None) -> Verdict:
    """The verdict is reported at once, and returned when the sample is out again.

    `control` is the step of the unit's control that this sample is for.
    """
    status = unit.status()
    check_model(status)
    _follow_prompt(unit, status.state, front_end)
    status = wait_until_ready(unit, front_end, "Then run this command again.")
    verdict = None
    with aborted_if_cancelled(unit):
        for line in _events_of_test(unit, status.test + 1, control, front_end):
            if line.kind == "verdict":
                verdict = line.fields
                front_end.report(VerdictGiven(verdict, unit.status()))
            elif line.kind == "state" and line.fields["state"] in RUNNING_STATES:
                state = line.fields["state"]
                if _follow_prompt(unit, state, front_end):
                    continue
                front_end.note(f"The unit is {describe_state(state)}.")
                if verdict:
                    break
    if not verdict:
        raise MeatnoseError(
            f"No verdict came for test {status.test + 1}: it was stopped, or the cable lost a "
            "line. `meatnose pull` fetches what the unit logged."
        )
    return verdict


def explain(verdict: Mapping[str, Any], status: Status) -> Iterator[str]:
    """What the screen would say below the verdict."""
    if verdict["outcome"] == FAULT:
        yield describe_fault(verdict["reason"], verdict["channel"], status.channels)
    elif verdict["control"]:
        yield from _explain_control(verdict, status)
        return
    elif verdict["outcome"] == UNSURE:
        yield explain_unsure(verdict["reason"])
        if guess := verdict.get("guess"):
            yield f'Only a guess: the nearest class is "{guess}".'
    elif verdict["adulterated"] is not None:
        key = "pork" if verdict["adulterated"] else "no_pork"
        yield " ".join(_page(f"finds_{key}" if verdict["finds"] else key)[2:]) + "."
    if verdict["trial"]:
        cause = f" The model is on trial: {describe_trial(status.trial)}" if status.trial else ""
        yield f"Do not rely on this result.{cause}"
    if status.control_due:
        yield "The day's control is due. Run `meatnose test --control`."


def explain_unsure(reason: str, texts: bytes = TEXTS) -> str:
    """The reason and the advice, from the screen's texts in one language."""
    subject, *advice = _page(reason, texts)
    return f"{subject.capitalize()}. {' '.join(advice)}."


def _explain_control(verdict: Mapping[str, Any], status: Status) -> Iterator[str]:
    if verdict["passed"]:
        yield "The unit is adjusted for today."
    elif verdict["passed"] is False:
        yield f"{_page(verdict['reason'])[0].capitalize()}. Try again with fresh samples."
    if verdict["passed"] is not None and status.trial:
        yield f"The model is on trial: {describe_trial(status.trial)}"


def _page(key: str, texts: bytes = TEXTS) -> list[str]:
    return [each.decode() for each in fields(texts, key)]


def check_model(status: Status) -> None:
    if not status.model:
        raise MeatnoseError(
            "This unit has no model, so it can give no verdict. `meatnose record`, `train` and "
            "`flash --model` give it one."
        )
    if status.mismatch:
        raise MeatnoseError(
            f"The unit's model cannot run: {MISMATCHES[status.mismatch]}. Flash one that was "
            "trained on this unit."
        )


def _follow_prompt(unit: Connection, state: str, front_end: FrontEnd) -> bool:
    if state not in _PROMPTS or front_end.ask(MoveSample(_PROMPTS[state], state)) is None:
        return False
    unit.request("press", state=state)
    return True


def _events_of_test(
    unit: Connection, test: int, control: str | None, front_end: FrontEnd
) -> Iterator[Line]:
    unit.discard_events()
    for _ in range(_PRESSES):
        unit.request("press", state=states.READY, control=control)
        if unit.status().test >= test:
            break
    else:
        raise MeatnoseError("The unit was no longer ready. Run this command again.")
    is_running = True
    while (line := unit.next_event(_QUIET_S if is_running else 0)) or is_running:
        pass_on(line, front_end)
        if not line:
            is_running = unit.status().state in RUNNING_STATES
        elif line.kind == "end":
            return
        else:
            yield line
