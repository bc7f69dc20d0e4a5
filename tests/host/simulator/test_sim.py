"""`meatnose sim`, run as a real process."""

import json
import os
import pty
import subprocess
import sys
from contextlib import contextmanager

import pytest

from meatnose.api import TrainOptions, train
from meatnose.boards import load_board
from meatnose.dataset import load_dataset
from meatnose.resources import BOARDS
from meatnose.simulator.recordings import simulate_dataset
from meatnose.simulator.unit import SimulatedUnit
from tests.support.cli import refusal, run_json

pytestmark = pytest.mark.slow

SIM = [sys.executable, "-m", "meatnose", "sim", "--state"]
QUICK_PROTOCOL = """
[protocol]
name = "bench"
period_ms = 500
delay = { seconds = 10, outputs = ["pump", "air_valve"] }
sample = { seconds = 30, outputs = ["pump", "sample_valve"] }
purge = { seconds = 10, outputs = ["pump", "air_valve"] }
"""


@pytest.fixture(scope="module")
def quick_board(tmp_path_factory):
    path = tmp_path_factory.mktemp("board") / "quick.toml"
    path.write_text((BOARDS / "pico.toml").read_text().replace('protocol = "flow"', ""))
    path.write_text(path.read_text() + QUICK_PROTOCOL)
    return path


@pytest.fixture(scope="module")
def model(quick_board, trained_once):
    def make(folder):
        timing = load_board(quick_board).protocol.timing
        dataset = simulate_dataset(
            folder / "set", ("beef", "pork"), days=5, air_blanks=2, timing=timing, protocol="bench"
        )
        train(dataset, folder / "model", TrainOptions(kind="lda", windows=2, statistics=["mean"]))

    return trained_once("sim", make)


@pytest.fixture
def flashed(quick_board, model, tmp_path):
    with SimulatedUnit(tmp_path / "unit", load_board(quick_board)) as unit:
        unit.provision(model)
    return tmp_path / "unit"


def play(state, script):
    return subprocess.run(
        [*SIM, state, "--json"], input=script, capture_output=True, text=True, timeout=200
    )


@contextmanager
def running(*arguments, **streams):
    streams = streams or {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*SIM, *arguments], **streams) as sim:
        try:
            yield sim
        finally:
            sim.kill()


def next_event(sim, kind):
    return next(event for event in map(json.loads, sim.stdout) if event["event"] == kind)


@pytest.mark.parametrize("board", ["pico", "pico-breadboard"])
def test_a_scripted_unit_passes_its_first_run(tmp_path, board):
    """The simulator holds the tissue up and presses the button, as the prompts ask."""
    with SimulatedUnit(tmp_path / "unit", load_board(board)) as unit:
        unit.provision()
    with running(tmp_path / "unit", "--json") as sim:
        port = next_event(sim, "port")["port"]
        next_event(sim, "ready")
        doctor = [sys.executable, "-m", "meatnose", "doctor", "--first-run", "--port", port]
        checked = subprocess.run(
            doctor, input="y\n" * 50, capture_output=True, text=True, cwd=tmp_path, timeout=280
        )
    assert checked.returncode == 0, checked.stdout
    assert "Sensor 3 (s3) rose" in checked.stdout and "button works" in checked.stdout


def test_a_script_runs_in_order(flashed):
    script = "sample pork\npress\n\nsample beef\r\npress\nsample air\npress\n"
    script += "sample pork\nunplug 3\npress\npower-cycle\npress\nplug 3\npower-cycle\npress"
    finished = play(flashed, script)
    assert finished.returncode == 0, finished.stderr
    events = [json.loads(line) for line in finished.stdout.splitlines()]
    assert events[0].keys() == {"event", "time_s", "port"}
    times_s = [event["time_s"] for event in events]
    assert times_s == sorted(times_s) and times_s[-1] > times_s[0]
    seen = [
        (event["outcome"], event["adulterated"], event["reason"], event["channel"])
        if event["event"] == "verdict"
        else event["event"]
        for event in events
    ]
    pork, dead = ("decided", True, None, None), ("fault", None, "dead", 3)
    beef, air = ("decided", False, None, None), ("unsure", None, "no_response", None)
    ready = "ready"
    assert seen == ["port", ready, pork, ready, beef, ready, air, dead, dead, ready, pork]


def test_a_disturbance_in_a_script_holds_until_it_is_called_off(flashed):
    lines = ["sample pork", "strength 0", "press", "undisturbed", "late 60", "press", "early 0"]
    lines += ["sulphides 0", "alcohols 0", "sensitivity 1 1", "press", "gain 3 0", "press"]
    finished = play(flashed, "\n".join(lines))
    events = map(json.loads, finished.stdout.splitlines())
    reasons = [event["reason"] for event in events if event["event"] == "verdict"]
    assert reasons == ["no_response", "no_response", None, "dead"], finished.stderr


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("sample " + "tofu" * 60, "at most 200 characters"),
        ("unplug 0", "1 to 8"),
        ("jump", "'jump'"),
        ("gain 9 2", "1 to 8"),
        ("late soon", "'soon' is not a number"),
        ("strength nan", "from 0 to 100"),
    ],
)
def test_a_line_that_makes_no_sense_stops_the_script(tmp_path, line, complaint):
    finished = play(tmp_path, f"{line}\npress\n")
    assert finished.returncode == 1
    assert complaint in finished.stderr
    assert "Traceback" not in finished.stderr


def test_a_press_that_nothing_can_answer_does_not_wait_for_ever(tmp_path):
    assert "runs no firmware" in play(tmp_path, "press\n").stderr


@pytest.mark.parametrize("board", ["pico-chamber", "esp32-s3"])
def test_the_agent_works_on_a_blank_board_and_the_simulator_is_its_operator(tmp_path, board):
    out = tmp_path / "set"
    with running(tmp_path / "unit", "--json", "--board", board) as sim:
        port = ("--port", json.loads(sim.stdout.readline())["port"])
        assert run_json("flash", *port, "--board", board)["model"] is None
        assert run_json("doctor", *port)["ok"]
        next_event(sim, "ready")
        for day, labels in (("monday", "beef,pork"), ("tuesday", "beef")):
            options = ("--labels", labels, "--specimens", 1, "--day", day, "--yes")
            run_json("record", *port, "--out", out, *options)
        print("press", file=sim.stdin, flush=True)
        assert next_event(sim, "verdict")["reason"] == "no_model"
        next_event(sim, "ready")
        assert run_json("pull", *port, "--out", tmp_path / "pulled")["verdicts"] == 1
        sim.stdin.close()
        assert sim.wait(timeout=60) == 0

    dataset = load_dataset(out)
    baseline, response = {}, {}
    for each in dataset.recordings:
        assert each.simulated
        assert not each.partial
        gas = dataset.frames(each).gas
        delay = gas[: round(each.delay_s / each.period_s)]
        assert (delay.std(axis=0) < 0.01 * delay.mean(axis=0)).all()
        baseline[each.day, each.label] = delay.mean(axis=0)
        response[each.day, each.label] = gas.max(axis=0) / delay.mean(axis=0)
    assert response["monday", "air"].max() < 1.02
    assert response["monday", "pork"][7] > 1.2 * response["monday", "beef"][7] > 1.3
    assert abs(baseline["monday", "beef"] / baseline["tuesday", "beef"] - 1).max() > 0.05


def test_the_live_screen_follows_the_keys(flashed):
    keyboard, terminal = pty.openpty()
    environment = os.environ | {"COLUMNS": "80", "LINES": "24", "TERM": "xterm"}

    def type_and_wait_for(keys, text):
        os.write(keyboard, keys.encode())
        shown = b""
        while text.encode() not in shown:
            shown += os.read(keyboard, 65536)
        return shown.decode(errors="replace")

    with running(
        flashed, "--speed", "1000", stdin=terminal, stdout=terminal, env=environment
    ) as sim:
        os.close(terminal)
        assert "⣿" in type_and_wait_for("", "0:15:0")
        type_and_wait_for("3", "Sample: pork30")
        type_and_wait_for("nff", "Faults: 2 stuck")
        type_and_wait_for("ddd", "Faults: 2 stuck, 2 gain 125 %")
        type_and_wait_for("o", "Switched off")
        type_and_wait_for("q", "\x1b[?1049l")
        assert sim.wait(timeout=60) == 0
    os.close(keyboard)


def test_mistakes_in_the_options_leave_no_folder(tmp_path):
    state = tmp_path / "unit"
    assert "--speed" in refusal("sim", "--state", state, "--speed", "0")
    assert "no board" in refusal("sim", "--state", state, "--board", "uno")
    assert "--json" in refusal("sim", "--state", state)
    assert not state.exists()
