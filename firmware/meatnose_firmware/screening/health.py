"""Finds a gas channel that is dead, saturated, stuck or noisy. One bad frame is none of these."""

from array import array

import micropython
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from viper import ptr16, ptr32

    # The fields of a model's `Limits`.
    Limits = tuple[int, int, int, int]

# A sensor's 5 V supply, behind the halving divider.
RAIL_COUNTS = const(20000)
# For a channel that no model describes. An unplugged input reads up to 5, and a sound sensor on a
# module with a 1 kOhm load as little as 26.
FLOOR_COUNTS = const(12)
CEILING_COUNTS = const(RAIL_COUNTS * 98 // 100)
_STUCK_MS = const(60000)
_STUCK_FRAMES = const(30)
_ROUGHNESS = const(2400)
_NEVER = const(1 << 26)
# For a channel that is recorded and does not count.
UNCHECKED = (0, _NEVER, _NEVER, _NEVER)

# Roughness is the sum of the medians' absolute second differences, and fades by 1/16 a frame.
ROUGHNESS_FADE_BITS = const(4)
# The first two frames of a recording may be stale or garbage, and the third's median holds them.
SETTLING_FRAMES = const(3)

_REASONS = (None, "dead", "saturated", "stuck", "noisy")
_DEAD = const(1)
_SATURATED = const(2)
_STUCK = const(3)
_NOISY = const(4)

# The kernel's state: these words, and then those of each channel.
_FRAMES = const(0)
_PLACE = const(1)
_RING_LENGTH = const(2)
_CHANNELS = const(3)
_COARSE_CHANNELS = const(4)
_HEAD_WORDS = const(5)

_FLOOR = const(0)
_CEILING = const(1)
_STUCK_LIMIT = const(2)
_ROUGHNESS_LIMIT = const(3)
_LAST = const(4)
_BEFORE_LAST = const(5)
_LAST_MEDIAN = const(6)
_MEDIAN_BEFORE = const(7)
_REPEATS = const(8)
_ROUGH = const(9)
_IS_FINE = const(10)
_WORDS = const(11)

# Many converters that are sold as ADS1115s have 12 bits, and give only multiples of this. A quiet
# sensor can then read the same for hours, and its flicker between two steps is no noise. A channel
# is coarse until it has given any other count.
COARSE_STEP = const(16)


def default_limits(period_ms: int) -> "Limits":
    stuck = max(_STUCK_MS // period_ms, _STUCK_FRAMES)
    return FLOOR_COUNTS, CEILING_COUNTS, stuck, _ROUGHNESS


class Health:
    """`reason` and `channel` name the first fault since `clear`."""

    def __init__(self, limits: "Sequence[Limits]", despiked: "array[int] | None" = None) -> None:
        """`despiked` is a ring of frames, which gets the medians that the checks are made on."""
        self._despiked = despiked or array("H", bytes(2 * len(limits)))
        words = [0, 0, len(self._despiked), len(limits), 0]
        for its_limits in limits:
            words += list(its_limits) + [0] * (_WORDS - _LAST)
        self._state = array("I", words)
        self.clear()

    def clear(self) -> None:
        self.reason: str | None = None
        self.channel: int | None = None
        state = self._state
        state[_FRAMES] = state[_PLACE] = 0
        state[_COARSE_CHANNELS] = state[_CHANNELS]
        for at in range(_HEAD_WORDS, len(state), _WORDS):
            for word in range(_LAST, _WORDS):
                state[at + word] = 0

    def push(self, frame: object) -> None:
        """Check one frame: an array("H") of 15-bit counts."""
        found = _check(0, 0, frame, self._state, self._despiked)
        if found and not self.reason:
            self.reason = _REASONS[found & 7]
            self.channel = found >> 3


@micropython.viper
def _check(at: int, median: int, frame: object, health_state: object, ring: object) -> int:
    """Returns 0, or the first faulty channel times 8 plus its fault.

    Viper keeps only the first two variables in registers, so the busiest two are parameters.
    """
    state = ptr32(health_state)
    counts = ptr16(frame)
    despiked = ptr16(ring)
    frames = state[_FRAMES]
    if frames <= SETTLING_FRAMES + 2:
        frames += 1
        state[_FRAMES] = frames
    channels = state[_CHANNELS]
    place = state[_PLACE]
    state[_PLACE] = place + channels if place + channels < state[_RING_LENGTH] else 0

    found = 0
    at = _HEAD_WORDS
    for channel in range(channels):
        value = counts[channel]
        last = state[at + _LAST]
        low = state[at + _BEFORE_LAST]
        state[at + _BEFORE_LAST] = last
        state[at + _LAST] = value
        is_fine = state[at + _IS_FINE]
        if is_fine == 0 and value & (COARSE_STEP - 1):
            is_fine = 1
            state[at + _IS_FINE] = 1
            state[_COARSE_CHANNELS] = state[_COARSE_CHANNELS] - 1

        # What the trace gets, and so what can mislead, is the median of the last three.
        high = last if last > low else low
        low += last - high
        median = low if value < low else high if value > high else value
        despiked[place + channel] = median
        bend = median - 2 * state[at + _LAST_MEDIAN] + state[at + _MEDIAN_BEFORE]
        state[at + _MEDIAN_BEFORE] = state[at + _LAST_MEDIAN]
        state[at + _LAST_MEDIAN] = median

        # Each fault outranks those above it.
        fault = 0
        if frames > SETTLING_FRAMES + 2:
            limit = state[at + _ROUGHNESS_LIMIT]
            if bend < 0:
                bend = 0 - bend
            if is_fine == 0:
                bend = bend - 2 * COARSE_STEP if bend > 2 * COARSE_STEP else 0
            # A step bends two frames, as where an operator pauses a test. A glitch that outlasts
            # the median bends four. Capped at 9/32 each, only the four go over the limit.
            cap = (limit * 9) >> 5
            if bend > cap:
                bend = cap
            rough = state[at + _ROUGH]
            rough += bend - (rough >> ROUGHNESS_FADE_BITS)
            state[at + _ROUGH] = rough
            if rough > limit:
                fault = _NOISY

        repeats = 1
        if value == last:
            repeats += state[at + _REPEATS]
        state[at + _REPEATS] = repeats
        # One coarse channel alone has merely stuck at a multiple of 16.
        if repeats >= state[at + _STUCK_LIMIT] and (is_fine or state[_COARSE_CHANNELS] < 2):
            fault = _STUCK

        if frames > 2:
            if median < state[at + _FLOOR]:
                fault = _DEAD
            elif median >= state[at + _CEILING]:
                fault = _SATURATED

        if fault and not found:
            found = channel * 8 + fault
        at += _WORDS
    return found
