"""Draws scenes with the real firmware under MicroPython, and lays them out as pictures.

After a change to the screens, run this, look at the pictures that changed, and commit them:

    python -m tests.firmware.ui.rendering
"""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from meatnose import viper
from meatnose.resources import FIRMWARE_PACKAGE
from meatnose.simulator import screen_image
from meatnose.simulator.micropython import find_micropython, target_of
from tests.firmware.ui.scenes import SCENES
from tests.support.micropython import run_script

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
LANGUAGES = ("en", "id")

# The pictures of the operator's card, each a row of scenes.
CARD = {
    "start": ("warming-up", "ready", "ready-warnings"),
    "test": ("insert", "sample", "remove"),
    "verdicts": ("pork", "no-pork-share", "no-pork-trial"),
    "no-verdict": ("unsure-unknown_odour", "fault-dead", "aborted"),
    "models": ("no-pork-calibrated", "pork-own-word", "class", "guess"),
    "more": ("recent", "sensors", "sensors-fault"),
    "control": ("ready-control-due", "control-clean", "control-passed"),
    "control-trouble": ("control-shift", "control-failed", "ready-unsure"),
}
README = ("pork", "no-pork-share", "unsure-unknown_odour")
SHEET_COLUMNS = 6


@dataclass(frozen=True)
class Drawn:
    buffer: bytes
    written: list
    dirty: int

    @property
    def words(self):
        return " ".join(bytes(text["codes"]).decode("latin-1") for text in self.written)


def run_with_ui(script, scenes=(), native=True):
    """What one of the scripts beside this file prints."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "scenes.json").write_text(json.dumps(scenes, ensure_ascii=False), "utf-8")
        if not (native and target_of(find_micropython()).architecture):
            for source in FIRMWARE_PACKAGE.rglob("*.py"):
                target = folder / source.relative_to(FIRMWARE_PACKAGE.parent)
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_text(viper.as_bytecode(source.read_text("utf-8")), "utf-8")
        return run_script((HERE / script).read_text("utf-8"), folder)


def draw(scenes, language, native=True):
    requests = [(language, scene.channels, scene.calls) for scene in scenes]
    replies = run_with_ui("draw_scenes.py", requests, native)
    return [Drawn(bytes.fromhex(buffer), written, dirty) for buffer, written, dirty in replies]


def draw_all(language, native=True):
    return dict(zip(SCENES, draw(SCENES.values(), language, native), strict=True))


def sheet(screens, columns, scale):
    """The screens in rows, each in a black bezel, on a clear background."""
    bezel, gap = 3 * scale, 3 * scale
    width = screen_image.WIDTH * scale + 2 * bezel
    height = screen_image.HEIGHT * scale + 2 * bezel
    rows = -(-len(screens) // columns)
    size = (columns * (width + gap) - gap, rows * (height + gap) - gap)
    picture = Image.new("LA", size, (128, 0))
    for index, screen in enumerate(screens):
        left, top = index % columns * (width + gap), index // columns * (height + gap)
        picture.paste((0, 255), (left, top, left + width, top + height))
        image = screen_image.to_image(screen.buffer, scale).convert("LA")
        picture.paste(image, (left + bezel, top + bezel))
    return picture


def pictures(drawn, language):
    """Every committed picture in one language, by its path."""
    images = ROOT / "docs" / "images"
    found = {HERE / "snapshots" / f"{language}.png": sheet(drawn.values(), SHEET_COLUMNS, 2)}
    for name, row in CARD.items():
        found[images / f"screens-{name}-{language}.png"] = sheet([drawn[n] for n in row], 3, 2)
    if language == "en":
        found[images / "screens.png"] = sheet([drawn[name] for name in README], 3, 2)
    return found


if __name__ == "__main__":
    for each in LANGUAGES:
        for destination, made in pictures(draw_all(each), each).items():
            destination.parent.mkdir(exist_ok=True)
            made.save(destination, optimize=True)
