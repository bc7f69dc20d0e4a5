"""The public recordings, checked against another parser."""

import numpy as np
from numpy.testing import assert_array_equal

from tests.support.logs import import_into


def test_pork_and_beef(tmp_path, real_data):
    path = real_data / "pork-beef" / "pork_adulteration.csv"
    dataset, _ = import_into(
        tmp_path,
        path,
        "--duration=120",
        "--columns=recording,label,s1,s2,s3,s4,s5,s6,s7,s8,temperature,humidity",
    )
    assert [each.name for each in dataset.recordings] == [str(n) for n in range(1, 421)]
    gas = np.concatenate([dataset.frames(each).gas for each in dataset.recordings])
    assert_array_equal(gas, np.loadtxt(path, delimiter=",", skiprows=1, usecols=range(2, 10)))


def test_the_climate_is_found_with_no_names(tmp_path, real_data):
    lines = (real_data / "pork-beef" / "pork_adulteration.csv").read_text().splitlines()
    table = np.loadtxt(lines[1:], delimiter=",", usecols=(0, *range(2, 12)))
    logs = [tmp_path / f"{number}.csv" for number in range(1, 421, 21)]
    for path in logs:
        np.savetxt(path, table[table[:, 0] == int(path.stem), 1:], "%g", ",")
    dataset, _ = import_into(tmp_path, *logs, "--label=meat", "--duration=120")
    assert (len(dataset.recordings), len(dataset.channels)) == (20, 8)


def test_wine(tmp_path, real_data):
    paths = sorted(real_data.glob("wine/*Q_Wines/*_R01.txt"))[::3]
    dataset, _ = import_into(
        tmp_path,
        *paths,
        "--duration=180",
        "--columns=humidity,temperature,s1,s2,s3,s4,s5,s6",
        "--name-pattern=(?P<specimen>(?P<label>.Q)_.*)_R",
    )
    assert {each.label for each in dataset.recordings} == {"AQ", "HQ", "LQ"}
    for path, recording in zip(paths, dataset.recordings, strict=True):
        frames = dataset.frames(recording)
        assert recording.specimen == path.name.removesuffix("_R01.txt")
        table = np.column_stack((frames.humidity, frames.temperature, frames.gas))
        assert_array_equal(table, np.loadtxt(path))


def test_vanilla(tmp_path, real_data):
    paths = sorted(real_data.glob("vanilla/?_1.csv"))
    dataset, _ = import_into(tmp_path, *paths, "--name-pattern=(?P<label>[AB])_")
    for path, frames in zip(paths, map(dataset.frames, dataset.recordings), strict=True):
        table = np.column_stack((frames.time_s, frames.gas, frames.temperature, frames.humidity))
        assert_array_equal(table, np.loadtxt(path, delimiter=",", skiprows=1, encoding="utf-8"))
