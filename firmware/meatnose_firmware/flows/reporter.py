"""Takes each verdict to the screen, the host and the log."""

import gc

from meatnose_firmware.condition.trial import CONTROL_DUE
from meatnose_firmware.screening.verdict import FAULT, STOPPED, UNSURE
from meatnose_firmware.ui.result import Result, result_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from meatnose_firmware.link.link import Link
    from meatnose_firmware.log.records import Row, TraceHeader
    from meatnose_firmware.screening.control import Control
    from meatnose_firmware.unit import Unit

_TOLD_TO_HOST: "Final" = (
    "test",
    "outcome",
    "reason",
    "channel",
    "predicted",
    "adulterated",
    "elapsed_ms",
    "control",
    "finds",
    "passed",
    "adjusted_by",
)


class Reporter:
    def __init__(self, unit: "Unit", link: "Link") -> None:
        self._unit = unit
        self._link = link
        # One row serves every test: a new one would lie amid the free heap, and split it.
        self._row: Row = {
            "test": 0,
            "time": None,
            "boot": unit.log.boot,
            "uptime_s": 0,
            "outcome": FAULT,
            "reason": None,
            "channel": None,
            "predicted": None,
            "adulterated": None,
            "elapsed_ms": 0,
            "temperature_dc": None,
            "humidity_dpct": None,
            "model": unit.model.IDENTITY if unit.model else None,
            "trial": None,
            "control": None,
            "finds": unit.model.FINDS if unit.model else None,
            "passed": None,
            "adjusted_by": None,
            "shifts": None,
        }

    def open_test(self, control: "Control | None" = None) -> int:
        """Number a test, and note all that is known before it. Writes to flash."""
        unit, row = self._unit, self._row
        clock, hardware = unit.clock, unit.hardware
        test = row["test"] = unit.log.next_test(clock.earliest_s(), owes_row=not unit.order)
        row["time"], row["uptime_s"] = clock.now_s(), clock.uptime_s()
        row["temperature_dc"] = hardware.temperature_dc
        row["humidity_dpct"] = hardware.humidity_dpct
        row["trial"] = unit.trial_reason(test) or (CONTROL_DUE if unit.is_control_due() else None)
        row["control"] = unit.control if control else None
        row["passed"] = row["shifts"] = None
        adjustment = None if control else unit.workday.todays()
        row["adjusted_by"] = unit.workday.control_test if adjustment else None
        unit.screening.start(hardware.temperature_dc, hardware.humidity_dpct, adjustment, control)
        return test

    def report_verdict(
        self, state: str, passed: bool | None = None, shifts: "list[int | None] | None" = None
    ) -> None:
        """`passed` and `shifts` end a control. The screen comes first, since flash is slow."""
        unit, row = self._unit, self._row
        verdict, model = unit.screening.verdict, unit.model
        result = result_of(row["test"], verdict, model, unit.evidence, row["trial"], None)
        result.since_s, result.control = unit.clock.uptime_s(), row["control"]
        result.passed, result.is_failure = passed, passed is False and unit.has_failed()
        self._stand(result)
        unit.panel.show(state)
        unit.panel.flush()

        # Among the garbage, the row's text would split the gap that opening its file needs.
        gc.collect()
        row["passed"], row["shifts"] = passed, shifts
        predicted = verdict.predicted
        row["predicted"] = model.LABELS[predicted] if model and predicted is not None else None
        row["outcome"], row["reason"] = result.outcome, result.reason
        row["channel"], row["adulterated"] = result.channel, result.adulterated
        row["elapsed_ms"] = verdict.elapsed_ms
        result.saved = unit.log.add_verdict(row)
        if verdict.outcome != FAULT:
            if not result.control:
                unit.workday.note_test(verdict.outcome == UNSURE)
            unit.workday.save()
        unit.panel.show(state)
        event: dict[str, object] = {key: row[key] for key in _TOLD_TO_HOST}
        event.update(trial=bool(result.trial), guess=result.guess, scores=verdict.scores())
        self._link.send("verdict", event)

    def log_stop(self) -> None:
        """So that no number is missing from the log."""
        row = self._row
        row["outcome"], row["elapsed_ms"] = STOPPED, 0
        row["reason"] = row["channel"] = row["predicted"] = row["adulterated"] = None
        self._unit.log.add_verdict(row)

    def save_trace(self, partial: bool) -> None:
        """Store the recording that gave the verdict on show, with the phases that it had."""
        unit = self._unit
        screening, result = unit.screening, unit.panel.result
        trace, timing = screening.trace, unit.timing
        if not trace.rows or not result:
            return
        if unit.model:
            since_delay = max(1, screening.frames - screening.delay_frames)
            sample_frames = min(since_delay, timing[2])
            timing = [timing[0], screening.delay_frames, sample_frames, since_delay - sample_frames]
        row = self._row
        header: TraceHeader = {
            "test": row["test"],
            "time": row["time"],
            "temperature_dc": row["temperature_dc"],
            "humidity_dpct": row["humidity_dpct"],
            "level": trace.level,
            "rows": trace.rows,
            "channels": unit.channels,
            "timing": timing,
            "protocol": unit.protocol["name"],
            "partial": partial,
            "control": row["control"],
        }
        values = memoryview(trace.values)[: trace.rows * trace.channel_count]
        result.trace_saved = unit.log.add_trace(header, values)

    def refuse_test(self, reason: str, channel: int | None) -> None:
        """A press that cannot start a test is answered, and logged, as a fault."""
        unit = self._unit
        self.open_test()
        unit.screening.fail(reason, channel)
        self.report_verdict(unit.state)
        unit.log.survey()

    def show_fault(self, reason: str, channel: int | None) -> None:
        """A fault that belongs to no test."""
        self._stand(Result(None, FAULT, reason, channel))

    def recent(self) -> "list[Result]":
        return [Result(*fields) for fields in self._unit.log.recent if fields[0]]

    def _stand(self, result: Result) -> None:
        if result.reason == "bus":
            result.label = self._unit.hardware.part_on_bus(result.channel)
        self._unit.panel.set_result(result)
