"""What the day's control does to a test. control.py measures it, and docs/validation.md argues it.

Features are logarithms, so a change in a sensor's gain is nearly an offset, which is subtracted.

The limits are set on the line from the clean control to the adulterated one. A sample's place on
that line is Fisher's linear discriminant: 0 for the clean control, and STEP for the other.
"""

from array import array

from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from meatnose_firmware.screening.interface import Controls, Range, Recipe, Reference

STEP = const(1024)
WEIGHT_BITS = const(10)
# How far along the line anything may be out: the controls, or the clean air. If both controls are
# tainted by this much, the faintest adulterated sample still lies at 0.4 of a step.
LIMIT = const(STEP * 6 // 10)
# Clean meat must lie within this of the clean control, which is halfway to that 0.4.
_NEAR = const((STEP - LIMIT) // 2)


def along(weights: "Sequence[int]", values: "Sequence[int]", start: int = 0) -> int:
    """A weight has 14 bits and a sign, so each product is still a small integer on a board."""
    total = 0
    for index in range(len(weights)):
        total += weights[index] * values[start + index] >> WEIGHT_BITS
    return total


class Adjustment:
    """It is allocated once, and each control that passes fills it anew.

    `morning` is the place at which the latest controls put clean meat, before any adjustment.
    `clean_meat` is where the samples under test say that it lies. Training puts both at 0.
    `clean_control` is where that control lies once adjusted, which is not 0 on an aged unit.
    `met_clean_meat` tells whether a clean sample has been tested since the control.
    """

    def __init__(self, controls: "Controls", channel_count: int) -> None:
        self.controls = controls
        # An offset for every feature, and then the counts of each channel's clean air.
        self.words = array("h", bytes(len(controls.midpoint) + 2 * channel_count))
        self.air_start = len(controls.midpoint) // 2
        self.holds = self.met_clean_meat = False
        self.morning = self.clean_meat = self.clean_control = 0
        # By channel, its response against training, in thousandths of a doubling.
        self.shifts = [0] * channel_count
        self.place = self._air_place = 0

    def apply(self, recipe: "Recipe", features: "array[int]") -> None:
        """Subtract the offsets, and note the sample's `place`. Allocates nothing."""
        reference, words = self._reference(recipe), self.words
        start = reference.start
        for index in range(reference.stop - start):
            features[index] = _as_feature(features[index] - words[start + index])
        if reference.weights:
            self.place = along(reference.weights, features) - reference.origin

    def slide_to_clean(self, recipe: "Recipe", features: "array[int]") -> None:
        """Move adjusted features along the line, to where the clean control lies."""
        for index, step in enumerate(array("h", self._reference(recipe).step)):
            features[index] = _as_feature(features[index] - step * self.place // STEP)

    def is_strange_air(self, baseline: "array[int]", ranges: "Sequence[Range]") -> bool:
        """The trained range of each channel is centred on the morning's air."""
        self._air_place = 0
        for channel in range(len(ranges)):
            morning = max(1, self.words[self.air_start + channel])
            change = baseline[channel] - morning
            if 2 * abs(change) > ranges[channel][1] - ranges[channel][0]:
                return True
            self._air_place += self.controls.air_weights[channel] * change // morning
        return False

    def doubt(self, label: int, is_clean: bool) -> str | None:
        """Why a verdict for this label must not be given, though the model is sure of it."""
        # Air that smells of pork hides pork in the sample. If the morning's did, it feigns pork.
        if (self._air_place if is_clean else -self._air_place) > LIMIT:
            return "baseline"
        if label == self.controls.clean:
            return None if self._is_clean() else "margin"
        # Controls may be out by the limit either way, and clean meat then lies that far along.
        return "margin" if label == self.controls.adulterated and self.place < LIMIT else None

    def note_meat(self) -> None:
        """Learn where clean meat lies from a sample that is on the line.

        Controls that slowly go rancid look just like sensors that drift. Only other meat can tell
        the two apart.
        """
        if self._air_place > LIMIT:
            return
        true_place = self.morning + self.place
        if self._is_clean():
            self.clean_meat, self.met_clean_meat = true_place, True
            # It is far cleaner than the clean control, so that is tainted.
            if self.place < -LIMIT:
                self.holds = False
        elif self.place > self.clean_control + _NEAR and not self.met_clean_meat:
            # Clean meat lies a step or more below it. It counts by half, since it may hold less
            # pork than the control does.
            self.clean_meat += min(0, true_place - STEP - self.clean_meat) // 2

    def _is_clean(self) -> bool:
        """Clean meat lies near the clean control, and is held to the same limit as that control."""
        return self.place <= min(_NEAR, self.clean_meat + LIMIT - self.morning)

    def _reference(self, recipe: "Recipe") -> "Reference":
        for reference in self.controls.references:
            if reference.recipe == recipe:
                return reference
        raise ValueError("no reference")


def _as_feature(value: int) -> int:
    return 0 if value < 0 else 65535 if value > 65535 else value
