"""card.json: what a model is, and how far it can be trusted. docs/models.md has each field."""

from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel

from meatnose.evidence.records import Check, ErrorBound, UnitEvidence
from meatnose.model.features import Recipe
from meatnose.model.parameters import FORMAT, Range
from meatnose.model.resampling import Timing
from meatnose.model.scale import Scale

Status = Literal["validated", "provisional", "simulated"]

DECIDES_NOTHING = "THIS MODEL DECIDES NOTHING: it says UNSURE to every sample."


class LabelFigures(BaseModel, frozen=True):
    label: str
    recordings: int
    decided: int
    wrong: int  # of the decided: misses for a label with pork, false alarms for a clean one
    bound: ErrorBound
    forced: dict[str, int]  # a row of the confusion matrix, with an answer forced at full length


class CheckpointFigures(BaseModel, frozen=True):
    """Shares of all recordings."""

    seconds: float
    forced_error: float  # had every recording been given its best label here
    decided: float  # by now
    wrong: float  # decided wrongly by now


class HeldOut(BaseModel, frozen=True):
    grouped_by: Literal["day", "specimen", "block"]
    folds: int
    controls: int = 0  # recordings that served as a day's control, and are in no figure
    accuracy: float
    decided: float
    wrong: float
    missed: float | None
    false_alarms: float | None
    median_seconds: float
    wrong_bound: ErrorBound
    miss_bound: ErrorBound | None
    false_alarm_bound: ErrorBound | None
    undecided: dict[str, int]  # reason: recordings
    integer_agreement: float  # of the integer model's label with the floating-point one's
    labels: list[LabelFigures]
    checkpoints: list[CheckpointFigures]


class Shortcut(BaseModel, frozen=True):
    """How well something that is not the sample's odour predicts the label."""

    name: Literal["air", "climate", "length", "missing_values", "order"]
    accuracy: float
    chance: float
    p_value: float
    found: bool


class SensorWorth(BaseModel, frozen=True):
    """Accuracy on held-out groups with the chosen settings. It ranks sensors, and is not nested."""

    channel: str
    alone: float
    lost_without: float | None


class Disturbed(BaseModel, frozen=True):
    """Disturbed copies of held-out recordings, judged with no help from the health checks."""

    tries: int
    decided: int
    wrong: int
    missed: float | None  # of the tries with pork
    false_alarms: float | None  # of the clean tries


class Exposed(BaseModel, frozen=True):
    """A case is a held-out recording and a channel.

    It is exposed if the view without that channel clears the margin of a wrong claim. In no other
    case can that channel's readings bring about a wrong verdict.
    """

    cases: int
    exposed: int


class Suspect(BaseModel, frozen=True):
    """A recording whose label looks wrong. The model was fitted without it."""

    recording: str
    label: str
    looks_like: str
    unit: str | None
    test: int | None

    def describe(self, unit_names: Mapping[str, str]) -> str:
        which = f"Recording {self.recording!r}"
        if self.unit and self.test is not None:
            which = f"Test {self.test} of unit {unit_names.get(self.unit, self.unit)}"
        return f"{which} is labelled {self.label}, but looks like {self.looks_like}."


class Strangers(BaseModel, frozen=True):
    """The held-out recordings of a label that the model is to refuse."""

    recordings: int
    refused: int


class Calibration(BaseModel, frozen=True):
    references: int
    check: Check | None


class Card(BaseModel, frozen=True):
    format: int = FORMAT
    identity: str
    kind: str
    status: Status
    reasons: list[str]  # why it is not validated, and what to record next
    warnings: list[str]  # shortcuts that do not decide the status
    skipped_checks: list[str]
    left_out: list[str]
    left_out_on_review: int = 0  # the recordings that a person has left out
    suspects: list[Suspect] = []
    withheld: list[str]  # the claims that it never makes
    units: dict[str, UnitEvidence]
    calibration: Calibration | None = None

    recordings: int
    labels: tuple[str, ...]
    clean: tuple[str, ...]
    refused: tuple[str, ...] = ()
    finds: str | None  # the screen's word in place of PORK
    control_labels: tuple[str, str] | None = None  # the clean sample and the adulterated one
    detected_percent: int | None
    temperature_dc: Range | None
    humidity_dpct: Range | None
    channels: tuple[str, ...]
    timing: Timing
    scale: Scale
    haar_level: int
    recipe: Recipe  # at the last checkpoint
    classifier: str
    module_bytes: int
    table_bytes: int

    held_out: HeldOut
    disturbed: dict[str, Disturbed]
    exposed: Exposed | None
    strangers: dict[str, Strangers] = {}  # by label
    shuffled_accuracy: float
    shortcuts: list[Shortcut]
    sensors: list[SensorWorth]
    refused_classes: float  # how often the odour check refused a known class that was left out

    @property
    def judged_labels(self) -> list[str]:
        return [label for label in self.labels if label not in self.refused]

    @property
    def decides_nothing(self) -> bool:
        return len(self.withheld) == (2 if self.clean else len(self.judged_labels))

    @property
    def air_only_accuracy(self) -> float | None:
        return next((each.accuracy for each in self.shortcuts if each.name == "air"), None)
