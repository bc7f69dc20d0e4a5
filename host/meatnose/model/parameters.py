"""model.json: all that training fitted, and nothing of the evidence for it."""

import hashlib
from dataclasses import dataclass

from pydantic import BaseModel

from meatnose.model.features import Recipe
from meatnose.model.resampling import Timing
from meatnose.model.scale import Scale
from meatnose_codegen.fitted import Classifier, Distributions

FORMAT = 3

Range = tuple[int, int]

_IDENTITY_DIGITS = 12


@dataclass(frozen=True)
class Limits:
    """Of one healthy channel."""

    floor_counts: int
    ceiling_counts: int
    stuck_frames: int
    roughness: int


@dataclass(frozen=True)
class OnsetRule:
    thresholds: tuple[int, ...]  # by channel, the change within the span; negative for a fall
    span_rows: int
    quorum: int  # how many channels must do so
    earliest_row: int
    usual_row: int
    latest_row: int
    lead_rows: int  # of the aligned trace, before the onset
    baseline_rows: int  # the first of those


@dataclass(frozen=True)
class Windows:
    recipe: Recipe
    first_row: int  # of the aligned trace
    stop_row: int
    logarithmic: bool = True

    @property
    def rows(self) -> range:
        return range(self.first_row, self.stop_row)


@dataclass(frozen=True)
class Scorer:
    windows: Windows
    classifier: Classifier | Distributions
    margins: tuple[float | None, ...]  # the lead that each claim needs; None if it is never made


@dataclass(frozen=True)
class OdourCheck:
    windows: Windows
    least_response: int
    limit: float  # on the views' squared distance to the nearest class of the claim


@dataclass(frozen=True)
class Checkpoint:
    classifier: Scorer
    views: Scorer
    odour: OdourCheck


@dataclass(frozen=True)
class Reference:
    """What each label looks like in one set of features, for a control to be compared with."""

    windows: Windows
    means: tuple[tuple[int, ...], ...]  # by label
    # By label, the inverse of the pooled covariance times its mean. The difference between two
    # labels' rows is Fisher's discriminant. Empty unless the features are those of the views.
    discriminants: tuple[tuple[float, ...], ...] = ()


@dataclass(frozen=True)
class Controls:
    clean: str
    adulterated: str
    references: tuple[Reference, ...]  # the last is that of the last checkpoint's views
    rises: tuple[tuple[float, ...], ...]  # by label and channel, its counts over clean air's


@dataclass(frozen=True)
class Residue:
    """How a model of a queue corrects what earlier samples left. See screening/residue.py."""

    span_rows: int  # a fall is measured between two such spans of clean air
    bend: int  # how far a fall is moved towards its root, in 256ths
    left: tuple[tuple[int, ...], ...]  # by aligned row and channel, the residue over the fall
    ready_falls: tuple[int, ...]  # by channel, the fall at which the next test may start
    steepest_falls: tuple[int, ...]  # and the fall above which a test is refused


class Parameters(BaseModel, frozen=True):
    format: int = FORMAT
    kind: str
    labels: tuple[str, ...]
    clean: tuple[str, ...]
    refused: tuple[str, ...] = ()  # the labels that it knows only as strangers
    channels: tuple[str, ...]
    protocol: str | None
    timing: Timing
    scale: Scale
    haar_level: int
    last_frame: int
    health: tuple[Limits, ...]
    temperature_dc: Range | None
    humidity_dpct: Range | None
    baseline_counts: tuple[Range, ...] | None
    baseline_rows: Range | None
    onset: OnsetRule | None
    checkpoints: tuple[Checkpoint, ...]
    last_checkpoint: int  # none after this one could decide
    outline: tuple[tuple[int, ...], ...]  # a few frames of a typical recording, for the self-test
    # By channel, how much of the last sample may be left at a test, in thousandths of clean air.
    residue_permille: tuple[int, ...] | None = None
    residue: Residue | None = None  # None for rested recordings
    # None with no clean labels, and for a model of an earlier release, which is then a trial.
    controls: Controls | None = None

    @property
    def identity(self) -> str:
        return short_hash(self.as_text())

    def as_text(self) -> str:
        return self.model_dump_json() + "\n"


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:_IDENTITY_DIGITS]
