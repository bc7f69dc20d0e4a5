import dataclasses
from array import array

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import multivariate_t
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.svm import SVC

from meatnose import viper
from meatnose.model.features import Recipe
from meatnose.training.fitting.estimators import Candidate, fit_classifier
from meatnose_codegen.emit import emit_module
from meatnose_codegen.fitted import Projection, from_estimator
from meatnose_codegen.quantise import DISTANCE_UNIT, quantise_classifier, quantise_views
from meatnose_codegen.stages import Function
from meatnose_firmware.screening.verdict import SCORE_ZERO
from tests.support.micropython import run_script

ESTIMATORS = {
    "lda": lambda: LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.01),
    "linear-svm": lambda: SVC(kernel="linear", C=1),
    "rbf-svm": lambda: SVC(C=100, gamma=0.05),
}
every_kind = pytest.mark.parametrize("kind", ESTIMATORS)


def overlapping_classes(seed, classes, width, count=400):
    """Features whose spreads differ by a factor of up to a thousand."""
    random = np.random.default_rng(seed)
    labels = np.arange(count) % classes
    standard = random.normal(size=(classes, width))[labels] * 0.7
    standard += random.normal(size=(count, width))
    spread = 10 ** random.uniform(0.5, 3.5, width)
    return np.clip(np.rint(30000 + standard * spread), 0, 65535), labels


def fit(kind, features, labels, components=None):
    projection = Projection(features.mean(axis=0), features.std(axis=0))
    if components:
        pca = PCA(components).fit(projection(features))
        projection = dataclasses.replace(projection, components=pca.components_)
    estimator = ESTIMATORS[kind]().fit(projection(features), labels)
    return estimator, from_estimator(projection, estimator)


def load(source, **casts):
    names = {}
    exec(source, names)
    names.update(casts)
    return names


def integer_scores(module, features, classes):
    stored = array("I", [0] * classes)
    rows = []
    for row in features:
        module["score"](array("H", map(int, row)), stored)
        rows.append([score - SCORE_ZERO for score in stored])
    return np.array(rows)


def extremes(seed, features, weights_of):
    """Rails, corners that line up with the weights' signs, and ordinary rows."""
    random = np.random.default_rng(seed)
    width = features.shape[1]
    corners = np.vstack([weights_of > 0, weights_of < 0, random.random((6, width)) < 0.5])
    return np.vstack([np.zeros(width), np.full(width, 65535), corners * 65535, features[:4]])


class Word(int):
    """An integer that fails as soon as arithmetic on it leaves 32 signed bits."""

    def __new__(cls, value):
        assert -(2**31) <= value < 2**31, f"{value} overflows"
        return super().__new__(cls, value)


for operator in ("add", "sub", "mul", "lshift", "rshift", "and"):
    for name in (f"__{operator}__", f"__r{operator}__"):
        setattr(Word, name, lambda a, b, name=name: Word(getattr(int, name)(a, b)))


def checked_pointer(code):
    class Pointer:
        def __init__(self, buffer):
            self.words = array(code, buffer) if isinstance(buffer, bytes) else buffer

        def __getitem__(self, index):
            assert index >= 0
            return Word(self.words[index])

        def __setitem__(self, index, value):
            assert index >= 0 and 0 <= value < 2**30
            self.words[index] = value

    return Pointer


@every_kind
@pytest.mark.parametrize(("classes", "components"), [(2, None), (7, None), (5, 6)])
def test_integer_labels_are_scikit_learns(kind, classes, components):
    features, labels = overlapping_classes(1, classes, 10, count=700)
    estimator, classifier = fit(kind, features[:200], labels[:200], components)
    function = quantise_classifier(classifier)
    unseen = features[200:]
    scores = integer_scores(load(emit_module({"score": function}, {})), unseen, classes)

    expected = estimator.predict(classifier.projection(unseen))
    assert (classifier.scores(unseen).argmax(axis=1) == expected).all()
    assert (scores.argmax(axis=1) == expected).mean() >= 0.995
    assert np.quantile(np.abs(scores / function.unit - classifier.scores(unseen)), 0.99) < 0.03


@pytest.mark.slow
@every_kind
@given(seed=st.integers(0, 999), classes=st.integers(2, 6), width=st.sampled_from([1, 3, 40]))
def test_no_input_overflows_32_bits(kind, seed, classes, width):
    features, labels = overlapping_classes(seed, classes, width, count=18)
    function = quantise_classifier(fit(kind, features, labels)[1])
    module = load(
        emit_module({"score": function}, {}), ptr16=checked_pointer("H"), ptr32=checked_pointer("I")
    )
    rows = extremes(seed, features, function.stages[1].weights[:1])[::2]
    assert np.abs(integer_scores(module, rows, classes)).max() <= SCORE_ZERO // 2


def test_a_model_at_the_limits_of_classes_and_features_fits():
    features, labels = overlapping_classes(2, 64, 512, count=1280)
    estimator, classifier = fit("lda", features[:640], labels[:640])
    function = quantise_classifier(classifier)
    module = load(emit_module({"score": function}, {}))
    unseen = features[640:660]
    expected = estimator.predict(classifier.projection(unseen))
    assert list(integer_scores(module, unseen, 64).argmax(axis=1)) == list(expected)


@every_kind
def test_export_refuses_a_model_that_could_overflow(kind):
    features, labels = overlapping_classes(3, 3, 200, count=30)
    standardise, affine, *rest = quantise_classifier(fit(kind, features, labels)[1]).stages
    heavy = dataclasses.replace(affine, weights=np.full_like(affine.weights, 2000))
    with pytest.raises(OverflowError, match="weighted sum"):
        emit_module({"score": Function((standardise, heavy, *rest), 1)}, {})


@every_kind
@pytest.mark.parametrize("adapt", [str, viper.as_bytecode], ids=["viper", "bytecode"])
def test_micropython_gives_the_same_scores(kind, adapt, tmp_path):
    features, labels = overlapping_classes(4, 5, 12, count=100)
    function = quantise_classifier(fit(kind, features, labels, 6)[1])
    source = emit_module({"score": function}, {})
    rows = np.vstack([features[:20], extremes(4, features, function.stages[1].weights)]).astype(int)
    expected = integer_scores(load(source), rows, 5).tolist()
    assert scores_of_micropython(adapt, source, rows, 5, tmp_path) == expected


def scores_of_micropython(adapt, source, rows, count, folder):
    (folder / "model.py").write_text(adapt(source))
    script = f"""
import json, micropython, model
from array import array
scores, results = array("I", [0] * {count}), []
for row in {rows.tolist()}:
    row = array("H", row)
    {"micropython.heap_lock()" if adapt is str else ""}
    model.score(row, scores)
    micropython.heap_unlock() if {adapt is str} else None
    results.append([score - {SCORE_ZERO} for score in scores])
print(json.dumps(results))
"""
    return run_script(script, folder)


def distributions_of(seed, classes, channels, width, own=0.5, components=0):
    """Sensors' features are strongly correlated, and so are these."""
    features, labels = overlapping_classes(seed, classes, channels * width, count=20 * classes)
    standard = (features - features.mean(axis=0)) / features.std(axis=0)
    features = np.rint(features + 3 * standard[:, :1] * features.std(axis=0)).clip(0, 65535)
    candidate = Candidate(Recipe("none", ("mean",), width), "qda", own, components=components)
    owned = tuple(tuple(range(n, channels * width, channels)) for n in range(channels))
    fitted = fit_classifier(candidate, features, labels)
    return features, dataclasses.replace(fitted, channels=() if components else owned)


shapes = given(
    seed=st.integers(0, 999),
    classes=st.integers(2, 4),
    channels=st.integers(2, 6),
    width=st.integers(1, 3),
    own=st.sampled_from([0, 0.5]),
)


@pytest.mark.parametrize("freedom", [4, None], ids=["student", "gaussian"])
@shapes
def test_each_view_is_the_marginal_distribution(freedom, seed, classes, channels, width, own):
    features, fitted = distributions_of(seed, classes, channels, width, own)
    fitted = dataclasses.replace(fitted, degrees_of_freedom=freedom)
    (expected, squares), inputs = fitted.view_scores(features[:4]), fitted.projection(features[:4])
    view = np.setdiff1d(range(channels * width), fitted.channels[0])
    covariances = np.broadcast_to(fitted.covariances, (classes, *fitted.covariances.shape[1:]))
    marginals = np.transpose(
        [
            multivariate_t(mean[view], covariance[np.ix_(view, view)], freedom or np.inf).logpdf(
                inputs[:, view]
            )
            for mean, covariance in zip(fitted.means, covariances, strict=True)
        ]
    )
    assert np.ptp(expected[:, 1] - marginals) < 1e-6

    function = quantise_views(fitted)
    module = load(emit_module({"score": function}, {}))
    results = integer_scores(module, features[:4], expected[0].size + classes)
    scores, distances = np.hsplit(results, [-classes])
    assert scores / function.unit == pytest.approx(expected.reshape(4, -1), rel=0.03, abs=0.4)
    assert distances / DISTANCE_UNIT == pytest.approx(squares, rel=0.03, abs=0.4)


def test_far_from_every_class_a_student_t_grows_less_sure():
    features, fitted = distributions_of(0, 2, 4, 1, own=0)
    away = features[0] + np.array([[0], [12]]) * features.std(axis=0) * [1, -1, 1, -1]
    near, far = np.ptp(fitted.scores(away), axis=1)
    assert far < min(near, 1)


@shapes
def test_a_view_never_reads_the_channel_that_it_omits_and_nothing_overflows(
    seed, classes, channels, width, own
):
    features, fitted = distributions_of(seed, classes, channels, width, own)
    source = emit_module({"score": quantise_views(fitted)}, {})
    module = load(source, ptr16=checked_pointer("H"), ptr32=checked_pointer("I"))
    random, channel = np.random.default_rng(seed), seed % channels
    rows = np.repeat([features[0], 65535 * random.integers(0, 2, channels * width)], 2, axis=0)
    rows[::2, channel::channels] = random.choice([0, 20000, 65535], (2, width))
    view = integer_scores(module, rows, classes * (channels + 2)).reshape(4, -1, classes)[
        :, channel + 1
    ]
    assert view[::2].tolist() == view[1::2].tolist()


@pytest.mark.parametrize("components", [0, 5])
def test_qda_gives_the_labels_of_floating_point(components):
    features, fitted = distributions_of(1, 7, 8, 2, components=components)
    scores = integer_scores(
        load(emit_module({"score": quantise_classifier(fitted)}, {})), features, 7
    )
    assert (scores.argmax(axis=1) == fitted.scores(features).argmax(axis=1)).mean() >= 0.99


@pytest.mark.parametrize("adapt", [str, viper.as_bytecode], ids=["viper", "bytecode"])
def test_micropython_gives_the_same_views(adapt, tmp_path):
    features, fitted = distributions_of(4, 3, 4, 2)
    source = emit_module({"score": quantise_views(fitted)}, {})
    rows = np.vstack([features[:20], extremes(4, features, np.eye(8))]).astype(int)
    expected = integer_scores(load(source), rows, 18).tolist()
    assert scores_of_micropython(adapt, source, rows, 18, tmp_path) == expected


def test_labels_stay_text(tmp_path):
    labels = ('"); import os #', "a\nb\\", "daging sapi é 猪 🐖", "'''", "{x}", "\x03")
    features, classes = overlapping_classes(5, 2, 2, count=10)
    function = quantise_classifier(fit("lda", features, classes)[1])
    source = emit_module({"score": function}, {"LABELS": labels})
    (tmp_path / "model.py").write_text(source, encoding="ascii")
    assert load(source)["LABELS"] == labels
    assert run_script("import json, model; print(json.dumps(model.LABELS))", tmp_path) == [*labels]
