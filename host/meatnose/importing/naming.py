"""Finding the columns that --columns and --channels name."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from meatnose.errors import MeatnoseError
from meatnose.importing.cells import tidy
from meatnose.importing.headings import Role, role_of, words_of
from meatnose.importing.layout import Layout
from meatnose.importing.options import ImportOptions

_MEASURED = (Role.TIME, Role.TEMPERATURE, Role.HUMIDITY)
_ONE_BY_ONE = "Leave --columns out, or name only the columns that need it, as in --columns 3=MQ4."


def given_names(headings: list[str], layout: Layout, options: ImportOptions) -> list[str]:
    """The name that the user gives each column, or an empty one."""
    items = [tidy(item) for item in options.columns or ()]
    if not options.names_every_column:
        names = [""] * len(headings)
        for key, name in (map(str.strip, item.rsplit("=", 1)) for item in items):
            places = places_of(key, headings, "--columns")
            if len(places) > 1 and name not in ("-", Role.GAS):
                raise MeatnoseError(f"--columns gives one name, {name}, to {len(places)} columns.")
            for place in places:
                names[place] = Role.GAS if name == Role.GAS else name
        return names
    if not max(layout.filled_width, layout.value_columns[-1] + 1) <= len(items) <= layout.width:
        raise MeatnoseError(
            f"--columns has {len(items)} names, but the table has {layout.filled_width} columns. "
            "Name every one, with - for those to drop, or only some, as in --columns 3=MQ4."
        )
    for place, name in enumerate(items):
        if name != "-" and _contradicts(name, headings[place], headings):
            raise MeatnoseError(
                f"--columns calls column {place + 1} {name}, but the header calls it "
                f"{headings[place]}. It may have these names in another order. {_ONE_BY_ONE}"
            )
    return [*items, *"-" * (layout.width - len(items))]


def check_same_order(headings: Sequence[str], earlier: dict[str, int]) -> None:
    """Refuse to apply one list of names to files whose columns are in different orders.

    `earlier` remembers the place of each heading from one call to the next.
    """
    for place, heading in enumerate(headings):
        unique = heading and headings.count(heading) == 1
        if unique and (was := earlier.setdefault(heading.casefold(), place)) != place:
            raise MeatnoseError(
                f"its header has the names in another order: {heading} is column {place + 1} "
                f"here, and column {was + 1} in an earlier table. {_ONE_BY_ONE}"
            )


def places_of(key: str, headings: list[str], option: str) -> list[int]:
    """The columns that `key` picks: a heading, a number, a range (4-7 or 4-) or a pattern (MQ*)."""
    if span := re.fullmatch(r"(\d{1,4})(-\d{0,4})?", key):
        first, last = int(span[1]), int(key.rpartition("-")[2] or len(headings))
        if 1 <= first <= last <= len(headings):
            return list(range(first - 1, last))
    pattern = re.sub(r"([\[?])", r"[\1]", key.casefold())  # Only * is special: "CO [ppm]".
    places = [at for at, each in enumerate(headings) if fnmatchcase(each.casefold(), pattern)]
    if not places or (len(places) > 1 and "*" not in key):
        known = ", ".join(heading or str(at) for at, heading in enumerate(headings, start=1))
        raise MeatnoseError(
            f"{option} names {key!r}, but {'several columns have' if places else 'no column has'} "
            f"that heading or number. The columns are {known}."
        )
    return places


def _contradicts(name: str, heading: str, headings: list[str]) -> bool:
    """A new name is fine, but another column's name or role is taken for a mistake."""
    words = f" {words_of(name)} "
    if not heading or words in f" {words_of(heading)} ":
        return False
    stated, wanted = role_of(heading), role_of(name) or Role.GAS
    if wanted in _MEASURED and stated is not wanted:
        return stated in _MEASURED or wanted in map(role_of, headings)
    if wanted is Role.GAS and stated not in (None, Role.GAS, Role.UNUSED):
        return True
    return any(f" {words_of(each)} ".startswith(words) for each in headings)
