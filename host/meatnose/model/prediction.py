"""The verdicts that a unit would give for the recordings of a data set."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from meatnose.dataset import Dataset, Recording
from meatnose.errors import MeatnoseError
from meatnose.model import Model
from meatnose.model.controls import with_control_labels
from meatnose.model.running import new_adjustment, play_control, screen
from meatnose.model.workdays import LoggedControls, Workday, labelled_workdays, logged_workdays
from meatnose.verdict_words import control_words, verdict_words
from meatnose_firmware.screening.control import TRIES
from meatnose_firmware.screening.verdict import MEASURED, SHIFT, UNSURE, Verdict
from meatnose_firmware.states import CONTROL_STEPS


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
    control: str | None = None  # "clean" or "adulterated" for a control's sample
    passed: bool | None = None  # on the sample that ends a control
    adjusted: bool = False
    # Only where controls are played: no control holds, or too many in a row have not passed.
    trial: bool | None = None

    @property
    def verdict(self) -> str:
        if self.control and self.outcome == UNSURE:
            return control_words(self.passed, self.reason)
        words = verdict_words(self.outcome, self.adulterated, self.predicted, self.finds)
        words = f"{words}: {self.reason.replace('_', ' ')}" if self.reason else words
        return f"{words} (TRIAL)" if self.trial else words


@dataclass(frozen=True)
class Plan:
    """What `predict` and `replay` are to play."""

    model: Model
    units: list[list[Workday]]
    marks_trials: bool


def plan_of(
    model: Model, dataset: Dataset, controls: Sequence[str] | None, logged: LoggedControls
) -> Plan:
    if controls is None:
        return Plan(model, logged_workdays(dataset.recordings, logged), marks_trials=False)
    model = Model(model.path, model.card, with_control_labels(model.parameters, list(controls)))
    units = labelled_workdays(dataset.recordings, controls)
    if not any(day.controls for days in units for day in days):
        raise MeatnoseError(
            f"No unit's day in {dataset.path} has both {controls[0]!r} and {controls[1]!r}, so "
            "there is no control to play."
        )
    return Plan(model, units, marks_trials=True)


def predict_plan(plan: Plan, dataset: Dataset) -> list[Prediction]:
    """Runs the firmware's own screening, under CPython."""
    found = {
        each.recording: each for days in plan.units for each in _on_a_unit(plan, dataset, days)
    }
    return [found[each.name] for each in dataset.recordings]


def _on_a_unit(plan: Plan, dataset: Dataset, days: Sequence[Workday]) -> Iterator[Prediction]:
    model, module = plan.model, plan.model.module
    adjustment = new_adjustment(module) if any(day.controls for day in days) else None
    misses, has_failed = 0, False
    for day in days:
        verdicts: list[Verdict] = []
        passed = None
        if adjustment and day.controls:
            samples = (model.inputs(dataset, each) for each in day.controls)
            verdicts, passed = play_control(module, adjustment, samples)
            # The limits depend on earlier days, which the data set may lack.
            if day.has_passed and verdicts[-1].reason == SHIFT:
                verdicts[-1].reason, passed = MEASURED, True
            misses = 0 if passed else misses + (passed is False)
            has_failed = has_failed or misses >= TRIES
        for recording, verdict, step in zip(day.controls, verdicts, CONTROL_STEPS, strict=False):
            ends = passed if verdict is verdicts[-1] else None
            yield replace(_as_prediction(model, recording, verdict), control=step, passed=ends)
        if adjustment:
            adjustment.holds = bool(passed)
        for recording in (*day.controls[len(verdicts) :], *day.tests):
            todays = adjustment if adjustment and adjustment.holds else None
            verdict = screen(module, *model.inputs(dataset, recording), todays)
            trial = (has_failed or not todays) if plan.marks_trials else None
            yield replace(
                _as_prediction(model, recording, verdict), adjusted=bool(todays), trial=trial
            )


def _as_prediction(model: Model, recording: Recording, verdict: Verdict) -> Prediction:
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
