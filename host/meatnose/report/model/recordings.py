"""Pictures of the recordings that a model was trained on."""

import numpy as np

from meatnose.model.card import Card
from meatnose.report.page import Section
from meatnose.report.plots import Panel, Series, scatter_plot
from meatnose.report.scores import lda_panel, pca_panel
from meatnose.report.traces import traces_plot
from meatnose.report.wording import SCORE_PLOTS
from meatnose.training.inputs.measurements import Measurements

_MOST_DAYS_MARKED = 20


def drift_section(measured: Measurements) -> Section:
    recordings, selection = measured.recordings, measured.selection
    order = measured.time_order
    if measured.schedule.baseline:
        counts, reading = measured.baselines, "The clean-air baseline"
    else:
        counts = measured.traces[:, measured.schedule.checkpoints[0].start].astype(np.int64)
        reading = "No clean air was recorded, so this shows the first steady reading"
    levels, classes = measured.scale.values(counts[order]), measured.classes[order]
    places = np.arange(1, len(order) + 1)
    days = [recordings[row].day for row in order]
    new_days = [place + 0.5 for place in range(1, len(days)) if days[place] != days[place - 1]]
    marks = new_days if len(new_days) < _MOST_DAYS_MARKED else []
    panels = [
        Panel(
            [
                Series(label, places[classes == index], levels[classes == index, column])
                for index, label in enumerate(selection.labels)
            ],
            channel,
            "recording",
            marks=marks,
        )
        for column, channel in enumerate(selection.channels)
    ]
    caption = f"{reading} of each recording, in order."
    return Section(
        "Drift",
        [
            "A sensor's reading in clean air changes slowly over time, which is called drift. The "
            "labels should be well mixed from left to right. If each label was recorded in a "
            "period of its own, a model can mistake the drift for that label's smell.",
            scatter_plot(
                f"{caption} Dotted lines separate the days." if marks else caption, panels
            ),
        ],
    )


def smell_section(card: Card, measured: Measurements) -> Section:
    count, classes = measured.selection.whole_count, measured.classes[measured.is_whole]
    values, caption = measured.scale.values(measured.traces[:count]), "Readings"
    baselines = measured.scale.values(measured.baselines[:count])
    if measured.schedule.baseline and (baselines > 0).all():
        values, caption = values / baselines[:, None], "Readings as multiples of the baseline"
    features = measured.features(card.recipe, measured.schedule.checkpoints[-1])[:count].astype(
        np.float64
    )
    return Section(
        "What the sensors smell",
        [
            traces_plot(
                caption,
                values.transpose(0, 2, 1),
                card.channels,
                classes,
                card.labels,
                card.timing,
                card.haar_level,
            ),
            SCORE_PLOTS,
            scatter_plot(
                "The recordings, projected onto two axes.",
                [
                    pca_panel(features, classes, card.labels, "PCA"),
                    lda_panel(features, classes, card.labels, "LDA"),
                ],
            ),
        ],
    )
