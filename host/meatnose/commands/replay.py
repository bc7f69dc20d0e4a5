from pathlib import Path
from typing import Annotated

import typer

from meatnose.command_line import split_list
from meatnose.commands import ControlsOption, JsonFlag


def command(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A folder from `train`.")],
    dataset: Annotated[Path, typer.Argument(metavar="DATASET", help="The recordings to play.")],
    controls: ControlsOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Play each recording through the firmware, on a simulated unit.

    The rows are those of `predict`, which runs the same rules without MicroPython. On Windows,
    run it under WSL.

    \b
    Example:
      meatnose replay pork-model pork
    """
    from meatnose.commands.prediction_table import print_predictions
    from meatnose.commands.terminal import Terminal
    from meatnose.field.access import current_dataset
    from meatnose.model import load_model
    from meatnose.simulator.micropython import find_micropython
    from meatnose.simulator.replay import replay

    trained, recordings = load_model(model), current_dataset(dataset)
    find_micropython(Terminal())
    print_predictions(replay(trained, recordings, Terminal(), split_list(controls)), as_json)
