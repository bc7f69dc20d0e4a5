"""Runs the installed firmware, and notes the most heap that it holds while its pump is on."""

import gc

from machine import Pin, Timer

most_live_bytes = 0


def run(pump: Pin) -> None:
    def look(_timer: Timer) -> None:
        global most_live_bytes
        if pump.value():
            gc.collect()
            most_live_bytes = max(most_live_bytes, gc.mem_alloc())

    timer = Timer(-1)
    timer.init(period=1010, callback=look)
    try:
        __import__("main")
    finally:
        timer.deinit()
