"""The files on a unit. docs/link.md describes them."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any

from meatnose import resources
from meatnose.boards import Board, board_for_model
from meatnose.files.durable import write_scratch
from meatnose.image import build
from meatnose.image.compiler import Target

if TYPE_CHECKING:
    from meatnose.model import Model

FORMAT = 1
UNIT_FILE = "/unit.json"
PARTS_FOLDER = "/parts"
BOARD_FILE = "board.json"
# A file that is in use is uploaded with this after its name, and then renamed.
DRAFT = ".new"
# main.py comes last, so that a blank board stays blank until it is whole.
START_FILES = ("/boot.py", "/main.py")


@dataclass(frozen=True)
class Part:
    """Files that belong together. Their folder is named by their hash, so it is never edited."""

    files: Mapping[str, bytes]

    @property
    def folder(self) -> str:
        return _folder(hashes(self.files))

    @property
    def paths(self) -> dict[str, bytes]:
        return {f"{self.folder}/{name}": content for name, content in self.files.items()}


def hashes(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}


def is_intact(folder: str, hashes_by_path: Mapping[str, str]) -> bool:
    """Whether a part's folder on a unit holds just what its name promises."""
    prefix = f"{folder}/"
    inside = {path: each for path, each in hashes_by_path.items() if path.startswith(prefix)}
    return _folder({path.removeprefix(prefix): each for path, each in inside.items()}) == folder


def start_files() -> dict[str, bytes]:
    folder = resources.FIRMWARE_START_FILES
    return {path: _source(folder / path[1:]).encode() for path in START_FILES}


def firmware_version() -> str:
    """The release, and a hash of the sources that tells builds of one release apart."""
    sources = {name: text.encode() for name, text in build.firmware_sources().items()}
    return f"{metadata.version('meatnose')}+{_digest(hashes(sources | start_files()))[:8]}"


def firmware_part(target: Target) -> Part:
    return Part(build.firmware_files(target))


def model_part(model: "Model", target: Target) -> Part:
    return Part(build.model_files(model, target))


def board_part(board: Board) -> Part:
    return Part({BOARD_FILE: board.model_dump_json().encode()})


def model_entry(model: "Model", part: Part) -> dict[str, str]:
    return {"identity": model.module.IDENTITY, "folder": part.folder}


def unit_file(
    firmware: Part,
    board: Board,
    model: dict[str, str] | None,
    previous_model: dict[str, str] | None = None,
) -> dict[str, Any]:
    """The contents of the one file that says what a unit runs."""
    return {
        "format": FORMAT,
        "firmware": {"version": firmware_version(), "folder": firmware.folder},
        "board": {"folder": board_part(board).folder},
        "config": board.unit_config(),
        "model": model,
        "previous_model": previous_model,
        "rolled_back": False,
    }


def encode_unit_file(unit: dict[str, Any]) -> bytes:
    # MicroPython does not join escaped surrogate pairs, so text is stored as UTF-8.
    return json.dumps(unit, ensure_ascii=False, separators=(",", ":")).encode()


def provision(root: Path, board: Board, model: "Model | None", target: Target) -> None:
    """Write the files that `flash` would install straight into a folder."""
    if model:
        board = board_for_model(board, model.module.PROTOCOL, model.module.TIMING)
    firmware = firmware_part(target)
    files, entry = firmware.paths | board_part(board).paths, None
    if model:
        part = model_part(model, target)
        files, entry = files | part.paths, model_entry(model, part)
    files[UNIT_FILE] = encode_unit_file(unit_file(firmware, board, entry))
    for name, content in (files | start_files()).items():
        path = root / name.lstrip("/")
        path.parent.mkdir(parents=True, exist_ok=True)
        write_scratch(path, content)


def _source(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _folder(file_hashes: Mapping[str, str]) -> str:
    return f"{PARTS_FOLDER}/{_digest(file_hashes)[:12]}"


def _digest(file_hashes: Mapping[str, str]) -> str:
    return hashlib.sha256(json.dumps(file_hashes, sort_keys=True).encode()).hexdigest()
