import os
from pathlib import Path

import pytest
from hypothesis import settings

from meatnose.simulator import micropython

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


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
        patch.setattr(micropython, "refuse_windows", lambda: pytest.skip("It needs the simulator"))
        yield


@pytest.fixture(scope="session")
def real_data():
    """The folder of real recordings, which are not part of the project."""
    folder = os.environ.get("MEATNOSE_DATA")
    if not folder:
        pytest.skip("MEATNOSE_DATA does not point at the real recordings")
    return Path(folder)
