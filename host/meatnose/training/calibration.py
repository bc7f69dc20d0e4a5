"""A model for one unit, from other recordings and a few references of its own."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from meatnose.dataset import AIR, Dataset, Recording
from meatnose.dataset.days import days_in_order, in_time_order, since, with_true_days
from meatnose.dataset.folds import Groups, numbered
from meatnose.dataset.unit_names import show_unit
from meatnose.errors import MeatnoseError
from meatnose.evidence.bounds import FALSE_ALARM_BOUND, LEAST_DECIDED, PANEL_SPECIMENS
from meatnose.front_end import FrontEnd
from meatnose.model import Model
from meatnose.model.card import Calibration, Check
from meatnose.training.evaluation import card_figures
from meatnose.training.evaluation.cross_validation import CrossValidation, assess
from meatnose.training.evaluation.held_out import HeldOutModel
from meatnose.training.evaluation.reasons import percent, withheld_faults
from meatnose.training.evidence import unit_evidence
from meatnose.training.field_results import FieldResults
from meatnose.training.fitting.fit import Fit, fit
from meatnose.training.fitting.training_set import TrainingSet
from meatnose.training.inputs.broken import broken_channels, describe_broken
from meatnose.training.inputs.measurements import Measurements, load_measurements
from meatnose.training.inputs.selection import Selection
from meatnose.training.options import TrainOptions
from meatnose.training.outcomes import Outcome, decided_share, side, specimens_by_label
from meatnose.training.trainer import assessed, make_card, withheld_claims
from meatnose.training.transfer import as_target

_RECORD_AGAIN = "Check the sensors, and then record new references with `record --calibration`."


@dataclass(frozen=True)
class Roles:
    """The names of a unit's recordings that are not part of the source."""

    unit: str
    references: frozenset[str]
    check: frozenset[str]

    def is_source(self, recording: Recording) -> bool:
        return recording.name not in self.references | self.check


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
    days = days_in_order([each for each in own if each.label not in (None, AIR)])
    if not days:
        raise MeatnoseError(
            f"Unit {name} has no labelled recordings to serve as references. "
            "`meatnose record --calibration` takes them."
        )
    references = frozenset(each.name for each in own if each.day == days[0])
    return Roles(unit, references, frozenset(each.name for each in own) - references)


def calibrate_model(
    dataset: Dataset,
    roles: Roles,
    field: FieldResults,
    out: Path,
    options: TrainOptions,
    front_end: FrontEnd,
) -> tuple[Model, Measurements]:
    """The model, and the source's measured. The card's held-out figures are the source's too."""
    recordings = tuple(filter(roles.is_source, dataset.recordings))
    if not any(each.label for each in recordings):
        raise MeatnoseError(
            f"{dataset.path} holds nothing to calibrate from: all of it is unit "
            f"{show_unit(dataset.path, roles.unit)}'s, from its references on. Record those into "
            "the data set of a trained model, or give --since."
        )
    source = load_measurements(replace(dataset, recordings=recordings), options)
    _check_panel(dataset, roles, source.selection.labels)
    _check_sensors(dataset, roles, source.selection.channels)
    with assessed("Calibrating", source, options, front_end) as of_source:
        unsafe = card_figures.unsafe_claims(source, of_source.tests)
        fitted, of_check = transfer(dataset, roles, source.selection, options, unsafe)
        measured, identity = of_check.measured, fitted.parameters.identity
        outcomes = field.added_to(
            of_check.outcomes_on(roles.unit), roles.unit, identity, measured.selection
        )
        reasons = [
            *withheld_faults(withheld_claims(measured, fitted.parameters)),
            *field.faults_on(roles.unit, identity),
        ]
        failures = list(check_faults(outcomes, measured.selection))
        # A unit's own specimens can in time meet the bounds, and then nothing else is needed.
        if any(of_check.faults_on(roles.unit, outcomes)):
            reasons += [*failures, *_source_faults(of_source)]
            evidence = unit_evidence(outcomes, measured.selection, "calibrated", reasons)
        else:
            evidence = unit_evidence(outcomes, measured.selection, "validated", reasons)
        card = make_card(of_source, fitted, {roles.unit: evidence})

    check = Check(
        specimens=len({each.specimen for each in outcomes}),
        decided=len({each.specimen for each in outcomes if each.decided}),
        wrong=len({each.specimen for each in outcomes if each.wrong}),
        passed=not failures,
    )
    references = sum(each.name in roles.references for each in measured.recordings)
    calibration = Calibration(references=references, check=check if outcomes else None)
    simulated = any(each.simulated for each in measured.recordings)
    changes = {
        "calibration": calibration,
        "status": "simulated" if simulated else card.status,
        "warnings": [*card.warnings, *of_check.warnings()],
    }
    return Model(out, card.model_copy(update=changes), fitted.parameters), source


def transfer(
    dataset: Dataset, roles: Roles, source: Selection, options: TrainOptions, unsafe: set[int]
) -> tuple[Fit, CrossValidation]:
    """The check has no part in the fit, so more of it leaves the model's identity as it is."""
    # A specimen that the model has learnt from checks nothing.
    learnt = {
        (each.label, each.specimen)
        for each in dataset.recordings
        if each.name not in roles.check and each.specimen
    }
    recordings = tuple(
        each
        for each in dataset.recordings
        if each.label in (*source.labels, AIR)
        and not (each.name in roles.check and (each.label, each.specimen) in learnt)
    )
    measured = load_measurements(replace(dataset, recordings=recordings), options)
    names = np.array([each.name for each in measured.recordings])
    is_reference, is_check = np.isin(names, [*roles.references]), np.isin(names, [*roles.check])
    is_known = ~is_check & measured.is_whole
    measured = measured.with_counts(measured.counts, is_known)
    counts = as_target(
        measured, np.flatnonzero(is_known & ~is_reference), np.flatnonzero(is_known & is_reference)
    )
    measured = measured.with_counts(counts, is_known)

    fitted = fit(TrainingSet(measured, np.flatnonzero(is_known)), options, unsafe)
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
    specimens = {
        (each.label, each.specimen or each.name)
        for each in own
        if each.purpose in (None, "reference")
    }
    counts = Counter(label for label, _ in specimens)
    if lacking := [label for label in labels if counts[label] < PANEL_SPECIMENS]:
        name = show_unit(dataset.path, roles.unit)
        held = ", ".join(f"{counts[label]} of {label!r}" for label in lacking)
        raise MeatnoseError(
            f"The references must hold {PANEL_SPECIMENS} specimens of every label, all from one "
            f"day. Unit {name}'s, of day {own[0].day if own else '?'}, hold {held}. "
            "`meatnose record --calibration` takes them, and --since names their day."
        )


def check_faults(outcomes: Sequence[Outcome], selection: Selection) -> Iterator[str]:
    counts = specimens_by_label(outcomes)
    lacking = [
        f"{PANEL_SPECIMENS - counts[each]} of {each!r}"
        for each in selection.labels
        if counts[each] < PANEL_SPECIMENS
    ]
    if lacking:
        yield (
            f"Its check lacks fresh specimens from a later day than the references: "
            f"{', '.join(lacking)}. Run `meatnose record --calibration` on such a day, and "
            "calibrate again."
        )
    clean = side(outcomes, is_clean=True)
    wrong = [each for each in outcomes if each.wrong]
    if any(not each.is_clean for each in wrong) or len(wrong) > FALSE_ALARM_BOUND * len(clean):
        labels = ", ".join(sorted({repr(each.label or "a field test") for each in wrong}))
        yield f"It failed its check, with wrong verdicts for {labels}. {_RECORD_AGAIN}"
    decided = {each.label for each in outcomes if each.decided}
    never = [repr(each) for each in selection.labels if counts[each] and each not in decided]
    if outcomes and (decided_share(outcomes) < LEAST_DECIDED or never):
        none_of = f", and none of {', '.join(never)}" if never else ""
        yield (
            f"It failed its check: {percent(decided_share(outcomes))} was decided{none_of}. "
            f"It takes {percent(LEAST_DECIDED)}, and some of every label. {_RECORD_AGAIN}"
        )


def _source_faults(of_source: CrossValidation) -> Iterator[str]:
    """The source's age does not count against it: references make up for drift."""
    faults = [
        list(of_source.faults_on(each, of_source.outcomes_on(each))) for each in of_source.units
    ]
    if all(faults):
        yield "The recordings that it comes from validate no model, for these reasons."
        yield from min(faults, key=len)
