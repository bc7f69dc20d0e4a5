"""A data set with pulled verdicts, made without a unit, and a spreadsheet to edit its table."""

import csv
from dataclasses import replace

import numpy as np

from meatnose.agent.pull import UnitLog, store_log
from meatnose.dataset import edit_dataset, is_dataset
from meatnose.dataset.counts import as_recording
from meatnose.dataset.frame_file import fingerprint_in
from meatnose.dataset.unit_names import own_names
from meatnose.field.access import edit_journal, read_journal
from meatnose.field.verdicts import from_log
from meatnose.front_end import SILENT
from meatnose.link.status import Status

CLIMATE = {"temperature_dc": 250, "humidity_dpct": 600}
# Unit, test, whether it said pork, and whether its trace is partial (None: not kept).
TESTS = [
    ("aa01", 1, True, False),
    ("aa01", 2, False, False),
    ("aa01", 3, True, None),
    ("aa01", 4, None, True),
    ("bb02", 4, False, False),
]


def made_up_row(unit, test, pork, simulated=False, **fields):
    logged = dict.fromkeys(("time", "reason", "channel", "trial", "model", "predicted", "control"))
    logged |= CLIMATE | {"test": test, "boot": 1, "uptime_s": test, "elapsed_ms": 1500}
    logged |= {"outcome": "unsure" if pork is None else "decided", "adulterated": pork}
    return from_log(logged | fields, unit, simulated)


def made_up_status(**told):
    status = {name: None for name, field in Status.model_fields.items() if field.is_required()}
    status |= {"unit": "aa01", "model": "m1", "test": 1, "verdicts_free": 9}
    status |= dict.fromkeys(("firmware", "board", "protocol", "state"), "ready")
    status |= dict.fromkeys(("traces_free", "unpulled", "battery_low"), 0)
    return Status.model_validate(status | {"channels": ["s1"], "timing": [1, 1, 1, 1]} | told)


def _create(path):
    if not is_dataset(path):
        with edit_dataset(path, ["s1"], unit_counts=True):
            pass


def _recording(name, reading, **fields):
    recording, frames = as_recording(name, np.full((4, 1), reading), (500, 1, 2, 1), CLIMATE)
    return replace(recording, **fields), frames


def store_pull(path, unit, numbers, life=0, front_end=SILENT, **told):
    """What `pull` stores of these tests. Odd ones find pork. `life` counts the unit's erasures."""
    _create(path)
    log = UnitLog([made_up_row(unit, n, n % 2 == 1, uptime_s=1000 * life + n) for n in numbers])
    log.traces[("s1",)] = [
        _recording(f"{unit} test {n}", 1000 * life + n, unit=unit, test=n, purpose="field")
        for n in numbers
    ]
    status = made_up_status(**{"unit": unit, "test": max(numbers, default=0)} | told)
    return store_log(path, status, log, front_end)


def add_recording(path, name, reading, label, **fields):
    """One that came from `import` or `record`, and so has no verdict."""
    with edit_dataset(path, ["s1"], unit_counts=True) as editor:
        editor.add(*_recording(name, reading, label=label, **fields))


def stored_rows(path):
    with read_journal(path) as journal:
        return journal.rows()


def contents(path):
    """What must be alike in two merged copies: all but the index's order and files' names."""
    with read_journal(path) as journal:
        pulls, conflicts = sorted(journal.pulls()), journal.conflicts()
        undoable = {change.identity for change in journal.undoable()}
    table = open_table(path) if (path / "verdicts.csv").exists() else []
    index = {
        row["name"]: row | {"order": "", "file": fingerprint_in(row["file"])}
        for row in open_table(path, "index.csv")
    }
    return table, index, own_names(path), pulls, conflicts, undoable


def add_test(path, unit, test, pork, partial=None, simulated=False, **fields):
    _create(path)
    row = made_up_row(unit, test, pork, simulated, **fields)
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
