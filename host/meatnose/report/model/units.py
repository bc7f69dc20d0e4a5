"""What a model is on each unit, and how each of its days went."""

from collections.abc import Mapping

from meatnose.evidence.records import ErrorBound, UnitEvidence
from meatnose.evidence.tallies import describe_day
from meatnose.model.card import Card
from meatnose.report.page import Block, Callout, Cell, Section, Table, Tone, share
from meatnose_firmware.condition.trial import LIFE_TESTS

_TONES: dict[str, Tone] = {"validated": "good", "calibrated": "good", "trial": "caution"}


def units_section(card: Card, names: Mapping[str, str]) -> Section:
    units = {names.get(unit, unit): evidence for unit, evidence in card.units.items()}
    errors = ["Misses at most", "False alarms at most"] if card.clean else ["Wrong at most"]
    blocks: list[Block] = [
        "Evidence belongs to one unit. On any other, and past the last day or the last test, every "
        "verdict says TRIAL.",
        Table(
            "From each unit's own specimens, which the model had not seen.",
            ["Unit", "Status", "Last day", "Last test", "Tests", "Decided", *errors],
            [_unit_row(name, each) for name, each in units.items()],
        ),
        _climate(card),
    ]
    for name, evidence in units.items():
        if evidence.reasons and len(units) > 1:
            blocks.append(Callout(f"On {name} it is a trial", evidence.reasons, "caution"))
        if evidence.days:
            blocks.append(_days_table(name, evidence))
        if failed := [describe_day(day) for day in evidence.days if not day.passed]:
            blocks.append(Callout(f"Why days failed on {name}", failed, "caution"))
    return Section("Units", blocks)


def _unit_row(name: str, evidence: UnitEvidence) -> list[str | int | Cell]:
    bounds: list[ErrorBound | None] = [evidence.miss_bound, evidence.false_alarm_bound]
    return [
        name,
        Cell(None, evidence.status, 0.4, _TONES[evidence.status]),
        str(evidence.expires or "not known"),
        (evidence.last_test or 0) + LIFE_TESTS,
        evidence.tests,
        share(evidence.decided),
        *(
            share(each.upper)
            for each in (bounds if any(bounds) else [evidence.wrong_bound])
            if each
        ),
    ]


def _days_table(name: str, evidence: UnitEvidence) -> Table:
    return Table(
        f"{name}, day by day. A day fails with a wrong verdict, or with too few decided.",
        ["Day", "Date", "Tests", "Decided", "Wrong", "Result"],
        [
            [
                each.day,
                str(each.date or "not known"),
                each.tests,
                each.decided,
                each.wrong,
                Cell(1, "passed", 0.4, "good") if each.passed else Cell(0, "failed", 0.4, "bad"),
            ]
            for each in evidence.days
        ],
        folded=all(each.passed for each in evidence.days),
    )


def _climate(card: Card) -> str:
    if not (card.temperature_dc and card.humidity_dpct):
        return "The recordings have no climate, so a unit does not check it."
    (coolest, warmest), (driest, dampest) = card.temperature_dc, card.humidity_dpct
    return (
        f"It gives verdicts from {coolest / 10:.0f} to {warmest / 10:.0f} °C, and from "
        f"{max(driest / 10, 0):.0f} to {min(dampest / 10, 100):.0f} % humidity."
    )
