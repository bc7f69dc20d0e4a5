from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from meatnose.commands import JsonFlag
from meatnose.errors import MeatnoseError


class Paper(StrEnum):
    OENS = "oens"
    FLOSS = "floss"


def command(
    paper: Annotated[
        Paper, typer.Argument(metavar="oens|floss", help="Which paper's method to run.")
    ],
    dataset: Annotated[
        Path, typer.Argument(metavar="DATASET", help="A data set with at least two labels.")
    ],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder for the report and its CSV tables.")
    ],
    windows: Annotated[
        int | None,
        typer.Option(
            min=1, max=10, metavar="N", help="floss: the largest number of windows. [default: 10]"
        ),
    ] = None,
    repeats: Annotated[
        int | None,
        typer.Option(
            min=1, max=100, metavar="N", help="floss: repeats of 10-fold validation. [default: 10]"
        ),
    ] = None,
    trees: Annotated[
        int | None,
        typer.Option(min=1, max=5000, metavar="N", help="floss: trees in a forest. [default: 100]"),
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option(min=1, max=60, metavar="N", help="Cores to use. [default: all, up to 8]"),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Try a published method on your recordings.

    It is scored twice: as in its paper, and on recordings that were held out of all tuning.

    oens (Sarno et al. 2020) is wavelet denoising, statistics, PCA and a tuned SVM, and ends in
    advice on which sensors to keep. floss (Ardita Putri et al. 2023) is time windows with LDA,
    QDA, k-NN and a random forest. Each takes a few minutes.

    \b
    Example:
      meatnose study oens pork --out pork-study
    """
    from meatnose.commands.console import print_json
    from meatnose.commands.terminal import Terminal
    from meatnose.field.access import current_dataset

    options = {"windows": windows, "repeats": repeats, "trees": trees}
    given = {name: value for name, value in options.items() if value is not None}
    if given and paper is not Paper.FLOSS:
        raise MeatnoseError(f"--{next(iter(given))} applies only to `study floss`.")
    recordings = current_dataset(dataset)

    from meatnose.studies.floss.study import Effort
    from meatnose.studies.run import study_floss, study_oens

    if paper is Paper.OENS:
        summary = study_oens(recordings, out, jobs, Terminal())
    else:
        summary = study_floss(recordings, out, Effort(**given), jobs, Terminal())
    if as_json:
        print_json(summary)
    else:
        _print_summary(summary)


def _print_summary(summary: dict[str, Any]) -> None:
    from meatnose.commands.console import print_table
    from meatnose.report.page import percent
    from meatnose.report.wording import SIMULATED
    from meatnose.studies.output import NAMES, SEARCHED

    print_table(
        ["Classifier", f"Held out by {summary['grouped_by']}", f"Shuffled ({SEARCHED})"],
        (
            [NAMES[name], percent(each["held_out_accuracy"]), percent(each["shuffled_accuracy"])]
            for name, each in summary["classifiers"].items()
        ),
    )
    if summary["simulated"]:
        print(SIMULATED)
    for sentence in summary["left_out"]:
        print(f"Left out: {sentence}")
    print(f"Report: {summary['report']}")
    if sensors := summary.get("sensors"):
        print(*sensors["reminders"], f"{sensors['advice']}:", f"  {sensors['command']}", sep="\n")
