"""Logs that name each value: JSON, and pairs such as "MQ2: 411, MQ4: 288"."""

import itertools
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from meatnose.errors import MeatnoseError
from meatnose.importing.cells import TIME, UNIT, as_cell, is_value
from meatnose.importing.sheet import HEAD_ROWS, Key, Outline, Remarks, Row

_PAIR = re.compile(
    r"(?<!\w)(?P<name>[^\W\d][\w .()\[\]%°/-]{0,40}?) *[:=](?!\d\d:\d\d)\s*"
    rf"(?P<value>(?:[^\s,;|:=]+ )?\d+:\d\d[\d:.]*|[^\s,;|:=]++(?![:=])(?:,\d+)?(?: ?{UNIT})?)?"
)
_LEADING_TIME = re.compile(rf"(?:{TIME.pattern})(?=[\s,;|]+[^\W\d])")
_AFTER_NAME = r"""["']? *[:=] *("[^"]*"|'[^']*'|[^\s,;|}]*)"""
_BEFORE_ITEM = re.compile(r"[\s,\[]*")


class Line(NamedTuple):
    number: int
    text: str
    stamp: str = ""
    ended: bool = True


class _Record(NamedTuple):
    line: Line
    values: dict[str, str]  # empty for a line of other text


def read_records(
    sample: list[str], lines: Iterable[Line], remarks: Remarks
) -> Iterator[Row] | None:
    """The lines as a table, if most of the sample names its values."""
    if 2 * sum(bool(_json_values(text)) for text in sample) > len(sample):
        return _as_rows(
            (_Record(line._replace(ended=True), _json_values(line.text)) for line in lines), remarks
        )
    if 2 * sum(any(is_value(value) for _, value in _pairs(text)) for text in sample) > len(sample):
        return _as_rows(_gather_pairs(lines), remarks)
    return None


def read_json_array(text: str, remarks: Remarks) -> Iterator[Row]:
    """Objects stand in for lines here, since an array may be all on one."""
    records = (
        _Record(Line(number, str(item)), dict(_flatten(item)) if isinstance(item, dict) else {})
        for number, item in enumerate(_json_items(text), start=1)
    )
    return _as_rows(records, remarks)


def skim(texts: Iterable[str], names: list[str], outline: Outline) -> Iterator[Key | None]:
    """A frame for each time that one name comes, under the latest values of the key's names."""
    latest = {names[column]: "" for column in outline.key_columns}
    # No other name may hold it, and those of nested values are not in the text.
    distinct = [name for name in names if sum(name in other for other in names) == 1]
    counted = min(reversed(distinct), key=lambda name: name.count("_"), default="")
    pair = re.compile(f"({'|'.join(map(re.escape, {counted, *latest}))}){_AFTER_NAME}")
    for text in texts:
        if counted not in text and text.strip():
            yield None
        for match in pair.finditer(text):
            name, start = match[1], match.start()
            if name in latest and not text[start - 1 : start].isalnum():
                latest[name] = match[2]
            if name == counted and all(latest.values()):
                yield tuple(latest.values())


def _json_items(text: str) -> Iterator[object]:
    """One at a time, so that an array past the limits is not decoded first."""
    decoder, end, last = json.JSONDecoder(), 0, len(text.rstrip()) - 1
    while (gap := _BEFORE_ITEM.match(text, end)) and (gap.end(), text[last]) != (last, "]"):
        try:
            item, end = decoder.raw_decode(text, gap.end())
        except (ValueError, RecursionError) as error:
            raise MeatnoseError(f"its JSON is damaged: {error}.") from None
        yield item


def _json_values(text: str) -> dict[str, str]:
    if text.startswith("{'"):  # a dictionary as MicroPython prints it
        text = text.replace("'", '"')
    try:
        content = json.loads(re.sub(r",\s*(}?),?$", r"\1", text))
        return dict(_flatten(content)) if isinstance(content, dict) else {}
    except (ValueError, RecursionError):
        return {}


def _flatten(content: object, name: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(content, dict | list):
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
    frame: _Record | None = None
    for line in lines:
        pairs = _pairs(line.text)
        values = dict(pairs)
        if len(values) < len(pairs) or not any(map(is_value, values.values())):
            yield _Record(line, {})
        elif frame and not (frame.values.keys() & values.keys()) - {"time"}:
            frame = _Record(frame.line._replace(ended=line.ended), frame.values | values)
        else:
            if frame:
                yield frame
            frame = _Record(line, values)
    if frame:
        yield frame


def _as_rows(records: Iterator[_Record], remarks: Remarks) -> Iterator[Row]:
    head = list(itertools.islice(records, HEAD_ROWS))
    counts = Counter(name for record in head for name in record.values)
    # A name that comes once is a setting, such as "Baud: 9600".
    names = {name: None for name, count in counts.items() if count > 1}
    yield Row(1, list(names))
    for line, values in itertools.chain(head, records):
        if values.keys() - names.keys():
            remarks.add("left out a name that the other lines lack", line.number)
        cells = [values.get(name, "") for name in names]
        yield Row(line.number, cells if any(cells) else [line.text], line.stamp, line.ended)
