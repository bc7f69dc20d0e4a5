from typing import Annotated

from meatnose.commands import JsonFlag, option, train


def command(
    dataset: train.DatasetArgument,
    unit: Annotated[str, option("U", "The unit to calibrate.")],
    out: train.Out,
    since: Annotated[
        str | None,
        option(
            "DAY", "The day of its references. Default: its latest marked ones, else its first."
        ),
    ] = None,
    clean: train.Clean = None,
    finds: train.Finds = None,
    refuse: train.Refuse = None,
    model: train.Kind = None,
    sensors: train.Sensors = None,
    baseline: train.Baseline = None,
    windows: train.Windows = None,
    statistics: train.Statistics = None,
    haar_level: train.HaarLevel = None,
    pca: train.Components = None,
    as_json: JsonFlag = False,
) -> None:
    """Fit a model to a new, aged or repaired unit.

    The unit's first day holds its references, and its later days are the check. All other
    recordings are the source. `meatnose record --calibration` takes both.

    \b
    Example:
      meatnose calibrate stall --unit second --out second-model
    """
    options = train.options_from(locals())
    from meatnose.api import calibrate
    from meatnose.commands.terminal import Terminal
    from meatnose.field.access import current_dataset

    train.print_model(
        calibrate(current_dataset(dataset, Terminal()), out, options, Terminal()), dataset, as_json
    )
