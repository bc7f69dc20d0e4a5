"""What the simulated samples give off. The mixtures are invented: none was measured on meat."""

import zlib

import numpy as np

from meatnose.dataset.recording import AIR, Floats
from meatnose.field.shares import known_pork_percent

SOLVENT = "solvent"
VOLATILES = ("amines", "sulphides", "aldehydes", "alcohols", "hydrocarbons")
_ODOURS = {
    "beef": np.array([1.0, 1.0, 0.15, 0.6, 1.0]),
    "pork": np.array([0.9, 0.4, 2.6, 1.0, 0.6]),
    "chicken": np.array([1.5, 1.7, 0.1, 0.4, 0.7]),
    SOLVENT: np.array([0.0, 0.0, 0.8, 6.0, 3.0]),
    AIR: np.zeros(len(VOLATILES)),
}

# Standard deviations of natural logarithms. docs/figures.md compares them with real sets.
_SPECIMEN_STRENGTH = 0.10
_SPECIMEN_VOLATILE = 0.03


def draw(seed: int, *keys: object) -> np.random.Generator:
    """Random numbers that depend on nothing but the seed and the keys."""
    return np.random.default_rng([seed, *(zlib.crc32(ascii(key).encode()) for key in keys)])


def odour(name: str, specimen: str, seed: int) -> Floats:
    """How much of each volatile one specimen gives off. A name of the user's gets its own mix."""
    if name in _ODOURS:
        typical = _ODOURS[name]
    elif percent := known_pork_percent(name):
        typical = _ODOURS["beef"] + (_ODOURS["pork"] - _ODOURS["beef"]) * percent / 100
    else:
        typical = draw(0, "odour", name).lognormal(0, 0.4, len(VOLATILES))
    random = draw(seed, "specimen", name, specimen)
    strength = random.lognormal(0, _SPECIMEN_STRENGTH)
    return np.asarray(typical * strength * random.lognormal(0, _SPECIMEN_VOLATILE, len(VOLATILES)))
