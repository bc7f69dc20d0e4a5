"""How a rig's onset is recognised. No label is used."""

import math
from dataclasses import replace

import numpy as np

from meatnose.limits import LARGEST_COUNT
from meatnose.model.features import Counts, Integers
from meatnose.model.parameters import OnsetRule
from meatnose.model.running import as_trace
from meatnose.training.inputs.outliers import OUTLIER_SHARE
from meatnose.training.inputs.schedule import LATE_S, Clock
from meatnose_firmware.screening.onset import FRACTION_BITS, Onset

NO_ONSET = -1

# Movement is measured over the shortest of these in which most channels show their rise.
_SPANS_S = (0.8, 1.6, 3.2, 6.4)
# A channel moves once it reaches this share of the steepest slope of the faintest recordings,
_RISE_SHARE = 0.25
# and this many times the steepest slope that its clean air usually has.
_OVER_NOISE = 2
_BASELINE_S = 2
# Between the baseline and the onset, since the quickest channel moves before a quorum does.
_GUARD_S = 1.5
# An odour that comes this long before the sample cannot be the sample's.
_EARLY_S = 6


def fit_onset(traces: Counts, clock: Clock) -> OnsetRule | None:
    """None unless nearly every recording shows an onset."""
    clean_rows = clock.delay_row - clock.settled_row
    spans = sorted({clock.rows(seconds) for seconds in _SPANS_S})
    trials = [_trial(traces, clock, span) for span in spans if 3 * span <= clean_rows]
    if not trials:
        return None
    rule, responding = max(trials, key=lambda trial: min(2 * trial[1], traces.shape[2]))
    if responding < rule.quorum:
        return None
    positions = find_onsets(rule, traces)
    if np.mean(positions == NO_ONSET) > OUTLIER_SHARE:
        return None
    usual = round(float(np.median(positions[positions != NO_ONSET])) / (1 << FRACTION_BITS))
    latest = min(usual + clock.rows(LATE_S + _EARLY_S), rule.latest_row)
    return replace(rule, usual_row=usual, latest_row=latest)


def find_onsets(rule: OnsetRule, traces: Counts) -> Integers:
    """Each trace's position, or NO_ONSET, as the firmware finds it."""
    positions = np.full(len(traces), NO_ONSET)
    for index, rows in enumerate(traces):
        onset = Onset(rule, as_trace(rows), list(range(rows.shape[1])))  # type: ignore[arg-type]
        if onset.search() and onset.position is not None:
            positions[index] = onset.position
    return positions


def _trial(traces: Counts, clock: Clock, span: int) -> tuple[OnsetRule, int]:
    """The rule for one span, and how many channels rise well past their thresholds."""
    third = (clock.delay_row - clock.settled_row) // 3
    guard = min(max(math.ceil(_GUARD_S / clock.row_s), span), third)
    baseline = min(math.ceil(_BASELINE_S / clock.row_s), third)
    lead = baseline + guard
    earliest = max(clock.settled_row + lead, clock.delay_row - math.ceil(_EARLY_S / clock.row_s))

    levels = traces[:, [clock.delay_row - guard, clock.stop_row - 1]].astype(np.int32)
    signs = np.where(np.median(levels[:, 1] - levels[:, 0], axis=0) < 0, -1, 1)
    slopes = signs * (traces[:, span:].astype(np.int32) - traces[:, :-span])
    before, after = clock.delay_row - guard - span, clock.stop_row - span
    in_clean_air = slopes[:, before // 2 : before + 1]
    if clock.is_queue:
        # The last sample's tail is no noise, since it falls and an onset rises.
        in_clean_air = in_clean_air - in_clean_air.mean(axis=1, keepdims=True)
    noise = np.median(np.abs(in_clean_air).max(axis=1), axis=0)
    rise = np.quantile(slopes[:, before:after].max(axis=1), OUTLIER_SHARE, axis=0)
    thresholds = np.ceil(np.maximum(_OVER_NOISE * noise, _RISE_SHARE * rise)).clip(1, LARGEST_COUNT)
    responding = int((rise > _OVER_NOISE * thresholds).sum())
    rule = OnsetRule(
        thresholds=tuple(map(int, signs * thresholds)),
        span_rows=span,
        quorum=max(responding // 2, min(2, traces.shape[2])),
        earliest_row=earliest,
        usual_row=clock.delay_row,
        latest_row=clock.stop_row - clock.first_checkpoint_rows - 1,
        lead_rows=lead,
        baseline_rows=baseline,
    )
    return rule, responding
