"""Times `replay` on the real sets, and `demo`: python -m benchmarks.replay [pork wine demo]"""

import json
import sys
import tempfile
from pathlib import Path

from benchmarks.command import run_meatnose
from benchmarks.real_sets import import_real_set

TARGET_SECONDS = {"pork": 60, "wine": None, "demo": 120}
TRAIN_OPTIONS = {"pork": ("--clean", "S000"), "wine": ()}


def timed(name: str, *arguments: object) -> tuple[bytes, bool]:
    """The command's output, and whether it met its target."""
    _, output, (seconds, cpu, _) = run_meatnose(*arguments)
    target = TARGET_SECONDS[name]
    print(f"{name}: {seconds:.0f} s (target {target or 'none'}), {cpu:.0f} s of CPU")
    return output, not target or seconds <= target


def run(name: str, folder: Path) -> bool:
    if name == "demo":
        return timed(name, "demo", "--out", folder / name)[1]
    dataset, model = import_real_set(name, folder).path, folder / f"{name}-model"
    run_meatnose("train", dataset, "--out", model, *TRAIN_OPTIONS[name])
    output, in_time = timed(name, "replay", model, dataset, "--json")
    replayed = json.loads(output)
    predicted = json.loads(run_meatnose("predict", model, dataset, "--json").output)
    same = sum(one == other for one, other in zip(replayed, predicted, strict=True))
    print(f"  {same} of {len(predicted)} rows are the same as predict's")
    return in_time and same == len(predicted)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        met = [run(name, Path(folder)) for name in sys.argv[1:] or TARGET_SECONDS]
    sys.exit(0 if all(met) else "A target was missed.")


if __name__ == "__main__":
    main()
