"""Reads the log's lines in any version so far, on a unit and on the host."""

import json
from array import array
from binascii import crc32

from meatnose_firmware.log.format import ROW_FIELDS, ROWS_SUFFIX, TRACE_SUFFIX, VERSIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from meatnose_firmware.log.records import Row, TraceHeader


class LogFormatError(ValueError):
    pass


class NewerLogError(LogFormatError):
    """A later release wrote the line."""


def _row_1_to_2(items: "list[Any]") -> "list[Any]":
    """Drops `label_is_clear`, and adds `control` and `finds`."""
    return items[:8] + items[9:] + [None, None]


def _row_2_to_3(items: "list[Any]") -> "list[Any]":
    """Adds `passed`, `adjusted_by` and `shifts`."""
    return items + [None, None, None]


# By the kind of line, and the version that it upgrades.
_UPGRADES = {("row", 1): _row_1_to_2, ("row", 2): _row_2_to_3}


def first_test(name: str) -> int | None:
    """The number in a file's name, or None if it is not a file of rows or a trace."""
    number, suffix = name[:8], name[8:]
    return int(number) if number.isdigit() and suffix in (ROWS_SUFFIX, TRACE_SUFFIX) else None


def is_trace(name: str) -> bool:
    return name.endswith(TRACE_SUFFIX)


def decode_counters(data: bytes) -> "tuple[int, int, int | None, bool] | None":
    """None if they are damaged."""
    items = _decode("counters", data[:-1])
    # The first release neither writes the last item nor minds it.
    return (items[0], items[1], items[2], any(items[3:])) if items else None


def decode_distrust(data: bytes) -> "list[Any] | None":
    """None if they are damaged."""
    return _decode("distrust", data[:-1])


def decode_workday(data: bytes) -> "tuple[list[Any], array[int]] | None":
    """Its items and the adjustment's words. None if it is damaged."""
    line, _, words = data.partition(b"\n")
    items = _decode("workday", line)
    return (items[1:], array("h", words)) if items and items[0] == crc32(words) else None


def decode_rows(data: bytes) -> "tuple[list[Row], int]":
    """The sound rows, and how many are damaged. Rows of several versions may share a file."""
    lines = [_decode("row", line) for line in data.split(b"\n") if line]
    rows: list[Any] = [dict(zip(ROW_FIELDS, items)) for items in lines if items]
    return rows, len(lines) - len(rows)


def decode_trace(data: bytes) -> "tuple[TraceHeader, array[int]]":
    line, _, words = data.partition(b"\n")
    items = _decode("trace", line)
    if not items or items[0] != crc32(words):
        raise LogFormatError("the trace is damaged")
    return items[1], array("H", words)


def _decode(kind: str, line: bytes) -> "list[Any] | None":
    """The items of a line without its line feed, brought up to date. None if it is damaged."""
    text = line[9:]
    if not text or line[:9] != ("%08x " % crc32(text)).encode():
        return None
    items: list[Any] = json.loads(text)
    version, newest = items.pop(0), VERSIONS[kind]
    if version > newest:
        raise NewerLogError("the log has format %d; this release reads %d" % (version, newest))
    for older in range(version, newest):
        items = _UPGRADES[kind, older](items)
    return items
