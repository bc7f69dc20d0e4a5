from pathlib import Path
from typing import Annotated

import typer

from meatnose.commands import JsonFlag, option


def command(
    dataset: Annotated[Path, typer.Argument(metavar="DATASET", help="The data set's folder.")],
    name: Annotated[
        str | None,
        typer.Argument(metavar="[NAME]", help='"" takes a name away. Default: list the units.'),
    ] = None,
    unit: Annotated[
        str | None,
        option("U", "The unit's present name or part of its identity, if there are several."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Give a unit a name, which every command then shows and accepts.

    \b
    Example:
      meatnose name stall Melati --unit 5f70
    """
    from meatnose.commands.console import print_json, print_table
    from meatnose.commands.terminal import Terminal
    from meatnose.field.units import list_units, rename_unit

    if name is not None:
        rename_unit(dataset, unit, name, Terminal())
    names = list_units(dataset, Terminal()) if name is None else list_units(dataset)
    if as_json:
        print_json({"units": names})
    else:
        print_table(("Unit", "Name"), names.items())
