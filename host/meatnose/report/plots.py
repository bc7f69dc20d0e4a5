"""Line and scatter plots as SVG. The same numbers give the same bytes."""

import io
import math
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from meatnose.report.colours import COLOURS
from meatnose.report.page import LegendEntry, Plot

_MARKERS = (("o", "●"), ("s", "■"), ("^", "▲"), ("D", "◆"), ("v", "▼"), ("P", "✚"), ("X", "✖"))
_WIDTH_INCHES = 10.0
_MOST_POINTS = 1500  # in one panel: more would only hide each other and swell the file
_LONGEST_TEXT = 44
_STYLE = {
    "svg.hashsalt": "meatnose",
    "svg.fonttype": "none",  # the browser draws the text, so that any script shows
    "text.parse_math": False,  # a dollar sign in a label is a dollar sign
    "font.size": 9,
    "axes.titlesize": 9.5,
    "axes.titley": 1.0,  # spares matplotlib a slow search for the title's place
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#8a949e",
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e4e8ec",
}


@dataclass(frozen=True)
class Series:
    """One class or curve. Series of the same name look the same in every panel of a plot."""

    name: str
    x: ArrayLike
    y: ArrayLike
    band: tuple[ArrayLike, ArrayLike] | None = None


@dataclass(frozen=True)
class Panel:
    series: Sequence[Series]
    title: str = ""
    x_label: str = ""
    y_label: str = ""
    shares: bool = False  # y runs from 0 to 1, and is shown in percent
    same_range: bool = False  # for y, in all the panels that ask for it
    marks: Sequence[float] = ()  # x positions of upright lines
    true_to_scale: bool = False  # a unit of x is as long as a unit of y


def line_plot(caption: str, panels: Sequence[Panel], columns: int | None = None) -> Plot:
    return _plot(caption, panels, columns, _draw_line)


def scatter_plot(caption: str, panels: Sequence[Panel], columns: int | None = None) -> Plot:
    return _plot(caption, panels, columns, _draw_points)


def _draw_line(axes: Axes, panel: Panel, series: Series, colour: str, marker: str) -> None:
    x = np.asarray(series.x)
    few_points = len(x) <= 20
    axes.plot(x, series.y, color=colour, marker=marker if few_points else "", ms=4, lw=1.4)
    if series.band is not None:
        axes.fill_between(x, *series.band, color=colour, alpha=0.13, lw=0)
    axes.grid(axis="y")


def _draw_points(axes: Axes, panel: Panel, series: Series, colour: str, marker: str) -> None:
    step = math.ceil(sum(np.size(each.x) for each in panel.series) / _MOST_POINTS) or 1
    x, y = np.asarray(series.x)[::step], np.asarray(series.y)[::step]
    axes.plot(x, y, color=colour, marker=marker, ms=4, mew=0, ls="", alpha=0.7)


def _plot(
    caption: str,
    panels: Sequence[Panel],
    columns: int | None,
    draw: Callable[[Axes, Panel, Series, str, str], None],
) -> Plot:
    names = dict.fromkeys(series.name for panel in panels for series in panel.series)
    looks = {
        name: (COLOURS[index % len(COLOURS)], *_MARKERS[index % len(_MARKERS)])
        for index, name in enumerate(names)
    }
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure, grid = _grid(len(panels), min(columns or 3 + (len(panels) > 6), len(panels)))
        for axes, panel in zip(grid, panels, strict=True):
            for series in panel.series:
                draw(axes, panel, series, *looks[series.name][:2])
            _finish(axes, panel)
        _align([axes for axes, panel in zip(grid, panels, strict=True) if panel.same_range])
        svg = io.BytesIO()
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    # The page draws the legend, where a name of any length or spelling is plain text.
    legend = [LegendEntry(name, colour, symbol) for name, (colour, _, symbol) in looks.items()]
    return Plot(caption, svg.getvalue(), legend if len(legend) > 1 else ())


def _grid(count: int, columns: int) -> tuple[Figure, list[Axes]]:
    """Panels with fixed margins, since matplotlib's own layout takes longer than the drawing."""
    rows = math.ceil(count / columns)
    cell_width = _WIDTH_INCHES / max(columns, 1.4)
    cell_height = 3.4 if columns <= 2 else 2.5 if columns <= 4 else 1.6
    left, right, bottom, top = 0.75, 0.15, 0.55, 0.3
    width, height = columns * cell_width, rows * cell_height
    figure = Figure(figsize=(width, height))
    return figure, [
        figure.add_axes(
            (
                (index % columns * cell_width + left) / width,
                ((rows - 1 - index // columns) * cell_height + bottom) / height,
                (cell_width - left - right) / width,
                (cell_height - bottom - top) / height,
            )
        )
        for index in range(count)
    ]


def _finish(axes: Axes, panel: Panel) -> None:
    axes.set_title(_printable(panel.title))
    axes.set_xlabel(_printable(panel.x_label))
    axes.set_ylabel(_printable(panel.y_label))
    # Left to itself, matplotlib lays all the ticks out again to place each of these.
    width, height = np.array(axes.bbox.size) / axes.figure.dpi
    axes.xaxis.set_label_coords(0.5, -0.28 / height)
    axes.yaxis.set_label_coords(-0.52 / width, 0.5)
    counted = all(np.asarray(series.x).dtype.kind == "i" for series in panel.series)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=counted, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    if panel.shares:
        low, high = np.clip(axes.get_ylim(), 0, 1)
        axes.set_ylim(low - 0.03 * (high - low), high + 0.03 * (high - low))
        axes.yaxis.set_major_formatter(lambda value, _: f"{round(100 * value, 6):zg}%")
    if panel.true_to_scale:
        axes.set_aspect("equal", adjustable="datalim")
    for mark in panel.marks:
        axes.axvline(mark, color="#525c66", ls=":", lw=1)


def _align(grid: Sequence[Axes]) -> None:
    limits = [limit for axes in grid for limit in axes.get_ylim()]
    for axes in grid:
        axes.set_ylim(min(limits), max(limits))


def _printable(text: str) -> str:
    """Short enough for a panel, and free of the control characters that SVG forbids."""
    text = "".join(character if character.isprintable() else " " for character in text)
    return text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…"
