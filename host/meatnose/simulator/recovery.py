"""The laws by which simulated sensors recover from a sample. Each leaves the rise as it is."""

from typing import NamedTuple


class Recovery(NamedTuple):
    """A sensor holds gas in pools, which fill at one pace and empty exponentially at their own."""

    # For each pool, its time constant in moving air over the sensor's rise time.
    slowness: tuple[float, float, float]
    # Whether it is the rise in conductance that fades so, and not the gas that causes it.
    in_conductance: bool = False
    # Standard deviations of the time constants' logarithm.
    by_test: float = 0
    by_day: float = 0
    by_volatile: float = 0


POOL_SHARES = (0.3, 0.55, 0.15)

# Fitted to the wine set's purges. docs/figures.md compares the two.
WINE = Recovery((2.8, 2.8, 2.8), in_conductance=True, by_test=0.08, by_day=0.12)
SLOW_TAIL = Recovery((4.25, 4.25, 4.25))
# Real time constants grow during a purge, and differ from gas to gas.
THREE_POOLS = Recovery((1.25, 4.25, 20), by_test=0.05, by_day=0.075, by_volatile=0.15)
HARSH = THREE_POOLS._replace(by_test=0.08, by_day=0.12, by_volatile=0.3)
