"""A recording: what is known about it, and its frames."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import numpy as np
from numpy.typing import NDArray

AIR = "air"

Floats = NDArray[np.float64]
# A test by the button, a control from the unit's menu, or a reference for a calibration.
Purpose = Literal["field", "control", "reference"]


@dataclass(frozen=True)
class Recording:
    name: str  # unique in its data set
    label: str | None  # None for a pulled test that has no result yet
    frames: int
    period_s: float  # the typical step between frames
    delay_s: float
    sample_s: float
    purge_s: float
    specimen: str | None = None
    day: str | None = None
    pork_percent: int | None = None
    unit: str | None = None
    test: int | None = None
    recorded_at: datetime | None = None  # UTC
    protocol: str | None = None
    haar_level: int = 0  # in a pulled trace each row stands for 2**haar_level frames
    simulated: bool = False
    partial: bool = False
    note: str | None = None
    source: str | None = None
    purpose: Purpose | None = None
    left_out: bool = False  # a person has taken it out of training

    @property
    def is_test(self) -> bool:
        """The unit chose its phases: it may have a short delay, and end at its verdict."""
        return self.purpose in ("field", "control")

    @property
    def is_planned(self) -> bool:
        """Its label was fixed before it was taken, and it is fit to train on."""
        return not (self.is_test or self.partial or self.left_out)

    @property
    def is_trace(self) -> bool:
        """Its rows are despiked, even at Haar level 0, so they lag a frame and have no noise."""
        return self.is_test or self.haar_level > 0


@dataclass(frozen=True)
class Frames:
    time_s: Floats  # (frames,), from 0, never falling
    gas: Floats  # (frames, channels), in original units, with no gaps
    temperature: Floats  # (frames,), NaN where unknown
    humidity: Floats
