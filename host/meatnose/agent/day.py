"""What a recording day holds, worked out before any meat is cut. Nothing here writes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from meatnose import limits
from meatnose.agent import plan
from meatnose.agent.calibration_plan import CalibrationDay, plan_calibration
from meatnose.agent.plan import Turn
from meatnose.dataset import AIR, Recording, is_dataset, load_dataset
from meatnose.dataset.names import check_spelling
from meatnose.dataset.recording import Purpose
from meatnose.errors import MeatnoseError
from meatnose.evidence.bounds import PANEL_SPECIMENS
from meatnose.field.shares import agreed_pork_percent
from meatnose.link.status import Status, describe_timing
from meatnose.model.resampling import protocol_ms


@dataclass(frozen=True)
class Day:
    """What the technician asked for."""

    name: str
    labels: Sequence[str]
    stated_shares: Mapping[str, int]
    specimens: int | None  # of each label; None plans for a validated model
    blanks: int | None
    prompts: bool
    calibration: bool = False
    in_step: bool = False  # other units record the same pieces

    def __post_init__(self) -> None:
        if len(set(self.labels)) < len(self.labels):
            raise MeatnoseError("--labels names a label twice.")
        if len(set(self.labels) - {AIR}) > limits.UNIT_CLASSES:
            raise MeatnoseError(f"A unit tells at most {limits.UNIT_CLASSES} labels apart.")


@dataclass(frozen=True)
class DayPlan:
    day: Day
    status: Status
    shares: Mapping[str, int | None]  # of pork, by label
    turns: Sequence[Turn]
    remaining: Sequence[Turn]
    calibration: CalibrationDay | None

    @property
    def counts(self) -> dict[str, int]:
        """How many of each label the whole day takes. The blanks come last."""
        counts = Counter(turn.label for turn in self.turns)
        return {label: counts[label] for label in (*self.day.labels, AIR)}

    @property
    def minutes(self) -> float:
        """The least that the remaining turns take, since the sensors also need time to recover."""
        period_ms, *frames = self.status.timing
        return len(self.remaining) * sum(frames) * period_ms / 60_000

    @property
    def purpose(self) -> Purpose | None:
        return "reference" if self.calibration and self.calibration.takes_references else None

    def next_step(self, stored: Sequence[Recording]) -> str:
        if self.calibration:
            return self.calibration.next_step
        own = [each for each in stored if each.unit == self.status.unit]
        return plan.still_lacking(own, self.shares)


def plan_day(out: Path, status: Status, day: Day) -> DayPlan:
    if day.calibration:
        day = replace(day, labels=panel_labels(out, day))
    if sum(status.timing[1:]) > limits.RECORDING_FRAMES:
        raise MeatnoseError(f"A recording has at most {limits.RECORDING_FRAMES:,} frames.")
    stored = load_dataset(out).recordings if is_dataset(out) else ()
    _check_protocol(out, status, stored)
    check_spelling(day.labels, [recording.label for recording in stored])
    shares = {
        label: agreed_pork_percent(label, day.stated_shares.get(label), stored)
        for label in day.labels
    }
    calibration = None
    if day.calibration:
        own = [each for each in stored if each.unit == status.unit]
        calibration = plan_calibration(own, day.labels, day.name)
        day = replace(day, specimens=day.specimens or calibration.specimens)
    turns = plan.deal(_counts(day, shares), status.unit, day.name, day.in_step)
    by_name = {recording.name: recording for recording in stored}
    remaining = [take for turn in turns if (take := next_take(turn, by_name))]
    return DayPlan(day, status, shares, turns, remaining, calibration)


def next_take(turn: Turn, stored: Mapping[str, Recording]) -> Turn | None:
    """None if the turn is done. One whose recording was left out is taken again, by a new name."""
    name, take = turn.name, 1
    while name in stored:
        if not stored[name].left_out:
            return None
        take += 1
        name = f"{turn.name} (take {take})"
    return replace(turn, name=name)


def panel_labels(out: Path, day: Day) -> Sequence[str]:
    """A calibration needs every label that the data set would train."""
    recordings = load_dataset(out).trainable() if is_dataset(out) else []
    if any(each.pork_percent for each in recordings):
        # Beside labels that state their share of pork, one that does not is a stranger to refuse.
        recordings = [each for each in recordings if each.pork_percent is not None]
    counts = Counter(each.label for each in recordings if not each.is_test)
    known = [
        label
        for label, count in counts.items()
        if label and label != AIR and count > PANEL_SPECIMENS
    ]
    if len(known) < 2:
        raise MeatnoseError(
            f"{out} holds nothing to calibrate from. Give --out the data set of a trained model."
        )
    if lacking := [label for label in known if day.labels and label not in day.labels]:
        raise MeatnoseError(
            f"A calibration needs every label, and --labels lacks {', '.join(lacking)}."
        )
    if day.specimens and day.specimens < PANEL_SPECIMENS:
        raise MeatnoseError(f"A calibration needs {PANEL_SPECIMENS} specimens of each label.")
    return day.labels or sorted(known)


def _check_protocol(out: Path, status: Status, stored: Sequence[Recording]) -> None:
    period_ms, delay_frames, sample_frames, _ = status.timing
    wanted_ms = (period_ms, period_ms * delay_frames, period_ms * sample_frames)
    stored = [each for each in stored if not each.is_test]
    if stored and wanted_ms not in map(protocol_ms, stored):
        raise MeatnoseError(
            f"{out} was recorded with another protocol than this unit's "
            f"({describe_timing(status.timing)}). One model cannot serve both, so use another "
            "data set."
        )


def _counts(day: Day, shares: Mapping[str, int | None]) -> dict[str, int]:
    if day.specimens:
        counts = dict.fromkeys(day.labels, day.specimens)
    else:
        counts = plan.specimens_for_validation(shares)
    if day.blanks is not None:
        counts[AIR] = day.blanks
    counts.setdefault(AIR, plan.blanks_for(sum(counts.values())) or 1)
    if sum(counts.values()) > limits.DATASET_RECORDINGS:
        raise MeatnoseError(f"A data set holds at most {limits.DATASET_RECORDINGS:,} recordings.")
    return counts
