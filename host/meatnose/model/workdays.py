"""A data set's recordings as units would meet them: day by day, each with its control."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from meatnose.dataset import Recording
from meatnose.dataset.order import in_time_order

# For each recording that a unit adjusted, the names of its control's two recordings.
LoggedControls = Mapping[str, tuple[str, str]]


@dataclass(frozen=True)
class Workday:
    controls: tuple[Recording, ...]  # the clean sample and the adulterated one, or neither
    tests: list[Recording]
    has_passed: bool = False  # a unit's log says so


def labelled_workdays(
    recordings: Sequence[Recording], labels: Sequence[str]
) -> list[list[Workday]]:
    """Each unit's days. The first recording of each of the two labels is that day's control."""
    days = defaultdict[str | None, dict[str | None, list[Recording]]](lambda: defaultdict(list))
    for each in in_time_order(recordings):
        days[each.unit][each.day].append(each)

    def workday(own: list[Recording]) -> Workday:
        firsts = {each.label: each for each in reversed(own)}
        if not all(label in firsts for label in labels):
            return Workday((), own)
        controls = tuple(firsts[label] for label in labels)
        return Workday(controls, [each for each in own if each not in controls])

    return [[workday(own) for own in by_day.values()] for by_day in days.values()]


def logged_workdays(recordings: Sequence[Recording], logged: LoggedControls) -> list[list[Workday]]:
    """Each unit's days as its log has them, and then all that no control adjusted."""
    by_name = {each.name: each for each in recordings}
    tests = defaultdict(list)
    for each in in_time_order(recordings):
        pair = logged.get(each.name, ())
        tests[pair if all(name in by_name for name in pair) else ()].append(each)
    plain = tests.pop((), [])
    units = defaultdict(list)
    for pair, own in tests.items():
        units[own[0].unit].append(Workday(tuple(by_name[name] for name in pair), own, True))
    controls = {name for pair in tests for name in pair}
    return [*units.values(), [Workday((), [each for each in plain if each.name not in controls])]]
