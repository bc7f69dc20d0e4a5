"""Puts a new version beside the running one, proves it, and switches with one rename."""

from collections.abc import Mapping
from typing import Any

from meatnose.boards import Board
from meatnose.errors import MeatnoseError
from meatnose.flashing.mpremote import (
    StorageFullError,
    call,
    group_into_steps,
    run_on_board,
    upload,
)
from meatnose.flashing.owner import describe_others_files
from meatnose.flashing.survey import Survey
from meatnose.front_end import FrontEnd
from meatnose.image import layout
from meatnose.link.status import MISMATCHES

# On a Pico the screen, the drivers, the log and the link take 21 kB more than a rehearsal does.
# The rest is for garbage: with only 8 kB for that, the soak loses a log row.
HEAP_RESERVE_BYTES = 36 * 1024

_PROBLEMS = MISMATCHES | {
    "self_test": "it failed its self-test on the board",
    "load": "the board cannot load it, as happens after a change of MicroPython",
}


def describe_too_large(kind: str | None) -> str:
    """An LDA is the smallest kind of model. The kind of one that a unit keeps is not known."""
    other_kind = "with --model lda, or " if kind and kind != "lda" else ""
    return f"it does not fit the unit's memory; train {other_kind}on fewer sensors or labels"


def install(
    port: str,
    survey: Survey,
    unit: dict[str, Any],
    board: Board,
    files: Mapping[str, bytes],
    front_end: FrontEnd,
    model_kind: str | None = None,
) -> None:
    """Make the board run `unit`, the new unit file. `files` are all that it may lack, by path."""
    lacking = {
        path: files[path]
        for path, expected in layout.hashes(files).items()
        if survey.hashes.get(path) != expected
    }
    # Files that are in use get a draft. New start files can start an old firmware, but not the
    # other way round, so they are renamed first. A blank board stays blank until its main.py.
    start = [path for path in layout.START_FILES if path in lacking]
    replaced = [*start, layout.UNIT_FILE] if survey.installed else [layout.UNIT_FILE, *start]
    lacking[layout.UNIT_FILE] = layout.encode_unit_file(unit)
    uploads = {
        path + layout.DRAFT if path in replaced else path: each for path, each in lacking.items()
    }

    # The version that is replaced stays for now, in case the new one does not start.
    calls = [call("keep_only", layout.PARTS_FOLDER, _folders(unit) + _folders(survey.installed))]
    for path, content in uploads.items():
        calls += upload(path, content)
    calls += [call("report_hashes", path) for path in uploads]
    steps = group_into_steps(calls)
    try:
        with front_end.progress("Uploading", len(steps)) as advance:
            arrived = run_on_board(port, steps, advance)
    except StorageFullError as error:
        _remove_uploads(port, survey, replaced)
        remedies = [describe_others_files(port, survey.sizes)]
        if survey.installed:
            remedies.append("`meatnose pull` empties the unit's log.")
        advice = " ".join(filter(None, remedies)) or "Remove files from it."
        raise StorageFullError(f"{error} {advice} Then flash again.") from None
    for path, expected in layout.hashes(uploads).items():
        if arrived.get(path) != expected:
            raise MeatnoseError(
                f"{path} was damaged on its way to the board, so nothing was switched. "
                "Try another cable, and run this command again."
            )

    _rehearse(port, unit, board, model_kind)
    run_on_board(
        port, group_into_steps(call("os.rename", path + layout.DRAFT, path) for path in replaced)
    )


def switch_back(port: str, unit: dict[str, Any]) -> None:
    """Return to the unit file that `install` has just replaced."""
    draft = layout.UNIT_FILE + layout.DRAFT
    calls = upload(draft, layout.encode_unit_file(unit))
    run_on_board(port, group_into_steps([*calls, call("os.rename", draft, layout.UNIT_FILE)]))


def leaves_old_parts(survey: Survey, unit: dict[str, Any]) -> bool:
    return not set(_folders(survey.installed)) <= set(_folders(unit))


def remove_old_parts(port: str, unit: dict[str, Any]) -> None:
    run_on_board(port, [call("keep_only", layout.PARTS_FOLDER, _folders(unit))])


def _remove_uploads(port: str, survey: Survey, drafted: list[str]) -> None:
    calls = [call("keep_only", layout.PARTS_FOLDER, _folders(survey.installed))]
    calls += [call("remove_if_there", path + layout.DRAFT) for path in drafted]
    run_on_board(port, group_into_steps(calls))


def _folders(unit: dict[str, Any] | None) -> list[str]:
    keys = ("firmware", "board", "model", "previous_model")
    return [unit[key]["folder"] for key in keys if unit and unit[key]]


def _rehearse(port: str, unit: dict[str, Any], board: Board, model_kind: str | None) -> None:
    rehearsal = call(
        "rehearse",
        layout.UNIT_FILE + layout.DRAFT,
        board.channel_names,
        board.protocol.timing,
        HEAP_RESERVE_BYTES,
    )
    problem = run_on_board(port, [rehearsal])["problem"]
    if problem == "interface":
        raise MeatnoseError(
            f"Model {unit['model']['identity']} was installed by another release of meatnose, and "
            "cannot run under this firmware. Nothing was switched: the unit runs as it did, with "
            "its model and its log. Do one of these:\n"
            "  Keep that model, as a trial: meatnose flash --model ITS_FOLDER --trial\n"
            "  Train again from its data set, and flash the new model with --model\n"
            "  Go on with no model: meatnose flash --no-model"
        )
    if problem and unit["model"]:
        reason = describe_too_large(model_kind) if problem == "memory" else _PROBLEMS[problem]
        raise MeatnoseError(
            f"Model {unit['model']['identity']} cannot run on this unit: {reason}. "
            "Nothing was switched. Give another with --model, or remove it with --no-model."
        )
    if problem:
        raise MeatnoseError("This board has too little memory for the firmware and its protocol.")
