"""The bytes of the log. decoding.py reads them, and docs/firmware.md describes them."""

import json
from binascii import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Final

    from meatnose_firmware.log.records import Row, TraceHeader

FOLDER = "/log/"
ROWS_SUFFIX = ".rows"
TRACE_SUFFIX = ".trace"
ROW_FIELDS: "Final" = (
    "test",
    "time",
    "boot",
    "uptime_s",
    "outcome",
    "reason",
    "channel",
    "predicted",
    "adulterated",
    "elapsed_ms",
    "temperature_dc",
    "humidity_dpct",
    "model",
    "trial",
    "control",
    "finds",
    "passed",
    "adjusted_by",
    "shifts",
)
# Room is counted in rows of this length plus the longest label, which few rows come near.
ROW_BYTES = 144


# Each kind of line has a version of its own, so that firmware which `flash` takes back after its
# first start has left nothing that the one before cannot read.
VERSIONS = {"counters": 1, "row": 3, "trace": 1, "distrust": 1, "workday": 1}


def file_path(test: int, suffix: str) -> str:
    """Names sort by test number. A file of rows is named after its first."""
    return "%s%08d%s" % (FOLDER, test, suffix)


def encode_counters(boot: int, test: int, time_s: int | None, owes_row: bool) -> bytes:
    return _encode("counters", [boot, test, time_s, owes_row])


def encode_distrust(marks: "list[Any]") -> bytes:
    return _encode("distrust", marks)


def encode_workday(items: "list[Any]", words: memoryview) -> bytes:
    """The line that goes before the adjustment's `words`. workday.py names the items."""
    return _encode("workday", [crc32(words)] + items)


def encode_row(row: "Row") -> bytes:
    return _encode("row", [row[field] for field in ROW_FIELDS])


def encode_trace_header(header: "TraceHeader", values: memoryview) -> bytes:
    """The line that goes before `values`, which are stored as little-endian 16-bit words."""
    return _encode("trace", [crc32(values), header])


def _encode(kind: str, items: "list[Any]") -> bytes:
    """The CRC-32 of a JSON list, then that list, which starts with the version."""
    text = json.dumps([VERSIONS[kind]] + items, separators=(",", ":")).encode()
    return ("%08x " % crc32(text)).encode() + text + b"\n"
