"""Copies of the files that past releases wrote, for tests to work on."""

import gzip
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from meatnose.files.spreadsheet import read_csv
from meatnose.simulator.micropython import find_micropython, target_of
from meatnose.simulator.unit import SimulatedUnit
from tests.support.bench import Bench

FORMAT_1 = Path(__file__).parent / "format-1"
FORMAT_2 = Path(__file__).parent / "format-2"
# Once there is a journal, these traces' sample and purge end where their verdicts came.
_UNTIL_VERDICT = {
    f"53494d9aeae05f70 test {test}": (str(1000 * seconds), "0")
    for test, seconds in {4: 4, 5: 8, 6: 4, 7: 8, 10: 4}.items()
}


def copy_released(name, folder, release=FORMAT_1):
    """Copy one of a release's folders, such as "dataset", "models/lda" or "unit", into `folder`."""
    copy = shutil.copytree(release / name, folder / name)
    for packed in copy.glob("*.gz"):
        packed.with_suffix("").write_bytes(gzip.decompress(packed.read_bytes()))
        packed.unlink()
    return copy


def released_state(folder, release=FORMAT_1):
    if target_of(find_micropython()).architecture != "x64":
        pytest.skip("The released unit holds machine code for x86-64")
    return copy_released("unit", folder, release)


@contextmanager
def released_bench(folder, release=FORMAT_1):
    """The released unit on the bench, ready for a test."""
    with SimulatedUnit(released_state(folder, release), preheated=True) as unit:
        bench = Bench(unit, board_file=None)
        bench.operator.wait_until_idle()
        yield bench


def assert_keeps_rows(rows, released_table, has_journal=True):
    """Every cell of the released table is still there. A later version may add columns."""
    for row, released in zip(rows, read_csv(released_table), strict=True):
        released.pop("version", None)
        if has_journal and "sample_ms" in released and released["name"] in _UNTIL_VERDICT:
            released["sample_ms"], released["purge_ms"] = _UNTIL_VERDICT[released["name"]]
        assert {heading: row[heading] for heading in released} == released


def assert_keeps_json(found, released):
    """Every released value is still there. A later version may add keys, at any depth."""
    if isinstance(released, dict):
        for key, value in released.items():
            assert_keeps_json(found[key], value)
    elif isinstance(released, list):
        for ours, theirs in zip(found, released, strict=True):
            assert_keeps_json(ours, theirs)
    else:
        assert found == (pytest.approx(released) if isinstance(released, float) else released)
