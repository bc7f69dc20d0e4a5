"""Finds tests by the numbers that their unit showed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from meatnose.dataset import Recording
from meatnose.dataset.unit_names import matching_units, show_unit, unit_names
from meatnose.errors import MeatnoseError
from meatnose.field.journal import Journal
from meatnose.field.table import TABLE_FILE
from meatnose.field.verdicts import Test, VerdictRow

MOST_TESTS = 10_000  # in one command
_RANGE = re.compile(r"\s*#?([0-9]{1,18})\s*(?:[-\N{EN DASH}]\s*#?([0-9]{1,18})\s*)?")


def parse_numbers(text: str) -> list[int]:
    """A number, a range such as 140-152, or several of those with commas between them."""
    numbers: set[int] = set()
    for part in text.split(","):
        if not (found := _RANGE.fullmatch(part)):
            raise MeatnoseError(f"--test takes a number, or a range such as 140-152, not {text!r}.")
        first, last = int(found[1]), int(found[2] or found[1])
        if last < first:
            raise MeatnoseError(
                f"The range {part.strip()} runs backwards. Write both numbers whole."
            )
        if len(numbers) + last - first >= MOST_TESTS:
            raise MeatnoseError(f"--test takes at most {MOST_TESTS:,} tests at a time.")
        numbers.update(range(first, last + 1))
    return sorted(numbers)


def find_tests(
    path: Path,
    journal: Journal,
    recordings: Iterable[Recording],
    numbers: Sequence[int],
    unit: str | None,
    key: str | None,
) -> dict[int, list[Test]]:
    """One unit's tests by their numbers. A number has several only if the unit was erased.

    A number that has a verdict stands for that, and any other for a recording from `record`.
    """
    wanted = set(numbers)
    tests: list[Test] = [row for number in numbers for row in journal.rows(test=number)]
    if key:
        stem = key.partition("-")[0]
        tests = [each for each in tests if isinstance(each, VerdictRow) and each.key == stem]
    else:
        tests += [each for each in recordings if each.test in wanted]
    identity = one_unit(path, tests, numbers, unit, key)
    found: dict[int, list[Test]] = defaultdict(list)
    for test in tests:
        namesakes = found[test.test or 0] if test.unit == identity else []
        if isinstance(test, VerdictRow):
            namesakes.append(test)
        elif not namesakes or isinstance(namesakes[0], Recording):
            namesakes[:] = [test]
    return dict(sorted(found.items()))


def only_test(path: Path, namesakes: Sequence[Test]) -> Test:
    rows = [each for each in namesakes if isinstance(each, VerdictRow)]
    if len(rows) > 1:
        listed = ", ".join(f"{row.key} ({row.time or 'no time'}, {row.verdict})" for row in rows)
        raise MeatnoseError(
            f"Unit {show_unit(path, rows[0].unit)} has used the number {rows[0].test} more than "
            f"once: {listed}. Choose one with --key, or type in its row of {TABLE_FILE}."
        )
    return namesakes[0]


def one_unit(
    path: Path, tests: Sequence[Test], numbers: Sequence[int], wanted: str | None, key: str | None
) -> str:
    """The identity of the unit that is meant, among those that have these tests."""
    names, units = unit_names(path), sorted({each.unit for each in tests if each.unit})
    matching = matching_units(wanted, units, names) if wanted else units
    listed = ", ".join(names.get(unit, unit) for unit in matching or units)
    which = str(numbers[0]) if len(numbers) == 1 else f"from {numbers[0]} to {numbers[-1]}"
    if not matching:
        of_unit = f" of unit {wanted}" if wanted else ""
        with_key = f" with the key {key}" if key else ""
        hint = f"It has one of {listed}." if units else "Pull the unit first."
        raise MeatnoseError(f"{path} has no test {which}{of_unit}{with_key}. {hint}")
    if len(matching) > 1:
        raise MeatnoseError(f"Several units have a test {which}: {listed}. Choose one with --unit.")
    return matching[0]
