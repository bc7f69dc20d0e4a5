import gc
import os
import shutil
import sys
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

from meatnose.model import load_model
from meatnose.simulator import micropython

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "real_data" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    """Otherwise each full garbage collection goes through all the imported libraries again."""
    gc.freeze()


@pytest.fixture(autouse=True)
def _own_settings(monkeypatch, tmp_path_factory, request):
    """So that no test finds or leaves a unit's name among the developer's own."""
    folder = tmp_path_factory.getbasetemp() / "settings" / str(hash(request.node.nodeid))
    for variable in ("XDG_CONFIG_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(variable, str(folder))


@pytest.fixture(scope="session", autouse=True)
def _skip_the_simulator_on_windows():
    """A test is skipped as it starts a simulated unit. tests/windows has those that use a port."""
    with pytest.MonkeyPatch.context() as patch:
        if sys.platform == "win32":
            patch.setattr(micropython, "refuse_windows", lambda: pytest.skip("It needs WSL"))
        yield


@pytest.fixture(scope="session")
def made_once(tmp_path_factory, worker_id):
    """`made_once(name, make)` is a folder that `make(folder)` has filled, once for all workers.

    No test may change what is in it.
    """
    base = tmp_path_factory.getbasetemp()
    shared = (base if worker_id == "master" else base.parent) / "shared"
    shared.mkdir(exist_ok=True)

    def made_once(name, make):
        folder, finished = shared / name, shared / f"{name}.finished"
        with FileLock(shared / f"{name}.lock"):
            if not finished.exists():
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                make(folder)
                finished.touch()
        return folder

    return made_once


@pytest.fixture(scope="session")
def trained_once(made_once):
    """`trained_once(name, make)` is the model that `make(folder)` puts in `folder / "model"`."""
    return lambda name, make: load_model(made_once(name, make) / "model")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real recordings, which are not part of the project. Its tests are slow."""
    folder = os.environ.get("MEATNOSE_DATA")
    if not folder:
        pytest.skip("MEATNOSE_DATA does not point at the real recordings")
    return Path(folder)
