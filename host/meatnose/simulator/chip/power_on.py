"""What a board does from power-on: boot.py, main.py, the REPL, and again after a soft reset."""

import gc
import os
import struct

import vfs

from . import host, world

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# It keeps two areas of the heap apart, and is too large to land in an earlier hole.
_WALL_BYTES = 4096
# From ports/esp32/modules/inisetup.py.
_ESP32_BOOT_FILE = b"""# This file is executed on every boot (including wake-boot from deepsleep)
#import esp
#esp.osdebug(None)
#import webrepl
#webrepl.start()
"""


def run() -> None:
    # The other modules wire themselves up as they are imported, from what the host says here.
    host.listen()
    reserved = [(_reserve(area), _reserve(_WALL_BYTES)) for area in world.heap_areas]
    from . import clock, console, flash, modules, pins, repl, storage

    image = flash.Flash(world.flash_path)
    vfs.umount("/")
    modules.reset()
    first_boot_file = _ESP32_BOOT_FILE if modules.PLATFORM == "esp32" else b""
    vfs.mount(storage.open_filesystem(image, first_boot_file), "/")
    # The firmware gets the board's areas of heap, and none of what the fakes left over.
    ballast = _fill_heap()
    for area, _wall in reserved:
        area.clear()
    gc.collect()
    host.fakes_heap_bytes = gc.mem_alloc()

    while not host.is_gone:
        os.chdir("/")
        names: dict[str, Any] = {"__name__": "__main__"}
        try:
            repl.run_file("boot.py", names)
            if not repl.is_raw:
                _run_main(repl, names)
            repl.serve(names)
        except SystemExit:
            names.clear()
            clock.cancel_callbacks()
            pins.forget_handlers()
            modules.reset()
            gc.collect()
            console.write(b"MPY: soft reboot\r\n")
            host.report["soft_resets"] = host.report.get("soft_resets", 0) + 1
            clock.advance(10_000)
    del ballast


def _reserve(size: int) -> "list[None]":
    return [None] * (size // struct.calcsize("P"))


def _fill_heap() -> object:
    gc.collect()
    ballast: object = None
    size = gc.mem_free()
    while True:
        try:
            while True:
                ballast = (ballast, bytearray(size) if size else None)
        except MemoryError:
            if not size:
                return ballast
            size //= 8


def _run_main(repl: "Any", names: "dict[str, Any]") -> None:
    host.report["in_main"] = True
    try:
        repl.run_file("main.py", names)
    finally:
        host.report["in_main"] = False
