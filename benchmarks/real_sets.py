"""The real recordings as data sets. MEATNOSE_DATA names the folder that holds them."""

import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from meatnose.dataset import Dataset, edit_dataset, load_dataset
from meatnose.importing import ImportOptions, import_logs
from meatnose.simulator import demo
from meatnose.simulator.recordings import simulate_dataset

CLEAN = {"pork": ["S000"], "wine": None, "vanilla": None}
# Other people's rigs, which are already imported.
PANEL = ("solvents", "solvents-phases", "pineapple", "quartz-4", "quartz-6", "smellnet", "drinks")

_WINE_COLUMNS = ("humidity", "temperature", *(f"s{number}" for number in range(1, 7)))
_PORK_COLUMNS = (
    *("recording", "label"),
    *(f"s{number}" for number in range(1, 9)),
    *("temperature", "humidity"),
)
_SETS = {
    "pork": (
        "pork-beef/pork_adulteration.csv",
        ImportOptions(columns=_PORK_COLUMNS, duration_s=120),
    ),
    "wine": (
        "wine/*Q_Wines/*.txt",
        ImportOptions(
            columns=_WINE_COLUMNS,
            duration_s=180,
            phases_s=(10, 80, 90),
            name_pattern="(?P<specimen>(?P<label>.Q)_.*)_R",
        ),
    ),
    "ethanol": (
        "wine/Ethanol/*.txt",
        ImportOptions(
            label="ethanol", columns=_WINE_COLUMNS, duration_s=180, phases_s=(10, 80, 90)
        ),
    ),
    "vanilla": (
        "vanilla/*.csv",
        ImportOptions(name_pattern="(?P<label>[AB])_", phases_s=(10, 20, 240)),
    ),
}


def real_data() -> Path:
    if folder := os.environ.get("MEATNOSE_DATA"):
        return Path(folder)
    sys.exit("Skipped: MEATNOSE_DATA does not point at the real recordings.")


def import_real_set(name: str, folder: Path) -> Dataset:
    """Import pork, wine, ethanol or vanilla into `folder / name`."""
    pattern, options = _SETS[name]
    # A_2 comes before A_10, since blocks of recordings are held out in this order.
    files = sorted(real_data().glob(pattern), key=lambda file: (file.parent, len(file.name), file))
    import_logs(files, folder / name, options)
    return load_dataset(folder / name)


def copy_panel_set(name: str, folder: Path) -> Dataset:
    return load_dataset(shutil.copytree(real_data() / "panel" / name, folder / name))


def named_set(name: str, folder: Path) -> Dataset:
    """A real set, or the demo's simulated one."""
    if name != "demo":
        return import_real_set(name, folder)
    return simulate_dataset(
        folder / name, demo.MEATS, days=demo.DAYS, specimens=demo.SPECIMENS_A_DAY
    )


def ten_times(usual: Dataset, out: Path) -> Dataset:
    """Ten copies of each recording, each with its own gains and noise."""
    random = np.random.default_rng(0)
    with edit_dataset(out, usual.channels) as editor:
        for recording in usual.recordings:
            frames = usual.frames(recording)
            for copy in range(10):
                gains = random.normal(1, 0.02, frames.gas.shape[1])
                gas = frames.gas * gains + random.normal(0, 1, frames.gas.shape)
                editor.add(
                    replace(recording, name=f"{recording.name} {copy}"), replace(frames, gas=gas)
                )
    return load_dataset(out)
