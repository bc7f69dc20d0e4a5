"""The two odour distances, on levels that the tests write down themselves."""

import numpy as np
import pytest

from meatnose.training.fitting.exemplars import fit_exemplars, fit_pattern_exemplars
from meatnose_firmware.screening.features import LOG_ZERO

# Two channels fall and two rise.
TIGHT, VARIED = LOG_ZERO + np.array([[-4000, -6000, 5000, 3000], [-6000, -4000, 3000, 5000]])
STRONGER = np.array([-1, -1, 1, 1])
CLASSES = np.repeat([0, 1], 200)


def specimens(centre, spread, strength_spread=0, count=200, seed=0):
    random = np.random.default_rng(seed)
    strengths = random.normal(0, strength_spread, (count, 1)) * STRONGER
    return np.rint(centre + strengths + random.normal(0, spread, (count, 4))).astype(int)


def test_a_varied_class_does_not_loosen_the_limit_of_a_tight_one():
    exemplars = fit_exemplars(np.vstack([specimens(TIGHT, 30), specimens(VARIED, 300)]), CLASSES)
    limit = np.quantile(exemplars(specimens(VARIED, 300, seed=1)), 0.95)
    assert (exemplars(specimens(TIGHT, 30, seed=1)) <= limit).all()
    step = np.array([0, 0, 400, 0])
    assert exemplars([VARIED + step]) < limit < exemplars([TIGHT + step])


def test_only_one_distance_notices_strength_and_both_notice_a_blend():
    levels = np.vstack([specimens(TIGHT, 30, 200), specimens(VARIED, 30, 200, seed=1)])
    weak, blend = TIGHT - 2000 * STRONGER, TIGHT + np.array([600, -600, 0, 0])
    for fit, notices_strength in ((fit_exemplars, True), (fit_pattern_exemplars, False)):
        exemplars = fit(levels, CLASSES)
        limit = exemplars(levels).max()
        assert (exemplars([weak, blend]) > limit).tolist() == [notices_strength, True]


@pytest.mark.parametrize("fit", [fit_exemplars, fit_pattern_exemplars])
def test_a_lone_recording_and_identical_ones_still_give_distances(fit):
    distances = fit(np.array([TIGHT, VARIED, VARIED]), np.array([0, 1, 1]))([TIGHT, TIGHT[::-1]])
    assert distances[0] == pytest.approx(0, abs=1e-6)
    assert 1 < distances[1] < np.inf
