"""The samples that still need a strip or a laboratory: the findings, and those left UNSURE."""

from collections.abc import Sequence

from meatnose.field.findings import Awaiting, Findings
from meatnose.report.office.tables import Row, capped_table, site_name
from meatnose.report.office.words import Words
from meatnose.report.page import Block, Section

_HEADINGS = ("time", "unit", "test", "place", "seller")


def follow_up_section(findings: Findings, names: dict[str, str], say: Words) -> Section:
    def cells(test: Awaiting) -> Row:
        return [
            test.time[:16] or say("unknown"),
            names.get(test.unit, test.unit),
            test.test,
            site_name(findings, test.place, say),
            site_name(findings, test.seller, say),
        ]

    def cells_with_reason(test: Awaiting) -> Row:
        return [*cells(test), say.reason(test.reason, None)]

    def tables(caption: str, tests: Sequence[Awaiting], with_reason: bool) -> list[Block]:
        blocks = []
        for kind in findings.kinds():
            if own := [each for each in tests if each.kind == kind]:
                title = say.about(kind.finds)(caption, standing=say.term("standing", kind.standing))
                headings = (*_HEADINGS, "why_unsure") if with_reason else _HEADINGS
                row_of = cells_with_reason if with_reason else cells
                blocks += capped_table(title, headings, own, row_of, say)
        return blocks

    found = tables("oldest_first", findings.awaiting, with_reason=False) or [say("none_awaiting")]
    # An old finding still needs its answer, but the meat of an old UNSURE is long gone.
    unsure = tables("unsure_newest_first", findings.unsure[::-1], with_reason=True)
    return Section(say("awaiting_title"), [*found, *unsure])
