"""The verdicts that a unit would give for the recordings of a data set."""

from dataclasses import dataclass

from meatnose.dataset import Dataset, Recording
from meatnose.model import Model
from meatnose.model.running import screen
from meatnose.verdict_words import verdict_words


@dataclass(frozen=True)
class Prediction:
    recording: str
    label: str | None
    predicted: str | None
    outcome: str
    adulterated: bool | None
    reason: str | None
    seconds: float
    scores: list[int]
    finds: str | None = None

    @property
    def verdict(self) -> str:
        words = verdict_words(self.outcome, self.adulterated, self.predicted, self.finds)
        return f"{words}: {self.reason.replace('_', ' ')}" if self.reason else words


def predict(model: Model, dataset: Dataset) -> list[Prediction]:
    """Runs the firmware's own screening, under CPython."""
    return [_predict_one(model, dataset, recording) for recording in dataset.recordings]


def _predict_one(model: Model, dataset: Dataset, recording: Recording) -> Prediction:
    verdict = screen(model.module, *model.inputs(dataset, recording))
    return Prediction(
        recording=recording.name,
        label=recording.label,
        predicted=None if verdict.predicted is None else model.module.LABELS[verdict.predicted],
        outcome=str(verdict.outcome),
        adulterated=verdict.adulterated,
        reason=verdict.reason,
        seconds=verdict.elapsed_ms / 1000,
        scores=verdict.scores(),
        finds=model.card.finds,
    )
