import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from meatnose.cli import COMMANDS
from tests.support.cli import run
from tests.support.logs import import_text, plain

CHECKOUT = Path(__file__).parents[2]


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_an_example_and_every_option_is_in_the_manual(name):
    text = run(name, "--help").stdout
    description, options = text.split("\nOptions:\n")
    assert f"Example:\n    meatnose {name} " in description
    manual = (CHECKOUT / "docs" / "commands.md").read_text(encoding="utf-8")
    section = manual.split(f"\n## {name}\n")[1].split("\n## ")[0]
    for option in set(re.findall(r"^  (--[a-z-]+)", options, re.MULTILINE)) - {"--help"}:
        assert option in section


def test_no_summary_in_the_overview_is_cut_short():
    assert "..." not in run("--help").stdout.partition("Commands:")[2]


def test_a_list_may_have_an_item_a_line(tmp_path):
    dataset, _ = import_text(tmp_path, plain(), "--label=x", "--columns=time_s\ne\u0301\nb,c")
    assert dataset.channels == ("é", "b", "c")


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "meatnose", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "typer" in imports
    assert not re.search(r"\| +(numpy|pandas|pydantic|sklearn|matplotlib)$", imports, re.MULTILINE)


def test_a_label_that_the_terminal_cannot_show_is_escaped(tmp_path):
    dataset, _ = import_text(tmp_path, plain(), "--label", "猪")
    shown = subprocess.check_output(
        [sys.executable, "-m", "meatnose", "info", dataset.path],
        env={**os.environ, "PYTHONIOENCODING": "ascii"},
    )
    assert b"\\u732a" in shown
