"""The share of pork that a label stands for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from meatnose.dataset import AIR, Recording
from meatnose.dataset.names import clean_name
from meatnose.errors import MeatnoseError

_PURE = dict.fromkeys(("pork", "babi"), 100) | dict.fromkeys(
    ("beef", "chicken", "goat", "lamb", "mutton", "sapi", "ayam", "kambing"), 0
)
_MIXTURE = re.compile(r"(?:pork|babi)([1-9][0-9]?|100)")


class Share(NamedTuple):
    label: str | None
    pork_percent: int | None


def known_pork_percent(label: str) -> int | None:
    """The share that a name such as beef, pork or pork25 states by itself."""
    mixture = _MIXTURE.fullmatch(label.lower())
    return int(mixture[1]) if mixture else _PURE.get(label.lower())


def agreed_pork_percent(
    label: str, stated: int | None, earlier: Iterable[Recording | Share]
) -> int | None:
    """The share that the user states, the data set holds or the name gives. They must agree."""
    if label == AIR:
        if stated is not None:
            raise MeatnoseError(f"{AIR} is an empty chamber, and has no share of pork.")
        return None
    stored = {each.pork_percent for each in earlier if each.label == label}
    shares = sorted(
        each for each in {stated, known_pork_percent(label), *stored} if each is not None
    )
    if len(shares) > 1:
        raise MeatnoseError(
            f"The label {label!r} cannot stand for both {shares[0]} % and {shares[1]} % pork. "
            "Give the other mixture a label of its own."
        )
    return shares[0] if shares else None


def disputed_labels(shares: Iterable[Share]) -> list[str]:
    """A sentence for each label with two shares of pork, as two merged copies may give it."""
    percents: dict[str | None, set[int]] = defaultdict(set)
    for label, percent in shares:
        if percent is not None:
            percents[label].add(percent)
    return [
        f"The label {label!r} now stands for both {min(each)} % and {max(each)} % pork. "
        "Give one mixture a label of its own."
        for label, each in percents.items()
        if len(each) > 1
    ]


def parse_shares(options: Iterable[str], labels: Iterable[str]) -> Mapping[str, int]:
    """The values of `--pork LABEL=PERCENT`."""
    shares = {}
    for option in options:
        label, _, percent = option.rpartition("=")
        if not label or not re.fullmatch(r"100|[0-9]{1,2}", percent.strip(" %")):
            raise MeatnoseError(f"--pork takes LABEL=PERCENT, from 0 to 100, not {option!r}.")
        label = clean_name(label, "label")
        if label not in labels:
            raise MeatnoseError(f"--pork names {label!r}, which is not in --labels.")
        shares[label] = int(percent.strip(" %"))
    return shares
