"""Reading files one at a time, and adding all of them to a data set or none."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from meatnose.dataset import edit_dataset, is_dataset, load_dataset
from meatnose.errors import MeatnoseError
from meatnose.front_end import SILENT, FrontEnd
from meatnose.importing.account import Account, TableAccount
from meatnose.importing.cells import tidy
from meatnose.importing.collecting import Collector, describe
from meatnose.importing.naming import check_same_order
from meatnose.importing.options import ImportOptions
from meatnose.importing.reading import Reading, read_recordings
from meatnose.importing.set_points import SetPoints
from meatnose.importing.sheet import Sheet
from meatnose.importing.sources import WORKBOOK_SUFFIXES, Source, find_sources
from meatnose.importing.table import read_table
from meatnose.importing.text_log import read_text_log

_NO_TABLE = "no table of readings was found, with two or more rows of numbers in separate cells"


def preview_logs(
    paths: Sequence[Path], out: Path, options: ImportOptions, front_end: FrontEnd = SILENT
) -> Account:
    """Give the account or the error that `import_logs` would give, and add nothing."""

    def collector_for(channels: Sequence[str]) -> Collector:
        if not out.is_file() and not is_dataset(out):
            return Collector(channels)
        with edit_dataset(out, channels) as editor:  # This checks that the data set takes logs.
            return Collector(channels, editor.dataset)

    return _Import(out, options, collector_for).read(paths, front_end)


def import_logs(
    paths: Sequence[Path], out: Path, options: ImportOptions, front_end: FrontEnd = SILENT
) -> Account:
    """Add files and folders of logs to the data set at `out`, which is created if need be."""

    def collector_for(channels: Sequence[str]) -> Collector:
        editor = stack.enter_context(edit_dataset(out, channels))
        return Collector(channels, editor.dataset, editor.add)

    with ExitStack() as stack:
        return _Import(out, options, collector_for).read(paths, front_end)


class _Import:
    """Only one file's frames are in memory at a time, however many files there are."""

    def __init__(
        self, out: Path, options: ImportOptions, collector_for: Callable[[Sequence[str]], Collector]
    ) -> None:
        self._out, self._options, self._collector_for = out, options, collector_for
        self._collector: Collector | None = None
        self._account = Account()
        self._places: dict[str, int] = {}
        self._set_points = SetPoints()

    def read(self, paths: Sequence[Path], front_end: FrontEnd) -> Account:
        sources = find_sources(paths, self._account.left_out)
        shown_on = front_end if len(sources) > 1 else SILENT
        with shown_on.progress("Reading the logs", len(sources)) as advance:
            for source in sources:
                self._read_file(source)
                advance()
        self._set_points.check()
        front_end.check_cancelled()
        return self._account

    def _read_file(self, source: Source) -> None:
        path, options = source.path, self._options
        with _naming(str(path), options):
            stated = _stated_fields(path, options)
        tables_before = len(self._account.tables)
        for sheet in _sheets(path, options):
            place = str(path) if sheet.name is None else f"{path}, sheet {sheet.name!r}"
            match = re.search(options.sheet_pattern or "", sheet.name or "")
            if sheet.name is not None and match is None:
                self._account.left_out[place] = "--sheet-pattern does not match its name"
                continue
            with _naming(place, options, sheet):
                if not (table := read_table(sheet, options)):
                    self._account.left_out[place] = _NO_TABLE
                    continue
                if options.names_every_column:
                    check_same_order([each.heading for each in table.columns], self._places)
                reading = read_recordings(table, options, _groups(match) | stated, source.label)
            self._collect(reading, path, sheet, place)
        if len(self._account.tables) == tables_before or not self._collector:
            raise MeatnoseError(f"{path}: {_NO_TABLE if path.stat().st_size else 'it is empty'}.")
        self._collector.finish_file()

    def _collect(self, reading: Reading, path: Path, sheet: Sheet, place: str) -> None:
        if self._collector is None:  # A new data set takes the channels of the first table.
            exists = is_dataset(self._out)
            channels = load_dataset(self._out).channels if exists else list(reading.channels)
            self._collector = self._collector_for(channels)
        account = TableAccount(
            place, reading.columns, reading.timing, reading.labelling, list(sheet.remarks)
        )
        self._account.tables.append(account)
        self._set_points.watch(reading, place)
        stem = tidy(path.stem if sheet.name is None else f"{path.stem}/{sheet.name}") or "log"
        with _naming(place, self._options, sheet):
            order = self._collector.order_of(list(reading.channels))
            for number, (fields, frames) in enumerate(reading.recordings, start=1):
                numbered = f"{stem}/{number}" if len(reading.recordings) > 1 else stem
                name = fields.get("recording") or numbered
                qualifier = stem if "recording" in fields else tidy(path.absolute().parent.name)
                frames = replace(frames, gas=frames.gas[:, order])
                recording = describe(name, tidy(path.name), fields, frames, self._options.phases_s)
                recording, is_new = self._collector.add(recording, frames, qualifier)
                if is_new:
                    account.added.append(recording)
                else:
                    account.known.append(recording.name)


@contextmanager
def _naming(place: str, options: ImportOptions, sheet: Sheet | None = None) -> Iterator[None]:
    """Put the file's name before whatever goes wrong with it."""
    try:
        yield
    except MeatnoseError as error:
        hint = " --sheet-pattern can leave a sheet out." if sheet and sheet.name else ""
        raise MeatnoseError(f"{place}: {error}{hint}") from None
    except UnicodeError:
        raise MeatnoseError(
            f"{place}: it is not {options.encoding.removesuffix('-sig').upper()} text. Give its "
            "--encoding: cp1252 for Excel's plain CSV, utf-16 for its Unicode text, or latin-1 "
            "for a serial capture with noise in it."
        ) from None


def _sheets(path: Path, options: ImportOptions) -> Iterator[Sheet]:
    with _naming(str(path), options):
        if path.suffix.lower() in WORKBOOK_SUFFIXES:
            from meatnose.importing.workbook import read_workbook  # openpyxl is slow to load

            yield from read_workbook(path)
        else:
            yield from read_text_log(path, options.encoding)


def _stated_fields(path: Path, options: ImportOptions) -> dict[str, str]:
    fields = {}
    if pattern := options.name_pattern:
        # A slash outside a character class means that the pattern is about folders too.
        name = path.as_posix() if "/" in re.sub(r"\[.*?\]", "", pattern) else path.name
        if not (match := re.search(pattern, name)):
            raise MeatnoseError(f"--name-pattern {pattern} does not match {name!r}.")
        fields = _groups(match)
    given = {"label": options.label, "unit": options.unit}
    return fields | {field: tidy(name) for field, name in given.items() if name}


def _groups(match: re.Match[str] | None) -> dict[str, str]:
    groups = match.groupdict("") if match else {}
    return {field: tidy(value) for field, value in groups.items() if tidy(value)}
