"""The firmware on an emulated Pico whose heap is an ESP32's: small at first, and then in pieces."""

import itertools
import re

from meatnose.boards.chips import CHIPS
from tests.support.cli import run_json
from tests.support.pico import flash, shows_now
from tools.emulator.pico import Pico, blank_flash, with_esp32_heap
from tools.emulator.repl import Repl
from tools.emulator.unit import Unit

TESTS = 6
FILL_THE_HEAP = """
import micropython
kept = None
for _ in range(15):
    for _ in range(10):
        kept = kept, bytearray(1000)
    micropython.mem_info()
"""


def test_the_heap_grows_by_the_areas_that_the_simulator_gives_an_esp32(trained):
    with Pico(trained.board) as pico:
        pico.power_on(with_esp32_heap(blank_flash()))
        printed = Repl(pico).run(FILL_THE_HEAP)

    totals = sorted({int(total) for total in re.findall(r"total: (\d+)", printed)})
    assert totals[:3] == list(itertools.accumulate(CHIPS["esp32"].heap_areas))


def test_a_unit_is_flashed_tests_shows_its_menu_and_is_pulled(trained, tmp_path):
    with Unit(trained.board) as unit:
        unit.power_on(with_esp32_heap(blank_flash()))
        unit.run(500)
        flash(unit, "--board", trained.board_file, "--model", trained.model.path, "--trial")
        unit.boot()
        unit.request("watch", on=True)
        recording = trained.decided_recording()
        for _ in range(TESTS):
            unit.wait_until_ready()
            trained.start_test(unit, recording)
            assert unit.next_event("end", unit.protocol_ms + 2000)["fault"] is None
            unit.run(1000)
            assert shows_now(unit, "PORK FOUND") and not shows_now(unit, "NOT SAVED")
        # The first hold opens the control, which is due.
        for _ in range(2):
            unit.press(1200)
            unit.run(500)
        assert shows_now(unit, "RECENT")

        with unit.serving() as port:
            pulled = run_json("pull", "--port", port, "--out", tmp_path / "pulled")

        assert pulled["verdicts"] == TESTS and not unit.history.watchdog_resets_ms
