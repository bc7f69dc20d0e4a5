"""Runs on a board that holds another program. Keep it short: a watchdog may be running."""

import os

_FOLDER_MODE = 0x4000


def is_others(path: str, mark: "bytes | None", replaceable: "tuple[bytes, ...]") -> bool:
    """Ours is a file with the mark near its start or, where there is no mark, a folder."""
    is_folder = bool(os.stat(path)[0] & _FOLDER_MODE)
    if mark is None:
        return not is_folder
    if is_folder:
        return True
    with open(path, "rb") as file:
        start = file.read(2048)
    return mark not in start and start not in replaceable


def set_aside(
    marks: "dict[str, bytes | None]", replaceable: "tuple[bytes, ...]"
) -> "dict[str, str]":
    """Give whatever has one of our paths, but is not ours, a name that nothing has."""
    names = ["/" + name for name in os.listdir("/")]
    moved = {}
    for path, mark in marks.items():
        if path in names and is_others(path, mark, replaceable):
            kept, number = path + ".old", 1
            while kept in names:
                number += 1
                kept = "%s.old%d" % (path, number)
            os.rename(path, kept)
            moved[path] = kept
    return moved
