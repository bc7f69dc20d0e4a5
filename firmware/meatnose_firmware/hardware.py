"""The parts that the board file lists. Drivers are imported only for the parts that are there."""

from array import array

from machine import I2C, Pin
from micropython import const

from meatnose_firmware.drivers.button import Button

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from meatnose_firmware.drivers.outputs import Outputs

_BUS_HZ = const(400_000)
# The longest transfer, a page of the screen, takes 3 ms.
BUS_TIMEOUT_US = const(8000)
# A DHT22 garbles a reading now and then. The last good one stands in for this many.
_CLIMATE_MISSES = const(2)


class Hardware:
    def __init__(self, config: "dict[str, Any]", outputs: "Outputs") -> None:
        self.outputs = outputs
        self.button = Button(config["button"])
        self.frame = array("H", bytes(2 * len(config["channels"])))
        self.temperature_dc: int | None = None
        self.humidity_dpct: int | None = None
        self._addresses = [channel["address"] for channel in config["channels"]]
        tables = (config["climate"], config["screen"], config["clock"])
        self._other_parts = [(table["part"], table["address"]) for table in tables if table]
        self._climate_misses = 0

        i2c = config["i2c"]
        # Both ports take a time-out, which the Pico's stubs leave out.
        open_bus: Any = I2C
        self._bus = i2c and open_bus(
            i2c["id"],
            sda=Pin(i2c["sda"]),
            scl=Pin(i2c["scl"]),
            freq=_BUS_HZ,
            timeout=BUS_TIMEOUT_US,
        )
        self.converter = self._converter(config)
        self.climate_sensor = config["climate"] and self._climate_sensor(config["climate"])
        self.battery = self.display = self.clock = None
        if config["battery"]:
            from meatnose_firmware.drivers.battery import Battery

            self.battery = Battery(config["battery"])
        if config["screen"]:
            from meatnose_firmware.drivers.ssd1306 import Ssd1306

            self.display = Ssd1306(self._bus, config["screen"]["address"])
        if config["clock"]:
            from meatnose_firmware.drivers.ds3231 import Ds3231

            self.clock = Ds3231(self._bus, config["clock"]["address"])

    def measure_climate(self) -> None:
        """Slow, so never during a recording."""
        if not self.climate_sensor:
            return
        try:
            self.temperature_dc, self.humidity_dpct = self.climate_sensor.measure()
            self._climate_misses = 0
        except OSError:
            self._climate_misses += 1
            if self._climate_misses > _CLIMATE_MISSES:
                self.temperature_dc = self.humidity_dpct = None

    def battery_is_low(self) -> bool:
        """Takes a reading. Call it about once a second."""
        if not self.battery:
            return False
        self.battery.measure()
        return self.battery.low

    def part_on_bus(self, channel: int | None) -> str:
        """The part to blame for a bus error: a channel's converter, or else the screen."""
        if channel is None:
            return "SSD1306"
        return "ADS1115 0x%02X" % self._addresses[channel]

    def devices(self) -> "list[tuple[str, int | None, bool]]":
        """Each part that can be asked: its name, its bus address, and whether it answers."""
        parts = [("ads1115", address) for address in sorted(set(self._addresses)) if address]
        parts += self._other_parts
        return [(part, address, self._answers(part, address)) for part, address in parts]

    def _answers(self, part: str, address: int) -> bool:
        try:
            if part in ("sht31", "dht22"):
                self.climate_sensor.measure()
            else:
                # A register's number to the others, and an empty list of commands to the screen.
                self._bus.writeto(address, b"\x00")
        except OSError:
            return False
        return True

    def _converter(self, config: "dict[str, Any]") -> "Any":
        channels = config["channels"]
        if config["converter"] == "ads1115":
            from meatnose_firmware.drivers.ads1115 import Ads1115

            return Ads1115(self._bus, [(each["address"], each["input"]) for each in channels])
        if config["converter"] == "internal":
            from meatnose_firmware.drivers.internal_adc import InternalAdc

            return InternalAdc([each["pin"] for each in channels])
        from meatnose_firmware.drivers.cd74hc4067 import Cd74hc4067

        pins = config["multiplexer"]
        return Cd74hc4067(pins["select"], pins["signal"], [each["input"] for each in channels])

    def _climate_sensor(self, table: "dict[str, Any]") -> "Any":
        if table["part"] == "sht31":
            from meatnose_firmware.drivers.sht31 import Sht31

            return Sht31(self._bus, table["address"])
        from meatnose_firmware.drivers.dht22 import Dht22

        return Dht22(table["pin"])
