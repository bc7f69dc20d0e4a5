"""What differs between chips: their converters, their consoles and their room."""

import numpy as np
import pytest

from meatnose.boards.chips import CHIPS
from meatnose_firmware.flows.notices import FEW_TRACES
from tests.firmware.unit.bench import board

PROTOCOL = {
    "name": "short",
    "period_ms": 100,
    "delay": {"seconds": 0},
    "sample": {"seconds": 20},
    "purge": {"seconds": 0},
}


def breadboard(chip, **changes):
    """Three sensors on the chip's own converter."""
    pins = [pin for pin in CHIPS[chip].analogue if pin not in (2, 3)][:3]
    channels = [{"name": f"s{number}", "pin": pin} for number, pin in enumerate(pins, 1)]
    return board("pico-breadboard", chip=chip, channels=channels, led=None, **changes)


@pytest.mark.parametrize("chip", CHIPS)
def test_an_unplugged_sensor_is_found_on_every_chips_own_converter(switch_on, chip):
    unit = switch_on(breadboard(chip))
    unit.break_sensor(1, "unplugged")
    unit.reach("fault", timeout_s=20)
    assert unit.sent("state")[-1] == {"state": "fault", "reason": "dead", "channel": 1}


def test_a_module_with_a_1_kilohm_load_is_not_called_dead(switch_on):
    unit = switch_on(board())
    unit.scale_load_resistor(4, 1 / 350)
    unit.run(3)
    unit.ask("watch", on=True)
    unit.run(20)
    assert 20 < unit.sent("frame")[-1]["counts"][4] < 40
    assert "dead" not in [state["reason"] for state in unit.sent("state")]


@pytest.mark.parametrize("watched", [True, False])
@pytest.mark.parametrize("chip", ["rp2040", "esp32-s3", "esp32-c3"])
def test_a_pulled_cable_costs_no_frame(switch_on, chip, watched):
    unit = switch_on(breadboard(chip, protocol=PROTOCOL, settle=False))
    unit.reach("ready")
    unit.ask("watch", on=watched)
    unit.usb_suspended = True
    unit.tap()
    unit.forget_history()
    unit.run(19)
    assert len(unit.frame_times_us) == 190
    assert np.abs(np.diff(unit.frame_times_us) - 100_000).max() < 1500
    unit.run(20)

    unit.usb_suspended = False
    for _ in range(3):
        unit.send(b"\n")
        unit.run(0.5)
    assert unit.ask("status")["test"] == 1
    assert "watchdog" not in unit.resets


@pytest.mark.parametrize("chip", ["rp2040", "esp32-c3"])
def test_a_cable_that_no_program_reads_after_a_command_costs_no_frame(switch_on, chip):
    unit = switch_on(breadboard(chip, protocol=PROTOCOL, settle=False))
    unit.reach("ready")
    unit.ask("status")
    unit.host_stalled = True
    unit.tap()
    unit.forget_history()
    unit.run(19)
    assert len(unit.frame_times_us) == 190
    assert np.abs(np.diff(unit.frame_times_us) - 100_000).max() < 1500
    unit.run(3)

    unit.host_stalled = False
    assert unit.ask("status")["test"] == 1
    assert [row["reason"] for row in unit.rows()] == ["no_model"]


@pytest.mark.parametrize("native_cable", ["never in", "pulled"])
@pytest.mark.parametrize("chip", ["esp32-s3", "esp32-c3"])
def test_a_chip_with_two_sockets_answers_on_its_uart(switch_on, chip, native_cable):
    unit = switch_on(breadboard(chip, protocol=PROTOCOL, settle=False))
    if native_cable == "pulled":
        unit.reach("ready")
        unit.ask("status")
    unit.usb_suspended = unit.host_on_uart = True
    unit.run(5)

    unit.ask("watch", on=True)
    unit.tap()
    while not unit.sent("end"):
        replies = len(unit.sent("reply"))
        unit.request("status")
        # Like the host, renew an S3's credit while reading.
        for _ in range(4):
            unit.run(0.1)
            unit.send(b"\n")
        assert [each["test"] for each in unit.sent("reply")[replies:]] == [1]

    assert [each["number"] for each in unit.sent("frame") if each["number"] >= 0] == [*range(200)]
    assert unit.resets == ["power", "power"]


@pytest.mark.parametrize("addresses", [{0x48, 0x49}, {0x49}], ids=["both", "one"])
def test_sound_sensors_behind_a_12_bit_converter_are_never_called_stuck(
    switch_on, model, addresses
):
    unit = switch_on(board(), model)
    unit.twelve_bit = addresses
    unit.run(25 * 60)
    verdicts = [unit.operator.test(sample) for sample in ("pork", "beef", "air")]

    assert "fault" not in unit.states()
    assert [each["adulterated"] for each in verdicts] == [True, False, None]
    assert verdicts[-1]["outcome"] == "unsure"


def test_a_pico_w_does_not_begin_with_a_warning_of_a_full_log(switch_on, model):
    unit = switch_on(board(chip="rp2040-w"), model)
    unit.reach("ready")
    unit.run(1)
    assert not unit.shows("Traces that still fit")
    assert unit.ask("status")["traces_free"] > FEW_TRACES


def test_a_crash_does_not_restart_a_pico_into_its_boot_loader(switch_on):
    unit = switch_on(board(button=None))
    unit.run(3)
    unit.crash()
    unit.run(2)
    unit.press(5)
    unit.run(3)
    assert unit.resets[-1] == "machine" and unit.in_main and not unit.in_boot_loader


def test_an_esp32_never_waits_a_tick_for_its_uart_between_frames(switch_on):
    unit = switch_on(board("esp32"))
    unit.stop_for_imports()
    printed = unit.execute("""
import time
from meatnose_firmware.link.port import Port
port, longest_us, more = Port(), 0, True
time.sleep_ms(50)
port.outbox.add("reply", {"text": "x" * 1500})
while more:
    began_us = time.ticks_us()
    more = port.write(True)
    longest_us = max(longest_us, time.ticks_diff(time.ticks_us(), began_us))
print(longest_us)
""")
    assert int(printed.split()[-1]) < 3000
