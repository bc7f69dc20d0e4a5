from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Language(StrEnum):
    PYTHON = "python"
    C = "c"


def command(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="The model's folder.")],
    to: Annotated[Language, typer.Option(metavar="python|c", help="The language.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The source file to write.")],
) -> None:
    """Write a model's classifier as source for another board.

    The file is floating-point, needs no library and says how to compute its features. It has
    none of a unit's checks, so it never says UNSURE.

    \b
    Example:
      meatnose export market-model --to c --out classifier.c
    """
    from meatnose.export import export_model
    from meatnose.model import load_model

    trained = load_model(model)
    export_model(trained, to.value, out)
    card = trained.card
    print(
        f"Wrote {out}: {card.classifier} on {card.recipe.size(len(card.channels))} features, "
        f"status {card.status}.\nIt has no unsure or fault checks, and names a label for anything."
    )
