"""The `meatnose` command."""

import io
import os
import sys
from collections.abc import Callable

import typer

from meatnose.commands import (
    calibrate,
    demo,
    doctor,
    export,
    flash,
    import_,
    info,
    label,
    merge,
    monitor,
    name,
    paperwork,
    predict,
    pull,
    record,
    replay,
    report,
    review,
    sim,
    studio,
    study,
    test,
    train,
    undo,
)
from meatnose.commands.windows_paths import with_paths_expanded
from meatnose.errors import MeatnoseError, explain

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


_WITHOUT_HARDWARE = (
    "The simulator does not run on Windows itself, so run demo, sim, replay and "
    "studio --simulate under WSL."
    if sys.platform == "win32"
    else "To see it work without hardware: meatnose demo --out demo"
)


@app.callback(epilog=_WITHOUT_HARDWARE)
def _overview() -> None:
    """Record, train and flash an electronic nose that screens meat for pork."""


COMMANDS: dict[str, Callable[..., None]] = {
    "demo": demo.command,
    "studio": studio.command,
    "sim": sim.command,
    "flash": flash.command,
    "doctor": doctor.command,
    "monitor": monitor.command,
    "test": test.command,
    "record": record.command,
    "pull": pull.command,
    "label": label.command,
    "report": report.command,
    "undo": undo.command,
    "paperwork": paperwork.command,
    "merge": merge.command,
    "name": name.command,
    "import": import_.command,
    "info": info.command,
    "train": train.command,
    "review": review.command,
    "calibrate": calibrate.command,
    "predict": predict.command,
    "replay": replay.command,
    "study": study.command,
    "export": export.command,
}
for _name, _command in COMMANDS.items():
    app.command(_name)(with_paths_expanded(_command) if sys.platform == "win32" else _command)


def main() -> None:
    # Its threads gain nothing on matrices as small as ours, and cost time as NumPy loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A label that the terminal's encoding lacks is escaped, as standard error already does.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        # On Windows, Typer would take every argument for a pattern of file names, even a seller.
        app(prog_name="meatnose", windows_expand_args=False)
    except (MeatnoseError, OSError) as error:
        sys.exit(f"Error: {explain(error)}")
