"""From recordings to a model and its evidence."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from threadpoolctl import threadpool_limits

from meatnose.evidence.failure import UnitHistory
from meatnose.evidence.records import UnitEvidence
from meatnose.evidence.standing import unit_evidence
from meatnose.front_end import FrontEnd
from meatnose.model import Model
from meatnose.model.card import Card, Status
from meatnose.model.module import Program
from meatnose.model.parameters import Parameters
from meatnose.training.evaluation import card_figures
from meatnose.training.evaluation.cross_validation import CrossValidation, assess, plan_folds
from meatnose.training.evaluation.held_out import HeldOutModel, shuffled_accuracy
from meatnose.training.evaluation.reasons import withheld_faults
from meatnose.training.evaluation.sensor_worth import sensor_worth
from meatnose.training.evaluation.shortcuts import find_shortcuts
from meatnose.training.fitting.fit import Fit, fit
from meatnose.training.fitting.odour import refused_classes
from meatnose.training.fitting.training_set import TrainingSet
from meatnose.training.inputs.measurements import Measurements
from meatnose.training.options import TrainOptions


def train_model(
    measured: Measurements,
    histories: Mapping[str, UnitHistory],
    out: Path,
    options: TrainOptions,
    front_end: FrontEnd,
) -> Model:
    """Evaluate on held-out groups, and then fit to everything. Nothing is written."""
    with assessed("Training", measured, options, front_end) as assessment:
        unsafe = card_figures.unsafe_claims(measured, assessment.tests)
        fitted = fit(TrainingSet.of_all(measured), options, unsafe)
        withheld = list(withheld_faults(withheld_claims(measured, fitted.parameters)))
        units = {
            unit: unit_evidence(
                assessment.tests_on(unit),
                measured.selection.subject,
                histories.get(unit, UnitHistory()),
                "validated",
                [*assessment.faults_on(unit), *withheld],
            )
            for unit in assessment.units
        }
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
    program, whole = Program(parameters), TrainingSet.of_all(measured).whole()
    # The model's own status and reasons are those of the unit on which it does best.
    best = min(
        units.values(),
        key=lambda each: (each.status != "validated", len(each.reasons), -each.tests),
    )
    status: Status = "validated" if best.status == "validated" else "provisional"
    return Card(
        **parameters.model_dump(include=Card.model_fields.keys() & Parameters.model_fields),
        identity=parameters.identity,
        status="simulated" if any(each.simulated for each in measured.recordings) else status,
        reasons=best.reasons,
        units=units,
        warnings=assessment.warnings(),
        skipped_checks=[*_skipped_checks(parameters)],
        left_out=measured.selection.left_out,
        withheld=withheld_claims(measured, parameters),
        recordings=len(measured.recordings),
        finds=measured.selection.finds,
        detected_percent=best.detected_percent,
        recipe=parameters.checkpoints[-1].classifier.windows.recipe,
        classifier=str(candidate),
        module_bytes=len(program.source()),
        table_bytes=program.table_bytes,
        held_out=card_figures.held_out_figures(
            measured, assessment.groups, assessment.fold_count, assessment.tests
        ),
        disturbed=card_figures.disturbed_figures(measured, assessment.disturbed_tests),
        exposed=card_figures.exposed_figures(measured, assessment.tests),
        shuffled_accuracy=shuffled_accuracy(whole, candidate),
        shortcuts=assessment.shortcuts,
        sensors=sensor_worth(whole, candidate),
        refused_classes=refused_classes(whole),
    )


def withheld_claims(measured: Measurements, parameters: Parameters) -> list[str]:
    """The words of those that no checkpoint makes."""
    by_claim = zip(*(each.classifier.margins for each in parameters.checkpoints), strict=True)
    return [
        measured.claim_words(claim)
        for claim, margins in enumerate(by_claim)
        if all(margin is None for margin in margins)
    ]


def _skipped_checks(parameters: Parameters) -> Iterator[str]:
    if not parameters.baseline_rows:
        yield "Onset, baseline range and no response: the recordings have no delay phase."
    elif not parameters.onset:
        yield (
            "Onset: too many recordings show no clear rise from clean air, so the windows follow "
            "the clock."
        )
    if not parameters.checkpoints[-1].views:
        yield "Views: with one channel, none can be left out."
    if not parameters.temperature_dc:
        yield "Climate range: too many recordings lack temperature or humidity."
