"""The names that people give their units.

A data set keeps those of its own units. The computer remembers them too, for other data sets and
for the commands that have none.
"""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from platformdirs import user_config_path

from meatnose.dataset.names import clean_name, spelling_key
from meatnose.errors import MeatnoseError
from meatnose.files.durable import write_atomically
from meatnose.files.versions import StoredFormat

NAMES_FILE = "units.json"
FORMAT = StoredFormat("version")
_ROUNDED = re.compile(r"[0-9]([.,][0-9]+)?E\+[0-9]+|[0-9][.,][0-9]+E[0-9]+", re.IGNORECASE)


def unit_names(dataset: Path | None) -> dict[str, str]:
    """Names by identity. The data set's own come before the computer's."""
    own = own_names(dataset) if dataset else {}
    taken = set(map(spelling_key, own.values()))
    remembered = own_names(_computers_folder()).items()
    return {unit: name for unit, name in remembered if spelling_key(name) not in taken} | own


def show_unit(dataset: Path | None, identity: str) -> str:
    """A unit's name, or its identity if it has none."""
    return unit_names(dataset).get(identity, identity)


def named_unit(dataset: Path, wanted: str) -> str:
    """The identity of the data set's unit with this name. Any other text is a new identity."""
    identities = {spelling_key(name): unit for unit, name in own_names(dataset).items()}
    return identities.get(spelling_key(wanted), wanted)


def find_unit(dataset: Path | None, wanted: str, units: Iterable[str | None]) -> str:
    """The identity among `units` that a name, an identity or a unique part of one stands for."""
    known, names = sorted({unit for unit in units if unit}), unit_names(dataset)
    matching = matching_units(wanted, known, names)
    if len(matching) == 1:
        return matching[0]
    listed = ", ".join(names.get(unit, unit) for unit in matching or known)
    if matching:
        raise MeatnoseError(f"That could be any of the units {listed}. Choose one with --unit.")
    choices = f" Choose from {listed}." if known else ""
    raise MeatnoseError(f"There is no unit {wanted!r}.{choices}")


def matching_units(wanted: str, units: Iterable[str], names: dict[str, str]) -> list[str]:
    key, units = spelling_key(wanted), list(units)
    # A name never passes for a part of another unit's identity.
    whole = {unit for unit, name in names.items() if spelling_key(name) == key}
    whole |= {unit for unit in units if spelling_key(unit) == key}
    return [unit for unit in units if (unit in whole if whole else key in spelling_key(unit))]


def is_rounded(identity: str) -> bool:
    """Whether a spreadsheet has taken it for a number, and shown it as 5.34945E+15."""
    return bool(_ROUNDED.fullmatch(identity))


def rounded_identity(identity: str, place: str) -> MeatnoseError:
    return MeatnoseError(
        f"{place}: a spreadsheet has rounded the unit's identity to {identity}. Type it in whole, "
        "behind an apostrophe. `meatnose doctor` shows it."
    )


def name_unit(dataset: Path, identity: str, name: str, units: Iterable[str] = ()) -> None:
    """An empty name takes the unit's name away. `units` are the data set's identities."""
    names = own_names(dataset)
    names.pop(identity, None)
    if checked := check_name(names, identity, name, units):
        names[identity] = checked
    write_names(dataset, names)


def check_name(names: dict[str, str], identity: str, name: str, units: Iterable[str]) -> str | None:
    """The name as it is stored, or None for an empty one. No other unit may go by it."""
    if not name.strip():
        return None
    name = clean_name(name, "unit's name")
    for other, taken in (*names.items(), *((unit, unit) for unit in units)):
        if other != identity and spelling_key(taken) == spelling_key(name):
            raise MeatnoseError(f"Unit {other} is already called {taken}.")
    return name


def remember_name(dataset: Path, identity: str) -> None:
    """Have this computer call a unit what the data set calls it."""
    name, folder = own_names(dataset).get(identity, ""), _computers_folder()
    names = {
        unit: other
        for unit, other in own_names(folder).items()
        if unit != identity and spelling_key(other) != spelling_key(name)
    }
    folder.mkdir(parents=True, exist_ok=True)
    write_names(folder, names | ({identity: name} if name else {}))


def _computers_folder() -> Path:
    return user_config_path("meatnose", appauthor=False)


def own_names(folder: Path, file: str = NAMES_FILE) -> dict[str, str]:
    path = folder / file
    if not path.is_file():
        return {}
    try:
        names = FORMAT.upgrade({**json.loads(path.read_bytes())}, path)["names"]
        return {unit: str(name) for unit, name in names.items()}
    except (ValueError, TypeError, KeyError, AttributeError):
        raise MeatnoseError(f"{path} is damaged. Delete it, and name the units again.") from None


def write_names(folder: Path, names: dict[str, str]) -> None:
    text = json.dumps({FORMAT.key: FORMAT.version, "names": names}, indent=2, ensure_ascii=False)
    write_atomically(folder / NAMES_FILE, f"{text}\n".encode())
