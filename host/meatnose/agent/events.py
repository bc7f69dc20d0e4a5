"""What a front end is told while a unit works."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from meatnose.front_end import Event, FrontEnd
from meatnose.link.lines import Line


@dataclass(frozen=True)
class StateEntered(Event):
    state: str  # one of meatnose_firmware.states


@dataclass(frozen=True)
class FrameTaken(Event):
    number: int  # its place in the run, or -1 between runs
    counts: Sequence[int]


@dataclass(frozen=True)
class MeasuringBegan(Event):
    """The frames that follow, up to `MeasuringEnded`, belong in one drawing."""

    channels: Sequence[str]
    frame_count: int  # at most


class MeasuringEnded(Event):
    pass


@contextmanager
def measuring(front_end: FrontEnd, channels: Sequence[str], frame_count: int) -> Iterator[None]:
    front_end.report(MeasuringBegan(channels, frame_count))
    try:
        yield
    finally:
        front_end.report(MeasuringEnded())


def pass_on(line: Line | None, front_end: FrontEnd) -> None:
    """Report a frame or a state, and give the person a chance to cancel."""
    front_end.check_cancelled()
    if line and line.kind == "frame":
        front_end.report(FrameTaken(line.fields["number"], line.fields["counts"]))
    elif line and line.kind == "state":
        front_end.report(StateEntered(line.fields["state"]))
