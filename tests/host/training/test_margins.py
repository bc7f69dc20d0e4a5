"""The reject option, on leads that the tests write down themselves."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meatnose.training.fitting.margins import (
    RISK,
    Answers,
    distance_limits,
    never_falling,
    rank_margins,
    suspects_among,
    with_floor,
)

COUNT = 200


def answers(leads, is_wrong):
    """Both are (recordings, checkpoints). There is one view, and every odour is typical."""
    leads, is_wrong = np.array(leads, float), np.array(is_wrong, bool)
    everywhere = np.ones(leads.shape, bool)
    return Answers(everywhere, 0 * is_wrong, leads, 1.0 * everywhere, is_wrong, is_wrong[..., None])


def margins_of(held_out):
    return rank_margins(held_out, distance_limits(held_out))


def spread_leads(checkpoints=1):
    return np.tile(np.linspace(2, 20, COUNT)[:, None], checkpoints)


def test_one_confident_error_costs_a_few_verdicts_and_is_a_suspect():
    held_out = answers(spread_leads(), np.arange(COUNT)[:, None] == COUNT - 1)
    assert (held_out.leads > margins_of(held_out)).sum() == COUNT - 3
    assert np.flatnonzero(suspects_among(held_out, np.ones(COUNT, bool))).tolist() == [COUNT - 1]


def test_where_errors_are_common_none_is_a_suspect():
    held_out = answers(spread_leads(), np.arange(COUNT)[:, None] % 4 == 3)
    assert not suspects_among(held_out, np.ones(COUNT, bool)).any()


def test_a_checkpoint_near_chance_closes_although_its_surest_answers_were_right():
    is_wrong = np.column_stack([np.arange(COUNT) < COUNT // 2, np.zeros(COUNT)])
    early, late = margins_of(answers(spread_leads(2), is_wrong))
    assert (early, late) == (np.inf, pytest.approx(2.09, abs=0.01))


@given(seed=st.integers(0, 999), count=st.integers(0, 80), error_rate=st.floats(0, 1))
def test_the_verdicts_that_pass_stay_within_the_risk(seed, count, error_rate):
    random = np.random.default_rng(seed)
    held_out = answers(random.normal(6, 4, (count, 3)), random.random((count, 3)) < error_rate)
    passes = held_out.leads > margins_of(held_out)
    wrong = [
        is_wrong[row.argmax()]
        for row, is_wrong in zip(passes, held_out.is_wrong, strict=True)
        if row.any()
    ]
    assert sum(wrong) <= RISK * len(wrong)


def test_a_few_odd_recordings_do_not_set_the_limit_for_an_unknown_odour():
    distances = np.where(np.arange(COUNT)[:, None] < 10, 900.0, 10.0)
    held_out = replace(answers(spread_leads(), np.zeros((COUNT, 1))), distances=distances)
    assert distance_limits(held_out).tolist() == [60]


def test_the_margin_for_a_clean_verdict_never_falls_and_follows_the_hardest_clean_class():
    held_out = answers(spread_leads(5), np.zeros((COUNT, 5)))
    hard = np.arange(COUNT) < 45
    margins = never_falling(
        with_floor(held_out, np.array([np.inf, 1, 5, np.inf, 2]), [hard, ~hard])
    )
    assert margins.tolist() == pytest.approx([np.inf, 2.4, 5, np.inf, 5], abs=0.01)
