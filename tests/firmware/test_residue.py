"""The correction of a residue: the firmware's integers, the host's twin, and the formula."""

from types import SimpleNamespace

import numpy as np
import pytest

from meatnose.model.parameters import Residue
from meatnose.model.residue import levels_and_falls, rested_traces
from meatnose.model.running import as_trace
from meatnose_firmware.screening.health import RAIL_COUNTS
from meatnose_firmware.screening.onset import FRACTION_BITS
from meatnose_firmware.screening.residue import ONE, TABLE_BITS, RestedTrace

SPAN, ROWS, CHANNELS = 10, 12, 3


def corrected(rows, left, bend):
    """By the firmware, once it is shown that the host's twin agrees."""
    limits = (ONE,) * CHANNELS
    rule = Residue(SPAN, bend, tuple(map(tuple, left.tolist())), limits, limits)
    on_board = SimpleNamespace(**vars(rule) | {"left": left.astype("<u2").tobytes()})
    trace = RestedTrace(as_trace(rows), list(range(CHANNELS)), ROWS, on_board)
    trace.place(2 * SPAN << FRACTION_BITS)
    trace.measure(0)
    columns = []
    for channel in range(CHANNELS):
        assert trace.read(channel, 0, ROWS) == sum(trace.values)
        columns.append(list(trace.values))
    clean_air, aligned = np.split(rows[None], [2 * SPAN], axis=1)
    (twin,) = rested_traces(aligned, *levels_and_falls(clean_air), rule)
    assert twin.T.tolist() == columns
    return twin


@pytest.mark.parametrize("seed", range(20))
def test_any_counts_give_counts_and_each_channel_reads_only_itself(seed):
    random = np.random.default_rng(seed)
    rows = random.choice(
        [0, 1, RAIL_COUNTS - 1, RAIL_COUNTS, 32767, *random.integers(0, RAIL_COUNTS, 20)],
        (2 * SPAN + ROWS, CHANNELS),
    ).astype(np.uint16)
    left, bend = random.integers(0, 1 << 16 - seed % 10, (ROWS, CHANNELS)), 13 * seed
    result = corrected(rows, left, bend)
    assert (result <= rows[2 * SPAN :]).all()
    rows[:, 0] = random.integers(0, RAIL_COUNTS, len(rows))
    assert (corrected(rows, left, bend)[:, 1:] == result[:, 1:]).all()


def test_an_exponential_tail_is_taken_out():
    def counts(squares):
        return np.rint(RAIL_COUNTS / (1 + squares**-0.5)).astype(np.uint16)

    rows = np.arange(-2 * SPAN, ROWS)[:, None]
    rested = np.array([0.1, 0.2, 0.5]) * (1 + 0.1 * rows.clip(0))
    tail = np.exp(-rows / 60)
    left = tail[2 * SPAN :] / (tail[:SPAN].mean() - tail[SPAN : 2 * SPAN].mean())
    left = np.rint(left * (1 << TABLE_BITS)).astype(int).repeat(CHANNELS, axis=1)
    result = corrected(counts(rested + 0.05 * tail), left, bend=0)
    assert result == pytest.approx(counts(rested)[2 * SPAN :], rel=0.003)
