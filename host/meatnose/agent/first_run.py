"""A guided check of a newly built unit, and a report of it for those who cannot see the unit."""

import json
import platform
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import datetime
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np

from meatnose.agent.doctor import Checkup, examine_port
from meatnose.agent.events import measuring, pass_on
from meatnose.agent.levels import millivolts
from meatnose.boards import Board
from meatnose.boards.board import HEATER
from meatnose.errors import MeatnoseError
from meatnose.files.durable import write_atomically
from meatnose.flashing import mpremote
from meatnose.flashing.survey import survey_board
from meatnose.front_end import FrontEnd, Question
from meatnose.image.layout import UNIT_FILE
from meatnose.link.connection import Connection, connect
from meatnose.link.lines import encode
from meatnose.link.ports import close_port, open_port, read_until
from meatnose.link.status import RUNNING_STATES, Status

# The unit takes a frame a second.
RESPONSE_FRAMES = 90
BUTTON_PATIENCE_S = 20  # under the silence that ends a run of mpremote
LISTENING_S = 10.0
_BASELINE_FRAMES = 10
_MOST_BASELINE_FRAMES = 180
_RISE_SHARE = 0.05
_RISE_COUNTS = 40
_SWITCHINGS, _ON_MS = 3, 800
_CONSOLE_BYTES = 8192
_PARTS = Path(__file__).parent / "on_board" / "parts.py"
_LIBRARIES = ("meatnose", "mpremote", "mpy-cross", "pyserial")


@dataclass(frozen=True)
class Step:
    part: str
    passed: bool
    finding: str


@dataclass
class FirstRun:
    checkup: Checkup = field(default_factory=Checkup)
    steps: list[Step] = field(default_factory=list)
    board: dict[str, Any] = field(default_factory=dict)
    console: str | None = None  # what a unit printed that did not answer
    finished: bool = False


def check_first_run(port: str, set_clock: bool, report: Path, front_end: FrontEnd) -> FirstRun:
    """The report is written however the check ends. A step that fails is also a problem."""
    if report.exists():
        raise MeatnoseError(f"{report} exists already. Give another name with --report.")
    run = FirstRun()
    # Before anyone has spent minutes on answers that could not be kept.
    _write_report(report, run)
    try:
        _check(port, set_clock, run, front_end)
    except MeatnoseError as error:
        run.checkup.problems.append(str(error))
    finally:
        for step in run.steps:
            (run.checkup.remarks if step.passed else run.checkup.problems).append(step.finding)
        _write_report(report, run)
        front_end.note(f"The report is in {report}. Attach it to a bug report.")
    return run


def _check(port: str, set_clock: bool, run: FirstRun, front_end: FrontEnd) -> None:
    try:
        run.checkup = examine_port(port, set_clock, front_end)
    finally:
        if not run.checkup.status:
            run.console = _listen(port)
    if not (status := run.checkup.status):
        return
    if status.state in RUNNING_STATES:
        raise MeatnoseError("The unit is busy with a test. Let it finish.")
    with connect(port) as unit:
        run.steps += _check_sensors(unit, status, front_end)
    if screen := next((d for d in run.checkup.devices if d.part in ("ssd1306", "sh1106")), None):
        run.steps.append(_check_screen(screen.part, front_end))

    front_end.note("The firmware stops now, and starts again at the end.")
    uses_bootsel = False
    try:
        survey = survey_board(port)
        run.board = {
            "micropython": survey.micropython,
            "target": asdict(survey.target),
            "free_heap_bytes": survey.free_heap_bytes,
            "file": survey.board and survey.board.model_dump(),
        }
        if not survey.board:
            raise MeatnoseError("The unit's board file is damaged. Run `meatnose flash --board`.")
        uses_bootsel = survey.board.button_pin is None
        for name, pin in (survey.board.outputs | survey.board.signals).items():
            run.steps.append(_check_output(port, survey.board, name, pin, front_end))
        run.steps.append(_check_button(port, survey.board, front_end))
    finally:
        mpremote.restart(port, await_bootsel=uses_bootsel)
    run.finished = True


def _check_sensors(unit: Connection, status: Status, front_end: FrontEnd) -> Iterator[Step]:
    front_end.note("Keep the sensors in clean air for a moment.")
    with unit.watching():
        frames = _frames(unit, front_end)
        # A sensor that has just been switched on climbs by itself.
        recent: deque[list[int]] = deque(maxlen=_BASELINE_FRAMES)
        for _, frame in zip(range(_MOST_BASELINE_FRAMES), frames, strict=False):
            recent.append(frame)
            if len(recent) == _BASELINE_FRAMES and not _has_risen(recent[0], frame, 0.2).any():
                break
    if not recent:
        yield Step("sensors", False, "The sensors were not tried, since no converter answers.")
        return
    baseline = peak = np.max(recent, axis=0)
    _answer(
        front_end, "Wet a tissue with alcohol. Press Enter, and then hold it close to each sensor"
    )
    unit.discard_events()
    with unit.watching(), measuring(front_end, status.channels, RESPONSE_FRAMES):
        # The firmware ignores this field. A simulator overhears it, and holds the tissue up.
        unit.request("watch", on=True, tissue=True)
        recent = deque([baseline.tolist()] * 3, maxlen=3)
        for _, frame in zip(range(RESPONSE_FRAMES), _frames(unit, front_end), strict=False):
            recent.append(frame)
            # One spike is no response.
            peak = np.maximum(peak, np.min(recent, axis=0))
            if _has_risen(baseline, peak).all():
                break
    front_end.note("Take the tissue away.")
    for number, name in enumerate(status.channels):
        sensor = f"Sensor {number + 1} ({name})"
        span = f"from {millivolts(baseline[number]):.0f} to {millivolts(peak[number]):.0f} mV"
        if _has_risen(baseline, peak)[number]:
            yield Step(name, True, f"{sensor} rose {span}.")
        else:
            yield Step(
                name,
                False,
                f"{sensor} did not respond: it went {span}. Check that it is warm, and that its "
                "wire is on the module's AO pin and not on DO.",
            )


def _has_risen(before: Any, after: Any, strictness: float = 1) -> Any:
    return np.subtract(after, before) > strictness * (_RISE_SHARE * np.array(before) + _RISE_COUNTS)


def _frames(unit: Connection, front_end: FrontEnd) -> Iterator[list[int]]:
    while line := unit.next_event(4):
        pass_on(line, front_end)
        if line.kind == "frame":
            yield line.fields["counts"]


def _check_screen(part: str, front_end: FrontEnd) -> Step:
    if _confirms(
        front_end, "Does the screen show clean text, with no stray dots or shifted columns?"
    ):
        return Step("screen", True, "The screen is clean.")
    other = "sh1106" if part == "ssd1306" else "ssd1306"
    return Step(
        "screen",
        False,
        f'The screen is not clean. The two kinds are sold as each other: try part = "{other}" '
        "under [screen] in the board file.",
    )


def _check_output(port: str, board: Board, name: str, pin: int, front_end: FrontEnd) -> Step:
    part = {HEATER: "heaters' supply", "led": "LED"}.get(name, name.replace("_", " "))
    if name not in board.outputs and name in ("red", "yellow", "green"):
        part += " LED"
    _answer(front_end, f"Watch the {part}, and press Enter")
    _on_board(port, "switch", pin, int(name not in board.active_low), _SWITCHINGS, _ON_MS)
    if _confirms(
        front_end, f"Did the {part}, and nothing else, go on {_SWITCHINGS} times and stay off?"
    ):
        return Step(name, True, f"The {part} switches.")
    remedy = (
        "and its supply. If it is on when it should be off, change active_low in the board file"
        if name in board.outputs
        else "and which way round it is"
    )
    return Step(name, False, f"The {part} does not switch. Check its wire to pin {pin}, {remedy}.")


def _check_button(port: str, board: Board, front_end: FrontEnd) -> Step:
    button = "button" if board.button is not None else "BOOT button"
    # The board needs a moment before it watches the button, and would miss an earlier press.
    _answer(front_end, f"Press Enter, count to five, and then press the unit's {button} once")
    cue = encode(0, "awaiting", {}).decode()
    seen = _on_board(port, "await_press", UNIT_FILE, 1000 * BUTTON_PATIENCE_S, cue)
    if seen == "pressed":
        return Step("button", True, f"The {button} works.")
    how = "no press was seen" if seen == "never down" else "it seems to be held down all the time"
    finding = f"The {button} does not work: {how}."
    if board.button is not None:
        finding += (
            f" It must join pin {board.button} to ground. Of a button with four legs, use two "
            "that are diagonally opposite."
        )
    return Step("button", False, finding)


def _on_board(port: str, function: str, *arguments: object) -> Any:
    steps = [_PARTS.read_text("utf-8"), f"report('result', {mpremote.call(function, *arguments)})"]
    return mpremote.run_on_board(port, steps)["result"]


def _answer(front_end: FrontEnd, question: str) -> str:
    answer = front_end.ask(Question(question))
    if answer is None:
        raise MeatnoseError("There is no one to answer the prompts, so the check has stopped.")
    return answer


def _confirms(front_end: FrontEnd, question: str) -> bool:
    while (answer := _answer(front_end, f"{question} y or n")) not in ("y", "yes", "n", "no"):
        pass
    return answer.startswith("y")


def _listen(name: str) -> str:
    """A firmware that crashes prints why at each restart, which takes a native USB port away."""
    heard = b""
    deadline = time.monotonic() + LISTENING_S
    while time.monotonic() < deadline:
        with suppress(MeatnoseError, OSError):
            port = open_port(name)
            try:
                for piece in read_until(port, None, deadline - time.monotonic()):
                    heard += piece
            finally:
                close_port(port)
        time.sleep(0.1)
    return heard[-_CONSOLE_BYTES:].decode(errors="replace")


def _write_report(path: Path, run: FirstRun) -> None:
    report = {
        "format": 1,
        "written": datetime.now().astimezone().isoformat(timespec="seconds"),
        "finished": run.finished,
        "computer": {"system": platform.platform(), "python": platform.python_version()}
        | {name: metadata.version(name) for name in _LIBRARIES},
        "steps": [asdict(step) for step in run.steps],
        "doctor": run.checkup.for_json(),
        "board": run.board,
        "console": run.console,
    }
    write_atomically(path, json.dumps(report, indent=2).encode() + b"\n")
