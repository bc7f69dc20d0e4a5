"""Traces that wait outside the index until they get a label.

An office pulls far more traces than it ever labels. In the index they would slow every command,
and in the end pass its limit.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

from meatnose.dataset import Dataset, Frames, Recording
from meatnose.dataset.frame_file import encode_frames, name_file, read_frames
from meatnose.dataset.store import RECORDINGS_FOLDER
from meatnose.field.journal import Journal
from meatnose.field.traces import RECORDING_FORM
from meatnose.files.durable import sync_folder, write_atomically

UNLABELLED_FOLDER = "unlabelled"
DAMAGED_FOLDER = "damaged"  # log files that failed their checksum
OTHER_CHANNELS_FOLDER = "other-channels"  # data sets of traces from earlier board files
MOST_UNLABELLED = 2000  # in the index


def room_in_index(dataset: Dataset) -> int:
    return MOST_UNLABELLED - sum(each.label is None for each in dataset.recordings)


def find_file(datasets: Iterable[Path], file: str) -> Path | None:
    """A recording's file in any of these data sets. Its name is a fingerprint, so any will do."""
    folders = (RECORDINGS_FOLDER, UNLABELLED_FOLDER)
    paths = (dataset / folder / Path(file).name for dataset in datasets for folder in folders)
    return next((path for path in paths if path.is_file()), None)


class UnlabelledTraces:
    def __init__(self, dataset: Path, channels: Sequence[str], journal: Journal) -> None:
        self._dataset, self._channels, self._journal = dataset, channels, journal
        self._folder = dataset / UNLABELLED_FOLDER

    def add(self, recording: Recording, frames: Frames) -> None:
        file = name_file(recording.name, frames)
        self._write(file, encode_frames(self._channels, frames))
        self.describe(recording, file)

    def add_stored(self, recording: Recording, source: Path) -> None:
        """Add a trace whose file is in this data set already, or in another copy of it."""
        if not find_file([self._dataset], source.name):
            self._write(source.name, source.read_bytes())
        self.describe(recording, source.name)

    def describe(self, recording: Recording, file: str) -> None:
        described = RECORDING_FORM.dump_json(recording).decode()
        self._journal.add_unlabelled(recording.name, described, file)

    def locate(self, name: str | None) -> tuple[Recording, Path] | None:
        if not (found := self._journal.unlabelled(name)):
            return None
        described, file = found
        path = find_file([self._dataset], file) or self._folder / file
        return RECORDING_FORM.validate_json(described), path

    def find(self, name: str | None) -> tuple[Recording, Frames] | None:
        found = self.locate(name)
        return (found[0], read_frames(found[1], len(self._channels))) if found else None

    def _write(self, file: str, content: bytes) -> None:
        if not self._folder.exists():
            self._folder.mkdir()
            sync_folder(self._dataset)
        write_atomically(self._folder / file, content)
