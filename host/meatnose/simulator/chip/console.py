"""The console: native USB on all but an ESP32, and a UART on all but a Pico."""

import io
import select

from micropython import const

from . import clock, host, world

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CTRL_C = const(3)
_USB_FIFO_BYTES = const(256)
_USB_STALL_US = const(500_000)
_UART_FIFO_BYTES = const(128)
_UART_BYTE_US = const(87)
_CALL_US = const(5)
_UART_FIFO_REGISTER = 0x60000000
# A C3's USB Serial/JTAG controller holds one packet, however short, until the host takes it.
_JTAG_PACKET_BYTES = const(64)
_JTAG_PACKET_US = const(1000)
_JTAG_STALL_US = const(200_000)
_JTAG_ROOM_REGISTER = 0x60043004
_JTAG_ROOM_BIT = const(2)

_CHIP = world.config["chip"]
_IS_PICO = _CHIP.startswith("rp")
_HAS_USB = _CHIP != "esp32"
# The register with the number of the host's latest frame, and that number's lowest bit.
_FRAME_REGISTER, _FRAME_SHIFT = {"esp32-s3": (0x60080808, 8), "esp32-c3": (0x60043024, 0)}.get(
    _CHIP, (0x50110048, 0)
)

_interrupt_byte = -1
_read_count = 0
_scanned_count = 0
_stalled_bytes = 0
_usb_had_host = not world.usb_suspended
_jtag_is_unread = False
_jtag_waits = False
_jtag_taken = clock.Deadline()
_usb_frame = 0
_uart_empty = clock.Deadline()


def kbd_intr(byte: int) -> None:
    global _interrupt_byte
    _interrupt_byte = byte


def read_byte() -> int:
    global _read_count, _scanned_count
    while not host.received:
        clock.idle()
    byte = host.received[_read_count]
    _read_count += 1
    if _read_count == len(host.received):
        host.received, _read_count, _scanned_count = b"", 0, 0
    return byte


def write(data: "Any", start: int = 0, count: int = -1) -> int:
    if isinstance(data, str):
        data = data.encode()
    end = len(data) if count < 0 else min(len(data), start + count)
    on_usb = _HAS_USB
    for index in range(start, end):
        if _CHIP != "esp32-c3":
            on_usb = on_usb and _wait_for_usb()
        elif (index - start) % _JTAG_PACKET_BYTES == 0:
            on_usb = on_usb and _wait_for_jtag()
        if not _IS_PICO:
            _wait_for_uart()
        if on_usb or world.host_on_uart or not _HAS_USB:
            _deliver(data[index])
    return end - start


def _deliver(byte: int) -> None:
    if host.output_length == len(host.output):
        clock.pause()
    host.output[host.output_length] = byte
    host.output_length += 1


def write_register(address: int, value: int) -> None:
    """A byte that finds the UART's FIFO full is lost."""
    if _IS_PICO or not _HAS_USB or address != _UART_FIFO_REGISTER:
        raise ValueError("the simulator has no register at 0x%x" % address)
    if not _uart_is_full():
        _wait_for_uart()
        if world.host_on_uart:
            _deliver(value)


def read_register(address: int) -> int:
    global _usb_frame
    if _CHIP == "esp32-c3" and address == _JTAG_ROOM_REGISTER:
        return _JTAG_ROOM_BIT if _jtag_has_room() else 0
    if not _HAS_USB or address != _FRAME_REGISTER:
        raise ValueError("the simulator has no register at 0x%x" % address)
    if not world.usb_suspended:
        _usb_frame = (world.ticks_ms + clock.now_us // 1000) & 0x7FF
    return _usb_frame << _FRAME_SHIFT


def _uart_is_full() -> bool:
    return _uart_empty.at_us - clock.now_us > _UART_FIFO_BYTES * _UART_BYTE_US


def _wait_for_uart() -> None:
    """With its FIFO full, MicroPython sleeps until the next tick (ports/esp32/uart.c)."""
    while _uart_is_full():
        clock.advance(clock.until_tick_us(1))
    _uart_empty.at_us = max(_uart_empty.at_us, clock.now_us) + _UART_BYTE_US


def _host_reads_usb() -> bool:
    return not (world.host_stalled or world.usb_suspended)


def _jtag_has_room() -> bool:
    return not _jtag_is_unread and clock.now_us >= _jtag_taken.at_us


def _wait_for_jtag() -> bool:
    """False if the rest of the write is dropped.

    MicroPython spins for room only if its last packet found some (ports/esp32/usb_serial_jtag.c).
    """
    global _jtag_is_unread, _jtag_waits
    if _jtag_waits and not _jtag_has_room():
        clock.advance(_JTAG_STALL_US if _jtag_is_unread else _jtag_taken.at_us - clock.now_us)
    _jtag_waits = _jtag_has_room()
    if _jtag_waits:
        _jtag_is_unread = not _host_reads_usb()
        _jtag_taken.at_us = clock.now_us + _JTAG_PACKET_US
    return _jtag_waits


def _wait_for_usb() -> bool:
    """False if the rest of the write is dropped."""
    global _stalled_bytes
    if _host_reads_usb():
        return True
    if not _usb_had_host:
        return False
    waited_us = 0
    while _stalled_bytes >= _USB_FIFO_BYTES:
        # On a suspended bus MicroPython 1.25 waits for ever (shared/tinyusb/mp_usbd_cdc.c).
        if world.usb_suspended:
            clock.advance_masked(_USB_STALL_US)
        elif waited_us >= _USB_STALL_US:
            return False
        else:
            waited_us += clock.idle(_USB_STALL_US - waited_us)
    _stalled_bytes += 1
    return True


def _follow_host() -> None:
    global _read_count, _scanned_count, _stalled_bytes, _jtag_is_unread, _usb_had_host
    if _host_reads_usb():
        _stalled_bytes, _jtag_is_unread = 0, False
    _usb_had_host = _usb_had_host or not world.usb_suspended
    if _interrupt_byte >= 0 and len(host.received) > _scanned_count:
        # The interrupt also empties the buffer of whatever came before it.
        at = host.received.rfind(bytes([_interrupt_byte]), _scanned_count)
        if at >= 0:
            host.received, _read_count = host.received[at + 1 :], 0
            clock.interrupt(KeyboardInterrupt())
    _scanned_count = len(host.received)


clock.after_pause.append(_follow_host)


class BinaryStream(io.IOBase):
    def write(self, data: "Any", start: int = 0, count: int = -1) -> int:
        return write(data, start, count)

    def read(self, count: int) -> "Any":
        return bytes([read_byte() for _ in range(count)])

    def readinto(self, buffer: "Any") -> int:
        for index in range(len(buffer)):
            buffer[index] = read_byte()
        return len(buffer)

    def readline(self) -> "Any":
        line = self.read(1)
        while line[-1] not in (10, "\n"):
            line += self.read(1)
        return line


class TextStream(BinaryStream):
    buffer = BinaryStream()

    def write(self, data: "Any", start: int = 0, count: int = -1) -> int:
        text = data.encode() if isinstance(data, str) else bytes(data)
        write(text.replace(b"\n", b"\r\n"))
        return len(text)

    def read(self, count: int) -> "Any":
        return self.buffer.read(count).replace(b"\r", b"\n").decode()


stream = TextStream()


class Poll:
    """`select.poll`, for the console alone."""

    def __init__(self) -> None:
        self._mask = 0
        self._entry: list[Any] = [stream, 0]
        self._one_entry = (self._entry,)

    def register(self, watched: "Any", mask: int = select.POLLIN | select.POLLOUT) -> None:
        if not isinstance(watched, BinaryStream):
            raise TypeError("the simulator polls only the console")
        self._entry[0] = watched
        self._mask |= mask

    def ipoll(self, timeout_ms: int = -1) -> "Any":
        clock.advance(_CALL_US)
        waited_us = 0
        while True:
            events = select.POLLIN if host.received else 0
            if _stalled_bytes < _USB_FIFO_BYTES or world.usb_suspended or not _IS_PICO:
                events |= select.POLLOUT
            if events & self._mask:
                self._entry[1] = events & self._mask
                return self._one_entry
            if timeout_ms < 0:
                clock.idle()
            elif waited_us < timeout_ms * 1000:
                waited_us += clock.idle(timeout_ms * 1000 - waited_us)
            else:
                return ()

    def poll(self, timeout_ms: int = -1) -> "Any":
        return [tuple(entry) for entry in self.ipoll(timeout_ms)]
