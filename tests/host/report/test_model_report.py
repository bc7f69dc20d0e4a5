import pytest

from meatnose.api import TrainOptions
from meatnose.dataset import load_dataset
from meatnose.model import load_model
from meatnose.report.model import model_report
from meatnose.report.model.evidence import disturbed_section
from meatnose.report.page import Table, percent
from meatnose.simulator.recordings import simulate_dataset
from meatnose.training.inputs.measurements import load_measurements
from tests.support.cli import run_json
from tests.support.report_page import ReportPage

LABELS = {"beef": "beef", "<b>$10 or $\\mix": "pork10", "_pork": "pork"}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    simulate_dataset(folder / "set", LABELS, channels=3, air_blanks=1, timing=(1000, 10, 30, 10))
    options = ["--clean", "beef", "--model", "lda", "--windows", 2, "--pca", 0]
    return folder, run_json("train", folder / "set", "--out", folder / "model", *options)


def test_the_report_says_first_whether_the_model_is_fit_and_then_shows_the_evidence(trained):
    folder, summary = trained
    page, held_out = ReportPage(folder / "model" / "report.html"), summary["held_out"]

    def plain(text):
        return " ".join(text.replace("`", " ").split())

    in_order = [
        summary["identity"],
        "No. It is simulated",
        *(reason.partition("`")[0] for reason in summary["reasons"]),
        f"{percent(held_out['missed'])} of the samples with pork were missed",
        f"With whole days held out {percent(held_out['accuracy'])}",
        f"(too optimistic) {percent(summary['shuffled_accuracy'])}",
        percent(held_out["miss_bound"]["upper"]),
        "<b>$10 or $\\mix miss 9",  # One of each day's four is its control.
        "Precision",
        "Dotted lines separate the days",
        "▲ ",
        "What each sensor contributes",
        "kB on the unit",
    ]
    rest = page.text
    for words in map(plain, in_order):
        assert words in rest
        rest = rest.partition(words)[2]
    assert {"Errors", "s3", "PCA", "LD2"} <= set(page.plot_text)
    assert not page.links


@pytest.mark.parametrize(("decided", "tone"), [(0, "plain"), (20, "good")])
def test_no_errors_are_good_news_only_if_something_was_decided(trained, decided, tone):
    card = load_model(trained[0] / "model").card
    kind, figures = next(iter(card.disturbed.items()))
    figures = figures.model_copy(update={"decided": decided})
    section = disturbed_section(card.model_copy(update={"disturbed": {kind: figures}}))
    (table,) = (each for each in section.blocks if isinstance(each, Table))
    assert table.rows[0][-1].tone == tone


@pytest.mark.parametrize(
    ("changes", "shown", "absent"),
    [
        (
            {"status": "validated", "reasons": [], "detected_percent": 25},
            ["Yes, for", "detection limit is 25"],
            "--trial",
        ),
        ({"status": "provisional", "clean": (), "units": {}}, ["Not yet", "--trial"], "PORK FOUND"),
    ],
)
def test_the_opening_follows_the_status(trained, changes, shown, absent):
    folder, _ = trained
    card = load_model(folder / "model").card.model_copy(update=changes)
    page = model_report(card, load_measurements(load_dataset(folder / "set"), TrainOptions()), {})
    assert all(words in page for words in shown)
    assert absent not in page
