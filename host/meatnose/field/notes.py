"""What a person is told when the journal has taken something in, or could not."""

from collections.abc import Sequence
from pathlib import Path

from meatnose.command_line import command_line
from meatnose.dataset import AIR
from meatnose.dataset.unit_names import unit_names
from meatnose.field.catching_up import CaughtUp
from meatnose.field.changes import Change, describe
from meatnose.field.gaps import Gap, list_numbers
from meatnose.field.history import HISTORY_FOLDER
from meatnose.field.intake import Intake
from meatnose.field.journal import JOURNAL_FILE, Journal
from meatnose.field.strays import unmerged_strays
from meatnose.field.table import TABLE_FILE
from meatnose.field.verdicts import OWN
from meatnose.front_end import FrontEnd

_MOST_NOTES = 20  # of one kind


def tell_caught_up(path: Path, done: CaughtUp, kept: Path | None, front_end: FrontEnd) -> None:
    """`kept` is a copy of a table that could not be taken in whole."""
    journal, history = path / JOURNAL_FILE, path / HISTORY_FOLDER
    if done.was_lost and done.is_migrated:
        front_end.note(
            f"{journal} was missing, and has been built again from {TABLE_FILE}: verdicts "
            f"{done.intake.restored}. It lacks the earlier changes and the units' states. If you "
            "have a copy of it, `meatnose merge` brings those back."
        )
    elif done.was_lost:
        front_end.note(
            f"{journal} was missing, and has been built again from {history}: "
            f"verdicts {done.verdicts}, entries {done.entries}."
        )
    elif done.verdicts or done.entries:
        front_end.note(
            f"The journal lacked part of {history}, as it does after a sync, a copy over the "
            f"folder or a restore. Merged in: verdicts {done.verdicts}, entries {done.entries}."
        )
    if done.conflicts:
        front_end.note(
            f"Entries that two copies disagree on: {done.conflicts}. The later of each stands. "
            f"To see them, run: {_merge_command(path)}"
        )
    tell_each(done.unread, front_end)
    if done.intake.restored and not done.is_migrated:
        front_end.note(
            f"{path / TABLE_FILE} had verdicts that the journal lacked, and they have been added: "
            f"{done.intake.restored}. If they come from another copy of the data set, "
            "`meatnose merge` brings their traces and changes too."
        )
    tell_intake(path, path / TABLE_FILE, done.intake, front_end)
    if done.intake.missing or done.intake.outdated:
        front_end.note(
            f"{path / TABLE_FILE} was an older or partial copy. Put back from the journal: "
            f"verdicts {done.intake.missing}, entries {done.intake.outdated}."
        )
    if kept:
        front_end.note(
            f"The table as you saved it is now {kept}. "
            f"Mend it, and save it over {path / TABLE_FILE}."
        )


def tell_intake(path: Path, table: Path, intake: Intake, front_end: FrontEnd) -> None:
    if intake.changes:
        first, last = intake.changes[0].number, intake.changes[-1].number
        numbers = f"change {first}" if first == last else f"changes {first} to {last}"
        front_end.note(f"Rows taken in from {table}: {len(intake.changes)} ({numbers}).")
    tell_contradictions(path, intake.changes, front_end)
    unknown = {
        each.new["label"]
        for each in intake.changes
        if each.new.get("label") not in (None, AIR) and each.new["pork_percent"] is None
    }
    tell_each(
        [f"The share of pork in {label} is NOT KNOWN." for label in sorted(unknown)], front_end
    )
    tell_each(intake.remarks, front_end)
    tell_each([f"NOT TAKEN IN. {problem}" for problem in intake.problems], front_end)


def tell_contradictions(path: Path, changes: Sequence[Change], front_end: FrontEnd) -> None:
    names = unit_names(path)
    lines = [
        f"{describe(each, names)} "
        f"To take that back, run `meatnose undo` with --change {each.number}."
        for each in changes
        if any(not field.startswith(OWN) for field in each.contradicted)
    ]
    tell_each(lines, front_end)


def tell_of_strays(path: Path, journal: Journal | None, front_end: FrontEnd) -> None:
    if strays := unmerged_strays(path, journal):
        front_end.note(
            f"{path} holds what may be a sync tool's conflicted copy: "
            f"{', '.join(each.name for each in strays)}. To fold it in, run: {_merge_command(path)}"
        )


def tell_of_gaps(path: Path, unit: str, gaps: Sequence[Gap], front_end: FrontEnd) -> None:
    if unsaved := [gap for gap in gaps if gap.is_unsaved]:
        front_end.note(
            f"The log of unit {unit} was full. Tests NOT SAVED: {sum(gap.size for gap in unsaved)} "
            f"(test {list_numbers(unsaved)}). Only the paper forms have them. Pull it more often."
        )
    if absent := [gap for gap in gaps if not gap.is_unsaved]:
        front_end.note(
            f"Tests of unit {unit} that are missing from {path}: {sum(gap.size for gap in absent)} "
            f"(test {list_numbers(absent)}). If another computer has pulled them, fold its folder "
            "in with `meatnose merge`. If they were recorded for training, all is well."
        )


def tell_each(lines: Sequence[str], front_end: FrontEnd) -> None:
    for line in lines[:_MOST_NOTES]:
        front_end.note(line)
    if len(lines) > _MOST_NOTES:
        front_end.note(f"There are {len(lines) - _MOST_NOTES:,} more like these.")


def _merge_command(path: Path) -> str:
    return command_line("merge", "--out", path)
