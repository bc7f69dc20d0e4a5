"""Several recordings drawn over each other."""

from collections.abc import Callable, Sequence

from meatnose.dataset import Dataset, Recording
from meatnose.studio.parts.looks import Look
from meatnose.studio.parts.page import Page
from meatnose.studio.parts.traces import TimeAxis, Traces
from meatnose.studio.parts.widgets import notice, waiting
from meatnose.studio.state.background import Background, Loaded
from meatnose.studio.state.pictures import Curves, curves


def _draw(page: Page, channels: Sequence[str], drawn: Curves, looks: Sequence[Look]) -> None:
    station, delay_s = page.station, max(each.delay_s for each in drawn.recordings)
    sample_s = max(each.sample_s for each in drawn.recordings)
    length_s = float(drawn.seconds[-1])
    has_phases = any(each.delay_s or each.purge_s for each in drawn.recordings)
    axis = TimeAxis(
        length_s, sample_s=(delay_s, min(length_s, delay_s + sample_s)) if has_phases else None
    )
    # Only a unit knows its sensors' part names, and another unit's may differ.
    is_own = station.status and {each.unit for each in drawn.recordings} == {station.status.unit}
    names = station.sensors if is_own and len(station.sensors) == len(channels) else channels
    Traces(names, channels, looks, axis).show(drawn.seconds, drawn.values)


def overlay(
    page: Page,
    dataset: Dataset,
    recordings: Sequence[Recording],
    look_of: Callable[[Recording], Look],
    from_baseline: bool,
) -> None:
    loader: Background[Curves] = Background()

    def loaded() -> Loaded[Curves] | None:
        return loader.get(None, lambda: curves(dataset, recordings, from_baseline))

    def draw() -> None:
        if not (result := loaded()):
            waiting(page.say("loading"))
        elif result.value:
            _draw(page, dataset.channels, result.value, list(map(look_of, recordings)))
        else:
            notice("bad", page.say("failed_to_read"), [result.trouble])

    page.region(loaded, draw)
