"""A littlefs in a file of the host's. Run as a program, it copies files in or out."""

import os
import sys

import vfs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

BLOCK_BYTES = 4096
PAGE_BYTES = 256
_BLOCK_COUNT, _BLOCK_SIZE, _ERASE = 4, 5, 6
_ERASED_PAGE = b"\xff" * PAGE_BYTES
_FOLDER = 0x4000


class Image:
    """A block device with MicroPython's extended interface."""

    def __init__(self, path: str) -> None:
        self._file: Any = open(path, "r+b")
        self._block_count = os.stat(path)[6] // BLOCK_BYTES

    def readblocks(self, block: int, buffer: "Any", offset: int = 0) -> None:
        self._file.seek(block * BLOCK_BYTES + offset)
        self._file.readinto(buffer)

    def writeblocks(self, block: int, buffer: "Any", offset: int = 0) -> None:
        self._file.seek(block * BLOCK_BYTES + offset)
        self._file.write(buffer)

    def erase(self, block: int, length: int = BLOCK_BYTES) -> None:
        self._file.seek(block * BLOCK_BYTES)
        for _ in range(length // PAGE_BYTES):
            self._file.write(_ERASED_PAGE)

    def ioctl(self, operation: int, argument: int) -> int:
        if operation == _BLOCK_COUNT:
            return self._block_count
        if operation == _BLOCK_SIZE:
            return BLOCK_BYTES
        if operation == _ERASE:
            self.erase(argument)
        return 0


def open_filesystem(image: "Any", first_boot_file: bytes = b"") -> "Any":
    """As a Pico does, this formats whatever it cannot mount. An ESP32 then writes a boot.py."""
    littlefs: Any = vfs.VfsLfs2
    try:
        return littlefs(image, progsize=PAGE_BYTES)
    except OSError:
        littlefs.mkfs(image, progsize=PAGE_BYTES)
    formatted = littlefs(image, progsize=PAGE_BYTES)
    if first_boot_file:
        with formatted.open("boot.py", "wb") as file:
            file.write(first_boot_file)
    return formatted


def _copy_tree(source: str, target: str) -> None:
    for entry in os.ilistdir(source):
        name = "/" + entry[0]
        if entry[0] in (".", ".."):
            continue
        if os.stat(source + name)[0] & _FOLDER:
            if entry[0] not in os.listdir(target):
                os.mkdir(target + name)
            _copy_tree(source + name, target + name)
        else:
            with open(source + name, "rb") as original, open(target + name, "wb") as copy:
                copy.write(original.read())


if __name__ == "__main__":
    _image, _direction, _folder = sys.argv[1:]
    vfs.mount(open_filesystem(Image(_image)), "/littlefs")
    if _direction == "in":
        _copy_tree(_folder, "/littlefs")
    else:
        _copy_tree("/littlefs", _folder)
