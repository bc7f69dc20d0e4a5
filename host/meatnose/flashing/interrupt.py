"""Stops a program that is not ours, and runs one script before its watchdog can bite.

mpremote will not do here. It sends one Ctrl-C, and may then wait for ever.
"""

import re
import time

import serial

from meatnose.flashing.mpremote import link_lost, with_checksum
from meatnose.link.connection import LinkLostError
from meatnose.link.ports import close_port, describe_failure, open_port, read_until

# Long enough for an ESP32 DevKit that restarts when its port is opened.
PATIENCE_S = 8.0
_RETRY_S = 0.25
_CTRL_C, _ENTER_RAW_REPL, _RUN = b"\r\x03", b"\r\x01", b"\x04"
_RAW_PROMPT = b"raw REPL; CTRL-B to exit\r\n>"
# An ESP32 buffers 260 bytes of input.
_PIECE_BYTES = 128
_PIECE_S = 0.02


def interrupt_and_run(name: str, script: str) -> str:
    """What the script prints. No soft reset comes first, since that would run boot.py."""
    port = open_port(name)
    try:
        _reach_prompt(port, name)
        sent = with_checksum(script.encode()) + _RUN
        for at in range(0, len(sent), _PIECE_BYTES):
            port.write(sent[at : at + _PIECE_BYTES])
            time.sleep(_PIECE_S)
        heard = b"".join(read_until(port, b"\x04>", PATIENCE_S))
    except OSError as error:
        raise link_lost(name, f"it {describe_failure(error)}") from None
    finally:
        close_port(port)
    if not (answer := re.search(rb"(?s)OK(.*?)\x04(.*?)\x04>", heard)):
        raise link_lost(name, "it stopped answering")
    printed, traceback = (part.decode(errors="replace").strip() for part in answer.groups())
    if traceback:
        raise link_lost(name, traceback.splitlines()[-1])
    return printed


def _reach_prompt(port: serial.Serial, name: str) -> None:
    heard = b""
    deadline = time.monotonic() + PATIENCE_S
    while time.monotonic() < deadline:
        port.write(_CTRL_C)
        time.sleep(_PIECE_S)
        port.write(_ENTER_RAW_REPL)
        heard = heard[-len(_RAW_PROMPT) :] + b"".join(read_until(port, _RAW_PROMPT, _RETRY_S))
        if _RAW_PROMPT in heard:
            return
    cause = (
        "runs a program that ignores Ctrl-C, or one that is not MicroPython's"
        if heard
        else "does not answer. Check the cable, and that the board has MicroPython. If it has, a "
        "program on it ignores Ctrl-C"
    )
    raise LinkLostError(
        f"The board on {name} {cause}. Nothing on it was changed. To get past such a program the "
        "board must be erased, which deletes all its files: on a Pico, copy Raspberry Pi's "
        "flash_nuke.uf2 to it in BOOTSEL mode; on an ESP32, run `esptool erase-flash`. Then "
        "install MicroPython again."
    )
