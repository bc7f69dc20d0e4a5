"""Traces that wait outside the index until they get a label.

An office pulls far more traces than it ever labels. In the index they would slow every command,
and in the end pass its limit.
"""

from collections.abc import Sequence
from pathlib import Path

from pydantic import TypeAdapter

from meatnose.dataset import Dataset, Frames, Recording
from meatnose.dataset.frame_file import encode_frames, name_file, read_frames
from meatnose.field.journal import Journal
from meatnose.files.durable import sync_folder, write_atomically

UNLABELLED_FOLDER = "unlabelled"
MOST_UNLABELLED = 2000  # in the index

_RECORDING = TypeAdapter(Recording)


def room_in_index(dataset: Dataset) -> int:
    return MOST_UNLABELLED - sum(each.label is None for each in dataset.recordings)


class UnlabelledTraces:
    def __init__(self, dataset: Path, channels: Sequence[str], journal: Journal) -> None:
        self._folder, self._channels, self._journal = dataset / UNLABELLED_FOLDER, channels, journal

    def add(self, recording: Recording, frames: Frames) -> None:
        if not self._folder.exists():
            self._folder.mkdir()
            sync_folder(self._folder.parent)
        file = name_file(recording.name, frames)
        write_atomically(self._folder / file, encode_frames(self._channels, frames))
        described = _RECORDING.dump_json(recording).decode()
        self._journal.add_unlabelled(recording.name, described, file)

    def find(self, name: str | None) -> tuple[Recording, Frames] | None:
        if found := self._journal.unlabelled(name):
            described, file = found
            frames = read_frames(self._folder / file, len(self._channels))
            return _RECORDING.validate_json(described), frames
        return None
