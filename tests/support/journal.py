"""A data set with pulled verdicts, made without a unit, and a spreadsheet to edit its table."""

import csv
from dataclasses import replace

import numpy as np

from meatnose.dataset import edit_dataset, is_dataset
from meatnose.dataset.counts import as_recording
from meatnose.field.access import edit_journal, read_journal
from meatnose.field.verdicts import from_log

CLIMATE = {"temperature_dc": 250, "humidity_dpct": 600}
# Unit, test, whether it said pork, and whether its trace is partial (None: not kept).
TESTS = [
    ("aa01", 1, True, False),
    ("aa01", 2, False, False),
    ("aa01", 3, True, None),
    ("aa01", 4, None, True),
    ("bb02", 4, False, False),
]


def add_test(path, unit, test, pork, partial=None, simulated=False, **fields):
    if not is_dataset(path):
        with edit_dataset(path, ["s1"], unit_counts=True):
            pass
    logged = dict.fromkeys(("time", "reason", "channel", "trial", "model", "predicted", "control"))
    logged |= CLIMATE | {"test": test, "boot": 1, "uptime_s": test, "elapsed_ms": 1500}
    logged |= {"outcome": "unsure" if pork is None else "decided", "adulterated": pork}
    row = from_log(logged | fields, unit, simulated)
    with edit_journal(path) as editor:
        if partial is not None:
            row.recording = f"{unit} test {test}"
            trace, frames = as_recording(row.recording, np.ones((4, 1)), (500, 1, 2, 1), CLIMATE)
            trace = replace(trace, unit=unit, test=test, partial=partial, purpose="field")
            editor.index.add(trace, frames)
        editor.journal.add(row)


def labelled_rows(path):
    with read_journal(path) as journal:
        return [row for row in journal.rows() if row.label or row.result]


def open_table(path, name="verdicts.csv"):
    """The rows as a spreadsheet shows them, apostrophes and all."""
    with (path / name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save_table(path, rows, name="verdicts.csv", delimiter=","):
    with (path / name).open("w", encoding="utf-8", newline="") as file:
        headings = dict.fromkeys(heading for row in rows for heading in row)
        writer = csv.DictWriter(file, headings, delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
