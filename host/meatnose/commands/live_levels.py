"""The gas channels, drawn live in the terminal."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from rich.console import Console
from rich.live import Live
from rich.table import Table
from rich.text import Text

from meatnose.agent.events import FrameTaken, MeasuringBegan, MeasuringEnded, StateEntered
from meatnose.agent.levels import millivolts
from meatnose.commands.terminal import Terminal
from meatnose.front_end import Event
from meatnose.link.status import describe_state

_BARS = "▁▂▃▄▅▆▇█"
_WIDTH = 48
# So that the noise of a resting sensor is not drawn as a response.
_SMALLEST_SPAN_COUNTS = 160


def sparkline(counts: Sequence[int]) -> str:
    low = min(counts)
    span = max(max(counts) - low, _SMALLEST_SPAN_COUNTS)
    return "".join(_BARS[(each - low) * (len(_BARS) - 1) // span] for each in counts)


class Levels:
    def __init__(self, channels: Sequence[str], frame_count: int) -> None:
        """The width of the drawing stands for `frame_count` frames."""
        self.caption = ""
        self._channels = channels
        self._frames: deque[Sequence[int]] = deque(maxlen=frame_count)
        self._stride = -(-frame_count // _WIDTH)

    def add(self, counts: Sequence[int]) -> None:
        self._frames.append(counts)

    def __rich__(self) -> Table:
        table = Table(box=None, show_header=False, title=Text(self.caption), title_justify="left")
        table.add_column(no_wrap=True, max_width=16)
        table.add_column(justify="right", width=7)
        table.add_column(width=_WIDTH, no_wrap=True)
        frames = self._frames.copy()
        for name, counts in zip(self._channels, zip(*frames, strict=True), strict=False):
            level = f"{millivolts(counts[-1]):.0f} mV"
            table.add_row(Text(name), level, sparkline(counts[:: self._stride]))
        return table


@contextmanager
def show_levels(channels: Sequence[str], frame_count: int) -> Iterator[Levels]:
    """Draws nothing unless standard error is a terminal."""
    levels = Levels(channels, frame_count)
    console = Console(stderr=True)
    if not console.is_terminal:
        yield levels
        return
    with Live(levels, console=console, redirect_stdout=False):
        yield levels


class LevelsTerminal(Terminal):
    """A terminal that draws the channels for as long as a unit measures."""

    def __init__(self) -> None:
        self._drawing = ExitStack()
        self._levels: Levels | None = None

    def report(self, event: Event) -> None:
        match event:
            case MeasuringBegan(channels, frame_count):
                self._levels = self._drawing.enter_context(show_levels(channels, frame_count))
            case MeasuringEnded():
                self._levels = None
                self._drawing.close()
            case FrameTaken(_, counts) if self._levels:
                self._levels.add(counts)
            case StateEntered(state) if self._levels:
                self._levels.caption = f"The unit is {describe_state(state)}."
