"""The study's SVM search against GridSearchCV: python -m benchmarks.svm_search [CORES]

Both get the pork and beef features, the paper's pipeline and grid, and the same folds and cores.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import TypeVar

import numpy as np
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.real_sets import import_real_set
from meatnose.dataset.folds import shuffled_folds
from meatnose.studies.fitting import accuracy, cores
from meatnose.studies.oens.classifiers import SVM
from meatnose.studies.oens.features import PAPER_DENOISING, FeatureBank
from meatnose.studies.oens.search import Search, best, paper_method
from meatnose.studies.oens.svm_search import COSTS, GAMMAS
from meatnose.studies.signals import load_signals

TARGET = 3
ROUNDS = 5
Result = TypeVar("Result")


def timed(work: Callable[[], Result], seconds: list[float]) -> Result:
    start = time.perf_counter()
    result = work()
    seconds.append(time.perf_counter() - start)
    return result


def main(core_count: int) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        signals = load_signals(import_real_set("pork", Path(folder)), with_climate=True)
    classes, folds = signals.classes, shuffled_folds(signals.classes)
    rival = GridSearchCV(
        make_pipeline(PCA(8, svd_solver="full"), StandardScaler(), SVC()),
        {"svc__C": COSTS, "svc__gamma": GAMMAS},
        cv=folds,
        refit=False,
        n_jobs=core_count,
    )
    our_seconds: list[float] = []
    their_seconds: list[float] = []
    with cores(core_count):
        bank = FeatureBank(signals.values, [PAPER_DENOISING])
        search, features = Search(bank, classes, folds), bank.features(PAPER_DENOISING, "M")
        # The first round starts the workers, and is not counted.
        for _ in range(1 + ROUNDS):
            trials = timed(lambda: search.settings_trials(paper_method(SVM, {})), our_seconds)
            timed(lambda: rival.fit(features, classes), their_seconds)

    differing = sum(
        not np.isclose(
            accuracy(classes, [fold], [trial.answers[index]]),
            rival.cv_results_[f"split{index}_test_score"][point],
        )
        for point, trial in enumerate(trials)
        for index, fold in enumerate(folds)
    )
    winner = best(trials)
    ours, theirs = median(our_seconds[1:]), median(their_seconds[1:])
    print(f"ours          {ours:5.2f} s  {winner.accuracy:.4f}  {winner.method.settings}")
    print(f"GridSearchCV  {theirs:5.2f} s  {rival.best_score_:.4f}  {rival.best_params_}")
    print(f"{theirs / ours:.1f} times as fast on {core_count} cores (target {TARGET})")
    print(f"{differing} of {len(trials) * len(folds)} fold scores differ")
    return theirs / ours >= TARGET and not differing


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if len(sys.argv) > 1 else 2))
