"""Tests by a model that had not seen their specimens, and what they add up to."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from meatnose.evidence.bounds import DETECTED_SPECIMENS, LEAST_DECIDED, upper_bound
from meatnose.model.card import DayFigures, ErrorBound
from meatnose.training.inputs.selection import Selection

UNNAMED_UNIT = "unnamed"


@dataclass(frozen=True)
class Outcome:
    """Of a held-out recording, or of a test in the field whose truth became known."""

    unit: str
    day: str | None
    time: datetime | None
    test: int | None
    specimen: Hashable
    label: str | None  # a strip or a control tells only the side
    is_clean: bool
    decided: bool
    wrong: bool


def error_bound(outcomes: Iterable[Outcome]) -> ErrorBound:
    decided = [each for each in outcomes if each.decided]
    failed, total = (
        len({each.specimen for each in decided if each.wrong or whole}) for whole in (False, True)
    )
    return ErrorBound(failed=failed, specimens=total, upper=upper_bound(failed, total))


def side(outcomes: Iterable[Outcome], is_clean: bool) -> list[Outcome]:
    return [each for each in outcomes if each.is_clean == is_clean]


def decided_share(outcomes: Sequence[Outcome]) -> float:
    return sum(each.decided for each in outcomes) / max(len(outcomes), 1)


def specimens_by_label(outcomes: Iterable[Outcome]) -> Counter[str | None]:
    return Counter(label for label, _ in {(each.label, each.specimen) for each in outcomes})


def by_day(outcomes: Iterable[Outcome]) -> dict[str, list[Outcome]]:
    days = defaultdict(list)
    for each in outcomes:
        if each.day:
            days[each.day].append(each)
    return days


def day_figures(day: str, outcomes: Sequence[Outcome]) -> DayFigures:
    wrong = sum(each.wrong for each in outcomes)
    times = [each.time for each in outcomes if each.time]
    return DayFigures(
        day=day,
        date=min(times).date() if times else None,
        tests=len(outcomes),
        decided=sum(each.decided for each in outcomes),
        wrong=wrong,
        passed=not wrong and decided_share(outcomes) >= LEAST_DECIDED,
    )


def detected_percent(outcomes: Sequence[Outcome], selection: Selection) -> int | None:
    """The smallest pork share that enough specimens showed, with no miss at it or above it."""
    adulterated = side(outcomes, is_clean=False) if selection.clean else []
    shares = {each: selection.pork_percent.get(each.label or "") for each in adulterated}
    missed_at = max((share or 100 for each, share in shares.items() if each.wrong), default=0)
    found = Counter(
        share
        for share, _ in {(share, each.specimen) for each, share in shares.items() if each.decided}
    )
    enough = [share for share, count in found.items() if share and count >= DETECTED_SPECIMENS]
    return min((share for share in enough if share > missed_at), default=None)
