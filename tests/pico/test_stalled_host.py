import os
import random

import numpy as np
import pytest

from meatnose.api import predict
from meatnose_firmware.log import decoding
from tests.support.pico import files_on, shows_now
from tools.emulator.pico import blank_flash
from tools.emulator.repl import Repl


@pytest.mark.parametrize("is_open", [True, False], ids=["stops reading", "closes the port"])
def test_a_host_that_takes_nothing_costs_no_frame(is_open, unit, trained):
    unit.request("watch", on=True)
    unit.set_port(is_open=is_open, reading=False)
    # The Pico's own buffer is full before the test starts.
    for _ in range(8):
        unit.ask("status")
        unit.run(300)
    heard = len(unit.lines)
    recording = trained.decided_recording()
    started_ms = trained.start_test(unit, recording)
    unit.run(unit.protocol_ms + 1000)
    assert len(unit.lines) == heard
    check_frames(unit, trained, recording, started_ms)

    unit.set_port()
    unit.run(1000)
    assert unit.request("status")["test"] == 2


def moments_ms(count):
    """From the start of a test to past its verdict, in the time after a frame when lines leave."""
    chance = random.Random(0)
    return [100 * chance.randrange(42) + round(chance.uniform(0, 30), 2) for _ in range(count)]


@pytest.mark.parametrize(
    ("pulled_ms", "watched", "reading"),
    [
        (None, False, True),
        (None, True, False),
        # Amid the lines that open a test, amid a frame's line, and between two frames.
        (3, True, True),
        (1005.5, True, True),
        (2050, True, True),
        *((ms, True, True) for ms in moments_ms(int(os.environ.get("MEATNOSE_PULLS", 4)))),
    ],
)
def test_a_pulled_cable_costs_no_frame(pulled_ms, watched, reading, unit, trained):
    unit.request("watch", on=watched)
    unit.set_port(reading=reading)
    if pulled_ms is None:
        unit.ask("status")
        unit.run(300)
        unit.pull_cable()
    recording = trained.decided_recording()
    started_ms = trained.start_test(unit, recording)
    if pulled_ms is not None:
        unit.run(pulled_ms)
        unit.pull_cable()
    unit.run(unit.protocol_ms + 1000)
    assert not unit.history.watchdog_resets_ms
    check_frames(unit, trained, recording, started_ms)


def check_frames(unit, trained, recording, started_ms):
    """Every frame up to the verdict was on time, and is in the trace."""
    expected = predict(trained.model, trained.dataset)[trained.dataset.recordings.index(recording)]
    period_ms, delay_frames, *_ = unit.board.protocol.timing
    frame_count = delay_frames + round(1000 * expected.seconds / period_ms)
    taken_ms = np.array([ms for ms in unit.history.frames_ms if ms >= started_ms][:frame_count])
    assert taken_ms - started_ms == pytest.approx(
        period_ms * np.arange(frame_count), abs=period_ms / 10
    )
    assert shows_now(unit, "PORK FOUND")
    header, _ = decoding.decode_trace(files_on(unit.flash())["/log/00000002.trace"])
    assert (header["partial"], sum(header["timing"][1:])) == (False, frame_count)


def test_the_emulated_host_stalls_a_plain_print(unit):
    """Otherwise the test above would prove nothing."""
    unit.power_on(blank_flash())
    repl = Repl(unit)
    repl.run("from machine import Pin; done = Pin(22, Pin.OUT)")
    unit.set_port(reading=False)
    repl.start("print('x' * 1000); done.on()")
    unit.run(450)
    assert not unit.history.is_high(22)
    unit.run_until(lambda: unit.history.is_high(22), within_ms=3000)


def test_a_pulled_cable_hangs_a_plain_print(unit):
    unit.power_on(blank_flash())
    repl = Repl(unit)
    repl.run("import time; from machine import Pin; done = Pin(22, Pin.OUT)")
    repl.start("time.sleep_ms(50); print('x' * 1000); done.on()")
    unit.run(30)
    unit.pull_cable()
    unit.run(450)
    assert not unit.history.is_high(22)
