"""A model for one unit, from other recordings and a few references of its own."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from meatnose.dataset import AIR, Dataset, Recording
from meatnose.dataset.days import days_in_order, since, with_true_days
from meatnose.dataset.folds import Groups, numbered
from meatnose.dataset.order import in_time_order
from meatnose.dataset.specimens import specimen_of
from meatnose.dataset.unit_names import show_unit
from meatnose.errors import MeatnoseError
from meatnose.evidence.bounds import PANEL_SPECIMENS
from meatnose.evidence.check import check_faults, check_figures, panel_lacks
from meatnose.evidence.failure import UnitHistory
from meatnose.evidence.records import UnitStatus
from meatnose.evidence.standing import standing_failure, unit_evidence
from meatnose.evidence.validation import planned_among
from meatnose.front_end import FrontEnd
from meatnose.model import Model
from meatnose.model.card import Calibration
from meatnose.training.evaluation.cross_validation import CrossValidation, assess
from meatnose.training.evaluation.held_out import HeldOutModel
from meatnose.training.evaluation.reasons import withheld_faults
from meatnose.training.fitting.fit import Fit, fit
from meatnose.training.fitting.training_set import TrainingSet
from meatnose.training.inputs.broken import broken_channels, describe_broken
from meatnose.training.inputs.measurements import Measurements, load_measurements
from meatnose.training.inputs.selection import Selection
from meatnose.training.options import TrainOptions
from meatnose.training.trainer import assessed, make_card, withheld_claims
from meatnose.training.transfer import as_target


@dataclass(frozen=True)
class Roles:
    """The names of a unit's recordings that are not part of the source."""

    unit: str
    references: frozenset[str]
    check: frozenset[str]

    def is_source(self, recording: Recording) -> bool:
        return recording.name not in self.references | self.check


def unit_with_latest_references(dataset: Dataset) -> str:
    references = [each for each in dataset.recordings if each.purpose == "reference"]
    if references and (unit := in_time_order(references)[-1].unit):
        return unit
    raise MeatnoseError(
        f"{dataset.path} has no references from `meatnose record --calibration`. Record them, or "
        "name the unit to calibrate with --unit."
    )


def assign_roles(dataset: Dataset, unit: str, first_day: str | None) -> Roles:
    """The references are the unit's first day from `first_day` on, or its latest marked ones."""
    own = in_time_order(with_true_days([each for each in dataset.recordings if each.unit == unit]))
    name = show_unit(dataset.path, unit)
    if any(each.day is None for each in own if each.label):
        raise MeatnoseError(
            f"Some recordings of unit {name} name no day, so its references cannot be told from "
            "its check."
        )
    marked = [each.day for each in own if each.purpose == "reference"]
    if first_day := first_day or next(reversed(marked), None):
        own = since(own, first_day)
    days = days_in_order(
        [each for each in own if each.label not in (None, AIR) and each.is_planned]
    )
    if not days:
        raise MeatnoseError(
            f"Unit {name} has no labelled recordings to serve as references. "
            "`meatnose record --calibration` takes them."
        )
    references = frozenset(each.name for each in own if each.day == days[0])
    return Roles(unit, references, frozenset(each.name for each in own) - references)


def load_source(dataset: Dataset, roles: Roles, options: TrainOptions) -> Measurements:
    recordings = tuple(filter(roles.is_source, dataset.recordings))
    if not any(each.label for each in recordings):
        raise MeatnoseError(
            f"{dataset.path} holds nothing to calibrate from: all of it is unit "
            f"{show_unit(dataset.path, roles.unit)}'s, from its references on. Record those into "
            "the data set of a trained model, or give --since."
        )
    return load_measurements(replace(dataset, recordings=recordings), options)


def calibrate_model(
    dataset: Dataset,
    roles: Roles,
    source: Measurements,
    histories: Mapping[str, UnitHistory],
    out: Path,
    options: TrainOptions,
    front_end: FrontEnd,
) -> Model:
    """The card's held-out figures are those of the source."""
    _check_panel(dataset, roles, source.selection.judged_labels)
    _check_sensors(dataset, roles, source.selection.channels)
    with assessed("Calibrating", source, options, front_end) as of_source:
        sources = _sound_sources(dataset, of_source, roles.unit, histories)
        fitted, of_check = transfer(dataset, roles, source.selection, options)
        measured, tests = of_check.measured, of_check.tests_on(roles.unit)
        subject, check = measured.selection.subject, planned_among(tests)
        reasons = [*withheld_faults(withheld_claims(fitted))]
        # A unit's own specimens can in time meet the bounds, and then nothing else is needed.
        earned: UnitStatus = "validated"
        if any(of_check.faults_on(roles.unit)):
            earned = "calibrated"
            reasons += [*check_faults(check, subject.labels), *_source_faults(of_source, sources)]
        history = histories.get(roles.unit, UnitHistory())
        evidence = unit_evidence(tests, subject, history, earned, reasons)
        card = make_card(of_source, fitted, {roles.unit: evidence})

    references = sum(each.name in roles.references for each in measured.recordings)
    calibration = Calibration(
        references=references, check=check_figures(check, subject.labels) if check else None
    )
    simulated = any(each.simulated for each in measured.recordings)
    changes = {
        "calibration": calibration,
        "status": "simulated" if simulated else card.status,
        "warnings": [*card.warnings, *of_check.warnings()],
    }
    return Model(out, card.model_copy(update=changes), fitted.parameters)


def transfer(
    dataset: Dataset, roles: Roles, source: Selection, options: TrainOptions
) -> tuple[Fit, CrossValidation]:
    """The check has no part in the fit, so more of it leaves the model's identity as it is."""
    # A specimen that the model has learnt from checks nothing.
    learnt = {specimen_of(each) for each in dataset.recordings if each.name not in roles.check}
    recordings = tuple(
        each
        for each in dataset.recordings
        if each.label in (*source.labels, AIR)
        and not (each.name in roles.check and specimen_of(each) in learnt)
    )
    measured = load_measurements(replace(dataset, recordings=recordings), options)
    names = np.array([each.name for each in measured.recordings])
    is_reference, is_check = np.isin(names, [*roles.references]), np.isin(names, [*roles.check])
    is_known = ~is_check & measured.is_whole
    sets_onset = is_known & ~measured.is_stranger
    measured = measured.with_counts(measured.counts, sets_onset)
    counts = as_target(
        measured, np.flatnonzero(is_known & ~is_reference), np.flatnonzero(is_known & is_reference)
    )
    measured = measured.with_counts(counts, sets_onset)

    fitted = fit(TrainingSet(measured, np.flatnonzero(is_known)), options)
    models = (
        [HeldOutModel(measured, fitted.parameters, np.flatnonzero(is_check))]
        if is_check.any()
        else []
    )
    days = Groups("day", numbered([each.day for each in measured.recordings]))
    return fitted, assess(measured, days, iter(models), [])


def _check_sensors(dataset: Dataset, roles: Roles, channels: Sequence[str]) -> None:
    references = (each for each in dataset.trainable() if each.name in roles.references)
    broken = [broken_channels(dataset, each, dataset.frames(each), channels) for each in references]
    if any(broken):
        raise MeatnoseError(f"The references cannot serve. {describe_broken(broken, channels)}")


def _check_panel(dataset: Dataset, roles: Roles, labels: Sequence[str]) -> None:
    own = [each for each in dataset.trainable() if each.name in roles.references]
    specimens = (specimen_of(each) for each in own if each.is_planned)
    if lacking := panel_lacks(specimens, labels):
        name = show_unit(dataset.path, roles.unit)
        held = ", ".join(
            f"{PANEL_SPECIMENS - more} of {label!r}" for label, more in lacking.items()
        )
        raise MeatnoseError(
            f"The references must hold {PANEL_SPECIMENS} specimens of every label, all from one "
            f"day. Unit {name}'s, of day {own[0].day if own else '?'}, hold {held}. "
            "`meatnose record --calibration` takes them, and --since names their day."
        )


def _sound_sources(
    dataset: Dataset, of_source: CrossValidation, target: str, histories: Mapping[str, UnitHistory]
) -> list[str]:
    """The source's units that have not failed. The target's own failure waits for its check."""
    labels = of_source.measured.selection.judged_labels
    failures = {
        unit: failure
        for unit in of_source.units
        if unit != target and unit in histories
        if (failure := standing_failure(of_source.tests_on(unit), labels, histories[unit]))
    }
    if len(failures) == len(of_source.units):
        unit, failure = failures.popitem()
        raise MeatnoseError(
            f"The recordings of unit {show_unit(dataset.path, unit)} cannot be the source of a "
            f"calibration. {failure.describe()}"
        )
    return [unit for unit in of_source.units if unit not in failures]


def _source_faults(of_source: CrossValidation, units: Sequence[str]) -> Iterator[str]:
    """The source's age does not count against it, since the references make up for drift."""
    faults = [list(of_source.faults_on(each)) for each in units]
    if all(faults):
        yield "The recordings that it comes from validate no model, for these reasons."
        yield from min(faults, key=len)
