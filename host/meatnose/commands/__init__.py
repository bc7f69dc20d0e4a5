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
        help="Such as COM3 or /dev/ttyACM0, or a pyserial URL. Default: the only board on USB.",
    ),
]
UnitOption = Annotated[
    str | None,
    typer.Option(
        "--unit", metavar="U", help="Its name, or part of its identity, if several have the test."
    ),
]
PageOption = Annotated[Path, typer.Option(metavar="FILE.html", help="The page to write.")]
LanguageOption = Annotated[str, typer.Option(metavar="en|id", help="English or Indonesian.")]
KeyOption = Annotated[
    str | None,
    typer.Option(
        "--key", metavar="KEY", help="From verdicts.csv, if a unit has used the number twice."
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
        help="On each unit's day, the first recording of each of these labels is the control.",
    ),
]
