"""Breaks one channel of each held-out recording, and prints the figures of docs/validation.md.

python -m benchmarks.faults [pork wine]
"""

import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.real_sets import CLEAN, import_real_set
from meatnose.model.running import import_source, screen
from meatnose.training.fitting import fit
from meatnose.training.inner import TrainingSet
from meatnose.training.material import Material, load_material
from meatnose.training.module import evaluated_source
from meatnose.training.options import TrainOptions
from meatnose_codegen.fitted import Floats
from meatnose_firmware.verdict import DECIDED, FAULT, UNSURE, Verdict

TRIES = 8  # of each fault on each recording

Fault = Callable[[Floats, np.random.Generator], Floats]


def noise(share: float) -> Fault:
    return lambda readings, random: readings * random.normal(1, share, len(readings))


def gain(factor: float) -> Fault:
    return lambda readings, random: readings * factor ** random.choice([-1.0, 1.0])


FAULTS: dict[str, Fault] = {
    "unplugged": lambda readings, _: np.zeros_like(readings),
    "saturated": lambda readings, _: np.full_like(readings, np.inf),
    "stuck": lambda readings, _: np.full_like(readings, readings[0]),
    "noise of 2 %": noise(0.02),
    "noise of 10 %": noise(0.1),
    "noise of 30 %": noise(0.3),
}
# These have no target: a gain that is off from the start reads just like another sample.
GAINS = {"gain off by 1.25 times": gain(1.25), "gain off by 2 times": gain(2)}


def held_out(material: Material, options: TrainOptions) -> Iterator[tuple[ModuleType, int]]:
    """Each recording's row, with the model of the fold that holds it out."""
    for known, rows in TrainingSet(material, np.arange(len(material.recordings))).folds:
        fitted = fit(TrainingSet(material, known), options)
        module = import_source(evaluated_source(material, fitted))
        yield from ((module, row) for row in rows)


def judged(verdict: Verdict, module: ModuleType, material: Material, row: int) -> str:
    if verdict.outcome != DECIDED:
        return str(verdict.outcome)
    label = material.recordings[row].label
    if module.CLEAN:
        return "wrong" if verdict.adulterated == (label in material.selection.clean) else "right"
    return "right" if module.LABELS[verdict.predicted] == label else "wrong"


def outcomes(material: Material, options: TrainOptions) -> dict[str, Counter[str]]:
    """Of the recordings that get no wrong verdict while whole. A fault can tip an unsure one."""
    random = np.random.default_rng(0)
    timing, scale = material.schedule.timing, material.scale
    found: dict[str, Counter[str]] = {name: Counter() for name in FAULTS | GAINS}
    for module, row in held_out(material, options):
        whole = screen(module, material.counts[row], material.climates[row])
        if judged(whole, module, material, row) == "wrong":
            continue
        deciding_frame = timing.delay_frames + whole.elapsed_ms // timing.period_ms
        for name, fault in [*(FAULTS | GAINS).items()] * TRIES:
            values = scale.values(material.counts[row])
            # The last frame alone is one bad frame, which despiking removes.
            spoilt = values[random.integers(deciding_frame - 1) :, random.integers(values.shape[1])]
            spoilt[:] = fault(spoilt, random)
            verdict = screen(module, scale.counts(values), material.climates[row])
            found[name][judged(verdict, module, material, row)] += 1
    return found


def main() -> None:
    met = True
    for name in sys.argv[1:] or ("pork", "wine"):
        options = TrainOptions(clean=CLEAN[name])
        with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
            found = outcomes(load_material(import_real_set(name, Path(folder)), options), options)
        print(f"\n== {name}")
        for fault, counts in found.items():
            tries = counts.total()
            shares = (f"{counts[each] / tries:6.1%} {each}" for each in (FAULT, UNSURE, "right"))
            print(f"{fault:24} {', '.join(shares)}, {counts['wrong']} of {tries} wrong")
        met &= not any(found[fault]["wrong"] for fault in FAULTS)
    sys.exit(0 if met else "A broken channel gave a wrong verdict.")


if __name__ == "__main__":
    main()
