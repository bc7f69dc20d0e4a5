"""Which sensors made one day unlike the others."""

from collections import defaultdict

import numpy as np

from meatnose.dataset.folds import Indices, Mask
from meatnose.model.features import Recipe
from meatnose.training.inputs.measurements import Measurements
from meatnose_codegen.fitted import Floats
from meatnose_firmware.screening.features import LOG_ZERO

# A sensor is named if its day lies this many standard deviations from the other days, and is
# at least half as odd as the oddest.
_ODD_DEVIATIONS = 3
_MOST_NAMED = 3
# It takes three channels for the others to show what is usual for one.
_FEWEST_FOR_A_PATTERN = 3


def odd_sensors(measured: Measurements) -> dict[tuple[str | None, str | None], tuple[str, ...]]:
    """By unit and day, phrases such as "MQ3 responded less", the oddest first."""
    days = defaultdict(list)
    for row, each in enumerate(measured.recordings):
        if each.day and measured.is_whole[row] and not measured.is_stranger[row]:
            days[each.unit, each.day].append(row)
    rows = np.array([row for own in days.values() for row in own], dtype=np.intp)
    clues = _clues(measured)
    found: dict[tuple[str | None, str | None], tuple[str, ...]] = {}
    for day, own in days.items():
        oddness: dict[str, float] = {}
        for words, values, is_relative in clues:
            is_today = np.isin(rows, own)
            deviations = _deviations(values[rows], measured.classes[rows], is_today, is_relative)
            for channel, size in zip(measured.selection.channels, deviations, strict=True):
                phrase = f"{channel} {words[int(size > 0)]}"
                oddness[phrase] = max(abs(size), oddness.get(phrase, 0))
        least = max(_ODD_DEVIATIONS, max(oddness.values()) / 2)
        odd = [phrase for phrase, size in oddness.items() if size > least]
        found[day] = tuple(sorted(odd, key=lambda phrase: -oddness[phrase])[:_MOST_NAMED])
    return found


def _clues(measured: Measurements) -> list[tuple[tuple[str, str], Floats, bool]]:
    """Each is the words for too low and too high, and a value by recording and channel.

    Its flag says whether a channel is compared with the recording's other channels.
    """
    recipe = Recipe(measured.correction, ("mean",), 1)
    features = measured.features(recipe, measured.schedule.checkpoints[-1])
    levels = features.astype(np.float64) - LOG_ZERO
    if not measured.schedule.baseline:
        return [(("read lower", "read higher"), levels, False)]
    responses, words = levels * np.sign(levels.mean(axis=0)), ("responded less", "responded more")
    in_air = ("read lower in clean air", "read higher in clean air")
    clues = [(in_air, measured.baselines.astype(float), False), (words, responses, False)]
    if responses.shape[1] >= _FEWEST_FOR_A_PATTERN:
        # Specimens vary in strength, which would hide one sensor that has changed.
        clues.append((words, responses, True))
    return clues


def _deviations(values: Floats, classes: Indices, is_today: Mask, is_relative: bool) -> Floats:
    """By channel, today's median distance from each label's usual value on the other days."""
    residuals = np.full(values.shape, np.nan)
    for label in np.unique(classes[~is_today]):
        own = classes == label
        residuals[own] = values[own] - values[own & ~is_today].mean(axis=0)
    if is_relative:
        residuals -= np.median(residuals, axis=1, keepdims=True)
    today = residuals[is_today & ~np.isnan(residuals[:, 0])]
    if not len(today):
        return np.zeros(values.shape[1])
    return np.asarray(np.median(today, axis=0) / np.maximum(residuals[~is_today].std(axis=0), 1))
