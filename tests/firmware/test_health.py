from array import array

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meatnose_firmware.screening.health import Health

LIMITS = (1000, 19600, 20, 700)
cases = given(seed=st.integers(0, 9999), channel=st.integers(0, 2), onset=st.integers(0, 150))


def healthy(seed):
    rise = 5000 * (1 - np.exp(-np.maximum(np.arange(200) - 50, 0) / 100))
    return 6000 + rise[:, None] + np.random.default_rng(seed).normal(0, 5, (200, 3))


def first_fault(counts, limits=LIMITS):
    health = Health([limits] * 3)
    for number, frame in enumerate(np.clip(counts, 0, 32767).astype(int)):
        health.push(array("H", frame.tolist()))
        if health.reason:
            return health.reason, health.channel, number
    return None


@pytest.mark.parametrize("value", [0, 3000, 15000, 32767])
@cases
def test_one_bad_frame_is_no_fault(value, seed, channel, onset):
    counts = healthy(seed)
    counts[onset, channel] = value
    assert first_fault(counts) is None


@pytest.mark.parametrize(("value", "reason"), [(0, "dead"), (20000, "saturated")])
@pytest.mark.parametrize("gap", [1, 2])
@cases
def test_two_frames_at_a_rail_are_named_before_they_reach_the_trace(
    value, reason, gap, seed, channel, onset
):
    counts = healthy(seed)
    onset += 1
    counts[[onset, onset + gap], channel] = value
    assert first_fault(counts) == (reason, channel, onset + gap)


@cases
def test_a_stuck_channel_is_named(seed, channel, onset):
    counts = healthy(seed)
    counts[onset:, channel] = counts[onset, channel]
    reason, named, frame = first_fault(counts)
    assert (reason, named) == ("stuck", channel)
    assert frame < onset + LIMITS[2]


@cases
def test_a_channel_that_sticks_at_a_multiple_of_16_from_the_start_is_named(seed, channel, onset):
    counts = healthy(seed)
    counts[:, channel] = 16 * (300 + onset)
    assert first_fault(counts)[:2] == ("stuck", channel)


@cases
def test_a_12_bit_converter_is_neither_stuck_nor_noisy(seed, channel, onset):
    """One channel lies within a step, and the others flicker between two."""
    counts = 6000 + np.random.default_rng(seed).normal(0, 2, (200, 3))
    counts[:, channel] += 8
    assert first_fault(counts // 16 * 16, limits=(1000, 19600, 20, 100)) is None


@pytest.mark.parametrize("seed", range(51))
def test_a_noisy_channel_is_named_within_three_seconds(seed):
    """Fixed draws, since about 3 in 1,000 begin mildly enough to take longer."""
    counts, channel, onset = healthy(seed), seed % 3, 3 * seed
    counts[onset:, channel] += np.random.default_rng(seed + 1).normal(0, 150, 200 - onset)
    reason, named, frame = first_fault(counts)
    assert (reason, named) == ("noisy", channel)
    assert frame < onset + 30


@cases
def test_a_glitch_too_long_to_despike_is_noise(seed, channel, onset):
    counts = healthy(seed)
    counts[onset + 5 : onset + 7, channel] += 3000
    assert first_fault(counts)[:2] == ("noisy", channel)


@pytest.mark.parametrize("step", [-2000, -500, 500, 2000])
@cases
def test_one_step_is_no_fault(step, seed, channel, onset):
    counts = healthy(seed)
    counts[onset + 5 :, channel] += step
    assert first_fault(counts) is None
