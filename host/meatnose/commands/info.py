from pathlib import Path
from typing import Annotated

import typer

from meatnose.commands import JsonFlag


def command(
    dataset: Annotated[Path, typer.Argument(metavar="DATASET", help="The data set's folder.")],
    as_json: JsonFlag = False,
) -> None:
    """Show what a data set holds, and check its files.

    \b
    Example:
      meatnose info pork
    """
    from meatnose.commands.console import print_json
    from meatnose.commands.contents import print_summary
    from meatnose.commands.terminal import Terminal
    from meatnose.dataset import summarize
    from meatnose.field.access import current_dataset

    show = print_json if as_json else print_summary
    show(summarize(current_dataset(dataset, Terminal())))
