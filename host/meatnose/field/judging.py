"""The journal's verdicts beside what is known of their samples, as the evidence rules take them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple

from meatnose.dataset import AIR
from meatnose.dataset.order import Moment
from meatnose.evidence.failure import Failure, UnitHistory
from meatnose.evidence.judged import JudgedTest, Judgement
from meatnose.field.access import has_verdicts, read_journal
from meatnose.field.journal import Journal
from meatnose.field.verdicts import POSITIVE
from meatnose.link.status import Status
from meatnose_firmware.states import ADULTERATED

# Whether a label is adulterated, by the word that a model finds (None for pork) and the label.
Sides = Mapping[tuple[str | None, str], bool]


class FieldTest(NamedTuple):
    judged: JudgedTest
    time: str  # as it is stored, or "" if the unit's clock was unset
    simulated: bool
    trial: str | None
    finds: str | None
    place: str | None
    seller: str | None


def field_tests(
    journal: Journal,
    key: str | None = None,
    *,
    only_confirmed: bool = False,
    unit: str | None = None,
    known_sides: Sides | None = None,
) -> Iterator[FieldTest]:
    """Every verdict, or the one with this key, in the order in which they were pulled."""
    sides = {**(known_sides or {}), **_sides_in(journal)}

    @cache
    def judge(
        finds: str | None,
        label: str | None,
        pork_percent: int | None,
        result: str | None,
        control: str | None,
        outcome: str,
        reason: str | None,
        channel: int | None,
        said: int | None,
        predicted: str | None,
        passed: int | None,
    ) -> Judgement:
        side = _true_side(label, pork_percent, result, control, sides.get((finds, label or "")))
        adulterated = None if said is None else bool(said)
        ending = None if passed is None else bool(passed)
        return Judgement(
            outcome, reason, channel, adulterated, predicted, label, side, bool(control), ending
        )

    for row in journal.verdicts_to_count(key, only_confirmed, unit):
        identity, test, time, model, simulated, trial, finds, place, seller, specimen = row[:10]
        moment = datetime.fromisoformat(time) if time else None
        judgement = judge(finds, *row[10:])
        judged = JudgedTest(judgement, identity, test, moment, time[:10], specimen, False, model)
        yield FieldTest(judged, time, simulated, trial, finds, place, seller)


def histories_of(tests: Iterable[JudgedTest], journal: Journal) -> dict[str, UnitHistory]:
    """By unit. `tests` are the confirmed ones and the controls."""
    confirmed = defaultdict(list)
    for each in tests:
        confirmed[each.unit].append(each)
    statuses = {unit: status for unit, (_, status) in journal.last_pulls().items()}
    return {
        unit: UnitHistory(confirmed[unit], _reported(statuses.get(unit)))
        for unit in {*confirmed, *statuses}
    }


def unit_history(journal: Journal, unit: str) -> UnitHistory:
    tests = field_tests(journal, only_confirmed=True, unit=unit)
    return histories_of((each.judged for each in tests), journal).get(unit, UnitHistory())


def read_histories(dataset: Path, known_sides: Sides) -> dict[str, UnitHistory]:
    """The trainer knows the sides of its own labels, which the journal may not."""
    if not has_verdicts(dataset):
        return {}
    with read_journal(dataset) as journal:
        tests = field_tests(journal, only_confirmed=True, known_sides=known_sides)
        return histories_of((each.judged for each in tests), journal)


def _sides_in(journal: Journal) -> Sides:
    """A unit lists its model's labels at each pull. Older units show some by their verdicts."""
    told = {
        (status.finds, label): adulterated
        for status in journal.statuses_with_sides()
        for label, adulterated in status.sides.items()
    }
    shown = {(finds, label): bool(said) for finds, label, said in journal.predicted_sides()}
    return shown | told


def _true_side(
    label: str | None,
    pork_percent: int | None,
    result: str | None,
    control: str | None,
    side_of_label: bool | None,
) -> bool | None:
    """Whether the sample really was adulterated, if that is known."""
    if label == AIR:
        return None
    if result:
        return result == POSITIVE
    if pork_percent is not None:
        return pork_percent > 0
    if side_of_label is None and control:
        return bool(control == ADULTERATED)
    return side_of_label


def _reported(status: Status | None) -> Failure | None:
    if not (status and status.failure):
        return None
    reason, test = status.failure
    return Failure(reason, Moment(test, None))
