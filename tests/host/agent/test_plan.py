from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from meatnose.agent.plan import deal, specimens_for_validation
from meatnose.evidence.bounds import (
    FALSE_ALARM_BOUND,
    FEWEST_DAYS,
    LEAST_DECIDED,
    MISS_BOUND,
    upper_bound,
)

counts = st.dictionaries(st.sampled_from(["beef", "pork", "goat", "air"]), st.integers(1, 30))


@given(counts, st.integers().map(str))
def test_every_label_is_spread_over_the_whole_day(wanted, day):
    turns = deal(wanted, "unit", day)

    assert Counter(turn.label for turn in turns) == wanted
    assert len({turn.specimen for turn in turns}) == len(turns)
    so_far = Counter()
    for turn in turns:
        so_far[turn.label] += 1
        # No label starts a share of its pieces before every other has all but finished that share.
        started = (so_far[turn.label] - 1) / wanted[turn.label]
        assert all((so_far[label] + 1) / count >= started for label, count in wanted.items())
    assert "air" not in wanted or turns[0].label == "air"


def test_the_order_changes_from_day_to_day_and_favours_no_label():
    days = [deal({"beef": 5, "pork": 5}, "unit", str(day)) for day in range(200)]

    assert len({tuple(turn.label for turn in turns) for turns in days}) > 25
    assert 70 < sum(turns[0].label == "beef" for turns in days) < 130


@given(st.integers(1, 5), st.integers(1, 8))
def test_three_default_days_are_enough_even_if_a_fifth_is_unsure(clean, adulterated):
    shares = {f"clean{n}": 0 for n in range(clean)} | {f"mix{n}": 5 for n in range(adulterated)}

    decided = {
        name: LEAST_DECIDED * FEWEST_DAYS * count
        for name, count in specimens_for_validation(shares).items()
    }

    for share, bound in ((5, MISS_BOUND), (0, FALSE_ALARM_BOUND)):
        specimens = sum(count for name, count in decided.items() if shares[name] == share)
        assert upper_bound(0, int(specimens)) <= bound
    assert min(decided.values()) >= 20


def test_units_get_one_order_and_share_their_pieces_only_in_step():
    def turns(unit, in_step):
        return deal({"beef": 5, "pork": 5}, unit, "monday", in_step)

    assert [each.specimen for each in turns("a", True)] == [
        each.specimen for each in turns("b", True)
    ]
    assert [each.label for each in turns("a", False)] == [each.label for each in turns("b", False)]
    for field, in_step in (("name", True), ("specimen", False)):
        assert len({getattr(each, field) for unit in "ab" for each in turns(unit, in_step)}) == 20
