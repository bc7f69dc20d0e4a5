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
    errors = [
        f"{name}, upper bound"
        for name in (("Misses", "False alarms") if card.clean else ("Errors",))
    ]
    blocks: list[Block] = [
        "No two units read alike, so a model is validated for each unit separately, and only for a "
        "time. On a unit that is not listed here, and after the date or the test number below, "
        "every verdict says TRIAL.",
        Table(
            "Results on each unit's own specimens, which the model had not seen.",
            ["Unit", "Status", "Valid until", "Valid up to test", "Tests", "Decided", *errors],
            [_unit_row(name, each) for name, each in units.items()],
        ),
        _climate(card),
    ]
    for name, evidence in units.items():
        if evidence.reasons and len(units) > 1:
            blocks.append(Callout(f"Why verdicts on {name} say TRIAL", evidence.reasons, "caution"))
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
        f"Each day on {name}. A day fails if a verdict was wrong, or if too many were UNSURE.",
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
        return "The recordings have no temperature or humidity, so a unit does not check those."
    (coolest, warmest), (driest, dampest) = card.temperature_dc, card.humidity_dpct
    return (
        f"It gives verdicts from {coolest / 10:.0f} to {warmest / 10:.0f} °C, and from "
        f"{max(driest / 10, 0):.0f} to {min(dampest / 10, 100):.0f} % humidity. "
        "Outside that range it says UNSURE."
    )
