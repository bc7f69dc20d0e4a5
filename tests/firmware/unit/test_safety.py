import re
import subprocess
import sys

import pytest

from meatnose.resources import FIRMWARE_PACKAGE
from tests.firmware.unit.bench import quick_board, short_protocol

SAMPLING = {"heater", "pump", "sample_valve"}


@pytest.fixture(params=[[], ["pump", "heater"]], ids=["mosfets", "active-low relays"])
def sampling(request, switch_on):
    unit = switch_on(quick_board(protocol=short_protocol(sample_s=60), active_low=request.param))
    unit.start_test()
    unit.reach("sample")
    assert unit.loads() == SAMPLING
    return unit


def test_a_crash_switches_everything_off_says_so_and_restarts(sampling):
    sampling.crash()
    sampling.run(0.3)
    assert sampling.loads() == set()
    assert sampling.shows("FAULT", "FIRMWARE ERROR")
    assert "RuntimeError: simulated crash" in sampling.lines
    sampling.reach("ready", timeout_s=10)
    assert sampling.resets == ["power", "power", "machine"]


def test_a_traceback_names_the_sources_own_modules_and_lines(sampling):
    sampling.crash()
    sampling.run(0.3)
    steps = re.findall(r'File "meatnose_firmware\.(.+)", line (\d+)', "\n".join(sampling.lines))
    lines, functions = [], []
    for module, number in steps:
        path = FIRMWARE_PACKAGE / f"{module.replace('.', '/')}.py"
        so_far = path.read_text("utf-8").splitlines()[: int(number)]
        lines.append(so_far[-1])
        functions.append(re.findall(r"def (\w+)", "\n".join(so_far))[-1])

    assert (steps[0][0], functions[0]) == ("app", "run")
    assert len({module for module, _ in steps}) >= 3
    # Each line calls the function in which the next one lies, and the last uses the bus.
    for line, called in zip(lines, [*functions[1:], "writeto"], strict=True):
        assert f"{called}(" in line


def test_ctrl_c_switches_everything_off_and_the_watchdog_leaves_the_repl_alone(sampling):
    resets = list(sampling.resets)
    sampling.send(b"\x03")
    sampling.run(0.2)
    assert not any(sampling.outputs.values())
    assert sampling.screen == bytes(1024)
    sampling.run(60)
    assert sampling.execute("print(6 * 7)") == "42\n"
    assert sampling.resets == resets


def test_a_soft_reset_switches_off_what_was_left_on_and_keeps_the_watchdog_fed(sampling):
    level = int("pump" not in sampling.board.active_low)
    sampling.execute(f"from machine import Pin; Pin(10, Pin.OUT, value={level})")
    assert sampling.loads() == {"pump"}
    sampling.send(b"\x04")
    sampling.run(60)
    assert sampling.loads() == set()
    assert sampling.resets[-1] == "soft"


def test_the_watchdog_ends_a_hang(sampling):
    sampling.hang()
    sampling.run_until(lambda: "watchdog" in sampling.resets, timeout_s=8.5, step_s=0.1)
    sampling.reach("ready", timeout_s=5)
    assert sampling.loads() == {"heater"}


def test_a_start_switches_on_nothing_but_the_heaters(switch_on):
    unit = switch_on(quick_board(active_low=["pump", "air_valve"]))
    unit.reach("ready")
    switched = {name for _, name, _ in unit.output_changes}
    assert switched & set(unit.board.outputs) == {"heater"}


def test_stock_mpremote_gets_into_a_hung_unit(switch_on):
    unit = switch_on(quick_board())
    unit.reach("ready")
    unit.hang()
    command = ["connect", unit.port, "exec", "print('inside')"]
    with unit.operator.in_background():
        finished = subprocess.run(
            [sys.executable, "-m", "mpremote", *command], capture_output=True, timeout=120
        )
    assert finished.stdout.strip() == b"inside", finished.stderr
