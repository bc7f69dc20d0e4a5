"""Adding what was read to the data set: under a name of its own, and only once."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from meatnose.dataset import Dataset, Frames, Recording
from meatnose.dataset.frame_file import fingerprint, fingerprint_in
from meatnose.dataset.names import check_spelling
from meatnose.errors import MeatnoseError
from meatnose.importing.clock import typical_step
from meatnose.importing.options import FIELDS
from meatnose.importing.sizes import check_recording_count

# A recording is partial if it ends this early in its sample phase.
_PARTIAL_SHARE = 0.9


class _Held(NamedTuple):
    recording: Recording
    time_print: str


def describe(
    name: str, source: str, fields: dict[str, str], frames: Frames, phases_s: Sequence[float] | None
) -> Recording:
    period_s = typical_step(frames.time_s)
    duration_s = float(frames.time_s[-1]) + period_s
    delay_s, sample_s, purge_s = phases_s or (0.0, duration_s, 0.0)
    return Recording(
        name,
        fields["label"],
        len(frames.time_s),
        period_s,
        delay_s,
        sample_s,
        purge_s,
        specimen=fields.get("specimen"),
        day=fields.get("day"),
        unit=fields.get("unit"),
        partial=duration_s < delay_s + _PARTIAL_SHARE * sample_s,
        source=source,
    )


class Collector:
    """A new data set has no `dataset` yet, and a preview has no `store`."""

    def __init__(
        self,
        channels: Sequence[str],
        dataset: Dataset | None = None,
        store: Callable[[Recording, Frames], None] | None = None,
    ) -> None:
        self.channels, self._store = channels, store
        self._names: set[str] = set()
        self._labels: set[str | None] = set()
        self._repeats: dict[str, int] = {}
        self._earlier: dict[str, list[_Held]] = {}  # by the fingerprint of the gas values
        self._this_file: list[tuple[str, _Held]] = []
        if dataset:
            self._take_stock(dataset)

    def _take_stock(self, dataset: Dataset) -> None:
        for recording in dataset.recordings:
            dataset.frames(recording)  # Damage must stop the import before it changes anything.
            self._names.add(recording.name)
            self._labels.add(recording.label)
            gas_print, time_print, _ = fingerprint_in(dataset.files[recording.name].name)
            self._earlier.setdefault(gas_print, []).append(_Held(recording, time_print))

    def order_of(self, channels: list[str]) -> list[int]:
        """Where each of the data set's channels is among a file's."""
        places = {channel.casefold(): place for place, channel in enumerate(channels)}
        if sorted(places) != sorted(channel.casefold() for channel in self.channels):
            raise MeatnoseError(
                f"its channels are {', '.join(channels)}, but the data set's are "
                f"{', '.join(self.channels)}. Rename or drop columns with --columns, or use "
                "another data set."
            )
        return [places[channel.casefold()] for channel in self.channels]

    def add(self, recording: Recording, frames: Frames, qualifier: str) -> tuple[Recording, bool]:
        """The recording as the data set holds it, and whether it is new there."""
        gas_print, time_print, _ = fingerprint(frames)
        new = _Held(recording, time_print)
        if twins := self._earlier.get(gas_print):
            for twin in twins:
                if not _difference(twin, new):
                    return twin.recording, False
            raise MeatnoseError(
                f"the same readings are already there as {twins[0].recording.name!r}, with "
                f"{_difference(twins[0], new)}. To replace that recording, first delete its row "
                "from the data set's index.csv."
            )
        if recording.label and recording.label not in self._labels:
            check_spelling([recording.label], self._labels)
            self._labels.add(recording.label)
        recording = replace(recording, name=self._free_name(recording.name, qualifier))
        check_recording_count(len(self._names))
        if self._store:
            self._store(recording, frames)
        self._this_file.append((gas_print, _Held(recording, time_print)))
        return recording, True

    def finish_file(self) -> None:
        """Only now can its recordings count as already there: two in one file may be equal."""
        for gas_print, held in self._this_file:
            self._earlier.setdefault(gas_print, []).append(held)
        self._this_file.clear()

    def _free_name(self, plain: str, qualifier: str) -> str:
        name = base = f"{qualifier}/{plain}" if plain in self._names and qualifier else plain
        while name in self._names:
            self._repeats[base] = self._repeats.get(base, 1) + 1
            name = f"{base} ({self._repeats[base]})"
        self._names.add(name)
        return name


def _difference(old: _Held, new: _Held) -> str | None:
    for field in FIELDS:
        if getattr(new.recording, field) not in (None, was := getattr(old.recording, field)):
            return f"the {field} {was!r}" if was else f"no {field}"
    if old.time_print != new.time_print:
        return "other times"
    phases = ("delay_s", "sample_s", "purge_s")
    if any(abs(getattr(old.recording, at) - getattr(new.recording, at)) > 0.001 for at in phases):
        return "other phases"
    return None
