"""Takes what is left of earlier samples out of a trace, so that it reads as on rested sensors.

Gases add in about the square of a sensor's conductance. How fast that square fell before the onset
tells how much residue it holds, and the model says how this fades under the new sample. Each
channel is corrected from itself alone, so a faulty one cannot reach the view that omits it.

Only a model of a queue loads this module.
"""

from array import array

import micropython
from micropython import const

from meatnose_firmware.screening.aligned import AlignedTrace
from meatnose_firmware.screening.health import RAIL_COUNTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from viper import ptr16

    from meatnose_firmware.screening.interface import Residue
    from meatnose_firmware.screening.trace import Trace

# The fixed point of ratios and falls, and that of the model's table.
RATIO_BITS = const(14)
TABLE_BITS = const(8)
ONE = const(1 << RATIO_BITS)
# Just under 2, so that the product of two ratios has 30 bits.
LARGEST_RATIO = const(2 * ONE - 1)
# At least this share of a reading's square is taken to be its own.
LEAST_SHARE = const(ONE // 16)
# A fall and its root are equal at 1/32, which is a usual fall in a queue.
USUAL_FALL = const(ONE // 32)
# The estimate of a residue, in thirds of itself.
WHOLE = const(3)


class RestedTrace(AlignedTrace):
    """Once it is placed, call `measure`. `thirds` scales the residue that is taken out."""

    def __init__(self, trace: "Trace", columns: list[int], rows: int, rule: "Residue") -> None:
        super().__init__(trace, columns, rows)
        self._rule = rule
        self._levels = array("H", bytes(2 * len(columns)))
        self._sizes = array("H", bytes(2 * len(columns)))
        self.thirds = WHOLE
        # Whether some channel falls faster than the recordings' did.
        self.is_too_steep = False

    def measure(self, stop_row: int) -> None:
        """From the two spans of clean air that end at this row."""
        span = self._rule.span_rows
        self.is_too_steep = False
        for channel in range(self.channel_count):
            earlier = AlignedTrace.read(self, channel, stop_row - 2 * span, stop_row - span)
            later = AlignedTrace.read(self, channel, stop_row - span, stop_row)
            level = self._levels[channel] = later // span
            its_fall = fall(earlier // span, level)
            # An old tail is slower than a new one, so a small fall stands for relatively more.
            bent = _root(its_fall * USUAL_FALL) - its_fall
            self._sizes[channel] = its_fall + (bent * self._rule.bend >> TABLE_BITS)
            if its_fall > self._rule.steepest_falls[channel]:
                self.is_too_steep = True

    def read(self, channel: int, start: int, stop: int) -> int:
        AlignedTrace.read(self, channel, start, stop)
        return self._subtract(
            channel, start, stop, min(self._sizes[channel] * self.thirds // WHOLE, ONE)
        )

    @micropython.viper
    def _subtract(self, channel: int, start: int, stop: int, size: int) -> int:
        values = ptr16(self.values)
        table = ptr16(self._rule.left)
        level = int(self._levels[channel])
        channels = int(self.channel_count)
        total = 0
        for row in range(stop - start):
            residue = size * table[(start + row) * channels + channel] >> TABLE_BITS
            values[row] = int(_rested(values[row], level, residue if residue < ONE else ONE))
            total += values[row]
        return total


def fall(earlier: int, later: int) -> int:
    """By how much the square of the conductance has fallen, as a share of what is left."""
    return max(0, min(_squared_ratio(earlier, later) - ONE, ONE))


@micropython.viper
def _squared_ratio(counts: int, other: int) -> int:
    """Of two conductances. A sensor and its load divide the rail: counts / (rail - counts)."""
    rail = int(RAIL_COUNTS)
    counts = 1 if counts < 1 else rail - 1 if counts >= rail else counts
    other = 1 if other < 1 else rail - 1 if other >= rail else other
    across_load = (counts << RATIO_BITS) // other
    across_sensor = ((rail - other) << RATIO_BITS) // (rail - counts)
    across_load = across_load if across_load < LARGEST_RATIO else LARGEST_RATIO
    across_sensor = across_sensor if across_sensor < LARGEST_RATIO else LARGEST_RATIO
    ratio = across_load * across_sensor >> RATIO_BITS
    ratio = ratio if ratio < LARGEST_RATIO else LARGEST_RATIO
    return ratio * ratio >> RATIO_BITS


@micropython.viper
def _rested(counts: int, level: int, residue: int) -> int:
    """The reading without a residue, which is a share of the square at `level`."""
    rail = int(RAIL_COUNTS)
    if counts >= rail:
        return counts
    share = ONE - (residue * int(_squared_ratio(level, counts)) >> RATIO_BITS)
    root = int(_root((share if share > LEAST_SHARE else LEAST_SHARE) << RATIO_BITS))
    across_load = (counts * root + (ONE >> 1)) >> RATIO_BITS
    whole = rail - counts + across_load
    return (rail * across_load + (whole >> 1)) // whole


@micropython.viper
def _root(square: int) -> int:
    """Rounded down, of at most ONE squared."""
    root = 0
    bit = int(ONE)
    while bit:
        if (root + bit) * (root + bit) <= square:
            root += bit
        bit >>= 1
    return root
