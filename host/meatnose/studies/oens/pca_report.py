"""The paper's tables 5 to 7 and figure 5: PCA of the channels' means."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from meatnose.dataset.recording import Floats
from meatnose.report.page import Cell, Section, Table, number, share
from meatnose.report.plots import scatter_plot
from meatnose.report.scores import pca_panel, score_panel
from meatnose.studies.oens.classifiers import fit_pca
from meatnose.studies.signals import Signals


def pca_section(signals: Signals, means: Floats) -> Section:
    with np.errstate(invalid="ignore"):  # means that never vary have no shares
        pca = fit_pca(means, 1.0)
    scores = pca.transform(means)
    components = [f"PC{index}" for index in range(1, scores.shape[1] + 1)]
    classes, labels = signals.classes, signals.labels
    panels = [
        score_panel(scores, classes, labels, "Before scaling", components),
        score_panel(
            StandardScaler().fit_transform(scores), classes, labels, "After scaling", components
        ),
        pca_panel(means, classes, labels, "Scaled before PCA instead"),
    ]
    panels = [replace(panel, true_to_scale=len(components) > 1) for panel in panels]
    return Section(
        "Principal components",
        [
            "As in the paper, this is PCA of each channel's mean in its original units, with "
            "scaling afterwards. It describes all the recordings, and no accuracy depends on it. "
            "A sensor "
            "dominates a component by varying widely, which need not help to tell labels apart.",
            _variance_table(pca, components, signals.channels),
            _loading_table(pca, components, signals.channels),
            scatter_plot("Each recording on the first two components.", panels),
        ],
    )


def _variance_table(pca: PCA, components: Sequence[str], channels: Sequence[str]) -> Table:
    shares = np.nan_to_num(pca.explained_variance_ratio_)
    dominant = np.abs(pca.components_).argmax(axis=1)
    return Table(
        "Variance and dominant sensor of each component.",
        ["Component", "Eigenvalue", "Share of variance", "Cumulative", "Dominant sensor"],
        [
            [
                name,
                number(pca.explained_variance_[index], ".5g"),
                share(shares[index]),
                share(shares[: index + 1].sum()),
                channels[dominant[index]],
            ]
            for index, name in enumerate(components)
        ],
        "pca-variance",
    )


def _loading_table(pca: PCA, components: Sequence[str], channels: Sequence[str]) -> Table:
    largest = np.abs(pca.components_).max(axis=1)
    rows: list[list[str | Cell]] = [
        [
            channel,
            *(
                Cell(round(float(each), 6), f"{each:z.2f}", abs(each), bold=abs(each) == top)
                for each, top in zip(loadings, largest, strict=True)
            ),
        ]
        for channel, loadings in zip(channels, pca.components_.T, strict=True)
    ]
    return Table(
        "Loadings. Each component's largest is in bold.",
        ["Channel", *components],
        rows,
        "pca-loadings",
    )
