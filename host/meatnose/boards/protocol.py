"""A protocol: the frame period, and the length and outputs of each phase."""

from collections.abc import Set
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from meatnose import limits
from meatnose.boards.parts import Name, Table

_SHORTEST_PERIOD_MS = 1000 // limits.UNIT_FRAMES_PER_SECOND
# The unit keeps deadlines in microseconds, whose ticks tell apart less than nine minutes.
_LONGEST_PERIOD_MS = 500_000
_LONGEST_PHASE_S = 24 * 3600

QUICK = "quick"
_QUICK_S = {"delay": 20, "sample": 16, "purge": 4}
# With nothing to move the air, sensors recover so slowly that a new sample would hardly show.
_QUICK_IN_STILL_AIR_S = _QUICK_S | {"purge": 90}


def is_quick(name: str | None, delay_s: float, sample_s: float) -> bool:
    """Whether each run starts on the last one's tail. A user's own protocol may share the name."""
    return (name, delay_s, sample_s) == (QUICK, _QUICK_S["delay"], _QUICK_S["sample"])


class Phase(Table):
    seconds: Annotated[float, Field(ge=0, le=_LONGEST_PHASE_S)]
    outputs: list[Name] = Field(default_factory=list)


class Protocol(Table):
    name: Name
    period_ms: Annotated[int, Field(le=_LONGEST_PERIOD_MS)]
    operator: bool = False
    delay: Phase
    sample: Phase
    purge: Phase

    @property
    def phases(self) -> dict[str, Phase]:
        return {"delay": self.delay, "sample": self.sample, "purge": self.purge}

    @property
    def timing(self) -> tuple[int, int, int, int]:
        """The period in milliseconds and the frames of each phase, as a model states them."""
        delay, sample, purge = map(self._frames, self.phases.values())
        return self.period_ms, delay, sample, purge

    @property
    def is_quick(self) -> bool:
        return is_quick(self.name, self.delay.seconds, self.sample.seconds)

    @property
    def outputs(self) -> set[str]:
        return {name for phase in self.phases.values() for name in phase.outputs}

    def quickened(self) -> "Protocol":
        """The protocol `quick`, with the outputs, the operator and the period of this one."""
        seconds = _QUICK_S if self.purge.outputs else _QUICK_IN_STILL_AIR_S
        phases = {
            name: Phase(seconds=seconds[name], outputs=phase.outputs)
            for name, phase in self.phases.items()
        }
        return Protocol(name=QUICK, period_ms=self.period_ms, operator=self.operator, **phases)

    def unit_config(self) -> dict[str, Any]:
        return (
            self.model_dump()
            | {"queue": self.is_quick}
            | {
                name: {"frames": self._frames(phase), "outputs": phase.outputs}
                for name, phase in self.phases.items()
            }
        )

    def _frames(self, phase: Phase) -> int:
        return round(phase.seconds * 1000 / self.period_ms)

    @model_validator(mode="after")
    def _has_whole_frames(self) -> Self:
        if self.period_ms < _SHORTEST_PERIOD_MS:
            raise ValueError(
                f"period_ms must be at least {_SHORTEST_PERIOD_MS}: a unit takes up to "
                f"{limits.UNIT_FRAMES_PER_SECOND} frames a second"
            )
        for name, phase in self.phases.items():
            if self._frames(phase) * self.period_ms != round(phase.seconds * 1000):
                raise ValueError(
                    f"{name} lasts {phase.seconds:g} s, which is not a whole number of "
                    f"{self.period_ms} ms frames"
                )
        if not self._frames(self.sample):
            raise ValueError("the sample phase must last at least one frame")
        return self


BUILT_IN = {
    "flow": Protocol(
        name="flow",
        period_ms=100,
        delay=Phase(seconds=20, outputs=["pump", "air_valve"]),
        sample=Phase(seconds=120, outputs=["pump", "sample_valve"]),
        purge=Phase(seconds=120, outputs=["pump", "air_valve"]),
    ),
    # The fan's draught cools the sensors, so it also runs for the baseline that ends the purge.
    "chamber": Protocol(
        name="chamber",
        period_ms=500,
        operator=True,
        delay=Phase(seconds=20, outputs=["fan"]),
        sample=Phase(seconds=120),
        purge=Phase(seconds=300, outputs=["fan"]),
    ),
    # Nothing moves the air: the sensors are set on a jar with the sample, and lifted off again.
    "jar": Protocol(
        name="jar",
        period_ms=500,
        operator=True,
        delay=Phase(seconds=20),
        sample=Phase(seconds=120),
        purge=Phase(seconds=300),
    ),
}


def built_in_protocol(name: str, outputs: Set[str]) -> Protocol:
    """`quick` is the short form of whichever protocol switches just these outputs."""
    if name in BUILT_IN:
        return BUILT_IN[name]
    if name != QUICK:
        names = " or ".join((*BUILT_IN, QUICK))
        raise ValueError(f"{name!r} is not built in; use {names}, or a [protocol] table")
    for protocol in BUILT_IN.values():
        if protocol.outputs == outputs:
            return protocol.quickened()
    raise ValueError(
        f"{QUICK} does not know when to switch {', '.join(sorted(outputs))}; write a [protocol] "
        f"table of that name, with a delay of {_QUICK_S['delay']} s and a sample of "
        f"{_QUICK_S['sample']} s"
    )
