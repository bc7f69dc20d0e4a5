"""What makes one simulated array unlike another: its making, its age and its replaced sensors."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from meatnose.dataset.recording import Floats
from meatnose.errors import MeatnoseError
from meatnose.simulator.samples import VOLATILES, draw

# Standard deviations of natural logarithms: of the resistance in clean air, of the exponent, and
# of the sensitivity to each volatile. docs/figures.md derives them from three real arrays.
_BETWEEN_SENSORS = np.array([0.13, 0.18, *[0.16] * len(VOLATILES)])
_AFTER_AGEING = np.array([0.11, 0.23, *[0.37] * len(VOLATILES)])
_AGEING_DAYS = 90
_OLDEST_DAYS = 3650


class Factors(NamedTuple):
    resistance: Floats  # by channel
    exponent: Floats
    sensitivity: Floats  # (channels, volatiles)


@dataclass(frozen=True)
class Individual:
    """Array 0 is the typical one, until it ages or gets another sensor."""

    number: int = 0
    age_days: float = 0
    replacements: tuple[tuple[int, float], ...] = ()  # each one's channel, and the age then

    def aged(self, days: float) -> "Individual":
        if not 0 <= days <= _OLDEST_DAYS - self.age_days:
            raise MeatnoseError(f"A simulated unit ages by 0 to {_OLDEST_DAYS} days in all.")
        return replace(self, age_days=self.age_days + days)

    def with_new_sensor(self, channel: int) -> "Individual":
        return replace(self, replacements=(*self.replacements, (channel, self.age_days)))

    def factors(self, channel_count: int) -> Factors:
        factors = np.exp([self._logarithms(channel) for channel in range(channel_count)])
        return Factors(factors[:, 0], factors[:, 1], factors[:, 2:])

    def _logarithms(self, channel: int) -> Floats:
        fitted_at = [age for each, age in self.replacements if each == channel]
        random = draw(self.number, "sensor", channel, len(fitted_at))
        made = random.normal(0, _BETWEEN_SENSORS) * bool(self.number or fitted_at)
        # Ageing is a random walk with one step a day. Part of a day takes part of its step.
        age_days = self.age_days - max(fitted_at, default=0)
        shares = np.minimum(age_days - np.arange(age_days), 1)
        steps = random.normal(0, _AFTER_AGEING, (len(shares), len(_AFTER_AGEING)))
        return np.asarray(made + shares @ steps / np.sqrt(_AGEING_DAYS))


TYPICAL = Individual()
