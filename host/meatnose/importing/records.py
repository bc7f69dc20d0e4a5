"""Logs that name each value: JSON, and pairs such as "MQ2: 411, MQ4: 288"."""

import itertools
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from meatnose.errors import MeatnoseError
from meatnose.importing.cells import TIME, UNIT, as_cell, is_value
from meatnose.importing.edge_impulse import read_payload
from meatnose.importing.sheet import HEAD_ROWS, Remarks, Row

_PAIR = re.compile(
    r"(?<!\w)(?P<name>[^\W\d][\w .()\[\]%°/-]{0,40}?) *[:=](?!\d\d:\d\d)\s*"
    rf"(?P<value>(?:[^\s,;|:=]+ )?\d+:\d\d[\d:.]*|[^\s,;|:=]++(?![:=])(?:,\d+)?(?: ?{UNIT})?)?"
)
_LEADING_TIME = re.compile(rf"(?:{TIME.pattern})(?=[\s,;|]+[^\W\d])")
_OBJECT = re.compile(r'("?)(\{.*\})\1')  # in quotes as a cell of a table
# How boards and their loggers get JSON wrong, each with what mends it.
_JSON_FAULTS = (
    (re.compile(r"""\\"|'"""), '"'),  # escaped quotes, or a dictionary as MicroPython prints it
    (re.compile(r",\s*}$"), "}"),
    (re.compile(r"(?<=[:,\[]) *-?(?:nan|inf|ovf)(?= *[,\]}])"), "NaN"),
)
_BETWEEN_ITEMS = re.compile(r"[\s,]*")


class Line(NamedTuple):
    number: int
    text: str
    stamp: str = ""
    ended: bool = True


_Record = tuple[Line, dict[str, str]]  # with no values for a line of other text


def named_values(text: str) -> dict[str, str]:
    """The numbers and times that a line gives a name."""
    values = _json_values(text) or dict(_pairs(text))
    return {name: value for name, value in values.items() if is_value(value)}


def read_records(sample: Iterable[str], lines: Iterable[Line], remarks: Remarks) -> Iterator[Row]:
    is_json = any(map(_json_values, sample))
    return _as_rows(_gather_json(lines) if is_json else _gather_pairs(lines), remarks)


def read_json(text: str, remarks: Remarks) -> Iterator[Row]:
    """Read a whole file of JSON. It may be one line, so messages count its items as lines."""
    items = _json_items(text)
    head = list(itertools.islice(items, 2))
    if len(head) == 1 and isinstance(document := head[0], dict):
        if isinstance(payload := document.get("payload"), dict) and "interval_ms" in payload:
            return read_payload(payload)
        lists = [each for each in document.values() if isinstance(each, list)]
        if len(lists) != 1:
            raise MeatnoseError(
                "its JSON is neither a list of frames nor Edge Impulse's. Save it as CSV."
            )
        head = lists[0]
    records = (
        (Line(number, ""), dict(_flatten(item, "" if isinstance(item, dict) else "column")))
        for number, item in enumerate(itertools.chain(head, items), start=1)
    )
    return _as_rows(records, remarks)


def _json_items(text: str) -> Iterator[object]:
    """One at a time, so that an array past the limits is not decoded first."""
    decoder, end, text = json.JSONDecoder(), 0, text.rstrip()
    if text.lstrip().startswith("["):
        text = text.replace("[", " ", 1).removesuffix("]")
    while (gap := _BETWEEN_ITEMS.match(text, end)) and gap.end() < len(text):
        try:
            item, end = decoder.raw_decode(text, gap.end())
        except (ValueError, RecursionError) as error:
            raise MeatnoseError(f"its JSON is damaged: {error}.") from None
        yield item


def _gather_json(lines: Iterable[Line]) -> Iterator[_Record]:
    header, started = "", False
    for line in lines:
        values = _json_values(line.text, header)
        started = started or bool(values)
        header = header if started else line.text
        yield line._replace(ended=True), values


def _json_values(text: str, header: str = "") -> dict[str, str]:
    """The values in a line's JSON object, and in any cells of a table around it."""
    if not (found := _OBJECT.search(text)):
        return {}
    body = found[2].replace('""', '"') if found[1] else found[2]
    try:
        values = dict(_flatten(json.loads(body)))
    except (ValueError, RecursionError):
        for fault, mended in _JSON_FAULTS:
            body = fault.sub(mended, body)
        try:
            values = dict(_flatten(json.loads(body)))
        except (ValueError, RecursionError):
            return {}
    if len(found[0]) == len(text):
        return values
    before, after, names = map(_cells, (text[: found.start()], text[found.end() :], header))
    cells = [*before, "", *after]
    if len(names) != len(cells):
        names = [f"column {number}" for number in range(1, len(cells) + 1)]
    return {name: cell for name, cell in zip(names, cells, strict=True) if cell} | values


def _cells(text: str) -> list[str]:
    separator = next((each for each in "\t;" if each in text), ",")
    text = text.strip(" " + separator)
    return [cell.strip('" ') for cell in text.split(separator)] if text else []


def _flatten(content: object, name: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(content, str):  # A gateway wraps the board's own line in a string.
        if content.lstrip().startswith(("{", "[")):
            with suppress(ValueError, RecursionError):
                content = json.loads(content)
        elif content[:1].isalpha() and len(pairs := _pairs(content)) > 1:
            content = dict(pairs)
    if isinstance(content, (dict, list)):
        items = content.items() if isinstance(content, dict) else enumerate(content, start=1)
        for key, value in items:
            yield from _flatten(value, f"{name}_{key}" if name else str(key))
    else:
        yield name.strip(), as_cell(content)


def _pairs(text: str) -> list[tuple[str, str]]:
    """The line's pairs, or none if they would leave a number unexplained."""
    pairs = []
    if time := _LEADING_TIME.match(text):
        pairs, text = [("time", time[0].strip())], text[time.end() :]
    if not re.search("[:=]", text) or re.search(r"\d", _PAIR.sub("", text)):
        return []
    return pairs + [(match["name"], match["value"] or "") for match in _PAIR.finditer(text)]


def _gather_pairs(lines: Iterable[Line]) -> Iterator[_Record]:
    """A frame may take several lines. The next begins when a name comes round again."""
    first, frame = Line(0, ""), dict[str, str]()
    for line in lines:
        values = dict(pairs := _pairs(line.text))
        if len(values) < len(pairs) or not any(map(is_value, values.values())):
            yield line, {}
        elif frame and not (frame.keys() & values.keys()) - {"time"}:
            first, frame = first._replace(ended=line.ended), frame | values
        else:
            if frame:
                yield first, frame
            first, frame = line, values
    if frame:
        yield first, frame


def _as_rows(records: Iterator[_Record], remarks: Remarks) -> Iterator[Row]:
    head = list(itertools.islice(records, HEAD_ROWS))
    counts = Counter(name for _, values in head for name in values)
    # A name that comes once is a setting, such as "Baud: 9600".
    names = {name: None for name, count in counts.items() if count > 1}
    yield Row(1, list(names))
    for line, values in itertools.chain(head, records):
        if values.keys() - names.keys():
            remarks.add("left out a value whose name the other lines lack", line.number)
        cells = [values.get(name, "") for name in names]
        yield Row(line.number, cells if any(cells) else [line.text], line.stamp, line.ended)
