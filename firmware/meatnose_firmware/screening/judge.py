"""The verdict rules: at each checkpoint, decide, say UNSURE, or wait for more evidence."""

from array import array

import micropython
from micropython import const

from meatnose_firmware.screening.aligned import AlignedTrace
from meatnose_firmware.screening.features import Features
from meatnose_firmware.screening.onset import FRACTION_BITS, Onset
from meatnose_firmware.screening.verdict import DECIDED, SCORE_ZERO, UNSURE, Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from viper import ptr8, ptr32

    from meatnose_firmware.screening.adjustment import Adjustment
    from meatnose_firmware.screening.control import Control
    from meatnose_firmware.screening.interface import Checkpoint, Model, Range, Recipe, Scorer
    from meatnose_firmware.screening.residue import RestedTrace
    from meatnose_firmware.screening.trace import Trace


# The claim of every label that was learnt only in order to be refused.
STRANGER = const(255)


def claims_of(label_count: int, clean: tuple[int, ...], refused: tuple[int, ...]) -> bytes:
    """What a verdict claims for each label: 1 for clean and 0 for not, or else the label itself."""
    return bytes(
        [
            STRANGER if label in refused else int(label in clean) if clean else label
            for label in range(label_count)
        ]
    )


def rested_trace(model: "Model", trace: "Trace", columns: list[int]) -> "RestedTrace | None":
    """None for a model of rested recordings, which then loads none of that code."""
    if not model.RESIDUE:
        return None
    from meatnose_firmware.screening.residue import RestedTrace

    return RestedTrace(trace, columns, model.CHECKPOINTS[-1].rows, model.RESIDUE)


class Judge:
    def __init__(
        self, model: "Model", trace: "Trace", columns: list[int], verdict: Verdict
    ) -> None:
        self._model = model
        self._trace = trace
        self._verdict = verdict
        self._claims = claims_of(len(model.LABELS), model.CLEAN, model.REFUSED)
        # A lone channel cannot be left out. After the views' scores come the distances.
        self._view_count = len(columns) + 1 if len(columns) > 1 else 1
        self._view_scores = array("I", bytes(4 * len(model.LABELS) * (self._view_count + 1)))
        self._onset = Onset(model.ONSET, trace, columns) if model.ONSET else None
        self._rested = rested_trace(model, trace, columns)
        self._aligned = self._rested or AlignedTrace(trace, columns, model.CHECKPOINTS[-1].rows)
        self._features = Features(self._aligned, model.FEATURE_CAPACITY)
        self._computed: Recipe | None = None
        self._response = 0
        self._last_row = model.LAST_FRAME >> model.HAAR_LEVEL
        # An odour that comes early may not be the sample's, so the sample always gets its turn.
        self._first_row = model.TIMING[1] >> model.HAAR_LEVEL
        if model.ONSET:
            self._first_row += model.CHECKPOINTS[0].rows - model.ONSET.lead_rows
        self.start(None, None)

    def start(
        self,
        temperature_dc: int | None,
        humidity_dpct: int | None,
        adjustment: "Adjustment | None" = None,
        control: "Control | None" = None,
    ) -> None:
        """The day's `adjustment` applies to a test. The sample of a `control` is only measured."""
        self._control = control
        self._adjustment = control.adjustment if control else adjustment
        model = self._model
        self._strange_climate = _outside(temperature_dc, model.TEMPERATURE_DC) or _outside(
            humidity_dpct, model.HUMIDITY_DPCT
        )
        self.shift(0)

    def shift(self, rows: int) -> None:
        """Start again, for a delay that is so much longer than in training. It takes an onset."""
        self._shift = rows
        self._checkpoint = 0
        self._aligned.place(0)
        self._is_placed = not self._onset
        if self._onset:
            self._onset.start(rows)

    def advance(self) -> bool:
        """Weigh what the trace has gained. True if that settles the verdict."""
        if not self._is_placed and not self._place():
            return False
        checkpoints, aligned = self._model.CHECKPOINTS, self._aligned
        while True:
            checkpoint = checkpoints[self._checkpoint]
            needed = aligned.trace_rows_for(checkpoint.rows)
            if needed > self._trace.rows:
                return False
            self._checkpoint += 1
            is_last = (
                self._checkpoint > self._model.LAST_CHECKPOINT
                or aligned.trace_rows_for(checkpoints[self._checkpoint].rows)
                > self._last_row + self._shift
            )
            is_due = is_last or needed >= self._first_row + self._shift
            if self._control:
                if is_last:
                    return self._unsure(self._measure_control(self._control, checkpoint))
            elif is_due and self._weigh(checkpoint, is_last):
                return True

    def _place(self) -> bool:
        """Without an onset the windows take their usual place, to say what else is wrong."""
        onset, rule = self._onset, self._model.ONSET
        if onset and rule and onset.search():
            position = onset.position
            if position is None:
                position = (rule.usual_row + self._shift) << FRACTION_BITS
            self._aligned.place(position - (rule.lead_rows << FRACTION_BITS))
            if self._rested:
                self._rested.measure(rule.baseline_rows)
            self._is_placed = True
        return self._is_placed

    def _weigh(self, checkpoint: "Checkpoint", is_last: bool) -> bool:
        model, verdict, onset = self._model, self._verdict, self._onset
        strange_baseline = self._measure_baseline()
        scores = self._score(checkpoint.classifier, verdict.stored_scores)
        best = 0
        for label in range(len(scores)):
            if scores[label] > scores[best]:
                best = label
        verdict.predicted = best
        claim = self._claims[best]

        # Waiting would mend none of these.
        if self._strange_climate:
            return self._unsure("climate")
        if onset and onset.too_early:
            return self._unsure("onset")
        if strange_baseline or (self._rested and self._rested.is_too_steep):
            return self._unsure("baseline")
        if onset and onset.position is None:
            return self._unsure("onset" if self._has_responded() else "no_response")

        is_clear = claim != STRANGER and (
            self._lead(scores, 1, claim) > checkpoint.classifier.margins[claim]
        )
        if not (is_clear or is_last):
            return False
        doubt = self._doubt(checkpoint, claim) or (None if is_clear else "margin")
        adjustment = self._adjustment
        if adjustment:
            doubt = doubt or adjustment.doubt(best, bool(claim))
        if not doubt and self._rested and not self._bears_doubt(self._rested, checkpoint, claim):
            doubt = "margin"
        if adjustment:
            # Only meat of the controls' two kinds can show where clean meat lies.
            if doubt:
                is_of_their_kind = is_last and self._is_on_the_line(adjustment, checkpoint)
            else:
                controls = adjustment.controls
                is_of_their_kind = best in (controls.clean, controls.adulterated)
            if is_of_their_kind:
                adjustment.note_meat()
        if doubt:
            return is_last and self._unsure(doubt)
        verdict.outcome = DECIDED
        verdict.adulterated = not claim if model.CLEAN else None
        return True

    def _bears_doubt(self, rested: "RestedTrace", checkpoint: "Checkpoint", claim: int) -> bool:
        """The residue is an estimate, so the claim must also lead with a third less or more."""
        whole, holds, adjustment = rested.thirds, True, self._adjustment
        place = adjustment.place if adjustment else 0
        for thirds in range(whole - 1, whole + 2, 2):
            rested.thirds = thirds
            self._measure_baseline()
            scores = self._score(checkpoint.classifier, self._view_scores)
            holds = holds and self._lead(scores, 1, claim) > 0
        rested.thirds = whole
        if adjustment:
            adjustment.place = place
        # A verdict needs no more features, and must not wait for their baseline.
        if not holds:
            self._measure_baseline()
        return holds

    def _measure_control(self, control: "Control", checkpoint: "Checkpoint") -> str:
        """A control needs every checkpoint. Its clean air becomes the day's, so any will do."""
        model, onset = self._model, self._onset
        self._measure_baseline()
        if self._strange_climate:
            return "climate"
        if self._rested and self._rested.is_too_steep:
            return "baseline"
        if not self._has_responded():
            return "no_response"
        is_whole = checkpoint is model.CHECKPOINTS[model.LAST_CHECKPOINT]
        if not is_whole or (onset and (onset.too_early or onset.position is None)):
            return "onset"
        return control.measure(
            self._features, lambda: self._is_on_the_line(control.adjustment, checkpoint)
        )

    def _is_on_the_line(self, adjustment: "Adjustment", checkpoint: "Checkpoint") -> bool:
        """Whether the sample differs from the clean control only as the other control does."""
        views, values, scores = checkpoint.views, self._features.values, self._view_scores
        self._features.compute(views.recipe)
        adjustment.apply(views.recipe, values)
        adjustment.slide_to_clean(views.recipe, values)
        views.score(values, scores)
        at = self._view_count * len(self._claims) + adjustment.controls.clean
        return scores[at] - SCORE_ZERO <= checkpoint.odour.limit

    def _score(self, scorer: "Scorer", scores: "array[int]") -> "array[int]":
        self._compute(scorer.recipe)
        scorer.score(self._features.values, scores)
        return scores

    def _compute(self, recipe: "Recipe") -> int:
        """Returns the response. A checkpoint's parts often share a recipe, so it is kept."""
        if recipe != self._computed:
            self._computed, self._response = recipe, self._features.compute(recipe)
            if self._adjustment:
                self._adjustment.apply(recipe, self._features.values)
        return self._response

    def _lead(self, scores: "array[int]", views: int, claim: int) -> int:
        return _least_lead(scores, self._claims, len(self._claims), views, claim)

    def _doubt(self, checkpoint: "Checkpoint", claim: int) -> str | None:
        """Whatever a channel does, the view that omits it never reads it."""
        odour, views = checkpoint.odour, checkpoint.views
        if self._compute(odour.recipe) < odour.least_response:
            return "no_response"
        if claim == STRANGER:
            return "unknown_odour"
        scores = self._score(views, self._view_scores)
        if self._distance(claim) > odour.limit:
            return "unknown_odour"
        lead = self._lead(scores, self._view_count, claim)
        return "views" if lead < 0 else "margin" if lead <= views.margins[claim] else None

    def _distance(self, claim: int) -> int:
        """The squared Mahalanobis distance to the claim's nearest class, from the views."""
        first, nearest = self._view_count * len(self._claims), SCORE_ZERO
        for label in range(len(self._claims)):
            if self._claims[label] == claim:
                nearest = min(nearest, self._view_scores[first + label] - SCORE_ZERO)
        return nearest

    def _has_responded(self) -> bool:
        """By the longest checkpoint that the trace already holds."""
        aligned, checkpoints = self._aligned, self._model.CHECKPOINTS
        longest = checkpoints[0]
        for checkpoint in checkpoints:
            if aligned.trace_rows_for(checkpoint.rows) <= self._trace.rows:
                longest = checkpoint
        return self._features.compute(longest.odour.recipe) >= longest.odour.least_response

    def _measure_baseline(self) -> bool:
        """True if the clean air is unlike any that the model was trained in."""
        # Every weighing starts here, and features depend on the baseline.
        self._computed = None
        rows, ranges = self._model.BASELINE_ROWS, self._model.BASELINE_COUNTS
        if not rows or not ranges:
            return False
        self._features.measure_baseline(rows[0], rows[1])
        if self._adjustment:
            return self._adjustment.is_strange_air(self._features.baseline, ranges)
        for channel in range(len(ranges)):
            if _outside(self._features.baseline[channel], ranges[channel]):
                return True
        return False

    def _unsure(self, reason: str) -> bool:
        verdict = self._verdict
        verdict.outcome, verdict.reason = UNSURE, reason
        best = verdict.predicted
        smelt_it = reason != "no_response" and reason != "onset"
        if self._model.GUESSES and smelt_it and best is not None and self._claims[best] != STRANGER:
            verdict.guess = best
        return True


def _outside(value: int | None, limits: "Range | None") -> bool:
    """A check with no limits is skipped. One with no reading fails."""
    return limits is not None and (value is None or not limits[0] <= value <= limits[1])


@micropython.viper
def _least_lead(
    stored_scores: object, label_claims: object, labels: int, views: int, claim: int
) -> int:
    """By how much the claim's best label leads every other claim's, in the view where it is least.

    Doubt between two mixtures is no doubt about pork, so labels of one claim are no rivals.
    """
    scores = ptr32(stored_scores)
    claims = ptr8(label_claims)
    least = 0
    for view in range(views):
        own = 0
        rival = 0
        for label in range(labels):
            score = scores[view * labels + label]
            if claims[label] == claim:
                own = score if score > own else own
            elif score > rival:
                rival = score
        if view == 0 or own - rival < least:
            least = own - rival
    return least
