"""Each sensor's clean air and adjustment, by day. Matplotlib is too slow for a hundred units."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date

from meatnose.report.page import SmallPlots, render

_CELL = (235, 122)  # in pixels, as are the two below
_BOX = (172, 72)
_CORNER = (50, 22)
_INSET = 6
_MOST_POINTS = 60


@dataclass(frozen=True)
class _Strip:
    title: str
    band: tuple[int, int] | None  # its top and its height
    points: list[tuple[int, int, bool]]  # and whether each is outside the band
    ticks: list[tuple[int, int]]


def is_outside(level: float, trained: tuple[int, int] | None) -> bool:
    return trained is not None and not trained[0] <= level <= trained[1]


def baseline_plot(
    caption: str,
    levels: Mapping[str, Mapping[str, float]],
    trained: Mapping[str, tuple[int, int]],
    title_of: Callable[[str], str],
    marks: tuple[int, ...] = (),
) -> SmallPlots:
    """`levels` is by channel and ISO day. Every plot's axis has the `marks`."""
    days = sorted({day for by_day in levels.values() for day in by_day})
    first, last = date.fromisoformat(days[0]), date.fromisoformat(days[-1])
    span = (last - first).days
    across = {day: (date.fromisoformat(day) - first).days / span if span else 0.5 for day in days}
    pictures = {}
    for channel, by_day in levels.items():
        points = [(across[day], level) for day, level in by_day.items()]
        strip = _strip(title_of(channel), points, trained.get(channel), marks)
        last_day = last if span else ""
        sizes = {"size": _CELL, "corner": _CORNER, "box": _BOX}
        svg = render("baselines.svg", strip=strip, first_day=first, last_day=last_day, **sizes)
        pictures[strip.title] = svg.encode()
    return SmallPlots(caption, pictures)


def shifts_plot(
    caption: str, percents: Mapping[str, Mapping[str, float]], title_of: Callable[[str], str]
) -> SmallPlots:
    """All sensors share one scale, so that the one which has moved most stands out."""
    reach = math.ceil(max(abs(each) for by_day in percents.values() for each in by_day.values()))
    return baseline_plot(caption, percents, {}, title_of, (-reach, 0, reach))


def _strip(
    title: str,
    levels: list[tuple[float, float]],
    trained: tuple[int, int] | None,
    marks: tuple[int, ...],
) -> _Strip:
    # Counted from the end, since the latest day matters most.
    levels = levels[::-1][:: math.ceil(len(levels) / _MOST_POINTS)]
    values = [level for _, level in levels] + [*(trained or ()), *marks]
    low, high = min(values), max(values)

    def x(share: float) -> int:
        return round(_INSET + share * (_BOX[0] - 2 * _INSET))

    def y(level: float) -> int:
        share = (high - level) / (high - low) if high > low else 0.5
        return round(_INSET + share * (_BOX[1] - 2 * _INSET))

    return _Strip(
        title=title,
        band=trained and (y(trained[1]), max(y(trained[0]) - y(trained[1]), 1)),
        points=[(x(share), y(level), is_outside(level, trained)) for share, level in levels],
        ticks=[(y(level), round(level)) for level in sorted({low, high, *marks})],
    )
