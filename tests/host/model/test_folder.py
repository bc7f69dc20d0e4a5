"""A model is data, and its folder is replaced in one step."""

import errno
import hashlib
import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from copy import copy
from itertools import count

import pytest

from meatnose.model import load_model
from meatnose.model.folder import save_model
from tests.support.cli import refusal, run, run_json

FILES = ("model.json", "card.json", "model.py", "report.html")


class Killed(BaseException):
    pass


def contents(folder):
    return [(folder / name).read_bytes() for name in FILES]


@pytest.fixture
def folder(models, tmp_path):
    return shutil.copytree(models[0].path, tmp_path / "model")


@pytest.fixture
def dataset(models):
    return models[0].path.parent / "set"


def test_the_identity_is_the_hash_of_what_was_fitted(folder):
    digest = hashlib.sha256((folder / "model.json").read_bytes()).hexdigest()
    assert load_model(folder).card.identity == digest[:12]


def test_the_module_is_generated_afresh_and_never_run(folder, dataset, tmp_path):
    source, expected = (folder / "model.py").read_text(), run_json("predict", folder, dataset)
    (folder / "model.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert run_json("predict", folder, dataset) == expected
    assert load_model(folder).program.source() == source
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("name", ["model.json", "card.json"])
def test_another_systems_line_ends_and_mark_change_nothing(name, folder, dataset):
    text = (folder / name).read_text("utf-8")
    (folder / name).write_text(text, "utf-8-sig", newline="\r\n")
    assert run("predict", folder, dataset).code == 0


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("card.json", '"simulated"', '"validated"'),
        ("card.json", "{", "["),
        ("model.json", '"last_frame":', '"last_frame":1'),
    ],
)
def test_a_model_that_was_changed_is_refused(name, old, new, folder, dataset):
    (folder / name).write_text((folder / name).read_text("utf-8").replace(old, new), "utf-8")
    assert f"{name} is damaged" in refusal("predict", folder, dataset)


def test_a_later_format_is_named(folder, dataset):
    (folder / "card.json").write_text(json.dumps({"format": 99}))
    assert "model format 99" in refusal("predict", folder, dataset)


@pytest.mark.parametrize("failure", [Killed(), OSError(errno.ENOSPC, "No space left on device")])
def test_a_kill_or_a_full_disk_at_any_step_leaves_one_whole_model(failure, models, tmp_path):
    old, new = models
    report, found = new.report_path.read_text("utf-8"), []
    for step in count():
        folder = shutil.copytree(old.path, tmp_path / str(step))
        (folder / "notes.txt").write_text("mine")
        moved, calls = copy(new), count()
        vars(moved)["path"] = folder

        def failing(operation, calls=calls, step=step):
            def call(*arguments, **options):
                # A killed process cleans nothing up either.
                if (at := next(calls)) == step or (at > step and isinstance(failure, Killed)):
                    raise failure
                return operation(*arguments, **options)

            return call

        with suppress(Killed, OSError), pytest.MonkeyPatch.context() as patch:
            for name in ("mkdir", "fsync", "rename", "replace", "unlink", "rmdir"):
                patch.setattr(os, name, failing(getattr(os, name)))
            save_model(moved, report)
        is_new = load_model(folder).card == new.card
        assert contents(folder) == contents(models[is_new].path)
        assert (folder / "notes.txt").read_text() == "mine"
        found.append(is_new)
        if next(calls) <= step:
            break
    assert found.count(False) > len(FILES) < found.count(True)


@pytest.mark.slow
def test_importing_the_package_adds_nothing_to_builtins():
    script = "import builtins as b; n = {*vars(b)}; import meatnose.api; print({*vars(b)} - n)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
