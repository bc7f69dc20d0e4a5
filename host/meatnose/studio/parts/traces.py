"""A small chart for each gas channel."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from nicegui import ui

from meatnose.dataset.recording import Floats
from meatnose.studio.parts.looks import Look
from meatnose.studio.parts.widgets import box, text

# So that the noise of a resting sensor is not drawn as a response.
SMALLEST_SPAN_MV = 20
_AXIS = {
    "font": "11px Roboto, sans-serif",
    "stroke": "#5b6874",
    "ticks": {"show": False},
    "grid": {"stroke": "#e8ecf0", "width": 1},
    "gap": 3,
}
_SHADE_SAMPLE = """chart => {
  const [from, to] = [%f, %f].map(seconds => chart.valToPos(seconds, "x", true));
  chart.ctx.save();
  chart.ctx.fillStyle = "#fef8ea";
  chart.ctx.fillRect(from, chart.bbox.top, to - from, chart.bbox.height);
  chart.ctx.restore();
}"""
_RANGE = """(chart, low, high) => {
  if (low === null) return [null, null];
  const margin = Math.max(0.08 * (high - low), (%f - (high - low)) / 2) || 1;
  return [low - margin, high + margin];
}"""


@dataclass(frozen=True)
class TimeAxis:
    length_s: float
    scrolls: bool = False  # it ends at the latest frame, and counts back from there
    sample_s: tuple[float, float] | None = None  # this stretch is shaded


class Traces:
    def __init__(
        self,
        names: Sequence[str],
        channels: Sequence[str],
        looks: Sequence[Look],
        axis: TimeAxis,
        smallest_span: float = 0,
    ) -> None:
        """`names` are the sensors' part names. There is one look for each curve of a chart."""
        self._charts: list[ui.uplot] = []
        self._values: list[ui.label] = []
        options = _options(looks, axis, smallest_span)
        with box("traces few" if len(channels) < 5 else "traces") as self.element:
            for name, channel in zip(names, channels, strict=True):
                with box("trace", "figure"):
                    with box("trace-head", "figcaption"):
                        text(name, "trace-name")
                        text(channel if channel != name else "", "muted small")
                        self._values.append(text("", "trace-value"))
                    self._charts.append(ui.uplot(options, [[]] * (1 + len(looks)), keep_zoom=False))

    def show(self, seconds: Floats, curves: Floats) -> None:
        """`curves` is (channels, looks, times), with NaN where a curve has no value."""
        for chart, values in zip(self._charts, curves, strict=True):
            # As an array it goes to the browser in one step. A list would be watched item by item.
            chart.data = np.vstack([seconds, values]).round(4)

    def show_values(self, values: Sequence[str]) -> None:
        for label, value in zip(self._values, values, strict=True):
            label.text = value


def _options(looks: Sequence[Look], axis: TimeAxis, smallest_span: float) -> dict[str, Any]:
    time: dict[str, Any] = {"time": False, "range": [0, axis.length_s]}
    ticks = _AXIS | {"size": 22, "space": 56, ":values": "(_, ticks) => ticks.map(t => `${t} s`)"}
    if axis.scrolls:
        time = {"time": False, ":range": f"(_, first, last) => [last - {axis.length_s}, last]"}
        ticks[":splits"] = "(_, axis, first, last) => [first, (first + last) / 2, last]"
        ticks[":values"] = "(_, ticks) => ticks.map(t => `${Math.round(t - ticks[2])} s`)"
    curves = [
        {"stroke": look.colour, "width": look.width, "dash": look.dash, "points": {"show": False}}
        for look in looks
    ]
    options = {
        "series": [{}, *curves],
        "scales": {"x": time, "y": {":range": _RANGE % smallest_span}},
        "axes": [ticks, _AXIS | {"size": 42, "space": 26}],
        "legend": {"show": False},
        "cursor": {"show": False},
        "padding": [6, 12, 0, 0],
    }
    if axis.sample_s:
        options["hooks"] = {":drawClear": f"[{_SHADE_SAMPLE % axis.sample_s}]"}
    return options
