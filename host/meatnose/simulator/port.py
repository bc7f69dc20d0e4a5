"""The simulated unit's serial port: a pseudo-terminal that outlasts resets and power cuts."""

import os
import select
import sys
import time

# The simulator can be imported on Windows, where it refuses to start and says why.
if sys.platform != "win32":
    import tty

# Virtual time waits this long for a program that reads slowly, before taking it to have stopped.
_PATIENCE_S = 3.0


class Port:
    def __init__(self) -> None:
        self._unit_end, host_end = os.openpty()
        tty.setraw(host_end)
        self.path = os.ttyname(host_end)
        # With no copy held here, reading tells whether some program has the port open.
        os.close(host_end)
        os.set_blocking(self._unit_end, False)
        self.is_open = False
        self.is_stalled = False
        self._incoming = b""
        self._outgoing = b""

    def take(self) -> bytes:
        """What programs have written to the port."""
        self._receive()
        taken, self._incoming = self._incoming, b""
        return taken

    def deliver(self, data: bytes, drop_if_stalled: bool) -> None:
        if not (self.is_stalled and drop_if_stalled):
            self._outgoing += data
        give_up_at = time.monotonic() + _PATIENCE_S
        while self._outgoing and self._receive():
            try:
                self._outgoing = self._outgoing[os.write(self._unit_end, self._outgoing) :]
                give_up_at = time.monotonic() + _PATIENCE_S
            except OSError:
                if self.is_stalled or time.monotonic() > give_up_at:
                    self.is_stalled = True
                    return
                select.select([], [self._unit_end], [], 0.05)
        self._outgoing, self.is_stalled = b"", False

    def wait(self, duration_s: float) -> None:
        """Sleep, but no longer than until a program writes."""
        if not self._incoming:
            select.select([self._unit_end] if self.is_open else [], [], [], duration_s)

    def close(self) -> None:
        os.close(self._unit_end)

    def _receive(self) -> bool:
        try:
            data = os.read(self._unit_end, 4096)
        except BlockingIOError:
            self.is_open = True
        except OSError:
            self.is_open = False
        else:
            # A closed port is an error on Linux, and an empty read on macOS.
            self.is_open = bool(data)
            self._incoming += data
        return self.is_open
