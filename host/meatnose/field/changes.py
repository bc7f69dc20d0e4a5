"""The changes to what is known of a test, and which of them stand.

Each change names the changes that it replaces. So when the histories of two copies are put
together, a correction can be told from two entries that were made without knowing of each other.
Those two are a conflict, and the later one stands. The usual name is a multi-value register.
"""

import hashlib
import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from meatnose.dataset import Recording
from meatnose.dataset.names import spelling_key
from meatnose.field.verdicts import OWN, OWN_IN_INDEX, Entries, Test, contradicts

SHARE = ("label", "pork_percent")  # These two always change together.
TRUTH = (*SHARE, "result")
NAME = "name"  # the one entry that a unit has
_IN_ANY_SPELLING = ("label", "place", "seller")


class Subject(NamedTuple):
    """What a history is about: a verdict and its trace, a recording alone, or else a unit."""

    unit: str | None
    test: int | None = None
    key: str | None = None
    recording: str | None = None

    @classmethod
    def of(cls, test: Test) -> "Subject":
        if isinstance(test, Recording):
            return cls(test.unit, test.test, None, test.name)
        return cls(test.unit, test.test, test.key, test.recording)

    def in_words(self, names: dict[str, str]) -> str:
        unit = names.get(self.unit or "", self.unit)
        if self.recording and not self.key and (self.test is None or not unit):
            return f"Recording {self.recording!r}"
        return f"Unit {self.unit}" if self.test is None else f"Test {self.test} of unit {unit}"


@dataclass(frozen=True)
class Change:
    number: int  # in this copy of the data set
    time: str  # "" for a value that was put in outside the journal, at an unknown time
    unit: str | None
    test: int | None
    key: str | None  # of a verdict
    recording: str | None  # or else the name of a recording
    old: Entries
    new: Entries
    can_undo: bool
    identity: str  # the same in every copy
    replaces: tuple[str, ...]  # identities
    # The signature of the table that it was typed in. It is "" if that is not known, and None
    # for a change that a command made.
    sheet: str | None

    @property
    def subject(self) -> Subject:
        return Subject(self.unit, self.test, self.key, self.recording)

    @property
    def timestamp(self) -> float:
        return datetime.fromisoformat(self.time).timestamp() if self.time else 0

    @property
    def contradicted(self) -> list[str]:
        """The fields that had another value."""
        return [field for field, value in self.old.items() if value not in (None, self.new[field])]


@dataclass(frozen=True)
class Conflict:
    """Two copies gave a field different values. It lasts until someone enters that field again."""

    subject: Subject
    field: str
    kept: Any
    overruled: Any

    def as_json(self) -> dict[str, Any]:
        values = {"field": self.field, "kept": self.kept, "overruled": self.overruled}
        return self.subject._asdict() | values


class Standing(NamedTuple):
    entries: Entries
    conflicts: list[Conflict]


def now() -> str:
    return as_time(datetime.now())


def as_time(moment: datetime) -> str:
    return moment.astimezone().isoformat(" ", "milliseconds")


def make_change(
    subject: Subject,
    old: Entries,
    new: Entries,
    seen: Sequence[Change],
    time: str,
    can_undo: bool = True,
    sheet: str | None = None,
) -> Change:
    """A change that replaces what the history `seen` says of its fields. It has no number yet."""
    latest = _unreplaced(seen)
    replaces = tuple(sorted({each.identity for field in new for each in latest.get(field, ())}))
    content = json.dumps([time, sorted(new.items()), replaces])
    identity = hashlib.sha256(content.encode()).hexdigest()[:16]
    unit, test, key, recording = subject
    which = (key, None if key else recording)
    return Change(0, time, unit, test, *which, old, new, can_undo, identity, replaces, sheet)


def standing(subject: Subject, history: Sequence[Change]) -> Standing:
    """The entries that a history comes to. The order of its changes makes no difference."""
    latest = _unreplaced(history)
    entries = {field: changes[-1].new[field] for field, changes in latest.items()}
    overruled = [
        (field, each.new[field]) for field, changes in latest.items() for each in changes[:-1]
    ]
    if contradicts(entries.get("result"), entries.get("pork_percent")):
        result_is_later = _lateness(latest["result"][-1]) > _lateness(latest["pork_percent"][-1])
        for field in SHARE if result_is_later else ("result",):
            overruled.append((field, entries.get(field)))
            entries[field] = None
    differing = {
        (field, repr(value)): value
        for field, value in overruled
        if not agree(field, value, entries[field])
    }
    has_other_label = any(field == "label" for field, _ in differing)
    conflicts = [
        Conflict(subject, field, entries[field], value)
        for (field, _), value in sorted(differing.items())
        if not (field == "pork_percent" and has_other_label)
    ]
    return Standing(entries, conflicts)


def agree(field: str, one: object, other: object) -> bool:
    if field in _IN_ANY_SPELLING and isinstance(one, str) and isinstance(other, str):
        return spelling_key(one) == spelling_key(other)
    return one == other


def has_held(history: Iterable[Change], field: str, value: object) -> bool:
    return any(
        agree(field, value, values[field])
        for change in history
        for values in (change.old, change.new)
        if field in values
    )


def revision_of(history: Iterable[Change]) -> int:
    """A number for a history. It is 0 for an empty one, and the same in every copy."""
    return zlib.crc32("".join(sorted(each.identity for each in history)).encode())


def changes_since(history: Sequence[Change], revision: int | None) -> Sequence[Change]:
    """Those that a row of this revision has not seen. If it is unknown, that may be all."""
    for count in range(len(history), 0, -1):
        # In a table of version 2, the revision was the number of the latest change.
        if revision in (revision_of(history[:count]), history[count - 1].number):
            return history[count:]
    return history


def describe(change: Change, names: dict[str, str]) -> str:
    """The entries that a change contradicts, or else those that it makes."""
    if change.new.keys() == {"left_out"}:
        now = "is left out of training" if change.new["left_out"] else "trains again"
        return f"{change.subject.in_words(names)} {now}."
    parts = [
        f"{show_field(field)} was {change.old[field]} until now, and is {_shown(change.new[field])}"
        for field in change.contradicted
    ] or [
        f"{show_field(field)} is {value}"
        for field, value in change.new.items()
        if value is not None
    ]
    return f"{change.subject.in_words(names)}: {'; '.join(parts) or 'the empty entry stands'}."


def describe_conflict(conflict: Conflict, names: dict[str, str]) -> str:
    return (
        f"{conflict.subject.in_words(names)}: {show_field(conflict.field)} is now "
        f"{_shown(conflict.kept)}, but one copy had {_shown(conflict.overruled)}."
    )


def show_field(field: str) -> str:
    return field.removeprefix(OWN).removeprefix(OWN_IN_INDEX)


def _shown(value: object) -> object:
    return "empty" if value is None else value


def _unreplaced(history: Sequence[Change]) -> dict[str, list[Change]]:
    """For each field, the changes that no other has replaced, with the latest last."""
    replaced = {
        (identity, field) for each in history for identity in each.replaces for field in each.new
    }
    latest = defaultdict(list)
    for change in sorted(history, key=_lateness) if len(history) > 1 else history:
        for field in change.new:
            if (change.identity, field) not in replaced:
                latest[field].append(change)
    return latest


def _lateness(change: Change) -> tuple[float, str]:
    return change.timestamp, change.identity
