"""How much of one sample may be left on the sensors when the next test starts.

A residue raises the baseline, and so takes about its own size off the next response. Margins and
odour limits allow for the scatter among specimens of one label, so a residue must stay within it.
"""

import numpy as np

from meatnose.training.fitting.training_set import TrainingSet

_STANDARD_DEVIATIONS = 1
# A unit takes a larger change for the air's own drift, or for a sample.
_MOST_PERMILLE = 30


def residue_limits(everything: TrainingSet) -> tuple[int, ...] | None:
    """By channel, in thousandths of its clean air. None where the recordings cannot tell."""
    measured = everything.measured
    if not measured.schedule.onset or measured.scale.kind != "counts":
        return None
    training = everything.only(everything.reaches(-1))
    rows = measured.schedule.checkpoints[-1]
    plateaus = measured.aligned[training.rows, rows[len(rows) * 3 // 4] : rows.stop].mean(axis=1)
    responses = plateaus / np.maximum(measured.baselines[training.rows], 1) - 1

    deviations = []
    for label in np.unique(training.classes):
        own = responses[training.classes == label]
        typical = own.mean(axis=0)
        # Strength varies widely and tells little. A residue changes the pattern.
        strengths = own @ np.linalg.pinv(typical[None]) if len(typical) > 1 else 1
        deviations.append(own - strengths * typical)
    permille = 1000 * _STANDARD_DEVIATIONS * np.vstack(deviations).std(axis=0)
    return tuple(np.rint(permille).clip(1, _MOST_PERMILLE).astype(int).tolist())
