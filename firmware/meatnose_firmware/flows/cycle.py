"""One test, up to its verdict, or one whole recording for the host or with no model."""

import gc

from micropython import const

from meatnose_firmware import states
from meatnose_firmware.condition.readiness import PERIOD_MS, plain_health
from meatnose_firmware.condition.settling import queue_purge_s
from meatnose_firmware.drivers.button import LONG, SHORT
from meatnose_firmware.states import DELAY, INSERT, PURGE, REMOVE, SAMPLE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Literal

    from meatnose_firmware.flows.pacer import Pacer
    from meatnose_firmware.flows.reporter import Reporter
    from meatnose_firmware.link.link import Link
    from meatnose_firmware.screening.control import Control
    from meatnose_firmware.unit import Unit

    Phase = Literal["delay", "sample", "purge"]

_OPERATOR_LIMIT_MS = const(300_000)
# How often the sensors are read for the odour, while those readings are no frames.
_SNIFF_MS = const(100)
_SNIFFS = const(2)


class Cycle:
    """Nothing here allocates between frames, but for a change of phase and the verdict."""

    def __init__(self, unit: "Unit", link: "Link", pacer: "Pacer", reporter: "Reporter") -> None:
        self._unit = unit
        self._link = link
        self._pacer = pacer
        self._reporter = reporter
        self._period_ms = unit.timing[0]
        self._frames_a_second = max(1, PERIOD_MS // self._period_ms)
        self._label: str | None = None
        self._report: Callable[[str], None] = reporter.report_verdict

    def run(self, report: "Callable[[str], None]", control: "Control | None" = None) -> None:
        """`report` is called at the verdict, with the state that the screen is to show under it."""
        unit = self._unit
        self._report = report
        unit.busy = True
        settling, has_operator = unit.readiness.settling, unit.protocol["operator"]
        self._begin(control)
        self._record(DELAY, self._delay_frames)
        if not self._stopped:
            settling.keep_baseline()
            inserted = has_operator and self._await_sample()
            self._record(SAMPLE, unit.timing[2])
            if inserted:
                self._await_removal()
            planned_s = queue_purge_s(self._test, unit.timing) if self._in_a_queue else 0
            settling.begin_recovery(planned_s)
            self._record(PURGE, unit.timing[3])
        self._finish()
        unit.busy = unit.abort_asked = False
        unit.order = None

    def _begin(self, control: "Control | None") -> None:
        unit = self._unit
        self._label, specimen, day = unit.order or (None, None, None)
        self._for_host = unit.order is not None
        self._judged = bool(unit.model) and not self._for_host
        self._in_a_queue = self._for_host and unit.records_in_a_queue
        self._stopped = self._aborted = False
        self._fault: str | None = None
        self._faulty_channel: int | None = None
        self._frames = 0

        # In a recording for the next model, the installed one only says which channels may fail.
        self._health = (
            plain_health(self._period_ms, unit.used) if self._for_host else unit.screening.health
        )
        unit.panel.set_result(None)
        unit.panel.lost_screen = False
        hardware = unit.hardware
        hardware.measure_climate()
        self._test = self._reporter.open_test(control)
        flowed_s = unit.airflow.flowed_s if self._judged else 0
        unit.readiness.settling.cut_delay(unit.screening, flowed_s, self._period_ms)
        self._delay_frames = unit.screening.delay_frames - unit.screening.frames
        self._link.send(
            "begin",
            {
                "test": self._test,
                "temperature_dc": hardware.temperature_dc,
                "humidity_dpct": hardware.humidity_dpct,
                "delay_frames": self._delay_frames,
                "label": self._label,
                "specimen": specimen,
                "day": day,
            },
        )
        # A collection takes longer than a frame may wait, so it happens now.
        gc.collect()
        self._pacer.start(self._period_ms)

    def _record(self, phase: "Phase", length: int) -> None:
        unit = self._unit
        done = 0
        while done < length and not self._stopped and not unit.screening.settled:
            if not self._pacer.wait():
                self._take_press()
                continue
            if unit.state != phase:
                unit.hardware.outputs.run(unit.protocol[phase]["outputs"])
            self._take_frame(phase)
            done += 1
            unit.panel.progress(done * self._period_ms, length * self._period_ms)

    def _take_frame(self, state: str) -> None:
        unit = self._unit
        hardware, screening = unit.hardware, unit.screening
        if self._pacer.lost_a_frame():
            self._fail(state, "lost_frames", None)
            return
        if not self._read(state):
            return
        self._enter(state)
        self._link.send_frame(self._frames, hardware.frame)

        if not self._frames % self._frames_a_second:
            unit.readiness.settling.push(hardware.frame)
            if hardware.battery_is_low():
                self._fail(state, "battery", None)
                return
        self._frames += 1
        health = self._health
        if self._for_host:
            health.push(hardware.frame)
        elif screening.push(hardware.frame):
            self._report_verdict(state)
        if health.reason:
            unit.readiness.report(health.reason, health.channel)
            self._fail(state, health.reason, health.channel)

    def _read(self, state: str) -> bool:
        unit = self._unit
        hardware = unit.hardware
        # The converters' replies have no checksum, so any error on their bus puts them in doubt.
        if unit.panel.lost_screen:
            self._fail(state, "bus", None)
            return False
        try:
            hardware.converter.read(hardware.frame)
        except OSError:
            unit.readiness.report("bus", hardware.converter.channel)
            self._fail(state, "bus", hardware.converter.channel)
            return False
        return True

    def _report_verdict(self, state: str) -> None:
        """Every further second of the sample would have to be purged again."""
        unit = self._unit
        is_in_chamber = state == SAMPLE and unit.protocol["operator"]
        if not is_in_chamber:
            unit.hardware.outputs.run(unit.protocol["purge"]["outputs"])
        self._report(REMOVE if is_in_chamber else states.RECOVERING)

    def _fail(self, state: str, reason: str, channel: int | None) -> None:
        self._stopped, self._fault, self._faulty_channel = True, reason, channel
        self._enter(state)
        if self._for_host:
            self._reporter.show_fault(reason, channel)
        elif self._unit.screening.fail(reason, channel):
            self._report_verdict(state)

    def _await_sample(self) -> bool:
        """True once the odour or the operator's press says that the sample is in.

        The odour does not wait for the press. The delay's outputs stay on, so nothing else moves
        the sensors. The delay goes on for a model that looks for the onset, and for a queue's
        recording, whose sensors are still falling. Other runs pause.
        """
        unit = self._unit
        prolongs = unit.screening.finds_onset if self._judged else self._in_a_queue
        period_ms = self._period_ms if prolongs else min(self._period_ms, _SNIFF_MS)
        self._enter(INSERT)
        if not prolongs:
            self._pacer.start(period_ms)
        waited_ms = sniffs = 0
        while sniffs < _SNIFFS and not self._stopped:
            if not self._pacer.wait():
                if self._take_press() == SHORT:
                    break
                continue
            if prolongs:
                if self._judged:
                    unit.screening.prolong_delay()
                self._take_frame(INSERT)
            else:
                self._read(INSERT)
            sniffs = sniffs + 1 if unit.readiness.settling.smells(unit.hardware.frame) else 0
            waited_ms += period_ms
            if waited_ms >= _OPERATOR_LIMIT_MS:
                self._stopped = self._aborted = True
        if not prolongs:
            self._pacer.start(self._period_ms)
        return not self._stopped

    def _await_removal(self) -> None:
        self._unit.hardware.outputs.run(())
        self._enter(REMOVE)
        self._pacer.start(1000)
        waited_ms = press = 0
        while not press and waited_ms < _OPERATOR_LIMIT_MS:
            if self._pacer.wait():
                waited_ms += 1000
            else:
                press = self._take_press()
        if not press:
            self._stopped = self._aborted = True
        self._pacer.start(self._period_ms)

    def _take_press(self) -> int:
        """The host's abort counts as a long press."""
        unit = self._unit
        press = LONG if unit.abort_asked else unit.hardware.button.take()
        unit.abort_asked = False
        if press == LONG:
            self._stopped = self._aborted = True
        return press

    def _enter(self, state: str) -> None:
        if self._unit.enter(state):
            self._link.send_state()
            self._unit.panel.show(state, self._test, self._label)

    def _finish(self) -> None:
        unit = self._unit
        # Saving opens files, whose buffers need larger gaps than the test's garbage leaves.
        gc.collect()
        if not self._for_host:
            if not self._stopped and unit.screening.fail("no_model"):
                self._report_verdict(states.RECOVERING)
            if unit.screening.settled:
                self._reporter.save_trace(bool(self._fault))
            else:
                self._reporter.log_stop()
        unit.log.survey()
        unit.airflow.restart(unit.keeps_air_flowing if self._judged else self._in_a_queue)
        self._link.send(
            "end",
            {
                "test": self._test,
                "frames": self._frames,
                "complete": not self._stopped,
                "fault": self._fault,
                "channel": self._faulty_channel,
            },
        )
        if self._aborted:
            self._enter(states.ABORTED)
