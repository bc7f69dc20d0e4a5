"""Entering results. Each change reaches the journal and the test's recording, and can be undone."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from meatnose.dataset import AIR, DatasetEditor, Recording
from meatnose.dataset.names import clean_name, spelling_key
from meatnose.errors import MeatnoseError
from meatnose.field.journal import Change, Journal
from meatnose.field.shares import Share, agreed_pork_percent
from meatnose.field.traces import RECORDED, with_entries
from meatnose.field.unlabelled import UnlabelledTraces
from meatnose.field.verdicts import NEGATIVE, OWN, POSITIVE, Entries, Test, VerdictRow

_RESULTS = dict.fromkeys((POSITIVE, "positif", "pos"), POSITIVE) | dict.fromkeys(
    (NEGATIVE, "negatif", "neg"), NEGATIVE
)
_LONGEST_NOTE = 10_000


def parse_entry(field: str, text: str) -> str | int | None:
    """A field's value as it is stored. Blank text stands for none."""
    if not text.strip():
        return None
    if field == "result":
        if spelling_key(text) not in _RESULTS:
            raise MeatnoseError(f"A result is {POSITIVE} or {NEGATIVE}, not {text!r}.")
        return _RESULTS[spelling_key(text)]
    if field == "pork_percent":
        if not (whole := re.fullmatch(r"\s*(100|[0-9]{1,2})([.,]0{1,2})?\s*%?\s*", text)):
            raise MeatnoseError(f"A share of pork is a whole number up to 100, not {text!r}.")
        return int(whole[1])
    if field == "note":
        if len(text) > _LONGEST_NOTE:
            raise MeatnoseError(f"A note has at most {_LONGEST_NOTE:,} characters.")
        return text.encode(errors="backslashreplace").decode()
    if field in ("place", "seller"):
        text = " ".join(text.split())
    return text if field.startswith(OWN) else clean_name(text, field)


def describe(change: Change, unit: str) -> str:
    """The entries that a change contradicts, or else those that it makes."""
    parts = [
        f"{field.removeprefix(OWN)} was {change.old[field]} until now, and is "
        f"{'empty' if change.new[field] is None else change.new[field]}"
        for field in change.contradicted
    ] or [
        f"{field.removeprefix(OWN)} is {value}"
        for field, value in change.new.items()
        if value is not None
    ]
    return f"Test {change.test} of unit {unit}: {'; '.join(parts)}."


@dataclass
class JournalEditor:
    """Changes the journal and the data set's index together."""

    path: Path
    journal: Journal
    # A long index is slow to read, and many entries have no need of it.
    open_index: Callable[[], DatasetEditor]

    @cached_property
    def index(self) -> DatasetEditor:
        return self.open_index()

    @cached_property
    def unlabelled(self) -> UnlabelledTraces:
        return UnlabelledTraces(self.path, self.index.dataset.channels, self.journal)

    def recording_of(self, test: Test) -> Recording | None:
        name = test.name if isinstance(test, Recording) else test.recording
        return self.index.find(name) if name else None

    def labels_besides(self, test: Test) -> list[str]:
        return [share.label for share in self._shares_besides(test) if share.label]

    def enter(self, test: Test, entries: Entries, replace: bool = False) -> Change | None:
        """Only with `replace` does this change a label that no entry gave. None if all is so."""
        if entries.get("label") and isinstance(test, VerdictRow):
            self._move_into_index(test)
        recording = self.recording_of(test) if entries.keys() & {*RECORDED, "result"} else None
        old = _entries(test, recording)
        new = self._reconcile(old, entries, test)
        given = test.label if isinstance(test, VerdictRow) else None
        kept = recording.label if recording else None
        if kept not in (None, given, new.get("label", kept)) and not replace:
            raise MeatnoseError(
                f"Test {test.test} was recorded for training as {kept}. Check the test's number. "
                "To change that label all the same, run `meatnose label` with --replace."
            )
        return self._apply(test, recording, new, can_undo=True)

    def undo(self, change: Change) -> Change | None:
        test = self.journal.row(change.key) if change.key else self.index.find(change.recording)
        if not test:
            raise MeatnoseError(f"The recording {change.recording!r} has left the data set.")
        recording = self.recording_of(test)
        now = _entries(test, recording)
        if any(now.get(field) != value for field, value in change.new.items()):
            raise MeatnoseError(
                f"Test {change.test} has changed again since change {change.number}. "
                "Undo the later change first."
            )
        self.journal.mark_undone(change)
        return self._apply(test, recording, change.old, can_undo=False)

    def _move_into_index(self, row: VerdictRow) -> None:
        if not self.recording_of(row) and (waiting := self.unlabelled.find(row.recording)):
            self.index.add(with_entries(waiting[0], row.entries()), waiting[1])

    @cached_property
    def _shares(self) -> Counter[Share]:
        """How many recordings and verdicts have each label and share."""
        shares = Counter(map(_share, self.index.dataset.recordings))
        for label, percent, count in self.journal.label_counts():
            shares[Share(label, percent)] += count
        return shares

    def _shares_besides(self, test: Test) -> Counter[Share]:
        """A test's own label and share do not stand in the way of correcting them."""
        own = (test if isinstance(test, VerdictRow) else None, self.recording_of(test))
        return self._shares - Counter(_share(each) for each in own if each)

    def _reconcile(self, old: Entries, entries: Entries, test: Test) -> Entries:
        """Add the label's share, and take away an earlier entry for the other side."""
        new = dict(entries)
        if new.keys() & {"label", "pork_percent"}:
            label, stated = new.get("label", old["label"]), new.get("pork_percent")
            if label is None and stated is not None:
                raise MeatnoseError("A share of pork needs a label.")
            new |= self._agreed(label, stated, test)._asdict()
        result, percent = ((old | new).get(field) for field in ("result", "pork_percent"))
        if result and percent is not None and (result == POSITIVE) != (percent > 0):
            if "result" in new and "label" in new:
                raise MeatnoseError(
                    f"The label {new['label']} stands for {percent} % pork, "
                    f"so its result cannot be {result}."
                )
            if new.keys() & {"result", "label"}:
                new |= Share(None, None)._asdict() if "result" in new else {"result": None}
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
        self, test: Test, recording: Recording | None, entries: Entries, can_undo: bool
    ) -> Change | None:
        row = test if isinstance(test, VerdictRow) else None
        old = _entries(test, recording)
        stored = row.entries() if row else old
        new = {
            field: value
            for field, value in entries.items()
            if value != old.get(field) or value != stored.get(field)
        }
        if not new:
            return None
        if new.keys() & {"label", "pork_percent"}:
            # The two are undone together.
            new |= {field: (old | new)[field] for field in Share._fields}
            holders = [each for each in (row, recording) if each]
            self._shares.subtract(map(_share, holders))
            self._shares[Share(new["label"], new["pork_percent"])] += len(holders)
        change = self.journal.add_change(test, {key: old.get(key) for key in new}, new, can_undo)
        if recording:
            self.index.update(with_entries(recording, new))
        if row:
            changed = row.with_entries(new)
            changed.revision = change.number
            self.journal.update(changed)
        return change


def _share(test: Test) -> Share:
    return Share(test.label, test.pork_percent)


def _entries(test: Test, recording: Recording | None) -> Entries:
    """A label in the index comes first, since that is what trains."""
    if isinstance(test, Recording):
        return {field: getattr(test, field) for field in RECORDED}
    return test.entries() | (_share(recording)._asdict() if recording and recording.label else {})
