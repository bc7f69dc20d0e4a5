"""When a calibration is due, and which sensor has moved most. The office asks here too."""

from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# A sound unit is unsure of one test in ten or twenty, so it is never unsure of most of these.
RECENT_TESTS = const(20)


def is_mostly_unsure(unsure: int, tests: int) -> bool:
    """Of the last RECENT_TESTS, not counting controls and faults. Half as many can show it."""
    return 2 * tests >= RECENT_TESTS and 2 * unsure > tests


def moved_most(shifts: "Sequence[int | None]") -> int | None:
    """The channel furthest from the median, since stronger controls move all channels alike."""
    known = sorted(each for each in shifts if each is not None)
    if not any(known):
        return None
    median = known[len(known) // 2]
    return max((abs(each - median), n) for n, each in enumerate(shifts) if each is not None)[1]
