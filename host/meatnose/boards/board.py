"""One unit's wiring, checked against its chip."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from meatnose import limits
from meatnose.boards import parts
from meatnose.boards.chips import CHIPS, Use, i2c_controller
from meatnose.boards.parts import Name, Pin
from meatnose.boards.protocol import Protocol, built_in_protocol
from meatnose_firmware.screening.trace import MAX_LEVEL

HEATER = "heater"

_LARGEST_TRACE_BYTES = 24 * 1024
_CHANNEL_KEYS = {"ads1115": {"address", "input"}, "internal": {"pin"}, "cd74hc4067": {"input"}}


def misplaced(key: str) -> str:
    """TOML gives a key to the last table that was opened, however far above."""
    return f"{key} is in the wrong place: put it above the first [table]"


class Board(parts.Table):
    format: int
    name: Name
    description: str = ""
    chip: Literal["rp2040", "rp2040-w", "rp2350", "rp2350-w", "esp32", "esp32-s3", "esp32-c3"]
    language: Literal["en", "id"] = "en"
    protocol: Protocol
    warm_up_s: Annotated[int, Field(ge=0, le=24 * 3600)] = 900
    settle: bool = True

    converter: Literal["ads1115", "internal", "cd74hc4067"]
    channels: list[parts.Channel]
    multiplexer: parts.Multiplexer | None = None
    i2c: parts.I2c | None = None
    climate: parts.Climate | None = None
    screen: parts.Screen | None = None
    clock: parts.Clock | None = None
    battery: parts.Battery | None = None

    # None is the board's own BOOT button.
    button: Pin | None = None
    buzzer: Pin | None = None
    led: Pin | None = None
    leds: parts.Leds | None = None
    outputs: dict[Name, Pin] = Field(default_factory=dict)
    active_low: list[Name] = Field(default_factory=list)

    @property
    def channel_names(self) -> tuple[str, ...]:
        return tuple(channel.name for channel in self.channels)

    @property
    def button_pin(self) -> int | None:
        """None for a Pico's BOOTSEL button."""
        return CHIPS[self.chip].boot_button if self.button is None else self.button

    @property
    def signals(self) -> dict[str, int]:
        """The pin of each light, and of the buzzer."""
        pins = {"led": self.led, **dict(self.leds or ()), "buzzer": self.buzzer}
        return {name: pin for name, pin in pins.items() if pin is not None}

    def unit_config(self) -> dict[str, Any]:
        """What the firmware reads: the same keys, with phases in frames and the I2C controller."""
        config = self.model_dump(exclude={"description"})
        config["protocol"] = self.protocol.unit_config()
        config["button"] = self.button_pin
        if self.i2c:
            config["i2c"]["id"] = i2c_controller(self.chip, self.i2c.sda, self.i2c.scl)
        return config

    def _pins(self) -> Iterator[tuple[str, int, Use]]:
        if self.button_pin is not None:
            yield "button", self.button_pin, Use.PULLED_UP
        for name, pin in self.outputs.items():
            yield f"outputs.{name}", pin, Use.DRIVEN
        if self.buzzer is not None:
            yield "buzzer", self.buzzer, Use.DRIVEN
        if self.led is not None:
            yield "led", self.led, Use.LED
        for table, pins, use in (("i2c", self.i2c, Use.DRIVEN), ("leds", self.leds, Use.LED)):
            for name, pin in pins or ():
                yield f"{table}.{name}", pin, use
        if self.climate and self.climate.pin is not None:
            yield "climate.pin", self.climate.pin, Use.DRIVEN
        if self.battery:
            yield "battery.pin", self.battery.pin, Use.ANALOGUE
        if self.multiplexer:
            yield "multiplexer.signal", self.multiplexer.signal, Use.ANALOGUE
            for line, pin in enumerate(self.multiplexer.select):
                yield f"multiplexer.select S{line}", pin, Use.DRIVEN
        for channel in self.channels:
            if channel.pin is not None:
                yield f"channel {channel.name}", channel.pin, Use.ANALOGUE

    @model_validator(mode="before")
    @classmethod
    def _look_up_protocol(cls, document: Any) -> Any:
        if not (isinstance(document, dict) and isinstance(document.get("protocol"), str)):
            return document
        outputs = document.get("outputs")
        switched = set(outputs) - {HEATER} if isinstance(outputs, dict) else set()
        try:
            return document | {"protocol": built_in_protocol(document["protocol"], switched)}
        except ValueError as error:
            raise ValueError(f"protocol: {error}") from None

    @field_validator("channels", mode="before")
    @classmethod
    def _count_channels(cls, channels: object) -> object:
        if isinstance(channels, list) and not 1 <= len(channels) <= limits.UNIT_CHANNELS:
            raise ValueError(
                f"a unit has 1 to {limits.UNIT_CHANNELS} gas channels, not {len(channels)}"
            )
        return channels

    @model_validator(mode="after")
    def _check_channels(self) -> Self:
        if (self.converter == "cd74hc4067") != (self.multiplexer is not None):
            raise ValueError('converter = "cd74hc4067" and a [multiplexer] table go together')
        name, count = Counter(self.channel_names).most_common(1)[0]
        if count > 1:
            raise ValueError(f"{count} channels are called {name}")

        keys = _CHANNEL_KEYS[self.converter]
        inputs = 2 ** len(self.multiplexer.select) if self.multiplexer else parts.ADS1115_INPUTS
        readers: dict[object, str] = {}
        for channel in self.channels:
            wiring = channel.model_dump(exclude={"name", "sensor"}, exclude_none=True)
            if set(wiring) != keys:
                raise ValueError(
                    f"channel {channel.name}: with converter {self.converter}, give "
                    f"{' and '.join(sorted(keys))} and no other connection"
                )
            if channel.address not in (None, *parts.ADS1115_ADDRESSES):
                raise ValueError(f"channel {channel.name}: an ADS1115 answers at 0x48 to 0x4B")
            if (channel.input or 0) >= inputs:
                raise ValueError(f"channel {channel.name}: input must be 0 to {inputs - 1}")
            reader = readers.setdefault(tuple(wiring.values()), channel.name)
            if reader != channel.name:
                raise ValueError(f"channels {reader} and {channel.name} read the same input")
        return self

    @model_validator(mode="after")
    def _check_trace_size(self) -> Self:
        frames = sum(self.protocol.timing[1:])
        trace_bytes = 2 * len(self.channels) * (frames >> MAX_LEVEL)
        if trace_bytes > _LARGEST_TRACE_BYTES:
            raise ValueError(
                f"protocol: {frames} frames would take {trace_bytes // 1024} kB of the unit's "
                f"memory, and the limit is {_LARGEST_TRACE_BYTES // 1024} kB; lengthen period_ms"
            )
        return self

    @model_validator(mode="after")
    def _check_pins(self) -> Self:
        users: dict[int, str] = {}
        for user, pin, use in self._pins():
            if objection := CHIPS[self.chip].objection(pin, use):
                raise ValueError(f"{user}: pin {pin} {objection}")
            if users.setdefault(pin, user) != user:
                raise ValueError(f"{users[pin]} and {user} both use pin {pin}")
        return self

    @model_validator(mode="after")
    def _check_bus(self) -> Self:
        if self.i2c:
            i2c_controller(self.chip, self.i2c.sda, self.i2c.scl)
            return self
        fitted = (part.part for part in (self.climate, self.screen, self.clock) if part)
        for part in (self.converter, *fitted):
            if part in ("ads1115", "sht31", "ssd1306", "sh1106", "ds3231"):
                raise ValueError(f"the {part} needs an [i2c] table")
        return self

    @model_validator(mode="after")
    def _check_outputs(self) -> Self:
        if self.led is not None and self.leds:
            raise ValueError("give one led or the three [leds], not both")
        if strays := self.outputs.keys() & Board.model_fields.keys():
            raise ValueError(misplaced(f"outputs.{min(strays)}"))
        for name in self.active_low:
            if name not in self.outputs:
                raise ValueError(f"active_low names {name}, which is not in [outputs]")
        for phase_name, phase in self.protocol.phases.items():
            for name in phase.outputs:
                if name == HEATER:
                    raise ValueError(f"protocol.{phase_name}: the heater is on in every phase")
                if name not in self.outputs:
                    raise ValueError(
                        f"the {phase_name} phase of protocol {self.protocol.name} switches "
                        f"{name}, which is not in [outputs]"
                    )
        return self
