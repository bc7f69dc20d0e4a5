"""Recordings that a unit took with a broken sensor, while its model did not read that one."""

from array import array
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from meatnose.command_line import join_list, quote
from meatnose.dataset import Dataset, Frames, Recording
from meatnose.dataset.folds import Mask
from meatnose.model.features import Counts, despike
from meatnose_firmware.screening import health

if TYPE_CHECKING:
    from meatnose_firmware.screening.health import Limits


def broken_channels(
    dataset: Dataset, recording: Recording, frames: Frames, channels: Sequence[str]
) -> set[str]:
    """Those of `channels` that would have stopped the recording, had the unit been reading them."""
    read = frames.gas[frames.time_s < recording.delay_s + recording.sample_s]
    if not dataset.unit_counts or len(read) < health.SETTLING_FRAMES + 3:
        return set()
    floor, ceiling, stuck, roughness = health.default_limits(round(1000 * recording.period_s))
    limits = floor, ceiling, min(stuck, len(read)), roughness
    if recording.is_trace:
        # A trace has lost its noise, and its rows step further than frames do.
        limits = floor, ceiling, len(read), health.UNCHECKED[3]
    counts = read.astype(np.uint16)
    suspected = np.flatnonzero(could_be_at_fault(counts, limits))
    return {
        dataset.channels[column]
        for column in suspected
        if dataset.channels[column] in channels and is_at_fault(counts, int(column), limits)
    }


def is_at_fault(counts: Counts, column: int, limits: "Limits") -> bool:
    """By the firmware's own checks."""
    checks = health.Health(
        [limits if n == column else health.UNCHECKED for n in range(counts.shape[1])]
    )
    for frame in counts:
        checks.push(array("H", frame.tobytes()))
    return checks.reason is not None


def could_be_at_fault(counts: Counts, limits: "Limits") -> Mask:
    """By channel. It rules out nearly every sound one at once, as the checks are slow on a PC."""
    floor, ceiling, stuck, roughness = limits
    medians = despike(counts).astype(np.int32)
    # A fading sum of the bends stays below this multiple of the largest.
    roughest = (np.abs(np.diff(medians, 2, axis=0)).max(axis=0) + 1) << health.ROUGHNESS_FADE_BITS
    is_flat = flat_frames(counts[None])[0].max(axis=0) >= stuck
    at_a_rail = (medians.min(axis=0) < floor) | (medians.max(axis=0) >= ceiling)
    return np.asarray(at_a_rail | is_flat | (roughest > roughness))


def flat_frames(counts: Counts) -> NDArray[np.signedinteger]:
    """For each reading of (recordings, frames, channels), how many frames in a row have had it."""
    frames = np.arange(counts.shape[1], dtype=np.int32)[:, None]
    changed = np.diff(counts, axis=1, prepend=counts[:, :1]) != 0
    return frames + 1 - np.maximum.accumulate(frames * changed, axis=1)


def describe_broken(broken: Iterable[set[str]], channels: Sequence[str]) -> str:
    """`broken` has the broken channels of each recording."""
    faulty = [each for each in broken if each]
    names = set().union(*faulty)
    text = f"Recordings in which {' or '.join(sorted(names))} was broken: {len(faulty)}."
    if sound := [name for name in channels if name not in names]:
        text += f" To use them, give --sensors {quote(join_list(sound))}."
    return text
