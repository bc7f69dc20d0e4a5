"""The figures on a model's card, as tables and plots."""

from meatnose.evidence.bounds import FALSE_ALARM_BOUND, MISS_BOUND
from meatnose.evidence.records import ErrorBound
from meatnose.model.card import Card
from meatnose.report.confusion import confusion_table
from meatnose.report.page import Block, Cell, Section, Table, number, percent, share
from meatnose.report.plots import Panel, Series, line_plot
from meatnose.report.wording import HELD_OUT
from meatnose.training.evaluation.disturbances import DESCRIPTIONS
from meatnose.training.evaluation.reasons import within_bounds
from meatnose.verdict_words import describe_reason

_CLUES = {
    "air": "Clean air before the sample",
    "climate": "Temperature and humidity",
    "length": "Length and rate of the recording",
    "missing_values": "Missing climate readings",
    "order": "Place in the order of recording",
}
_BOUND_HEADINGS = ("Specimens failed", "Specimens decided", "Could be as high as")
_CONTROLS = (
    " As on a unit, each day began with a control. Those {count} recordings are in no figure."
)
_OF_THE_SOURCE = " All the figures from here on are those of the source, before its calibration."
_FULL_SHADE_LOSS = 0.1


def held_out_section(card: Card) -> Section:
    held_out = card.held_out
    accuracies: list[list[str | Cell]] = [
        [f"With {HELD_OUT[held_out.grouped_by]} held out", share(held_out.accuracy, bold=True)],
        ["On shuffled folds, as papers score it, which flatters", share(card.shuffled_accuracy)],
    ]
    if card.air_only_accuracy is not None:
        accuracies.append(
            ["From the clean air alone, with no sample", share(card.air_only_accuracy)]
        )
    judged = sum(each.recordings for each in held_out.labels)
    commonest = max(each.recordings for each in held_out.labels)
    accuracies.append(["Always answering the commonest label", share(commonest / judged)])

    blocks: list[Block] = [
        f"The recordings were split into {held_out.folds} folds. For each, the whole training was "
        "run without it, and the unit's own integer model and verdict rules then judged it."
        + (_CONTROLS.format(count=held_out.controls) if held_out.controls else "")
        + (_OF_THE_SOURCE if card.calibration else ""),
        Table("Accuracy of the label, with an answer forced.", ["Scored", "Accuracy"], accuracies),
        _errors_table(card),
        "One wrong recording fails its specimen. “Could be as high as” is the share of specimens "
        "that might fail, with 95 % confidence. With few specimens it is high even with no error.",
        _labels_table(card),
    ]
    if held_out.undecided:
        rows: list[list[str | int]] = [
            [describe_reason(reason).capitalize(), count]
            for reason, count in held_out.undecided.items()
        ]
        blocks.append(Table("Tests that were not decided.", ["Why", "Recordings"], rows))
    if card.strangers:
        rows = [[label, each.recordings, each.refused] for label, each in card.strangers.items()]
        caption = "Strangers, which should get UNSURE. They are no part of the figures above."
        blocks.append(Table(caption, ["Label", "Recordings", "Refused"], rows))
    return Section("Held-out figures", blocks)


def _errors_table(card: Card) -> Table:
    held_out = card.held_out
    errors = (
        ("Not clean (misses)", held_out.missed, held_out.miss_bound, MISS_BOUND),
        (
            "Clean (false alarms)",
            held_out.false_alarms,
            held_out.false_alarm_bound,
            FALSE_ALARM_BOUND,
        ),
        ("All decided", held_out.wrong, held_out.wrong_bound, None),
    )
    return Table(
        "Wrong verdicts.",
        ["Recordings", "Wrong", *_BOUND_HEADINGS, "Limit for validated"],
        [
            [name, share(rate), *_bound_cells(bound, limit), share(limit)]
            for name, rate, bound, limit in errors
            if bound
        ],
    )


def _labels_table(card: Card) -> Table:
    def error(label: str) -> str:
        if not card.clean:
            return "a wrong label"
        return "a false alarm" if label in card.clean else "a miss"

    return Table(
        "Label by label.",
        ["Label", "A wrong verdict would be", "Recordings", "Decided", "Wrong", *_BOUND_HEADINGS],
        [
            [
                each.label,
                error(each.label),
                each.recordings,
                each.decided,
                Cell(each.wrong, str(each.wrong), 0.4 * bool(each.wrong), "bad"),
                *_bound_cells(each.bound),
            ]
            for each in card.held_out.labels
        ],
    )


def _bound_cells(bound: ErrorBound, limit: float | None = None) -> list[int | Cell]:
    upper = share(bound.upper)
    if limit is not None:
        upper = Cell(bound.upper, upper.text, 0.4, "good" if bound.upper <= limit else "bad")
    return [bound.failed, bound.specimens, upper]


def disturbed_section(card: Card) -> Section:
    rows: list[list[str | int | Cell]] = [
        [
            DESCRIPTIONS[kind].capitalize(),
            each.tries,
            each.decided,
            # With nothing decided nothing can be wrong, and that is no success.
            Cell(
                each.wrong,
                str(each.wrong),
                0.4 if each.decided else 0,
                ("good" if within_bounds(each) else "bad") if each.decided else "plain",
            ),
        ]
        for kind, each in card.disturbed.items()
    ]
    blocks: list[Block] = [
        "Copies of the held-out recordings were disturbed as ordinary use disturbs a test, and "
        "judged with no help from the checks for a broken sensor. UNSURE is a safe answer here. "
        "Wrong verdicts must stay within the same limits as above.",
        Table("Disturbed copies.", ["Disturbance", "Tries", "Decided", "Wrong"], rows),
    ]
    if card.exposed:
        blocks.append(
            "A verdict also needs the agreement of each view: the model without one sensor. So a "
            "sensor's readings can mislead only where the view without it is itself confidently "
            f"wrong. That was so in {card.exposed.exposed} of {card.exposed.cases} pairs of a "
            "held-out recording and a sensor."
        )
    return Section("Disturbances", blocks)


def confusion_section(card: Card) -> Section:
    forced = {each.label: each.forced for each in card.held_out.labels}
    counts = [[forced.get(row, {}).get(label, 0) for label in card.labels] for row in card.labels]
    table = confusion_table("Held out, with an answer forced at full length.", card.labels, counts)
    note = "A unit need not answer: it can say UNSURE."
    if card.clean:
        note += " Taking one label for another is no error if both get the same verdict."
    return Section("Confusion", [note, table])


def time_section(card: Card) -> Section:
    checkpoints = card.held_out.checkpoints
    seconds = [each.seconds for each in checkpoints]
    forced = Series(
        "wrong label, if forced to answer", seconds, [e.forced_error for e in checkpoints]
    )
    wrong = Series("wrong verdicts so far", seconds, [each.wrong for each in checkpoints])
    decided = Series("decided so far", seconds, [each.decided for each in checkpoints])
    x_label = "seconds from the start of the sample"
    return Section(
        "Time to a verdict",
        [
            "The unit looks at the evidence at each checkpoint, and answers once it is enough.",
            line_plot(
                "Shares of all the held-out recordings.",
                [
                    Panel([forced, wrong], "Errors", x_label, shares=True),
                    Panel([decided], "Decided", x_label, shares=True),
                ],
            ),
            Table(
                "The same in figures",
                ["Seconds", *(series.name.capitalize() for series in (forced, wrong, decided))],
                [
                    [
                        number(each.seconds, ".1f"),
                        *map(share, (each.forced_error, each.wrong, each.decided)),
                    ]
                    for each in checkpoints
                ],
                folded=True,
            ),
        ],
    )


def shortcuts_section(card: Card) -> Section:
    return Section(
        "Shortcuts",
        [
            "None of these clues is the sample's smell, so none should predict its label. Where "
            "one does, the labels were recorded under different conditions, and a model can learn "
            "those instead. A clue that only tells the day can fall far below chance, since a "
            "held-out specimen's label is then the rarest of its day. That does no harm.",
            Table(
                "How well each clue alone predicts the label.",
                ["Clue", "Accuracy", "Chance", "p", "Gives the label away"],
                [
                    [
                        _CLUES[each.name],
                        share(each.accuracy),
                        share(each.chance),
                        number(each.p_value, ".3f"),
                        Cell(1, "yes", 0.4, "bad") if each.found else Cell(0, "no", 0.4, "good"),
                    ]
                    for each in card.shortcuts
                ],
            ),
        ],
    )


def sensors_section(card: Card) -> Section:
    def loss(value: float | None) -> Cell:
        if value is None:
            return share(None)
        return Cell(value, f"{100 * value:z.1f}", min(max(value / _FULL_SHADE_LOSS, 0), 1))

    ranked = sorted(card.sensors, key=lambda each: (-(each.lost_without or 0), -each.alone))
    return Section(
        "Sensors",
        [
            "These figures rank the sensors, and use the settings that were chosen with all of "
            "them. Two that smell alike can each be spared, but not both. `meatnose study oens` "
            "finds the smallest set that is enough.",
            Table(
                "Each sensor's worth.",
                ["Sensor", "Points of accuracy lost without it", "Accuracy with it alone"],
                [
                    [
                        each.channel,
                        loss(each.lost_without),
                        Cell(each.alone, percent(each.alone), each.alone**2),
                    ]
                    for each in ranked
                ],
            ),
        ],
    )
