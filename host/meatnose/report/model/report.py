"""The order of a model's report, and its first and last sections."""

from collections.abc import Mapping

from meatnose.model.card import Calibration, Card
from meatnose.report.model.evidence import (
    confusion_section,
    disturbed_section,
    held_out_section,
    sensors_section,
    shortcuts_section,
    time_section,
)
from meatnose.report.model.recordings import drift_section, smell_section
from meatnose.report.model.units import units_section
from meatnose.report.page import Block, Callout, Headlines, Section, Table, percent, render_page
from meatnose.report.wording import HELD_OUT, protocol_words
from meatnose.training.inputs.measurements import Measurements


def model_report(card: Card, measured: Measurements, unit_names: Mapping[str, str]) -> str:
    sections = [
        _fitness_section(card, unit_names),
        units_section(card, unit_names),
        held_out_section(card),
        disturbed_section(card),
        confusion_section(card),
        time_section(card),
        shortcuts_section(card),
        drift_section(measured),
        smell_section(card, measured),
        sensors_section(card),
        _details_section(card),
    ]
    subtitle = f"{card.recordings} recordings of {', '.join(card.labels)}"
    return render_page(f"Model {card.identity}", subtitle, sections)


def _fitness_section(card: Card, unit_names: Mapping[str, str]) -> Section:
    held_out = card.held_out
    blocks: list[Block] = [_status(card)]
    if card.suspects:
        advice = "Relabel them or leave them out with `meatnose review`, and train again."
        named = [each.describe(unit_names) for each in card.suspects]
        blocks.append(Callout("These labels look wrong", [*named, advice], "caution"))
    if card.calibration:
        blocks.append(_calibration(card.calibration))
    if card.reasons:
        blocks.append(
            "A unit takes this model only with `meatnose flash --trial`, and then marks every "
            "verdict TRIAL."
        )
    if held_out.missed is None or held_out.false_alarms is None:
        errors = [(percent(held_out.wrong), "of the decided verdicts were wrong")]
    else:
        errors = [
            (percent(held_out.missed), f"of the samples with {_found(card).lower()} were missed"),
            (percent(held_out.false_alarms), "of the clean samples got a false alarm"),
        ]
    subject = "the model before its calibration" if card.calibration else "the model"
    blocks += [
        f"This is how {subject} did on {HELD_OUT[held_out.grouped_by]} that were held out of "
        "training. A test is decided if it ends in an answer, and not in UNSURE.",
        Headlines(
            [
                *errors,
                (percent(held_out.decided), "of the tests ended in a decided verdict"),
                (f"{held_out.median_seconds:.0f} s", "was the median time to a verdict"),
            ]
        ),
    ]
    if card.clean and not (card.finds or card.calibration):
        blocks.append(_detection_limit(card))
    if card.warnings:
        blocks.append(Callout("Warnings", card.warnings, "caution"))
    return Section("Is it fit to use?", blocks)


def _found(card: Card) -> str:
    return card.finds or "PORK"


def _status(card: Card) -> Callout:
    last_days = [each.expires for each in card.units.values() if each.expires and not each.reasons]
    until = f", until {max(last_days)} at the latest" if last_days else ""
    if card.decides_nothing:
        return Callout(
            "No. It decides nothing: it says UNSURE to every sample.", card.reasons, "bad"
        )
    if card.status == "simulated":
        return Callout("No. It is simulated, and has not smelt real meat.", card.reasons, "bad")
    if card.status == "validated":
        why = (
            "Its labels were recorded side by side on several days, and clean air alone does not "
            "give them away. On days that the model never saw, its wrong verdicts stayed within "
            "the limits, even in disturbed tests. This holds only for the units named below."
        )
        return Callout(f"Yes, for screening{until}. It is validated.", [why], "good")
    if not card.reasons:
        why = "It comes from a validated model's recordings, and passed its check on this unit."
        return Callout(f"Yes, for screening{until}. It is calibrated.", [why], "good")
    if card.units and all(each.has_expired for each in card.units.values()):
        return Callout("No. It has expired.", card.reasons, "bad")
    return Callout("Not yet. It is provisional, for these reasons.", card.reasons, "caution")


def _calibration(calibration: Calibration) -> str:
    check, result = calibration.check, "It has had no check yet."
    if check:
        judged = check.specimens - check.controls
        result = (
            f"In its check, {check.decided} of {judged} fresh specimens were decided, "
            f"{check.wrong} of them wrongly."
        )
    return f"It was calibrated with {calibration.references} reference samples. {result}"


def _detection_limit(card: Card) -> str:
    if card.detected_percent is None:
        return (
            "The model has no detection limit yet, so NO PORK FOUND will not state one. A limit "
            "needs enough specimens with a known share of pork, all found without a miss."
        )
    return (
        f"The detection limit is {card.detected_percent} % pork. That is the smallest share that "
        "was found in enough held-out specimens without a miss. NO PORK FOUND says nothing about "
        "a smaller share."
    )


def _details_section(card: Card) -> Section:
    rows = [
        ["Identity", card.identity],
        ["Classifier", card.classifier],
        ["Features", f"{card.recipe.size(len(card.channels))}: {card.recipe}"],
        [
            "Smoothing",
            f"Haar level {card.haar_level}: frames are averaged in sets of {1 << card.haar_level}",
        ],
        ["Channels", ", ".join(card.channels)],
        ["Clean labels", ", ".join(card.clean) or "none"],
        ["Protocol", protocol_words(card.timing)],
        ["Size of its tables", f"{card.table_bytes / 1000:.1f} kB on the unit"],
        ["Size of its code", f"{card.module_bytes / 1000:.1f} kB, before it is compiled"],
        [
            "Integer arithmetic",
            f"agrees with floating point on {percent(card.held_out.integer_agreement)} of the "
            "held-out recordings",
        ],
        [
            "Unknown odours",
            f"when a whole label was kept out of training, {percent(card.refused_classes)} of its "
            "recordings were refused as unknown",
        ],
    ]
    blocks: list[Block] = [Table("What goes onto the unit.", ["Part", "Value"], rows)]
    notes = {
        "Checks that the unit skips": card.skipped_checks,
        "Left out of the training": card.left_out,
    }
    blocks += [Callout(title, lines) for title, lines in notes.items() if lines]
    return Section("The model", blocks)
