from pathlib import Path
from typing import Annotated

import typer

from meatnose.commands import JsonFlag, option

_SIMULATED_SPEED = 30.0


def command(
    dataset: Annotated[
        Path | None,
        typer.Argument(metavar="[DATASET]", help="The data set to open, or to create."),
    ] = None,
    port: Annotated[
        str | None, option("PORT", "The unit to connect to. Default: choose in the browser.")
    ] = None,
    simulate: Annotated[
        bool,
        typer.Option(
            "--simulate", help="Use a simulated unit, and no hardware. On Windows it needs WSL."
        ),
    ] = False,
    model: Annotated[
        Path | None, option("MODEL", "The model's folder. Default: DATASET-model.")
    ] = None,
    state: Annotated[
        Path | None, option("DIR", "The simulated unit's folder. Default: DATASET-unit.")
    ] = None,
    board: Annotated[
        str | None, option("NAME", "The simulated unit's wiring. Default: as before, else pico.")
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """See the sensors, record, review and train in a browser.

    It serves one page to this computer alone, under a secret address, until Ctrl-C.

    \b
    Example:
      meatnose studio stall
      meatnose studio practice --simulate
    """
    import os
    import signal
    import sys
    import threading
    import webbrowser
    from contextlib import ExitStack, suppress

    from meatnose.commands.console import print_json
    from meatnose.commands.terminal import Terminal
    from meatnose.errors import MeatnoseError

    if port and simulate:
        raise MeatnoseError("Give --port or --simulate, not both.")
    if (state or board) and not simulate:
        raise MeatnoseError(
            "--state and --board describe a simulated unit, so they need --simulate."
        )
    if dataset and dataset.is_file():
        raise MeatnoseError(f"{dataset} is a file. A data set is a folder.")
    # NiceGUI would otherwise load matplotlib, which takes half a second.
    os.environ.setdefault("MATPLOTLIB", "false")
    from meatnose.studio.server import serve
    from meatnose.studio.state.folder import beside
    from meatnose.studio.state.studio import Studio

    def announce(url: str) -> None:
        if as_json:
            print_json({"url": url})
        else:
            print(f"The studio is at {url}\nLeave this window open. Ctrl-C ends it.", flush=True)
        if not no_browser:
            # A browser in the terminal would keep this call from returning.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()

    # So that the jobs are stopped and the simulated unit's state is saved.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        simulation = None
        if simulate:
            from platformdirs import user_data_path

            from meatnose.boards import load_board
            from meatnose.simulator.micropython import find_micropython
            from meatnose.simulator.unit import SimulatedUnit
            from meatnose.studio.state.simulation import Simulation

            find_micropython(Terminal())
            own = user_data_path("meatnose", appauthor=False) / "simulated-unit"
            state = state or (beside(dataset, "unit") if dataset else own)
            unit = stack.enter_context(SimulatedUnit(state, load_board(board) if board else None))
            simulation, port = Simulation(unit, _SIMULATED_SPEED), unit.port
        studio = Studio(dataset, model, simulation)
        stack.callback(studio.close)
        studio.station.choose_port(port)
        serve(studio, announce)
