"""What judged tests add up to."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from meatnose.evidence.bounds import LEAST_DECIDED, upper_bound
from meatnose.evidence.judged import JudgedTest, Judgement
from meatnose.evidence.records import DayFigures, ErrorBound, FieldError
from meatnose.verdict_words import describe_reason
from meatnose_firmware.screening.verdict import FAULT, UNSURE


def _tests_where(condition: Callable[[Judgement], object]) -> property:
    def count(tally: "Tally") -> int:
        return sum(number for each, number in tally.items() if each.is_test and condition(each))

    return property(count)


class Tally(Counter[Judgement]):
    """Controls and stopped tests are left out of every count of tests."""

    tests = _tests_where(lambda each: True)
    found = _tests_where(lambda each: each.said)
    unsure = _tests_where(lambda each: each.outcome == UNSURE)
    faults = _tests_where(lambda each: each.outcome == FAULT)
    awaiting = _tests_where(lambda each: each.awaits_result)
    confirmed = _tests_where(lambda each: each.is_confirmed)
    confirmed_decided = _tests_where(lambda each: each.is_confirmed and each.is_decided)
    adulterated = _tests_where(lambda each: each.side)
    clean = _tests_where(lambda each: each.side is False)
    caught = _tests_where(lambda each: each.side and each.said)
    missed = _tests_where(lambda each: each.is_miss)
    passed = _tests_where(lambda each: each.said is False)
    cleared = _tests_where(lambda each: each.side is False and each.said is False)
    false_alarms = _tests_where(lambda each: each.is_false_alarm)
    misnamed = _tests_where(lambda each: each.is_misnamed)
    wrong = _tests_where(lambda each: each.is_wrong)

    @property
    def controls(self) -> int:
        return sum(number for each, number in self.items() if each.is_control)

    # Release 0.2.0 gave a control's samples verdicts, and went on to the second only if the first
    # was right.
    @property
    def passed_controls(self) -> int:
        ends = ((each, n) for each, n in self.items() if each.is_control)
        return sum(n for each, n in ends if each.passed or (each.side and each.said))

    @property
    def failed_controls(self) -> int:
        ends = ((each, n) for each, n in self.items() if each.is_control)
        return sum(n for each, n in ends if each.passed is False or each.is_wrong)


def field_error(tests: Iterable[JudgedTest]) -> FieldError:
    tally = Tally(each.judgement for each in tests)
    return FieldError(
        confirmed=tally.confirmed,
        decided=tally.confirmed_decided,
        wrong=tally.wrong,
        adulterated=tally.adulterated,
        missed=tally.missed,
        clean=tally.clean,
        false_alarms=tally.false_alarms,
    )


def decided_among(tests: Iterable[JudgedTest]) -> list[JudgedTest]:
    return [each for each in tests if each.judgement.is_decided]


def wrong_among(tests: Iterable[JudgedTest]) -> list[JudgedTest]:
    return [each for each in tests if each.judgement.is_wrong]


def of_side(tests: Iterable[JudgedTest], adulterated: bool) -> list[JudgedTest]:
    return [each for each in tests if each.judgement.side is adulterated]


def count_tests(tests: Iterable[JudgedTest]) -> int:
    """A control's samples help to fill a check's panel, and count for nothing else."""
    return sum(each.judgement.is_test for each in tests)


def specimen_count(tests: Iterable[JudgedTest]) -> int:
    return len({each.specimen for each in tests})


def decided_share(tests: Sequence[JudgedTest]) -> float:
    return len(decided_among(tests)) / max(count_tests(tests), 1)


def error_bound(tests: Iterable[JudgedTest]) -> ErrorBound:
    decided = decided_among(tests)
    failed, total = specimen_count(wrong_among(decided)), specimen_count(decided)
    return ErrorBound(failed=failed, specimens=total, upper=upper_bound(failed, total))


def by_day(tests: Iterable[JudgedTest]) -> dict[str, list[JudgedTest]]:
    days = defaultdict(list)
    for each in tests:
        if each.day:
            days[each.day].append(each)
    return days


def day_figures(day: str, tests: Sequence[JudgedTest]) -> DayFigures:
    wrong = len(wrong_among(tests))
    times = [each.time for each in tests if each.time]
    reasons = (each.judgement.reason for each in tests if each.judgement.is_test)
    return DayFigures(
        day=day,
        date=min(times).date() if times else None,
        tests=count_tests(tests),
        decided=len(decided_among(tests)),
        wrong=wrong,
        passed=not wrong and decided_share(tests) >= LEAST_DECIDED,
        undecided=dict(Counter(filter(None, reasons)).most_common()),
        odd_sensors=list(tests[0].odd_sensors),
    )


def describe_day(figures: DayFigures) -> str:
    """How a day went, which check refused its tests, and which sensors differed."""
    text = (
        f"Day {figures.day}: {figures.decided} of {figures.tests} decided, {figures.wrong} wrong."
    )
    for reason, count in list(figures.undecided.items())[:1]:
        text += f" In {count} of the tests, {describe_reason(reason)}."
    if figures.odd_sensors:
        text += f" Compared with the other days, {'; '.join(figures.odd_sensors)}."
    return text
