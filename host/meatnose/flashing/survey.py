"""What a board is and what it holds, asked through its REPL."""

import json
import re
from base64 import b64decode
from dataclasses import dataclass

from meatnose.boards import Board, board_names, load_board, parse_board
from meatnose.boards.chips import share_wiring
from meatnose.errors import MeatnoseError
from meatnose.files.versions import Document, NewerFormatError, StoredFormat
from meatnose.flashing.mpremote import call, group_into_steps, run_on_board
from meatnose.image import layout
from meatnose.image.compiler import Target

UNIT_FORMAT = StoredFormat("format")


@dataclass(frozen=True)
class Survey:
    unit: str
    chip: str
    micropython: str
    release: tuple[int, ...]  # of MicroPython, such as (1, 25)
    target: Target
    free_heap_bytes: int
    hashes: dict[str, str]  # of the start files and the parts, by path
    sizes: dict[str, int]  # in bytes, of each file and folder in the root
    # The unit file, as the firmware that is there reads it. None on a blank board.
    stored: Document | None
    installed: Document | None  # the same, in this release's terms
    board: Board | None


def survey_board(port: str) -> Survey:
    calls = [call("report_board", layout.UNIT_FILE, layout.BOARD_FILE)]
    calls += [call("report_sizes")]
    calls += [call("report_hashes", path) for path in (layout.PARTS_FOLDER, *layout.START_FILES)]
    reports = run_on_board(port, group_into_steps(calls))
    stored = _document(reports.get("unit_file", ""))
    board = _document(reports.get("board_file", ""))
    return Survey(
        unit=reports["unit"],
        chip=_chip(reports["platform"], reports["machine"]),
        micropython=f"{reports['version']}; {reports['machine']}",
        release=tuple(map(int, reports["release"].split(".")[:2])),
        target=Target.reported(reports["mpy"]),
        free_heap_bytes=reports["free_heap_bytes"],
        hashes={key: value for key, value in reports.items() if key.startswith("/")},
        sizes=reports["sizes"],
        stored=stored,
        installed=stored and UNIT_FORMAT.upgrade(stored, f"This unit's {layout.UNIT_FILE}"),
        board=_board(board) if board else None,
    )


def recognise_board(port: str, chip: str) -> Board:
    """The built-in board whose converters all answer. No other wiring shows on the bus."""
    boards = [board for board in map(load_board, board_names()) if share_wiring(board.chip, chip)]
    calls = [
        call("report_answers", board.name, board.unit_config()["i2c"], addresses)
        for board in boards
        if (addresses := sorted({each.address for each in board.channels if each.address}))
    ]
    answered = run_on_board(port, group_into_steps(calls)) if calls else {}
    recognised = [board for board in boards if board.name in answered]
    if len(recognised) != 1:
        names = " or ".join(board.name for board in boards)
        raise MeatnoseError(
            f"This {chip} does not know its wiring yet. Give --board with the path of a board "
            f"file{f', or {names}' if names else ''}."
        )
    return recognised[0]


def _chip(platform: str, machine: str) -> str:
    """From a text such as "Raspberry Pi Pico W with RP2040" or "Atom with ESP32-S3-FN8"."""
    board, _, processor = machine.lower().rpartition(" with ")
    if platform == "rp2":
        return processor[: len("rp2040")] + ("-w" if re.search(r"pico ?2? w$", board) else "")
    if esp32 := re.match(r"esp32-?([a-z]\d+)?", processor):
        # The D and U of the first ESP32's packages name no other chip.
        return f"esp32-{esp32[1]}" if esp32[1] and esp32[1][0] not in "du" else "esp32"
    return processor


def _document(base64: str) -> Document | None:
    """None if the file is missing, damaged or some other program's."""
    try:
        document = json.loads(b64decode(base64))
    except ValueError:
        return None
    return document if isinstance(document, dict) and "format" in document else None


def _board(document: Document) -> Board | None:
    """None if it is damaged, which flashing mends. A later release's is not damaged."""
    try:
        return parse_board(document, f"This unit's {layout.BOARD_FILE}")
    except NewerFormatError:
        raise
    except MeatnoseError:
        return None
