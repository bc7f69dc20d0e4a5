"""Finding a column that says how much gas was offered, although it is named like a sensor.

A model that had such a column for a channel would read each class from it, and seem perfect.
"""

import numpy as np

from meatnose.errors import MeatnoseError
from meatnose.importing.reading import Reading

_SHORTEST_LEVEL_FRAMES = 10
_SMALLEST_LEAP = 0.1  # as a share of the highest level
_SYMPTOM = "only leaps between levels, as the amount of gas offered would, which is no reading"


class SetPoints:
    """A set point holds each level for long, in every recording, while the real sensors move."""

    def __init__(self) -> None:
        self._levels: dict[str, list[float]] = {}
        self._messages: dict[str, str] = {}
        self._moving: set[str] = set()

    def watch(self, reading: Reading, place: str) -> None:
        for at, (channel, column) in enumerate(reading.channels.items()):
            for _, frames in reading.recordings:
                if (
                    channel in self._moving
                    or len(values := frames.gas[:, at]) < _SHORTEST_LEVEL_FRAMES
                ):
                    continue
                starts = np.flatnonzero(np.diff(values, prepend=np.inf))
                if 2 * (np.diff(starts, append=len(values)) < _SHORTEST_LEVEL_FRAMES).sum() > len(
                    starts
                ):
                    self._moving.add(channel)
                elif not column.given:
                    self._levels.setdefault(channel, []).extend(values[starts].tolist())
                    self._messages[channel] = f"{place}: {column.doubt(_SYMPTOM, 'label', 'gas')}"

    def check(self) -> None:
        for channel, levels in self._levels.items():
            leaps = np.abs(np.diff(levels))
            if self._moving and channel not in self._moving and leaps.any():
                # A slow sensor moves by a small share, and a coarse one by one in its last digit.
                digit = 10.0 ** -max(len(f"{level:g}".partition(".")[2]) for level in levels)
                smallest = max(1.5 * digit, _SMALLEST_LEAP * max(map(abs, levels)))
                if np.median(leaps[leaps > 0]) >= smallest:
                    raise MeatnoseError(self._messages[channel])
