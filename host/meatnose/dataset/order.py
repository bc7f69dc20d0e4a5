"""The order in time of recordings, and of one unit's tests."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from meatnose.dataset.recording import Recording

# A unit's clock and a computer's may disagree by this much before either is refused.
_CLOCK_DOUBT = timedelta(days=2)


class Moment(NamedTuple):
    """When a unit made a test, as far as that is known."""

    test: int | None
    time: datetime | None


def comes_after(one: Moment, other: Moment) -> bool:
    """Test numbers are surer than clocks, but an erased unit counts from 1 again.

    So the clocks decide where they are far apart, or where a test has no number.
    """
    has_numbers = one.test is not None and other.test is not None
    if one.time and other.time and (not has_numbers or abs(one.time - other.time) > _CLOCK_DOUBT):
        return one.time > other.time
    return has_numbers and (one.test or 0) > (other.test or 0)


def time_order(recordings: Sequence[Recording]) -> list[int]:
    """Their positions from first to last. If any has no time, the order of adding is used."""
    times = [each.recorded_at for each in recordings if each.recorded_at]
    if len(times) < len(recordings):
        return list(range(len(recordings)))
    return sorted(range(len(times)), key=times.__getitem__)


def in_time_order(recordings: Sequence[Recording]) -> list[Recording]:
    return [recordings[position] for position in time_order(recordings)]
