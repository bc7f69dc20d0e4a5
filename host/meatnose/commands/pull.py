from pathlib import Path
from typing import Annotated

import typer

from meatnose.commands import JsonFlag, PortOption


def command(
    out: Annotated[Path, typer.Option(metavar="DATASET", help="The data set to create or add to.")],
    port: PortOption = None,
    keep: Annotated[bool, typer.Option("--keep", help="Leave the log on the unit too.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Collect a unit's verdicts and traces.

    The verdicts go into the data set, where you can read them in verdicts.csv. So do the traces,
    which are the sensors' readings during each test.
    The unit frees its storage only once all of it is on disk. Several units can share a folder.

    \b
    Example:
      meatnose pull --out stall
    """
    from dataclasses import asdict

    from meatnose.agent.pull import pull
    from meatnose.commands.console import print_json
    from meatnose.commands.terminal import Terminal
    from meatnose.field.table import TABLE_FILE
    from meatnose.link.connection import connect
    from meatnose.link.ports import find_port

    terminal = Terminal()
    with connect(find_port(port), front_end=terminal) as unit:
        pulled = pull(unit, out, keep, terminal)
    if as_json:
        print_json(asdict(pulled))
    else:
        print(
            f"New from unit {pulled.name}: verdicts {pulled.verdicts}, traces {pulled.recordings}."
        )
        print(f"The verdicts are in {out / TABLE_FILE}.")
