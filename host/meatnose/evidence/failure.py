"""Whether a unit has failed in the field.

A failure belongs to the unit. Another model does not clear it, and nor do later results from the
field, since people choose which tests to confirm. Only a later check does.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from meatnose.dataset.order import Moment, comes_after
from meatnose.evidence.bounds import MISS_BOUND, PANEL_SPECIMENS, misses_exceed_bound, percent
from meatnose.evidence.judged import JudgedTest
from meatnose_firmware.condition.distrust import CONTROL, MISSED
from meatnose_firmware.screening.control import TRIES

_NAMED_TESTS = 5


@dataclass(frozen=True)
class Failure:
    reason: str  # CONTROL or MISSED
    moment: Moment  # of the last test that shows it
    tests: tuple[int, ...] = ()  # empty if only the unit itself has told of the failure
    tries: int = 0  # the confirmed adulterated samples among which those tests were missed

    def describe(self) -> str:
        what = "failed a control" if self.reason == CONTROL else "missed confirmed samples"
        if self.reason == MISSED and self.tests:
            what = (
                f"missed {len(self.tests)} of {self.tries} confirmed adulterated samples, which "
                f"a rate of {percent(MISS_BOUND)} cannot explain"
            )
        return (
            f"The unit {what} (test {list_tests(self.tests or [self.moment.test or 0])}). Every "
            "model stays on trial there until it passes a later check. Run `meatnose doctor`, "
            f"record {PANEL_SPECIMENS} fresh specimens of each label on that unit, and train "
            "again. If they do not pass, calibrate it with new references."
        )


@dataclass(frozen=True)
class UnitHistory:
    """What the field has shown of one unit, under all of its models."""

    confirmed: Sequence[JudgedTest] = ()  # its controls, and its tests whose truth is known
    reported: Failure | None = None  # what the unit itself told at its last pull

    def failure_since(self, check: Moment | None) -> Failure | None:
        """The latest failure that this check does not clear, since the check did not follow it."""

        def is_cleared(moment: Moment) -> bool:
            return check is not None and comes_after(check, moment)

        tests = sorted(self.confirmed, key=lambda each: each.test or 0)
        # The count starts again only once a check has cleared a failure.
        if _latest_failure([each for each in tests if is_cleared(_moment(each))]):
            tests = [each for each in tests if not is_cleared(_moment(each))]
        failure = _latest_failure(tests) or self.reported
        return None if failure and is_cleared(failure.moment) else failure


def list_tests(tests: Sequence[int]) -> str:
    """The numbers of the latest few."""
    more = "…, " if len(tests) > _NAMED_TESTS else ""
    return more + ", ".join(map(str, sorted(tests)[-_NAMED_TESTS:]))


def _latest_failure(tests: Sequence[JudgedTest]) -> Failure | None:
    failures = [*_failed_controls(tests), *_too_many_misses(tests)]
    return max(failures, key=lambda each: each.moment.test or 0, default=None)


def _failed_controls(tests: Sequence[JudgedTest]) -> Iterator[Failure]:
    """Release 0.2.0 gave a control's samples verdicts, and one that was wrong is a failure too."""
    wrong = [each for each in tests if each.judgement.is_control and each.judgement.is_wrong]
    if wrong:
        yield Failure(CONTROL, _moment(wrong[-1]), _numbers(wrong))
    in_a_row: list[JudgedTest] = []
    for each in tests:
        if each.judgement.passed is not None:
            in_a_row = [] if each.judgement.passed else [*in_a_row, each]
        if len(in_a_row) == TRIES:
            yield Failure(CONTROL, _moment(each), _numbers(in_a_row))
            in_a_row = []


def _too_many_misses(tests: Sequence[JudgedTest]) -> Iterator[Failure]:
    """Each model is also counted alone, so that it cannot hide behind an earlier one's record."""
    tries = [
        each
        for each in tests
        if each.judgement.is_test and each.judgement.side and each.judgement.said is not None
    ]
    by_model = defaultdict(list)
    for each in tries:
        by_model[each.model].append(each)
    for own in (tries, *by_model.values()):
        misses = [(count, each) for count, each in enumerate(own, 1) if each.judgement.is_miss]
        # The count is tried as it stood at each miss, so later findings take no failure back.
        while misses and not misses_exceed_bound(len(misses), misses[-1][0]):
            misses.pop()
        if misses:
            count, last = misses[-1]
            yield Failure(MISSED, _moment(last), _numbers([each for _, each in misses]), count)


def _moment(test: JudgedTest) -> Moment:
    return Moment(test.test, test.time)


def _numbers(tests: Sequence[JudgedTest]) -> tuple[int, ...]:
    return tuple(each.test or 0 for each in tests)
