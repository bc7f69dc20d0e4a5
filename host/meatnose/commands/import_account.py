"""The words in which `import` says what it understood."""

from collections.abc import Iterator

from meatnose.importing import Account, Role
from meatnose.importing.account import ColumnUse, Remark, TableAccount


def describe_import(account: Account, is_preview: bool) -> Iterator[str]:
    for place, reason in account.left_out.items():
        yield f"{place}: left out, since {reason}"
    shown: list[str] = []
    for table in account.tables:
        if (understood := list(_understood(table))) != shown:
            shown = understood
            yield "\n  ".join([f"{table.place} (and any like it):", *understood])
        yield from (f"{table.place}: {note}" for note in _notes(table))
    yield _outcome(account, is_preview)


def _understood(table: TableAccount) -> Iterator[str]:
    gas = [column for column in table.columns if column.role == Role.GAS]
    numbers = ", ".join(str(each.number) for each in gas)
    places = f" ({'columns' if gas[1:] else 'column'} {numbers})" if gas[0].detail else ""
    yield f"gas: {', '.join(column.name for column in gas)}{places}"
    for role in Role:
        columns = [_column(each) for each in table.columns if each.role == role]
        if columns and role not in (Role.GAS, Role.TIME, Role.LABEL):
            yield f"{role}: {', '.join(columns)}"
    yield f"time: {table.timing}"
    yield f"label: {table.labelling}"


def _column(column: ColumnUse) -> str:
    name = f" ({column.name})" if column.name else ""
    return f"column {column.number}{name}" + (f", {column.detail}" if column.detail else "")


def _notes(table: TableAccount) -> Iterator[str]:
    for recording in table.added:
        if recording.partial:
            yield f"{recording.name!r} ends before its sample phase does, so training leaves it out"
    yield from map(_remark, table.remarks)
    if table.known:
        yield f"already in the data set as {table.known[0]!r}{_more(len(table.known) - 1)}"


def _remark(remark: Remark) -> str:
    lines = ", ".join(map(str, remark.lines)) + _more(remark.count - len(remark.lines))
    return f"{remark.text}: {'lines' if remark.count > 1 else 'line'} {lines}"


def _more(count: int) -> str:
    return f" and {count:,} more" if count else ""


def _outcome(account: Account, is_preview: bool) -> str:
    rates_hz = [1 / recording.period_s for recording in account.added]
    noun = "recording" if len(rates_hz) == 1 else "recordings"
    text = f"{'It would add' if is_preview else 'Added'} {len(rates_hz):,} {noun}"
    if rates_hz:
        extremes = dict.fromkeys(f"{extreme(rates_hz):.3g}" for extreme in (min, max))
        text += f" at a rate of {' to '.join(extremes)} Hz"
    known = sum(len(table.known) for table in account.tables)
    return text + (f"; {known:,} already there." if known else ".")
