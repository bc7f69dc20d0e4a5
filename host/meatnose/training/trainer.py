"""From recordings to a model and its evidence."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from meatnose.evidence.failure import UnitHistory
from meatnose.evidence.judged import UNNAMED_UNIT
from meatnose.evidence.records import UnitEvidence
from meatnose.evidence.standing import unit_evidence
from meatnose.front_end import FrontEnd
from meatnose.model import Model
from meatnose.model.card import Card, Status, Suspect
from meatnose.model.module import Program
from meatnose.model.parameters import Parameters
from meatnose.training.evaluation import card_figures
from meatnose.training.evaluation.cross_validation import CrossValidation, assess, plan_folds
from meatnose.training.evaluation.held_out import HeldOutModel, shuffled_accuracy
from meatnose.training.evaluation.reasons import suspect_advice, withheld_faults
from meatnose.training.evaluation.sensor_worth import sensor_worth
from meatnose.training.evaluation.shortcuts import find_shortcuts
from meatnose.training.evaluation.unknown_classes import refused_classes
from meatnose.training.fitting.fit import Fit, fit
from meatnose.training.fitting.training_set import TrainingSet
from meatnose.training.inputs.measurements import Measurements
from meatnose.training.options import TrainOptions
from meatnose.verdict_words import verdict_words
from meatnose_firmware.screening.verdict import DECIDED


def train_model(
    measured: Measurements,
    histories: Mapping[str, UnitHistory],
    out: Path,
    options: TrainOptions,
    front_end: FrontEnd,
) -> Model:
    """Evaluate on held-out groups, and then fit to everything. Nothing is written."""
    with assessed("Training", measured, options, front_end) as assessment:
        fitted = fit(TrainingSet.of_all(measured), options)
        units = {}
        for unit in assessment.units:
            reasons = list(assessment.faults_on(unit))
            if reasons:
                own = [each for each in suspects_of(fitted) if (each.unit or UNNAMED_UNIT) == unit]
                reasons[:0] = suspect_advice(own)
            units[unit] = unit_evidence(
                assessment.tests_on(unit),
                measured.selection.subject,
                histories.get(unit, UnitHistory()),
                "validated",
                [*withheld_faults(withheld_claims(fitted)), *reasons],
            )
        return Model(out, make_card(assessment, fitted, units), fitted.parameters)


@contextmanager
def assessed(
    activity: str, measured: Measurements, options: TrainOptions, front_end: FrontEnd
) -> Iterator[CrossValidation]:
    """The nested evaluation. The progress bar's last step is the block's own work."""
    groups, folds = plan_folds(measured)

    def models(advance: Callable[[], None]) -> Iterator[HeldOutModel]:
        for fold in folds:
            yield HeldOutModel.of_fold(measured, fold, options)
            advance()

    # Threads gain nothing on matrices this small, and their sums would vary in the last bit.
    with threadpool_limits(1), front_end.progress(activity, len(folds) + 1) as advance:
        yield assess(measured, groups, models(advance), find_shortcuts(measured))
        advance()


def make_card(assessment: CrossValidation, fitted: Fit, units: dict[str, UnitEvidence]) -> Card:
    measured, parameters, candidate = assessment.measured, fitted.parameters, fitted.candidate
    program, whole = (
        Program(parameters),
        TrainingSet.of_all(measured.with_residue(parameters.residue)).whole(),
    )
    windows = parameters.checkpoints[-1].classifier.windows
    # The model's own status and reasons are those of the unit on which it does best.
    best = min(
        units.values(),
        key=lambda each: (each.status != "validated", len(each.reasons), -each.tests),
    )
    status: Status = "validated" if best.status == "validated" else "provisional"
    controls = parameters.controls
    return Card(
        **parameters.model_dump(include=Card.model_fields.keys() & Parameters.model_fields),
        identity=parameters.identity,
        status="simulated" if any(each.simulated for each in measured.recordings) else status,
        reasons=best.reasons,
        units=units,
        warnings=assessment.warnings(),
        skipped_checks=[*_skipped_checks(parameters)],
        left_out=measured.selection.left_out,
        withheld=withheld_claims(fitted),
        suspects=suspects_of(fitted),
        left_out_on_review=measured.selection.left_out_on_review,
        strangers=card_figures.stranger_figures(assessment.stranger_tests),
        recordings=len(measured.recordings),
        control_labels=(controls.clean, controls.adulterated) if controls else None,
        finds=measured.selection.finds,
        detected_percent=best.detected_percent,
        recipe=windows.recipe,
        classifier=str(candidate),
        module_bytes=len(program.source()),
        table_bytes=program.table_bytes,
        held_out=card_figures.held_out_figures(
            measured, assessment.groups, assessment.fold_count, assessment.tests
        ),
        disturbed=card_figures.disturbed_figures(measured, assessment.disturbed_tests),
        exposed=card_figures.exposed_figures(measured, assessment.tests),
        shuffled_accuracy=shuffled_accuracy(whole, candidate, windows),
        shortcuts=assessment.shortcuts,
        sensors=sensor_worth(whole, candidate),
        refused_classes=refused_classes(fitted),
    )


def suspects_of(fitted: Fit) -> list[Suspect]:
    measured = fitted.training.measured
    return [
        Suspect(
            recording=each.name,
            label=str(each.label),
            looks_like=measured.selection.labels[looks_like],
            unit=each.unit,
            test=each.test,
        )
        for row, looks_like in fitted.guard.suspects.items()
        for each in [measured.recordings[row]]
    ]


def withheld_claims(fitted: Fit) -> list[str]:
    """The words of every verdict, if no checkpoint is open. Otherwise the list is empty."""
    if np.isfinite(fitted.guard.margins).any():
        return []
    selection = fitted.training.measured.selection
    if selection.clean:
        return [verdict_words(DECIDED, side, None, selection.finds) for side in (True, False)]
    return [verdict_words(DECIDED, None, label) for label in selection.judged_labels]


def _skipped_checks(parameters: Parameters) -> Iterator[str]:
    if not parameters.baseline_rows:
        yield "Onset, baseline range and no response: the recordings have no delay phase."
    elif not parameters.onset:
        yield (
            "Onset: too many recordings show no clear rise from clean air, so the windows follow "
            "the clock."
        )
    if len(parameters.channels) == 1:
        yield "Views: with one channel, none can be left out."
    if not parameters.temperature_dc:
        yield "Climate range: too many recordings lack temperature or humidity."
