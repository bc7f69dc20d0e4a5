"""Why one unit's held-out tests do not validate a model, and what to record next."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from meatnose.evidence.bounds import (
    FALSE_ALARM_BOUND,
    FEWEST_DAYS,
    LEAST_DECIDED,
    MISS_BOUND,
    WRONG_BOUND,
    percent,
    specimens_needed,
)
from meatnose.evidence.judged import JudgedTest
from meatnose.evidence.records import ErrorBound
from meatnose.evidence.tallies import by_day, day_figures, decided_share, error_bound, of_side

INTERLEAVE = "Record every class on every day, in a random order, as `meatnose record` does."

# More failed specimens than this are no longer bad luck, which more specimens would outweigh.
_MOST_BY_CHANCE = 2


def planned_among(tests: Sequence[JudgedTest]) -> list[JudgedTest]:
    return [each for each in tests if each.is_planned]


def cautious_bound(tests: Sequence[JudgedTest]) -> ErrorBound:
    """Labelled field tests can raise the bound of the planned specimens, and never lower it."""
    return max(error_bound(planned_among(tests)), error_bound(tests), key=lambda each: each.upper)


def day_faults(tests: Sequence[JudgedTest], has_sides: bool, by_whole_days: bool) -> Iterator[str]:
    days = by_day(planned_among(tests))
    kinds = (
        {each.judgement.side if has_sides else each.judgement.label for each in own}
        for own in days.values()
    )
    day_count = sum(len(each) > 1 for each in kinds)
    days_of_specimen = defaultdict(set)
    for day, own in days.items():
        for each in own:
            days_of_specimen[each.specimen].add(day)
    if day_count < FEWEST_DAYS:
        both = "both clean and adulterated specimens" if has_sides else "more than one class"
        yield (
            f"It takes {FEWEST_DAYS} days on one unit that each hold {both}, with a night between "
            f"them, and this unit has {day_count}. Until then the model may have learnt the day. "
            f"{INTERLEAVE}"
        )
    elif not by_whole_days:
        yield (
            "Whole days could not be held out. Give every recording its day, and record each "
            "class on more than one day."
        )
    elif reused := sum(len(each) > 1 for each in days_of_specimen.values()):
        yield (
            f"Held-out days were not wholly new: {reused} specimens were also recorded on other "
            "days. Use new specimens each day, and give each a name of its own."
        )


def error_faults(
    tests: Sequence[JudgedTest], has_sides: bool, specimens_are_named: bool = True
) -> Iterator[str]:
    groups = [("", list(tests), "Wrong verdicts", WRONG_BOUND)]
    if has_sides:
        groups = [
            ("adulterated ", of_side(tests, adulterated=True), "Misses", MISS_BOUND),
            ("clean ", of_side(tests, adulterated=False), "False alarms", FALSE_ALARM_BOUND),
        ]
    for kind, own, errors, limit in groups:
        planned = planned_among(own)
        if planned and decided_share(planned) < LEAST_DECIDED:
            yield (
                f"Only {percent(decided_share(planned))} of the {kind}recordings were decided, "
                f"and it takes {percent(LEAST_DECIDED)}. {_where_least_decided(planned)}"
            )
        if (bound := cautious_bound(own)).upper > limit:
            yield (
                f"{errors} could be as high as {percent(bound.upper)} ({bound.failed} of "
                f"{bound.specimens} decided {kind}specimens), and must be within "
                f"{percent(limit)}. {_remedy(kind, bound, limit, specimens_are_named)}"
            )


def _where_least_decided(tests: Sequence[JudgedTest]) -> str:
    by_label = defaultdict(list)
    for each in tests:
        by_label[each.judgement.label].append(each)
    hardest = min(sorted(by_label, key=str), key=lambda label: decided_share(by_label[label]))
    advice = f"Record more days, above all of {hardest!r}."
    days = [day_figures(*each) for each in by_day(tests).items()]
    if len(days) < 2:
        return advice
    worst = min(days, key=lambda each: each.decided / each.tests)
    return f"The worst day was {worst.day}, with {worst.decided} of {worst.tests}. {advice}"


def _remedy(kind: str, bound: ErrorBound, limit: float, specimens_are_named: bool) -> str:
    if bound.failed > max(limit * bound.specimens, _MOST_BY_CHANCE):
        return "More of the same will not mend that: check the sensors and the labels."
    more = specimens_needed(limit, bound.failed) - bound.specimens
    remedy = f"Record at least {more} more {kind}specimen{'s' if more > 1 else ''}"
    if specimens_are_named:
        return f"{remedy}."
    return f"{remedy}, and name them: unnamed recordings count as one specimen a group."
