"""What goes wrong in ordinary use, short of a broken part. None of it may give a wrong verdict."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from meatnose.dataset.recording import Floats
from meatnose.errors import MeatnoseError
from meatnose.simulator.recovery import HARSH, SLOW_TAIL, THREE_POOLS, WINE, Recovery
from meatnose.simulator.samples import VOLATILES

_EARLIEST_S = 60
_LATEST_S = 3600
_LARGEST_AMOUNT = 100


@dataclass(frozen=True)
class Disturbance:
    """Channels count from 0. A factor of 1 changes nothing."""

    # From the start of the sample phase until the odour arrives. Negative is early.
    late_s: float = 0
    # By channel, a factor on the counts, baseline and all.
    gain: Mapping[int, float] = field(default_factory=dict)
    # By channel, a factor on the change in log resistance that an odour causes.
    sensitivity: Mapping[int, float] = field(default_factory=dict)
    # A factor on all that the sample gives off.
    strength: float = 1
    # Seasoning. Plain beef gives off 1 of sulphides and 0.6 of alcohols.
    sulphides: float = 0
    alcohols: float = 0
    # Rancid fat. Plain beef gives off 0.15 of aldehydes, and pork 2.6.
    aldehydes: float = 0
    # Aldehydes in the room's air, which reach the sensors with the clean air and the sample alike.
    background: float = 0
    # This, `three_pools` and `harsh` are slower laws of recovery. The last that is set counts.
    slow_tail: bool = False
    # By how much moving air raises the logarithm of each sensor's resistance.
    cooling: float = 0
    three_pools: bool = False
    harsh: bool = False

    def __post_init__(self) -> None:
        if not -_EARLIEST_S <= self.late_s <= _LATEST_S:
            raise MeatnoseError(
                f"The odour can be from {_EARLIEST_S} s early to {_LATEST_S} s late."
            )
        factors = (*self.gain.values(), *self.sensitivity.values(), self.strength)
        odours = (self.sulphides, self.alcohols, self.aldehydes, self.background)
        for amount in (*factors, *odours, self.cooling):
            if not 0 <= amount <= _LARGEST_AMOUNT:
                raise MeatnoseError(
                    f"A factor or a seasoning is from 0 to {_LARGEST_AMOUNT}, not {amount:g}."
                )

    @property
    def recovery(self) -> Recovery:
        if self.harsh:
            return HARSH
        if self.three_pools:
            return THREE_POOLS
        return SLOW_TAIL if self.slow_tail else WINE

    def alter(self, odour: Floats) -> Floats:
        """A specimen's odour, seasoned and weakened. An empty chamber stays empty."""
        if not odour.any():
            return odour
        seasoned = odour.copy()
        seasoned[VOLATILES.index("sulphides")] += self.sulphides
        seasoned[VOLATILES.index("alcohols")] += self.alcohols
        seasoned[VOLATILES.index("aldehydes")] += self.aldehydes
        return seasoned * self.strength


UNDISTURBED = Disturbance()


def examples(channel: int) -> dict[str, Disturbance]:
    """By name, for a person to choose from. Two of them affect this channel."""
    return {
        "none": UNDISTURBED,
        "odour 2 s early": Disturbance(late_s=-2),
        "odour 5 s late": Disturbance(late_s=5),
        f"{channel + 1} gain 125 %": Disturbance(gain={channel: 1.25}),
        f"{channel + 1} sensitivity 70 %": Disturbance(sensitivity={channel: 0.7}),
        "weak sample": Disturbance(strength=0.3),
        "added sulphides": Disturbance(sulphides=1),
        "added alcohols": Disturbance(alcohols=1),
    }
