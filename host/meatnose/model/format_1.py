"""Upgrades a model of format 1, most of which survives only as integers in its model.py.

That source is parsed, never run. Its integer stages are turned back into floating point.
"""

import ast
import json
from datetime import date, timedelta
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from meatnose.evidence.records import UnitEvidence
from meatnose.model.card import Card
from meatnose.model.exemplars import enclosing_views
from meatnose.model.features import Recipe
from meatnose.model.parameters import (
    FORMAT,
    Checkpoint,
    Limits,
    OdourCheck,
    Parameters,
    Scorer,
    Windows,
    short_hash,
)
from meatnose_codegen.fitted import Classifier, Floats, Projection
from meatnose_codegen.quantise import quantise_classifier
from meatnose_firmware.condition.trial import LIFE_DAYS

CLASSIFIER = "classifier.json"

_TRAIN_AGAIN = (
    "It was trained by meatnose 0.1.0, so it has no onset and no views. An odour that comes early "
    "or late, or one weak sensor, can make it miss pork. Train it again from its data set."
)

# The numbers of that format's kernels, which must not follow today's.
_ZERO = 1 << 29
_TABLE_ZERO = 32768
_STANDARD_GAIN = 512
_KERNEL_BITS = 15
# The integer that is taken for 1.0. Any will do, since margins and limits are scaled alike.
_UNIT = 4096
# A unit with its chip's own converter allowed a channel at least this long before it was stuck.
_LEAST_STUCK_MS, _LEAST_STUCK_FRAMES = 10_000, 50

# A function's calls: each kernel's name, and its arguments after its input.
_Calls = dict[str, list[Any]]


def parse_classifier(text: str, identity: str) -> Classifier:
    stored = json.loads(text)
    if stored["identity"] != identity:
        raise ValueError("it is another model's")
    return TypeAdapter(Classifier).validate_python(stored["classifier"])


def parse_module(source: str, identity: str) -> dict[str, Any]:
    """The module's constants by name. A function among them stands as its calls."""
    body, _, ending = source.rpartition('\nIDENTITY = "')
    if short_hash(body) != identity or ending != f'{identity}"\n':
        raise ValueError("its hash is not its identity")
    names: dict[str, Any] = {}

    def value(node: ast.expr) -> Any:
        match node:
            case ast.Name(name):
                return names.get(name)
            case ast.Tuple(items):
                return tuple(map(value, items))
            case ast.Call(args=[ast.Constant(table), *_]):
                return table
            case ast.Call():
                return None
        return ast.literal_eval(node)

    for statement in ast.parse(body).body:
        match statement:
            case ast.Assign([ast.Name(name)], node):
                names[name] = value(node)
            case ast.FunctionDef(name, decorator_list=[]):
                names[name] = {
                    ast.unparse(call.func): [value(each) for each in call.args[3:]]
                    for call in ast.walk(statement)
                    if isinstance(call, ast.Call)
                }
    return names


def upgrade(
    stored: dict[str, Any], module: dict[str, Any], last_classifier: Classifier
) -> tuple[Card, Parameters]:
    """It keeps its identity, which its verdicts name. It is no longer validated."""
    day = module["RECORDED_DAY"]
    evidence = UnitEvidence(
        status="trial",
        reasons=[_TRAIN_AGAIN],
        expires=None if day is None else date(1970, 1, 1) + timedelta(days=day + LIFE_DAYS),
        last_test=module["LAST_TEST"],
    )
    changes = {
        "format": FORMAT,
        "status": "provisional" if stored["status"] == "validated" else stored["status"],
        "reasons": [_TRAIN_AGAIN, *stored["reasons"]],
        "units": dict.fromkeys(module["UNITS"], evidence),
        "finds": None,
        "temperature_dc": module["TEMPERATURE_DC"],
        "humidity_dpct": module["HUMIDITY_DPCT"],
        "disturbed": {},
        "exposed": None,
        "withheld": [],
    }
    card = Card.model_validate(stored | changes)
    least_stuck = max(_LEAST_STUCK_MS // card.timing.period_ms, _LEAST_STUCK_FRAMES)
    # The first checkpoint had no rules. It served only the rule that two must agree.
    *earlier, last = (each for each in module["CHECKPOINTS"] if each[3])
    checkpoints = [_checkpoint(card, each, _classifier(each[2], card), _UNIT) for each in earlier]
    unit = quantise_classifier(last_classifier).unit
    return card, Parameters(
        **card.model_dump(include=Card.model_fields.keys() & Parameters.model_fields),
        protocol=module["PROTOCOL"],
        last_frame=last[0],
        health=tuple(
            Limits(floor, ceiling, max(stuck, least_stuck), roughness)
            for floor, ceiling, stuck, roughness, _ in module["HEALTH"]
        ),
        baseline_counts=module["BASELINE_COUNTS"],
        baseline_rows=module["BASELINE_ROWS"],
        onset=None,
        checkpoints=(*checkpoints, _checkpoint(card, last, last_classifier, unit)),
        last_checkpoint=len(checkpoints),
        outline=module["SELF_TEST"][0][0],
    )


def _checkpoint(card: Card, stored: Any, classifier: Classifier, unit: float) -> Checkpoint:
    _, recipe, _, ((label, no_pork, pork), (odour_recipe, least_response, *checks), _) = stored
    margins = (pork, no_pork) if card.clean else (label,) * len(card.labels)
    windows = _windows(odour_recipe, logarithmic=True)
    shape = len(card.labels), len(margins), len(card.channels)
    views, limit = enclosing_views(windows, *_exemplars(checks[0]), checks[1] / _UNIT**2, shape)
    return Checkpoint(
        Scorer(
            _windows(recipe, logarithmic=False),
            classifier,
            tuple(margin / unit if margin <= _ZERO else None for margin in margins),
        ),
        views,
        OdourCheck(windows, least_response, limit),
    )


def _exemplars(calls: _Calls) -> tuple[Projection, Floats]:
    scaling, weights, offsets = _affine(calls)
    width, table, count, _ = calls["_nearest"]
    points = (_words(table).reshape(count, width) - offsets) / _UNIT
    return Projection(scaling.mean, scaling.scale, weights / _UNIT), points


def _windows(stored: tuple[int, ...], logarithmic: bool) -> Windows:
    correction, mask, windows, first_row, stop_row = stored
    statistics = ("mean", "minimum", "maximum", "median", "deviation")
    fields = (
        ("none", "difference", "ratio")[correction],
        [name for bit, name in enumerate(statistics) if mask >> bit & 1],
        windows,
    )
    return Windows(TypeAdapter(Recipe).validate_python(fields), first_row, stop_row, logarithmic)


def _classifier(calls: _Calls, card: Card) -> Classifier:
    scaling, weights, offsets = _affine(calls)
    count, duels = len(card.labels), "_vote" in calls
    if "_rbf_duels" not in calls:
        return Classifier(scaling, count, duels, weights / _UNIT, offsets / _UNIT)

    width, table, class_table, _, added, _, distance_shift, _, shift = calls["_rbf_duels"][:9]
    length = 2 ** ((distance_shift + _KERNEL_BITS) / 2)
    vectors, own_weights = np.hsplit(_words(table).reshape(-1, width + count - 1), [width])
    classes = np.frombuffer(class_table, "<u2").reshape(count, count)
    own_duels, vector_counts = np.repeat(classes[:, :-1], classes[:, -1], axis=0), classes[:, -1]
    duel_weights = np.zeros((count * (count - 1) // 2, len(vectors)))
    np.put_along_axis(duel_weights.T, own_duels, own_weights, axis=1)
    return Classifier(
        Projection(scaling.mean, scaling.scale, weights / length),
        count,
        duels,
        duel_weights * 2.0 ** (_KERNEL_BITS - shift) / _UNIT,
        (_long_words(added) - np.count_nonzero(duel_weights, axis=1) / 2) / _UNIT,
        (vectors - offsets) / length,
        tuple(map(int, vector_counts)),
        gamma=1.0,
    )


def _affine(calls: _Calls) -> tuple[Projection, Floats, Floats]:
    """The scaling, and the weights and offsets that then give the second stage's integers."""
    centres, shifts = np.frombuffer(calls["_standardise"][0], "<u2").reshape(-1, 2).T
    scale = 2.0**shifts
    # Shifts round down, by half a step on average.
    scaling = Projection(centres + np.maximum(scale / _STANDARD_GAIN - 1, 0) / 2, scale)
    _, triangular, table, added, height, shift = calls["_affine"][:6]
    weights = np.zeros((height, len(centres)))
    weights[np.tri(*weights.shape, dtype=bool) | (not triangular)] = _words(table)
    return scaling, weights * _STANDARD_GAIN / 2**shift, _long_words(added) - 0.5 * bool(shift)


def _words(table: bytes) -> Floats:
    return np.asarray(np.frombuffer(table, "<u2") - float(_TABLE_ZERO), np.float64)


def _long_words(table: bytes) -> Floats:
    return np.asarray(np.frombuffer(table, "<u4") - float(_ZERO), np.float64)
