"""Opening a data set."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from os import PathLike
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from meatnose.dataset.frame_file import read_frames
from meatnose.dataset.index import COLUMNS, Entry, parse_index
from meatnose.dataset.recording import Frames, Recording
from meatnose.errors import MeatnoseError
from meatnose.files.spreadsheet import Sheet, read_sheet
from meatnose.files.versions import Document, StoredFormat


def _add_purpose(document: Document) -> Document:
    """`pull` named a trace after its unit and its test."""
    index = document["index"].with_column("purpose", "")
    for row in index.rows:
        if row.get("name", "").startswith(f"{row.get('unit')} test "):
            row["purpose"] = "field"
    return document | {"index": index}


def _add_left_out(document: Document) -> Document:
    return document | {"index": document["index"].with_column("left_out", "no")}


# An upgrade gets the keys of dataset.json, and the index as a `Sheet` under "index".
FORMAT = StoredFormat("version", [_add_purpose, _add_left_out])
DESCRIPTION_FILE = "dataset.json"
INDEX_FILE = "index.csv"
RECORDINGS_FOLDER = "recordings"
# So many of a unit's recordings take about 200 MB.
_KEPT_RECORDINGS = 1000


class Description(BaseModel):
    version: int = Field(default_factory=lambda: FORMAT.version)
    channels: tuple[str, ...] = Field(min_length=1)
    unit_counts: bool


@dataclass(frozen=True)
class Contents:
    """In this release's terms, whichever release stored them."""

    description: Description
    entries: dict[str, Entry]
    stored_version: int


@dataclass(frozen=True)
class Dataset:
    path: Path
    channels: tuple[str, ...]
    recordings: tuple[Recording, ...]  # in the order in which they were added
    unit_counts: bool  # the values are a unit's own counts, not another rig's units
    files: Mapping[str, Path] = field(repr=False)  # by the recording's name
    read: Callable[[Path, int], Frames] = field(default=read_frames, repr=False, compare=False)

    def reading_once(self) -> "Dataset":
        """The same data set, for work that would otherwise read a recording several times."""
        return replace(self, read=lru_cache(_KEPT_RECORDINGS)(read_frames))

    def frames(self, recording: Recording) -> Frames:
        path = self.files[recording.name]
        frames = self.read(path, len(self.channels))
        if len(frames.time_s) != recording.frames:
            raise MeatnoseError(
                f"{self.path / INDEX_FILE} gives {recording.name!r} {recording.frames} frames, "
                f"but {path.name} holds {len(frames.time_s)}."
            )
        return frames

    def trainable(self) -> list[Recording]:
        return [
            each
            for each in self.recordings
            if each.label is not None and not (each.partial or each.left_out)
        ]


def is_dataset(path: Path) -> bool:
    return (path / DESCRIPTION_FILE).is_file()


def load_dataset(path: str | PathLike[str]) -> Dataset:
    path = Path(path)
    contents = read_contents(path)
    return assemble(path, contents.description, contents.entries)


def assemble(path: Path, description: Description, entries: Mapping[str, Entry]) -> Dataset:
    folder = path / RECORDINGS_FOLDER
    return Dataset(
        path,
        description.channels,
        tuple(entry.recording for entry in entries.values()),
        description.unit_counts,
        {name: folder / entry.file for name, entry in entries.items()},
    )


def waiting_index(path: Path, version: int) -> Path:
    """Where an upgraded index waits. It counts as soon as dataset.json has its version."""
    return path / f".index-{version}.csv"


def require_dataset(path: Path) -> None:
    if not path.exists():
        raise MeatnoseError(f"There is no data set at {path}: it does not exist.")
    if not is_dataset(path):
        raise MeatnoseError(
            f"{path} is not a data set, which is a folder that holds {DESCRIPTION_FILE}. "
            "`meatnose import` and `meatnose record` make one."
        )


def read_contents(path: Path) -> Contents:
    require_dataset(path)
    stored = _read_description(path)
    version = FORMAT.version_of(stored, path / DESCRIPTION_FILE)
    index = _read_index(path, version)
    if _read_description(path).get(FORMAT.key) != version:
        # A writer has upgraded it meanwhile, so that index may be of either version.
        return read_contents(path)
    upgraded = FORMAT.upgrade(stored | {"index": index}, path)
    entries = parse_index(upgraded.pop("index"), path / INDEX_FILE)
    try:
        return Contents(Description.model_validate(upgraded), entries, version)
    except ValidationError:
        raise _damaged(path) from None


def read_stray_index(file: Path) -> dict[str, Entry]:
    """A copy of an index that has no description. Its columns tell its version."""
    index = read_sheet(file, COLUMNS)
    for version in range(FORMAT.version, 0, -1):
        upgraded = FORMAT.upgrade({FORMAT.key: version, "index": index}, file)["index"]
        if set(COLUMNS) <= set(upgraded.headings):
            break
    return parse_index(upgraded, file)


def _read_description(path: Path) -> Document:
    try:
        return {**json.loads((path / DESCRIPTION_FILE).read_bytes())}
    except (ValueError, TypeError):
        raise _damaged(path) from None


def _read_index(path: Path, version: int) -> Sheet:
    for file in (waiting_index(path, version), path / INDEX_FILE):
        with suppress(FileNotFoundError):
            return read_sheet(file, COLUMNS)
    raise MeatnoseError(f"{path / INDEX_FILE} is missing. Restore it from a copy.")


def _damaged(path: Path) -> MeatnoseError:
    return MeatnoseError(f"{path / DESCRIPTION_FILE} is damaged. Restore it from a copy.")
