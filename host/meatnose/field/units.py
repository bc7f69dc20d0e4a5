"""A data set's units, and naming them."""

from pathlib import Path

from meatnose.dataset import load_dataset
from meatnose.dataset.editor import lock_dataset
from meatnose.dataset.unit_names import check_name, find_unit, name_unit, remember_name, unit_names
from meatnose.field.access import edit_journal, has_verdicts, read_journal
from meatnose.front_end import SILENT, FrontEnd


def list_units(path: Path, front_end: FrontEnd = SILENT) -> dict[str, str | None]:
    """Names by identity, of the units that have recorded or been pulled."""
    with read_journal(path, front_end) as journal:
        units = {*journal.units(), *(each.unit for each in load_dataset(path).recordings)}
    names = unit_names(path)
    return {unit: names.get(unit) for unit in sorted(filter(None, units))}


def rename_unit(path: Path, wanted: str | None, name: str, front_end: FrontEnd = SILENT) -> None:
    units = list_units(path, front_end)
    identity = find_unit(path, wanted or "", units)
    if has_verdicts(path):
        with edit_journal(path, front_end, mentions_strays=False) as editor:
            editor.name_unit(identity, check_name(editor.names, identity, name, units))
    else:
        with lock_dataset(path, front_end):
            name_unit(path, identity, name, units)
    remember_name(path, identity)
