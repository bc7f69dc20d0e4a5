"""Text files: tables with any usual separator, and what serial terminals capture."""

import csv
import itertools
import re
import string
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TextIO

from meatnose import limits
from meatnose.errors import MeatnoseError
from meatnose.importing import records
from meatnose.importing.cells import TIME, UNIT, is_value
from meatnose.importing.headings import Role, role_of
from meatnose.importing.layout import known_names, row_weight
from meatnose.importing.records import Line
from meatnose.importing.sheet import HEAD_ROWS, Remarks, Row, Sheet

_Block = tuple[int, str]  # the number of its first line, and its text

_VOTING_SHAPES = 30
_FEWEST_VALUES = 16  # to make a table beside named values
_BLOCK_CHARACTERS = 16_000
_LONGEST_LINE = 25_000
_CELL_LINES = 3
_OPENING_QUOTE = re.compile(r'(^|[,;\t])"')
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
# "12:00:01.250 -> " from the Arduino IDE and PlatformIO, "[12:00:01] " from Tera Term and minicom.
_STAMP = re.compile(r"([\d:.]{8,12}) -?>|\[([\d:. T-]{8,26})\]")
# An array, an object that goes on in the next line, or one that is alone in its file.
_JSON_FILE = re.compile(r'\s*(\[\s*[\[{]|(\{.*)?[\[{] *\n\s*["{\[]|\{"protected"|\{".*\s*\Z)')
_HEADING_START = re.compile(r"[^\W\d]|\d+ ?% *[^\W\d]")
_COMMENT_MARK = re.compile(r"# +|// *")
# Rows as programs frame them: [1, 2], (1, 2), <1,2>, b'1,2\r\n' and "1,2,3;".
_WRAPPED = re.compile(r"[\[(<]([^\[(<]*)[\])>]|b'(.*?)(?:\\[rn])*'|([^;,]*+,[^;]*+);")
# A number that is a value or part of a time, and not part of a name such as "Sensor 1".
_VALUE = re.compile(r'(?:^|(?<=[:=,\["])|(?<=[:=,] )|(?<=\d[-/ T]))-?\d[\d.]*')
# Spaces end a cell, except before a unit: "Time (s)", "27.4 °C".
_SPACES = re.compile(rf"(?<=\d)[ \t]+(?![ \t(\[]|{UNIT})|(?<=[^\d \t])[ \t]+(?![ \t(\[])")


def read_text_log(path: Path, encoding: str) -> Iterator[Sheet]:
    """The file's one sheet, which can be read until the next is asked for."""
    with path.open(encoding=encoding) as file:
        remarks = Remarks()
        if _JSON_FILE.match(file.read(_LONGEST_LINE)):
            file.seek(0)
            yield Sheet(records.read_json(file.read(), remarks), remarks)
            return
        sample = _sample(_blocks(file))
        named = {text: values for text in sample if (values := records.named_values(text))}
        separator, bare = _separator({text: sample[text] for text in sample if text not in named})
        # A line that comes once is a setting, so it hardly counts. A message may come often,
        # but it names no gas.
        weight = sum(len(values) * (sample[text] - 0.9) for text, values in named.items())
        roles = {role_of(name) for values in named.values() for name in values}
        if weight > bare and (Role.GAS in roles or bare < _FEWEST_VALUES):
            lines = _lines(_blocks(file), remarks)
            skim = partial(_skim, path, encoding, max(named, key=sample.__getitem__))
            yield Sheet(records.read_records(named, lines, remarks), remarks, skim=skim)
        else:
            rows = itertools.chain.from_iterable(_rows(_blocks(file), separator, remarks))
            yield Sheet(rows, remarks, separator)


def _skim(path: Path, encoding: str, line: str, _: int, marks: dict[int, str]) -> int:
    """Count the lines that differ from `line` only in their values. Each is another frame."""
    if any(re.search(r"\d", mark) for mark in marks.values()):
        return 0  # The next recording's mark might differ in a number too.
    same = re.compile(r"-?[\d.]++".join(map(re.escape, _VALUE.split(line))) + " *$", re.MULTILINE)
    count = 0
    with path.open(encoding=encoding) as file:
        for _, text in _blocks(file):
            found = len(same.findall(text))
            if count > limits.RECORDING_FRAMES or (marks and count and found < text.count("\n")):
                break  # Any other line may hold another label.
            count += found
    return count


def _blocks(file: TextIO) -> Iterator[_Block]:
    """Whole lines from the file's start, a few hundred at a time."""
    file.seek(0)
    first = 1
    while text := file.read(_BLOCK_CHARACTERS) + file.readline(_LONGEST_LINE):
        if len(text[text.rfind("\n", 0, -1) + 1 :].strip("\0")) > _LONGEST_LINE:
            number = first + text.count("\n", 0, -1)
            raise MeatnoseError(f"line {number} has over {_LONGEST_LINE:,} characters.")
        yield first, text
        first += text.count("\n")


def _sample(blocks: Iterable[_Block]) -> dict[str, int]:
    """One of each kind of line in the file's head, and how many there are like it."""
    lines = (line for _, text in blocks for line in text.split("\n") if line)
    head = list(itertools.islice(lines, HEAD_ROWS))[::-1]
    shapes = re.sub(r"\d[\d.]*", "0", "\n".join(head)).split("\n") if head else []
    return {
        line.text: count
        for shape, count in Counter(shapes).most_common(_VOTING_SHAPES)
        for line in _lines([(1, head[shapes.index(shape)])], Remarks())
    }


def _rows(blocks: Iterable[_Block], separator: str, remarks: Remarks) -> Iterator[Iterable[Row]]:
    letters = string.ascii_letters + "_" if separator != " " else ""
    harmless = f"{string.digits}.:+-\n{letters}{separator}".encode()

    def is_plain(block: _Block) -> bool:
        """Whether `str.split` can cut it into cells, which is ten times as quick as `_split`."""
        return block[1][-1] == "\n" and not block[1].encode().translate(None, harmless)

    for plain, run in itertools.groupby(blocks, is_plain):
        if plain:
            mark = None if separator == " " else separator
            for first, text in run:
                lines = enumerate(text.split("\n"), start=first)
                yield [Row(number, line.split(mark)) for number, line in lines if line]
        else:
            yield (
                Row(line.number, _split(line.text, separator), line.stamp, line.ended)
                for line in _with_quotes_closed(_lines(run, remarks))
            )


def _lines(blocks: Iterable[_Block], remarks: Remarks) -> Iterator[Line]:
    numbered = (enumerate(re.findall(".*\n|.+", text), start=first) for first, text in blocks)
    for number, raw in itertools.chain.from_iterable(numbered):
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


def _separator(sample: dict[str, int]) -> tuple[str, float]:
    """Let the lines vote for a separator. Return the winner, and the weight of its votes."""
    votes = dict.fromkeys(",\t;| ", 0.0)
    for text, count in sample.items():
        cuts = {each: cells for each in "\t;|, " if len(cells := _split(text, each)) > 1}
        values = {each: [*filter(is_value, cells)] for each, cells in cuts.items()}
        digits = {each: sum(map(str.isalnum, "".join(values[each]))) for each in cuts}
        # Commas and spaces also come within numbers, dates and labels. The others do not.
        sure = [each for each in cuts if each not in ", " and len(values[each]) > 1]
        most = max((digits[each] for each in sure or cuts), default=0)
        best = [each for each in sure or cuts if digits[each] == most]
        for each in best:  # Where the rows allow two, as 0 411,5 does, the header decides.
            weight = count * row_weight(cuts[best[0]], best[0] == " ")
            votes[each] += weight if most else known_names(cuts[each]) / 100
    return max(votes.items(), key=lambda vote: vote[1])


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
