from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

_LIVE_SPEED = 30.0


def command(
    state: Annotated[
        Path, typer.Option(metavar="DIR", help="The unit's folder. An empty one is a blank board.")
    ],
    board: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The wiring: a built-in board or a board file. Default: as before, else pico.",
        ),
    ] = None,
    speed: Annotated[
        float | None,
        typer.Option(
            metavar="FACTOR",
            help="How much faster than real time it warms up and tests. "
            f"Default: {_LIVE_SPEED:g}, and no limit with --json.",
        ),
    ] = None,
    sensors: Annotated[
        int | None,
        typer.Option(
            min=0,
            metavar="N",
            help="Fit simulated sensor array number N. The demo's is 0. "
            "Default: the array that it has, or a random one for a new unit.",
        ),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Read commands from the input, and print events.")
    ] = False,
) -> None:
    """Run a simulated unit, with a serial port of its own.

    On Windows, run it under WSL.

    Its screen is drawn in the terminal. With --json it follows a script instead, and reads the
    lines `sample NAME`, `press`, `hold`, `control CLEAN ADULTERATED`,
    `unplug CHANNEL`, `plug CHANNEL`, `replace CHANNEL`, `age DAYS` and `power-cycle`, and
    exits at the end of input. The disturbances
    `early SECONDS`, `late SECONDS`, `gain CHANNEL FACTOR`, `sensitivity CHANNEL FACTOR`,
    `strength FACTOR`, `sulphides AMOUNT`, `alcohols AMOUNT`, `cooling AMOUNT`, `slow-tail`,
    `three-pools` and `harsh` last until `undisturbed`.

    \b
    Example:
      meatnose sim --state demo/unit
      printf 'sample pork25\\npress\\n' | meatnose sim --state demo/unit --json
    """
    import math
    import secrets
    import signal
    import sys

    from meatnose.boards import load_board
    from meatnose.commands.console import print_json
    from meatnose.commands.terminal import Terminal
    from meatnose.errors import MeatnoseError
    from meatnose.simulator.micropython import find_micropython

    if speed is not None and not speed >= 1:
        raise MeatnoseError(f"--speed must be 1 or more, not {speed:g}.")
    wiring = load_board(board) if board else None
    # First, since it explains that Windows lacks what the live screen imports.
    find_micropython(Terminal())
    from meatnose.commands.sim_screen import SimScreen, check_terminal
    from meatnose.simulator.individual import Individual
    from meatnose.simulator.script import Script
    from meatnose.simulator.state import STATE_FILE
    from meatnose.simulator.unit import SimulatedUnit

    if not as_json:
        check_terminal()
    # So that the unit's state is saved and the terminal restored.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if sensors is None and not (state / STATE_FILE).exists():
        sensors = 1 + secrets.randbelow(1_000_000)
    with SimulatedUnit(state, wiring) as unit:
        if sensors is not None:
            unit.individual = Individual(sensors)
        if as_json:
            Script(unit, speed or math.inf, print_json).run(_input_lines())
        else:
            SimScreen(unit, speed or _LIVE_SPEED).run()


def _input_lines() -> Iterator[str]:
    import os
    import sys

    # Not through sys.stdin, whose lock a waiting thread would hold as Python exits.
    with open(os.dup(sys.stdin.fileno()), encoding="utf-8-sig", errors="replace") as lines:
        yield from lines
