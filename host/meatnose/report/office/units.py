"""How often each unit is wrong, and what state it is in."""

import math
from collections.abc import Mapping
from datetime import date

from meatnose.evidence.tallies import Tally, error_bound, of_side
from meatnose.field.findings import Findings, Kind, Run, UnitFindings
from meatnose.field.gaps import Gap, list_numbers
from meatnose.link.status import Status
from meatnose.report.office.baselines import baseline_plot, shifts_plot
from meatnose.report.office.reasons import count_reasons
from meatnose.report.office.tables import model_name
from meatnose.report.office.words import Words
from meatnose.report.page import Block, Cell, Facts, Heading, Section, Table
from meatnose_firmware.screening.verdict import FAULT, UNSURE

_NOTHING = Cell(None, "\N{EN DASH}")


def units_section(
    findings: Findings,
    gaps: Mapping[str, list[Gap]],
    names: dict[str, str],
    today: date,
    say: Words,
) -> Section:
    kinds = findings.kinds()
    blocks: list[Block] = [_errors_table(findings, kind, names, say) for kind in kinds]
    if words := [kind.finds for kind in kinds if kind.finds]:
        blocks.append(say.about(*words)("bounds"))
    for identity, unit in findings.units.items():
        name, its = names.get(identity, identity), say.of_unit(unit.status)
        facts = _state(identity, unit, findings.model_days, today, its)
        blocks += [Heading(name), Facts([*facts, *_missing(gaps.get(identity, []), its)])]
        if unit.runs:
            blocks.append(_details(name, unit, findings.model_days, its))
        if unit.baselines:
            trained = unit.status.baseline_counts if unit.status else None
            caption = say("baselines" if trained else "baselines_only", unit=name)
            blocks.append(baseline_plot(caption, unit.baselines, trained or {}, its.channel))
        if unit.shifts:
            blocks.append(shifts_plot(say("shifts", unit=name), unit.shifts, its.channel))
    return Section(say("units"), blocks)


def model_status(status: Status | None, trial: str | None, say: Words) -> str:
    if trial:
        return say("on_trial", reason=say.trial(trial))
    here = status and (status.evidence or status.model_status)
    return say.term("status", here if here in ("validated", "calibrated") else "unknown")


def _errors_table(findings: Findings, kind: Kind, names: dict[str, str], say: Words) -> Table:
    counts, errors = ["tests", "unsure", "confirmed", "misnamed"], []
    if kind.finds:
        counts = ["tests", "found", "unsure", "confirmed"]
        errors = ["missed", "missed_at_most", "false_alarms", "alarms_at_most"]
    rows = [
        [
            names.get(identity, identity),
            model_name(model, findings.model_days, say),
            *(getattr(run.tally, name) for name in counts),
            *(_errors(run, say) if errors else ()),
        ]
        for identity, unit in findings.units.items()
        for (its_kind, model), run in unit.runs.items()
        if its_kind == kind
    ]
    about = say.about(kind.finds)("errors_about" if kind.finds else "errors_classes")
    caption = f"{about} ({say.term('standing', kind.standing)})"
    return Table(caption, [*map(say.about(kind.finds), ("unit", "model", *counts, *errors))], rows)


def _errors(run: Run, say: Words) -> list[Cell]:
    tally, cells = run.tally, []
    for side, wrong, right in (
        (True, tally.missed, tally.caught),
        (False, tally.false_alarms, tally.cleared),
    ):
        if wrong + right:
            answered = [each for each in run.confirmed if each.judgement.said is not None]
            bound = error_bound(of_side(answered, side)).upper
            counted = say("of", count=wrong, total=wrong + right)
            cells.append(Cell(wrong, counted, 0.5 * bool(wrong), "bad" if side else "caution"))
            cells.append(Cell(bound, f"{math.ceil(round(100 * bound, 6))}\N{NO-BREAK SPACE}%"))
        else:
            cells += [_NOTHING] * 2
    return cells


def _state(
    identity: str, unit: UnitFindings, model_days: Mapping[str, str], today: date, say: Words
) -> list[tuple[str, str]]:
    status, unknown = unit.status, say("unknown")
    life = unit.expires and say(
        "days_left", day=unit.expires, count=max((unit.expires - today).days + 1, 0)
    )
    standing = status and status.status_here and model_status(status, status.trial, say)
    tests_left = status.tests_left if status else None
    no_limit = say("no_evidence") if status and status.trial else unknown
    return [
        (say("identity"), identity),
        (say("last_pull"), f"{unit.pulled:%Y-%m-%d %H:%M}" if unit.pulled else unknown),
        (say("model"), model_name(unit.model, model_days, say)),
        (say("model_status"), standing or unknown),
        (say("last_day"), life or no_limit),
        (say("tests_left"), no_limit if tests_left is None else str(tests_left)),
        (say("stopped"), str(unit.stopped)),
    ]


def _missing(gaps: list[Gap], say: Words) -> list[tuple[str, str]]:
    kinds = {
        "unsaved": [gap for gap in gaps if gap.is_unsaved],
        "absent": [gap for gap in gaps if not gap.is_unsaved],
    }
    return [(say(kind), list_numbers(each)) for kind, each in kinds.items() if each]


def _details(name: str, unit: UnitFindings, model_days: Mapping[str, str], say: Words) -> Table:
    rows = [
        [
            model_name(model, model_days, say),
            say.term("standing", kind.standing),
            _reasons(run.tally, UNSURE, say),
            _reasons(run.tally, FAULT, say),
            _controls(run, say),
        ]
        for (kind, model), run in unit.runs.items()
    ]
    return Table(
        say("details", unit=name),
        [*map(say, ("model", "standing", "why_unsure", "faults", "controls"))],
        rows,
    )


def _reasons(tally: Tally, outcome: str, say: Words) -> str:
    reasons = count_reasons(tally, say, outcome)
    return ", ".join(f"{text}: {count}" for text, count in reasons) or say("none")


def _controls(run: Run, say: Words) -> str:
    if not run.tally.controls:
        return say("none")
    return say("control_counts", passed=run.tally.passed_controls, failed=run.tally.failed_controls)
