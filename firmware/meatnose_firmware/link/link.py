"""Answers the host's requests, and tells it what the unit does."""

from micropython import const

from meatnose_firmware import states
from meatnose_firmware.link.lines import VERSION, parse
from meatnose_firmware.link.port import Port

TYPE_CHECKING = False
if TYPE_CHECKING:
    from array import array
    from typing import Any

    from meatnose_firmware.unit import Unit

# Sixteen names of this length fit a line in any script.
_NAME_LETTERS = const(24)
# The main loop sleeps for 100 ms at a time, which would make a pull of many pieces slow.
_LINGER_TURNS = const(10)
_LINGER_MS = const(5)


class Link:
    """`has_order` is set when the host starts or stops a recording, to cut a flow's wait short."""

    def __init__(self, unit: "Unit", firmware_version: str) -> None:
        self.has_order = False
        self._unit = unit
        self._firmware_version = firmware_version
        self._port = Port()
        self._watched = False
        self._linger_turns = 0
        self._owes_state = False
        self._started_by: int | None = None

    def poll(self) -> bool:
        """Do a few milliseconds of work at most. True if there is more to do."""
        port = self._port
        outbox = port.outbox
        reading = port.read()
        if port.line_length:
            request = parse(port.line, port.line_length)
            if request:
                self._reply(*request)
        if outbox.start < outbox.end:
            return port.write(self._unit.busy) or reading
        if self._owes_state:
            self.send_state()
            return True
        if self._linger_turns and not reading:
            self._linger_turns -= 1
            port.await_input(_LINGER_MS)
            return True
        return reading

    def send(self, kind: str, fields: "dict[str, Any]") -> None:
        self._port.outbox.add(kind, fields)

    def send_state(self) -> None:
        """Unlike other lines, this one is sent again if it finds no room."""
        unit = self._unit
        fields = {"state": unit.state, "reason": unit.reason, "channel": unit.channel}
        self._owes_state = not self._port.outbox.add("state", fields)

    def send_frame(self, number: int, frame: "array[int]") -> None:
        """`number` is the frame's place in its run, or -1 between runs."""
        if self._watched:
            self._port.outbox.add_frame(number, frame)

    def _reply(self, sequence: int, kind: str, fields: "dict[str, Any]") -> None:
        try:
            reply = self._answer(sequence, kind, fields)
        except (KeyError, TypeError, ValueError, OverflowError, OSError) as error:
            reply = {"error": repr(error)}
        reply["to"] = sequence
        self.send("reply", reply)

    def _answer(self, sequence: int, kind: str, fields: "dict[str, Any]") -> "dict[str, Any]":
        """A host that misses a reply asks again, so a repeated request must change nothing."""
        unit = self._unit
        if kind == "hello":
            self._watch(False)
            self._started_by = None
            reply = {"link": VERSION, "clock": unit.clock.now_s()}
            if not unit.set_clock(int(fields["time"]), bool(fields.get("force"))):
                reply["refused_for"] = unit.clock.earliest_s()
            return reply
        if kind == "status":
            return self._status()
        if kind == "sensors":
            return {"sensors": [name[:_NAME_LETTERS] for name in unit.sensors]}
        if kind == "watch":
            self._watch(fields["on"])
            return {}
        if kind == "record":
            if sequence != self._started_by:
                if unit.busy or unit.state != states.READY:
                    return {"error": "busy"}
                unit.order = str(fields["label"]), str(fields["specimen"]), str(fields["day"])
                unit.busy = self.has_order = True
                self._started_by = sequence
            return {}
        if kind == "press":
            # The host's sample must not be taken for a control's.
            if fields.get("control") != unit.control and not unit.busy:
                return {"error": "busy"}
            if fields["state"] == unit.state:
                unit.hardware.button.tap()
            return {}
        if kind == "abort":
            if unit.busy:
                unit.abort_asked = self.has_order = True
            elif unit.control:
                unit.turns_control = self.has_order = True
            return {}
        if unit.busy:
            return {"error": "busy"}
        if kind == "control":
            if not unit.can_start_control():
                return {"error": "no control"}
            if not unit.control:
                unit.turns_control = self.has_order = True
            return {}
        from meatnose_firmware.link.between_tests import answer

        self._linger_turns = _LINGER_TURNS
        return answer(unit, kind, fields)

    def _status(self) -> "dict[str, Any]":
        unit = self._unit
        hardware, battery, log, model = unit.hardware, unit.hardware.battery, unit.log, unit.model
        workday, controls = unit.workday, model.CONTROLS if model else None
        return {
            "unit": unit.identity,
            "firmware": self._firmware_version,
            "board": unit.board,
            "channels": unit.channels,
            "timing": unit.timing,
            "protocol": unit.protocol["name"],
            "state": unit.state,
            "reason": unit.reason,
            "channel": unit.channel,
            "test": log.test,
            "model": getattr(unit.installed_model, "IDENTITY", None),
            "model_status": getattr(unit.installed_model, "STATUS", None),
            "trial": unit.trial_reason(log.test + 1),
            "evidence": unit.evidence.status if unit.evidence else None,
            "failure": unit.failure,
            "check_test": unit.evidence.check_test if unit.evidence else None,
            "finds": model.FINDS if model else None,
            "label_count": len(model.LABELS) if model and model.CLEAN else 0,
            "control": unit.control,
            "control_due": unit.is_control_due(),
            "control_labels": (controls.clean, controls.adulterated) if controls else None,
            "control_misses": workday.misses,
            "recent": (workday.recent_unsure(), workday.recent_tests),
            "shifts": unit.shifts(),
            "figures": unit.evidence.figures if unit.evidence else None,
            "expires_day": unit.expires_day(),
            "tests_left": unit.tests_left(),
            "baseline_counts": unit.baseline_counts,
            "unused_channels": [n for n, is_used in enumerate(unit.used) if not is_used],
            "unused_fault": unit.readiness.unused_fault,
            "mismatch": unit.mismatch,
            "clock": unit.clock.now_s(),
            "temperature_dc": hardware.temperature_dc,
            "humidity_dpct": hardware.humidity_dpct,
            "battery_mv": battery.mv if battery else None,
            "battery_low": bool(battery and (battery.low or battery.running_down)),
            "verdicts_free": log.verdicts_free,
            "traces_free": log.traces_free,
            "unpulled": log.unpulled,
            "log_problem": log.problem,
        }

    def _watch(self, watched: bool) -> None:
        self._watched = watched
        self._port.set_streaming(watched)
