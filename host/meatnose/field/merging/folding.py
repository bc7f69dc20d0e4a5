"""Folds a copy's verdicts, recordings, entries, names and pulls into a data set.

Nothing is ever taken away, and every choice depends only on what the two copies hold, never on
which of them is ours. So a merge can be repeated, and made in either direction.
"""

from collections import defaultdict
from dataclasses import replace

from meatnose.dataset.index import Entry
from meatnose.dataset.names import spelling_key
from meatnose.field.changes import NAME, Change, Subject, revision_of, standing
from meatnose.field.entries import OF_THE_VERDICT_ALONE, JournalEditor
from meatnose.field.journal import Journal, StoredVerdict
from meatnose.field.journal.schema import (
    FIELDS,
    StoredChange,
    marks_of,
    parse_change,
    parse_verdict,
    store_verdict,
)
from meatnose.field.merging.copy import Copy
from meatnose.field.merging.histories import Joined, Side, join
from meatnose.field.merging.recordings import RecordingMerger, renamed
from meatnose.field.traces import held_entries
from meatnose.field.verdicts import ENTERED, VerdictRow, is_entered
from meatnose.front_end import FrontEnd

_LOGGED = tuple(name for name in FIELDS if name not in (*ENTERED, "own", "recording", "revision"))


class Folding:
    """Counts what is new, over all the copies that it is given."""

    def __init__(self, editor: JournalEditor, front_end: FrontEnd) -> None:
        self._editor, self._journal, self._front_end = editor, editor.journal, front_end
        self.recordings = RecordingMerger(editor, front_end)
        self.verdicts = self.entries = self.conflicts = 0
        # Of the copy that is being folded: our name for each of its recordings, and the new ones.
        self._names: dict[str, str] = {}
        self._added: set[str] = set()
        self._expected: dict[str | None, dict[str, Change]] = defaultdict(dict)

    def expect(self, journal: Journal) -> None:
        """Announce a journal that will be folded, before any is. Our index may be ahead of ours."""
        for change in journal.all_changes():
            if not change.new.keys() <= set(OF_THE_VERDICT_ALONE):
                about = change.key or change.recording or change.unit
                self._expected[about][change.identity] = change

    def fold(self, other: Copy) -> None:
        self._names, self._added = self.recordings.take(other)
        subjects = other.journal.subjects_without_verdicts()
        if not self._names:
            # A stray journal has no recordings to go by, only their names.
            named = (each.recording for each in subjects if each.recording)
            self._names = {name: name for name in named if self.recordings.holds(name)}
        without_verdicts = dict(self._names)
        for theirs in other.journal.stored_verdicts():
            self._front_end.check_cancelled()
            without_verdicts.pop(theirs["recording"], None)
            self._fold_verdict(other, theirs)
        for their_name in without_verdicts:
            self._fold_recording(other, their_name)
        units = {each.unit for each in subjects if each.unit and not each.recording}
        for unit in sorted(units.union(other.names or ())):
            self._fold_name(other, unit)
        self._part_namesakes()
        for pull in other.journal.pulls():
            self._journal.merge_pull(pull)
        self._editor.forget_shares()

    def _fold_verdict(self, other: Copy, theirs: StoredVerdict) -> None:
        their_history = other.journal.stored_history(_subject(theirs))
        their_entry = self._their_entry(other, theirs["recording"])
        key, ours = self._journal.find_verdict(theirs)
        name = (ours and ours["recording"]) or self._name_of_trace(theirs)
        if (key, name) != (theirs["key"], theirs["recording"]):
            theirs |= store_verdict(parse_verdict(theirs | {"key": key, "recording": name}))
        subject, our_entry = _subject(theirs), self._our_entry(name)
        if not ours:
            self._journal.insert(theirs)
            self.verdicts += 1
            if not our_entry:
                self._copy_history(subject, their_history)
                return
        our_history = self._journal.stored_history(subject)
        is_alike = ours == theirs and marks_of(our_history) == marks_of(their_history)
        if is_alike and name not in self._added and _has_nothing_new(their_entry, our_entry):
            return
        merged = _with_logged_fields(ours, theirs) if ours else theirs
        row, their_row = parse_verdict(merged), parse_verdict(theirs)
        our_side = Side(
            [*map(parse_change, our_history)], held_entries(row if ours else None, our_entry)
        )
        joined = self._join(
            subject,
            our_side,
            Side([*map(parse_change, their_history)], held_entries(their_row, their_entry)),
        )
        keeps_revision = row.revision == their_row.revision and not joined.added
        row = self._write(subject, row, joined, keeps_revision)
        if (merged := merged | store_verdict(row)) != ours:
            self._journal.overwrite(merged)

    def _copy_history(self, subject: Subject, history: list[StoredChange]) -> None:
        """For a test of which we knew nothing, so that there is nothing to weigh."""
        self._journal.copy_history(subject.key or "", history)
        self.entries += len(history)
        if (
            len(history) > 1
            and standing(subject, added := self._journal.history(subject)).conflicts
        ):
            self._journal.mark_disputed(added[-1])

    def _fold_recording(self, other: Copy, their_name: str) -> None:
        """It has no verdict in their copy, though it may have one in ours."""
        if not (entry := self._editor.index.entries.get(self._names[their_name])):
            return
        name, row = entry.recording.name, self._journal.verdict_of(entry.recording)
        their_entry, our_entry = self._their_entry(other, their_name), self._our_entry(name)
        their_history = other.journal.history(Subject(None, recording=their_name))
        if not their_history and not row and _has_nothing_new(their_entry, entry):
            return
        subject = Subject.of(row or entry.recording)
        our_side = Side(self._journal.history(subject), held_entries(row, our_entry))
        joined = self._join(subject, our_side, Side(their_history, held_entries(None, their_entry)))
        if not row:
            self._write_recording(subject, joined)
        elif (changed := self._write(subject, row, joined, not joined.added)) != row:
            self._journal.update(changed)

    def _fold_name(self, other: Copy, unit: str) -> None:
        subject, names = Subject(unit), self._editor.names
        ours = Side(self._journal.history(subject), {NAME: names.pop(unit, None)})
        told = {NAME: other.names.get(unit)} if other.names is not None else {}
        if name := self._join(subject, ours, Side(other.journal.history(subject), told)).entries[
            NAME
        ]:
            names[unit] = name

    def _part_namesakes(self) -> None:
        """Each copy may have given the same name to another unit."""
        units = defaultdict(list)
        for unit, name in sorted(self._editor.names.items()):
            units[spelling_key(name)].append((unit, name))
        for namesakes in units.values():
            for unit, name in namesakes[1:]:
                self._editor.name_unit(unit, f"{name} ({unit})", time="")
                self._front_end.note(
                    f"Two units were called {name}, so one is now {name} ({unit}). "
                    "`meatnose name` gives it a better name."
                )

    def _join(self, subject: Subject, ours: Side, theirs: Side) -> Joined:
        to_come = self._expected.get(subject.key or subject.recording or subject.unit, {})
        joined = join(self._journal, subject, ours, theirs, [*to_come.values()])
        self.entries += joined.added
        self.conflicts += len(joined.conflicts) if joined.added else 0
        return joined

    def _write(
        self, subject: Subject, row: VerdictRow, joined: Joined, keeps_revision: bool
    ) -> VerdictRow:
        """Give the trace its entries, and return the verdict with its own."""
        row = row.with_entries(joined.entries)
        row.revision = row.revision if keeps_revision else revision_of(joined.history)
        if subject.recording and self.recordings.holds(subject.recording):
            if row.label or not all(
                is_entered(name) for each in joined.history for name in each.new
            ):
                self._editor.move_into_index(row)
            self._write_recording(subject, joined)
        return row

    def _write_recording(self, subject: Subject, joined: Joined) -> None:
        if entry := self._editor.index.entries.get(subject.recording or ""):
            # Only a change can empty a field.
            changed = {name for each in joined.history for name in each.new}
            entries = joined.entries.items()
            self._editor.write_to_index(
                entry,
                {name: value for name, value in entries if value is not None or name in changed},
            )

    def _name_of_trace(self, theirs: StoredVerdict) -> str | None:
        name: str | None = theirs["recording"]
        if not name or name in self._names:
            return self._names.get(name or "")
        # They lack the trace itself. An erased unit may have used its name for another test here.
        is_taken = self.recordings.holds(name) and self._journal.rows(
            test=theirs["test"], recording=name
        )
        return None if is_taken else name

    def _their_entry(self, other: Copy, name: str | None) -> Entry | None:
        if not name or not (entry := other.index.get(name)):
            return None
        ours = self._names[name]
        return entry if ours == name else replace(entry, recording=renamed(entry.recording, ours))

    def _our_entry(self, name: str | None) -> Entry | None:
        """None also for a recording that has only just come, of which we knew nothing."""
        return self._editor.index.entries.get(name) if name and name not in self._added else None


def _subject(verdict: StoredVerdict) -> Subject:
    return Subject(verdict["unit"], verdict["test"], verdict["key"], verdict["recording"])


def _has_nothing_new(theirs: Entry | None, ours: Entry | None) -> bool:
    def filled(entry: Entry) -> dict[str, str]:
        return {heading: cell for heading, cell in entry.user_cells.items() if cell}

    return not theirs or bool(
        ours and theirs.recording == ours.recording and filled(theirs) == filled(ours)
    )


def _with_logged_fields(ours: StoredVerdict, theirs: StoredVerdict) -> StoredVerdict:
    """Our entries, with what the first pull stored of the unit's log. The other fills its gaps."""
    first, second = sorted(
        (ours, theirs), key=lambda of: (bool(of["is_restored"]), of["position"], of["time"] or "")
    )
    logged = {name: second[name] if first[name] is None else first[name] for name in _LOGGED}
    kept = {name: first[name] for name in ("position", "is_restored")}
    return ours | logged | kept | {"recording": theirs["recording"]}
