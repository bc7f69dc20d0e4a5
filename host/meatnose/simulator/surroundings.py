"""The world around a simulated chip: the day, the sample, the climate and whatever is broken."""

import threading
from collections.abc import Iterator, Set
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from meatnose.errors import MeatnoseError
from meatnose.simulator import samples
from meatnose.simulator.disturbance import Disturbance
from meatnose.simulator.individual import Individual
from meatnose.simulator.sensors import SensorArray
from meatnose.simulator.signals import SENSOR_FAULTS, AirPath, SensorFault, Signals, Table
from meatnose.simulator.state import State

_CHARGED_SHARE = 0.8


class Surroundings:
    """Its public attributes may be set at any time, and hold from the next moment on."""

    def __init__(self, state: State, preheated: bool) -> None:
        self._state = state
        # One thread may run the unit while another handles it.
        self.lock = threading.RLock()
        self.board = state.board
        sensors = SensorArray(
            len(self.board.channels), state.seed, state.day, preheated, state.individual
        )
        self.air_path = AirPath(self.board, sensors)
        if preheated:
            sensors.heat(0, on=True)
        self._signals: Signals = self.air_path
        self._table: Table | None = None
        self._day_climate = (0.0, 0.0)

        self.sample: str | None = None
        self.sensor_faults: dict[int, SensorFault] = {}
        self.button_down = False
        battery = self.board.battery
        self.battery_mv = (
            round(battery.low_mv + _CHARGED_SHARE * (battery.full_mv - battery.low_mv))
            if battery
            else 0
        )
        # Degrees Celsius and percent, in place of the day's own.
        self.climate: tuple[float, float] | None = None
        # Parts, by I2C address or as "dht22". A garbled ADS1115 never finishes a conversion.
        self.absent: set[int | str] = set()
        self.garbled: set[int | str] = set()
        # The addresses of converters that are marked ADS1115, but give only 12 bits.
        self.twelve_bit: set[int] = set()
        self.bus_stuck = False

    @property
    def time_us(self) -> int:
        return self._state.time_us

    @property
    def time_s(self) -> float:
        return self.time_us / 1e6

    def new_specimen(self) -> str:
        """The name of a piece that this unit has never met."""
        self._state.specimens_used += 1
        return f"piece {self._state.specimens_used}"

    @property
    def disturbance(self) -> Disturbance:
        """Its gains and sensitivities hold at once, and the rest from the next sample on."""
        return self.air_path.disturbance

    @disturbance.setter
    def disturbance(self, disturbance: Disturbance) -> None:
        with self._changing_signals():
            self.air_path.disturb(disturbance)

    @property
    def individual(self) -> Individual:
        """Its sensors, which the state folder remembers."""
        return self._state.individual

    @individual.setter
    def individual(self, individual: Individual) -> None:
        with self._changing_signals():
            self._state.individual = individual
            self.air_path.sensors.become(individual)
            self.air_path.sensors.set_day(self._state.day)

    def put_sample(
        self, name: str, specimen: str | None = None, leak_s: float | None = None
    ) -> None:
        """With `leak_s`, its odour arrives after that long, even through a shut valve."""
        leak_us = None if leak_s is None else self.time_us + round(leak_s * 1e6)
        odour = samples.odour(name, specimen or self.new_specimen(), self._state.seed)
        with self._changing_signals():
            self.sample = name
            self.air_path.put(self.time_us, odour, leak_us)

    def take_sample_out(self) -> None:
        with self._changing_signals():
            self.sample = None
            self.air_path.put(self.time_us, None)

    def set_day(self, day: str) -> None:
        with self._changing_signals():
            self._state.day = day
            self.air_path.sensors.set_day(day)

    def play(self, signals: Signals) -> None:
        """Put something else in the place of the sensor model."""
        with self._changing_signals():
            self._signals = signals

    def break_sensor(self, channel: int, fault: str) -> None:
        """Channels count from 0."""
        if fault not in SENSOR_FAULTS:
            raise MeatnoseError(f"A sensor can be {', '.join(SENSOR_FAULTS)}, but not {fault!r}.")
        with self._changing_signals():
            counts = self._current_table().at(self.time_us)
            self.sensor_faults[channel] = SensorFault(fault, int(counts[channel]))

    def mend_sensor(self, channel: int) -> None:
        with self._changing_signals():
            self.sensor_faults.pop(channel, None)

    def _switch_loads(self, loads: Set[str]) -> None:
        with self._changing_signals():
            self._signals.switch(self.time_us, loads)

    @contextmanager
    def _changing_signals(self) -> Iterator[None]:
        with self.lock:
            yield
            self._table = None

    def _current_table(self) -> Table:
        table = self._table
        if table is None or self.time_us >= table.end_us:
            table = self._signals.table(self.time_us)
            counts = table.counts.copy()
            for channel, fault in self.sensor_faults.items():
                random = samples.draw(self._state.seed, "fault", channel, table.start_us)
                counts[:, channel] = fault.spoil(counts[:, channel], random)
            table = self._table = replace(table, counts=counts)
            self._day_climate = tuple(self.air_path.sensors.climate(np.array([self.time_s]))[0])
        return table

    def _facts(self) -> dict[str, Any]:
        temperature, humidity = self.climate or self._day_climate
        return {
            "temperature_dc": round(temperature * 10),
            "humidity_dpct": round(humidity * 10),
            "battery_mv": self.battery_mv,
            "button_down": self.button_down,
            "absent": list(self.absent),
            "garbled": list(self.garbled),
            "twelve_bit": list(self.twelve_bit),
            "bus_stuck": self.bus_stuck,
        }
