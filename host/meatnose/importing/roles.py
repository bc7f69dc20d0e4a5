"""Deciding what each column is: by its name, or by its values if the name does not tell."""

import math
import re
from collections.abc import Sequence

import numpy as np

from meatnose.errors import MeatnoseError
from meatnose.importing.cells import DATE, TIME, is_value, is_words, tidy
from meatnose.importing.climate import find_climate
from meatnose.importing.clock import EPOCH_S
from meatnose.importing.column import Column
from meatnose.importing.cycles import KEEP_CYCLE, settle_cycle
from meatnose.importing.headings import Role, role_of, words_of
from meatnose.importing.naming import places_of
from meatnose.importing.options import ImportOptions
from meatnose.importing.rivals import choose_among_rivals
from meatnose.importing.shapes import FEWEST_ROWS, holds_still, only_rises, steady_step
from meatnose.importing.sheet import HEAD_ROWS, is_occasional
from meatnose.importing.sizes import check_channel_count
from meatnose.importing.table import Table

_LONG_STEP_ROWS = 20
_LARGEST_CLASS = 100  # A share of pork in per cent may serve as a class number.
_COUNTER_NAMES = {"no", "nr", "n", "i", "sample", "frame", "count", "number", "reading"}


def assign_roles(table: Table, options: ImportOptions, needs_label: bool) -> None:
    for column in table.columns:
        column.role = _stated_role(column, table)
    for column in table.all(None):
        column.role = _as_counter(column, table, options)
    if options.channels:
        _keep_channels(table, options.channels)
    settle_cycle(table, options.cycles)
    _settle_words(table, needs_label, options)
    timed = bool(table.one(Role.TIME) or table.stamps)
    if not (timed or options.gives_timing) and (counter := table.one(Role.INDEX)):
        raise MeatnoseError(
            f"{counter} counts the rows, and nothing gives the time. Give --rate or --duration. "
            f"If that column is itself the time, give --columns {counter.number}=time_s for "
            f"seconds or {counter.number}=time_ms for milliseconds."
        )
    find_climate(table)
    gas = [column for column in table.columns if column.role in (None, Role.GAS)]
    for column in table.all(None):
        _check_open_column(column, gas, timed)
        if not column.name and any(each.heading for each in table.columns):
            raise column.doubt("has numbers but no name", "time_s", "label", "gas")
        column.role = Role.UNUSED if options.channels else Role.GAS
    choose_among_rivals(table)
    if not table.one(Role.GAS):
        raise MeatnoseError("no column is a gas channel. If one is, name it with --channels.")
    check_channel_count(len(table.all(Role.GAS)))


def _keep_channels(table: Table, keys: Sequence[str]) -> None:
    """Apply --channels. A range or a pattern passes over the time, the climate and the like."""
    names, wanted = [column.name for column in table.columns], []
    for key in keys:
        columns = [table.columns[at] for at in places_of(tidy(key), names, "--channels")]
        is_single = len(columns) == 1 and "*" not in key
        wanted += [each for each in columns if is_single or each.role in (None, Role.GAS)]
    for column in table.columns:
        # Words, and numbers that change only now and then, may be labels. They are judged later.
        may_label = column.mostly(is_words) or (
            holds_still(column.known) and np.diff(column.known).any()
        )
        if column in wanted:
            column.role, column.given = Role.GAS, column.given or Role.GAS
        elif column.role is Role.GAS or (column.role is None and not may_label):
            column.role = Role.UNUSED


def _stated_role(column: Column, table: Table) -> Role | None:
    """The role that a column's name gives it, or that its dates or times do."""
    words, role = words_of(column.name), role_of(column.name)
    if column.given is Role.GAS:
        return Role.GAS
    if words == "t":
        return Role.TIME if column.mostly(TIME.fullmatch) or _ramps(column) else Role.TEMPERATURE
    if words in ("h", "p") and any(words_of(other.name) == "t" for other in table.columns):
        return Role.HUMIDITY if words == "h" else Role.UNUSED
    if column.given not in ("", "-") and role in (None, Role.GAS):
        return Role.GAS
    if column.name == "-" or (role is not Role.GAS and not any(column.cells)):
        return Role.UNUSED
    if role in (None, Role.TIME) and column.mostly(DATE.fullmatch):
        return Role.DATE
    if role is Role.GAS and column.sample and not any(map(is_value, column.sample)):
        return None  # "Smoke" may head the words yes and no.
    return role or (Role.TIME if column.mostly(TIME.fullmatch) else None)


def _settle_words(table: Table, needs_label: bool, options: ImportOptions) -> None:
    """Find the label among the columns of words. Stop if ignoring another could hide something."""
    texts = [column for column in table.all(None) if column.mostly(is_words)]
    channel_count = len(table.all(Role.GAS) + table.all(None)) - len(texts)
    for column in texts:
        column.role = Role.UNUSED
        cells = column.cells[column.cells != ""]
        if not is_occasional(len(column.cells) - len(cells), len(column.cells)):
            continue  # A column that is mostly empty holds notes.
        changes = np.count_nonzero(cells[1:] != cells[:-1])
        restless = changes > max(1, len(cells) / 2)
        if restless and not column.name and column.mostly(re.compile(r"\d").search):
            raise column.doubt(f"holds cells like {cells[0][:40]!r}, which are not plain numbers")
        if restless and channel_count == 1 and options.cycles != "keep":
            raise MeatnoseError(
                f"{column} changes from row to row, as if each row were one sensor's. If so, "
                f"save the log with a column for each sensor. {KEEP_CYCLE}"
            )
        if table.one(Role.LABEL) or restless:
            continue
        if len(texts) == 1 and (needs_label or not column.name):
            column.role = Role.LABEL
        elif changes and not (table.one(Role.TIME) or table.one(Role.RECORDING)):
            symptom = "changes part of the way down, so it may mark several recordings"
            raise column.doubt(symptom, "label", "recording")


def _is_identifier(column: Column) -> bool:
    return words_of(column.name).split()[-1:] == ["id"]


def _as_counter(column: Column, table: Table, options: ImportOptions) -> Role | None:
    """The role of a column that is beyond doubt a clock or an index."""
    if column.mostly(is_words):
        return None
    values, words = column.known, words_of(column.name).split()
    step, least = steady_step(values), values.min(initial=np.inf)
    # pandas and R leave the index unnamed, and it keeps its numbers when rows are deleted.
    is_unnamed = column.number == 1 and not column.name and any(c.heading for c in table.columns)
    counts = len(values) >= 2 * FEWEST_ROWS and (np.diff(values) == 1).all()
    if (
        (counts or (is_unnamed and only_rises(values)))
        and least < EPOCH_S[0]
        and not (values % 1).any()
    ):
        return Role.INDEX
    if not step:
        return Role.UNUSED if _is_identifier(column) and (values == least).all() else None
    placed = column.number == 1 or (step == 1 and len(values) >= FEWEST_ROWS)
    from_zero = placed and (least == 0 or math.isclose(least, step))
    if least >= EPOCH_S[0] or (from_zero and step < 1):
        return Role.TIME
    named_so = _is_identifier(column) or (words and _COUNTER_NAMES.issuperset(words))
    counts_milliseconds = options.rate_hz and abs(step * options.rate_hz - 1000) < 100
    return Role.INDEX if from_zero or named_so or counts_milliseconds else None


def _ramps(column: Column) -> bool:
    return only_rises(column.known) or steady_step(column.known) is not None


def _check_open_column(column: Column, gas: list[Column], timed: bool) -> None:
    """Stop if a column of unknown name behaves like a clock or a class number, unlike the rest."""
    values, others = column.known, [each for each in gas if each is not column]
    # If the table has a clock already, fractions that fall steadily are a sensor recovering.
    recovers = timed and (values % 1).any() and np.sign(np.diff(values)).sum() < 0
    if len(values) >= FEWEST_ROWS and _ramps(column) and not recovers:
        alike = all if column is gas[0] or steady_step(values) else any
        if not alike(map(_ramps, others)):
            raise column.doubt("counts like a clock", "time_s", "time_ms", "gas")
    is_small = np.isin(values, range(-1, _LARGEST_CLASS + 1)).all()
    is_outermost = not column.name and column in (gas[0], gas[-1])
    is_placed = is_outermost or (column.is_named and holds_still(values, _LONG_STEP_ROWS))
    # On a coarse converter every channel repeats its readings, so holding still proves nothing.
    repeats = [np.mean(np.diff(each.numbers.values) == 0) for each in others]
    flickers = 1 in np.abs(np.diff(values)) or not (column.is_named or np.diff(values).any())
    is_quiet = repeats and np.median(repeats) > 1 / 3 and flickers and not (values % 1).any()
    is_odd = is_placed and not is_quiet and not all(holds_still(each.known) for each in others)
    is_flag = bool(others) and set(values[:HEAD_ROWS].tolist()) == {0, 1}
    if _is_identifier(column) or is_flag or (holds_still(values) and (is_small or is_odd)):
        raise column.doubt(
            "looks more like a class number or a setting than a reading",
            "label",
            "recording",
            "gas",
        )
