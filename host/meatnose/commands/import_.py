from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from meatnose.command_line import split_list
from meatnose.commands import JsonFlag, option
from meatnose.errors import MeatnoseError


def command(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE",
            help="Logs, Excel workbooks, or folders with a sub-folder for each label.",
        ),
    ],
    out: Annotated[Path, option("DATASET", "The data set to create or add to.")],
    label: Annotated[str | None, option("L", "The label of every recording.")] = None,
    unit: Annotated[str | None, option("NAME", "The rig that the logs came from.")] = None,
    name_pattern: Annotated[
        str | None,
        option(
            "REGEX",
            "Searched in each file's name, for the groups label, specimen, day and unit.",
        ),
    ] = None,
    sheet_pattern: Annotated[
        str | None,
        option("REGEX", "The same for a workbook's sheets. Others are left out."),
    ] = None,
    columns: Annotated[
        str | None,
        option(
            "A,B,...",
            "Name every column, or only some by number or heading: 5=label,7-9=-. - drops one. "
            "gas, recording, label, specimen, day, date, time_s, temperature and humidity have "
            "those roles.",
        ),
    ] = None,
    channels: Annotated[
        str | None,
        option("A,B,...", "Keep only these gas channels: MQ2,MQ4 or 2-5 or '*_raw'."),
    ] = None,
    rate: Annotated[float | None, option("HZ", "The number of frames a second.")] = None,
    duration: Annotated[
        float | None, option("S", "Spread each recording's rows over this time.")
    ] = None,
    phases: Annotated[
        str | None,
        option(
            "DELAY,SAMPLE,PURGE",
            "Seconds of clean air, sample and purge. Default: it is all sample.",
        ),
    ] = None,
    time_unit: Annotated[
        str | None, option("UNIT", "The time column's unit: ns, us, ms, s, min, h or days.")
    ] = None,
    decimal: Annotated[str | None, option("point|comma", "How to read 1.234 and 1,234.")] = None,
    breaks: Annotated[
        str | None,
        option("split|join", "What to do where a log restarts or pauses."),
    ] = None,
    cycles: Annotated[
        str | None,
        option("split|keep", "What to do where sensors or a heater's steps take turns by row."),
    ] = None,
    encoding: Annotated[
        str, option("NAME", "The text encoding, if it is not UTF-8, such as cp1252 or utf-16.")
    ] = "utf-8-sig",
    preview: Annotated[
        bool, typer.Option("--preview", help="Show what would be added, and add nothing.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Add logs from any rig to a data set.

    It prints what it understood, and stops where a file could be read in two ways.
    A failed import changes nothing, and a recording is never added twice.

    \b
    Example:
      meatnose import logs/beef_*.csv --label beef --phases 10,80,90 --out meat
    """
    from meatnose.commands.console import note, print_json
    from meatnose.commands.contents import show_after_adding
    from meatnose.commands.import_account import describe_import
    from meatnose.commands.terminal import Terminal
    from meatnose.dataset import load_dataset
    from meatnose.dataset.unit_names import named_unit
    from meatnose.importing import ImportOptions, import_logs, preview_logs

    options = ImportOptions(
        label=label,
        unit=unit and named_unit(out, unit),
        name_pattern=name_pattern,
        sheet_pattern=sheet_pattern,
        columns=split_list(columns),
        channels=split_list(channels),
        rate_hz=rate,
        duration_s=duration,
        phases_s=_seconds(phases),
        time_unit=time_unit,
        decimal=decimal,
        breaks=breaks,
        cycles=cycles,
        encoding=encoding,
    )
    account = (preview_logs if preview else import_logs)(files, out, options, Terminal())
    for line in describe_import(account, preview):
        (note if as_json else print)(line)
    if not preview:
        show_after_adding(load_dataset(out), as_json)
    elif as_json:
        print_json(asdict(account))


def _seconds(phases: str | None) -> list[float] | None:
    try:
        return None if phases is None else [float(phase) for phase in phases.split(",")]
    except ValueError:
        raise MeatnoseError(f"--phases takes seconds, such as 10,80,90, not {phases!r}.") from None
