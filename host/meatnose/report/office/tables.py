"""What the office's tables have in common."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from meatnose.field.findings import Findings
from meatnose.report.office.words import Words
from meatnose.report.page import Block, Cell, Table

MOST_ROWS = 200

Row = Sequence[str | int | Cell]
_Item = TypeVar("_Item")


def capped_table(
    caption: str,
    headings: Sequence[str],
    items: Sequence[_Item],
    row_of: Callable[[_Item], Row],
    say: Words,
    folded: bool = False,
) -> list[Block]:
    """`headings` are keys of phrases. Only the rows that are shown are worked out."""
    table = Table(caption, [*map(say, headings)], [*map(row_of, items[:MOST_ROWS])], folded=folded)
    more = len(items) - MOST_ROWS
    return [table, say("more_rows", count=more)] if more > 0 else [table]


def site_name(findings: Findings, key: str, say: Words) -> str:
    return findings.spellings[key] or say("not_given")


def model_name(model: str | None, first_days: Mapping[str, str], say: Words) -> str:
    """A hash means nothing to a person, so the day when the model came into use is beside it."""
    if not model:
        return say("none")
    return say("model_since", model=model, day=first_days[model]) if model in first_days else model
