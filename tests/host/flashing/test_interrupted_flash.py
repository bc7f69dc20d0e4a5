"""However `flash` is stopped, the unit boots whole, and the same command finishes the job."""

import json
import shutil
import zlib

import pytest

from meatnose.image import layout
from meatnose.link.lines import LineReader, encode
from meatnose.simulator.operator import Operator
from meatnose.simulator.state import FLASH_FILE, STATE_FILE
from meatnose.simulator.unit import SimulatedUnit
from tests.support.bench import another_firmware
from tests.support.cli import refusal, run_json

OLD_FIRMWARE = "0.0.1+old"


@pytest.fixture
def outdated(tmp_path, models, monkeypatch, blank):
    """A unit with an earlier firmware, the first model, and a test in its log."""
    with monkeypatch.context() as patch, another_firmware(tmp_path):
        patch.setattr(layout, "firmware_version", lambda: OLD_FIRMWARE)
        blank.unit.provision(models[0])
    blank.operator.test("pork")
    return blank


def boots_with(unit):
    unit.power_cycle()
    unit.forget_history()
    Operator(unit).wait_until_idle()
    unit.send(b"\n" + encode(1, "status", {}))
    unit.run(1)
    status = LineReader().feed(bytes(unit.received))[-1].fields
    assert (status["state"], status["unpulled"]) == ("ready", 1)
    return status["firmware"], status["model"]


def versions(models):
    old, new = (model.module.IDENTITY for model in models)
    return (OLD_FIRMWARE, old), (layout.firmware_version(), new)


def update(models):
    return ("flash", "--model", models[1].path, "--trial")


def assert_completes(bench, models):
    with bench.plugged_in() as port:
        result = run_json(*update(models), "--port", port)
    assert (result["firmware"], result["model"]) == versions(models)[1]
    unit_file = json.loads(bench.unit.files()[layout.UNIT_FILE])
    assert unit_file["previous_model"]["identity"] == models[0].module.IDENTITY


@pytest.mark.slow
def test_the_flash_memory_is_whole_at_every_step(outdated, models, tmp_path):
    unit, state, images = outdated.unit, outdated.board_file.parent / "unit", {}

    def keep_image(_):
        if unit.flash_operations not in images:
            images[unit.flash_operations] = zlib.compress((state / FLASH_FILE).read_bytes(), 1)

    unit.listeners.append(keep_image)
    assert_completes(outdated, models)

    booted = []
    for number, image in images.items():
        folder = tmp_path / str(number)
        folder.mkdir()
        shutil.copy(state / STATE_FILE, folder)
        (folder / FLASH_FILE).write_bytes(zlib.decompress(image))
        with SimulatedUnit(folder, preheated=True) as copy:
            booted.append(boots_with(copy))
        shutil.rmtree(folder)
    old, new = versions(models)
    assert len(booted) > 15
    assert booted == [old] * booted.count(old) + [new] * booted.count(new)
    assert (booted[0], booted[-1]) == (old, new)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("marker", "count", "switched"),
    [
        (b"report_board('/", 1, False),
        (b"write(b'", 30, False),
        (b"rehearse('", 1, False),
        (b"machine.reset()", 1, True),
    ],
)
def test_a_killed_host(outdated, models, marker, count, switched):
    outdated.kill_during(update(models), marker, count=count, from_host=True)

    # With no power cycle, the next run finds the board in the middle of a conversation.
    installed = json.loads(outdated.unit.files()[layout.UNIT_FILE])
    assert (installed["firmware"]["version"] != OLD_FIRMWARE) == switched
    assert_completes(outdated, models)


@pytest.mark.slow
@pytest.mark.parametrize(("marker", "count"), [(b"write(b'", 30), (b"os.rename('", 1)])
def test_a_cut_link(outdated, models, cutting_link, marker, count):
    with cutting_link(outdated, marker, count=count, from_host=True) as port:
        assert "run this command again" in refusal(*update(models), "--port", port)

    assert boots_with(outdated.unit) in versions(models)
    assert_completes(outdated, models)


@pytest.mark.slow
def test_a_blank_board_stays_blank_when_its_first_flash_is_killed(blank):
    command = ("flash", "--board", blank.board_file)
    blank.kill_during(command, b"write(b'", count=30, from_host=True)
    blank.unit.power_cycle()
    blank.unit.run(5)
    assert not {"/boot.py", "/main.py", layout.UNIT_FILE} & set(blank.unit.files())

    with blank.plugged_in() as port:
        assert run_json(*command, "--port", port)["firmware"] == layout.firmware_version()
