"""Puts a unit together, runs it, and leaves it safe however it stops."""

import gc
import sys
import time

import machine
from micropython import const

from meatnose_firmware import states
from meatnose_firmware.drivers.hardware import Hardware
from meatnose_firmware.drivers.outputs import Outputs
from meatnose_firmware.flows.cycle import Cycle
from meatnose_firmware.flows.pacer import Pacer
from meatnose_firmware.flows.reporter import Reporter
from meatnose_firmware.flows.standby import Standby
from meatnose_firmware.link.link import Link
from meatnose_firmware.screening.verdict import FAULT
from meatnose_firmware.ui.panel import Panel
from meatnose_firmware.ui.result import Result
from meatnose_firmware.unit import Unit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    from meatnose_firmware.config import Config
    from meatnose_firmware.screening.interface import Model

    Value = TypeVar("Value")

# Time to read the screen, and for mpremote to get into a unit that crashes as it starts.
_CRASH_PAUSE_MS = const(3000)


def run(config: "Config", model: "Model | None", firmware_version: str) -> None:
    """Ends only with Ctrl-C. A crash restarts the unit."""
    watchdog: Any = sys.modules["watchdog"]
    outputs = Outputs(config["outputs"], config["active_low"])
    hardware = panel = None
    try:
        try:
            hardware = _then_unload(Hardware, config, outputs)
            panel = Panel(config, hardware.display)
            watchdog.main_loop_runs = True
            unit = _then_unload(Unit, config, model, hardware, panel, watchdog.feed)
            link = Link(unit, firmware_version)
            # The caller's frame would keep its 4 kB alive.
            config.clear()  # type: ignore[union-attr]
            _serve(unit, link, Pacer(hardware.button, panel, link, watchdog.feed))
        finally:
            outputs.all_off()
            watchdog.main_loop_runs = False
    except Exception as error:
        try:
            sys.print_exception(error)
            if panel:
                panel.set_result(Result(None, FAULT, "error"))
                panel.show(states.FAULT)
                panel.flush()
        except Exception as second_error:
            sys.print_exception(second_error)
        time.sleep_ms(_CRASH_PAUSE_MS)
        if hardware:
            hardware.button.await_safe_reset()
        machine.reset()
    finally:
        if panel:
            panel.switch_off()


def _serve(unit: Unit, link: Link, pacer: Pacer) -> None:
    reporter = Reporter(unit, link)
    standby = Standby(unit, link, pacer, reporter)
    cycle = Cycle(unit, link, pacer, reporter)
    # From here on a collection waits until the heap is full, so none falls in a recording.
    gc.threshold(-1)
    while True:
        if _then_unload(standby.run):
            cycle.run(reporter.report_verdict)
        else:
            _then_unload(_run_control, unit, link, standby, cycle, reporter)


def _run_control(
    unit: Unit, link: Link, standby: Standby, cycle: Cycle, reporter: Reporter
) -> None:
    from meatnose_firmware.flows.control import run_control

    run_control(unit, link, standby, cycle, reporter)


def _then_unload(work: "Callable[..., Value]", *arguments: object) -> "Value":
    """Do some work, and then forget the modules that it imported, to leave the heap to a test.

    Objects that the work made keep their own code alive. A module with machine code must not be
    imported again and again, since an ESP32 frees that only at a reset.
    """
    loaded = list(sys.modules)
    result = work(*arguments)
    for name in [name for name in sys.modules if name not in loaded]:
        del sys.modules[name]
        package, _, module = name.rpartition(".")
        if package in sys.modules:
            delattr(sys.modules[package], module)
    return result
