"""How each label is drawn. Its shape and its dashes tell it apart as well as its colour does."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import cycle

from meatnose.dataset import AIR
from meatnose.report.colours import COLOURS
from meatnose.studio.parts.widgets import box, text

# ECharts' name of each symbol, and the letter that looks like it.
_SYMBOLS = (
    ("circle", "●"),
    ("rect", "■"),
    ("triangle", "▲"),
    ("diamond", "◆"),
    ("path://M0 0L10 0L5 10Z", "▼"),
    ("path://M3 0H7V3H10V7H7V10H3V7H0V3H3Z", "✚"),
    ("path://M5 0L6.4 3.6L10 3.8L7.2 6.2L8.1 10L5 7.9L1.9 10L2.8 6.2L0 3.8L3.6 3.6Z", "★"),
)
_DASHES = (
    (),
    (7, 3),
    (2, 2),
    (9, 3, 2, 3),
    (4, 5),
    (13, 3),
    (2, 2, 2, 6),
    (9, 2, 2, 2, 2, 2),
    (1, 4),
)


@dataclass(frozen=True)
class Look:
    colour: str
    width: float = 1.3
    dash: tuple[int, ...] = ()
    symbol: str = "circle"
    letter: str = "●"


BOLD = Look("#0f766e", 2.2)
FAINT = Look("#97a3ae", 1, symbol="emptyCircle", letter="○")


def looks_of(labels: Iterable[str]) -> dict[str, Look]:
    """Clean air is always grey."""
    meats = sorted(set(labels) - {AIR})
    return {AIR: FAINT} | {
        label: Look(colour, 1.4, dash, *symbol)
        for label, colour, dash, symbol in zip(
            meats, cycle(COLOURS), cycle(_DASHES), cycle(_SYMBOLS)
        )
    }


def marked(label: str, look: Look) -> None:
    with box("marked", "span"):
        text(look.letter, tag="span").style(f"color: {look.colour}").props("aria-hidden=true")
        text(label, tag="span")


def line_legend(looks: Mapping[str, Look]) -> None:
    with box("legend"):
        for name, look in looks.items():
            with box("marked", "span"):
                with box("swatch", "svg").props("aria-hidden=true"):
                    box("", "line").props.update(
                        {"x2": 30, "y1": 5, "y2": 5, "stroke": look.colour}
                        | {"stroke-width": look.width + 0.7}
                        | {"stroke-dasharray": " ".join(map(str, look.dash))}
                    )
                text(name, tag="span")
