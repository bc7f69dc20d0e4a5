import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import LeaveOneGroupOut, cross_val_score

from meatnose.simulator.disturbance import Disturbance
from meatnose.simulator.recordings import simulate_dataset
from meatnose.simulator.samples import odour
from meatnose.simulator.sensors import RAIL_COUNTS, SensorArray

QUICK = (1000, 10, 30, 10)


def mean_counts(sensors, start_s):
    return sensors.counts(start_s + np.arange(20) / 10).mean(axis=0)


def resistance(counts):
    return RAIL_COUNTS / counts - 1


def warm_sensors():
    return SensorArray(8, seed=0, day="day", preheated=True)


def test_the_response_is_a_power_law():
    def resistance_at(strength):
        sensors = warm_sensors()
        sensors.expose(0, strength * odour("beef", "piece", 0))
        return resistance(mean_counts(sensors, 300))

    low, middle, high = map(resistance_at, (30, 60, 120))
    assert middle / low == pytest.approx(high / middle, rel=0.02)
    assert (middle < 0.85 * low).all()


def test_sensors_recover_sooner_in_moving_air_and_something_carries_over():
    def left_after_two_minutes(flushed):
        sensors = warm_sensors()
        sensors.expose(0, odour("pork", "piece", 0))
        sensors.clear(120, flushed)
        return mean_counts(sensors, 240) / mean_counts(warm_sensors(), 240) - 1

    moving, still = left_after_two_minutes(True), left_after_two_minutes(False)
    assert ((moving > 0) & (moving < 0.06)).all()
    assert (still > 3 * moving).all()


def left_in_conductance(purge_s, day=0, start_s=0, **law):
    """The median share of the rise, after the wine rig's 80 s of sample."""
    sensors, rested = (SensorArray(8, 0, f"day{day}", preheated=True) for _ in range(2))
    sensors.disturb(Disturbance(**law))
    sensors.expose(start_s, odour("pork50", "piece", 0))
    sensors.clear(start_s + 80, flushed=True)
    times_s = start_s + 80 + np.array([0, *purge_s])
    rises = resistance(rested.counts(times_s)) / resistance(sensors.counts(times_s)) - 1
    return np.median(rises[1:] / rises[0], axis=1)


def test_sensors_recover_as_the_wine_rigs_do_and_never_twice_alike():
    """benchmarks/sensor_model.py measures the wine set."""
    by_day = np.array([left_in_conductance((10, 30, 60, 89), day) for day in range(20)])
    assert by_day.mean(axis=0) == pytest.approx([0.78, 0.46, 0.21, 0.11], abs=0.04)
    by_test = [left_in_conductance([60], start_s=1000 * test) for test in range(20)]
    assert 0.01 < np.std(by_test) < by_day[:, 2].std()


@pytest.mark.parametrize("law", ["slow_tail", "three_pools", "harsh"])
def test_the_other_laws_of_recovery_leave_more(law):
    assert left_in_conductance([90], **{law: True}) > 1.5 * left_in_conductance([90])


def test_a_cold_sensor_reads_low_then_overshoots_and_settles_within_the_warm_up():
    sensors = SensorArray(8, seed=0, day="day")
    sensors.heat(0, on=True)
    cold, early, late = (
        mean_counts(sensors, time_s) / mean_counts(warm_sensors(), time_s)
        for time_s in (0, 40, 900)
    )
    assert (cold < 0.5).all()
    assert (early > 1.3).all()
    assert late == pytest.approx(1, abs=0.002)


def test_a_reading_does_not_depend_on_how_the_model_was_asked():
    times_s = np.arange(3000) / 10
    sensors = warm_sensors()
    pieces = [sensors.counts(piece) for piece in np.array_split(times_s, 7)]
    assert np.array_equal(np.vstack(pieces), warm_sensors().counts(times_s))


def test_noise_and_drift_lie_within_those_of_the_real_sets():
    """benchmarks/sensor_model.py measures those."""
    days = [SensorArray(16, 0, f"day{n}", preheated=True) for n in range(30)]
    logs = np.log([sensors.counts(np.arange(200) / 10).astype(float) for sensors in days])
    assert 0.0004 < logs.std(axis=1).mean() < 0.0014
    assert 0.04 < logs.mean(axis=1).std(axis=0).mean() < 0.07


def test_a_data_set_is_as_asked_and_the_same_every_time(tmp_path):
    def make(name, seed=0):
        return simulate_dataset(
            tmp_path / name,
            ("beef", "pork25"),
            days=2,
            specimens=3,
            repeats=2,
            air_blanks=1,
            channels=3,
            timing=QUICK,
            seed=seed,
        )

    dataset = make("a")
    recordings = dataset.recordings
    assert (dataset.unit_counts, dataset.channels) == (True, ("s1", "s2", "s3"))
    assert len(recordings) == 2 * (2 * 3 * 2 + 1)
    assert len({each.specimen for each in recordings}) == 2 * (2 * 3 + 1)
    assert all(each.simulated and each.frames == 50 for each in recordings)
    shares = {each.label: each.pork_percent for each in recordings}
    assert shares == {"beef": 0, "pork25": 25, "air": None}
    index = (dataset.path / "index.csv").read_bytes()
    assert (make("b").path / "index.csv").read_bytes() == index
    assert (make("c", seed=1).path / "index.csv").read_bytes() != index


def test_labels_can_be_given_days_of_their_own(tmp_path):
    dataset = simulate_dataset(tmp_path, ("beef", "pork"), days=2, interleaved=False, timing=QUICK)
    assert len({(each.day, each.label) for each in dataset.recordings}) == 4
    assert len({each.day for each in dataset.recordings}) == 4


def test_mixtures_can_be_told_apart_and_can_be_got_wrong(tmp_path):
    labels = ("beef", "pork10", "pork50", "pork75", "pork90", "pork")
    dataset = simulate_dataset(tmp_path, labels, days=5, timing=QUICK)
    gas = np.array([dataset.frames(each).gas for each in dataset.recordings])
    accuracy = cross_val_score(
        LinearDiscriminantAnalysis(),
        np.log(gas[:, 35:40].mean(axis=1) / gas[:, :10].mean(axis=1)),
        [each.label for each in dataset.recordings],
        groups=[each.day for each in dataset.recordings],
        cv=LeaveOneGroupOut(),
    ).mean()
    assert 0.7 < accuracy < 0.98
