"""One module a command. A command parses and prints; the work is in the library.

Commands import the library inside their function, so that `--help` answers at once.
"""

from pathlib import Path
from typing import Annotated, Any

import typer

LARGEST_NUMBER = 1 << 62  # that the journal can look up

JsonFlag = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
PortOption = Annotated[
    str | None,
    typer.Option(
        "--port",
        metavar="PORT",
        help="The unit's serial port, such as COM3 or /dev/ttyACM0, or a pyserial URL. "
        "Default: the only board on USB.",
    ),
]
UnitOption = Annotated[
    str | None,
    typer.Option(
        "--unit",
        metavar="U",
        help="The unit's name or part of its identity, if several units have that test number.",
    ),
]
PorkOption = Annotated[
    int | None,
    typer.Option(
        min=0,
        max=100,
        metavar="PERCENT",
        help="The share of pork, if the label's name does not state it.",
    ),
]
PageOption = Annotated[Path, typer.Option(metavar="FILE.html", help="The page to write.")]
LanguageOption = Annotated[str, typer.Option(metavar="en|id", help="English or Indonesian.")]
KeyOption = Annotated[
    str | None,
    typer.Option(
        "--key",
        metavar="KEY",
        help="The test's key in verdicts.csv, if its unit has used that test number twice.",
    ),
]


def option(metavar: str, text: str) -> Any:
    """An option that is named after its parameter. The text states any default."""
    return typer.Option(metavar=metavar, help=text, show_default=False)


ControlsOption = Annotated[
    str | None,
    typer.Option(
        "--controls",
        metavar="CLEAN,ADULTERATED",
        help="Treat each day's first recordings of these two labels as the morning's control.",
    ),
]
