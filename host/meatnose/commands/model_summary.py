"""What `train` and `calibrate` print."""

import textwrap
from collections.abc import Mapping

from meatnose.evidence.records import ErrorBound
from meatnose.evidence.tallies import describe_day
from meatnose.model import Model
from meatnose.model.card import DECIDES_NOTHING, Card
from meatnose.report.wording import HELD_OUT
from meatnose.training.evaluation.disturbances import DESCRIPTIONS
from meatnose.verdict_words import verdict_words
from meatnose_firmware.condition.trial import LIFE_TESTS
from meatnose_firmware.screening.verdict import DECIDED

_FROM_THE_CARD = {
    *("identity", "status", "reasons", "units", "finds", "withheld", "warnings"),
    *("skipped_checks", "left_out", "left_out_on_review", "suspects"),
    *("held_out", "disturbed", "exposed", "strangers"),
}


def summary_json(model: Model) -> dict[str, object]:
    card = model.card
    return {
        "model": card.kind,
        **card.model_dump(mode="json", include=_FROM_THE_CARD),
        **(card.calibration.model_dump() if card.calibration else {}),
        "shuffled_accuracy": card.shuffled_accuracy,
        "air_only_accuracy": card.air_only_accuracy,
        "report": str(model.report_path),
    }


def summary_text(model: Model, unit_names: Mapping[str, str] | None = None) -> str:
    card, names = model.card, unit_names or {}
    lines = [
        *([DECIDES_NOTHING, ""] if card.decides_nothing else []),
        f"Model {card.identity}: {card.classifier}",
        f"Features: {card.recipe}",
        "",
        *_figure_lines(card),
        "",
        *calibration_lines(card),
        *_screen_lines(card),
        *_suspect_lines(card, names),
        f"Status: {card.status}",
        *_unit_lines(card, names),
    ]
    notes = {
        "Warnings": card.warnings,
        "Checks that the unit skips": card.skipped_checks,
        "Left out": card.left_out,
    }
    for heading, sentences in notes.items():
        if sentences:
            lines += [f"{heading}:", *map(_bullet, sentences)]
    return "\n".join([*lines, "", f"Report: {model.report_path}"])


def calibration_lines(card: Card) -> list[str]:
    if not card.calibration:
        return []
    check, result = card.calibration.check, "none yet"
    if check:
        controls = f"{check.controls} as controls, " if check.controls else ""
        result = (
            f"{check.specimens} specimens, {controls}{check.decided} decided, {check.wrong} wrong: "
            f"{'passed' if check.passed else 'NOT passed'}"
        )
    return [f"References: {card.calibration.references}. Check: {result}."]


def _figure_lines(card: Card) -> list[str]:
    held_out = card.held_out
    rows = [
        ("Accuracy", f"{_percent(held_out.accuracy)}  if it may never say UNSURE"),
        ("Decided", f"{_percent(held_out.decided)}  the rest got UNSURE or a fault"),
        ("Wrong, when decided", _percent(held_out.wrong, held_out.wrong_bound)),
    ]
    if held_out.missed is not None and held_out.false_alarms is not None:
        rows.append(("Missed", _percent(held_out.missed, held_out.miss_bound)))
        rows.append(("False alarms", _percent(held_out.false_alarms, held_out.false_alarm_bound)))
    rows.append(("Median time to verdict", f"{held_out.median_seconds:5.1f} s"))
    for label, each in card.strangers.items():
        rows.append(("Refused as intended", f"{each.refused:5} of {each.recordings} of {label}"))
    shuffled = f"{_percent(card.shuffled_accuracy)}  too optimistic, but usual in papers"
    beside = [("Accuracy when shuffled", shuffled)]
    if card.air_only_accuracy is not None:
        air_only = f"{_percent(card.air_only_accuracy)}  should be no better than guessing"
        beside.append(("Accuracy with no sample", air_only))
    return [
        f"{'Before the calibration, on' if card.calibration else 'On'} {card.recordings} "
        f"recordings, with {HELD_OUT[held_out.grouped_by]} held out of training in turn:",
        *(f"  {name:33}{value}" for name, value in rows),
        *_disturbed_lines(card),
        "For comparison:",
        *(f"  {name:33}{value}" for name, value in beside),
    ]


def _screen_lines(card: Card) -> list[str]:
    if card.decides_nothing:
        return []
    if card.clean:
        said = {
            verdict_words(DECIDED, side, None, card.finds): [
                label for label in card.judged_labels if (label not in card.clean) == side
            ]
            for side in (True, False)
        }
    else:
        said = {"the name of the class": card.judged_labels}
    if card.refused:
        said["UNSURE"] = list(card.refused)
    lines = [
        "The screen will say:",
        *(f"  {words:33}for {', '.join(labels)}" for words, labels in said.items()),
    ]
    if card.control_labels:
        lines.append(f"Each morning's control takes {' and '.join(card.control_labels)}.")
    return lines


def _suspect_lines(card: Card, names: Mapping[str, str]) -> list[str]:
    if not card.suspects:
        return []
    return [
        "These labels look wrong, so the model was fitted without their recordings:",
        *(_bullet(each.describe(names)) for each in card.suspects),
        "  Relabel them or leave them out with `meatnose review`, and train again.",
    ]


def _unit_lines(card: Card, names: Mapping[str, str]) -> list[str]:
    lines = []
    for unit, evidence in card.units.items():
        ends = [str(evidence.expires)] if evidence.expires else []
        if evidence.last_test:
            ends.append(f"test {evidence.last_test + LIFE_TESTS}")
        life = f", until {' or '.join(ends)}" if ends and not evidence.reasons else ""
        lines.append(f"On unit {names.get(unit, unit)}: {evidence.status}{life}")
        lines += map(_bullet, evidence.reasons)
        lines += (_bullet(describe_day(day)) for day in evidence.days if not day.passed)
    return lines


def _disturbed_lines(card: Card) -> list[str]:
    lines = ["On copies of them that were disturbed as in daily use:"] + [
        f"  {DESCRIPTIONS[kind].capitalize():33}{each.wrong:5} wrong, "
        f"with {each.decided} of {each.tries} decided"
        for kind, each in card.disturbed.items()
    ]
    if card.exposed:
        exposed = (
            f"{card.exposed.exposed:5} of {card.exposed.cases} cases could end in a wrong verdict"
        )
        lines.append(f"  {'Any fault of one sensor':33}{exposed}")
    return lines


def _percent(share: float, bound: ErrorBound | None = None) -> str:
    text = f"{100 * share:5.1f} %"
    if bound and bound.specimens:
        text += f"  at most {100 * bound.upper:.1f} %, with 95 % confidence"
    return text


def _bullet(sentence: str) -> str:
    return textwrap.fill(sentence, 96, initial_indent="  - ", subsequent_indent="    ")
