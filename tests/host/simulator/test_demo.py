import json
import subprocess
import sys

import pytest

from meatnose.model import load_model
from tests.support.cli import refusal, run, run_json

pytestmark = pytest.mark.slow


@pytest.mark.timeout(900)
def test_the_demo_leaves_a_unit_that_tells_pork_from_beef_and_refuses_the_rest(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    result = run("demo", "--out", tmp_path)
    assert result.code == 0, result.stderr
    assert "meat and the unit in this demo are simulated" in result.stdout
    assert "WRONG" not in result.stdout
    assert result.stdout.count("right: not meat") == 2
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert len(run_json("info", tmp_path / "dataset")["labels"]) == 9
    assert load_model(tmp_path / "model").card.status == "simulated"
    assert "References: 24. Check: 24 specimens" in result.stdout
    assert load_model(tmp_path / "second" / "model").card.calibration.check.passed
    week = run_json("report", tmp_path / "office", "--out", tmp_path / "again.html")
    assert (tmp_path / "again.html").read_text() == (tmp_path / "office/report.html").read_text()
    assert (week["tests"], week["places"]["North market"]["found"]) == (21, 0)
    assert week["places"]["Hill market"]["found"] and week["awaiting"]
    assert any("Melati" in duty and "sensor 3" in duty for duty in week["to_do"]["soon"])

    samples = ["pork50", "beef", *["air", "solvent"] * 5]
    finished = subprocess.run(
        [sys.executable, "-m", "meatnose", "sim", "--state", tmp_path / "unit", "--json"],
        input="".join(f"sample {sample}\npress\n" for sample in samples),
        capture_output=True,
        text=True,
        check=True,
    )
    verdicts = [event for event in map(json.loads, finished.stdout.splitlines()) if "test" in event]
    assert [event["adulterated"] for event in verdicts[:2]] == [True, False]
    assert [event["outcome"] for event in verdicts[2:]] == ["unsure"] * 10


def test_the_demo_replaces_nothing(tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "model.py").write_text("mine")
    assert "already exists" in refusal("demo", "--out", tmp_path)
    assert [path.name for path in tmp_path.rglob("*")] == ["model", "model.py"]
    assert "is a file" in refusal("demo", "--out", tmp_path / "model" / "model.py")
