from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from meatnose.commands import JsonFlag, PortOption, option

if TYPE_CHECKING:
    from meatnose.agent.doctor import Checkup


def command(
    port: PortOption = None,
    set_clock: Annotated[
        bool,
        typer.Option(
            "--set-clock",
            help="Give the unit this computer's time, even if the unit has seen a later date.",
        ),
    ] = False,
    first_run: Annotated[
        bool,
        typer.Option(
            "--first-run",
            help="For a new build: also try each sensor, output and the button, with your help.",
        ),
    ] = False,
    report: Annotated[
        Path | None,
        option("FILE", "For --first-run's report. Default: first-run-DATE-TIME.json."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Check a unit, and name a remedy for each problem.

    It looks at the firmware, bus, sensors, storage, battery and model.
    It takes ten to thirty seconds, and exits with 1 if it finds a problem.

    \b
    Example:
      meatnose doctor --port /dev/ttyACM0
    """
    import time

    from meatnose.agent.doctor import examine_port
    from meatnose.agent.first_run import check_first_run
    from meatnose.commands.console import print_json
    from meatnose.commands.live_levels import LevelsTerminal
    from meatnose.errors import MeatnoseError
    from meatnose.link.ports import find_port

    if report and not first_run:
        raise MeatnoseError("Only --first-run writes a report. --json prints what doctor found.")
    if first_run:
        report = report or Path(time.strftime("first-run-%Y%m%d-%H%M%S.json"))
        checkup = check_first_run(find_port(port), set_clock, report, LevelsTerminal()).checkup
    else:
        checkup = examine_port(find_port(port), set_clock, LevelsTerminal())
    if as_json:
        print_json(checkup.for_json())
    else:
        _print(checkup)
    if checkup.problems:
        raise typer.Exit(1)


def _print(checkup: "Checkup") -> None:
    from meatnose.commands.console import print_table
    from meatnose.dataset.unit_names import show_unit
    from meatnose.field.verdicts import local_time
    from meatnose.link.status import (
        describe_climate,
        describe_figures,
        describe_life,
        describe_state,
        describe_timing,
    )

    if status := checkup.status:
        storage = (
            f"room for {status.verdicts_free} verdicts and {status.traces_free} traces; "
            f"{status.unpulled} verdicts to pull"
        )
        facts = [
            ("State", describe_state(status.state)),
            ("Firmware", status.firmware),
            ("Board", status.board),
            ("Protocol", f"{status.protocol}: {describe_timing(status.timing)}"),
            ("Model", f"{status.model} ({status.model_status})" if status.model else "none"),
            (
                "Model's status here",
                describe_life(status) if status.status_here else "no model runs",
            ),
            ("Held-out results", describe_figures(status.figures)),
            ("Last test number", str(status.test)),
            ("Clock", f"{local_time(status.clock):%Y-%m-%d %H:%M}" if status.clock else "not set"),
            ("Storage", storage),
            ("Battery", "not measured" if status.battery_mv is None else f"{status.battery_mv} mV"),
            ("Climate", describe_climate(status)),
            *((each.name, "answers" if each.answers else "NO ANSWER") for each in checkup.devices),
        ]
        if (name := show_unit(None, status.unit)) != status.unit:
            facts.insert(0, ("Name", name))
        print_table(
            ("Unit", f"{status.unit} (simulated)" if status.simulated else status.unit), facts
        )
        print()
    if checkup.sensors:
        print_table(
            ("Sensor", "Level, mV", "Noise, mV", "Health"),
            (
                (s.name, s.level_mv, s.noise_mv, s.fault or s.level or "good")
                for s in checkup.sensors
            ),
        )
        print()
    for remark in checkup.remarks:
        print(f"Note: {remark}")
    for problem in checkup.problems:
        print(f"Problem: {problem}")
    if not checkup.problems:
        print("No problem found.")
