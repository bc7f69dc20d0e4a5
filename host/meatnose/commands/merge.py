import sys
from pathlib import Path
from typing import Annotated

import typer

from meatnose.commands import JsonFlag


def command(
    out: Annotated[Path, typer.Option(metavar="DATASET", help="The data set to add to.")],
    other: Annotated[
        Path | None,
        typer.Argument(
            metavar="[OTHER]",
            help="Another copy of it, or a stray journal or table. It is not changed. "
            "Default: the conflicted copies inside DATASET.",
        ),
    ] = None,
    accept: Annotated[
        bool,
        typer.Option(
            "--accept", help="Settle every conflict by keeping the value that is now in use."
        ),
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Merge another copy of a data set into this one.

    It brings the recordings, verdicts, entries and names that this one lacks, and loses nothing.
    Where the two disagree, the later entry stands, and the conflict is shown.

    \b
    Example:
      meatnose merge E:/stall --out stall
      meatnose merge stall --out E:/stall
    """
    from meatnose.commands.console import print_json
    from meatnose.commands.terminal import Terminal
    from meatnose.dataset.unit_names import unit_names
    from meatnose.field.changes import describe_conflict
    from meatnose.field.merge import merge
    from meatnose.field.notes import tell_each

    merged = merge(other, out, accept, Terminal())
    tell_each([f"NOT MERGED. {problem}" for problem in merged.problems], Terminal())
    if as_json:
        print_json(vars(merged) | {"conflicts": [each.as_json() for each in merged.conflicts]})
    else:
        print(
            f"New in {out}: verdicts {merged.verdicts}, recordings {merged.recordings}, "
            f"entries {merged.entries}."
        )
        if merged.conflicts:
            names = unit_names(out)
            print(f"\nConflicts{', now ended' if accept else ''}: {len(merged.conflicts)}")
            print(*(f"  {describe_conflict(each, names)}" for each in merged.conflicts), sep="\n")
        if merged.conflicts and not accept:
            print(
                "To end one, enter its right value with `meatnose label` or `meatnose name`. "
                "To keep them all as they are now, run this again with --accept."
            )
    if merged.problems:
        sys.exit(1)
