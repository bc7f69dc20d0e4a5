"""What a unit remembers of its controls and its recent tests, and how long a control lasts."""

from micropython import const

from meatnose_firmware.condition.wear import RECENT_TESTS, is_mostly_unsure
from meatnose_firmware.screening.adjustment import Adjustment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from meatnose_firmware.drivers.clock import Clock
    from meatnose_firmware.log.store import Log
    from meatnose_firmware.screening.interface import Model

WORKDAY_HOURS = const(12)
_HOUR_S = const(3600)
# This long after a cold start, sensors still overshoot their level in clean air by far more than
# a fifth. What is left of a sample by then is less than that.
_LOOK_FROM_S = const(90)
_LOOK_UNTIL_S = const(120)
_WARM_WITHIN_PERCENT = const(20)


class Workday:
    """A control lasts WORKDAY_HOURS, by the clock or else by the time since it passed.

    With no clock, a unit cannot tell how long it was off. But sensors that do not overshoot show
    that the cut was brief, and only then does the control outlast it.

    `control_test` is the number of the test of its clean sample. `misses` counts the controls in a
    row that did not pass, under any model. All else starts afresh with another model.
    """

    def __init__(self, model: "Model | None", log: "Log", clock: "Clock") -> None:
        self._identity = model.IDENTITY if model else None
        self._log, self._clock = log, clock
        self.adjustment = None
        if model and model.CONTROLS:
            self.adjustment = Adjustment(model.CONTROLS, len(model.CHANNELS))
        self.control_test = self.misses = self.recent_tests = 0
        # A bit for each recent test, set if it was UNSURE.
        self._unsure_bits = 0
        # When the control passed: by the clock, and as an uptime in the boot of this number.
        self._time_s: int | None = None
        self._uptime_s = 0
        self._boot: int | None = None
        self._saved_hour = 0
        if stored := log.read_workday():
            self._restore(*stored)

    def todays(self) -> Adjustment | None:
        """The adjustment, while it holds."""
        if not (self.adjustment and self.adjustment.holds):
            return None
        now_s = self._clock.now_s()
        if now_s is not None and self._time_s is not None:
            age_s = abs(now_s - self._time_s)
        elif self._boot == self._log.boot:
            age_s = self._age_s()
        else:
            return None
        return self.adjustment if age_s < WORKDAY_HOURS * _HOUR_S else None

    def note_control(self, passed: bool, first_test: int) -> None:
        self.misses = 0 if passed else self.misses + 1
        if passed:
            self.control_test, self._boot = first_test, self._log.boot
            self._time_s, self._uptime_s = self._clock.now_s(), self._clock.uptime_s()

    def note_test(self, is_unsure: bool) -> None:
        self.recent_tests = min(self.recent_tests + 1, RECENT_TESTS)
        self._unsure_bits = (self._unsure_bits << 1 | is_unsure) & ((1 << RECENT_TESTS) - 1)

    def recent_unsure(self) -> int:
        return bin(self._unsure_bits).count("1")

    def is_mostly_unsure(self) -> bool:
        return is_mostly_unsure(self.recent_unsure(), self.recent_tests)

    def keep_time(self, level: int) -> None:
        """`level` is the sum of the counts that the model's channels read now."""
        boot, uptime_s, adjustment = self._log.boot, self._clock.uptime_s(), self.adjustment
        if adjustment and self._boot == boot - 1 and _LOOK_FROM_S <= uptime_s < _LOOK_UNTIL_S:
            morning = sum(adjustment.words[adjustment.air_start :])
            is_warm = 100 * abs(level - morning) < _WARM_WITHIN_PERCENT * morning
            self._boot = boot if is_warm else None
            self.save()
        # Each hour is saved, or a power cut would give the control its hours back.
        if self._boot == boot and self._saved_hour < min(self._age_s() // _HOUR_S, WORKDAY_HOURS):
            self.save()

    def save(self) -> None:
        self._saved_hour = self._age_s() // _HOUR_S
        items: list[Any] = [self.misses, self._identity, self.recent_tests, self._unsure_bits]
        adjustment = self.adjustment
        if adjustment:
            items += [self.control_test, self._time_s, self._boot, self._age_s(), adjustment.holds]
            items += [adjustment.morning, adjustment.clean_meat, adjustment.shifts]
            items += [adjustment.clean_control, adjustment.met_clean_meat]
        self._log.save_workday(items, memoryview(adjustment.words if adjustment else b""))

    def _restore(self, items: "list[Any]", words: "Any") -> None:
        self.misses = items[0]
        if items[1] != self._identity:
            return
        self.recent_tests, self._unsure_bits = items[2:4]
        adjustment = self.adjustment
        if adjustment and len(words) == len(adjustment.words):
            self.control_test, self._time_s, self._boot, age_s, adjustment.holds = items[4:9]
            adjustment.morning, adjustment.clean_meat, adjustment.shifts = items[9:12]
            adjustment.clean_control, adjustment.met_clean_meat = items[12:]
            adjustment.words[:] = words
            self._uptime_s = -age_s

    def _age_s(self) -> int:
        return self._clock.uptime_s() - self._uptime_s
