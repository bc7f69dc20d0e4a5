from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from meatnose.commands import (
    LARGEST_NUMBER,
    JsonFlag,
    KeyOption,
    LanguageOption,
    PageOption,
    UnitOption,
)


def command(
    dataset: Annotated[
        Path,
        typer.Argument(metavar="DATASET", help="The data set that the units were pulled into."),
    ],
    out: PageOption,
    since: Annotated[
        datetime | None,
        typer.Option(
            metavar="DATE", formats=["%Y-%m-%d"], help="The first day to count, as 2027-03-01."
        ),
    ] = None,
    test: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=LARGEST_NUMBER,
            metavar="N",
            help="Write this test's record for a laboratory.",
        ),
    ] = None,
    unit: UnitOption = None,
    key: KeyOption = None,
    language: LanguageOption = "en",
    as_json: JsonFlag = False,
) -> None:
    """Write the office's report, or the record of one test.

    It says what needs doing today, where pork was found, and how often each unit is wrong.

    \b
    Example:
      meatnose report stall --out march.html --since 2027-03-01 --language id
      meatnose report stall --out test-142.html --test 142 --unit Melati
    """
    from meatnose.commands.console import print_json
    from meatnose.commands.terminal import Terminal
    from meatnose.errors import MeatnoseError
    from meatnose.report.page import check_page_name, write_page

    check_page_name(out)
    if test is None:
        if unit or key:
            raise MeatnoseError("--unit and --key choose among tests, so they need --test.")
        from meatnose.report.office.report import office_report

        page, summary = office_report(
            dataset, since.date() if since else None, language, Terminal()
        )
    else:
        from meatnose.report.office.record import laboratory_record

        page, summary = laboratory_record(dataset, test, unit, key, language, Terminal())
    write_page(out, page)
    if as_json:
        print_json(summary)
    else:
        print(*summary.get("to_do", {}).get("urgent", ()), f"The page is {out}.", sep="\n")
