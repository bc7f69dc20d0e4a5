"""Measures a control's two samples, and decides whether they may adjust the unit."""

from array import array

from micropython import const

from meatnose_firmware.screening.adjustment import LIMIT, STEP, along
from meatnose_firmware.screening.features import LOG_FRACTION_BITS
from meatnose_firmware.screening.verdict import FAULT, MEASURED, PAIR, SHIFT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from meatnose_firmware.screening.adjustment import Adjustment
    from meatnose_firmware.screening.features import Features
    from meatnose_firmware.screening.verdict import Verdict

# So many controls in a row that do not pass are a failure of the unit.
TRIES = const(3)
# No sensor's response halves or doubles from one control to the next. A wrong sample's may.
DOUBLING = const(1000)
_LARGEST_WORD = const(32767)


class Control:
    """One object serves one control. `shifts` is set once both samples have been measured."""

    def __init__(self, adjustment: "Adjustment") -> None:
        self.adjustment = adjustment
        self.shifts: list[int] | None = None
        self._first: array[int] | None = None

    def measure(self, features: "Features", is_on_the_line: "Callable[[], bool]") -> str:
        """Take the clean sample, or then the adulterated one. Returns MEASURED, or what is wrong.

        `is_on_the_line` tells whether the sample, as adjusted, is a known odour but for its place.
        """
        sample, first = self._features_and_air(features), self._first
        if first is None:
            self._first = sample
            return MEASURED
        adjustment = self.adjustment
        controls, words = adjustment.controls, adjustment.words
        midpoint, last = array("H", controls.midpoint), controls.references[-1]
        for index in range(len(words)):
            offset = (first[index] + sample[index]) // 2
            offset -= midpoint[index] if index < len(midpoint) else 0
            words[index] = max(-_LARGEST_WORD, min(offset, _LARGEST_WORD))
        last_window = range(last.stop - len(adjustment.shifts), last.stop)
        self.shifts = [words[index] * DOUBLING >> LOG_FRACTION_BITS for index in last_window]

        step = along(last.weights, sample, last.start) - along(last.weights, first, last.start)
        if abs(step - STEP) > LIMIT or not is_on_the_line():
            return PAIR
        # The last controls limit the move in a day, and the meat under test limits it in all.
        place = along(last.weights, words, last.start)
        if abs(place - min(adjustment.morning, adjustment.clean_meat)) > LIMIT:
            return SHIFT
        if any(abs(now - then) > DOUBLING for now, then in zip(self.shifts, adjustment.shifts)):
            return SHIFT
        adjustment.morning, adjustment.shifts = place, self.shifts
        adjustment.clean_control, adjustment.met_clean_meat = (STEP - step) // 2, False
        return MEASURED

    def conclude(self, verdict: "Verdict") -> bool | None:
        """Whether the control passed. None while it goes on, and after a fault, which ends it."""
        if verdict.outcome == FAULT or (verdict.reason == MEASURED and self.shifts is None):
            return None
        self.adjustment.holds = verdict.reason == MEASURED
        return self.adjustment.holds

    def _features_and_air(self, features: "Features") -> "array[int]":
        """In the order of the adjustment's words."""
        sample = array("H")
        for reference in self.adjustment.controls.references:
            features.compute(reference.recipe)
            sample.extend(features.values[: reference.stop - reference.start])
        sample.extend(features.baseline)
        return sample
