"""Boards as people have them: of any chip, and with a program and files of their own."""

from contextlib import contextmanager

import pytest

from meatnose.boards import Board, load_board
from meatnose.flashing.survey import _chip
from meatnose.resources import BOARDS
from meatnose.simulator.operator import Operator
from meatnose.simulator.unit import SimulatedUnit
from tests.support.cli import refusal, run, run_json

pytestmark = pytest.mark.slow

WATCHED = b"""import machine, time
dog = machine.WDT(timeout=1500)
while True:
    dog.feed()
    time.sleep(0.25)
"""
WAITING = b"import time\nwhile True:\n    time.sleep(0.5)\n"
DEAF = b"""import time
while True:
    try:
        print(512)
        time.sleep(1)
    except BaseException:
        pass
"""


@contextmanager
def holding(bench, folder, files):
    (folder / "own").mkdir()
    for name, content in files.items():
        (folder / "own" / name).parent.mkdir(exist_ok=True)
        (folder / "own" / name).write_bytes(content)
    bench.unit.install(folder / "own")
    bench.unit.run(1)
    with bench.plugged_in() as port:
        yield port


@pytest.mark.parametrize(
    ("name", "program"), [("main.py", WATCHED), ("boot.py", WAITING)], ids=["watchdog", "boot"]
)
def test_a_program_that_gets_in_the_way_is_set_aside_and_kept(blank, tmp_path, name, program):
    with holding(blank, tmp_path, {name: program, f"{name}.old": b"older"}) as port:
        result = run("flash", "--port", port, "--board", "pico")

    assert result.code == 0, result.stderr
    assert f"kept as /{name}.old2" in result.stderr
    files = blank.unit.files()
    assert (files[f"/{name}.old"], files[f"/{name}.old2"]) == (b"older", program)
    assert "watchdog" not in blank.unit.resets[-3:]


def test_a_program_that_was_copied_over_a_units_own_is_kept(bench, tmp_path):
    with holding(bench, tmp_path, {"main.py": WAITING}) as port:
        assert run_json("flash", "--port", port)["board"] == "quick-pico"

    files = bench.unit.files()
    assert {name: files[name] for name in files if ".old" in name} == {"/main.py.old": WAITING}


def test_what_has_one_of_our_names_but_is_not_ours_is_set_aside(blank, tmp_path):
    own = {"log": b"", "parts": b"a list", "main.py.new": WAITING, "unit.json/notes": b"mine"}
    with holding(blank, tmp_path, own) as port:
        result = run("flash", "--port", port, "--board", "pico")
        assert run_json("doctor", "--port", port)["verdicts_free"] > 2000

    assert "/log is kept as /log.old" in result.stderr
    files = blank.unit.files()
    kept = ("/log.old", "/parts.old", "/main.py.new.old", "/unit.json.old/notes")
    assert [files[name] for name in kept] == list(own.values())


def test_flashing_again_mends_a_unit_whose_log_is_hidden_by_a_file(blank, tmp_path):
    blank.unit.provision()
    with holding(blank, tmp_path, {"log": b"mine"}) as port:
        assert "Flash it" in run("doctor", "--port", port).stdout
        run_json("flash", "--port", port)
        assert run_json("doctor", "--port", port)["log_problem"] is None

    assert blank.unit.files()["/log.old"] == b"mine"


def test_files_that_hide_built_in_modules_stay_and_do_no_harm(blank, tmp_path):
    hiding = ("json.py", "binascii.py", "lib/hashlib.py", "array.py", "errno.py", "re.py")
    own = dict.fromkeys(hiding, b"mine = 1\n") | {"main.py": b"import binascii, json\n"}
    with holding(blank, tmp_path, own) as port:
        assert run_json("flash", "--port", port, "--board", "pico")["board"] == "pico"

    assert all(blank.unit.files()[f"/{name}"] == own[name] for name in hiding)
    assert blank.unit.execute("import hashlib; print(hashlib.mine)") == "1\n"


@pytest.mark.parametrize("added", ["", "print('mine')"], ids=["stock", "edited"])
def test_only_an_edited_boot_file_of_an_esp32_is_the_owners(tmp_path, added):
    with SimulatedUnit(tmp_path, load_board("esp32")) as unit:
        unit.execute(f"with open('boot.py', 'a') as file: file.write({added!r})")
        before = unit.files()["/boot.py"]
        with Operator(unit).in_background():
            result = run("flash", "--port", unit.port)

        assert result.code == 0 and before.startswith(b"# This file is executed on every boot")
        assert ("is kept as" in result.stderr) == bool(added)
        assert unit.files().get("/boot.py.old") == (before if added else None)
        assert unit.resets.count("machine") == (2 if added else 1)


def test_a_pico_2_whose_micropython_cannot_read_bootsel_needs_a_button_of_its_own(tmp_path):
    pico_2 = Board.model_validate(load_board("pico").model_dump() | {"chip": "rp2350"})
    with SimulatedUnit(tmp_path, pico_2) as unit:
        unit.release = (1, 24, 1)
        with Operator(unit).in_background():
            command = ("flash", "--port", unit.port, "--board")
            assert "Install MicroPython 1.25" in refusal(*command, "pico-breadboard")
            assert run_json(*command, "pico")["board"] == "pico"


def test_a_program_that_ignores_ctrl_c_is_named(blank, tmp_path, monkeypatch):
    monkeypatch.setattr("meatnose.flashing.interrupt.PATIENCE_S", 2)
    with holding(blank, tmp_path, {"main.py": DEAF}) as port:
        message = refusal("flash", "--port", port, "--board", "pico")

    assert "runs a program that ignores Ctrl-C" in message and "deletes all its files" in message
    assert blank.unit.files() == {"/main.py": DEAF}


def test_files_that_fill_the_storage_are_named_and_the_board_is_left_as_it_was(blank, tmp_path):
    own = {"log.csv": b"1,2\n" * 345_000, "main.py": WAITING}
    with holding(blank, tmp_path, own) as port:
        message = refusal("flash", "--port", port, "--board", "pico")

    assert "log.csv (1,347 kB)" in message and "rm -r :NAME" in message and "pull" not in message
    assert blank.unit.files() == {f"/{name}": content for name, content in own.items()}


def test_a_picos_board_file_serves_a_pico_w_unless_it_uses_the_radios_pin(tmp_path):
    with_own_led = tmp_path / "mine.toml"
    wiring = (BOARDS / "pico-breadboard.toml").read_text()
    with_own_led.write_text(wiring.replace("led = 15", "led = 25"))
    pico_w = Board.model_validate(load_board("pico").model_dump() | {"chip": "rp2040-w"})
    with SimulatedUnit(tmp_path / "unit", pico_w) as unit, Operator(unit).in_background():
        command = ("flash", "--port", unit.port)
        assert "pin 25 is wired to the radio" in refusal(*command, "--board", with_own_led)
        assert run_json(*command)["board"] == "pico"


@pytest.mark.parametrize(
    ("platform", "machine", "chip"),
    [
        ("rp2", "Raspberry Pi Pico with RP2040", "rp2040"),
        ("rp2", "Raspberry Pi Pico W with RP2040", "rp2040-w"),
        ("rp2", "Raspberry Pi Pico2 with RP2350-RISCV", "rp2350"),
        ("rp2", "Raspberry Pi Pico 2 W with RP2350", "rp2350-w"),
        ("esp32", "Generic ESP32 module with SPIRAM with ESP32", "esp32"),
        ("esp32", "TinyPICO with ESP32-PICO-D4", "esp32"),
        ("esp32", "A board with ESP32-D0WD", "esp32"),
        ("esp32", "M5Stack AtomS3 Lite with ESP32-S3-FN8", "esp32-s3"),
        ("esp32", "Generic ESP32S3 module with ESP32S3", "esp32-s3"),
        ("esp32", "LOLIN_C3_MINI with ESP32-C3FH4", "esp32-c3"),
        ("esp32", "LOLIN_S2_MINI with ESP32-S2FN4R2", "esp32-s2"),
    ],
)
def test_the_chip_is_read_from_what_real_builds_call_themselves(platform, machine, chip):
    assert _chip(platform, machine) == chip
