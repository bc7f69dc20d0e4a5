"""Recordings that a unit took with a broken sensor, while its model did not read that one."""

from collections.abc import Iterable, Sequence

import numpy as np

from meatnose.command_line import join_list, quote
from meatnose.dataset import Dataset, Frames, Recording
from meatnose.model.features import despike
from meatnose_firmware.screening import health


def broken_channels(
    dataset: Dataset, recording: Recording, frames: Frames, channels: Sequence[str]
) -> set[str]:
    """Those of `channels` that would have stopped the recording, had the unit been reading them."""
    read = frames.gas[frames.time_s < recording.delay_s + recording.sample_s]
    if not dataset.unit_counts or len(read) < health.SETTLING_FRAMES + 3:
        return set()
    gas = despike(read)[health.SETTLING_FRAMES :]
    floor, ceiling, _, roughness = health.default_limits(1)
    # A unit's fading sum of the bends settles at this multiple of their mean.
    rough = np.abs(np.diff(gas, 2, axis=0)).mean(axis=0) * (1 << health.ROUGHNESS_FADE_BITS)
    is_broken = (gas.min(axis=0) < floor) | (gas.max(axis=0) >= ceiling) | (rough > roughness)
    is_broken |= np.ptp(read, axis=0) == 0
    return {name for name in channels if is_broken[dataset.channels.index(name)]}


def describe_broken(broken: Iterable[set[str]], channels: Sequence[str]) -> str:
    """`broken` has the broken channels of each recording."""
    faulty = [each for each in broken if each]
    names = set().union(*faulty)
    text = f"Recordings in which {' or '.join(sorted(names))} was broken: {len(faulty)}."
    if sound := [name for name in channels if name not in names]:
        text += f" To use them, give --sensors {quote(join_list(sound))}."
    return text
