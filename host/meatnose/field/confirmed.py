"""The tests whose truth is known, and how often a unit was wrong in them."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from meatnose.dataset import AIR
from meatnose.field.access import has_verdicts, read_journal
from meatnose.field.verdicts import VerdictRow
from meatnose_firmware.screening.verdict import DECIDED, FAULT, STOPPED, UNSURE


class Case(NamedTuple):
    """All that the counts need of a verdict."""

    outcome: str
    reason: str | None
    channel: int | None
    said: bool | None  # that the sample was adulterated
    predicted: str | None
    label: str | None
    side: bool | None  # whether it really was
    is_control: bool

    @property
    def is_test(self) -> bool:
        return not self.is_control and self.outcome != STOPPED

    @property
    def is_confirmed(self) -> bool:
        """A pork verdict can be judged only where the side is known, and a class by its label."""
        return self.side is not None or (self.said is None and self.label not in (None, AIR))

    @property
    def awaits_result(self) -> bool:
        return bool(self.said) and self.side is None and self.label != AIR

    @property
    def is_misnamed(self) -> bool:
        names_class = self.outcome == DECIDED and self.said is None
        return names_class and self.label not in (None, AIR, self.predicted)


def _tests_where(condition: Callable[[Case], object]) -> property:
    def count(tally: "Tally") -> int:
        return sum(number for case, number in tally.items() if case.is_test and condition(case))

    return property(count)


class Tally(Counter[Case]):
    """Controls count only as such."""

    tests = _tests_where(lambda case: True)
    found = _tests_where(lambda case: case.said)
    unsure = _tests_where(lambda case: case.outcome == UNSURE)
    faults = _tests_where(lambda case: case.outcome == FAULT)
    awaiting = _tests_where(lambda case: case.awaits_result)
    confirmed = _tests_where(lambda case: case.is_confirmed)
    confirmed_decided = _tests_where(lambda case: case.is_confirmed and case.outcome == DECIDED)
    adulterated = _tests_where(lambda case: case.side)
    clean = _tests_where(lambda case: case.side is False)
    caught = _tests_where(lambda case: case.side and case.said)
    missed = _tests_where(lambda case: case.side and case.said is False)
    passed = _tests_where(lambda case: case.said is False)
    cleared = _tests_where(lambda case: case.side is False and case.said is False)
    false_alarms = _tests_where(lambda case: case.side is False and case.said)
    misnamed = _tests_where(lambda case: case.is_misnamed)

    @property
    def controls(self) -> int:
        return sum(number for case, number in self.items() if case.is_control)

    @property
    def right_controls(self) -> int:
        return sum(n for case, n in self.items() if case.is_control and case.said is case.side)


@dataclass(frozen=True)
class FieldError:
    """Of one unit's confirmed tests. `wrong` counts as `train` does."""

    confirmed: int
    decided: int
    wrong: int
    adulterated: int
    missed: int
    clean: int
    false_alarms: int


def confirmed_tests(dataset_path: str | PathLike[str]) -> list[VerdictRow]:
    """Those with a label or a result, and the controls, in the order in which they were pulled.

    A row's `is_adulterated` is the truth, and its `adulterated` is what the unit said.
    """
    if not has_verdicts(Path(dataset_path)):
        return []
    with read_journal(Path(dataset_path)) as journal:
        return journal.confirmed_rows()


def field_error(rows: Iterable[VerdictRow]) -> FieldError:
    tally = Tally(
        Case(
            outcome=row.outcome,
            reason=row.reason,
            channel=row.channel,
            said=row.adulterated,
            predicted=row.predicted,
            label=row.label,
            side=row.is_adulterated,
            is_control=bool(row.control),
        )
        for row in rows
    )
    return FieldError(
        confirmed=tally.confirmed,
        decided=tally.confirmed_decided,
        wrong=tally.missed + tally.false_alarms + tally.misnamed,
        adulterated=tally.adulterated,
        missed=tally.missed,
        clean=tally.clean,
        false_alarms=tally.false_alarms,
    )
