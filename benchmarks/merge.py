"""What `merge` costs on two journals of 100,000 verdicts, each of which has had its form entered.

Run: python -m benchmarks.merge
The verdicts are made up, and written straight into the journals. They have no traces.
"""

import json
import random
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.command import Cost, run_meatnose
from benchmarks.office import CHANNELS, in_another_process, made_up_verdict
from meatnose.commands.console import print_table
from meatnose.dataset import edit_dataset
from meatnose.field.access import edit_journal

UNITS, TESTS_A_UNIT = 50, 2000
VERDICTS = UNITS * TESTS_A_UNIT
_A_WEEKS_ENTRIES = 2000
_MOST_S, _MOST_MB = 20, 500
_FORM = ("place", "seller", "result")


def fill(path: Path, first_unit: int) -> None:
    chance = random.Random(first_unit)
    with edit_dataset(path, CHANNELS, unit_counts=True):
        pass
    with edit_journal(path) as editor:
        for index in range(VERDICTS):
            row = made_up_verdict(first_unit + index % UNITS, index // UNITS + 1, chance)
            form = {name: getattr(row, name) for name in _FORM if getattr(row, name)}
            stored, _ = editor.journal.add(row.with_entries(dict.fromkeys(_FORM)))
            editor.enter(stored, form)


def enter_notes(path: Path, note: str) -> None:
    with edit_journal(path) as editor:
        for test in range(1, _A_WEEKS_ENTRIES // UNITS + 1):
            for row in editor.journal.rows(test=test):
                editor.enter(row, {"note": note})


def merge(other: Path, out: Path, *expected: int) -> Cost:
    finished = run_meatnose("merge", other, "--out", out, "--json")
    done = json.loads(finished.output)
    if (done["verdicts"], done["entries"], len(done["conflicts"])) != expected:
        sys.exit(f"The merge of {other.name} into {out.name} has not done what it should.")
    return finished.cost


def measure(folder: Path) -> dict[str, Cost]:
    ours, theirs, copy = folder / "ours", folder / "theirs", folder / "copy"
    in_another_process(fill, ours, 0)
    in_another_process(fill, theirs, UNITS)
    costs = {"No verdict in common": merge(theirs, ours, VERDICTS, VERDICTS, 0)}
    costs["The same merge again"] = merge(theirs, ours, 0, 0, 0)
    shutil.copytree(theirs, copy)
    for path in (theirs, copy):
        in_another_process(enter_notes, path, path.name)
    name = f"All in common, with {_A_WEEKS_ENTRIES:,} conflicts"
    return costs | {name: merge(copy, theirs, 0, _A_WEEKS_ENTRIES, _A_WEEKS_ENTRIES)}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        costs = measure(Path(folder))
    rows = [(name, *(f"{figure:.1f}" for figure in cost)) for name, cost in costs.items()]
    print_table(("Merge", "Wall s", "CPU s", "Peak MB"), rows)
    if any(cost.cpu_s > _MOST_S or cost.peak_mb > _MOST_MB for cost in costs.values()):
        sys.exit(f"Each merge must take at most {_MOST_S} s and {_MOST_MB} MB.")


if __name__ == "__main__":
    main()
