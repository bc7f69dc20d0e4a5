"""Noise and drift of the sensor model beside the real sets': python -m benchmarks.sensor_model"""

import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.real_sets import import_real_set
from benchmarks.stall import RECOVERIES
from meatnose.commands.console import print_table
from meatnose.dataset import Dataset
from meatnose.dataset.recording import Floats
from meatnose.simulator.recordings import simulate_dataset
from meatnose.simulator.sensors import RAIL_COUNTS

# No real set says on which day it was recorded, so runs of recordings in order stand in for days.
RUNS = 5
STALE_FRAMES = 3
PURGED_S = (10, 30, 60, 89)
WINE_TIMING = (100, 100, 800, 900)


def load_measurements(dataset: Dataset) -> list[str]:
    """Standard deviations of logarithms, as the median over channels and labels."""
    noise: list[Floats] = []
    levels, responses = defaultdict(list), defaultdict(list)
    for recording in dataset.trainable():
        logs = np.log(np.maximum(dataset.frames(recording).gas[STALE_FRAMES:], 1e-3))
        delay = round(recording.delay_s / recording.period_s) - STALE_FRAMES
        quiet = logs[:delay] if delay > 0 else logs
        # Second differences remove a trend, and have six times the variance of white noise.
        noise.append(np.diff(quiet, 2, axis=0).std(axis=0) / np.sqrt(6))
        levels[recording.label].append(quiet.mean(axis=0))
        if delay > 0:
            end = delay + round(recording.sample_s / recording.period_s)
            change = logs[end - 10 : end].mean(axis=0) - quiet.mean(axis=0)
            responses[recording.label].append(np.log(np.maximum(np.abs(change), 1e-3)))

    drift = [
        np.std([run.mean(axis=0) for run in np.array_split(each, RUNS)], axis=0, ddof=1)
        for each in levels.values()
    ]
    spread = [np.std(each, axis=0, ddof=1) for each in responses.values()]
    return [
        f"{np.median(noise):.2%}",
        f"{np.median(drift):.1%}",
        f"{np.median(spread):.1%}" if spread else "no baseline",
    ]


def left_in_the_purge(dataset: Dataset) -> list[str]:
    """The median share of the rise in conductance that is left at each of PURGED_S."""
    shares = []
    for recording in dataset.trainable():
        frames = dataset.frames(recording)
        gas = frames.gas
        if dataset.unit_counts:
            gas = RAIL_COUNTS / gas - 1
        # The wine set holds resistances too.
        end_s = recording.delay_s + recording.sample_s
        times_s = (recording.delay_s / 2, end_s - 1, *(end_s + each for each in PURGED_S))
        clean, peak, *later = 1 / gas[np.searchsorted(frames.time_s, times_s)]
        shares.append((np.array(later) - clean) / (peak - clean))
    return [f"{share:.0%}" for share in np.median(shares, axis=(0, 2))]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        sets = {name: import_real_set(name, folder) for name in ("pork", "wine", "vanilla")}
        sets["simulated"] = simulate_dataset(folder / "simulated", days=RUNS, specimens=8)
        rows = [(name, *load_measurements(dataset)) for name, dataset in sets.items()]
        purged = {"wine": sets["wine"]}
        for name, recovery in RECOVERIES.items():
            purged[name] = simulate_dataset(
                folder / f"purged {name}",
                timing=WINE_TIMING,
                disturbance=recovery,
            )
        tails = [(name, *left_in_the_purge(dataset)) for name, dataset in purged.items()]
    print_table(("Set", "Noise", "Drift of the level", "Spread of the response"), rows)
    print()
    print_table(("Left after", *(f"{seconds} s" for seconds in PURGED_S)), tails)


if __name__ == "__main__":
    main()
