"""Random days in an office with two laptops. Nothing is lost, and both folders end alike."""

import random
import shutil
from collections import defaultdict
from contextlib import suppress
from itertools import count

import pytest

from meatnose.dataset import load_dataset
from meatnose.errors import MeatnoseError
from meatnose.field.access import edit_journal, read_journal
from meatnose.field.label import label_test, undo_changes
from meatnose.field.merge import merge
from meatnose.field.units import rename_unit
from tests.support.journal import (
    add_recording,
    contents,
    open_table,
    save_table,
    store_pull,
    stored_rows,
)

UNITS = ("aa01", "bb02")
# Entries whose fate the test follows by itself. Labels and results also overrule each other.
FOLLOWED = ("place", "seller")


def readings_in(folder):
    """Every made-up recording has a reading of its own."""
    dataset = load_dataset(folder)
    return {each.name: dataset.frames(each).gas[0, 0] for each in dataset.recordings}


class Office:
    """Keeps its own account of which entries each laptop has seen, and which replaced which."""

    def __init__(self, folder, seed):
        self.chance, self.serial = random.Random(seed), count(5000)
        self.laptops = [folder / "a", folder / "b"]
        self.life, self.last = dict.fromkeys(UNITS, 0), dict.fromkeys(UNITS, 0)
        self.unreleased = defaultdict(list)
        self.tests, self.imports = set(), {}
        self.entries, self.replaced = [], set()
        self.seen = {laptop: set() for laptop in self.laptops}
        for laptop in self.laptops:
            self.pull(laptop, None)

    def note(self, laptop, key, values):
        for field in values.keys() & FOLLOWED:
            earlier = {n for n in self.seen[laptop] if self.entries[n][:2] == (key, field)}
            self.replaced |= earlier
            self.seen[laptop].add(len(self.entries))
            self.entries.append((key, field, values[field]))

    def pull(self, laptop, _):
        unit = self.chance.choice(UNITS)
        if self.chance.random() < 0.15:  # The unit is erased.
            self.life[unit], self.last[unit], self.unreleased[unit] = self.life[unit] + 1, 0, []
        new = range(self.last[unit] + 1, self.last[unit] + self.chance.randint(2, 3))
        self.last[unit], self.unreleased[unit] = new[-1], [*self.unreleased[unit], *new]
        store_pull(laptop, unit, self.unreleased[unit], self.life[unit])
        self.tests |= {(unit, 1000 * self.life[unit] + test) for test in new}
        if self.chance.random() < 0.7:  # It is pulled without --keep.
            self.unreleased[unit] = []

    def label(self, laptop, _):
        row = self.chance.choice(stored_rows(laptop)[:4])
        choices = {"label": ["pork", "beef", "pork25"], "result": ["positive", "negative", None]}
        field = self.chance.choice([*FOLLOWED, *choices])
        value = self.chance.choice(choices.get(field, [f"entry {next(self.serial)}"]))
        label_test(laptop, row.test, row.unit, {field: value}, row.key)
        self.note(laptop, row.key, {field: value})

    def type_in(self, laptop, _):
        rows = open_table(laptop)
        row, field = self.chance.choice(rows[:4]), self.chance.choice(FOLLOWED)
        row[field] = f"typed {next(self.serial)}"
        save_table(laptop, rows)
        self.note(laptop, row["key"].partition("-")[0], {field: row[field]})

    def undo(self, laptop, _):
        with suppress(MeatnoseError):  # There may be nothing to undo, or a later change.
            for change in undo_changes(laptop, None, None):
                self.note(laptop, change.key, change.new)
                if change.recording:
                    self.imports[readings_in(laptop)[change.recording]] = "beef"

    def name(self, laptop, _):
        with suppress(MeatnoseError):  # Another unit may have that name.
            name = self.chance.choice(("Melati", "Mawar", "Dahlia", ""))
            rename_unit(laptop, self.chance.choice(stored_rows(laptop)).unit, name)

    def import_and_relabel(self, laptop, _):
        taken = {each.name for each in load_dataset(laptop).recordings}
        name = next(each for n in count() if (each := f"log {n}") not in taken)
        add_recording(laptop, name, reading := next(self.serial), "beef")
        self.imports[reading] = "goat"
        with edit_journal(laptop) as editor:
            editor.enter(editor.index.find(name), {"label": "goat"}, replace=True)

    def merge(self, laptop, other):
        merge(other, laptop)
        self.seen[laptop] |= self.seen[other]

    def copy_over(self, laptop, other):
        shutil.copytree(other, laptop, dirs_exist_ok=True)
        self.seen[laptop] |= self.seen[other]

    def back_up_or_restore(self, laptop, _):
        journal, backup = laptop / "journal.sqlite", laptop.with_suffix(".backup")
        shutil.move(backup, journal) if backup.exists() else shutil.copy(journal, backup)

    def lose_journal(self, laptop, _):
        (laptop / "journal.sqlite").unlink()

    def work(self, steps):
        acts = [self.pull, self.label, self.label, self.label, self.type_in, self.merge] * 2
        acts += [self.undo, self.undo, self.name, self.import_and_relabel]
        acts += [self.copy_over, self.back_up_or_restore, self.lose_journal]
        for _ in range(steps):
            laptop, other = self.chance.sample(self.laptops, 2)
            self.chance.choice(acts)(laptop, other)
            stored_rows(laptop)  # as the next command does


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 30))]
)
def test_nothing_is_lost_and_both_folders_end_alike_in_either_order(tmp_path, seed):
    office = Office(tmp_path, seed)
    office.work(40)
    a, b = office.laptops
    copy_of_a, copy_of_b = (shutil.copytree(each, each.with_suffix(".copy")) for each in (a, b))
    for other, out in ((b, a), (a, b), (copy_of_a, copy_of_b)):
        merge(other, out)

    assert contents(a) == contents(b) == contents(copy_of_b)
    again = merge(b, a)
    assert (again.verdicts, again.recordings, again.entries) == (0, 0, 0)
    assert contents(a) == contents(b)

    rows, dataset = {row.key: row for row in stored_rows(a)}, load_dataset(a)
    assert sorted((row.unit, row.uptime_s) for row in rows.values()) == sorted(office.tests)
    readings = readings_in(a)
    assert sorted(readings.values()) == sorted([*office.imports, *(n for _, n in office.tests)])
    labels = {each.name: each.label for each in dataset.recordings}
    for row in rows.values():
        assert (readings[row.recording], labels.pop(row.recording)) == (row.uptime_s, row.label)
    assert {readings[name]: label for name, label in labels.items()} == office.imports

    # Each entry that nobody replaced either stands or is shown as overruled. No other is.
    expected, found = defaultdict(set), defaultdict(set)
    for number, (key, field, value) in enumerate(office.entries):
        if number not in office.replaced:
            expected[key, field].add(value)
            found[key, field].add(getattr(rows[key], field))
    with read_journal(a) as journal:
        for conflict in journal.conflicts():
            if conflict.field in FOLLOWED:
                found[conflict.subject.key, conflict.field].add(conflict.overruled)
    assert found == expected
