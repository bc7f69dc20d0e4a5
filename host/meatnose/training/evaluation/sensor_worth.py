"""What each sensor adds to the chosen classifier."""

import numpy as np

from meatnose.model.card import SensorWorth
from meatnose.training.fitting.estimators import Candidate
from meatnose.training.fitting.search import SEARCH_RECORDINGS
from meatnose.training.fitting.training_set import TrainingSet


def sensor_worth(training: TrainingSet, candidate: Candidate) -> list[SensorWorth]:
    training = training.thinned(SEARCH_RECORDINGS)
    channels = training.measured.selection.channels
    features = training.features(candidate.recipe, -1)
    channel_of = candidate.recipe.channel_of(features.shape[1], len(channels))

    def accuracy(columns: np.ndarray) -> float:
        scores = training.held_out_scores(candidate, features[:, columns])
        return float(np.mean(scores.argmax(axis=1) == training.classes[training.tested]))

    with_all = accuracy(channel_of >= 0)
    return [
        SensorWorth(
            channel=name,
            alone=accuracy(channel_of == number),
            lost_without=with_all - accuracy(channel_of != number) if len(channels) > 1 else None,
        )
        for number, name in enumerate(channels)
    ]
