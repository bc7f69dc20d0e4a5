"""The lights and the buzzer, which are enough on a unit with no screen.

Each pattern has a rhythm of its own, so none depends on telling colours apart. A pattern holds one
character for every STEP_MS: r, y and g light one LED, b both red and yellow, # sounds.
"""

from micropython import const

from meatnose_firmware.screening.verdict import FAULT
from meatnose_firmware.ui.table import fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from meatnose_firmware.ui.result import Result

RED = const(1)
YELLOW = const(2)
GREEN = const(4)
BUZZER = const(8)
STEP_MS = const(200)

_LEDS = {ord("."): 0, ord("r"): RED, ord("y"): YELLOW, ord("b"): RED | YELLOW, ord("g"): GREEN}

# Lights, which repeat, and a sound, which plays once.
_PATTERNS = (
    b";"
    # Results. A class and a fault add flashes to count.
    b"pork=r.r.r.r.r.r.r.r.r.r.|###.###.###.###.....;"
    b"no_pork=gggggggggggggggggggg|#.....;"
    b"trial=yyyyy.y.yyyyy.......|#.###.....;"
    b"class=yyyyyyyy..|#.#.###.....;"
    b"unsure=rrryyy...rrryyy...|###.#.###.#.....;"
    b"measured=yyy.yyy...|#.#.#.....;"
    b"passed=yyyyyyyyy.|#.#.#.###.....;"
    b"fault=bbbb..|##########.....;"
    # States.
    b"ready=y.........|#.#;"
    b"ready_warning=y.y.......|#.#;"
    b"control_clean=yyy.y.....|#.###;"
    b"control_adulterated=yyy.y.y...|#.#.###;"
    b"insert=y.y.y.....|#.#.#;"
    b"remove=y.y.y.....|#.#.#;"
    b"delay=yyyy.yyyy.|;"
    b"sample=yyyy.yyyy.|;"
    b"warming_up=yyyyy.....|;"
    b"settling=yyyyy.....|;"
    b"purge=yyyyy.....|;"
    b"recovering=yyyyy.....|;"
    b"aborted=yyyyy.....|###;"
    b"blocked=bbbbbbbb..|;"
)
_WARNING_LIGHTS = fields(_PATTERNS, "ready_warning")[0]
_LONG_TONE = fields(_PATTERNS, "fault")[1]
# Long flashes that name the part at fault. A sensor has one, and short ones count its number.
_PART_FLASHES = {"bus": 2, "battery": 3, "mismatch": 4, "no_model": 4, "lost_frames": 5, "error": 5}
_PAUSE = const(b"........")


class Signals:
    """A result's lights repeat until it is cleared, taking turns with any state but ready."""

    def __init__(self) -> None:
        self._result: Result | None = None
        self._state = ""
        self._lights = self._sound = b""
        self._light_step = self._sound_step = self._waited_ms = self._outputs = 0
        self.state("warming_up")

    def state(self, name: str) -> None:
        """The state's sound waits for any that is playing."""
        if name == self._state:
            return
        self._state = name
        self._state_lights, self._next_sound = fields(_PATTERNS, name)
        if self._result is None:
            self._restart(self._state_lights)

    def result(self, result: "Result | None") -> None:
        self._result = result
        if result is None:
            self._restart(self._state_lights)
            return

        kind = result.kind()
        if kind == "control":
            kind = "measured" if result.passed is None else "passed" if result.passed else "unsure"
        elif kind == "no_pork" and result.trial:
            kind = "trial"
        lights, self._sound = fields(_PATTERNS, kind)
        if kind == "class":
            lights += b"y.." * (result.class_number or 0) + _PAUSE
        elif kind == "fault":
            flashes = _PART_FLASHES.get(result.reason or "error", 1)
            sensor = (result.channel or 0) + 1 if flashes == 1 else 0
            lights = lights * flashes + b"b.." * sensor + _PAUSE
        self._sound_step = 0
        self._loss_announced = False
        self._result_lights = lights
        self._restart(lights)

    def advance(self, elapsed_ms: int) -> int:
        """The outputs to drive now, as RED | YELLOW | GREEN | BUZZER. Allocates nothing."""
        # A late call stretches the pattern. Skipping steps would change a count.
        if self._waited_ms < 0:
            self._waited_ms = 0
        else:
            self._waited_ms += elapsed_ms
            if self._waited_ms < STEP_MS:
                return self._outputs
            self._waited_ms = (self._waited_ms - STEP_MS) % STEP_MS

        if self._light_step == len(self._lights):
            self._lights = self._next_lights()
            self._light_step = 0
        self._outputs = _LEDS[self._lights[self._light_step]]
        self._light_step += 1

        if self._sound_step == len(self._sound):
            self._sound = self._take_sound()
            self._sound_step = 0
        if self._sound:
            if self._sound[self._sound_step] == ord("#"):
                self._outputs |= BUZZER
            self._sound_step += 1
        return self._outputs

    def _restart(self, lights: bytes) -> None:
        self._lights = lights
        self._light_step = self._outputs = 0
        self._waited_ms = -1

    def _next_lights(self) -> bytes:
        result = self._result
        if result is None:
            return self._state_lights
        if self._lights is not self._result_lights:
            return self._result_lights
        if self._state == "ready":
            return _WARNING_LIGHTS if result.saved is False else self._result_lights
        if self._state == "blocked" and result.outcome == FAULT:
            return self._result_lights
        return self._state_lights

    def _take_sound(self) -> bytes:
        if self._result and self._result.saved is False and not self._loss_announced:
            self._loss_announced = True
            return _LONG_TONE
        sound = self._next_sound
        self._next_sound = b""
        return sound
