"""What each label's recordings look like, channel by channel."""

import math
from collections.abc import Sequence

import numpy as np

from meatnose.dataset.folds import Indices
from meatnose.dataset.recording import Floats
from meatnose.model.resampling import Timing
from meatnose.report.page import Plot
from meatnose.report.plots import Panel, Series, line_plot

_MOST_STEPS = 130


def traces_plot(
    caption: str,
    values: Floats,
    channels: Sequence[str],
    classes: Indices,
    labels: Sequence[str],
    timing: Timing,
    haar_level: int = 0,
) -> Plot:
    """`values` is (recordings, channels, rows). Time counts from the start of the sample."""
    rows = np.arange(0, values.shape[-1], math.ceil(values.shape[-1] / _MOST_STEPS))
    period_s = timing.period_ms / 1000
    time_s = ((rows << haar_level) - timing.delay_frames) * period_s
    shown = values[..., rows]
    quartiles = [
        np.percentile(shown[classes == index], [25, 50, 75], axis=0) for index in range(len(labels))
    ]
    marks = [0.0] if timing.delay_frames else []
    if timing.purge_frames:
        marks.append(timing.sample_frames * period_s)
    panels = [
        Panel(
            [
                Series(label, time_s, median[index], (low[index], high[index]))
                for label, (low, median, high) in zip(labels, quartiles, strict=True)
            ],
            channel,
            "seconds",
            marks=marks,
        )
        for index, channel in enumerate(channels)
    ]
    caption += ": each label's median, in a band that holds half of its recordings."
    if marks:
        caption += " Dotted lines bound the sample phase."
    return line_plot(caption, panels)
