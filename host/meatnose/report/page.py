"""A report as plain data, and its rendering as one HTML file that needs no other."""

import base64
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from meatnose.errors import MeatnoseError
from meatnose.files.durable import write_atomically

Tone = Literal["plain", "good", "caution", "bad"]
_NOTHING = "\N{EN DASH}"


@dataclass(frozen=True)
class Cell:
    """A number in a table: `text` is for the page and `value` for a CSV file."""

    value: float | None
    text: str
    shade: float = 0.0
    tone: Tone = "plain"
    bold: bool = False


@dataclass(frozen=True)
class Table:
    caption: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str | int | Cell]]
    name: str | None = None  # of its CSV file, if it gets one
    folded: bool = False
    # On a narrow screen each row of a wide table becomes a card. A matrix scrolls sideways instead.
    is_matrix: bool = False

    def holds_numbers(self, column: int) -> bool:
        return any(not isinstance(row[column], str) for row in self.rows)

    def values(self) -> list[list[str | float | None]]:
        return [
            [cell.value if isinstance(cell, Cell) else cell for cell in row] for row in self.rows
        ]


@dataclass(frozen=True)
class LegendEntry:
    name: str
    colour: str
    symbol: str


@dataclass(frozen=True)
class Plot:
    caption: str
    svg: bytes
    legend: Sequence[LegendEntry] = ()
    folded: bool = False


@dataclass(frozen=True)
class SmallPlots:
    """They stand side by side, as many as fit. Each is an SVG picture under its title."""

    caption: str
    pictures: Mapping[str, bytes]


@dataclass(frozen=True)
class Callout:
    title: str
    lines: Sequence[str] = ()
    tone: Tone = "plain"


@dataclass(frozen=True)
class Headlines:
    """A few figures in large type, each as its value and its meaning."""

    figures: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Command:
    text: str


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Facts:
    """Names and their values. An empty value is a line to write on."""

    pairs: Sequence[tuple[str, str]]


Block = str | Table | Plot | SmallPlots | Callout | Headlines | Command | Heading | Facts


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


def percent(value: float | None) -> str:
    return _NOTHING if value is None else f"{100 * value:.1f}\N{NO-BREAK SPACE}%"


def share(value: float | None, *, bold: bool = False) -> Cell:
    return Cell(None if value is None else round(float(value), 6), percent(value), bold=bold)


def number(value: float | None, form: str = ".3g") -> Cell:
    if value is None:
        return Cell(None, _NOTHING)
    return Cell(float(f"{value:.6g}"), format(value, form))


def _prose(text: str) -> Markup:
    """Commands in their own type, and no line broken before a percent sign."""
    text = re.sub(r"(?<=\d) %", "\N{NO-BREAK SPACE}%", text)
    return Markup(re.sub(r"`(meatnose [\w -]+)`", r"<code>\1</code>", str(escape(text))))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["prose"] = _prose
    environment.filters["base64"] = lambda data: base64.b64encode(data).decode("ascii")
    return environment


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


def render_page(
    title: str, subtitle: str, sections: Sequence[Section], language: str = "en", form: bool = False
) -> str:
    """A `form` is set tightly, to fit one sheet."""
    return render(
        "page.html", title=title, subtitle=subtitle, sections=sections, language=language, form=form
    )


def check_page_name(out: Path) -> None:
    """A slip such as `--out verdicts.csv` must not overwrite that file."""
    if out.suffix.lower() not in (".html", ".htm"):
        raise MeatnoseError(f"--out takes the name of an .html file, not {out}.")


def write_page(out: Path, page: str) -> None:
    out.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(out, page.encode(errors="backslashreplace"))
