import json
import math
import re
import runpy
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from meatnose.api import TrainOptions
from meatnose.dataset import load_dataset
from meatnose.model import load_model
from meatnose.model.folder import save_model
from meatnose.model.parameters import short_hash
from meatnose.training.fitting.estimators import Candidate, fit_classifier
from meatnose.training.inputs.measurements import load_measurements
from meatnose_codegen.fitted import Classifier, Projection, from_estimator
from tests.support.cli import refusal, run, run_json
from tests.support.synthetic_sets import recording, response, write_dataset

LABELS = sorted(['a"b\\', "*/ '??/", "牛肉1 😀", "{{ 7*7 }}%s"])
CHANNELS = ["MQ-3 */ \\", 'é"']
ESTIMATORS = {
    "lda": lambda: LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.1),
    "linear-svm": lambda: SVC(kernel="linear", decision_function_shape="ovo"),
    "rbf-svm": lambda: SVC(gamma=0.2, decision_function_shape="ovo"),
}
DRIVER = r"""
#include <stdio.h>
#include "classifier.c"
int main(void) {
    double features[MEATNOSE_FEATURE_COUNT], decisions[MEATNOSE_DECISION_COUNT];
    while (fread(features, sizeof features, 1, stdin)) {
        meatnose_decisions(features, decisions);
        for (int i = 0; i < MEATNOSE_DECISION_COUNT; i++) printf("%.17g ", decisions[i]);
        printf("\t%s\n", meatnose_labels[meatnose_predict(features)]);
    }
    return 0;
}
"""


def train(folder, *options, levels=1):
    random = np.random.default_rng(0)
    recordings = [
        recording(
            label,
            response(random, [20 + 20 * index, 60], 48, 0.3) ** levels,
            seconds=48,
            delay_s=12,
        )
        for _ in range(10)
        for index, label in enumerate(LABELS)
    ]
    dataset = write_dataset(folder / "set", CHANNELS, recordings)
    run_json("train", dataset, "--out", folder / "model", "--model", "lda", "--pca", 0, *options)
    return folder / "model"


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    options = ["--baseline", "ratio", "--windows", 2, "--statistics", "mean,maximum,deviation"]
    return train(tmp_path_factory.mktemp("trained"), *options, "--haar-level", 1)


def with_classifier(trained, folder, classifier):
    """The trained model's folder, with a classifier that the test has fitted itself."""
    model = load_model(trained)
    last = model.parameters.checkpoints[-1]
    last = replace(last, classifier=replace(last.classifier, classifier=classifier))
    parameters = model.parameters.model_copy(update={"checkpoints": (last,)})
    labels = tuple(LABELS[: classifier.scores(classifier.projection.mean[None]).size])
    card = model.card.model_copy(
        update={"labels": labels, "identity": short_hash(parameters.as_text())}
    )
    changed = replace(model, path=folder / "model", card=card, parameters=parameters)
    vars(changed)["program"] = model.program
    save_model(changed, "")
    return changed.path


def export(model, language, out):
    result = run("export", model, "--to", language, "--out", out)
    assert result.code == 0, result.stderr
    return out


def answers_of_python(model, folder, features):
    exported = runpy.run_path(export(model, "python", folder / "classifier.py"))
    rows = features.tolist()
    return [*map(exported["predict"], rows)], np.array([*map(exported["decisions"], rows)])


def answers_of_c(model, folder, features, compiler=("cc", "-std=c99")):
    if not shutil.which(compiler[0]):
        pytest.skip(f"{compiler[0]} is not installed")
    export(model, "c", folder / "classifier.c")
    (folder / "driver.c").write_text(DRIVER)
    strict = ["-Wall", "-Wextra", "-pedantic", "-Werror"]
    subprocess.run([*compiler, *strict, "driver.c", "-o", "driver", "-lm"], cwd=folder, check=True)
    output = subprocess.check_output([folder / "driver"], input=features.astype(float).tobytes())
    numbers, labels = zip(*(line.split("\t") for line in output.decode().splitlines()), strict=True)
    return list(labels), np.array([row.split() for row in numbers], float)


@pytest.mark.parametrize("answers_of", [answers_of_python, answers_of_c])
@pytest.mark.parametrize(("classes", "components"), [(2, None), (4, None), (4, 5)])
@pytest.mark.parametrize("kind", ESTIMATORS)
def test_the_export_agrees_with_scikit_learn(
    trained, tmp_path, kind, classes, components, answers_of
):
    random = np.random.default_rng(classes)
    truth = np.arange(400) % classes
    # The classes overlap, so that many votes are close and some are tied.
    features = 8000 + random.uniform(10, 500, 12) * (
        random.normal(size=(400, 12)) + 0.4 * random.normal(size=(classes, 12))[truth]
    )
    scaler, pca, estimator = StandardScaler(), components and PCA(components), ESTIMATORS[kind]()
    pipeline = make_pipeline(scaler, pca, estimator).fit(features[:100], truth[:100])
    projection = Projection(scaler.mean_, scaler.scale_, pca and pca.components_)
    model = with_classifier(trained, tmp_path, from_estimator(projection, estimator))

    labels, decisions = answers_of(model, tmp_path, features)

    assert labels == [LABELS[index] for index in pipeline.predict(features)]
    expected = pipeline.decision_function(features)
    if classes == 2:
        decisions = decisions[:, 1] - decisions[:, 0] if kind == "lda" else -decisions[:, 0]
    elif kind == "lda":
        expected -= expected.mean(axis=1, keepdims=True)
    assert decisions == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("answers_of", [answers_of_python, answers_of_c])
@pytest.mark.parametrize("components", [0, 5])
def test_the_export_agrees_with_qda(trained, tmp_path, components, answers_of):
    random, truth = np.random.default_rng(0), np.arange(100) % 4
    features = 8000 + 100 * random.normal(size=(100, 12)) * (1 + truth[:, None])
    candidate = Candidate(load_model(trained).card.recipe, "qda", 0.5, components=components)
    gaussians = fit_classifier(candidate, features, truth)
    labels, decisions = answers_of(
        with_classifier(trained, tmp_path, gaussians), tmp_path, features
    )
    assert decisions == pytest.approx(gaussians.scores(features), abs=1e-8)
    assert labels == [LABELS[index] for index in decisions.argmax(axis=1)]


def test_the_c_also_compiles_as_the_cpp_of_an_arduino_sketch(trained, tmp_path):
    features = np.random.default_rng(0).uniform(0, 9000, (20, 12))
    labels, _ = answers_of_c(trained, tmp_path, features, ("c++", "-x", "c++", "-std=c++11"))
    best = (
        load_model(trained)
        .parameters.checkpoints[-1]
        .classifier.classifier.scores(features)
        .argmax(axis=1)
    )
    assert labels == [LABELS[index] for index in best]


def features_by_the_header(header, readings):
    """Follows the exported file's instructions, as its reader would."""

    def numbers(pattern):
        return [int(each) for each in re.search(pattern, header).groups()]

    def deviation(window):
        (steps,) = numbers(r"minimum\) / (\d+)")
        step = next(2**power for power in range(16) if 2**power > np.ptp(window) / steps)
        return np.sqrt(np.mean((np.abs(window - window.mean()) // step) ** 2)) // 1 * step

    (frames,), (block,) = numbers(r"Take (\d+) readings"), numbers(r"in blocks of (\d+)")
    first, last = numbers(r"baseline is the mean of rows (\d+) to (\d+)")
    rows = {}
    for name, formula in re.findall(r'# +(".*"): (.*reading\)?)\n', header):
        counts = [
            eval(formula, {"reading": each, "log": math.log})
            for each in readings[:frames, CHANNELS.index(json.loads(name))]
        ]
        medians = [np.median(counts[max(0, i - 2) : max(3, i + 1)]) for i in range(frames)]
        rows[name] = np.reshape(medians, (-1, block)).mean(axis=1)

    (span,), (rank,) = numbers(r"value (\d+) rows? before"), numbers(r"ranks number (\d+)")
    (earliest,), (lead,) = numbers(r"row r from (\d+) on"), numbers(r"onset - (\d+) \+ n")
    movements = [
        np.maximum((rows[name] - np.roll(rows[name], span)) / int(threshold), 0)
        for name, threshold in re.findall(r'# +(".*"): (-?\d+)\n', header)
    ]
    m = np.sort(movements, axis=0)[-rank]
    r = next(r for r in range(earliest, len(m)) if min(m[r], m[r + 1]) > 1)
    places = r + (1 - m[r - 1]) / (m[r] - m[r - 1]) - lead + np.arange(len(m))
    rows = {name: np.interp(places, np.arange(len(m)), each) for name, each in rows.items()}
    correction = re.search(r"The feature is (statistic [^,]*),", header)[1]
    statistics = {"mean": np.mean, "minimum": np.min, "maximum": np.max, "deviation": deviation}
    (unchanged,) = numbers(r"be the feature - (\d+)")
    logarithm = re.search(r"# +(\d+ \+ sign.*)\.\n", header)[1]
    features = []
    for statistic, start, end, name in re.findall(
        r"\]: (\w+) of rows (\d+) to (\d+) of (.*)", header
    ):
        value = statistics[statistic](rows[name][int(start) : int(end) + 1])
        feature = eval(
            correction, {"statistic": value, "baseline": rows[name][first : last + 1].mean()}
        )
        change = feature if statistic == "deviation" else feature - unchanged
        features.append(eval(logarithm, {"c": change, "sign": np.sign, "log2": np.log2}))
    return features


@pytest.mark.parametrize("scale", ["linear", "logarithmic"])
def test_the_header_says_exactly_how_to_compute_the_features(trained, tmp_path, scale):
    model = trained
    if scale == "logarithmic":
        model = train(tmp_path, "--windows", 3, "--statistics", "minimum", levels=6)
    card, dataset = load_model(model).card, load_dataset(model.parent / "set")
    assert card.scale.kind == scale
    measured = load_measurements(dataset, TrainOptions(haar_level=card.haar_level))
    header = export(model, "python", tmp_path / "classifier.py").read_text()

    features = np.array(
        [features_by_the_header(header, dataset.frames(each).gas) for each in dataset.recordings]
    )

    # A rounding can tip a deviation over into its next step.
    errors = np.abs(features - measured.features(card.recipe, measured.schedule.checkpoints[-1]))
    # One count is up to 23 on the logarithm's scale, where 2,048 is a doubling.
    assert np.median(errors) < 3
    assert errors.max() < 46
    labels, _ = answers_of_python(model, tmp_path, features)
    assert labels == [each.label for each in dataset.recordings]
    assert "NO UNSURE CHECKS" in header


def many_vectors(count, inputs):
    random = np.random.default_rng(0)
    projection = Projection(np.zeros(inputs), np.ones(inputs))
    weights, vectors = random.normal(size=(1, count)), random.normal(size=(count, inputs))
    return Classifier(projection, 2, True, weights, np.zeros(1), vectors, (1, count - 1), 0.5)


def test_a_thousand_vectors_do_not_exhaust_the_recursion(trained, tmp_path):
    classifier, features = many_vectors(1100, 2), np.random.default_rng(1).normal(size=(20, 2))
    model = with_classifier(trained, tmp_path, classifier)
    _, decisions = answers_of_python(model, tmp_path, features)
    assert decisions[:, 0] == pytest.approx(classifier.scores(features)[:, 0])


def test_a_model_that_is_too_large_is_refused(trained, tmp_path):
    model = with_classifier(trained, tmp_path, many_vectors(500, 120))
    assert "too large for m2cgen" in refusal(
        "export", model, "--to", "c", "--out", tmp_path / "a.c"
    )
    assert not (tmp_path / "a.c").exists()


def test_an_export_replaces_only_an_export(trained, tmp_path):
    first = export(trained, "c", tmp_path / "a.c").read_bytes()
    assert export(trained, "c", tmp_path / "a.c").read_bytes() == first
    command = ["export", trained, "--to", "python", "--out"]
    assert "would be overwritten" in refusal(*command, trained / "model.py")
    assert "is a folder" in refusal(*command, tmp_path)
    assert "is not a model" in refusal("export", tmp_path, "--to", "c", "--out", tmp_path / "b.c")
    load_model(trained)
