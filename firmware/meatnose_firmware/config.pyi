"""A board file in the firmware's terms: `config` in /unit.json. docs/boards.md has each key."""

from typing import Literal, TypeAlias, TypedDict

class Phase(TypedDict):
    frames: int
    outputs: list[str]

class Protocol(TypedDict):
    name: str
    period_ms: int
    operator: bool
    queue: bool
    delay: Phase
    sample: Phase
    purge: Phase

class I2c(TypedDict):
    id: int
    sda: int
    scl: int

class BusPart(TypedDict):
    part: str
    address: int

class Sht31(TypedDict):
    part: Literal["sht31"]
    address: int

class Dht(TypedDict):
    part: Literal["dht22", "dht11"]
    address: None
    pin: int

class Battery(TypedDict):
    pin: int
    divider_percent: int
    low_mv: int
    full_mv: int

class Leds(TypedDict):
    red: int
    yellow: int
    green: int

class Multiplexer(TypedDict):
    select: list[int]
    signal: int

class _Channel(TypedDict):
    name: str
    sensor: str | None

class _Ads1115Channel(_Channel):
    address: int
    input: int

class _PinChannel(_Channel):
    address: None
    pin: int

class _MultiplexedChannel(_Channel):
    address: None
    input: int

class _Board(TypedDict):
    name: str
    language: str
    protocol: Protocol
    warm_up_s: int
    settle: bool
    i2c: I2c | None
    climate: Sht31 | Dht | None
    screen: BusPart | None
    clock: BusPart | None
    battery: Battery | None
    # None for a Pico's BOOTSEL button.
    button: int | None
    buzzer: int | None
    led: int | None
    leds: Leds | None
    outputs: dict[str, int]
    active_low: list[str]

class _Ads1115Board(_Board):
    converter: Literal["ads1115"]
    channels: list[_Ads1115Channel]

class _InternalBoard(_Board):
    converter: Literal["internal"]
    channels: list[_PinChannel]

class _MultiplexedBoard(_Board):
    converter: Literal["cd74hc4067"]
    channels: list[_MultiplexedChannel]
    multiplexer: Multiplexer

Config: TypeAlias = _Ads1115Board | _InternalBoard | _MultiplexedBoard
