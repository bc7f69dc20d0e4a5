from pathlib import Path
from typing import Annotated, Literal

import typer

from meatnose.commands import JsonFlag, PortOption


def command(
    port: PortOption = None,
    board: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="A built-in board, or the path of a board file. Default: the one the unit has.",
        ),
    ] = None,
    protocol: Annotated[
        Literal["quick", "flow", "chamber", "jar"] | None,
        typer.Option(help="A built-in protocol, in place of the board file's."),
    ] = None,
    model: Annotated[
        Path | None,
        typer.Option(
            metavar="MODEL", help="A folder from `train`. Default: the model the unit has."
        ),
    ] = None,
    trial: Annotated[
        bool,
        typer.Option(
            "--trial",
            help="Allow a model that is not validated for this unit. Its verdicts say TRIAL.",
        ),
    ] = False,
    rollback: Annotated[
        bool, typer.Option("--rollback", help="Return to the previous model.")
    ] = False,
    no_model: Annotated[bool, typer.Option("--no-model", help="Remove the unit's model.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Install the firmware, a board file and a model.

    The board must have MicroPython.
    The unit's log is never touched. If this is interrupted, run it again.

    \b
    Example:
      meatnose flash --board pico
      meatnose flash --model stall-model
    """
    from meatnose.boards import load_board
    from meatnose.commands.console import note, print_json
    from meatnose.commands.terminal import Terminal
    from meatnose.dataset.unit_names import show_unit
    from meatnose.errors import MeatnoseError
    from meatnose.flashing.flash import flash, roll_back
    from meatnose.link.ports import find_port
    from meatnose.link.status import describe_figures, describe_life, describe_trial

    if rollback and (board or protocol or model or no_model):
        raise MeatnoseError(
            "--rollback goes with neither --board, --protocol, --model nor --no-model."
        )
    if model and no_model:
        raise MeatnoseError("Give --model or --no-model, not both.")
    wiring = load_board(board) if board else None
    trained = None
    if model:
        from meatnose.model import load_model

        trained = load_model(model)
    port = find_port(port)
    if rollback:
        status = roll_back(port, Terminal())
    else:
        status = flash(port, wiring, trained, trial, no_model, Terminal(), protocol)

    if status.trial:
        note(f"Every verdict will say TRIAL: {describe_trial(status.trial)}")
    if as_json:
        facts = status.model_dump(include={"firmware", "model", "unit", "board", "trial"})
        print_json(facts | status.life())
    else:
        name = show_unit(None, status.unit)
        print(
            f"Unit {name} ({status.board}) runs firmware {status.firmware} with "
            + (f"model {status.model}." if status.model else "no model. It can record.")
        )
        if status.status_here:
            print(f"On this unit the model is {describe_life(status)}.")
            print(f"Its evidence: {describe_figures(status.figures)}.")
