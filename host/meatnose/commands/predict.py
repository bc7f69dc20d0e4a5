from pathlib import Path
from typing import Annotated

import typer

from meatnose.commands import JsonFlag


def command(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="The model's folder.")],
    dataset: Annotated[Path, typer.Argument(metavar="DATASET", help="The data set's folder.")],
    as_json: JsonFlag = False,
) -> None:
    """Give the verdict that a unit would give for each recording.

    \b
    Example:
      meatnose predict market-model new-recordings
    """
    from meatnose.commands.prediction_table import print_predictions
    from meatnose.field.access import current_dataset
    from meatnose.model import load_model
    from meatnose.model.prediction import predict

    print_predictions(predict(load_model(model), current_dataset(dataset)), as_json)
