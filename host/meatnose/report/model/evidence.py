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
    "order": "Its position in the order of recording",
}
_BOUND_HEADINGS = ("Specimens with an error", "Specimens decided", "Upper bound of the error rate")
_CONTROLS = (
    " As on a unit, each day began with a control. Those {count} recordings are in no figure."
)
_OF_THE_SOURCE = (
    " All the figures from here on come from the recordings that the calibration started from, "
    "and not from the calibrated unit."
)
_FULL_SHADE_LOSS = 0.1


def held_out_section(card: Card) -> Section:
    held_out = card.held_out
    accuracies: list[list[str | Cell]] = [
        [f"With {HELD_OUT[held_out.grouped_by]} held out", share(held_out.accuracy, bold=True)],
        [
            "With the recordings shuffled, as in most papers (too optimistic)",
            share(card.shuffled_accuracy),
        ],
    ]
    if card.air_only_accuracy is not None:
        accuracies.append(
            ["From the clean air alone, with no sample", share(card.air_only_accuracy)]
        )
    judged = sum(each.recordings for each in held_out.labels)
    commonest = max(each.recordings for each in held_out.labels)
    accuracies.append(["Always answering the commonest label", share(commonest / judged)])

    blocks: list[Block] = [
        "These figures come from cross-validation. The recordings were split into "
        f"{held_out.folds} groups. Each group in turn was held out: a model was trained on the "
        "others, and then judged that group with the same arithmetic and rules as a unit."
        + (_CONTROLS.format(count=held_out.controls) if held_out.controls else "")
        + (_OF_THE_SOURCE if card.calibration else ""),
        Table(
            "How often the model names the right label, if it may never say UNSURE.",
            ["How it was scored", "Accuracy"],
            accuracies,
        ),
        _errors_table(card),
        "A specimen is one piece of meat, and it counts as an error if any of its recordings got a "
        "wrong verdict. The true error rate is below the upper bound, with 95 % confidence. With "
        "few specimens the bound is high even if there was no error: 0 errors in 10 specimens "
        "gives 26 %, and 0 in 59 gives 5 %.",
        _labels_table(card),
    ]
    if held_out.undecided:
        rows: list[list[str | int]] = [
            [describe_reason(reason).capitalize(), count]
            for reason, count in held_out.undecided.items()
        ]
        blocks.append(
            Table("Why tests ended without a decided verdict.", ["Reason", "Recordings"], rows)
        )
    if card.strangers:
        rows = [[label, each.recordings, each.refused] for label, each in card.strangers.items()]
        caption = (
            "The labels given to --refuse, which should get UNSURE. They are not counted in the "
            "figures above."
        )
        blocks.append(Table(caption, ["Label", "Recordings", "Got UNSURE"], rows))
    return Section("How it does on recordings that it has not seen", blocks)


def _errors_table(card: Card) -> Table:
    held_out = card.held_out
    errors = (
        ("Adulterated, where an error is a miss", held_out.missed, held_out.miss_bound, MISS_BOUND),
        (
            "Clean, where an error is a false alarm",
            held_out.false_alarms,
            held_out.false_alarm_bound,
            FALSE_ALARM_BOUND,
        ),
        ("All", held_out.wrong, held_out.wrong_bound, None),
    )
    return Table(
        "Wrong verdicts, among the tests that were decided.",
        ["Samples", "Wrong verdicts", *_BOUND_HEADINGS, "Highest bound that validation allows"],
        [
            [name, share(rate), *_bound_cells(bound, limit), share(limit)]
            for name, rate, bound, limit in errors
            if bound
        ],
    )


def _labels_table(card: Card) -> Table:
    def error(label: str) -> str:
        if not card.clean:
            return "wrong label"
        return "false alarm" if label in card.clean else "miss"

    return Table(
        "The same for each label.",
        ["Label", "Kind of error", "Recordings", "Decided", "Wrong", *_BOUND_HEADINGS],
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
        "In daily use an odour may come late, or a sensor may read too high. Copies of the "
        "held-out recordings were altered in such ways and judged again, with the checks for a "
        "broken sensor switched off. UNSURE is a safe answer here, but wrong verdicts must stay "
        "within the same limits as above.",
        Table(
            "Verdicts on the altered copies.", ["Disturbance", "Copies", "Decided", "Wrong"], rows
        ),
    ]
    if card.exposed:
        blocks.append(
            "Before it gives a verdict, a unit repeats the decision with each sensor left out in "
            "turn, and all the answers must agree. So a faulty sensor can cause a wrong verdict "
            "only if the other sensors are confidently wrong by themselves. Each sensor was left "
            f"out of each held-out recording, which makes {card.exposed.cases} cases, and the "
            f"others were confidently wrong in {card.exposed.exposed} of them."
        )
    return Section("Disturbances", blocks)


def confusion_section(card: Card) -> Section:
    forced = {each.label: each.forced for each in card.held_out.labels}
    counts = [[forced.get(row, {}).get(label, 0) for label in card.labels] for row in card.labels]
    table = confusion_table(
        "The label named for each held-out recording, at the end of its test.",
        card.labels,
        counts,
    )
    note = (
        "Each row is a true label, and each column is the model's answer. Here the model had to "
        "name a label, where a unit could say UNSURE."
    )
    if card.clean:
        note += " To confuse two labels does no harm if both get the same verdict."
    return Section("Confusion matrix", [note, table])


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
            "A unit weighs its readings several times during a test, and answers as soon as it is "
            "sure enough.",
            line_plot(
                "Errors and decided verdicts, as percentages of all the held-out recordings.",
                [
                    Panel([forced, wrong], "Errors", x_label, shares=True),
                    Panel([decided], "Decided", x_label, shares=True),
                ],
            ),
            Table(
                "The same as a table",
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
        "Could it have learnt something other than the smell?",
        [
            "These clues have nothing to do with the sample's smell, so none should predict its "
            "label better than chance. If one does, the labels were recorded under different "
            "conditions, such as beef in the morning and pork in the afternoon, and the model may "
            "have learnt those conditions. An accuracy below chance is harmless.",
            Table(
                "How well each clue alone predicts the label.",
                ["Clue", "Accuracy", "Chance", "p-value", "Gives the label away"],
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
            "This table ranks the sensors, with the settings that were chosen for all of them "
            "together. If two sensors respond alike, each looks unnecessary, and yet you may need "
            "one of them. `meatnose study oens` finds the smallest set that is enough.",
            Table(
                "What each sensor contributes.",
                [
                    "Sensor",
                    "Accuracy lost without it, in percentage points",
                    "Accuracy with it alone",
                ],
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
