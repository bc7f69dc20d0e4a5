"""Changes data sets for the trainer's tests, and gets a model's answers to them."""

from dataclasses import replace

import numpy as np

from meatnose.dataset import edit_dataset, load_dataset
from meatnose.model.features import haar_traces
from tests.support.cli import run_json

QUICK = ("--model", "lda", "--windows", "2", "--statistics", "mean")
TIMING = (500, 20, 80, 40)
LABELS = ("beef", "chicken", "pork25", "pork50")


def answers(model, dataset):
    return {(row["outcome"], row["reason"]) for row in run_json("predict", model, dataset.path)}


def rewritten(dataset, out, change, channels=None, unit_counts=None):
    """A copy in which `change(recording, frames)` gives each new pair, or None to drop it."""
    counts = dataset.unit_counts if unit_counts is None else unit_counts
    with edit_dataset(out, channels or dataset.channels, unit_counts=counts) as editor:
        for recording in dataset.recordings:
            if pair := change(recording, dataset.frames(recording)):
                editor.add(replace(pair[0], frames=len(pair[1].time_s)), pair[1])
    return load_dataset(out)


def with_details(dataset, out, details):
    """A copy in which `details(recording)` gives the fields to replace."""
    return rewritten(dataset, out, lambda each, frames: (replace(each, **details(each)), frames))


def with_gas(dataset, out, change, **how):
    """A copy in which `change(gas)` gives each recording's readings."""
    return rewritten(
        dataset, out, lambda each, frames: (each, replace(frames, gas=change(frames.gas))), **how
    )


def as_trace(recording, frames):
    """What `pull` gets of a recording at 10 Hz."""
    rows = haar_traces(frames.gas[None].astype(np.uint16), 3)[0].astype(float)
    trace = replace(sliced(frames, slice(None, None, 8)), gas=rows)
    return replace(recording, haar_level=3, period_s=0.8), trace


def sliced(frames, rows):
    return type(frames)(*(values[rows] for values in vars(frames).values()))
