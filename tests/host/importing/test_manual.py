"""The commands in docs/importing.md run as they are written, and print what the page shows."""

import re
import shlex
from pathlib import Path

from tests.support.cli import run
from tests.support.logs import save

PAGE = Path(__file__).parents[3] / "docs" / "importing.md"


def test_the_page_can_be_followed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = "".join(re.findall(r"```\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL))
    before, *steps = re.split(r"(?m)^\$ ", blocks)
    assert not before
    assert len(steps) > 10
    for step in steps:
        command, shown = step.split("\n", 1)
        program, *arguments = shlex.split(command)
        if program == "cat":
            save(Path(*arguments), shown)
            continue
        assert program == "meatnose"
        result = run(*arguments)
        assert bool(result.code) == shown.startswith("Error"), result.stderr
        pattern = ".*".join(map(re.escape, re.split(r"\.\.\.\n?", shown)))
        assert re.match(pattern, result.stderr if result.code else result.stdout, re.DOTALL), (
            command
        )
