import json
import threading

import pytest

from meatnose.agent import first_run
from meatnose.commands.terminal import Terminal
from meatnose.link import connection
from tests.support.bench import bench_at, hurried
from tests.support.cli import refusal, run


class Builder:
    """Reads the prompts, and answers from what the unit's pins did."""

    def __init__(self, unit, monkeypatch, loose=()):
        self.unit, self.loose, self.seen, self.questions = unit, loose, 0, []
        self.done = threading.Event()
        monkeypatch.setattr(Terminal, "ask", lambda _, question: self.answer(question.text))

    def answer(self, question):
        unit = self.unit
        self.questions.append(question)
        if "alcohol" in question:
            unit.put_sample("solvent", leak_s=0)
        elif question.startswith("Watch"):
            self.seen = len(unit.output_changes)
        elif question.startswith("Did"):
            names = [name for _, name, on in unit.output_changes[self.seen :] if on]
            works = len(names) == 3 and len(set(names)) == 1 and not any(unit.outputs.values())
            return "y" if works and names[0] not in self.loose else "n"
        elif "button" in question and "button" not in self.loose:
            threading.Thread(target=self.keep_pressing).start()
        return "y"

    def keep_pressing(self):
        """The button is down most of the time, until the unit has restarted."""
        resets = self.unit.resets.count("machine")
        while not self.done.wait(0.05) and self.unit.resets.count("machine") == resets:
            with self.unit.lock:
                self.unit.button_down = False
                self.unit.run(0.1)
                self.unit.button_down = True
        self.unit.button_down = False


def check(builder, tmp_path):
    with hurried(builder.unit) as port:
        try:
            result = run("doctor", "--port", port, "--first-run", "--report", tmp_path / "report")
        finally:
            builder.done.set()
    return result, json.loads((tmp_path / "report").read_text())


def test_a_sound_build_passes_and_runs_again(tmp_path, monkeypatch):
    with bench_at(tmp_path, "pico-breadboard") as bench:
        result, report = check(Builder(bench.unit, monkeypatch), tmp_path)
        bench.unit.run(5)
        assert bench.unit.in_main and not bench.unit.in_boot_loader

    assert result.code == 0, result.stdout
    assert [step["part"] for step in report["steps"]] == ["s1", "s2", "s3", "led", "button"]
    assert report["finished"] and "RP2040" in report["board"]["micropython"]


@pytest.mark.slow
def test_each_part_that_is_wired_wrongly_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(first_run, "RESPONSE_FRAMES", 20)
    with bench_at(tmp_path, "pico-chamber") as bench:
        bench.unit.break_sensor(2, "stuck")
        result, report = check(Builder(bench.unit, monkeypatch, ("fan", "button")), tmp_path)

    assert result.code == 1 and "Check its wire to pin 11" in result.stdout
    assert [s["part"] for s in report["steps"] if not s["passed"]] == ["s3", "fan", "button"]
    assert len(report["steps"]) == 8 + 1 + 6 + 1


def test_the_report_holds_the_traceback_of_a_firmware_that_crashes(bench, tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "PATIENCE_S", 0.5)
    monkeypatch.setattr(first_run, "LISTENING_S", 1)
    (tmp_path / "root").mkdir()
    crashing = "import machine, sys, time\nsys.print_exception(OSError('no bus'))\n"
    (tmp_path / "root/main.py").write_text(crashing + "time.sleep(3)\nmachine.reset()\n")
    bench.unit.install(tmp_path / "root")

    result, report = check(Builder(bench.unit, monkeypatch), tmp_path)

    assert result.code == 1 and not report["finished"] and "no bus" in report["console"]
    again = ("doctor", "--port", bench.unit.port, "--first-run", "--report", tmp_path / "report")
    assert "exists already" in refusal(*again)
