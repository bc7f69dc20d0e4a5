"""Runs the installed firmware, and notes the most heap that it holds once it has started."""

import gc

from machine import Timer

most_live_bytes = 0


def _look(_timer: Timer) -> None:
    global most_live_bytes
    # The firmware lifts boot.py's threshold when its start is over.
    if gc.threshold() == -1:
        gc.collect()
        most_live_bytes = max(most_live_bytes, gc.mem_alloc())


def run() -> None:
    timer = Timer(-1)
    timer.init(period=1010, callback=_look)
    try:
        __import__("main")
    finally:
        timer.deinit()
