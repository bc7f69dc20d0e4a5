import errno
import os
import sys

import pytest
import serial
from serial.tools.list_ports_common import ListPortInfo

from meatnose.link import connection, ports
from meatnose.link.connection import connect
from tests.support.cli import refusal, run, run_json


def plug_in(monkeypatch, *found):
    """Stand in for the computer's list of ports."""
    listed = []
    for device, vid, pid in found:
        listed.append(ListPortInfo(device, skip_link_detection=True))
        listed[-1].vid, listed[-1].pid = vid, pid
    monkeypatch.setattr(ports.list_ports, "comports", lambda: listed)


def test_the_only_board_is_found_among_other_ports(bench, monkeypatch, tmp_path):
    plug_in(monkeypatch, ("other", None, None), ("modem", 1, 2), (bench.unit.port, 0x2E8A, 5))
    with bench.plugged_in():
        assert run_json("pull", "--out", tmp_path / "set")["unit"] == bench.unit.identity


def test_with_no_board_or_several_the_ports_are_listed(monkeypatch, tmp_path):
    plug_in(monkeypatch)
    assert "Ports seen: none" in refusal("doctor")

    plug_in(monkeypatch, ("first", None, None), ("second", 0x1234, 0xABCD))
    assert "first (not USB), second (n/a, USB 1234:ABCD)" in refusal("monitor")
    assert "no such port. Ports seen: first" in refusal("flash", "--port", tmp_path / "absent")

    plug_in(monkeypatch, ("first", 0x2E8A, 5), ("second", 0x10C4, 0xEA60))
    message = refusal("flash")
    assert "Several" in message and "first (Raspberry Pi Pico" in message and "CP210x" in message


@pytest.mark.parametrize("command", ["doctor", "flash"])
def test_a_busy_port_is_named(bench, monkeypatch, command):
    monkeypatch.setattr(ports, "_BUSY_PATIENCE_S", 0)
    with serial.Serial(bench.unit.port, exclusive=True):
        assert "another program is using it" in refusal(command, "--port", bench.unit.port)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no groups for ports")
def test_missing_permission_gets_its_remedy(tmp_path, monkeypatch):
    # No file mode keeps root out, so the system's refusal is played.
    def refuse(*_):
        raise PermissionError(errno.EACCES, "Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr(os, "open", refuse)
        message = refusal("monitor", "--port", tmp_path / "port")

    assert "dialout" in message


def test_a_file_or_an_unknown_url_is_no_port(tmp_path):
    (tmp_path / "file").touch()

    assert "Cannot open" in refusal("doctor", "--port", tmp_path / "file")
    assert "Cannot open" in refusal("doctor", "--port", "nonsense://")


def test_a_board_that_restarts_and_chatters_as_its_port_opens_is_waited_for(bench):
    chatter = iter([b"ets Jul 29 2019\r\nrst:0x1 (POWERON_RESET)\r\n\xff\xfe@00"])
    bench.unit.tamper = lambda data: next(chatter, b"") + data
    restart = bench.upon(b" hello ", bench.unit.crash, from_host=True)
    with restart, bench.plugged_in() as port, connect(port) as unit:
        assert unit.status().unit == bench.unit.identity


def test_a_unit_that_was_left_in_its_repl_is_started(bench):
    bench.unit.execute("pass")

    with bench.plugged_in() as port, connect(port) as unit:
        assert unit.status().unit == bench.unit.identity


def test_a_blank_board_is_told_from_a_silent_one(blank, monkeypatch):
    with blank.plugged_in() as port:
        assert "Run `meatnose flash`" in refusal("monitor", "--port", port)

    monkeypatch.setattr(connection, "PATIENCE_S", 0.1)
    assert "does not answer" in run("monitor", "--port", blank.unit.port).stderr


@pytest.mark.parametrize("command", ["doctor", "flash"])
@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (serial.SerialException("ClearCommError failed"), "port failed (ClearCommError failed)"),
        (serial.SerialTimeoutException("Write timeout"), "took no input for 5 s"),
    ],
)
def test_a_port_that_fails_is_named_with_the_cause(monkeypatch, command, error, cause):
    def fail(*_):
        raise error

    monkeypatch.setattr("serial.urlhandler.protocol_loop.Serial.write", fail)
    assert cause in refusal(command, "--port", "loop://")


def test_opening_a_cp210x_on_windows_never_raises_rts_alone(monkeypatch):
    levels = []

    class Cp210x(serial.SerialBase):
        def open(self):
            self.is_open = True
            # As its driver does after power-on, it sets RTS first.
            levels.append((False, self.rts))

        def _update_dtr_state(self):
            levels.append((self.dtr, self.rts))

        _update_rts_state = _update_dtr_state

    plug_in(monkeypatch, ("COM3", 0x10C4, 0xEA60))
    monkeypatch.setattr(serial, "Serial", Cp210x)
    monkeypatch.setattr(ports.sys, "platform", "win32")
    ports.open_port("COM3")

    assert (False, True) not in levels and levels[-1] == (True, True)
