"""Finding a column that says how much gas was offered, although it is named like a sensor.

A model that had such a column for a channel would read each class from it, and seem perfect.
"""

import numpy as np

from meatnose.errors import MeatnoseError
from meatnose.importing.reading import Reading
from meatnose.importing.roles import SET_POINT

_FEWEST_FRAMES = 10


class SetPoints:
    """A set point keeps one level all through each recording, while the real sensors move."""

    def __init__(self) -> None:
        self._levels: dict[str, set[float]] = {}
        self._doubts: dict[str, str] = {}
        self._moving: set[str] = set()

    def watch(self, reading: Reading, place: str) -> None:
        for _, frames in reading.recordings:
            if len(frames.gas) < _FEWEST_FRAMES:
                continue
            for channel, values in zip(reading.channels, frames.gas.T, strict=True):
                if channel in self._moving or np.ptp(values):
                    self._moving.add(channel)
                elif column := reading.unconfirmed.get(channel):
                    symptom = f"has one level in each recording, {SET_POINT}"
                    self._levels.setdefault(channel, set()).add(float(values[0]))
                    self._doubts[channel] = f"{place}: {column.doubt(symptom, 'label', 'gas')}"

    def check(self) -> None:
        for channel, levels in self._levels.items():
            # A coarse sensor may rest on one count in each recording, but the counts lie close.
            differs = max(levels) - min(levels) >= 0.1 * max(map(abs, levels)) > 0
            if differs and self._moving and channel not in self._moving:
                raise MeatnoseError(self._doubts[channel])
