"""The Python API, as docs/python-api.md describes it. Other modules may change without notice."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from meatnose.dataset import Dataset, Frames, Recording
from meatnose.dataset.unit_names import find_unit, unit_names
from meatnose.errors import MeatnoseError
from meatnose.field.access import current_dataset as load_dataset
from meatnose.field.controls import logged_controls
from meatnose.field.judging import read_histories
from meatnose.front_end import SILENT, FrontEnd
from meatnose.model import Model, load_model
from meatnose.model.folder import check_destination, save_model
from meatnose.model.prediction import Prediction, plan_of, predict_plan
from meatnose.report.model import model_report
from meatnose.training.calibration import (
    assign_roles,
    calibrate_model,
    load_source,
    unit_with_latest_references,
)
from meatnose.training.inputs.measurements import load_measurements
from meatnose.training.inputs.transformer import Arrays, WindowFeatures, to_arrays
from meatnose.training.options import TrainOptions
from meatnose.training.trainer import train_model

__all__ = [
    "Arrays",
    "Dataset",
    "Frames",
    "MeatnoseError",
    "Model",
    "Prediction",
    "Recording",
    "TrainOptions",
    "WindowFeatures",
    "calibrate",
    "load_dataset",
    "load_model",
    "predict",
    "to_arrays",
    "train",
]


def train(
    dataset: Dataset,
    out: Path | str,
    options: TrainOptions | None = None,
    front_end: FrontEnd = SILENT,
) -> Model:
    """Evaluate on held-out groups, fit to everything, and write the model folder `out`."""
    out, options = Path(out), _with_identity(dataset, options or TrainOptions())
    check_destination(out)
    measured = load_measurements(
        dataset.reading_once() if dataset.unit_counts else dataset, options
    )
    histories = read_histories(dataset.path, measured.selection.sides)
    model = train_model(measured, histories, out, options, front_end)
    save_model(model, model_report(model.card, measured, unit_names(dataset.path)))
    return model


def calibrate(
    dataset: Dataset, out: Path | str, options: TrainOptions, front_end: FrontEnd = SILENT
) -> Model:
    """The same for `options.unit`, whose references are its first day from `options.since` on.

    By default it is for the unit that has most recently recorded references.
    """
    out, options = Path(out), _with_identity(dataset, options)
    unit = options.unit or unit_with_latest_references(dataset)
    check_destination(out)
    dataset = dataset.reading_once()
    roles = assign_roles(dataset, unit, options.since)
    options = replace(options, unit=None, since=None)
    source = load_source(dataset, roles, options)
    histories = read_histories(dataset.path, source.selection.sides)
    model = calibrate_model(dataset, roles, source, histories, out, options, front_end)
    save_model(model, model_report(model.card, source, unit_names(dataset.path)))
    return model


def predict(
    model: Model, dataset: Dataset, controls: Sequence[str] | None = None
) -> list[Prediction]:
    """The verdict that a unit would give for each recording.

    With `controls`, a clean label and an adulterated one, the first recording of each is its day's
    control. Without, a pulled test is adjusted by the control that adjusted it on the unit.
    """
    logged = logged_controls(dataset.path, model.card.identity)
    return predict_plan(plan_of(model, dataset, controls, logged), dataset)


def _with_identity(dataset: Dataset, options: TrainOptions) -> TrainOptions:
    """A unit may be given by its name."""
    if not options.unit:
        return options
    units = (each.unit for each in dataset.recordings)
    return replace(options, unit=find_unit(dataset.path, options.unit, units))
