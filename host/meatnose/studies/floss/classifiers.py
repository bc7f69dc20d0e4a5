"""The paper's four classifiers, and their answers in a set of folds."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import solve_triangular
from scipy.spatial.distance import cdist
from sklearn.covariance import OAS
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from meatnose.dataset.folds import Fold, Indices
from meatnose.dataset.recording import Floats
from meatnose.studies.fitting import SEED, can_learn, nearest_class

NEIGHBOURS = 5  # the paper's k
FOREST = "rf"


def lda_answers(training: Floats, classes: Indices, held_out: Floats) -> Indices:
    answers: Indices = LinearDiscriminantAnalysis().fit(training, classes).predict(held_out)
    return answers


def qda_answers(training: Floats, classes: Indices, held_out: Floats) -> Indices:
    """QDA with each class's covariance shrunk, so that it exists with any number of features."""
    present = np.unique(classes)
    log_posteriors = []
    for each in present:
        members = training[classes == each]
        root = np.linalg.cholesky(_covariance(members))
        whitened = solve_triangular(root, (held_out - members.mean(axis=0)).T, lower=True)
        log_posteriors.append(
            np.log(len(members)) - np.log(root.diagonal()).sum() - (whitened**2).sum(axis=0) / 2
        )
    answers: Indices = present[np.argmax(log_posteriors, axis=0)]
    return answers


def _covariance(members: Floats) -> Floats:
    identity = np.eye(members.shape[1])
    if len(members) < 2:
        return identity  # the spread of all the standardised recordings
    shrunk: Floats = OAS(store_precision=False).fit(members).covariance_
    return shrunk + 1e-9 * identity


def knn_answers(training: Floats, classes: Indices, held_out: Floats) -> Indices:
    nearest = np.argsort(cdist(held_out, training), kind="stable")[:, :NEIGHBOURS]
    return np.array([np.bincount(row).argmax() for row in classes[nearest]])


QUICK_CLASSIFIERS = {"lda": lda_answers, "qda": qda_answers, "knn": knn_answers}


def quick_answers(
    features: Floats, classes: Indices, folds: Sequence[Fold]
) -> dict[str, list[Indices]]:
    """Each quick classifier's answers in each fold, with scaling fitted on the training part."""
    answers: dict[str, list[Indices]] = {name: [] for name in QUICK_CLASSIFIERS}
    for training_rows, held_out_rows in folds:
        scaler = StandardScaler()
        training = scaler.fit_transform(features[training_rows])
        held_out = scaler.transform(features[held_out_rows])
        learnable = can_learn(training, classes[training_rows])
        for name, classifier in QUICK_CLASSIFIERS.items():
            answer = classifier if learnable else nearest_class
            answers[name].append(answer(training, classes[training_rows], held_out))
    return answers


def forest_answers(
    features: Floats, classes: Indices, fold: Fold, trees: int
) -> tuple[Indices, float]:
    """A random forest's answers, and its accuracy on the training recordings out of bag.

    RandomForestClassifier spends longer on cloning and checking such small trees than on growing
    them, and a study grows a hundred thousand.
    """
    training, held_out = fold
    random = np.random.RandomState(SEED)
    # The square root of 40 features is the paper's mtry of 6. Trees need no scaling.
    tree = DecisionTreeClassifier(max_features="sqrt", random_state=random)
    values = np.ascontiguousarray(features, dtype=np.float32)
    votes = np.zeros((len(values), classes.max() + 1), dtype=np.intp)
    for _ in range(trees):
        bag = training[random.randint(len(training), size=len(training))]
        tree.fit(values[bag], classes[bag], check_input=False)
        outside = np.flatnonzero(np.bincount(bag, minlength=len(values)) == 0)
        votes[outside, tree.predict(values[outside], check_input=False)] += 1
    answers = votes.argmax(axis=1)
    judged = training[votes[training].any(axis=1)]
    return answers[held_out], float(
        np.sum(answers[judged] == classes[judged]) / max(len(judged), 1)
    )
