"""Simulated units differ, age, and can have a sensor replaced."""

import json
import subprocess
import sys

import numpy as np
import pytest

from meatnose.simulator.individual import Individual
from meatnose.simulator.samples import odour
from meatnose.simulator.sensors import SensorArray


def log_responses(individual):
    sensors = SensorArray(8, 0, "day", preheated=True, individual=individual)
    clean = sensors.counts(np.array([1.0]))[0]
    sensors.expose(1, odour("beef", "piece", 0))
    exposed = sensors.counts(np.array([60.0]))[0]
    return np.log(np.log((20000 / clean - 1) / (20000 / exposed - 1)))


def test_units_differ_and_age_about_as_much_as_the_twin_arrays():
    units = [Individual(number) for number in range(1, 41)]
    new = np.array([log_responses(each) for each in units])
    aged = np.array([log_responses(each.aged(90)) for each in units])
    assert new.std(axis=0).mean() == pytest.approx(0.2, abs=0.04)
    assert (aged - new).std(axis=0).mean() == pytest.approx(0.28, abs=0.06)


def test_ageing_is_a_random_walk_so_one_month_says_nothing_of_the_next():
    units = [Individual(number) for number in range(1, 41)]
    states = [[log_responses(each.aged(days)) for each in units] for days in (0, 30, 60)]
    first, second = np.diff(states, axis=0).reshape(2, -1)
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.15
    assert second.std() == pytest.approx(first.std(), rel=0.15)


def test_a_new_sensor_changes_its_own_channel_only():
    old = Individual(3).aged(30)
    changed = log_responses(old.with_new_sensor(5)) != log_responses(old)
    assert np.flatnonzero(changed).tolist() == [5]


@pytest.mark.slow
def test_each_new_folder_has_its_own_sensors_and_remembers_what_befell_them(tmp_path):
    def sensors_after(name, lines=""):
        command = [sys.executable, "-m", "meatnose", "sim", "--json", "--state", tmp_path / name]
        subprocess.run(command, input=lines, text=True, check=True, capture_output=True)
        return json.loads((tmp_path / name / "simulator.json").read_bytes())["individual"]

    first = sensors_after("one", "age 30\nreplace 2\nage 5\n")
    assert (first["age_days"], first["replacements"]) == (35, [[1, 30]])
    assert sensors_after("one") == first
    assert sensors_after("two")["number"] not in (0, first["number"])
