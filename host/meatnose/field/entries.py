"""Entering results. Each change reaches the journal and the test's recording, and can be undone."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from meatnose.dataset import AIR, DatasetEditor, Recording
from meatnose.dataset.frame_file import read_frames
from meatnose.dataset.index import Entry
from meatnose.dataset.names import spelling_key
from meatnose.dataset.unit_names import own_names
from meatnose.errors import MeatnoseError
from meatnose.field.changes import (
    NAME,
    SHARE,
    TRUTH,
    Change,
    Subject,
    make_change,
    now,
    revision_of,
    standing,
)
from meatnose.field.journal import Journal
from meatnose.field.shares import Share, agreed_pork_percent
from meatnose.field.traces import held_entries, own_cells, with_entries
from meatnose.field.unlabelled import UnlabelledTraces
from meatnose.field.verdicts import Entries, Test, VerdictRow, contradicts

# Entries that neither reach a test's recording nor depend on it.
OF_THE_VERDICT_ALONE = ("place", "seller")


class SavedTable(NamedTuple):
    """A table as someone saved it."""

    signature: str
    time: str


@dataclass
class JournalEditor:
    """Changes the journal, the data set's index and its units' names together."""

    path: Path
    journal: Journal
    # A long index is slow to read, and many entries have no need of it.
    open_index: Callable[[], DatasetEditor]

    @cached_property
    def index(self) -> DatasetEditor:
        return self.open_index()

    @cached_property
    def names(self) -> dict[str, str]:
        """The data set's own names for its units. They are saved with the transaction."""
        return own_names(self.path)

    @cached_property
    def unlabelled(self) -> UnlabelledTraces:
        return UnlabelledTraces(self.path, self.index.channels, self.journal)

    def recording_of(self, test: Test) -> Recording | None:
        entry = self.index_entry(test)
        return entry.recording if entry else None

    def index_entry(self, test: Test) -> Entry | None:
        name = Subject.of(test).recording
        return self.index.entries.get(name) if name else None

    def labels_besides(self, test: Test | None) -> list[str]:
        return [share.label for share in self._shares_besides(test) if share.label]

    def enter(
        self, test: Test, entries: Entries, replace: bool = False, sheet: SavedTable | None = None
    ) -> Change | None:
        """Enter fields of a verdict, or any fields of a recording. None means that all was so.

        Only with `replace` does this change a label that was recorded for training.
        """
        test = self._current(test)
        if entries.get("label") and isinstance(test, VerdictRow):
            self.move_into_index(test)
        entry = None if entries.keys() <= set(OF_THE_VERDICT_ALONE) else self.index_entry(test)
        new = self._reconcile(held_entries(_row(test), entry), entries, test)
        given = test.label if isinstance(test, VerdictRow) else None
        kept = entry.recording.label if entry else None
        if kept not in (None, given, new.get("label", kept)) and not replace:
            raise MeatnoseError(
                f"Test {test.test} was recorded for training as {kept}. Check the test's number. "
                "To change that label all the same, run `meatnose label` with --replace."
            )
        return self._apply(test, entry, new, sheet=sheet)

    def undo(self, change: Change) -> Change | None:
        test = self._find(change.subject)
        entry = self.index_entry(test)
        held, subject = held_entries(_row(test), entry), Subject.of(test)
        # The index is saved first, so after a kill it may be ahead of the journal.
        journalled = held | standing(subject, self.journal.history(subject)).entries
        restored = held | change.old
        is_latest = all(
            value == held.get(field)
            or (value, change.old[field]) == (journalled.get(field), held.get(field))
            for field, value in change.new.items()
        )
        if not is_latest or contradicts(restored.get("result"), restored.get("pork_percent")):
            raise MeatnoseError(
                f"{subject.in_words(self.names)} has changed again since change {change.number}. "
                "Undo the later change first."
            )
        self.journal.mark_undone(change)
        return self._apply(test, entry, change.old, can_undo=False)

    def name_unit(self, identity: str, name: str | None, time: str | None = None) -> None:
        """The change is kept so that a merge knows the newer of two names. It has no undo."""
        subject, old = Subject(identity), self.names.pop(identity, None)
        history = self.journal.history(subject)
        if name:
            self.names[identity] = name
        if name != old or standing(subject, history).conflicts:
            time = now() if time is None else time
            change = make_change(subject, {NAME: old}, {NAME: name}, history, time, can_undo=False)
            self.journal.add_change(change)

    def accept_conflicts(self) -> None:
        """Enter again each value that stands in a conflict, which ends the conflict."""
        for conflict in self.journal.conflicts():
            subject = conflict.subject
            if subject.key or self.index.find(subject.recording):
                test = self._find(subject)
                self._apply(test, self.index_entry(test), {conflict.field: conflict.kept})
            elif subject.unit and not subject.recording:
                self.name_unit(subject.unit, conflict.kept)

    def move_into_index(self, row: VerdictRow) -> None:
        if not self.recording_of(row) and (waiting := self.unlabelled.locate(row.recording)):
            trace, file = waiting
            read_frames(file, len(self.index.channels))  # A damaged file must not get in.
            self.index.add_stored(with_entries(trace, row.entries()), file, {})

    def write_to_index(self, entry: Entry, entries: Entries) -> None:
        self.index.update(with_entries(entry.recording, entries), own_cells(entry, entries))

    def shares(self) -> list[Share]:
        """Each label and share of pork that a recording or a verdict has."""
        return list(+self._shares)

    def forget_shares(self) -> None:
        """For a caller that has changed labels by other means than `enter`."""
        vars(self).pop("_shares", None)

    def _current(self, test: Test) -> Test:
        """A pulled trace has one history with its verdict."""
        if isinstance(test, Recording):
            return self.journal.verdict_of(test) or self.index.find(test.name) or test
        return self.journal.row(test.key) or test

    def _find(self, subject: Subject) -> Test:
        test = self.journal.row(subject.key) if subject.key else self.index.find(subject.recording)
        if not test:
            raise MeatnoseError(f"The recording {subject.recording!r} has left the data set.")
        return self._current(test)

    @cached_property
    def _shares(self) -> Counter[Share]:
        """How many recordings and verdicts have each label and share."""
        shares = Counter(map(_share, self.index.dataset.recordings))
        for label, percent, count in self.journal.label_counts():
            shares[Share(label, percent)] += count
        return shares

    def _shares_besides(self, test: Test | None) -> Counter[Share]:
        """A test's own label and share do not stand in the way of correcting them."""
        own = (_row(test), self.recording_of(test)) if test else ()
        return self._shares - Counter(_share(each) for each in own if each)

    def _reconcile(self, old: Entries, entries: Entries, test: Test) -> Entries:
        """Add the label's share, and take away an earlier entry that says the opposite."""
        new = dict(entries)
        if new.keys() & SHARE:
            label, stated = new.get("label", old["label"]), new.get("pork_percent")
            if label is None and stated is not None:
                raise MeatnoseError("A share of pork needs a label.")
            new |= self._agreed(label, stated, test)._asdict()
        result, percent = ((old | new).get(field) for field in ("result", "pork_percent"))
        if contradicts(result, percent):
            if "result" in new and "label" in new:
                raise MeatnoseError(
                    f"The label {new['label']} stands for {percent} % pork, "
                    f"so its result cannot be {result}."
                )
            if new.keys() & {"result", "label"}:
                new |= dict.fromkeys(SHARE) if "result" in new else {"result": None}
        return new

    def _agreed(self, label: str | None, stated: int | None, test: Test) -> Share:
        if label is None:
            return Share(None, None)
        others = self._shares_besides(test)
        known = (AIR, *(each.label for each in others if each.label))
        label = next((each for each in known if spelling_key(each) == spelling_key(label)), label)
        earlier = +self._shares if stated is None else others
        return Share(label, agreed_pork_percent(label, stated, earlier))

    def _apply(
        self,
        test: Test,
        entry: Entry | None,
        entries: Entries,
        can_undo: bool = True,
        sheet: SavedTable | None = None,
    ) -> Change | None:
        row, subject = _row(test), Subject.of(test)
        old, history = held_entries(row, entry), self.journal.history(subject)
        journalled, conflicts = standing(subject, history)
        disputed = {each.field for each in conflicts}
        stored = old | journalled | (row.entries() if row else {})
        new = {
            field: value
            for field, value in entries.items()
            if value != old.get(field) or value != stored.get(field) or field in disputed
        }
        if disputed.intersection(TRUTH) and entries.keys() & TRUTH:
            # A label and a result can overrule each other, so their conflict ends for both.
            new |= {field: (old | entries)[field] for field in TRUTH if field in old}
        if not new:
            return None
        if new.keys() & SHARE:
            new |= {field: (old | new)[field] for field in SHARE}
            holders = [each for each in (row, entry and entry.recording) if each]
            self._shares.subtract(map(_share, holders))
            self._shares[Share(new["label"], new["pork_percent"])] += len(holders)
        before = {field: old.get(field) for field in new}
        signature, time = sheet or (None, now())
        change = make_change(subject, before, new, history, time, can_undo, signature)
        change = self.journal.add_change(change)
        if entry:
            self.write_to_index(entry, new)
        if row:
            row = row.with_entries(new)
            row.revision = revision_of([*history, change])
            self.journal.update(row)
        return change


def _row(test: Test | None) -> VerdictRow | None:
    return test if isinstance(test, VerdictRow) else None


def _share(test: Test) -> Share:
    return Share(test.label, test.pork_percent)
