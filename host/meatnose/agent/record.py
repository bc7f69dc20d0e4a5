"""A guided recording day."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from meatnose.agent.capture import Capture, SpoiltError, capture, wait_until_ready
from meatnose.agent.day import Day, DayPlan, plan_day
from meatnose.agent.plan import Turn
from meatnose.dataset import AIR, edit_dataset, load_dataset
from meatnose.dataset.counts import as_recording
from meatnose.dataset.unit_names import show_unit
from meatnose.errors import MeatnoseError, explain
from meatnose.files.held import save_once_closed
from meatnose.front_end import SILENT, Event, FrontEnd, Question
from meatnose.link.connection import Connection

_UNATTENDED_TRIES = 3


class _StoppedError(Exception):
    """The technician has had enough for now."""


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
    """The empty answer starts it, s skips it, and q stops for now."""

    turn: Turn
    spoilt: str | None  # why the last try was not saved


@dataclass(frozen=True)
class SaveAgain(Question):
    """The empty answer tries again, and q gives the recording up."""

    trouble: str


def record(unit: Connection, out: Path, day: Day, front_end: FrontEnd = SILENT) -> None:
    """Record what the day still lacks. Each recording is on disk before the next one starts."""
    planned = plan_day(out, unit.status(), day)
    _prepare(out, planned)
    _announce(out, planned, front_end)
    try:
        for turn in planned.remaining:
            place = f"[{planned.turns.index(turn) + 1}/{len(planned.turns)}]"
            if captured := _take(unit, turn, planned.day, place, front_end):
                _save(partial(_store, out, planned, turn, captured), planned.day, front_end)
                front_end.report(TurnSaved(turn))
                front_end.note(f"{place} Saved as test {captured.begin['test']}.")
    except _StoppedError:
        front_end.note("Stopped. Run the same command to go on.")
        return
    front_end.note(planned.next_step(load_dataset(out).recordings))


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


def _take(
    unit: Connection, turn: Turn, day: Day, place: str, front_end: FrontEnd
) -> Capture | None:
    """None if the technician skips this specimen."""
    what = "the empty chamber" if turn.label == AIR else f"{turn.label}, piece {turn.piece}"
    others = "s skips it; q stops for now"
    question = StartTurn(f"{place} Next is {what}. Enter starts; {others}", turn, None)
    tries = 0
    while True:
        status = wait_until_ready(unit, front_end)
        if not day.prompts:
            front_end.note(f"{place} Recording {what}.")
        elif not _agrees(question, front_end):
            return None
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
            question = StartTurn(f"{place} Enter retakes {what}; {others}", turn, str(spoilt))


def _agrees(question: StartTurn, front_end: FrontEnd) -> bool:
    while True:
        answer = front_end.ask(question)
        if answer is None:
            raise MeatnoseError("There is no one to answer the prompts. In a script, give --yes.")
        if answer == "q":
            raise _StoppedError
        if answer in ("", "y", "s"):
            return answer != "s"


def _save(store: Callable[[], None], day: Day, front_end: FrontEnd) -> None:
    """A recording takes minutes, so it is kept in hand while someone makes room on the disk."""
    while True:
        try:
            save_once_closed(store, front_end)
            return
        except OSError as error:
            trouble = explain(error)
            question = SaveAgain(f"Not saved. {trouble}. Enter tries again; q gives up", trouble)
            if not day.prompts or front_end.ask(question) in (None, "q"):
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
