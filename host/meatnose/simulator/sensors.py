"""The sensor model: an array of metal-oxide sensors, as the counts that a converter reads.

Between two changes of conditions every quantity has a closed form, so a reading does not depend
on when or how often the model was asked.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from meatnose.dataset.recording import Floats
from meatnose.errors import MeatnoseError
from meatnose.model.features import Counts
from meatnose.simulator.disturbance import UNDISTURBED, Disturbance
from meatnose.simulator.individual import TYPICAL, Individual
from meatnose.simulator.recovery import POOL_SHARES
from meatnose.simulator.samples import VOLATILES, draw

RAIL_COUNTS = 20_000
_FULL_SCALE_COUNTS = 32_767

# One row a sensor, loosely after the targets in the datasheets: its sensitivity to each volatile,
# its power-law exponent, its resistance in clean air over its load's, and its rise time.
_SENSORS = np.array(
    [
        [0.10, 0.10, 0.70, 0.60, 1.10, 0.45, 3.0, 11.0],  # MQ-2
        [0.05, 0.15, 0.05, 0.20, 1.50, 0.38, 2.2, 14.0],  # MQ-4
        [0.05, 0.05, 1.00, 0.25, 0.50, 0.42, 2.6, 12.0],  # MQ-6
        [0.10, 0.60, 0.15, 0.70, 0.50, 0.47, 2.4, 16.0],  # MQ-9
        [1.50, 0.30, 0.70, 0.90, 0.10, 0.40, 1.9, 13.0],  # MQ-135
        [0.20, 2.40, 0.05, 0.15, 0.10, 0.50, 1.7, 18.0],  # MQ-136
        [2.30, 0.25, 0.05, 0.20, 0.05, 0.44, 2.3, 20.0],  # MQ-137
        [0.10, 0.05, 2.00, 0.80, 0.15, 0.52, 4.5, 10.0],  # MQ-138
    ]
)
_STILL_AIR_SLOWER = 4.0
# A sensor follows a change of draught as quickly as one of its heater.
_DRAUGHT_S = np.array([4.0])
# Some of every sample clings to the tubing, and carries over into the next test.
_CLINGING_SHARE = 0.02
_CLINGING_S = 200.0

# A cold sensor reads low. Once hot it overshoots for minutes, until it has dried.
_COLD = 3.0
_DAMP = -1.0
_HEATING_S = np.array([4.0, 120.0])
_COOLING_S = np.array([20.0, 900.0])

_USUAL_CLIMATE = np.array([26.0, 65.0])
_CLIMATE_BY_DAY = np.array([0.8, 4.0])
_CLIMATE_SWING = np.array([1.0, 6.0])
# Of the resistance's logarithm, per degree and per percent: the MQ-135 datasheet's graph.
_CLIMATE_EFFECT = np.array([-0.006, -0.002])

# Standard deviations of natural logarithms. docs/figures.md compares them with real sets.
_NOISE = 0.0008
_BASELINE_BY_DAY = 0.08
_BASELINE_SWING = 0.03
_SENSITIVITY_BY_DAY = 0.025
_STRENGTH_BY_EXPOSURE = 0.08

_SWING_PERIODS_S = (2 * 3600, 6 * 3600)
_NOISE_STEP_S = 0.05
_NOISE_BLOCK_STEPS = 1024


@dataclass
class _Lag:
    """Values that approach their targets exponentially."""

    start: Floats
    target: Floats
    time_constant_s: Floats
    since_s: float = 0.0

    def at(self, times_s: Floats) -> Floats:
        elapsed_s = np.maximum(times_s - self.since_s, 0)[:, np.newaxis]
        return self.target + (self.start - self.target) * np.exp(-elapsed_s / self.time_constant_s)

    def steer(self, time_s: float, target: Floats, time_constant_s: Floats) -> None:
        self.start = self.at(np.array([time_s]))[0]
        self.target, self.time_constant_s, self.since_s = target, time_constant_s, time_s


class _Gas:
    """What the sensors hold of a sample. Arrays have a row for each pool, and a column a sensor."""

    def __init__(self, channel_count: int) -> None:
        empty = np.zeros((len(POOL_SHARES), channel_count))
        self._pools = _Lag(empty.ravel(), empty.ravel(), np.ones(1))
        self._shape = empty.shape
        self._exponent: Floats | None = None

    def at(self, times_s: Floats) -> Floats:
        return np.asarray(self._by_pool(times_s).sum(axis=1))

    def fill(self, time_s: float, gas: Floats, rise_s: Floats) -> None:
        self._steer(time_s, np.outer(POOL_SHARES, gas), rise_s)
        self._exponent = None

    def empty(self, time_s: float, fall_s: Floats, exponent: Floats | None = None) -> None:
        """With the sensors' `exponent`, it is their rise in conductance that falls at this pace."""
        self._steer(time_s, np.zeros(self._shape), fall_s)
        self._exponent = exponent

    def _steer(self, time_s: float, target: Floats, time_constant_s: Floats) -> None:
        start = self._by_pool(np.array([time_s])).ravel()
        time_constant_s = np.broadcast_to(time_constant_s, self._shape).ravel()
        self._pools = _Lag(start, target.ravel(), time_constant_s, time_s)

    def _by_pool(self, times_s: Floats) -> Floats:
        pools = self._pools.at(times_s).reshape(-1, *self._shape)
        if self._exponent is None:
            return pools
        tiny = np.finfo(float).eps
        held, left = self._pools.start.reshape(self._shape).sum(axis=0), pools.sum(axis=1)
        rise = np.expm1(self._exponent * np.log1p(held)) * left / np.maximum(held, tiny)
        gas = np.expm1(np.log1p(rise) / self._exponent)
        return np.asarray(pools * (gas / np.maximum(left, tiny))[:, np.newaxis])


class SensorArray:
    """The seed decides its days, specimens and noise, and `individual` its sensors."""

    def __init__(
        self,
        channel_count: int,
        seed: int,
        day: str,
        preheated: bool = False,
        individual: Individual = TYPICAL,
    ) -> None:
        self._seed = seed
        self._channel_count = channel_count
        # Past the eighth, each is another maker's version of an earlier one.
        others = _SENSORS * draw(0, "sensors").lognormal(0, 0.15, _SENSORS.shape)
        self._typical = np.resize(np.vstack([_SENSORS, others]), (channel_count, _SENSORS.shape[1]))
        self.become(individual)

        clean = np.zeros(channel_count)
        self._gas = _Gas(channel_count)
        # How the last exposure and its odour bear on recovery, in standard deviations.
        self._test_slowness, self._odour_slowness = 0.0, clean
        self._volatile_slowness = draw(0, "recovery").normal(size=self._sensitivity.shape)
        self._clinging = _Lag(clean, clean, np.array([_CLINGING_S]))
        cold_and_damp = np.full(2, 0.0 if preheated else 1.0)
        self._cold_and_damp = _Lag(cold_and_damp, cold_and_damp, _COOLING_S)
        self._draught = _Lag(np.zeros(1), np.zeros(1), _DRAUGHT_S)
        self._noise_blocks: dict[int, Floats] = {}
        self.set_day(day)
        self.disturb(UNDISTURBED)

    def become(self, individual: Individual) -> None:
        factors = individual.factors(self._channel_count)
        exponent, resistance, self._rise_s = self._typical[:, len(VOLATILES) :].T
        self._sensitivity = self._typical[:, : len(VOLATILES)] * factors.sensitivity
        self._exponent = exponent * factors.exponent
        self._resistance = resistance * factors.resistance
        self._number = individual.number

    def disturb(self, disturbance: Disturbance) -> None:
        """Take on its gains, sensitivities, recovery, cooling and background."""
        self._background = disturbance.background
        self._recovery = disturbance.recovery
        self._cooling = disturbance.cooling
        self._gain, self._response_factor = (
            self._by_channel(disturbance.gain),
            self._by_channel(disturbance.sensitivity),
        )

    def set_day(self, day: str) -> None:
        count = self._channel_count
        random = draw(self._seed + self._number, "day", day)
        self._day_climate = random.normal(_USUAL_CLIMATE, _CLIMATE_BY_DAY)
        self._day_baseline = random.normal(0, _BASELINE_BY_DAY, count)
        self._day_sensitivity = random.lognormal(0, _SENSITIVITY_BY_DAY, count)
        # Temperature, humidity and each baseline swing slowly through the day.
        self._swing_rate = 2 * np.pi / random.uniform(*_SWING_PERIODS_S, 2 + count)
        self._swing_phase = random.uniform(0, 2 * np.pi, 2 + count)
        self._day_slowness = random.normal()

    def heat(self, time_s: float, on: bool) -> None:
        target = np.full(2, 0.0 if on else 1.0)
        self._cold_and_damp.steer(time_s, target, _HEATING_S if on else _COOLING_S)

    def blow(self, time_s: float, on: bool) -> None:
        self._draught.steer(time_s, np.array([float(on)]), _DRAUGHT_S)

    def expose(self, time_s: float, odour: Floats, late_s: float = 0) -> None:
        """An exposure is as strong when it comes late as when it comes in time."""
        random = draw(self._seed, "exposure", round(time_s))
        strength = random.lognormal(0, _STRENGTH_BY_EXPOSURE)
        gas = strength * self._day_sensitivity * (self._sensitivity @ odour)
        arrival_s = time_s + late_s
        self._gas.fill(arrival_s, gas, self._rise_s)
        self._test_slowness = random.normal()
        if odour.any():
            parts = self._sensitivity * odour
            self._odour_slowness = np.average(self._volatile_slowness, axis=1, weights=parts)
        self._clinging.steer(arrival_s, gas * _CLINGING_SHARE, self._clinging.time_constant_s)

    def clear(self, time_s: float, flushed: bool) -> None:
        """The sample is gone. Moving air carries its odour off sooner than still air."""
        clean = np.zeros(self._channel_count)
        law = self._recovery
        slower = (1 if flushed else _STILL_AIR_SLOWER) * np.exp(
            law.by_day * self._day_slowness
            + law.by_test * self._test_slowness
            + law.by_volatile * self._odour_slowness
        )
        fall_s = np.outer(law.slowness, self._rise_s * slower)
        self._gas.empty(time_s, fall_s, self._exponent if law.in_conductance else None)
        self._clinging.steer(time_s, clean, self._clinging.time_constant_s)

    def rest(self) -> None:
        """Skip the wait for recovery. What clings to the tubing stays."""
        self._gas = _Gas(self._channel_count)

    def climate(self, times_s: Floats) -> Floats:
        """Degrees Celsius and percent humidity, a row for each time."""
        return np.asarray(self._day_climate + _CLIMATE_SWING * self._swing(times_s)[:, :2])

    def counts(self, times_s: Floats) -> Counts:
        """A row for each of these rising times, which follow the last change of conditions."""
        shared = self._cold_and_damp.at(times_s) @ (_COLD, _DAMP)
        shared += self._cooling * self._draught.at(times_s)[:, 0]
        shared += (self.climate(times_s) - _USUAL_CLIMATE) @ _CLIMATE_EFFECT
        drift = self._day_baseline + _BASELINE_SWING * self._swing(times_s)[:, 2:]
        room = self._background * self._sensitivity[:, VOLATILES.index("aldehydes")]
        gas = room + self._gas.at(times_s) + self._clinging.at(times_s)
        response = self._exponent * np.log1p(gas)
        response *= self._response_factor
        resistance = self._resistance * np.exp(shared[:, np.newaxis] + drift - response)
        counts = RAIL_COUNTS / (1 + resistance) * (1 + _NOISE * self.noise(times_s))
        return np.asarray(np.rint(counts * self._gain).clip(0, _FULL_SCALE_COUNTS), dtype=np.uint16)

    def noise(self, times_s: Floats) -> Floats:
        """Unit normal noise for each channel, always the same at the same time."""
        blocks, rows = np.divmod(np.rint(times_s / _NOISE_STEP_S).astype(int), _NOISE_BLOCK_STEPS)
        shape = (_NOISE_BLOCK_STEPS, self._channel_count)
        self._noise_blocks = {
            block: self._noise_blocks[block]
            if block in self._noise_blocks
            else draw(self._seed + self._number, "noise", block).standard_normal(shape)
            for block in range(blocks[0], blocks[-1] + 1)
        }
        return np.concatenate(
            [noise[rows[blocks == block]] for block, noise in self._noise_blocks.items()]
        )

    def _by_channel(self, factors: Mapping[int, float]) -> Floats:
        channels = range(self._channel_count)
        if unknown := factors.keys() - channels:
            raise MeatnoseError(
                f"There is no channel {min(unknown)}. This array has 0 to {channels[-1]}."
            )
        return np.array([factors.get(channel, 1.0) for channel in channels])

    def _swing(self, times_s: Floats) -> Floats:
        return np.sin(times_s[:, np.newaxis] * self._swing_rate + self._swing_phase)
