import json
import time
from base64 import b64encode

import pytest

from meatnose.errors import MeatnoseError
from meatnose.flashing import mpremote
from meatnose.flashing.flash import flash
from meatnose.flashing.install import switch_back
from meatnose.image import layout
from meatnose.image.compiler import Target, compile_modules
from meatnose.link.connection import connect
from tests.support.bench import another_firmware, bench_at, fill_storage
from tests.support.cli import refusal, run, run_json
from tests.support.models import Code, altered, evidence


def assert_runs(bench, model):
    with bench.plugged_in() as port, connect(port) as unit:
        assert unit.status().model == (model and model.module.IDENTITY)


def test_a_blank_board_becomes_a_unit_and_keeps_its_own_program(blank, tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own/main.py").write_text("print('blinking')\n")
    (tmp_path / "own/parts").mkdir()
    (tmp_path / "own/parts/list.txt").write_text("two LEDs")
    blank.unit.install(tmp_path / "own")

    with blank.plugged_in() as port:
        result = run("flash", "--port", port, "--json")
        with connect(port) as unit:
            assert abs(unit.status().clock - time.time()) < 1000

    assert "answer as on the board pico" in result.stderr
    assert json.loads(result.stdout)["firmware"] == layout.firmware_version()
    assert json.loads(result.stdout)["model"] is None
    files = blank.unit.files()
    assert files["/main.py.old"] == b"print('blinking')\n"
    assert files["/parts/list.txt"] == b"two LEDs"
    assert not any(name.endswith(".py") for name in files if name.startswith("/parts/"))


@pytest.mark.slow
@pytest.mark.parametrize("board", ["esp32", "esp32-s3"])
def test_the_board_file_must_be_for_the_chip(tmp_path, board):
    with bench_at(tmp_path, board, blank=True) as bench, bench.plugged_in() as port:
        assert f"this is an {board}." in refusal("flash", "--port", port, "--board", "pico")
        assert run_json("flash", "--port", port, "--board", board)["board"] == board


def test_a_wiring_that_does_not_show_on_the_bus_is_not_guessed(tmp_path):
    with bench_at(tmp_path, "pico-chamber", blank=True) as bench, bench.plugged_in() as port:
        assert "Give --board" in refusal("flash", "--port", port)
        assert "no previous model" in refusal("flash", "--port", port, "--rollback")

        assert bench.unit.files() == {}


@pytest.mark.slow
def test_models_replace_each_other_and_roll_back_without_touching_the_log(screening, models):
    first, second = (model.module.IDENTITY for model in models)
    screening.operator.test("pork")
    log = screening.log_files()

    with screening.plugged_in() as port:
        command = ("flash", "--port", port)
        assert run_json(*command, "--model", models[1].path, "--trial")["model"] == second
        kept = run_json(*command)
        assert (kept["model"], kept["board"]) == (second, "quick-pico")
        assert run_json(*command, "--rollback")["model"] == first
        assert run_json(*command, "--rollback")["model"] == first
        assert run_json(*command, "--no-model")["model"] is None
        assert run_json(*command, "--rollback")["model"] == first

    assert len(log) == 2 and screening.log_files() == log
    parts = {name.split("/")[2] for name in screening.unit.files() if name.startswith("/parts/")}
    assert len(parts) == 3
    assert screening.operator.test("pork")["trial"]


@pytest.mark.slow
def test_an_update_leaves_the_log_all_the_room_that_it_had(screening, tmp_path):
    with screening.plugged_in() as port:
        with connect(port) as unit:
            before = unit.status()
        with another_firmware(tmp_path):
            after = flash(port)

    assert after.firmware != before.firmware
    assert after.traces_free >= before.traces_free - 2


def test_only_a_model_validated_for_this_unit_installs_without_trial(bench, models, tmp_path):
    today = int(time.time() // 86400)
    valid = evidence(bench.unit.identity, day=today)
    resets = len(bench.unit.resets)
    with bench.plugged_in() as port:
        assert "not validated" in refusal("flash", "--port", port, "--model", models[0].path)
        for change, cause in (
            (evidence("00"), "another unit"),
            ({"UNIT_COUNTS": False}, "another rig"),
            (evidence(bench.unit.identity, day=today - 92), "90 days"),
            (evidence(bench.unit.identity, last_test=-2000), "2,000 tests"),
        ):
            with pytest.raises(MeatnoseError, match=cause):
                flash(port, model=altered(models[0], **valid | change))
        assert len(bench.unit.resets) == resets

        assert flash(port, model=altered(models[0], **valid)).trial is None


def test_a_blank_board_gets_the_status_rule_too(blank, models):
    with blank.plugged_in() as port:
        command = ("flash", "--port", port, "--board", blank.board_file, "--model", models[0].path)
        assert "--trial" in refusal(*command)
    assert blank.unit.files() == {}


@pytest.mark.parametrize(
    ("constants", "cause"),
    [
        ({"CHANNELS": ("s1", "s9")}, r"channels that the unit lacks \(s9;"),
        (
            {"TIMING": (100, 200, 1200, 1200)},
            "another protocol.*20 s of clean air, 120 s of.* 4 s of.* 16 s of",
        ),
        ({"INTERFACE": 99}, "does not know"),
        ({"SELF_TEST": Code("(SelfTest(SELF_TEST[0].knots, SELF_TEST[1].digest),)")}, "self-test"),
        ({"HEAVY": Code("bytearray(2_000_000)")}, "memory; train on fewer sensors"),
    ],
)
def test_a_model_that_cannot_run_leaves_the_old_one(screening, models, tmp_path, constants, cause):
    with screening.plugged_in() as port, pytest.raises(MeatnoseError, match=cause):
        flash(port, model=altered(models[1], **constants), trial=True)

    assert_runs(screening, models[0])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("afterwards", "cause"), [("1 // 0", "without its model"), ("None", "did not start")]
)
def test_a_version_that_fails_only_after_the_switch_is_taken_back(
    screening, models, tmp_path, monkeypatch, afterwards, cause
):
    rehearsing = (
        "__import__('sys').implementation.name == 'cpython' "
        "or 'unit.json.new' in __import__('os').listdir('/')"
    )
    fickle = altered(models[1], LABELS=Code(f"LABELS if {rehearsing} else {afterwards}"))

    with monkeypatch.context() as patch, screening.plugged_in() as port:
        if cause == "did not start":
            patch.setattr("meatnose.flashing.flash.RESTART_PATIENCE_S", 0.1)
            patch.setattr(
                "meatnose.flashing.flash.connect", lambda port, *_, **__: connect(port, 2)
            )
        with pytest.raises(MeatnoseError, match=f"{cause}, so the unit is back"):
            flash(port, model=fickle, trial=True)

    assert_runs(screening, models[0])


@pytest.mark.slow
def test_a_restart_that_swallows_the_ctrl_c_does_not_stop_the_taking_back(
    screening, models, monkeypatch
):
    def restart_at_first_attempt(port, unit):
        monkeypatch.setattr("meatnose.flashing.flash.switch_back", switch_back)
        screening.unit.power_off()
        try:
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(mpremote, "SILENCE_S", 1)
                switch_back(port, unit)
        finally:
            screening.unit.power_on()

    monkeypatch.setattr("meatnose.flashing.flash._status_after_restart", lambda port: None)
    monkeypatch.setattr("meatnose.flashing.flash.switch_back", restart_at_first_attempt)
    with screening.plugged_in() as port:
        assert "the unit is back" in refusal(
            "flash", "--port", port, "--model", models[1].path, "--trial"
        )

    assert_runs(screening, models[0])


def test_a_board_file_that_the_kept_model_does_not_fit_is_refused(screening, models):
    with screening.plugged_in() as port:
        assert "--no-model" in refusal("flash", "--port", port, "--board", "pico")

    assert_runs(screening, models[0])


def test_an_upload_that_arrives_damaged_is_not_switched_to(screening, models, monkeypatch):
    monkeypatch.setattr(
        "meatnose.flashing.mpremote.b64encode", lambda piece: b64encode(piece[:-1] + b"?")
    )
    with screening.plugged_in() as port:
        assert "damaged" in refusal("flash", "--port", port, "--model", models[1].path, "--trial")

    assert_runs(screening, models[0])


def test_a_step_that_arrives_damaged_is_not_run(screening, models, monkeypatch):
    checked = mpremote.with_checksum
    # Run as it stands, this would remove the firmware that the unit is running.
    monkeypatch.setattr(
        mpremote, "with_checksum", lambda script: checked(script).replace(b"'/parts/", b"'/Parts/")
    )
    with screening.plugged_in() as port:
        assert "a damaged step" in refusal("flash", "--port", port)

    assert_runs(screening, models[0])


def test_an_answer_that_arrives_damaged_is_not_believed(screening, models):
    screening.unit.tamper = lambda data: data.replace(b'"unit_file"', b'"unit_pile"')
    with screening.plugged_in() as port:
        assert "answer was damaged" in refusal("flash", "--port", port)

    assert_runs(screening, models[0])


@pytest.mark.slow
def test_a_damaged_model_stops_nothing_and_is_mended_by_flashing(screening, models, tmp_path):
    folder = json.loads(screening.unit.files()[layout.UNIT_FILE])["model"]["folder"]
    path = tmp_path / "root" / folder[1:] / "model.mpy"
    path.parent.mkdir(parents=True)
    path.write_text("not a model")
    screening.unit.install(tmp_path / "root")
    assert_runs(screening, None)

    with screening.plugged_in() as port:
        assert "is damaged" in refusal("flash", "--port", port)
        run_json("flash", "--port", port, "--model", models[0].path, "--trial")
    assert_runs(screening, models[0])


@pytest.mark.slow
def test_a_full_storage_is_named_and_the_old_version_runs_on(screening, models, tmp_path):
    fill_storage(screening.unit, tmp_path, free_blocks=10)
    with screening.plugged_in() as port, another_firmware(tmp_path):
        assert "storage is full" in refusal("flash", "--port", port)

    assert_runs(screening, models[0])


def test_a_unit_file_of_a_later_release_is_refused_by_name(blank, tmp_path):
    (tmp_path / "root").mkdir()
    (tmp_path / "root/unit.json").write_text('{"format": 2}')
    blank.unit.install(tmp_path / "root")
    with blank.plugged_in() as port:
        assert "format 2" in refusal("flash", "--port", port, "--board", "pico")


@pytest.mark.parametrize(
    ("mpy", "architecture"),
    [(0x1306, "armv6m"), (0x2B06, "xtensawin"), (0x2F06, "rv32imc"), (0x0306, None)],
)
def test_modules_are_compiled_for_what_the_board_reports(mpy, architecture):
    target = Target.reported(mpy)
    kernel = "import micropython\n@micropython.viper\ndef one() -> int:\n    return 1\n"

    header = compile_modules({"kernel.py": kernel}, target)["kernel.mpy"]

    assert target.architecture == architecture
    assert (header[1], header[2] >> 2) == (6, mpy >> 10)


def test_a_micropython_that_no_compiler_suits_is_refused():
    with pytest.raises(MeatnoseError, match=r"1\.23 or later"):
        Target.reported(0x1206)
    with pytest.raises(MeatnoseError, match=r"format 7\.0"):
        compile_modules({"a.py": ""}, Target.reported(0x1007))
