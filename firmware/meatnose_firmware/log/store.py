"""Keeps verdicts and traces on littlefs, where a file changes only when it is closed, and whole.

Nothing is ever overwritten: files go only when the host releases them.
"""

import os

from micropython import const

from meatnose_firmware.log import format
from meatnose_firmware.screening.verdict import STOPPED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from array import array
    from collections.abc import Callable
    from typing import Any, Final

    from meatnose_firmware.log.records import Row, TraceHeader

_COUNTERS = const("/log/counters")
_DISTRUST = const("/log/distrust")
_WORKDAY = const("/log/workday")
_UNFINISHED = const("/log/unfinished")

# An append copies the file's last block, so a file of rows is kept to one.
_BLOCK_BYTES = const(4096)
# littlefs needs room to copy a block and to split a folder's index, even in order to delete.
_SPARE_BLOCKS = const(6)
# Traces always leave room for this many verdicts in all, and for this many more.
_PROMISED_VERDICTS = const(2000)
_FURTHER_VERDICTS = const(500)
_TRACE_HEADER_BYTES = const(512)
_RECENT_ROWS = const(5)
_RECENT_FIELDS: "Final" = (
    "test",
    "outcome",
    "reason",
    "channel",
    "adulterated",
    "predicted",
    "trial",
    "control",
    "finds",
    "passed",
)


class Log:
    """`test` is the last number given out. The counts of room are as of the last `survey`."""

    def __init__(self, label_bytes: int, trace_bytes: int, feed: "Callable[[], None]") -> None:
        """The sizes are those of the longest label and trace. `feed` feeds the watchdog."""
        self._rows_per_block = max(1, _BLOCK_BYTES // (format.ROW_BYTES + label_bytes))
        self._trace_blocks = (_TRACE_HEADER_BYTES + trace_bytes) // _BLOCK_BYTES + 1
        self._feed = feed
        self.boot = self.test = 0
        self.remembered_time_s: int | None = None
        self.verdicts_free = self.traces_free = self.unpulled = 0
        # Newest first. They are reused, since new ones would lie scattered over the free heap.
        self.recent: list[list[Any]] = [[None] * len(_RECENT_FIELDS) for _ in range(_RECENT_ROWS)]
        # The marks of condition/distrust.py, or None if they are damaged.
        self.distrust: list[Any] | None = []
        self.problem: str | None = None
        self._rows_path, self._rows_bytes = "", _BLOCK_BYTES
        self._folders = 0
        try:
            self._resume()
        except (OSError, ValueError) as error:
            # A later release's log, perhaps. It is left exactly as it is.
            self.problem = str(error)
        self.boot += 1
        self.save_counters(self.remembered_time_s)
        self.survey()

    def next_test(self, time_s: int | None, owes_row: bool) -> int:
        """Takes a number for good before the test starts, so that a power cut cannot repeat it."""
        self.test += 1
        self.save_counters(time_s, owes_row)
        return self.test

    def save_counters(self, time_s: int | None, owes_row: bool = False) -> None:
        self.remembered_time_s, self._owes_row = time_s, owes_row
        line = format.encode_counters(self.boot, self.test, time_s, owes_row)
        self._write_whole(_COUNTERS, line, b"")

    def save_distrust(self, marks: "list[Any]") -> None:
        if marks != self.distrust:
            self.distrust = marks
            self._write_whole(_DISTRUST, format.encode_distrust(marks), b"")

    def read_workday(self) -> "tuple[list[Any], array[int]] | None":
        """None unless there is one that this release can read. It only costs a new control."""
        from meatnose_firmware.log import decoding, folder

        try:
            return decoding.decode_workday(folder.contents(_WORKDAY) or b"")
        except decoding.NewerLogError:
            return None

    def save_workday(self, items: "list[Any]", words: memoryview) -> None:
        self._write_whole(_WORKDAY, format.encode_workday(items, words), words)

    def add_verdict(self, row: "Row") -> bool:
        """True once the row is safe from a power cut."""
        self._remember(row)
        if not self.verdicts_free:
            return False
        line = format.encode_row(row)
        if self._rows_bytes + len(line) > _BLOCK_BYTES:
            self._rows_path = format.file_path(row["test"], format.ROWS_SUFFIX)
            self._rows_bytes = 0
        try:
            with open(self._rows_path, "ab") as file:
                file.write(line)
        except (OSError, MemoryError):
            return False
        self._rows_bytes += len(line)
        self.unpulled += 1
        return True

    def add_trace(self, header: "TraceHeader", values: memoryview) -> bool:
        path = format.file_path(header["test"], format.TRACE_SUFFIX)
        return bool(self.traces_free) and self._write_whole(
            path, format.encode_trace_header(header, values), values
        )

    def survey(self) -> None:
        """Count the room that is left. It walks the whole file system, so it is slow."""
        if self.problem:
            return
        usage = os.statvfs(format.FOLDER)
        # MicroPython counts the two blocks of each folder twice (statvfs in extmod/vfs_lfsx.c),
        # so its count of free blocks can even be negative.
        blocks = usage[1] * usage[3] // _BLOCK_BYTES + 2 * self._folders - _SPARE_BLOCKS
        row_bytes = _BLOCK_BYTES // self._rows_per_block
        in_open_file = max(0, _BLOCK_BYTES - self._rows_bytes) // row_bytes
        self.verdicts_free = max(0, blocks * self._rows_per_block + in_open_file)
        reserved = max(_PROMISED_VERDICTS - self.unpulled, _FURTHER_VERDICTS)
        for_traces = blocks - reserved // self._rows_per_block - 1
        self.traces_free = max(0, for_traces // self._trace_blocks)

    def release(self, through_test: int) -> None:
        """Delete the files that hold no later test: the host has them on its disk."""
        from meatnose_firmware.log import folder

        if self.problem:
            raise ValueError(self.problem)
        # The last test's row is about to go, and must not be missed at the next start.
        if self._owes_row:
            self.save_counters(self.remembered_time_s)
        folder.delete_through(through_test, _RECENT_ROWS, self._feed)
        self._take_count(*folder.count_rows(self._feed))
        self.survey()

    def _resume(self) -> None:
        """Go on from what the files hold."""
        from meatnose_firmware.log import decoding, folder

        if "log" not in os.listdir("/"):
            os.mkdir(format.FOLDER[:-1])
        self._folders = folder.count_folders()
        owes_row, damaged = False, 0
        if counters := decoding.decode_counters(folder.contents(_COUNTERS) or b""):
            self.boot, self.test, self.remembered_time_s, owes_row = counters
        if (marks := folder.contents(_DISTRUST)) is not None:
            self.distrust = decoding.decode_distrust(marks)
        # The counters may have been lost, or not written for lack of room.
        self.test = max([self.test] + folder.numbers(format.TRACE_SUFFIX))
        for first in folder.numbers(format.ROWS_SUFFIX)[-2:]:
            rows, damaged = folder.last_rows(first, _RECENT_ROWS)
            for row in rows:
                self._remember(row)
                self.test, self.boot = max(self.test, row["test"]), max(self.boot, row["boot"])
        self._take_count(*folder.count_rows(self._feed))
        # A damaged line may be the very row that is missing.
        if owes_row and not damaged and self.recent[0][0] != self.test:
            self._add_power_cut()

    def _take_count(self, rows: int, path: str, size: int | None) -> None:
        self.unpulled, self._rows_path = rows, path
        self._rows_bytes = _BLOCK_BYTES if size is None else size

    def _add_power_cut(self) -> None:
        row: Any = dict.fromkeys(format.ROW_FIELDS)
        row.update(test=self.test, boot=self.boot, outcome=STOPPED, reason="restart")
        row["uptime_s"] = row["elapsed_ms"] = 0
        self.survey()
        self.add_verdict(row)

    def _remember(self, row: "Row") -> None:
        fields = self.recent.pop()
        fields[:] = [row[field] for field in _RECENT_FIELDS]
        self.recent.insert(0, fields)

    def _write_whole(self, path: str, line: bytes, rest: "bytes | memoryview") -> bool:
        """A new file exists, empty, as soon as it is opened. So it is renamed into place."""
        if self.problem:
            return False
        try:
            with open(_UNFINISHED, "wb") as file:
                file.write(line)
                file.write(rest)
            os.rename(_UNFINISHED, path)
        except (OSError, MemoryError):
            return False
        return True
