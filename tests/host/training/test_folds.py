import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meatnose.dataset import Recording
from meatnose.dataset.folds import held_out_folds, held_out_groups


def recordings(*runs):
    """Each run is a label, a day and a count. Specimens are recorded twice."""
    return [
        Recording(f"{run}-{n}", label, 9, 1, 0, 9, 0, specimen=f"{run}-{n // 2}", day=day)
        for run, (label, day, count) in enumerate(runs)
        for n in range(count)
    ]


BOTH_DAYS = [(label, day, 20) for label in ("beef", "pork") for day in ("mon", "tue")]


@pytest.mark.parametrize(
    ("runs", "clean", "expected"),
    [
        (BOTH_DAYS, ["beef"], "day"),
        ([*BOTH_DAYS, ("pork10", "wed", 4)], ["beef"], "day"),
        ([*BOTH_DAYS, ("goat", "wed", 4)], ["goat"], "specimen"),
        ([*BOTH_DAYS, ("pork", None, 2)], [], "specimen"),
        ([("beef", "mon", 8), ("pork", "tue", 8)], [], "specimen"),
        ([*BOTH_DAYS[::2], ("beef", "field", 2), ("pork", "field", 2)], [], "specimen"),
        ([("beef", "mon", 2), ("pork", "tue", 2)], [], "block"),
    ],
)
def test_the_widest_grouping_that_leaves_enough_to_learn_from(runs, clean, expected):
    assert held_out_groups(recordings(*runs), clean).by == expected


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("12345678"), st.integers(2, 9))))
def test_every_recording_is_held_out_once_and_no_group_is_split(runs):
    chosen = recordings(("a", "1", 4), ("b", "2", 4), *runs)
    groups = held_out_groups(chosen)
    folds = held_out_folds(np.array([each.label for each in chosen]), groups)
    assert sorted(np.concatenate([held for _, held in folds])) == list(range(len(chosen)))
    for known, held in folds:
        assert len(known) + len(held) == len(chosen)
        assert not set(groups.numbers[known]) & set(groups.numbers[held])
