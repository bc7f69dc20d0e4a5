from pathlib import Path
from typing import Annotated

import typer

from meatnose.commands import LARGEST_NUMBER, JsonFlag


def command(
    dataset: Annotated[Path, typer.Argument(metavar="DATASET", help="The data set's folder.")],
    change: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=LARGEST_NUMBER,
            metavar="N",
            help="The number of the change, from --list. Default: the latest.",
        ),
    ] = None,
    through: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=LARGEST_NUMBER,
            metavar="M",
            help="Undo every change from --change up to this number.",
        ),
    ] = None,
    only_list: Annotated[
        bool, typer.Option("--list", help="Show the changes, and undo none.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Take back an entry, from `label` or from verdicts.csv.

    \b
    Example:
      meatnose undo stall --list
      meatnose undo stall --change 12
    """
    from dataclasses import asdict

    from meatnose.commands.console import print_json
    from meatnose.commands.terminal import Terminal
    from meatnose.dataset.unit_names import unit_names
    from meatnose.errors import MeatnoseError
    from meatnose.field.access import read_journal
    from meatnose.field.changes import describe
    from meatnose.field.label import undo_changes

    if through and not change:
        raise MeatnoseError("--through needs --change, the first of the changes to undo.")
    if only_list:
        with read_journal(dataset, Terminal()) as journal:
            changes = journal.undoable()
    else:
        changes = undo_changes(dataset, change, through, Terminal())
    if as_json:
        print_json({"changes": [asdict(each) for each in changes]})
        return
    names = unit_names(dataset)
    for each in changes:
        listed = f"{each.number}  {each.time[:16]}  " if only_list else ""
        print(listed + describe(each, names))
