"""How `meatnose import` compares with pandas, how it scales, and how fast it refuses too much.

Run with MEATNOSE_DATA set: python -m benchmarks.importing
"""

import io
import re
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl

from benchmarks.command import Finished, run_meatnose
from benchmarks.real_sets import real_data
from meatnose import limits
from meatnose.commands.console import print_table
from meatnose.dataset import load_dataset

_MOST_TIMES_PANDAS = 1.5
_ROUNDS = 3
_WINE_OPTIONS = ("--duration=180", "--columns=humidity,temperature,s1,s2,s3,s4,s5,s6")
_ROW_OPTIONS = ("--label=beef", "--rate=10")
_VALUES = {f"s{number}": 400 + number for number in range(1, 9)}
_HEADER = ",".join(_VALUES)
_ROW = ",".join(map(str, _VALUES.values()))
_PAIRS = " ".join(f"{name}: {value}" for name, value in _VALUES.items())
_TOO_LONG = limits.RECORDING_FRAMES + 1


def import_wine(folder: Path, copies: int) -> Finished:
    """Each copy gets a first row of its own, since the same readings are added only once."""
    originals = sorted(real_data().glob("wine/*Q_Wines/*.txt"))
    for original in originals:
        label = folder / "logs" / original.parent.name
        label.mkdir(parents=True, exist_ok=True)
        rest = original.read_text().partition("\n")[2]
        for copy in range(copies):
            first = "\t".join([str(copy + 1.5)] * 8)
            (label / f"{copy}-{original.name}").write_text(f"{first}\n{rest}")
    finished = run_meatnose("import", folder / "logs", "--out", folder / "set", *_WINE_OPTIONS)
    if len(load_dataset(folder / "set").recordings) != copies * len(originals):
        sys.exit("Not every file was imported.")
    return finished


def compare_with_pandas(folder: Path) -> tuple[float, float]:
    """Processor seconds for the whole command, and for pandas' reading and writing alone."""
    import pandas as pd  # only now, since a child's peak memory starts from its parent's

    ours = import_wine(folder, 1).cost.cpu_s
    start = time.process_time()
    for log in folder.glob("logs/*/*.txt"):
        pd.read_csv(log, sep="\t", header=None).to_csv(folder / f"{log.stem}.csv", index=False)
    return ours, time.process_time() - start


def report_wine() -> bool:
    """Whether the target is met. The least of a few rounds is what other load disturbs least."""
    rounds = []
    for _ in range(_ROUNDS):
        with tempfile.TemporaryDirectory() as folder:
            rounds.append(compare_with_pandas(Path(folder)))
    ours, theirs = map(min, zip(*rounds, strict=True))
    print(
        f"The wine set: {ours:.1f} s of CPU time, {ours / theirs:.2f} times pandas' "
        f"{theirs:.1f} s. The target is at most {_MOST_TIMES_PANDAS} times.",
        flush=True,
    )
    return bool(ours <= _MOST_TIMES_PANDAS * theirs)


def import_rows(folder: Path, count: int, header: str = _HEADER, row: str = _ROW) -> Finished:
    """A `{}` in the row stands for a number that goes up every ten rows."""
    log = folder / "log.csv"
    with log.open("w") as file:
        file.write(header + "\n")
        file.writelines(row.format(number // 10) + "\n" for number in range(count))
    return run_meatnose("import", log, "--out", folder / "set", *_ROW_OPTIONS, may_fail=True)


def import_titled(folder: Path, count: int) -> Finished:
    log = folder / "log.csv"
    with log.open("w") as file:
        file.writelines(f"cut{number}\n" + f"{_ROW}\n" * 10 for number in range(count))
    return run_meatnose("import", log, "--out", folder / "set", "--rate=10", may_fail=True)


def import_workbook(folder: Path, count: int) -> Finished:
    """openpyxl would take minutes to write it, so its last row is repeated in the XML."""
    book, small, log = openpyxl.Workbook(), io.BytesIO(), folder / "log.xlsx"
    for row in ([*_VALUES, "label"], [*_VALUES.values(), "beef"]):
        book.worksheets[0].append(row)
    book.save(small)
    with ZipFile(small) as source, ZipFile(log, "w", ZIP_DEFLATED, compresslevel=1) as target:
        for name in source.namelist():
            text = source.read(name).decode().replace('ref="A1:I2"', f'ref="A1:I{count + 1}"')
            before, *rest = re.split(r'(<row r="2".*</row>)', text)
            with target.open(name, "w") as part:
                part.write(before.encode())
                if rest:
                    pieces = re.split(r'(?<=r=")2|(?<=r="[A-I])2', rest[0])
                    part.writelines(str(at).join(pieces).encode() for at in range(2, count + 2))
                    part.write(rest[1].encode())
    return run_meatnose("import", log, "--out", folder / "set", *_ROW_OPTIONS, may_fail=True)


def main() -> None:
    labelled = partial(import_rows, header=f"{_HEADER},label", row=f"{_ROW},beef")
    numbered = partial(import_rows, header=f"{_HEADER},recording", row=_ROW + ",{}")
    wide_header = ",".join(f"s{number}" for number in range(limits.DATASET_CHANNELS + 1))
    wide = partial(import_rows, header=wide_header, row=f"{_ROW}," * 8 + "411")
    cases: tuple[tuple[str, Callable[[Path, int], Finished], int], ...] = (
        ("the wine set", import_wine, 1),
        ("ten times the wine set", import_wine, 10),
        ("a recording at the frame limit", import_rows, limits.RECORDING_FRAMES),
        ("five times the frame limit", import_rows, 5 * limits.RECORDING_FRAMES),
        ("a frame too many, with a label column", labelled, _TOO_LONG),
        ("under a title", partial(import_rows, header=f"beef\n{_HEADER}"), _TOO_LONG),
        ("as named values", partial(import_rows, header="", row=_PAIRS), _TOO_LONG),
        ("in a workbook", import_workbook, _TOO_LONG),
        ("a recording too many", numbered, 10 * (limits.DATASET_RECORDINGS + 1)),
        ("the same, under titles", import_titled, limits.DATASET_RECORDINGS + 1),
        ("a channel too many", wide, limits.RECORDING_FRAMES),
    )
    rows = []
    for name, measure, size in cases:
        with tempfile.TemporaryDirectory() as folder:
            exit_code, _, cost = measure(Path(folder), size)
        outcome = "refused" if exit_code else "imported"
        rows.append((name, outcome, *(f"{figure:.1f}" for figure in cost)))
    print_table(("Input", "Outcome", "Wall s", "CPU s", "Peak MB"), rows)
    if not report_wine():
        sys.exit("Importing the wine set is slower than its target.")


if __name__ == "__main__":
    main()
