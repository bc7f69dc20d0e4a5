"""Text files: tables with any usual separator, and what serial terminals capture."""

import csv
import itertools
import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from meatnose import limits
from meatnose.errors import MeatnoseError
from meatnose.importing import records
from meatnose.importing.cells import TIME, UNIT, is_value, is_words
from meatnose.importing.records import Line
from meatnose.importing.sheet import HEAD_ROWS, Key, Outline, Remarks, Row, Sheet, Skimmed

_SEPARATORS = "\t;|, "
_VOTING_LINES = 30
_LONGEST_LINE = 25_000
_CELL_LINES = 3
_OPENING_QUOTE = re.compile(r'(^|[,;\t])"')
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
# "12:00:01.250 -> " from the Arduino IDE and PlatformIO, "[12:00:01] " from Tera Term and minicom.
_STAMP = re.compile(r"([\d:.]{8,12}) -?>|\[([\d:. T-]{8,26})\]")
_JSON_ARRAY = re.compile(r"\s*\[\s*\{")
_NUMBER_START = re.compile(r"\W*\d")
_HEADING_START = re.compile(r"[^\W\d]|\d+ ?% *[^\W\d]")
_COMMENT_MARK = re.compile(r"# +|// *")
# Rows as programs frame them: [1, 2], (1, 2), <1,2>, b'1,2\r\n' and "1,2,3;".
_WRAPPED = re.compile(r"[\[(<]([^\[(<]*)[\])>]|b'(.*?)(?:\\[rn])*'|([^;,]*+,[^;]*+);")
# Spaces end a cell, except before a unit: "Time (s)", "27.4 °C".
_SPACES = re.compile(rf"(?<=\d)[ \t]+(?![ \t(\[]|{UNIT})|(?<=[^\d \t])[ \t]+(?![ \t(\[])")


def read_text_log(path: Path, encoding: str) -> Iterator[Sheet]:
    """The file's one sheet, which can be read until the next is asked for."""

    def record_sheet(rows: Iterator[Row]) -> Sheet:
        names = next(rows)
        return Sheet(itertools.chain([names], rows), partial(skim_records, names.cells), remarks)

    def skim_records(names: list[str], outline: Outline) -> Iterator[Key | None]:
        with path.open(encoding=encoding) as again:
            yield from records.skim(again, names, outline)

    def skim_table(outline: Outline) -> Iterator[Skimmed]:
        with path.open(encoding=encoding) as again:
            texts = itertools.islice(again, outline.first_line - 1, None)
            yield from _skim(texts, separator, bool(head[-1].stamp), outline)

    with path.open(encoding=encoding) as file:
        remarks = Remarks()
        if _JSON_ARRAY.match(file.read(100)):
            file.seek(0)
            yield record_sheet(records.read_json_array(file.read(), remarks))
            return
        file.seek(0)
        lines = _lines(iter(lambda: file.readline(_LONGEST_LINE), ""), remarks)
        head = list(itertools.islice(lines, HEAD_ROWS))
        lines = itertools.chain(head, lines)
        sample = [line.text for line in head if re.search(r"\d", line.text)][-_VOTING_LINES:]
        if rows := records.read_records(sample, lines, remarks):
            yield record_sheet(_without_torn_end(rows, remarks))
        else:
            separator = _separator(sample)
            rows = (
                Row(line.number, _split(line.text, separator), line.stamp, line.ended)
                for line in _with_quotes_closed(lines)
            )
            yield Sheet(_without_torn_end(rows, remarks), skim_table, remarks, separator)


def _skim(
    texts: Iterable[str], separator: str, stamped: bool, outline: Outline
) -> Iterator[Skimmed]:
    _, width, value_column, key_columns = outline
    for raw in texts:
        text = _STAMP.sub("", raw, count=1) if stamped else raw
        cells = text.split(None if separator == " " else separator)
        if key_columns and len(cells) != width:  # Quotes or units have moved the columns.
            cells = _split(text.strip("\n"), separator)
        probe = value_column if len(cells) == width else 0
        if len(cells) >= width and _NUMBER_START.match(cells[probe]):
            yield tuple([cells[column] for column in key_columns])
        elif text.strip():
            yield _split(text.strip(), separator)


def _lines(texts: Iterable[str], remarks: Remarks) -> Iterator[Line]:
    for number, raw in enumerate(texts, start=1):
        if len(raw.strip("\0")) >= _LONGEST_LINE:
            raise MeatnoseError(
                f"line {number} is past the limit of {_LONGEST_LINE:,} characters. Each row must "
                f"be one frame, of at most {limits.DATASET_CHANNELS} gas channels."
            )
        # Files joined end to end keep their byte-order marks, and SD cards pad with zeros.
        text, stamp = _COLOUR_CODE.sub("", raw).strip("\n\ufeff\0\x1a "), ""
        if (match := _STAMP.match(text)) and TIME.fullmatch(match[match.lastindex or 0]):
            text, stamp = text[match.end() :].lstrip(" "), match[match.lastindex or 0]
        if match := _COMMENT_MARK.match(text):
            text = text[match.end() :]
            if not _HEADING_START.match(text):  # NumPy writes the header as a comment.
                remarks.add("skipped a comment", number)
                continue
        if text.strip():
            yield Line(number, text, stamp, raw.endswith("\n"))


def _split(text: str, separator: str) -> list[str]:
    if wrapped := _WRAPPED.fullmatch(text):
        text = wrapped[wrapped.lastindex or 0]
    if separator == " ":
        text, separator = _SPACES.sub("\t", text.strip()), "\t"
    # One line at a time, so that a stray quote in serial noise cannot swallow the lines after it.
    cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _separator(sample: list[str]) -> str:
    """The separator that cuts most lines into the largest share of values."""

    def merit(text: str, separator: str) -> tuple[float, bool]:
        cells = _split(text, separator)
        values = sum(map(is_value, cells))
        return values / max(1, values + sum(map(is_words, cells))), values > 0 and len(cells) > 1

    votes = dict.fromkeys(",\t;| ", 0.0)
    for text in sample:
        merits = {separator: merit(text, separator) for separator in _SEPARATORS}
        best = max(merits, key=merits.__getitem__)
        share, splits = merits[best]
        votes[best] += share * splits
    return max(votes, key=votes.__getitem__)


def _with_quotes_closed(lines: Iterable[Line]) -> Iterator[Line]:
    """Join the lines of a quoted cell with line breaks in it, but not after a stray quote."""
    held: list[Line] = []
    for line in lines:
        odd = line.text.count('"') % 2
        if held and odd:
            yield held[0]._replace(text=" ".join(each.text for each in (*held, line)))
            held = []
        elif (held or (odd and _OPENING_QUOTE.search(line.text))) and len(held) < _CELL_LINES:
            held.append(line)
        else:
            yield from (*held, line)
            held = []
    yield from held


def _without_torn_end(rows: Iterable[Row], remarks: Remarks) -> Iterator[Row]:
    above: list[str] = []
    for row in rows:
        if not row.ended and len(row.cells) == len(above) and _cut_short(row.cells[-1], above[-1]):
            remarks.add("skipped a last line that was cut off", row.line)
        else:
            yield row
        above = row.cells


def _cut_short(cell: str, above: str) -> bool:
    """Whether a last number has lost digits, as 64 under 641 has, but not 99 under 101."""
    whole = re.match(r"\d+", above)
    return bool(whole and (not cell or (cell.isdecimal() and float(cell) * 5 < float(whole[0]))))
