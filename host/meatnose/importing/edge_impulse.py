"""Edge Impulse's data acquisition format, and the labels of its exports."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from meatnose.errors import MeatnoseError
from meatnose.importing.cells import as_cell, tidy
from meatnose.importing.sheet import Row

LABELS_FILE = "info.labels"
_FAHRENHEIT = ("F", "°F", "degF")
_DAMAGE = (AttributeError, KeyError, RecursionError, TypeError, ValueError)


def read_payload(payload: dict[str, Any]) -> Iterator[Row]:
    """The file may be one line, so messages count its frames as lines."""
    try:
        interval_s, sensors = float(payload["interval_ms"]) / 1000, payload["sensors"]
        names = [
            each["name"] + (" (°F)" if each.get("units") in _FAHRENHEIT else "") for each in sensors
        ]
        yield Row(0, ["time_s", *names])
        for number, values in enumerate(payload["values"]):
            frame = values if isinstance(values, list) else [values]
            yield Row(number + 1, [*map(as_cell, [number * interval_s, *frame])])
    except _DAMAGE as error:
        raise MeatnoseError(f"its Edge Impulse JSON is damaged ({error!r}).") from None


def read_labels(folder: Path) -> dict[Path, str]:
    """The label of each file that the folder lists. One with several has none."""
    path = folder / LABELS_FILE
    try:
        files = json.loads(path.read_bytes())["files"] if path.is_file() else []
        return {folder / each["path"]: tidy(each["label"].get("label", "")) for each in files}
    except _DAMAGE as error:
        raise MeatnoseError(f"{path} is damaged ({error!r}). Mend or delete it.") from None
