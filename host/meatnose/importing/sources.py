"""Which files to read, in what order, and what their folders say about their labels."""

import itertools
import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from meatnose.dataset import is_dataset
from meatnose.errors import MeatnoseError
from meatnose.importing.cells import tidy
from meatnose.importing.sizes import check_recording_count

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
UNREAD_WORKBOOK_SUFFIXES = (".xls", ".xlsb", ".ods", ".numbers")
_LOG_SUFFIXES = (".csv", ".tsv", ".txt", ".log", ".dat", ".json", ".jsonl", ".ndjson")
# Hidden files, Excel's lock files, and what macOS adds to archives.
_LITTER = (".", "~$", "__MACOSX")
_PROSE = re.compile(r"(readme|licen[cs]e|notes?)$", re.IGNORECASE)


class Source(NamedTuple):
    path: Path
    folder_label: str | None = None


def find_sources(paths: Sequence[Path], tell: Callable[[str], None]) -> list[Source]:
    sources: list[Source] = []
    for path in _in_natural_order(paths):
        if not path.exists():
            raise MeatnoseError(f"{path} does not exist.")
        found = list(_folder(path, len(paths) > 1, tell)) if path.is_dir() else [Source(path)]
        if not found:
            raise MeatnoseError(f"{path} holds no logs ({', '.join(_LOG_SUFFIXES)} or .xlsx).")
        sources += found
    check_recording_count(len(sources))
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


def _folder(root: Path, one_of_several: bool, tell: Callable[[str], None]) -> Iterator[Source]:
    if is_dataset(root):
        raise MeatnoseError(f"{root} is a data set already, not a folder of logs.")
    for path in _logs_in(root, tell):
        # Deeper down, the label could be either folder.
        depth = len(path.relative_to(root).parts)
        labelled = depth == 2 or (depth == 1 and one_of_several)
        yield Source(path, tidy(Path(os.path.abspath(path)).parent.name) if labelled else None)


def _logs_in(folder: Path, tell: Callable[[str], None]) -> Iterator[Path]:
    suffixes = _LOG_SUFFIXES + WORKBOOK_SUFFIXES + UNREAD_WORKBOOK_SUFFIXES
    for path in sorted(folder.iterdir(), key=_natural_key):
        if path.name.startswith(_LITTER) or is_dataset(path):
            continue
        if path.is_dir():
            yield from _logs_in(path, tell)
        elif path.suffix.lower() in suffixes and not _PROSE.match(path.stem):
            yield path
        else:
            tell(f"{path}: left out, since its name is not a log's")
