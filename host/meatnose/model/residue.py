"""The firmware's correction of a residue, for many recordings at once, bit for bit."""

import numpy as np

from meatnose.model.features import Counts, Integers
from meatnose.model.parameters import Parameters, Residue
from meatnose_codegen.emit import Record, Value
from meatnose_firmware.screening.health import RAIL_COUNTS
from meatnose_firmware.screening.residue import (
    LARGEST_RATIO,
    LEAST_SHARE,
    ONE,
    RATIO_BITS,
    TABLE_BITS,
    USUAL_FALL,
)


def levels_and_falls(clean_air: Counts) -> tuple[Integers, Integers]:
    """Each is (recordings, channels). `clean_air` holds the rows of both spans."""
    spans = np.split(clean_air.astype(np.int64), 2, axis=1)
    earlier, later = (each.sum(axis=1) // each.shape[1] for each in spans)
    return later, np.clip(_squared_ratio(earlier, later) - ONE, 0, ONE)


def rested_traces(aligned: Counts, levels: Integers, falls: Integers, rule: Residue) -> Counts:
    counts = aligned.astype(np.int64)
    bent = np.sqrt(falls * USUAL_FALL).astype(np.int64) - falls
    sizes = falls + (bent * rule.bend >> TABLE_BITS)
    residues = np.minimum(sizes[:, None] * np.array(rule.left) >> TABLE_BITS, ONE)
    shares = ONE - (residues * _squared_ratio(levels[:, None], counts) >> RATIO_BITS)
    roots = np.sqrt(np.maximum(shares, LEAST_SHARE) << RATIO_BITS).astype(np.int64)
    across_load = (counts * roots + ONE // 2) >> RATIO_BITS
    whole = np.maximum(RAIL_COUNTS - counts + across_load, 1)
    rested = (RAIL_COUNTS * across_load + whole // 2) // whole
    return np.where(counts >= RAIL_COUNTS, counts, rested).astype(np.uint16)


def residue_record(parameters: Parameters) -> Value:
    """The module's RESIDUE, as screening/interface.pyi types it."""
    if not (rule := parameters.residue):
        return None
    row_ms = parameters.timing.period_ms << parameters.haar_level
    return Record(
        "Residue",
        {
            "span_rows": rule.span_rows,
            "span_s": max(1, round(rule.span_rows * row_ms / 1000)),
            "bend": rule.bend,
            "left": np.array(rule.left, "<u2").tobytes(),
            "ready_falls": rule.ready_falls,
            "steepest_falls": rule.steepest_falls,
        },
    )


def _squared_ratio(counts: Integers, other: Integers) -> Integers:
    counts, other = (np.clip(each, 1, RAIL_COUNTS - 1) for each in (counts, other))
    across_load = np.minimum((counts << RATIO_BITS) // other, LARGEST_RATIO)
    across_sensor = ((RAIL_COUNTS - other) << RATIO_BITS) // (RAIL_COUNTS - counts)
    ratio = across_load * np.minimum(across_sensor, LARGEST_RATIO) >> RATIO_BITS
    squared: Integers = np.minimum(ratio, LARGEST_RATIO) ** 2 >> RATIO_BITS
    return squared
