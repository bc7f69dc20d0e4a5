from typing import Annotated

import typer

from meatnose.commands import LanguageOption, PageOption, option


def command(
    sheet: Annotated[
        str, typer.Argument(metavar="form|card", help="The day's form, or the operator's card.")
    ],
    out: PageOption,
    language: LanguageOption = "en",
    finds: Annotated[
        str, option("WORD", "The word that the model shows in place of PORK, if it has one.")
    ] = "PORK",
) -> None:
    """Write the form for a day's tests, or the operator's card. Each prints on one sheet.

    \b
    Example:
      meatnose paperwork form --out form.html --language id
    """
    from meatnose.report.page import check_page_name, write_page
    from meatnose.report.paperwork import paperwork

    check_page_name(out)
    write_page(out, paperwork(sheet, language, finds))
    print(f"The page is {out}. Open it in a browser, and print it.")
