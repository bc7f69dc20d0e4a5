"""What `flash` would send to an ESP32, an ESP32-C3 or a Pico 2, run under qemu with no parts."""

import itertools
import json
import subprocess
import sys
from pathlib import Path

import pytest

from meatnose.image import build, compiler
from meatnose.image.compiler import Target
from meatnose.link.lines import LineReader, encode
from meatnose.model.running import screen
from meatnose.training.options import KINDS
from tests.firmware.ui import rendering
from tests.firmware.ui.scenes import SCENES
from tests.support.versions import lowest_versions
from tools.toolchain.bare import bare_micropython
from tools.toolchain.unix32 import micropython_arm

REQUEST = (7, "record", {"label": "daging sapi é"})

# By mpy-cross's name for each instruction set, what gives the command that runs script.py.
# A Pico 2 that is started as a RISC-V gets the C3's code.
INTERPRETERS = {
    "xtensawin": lambda: bare_micropython("xtensawin"),
    "rv32imc": lambda: bare_micropython("rv32imc"),
    "armv7emsp": lambda: [micropython_arm(), "-X", "heapsize=8M", "script.py"],
}


@pytest.fixture(
    scope="module",
    params=list(itertools.product(INTERPRETERS, ("installed", "lowest"))),
    ids="-".join,
)
def chip(request, once):
    """Runs a script beside the firmware, as the installed or the lowest mpy-cross compiles it."""
    architecture, age = request.param
    target = Target((6, 3), architecture)
    program = once("mpy-cross", install_lowest_mpy_cross) if age == "lowest" else None

    def compiled(make, *arguments):
        with pytest.MonkeyPatch.context() as patch:
            if program:
                patch.setattr(compiler, "_find_mpy_cross", lambda _: program)
                patch.setattr(build, "_firmware_files", build._firmware_files.__wrapped__)
            return make(*arguments, target)

    firmware = compiled(build.firmware_files)

    def run(script, folder, files, model=None):
        part = compiled(build.model_files, model) if model else {}
        files = files | firmware | {f"part/{name}": content for name, content in part.items()}
        for name, content in (files | {"script.py": script.read_bytes()}).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        done = subprocess.run(INTERPRETERS[architecture](), cwd=folder, capture_output=True)
        assert done.returncode == 0, (done.stdout + done.stderr)[-2000:].decode(errors="replace")
        return json.loads(done.stdout)

    return run


def install_lowest_mpy_cross(folder):
    pip = (sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", folder)
    subprocess.run([*pip, lowest_versions()["mpy-cross"]], check=True)
    program = folder / "mpy_cross" / "mpy-cross"
    program.chmod(0o755)
    return str(program)


def as_the_host_has_it(trained, once):
    def make(_):
        model, dataset = trained.model, trained.dataset
        inputs = [model.inputs(dataset, recording) for recording in dataset.recordings]
        verdicts = (screen(model.module, *each) for each in inputs)
        return inputs, [
            [v.outcome, v.reason, v.adulterated, v.elapsed_ms, v.scores()] for v in verdicts
        ]

    return once(f"{trained.folder.name}-verdicts", make)


@pytest.mark.parametrize("name", [*KINDS, "wine"])
def test_the_self_test_the_verdicts_and_the_links_lines_are_the_hosts(
    chip, name, meat_model, request, once, tmp_path
):
    trained = request.getfixturevalue("wine_model") if name == "wine" else meat_model(name)
    inputs, verdicts = as_the_host_has_it(trained, once)
    described = {
        "recordings": [(counts.nbytes, climate) for counts, climate in inputs],
        "request": encode(*REQUEST).decode().strip(),
    }
    files = {
        "inputs.json": json.dumps(described, ensure_ascii=False).encode(),
        "counts.bin": b"".join(counts.tobytes() for counts, _ in inputs),
    }

    got = chip(Path(__file__).with_name("screen_recordings.py"), tmp_path, files, trained.model)

    assert got["self_test"] and got["request"] == list(REQUEST)
    assert got["verdicts"] == verdicts and "decided" in [each[0] for each in verdicts]
    assert [line.fields for line in LineReader().feed(got["lines"].encode())] == [
        {"number": number, "counts": counts}
        for number, counts in enumerate(inputs[-1][0].tolist(), -1)
    ]


def test_every_screen_is_the_hosts(chip, once, tmp_path):
    scenes = [
        (language, scene.channels, scene.calls)
        for language in rendering.LANGUAGES
        for scene in SCENES.values()
    ]
    files = {"scenes.json": json.dumps(scenes, ensure_ascii=False).encode()}

    drawn = chip(rendering.HERE / "draw_scenes.py", tmp_path, files)

    assert drawn == once("screens", lambda _: rendering.run_with_ui("draw_scenes.py", scenes))
