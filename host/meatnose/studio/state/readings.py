"""A unit's latest frames, and those of the run that is under way."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from meatnose.agent.levels import COUNTS_A_MILLIVOLT
from meatnose.dataset.recording import Floats

WINDOW_S = 60
_IDLE_PERIOD_MS = 1000


class Readings:
    """Time is the unit's own, counted in frames, so a hurried simulator draws like a real unit."""

    def __init__(self, channel_count: int, period_ms: int) -> None:
        self.count = 0
        self._channel_count = channel_count
        self._period_ms = period_ms
        self._now_ms = 0
        # Each row is a time in milliseconds, and then the counts.
        most_frames = WINDOW_S * 1000 // min(period_ms, _IDLE_PERIOD_MS) + 1
        self._recent: deque[tuple[int, ...]] = deque(maxlen=most_frames)
        self._run: list[tuple[int, ...]] = []

    def begin_run(self) -> None:
        self._run = []
        self.count += 1

    def add(self, number: int, counts: Sequence[int]) -> None:
        if len(counts) != self._channel_count:
            return
        self._now_ms += self._period_ms if number >= 0 else _IDLE_PERIOD_MS
        self._recent.append((self._now_ms, *counts))
        if number >= 0:
            self._run.append((number * self._period_ms, *counts))
        self.count += 1

    def recent(self) -> tuple[Floats, Floats]:
        """The last minute's seconds, and its millivolts by channel."""
        seconds, levels = self._split(list(self._recent))
        shown = seconds >= seconds.max(initial=0) - WINDOW_S
        return seconds[shown], levels[:, shown]

    def run(self) -> tuple[Floats, Floats]:
        return self._split(list(self._run))

    def _split(self, rows: list[tuple[int, ...]]) -> tuple[Floats, Floats]:
        table = np.array(rows, dtype=np.float64).reshape(-1, 1 + self._channel_count).T
        return table[0] / 1000, table[1:] / COUNTS_A_MILLIVOLT
