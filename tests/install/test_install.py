"""The package as users get it: in a new environment, away from the checkout."""

import json
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest

from tests.support.studio import running_studio
from tests.support.versions import lowest_versions

CHECKOUT = Path(__file__).parents[2]

pytestmark = pytest.mark.timeout(900)


def run(*command, cwd, **how):
    finished = subprocess.run(
        list(map(str, command)), cwd=cwd, capture_output=True, text=True, **how
    )
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


def wheel(folder):
    """Built by way of the source distribution, so that both are complete."""
    run(sys.executable, "-m", "build", "--outdir", folder / "dist", CHECKOUT, cwd=folder)
    return next((folder / "dist").glob("*.whl"))


def git_url(_):
    return f"git+{CHECKOUT.as_uri()}"


@pytest.mark.parametrize(
    ("source", "pins"), [(wheel, ()), (git_url, lowest_versions().values())], ids=["new", "lowest"]
)
def test_the_demo_runs_and_flash_finds_the_firmware_and_the_boards(source, pins, tmp_path):
    run(sys.executable, "-m", "venv", "environment", cwd=tmp_path)
    programs = tmp_path / "environment" / "bin"
    run(programs / "pip", "install", "--no-compile", source(tmp_path), *pins, cwd=tmp_path)
    meatnose = programs / "meatnose"

    assert "PORK FOUND" in run(meatnose, "demo", "--out", "demo", cwd=tmp_path)
    assert (tmp_path / "demo" / "model" / "report.html").is_file()

    assert "--rollback" in run(meatnose, "flash", "--help", cwd=tmp_path)
    log = CHECKOUT / "tests/host/importing/log-forms/semicolon-decimal-comma.csv"
    run(meatnose, "import", log, "--label", "beef", "--out", "imported", cwd=tmp_path)
    run(meatnose, "export", "demo/model", "--to", "c", "--out", "model.c", cwd=tmp_path)

    with running_studio(
        "demo/dataset", "--model", "demo/model", program=[meatnose], cwd=tmp_path
    ) as studio:
        page = urlopen(f"{studio.url}?language=id").read().decode()
        assert "Rekaman" in page and ".sidebar" in page
        assert urlopen(f"{studio.url}documents/model").status == 200

    command = [meatnose, "sim", "--state", "blank", "--board", "esp32", "--json"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=tmp_path, text=True, **pipes) as unit:
        port = json.loads(unit.stdout.readline())["port"]
        flash = ("flash", "--port", port, "--board", "esp32", "--model", "demo/model", "--trial")
        flashed = json.loads(run(meatnose, *flash, "--json", cwd=tmp_path))
        verdict = json.loads(run(meatnose, "test", "--port", port, "--json", cwd=tmp_path))
        unit.communicate(timeout=60)
    card = json.loads((tmp_path / "demo" / "model" / "card.json").read_text())
    assert flashed["model"] == card["identity"]
    assert verdict["verdict"] == "UNSURE (TRIAL)"
