"""Installs firmware, a board file and a model, or returns to the previous model."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from typing import TYPE_CHECKING, Any

from meatnose.boards import Board, board_for_model, parse_board, with_protocol
from meatnose.boards.chips import share_wiring
from meatnose.boards.protocol import QUICK
from meatnose.errors import MeatnoseError
from meatnose.flashing import mpremote
from meatnose.flashing.install import (
    describe_too_large,
    install,
    leaves_old_parts,
    remove_old_parts,
    switch_back,
)
from meatnose.flashing.owner import describe_others_files, put_program_back, set_program_aside
from meatnose.flashing.survey import Survey, recognise_board, survey_board
from meatnose.front_end import SILENT, FrontEnd
from meatnose.image import layout
from meatnose.image.build import MODEL_FILE
from meatnose.link.connection import LinkLostError, NoFirmwareError, connect
from meatnose.link.status import TRIAL_REASONS, Status, describe_mismatch
from meatnose_firmware.condition.distrust import CONTROL, MISSED
from meatnose_firmware.condition.trial import trial_reason
from meatnose_firmware.flows.notices import FEW_TRACES
from meatnose_firmware.link.lines import OUTBOX_BYTES

if TYPE_CHECKING:
    from meatnose.model import Model

RESTART_PATIENCE_S = 60.0
_GREETING_PATIENCE_S = 4.0
_RESET_S = 0.5
_PORT_PATIENCE_S = 15.0
_TAKE_BACK_ATTEMPTS = 4
_DAY_S = 86_400


def flash(
    port: str,
    board: Board | None = None,
    model: "Model | None" = None,
    trial: bool = False,
    remove_model: bool = False,
    front_end: FrontEnd = SILENT,
    protocol: str | None = None,
) -> Status:
    """The unit keeps its board file, its protocol and its model unless it is given others."""
    if board and protocol:
        board = with_protocol(board, protocol)
    if model and model.card.decides_nothing:
        from meatnose.model.card import DECIDES_NOTHING

        front_end.note(DECIDES_NOTHING)
    # Whatever can be refused while the unit runs is, since a restart costs a warm-up.
    running = _running_status(port, front_end)
    if model and running:
        channels = board.channel_names if board else running.channels
        timing = board.protocol.timing if board else running.timing
        may_switch = protocol or QUICK in (model.module.PROTOCOL, running.protocol)
        _check_fit(model, channels, model.module.TIMING if may_switch else timing)
        _check_status(model, running.unit, running, trial)

    # A unit that runs and can use its log has nothing of its owner's in its way.
    is_ours = running and not running.log_problem
    with _stopped(port), nullcontext() if is_ours else _other_program_aside(port, front_end):
        survey = survey_board(port)
        board = _choose_board(port, survey, board, front_end)
        board = _choose_protocol(board, protocol, model, front_end)
        firmware = layout.firmware_part(survey.target)
        files = firmware.paths | layout.board_part(board).paths | layout.start_files()
        installed = survey.installed or {}
        current = installed.get("model")
        chosen = None if remove_model else current
        if model:
            _check_fit(model, board.channel_names, board.protocol.timing)
            _check_status(model, survey.unit, running, trial)
            part = layout.model_part(model, survey.target)
            if len(part.files[MODEL_FILE]) > survey.free_heap_bytes:
                reason = describe_too_large(model.module.KIND)
                raise MeatnoseError(f"Model {model.path} cannot run on this unit: {reason}.")
            files, chosen = files | part.paths, layout.model_entry(model, part)
        elif chosen:
            _check_intact(chosen, survey)

        # The same model again, as after an interruption, must not push out the previous one.
        replaces = current and _identity(chosen) != _identity(current)
        previous = current if replaces else installed.get("previous_model")
        unit = layout.unit_file(firmware, board, chosen, previous)
        install(port, survey, unit, board, files, front_end, model.module.KIND if model else None)
    status = _confirm(port, unit, survey.stored)
    if leaves_old_parts(survey, unit):
        # An old firmware would take the room of some forty traces.
        with _stopped(port):
            remove_old_parts(port, unit)
        status = _confirm(port, unit, None)
    if status.traces_free <= FEW_TRACES and (others := describe_others_files(port, survey.sizes)):
        front_end.note(f"The unit has little storage left for its log. {others}")
    return status


def roll_back(port: str, front_end: FrontEnd = SILENT) -> Status:
    """Asked twice, as after an interruption, this does not return to the rejected model."""
    _running_status(port, front_end)
    with _stopped(port):
        survey = survey_board(port)
        # The firmware stays, so its unit file keeps the format that it reads.
        unit = survey.stored
        if not unit or not survey.board or not (unit["previous_model"] or unit["rolled_back"]):
            raise MeatnoseError("This unit has no previous model to return to.")
        if previous := unit["previous_model"]:
            _check_intact(previous, survey)
            unit = unit | {"model": previous, "previous_model": None, "rolled_back": True}
            install(port, survey, unit, survey.board, {}, front_end)
        else:
            front_end.note(
                "The unit has already been rolled back, and keeps no model older than this one."
            )
    return _confirm(port, unit, survey.stored)


def _running_status(port: str, front_end: FrontEnd = SILENT) -> Status | None:
    """Also explains a port that cannot be opened, which mpremote does not."""
    try:
        with connect(port, _GREETING_PATIENCE_S, wake=False, front_end=front_end) as unit:
            return unit.status()
    except (LinkLostError, NoFirmwareError):
        return None


@contextmanager
def _stopped(port: str) -> Iterator[None]:
    """Leave the unit running afterwards, whether or not the work was done."""
    reachable = True
    try:
        yield
    except LinkLostError:
        reachable = False
        raise
    finally:
        if reachable:
            mpremote.restart(port)


@contextmanager
def _other_program_aside(port: str, front_end: FrontEnd) -> Iterator[None]:
    """Its boot.py may never end, and only a reset stops its watchdog. A refusal puts it back."""
    moved = set_program_aside(port)
    if not moved:
        yield
        return
    front_end.note(
        " ".join(f"The board's own {path} is kept as {kept}." for path, kept in moved.items())
    )
    mpremote.restart(port)
    _await_port(port)
    try:
        yield
    except MeatnoseError as error:
        if not isinstance(error, LinkLostError):
            put_program_back(port, moved)
            front_end.note("The board has its own program back.")
        raise


def _await_port(port: str) -> None:
    """Native USB goes away with a reset, and its port comes back a moment later."""
    deadline = time.monotonic() + _PORT_PATIENCE_S
    while time.monotonic() < deadline:
        time.sleep(_RESET_S)
        with suppress(MeatnoseError):
            _running_status(port)
            return


def _choose_board(port: str, survey: Survey, given: Board | None, front_end: FrontEnd) -> Board:
    board = given or survey.board
    if not board:
        board = recognise_board(port, survey.chip)
        front_end.note(
            f"The converters answer as on the board {board.name}. If that is wrong, give --board."
        )
    if not share_wiring(board.chip, survey.chip):
        raise MeatnoseError(
            f"The board file {board.name} is for an {board.chip}, and this is an {survey.chip}."
        )
    place = f"The board file {board.name} does not suit this {survey.chip}"
    board = parse_board(board.model_dump() | {"chip": survey.chip}, place)
    if board.button_pin is None and board.chip.startswith("rp2350") and survey.release < (1, 25):
        raise MeatnoseError(
            f"The board file {board.name} uses the BOOTSEL button, which MicroPython cannot read "
            "on a Pico 2 before version 1.25. Install MicroPython 1.25 or later, or wire a "
            "`button`."
        )
    # The names must leave room for the rest of the status line.
    if len("".join(board.channel_names).encode()) > OUTBOX_BYTES // 4:
        raise MeatnoseError(f"The channels' names may take {OUTBOX_BYTES // 4} bytes in all.")
    return board


def _choose_protocol(
    board: Board, protocol: str | None, model: "Model | None", front_end: FrontEnd
) -> Board:
    if protocol:
        return with_protocol(board, protocol)
    suited = board_for_model(board, model.module.PROTOCOL, model.module.TIMING) if model else board
    if suited != board:
        front_end.note(f"The unit takes the model's protocol, {suited.protocol.name}.")
    return suited


def _check_fit(model: "Model", channels: Sequence[str], timing: Sequence[int]) -> None:
    if reason := describe_mismatch(model.module, channels, timing):
        raise MeatnoseError(f"Model {model.path} cannot run on this unit: {reason}.")


def _check_status(model: "Model", unit: str, running: Status | None, trial: bool) -> None:
    next_test, failure = (running.test + 1, running.failure) if running else (None, None)
    reason = trial_reason(model.module, unit, int(time.time() // _DAY_S), next_test, failure)
    if reason and not trial:
        own = model.card.units.get(unit)
        advice = "`meatnose calibrate` fits it to this unit as it is now."
        if reason in (CONTROL, MISSED):
            advice = "Record fresh specimens on it, and train or calibrate again."
        elif reason == "status":
            advice = " ".join([*(own or model.card).reasons[:1], "Its report.html says more."])
        raise MeatnoseError(
            f"Model {model.path} ({model.module.STATUS}) was not installed: "
            f"{TRIAL_REASONS[reason]}. {advice} With --trial it is installed, and every verdict "
            "says TRIAL."
        )


def _check_intact(entry: dict[str, str], survey: Survey) -> None:
    if not layout.is_intact(entry["folder"], survey.hashes):
        raise MeatnoseError(
            f"The unit's copy of model {entry['identity']} is damaged. Flash it with --model."
        )


def _identity(entry: dict[str, str] | None) -> str | None:
    return entry["identity"] if entry else None


def _confirm(port: str, unit: dict[str, Any], replaced: dict[str, Any] | None) -> Status:
    status = _status_after_restart(port)
    expected = unit["firmware"]["version"], _identity(unit["model"])
    if status and (status.firmware, status.model) == expected:
        return status
    failure = "The new version started without its model" if status else "The unit did not start"
    if replaced and replaced != unit and _take_back(port, replaced):
        raise MeatnoseError(
            f"{failure}, so the unit is back on the version that it had. "
            "The board may be short of memory for this model."
        )
    raise MeatnoseError(
        f"{failure}, or its port has changed. Switch it off and on, and run `meatnose doctor`."
    )


def _take_back(port: str, replaced: dict[str, Any]) -> bool:
    """A version that crashes restarts every few seconds, and a restart swallows a Ctrl-C."""
    for _ in range(_TAKE_BACK_ATTEMPTS):
        with suppress(LinkLostError), _stopped(port):
            switch_back(port, replaced)
            return True
        time.sleep(2 * _RESET_S)
    return False


def _status_after_restart(port: str) -> Status | None:
    deadline = time.monotonic() + RESTART_PATIENCE_S
    while time.monotonic() < deadline:
        # Native USB goes away with the reset, and its port comes back a moment later.
        time.sleep(_RESET_S)
        try:
            with connect(port) as unit:
                return unit.status()
        except NoFirmwareError:
            break
        except MeatnoseError:
            continue
    return None
