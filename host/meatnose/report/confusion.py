"""The confusion matrix as a table, with each class's precision, recall and F1."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from meatnose.report.page import Cell, Table, share


def confusion_table(
    caption: str, labels: Sequence[str], counts: ArrayLike, name: str | None = None
) -> Table:
    """`counts` has a row for each true label and a column for each answer."""
    matrix = np.asarray(counts)
    rows: list[list[str | int | Cell]] = []
    for index, label in enumerate(labels):
        right, true, given = matrix[index, index], matrix[index].sum(), matrix[:, index].sum()
        rows.append(
            [
                label,
                *(
                    _count(int(count), true, is_right=answer == index)
                    for answer, count in enumerate(matrix[index])
                ),
                share(right / given if given else None),
                share(right / true if true else None),
                share(2 * right / (true + given) if true + given else None),
            ]
        )
    headings = ["True label ↓ Answer →", *labels, "Precision", "Recall", "F1"]
    return Table(caption, headings, rows, name, is_matrix=True)


def _count(count: int, of: int, *, is_right: bool) -> Cell:
    if not count:
        return Cell(0, "·")
    # Even one error must catch the eye.
    return Cell(count, str(count), max(count / of, 0.2), "good" if is_right else "bad")
