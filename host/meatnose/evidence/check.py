"""A check: a few fresh specimens of every label, which show that a unit is still right.

A check completes a calibration, renews a model's life, and clears a unit's failure.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence

from meatnose.evidence.bounds import FALSE_ALARM_BOUND, LEAST_DECIDED, PANEL_SPECIMENS, percent
from meatnose.evidence.judged import JudgedTest
from meatnose.evidence.records import Check
from meatnose.evidence.tallies import (
    by_day,
    day_figures,
    decided_among,
    decided_share,
    of_side,
    specimen_count,
    wrong_among,
)

_RECORD_AGAIN = "Check the sensors, and then record new references with `record --calibration`."


def panel_lacks(
    specimens: Iterable[tuple[str | None, Hashable]], labels: Iterable[str]
) -> dict[str, int]:
    """How many more specimens each label needs. Each specimen is given with its label."""
    counts = Counter(label for label, _ in set(specimens))
    return {
        label: PANEL_SPECIMENS - counts[label]
        for label in labels
        if counts[label] < PANEL_SPECIMENS
    }


def check_faults(tests: Sequence[JudgedTest], labels: Sequence[str]) -> Iterator[str]:
    """Why these tests do not pass as a check."""
    if lacking := panel_lacks(((each.judgement.label, each.specimen) for each in tests), labels):
        listed = ", ".join(f"{count} of {label!r}" for label, count in lacking.items())
        yield (
            f"Its check lacks fresh specimens from a later day than the references: {listed}. "
            "Run `meatnose record --calibration` on such a day, and calibrate again."
        )
    wrong = [each.judgement for each in wrong_among(tests)]
    allowed = FALSE_ALARM_BOUND * len(of_side(tests, adulterated=False))
    if len(wrong) > allowed or not all(each.is_false_alarm for each in wrong):
        listed = ", ".join(sorted({repr(each.label) for each in wrong}))
        yield f"It failed its check, with wrong verdicts for {listed}. {_RECORD_AGAIN}"
    tested = {each.judgement.label for each in tests}
    never = tested - {each.judgement.label for each in decided_among(tests)}
    if tests and (decided_share(tests) < LEAST_DECIDED or never):
        none_of = f", and none of {', '.join(sorted(map(repr, never)))}" if never else ""
        yield (
            f"It failed its check: {percent(decided_share(tests))} was decided{none_of}. "
            f"It takes {percent(LEAST_DECIDED)}, and some of every label. {_RECORD_AGAIN}"
        )


def check_figures(tests: Sequence[JudgedTest], labels: Sequence[str]) -> Check:
    return Check(
        specimens=specimen_count(tests),
        controls=specimen_count(each for each in tests if each.judgement.is_control),
        decided=specimen_count(decided_among(tests)),
        wrong=specimen_count(wrong_among(tests)),
        passed=not any(check_faults(tests, labels)),
    )


def latest_check(tests: Sequence[JudgedTest], labels: Sequence[str]) -> list[JudgedTest]:
    """The shortest run of last tests that passes as a check, or an empty list.

    The tests are in the order of time. A day that failed is left out whole, so that its good
    tests cannot be picked from among the bad.
    """
    # A test with no time must not renew a model whose other tests have times.
    dated = [each for each in tests if each.time] or tests
    passed = {day for day, own in by_day(dated).items() if day_figures(day, own).passed}
    usable = [each for each in dated if each.day in passed]
    for first in reversed(range(len(usable) + 1 - PANEL_SPECIMENS * len(labels))):
        if not any(check_faults(usable[first:], labels)):
            return usable[first:]
    return []
