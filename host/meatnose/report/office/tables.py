"""What the office's tables have in common."""

from collections.abc import Mapping, Sequence

from meatnose.field.findings import Findings
from meatnose.report.office.words import Words
from meatnose.report.page import Block, Cell, Table

MOST_ROWS = 200

Row = Sequence[str | int | Cell]


def capped_table(
    caption: str, headings: Sequence[str], rows: Sequence[Row], say: Words, folded: bool = False
) -> list[Block]:
    """`headings` are keys of phrases."""
    table = Table(caption, [*map(say, headings)], rows[:MOST_ROWS], folded=folded)
    more = len(rows) - MOST_ROWS
    return [table, say("more_rows", count=more)] if more > 0 else [table]


def site_name(findings: Findings, key: str, say: Words) -> str:
    return findings.spellings[key] or say("not_given")


def model_name(model: str | None, first_days: Mapping[str, str], say: Words) -> str:
    """A hash means nothing to a person, so the day when the model came into use is beside it."""
    if not model:
        return say("none")
    return say("model_since", model=model, day=first_days[model]) if model in first_days else model
