"""The sensor advice in words, down to the command that follows it."""

import os
from typing import Any

import numpy as np

from meatnose.command_line import join_list, quote
from meatnose.report.page import Callout, Command, Section, Table, percent, share
from meatnose.report.plots import Panel, Series, line_plot
from meatnose.studies.oens.sensors import TOLERANCE, SensorAdvice, SensorSet
from meatnose.studies.output import SEARCHED
from meatnose.studies.signals import Signals

_CLEAN_REMINDER = (
    "For a verdict on pork, also give `train` the labels that hold none, with --clean."
)


def sensor_summary(signals: Signals, advice: SensorAdvice) -> dict[str, Any]:
    kept, channels = _names(signals, advice.advised), signals.dataset.channels
    spare = [name for name in channels if name not in kept]
    if not advice.beats_guessing:
        words = "Keep every sensor: together they do no better than guessing, so none can be ranked"
    elif spare:
        words = f"Keep {', '.join(kept)}; a board can leave out {', '.join(spare)}"
    else:
        words = "Keep every sensor: no smaller set is as accurate"
    shares = {recording.pork_percent for recording in signals.recordings}
    path = str(signals.dataset.path)
    path = os.path.join(os.curdir, path) if path.startswith("-") else path
    arguments = ["meatnose", "train", path, "--out", "model", "--sensors", join_list(kept)]
    return {
        "keep": kept,
        "leave_out": spare,
        "held_out_accuracy": advice.advised.nested_accuracy,
        "all_sensors_held_out_accuracy": advice.sets[0].nested_accuracy,
        "advice": words,
        "command": " ".join(map(quote, arguments)),
        "reminders": [_CLEAN_REMINDER] if None in shares else [],
    }


def sensor_section(signals: Signals, advice: SensorAdvice) -> Section:
    summary, sets = sensor_summary(signals, advice), advice.sets
    sizes = np.array([len(each.channels) for each in sets])
    searched, nested = f"These sensors, held out ({SEARCHED})", "Chosen within each fold, held out"
    curves = [
        Series(nested, sizes, [each.nested_accuracy for each in sets]),
        Series(searched, sizes, [each.searched_accuracy for each in sets]),
    ]
    kept = len(advice.advised.channels)
    return Section(
        "Which sensors to keep",
        [
            "This is backward elimination. An SVM is trained on all the gas sensors, the sensor "
            "whose loss costs the least accuracy is dropped, and so on. The elimination is then "
            "repeated within each held-out fold, to check that the choice also suits recordings "
            "that played no part in it. The advice is the smallest set for which both accuracies "
            f"stay within {100 * TOLERANCE:g} percentage point of those with all the sensors.",
            line_plot(
                "Accuracy against the number of sensors. The dotted line is the advice.",
                [Panel(curves, "", "sensors", "accuracy", shares=True, marks=[kept])],
            ),
            Table(
                "The sensors that remain after each step.",
                ["Sensors", "Names", nested, searched],
                [
                    [
                        len(each.channels),
                        ", ".join(_names(signals, each)),
                        share(each.nested_accuracy, bold=each is advice.advised),
                        share(each.searched_accuracy, bold=each is advice.advised),
                    ]
                    for each in sets
                ],
                "sensors",
            ),
            Callout(
                summary["advice"],
                [
                    f"The held-out accuracy is {percent(advice.advised.nested_accuracy)} with "
                    f"{kept} of {sizes[0]} sensors, and {percent(sets[0].nested_accuracy)} with "
                    "all. The first is a little optimistic, because the number of sensors was "
                    "chosen by it. A unit uses other features, "
                    "and fewer sensors notice fewer foreign odours, so train with and without "
                    "--sensors and compare the two reports before you change a board."
                ],
                "good" if advice.beats_guessing else "caution",
            ),
            *summary["reminders"],
            Command(summary["command"]),
        ],
    )


def _names(signals: Signals, sensors: SensorSet) -> list[str]:
    return [signals.channels[index] for index in sensors.channels]
