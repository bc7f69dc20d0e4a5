"""What a data set holds, in brief."""

from collections import Counter
from typing import Any

import numpy as np

from meatnose.dataset.store import Dataset


def summarize(dataset: Dataset) -> dict[str, Any]:
    """The JSON of `meatnose info`. It reads every recording, so it also finds any damage."""
    summary, recordings = count_contents(dataset), dataset.recordings
    means = np.zeros(len(dataset.channels))
    duration_s = 0.0
    for recording in recordings:
        frames = dataset.frames(recording)
        means += (frames.gas / summary["frames"]).sum(axis=0)
        duration_s = max(duration_s, float(frames.time_s[-1]) + recording.period_s)
    return summary | {
        "duration_s": round(duration_s, 3),
        "means": dict(zip(dataset.channels, means.tolist(), strict=True)) if recordings else {},
    }


def count_contents(dataset: Dataset) -> dict[str, Any]:
    """The part of the summary that the index gives, which is quick however large the set."""
    recordings = dataset.recordings
    labels = Counter(each.label for each in recordings if each.label is not None)
    return {
        "recordings": len(recordings),
        "frames": sum(recording.frames for recording in recordings),
        "channels": list(dataset.channels),
        "labels": dict(sorted(labels.items())),
        "specimens": len({each.specimen for each in recordings} - {None}),
        "days": len({each.day for each in recordings} - {None}),
        "unlabelled": len(recordings) - labels.total(),
        "partial": sum(each.partial for each in recordings),
        "simulated": sum(each.simulated for each in recordings),
    }
