from typing import Annotated

from meatnose.commands import JsonFlag, option, train


def command(
    dataset: train.DatasetArgument,
    out: train.Out,
    unit: Annotated[
        str | None,
        option("U", "The unit to calibrate. Default: the last one that recorded references."),
    ] = None,
    since: Annotated[
        str | None,
        option(
            "DAY",
            "The day of its references. Default: the last day on which `record --calibration` "
            "took references, or else the unit's first day.",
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

    First run `meatnose record --calibration` on two days. The first day takes a few reference
    samples, by which the data set's other recordings are adapted to this unit. The second day
    takes fresh samples, on which the new model is checked.

    \b
    Example:
      meatnose calibrate stall --out second-model
    """
    options = train.options_from(locals())
    from meatnose.api import calibrate
    from meatnose.commands.terminal import Terminal
    from meatnose.field.access import current_dataset

    train.print_model(
        calibrate(current_dataset(dataset, Terminal()), out, options, Terminal()), dataset, as_json
    )
