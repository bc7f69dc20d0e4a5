"""What a board held before meatnose: its owner's program, and files that take its room."""

import ast
import re
from collections.abc import Mapping
from pathlib import Path

from meatnose.flashing.interrupt import interrupt_and_run
from meatnose.flashing.mpremote import call, run_on_board
from meatnose.image import layout
from meatnose_firmware.log import format as log_format

_ASIDE = Path(__file__).parent / "on_board" / "aside.py"
# What every release has written near the start of each of these files.
_MARKS = dict.fromkeys(layout.START_FILES, layout.UNIT_FILE.encode()) | {
    layout.UNIT_FILE: b'"format"'
}
_FOLDERS = (layout.PARTS_FOLDER, log_format.FOLDER.rstrip("/"))
_OURS = (*_MARKS, *_FOLDERS)
# MicroPython writes this boot.py when it formats an ESP32 (ports/esp32/modules/inisetup.py).
_STOCK_BOOT_FILE = (
    b"# This file is executed on every boot (including wake-boot from deepsleep)\n"
    b"#import esp\n#esp.osdebug(None)\n#import webrepl\n#webrepl.start()\n"
)
_WORTH_NAMING_BYTES = 16 * 1024


def set_program_aside(port: str) -> dict[str, str]:
    """Rename the files of another program, without running it again. Returns their new paths."""
    drafts = {path + layout.DRAFT: mark for path, mark in _MARKS.items()}
    # A power cut leaves a draft of ours empty.
    moving = call("set_aside", _MARKS | drafts | dict.fromkeys(_FOLDERS), (b"", _STOCK_BOOT_FILE))
    script = f"{_shortened(_ASIDE)}\nprint({moving})\n"
    return dict(re.findall(r"'(/[\w.]+)': '(/[\w.]+)'", interrupt_and_run(port, script)))


def _shortened(module: Path) -> str:
    """Without docstrings and annotations, since the owner's watchdog runs while it is sent."""
    tree = ast.parse(module.read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.FunctionDef) and ast.get_docstring(node):
            del node.body[0]
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
    return ast.unparse(tree).replace("    ", " ")


def put_program_back(port: str, moved: Mapping[str, str]) -> None:
    run_on_board(port, ["\n".join(call("os.rename", kept, path) for path, kept in moved.items())])


def describe_others_files(port: str, sizes: Mapping[str, int]) -> str | None:
    """The large files and folders that are not meatnose's, and how to move them off the board."""
    large = [path for path in sizes if path not in _OURS and sizes[path] >= _WORTH_NAMING_BYTES]
    if not large:
        return None
    large.sort(key=lambda path: -sizes[path])
    listed = ", ".join(f"{path[1:]} ({sizes[path] // 1024:,} kB)" for path in large)
    return (
        f"Files that are not meatnose's take its room: {listed}. Copy each to this computer with "
        f"`mpremote connect {port} cp -r :NAME .`, and then remove it with "
        f"`mpremote connect {port} rm -r :NAME`."
    )
