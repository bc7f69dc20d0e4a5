"""Runs on a unit whose firmware has been stopped, and tries one part at a time."""

import json
import sys
import time

from machine import Pin


def switch(pin: int, on_level: int, times: int, on_ms: int) -> None:
    """The board does the timing, so a pulled cable cannot leave a load on."""
    output = Pin(pin, Pin.OUT, value=1 - on_level)
    try:
        for _ in range(times):
            output.value(on_level)
            time.sleep_ms(on_ms)
            output.value(1 - on_level)
            time.sleep_ms(on_ms // 2)
    finally:
        output.value(1 - on_level)


def await_press(unit_file: str, patience_ms: int, cue: str) -> str:
    """It uses the firmware's own driver. A simulator overhears the cue, and presses the button."""
    with open(unit_file) as file:
        unit = json.load(file)
    sys.path.insert(0, unit["firmware"]["folder"])
    from meatnose_firmware.drivers.button import Button

    button = Button(unit["config"]["button"])
    print(cue)
    was_up = False
    for _ in range(patience_ms // 20):
        was_up = was_up or not button.is_down()
        if was_up and button.take():
            return "pressed"
        time.sleep_ms(20)
    return "never down" if was_up else "always down"
