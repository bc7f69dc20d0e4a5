"""The parts of a running unit, and its state. The link and the flows share it."""

import machine

from meatnose_firmware.condition import distrust
from meatnose_firmware.condition.airflow import Airflow
from meatnose_firmware.condition.readiness import Readiness, settling_for
from meatnose_firmware.condition.trial import LIFE_DAYS, LIFE_TESTS, evidence_on, trial_reason
from meatnose_firmware.drivers.clock import Clock
from meatnose_firmware.log.store import Log
from meatnose_firmware.screening.screening import Screening
from meatnose_firmware.states import CLEAN
from meatnose_firmware.workday import Workday

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import TypeVar

    from meatnose_firmware.config import Config
    from meatnose_firmware.drivers.hardware import Hardware
    from meatnose_firmware.screening.interface import Model
    from meatnose_firmware.ui.panel import Panel

    Value = TypeVar("Value")


class Unit:
    """`model` is None unless the installed one fits. `reason` and `channel` describe `state`."""

    def __init__(
        self,
        config: "Config",
        model: "Model | None",
        hardware: "Hardware",
        panel: "Panel",
        feed: "Callable[[], None]",
    ) -> None:
        from meatnose_firmware.screening import fit

        self.hardware = hardware
        self.panel = panel
        self.identity = machine.unique_id().hex()
        self.board = config["name"]
        self.channels = [channel["name"] for channel in config["channels"]]
        self.sensors = [channel["sensor"] or channel["name"] for channel in config["channels"]]
        self.protocol = protocol = config["protocol"]
        phases = (protocol["delay"], protocol["sample"], protocol["purge"])
        self.timing = [protocol["period_ms"]] + [phase["frames"] for phase in phases]

        self.installed_model = model
        self.mismatch = fit.mismatch(model, self.channels, self.timing) if model else None
        self.model = None if self.mismatch else model
        self.evidence = evidence_on(self.model, self.identity) if self.model else None
        self.screening = Screening(self.model, self.channels, self.timing)
        self.used = [not self.model or name in self.model.CHANNELS for name in self.channels]
        ranges = self.model.BASELINE_COUNTS if self.model else None
        self.baseline_counts = self.by_channel(ranges) if ranges else None

        labels = self.model.LABELS if self.model else ("",)
        label_bytes = max(len(label.encode()) for label in labels)
        label_bytes += len(self.model.FINDS or "") if self.model else 0
        self.log = Log(label_bytes, 2 * len(self.screening.trace.values), feed)
        self.clock = Clock(hardware.clock, self.log.remembered_time_s)
        self.readiness = Readiness(
            settling_for(self.model, self.channels),
            self.used,
            config["warm_up_s"],
            config["settle"],
        )
        # A model of rested recordings must never be offered a test on a recording's tail.
        self.records_in_a_queue = protocol["queue"] and bool(not self.model or self.model.RESIDUE)
        self.workday = Workday(self.model, self.log, self.clock)
        self.airflow = Airflow(protocol)
        self.keeps_air_flowing = config["settle"] and bool(self.screening.spare_frames)

        self.state = ""
        self.reason: str | None = None
        self.channel: int | None = None
        # From the press, or the host's order, to the end of the purge.
        self.busy = False
        # The label, specimen and day of the recording that the host has asked for.
        self.order: tuple[str, str, str] | None = None
        self.abort_asked = False
        # What the next test's sample is known to be, while a control is under way.
        self.control: str | None = None
        # Asks the standby to begin a control, or to call off the one that waits for its sample.
        self.turns_control = False
        self._clock_was_set = False
        self._saved_day: int | None = None

        self.failure: tuple[str, int] | None = None
        self._was_erased = False
        evidence, marks = self.evidence, self.log.distrust
        # Damaged marks may have told of a failed control.
        if marks is None or distrust.has_unnumbered_failure(marks):
            marks = distrust.with_failure(marks or [], distrust.CONTROL, self.log.test)
        if evidence and evidence.status != "trial" and self.log.test < evidence.last_test:
            marks = distrust.with_erasure(marks, evidence)
        self._keep_marks(marks)

    def by_channel(self, values: "Sequence[Value] | None") -> "list[Value | None]":
        """The values of the model's channels, with None for each channel that it does not read."""
        named = dict(zip(self.model.CHANNELS, values)) if self.model and values else {}
        return [named.get(name) for name in self.channels]

    def enter(self, state: str, reason: str | None = None, channel: int | None = None) -> bool:
        """False if that is no change."""
        if state == self.state and reason == self.reason and channel == self.channel:
            return False
        self.state, self.reason, self.channel = state, reason, channel
        return True

    def trial_reason(self, test: int) -> str | None:
        if not self.model:
            return None
        day = self.clock.earliest_day()
        if self._was_erased:
            return distrust.ERASED
        return trial_reason(self.model, self.identity, day, test, self.failure)

    def fail(self, reason: str, test: int) -> None:
        """Put every model on trial whose latest check came before this test. Writes to flash."""
        self._keep_marks(distrust.with_failure(self.log.distrust or [], reason, test))

    def _keep_marks(self, marks: "list[distrust.Mark]") -> None:
        self.failure = distrust.failure_in(marks)
        self._was_erased = (
            self.evidence is not None and distrust.erased_mark(self.evidence) in marks
        )
        self.log.save_distrust(marks)

    def has_failed(self) -> bool:
        """Whether a failure of this unit stands against its model."""
        return self.trial_reason(self.log.test + 1) in (distrust.CONTROL, distrust.MISSED)

    def can_start_control(self) -> bool:
        return bool(self.workday.adjustment) and not self.reason

    def is_control_due(self) -> bool:
        """No control mends a failure, so a unit that has failed asks for none."""
        return bool(self.workday.adjustment) and not (self.workday.todays() or self.has_failed())

    def control_label(self) -> str:
        """The label of the sample that the control needs next."""
        assert self.model and self.model.CONTROLS
        controls = self.model.CONTROLS
        return self.model.LABELS[controls.clean if self.control == CLEAN else controls.adulterated]

    def shifts(self) -> "list[int | None]":
        """How far each channel's response had moved, at the last control that passed."""
        adjustment = self.workday.adjustment
        return self.by_channel(adjustment.shifts if adjustment else None)

    def expires_day(self) -> int | None:
        """The last day on which the model counts on this unit."""
        evidence = self.evidence
        return evidence.day + LIFE_DAYS if evidence and evidence.day is not None else None

    def tests_left(self) -> int | None:
        evidence = self.evidence
        if not evidence or self.log.test < evidence.last_test or self._was_erased:
            return None
        return max(0, evidence.last_test + LIFE_TESTS - self.log.test)

    def set_clock(self, unix_s: int, forced: bool) -> bool:
        """False if the time cannot be right."""
        if not self.clock.set(unix_s, forced):
            return False
        self._clock_was_set = True
        if not self.busy:
            self.keep_time()
        return True

    def keep_time(self) -> None:
        """Call now and then between tests: it may use the bus and the flash."""
        readings = zip(self.hardware.frame, self.used)
        self.workday.keep_time(sum(counts for counts, is_used in readings if is_used))
        day = self.clock.earliest_day()
        if self._clock_was_set:
            self.clock.write_to_chip()
        if self._clock_was_set or day != self._saved_day:
            self.log.save_counters(self.clock.earliest_s())
        self._clock_was_set, self._saved_day = False, day
