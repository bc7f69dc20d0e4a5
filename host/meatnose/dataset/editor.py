"""Changing a data set: one writer at a time, and all of a change or none of it.

New frames wait in a staging folder. Replacing the index is the one step that commits them, and
stored files never change, so readers need no lock.
"""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np
from filelock import BaseFileLock, FileLock, Timeout

from meatnose import limits
from meatnose.dataset import frame_file, store
from meatnose.dataset.index import Entry, make_entry, write_index
from meatnose.dataset.recording import Frames, Recording
from meatnose.errors import MeatnoseError
from meatnose.files.durable import remove_drafts, sync_folder, write_atomically, write_durably
from meatnose.files.held import move_into_place
from meatnose.files.spreadsheet import read_csv
from meatnose.front_end import SILENT, FrontEnd

_LOCK_FILE = ".lock"
_STAGING_FOLDER = ".staging"
_LOCK_WAIT_S = 600


class DatasetEditor:
    def __init__(self, path: Path, contents: store.Contents) -> None:
        self._path = path
        self._description = contents.description
        self._entries = dict(contents.entries)
        self._entries_before = contents.entries
        self._is_outdated = contents.stored_version < contents.description.version
        self._last_order = max((entry.order for entry in self._entries.values()), default=0)
        self._staged: dict[str, str] = {}
        self._borrowed: dict[str, Path] = {}  # files from elsewhere, by their own names
        self._changed = False
        self._dataset: store.Dataset | None = None

    @property
    def dataset(self) -> store.Dataset:
        """The data set with the changes so far. It is rebuilt after each one."""
        if self._dataset is None:
            dataset = store.assemble(self._path, self._description, self._entries)
            staging = self._path / _STAGING_FOLDER
            staged = {name: staging / file for name, file in self._staged.items()}
            if self._borrowed:
                files = ((name, entry.file) for name, entry in self._entries.items())
                staged |= {name: self._borrowed[of] for name, of in files if of in self._borrowed}
            self._dataset = replace(dataset, files={**dataset.files, **staged})
        return self._dataset

    @property
    def channels(self) -> tuple[str, ...]:
        return self._description.channels

    @property
    def entries(self) -> Mapping[str, Entry]:
        return self._entries

    def find(self, name: str | None) -> Recording | None:
        entry = self._entries.get(name or "")
        return entry.recording if entry else None

    def _check_room_for(self, recording: Recording) -> None:
        if recording.name in self._entries:
            raise MeatnoseError(f"{self._path} already has a recording called {recording.name!r}.")
        if len(self._entries) >= limits.DATASET_RECORDINGS:
            raise MeatnoseError(
                f"A data set holds at most {limits.DATASET_RECORDINGS:,} recordings."
            )

    def add(self, recording: Recording, frames: Frames) -> None:
        self._check_room_for(recording)
        _check_frames(recording, frames, len(self._description.channels))
        file = frame_file.name_file(recording.name, frames)
        entry = make_entry(self._last_order + 1, recording, file, {})
        staging = self._path / _STAGING_FOLDER
        staging.mkdir(exist_ok=True)
        write_durably(staging / file, frame_file.encode_frames(self._description.channels, frames))
        self._last_order += 1
        self._staged[recording.name] = file
        self._put(entry)

    def add_stored(self, recording: Recording, file: Path, user_cells: dict[str, str]) -> None:
        """Add a recording whose file a data set already holds. It is copied at the commit."""
        self._check_room_for(recording)
        self._last_order += 1
        self._borrowed[file.name] = file
        self._put(make_entry(self._last_order, recording, file.name, user_cells))

    def replace_all(self, recordings: Mapping[str, Recording]) -> None:
        """Put each recording in place of the one with that name. They may swap their names."""
        old = {name: self._entries.pop(name) for name in recordings}
        for name, recording in recordings.items():
            self._put(replace(old[name], recording=recording))
        self._entries = dict(sorted(self._entries.items(), key=lambda item: item[1].order))

    def revert(self) -> None:
        """Put the index back as it was, after a commit that was part of a failed larger one."""
        if self._changed:
            write_index(self._path / store.INDEX_FILE, self._entries_before.values())

    def update(self, recording: Recording, user_cells: dict[str, str] | None = None) -> None:
        """Replace what is known about the recording of the same name. Its frames stay."""
        old = self._entries[recording.name]
        cells = old.user_cells if user_cells is None else user_cells
        if (recording, cells) != (old.recording, old.user_cells):
            self._put(make_entry(old.order, recording, old.file, cells))

    def _put(self, entry: Entry) -> None:
        self._entries[entry.recording.name] = entry
        self._changed = True
        self._dataset = None

    def _commit(self) -> None:
        index = self._path / store.INDEX_FILE
        recordings = self._path / store.RECORDINGS_FOLDER
        if not store.is_dataset(self._path):
            # An empty data set comes first, so that a description never lacks its index.
            write_index(index, [])
            self._write_description()
            sync_folder(self._path.parent)
        staged = set(self._staged.values())
        for file, source in self._borrowed.items():
            if source != recordings / file:
                (self._path / _STAGING_FOLDER).mkdir(exist_ok=True)
                write_durably(self._path / _STAGING_FOLDER / file, source.read_bytes())
                staged.add(file)
        if staged:
            recordings.mkdir(exist_ok=True)
            for file in staged:
                move_into_place(self._path / _STAGING_FOLDER / file, recordings / file)
            sync_folder(recordings)
        if self._changed and self._is_outdated:
            # Two files change, and the description's replacement commits both.
            version = self._description.version
            write_index(store.waiting_index(self._path, version), self._entries.values())
            self._write_description()
            _finish_upgrade(self._path, version)
        elif self._changed:
            write_index(index, self._entries.values())
        self._staged.clear()
        self._borrowed.clear()
        self._dataset = None

    def _write_description(self) -> None:
        description = self._description.model_dump_json(indent=2) + "\n"
        write_atomically(self._path / store.DESCRIPTION_FILE, description.encode())


@contextmanager
def edit_dataset(
    path: str | PathLike[str], channels: Sequence[str] | None = None, unit_counts: bool = False
) -> Iterator[DatasetEditor]:
    """Lock a data set, and commit the editor's changes if the block ends without an error.

    Given `channels`, this creates the data set or checks that the existing one fits.
    """
    path = Path(path)
    wanted = None if channels is None else _describe(channels, unit_counts)
    if wanted is None or path.is_file():
        store.require_dataset(path)
    with lock_dataset(path), edit_locked(path, wanted) as editor:
        yield editor


@contextmanager
def edit_locked(path: Path, wanted: store.Description | None = None) -> Iterator[DatasetEditor]:
    """For a writer that already holds the lock."""
    try:
        editor = _open(path, wanted)
        yield editor
        editor._commit()
    finally:
        shutil.rmtree(path / _STAGING_FOLDER, ignore_errors=True)
        remove_drafts(path)


@contextmanager
def lock_dataset(path: Path, front_end: FrontEnd = SILENT) -> Iterator[None]:
    new_folders = [folder for folder in (path, *path.parents) if not folder.exists()]
    path.mkdir(parents=True, exist_ok=True)
    lock = _take_lock(path, front_end)
    try:
        yield
    finally:
        failed_to_create = not store.is_dataset(path)
        if failed_to_create:
            with suppress(OSError):  # Windows removes it on release instead.
                (path / _LOCK_FILE).unlink()
        lock.release()
        if failed_to_create:
            with suppress(OSError):  # Another writer has moved in.
                for folder in new_folders:
                    folder.rmdir()


def _take_lock(path: Path, front_end: FrontEnd) -> BaseFileLock:
    lock = FileLock(path / _LOCK_FILE)
    for waited_s in range(_LOCK_WAIT_S):
        with suppress(Timeout):
            lock.acquire(timeout=1)
            return lock
        if not waited_s:
            front_end.note(f"Waiting for another command, which is writing to {path}.")
        front_end.check_cancelled()
    raise MeatnoseError(f"Another command is still writing to {path}.")


def _open(path: Path, wanted: store.Description | None) -> DatasetEditor:
    index = path / store.INDEX_FILE
    if wanted is not None and not store.is_dataset(path):
        if index.exists() and read_csv(index):
            raise MeatnoseError(
                f"{path} has an {store.INDEX_FILE} but no {store.DESCRIPTION_FILE}. "
                "Restore that file, or choose another folder."
            )
        return DatasetEditor(path, store.Contents(wanted, {}, wanted.version))
    contents = store.read_contents(path)
    found = contents.description
    if wanted is not None and wanted.channels != found.channels:
        raise MeatnoseError(
            f"{path} has the channels {', '.join(found.channels)}, "
            f"but the new recordings have {', '.join(wanted.channels)}."
        )
    if wanted is not None and wanted.unit_counts != found.unit_counts:
        held = "a unit's own counts" if found.unit_counts else "imported values"
        raise MeatnoseError(
            f"{path} holds {held}. Imported values and a unit's counts are on different scales, "
            "so use another data set."
        )
    _finish_upgrade(path, contents.stored_version)
    return DatasetEditor(path, contents)


def _finish_upgrade(path: Path, version: int) -> None:
    waiting = store.waiting_index(path, version)
    if waiting.exists():
        move_into_place(waiting, path / store.INDEX_FILE)
        sync_folder(path)


def _describe(channels: Sequence[str], unit_counts: bool) -> store.Description:
    if not 1 <= len(channels) <= limits.DATASET_CHANNELS:
        raise MeatnoseError(
            f"A data set has 1 to {limits.DATASET_CHANNELS} gas channels, not {len(channels):,}."
        )
    if len(set(channels)) < len(channels) or not all(map(str.isprintable, channels)):
        raise MeatnoseError(f"Channels need distinct, printable names, not {list(channels)}.")
    return store.Description(channels=tuple(channels), unit_counts=unit_counts)


def _check_frames(recording: Recording, frames: Frames, channel_count: int) -> None:
    place = f"Recording {recording.name!r}"
    if recording.frames > limits.RECORDING_FRAMES:
        raise MeatnoseError(f"{place} is past the limit of {limits.RECORDING_FRAMES:,} frames.")
    lengths = {len(frames.time_s), len(frames.temperature), len(frames.humidity)}
    if lengths != {recording.frames} or frames.gas.shape != (recording.frames, channel_count):
        raise MeatnoseError(
            f"{place} is not {recording.frames} frames of {channel_count} channels."
        )
    if not np.isfinite(frames.gas).all():
        raise MeatnoseError(f"{place} has a gap in a gas channel.")
    if not (np.diff(frames.time_s, prepend=0) >= 0).all():
        raise MeatnoseError(f"{place} has times that go backwards.")
