"""The MicroPython process that is the simulated chip, from one power-on to the next reset."""

import json
import os
import select
import signal
import struct
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from meatnose.errors import MeatnoseError

if sys.platform != "win32":
    import fcntl

_LENGTHS = struct.Struct("=III")
_START = "from chip.power_on import run; run()"
_FAKES_HEAP_BYTES = 256 * 1024


@dataclass(frozen=True)
class Report:
    """What happened on the chip between two pauses. chip/host.py writes it."""

    events: dict[str, Any]
    output: bytes
    screen: bytes


class ChipProcess:
    def __init__(self, micropython: Path, heap_bytes: int) -> None:
        self._told: dict[str, Any] = {}
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        orders, orders_end = os.pipe()
        reports_end, reports = os.pipe()
        lifeline, self._lifeline_end = os.pipe()
        self._orders = os.fdopen(orders_end, "wb")
        self._reports = os.fdopen(reports_end, "rb")
        # The collector's tables take a few percent of the heap.
        heap = f"heapsize={heap_bytes * 21 // 20 + _FAKES_HEAP_BYTES}"
        self._process = subprocess.Popen(
            [str(micropython), "-X", heap, "-c", _START, str(orders), str(reports)],
            stdin=subprocess.DEVNULL,
            stdout=self._errors,
            stderr=self._errors,
            pass_fds=(orders, reports, lifeline),
            env={"MICROPYPATH": str(Path(__file__).parent), "TZ": "UTC"},
            cwd="/",
            # Ctrl-C in the terminal is meant for the host.
            start_new_session=True,
        )
        # If the host dies, SIGIO ends even a chip that is too busy to notice its pipes closing.
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, self._process.pid)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
        for descriptor in (orders, reports, lifeline):
            os.close(descriptor)

    def tell(
        self, facts: dict[str, Any], orders: dict[str, Any], received: bytes, table: bytes
    ) -> None:
        """Set names in chip/world.py, and let the chip run. Facts are sent only as they change."""
        changed = {name: fact for name, fact in facts.items() if self._told.get(name) != fact}
        self._told |= changed
        text = json.dumps(changed | orders, ensure_ascii=False).encode()
        lengths = _LENGTHS.pack(len(text), len(received), len(table))
        try:
            self._orders.write(lengths + text + received + table)
            self._orders.flush()
        except BrokenPipeError:
            raise self._failure() from None

    def report(self, patience_s: float) -> Report | None:
        """None if the program runs for that long without letting any virtual time pass."""
        if not select.select([self._reports], [], [], patience_s)[0]:
            return None
        text, output, screen = map(self._read, _LENGTHS.unpack(self._read(_LENGTHS.size)))
        return Report(json.loads(text), output, screen)

    def interrupt(self) -> None:
        self._process.send_signal(signal.SIGINT)

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        os.close(self._lifeline_end)
        self._reports.close()
        self._errors.close()
        self._orders.raw.close()

    def _read(self, length: int) -> bytes:
        data = self._reports.read(length)
        if len(data) < length:
            raise self._failure()
        return data

    def _failure(self) -> MeatnoseError:
        status = self._process.wait()
        self._errors.seek(0)
        printed = self._errors.read().decode(errors="replace").strip()
        return MeatnoseError(f"The simulated chip stopped with status {status}. {printed}".strip())
