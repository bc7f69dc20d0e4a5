from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from meatnose.command_line import split_list
from meatnose.commands import JsonFlag, option

if TYPE_CHECKING:
    from meatnose.model import Model
    from meatnose.training.options import TrainOptions

# `calibrate` takes these too.
DatasetArgument = Annotated[Path, typer.Argument(metavar="DATASET", help="The data set's folder.")]
Out = Annotated[Path, option("MODEL", "The folder to write the model to.")]
Clean = Annotated[
    str | None,
    option("L,...", "The labels that contain no pork. Default: those known to, such as beef."),
]
Finds = Annotated[
    str | None, option("WORD", "The word that the screen shows in place of PORK, such as SPOILAGE.")
]
Refuse = Annotated[
    str | None,
    option("L,...", "Labels that should always get UNSURE, such as a meat that you do not test."),
]
Kind = Annotated[str | None, option("KIND", "The classifier: qda, lda, linear-svm or rbf-svm.")]
Sensors = Annotated[str | None, option("A,B,...", "Use only these channels.")]
Baseline = Annotated[
    str | None,
    option(
        "HOW", "How readings are compared with clean air: none, difference, ratio or resistance."
    ),
]
Windows = Annotated[
    int | None, option("N", "How many time windows a response is cut into, from 1 to 10.")
]
Statistics = Annotated[
    str | None,
    option("S,...", "What is taken from each window: mean, minimum, maximum, median or deviation."),
]
HaarLevel = Annotated[
    int | None, option("N", "Smoothing, from 0 to 4. Each level averages twice as many frames.")
]
Components = Annotated[
    int | None, option("N", "How many principal components to keep, or 0 for no PCA.")
]


def command(
    dataset: DatasetArgument,
    out: Out,
    clean: Clean = None,
    finds: Finds = None,
    refuse: Refuse = None,
    unit: Annotated[str | None, option("U", "Use only this unit's recordings.")] = None,
    since: Annotated[str | None, option("DAY", "Use only this day and later ones.")] = None,
    model: Kind = None,
    sensors: Sensors = None,
    baseline: Baseline = None,
    windows: Windows = None,
    statistics: Statistics = None,
    haar_level: HaarLevel = None,
    pca: Components = None,
    as_json: JsonFlag = False,
) -> None:
    """Train a model, and find out how far it can be trusted.

    You need no option but --out: the other settings are chosen for you. The model is tested on
    recordings that were held out of its training, and MODEL/report.html gives the results.

    \b
    Example:
      meatnose train market-days --clean beef,chicken --out market-model
    """
    options = options_from(locals())
    from meatnose.api import train
    from meatnose.commands.terminal import Terminal
    from meatnose.field.access import current_dataset

    print_model(
        train(current_dataset(dataset, Terminal()), out, options, Terminal()), dataset, as_json
    )


def options_from(given: dict[str, Any]) -> "TrainOptions":
    """TrainOptions checks the words, and names the choices in its error."""
    from meatnose.training.options import TrainOptions

    same = ("finds", "unit", "since", "baseline", "windows", "haar_level")
    chosen: dict[str, Any] = {name: given[name] for name in same}
    chosen |= {
        name: split_list(given[name]) for name in ("clean", "refuse", "sensors", "statistics")
    }
    return TrainOptions(kind=given["model"], components=given["pca"], **chosen)


def print_model(model: "Model", dataset: Path, as_json: bool) -> None:
    from meatnose.commands import console
    from meatnose.commands.model_summary import summary_json, summary_text
    from meatnose.dataset.unit_names import unit_names

    if as_json:
        console.print_json(summary_json(model))
    else:
        print(summary_text(model, unit_names(dataset)))
