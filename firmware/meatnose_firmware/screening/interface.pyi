"""What a generated model module holds. docs/generated-code.md describes each name."""

from array import array
from collections.abc import Callable
from typing import NamedTuple, Protocol

Range = tuple[int, int]

class Limits(NamedTuple):
    floor_counts: int
    ceiling_counts: int
    stuck_frames: int
    roughness: int

class OnsetRule(NamedTuple):
    thresholds: tuple[int, ...]
    span_rows: int
    quorum: int
    earliest_row: int
    usual_row: int
    latest_row: int
    lead_rows: int
    baseline_rows: int

# The correction, the statistics, the number of windows, their first row, the row after their last,
# and whether the features are logarithms.
Recipe = tuple[int, int, int, int, int, int]

class Scorer(NamedTuple):
    recipe: Recipe
    score: Callable[[array[int], array[int]], None]
    margins: tuple[int, ...]

class OdourCheck(NamedTuple):
    recipe: Recipe
    least_response: int
    limit: int  # on the squared distance, which the views give after their scores

class Checkpoint(NamedTuple):
    rows: int
    classifier: Scorer
    views: Scorer
    odour: OdourCheck

class Reference(NamedTuple):
    recipe: Recipe
    start: int  # of its features, among the words of the midpoint
    stop: int
    # The line from the clean control to the other. Only the recipe of the views has one.
    weights: tuple[int, ...]
    origin: int
    step: bytes  # signed 16-bit words

class Controls(NamedTuple):
    clean: int  # the labels of the two samples
    adulterated: int
    references: tuple[Reference, ...]  # the last is that of the last checkpoint's views
    midpoint: bytes  # the mean features of those two labels in training, as 16-bit words
    air_weights: tuple[int, ...]

class Residue(NamedTuple):
    span_rows: int  # a fall is measured between two such spans of clean air
    span_s: int
    bend: int  # how far a fall is moved towards its root, in 256ths
    left: bytes  # by aligned row and channel, the residue over the fall, as 16-bit words
    ready_falls: tuple[int, ...]
    steepest_falls: tuple[int, ...]

class Evidence(NamedTuple):
    unit: str
    status: str  # "validated", "calibrated" or "trial"
    day: int | None  # since 1970
    last_test: int
    check_test: int  # the first test of the latest check that passed, or 0
    detected_percent: int | None
    # Tests, then in thousandths: decided, and the bounds on wrong verdicts, misses, false alarms.
    figures: tuple[int | None, ...]

class SelfTest(NamedTuple):
    knots: bytes  # frames of 16-bit counts
    digest: int

class Model(Protocol):
    INTERFACE: int
    IDENTITY: str
    KIND: str
    STATUS: str
    CHANNELS: tuple[str, ...]
    TIMING: tuple[int, int, int, int]
    PROTOCOL: str | None
    LABELS: tuple[str, ...]
    CLEAN: tuple[int, ...]
    REFUSED: tuple[int, ...]
    GUESSES: bool
    FINDS: str | None
    UNIT_COUNTS: bool
    EVIDENCE: tuple[Evidence, ...]
    HEALTH: tuple[Limits, ...]
    TEMPERATURE_DC: Range | None
    HUMIDITY_DPCT: Range | None
    BASELINE_COUNTS: tuple[Range, ...] | None
    RESIDUE_PERMILLE: tuple[int, ...] | None
    RESIDUE: Residue | None
    HAAR_LEVEL: int
    LAST_FRAME: int
    ONSET: OnsetRule | None
    BASELINE_ROWS: Range | None
    FEATURE_CAPACITY: int
    LAST_CHECKPOINT: int
    CHECKPOINTS: tuple[Checkpoint, ...]
    CONTROLS: Controls | None
    SELF_TEST: tuple[SelfTest, ...]
