"""Which files to read, in what order, and what their folders say about their labels."""

import itertools
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from meatnose.dataset import is_dataset
from meatnose.errors import MeatnoseError
from meatnose.importing.cells import tidy
from meatnose.importing.edge_impulse import LABELS_FILE, read_labels
from meatnose.importing.sizes import check_recording_count

_LARGEST_MB = 1000  # about twice a recording with the most frames and channels
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
_LOG_SUFFIXES = (".csv", ".tsv", ".txt", ".log", ".dat", ".json", ".jsonl", ".ndjson")
_ARCHIVE_SUFFIXES = (".zip", ".7z", ".rar", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".zst")
_UNREAD_LOGS = {
    ".bmerawdata": "Bosch BME AI-Studio's raw data (.bmerawdata), which cannot be read. "
    "Save it as CSV, with a row for each time and a column for each sensor",
    ".cbor": "CBOR, which cannot be read. In Edge Impulse, export JSON instead",
} | {
    suffix: f"a {suffix} workbook, which cannot be read. Save it as .xlsx or CSV"
    for suffix in (".xls", ".xlsb", ".ods", ".numbers")
}
# The folders of an Edge Impulse export, which are not labels.
_SPLITS = re.compile(r"training|testing", re.IGNORECASE)
# Hidden files, Excel's lock files, and what macOS adds to archives.
_LITTER = (".", "~$", "__MACOSX")
_PROSE = re.compile(r"(readme|licen[cs]e|notes?)$", re.IGNORECASE)


class Source(NamedTuple):
    path: Path
    label: str | None = None  # by its folder


def find_sources(paths: Sequence[Path], left_out: dict[str, str]) -> list[Source]:
    """`left_out` gathers the reason for each file in a folder that is not read."""
    sources: list[Source] = []
    for path in _in_natural_order(paths):
        if not path.exists():
            raise MeatnoseError(f"{path} does not exist.")
        found = list(_folder(path, len(paths) > 1, left_out)) if path.is_dir() else [Source(path)]
        if not found:
            raise MeatnoseError(f"{path} holds no logs ({', '.join(_LOG_SUFFIXES)} or .xlsx).")
        sources += found
    check_recording_count(len(sources))
    for source in sources:
        suffix = source.path.suffix.lower()
        if suffix in _ARCHIVE_SUFFIXES:
            raise MeatnoseError(f"{source.path}: it is a {suffix[1:]} archive. Unpack it first.")
        if suffix in _UNREAD_LOGS:
            raise MeatnoseError(f"{source.path}: it is {_UNREAD_LOGS[suffix]}.")
        if source.path.stat().st_size > _LARGEST_MB * 1e6:
            raise MeatnoseError(f"{source.path}: a file has at most {_LARGEST_MB:,} MB. Split it.")
    return sources


def _natural_key(path: Path) -> list[str | int]:
    parts = re.split(r"(\d+)", str(path).casefold())
    return [int(part) if position % 2 else part for position, part in enumerate(parts)]


def _in_natural_order(paths: Sequence[Path]) -> Iterator[Path]:
    """Keep the order given, but undo the shell's A_1, A_10, A_2 within each numbered series."""
    shared = len(os.path.commonprefix([str(path) for path in paths]))  # noqa: RUF071
    series = itertools.groupby(paths, lambda path: re.split(r"\d", str(path)[shared:])[0])
    for _, members in series:
        yield from sorted(members, key=_natural_key)


def _folder(root: Path, one_of_several: bool, left_out: dict[str, str]) -> Iterator[Source]:
    if is_dataset(root):
        raise MeatnoseError(f"{root} is a data set already, not a folder of logs.")
    listed = read_labels(root)
    for path in _logs_in(root, left_out):
        # A file that lies deeper has two folders, and either could be its label.
        depth = len(path.relative_to(root).parts)
        name = tidy(Path(os.path.abspath(path)).parent.name)
        labelled = (depth == 2 or (depth == 1 and one_of_several)) and not _SPLITS.fullmatch(name)
        yield Source(path, listed.get(path) or (name if labelled else None))


def _logs_in(folder: Path, left_out: dict[str, str]) -> Iterator[Path]:
    suffixes = (*_LOG_SUFFIXES, *WORKBOOK_SUFFIXES, *_UNREAD_LOGS)
    for path in sorted(folder.iterdir(), key=_natural_key):
        if path.name.startswith(_LITTER) or path.name == LABELS_FILE or is_dataset(path):
            continue
        if path.is_dir():
            yield from _logs_in(path, left_out)
        elif path.suffix.lower() in suffixes and not _PROSE.match(path.stem):
            yield path
        else:
            is_archive = path.suffix.lower() in _ARCHIVE_SUFFIXES
            left_out[str(path)] = "it is an archive" if is_archive else "its name is not a log's"
