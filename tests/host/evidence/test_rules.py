"""The rules of evidence, on plain data."""

from dataclasses import replace
from datetime import timedelta

import pytest

from meatnose.dataset import Recording
from meatnose.dataset.days import with_true_days
from meatnose.dataset.order import Moment
from meatnose.evidence.bounds import specimens_needed
from meatnose.evidence.check import check_faults
from meatnose.evidence.failure import Failure, UnitHistory
from meatnose.evidence.standing import unit_evidence
from meatnose.evidence.validation import day_faults, error_faults
from tests.support.judged import FIRST_MORNING, SUBJECT, Unit


@pytest.fixture
def unit():
    return Unit()


def evidence(tests, field=(), reported=None, subject=SUBJECT):
    faults = [*day_faults(tests, True, True), *error_faults(tests, True)]
    return unit_evidence(tests, subject, UnitHistory(field, reported), "validated", faults)


def life_from(day):
    return (FIRST_MORNING + timedelta(days=day - 1 + 90)).date()


def test_the_bounds_take_59_adulterated_and_29_clean_specimens():
    assert (specimens_needed(0.05), specimens_needed(0.10)) == (59, 29)


def test_enough_planned_specimens_validate_unless_they_are_simulated(unit):
    tests = unit.days()
    found = evidence(tests)
    assert (found.status, found.expires, found.detected_percent) == ("validated", life_from(4), 25)
    assert (found.check_test, found.last_test) == (112, 120)
    assert evidence(tests, subject=replace(SUBJECT, is_simulated=True)).status == "trial"


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda each: {"day": None}, "It takes 3 days"),
        (lambda each: {"day": "ab"[each.day > "day2"]}, "this unit has 2"),
        (lambda each: {"specimen": (each.day, each.judgement.label)}, "more adulterated specimens"),
        (lambda each: {"specimen": each.test % 117}, "also recorded on other days"),
        (lambda each: {"is_planned": False}, "this unit has 0"),
        (lambda each: {"time": each.time - timedelta(days=70)}, "It expired"),
    ],
    ids=["no days", "two days", "repeats", "reused", "unplanned", "old"],
)
def test_each_condition_is_needed(change, reason, unit):
    found = evidence([each._replace(**change(each)) for each in unit.days()])
    assert found.status == "trial"
    assert reason in " ".join(found.reasons)


def test_too_few_decided_names_the_day(unit):
    found = evidence(unit.days() + unit.day(5, 11, "unsure"))
    assert "The worst day was day5, with 0 of 22" in " ".join(found.reasons)


def test_a_days_control_is_not_why_its_tests_were_undecided(unit):
    first, *others = unit.day(1, 3)
    measured = first.judgement._replace(outcome="unsure", reason="control", is_control=True)
    [day] = evidence([first._replace(judgement=measured), *others]).days
    assert (day.tests, day.undecided) == (len(others), {})


def test_field_tests_never_lower_a_bound_and_can_raise_it(unit):
    few = unit.days(3, 3)
    found = evidence(few + unit.field(5, ["right"] * 200) + unit.field(5, ["right"] * 99, "beef"))
    assert (found.status, found.miss_bound.specimens) == ("trial", 18)

    enough = unit.days()
    assert evidence(enough + unit.field(5, ["wrong"] + ["right"] * 50)).status == "validated"
    assert evidence(enough + unit.field(5, ["wrong", "wrong"])).miss_bound.failed == 2


def test_confirmed_findings_neither_validate_nor_renew(unit):
    few = unit.days(3, 9)
    found = evidence(few, unit.field(20, ["right"] * 42))
    assert (found.status, found.expires, found.field.confirmed) == ("trial", life_from(3), 42)


def test_a_model_is_renewed_by_a_whole_check_that_passes_and_by_nothing_less(unit):
    tests = unit.days()
    for later, day in (
        (unit.day(10, 2), 4),
        (unit.day(10, 3, "unsure"), 4),
        ([*unit.day(10), unit.test(10, "beef", "wrong")], 4),
        (unit.day(10, is_planned=False), 4),
        (unit.day(10), 10),
        (unit.day(10, 2) + unit.day(11, 1), 10),
    ):
        assert evidence(tests + later).expires == life_from(day)


@pytest.mark.parametrize(
    ("answers", "fails"),
    [
        ("w", False),
        ("ww", True),
        ("w" + "r" * 30 + "w", False),
        ("r" * 20 + "w" * 8, True),
        ("www" + "r" * 300, True),
        ("wuuuuuuuuuuw", True),
    ],
)
def test_more_misses_than_a_rate_of_five_percent_explains_are_a_failure(answers, fails, unit):
    words = {"w": "wrong", "r": "right", "u": "unsure"}
    found = evidence(unit.days(), unit.field(5, [words[each] for each in answers]))
    assert found.status == ("trial" if fails else "validated")


def test_misses_add_up_over_models_and_no_model_hides_behind_another(unit):
    tests = unit.days()
    shared = unit.field(5, ["wrong"]) + unit.field(5, ["wrong"], model="m2")
    assert "missed 2 of 2" in evidence(tests, shared).reasons[0]
    hidden = unit.field(5, ["right"] * 300) + unit.field(6, ["wrong"] * 3, model="m2")
    assert "missed 3 of 3" in evidence(tests, hidden).reasons[0]


@pytest.mark.parametrize("told", [False, True], ids=["by the journal", "by the unit"])
def test_a_failure_holds_until_a_whole_check_has_passed_after_it(told, unit):
    tests = unit.days() + unit.day(5, 2)
    misses = unit.field(5, ["wrong"] * 8)
    history = ((), Failure("missed", Moment(misses[-1].test, None))) if told else (misses,)
    for later in ([], unit.day(5, 2), unit.day(6, 3, "unsure"), unit.day(6, is_planned=False)):
        found = evidence(tests + later, *history)
        assert (found.status, found.check_test) == ("trial", None)
        assert "until it passes a later check" in found.reasons[0]
    check = unit.day(7)
    found = evidence(tests + check, *history)
    assert (found.status, found.check_test) == ("validated", check[0].test)


def test_the_dates_order_the_tests_of_a_unit_that_was_erased(unit):
    tests = unit.days()
    assert evidence(tests, Unit().field(20, ["wrong"] * 3)).status == "trial"
    misses = unit.field(5, ["wrong"] * 3)
    check = [each._replace(specimen=-each.test) for each in Unit().day(20)]
    assert evidence(tests + check, misses).status == "validated"


@pytest.mark.parametrize(
    ("extra", "fault"),
    [
        ([], None),
        ([("pork", "wrong")], "wrong verdicts for 'pork'"),
        ([("beef", "unsure")] * 3, "75 %"),
    ],
)
def test_a_check(extra, fault, unit):
    tests = unit.day(1) + [unit.test(1, *each) for each in extra]
    faults = list(check_faults(tests, SUBJECT.labels))
    assert fault in faults[0] if fault else not faults
    assert "1 of 'beef'" in next(check_faults(tests[1:9], SUBJECT.labels))


def recorded(unit, day, hours, **fields):
    time = FIRST_MORNING + timedelta(hours=hours)
    return Recording(
        f"{unit}{hours}", "beef", 1, 1, 0, 1, 0, day=day, unit=unit, recorded_at=time, **fields
    )


def test_one_sitting_is_one_day_whatever_it_is_called():
    sitting = [recorded("aa", f"day{n}", n) for n in range(4)]
    assert {each.day for each in with_true_days(sitting)} == {"day0"}


@pytest.mark.parametrize(("unit", "purpose"), [("bb", "field"), ("bb", None), ("aa", "field")])
def test_tests_around_midnight_do_not_join_the_days_of_a_units_recordings(unit, purpose):
    days = [recorded("aa", f"day{n}", 24 * n) for n in range(4)]
    nights = [
        recorded(unit, f"day{n + after}", 24 * n + 15.5 + after, purpose=purpose)
        for n in range(3)
        for after in (0, 1)
    ]
    assert with_true_days(days + nights)[:4] == days
