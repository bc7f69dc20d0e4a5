"""What the tests on the emulated Pico share."""

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from meatnose import resources
from meatnose.api import predict
from meatnose.boards import load_board
from meatnose.dataset import Dataset
from meatnose.link.lines import decode
from meatnose.model import Model, load_model
from meatnose.simulator.micropython import find_micropython
from meatnose.simulator.state import StateFolder
from tests.support.cli import run_json
from tests.support.screen_text import shows

FILE_SYSTEM_BYTES = 1408 * 1024
# A whole test at 10 Hz in six seconds.
SHORT_TIMING = (100, 10, 30, 20)

_PROTOCOL = """
[protocol]
name = "test"
period_ms = {}
delay = {{ seconds = {}, outputs = ["pump", "air_valve"] }}
sample = {{ seconds = {}, outputs = ["pump", "sample_valve"] }}
purge = {{ seconds = {}, outputs = ["pump", "air_valve"] }}
"""


@dataclass
class Trained:
    """A model, its recordings, and a board file with its timing and no wait between tests."""

    dataset: Dataset
    folder: Path

    @property
    def model(self) -> Model:
        return load_model(self.folder / "model")

    @property
    def board_file(self):
        return self.folder / "board.toml"

    @property
    def board(self):
        return load_board(self.board_file)

    def start_test(self, unit, recording):
        counts, climate = self.model.inputs(self.dataset, recording)
        return unit.start_test(counts.tolist(), climate)

    def decided_recording(self):
        predictions = predict(self.model, self.dataset)
        pairs = zip(self.dataset.recordings, predictions, strict=True)
        return next(recording for recording, prediction in pairs if prediction.adulterated)


def train(dataset, folder, kind, *options):
    """The recipe is given, since a search would take most of the time."""
    recipe = ("--windows", 2, "--statistics", "mean,maximum,median,deviation")
    run_json("train", dataset.path, "--out", folder / "model", "--model", kind, *recipe, *options)
    trained = Trained(dataset, folder)
    period_ms, *frame_counts = trained.model.module.TIMING
    wiring = (resources.BOARDS / "pico.toml").read_text()
    for unused in set(load_board("pico").channel_names) - set(dataset.channels):
        wiring = re.sub(f'.*name = "{unused}".*', "", wiring)
    trained.board_file.write_text(
        wiring.replace('protocol = "flow"', "warm_up_s = 0\nsettle = false")
        + _PROTOCOL.format(period_ms, *(frames * period_ms / 1000 for frames in frame_counts))
    )
    return trained


def flash(unit, *options):
    """The real command, through pyserial and mpremote."""
    with unit.serving() as port:
        return run_json("flash", "--port", port, *options)


def files_on(flash):
    """Every file in a Pico's flash, by path, read by the unix port's littlefs."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = StateFolder(Path(scratch), None, 0, FILE_SYSTEM_BYTES)
        try:
            folder.flash.write_bytes(flash[-FILE_SYSTEM_BYTES:])
            return folder.files(find_micropython())
        finally:
            folder.close()


def verdicts_in_ram(unit):
    """With no host, the verdict's line for the link can still be read where it was written."""
    lines = map(decode, re.findall(rb"@[0-9a-f]{4} verdict [^\n@]*", unit.ram()))
    return {line.fields["test"]: line.fields for line in lines if line}


def shows_now(unit, text):
    return shows(unit.history.screens[-1].pixels, text)
