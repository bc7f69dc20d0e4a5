"""The chosen recordings as the very integers that a unit would compute from them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from meatnose import limits
from meatnose.boards.protocol import is_quick
from meatnose.dataset import Dataset, Recording
from meatnose.dataset.folds import Indices, Mask, numbered
from meatnose.dataset.order import time_order
from meatnose.dataset.specimens import specimen_of
from meatnose.errors import MeatnoseError
from meatnose.model.features import (
    Correction,
    Counts,
    Integers,
    Recipe,
    aligned_traces,
    baselines,
    despike,
    haar_traces,
    logarithms,
    window_features,
)
from meatnose.model.inputs import Climate, starting_climate
from meatnose.model.parameters import Residue
from meatnose.model.resampling import Timing, common_timing, protocol_ms, resample_gas
from meatnose.model.residue import levels_and_falls, rested_traces
from meatnose.model.scale import Scale, fit_scale, unit_scale
from meatnose.training.inputs.broken import broken_channels, describe_broken
from meatnose.training.inputs.onset import NO_ONSET, find_onsets, fit_onset
from meatnose.training.inputs.recalled import as_recalled
from meatnose.training.inputs.schedule import Clock, Schedule, plan_schedule, usual_level
from meatnose.training.inputs.selection import Selection, select
from meatnose.training.options import TrainOptions
from meatnose_firmware.screening.health import CEILING_COUNTS
from meatnose_firmware.screening.judge import STRANGER, claims_of
from meatnose_firmware.screening.onset import FRACTION_BITS


@dataclass(frozen=True)
class Measurements:
    """Arrays have a row for each selected recording, and then one for each blank."""

    selection: Selection
    schedule: Schedule
    scale: Scale
    counts: Counts  # (rows, frames to the end of the sample, channels)
    lengths: Integers  # in frames. A brief test's last frame fills the rest of its counts.
    traces: Counts
    climates: list[Climate]
    residue: Residue | None = None  # if set, the aligned traces and features are corrected by it
    _features: dict[tuple[Recipe, range], Integers] = field(default_factory=dict)

    @property
    def recordings(self) -> list[Recording]:
        return self.selection.recordings

    @property
    def blank_rows(self) -> Indices:
        return np.arange(len(self.recordings), len(self.counts))

    @cached_property
    def is_whole(self) -> Mask:
        return np.arange(len(self.recordings)) < self.selection.whole_count

    @cached_property
    def classes(self) -> Indices:
        """The index of each recording's label."""
        return np.array([self.selection.labels.index(str(each.label)) for each in self.recordings])

    @cached_property
    def class_is_clean(self) -> Mask:
        return np.isin(self.selection.labels, self.selection.clean)

    @cached_property
    def class_claims(self) -> Indices:
        """What a verdict claims for each class."""
        labels, clean, refused = self.selection.labels, self.selection.clean, self.selection.refused
        indices = (tuple(map(labels.index, each)) for each in (clean, refused))
        return np.array(list(claims_of(len(labels), *indices)))

    @cached_property
    def is_stranger(self) -> Mask:
        """The recordings of the labels that are learnt only in order to be refused."""
        return np.asarray(self.class_claims[self.classes] == STRANGER)

    def can_learn(self, classes: Indices) -> bool:
        """Whether recordings of these classes are enough to fit any classifier."""
        present = np.unique(classes)
        claims = set(self.class_claims[present]) - {STRANGER}
        return len(classes) > len(present) and len(claims) > 1

    @cached_property
    def specimens(self) -> Indices:
        """A number for each piece of meat, or for each recording where that is not known."""
        return numbered([specimen_of(each) for each in self.recordings])

    @cached_property
    def time_order(self) -> list[int]:
        return time_order(self.recordings)

    @cached_property
    def uncorrected(self) -> Counts:
        return aligned_traces(self.traces, self._positions, self.schedule.checkpoints[-1].stop)

    @cached_property
    def aligned(self) -> Counts:
        if not self.residue:
            return self.uncorrected
        return rested_traces(self.uncorrected, *self.levels_and_falls, self.residue)

    @cached_property
    def levels_and_falls(self) -> tuple[Integers, Integers]:
        rows = 2 * self.schedule.span_rows
        starts = self._positions + (self.schedule.baseline.stop - rows << FRACTION_BITS)
        return levels_and_falls(aligned_traces(self.traces, starts, rows))

    @cached_property
    def baselines(self) -> Integers:
        return baselines(self.aligned, self.schedule.baseline)

    @property
    def correction(self) -> Correction:
        """The baseline correction that suits the data."""
        if not self.schedule.baseline:
            return "none"
        if self.scale.kind == "counts" and self.traces.max() < CEILING_COUNTS:
            return "resistance"
        # On a logarithmic scale, a difference is the logarithm of the ratio.
        return "ratio" if self.scale.keeps_ratios else "difference"

    def reaches(self, checkpoint: int) -> Mask:
        """The rows that have an onset, and enough of the sample phase after it."""
        stop = self._positions + (self.schedule.checkpoints[checkpoint].stop << FRACTION_BITS)
        in_time = stop <= self.lengths >> self.schedule.haar_level << FRACTION_BITS
        return np.asarray(in_time & (self._onsets != NO_ONSET))

    def with_counts(self, counts: Counts, sets_onset: Mask) -> "Measurements":
        schedule, traces = _plan(self.schedule.clock, counts, sets_onset)
        return replace(self, schedule=schedule, counts=counts, traces=traces, _features={})

    def with_residue(self, residue: Residue | None) -> "Measurements":
        return self if residue == self.residue else replace(self, residue=residue, _features={})

    def statistics(self, recipe: Recipe, rows: range) -> Integers:
        return window_features(self.aligned, self.baselines, recipe, rows)

    def features(self, recipe: Recipe, rows: range) -> Integers:
        """Features have no fitted part but the residue, so every fold can share them."""
        if (recipe, rows) not in self._features:
            self._features[recipe, rows] = logarithms(self.statistics(recipe, rows), recipe)
        return self._features[recipe, rows]

    @cached_property
    def _onsets(self) -> Integers:
        rule = self.schedule.onset
        return find_onsets(rule, self.traces) if rule else np.zeros(len(self.traces), np.int64)

    @cached_property
    def _positions(self) -> Integers:
        """Where each aligned trace starts. One with no onset takes the usual place."""
        rule = self.schedule.onset
        if not rule:
            return self._onsets
        onsets = np.where(self._onsets == NO_ONSET, rule.usual_row << FRACTION_BITS, self._onsets)
        return np.asarray(onsets - (rule.lead_rows << FRACTION_BITS))


def load_measurements(dataset: Dataset, options: TrainOptions) -> Measurements:
    selection = select(dataset, options)
    recordings = selection.recordings + selection.blanks
    whole = selection.recordings[: selection.whole_count]
    timing = _timing(dataset, whole + selection.blanks)
    is_queue = all(is_quick(each.protocol, each.delay_s, each.sample_s) for each in whole)
    clock = Clock(timing, _haar_level(dataset, recordings, timing, options), is_queue)
    if options.baseline not in (None, "none") and not clock.clean_air:
        raise MeatnoseError(
            f"--baseline {options.baseline} needs a delay phase, and these recordings have none."
        )
    if options.baseline == "resistance" and not dataset.unit_counts:
        raise MeatnoseError(
            "--baseline resistance needs a unit's own counts, and these are imported."
        )

    columns = [dataset.channels.index(name) for name in selection.channels]
    frame_count = clock.stop_row << clock.haar_level
    brief = {each.name for each in selection.recordings[selection.whole_count :]}
    values, climates, lengths, broken = [], [], [], {}
    for recording in recordings:
        frames = dataset.frames(recording)
        gas = resample_gas(recording, frames, timing)[:frame_count, columns]
        if recording.name in brief:
            # What follows a short sample is its purge.
            gas = gas[: timing.delay_frames + round(1000 * recording.sample_s / timing.period_ms)]
        lengths.append(len(gas) if recording.name in brief or recording.is_test else frame_count)
        # Rounding the phases can ask for a frame more than there is.
        values.append(np.pad(gas, ((0, frame_count - len(gas)), (0, 0)), mode="edge"))
        climates.append(starting_climate(frames))
        broken[recording.name] = broken_channels(dataset, recording, frames, selection.channels)
    if any(broken.values()):
        return _without_broken(dataset, options, broken, selection.channels)

    scale = unit_scale(len(columns))
    if not dataset.unit_counts:
        ranges = np.array([np.quantile(despike(each), (0, 1), axis=0) for each in values])
        scale = fit_scale(ranges[:, 0].min(axis=0), ranges[:, 1].max(axis=0))
    counts = np.stack([scale.counts(each) for each in values])
    for row, recording in enumerate(recordings):
        if is_queue and not recording.is_trace:
            counts[row] = as_recalled(counts[row], timing)
    sets_onset = np.array([each.label not in selection.refused for each in whole])
    schedule, traces = _plan(clock, counts, sets_onset)
    return Measurements(selection, schedule, scale, counts, np.array(lengths), traces, climates)


def _without_broken(
    dataset: Dataset, options: TrainOptions, broken: dict[str, set[str]], channels: Sequence[str]
) -> Measurements:
    """A model that learnt from them would take that fault for health."""
    sound = tuple(each for each in dataset.recordings if not broken.get(each.name))
    sentence = describe_broken(broken.values(), channels)
    try:
        measured = load_measurements(replace(dataset, recordings=sound), options)
    except MeatnoseError as error:
        raise MeatnoseError(f"{error} {sentence}") from None
    left_out = [*measured.selection.left_out, sentence]
    return replace(measured, selection=replace(measured.selection, left_out=left_out))


def _plan(clock: Clock, counts: Counts, sets_onset: Mask) -> tuple[Schedule, Counts]:
    traces = haar_traces(counts, clock.haar_level)
    return plan_schedule(clock, fit_onset(traces[np.flatnonzero(sets_onset)], clock)), traces


def _timing(dataset: Dataset, recordings: Sequence[Recording]) -> Timing:
    if dataset.unit_counts:
        # A model that is a compromise between two protocols would fit no unit.
        protocols = {protocol_ms(each): each.name for each in recordings}
        if len(protocols) > 1:
            first, second, *_ = protocols.values()
            raise MeatnoseError(
                f"{first} and {second} were recorded with different protocols. "
                "Keep each protocol in a data set of its own."
            )
    timing = common_timing(recordings, unit_counts=dataset.unit_counts)
    if timing.period_ms * limits.UNIT_FRAMES_PER_SECOND < 1000:
        raise MeatnoseError(
            f"A frame every {timing.period_ms} ms is faster than a unit's limit of "
            f"{limits.UNIT_FRAMES_PER_SECOND} a second."
        )
    return timing


def _haar_level(
    dataset: Dataset, recordings: Sequence[Recording], timing: Timing, options: TrainOptions
) -> int:
    stored_level = max(recording.haar_level for recording in recordings)
    if options.haar_level is None:
        channel_count = min(len(dataset.channels), limits.UNIT_CHANNELS)
        return max(stored_level, usual_level(timing, channel_count))
    if options.haar_level < stored_level:
        raise MeatnoseError(
            f"The data set holds traces pulled at Haar level {stored_level}, so --haar-level "
            "cannot be lower than that."
        )
    return options.haar_level
