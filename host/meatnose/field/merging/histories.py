"""Puts together what two copies know of one test, recording or unit."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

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


def join(
    journal: Journal, subject: Subject, ours: Side, theirs: Side, to_come: Sequence[Change] = ()
) -> Joined:
    """Add their changes to our journal. The entries that result are the same from either side.

    `to_come` are changes that later calls will add. Our index may show them already.
    """
    incoming = [
        *theirs.history,
        *_unlogged(subject, ours, theirs.entries, [*theirs.history, *to_come]),
        *_unlogged(subject, theirs, ours.entries, [*ours.history, *to_come]),
    ]
    history = {change.identity: change for change in ours.history}
    for change in incoming:
        if not (known := history.get(change.identity)):
            history[change.identity] = journal.add_change(_adopted(change, subject), is_merged=True)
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


def _adopted(change: Change, subject: Subject) -> Change:
    """Their change, under our key or name for its subject."""
    which = (subject.key, None if subject.key else subject.recording)
    if (change.key, change.recording) == which:
        return change
    return replace(change, key=which[0], recording=which[1])


def _unlogged(
    subject: Subject, side: Side, other_entries: Entries, other_changes: list[Change]
) -> Iterator[Change]:
    """Changes for the values that came in outside the journal, such as by hand in index.csv.

    They have no time, so a logged entry that conflicts with one stands.
    """
    journalled = standing(subject, side.history).entries
    own = {change.identity for change in side.history}
    news = [change for change in other_changes if change.identity not in own]
    for field, value in side.entries.items():
        if field == "pork_percent" or (field not in journalled and _is_empty(value)):
            continue
        values = {each: side.entries[each] for each in (SHARE if field in SHARE else (field,))}
        if field in journalled:
            is_explained = _holds(journalled, values) or any(
                field in each.new and _holds(each.new, values) for each in news
            )
        elif any(field in each.new for each in news):
            is_explained = has_held(news, field, value)
        else:
            is_explained = _holds(values | other_entries, values)
        if not is_explained:
            # A value that the test has had before may just as well come from an older index.csv.
            seen = [] if has_held(side.history, field, value) else side.history
            yield make_change(subject, dict.fromkeys(values), values, seen, "", can_undo=False)


def _holds(entries: Entries, values: Entries) -> bool:
    return all(agree(field, value, entries[field]) for field, value in values.items())


def _is_empty(value: object) -> bool:
    return value is None or value is False


def _fuller(one: Any, other: Any) -> object:
    """They differ only if one is empty, or in spelling. Any other difference has its change."""
    return max(one, other, key=lambda value: (value is not None, value is not False, str(value)))
