"""The numbers that a unit has given to tests of which this data set has no verdict."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from meatnose.dataset import Recording
from meatnose.field.journal import Journal

_MOST_NAMED = 5


class Gap(NamedTuple):
    first: int
    last: int
    # The unit's log was full. Otherwise the tests were pulled or recorded into another folder.
    is_unsaved: bool
    noticed: date | None  # the day of the first pull after it

    @property
    def size(self) -> int:
        return self.last - self.first + 1


def find_gaps(journal: Journal, unit: str, recordings: Iterable[Recording]) -> list[Gap]:
    """From the unit's first test here to its last pull. Earlier tests are no concern of ours."""
    own = [each for each in recordings if each.unit == unit and each.test is not None]
    recorded = {each.test or 0 for each in own if not each.is_test}
    tested = journal.test_numbers(unit)
    if not (pulls := journal.counters_at_pulls(unit)):
        return []
    # A trace with no verdict shows that there once was one.
    first = min({pulls[0][1] + 1, *tested, *(each.test or 0 for each in own if each.is_test)})
    known = sorted({first - 1, pulls[-1][1] + 1, *(n for n in tested | recorded if n >= first)})
    gaps = []
    for before, after in pairwise(known):
        for gap in _parted(before + 1, after - 1, pulls):
            # `record` takes a number for each recording that was stopped or taken again, too.
            if gap.is_unsaved or not recorded & {before, after}:
                gaps.append(gap)
    return gaps


def list_numbers(gaps: Sequence[Gap]) -> str:
    """As in "7, 12-15". Of many gaps, only the last few are named."""
    runs = [f"{gap.first}-{gap.last}" if gap.size > 1 else str(gap.first) for gap in gaps]
    return ", ".join(["…", *runs[-_MOST_NAMED:]] if len(runs) > _MOST_NAMED else runs)


def _parted(first: int, last: int, pulls: Sequence[tuple[str, int, bool]]) -> Iterator[Gap]:
    """A log stays full until it is pulled, so unsaved tests are the last ones before a pull."""
    if first > last:
        return
    for time, test, was_full in pulls:
        if was_full and first <= test <= last:
            yield Gap(first, test, True, date.fromisoformat(time[:10]))
            first = test + 1
    if first <= last:
        later = (date.fromisoformat(time[:10]) for time, test, _ in pulls if test >= last)
        yield Gap(first, last, False, next(later, None))
