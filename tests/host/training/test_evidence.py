"""Evidence belongs to one unit, and neither a few recordings nor a clock lifts a trial."""

import shutil
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from meatnose import api
from meatnose.api import TrainOptions, load_model, train
from meatnose.dataset import edit_dataset, load_dataset
from meatnose.field.access import edit_journal
from meatnose.simulator.individual import Individual
from meatnose.simulator.recordings import simulate_dataset
from meatnose.training.inputs.measurements import load_measurements
from meatnose_firmware.condition.trial import trial_reason
from tests.support.cli import refusal, run, run_json
from tests.support.journal import add_test, open_table, save_table
from tests.support.report_page import ReportPage
from tests.support.training import rewritten, sliced

# The rules themselves are tested on plain data, in tests/host/evidence.
pytestmark = pytest.mark.slow

LABELS = ("beef", "pork50", "pork")
HOW = {
    "timing": (1000, 12, 12, 0),
    "channels": 4,
    "seed": 2,
    "first_morning": datetime.now(UTC) - timedelta(days=20),
}
QDA = ("--model", "qda")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """Enough to validate on unit aa, in the first four of the last twenty days."""
    folder = tmp_path_factory.mktemp("source") / "set"
    return simulate_dataset(folder, LABELS, days=4, specimens=10, unit="aa", **HOW).path


class Lab:
    def __init__(self, source, folder):
        self.path, self.out = shutil.copytree(source, folder / "set"), folder / "model"

    def record(self, unit, day, labels=LABELS, **how):
        individual = Individual(0 if unit == "aa" else 7)
        how = {"days": 1, "specimens": 3, "individual": individual, **HOW, **how}
        simulate_dataset(self.path, labels, unit=unit, first_day=day, **how)

    def edit(self, changes=lambda _: {}):
        """The recordings also lose their mark as simulated."""
        with edit_dataset(self.path) as editor:
            for each in editor.dataset.recordings:
                editor.update(replace(each, simulated=False, **changes(each)))

    def train(self, *options, command="train"):
        self.edit()
        return run_json(command, self.path, "--out", self.out, *QDA, *options)

    def calibrate(self, *options):
        return self.train("--unit", "bb", *options, command="calibrate")

    def trial_on(self, unit, test):
        today = (datetime.now(UTC) - datetime.fromtimestamp(0, UTC)).days
        return trial_reason(load_model(self.out).module, unit, today, test)

    @property
    def report(self):
        return ReportPage(self.out / "report.html").text


@pytest.fixture
def lab(source, tmp_path):
    return Lab(source, tmp_path)


def life_from(day):
    return (HOW["first_morning"] + timedelta(days=day - 1 + 90)).date().isoformat()


def two_years_older(one):
    return {"recorded_at": one.recorded_at - timedelta(days=730)} if one.day < "day5" else {}


def test_six_recordings_do_not_validate_a_second_unit(lab):
    lab.record("bb", 5, ("beef", "pork"), days=3, specimens=1, individual=Individual(0))
    units = lab.train()["units"]
    assert [(unit, each["status"]) for unit, each in units.items()] == [
        ("aa", "validated"),
        ("bb", "trial"),
    ]
    assert units["aa"]["expires"] == life_from(4)
    assert [lab.trial_on(unit, 121) for unit in ("aa", "bb", "cc")] == [None, "status", "unit"]
    assert all(
        words in lab.report for words in ("Why verdicts on bb say TRIAL", life_from(4), "°C")
    )


def test_two_recordings_do_not_renew_an_old_model_and_a_panel_does(lab):
    lab.record("aa", 5, ("beef", "pork"), specimens=1)
    lab.edit(two_years_older)
    result = lab.train()
    assert (result["status"], lab.trial_on("aa", 200)) == ("provisional", "age")
    assert "It has expired" in lab.report

    lab.record("aa", 6)
    assert lab.train()["units"]["aa"]["expires"] == life_from(6)
    assert lab.trial_on("aa", 200) is None


def test_a_time_that_has_not_come_renews_nothing(lab):
    lab.record("aa", 3400)
    result = lab.train()
    assert result["units"]["aa"]["expires"] == life_from(4)
    assert "has not come yet" in " ".join(result["warnings"])


def test_the_report_names_the_day_that_failed(lab):
    lab.record("aa", 5, {"beef": "solvent", "pork": "solvent"}, specimens=2)
    days = lab.train()["units"]["aa"]["days"]
    assert [each["day"] for each in days if not each["passed"]] == ["day5"]
    assert "4 0 0 failed" in lab.report


def test_a_unit_and_a_first_day_choose_the_recordings(lab):
    lab.record("bb", 5)
    lab.train("--unit", "aa", "--since", "day3")
    card = load_model(lab.out).card
    assert (card.recordings, list(card.units)) == (60, ["aa"])
    assert "neither a date" in refusal("train", lab.path, "--out", lab.out, "--since", "friday")
    assert "no unit 'cc'" in refusal("train", lab.path, "--out", lab.out, "--unit", "cc")


def test_a_model_with_no_clean_labels_is_validated_and_another_word_replaces_pork(lab):
    names = {"beef": "fresh", "pork50": "stale", "pork": "spoiled"}
    lab.edit(lambda one: {"label": names[one.label], "pork_percent": None})
    assert lab.train()["status"] == "validated"

    command = ("train", lab.path, "--out", lab.out, *QDA, "--clean", "fresh", "--finds")
    printed = " ".join(run(*command, "spoilage").stdout.split())
    assert "SPOILAGE FOUND for spoiled, stale NO SPOILAGE FOUND for fresh" in printed
    assert "PORK" not in run("predict", lab.out, lab.path).stdout
    for word in ("halal", "nonhalal", "no", "safe", "porkfree", "two words", "x'); import os"):
        assert "must be one word" in refusal(*command, word)


def test_a_short_test_is_judged_but_is_no_evidence_and_nothing_after_its_verdict_trains(
    lab, tmp_path
):
    def as_tests(after):
        def change(one, frames):
            if one.day != "day4":
                return one, frames
            frames = sliced(frames, slice(5, None))
            frames = replace(frames, time_s=frames.time_s - 5, gas=frames.gas.copy())
            frames.gas[14:] = after
            return replace(one, purpose="field", delay_s=7, sample_s=7), frames

        return rewritten(load_dataset(lab.path), tmp_path / str(after), change).path

    one, other = (run_json("train", as_tests(each), "--out", lab.out, *QDA) for each in (100, 9000))
    assert one["identity"] == other["identity"]
    assert one["identity"] != lab.train("--since", "day1")["identity"]
    assert sum(each["decided"] for each in one["held_out"]["labels"]) >= 90
    assert [each["day"] for each in one["units"]["aa"]["days"]] == ["day1", "day2", "day3"]


@pytest.mark.parametrize(
    "spoil",
    [lambda n: n % 3, lambda n: 7000, lambda n: 20_000, lambda n: 7000 + 900 * (n % 4 // 2)],
    ids=["dead", "stuck", "saturated", "noisy"],
)
def test_what_a_broken_sensor_read_is_never_learnt(lab, tmp_path, spoil):
    def change(one, frames):
        gas = frames.gas.copy()
        if one.day == "day4":
            gas[:, 2] = [spoil(n) for n in range(len(gas))]
        return one, replace(frames, gas=gas)

    dataset = rewritten(load_dataset(lab.path), tmp_path / "broken", change)
    of_all = load_measurements(dataset, TrainOptions())
    assert {each.day for each in of_all.recordings} == {"day1", "day2", "day3"}
    assert "s3 was broken: 30. To use them" in of_all.selection.left_out[0]
    assert (
        len(load_measurements(dataset, TrainOptions(sensors=["s1", "s2", "s4"])).recordings) == 120
    )
    for command in ("train", "calibrate"):
        options = ("--out", lab.out, "--unit", "aa", "--since", "day4")
        assert "--sensors s1,s2,s4" in refusal(command, dataset.path, *options)


def test_a_second_unit_is_calibrated_once_it_passes_a_check(lab):
    lab.record("bb", 5)
    unchecked = lab.calibrate()
    assert (unchecked["references"], unchecked["check"]) == (9, None)
    assert "check lacks fresh specimens" in unchecked["units"]["bb"]["reasons"][0]
    assert lab.trial_on("bb", 10) == "status"

    lab.record("bb", 6)
    checked = lab.calibrate()
    assert checked["identity"] == unchecked["identity"]
    assert checked["check"].items() >= {"specimens": 9, "wrong": 0, "passed": True}.items()
    evidence = checked["units"]["bb"]
    assert (evidence["status"], evidence["expires"]) == ("calibrated", life_from(6))
    assert evidence["detected_percent"] is None
    assert [lab.trial_on(unit, 19) for unit in ("bb", "aa")] == [None, "unit"]
    assert "It is calibrated" in lab.report


def test_a_failed_check_leaves_a_trial(lab):
    lab.record("bb", 5)
    lab.record("bb", 6, {"beef": "beef", "pork50": "beef", "pork": "pork"})
    result = lab.calibrate()
    assert (result["check"]["passed"], result["units"]["bb"]["status"]) == (False, "trial")
    assert "wrong verdicts for 'pork50'. Check the sensors" in result["reasons"][0]


def test_a_source_that_validates_nothing_calibrates_nothing(lab):
    lab.record("bb", 5, days=2)
    lab.edit(lambda one: {"specimen": None} if one.unit == "aa" else {})
    result = lab.calibrate()
    assert (result["check"]["passed"], result["units"]["bb"]["status"]) == (True, "trial")


def test_a_panel_that_lacks_a_label_and_a_set_with_no_source_are_refused(lab):
    lab.record("bb", 5, ("beef", "pork"))
    command = ("calibrate", lab.path, "--out", lab.out, "--unit")
    assert "name the unit to calibrate with --unit" in refusal(*command[:-1])
    assert "hold 0 of 'pork50'" in refusal(*command, "bb")
    shutil.rmtree(lab.path)
    lab.record("aa", 1)
    assert "nothing to calibrate from" in refusal(*command, "aa")
    assert not lab.out.exists()


def confirm(lab, unit, tests, day, said, **entries):
    """Pulled verdicts of that day, with what people then typed."""
    time = round((HOW["first_morning"] + timedelta(days=day - 1)).timestamp())
    for test in tests:
        add_test(lab.path, unit, test, said, time=time, model="m1")
    rows = open_table(lab.path)
    typed = [row | entries if int(row["test"]) in tests else row for row in rows]
    save_table(lab.path, typed)


def office(lab):
    return run_json("report", lab.path, "--out", lab.out.parent / "office.html")


def test_a_unit_that_has_failed_stays_on_trial_whatever_is_trained(lab):
    confirm(lab, "aa", range(121, 129), 5, said=False, result="positive")
    confirm(lab, "aa", [129], 5, said=True, result="negative")
    confirm(lab, "aa", [130], 5, said=False, label="beef")
    for options in ((), ("--model", "lda", "--windows", 1, "--statistics", "mean")):
        evidence = lab.train(*options)["units"]["aa"]
        assert evidence["status"] == "trial"
        assert "missed 8 of 8 confirmed" in evidence["reasons"][0]
    report = office(lab)
    assert "Take it out of use" in " ".join(report["to_do"]["urgent"])
    for count, expected in {"confirmed": 10, "missed": 8, "false_alarms": 1}.items():
        assert evidence["field"][count] == report["units"]["aa"][count] == expected

    recalibrated = lab.train("--unit", "aa", "--since", "day3", command="calibrate")
    assert "missed 8 of 8 confirmed" in recalibrated["reasons"][0]
    lab.record("bb", 6, days=2)
    message = refusal("calibrate", lab.path, "--out", lab.out, *QDA, "--unit", "bb")
    assert "unit aa cannot be the source" in message

    lab.record("aa", 9, {"beef": "solvent", "pork50": "solvent", "pork": "solvent"})
    assert lab.train("--unit", "aa")["units"]["aa"]["status"] == "trial"
    lab.record("aa", 10)
    assert lab.train("--unit", "aa")["units"]["aa"]["status"] == "validated"


def test_confirmed_findings_validate_nothing(lab):
    lab.edit(lambda one: {"specimen": one.day + one.label} if one.label != "beef" else {})
    before = lab.train()
    confirm(lab, "aa", range(121, 201), 5, said=True, result="positive")
    after = lab.train()
    assert (before["status"], after["reasons"]) == ("provisional", before["reasons"])


def test_python_and_the_command_load_the_same_data(lab):
    lab.edit(lambda one: {"label": None, "purpose": "field"} if one.test == 120 else {})
    name = load_dataset(lab.path).recordings[-1].name
    add_test(lab.path, "aa", 120, True, elapsed_ms=6000)
    with edit_journal(lab.path) as editor:
        (row,) = editor.journal.rows()
        editor.journal.update(row.model_copy(update={"recording": name}))
    save_table(lab.path, [row | {"label": "pork"} for row in open_table(lab.path)])
    copy = shutil.copytree(lab.path, lab.path.parent / "copy")

    model = train(api.load_dataset(copy), copy / "model", TrainOptions(kind="qda"))
    assert model.card.identity == lab.train()["identity"]
    assert "no label yet" not in " ".join(model.card.left_out)
    assert run_json("predict", lab.out, lab.path)[-1]["label"] == "pork"


def test_a_label_that_only_field_tests_have_is_said_not_to_train(lab):
    brief = {"label": None, "pork_percent": None, "purpose": "field", "sample_s": 7}
    lab.edit(lambda one: brief if one.test > 115 else {})
    for test in range(116, 121):
        printed = run("label", lab.path, "--test", test, "--label", "goat").stdout
    assert "goat needs 4 more whole recordings" in printed
    assert "'goat' has 5" in " ".join(lab.train()["left_out"])
