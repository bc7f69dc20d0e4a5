import ctypes

from serial import win32

from meatnose.link import ports
from tests.support.cli import refusal

_ERROR_ACCESS_DENIED = 5


def test_an_absent_port_is_named():
    assert "COM77: there is no such port" in refusal("doctor", "--port", "COM77")


def test_a_port_that_another_program_has_is_named(monkeypatch):
    """Wine lets two programs share a port, so Windows' refusal is played."""

    def refuse(*_):
        ctypes.windll.kernel32.SetLastError(_ERROR_ACCESS_DENIED)
        return win32.INVALID_HANDLE_VALUE

    monkeypatch.setattr(ports, "_BUSY_PATIENCE_S", 0)
    monkeypatch.setattr(win32, "CreateFile", refuse)
    assert "another program is using it" in refusal("doctor", "--port", "COM3")
