"""The map of the odours, in which a point opens its recording."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from nicegui import events, ui

from meatnose.dataset import Dataset, Recording
from meatnose.dataset.recording import Floats
from meatnose.studio.parts.looks import FAINT, Look, marked
from meatnose.studio.parts.page import Page
from meatnose.studio.parts.widgets import box, card, notice, text, waiting
from meatnose.studio.state.background import Background, Loaded
from meatnose.studio.state.pictures import MOST_POINTS, can_be_mapped, odour_map, spread
from meatnose.studio.views.recording import open_recording

_FEWEST_POINTS = 3
_FIRST_POINTS = 80
_AXIS = {
    "scale": True,
    "axisLabel": {"show": False},
    "axisTick": {"show": False},
    "axisLine": {"show": False},
    "splitLine": {"lineStyle": {"color": "#edf0f3"}},
}
_RING = Look("#1b2733", letter="◯")


def show_map(
    page: Page,
    dataset: Dataset,
    chosen: Sequence[Recording],
    looks: Mapping[str, Look],
    suspects: Mapping[str, str],
) -> None:
    say, eligible = page.say, [each for each in chosen if can_be_mapped(each)]
    loader: Background[tuple[list[Recording], Floats]] = Background()

    def sample(most: int) -> list[Recording]:
        doubtful = [each for each in eligible if each.name in suspects][:MOST_POINTS]
        return doubtful + spread([each for each in eligible if each.name not in suspects], most)

    def load(most: int) -> tuple[list[Recording], Floats]:
        recordings = sample(most)
        return recordings, odour_map(dataset, recordings)

    shown = sample(MOST_POINTS)
    # A large map takes seconds to read, so a sparse one comes first.
    sizes = [_FIRST_POINTS, MOST_POINTS] if len(shown) > 3 * _FIRST_POINTS else [MOST_POINTS]

    def loaded() -> Loaded[tuple[list[Recording], Floats]] | None:
        result = loader.get(sizes[0], partial(load, sizes[0]))
        if result and len(sizes) > 1:
            del sizes[0]
        return result

    def draw() -> None:
        if not (result := loaded()):
            with box("map"):
                waiting(say("loading"))
        elif result.value is None:
            notice("bad", say("failed_to_read"), [result.trouble])
        else:
            _chart(page, *result.value, looks, suspects)

    with card(say("odour_map")) as actions:
        if len(shown) < _FEWEST_POINTS:
            text(say("too_few_to_map", count=_FEWEST_POINTS), "muted", "p")
            return
        if len(shown) < len(eligible):
            with actions:
                text(say("of", done=len(shown), total=len(eligible)), "muted small")
        page.region(loaded, draw)
        with box("legend"):
            present = {each.label for each in shown}
            for label, look in looks.items():
                if label in present:
                    marked(label, look)
            if shown[0].name in suspects:
                marked(say("suspect"), _RING)
        text(say("map_advice"), "muted small", "p")


def _chart(
    page: Page,
    shown: Sequence[Recording],
    places: Floats,
    looks: Mapping[str, Look],
    suspects: Mapping[str, str],
) -> None:
    # A point's third value is its place in `shown`. No text of the user's goes into the chart.
    points = [[*place, number] for number, place in enumerate(places.round(5).tolist())]
    groups: dict[tuple[bool, str], list[list[float]]] = defaultdict(list)
    for point, each in zip(points, shown, strict=True):
        groups[each.name in suspects, each.label or ""].append(point)
    series: list[dict[str, Any]] = []
    # The suspects come last, so that they lie on top of the label that they look like.
    for (is_suspect, label), own in sorted(groups.items()):
        look = looks.get(label, FAINT)
        style = {"color": look.colour, "opacity": 1 if is_suspect else 0.8}
        series.append({"data": own, "symbol": look.symbol, "symbolSize": 9, "itemStyle": style})
    rings = [point for point, each in zip(points, shown, strict=True) if each.name in suspects]
    style = {"color": "transparent", "borderColor": _RING.colour, "borderWidth": 2, "opacity": 1}
    series.append({"data": rings, "symbolSize": 22, "itemStyle": style})

    def open_point(event: events.EChartPointClickEventArguments) -> None:
        value: Any = event.value
        open_recording(page, shown[value[2]].name)

    options = {
        "animation": False,
        "grid": dict.fromkeys(("left", "right", "top", "bottom"), 12),
        "xAxis": _AXIS,
        "yAxis": _AXIS,
        "series": [each | {"type": "scatter"} for each in series],
    }
    chart = ui.echart(options, open_point, renderer="svg").classes("map").props("role=img")
    chart.props["aria-label"] = page.say("odour_map")
