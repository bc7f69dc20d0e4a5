"""Runs on a board with stock MicroPython: `meatnose flash` sends it, then calls its functions."""

import binascii
import gc
import hashlib
import json
import os
import sys

import machine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FOLDER_MODE = 0x4000
_LARGEST = 10
_upload: "Any" = None
_reported_crc = 0


def report(key: str, value: object) -> None:
    """The checksum runs over all reports so far, so that a missing one shows too."""
    global _reported_crc
    text = json.dumps({key: value})
    _reported_crc = binascii.crc32(text.encode(), _reported_crc)
    print("\nmeatnose:%08x %s" % (_reported_crc, text))


def exists(path: str) -> bool:
    try:
        os.stat(path)
    except OSError:
        return False
    return True


def children(path: str) -> "list[str] | None":
    """What a folder holds. None for a file."""
    if not os.stat(path)[0] & _FOLDER_MODE:
        return None
    return [path + "/" + name for name in os.listdir(path)]


def report_hashes(path: str) -> None:
    """Of a file, or of all the files under a folder."""
    if not exists(path):
        return
    inside = children(path)
    if inside is not None:
        for child in inside:
            report_hashes(child)
        return
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        while piece := file.read(1024):
            digest.update(piece)
    report(path, binascii.hexlify(digest.digest()).decode())


def report_file(key: str, path: str) -> None:
    if exists(path):
        with open(path, "rb") as file:
            report(key, binascii.b2a_base64(file.read()).decode())


def report_board(unit_file: str, board_file: str) -> None:
    gc.collect()
    report("mpy", getattr(sys.implementation, "_mpy", 0))
    report("platform", sys.platform)
    report("machine", os.uname().machine)
    report("version", sys.version)
    report("release", os.uname().release)
    report("unit", binascii.hexlify(machine.unique_id()).decode())
    report("free_heap_bytes", gc.mem_free())
    report_file("unit_file", unit_file)
    try:
        with open(unit_file) as file:
            report_file("board_file", json.load(file)["board"]["folder"] + "/" + board_file)
    except (OSError, ValueError, KeyError, TypeError):
        pass  # The host judges the unit file.


def size(path: str) -> int:
    inside = children(path)
    return os.stat(path)[6] if inside is None else sum(size(child) for child in inside)


def report_sizes() -> None:
    """Of the largest few in the root, which may hold more names than the heap has room for."""
    largest: "list[tuple[int, str]]" = []
    for entry in os.ilistdir("/"):
        largest = sorted(largest + [(size("/" + entry[0]), "/" + entry[0])])[-_LARGEST:]
    report("sizes", {path: its_size for its_size, path in largest})


def report_answers(key: str, bus: "dict[str, int]", addresses: "list[int]") -> None:
    """Whether all of these I2C devices answer a read of their first register."""
    i2c = machine.I2C(bus["id"], sda=machine.Pin(bus["sda"]), scl=machine.Pin(bus["scl"]))
    try:
        for address in addresses:
            i2c.readfrom_mem(address, 0, 2)
    except OSError:
        return
    report(key, True)


def remove(path: str) -> None:
    inside = children(path)
    if inside is None:
        os.remove(path)
        return
    for child in inside:
        remove(child)
    os.rmdir(path)


def keep_only(folder: str, wanted: "list[str]") -> None:
    """What is not named by a hash is some other program's, and stays."""
    if exists(folder):
        for child in children(folder) or ():
            name = child[len(folder) + 1 :]
            if child not in wanted and len(name) == 12 and not name.strip("0123456789abcdef"):
                remove(child)


def remove_if_there(path: str) -> None:
    if exists(path):
        remove(path)


def begin(path: str) -> None:
    global _upload
    steps = path.split("/")
    for depth in range(2, len(steps)):
        folder = "/".join(steps[:depth])
        if not exists(folder):
            os.mkdir(folder)
    _upload = open(path, "wb")


def write(base64: bytes) -> None:
    _upload.write(binascii.a2b_base64(base64))


def finish() -> None:
    _upload.close()


def rehearse(
    unit_file: str, channels: "list[str]", timing: "list[int]", reserve_bytes: int
) -> None:
    """Load what a unit file names, as main.py will, and report what would go wrong."""
    with open(unit_file) as file:
        unit = json.load(file)
    try:
        problem = _first_problem(unit, channels, timing, reserve_bytes)
    except MemoryError:
        problem = "memory"
    report("problem", problem)


def _first_problem(
    unit: "dict[str, Any]", channels: "list[str]", timing: "list[int]", reserve_bytes: int
) -> "str | None":
    model = None
    gc.collect()
    if unit["model"]:
        sys.path.insert(0, unit["model"]["folder"])
        try:
            model = __import__("model")
        except (ImportError, OSError, ValueError):
            return "load"
    sys.path.insert(0, unit["firmware"]["folder"])
    from meatnose_firmware.rehearsal import first_problem

    return first_problem(model, channels, timing, reserve_bytes)
