"""Board files: how a unit is wired, and the protocol that it runs."""

from meatnose.boards.board import Board
from meatnose.boards.files import (
    board_for_model,
    board_names,
    load_board,
    parse_board,
    with_protocol,
)
from meatnose.boards.playback import playback_board
from meatnose.boards.protocol import Phase, Protocol

__all__ = [
    "Board",
    "Phase",
    "Protocol",
    "board_for_model",
    "board_names",
    "load_board",
    "parse_board",
    "playback_board",
    "with_protocol",
]
