"""Which recordings were made on the same day, and in which order the days came."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise

from meatnose.dataset.order import in_time_order
from meatnose.dataset.recording import Recording
from meatnose.errors import MeatnoseError

NIGHT = timedelta(hours=8)


def with_true_days(recordings: Sequence[Recording]) -> list[Recording]:
    """Where no night's break parts two days of one unit, both get the first one's name.

    Only planned recordings can join two days, since only they are evidence. A simulated unit's day
    changes with its name, whatever the host's clock says.
    """
    by_unit = defaultdict(list)
    for each in recordings:
        if each.day and each.recorded_at and not (each.simulated or each.is_test):
            by_unit[each.unit].append((each.recorded_at, each.day))
    renamed: dict[tuple[str | None, str | None], str] = {}
    for unit, moments in by_unit.items():
        names = {day: day for _, day in moments}
        for (before, earlier), (after, later) in pairwise(sorted(moments)):
            kept, dropped = names[earlier], names[later]
            if after - before < NIGHT and kept != dropped:
                names = {name: kept if now == dropped else now for name, now in names.items()}
        renamed |= {(unit, day): name for day, name in names.items() if name != day}
    return [
        replace(each, day=name) if (name := renamed.get((each.unit, each.day))) else each
        for each in recordings
    ]


def days_in_order(recordings: Sequence[Recording]) -> list[str]:
    return list(dict.fromkeys(each.day for each in in_time_order(recordings) if each.day))


def since(recordings: Sequence[Recording], day: str) -> list[Recording]:
    """Those from a day on, which is given by its name or as a date."""
    days = days_in_order(recordings)
    if day in days:
        later = set(days[days.index(day) :])
        return [each for each in recordings if each.day in later]
    try:
        first = date.fromisoformat(day)
    except ValueError:
        raise MeatnoseError(
            f"--since {day!r} is neither a date such as 2026-07-22 nor one of the days: "
            f"{', '.join(days) or 'these recordings name none'}."
        ) from None
    return [
        each
        for each in recordings
        if each.recorded_at and each.recorded_at.astimezone().date() >= first
    ]
