"""Finds and reads board files."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from meatnose import resources
from meatnose.boards.board import Board, misplaced
from meatnose.boards.protocol import BUILT_IN
from meatnose.errors import MeatnoseError
from meatnose.files.versions import StoredFormat

# Also of the copies that a unit and a simulator's state keep, where every default is spelt out.
FORMAT = StoredFormat("format")

_LARGEST_FILE_BYTES = 64 * 1024
_PLAINER = {"missing": "is missing", "extra_forbidden": "is not a key of a board file"}


def board_names() -> list[str]:
    """The boards that come with meatnose."""
    return sorted(path.stem for path in resources.BOARDS.glob("*.toml"))


def load_board(name_or_path: str | Path) -> Board:
    """A board that comes with meatnose, by its name, or the user's own, by its path."""
    is_bundled = name_or_path in board_names()
    path = resources.BOARDS / f"{name_or_path}.toml" if is_bundled else Path(name_or_path)
    return parse_board({"name": path.stem} | _read(path), f"Board file {path}")


def parse_board(document: Mapping[str, Any], place: str) -> Board:
    """A board as this release or an earlier one stored it."""
    try:
        return Board.model_validate(FORMAT.upgrade(document, place))
    except ValidationError as error:
        raise MeatnoseError(f"{place}: {describe(error)}.") from None


def with_protocol(board: Board, name: str) -> Board:
    """The same wiring, under a built-in protocol."""
    return parse_board(board.model_dump() | {"protocol": name}, f"The board {board.name}")


def board_for_model(board: Board, protocol: str | None, timing: Sequence[int]) -> Board:
    """The same wiring runs `quick` or its long protocol, whichever the model was trained under."""
    for long in BUILT_IN.values():
        pair = (long, long.quickened())
        for each in pair if board.protocol in pair else ():
            if (each.name, each.timing[:3]) == (protocol, tuple(timing[:3])):
                return board.model_copy(update={"protocol": each})
    return board


def describe(error: ValidationError) -> str:
    """Every problem, each with the key that it concerns."""
    return "; ".join(map(_describe_one, error.errors()))


def _read(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > _LARGEST_FILE_BYTES:
            raise MeatnoseError(
                f"{path} is not a board file: it is over {_LARGEST_FILE_BYTES // 1024} kB."
            )
        text = path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise MeatnoseError(
            f"There is no board {path}. Give a file's path or one of {', '.join(board_names())}."
        ) from None
    except OSError as error:
        raise MeatnoseError(f"Cannot read board file {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise MeatnoseError(f"Board file {path} is not UTF-8 text; save it as UTF-8.") from None
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        # Quoting the line shows what cannot be seen, such as a no-break space from a web page.
        place = re.search(r"at line (\d+)", str(error))
        line = ", in " + repr(text.split("\n")[int(place[1]) - 1][:100]) if place else ""
        raise MeatnoseError(f"Board file {path} is not valid TOML: {error}{line}.") from None


def _describe_one(error: ErrorDetails) -> str:
    # Entries of a list count from 1, as channels do on the screen.
    key = ".".join(str(step + 1 if isinstance(step, int) else step) for step in error["loc"])
    if error["type"] == "extra_forbidden" and error["loc"][-1] in Board.model_fields:
        return misplaced(key)
    if error["type"] in _PLAINER:
        return f"{key} {_PLAINER[error['type']]}"
    message = error["msg"].removeprefix("Value error, ")
    if message.startswith("Input should"):
        message += f", not {error['input']!r:.60}"
    return f"{key}: {message}" if key else message
