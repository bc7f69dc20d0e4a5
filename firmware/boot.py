"""Runs after every reset: makes the outputs safe, and keeps the watchdog fed outside the main loop.

It imports nothing from the firmware, so that it works during an update and after a failed one.
"""

import gc
import sys

# A file of the owner's, such as json.py, would be imported in place of the built-in module.
owners_path, sys.path[:] = sys.path[:], [".frozen"]

import json

from machine import WDT, Pin, Timer

sys.path[:] = owners_path


class Watchdog:
    """A watchdog cannot be stopped, so a timer feeds it while mpremote or the REPL has the unit."""

    def __init__(self) -> None:
        self.main_loop_runs = False
        # Just under the RP2040's longest time-out.
        self.feed = WDT(timeout=8000).feed
        self._timer = Timer(0 if sys.platform == "esp32" else -1)
        self._timer.init(period=2000, callback=self._stand_in)

    def _stand_in(self, _timer: Timer) -> None:
        if not self.main_loop_runs:
            self.feed()


def switch_outputs_off() -> None:
    """Pins keep their level through a soft reset."""
    with open("/unit.json") as file:
        config = json.load(file)["config"]
    for name, pin in config["outputs"].items():
        Pin(pin, Pin.OUT, value=name in config["active_low"])


# Imports that leave their garbage lying fill the heap with holes too small for any buffer.
gc.threshold(4096)
# The main loop finds it here.
sys.modules["watchdog"] = Watchdog()  # type: ignore[assignment]
try:
    switch_outputs_off()
except OSError:
    # No board file yet, so nothing has been switched on.
    pass
del switch_outputs_off, owners_path
