"""What commands print: results on standard output, everything else on standard error."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Table


def _console(*, stderr: bool) -> Console:
    # Labels and file names are the user's text, never markup.
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def print_json(value: object) -> None:
    print(json.dumps(value, allow_nan=False), flush=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=None, pad_edge=False)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*("" if cell is None else str(cell) for cell in row))
    _console(stderr=False).print(table)


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def ask(question: str) -> str | None:
    """The answer in lower case, or None if there is no one to give one."""
    print(f"{question}: ", end="", file=sys.stderr, flush=True)
    line = sys.stdin.readline()
    return line.strip().lower() if line else None


@contextmanager
def progress(description: str, total: int) -> Iterator[Callable[[], None]]:
    """Show a progress bar. Call what this yields once for each finished step."""
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
    )
    console = _console(stderr=True)
    # Redrawing takes processor time, even into a pipe that shows only the finished bar.
    redraws = console.is_terminal
    with Progress(*columns, console=console, redirect_stdout=False, auto_refresh=redraws) as bar:
        task = bar.add_task(description, total=total)
        yield lambda: bar.advance(task)
