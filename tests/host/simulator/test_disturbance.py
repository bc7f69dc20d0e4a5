"""Each disturbance does what it says, in a simulated data set and on a simulated unit."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from meatnose.boards import Board, load_board
from meatnose.errors import MeatnoseError
from meatnose.link.lines import encode
from meatnose.simulator.disturbance import UNDISTURBED, Disturbance
from meatnose.simulator.operator import Operator
from meatnose.simulator.recordings import simulate_dataset
from meatnose.simulator.sensors import RAIL_COUNTS
from meatnose.simulator.unit import SimulatedUnit

PERIOD_S, DELAY, SAMPLE, PURGE = 0.5, 20, 40, 10
LAST = DELAY + SAMPLE - 1
MQ_136, MQ_137, MQ_138 = 5, 6, 7


@pytest.fixture
def in_a_data_set(tmp_path_factory):
    def counts(disturbance, sample="pork"):
        dataset = simulate_dataset(
            tmp_path_factory.mktemp("set"),
            [sample],
            days=1,
            specimens=1,
            timing=(500, DELAY, SAMPLE, PURGE),
            disturbance=disturbance,
        )
        return dataset.frames(dataset.recordings[0]).gas

    return counts


@pytest.fixture
def on_a_unit(tmp_path_factory):
    def counts(disturbance, name="pico"):
        """As the firmware reads them in one test of pork."""
        board = load_board(name).model_dump() | {"warm_up_s": 0, "settle": False}
        board["protocol"]["period_ms"] = 500
        for phase, frames in (("delay", DELAY), ("sample", SAMPLE), ("purge", PURGE)):
            board["protocol"][phase]["seconds"] = frames * PERIOD_S
        state, lines = tmp_path_factory.mktemp("unit"), []
        with SimulatedUnit(state, Board.model_validate(board), preheated=True) as unit:
            unit.provision()
            unit.disturbance = disturbance
            operator = Operator(unit)
            operator.listeners.append(lines.append)
            operator.wait_until_idle()
            unit.run(300)  # The heaters were off as it started, which shows for minutes.
            unit.send(encode(1, "watch", {"on": True}))
            unit.run(2)
            operator.test("pork")
        frames = [line.fields for line in lines if line.kind == "frame"]
        return np.array([each["counts"] for each in frames if each["number"] >= 0], dtype=float)

    return counts


def response(counts):
    """How far the logarithm of each sensor's resistance has fallen since the first frame."""
    resistance = np.log(RAIL_COUNTS / counts - 1)
    return resistance[0] - resistance


def onset_s(counts):
    """The time of the last clean frame, from the start of the sample phase."""
    return (np.argmax(response(counts)[:, MQ_138] > 0.01) - 1 - DELAY) * PERIOD_S


@pytest.mark.parametrize("late_s", [-5, -2, 5])
def test_an_odour_that_comes_early_or_late_is_the_same_odour(in_a_data_set, late_s):
    usual, moved = in_a_data_set(UNDISTURBED), in_a_data_set(Disturbance(late_s=late_s))
    assert (onset_s(usual), onset_s(moved)) == (0, late_s)
    start = DELAY + round(late_s / PERIOD_S)
    assert_allclose(moved[start : start + 25], usual[DELAY : DELAY + 25], rtol=0.006)
    assert moved[:, MQ_138].argmax() in (LAST, LAST + 1)


def test_an_odour_may_miss_the_sample_phase_or_precede_the_recording(in_a_data_set):
    assert abs(response(in_a_data_set(Disturbance(late_s=21)))).max() < 0.01
    assert response(in_a_data_set(Disturbance(late_s=-12)))[1, MQ_138] > 0.01


@pytest.mark.parametrize("board", ["pico", "pico-chamber"])
@pytest.mark.parametrize("late_s", [-4, 5])
def test_the_odour_comes_early_or_late_on_a_unit(on_a_unit, board, late_s):
    counts = on_a_unit(Disturbance(late_s=late_s), board)
    assert onset_s(counts) == pytest.approx(late_s, abs=PERIOD_S)
    assert (np.diff(counts[DELAY + round(late_s / PERIOD_S) + 1 : LAST : 4, MQ_138]) > 0).all()
    assert counts[-1, MQ_138] < counts[LAST, MQ_138]


@pytest.mark.parametrize("source", ["in_a_data_set", "on_a_unit"])
def test_gain_moves_the_baseline_too_and_sensitivity_does_not(request, source):
    counts = request.getfixturevalue(source)
    usual = counts(UNDISTURBED)
    found = counts(Disturbance(gain={0: 1.25}, sensitivity={1: 0.7, 2: 0}))
    assert_allclose(found[:, 0], 1.25 * usual[:, 0], atol=2)
    assert_array_equal(found[:DELAY, 1:], usual[:DELAY, 1:])
    assert_allclose(response(found[:, 1:3]), response(usual)[:, 1:3] * (0.7, 0), atol=0.008)
    assert_array_equal(found[:, 3:], usual[:, 3:])


def test_a_large_gain_stops_at_the_converters_full_scale(in_a_data_set):
    assert (in_a_data_set(Disturbance(gain={0: 20}))[:, 0] == 32767).all()


@pytest.mark.parametrize("source", ["in_a_data_set", "on_a_unit"])
def test_a_weak_or_seasoned_sample_smells_so(request, source):
    counts = request.getfixturevalue(source)
    usual = response(counts(UNDISTURBED))[LAST]
    weak, garlic, marinade = (
        response(counts(Disturbance(**change)))[LAST] / usual
        for change in ({"strength": 0.3}, {"sulphides": 1}, {"alcohols": 1})
    )
    assert ((weak > 0.3) & (weak < 0.6)).all()
    assert garlic.argmax() == MQ_136
    assert garlic[MQ_136] > 1.4
    assert marinade.min() > 1
    assert marinade[MQ_137] < marinade[3] > 1.1


def test_an_empty_chamber_is_never_seasoned(in_a_data_set):
    seasoned = in_a_data_set(Disturbance(sulphides=3), "air")
    assert_array_equal(seasoned, in_a_data_set(UNDISTURBED, "air"))


def test_a_channel_that_is_not_there_is_refused(in_a_data_set):
    with pytest.raises(MeatnoseError, match="no channel 8"):
        in_a_data_set(Disturbance(gain={8: 2}))


def test_a_background_odour_raises_the_clean_air_and_dulls_the_response(in_a_data_set):
    plain, smelly = in_a_data_set(UNDISTURBED), in_a_data_set(Disturbance(background=0.2))
    assert smelly[0, MQ_138] > 1.1 * plain[0, MQ_138]
    assert smelly[0, MQ_137] < 1.01 * plain[0, MQ_137]
    assert smelly[LAST, MQ_138] / smelly[0, MQ_138] < 0.92 * plain[LAST, MQ_138] / plain[0, MQ_138]


def test_rancid_beef_smells_stronger_to_the_sensor_that_finds_pork(in_a_data_set):
    fresh, rancid = (in_a_data_set(Disturbance(aldehydes=each), "beef") for each in (0, 0.25))
    assert_array_equal(rancid[:DELAY], fresh[:DELAY])
    assert (rancid[LAST] / fresh[LAST]).argmax() == MQ_138
