"""Each microcontroller: what it allows on each of its pins, and how much room it has."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto


class Use(Enum):
    ANALOGUE = auto()
    PULLED_UP = auto()
    DRIVEN = auto()
    LED = auto()


@dataclass(frozen=True)
class Chip:
    name: str
    platform: str  # MicroPython's `sys.platform`
    # Of MicroPython's generic build for it.
    storage_bytes: int
    # The bytes in each piece of its heap. No object can span two.
    heap_areas: tuple[int, ...]
    pins: Collection[int]
    analogue: Collection[int]
    reserved: Mapping[str, Collection[int]]
    input_only: Collection[int] = field(default_factory=tuple)
    # None for a Pico's BOOTSEL, which is on the flash's select line.
    boot_button: int | None = None
    # Boards have their own LED here, so the pin is free for that alone.
    led: int | None = None

    def objection(self, pin: int, use: Use) -> str | None:
        """Why the pin cannot serve, as the end of a sentence, or None if it can."""
        if pin not in self.pins:
            return f"does not exist on the {self.name}"
        if (use, pin) in ((Use.LED, self.led), (Use.PULLED_UP, self.boot_button)):
            return None
        for purpose, pins in self.reserved.items():
            if pin in pins:
                return f"is {purpose} on the {self.name}"
        if use is Use.ANALOGUE and pin not in self.analogue:
            usable = (str(other) for other in self.analogue if not self.objection(other, use))
            return f"is not an analogue input on the {self.name}; use one of {', '.join(usable)}"
        if use is not Use.ANALOGUE and pin in self.input_only:
            return f"is an input-only pin with no pull-up on the {self.name}"
        return None


_KB = 1024
# What MicroPython grows into on an ESP32 without PSRAM: see tools/toolchain/esp32_heap. A fourth,
# small piece is left out, since machine code takes a part of it.
_ESP32_HEAP_AREAS = (56_000, 56_000, 51_968)
_PICO = Chip(
    "RP2040",
    "rp2",
    storage_bytes=1408 * _KB,
    heap_areas=(240 * _KB,),
    pins=range(30),
    analogue=(26, 27, 28),
    reserved={"wired inside a Pico": (23, 24, 25, 29)},
    led=25,
)
_PICO_W = replace(_PICO, reserved={"wired to the radio": (23, 24, 25, 29)}, led=None)

CHIPS = {
    "rp2040": _PICO,
    "rp2040-w": replace(_PICO_W, name="Pico W", storage_bytes=848 * _KB, heap_areas=(192_000,)),
    "rp2350": replace(_PICO, name="Pico 2", storage_bytes=3072 * _KB, heap_areas=(480 * _KB,)),
    "rp2350-w": replace(
        _PICO_W, name="Pico 2 W", storage_bytes=2560 * _KB, heap_areas=(430 * _KB,)
    ),
    "esp32": Chip(
        "ESP32",
        "esp32",
        storage_bytes=2048 * _KB,
        heap_areas=_ESP32_HEAP_AREAS,
        pins=(*range(20), 21, 22, 23, 25, 26, 27, *range(32, 37), 39),
        # ADC1 only: the radio takes ADC2.
        analogue=(*range(32, 37), 39),
        reserved={
            "a strapping pin": (0, 2, 5, 12, 15),
            "a console pin": (1, 3),
            "a flash pin": range(6, 12),
            "a PSRAM pin": (16, 17),
        },
        input_only=range(34, 40),
        boot_button=0,
        led=2,
    ),
    "esp32-s3": Chip(
        "ESP32-S3",
        "esp32",
        storage_bytes=2048 * _KB,
        heap_areas=(240 * _KB,),
        pins=(*range(22), *range(26, 49)),
        analogue=range(1, 11),
        reserved={
            "a strapping pin": (0, 3, 45, 46),
            "a USB pin": (19, 20),
            "a flash pin": range(26, 33),
            "an octal memory pin": range(33, 38),
            "a console pin": (43, 44),
        },
        boot_button=0,
    ),
    "esp32-c3": Chip(
        "ESP32-C3",
        "esp32",
        storage_bytes=2048 * _KB,
        heap_areas=_ESP32_HEAP_AREAS,
        pins=range(22),
        analogue=range(5),
        reserved={
            "a strapping pin": (2, 8, 9),
            "a flash pin": range(11, 18),
            "a USB pin": (18, 19),
            "a console pin": (20, 21),
        },
        boot_button=9,
    ),
}


def share_wiring(chip: str, other: str) -> bool:
    """All Picos have the same header, so one's board file may serve another."""
    picos = {name for name, each in CHIPS.items() if each.platform == "rp2"}
    return chip == other or {chip, other} <= picos


def i2c_controller(chip: str, sda: int, scl: int) -> int:
    """The controller that reaches these pins. The ESP32s route any controller to any pin."""
    if CHIPS[chip].platform != "rp2":
        return 0
    # RP2040 datasheet, GPIO functions: the pins repeat SDA0, SCL0, SDA1, SCL1.
    if sda % 2 or scl % 4 != sda % 4 + 1:
        raise ValueError(
            f"i2c: pins {sda} and {scl} are not the SDA and SCL of one {CHIPS[chip].name} "
            "controller; use a pair such as 4 and 5"
        )
    return sda // 2 % 2
