from pathlib import Path
from typing import Annotated

import typer


def command(
    out: Annotated[
        Path,
        typer.Option(
            metavar="DIR", help="The folder for the demo's recordings, models, units and reports."
        ),
    ],
) -> None:
    """See it all work on simulated meat.

    It records, trains, flashes a simulated unit, tests new specimens and calibrates a second unit.
    It ends with the office's report of a week at the markets. On Windows, run it under WSL.

    \b
    Example:
      meatnose demo --out demo
    """
    import sys

    from meatnose.command_line import command_line, quote
    from meatnose.commands.console import print_table
    from meatnose.commands.model_summary import calibration_lines, summary_text
    from meatnose.commands.terminal import Terminal
    from meatnose.simulator import demo
    from meatnose.simulator.micropython import find_micropython
    from meatnose.simulator.screen_image import to_text

    terminal = Terminal()
    find_micropython(terminal)

    def say(text: str) -> None:
        print(text, flush=True)

    with demo.open_demo(out, terminal) as steps:
        say("The meat and the unit in this demo are simulated. The firmware is the real one.")
        say("Its figures say nothing about real meat.")
        say(f"\n1. Record {demo.DAYS} days of {', '.join(demo.MEATS)}.")
        dataset = steps.record()
        say(f"\n2. Train on those {len(dataset.recordings)} recordings.")
        model = steps.train(dataset)
        say(summary_text(model))
        say("\n3. Flash a blank simulated board. A simulated model only ever runs as a TRIAL.")
        steps.install(model)
        say("\n4. On another day, make the control, and test new specimens by the button.")
        say("The control passed." if steps.control(model) else "The control did not pass.")
        tests, screens = [], {}
        with terminal.progress("Testing", len(demo.SAMPLES)) as advance:
            for sample in demo.SAMPLES:
                test, screens[sample] = steps.test(sample)
                tests.append(test)
                advance()

        print_table(
            ("Simulated sample", "Verdict", "Seconds", "Best label", "Pork or not"),
            (
                (test.label, test.verdict, f"{test.seconds:g}", test.predicted, demo.judge(test))
                for test in tests
            ),
        )
        if sys.stdout.encoding == "utf-8":
            say(f"\nThe unit's screen after pork25:\n{to_text(screens['pork25'], compact=True)}")
        say("\n5. Calibrate a second unit, whose sensors differ, from a few references.")
        second = steps.calibrate_another(model)
        say("\n".join(calibration_lines(second.card)))
        say("\n6. Send three units to the markets for a week, pull them, and enter the forms.")
        say(f"The office's report is {steps.go_to_market(model, second)}.")

    say(f"\nTry the unit yourself:  meatnose sim --state {quote(str(out / 'unit'))}")
    studio = command_line(
        "studio", out / "dataset", simulate=True, state=out / "unit", model=out / "model"
    )
    say(f"Or see it all in a browser:  {studio}")
