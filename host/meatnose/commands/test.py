from typing import Annotated

import typer

from meatnose.commands import JsonFlag, PortOption


def command(
    port: PortOption = None,
    yes: Annotated[
        bool,
        typer.Option(
            "--yes",
            help="Do not prompt here. The unit goes on when it smells the sample, or at a press.",
        ),
    ] = False,
    control: Annotated[
        bool, typer.Option("--control", help="Run the day's control, with its two samples.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Run one test on a unit, and print its verdict.

    The unit needs no button and no screen. It judges and logs the test as if its button had
    been pressed. A fault exits with 1, and so does a control that does not pass.

    \b
    Example:
      meatnose test --port COM3
    """
    from meatnose.agent.control import run_control
    from meatnose.agent.testing import VerdictGiven, explain, run_test
    from meatnose.commands.console import print_json
    from meatnose.commands.terminal import Terminal
    from meatnose.dataset.unit_names import show_unit
    from meatnose.field.verdicts import in_words
    from meatnose.front_end import Event, Question
    from meatnose.link.connection import connect
    from meatnose.link.lines import verdict_for_json
    from meatnose.link.ports import find_port
    from meatnose_firmware.screening.verdict import MEASURED

    class TestTerminal(Terminal):
        def ask(self, question: Question) -> str | None:
            return None if yes else super().ask(question)

        def report(self, event: Event) -> None:
            if not isinstance(event, VerdictGiven):
                return
            verdict, status, words = event.verdict, event.status, in_words(event.verdict)
            # Standard output holds one object, so a control gives only its last sample's.
            if as_json and verdict["reason"] == MEASURED and verdict["passed"] is None:
                return
            if as_json:
                about = {"unit": status.unit, "simulated": status.simulated, "verdict": words}
                print_json(about | verdict_for_json(verdict))
            else:
                simulated = " (simulated)" if status.simulated else ""
                heading = f"Test {verdict['test']}{simulated}: {words}"
                print(heading, *explain(verdict, status), sep="\n", flush=True)

    terminal = TestTerminal()
    with connect(find_port(port), front_end=terminal) as unit:
        terminal.note(f"Unit {show_unit(None, unit.status().unit)}")
        verdict = (run_control if control else run_test)(unit, terminal)
    if verdict["outcome"] == "fault" or (control and not verdict["passed"]):
        raise typer.Exit(1)
