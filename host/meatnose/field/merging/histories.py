"""Puts together what two copies know of one test, recording or unit."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from meatnose.field.changes import (
    SHARE,
    Change,
    Conflict,
    Subject,
    agree,
    has_held,
    make_change,
    standing,
)
from meatnose.field.journal import Journal
from meatnose.field.verdicts import Entries


class Side(NamedTuple):
    history: list[Change]
    entries: Entries  # as they stand there. A field that is not among them is not known.


class Joined(NamedTuple):
    history: list[Change]
    entries: Entries
    added: int  # changes
    conflicts: list[Conflict]


def join(journal: Journal, subject: Subject, ours: Side, theirs: Side) -> Joined:
    """Add their changes to our journal. The entries that result are the same from either side."""
    logged = ours.history + theirs.history
    incoming = [
        *theirs.history,
        *_unlogged(subject, ours, theirs, logged),
        *_unlogged(subject, theirs, ours, logged),
    ]
    history = {change.identity: change for change in ours.history}
    for change in incoming:
        if not (known := history.get(change.identity)):
            history[change.identity] = journal.add_change(adopted(change, subject), is_merged=True)
        elif known.can_undo and not change.can_undo:
            journal.mark_undone(known)
    changes = list(history.values())
    entries, conflicts = standing(subject, changes)
    if conflicts:
        journal.mark_disputed(changes[-1])
    held = {
        field: _fuller(ours.entries.get(field), theirs.entries.get(field))
        for field in ours.entries | theirs.entries
    }
    return Joined(changes, held | entries, len(changes) - len(ours.history), conflicts)


def adopted(change: Change, subject: Subject) -> Change:
    """Their change, under our key or name for its subject."""
    which = (subject.key, None if subject.key else subject.recording)
    if (change.key, change.recording) == which:
        return change
    return replace(change, key=which[0], recording=which[1])


def _unlogged(subject: Subject, side: Side, other: Side, logged: list[Change]) -> Iterator[Change]:
    """Changes for the values that came in outside the journal, such as by hand in index.csv.

    They have no time, so a logged entry that conflicts with one stands.
    """
    journalled = standing(subject, side.history).entries
    for field, value in side.entries.items():
        fields = SHARE if field in SHARE else (field,)
        if field != fields[0]:
            continue
        values = {each: side.entries[each] for each in fields}
        if field in journalled:
            if all(agree(each, values[each], journalled[each]) for each in fields):
                continue
            # A value that it had before may just as well come from an older index.csv.
            seen = [] if has_held(side.history, field, value) else side.history
        elif _is_empty(value):
            continue
        elif any(field in change.new for change in logged):
            if has_held(logged, field, value):
                continue
            seen = []
        elif all(other.entries.get(each, values[each]) == values[each] for each in fields):
            continue
        else:
            seen = []
        yield make_change(subject, dict.fromkeys(fields), values, seen, time="", can_undo=False)


def _is_empty(value: object) -> bool:
    return value is None or value is False


def _fuller(one: object, other: object) -> object:
    return other if one is None else one
