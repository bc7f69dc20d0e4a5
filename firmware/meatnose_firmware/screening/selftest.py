"""Checks that this chip computes, from frames, the very numbers that the host did."""

from array import array

from micropython import const

from meatnose_firmware.screening.aligned import AlignedTrace
from meatnose_firmware.screening.features import Features
from meatnose_firmware.screening.health import Health
from meatnose_firmware.screening.judge import rested_trace
from meatnose_firmware.screening.onset import FRACTION_BITS, Onset
from meatnose_firmware.screening.trace import Trace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from meatnose_firmware.screening.interface import Model

# A prime that is still a small integer on a board.
_MODULUS = const(1_000_000_007)
# Between two rows, so that the interpolation is tried too.
_POSITION = const(100)


def passes(model: "Model") -> bool:
    return all(digest(model, test.knots) == test.digest for test in model.SELF_TEST)


def digest(model: "Model", knots: bytes) -> int:
    """Of the onset and every score and distance, for frames that pass through the knots."""
    total = 0
    for number in _numbers(model, _trace_through(array("H", knots), model)):
        total = (31 * total + number) % _MODULUS
    return total


def _numbers(model: "Model", trace: Trace) -> "Iterator[int]":
    columns = list(range(trace.channel_count))
    rested = rested_trace(model, trace, columns)
    aligned = rested or AlignedTrace(trace, columns, model.CHECKPOINTS[-1].rows)
    if model.ONSET:
        onset = Onset(model.ONSET, trace, columns)
        onset.search()
        yield onset.position or 0
        aligned.place(_POSITION)
        if rested:
            first_row = model.ONSET.earliest_row - model.ONSET.lead_rows
            rested.place((first_row << FRACTION_BITS) + _POSITION)
            rested.measure(model.ONSET.baseline_rows)
    features = Features(aligned, model.FEATURE_CAPACITY)
    if model.BASELINE_ROWS:
        features.measure_baseline(model.BASELINE_ROWS[0], model.BASELINE_ROWS[1])

    scores = array("I", bytes(4 * len(model.LABELS) * (len(columns) + 2)))
    for checkpoint in model.CHECKPOINTS:
        for scorer in (checkpoint.classifier, checkpoint.views):
            features.compute(scorer.recipe)
            scorer.score(features.values, scores)
            yield from scores
        yield features.compute(checkpoint.odour.recipe)


def _trace_through(knots: "array[int]", model: "Model") -> Trace:
    frame_count, channel_count = model.LAST_FRAME, len(model.CHANNELS)
    trace = Trace(frame_count, channel_count, model.HAAR_LEVEL)
    health = Health(model.HEALTH, trace.latest)
    frame = knots[:channel_count]
    for number in range(frame_count):
        knot, part = divmod(number * (len(knots) // channel_count - 1), frame_count)
        for channel in range(channel_count):
            at = knot * channel_count + channel
            rise = knots[at + channel_count] - knots[at]
            frame[channel] = knots[at] + rise * part // frame_count
        # A spike now and then gives the despiking something to remove.
        if number % 7 == 0:
            frame[number % channel_count] = 0
        health.push(frame)
        trace.extend(number + 1)
    return trace
