"""A limit on the size of files fails a write as a full disk does: with no path in its error."""

from contextlib import contextmanager

import pytest

from meatnose.image.compiler import Target, compile_modules
from tests.released.fixtures import copy_released
from tests.support.cli import refusal, run_json
from tests.support.journal import add_test, open_table
from tests.support.logs import plain

resource = pytest.importorskip("resource")


@contextmanager
def full_disk(room_bytes=20):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room_bytes, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize(
    "command",
    [
        "import log.csv --label x --out OUT",
        "label OUT --test 1 --label pork",
        "undo OUT",
        "name OUT Melati",
        "report OUT --out OUT/report.html",
        "report OUT --test 1 --out OUT/test.html",
        "export models/lda --to c --out OUT/model.c",
        "train imported --model lda --windows 1 --statistics mean --out OUT/model",
        "study floss imported --windows 1 --repeats 1 --trees 1 --jobs 1 --out OUT/study",
        "sim --json --state OUT/unit",
        "demo --out OUT/demo",
    ],
)
def test_the_message_names_the_path_and_nothing_is_lost(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "log.csv").write_text(plain())
    for name in {"imported", "models/lda"}.intersection(command.split()):
        copy_released(name, tmp_path)
    if not command.startswith("import"):
        add_test(tmp_path / "OUT", "aa01", 1, True, False)
        run_json("label", "OUT", "--test", 1, "--place", "Senen")

    with full_disk():
        message = refusal(*command.split())

    assert "OUT" in message.rpartition("Error: ")[2]
    if not command.startswith("import"):
        assert run_json("info", "OUT")["labels"] == {}
        assert open_table(tmp_path / "OUT")[0]["place"] == "Senen"


def test_so_does_the_compiler_behind_flash_and_replay():
    with full_disk(), pytest.raises(OSError, match=r"0\.py"):
        compile_modules({"model.py": "IDENTITY = 'longer than the room'"}, Target((6, 3), "x64"))


@pytest.mark.parametrize("command", ["pull --out OUT", "record --labels beef --yes --out OUT"])
def test_so_do_the_commands_that_talk_to_a_unit(bench, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    with bench.plugged_in() as port, full_disk():
        assert "Error: OUT" in refusal(*command.split(), "--port", port)
