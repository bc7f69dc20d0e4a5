from pathlib import Path
from typing import Annotated

import typer

from meatnose.command_line import split_list
from meatnose.commands import JsonFlag, PortOption


def command(
    out: Annotated[Path, typer.Option(metavar="DATASET", help="The data set to create or add to.")],
    labels: Annotated[
        str | None,
        typer.Option(
            metavar="L,...",
            help="The meats to record. A name such as beef or pork25 states the share of pork.",
        ),
    ] = None,
    port: PortOption = None,
    specimens: Annotated[
        int | None,
        typer.Option(
            min=1,
            metavar="N",
            help="How many pieces of each label to record today. "
            "Default: enough to validate a model in three or four days.",
        ),
    ] = None,
    day: Annotated[
        str | None,
        typer.Option(
            metavar="D", help="The day to file the recordings under. Default: today's date."
        ),
    ] = None,
    pork: Annotated[
        list[str] | None,
        typer.Option(metavar="LABEL=PERCENT", help="The share of pork in a label. Repeatable."),
    ] = None,
    blanks: Annotated[
        int | None,
        typer.Option(
            min=0,
            metavar="N",
            help="How many recordings of an empty chamber. Default: one for every eight pieces.",
        ),
    ] = None,
    calibration: Annotated[
        bool,
        typer.Option(
            "--calibration",
            help="Record for `calibrate`: reference samples on the first day, and samples to check "
            "the model on a later one.",
        ),
    ] = False,
    in_step: Annotated[
        bool,
        typer.Option(
            "--in-step",
            help="Use the same order as other units that record the same pieces of meat today.",
        ),
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Run without prompts.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Record known samples to train on.

    It asks for the pieces in a random order, with an empty chamber now and then.
    After an interruption, the same command goes on where it stopped.

    \b
    Example:
      meatnose record --out stall --labels beef,pork25,pork50,pork
    """
    from datetime import date

    from meatnose.agent.day import Day, panel_labels
    from meatnose.agent.record import record
    from meatnose.commands.contents import show_after_adding
    from meatnose.commands.live_levels import LevelsTerminal
    from meatnose.dataset import load_dataset
    from meatnose.dataset.names import clean_name
    from meatnose.errors import MeatnoseError
    from meatnose.field.shares import parse_shares
    from meatnose.link.connection import connect
    from meatnose.link.ports import find_port

    if not (labels or calibration):
        raise MeatnoseError("Name the meats with --labels, such as --labels beef,pork25,pork.")
    names = [clean_name(label, "label") for label in split_list(labels) or ()]
    day = date.today().isoformat() if day is None else clean_name(day, "day")
    wanted = Day(
        day,
        names,
        parse_shares(pork or (), names),
        specimens,
        blanks,
        not yes,
        calibration,
        in_step,
    )
    if calibration:
        # A data set that cannot serve is refused before the wait for the unit.
        panel_labels(out, wanted)
    terminal = LevelsTerminal()
    with connect(find_port(port), front_end=terminal) as unit:
        record(unit, out, wanted, terminal)
    show_after_adding(load_dataset(out), as_json)
