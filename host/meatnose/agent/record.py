"""A guided recording day."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from meatnose.agent.capture import Capture, SpoiltError, capture, wait_until_ready
from meatnose.agent.day import Day, DayPlan, next_take, plan_day
from meatnose.agent.plan import Turn
from meatnose.dataset import AIR, edit_dataset, load_dataset
from meatnose.dataset.counts import as_recording
from meatnose.dataset.unit_names import show_unit
from meatnose.errors import MeatnoseError, explain
from meatnose.field.review import change_recordings
from meatnose.files.held import save_once_closed
from meatnose.front_end import SILENT, Event, FrontEnd, Question
from meatnose.link.connection import Connection

_UNATTENDED_TRIES = 3
_START, _SKIP, _RETAKE, _STOP = "", "s", "r", "q"


@dataclass(frozen=True)
class DayPlanned(Event):
    plan: DayPlan


@dataclass(frozen=True)
class TurnBegan(Event):
    turn: Turn


@dataclass(frozen=True)
class TurnSaved(Event):
    turn: Turn


@dataclass(frozen=True)
class StartTurn(Question):
    """The empty answer starts it, s skips it, r retakes the last one, and q stops for now."""

    turn: Turn
    spoilt: str | None  # why the last try was not saved
    last_saved: Turn | None


@dataclass(frozen=True)
class SaveAgain(Question):
    """The empty answer tries again, and q gives the recording up."""

    trouble: str


def record(unit: Connection, out: Path, day: Day, front_end: FrontEnd = SILENT) -> None:
    """Record what the day still lacks. Each recording is on disk before the next one starts."""
    planned = plan_day(out, unit.status(), day)
    _prepare(out, planned)
    _announce(out, planned, front_end)
    waiting, saved = deque(planned.remaining), None
    while waiting:
        turn = waiting[0]
        place = f"[{planned.turns.index(turn) + 1}/{len(planned.turns)}]"
        taken = _take(unit, turn, place, saved, planned.day, front_end)
        if taken == _STOP:
            front_end.note("Stopped. Run the same command to go on.")
            return
        if taken == _RETAKE and saved:
            waiting.appendleft(_leave_out(out, planned, saved, front_end))
            saved = None
            continue
        waiting.popleft()
        if isinstance(taken, Capture):
            _save(partial(_store, out, planned, turn, taken), planned.day, front_end)
            saved = turn
            front_end.report(TurnSaved(turn))
            front_end.note(f"{place} Saved as test {taken.begin['test']}.")
    front_end.note(planned.next_step(load_dataset(out).recordings))


def _leave_out(out: Path, planned: DayPlan, saved: Turn, front_end: FrontEnd) -> Turn:
    """Returns the same turn, to be taken again."""
    change_recordings(out, [saved.name], left_out=True, front_end=front_end)
    front_end.note(f"The recording of {_what(saved)} is left out. `meatnose undo` puts it back.")
    stored = {each.name: each for each in load_dataset(out).recordings}
    again = next_take(planned.turns[planned.turns.index(saved)], stored)
    assert again
    return again


def _prepare(out: Path, planned: DayPlan) -> None:
    """Check the data set's channels, and give its earlier recordings the shares now known."""
    with edit_dataset(out, planned.status.channels, unit_counts=True) as editor:
        for recording in editor.dataset.recordings:
            share = planned.shares.get(recording.label or "")
            if recording.pork_percent is None and share is not None:
                editor.update(replace(recording, pork_percent=share))


def _announce(out: Path, planned: DayPlan, front_end: FrontEnd) -> None:
    front_end.report(DayPlanned(planned))
    note, status = front_end.note, planned.status
    if planned.calibration:
        note(f"Today takes the {'references' if planned.purpose else 'check'}.")
    kind = "simulated unit" if status.simulated else "unit"
    note(f"Day {planned.day.name} on {kind} {show_unit(out, status.unit)}:")
    for label, count in planned.counts.items():
        share = planned.shares.get(label)
        if label == AIR:
            meaning = "empty chamber"
        elif share is None:
            meaning = "share of pork NOT KNOWN: state it with --pork, or train with --clean"
        else:
            meaning = f"{share} % pork"
        note(f"  {count} x {label} ({meaning})")
    if planned.remaining:
        note(
            f"{len(planned.remaining)} of {len(planned.turns)} to go, which takes at least "
            f"{planned.minutes:.0f} minutes."
        )
    else:
        note("All of these are recorded. To add more, raise --specimens or name another --day.")


def _what(turn: Turn) -> str:
    return "the empty chamber" if turn.label == AIR else f"{turn.label}, piece {turn.piece}"


def _take(
    unit: Connection, turn: Turn, place: str, last_saved: Turn | None, day: Day, front_end: FrontEnd
) -> Capture | str:
    """The recording, or the answer that the technician gave in place of starting it."""
    retake = "r retakes the last one; " if last_saved else ""
    others = f"s skips it; {retake}q stops for now"
    text = f"{place} Next is {_what(turn)}. Enter starts; {others}"
    question, tries = StartTurn(text, turn, None, last_saved), 0
    while True:
        status = wait_until_ready(unit, front_end)
        if not day.prompts:
            front_end.note(f"{place} Recording {_what(turn)}.")
        elif (answer := _answer(question, front_end)) != _START:
            return answer
        front_end.report(TurnBegan(turn))
        try:
            return capture(unit, status, turn, day.name, front_end)
        except SpoiltError as spoilt:
            tries += 1
            if not day.prompts and tries == _UNATTENDED_TRIES:
                raise MeatnoseError(
                    f"{spoilt} Gave up after {tries} tries; run this command again to go on."
                ) from None
            front_end.note(f"{place} Not saved. {spoilt}")
            # Here r could be meant for the spoilt try, so it must not undo a good one.
            text = f"{place} Enter retakes {_what(turn)}; s skips it; q stops for now"
            question = StartTurn(text, turn, str(spoilt), None)


def _answer(question: StartTurn, front_end: FrontEnd) -> str:
    while True:
        answer = front_end.ask(question)
        if answer is None:
            raise MeatnoseError("There is no one to answer the prompts. In a script, give --yes.")
        if answer == "y":
            return _START
        if answer in (_START, _SKIP, _STOP) or (answer == _RETAKE and question.last_saved):
            return answer


def _save(store: Callable[[], None], day: Day, front_end: FrontEnd) -> None:
    """A recording takes minutes, so it is kept in hand while someone makes room on the disk."""
    while True:
        try:
            save_once_closed(store, front_end)
            return
        except OSError as error:
            trouble = explain(error)
            question = SaveAgain(f"Not saved. {trouble}. Enter tries again; q gives up", trouble)
            if not day.prompts or front_end.ask(question) in (None, _STOP):
                raise


def _store(out: Path, planned: DayPlan, turn: Turn, captured: Capture) -> None:
    status = planned.status
    recording, frames = as_recording(turn.name, captured.counts, status.timing, captured.begin)
    recording = replace(
        recording,
        label=turn.label,
        specimen=turn.specimen,
        day=planned.day.name,
        pork_percent=planned.shares.get(turn.label),
        unit=status.unit,
        test=captured.begin["test"],
        recorded_at=captured.began_at,
        protocol=status.protocol,
        simulated=status.simulated,
        purpose=planned.purpose,
    )
    with edit_dataset(out, status.channels, unit_counts=True) as editor:
        editor.add(recording, frames)
