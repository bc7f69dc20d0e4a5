from pathlib import Path
from typing import Annotated

import typer

from meatnose.commands import JsonFlag, PorkOption, UnitOption, option


def command(
    dataset: Annotated[Path, typer.Argument(metavar="DATASET", help="The data set's folder.")],
    test: Annotated[list[int] | None, option("N", "A recording's test number. Repeatable.")] = None,
    recording: Annotated[
        list[str] | None, option("NAME", "A recording's name. Repeatable.")
    ] = None,
    unit: UnitOption = None,
    label: Annotated[str | None, option("L", "What the sample really was.")] = None,
    pork: PorkOption = None,
    leave_out: Annotated[
        bool, typer.Option("--leave-out", help="Keep it, but never train on it.")
    ] = False,
    put_back: Annotated[bool, typer.Option("--put-back", help="Train on it again.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Relabel recordings, or leave them out of training.

    `train` names the recordings whose label looks wrong. `undo` takes a change back.

    \b
    Example:
      meatnose review stall --test 57 --label beef
      meatnose review stall --test 12 --test 13 --leave-out
    """
    from dataclasses import asdict

    from meatnose.commands.console import print_json
    from meatnose.commands.terminal import Terminal
    from meatnose.dataset.unit_names import unit_names
    from meatnose.errors import MeatnoseError
    from meatnose.field.access import current_dataset
    from meatnose.field.changes import describe
    from meatnose.field.review import change_recordings, recording_of_test

    if not (test or recording):
        raise MeatnoseError("Name the recordings with --test or --recording.")
    if leave_out and put_back:
        raise MeatnoseError("Give --leave-out or --put-back, not both.")
    if label is None and not (leave_out or put_back):
        raise MeatnoseError("Say what to do with them: --label, --leave-out or --put-back.")
    terminal = Terminal()
    stored = current_dataset(dataset, terminal)
    names = [*(recording or ()), *(recording_of_test(stored, n, unit).name for n in test or ())]
    changes = change_recordings(
        dataset,
        names,
        label=label,
        pork_percent=pork,
        left_out=leave_out if leave_out or put_back else None,
        front_end=terminal,
    )
    if as_json:
        print_json({"changes": [asdict(each) for each in changes]})
        return
    for each in changes:
        print(f"Change {each.number}. {describe(each, unit_names(dataset))}")
    print("Now train again." if changes else "That was so already, and nothing has changed.")
