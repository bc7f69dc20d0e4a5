"""The simulated chip: time, resets, flash and the console."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest
import serial

from meatnose.errors import MeatnoseError
from meatnose.simulator import state
from meatnose.simulator.circuit import TICKS_PERIOD
from meatnose.simulator.operator import Operator
from meatnose.simulator.unit import SimulatedUnit


def install(unit, tmp_path, **programs):
    folder = tmp_path / "programs"
    folder.mkdir(exist_ok=True)
    for name, source in programs.items():
        (folder / f"{name}.py").write_text(source)
    unit.install(folder)


def mpremote(unit, *arguments):
    command = [sys.executable, "-m", "mpremote", "connect", unit.port, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def test_ticks_wrap_at_30_bits(blank, ask):
    unit = blank(ticks_start_ms=TICKS_PERIOD - 5000)
    code = """
before = time.ticks_ms()
time.sleep(10)
after = time.ticks_ms()
answer = before > after, time.ticks_diff(after, before), time.ticks_add(after, -10000) - before
"""
    assert ask(unit, code) == [True, 10_000, 0]


@pytest.mark.parametrize(
    ("board", "platform", "year", "epoch"),
    [("pico", "rp2", 2021, 1970), ("esp32", "esp32", 2000, 2000)],
)
def test_each_chip_has_its_own_platform_and_epoch(blank, ask, board, platform, year, epoch):
    code = """
answer = [sys.platform, RTC().datetime()[0], time.gmtime(0)[0], unique_id()[:3].decode()]
RTC().datetime((2030, 12, 31, 0, 23, 59, 50, 0))
time.sleep(11)
answer.append(time.gmtime()[:3])
"""
    assert ask(blank(board), code) == [platform, year, epoch, "SIM", [2031, 1, 1]]


def test_timers_fire_during_a_sleep(blank, ask):
    code = """
answer, start = [], time.ticks_ms()
timer = Timer(-1, period=400, callback=lambda _: answer.append(time.ticks_ms() - start))
time.sleep_ms(1300)
timer.deinit()
time.sleep(1)
"""
    assert ask(blank(), code) == pytest.approx([400, 800, 1200], abs=1)


def test_the_watchdog_resets_a_hang_and_the_pins_let_go(blank, tmp_path):
    unit = blank()
    main = """
import machine, time
print(machine.reset_cause() == machine.WDT_RESET)
machine.Pin(10, machine.Pin.OUT, value=1)
watchdog = machine.WDT(timeout=2000)
while True:
    watchdog.feed()
    time.sleep(0.1)
"""
    install(unit, tmp_path, main=main)
    unit.run(10)
    unit.hang()
    unit.run(3)
    assert unit.resets[-1] == "watchdog"
    assert unit.lines == ["False", "True"]
    assert [on for _, _, on in unit.output_changes] == [True, False, True]
    assert unit.output_changes[1][0] == pytest.approx(12, abs=0.11)


def test_a_soft_reset_keeps_pins_and_the_watchdog_but_not_timers(blank, ask):
    unit = blank()
    code = "Pin(10, Pin.OUT, value=1); dog = WDT(timeout=2000)\n"
    ask(unit, code + "Timer(-1, period=500, callback=lambda _: dog.feed()); answer = 0")
    unit.run(10)
    unit.send(b"\x04")
    unit.run(1)
    assert unit.resets == ["power", "soft"]
    assert unit.outputs["pump"]
    unit.run(2)
    assert unit.resets[-1] == "watchdog"


def test_a_raw_soft_reset_runs_boot_but_not_main(blank, tmp_path):
    unit = blank()
    main = "import time\nprint('main', shared)\ntime.sleep(99)"
    install(unit, tmp_path, boot="shared = 7\nprint('boot')", main=main)
    for keys in (b"", b"\x03", b"\x01\x04", b"\x02\x04"):
        unit.send(keys)
        unit.run(1)
    said = [line for line in unit.lines if line in ("boot", "main 7", "KeyboardInterrupt: ")]
    assert said == ["boot", "main 7", "KeyboardInterrupt: ", "boot", "boot", "main 7"]
    assert not any("chip" in line for line in unit.lines)


def test_kbd_intr_turns_ctrl_c_into_data(blank, tmp_path):
    unit = blank()
    main = "import micropython, sys\nmicropython.kbd_intr(-1)\nprint(sys.stdin.buffer.read(1))"
    install(unit, tmp_path, main=main)
    unit.run(1)
    unit.send(b"\x03")
    unit.run(1)
    assert unit.lines[0] == r"b'\x03'"


def test_the_friendly_repl_evaluates_a_line(blank):
    unit = blank()
    unit.send(b"6 * 8\x7f7\r")
    unit.run(1)
    assert unit.lines[-2:] == ["42", ">>> "]


def test_the_heap_is_the_size_asked_for(blank, ask):
    unit = blank(heap_areas=[100_000])
    ask(unit, "kept = bytearray(60_000); answer = 0")
    assert 60_000 < unit.heap_used() < 65_000
    with pytest.raises(MeatnoseError, match="MemoryError"):
        ask(unit, "answer = len(bytearray(50_000))")


def test_no_object_spans_two_pieces_of_an_esp32s_heap(blank):
    unit = blank(heap_areas=[50_000] * 3)
    with pytest.raises(MeatnoseError, match="MemoryError"):
        unit.execute("bytearray(51_000)")
    assert unit.execute("print(len([bytearray(42_000) for _ in range(3)]))") == "3\n"


def test_the_flash_is_a_picos_and_fills_up(blank, ask):
    code = """
answer = [os.statvfs("/")[0] * os.statvfs("/")[2]]
try:
    with open("big", "wb") as file:
        while True:
            file.write(bytes(4096))
except OSError as error:
    answer.append(error.errno)
"""
    assert ask(blank(), code) == [1408 * 1024, 28]


def test_a_power_cut_at_any_flash_operation_leaves_the_old_file_or_the_new(blank):
    unit = blank()
    write = "with open('f', 'w') as file: file.write('{}' * 5000)\n"
    outcomes = []
    for operation in range(1, 50):
        unit.execute(write.format("a"))
        unit.cut_power_at_flash_operation(operation)
        unit.send(write.format("b").encode() + b"\x04")
        unit.run(2)
        outcomes.append(unit.files()["/f"])
        if unit.powered:
            break
        unit.power_on()
    assert len(outcomes) > 5
    assert set(outcomes) == {b"a" * 5000, b"b" * 5000}


def test_a_soft_reset_closes_a_file_that_was_left_open(blank):
    unit = blank()
    unit.execute("file = open('f', 'wb'); file.write(bytes(5000))")
    unit.send(b"\x04")
    unit.run(1)
    assert unit.files() == {"/f": bytes(5000)}


def test_a_timer_feeds_the_watchdog_during_a_long_write(blank, ask):
    unit = blank()
    code = """
dog = WDT(timeout=2000)
timer = Timer(-1, period=500, callback=lambda _: dog.feed())
with open("f", "wb") as file:
    answer = sum(file.write(bytes(4096)) for _ in range(100))
"""
    assert ask(unit, code) == 409_600
    assert unit.time_s > 4


def test_garbage_is_counted_and_the_fakes_make_none(blank, tmp_path):
    unit = blank()
    main = """
import machine, sys, time
bus, word = machine.I2C(0, sda=machine.Pin(4), scl=machine.Pin(5)), bytearray(2)
led, button = machine.Pin(18, machine.Pin.OUT), machine.Pin(14, machine.Pin.IN, machine.Pin.PULL_UP)
while True:
    bus.writeto(0x48, b"\\x01\\xc3\\xa3")
    time.sleep_ms(100)
    bus.readfrom_mem_into(0x48, 0, word)
    sys.stdout.buffer.write(word)
    led.value(not led.value())
    if not button.value():
        bytearray(1000)
"""
    install(unit, tmp_path, main=main)
    unit.run(1)
    unit.counts_garbage = True
    unit.run(10)
    assert unit.allocated_bytes == 0
    unit.press(1)
    assert unit.allocated_bytes > 9000


def test_native_usb_stalls_each_write_for_a_host_that_does_not_read(blank, tmp_path):
    unit = blank()
    main = """
import select, sys, time
poller = select.poll()
poller.register(sys.stdout, select.POLLOUT)
writable, start = bool(poller.poll(0)), time.ticks_ms()
for _ in range(3):
    sys.stdout.write("x" * 300)
seen = [writable, bool(poller.poll(0)), (time.ticks_ms() - start) // 10]
"""
    install(unit, tmp_path, main=main)
    unit.host_stalled = True
    unit.run(5)
    assert unit.received == b"x" * 256
    unit.host_stalled = False
    assert unit.execute("print(seen)") == "[True, False, 150]\n"


def test_a_uart_takes_its_time(blank, ask):
    code = "start = time.ticks_ms(); print(' ' * 2000); answer = time.ticks_ms() - start"
    assert ask(blank("esp32"), code) == pytest.approx(2000 / 11.52, rel=0.1)


def test_a_port_that_is_open_but_unread_stalls_the_unit_and_a_closed_one_does_not(blank, tmp_path):
    unit = blank()
    install(unit, tmp_path, main="import time\nwhile True:\n print('x' * 999)\n time.sleep(0.01)")

    def printed_in(seconds):
        before = unit.bytes_from_chip
        unit.run(seconds)
        return unit.bytes_from_chip - before

    with serial.Serial(unit.port):
        printed_in(3)
        assert printed_in(3) == 0
    assert printed_in(3) > 100_000


def test_mpremote_works_across_resets_and_power_cycles(blank, tmp_path):
    unit = blank()
    content = bytes(range(256)) * 20
    (tmp_path / "all bytes").write_bytes(content)
    with Operator(unit).in_background():
        assert mpremote(unit, "cp", tmp_path / "all bytes", ":f", "+", "reset").returncode == 0
        while "machine" not in unit.resets:
            time.sleep(0.05)
        assert "ZeroDivisionError" in mpremote(unit, "exec", "1 / 0").stdout
        unit.power_cycle()
        assert mpremote(unit, "cp", ":f", tmp_path / "back").returncode == 0
    assert (tmp_path / "back").read_bytes() == content


@pytest.mark.slow
def test_ctrl_c_reaches_a_loop_that_never_looks_at_the_clock(blank, tmp_path):
    unit = blank()
    install(unit, tmp_path, main="while True: pass")
    with serial.Serial(unit.port, timeout=60) as port, Operator(unit).in_background():
        while not port.in_waiting:
            port.write(b"\x03")
            time.sleep(0.2)
        assert port.read_until(b"KeyboardInterrupt").endswith(b"KeyboardInterrupt")
    assert "watchdog" not in unit.resets


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_busy_chip_dies_with_a_host_that_is_killed(tmp_path):
    program = """
import os, sys
from pathlib import Path
from meatnose.simulator.unit import SimulatedUnit
unit = SimulatedUnit(Path(sys.argv[1]))
unit.run(1)
print(Path(f"/proc/self/task/{os.getpid()}/children").read_text(), flush=True)
unit.send(b"while True: pass\\r")
unit.run(1)
"""
    command = [sys.executable, "-c", program, tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as host:
        chip = int(host.stdout.readline())
        while process_state(chip) != "R":
            time.sleep(0.01)
        host.kill()
    deadline = time.monotonic() + 60
    while process_state(chip) not in ("Z", None):
        if time.monotonic() > deadline:
            os.kill(chip, signal.SIGKILL)
            pytest.fail("the chip outlived its host")
        time.sleep(0.01)


def process_state(pid):
    try:
        with open(f"/proc/{pid}/stat") as stat:
            return stat.read().rpartition(")")[2].split()[0]
    except (FileNotFoundError, ProcessLookupError):
        return None


def test_identity_and_files_last_and_units_differ(tmp_path):
    with SimulatedUnit(tmp_path / "a") as unit, SimulatedUnit(tmp_path / "b") as other:
        unit.execute("with open('note', 'w') as file: file.write('kept')")
        assert unit.identity != other.identity
        with pytest.raises(MeatnoseError, match="already running"):
            SimulatedUnit(tmp_path / "a")
    with SimulatedUnit(tmp_path / "a") as again:
        assert (again.identity, again.files()) == (unit.identity, {"/note": b"kept"})


@pytest.mark.parametrize(
    ("text", "complaint"), [(json.dumps({"format": 2}), "has format 2"), ("{", "is damaged")]
)
def test_a_state_that_cannot_be_read_is_left_alone(tmp_path, text, complaint):
    (tmp_path / state.STATE_FILE).write_text(text)
    with pytest.raises(MeatnoseError, match=complaint):
        SimulatedUnit(tmp_path)
    assert (tmp_path / state.STATE_FILE).read_text() == text


def test_the_same_steps_give_the_same_bytes_at_the_same_times(blank):
    def history(unit):
        unit.provision()
        unit.run(20)
        unit.break_sensor(2, "noisy")
        unit.run(20)
        levels = unit.execute("import machine; print(machine.ADC(machine.Pin(27)).read_u16())")
        return unit.frame_times_us, unit.output_changes, levels

    first = history(blank("pico-chamber"))
    assert len(first[0]) >= 39
    assert history(blank("pico-chamber")) == first
    assert history(blank("pico-chamber", seed=1))[2] != first[2]
