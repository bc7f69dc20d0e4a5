"""The trace of one recording: despiked frames, reduced to Haar approximations as they arrive."""

from array import array

import micropython
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from viper import ptr16, ptr32

MAX_LEVEL = const(4)
_LATEST_FRAMES = const(1 << MAX_LEVEL)
# Whole rows at any level, and a whole turn of the ring.
FORGOTTEN_FRAMES = const(_LATEST_FRAMES)
# Small enough that a Pico keeps a day's traces: 8 channels of the flow protocol's delay
# and sample fit at level 2.
_DEFAULT_BYTES = const(6144)


def default_level(frame_count: int, channel_count: int) -> int:
    """The finest level at which a trace is small enough to store."""
    level = 0
    while level < MAX_LEVEL and 2 * channel_count * (frame_count >> level) > _DEFAULT_BYTES:
        level += 1
    return level


class Trace:
    """`rows` rows of `channel_count` values, each the rounded mean of 2**level frames.

    That mean is the Haar approximation, scaled to stay in counts. The details are dropped.
    The frames come from `latest`, a ring that `Health` fills as it despikes them.
    """

    def __init__(self, frame_count: int, channel_count: int, level: int) -> None:
        self.channel_count = channel_count
        self.level = level
        self.frames_a_row = 1 << level
        self.rows = 0
        self.values = array("H", bytes(2 * channel_count * (frame_count >> level)))
        self.latest = array("H", bytes(2 * channel_count * _LATEST_FRAMES))
        self._shape = array("I", (channel_count, level, frame_count, 0))

    def start(self, skipped_frames: int = 0) -> None:
        """The rows of skipped frames are the caller's to fill. Skip whole turns of the ring."""
        self._shape[3] = skipped_frames
        self.rows = skipped_frames >> self.level

    def extend(self, frames: int) -> None:
        """Add the rows that so many frames complete. Call it at least at the end of each."""
        self.rows = _put_rows(0, 0, self.latest, self.values, self._shape, self.rows, frames)

    def forget_oldest(self) -> None:
        """Drop the first FORGOTTEN_FRAMES frames."""
        rows, values = FORGOTTEN_FRAMES >> self.level, memoryview(self.values)
        self.rows -= rows
        first, length = rows * self.channel_count, self.rows * self.channel_count
        values[:length] = values[first : first + length]


@micropython.viper
def _put_rows(
    at: int, total: int, latest: object, values: object, shape: object, row: int, frames: int
) -> int:
    """Viper keeps only the first two variables in registers, so the busiest two are parameters."""
    source = ptr16(latest)
    target = ptr16(values)
    sizes = ptr32(shape)
    channels = sizes[0]
    level = sizes[1]
    if frames < sizes[3] + 3 or frames > sizes[2]:
        return row
    if row == sizes[3] >> level:
        # The first two frames have no median of three, and take the third's.
        at = 2 * channels
        while at:
            at -= 1
            source[at] = source[at + channels]

    while row < frames >> level:
        first = ((row << level) & (_LATEST_FRAMES - 1)) * channels
        for channel in range(channels):
            total = (1 << level) >> 1
            at = channels << level
            while at:
                at -= channels
                total += source[first + at]
            target[row * channels + channel] = total >> level
            first += 1
        row += 1
    return row
