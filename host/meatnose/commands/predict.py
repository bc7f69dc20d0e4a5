from pathlib import Path
from typing import Annotated

import typer

from meatnose.command_line import split_list
from meatnose.commands import ControlsOption, JsonFlag


def command(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="The model's folder.")],
    dataset: Annotated[Path, typer.Argument(metavar="DATASET", help="The data set's folder.")],
    controls: ControlsOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Give the verdict that a unit would give for each recording.

    \b
    Example:
      meatnose predict market-model new-recordings --controls beef,pork10
    """
    from meatnose.commands.prediction_table import print_predictions
    from meatnose.field.access import current_dataset
    from meatnose.field.controls import logged_controls
    from meatnose.model import load_model
    from meatnose.model.prediction import plan_of, predict_plan

    trained, recordings = load_model(model), current_dataset(dataset)
    logged = logged_controls(dataset, trained.card.identity)
    plan = plan_of(trained, recordings, split_list(controls), logged)
    print_predictions(predict_plan(plan, recordings), as_json)
