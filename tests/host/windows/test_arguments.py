"""cmd.exe expands no wildcard and no ~, and knows no single quotes."""

import json
import subprocess
import sys

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from platformdirs import user_config_path

from meatnose.command_line import quote
from meatnose.files.spreadsheet import read_csv
from tests.support.cli import refusal, run, run_json
from tests.support.journal import add_test, open_table


@pytest.fixture
def logs(tmp_path, monkeypatch):
    """The working folder, which is also the home folder."""
    for level, name in enumerate(("beef1.csv", "beef[1].csv", "beef[2].csv", "~$beef.csv")):
        rows = "".join(f"{second},{100 * level + second % 7}\n" for second in range(20))
        (tmp_path / name).write_text(f"time_s,MQ3\n{rows}")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize(
    ("argument", "names"),
    [
        ("beef[1].csv", ["beef[1]"]),
        ("beef?.csv", ["beef1"]),
        ("beef[*.csv", ["beef[1]", "beef[2]"]),
        ("~\\b*.csv", ["beef1", "beef[1]", "beef[2]"]),
        ("~$beef.csv", ["~$beef"]),
    ],
)
def test_only_a_star_and_a_question_mark_are_wildcards(logs, argument, names):
    run_json("import", argument, "--label", "beef", "--out", "~/set")
    assert [row["name"] for row in read_csv(logs / "set/index.csv")] == names


def test_a_pattern_that_matches_nothing_is_named(logs):
    assert "pork*.csv" in refusal("import", "pork*.csv", "--label", "pork", "--out", "set")


@pytest.mark.parametrize("text", ["~", "*", "beef?.csv", "%USERPROFILE%", "$USERPROFILE"])
def test_text_stays_as_it_was_typed(logs, text):
    add_test(logs / "set", "aa01", 1, True)
    run_json("label", "set", "--test", 1, "--seller", text)
    assert open_table(logs / "set")[0]["seller"].lstrip("'") == text


@settings(max_examples=8)
@given(st.lists(st.text(" \"'\\%&|<>^(),;=~*\xe9a"), max_size=6))
@example(["C:\\My data\\", "%PATH%", "50% pork", '"MQ-3, mV",s2', "", "a&b", '\\"', "it's"])
def test_a_printed_argument_passes_through_cmd_unchanged(arguments):
    echo = [sys.executable, "-Sc", "import json,sys;print(json.dumps(sys.argv[1:]))"]
    typed = " ".join(map(quote, [*echo, *arguments]))
    assert json.loads(subprocess.check_output(typed, shell=True)) == arguments


def test_a_plain_path_is_printed_with_no_quotes():
    assert quote("C:\\stall\\model-2") == "C:\\stall\\model-2"


def test_the_help_sends_no_one_to_a_demo_that_cannot_run():
    overview = " ".join(run("--help").stdout.split())
    assert "under WSL" in overview and "demo --out" not in overview


@pytest.mark.parametrize("command", [("demo", "--out", "new"), ("sim", "--state", "new")])
def test_the_simulator_says_where_it_runs_and_leaves_nothing(logs, command):
    done = subprocess.run(["meatnose", *command], capture_output=True, text=True)
    assert done.returncode == 1 and "under WSL" in done.stderr
    assert "Traceback" not in done.stderr and not (logs / "new").exists()


def test_no_test_writes_to_the_users_own_settings(tmp_path_factory):
    assert user_config_path("meatnose").is_relative_to(tmp_path_factory.getbasetemp())
