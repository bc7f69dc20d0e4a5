"""Simulated data sets, straight from the sensor model: what `record` stores, but in seconds."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np

from meatnose.boards.protocol import BUILT_IN, is_quick
from meatnose.dataset import AIR, Dataset, Frames, Recording, edit_dataset, load_dataset
from meatnose.dataset.counts import as_recording
from meatnose.dataset.recording import Floats, Purpose
from meatnose.field.shares import known_pork_percent
from meatnose.simulator import samples
from meatnose.simulator.disturbance import UNDISTURBED, Disturbance
from meatnose.simulator.individual import TYPICAL, Individual
from meatnose.simulator.sensors import SensorArray
from meatnose_firmware.condition.settling import queue_purge_s

_FLOW = BUILT_IN["flow"]
_FIRST_MORNING = datetime(2026, 1, 5, 8, tzinfo=UTC)
_LONGEST_REST_S = 240


@dataclass(frozen=True)
class _Turn:
    label: str
    specimen: str


def simulate_dataset(
    out: Path,
    labels: Sequence[str] | Mapping[str, str] = ("beef", "pork50", "pork"),
    *,
    days: int = 3,
    specimens: int | Mapping[str, int] = 4,
    repeats: int = 1,
    air_blanks: int = 0,
    interleaved: bool = True,
    channels: int = 8,
    timing: Sequence[int] = _FLOW.timing,
    protocol: str = _FLOW.name,
    seed: int = 0,
    unit: str | None = None,
    first_morning: datetime = _FIRST_MORNING,
    first_day: int = 1,
    individual: Individual = TYPICAL,
    purpose: Purpose | None = None,
    disturbance: Disturbance = UNDISTURBED,
    flushed: bool = True,
    on_recording: Callable[[], None] = lambda: None,
) -> Dataset:
    """Record `specimens` of each label, `repeats` times each, on each of `days` days.

    `labels` names samples, or maps each label to the sample that it really is. Unless
    `interleaved`, every label gets `days` days of its own, so that drift stands in for it.
    Each day also has `air_blanks`. `timing` is the period in ms and the frames of each phase.
    Days count from `first_day`, and `first_morning` is that of day 1.
    A `disturbance` acts on every recording, and leaves the seed's specimens and noise as they are.
    Under the protocol `quick` each recording starts on the last one's tail. Unless `flushed`, the
    sensors recover in still air.
    """
    sample_of = {AIR: AIR} | (
        dict(labels) if isinstance(labels, Mapping) else {label: label for label in labels}
    )
    schedule = [list(labels)] * days
    if not interleaved:
        schedule = [[label] for label in labels for _ in range(days)]
    period_s = timing[0] / 1000
    delay_s, sample_s, purge_s = (frames * period_s for frames in timing[1:])
    # Recordings lie at least this far apart, however short their protocol.
    test_s = delay_s + sample_s + max(purge_s, _FLOW.purge.seconds)

    with edit_dataset(out, [f"s{n + 1}" for n in range(channels)], unit_counts=True) as editor:
        earlier = editor.dataset.recordings
        test = max((each.test or 0 for each in earlier if each.unit == unit), default=0)
        # Several units can record into one data set.
        prefix = f"{unit} " if any(each.unit != unit for each in earlier) else ""
        for day_number, day_labels in enumerate(schedule, first_day - 1):
            morning = first_morning + timedelta(days=day_number)
            day = f"day{day_number + 1}"
            sensors = SensorArray(channels, seed, day, preheated=True, individual=individual)
            sensors.disturb(disturbance)
            random = samples.draw(seed, "order", day)
            turns = list(_turns(day, day_labels, specimens, repeats, air_blanks))
            # Noise is a function of time, so no two days may share their times.
            morning_s = time_s = day_number * timedelta(days=1).total_seconds()
            for index in random.permutation(len(turns)):
                turn = turns[index]
                odour = samples.odour(sample_of[turn.label], turn.specimen, seed)
                test += 1
                recording, frames = _record(
                    f"{prefix}test{test:04}",
                    sensors,
                    time_s,
                    timing,
                    disturbance.alter(odour),
                    disturbance.late_s,
                    flushed,
                )
                recording = replace(
                    recording,
                    label=turn.label,
                    specimen=turn.specimen,
                    day=day,
                    pork_percent=known_pork_percent(turn.label),
                    unit=unit,
                    test=test,
                    recorded_at=morning + timedelta(seconds=round(time_s - morning_s)),
                    protocol=protocol,
                    simulated=True,
                    purpose=purpose,
                )
                editor.add(recording, frames)
                on_recording()
                if is_quick(protocol, delay_s, sample_s):
                    time_s += delay_s + sample_s + queue_purge_s(test, timing)
                else:
                    # A unit waits until its sensors have recovered.
                    sensors.rest()
                    time_s += test_s + int(random.integers(_LONGEST_REST_S))
    return load_dataset(out)


def _turns(
    day: str,
    labels: Sequence[str],
    specimens: int | Mapping[str, int],
    repeats: int,
    air_blanks: int,
) -> Iterator[_Turn]:
    for label in labels:
        count = specimens if isinstance(specimens, int) else specimens[label]
        for number in range(1, count + 1):
            yield from [_Turn(label, f"{day}-{label}-{number}")] * repeats
    for number in range(1, air_blanks + 1):
        yield _Turn(AIR, f"{day}-blank-{number}")


def _record(
    name: str,
    sensors: SensorArray,
    start_s: float,
    timing: Sequence[int],
    odour: Floats,
    late_s: float,
    flushed: bool,
) -> tuple[Recording, Frames]:
    period_ms, delay_frames, sample_frames, _ = timing
    elapsed_s = np.arange(sum(timing[1:])) * period_ms / 1000
    until_purge, purge = np.split(start_s + elapsed_s, [delay_frames + sample_frames])
    due_s = until_purge[delay_frames]
    clean, exposed = np.split(until_purge, [np.searchsorted(until_purge, due_s + late_s)])
    parts = [sensors.counts(clean)] if len(clean) else []
    if len(exposed):
        sensors.expose(due_s, odour, late_s)
        parts.append(sensors.counts(exposed))
    sensors.clear(until_purge[-1] + period_ms / 1000, flushed)
    if len(purge):
        parts.append(sensors.counts(purge))
    temperature, humidity = np.rint(10 * sensors.climate(np.array([start_s]))[0])
    climate = {"temperature_dc": temperature, "humidity_dpct": humidity}
    return as_recording(name, np.vstack(parts), timing, climate)
