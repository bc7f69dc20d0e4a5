"""Matches another copy's recordings with ours, and adds those that we lack.

A recording is known by its unit, its test and its readings. Its name is not enough, since two
laptops may each import a different `log.csv`.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from meatnose.dataset import Recording
from meatnose.dataset.frame_file import Fingerprint, fingerprint_in, read_frames
from meatnose.dataset.index import Entry
from meatnose.errors import MeatnoseError
from meatnose.field.entries import JournalEditor
from meatnose.field.journal import Journal
from meatnose.field.merging.copy import Copy
from meatnose.field.traces import RECORDING_FORM
from meatnose.field.unlabelled import find_file, room_in_index
from meatnose.front_end import FrontEnd


class _Identity(NamedTuple):
    readings: Fingerprint
    unit: str
    test: int


class _Pair(NamedTuple):
    """One recording, and what each copy calls it. "" is for a copy that lacks it."""

    identity: _Identity
    ours: str
    theirs: str


class RecordingMerger:
    def __init__(self, editor: JournalEditor, front_end: FrontEnd) -> None:
        self._editor, self._front_end = editor, front_end
        self.added = 0
        self.unread: list[str] = []  # why recordings could not be added

    def take(self, other: Copy) -> tuple[dict[str, str], set[str]]:
        """Our name for each of their recordings, and our names of those that were added."""
        theirs = _identities(other.index, other.journal)
        if not theirs:
            return {}, set()
        ours = self._ours
        names = {
            name: name
            for name, identity in theirs.items()
            if name in ours and ours[name].readings == identity.readings
        }
        final = self._agree_on_names(self._pairs(theirs, names), theirs)
        self._rename(
            {pair.ours: name for pair, name in final.items() if pair.ours not in ("", name)}
        )
        names |= {pair.theirs: name for pair, name in final.items() if pair.theirs}
        added = set()
        for pair in sorted((pair for pair in final if not pair.ours), key=_place_in(theirs)):
            self._front_end.check_cancelled()
            try:
                self._add(other, pair.theirs, final[pair])
            except MeatnoseError as error:
                self.unread.append(str(error))
            else:
                ours[final[pair]] = pair.identity
                self._names_of[pair.identity].add(final[pair])
                added.add(final[pair])
        self.added += len(added)
        return names, added

    def holds(self, name: str) -> bool:
        return name in self._ours

    @cached_property
    def _ours(self) -> dict[str, _Identity]:
        return _identities(self._editor.index.entries, self._editor.journal)

    @cached_property
    def _names_of(self) -> dict[_Identity, set[str]]:
        """Several recordings of one imported file may have the same readings."""
        names = defaultdict(set)
        for name, identity in self._ours.items():
            names[identity].add(name)
        return names

    @cached_property
    def _room(self) -> int:
        return room_in_index(self._editor.index.dataset)

    def _pairs(self, theirs: dict[str, _Identity], agreed: dict[str, str]) -> list[_Pair]:
        """Their other recordings, and those of ours that have the same readings or name as one."""
        others, pairs = sorted(theirs.keys() - agreed.keys()), []
        paired = set(agreed)
        for name in others:
            twin = min(self._names_of.get(theirs[name], set()) - paired, default="")
            paired.add(twin)
            pairs.append(_Pair(theirs[name], twin, name))
        namesakes = (name for name in others if name in self._ours and name not in paired)
        return pairs + [_Pair(self._ours[name], name, "") for name in namesakes]

    def _agree_on_names(self, pairs: list[_Pair], theirs: dict[str, _Identity]) -> dict[_Pair, str]:
        """It makes no difference which copy is ours, so both end with the same names."""
        claims = sorted((name, pair) for pair in pairs for name in {pair.ours, pair.theirs} if name)
        final: dict[_Pair, str] = {}
        given = set()
        for name, pair in claims:
            if pair not in final and name not in given:
                final[pair] = name
                given.add(name)
        for name, pair in claims:
            if pair not in final:
                numbered = (f"{name} ({number})" for number in count(2))
                final[pair] = next(
                    each
                    for each in numbered
                    if each not in given and each not in self._ours and each not in theirs
                )
                given.add(final[pair])
        return final

    def _rename(self, names: dict[str, str]) -> None:
        if not names:
            return
        editor = self._editor
        waiting = {old: found for old in names if (found := editor.unlabelled.locate(old))}
        for old in waiting:
            editor.journal.remove_unlabelled(old)
        for old, (trace, file) in waiting.items():
            editor.unlabelled.describe(renamed(trace, names[old]), file.name)
        listed = {old: each for old in names if (each := editor.index.find(old))}
        editor.index.replace_all({old: renamed(listed[old], names[old]) for old in listed})
        editor.journal.rename_recordings(names)
        self._ours.update({names[old]: self._ours.pop(old) for old in names})
        del self._names_of  # It is worked out again when it is next needed.
        for old, new in names.items():
            self._front_end.note(
                f"The recording {old!r} is now called {new!r}, so that both copies use one name."
            )

    def _add(self, other: Copy, their_name: str, name: str) -> None:
        editor, entry = self._editor, other.index.get(their_name)
        if entry:
            recording, file, cells = entry.recording, entry.file, entry.user_cells
        else:
            described, file = other.journal.unlabelled(their_name) or ("", "")
            recording, cells = RECORDING_FORM.validate_json(described), {}
        source = self._checked([editor.path, other.folder], file)
        may_wait = not recording.label and not any(cells.values())
        if may_wait and self._room <= 0 and other.journal.verdict_of(recording):
            editor.unlabelled.add_stored(renamed(recording, name), source)
        else:
            self._room -= not recording.label
            editor.index.add_stored(renamed(recording, name), source, cells)

    def _checked(self, datasets: list[Path], file: str) -> Path:
        """Their file is taken if ours is damaged."""
        problem = MeatnoseError(f"The recording file {file} is missing.")
        for dataset in datasets:
            try:
                if path := find_file([dataset], file):
                    read_frames(path, len(self._editor.index.channels))
                    return path
            except MeatnoseError:
                problem = MeatnoseError(f"The recording file {path} is damaged.")
        raise problem


def renamed(recording: Recording, name: str) -> Recording:
    """A recording that is its own specimen stays so."""
    specimen = name if recording.specimen == recording.name else recording.specimen
    return replace(recording, name=name, specimen=specimen)


def _identities(index: Mapping[str, Entry], journal: Journal) -> dict[str, _Identity]:
    """In the order of the index, and then those that wait outside it."""
    listed = (
        (name, entry.recording.unit, entry.recording.test, entry.file)
        for name, entry in index.items()
    )
    identities: dict[str, _Identity] = {}
    for name, unit, test, file in chain(listed, journal.list_unlabelled()):
        identities.setdefault(name, _Identity(fingerprint_in(file), unit or "", test or 0))
    return identities


def _place_in(theirs: dict[str, _Identity]) -> Callable[[_Pair], int]:
    places = {name: place for place, name in enumerate(theirs)}
    return lambda pair: places[pair.theirs]
