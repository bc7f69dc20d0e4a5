from typing import Annotated

import typer

from meatnose.commands import PortOption

_SHOWN_FRAMES = 48 * 5


def command(
    port: PortOption = None,
    seconds: Annotated[
        float | None,
        typer.Option(min=0, metavar="S", help="Stop after this long. Default: at Ctrl-C."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")] = False,
) -> None:
    """Show a unit's readings live. The unit works as usual meanwhile.

    Sent to a file or a pipe, the readings are a line of counts for each frame.

    \b
    Example:
      meatnose monitor --port COM3
    """
    import sys
    from contextlib import suppress

    from meatnose.agent.monitor import follow
    from meatnose.commands.console import note, print_json
    from meatnose.commands.live_levels import show_levels
    from meatnose.commands.terminal import Terminal
    from meatnose.dataset.unit_names import show_unit
    from meatnose.field.verdicts import in_words
    from meatnose.link.connection import connect
    from meatnose.link.ports import find_port
    from meatnose.link.status import Status, describe_climate, describe_state

    with connect(find_port(port), front_end=Terminal()) as unit, suppress(KeyboardInterrupt):
        if as_json:
            for event in follow(unit, seconds):
                if isinstance(event, Status):
                    print_json({"event": "status"} | event.model_dump())
                else:
                    print_json({"event": event.kind} | event.fields)
            return

        status = unit.status()
        note(f"Unit {show_unit(None, status.unit)}")
        state, is_piped = status.state, not sys.stdout.isatty()
        if is_piped:
            print(*status.channels, sep="\t", flush=True)
        with show_levels(status.channels, _SHOWN_FRAMES) as levels:
            for event in follow(unit, seconds):
                if isinstance(event, Status):
                    status, state = event, event.state
                elif event.kind == "state":
                    state = event.fields["state"]
                elif event.kind == "verdict":
                    fields = event.fields
                    reason = f", {fields['reason']}" if fields["reason"] else ""
                    note(f"Test {fields['test']}: {in_words(fields)}{reason}")
                elif event.kind == "frame":
                    levels.add(event.fields["counts"])
                    if is_piped:
                        print(*event.fields["counts"], sep="\t", flush=True)
                lost = f"; {unit.lost_lines} lines lost" if unit.lost_lines else ""
                levels.caption = f"{describe_state(state)}; {describe_climate(status)}{lost}"
