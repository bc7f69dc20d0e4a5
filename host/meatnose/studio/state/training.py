"""Training as a job's own process runs it. scikit-learn is loaded there, not in the studio."""

from pathlib import Path

from meatnose.field.access import current_dataset
from meatnose.front_end import FrontEnd
from meatnose.training.options import TrainOptions


def make_model(
    path: Path, out: Path, options: TrainOptions, calibrates: bool, front_end: FrontEnd
) -> None:
    from meatnose.api import calibrate, train

    make = calibrate if calibrates else train
    make(current_dataset(path, front_end), out, options, front_end)
