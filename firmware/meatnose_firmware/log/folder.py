"""Looks through the log's files, as the unit starts and for the host."""

import os

from micropython import const

from meatnose_firmware.log.decoding import decode_rows, first_test
from meatnose_firmware.log.format import FOLDER, ROWS_SUFFIX, TRACE_SUFFIX, file_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from meatnose_firmware.log.records import Row

_PIECE_BYTES = const(256)
_LISTED_FILES = const(16)
_FOLDER_TYPE = const(0x4000)


def files(after: str) -> "list[tuple[str, int]]":
    """The next few files, as names and sizes."""
    listed: list[tuple[str, int]] = []
    for entry in os.ilistdir(FOLDER):
        if entry[0] > after and first_test(entry[0]) is not None:
            listed.append((entry[0], entry[-1]))
            listed.sort()
            del listed[_LISTED_FILES:]
    return listed


def read(name: str, offset: int, count: int) -> bytes:
    if first_test(name) is None:
        raise ValueError("not a file of the log")
    with open(FOLDER + name, "rb") as file:
        file.seek(offset)
        return file.read(count)


def contents(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return None


def numbers(suffix: str) -> "list[int]":
    """Those of one kind of file, in order. A list of the names would not fit in the heap."""
    names = (entry[0] for entry in os.ilistdir(FOLDER) if entry[0].endswith(suffix))
    return sorted(number for number in map(first_test, names) if number is not None)


def count_folders(path: str = "/") -> int:
    """Those under this one, at any depth."""
    inner = (entry[0] for entry in os.ilistdir(path) if entry[1] == _FOLDER_TYPE)
    return sum(1 + count_folders(path + name + "/") for name in inner)


def last_rows(first: int, count: int) -> "tuple[list[Row], int]":
    """The sound ones among a file's last few rows, and how many are damaged."""
    lines: list[bytes] = []
    with open(file_path(first, ROWS_SUFFIX), "rb") as file:
        for line in file:
            lines.append(line)
            del lines[:-count]
    return decode_rows(b"".join(lines))


def count_rows(feed: "Callable[[], None]") -> tuple[int, str, int | None]:
    """Also the last file of rows, and its size unless no row may be added to it."""
    rows, path, size, is_whole = 0, "", 0, False
    for first in numbers(ROWS_SUFFIX):
        feed()
        path, size, is_whole = file_path(first, ROWS_SUFFIX), 0, True
        with open(path, "rb") as file:
            while piece := file.read(_PIECE_BYTES):
                rows += piece.count(b"\n")
                size += len(piece)
                is_whole = piece.endswith(b"\n")
    # A row added to a damaged last line would be lost with it.
    return rows, path, size if is_whole else None


def delete_through(last_test: int, row_count: int, feed: "Callable[[], None]") -> None:
    """Every file that holds no later test, as far as its last few rows show."""
    for test in numbers(TRACE_SUFFIX):
        feed()
        if test <= last_test:
            os.remove(file_path(test, TRACE_SUFFIX))
    for first in numbers(ROWS_SUFFIX):
        feed()
        if all(row["test"] <= last_test for row in last_rows(first, row_count)[0]):
            os.remove(file_path(first, ROWS_SUFFIX))
