"""Fitting many small classifiers quickly, and the same way on any number of cores."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np
import sklearn
from joblib import Parallel, cpu_count, delayed, parallel_config
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import pairwise_distances_argmin
from sklearn.model_selection import train_test_split
from threadpoolctl import threadpool_limits

from meatnose.dataset.folds import Fold, Indices
from meatnose.dataset.recording import Floats

Result = TypeVar("Result")
SEED = 0
_MOST_CORES = 8  # more workers would take longer to start than they save


@contextmanager
def cores(count: int | None) -> Iterator[None]:
    """Within this, `run_all` uses so many cores."""
    workers = count or min(cpu_count(), _MOST_CORES)
    with threadpool_limits(1), parallel_config("loky", n_jobs=workers, inner_max_num_threads=1):
        yield


def run_all(
    function: Callable[..., Result],
    jobs: Iterable[Sequence[Any]],
    advance: Callable[[], None] = lambda: None,
) -> list[Result]:
    results = []
    for result in Parallel(return_as="generator")(delayed(_run)(function, job) for job in jobs):
        results.append(result)
        advance()
    return results


def _run(function: Callable[..., Result], arguments: Sequence[Any]) -> Result:
    with (
        sklearn.config_context(assume_finite=True, skip_parameter_validation=True),
        warnings.catch_warnings(),
        np.errstate(invalid="ignore", divide="ignore"),  # shares of a variance that is zero
    ):
        # A search tries poor settings on purpose, and their accuracy says all that there is to say.
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes|Only one sample available")
        return function(*arguments)


def can_learn(features: Floats, classes: Indices) -> bool:
    """Whether there are two classes, and some spread within one, as the classifiers assume."""
    present = np.unique(classes)
    return len(present) > 1 and any(
        np.ptp(features[classes == each], axis=0).max() > 1e-9 for each in present
    )


def nearest_class(training: Floats, classes: Indices, held_out: Floats) -> Indices:
    """The only sensible answer where `can_learn` fails, as it may in a fold of a tiny data set."""
    answers: Indices = classes[pairwise_distances_argmin(held_out, training)]
    return answers


def random_split(classes: Indices, test_share: float) -> Fold:
    training, test = train_test_split(
        np.arange(len(classes)), test_size=test_share, stratify=classes, random_state=SEED
    )
    return np.sort(training), np.sort(test)


def accuracy(classes: Indices, folds: Sequence[Fold], answers: Sequence[Indices]) -> float:
    """The share of right answers over all the folds' held-out recordings."""
    return float(np.mean(np.concatenate(answers) == _truth(classes, folds)))


def confusion_counts(
    classes: Indices, folds: Sequence[Fold], answers: Sequence[Indices]
) -> Indices:
    counts = np.zeros((classes.max() + 1,) * 2, dtype=np.intp)
    np.add.at(counts, (_truth(classes, folds), np.concatenate(answers)), 1)
    return counts


def _truth(classes: Indices, folds: Sequence[Fold]) -> Indices:
    return np.concatenate([classes[held_out] for _, held_out in folds])
