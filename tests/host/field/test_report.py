import re
import tomllib
from datetime import date, datetime, timedelta
from importlib.resources import files

import pytest

from meatnose.commands.terminal import Terminal
from meatnose.field.access import edit_journal
from meatnose.link.status import TRIAL_REASONS
from meatnose.report.office.words import Words
from tests.support.cli import refusal, run, run_json
from tests.support.journal import add_recording, add_test, made_up_status, open_table, store_pull
from tests.support.office_page import OfficePage
from tests.support.report_page import ReportPage

TODAY = (date.today() - date(1970, 1, 1)).days


def noon(day):
    return int(datetime.fromisoformat(f"{day} 12:00").timestamp())


def pull_status(path, **told):
    with edit_journal(path) as editor:
        editor.journal.add_pull(made_up_status(**told))


def test_trials_simulations_models_and_other_words_are_kept_apart(tmp_path):
    kinds = [
        {"model": "m1"},
        {"model": "m2"},
        {"model": "m1", "trial": "age"},
        {"model": "m1", "trial": "status", "simulated": True},
        {"model": "m3", "finds": "SPOILAGE"},
    ]
    for test, kind in enumerate(kinds, start=1):
        add_test(tmp_path, "aa01", test, True, **kind)
    add_test(tmp_path, "aa01", 6, None, model="m4", outcome="decided", predicted="pork")
    add_test(tmp_path, "aa01", 7, None, outcome="stopped", reason="restart")
    page = OfficePage(tmp_path)

    assert {title: figures[:2] for title, figures in page.figures.items()} == {
        "Where pork was found": [2, 2],
        "Where spoilage was found": [1, 1],
        "Pork found on trial": [1, 1],
        "Pork found in simulation": [1, 1],
    }
    assert page.tables["Classes named (regular)"][0][1:] == [["(not given)", 'class "pork"', "1"]]
    models = [[row[1] for row in table[1:]] for table in page.tables["Units"]]
    assert models == [["m1", "m2"], ["m4"], ["m3"], ["m1"], ["m1"]]
    assert (page.json["tests"], page.facts["aa01"]["Tests stopped early"]) == (6, "1")


@pytest.mark.parametrize(
    ("language", "verdict"), [("en", "SPOILAGE FOUND"), ("id", "ADA SPOILAGE")]
)
def test_a_models_own_word_stands_in_place_of_pork_everywhere(tmp_path, language, verdict):
    add_test(tmp_path, "aa01", 1, True, model="m1", finds="SPOILAGE")
    add_test(tmp_path, "aa01", 2, False, model="m1", finds="SPOILAGE")
    assert [row["verdict"] for row in open_table(tmp_path)] == [
        "SPOILAGE FOUND",
        "NO SPOILAGE FOUND",
    ]
    assert "pork" not in run("label", tmp_path, "--test", 2, "--result", "pos").stdout.lower()
    for options in ((), ("--test", 1)):
        text = ReportPage(OfficePage(tmp_path, "--language", language, *options).path).text
        assert verdict in text and not re.search("pork|babi", text, re.IGNORECASE)


def test_since_leaves_out_earlier_tests_and_counts_those_with_no_time(tmp_path):
    for test, time in enumerate((noon("2026-02-28"), noon("2026-03-01"), None), start=1):
        add_test(tmp_path, "aa01", test, True, time=time)
    summary = OfficePage(tmp_path, "--since", "2026-03-01").json
    assert (summary["tests"], summary["undated"], OfficePage(tmp_path).json["tests"]) == (1, 1, 3)


@pytest.mark.parametrize(
    ("step_days", "first", "last", "cell"),
    [(3, "2 Mar 2026", "30 Mar 2026", "1 / 1"), (31, "Earlier", "Dec 2026", "1 / 1")],
)
def test_a_long_time_is_shown_in_weeks_or_months(tmp_path, step_days, first, last, cell):
    for test in range(10):
        day = date(2026, 3, 4) + timedelta(step_days * test)
        add_test(tmp_path, "aa01", test, True, time=noon(day))
    headings, row = OfficePage(tmp_path).tables["Where pork was found"][1]
    assert (headings[1], headings[-1], row[-1]) == (first, last, cell)
    assert sum(int(each.split()[0]) for each in row[1:]) == 10


def test_a_place_is_one_place_in_any_spelling_and_stays_text(pulled):
    place, note = "<img src=x> {word} & `meatnose x`", "</dd><script>alert(1)</script>"
    run_json("name", pulled, "<i>{unit}</i>", "--unit", "aa")
    for test, typed in enumerate((place, place, place.upper()), start=1):
        run_json(
            "label", pulled, "--test", test, "--place", typed, "--seller", note, "--note", note
        )

    for options in ((), ("--test", 3)):
        page = OfficePage(pulled, *options)
        shown = ReportPage(page.path)
        assert not shown.tags & {"img", "script", "i"}
        assert all(each in shown.text.lower() for each in (place, note, "<i>{unit}</i>"))
    assert OfficePage(pulled).json["places"][place]["tests"] == 3


@pytest.mark.parametrize(
    ("told", "when", "duty"),
    [
        ({"trial": "control"}, "urgent", "a control failed"),
        ({"trial": "age", "expires_day": TODAY - 1}, "urgent", "its model expired"),
        ({"state": "fault", "reason": "dead", "channel": 2}, "urgent", "no signal (sensor 3)"),
        ({"model": None}, "urgent", "has no model"),
        ({"log_problem": "full"}, "urgent", "cannot save"),
        ({"expires_day": TODAY}, "soon", f"last day is {date.today()}"),
        ({"tests_left": 150}, "soon", "tests left for its model: 150"),
        ({"trial": "erased"}, "soon", "the unit's log was erased"),
        ({"unused_fault": ["stuck", 0]}, "soon", "stuck (sensor 1)"),
    ],
)
def test_a_unit_that_needs_work_is_named_first(tmp_path, told, when, duty):
    add_test(tmp_path, "aa01", 1, False, model="m1")
    run_json("label", tmp_path, "--test", 1, "--place", "Senen")
    pull_status(tmp_path, expires_day=TODAY + 60, tests_left=1000)
    assert OfficePage(tmp_path).lines["To do today"] == ["Nothing needs doing."]

    pull_status(tmp_path, **told)
    duties = OfficePage(tmp_path).json["to_do"]
    (line,) = duties.pop(when)
    assert line.startswith("aa01") and duty in line and not any(duties.values())


def test_misses_that_chance_cannot_explain_stop_a_unit_until_a_later_check(tmp_path):
    def urgent_after(test, said):
        add_test(tmp_path, "aa01", test, said, model="m1")
        run_json("label", tmp_path, "--test", test, "--result", "positive")
        return " ".join(OfficePage(tmp_path).json["to_do"]["urgent"])

    assert urgent_after(1, True) == ""
    assert "(test 2). Run a control" in urgent_after(2, False)
    assert "missed 2 of 3 samples" in urgent_after(3, False)
    pull_status(tmp_path, model="m2", check_test=3)
    assert "Take it out of use" in OfficePage(tmp_path).json["to_do"]["urgent"][0]
    pull_status(tmp_path, model="m2", check_test=4)
    assert OfficePage(tmp_path).json["to_do"]["urgent"] == []


@pytest.mark.parametrize(
    ("said", "result", "count", "duty"),
    [
        (True, "negative", 2, "raised a false alarm in 2 of 2 tests"),
        (False, "", 10, "none of its 10 NO PORK FOUND verdicts was checked"),
        (None, "", 10, "no answer in 10 of 10 tests. The commonest reason: sensors disagree"),
    ],
)
def test_a_bad_habit_is_named_once_it_is_one(tmp_path, said, result, count, duty):
    for test in range(count):
        if test == count - 1:
            assert OfficePage(tmp_path).json["to_do"]["soon"] == []
        add_test(tmp_path, "aa01", test, said, model="m1", reason="views" * (said is None) or None)
        run_json("label", tmp_path, "--test", test, "--place", "Senen", "--result", result)
    (line,) = OfficePage(tmp_path).json["to_do"]["soon"]
    assert duty in line


def test_a_unit_that_turns_unsure_after_many_good_tests_is_due_a_calibration(tmp_path):
    for test in range(1, 52):
        if test == 51:
            assert OfficePage(tmp_path).json["to_do"]["urgent"] == []
        add_test(tmp_path, "aa01", test, False if test <= 40 else None, model="m1")
    add_test(tmp_path, "aa01", 52, None, model="m1", control="clean", reason="control")
    pull_status(tmp_path, channels=["s1", "s2", "s3"], shifts=[100, -600, 150], control_misses=1)
    duties = OfficePage(tmp_path).json["to_do"]
    (line,) = duties["urgent"]
    assert "unsure in 11 of its last 20" in line and "calibrated" in line and "s2, by -34 %" in line
    assert any("fresh controls" in each for each in duties["soon"])


def test_a_queues_tails_do_not_hide_a_sensor_that_reads_too_low(tmp_path):
    for test, level in enumerate((3400, 4100, 4300), start=1):
        add_test(tmp_path, "aa01", test, False, time=noon(date.today()))
        with edit_journal(tmp_path) as editor:
            (row,) = editor.journal.rows(test=test)
            editor.journal.update(row.model_copy(update={"baseline": {"s1": level}}))
    pull_status(tmp_path, test=3, baseline_counts=[[3500, 7000]])
    assert "clean air read outside the trained range" in ReportPage(OfficePage(tmp_path).path).text


def test_only_three_controls_in_a_row_that_do_not_pass_stop_a_unit(tmp_path):
    for test, passed in enumerate((False, False, True, False, False, False), 1):
        assert test == 1 or OfficePage(tmp_path).json["to_do"]["urgent"] == []
        ending = {"control": "adulterated", "passed": passed, "reason": "control_pair"}
        add_test(tmp_path, "aa01", test, None, model="m1", **ending)
    (line,) = OfficePage(tmp_path).json["to_do"]["urgent"]
    assert "(test 4, 5, 6). Take it out of use" in line


def test_the_record_gives_the_status_on_that_unit_at_that_time(tmp_path):
    add_test(tmp_path, "aa01", 5, False, model="m1")
    for test, evidence in ((4, "trial"), (5, "calibrated"), (90, "validated")):
        pull_status(tmp_path, test=test, model_status="validated", evidence=evidence)
    assert OfficePage(tmp_path, "--test", 5).facts["The test"]["Model's status"] == "calibrated"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--out", "verdicts.csv"), "an .html file"),
        (("--test", 4), "Choose one with --unit"),
        (("--test", 9), "no test 9"),
        (("--unit", "aa"), "need --test"),
        (("--language", "fr"), "--language"),
        (("--since", "01/03/2027"), "--since"),
    ],
)
def test_a_mistake_is_named(pulled, options, cause):
    assert cause in refusal("report", pulled, "--out", pulled / "page.html", *options)
    assert not (pulled / "page.html").exists()


def test_both_languages_have_every_phrase_with_the_same_gaps():
    phrases = tomllib.loads((files("meatnose.report.office") / "words.toml").read_text("utf-8"))
    assert {f"trial_{reason}" for reason in TRIAL_REASONS} <= phrases.keys()
    for each in phrases.values():
        english, indonesian = (set(re.findall(r"{\w+}", each[key].lower())) for key in ("en", "id"))
        assert english == indonesian and "halal" not in str(each).lower()
    assert Words("id")("verdict_False") == "TIDAK TERDETEKSI BABI"


def test_what_awaits_a_result_comes_first_with_the_unsure_samples(pulled):
    add_test(pulled, "aa01", 5, None, reason="margin", control="clean")
    add_test(pulled, "aa01", 6, None, reason="margin")
    add_test(pulled, "aa01", 7, None, reason="margin")
    run_json("label", pulled, "--test", 7, "--result", "negative")
    page = OfficePage(pulled)

    assert next(iter(page.tables)) == "Samples that await a result"
    found, unsure = page.tables["Samples that await a result"]
    assert [row[2] for row in found[1:]] == ["1", "3"]
    assert [(row[2], row[-1]) for row in unsure[1:]] == [("6", "too close to call"), ("4", "")]
    assert [each["test"] for each in page.json["follow_up"]["unsure"]] == [4, 6]
    assert "below" not in run("report", pulled, "--out", page.path).stdout


def test_tables_have_their_own_titles_models_a_date_and_sensors_their_parts(tmp_path):
    add_test(tmp_path, "aa01", 1, True, model="m1", time=noon("2026-03-01"))
    add_test(tmp_path, "aa01", 2, None, model="m2", outcome="fault", reason="dead", channel=0)
    run_json("label", tmp_path, "--test", "1-2", "--place", "Senen", "--seller", "Bu Sri")
    store_pull(tmp_path, "aa01", [3], sensors=["MQ-135"])
    page = OfficePage(tmp_path)

    titles = re.findall("<figcaption>(.*?)</figcaption>", page.path.read_text("utf-8"))
    assert all(titles) and len(set(titles)) == len(titles) > 7
    assert page.facts["aa01"]["Model"] == "m1 (since 2026-03-01)"
    assert "no signal (sensor 1, MQ-135): 1" in page.tables["aa01"][0][2]


def test_the_record_of_a_recorded_test_has_its_label_and_no_verdict(pulled):
    add_recording(pulled, "beef 1", 5, "beef", unit="aa01", test=40, day="Monday")
    page = OfficePage(pulled, "--test", 40)

    assert (page.facts["The test"]["Recorded as"], page.json["test"]["name"]) == ("beef", "beef 1")
    assert "No verdict" in page.lines["Verdict"] and "<img" in page.path.read_text("utf-8")


def test_tests_that_the_folder_lacks_are_named_until_a_merge_brings_them(tmp_path, capsys):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    store_pull(ours, "aa01", [161, 162])
    store_pull(theirs, "aa01", [163, 164])
    for numbers in ([165], [166]):
        store_pull(ours, "aa01", numbers, front_end=Terminal())

    assert capsys.readouterr().err.count("2 (test 163-164)") == 1
    page = OfficePage(ours)
    assert page.facts["aa01"]["Tests not in this folder"] == "163-164"
    assert any("not in this folder: 2" in duty for duty in page.json["to_do"]["soon"])
    run_json("merge", theirs, "--out", ours)
    assert OfficePage(ours).json["units"]["aa01"]["absent"] == 0


def test_the_numbers_of_a_recording_session_are_no_missing_tests(tmp_path):
    store_pull(tmp_path, "aa01", [1])
    for test in (3, 5):
        add_recording(tmp_path, f"beef {test}", test, "beef", unit="aa01", test=test)
    store_pull(tmp_path, "aa01", [7])
    assert OfficePage(tmp_path).json["units"]["aa01"]["absent"] == 0


def test_tests_that_a_full_log_left_unsaved_are_urgent(tmp_path):
    store_pull(tmp_path, "aa01", [1, 2], test=45, verdicts_free=0)
    store_pull(tmp_path, "aa01", [48])
    page = OfficePage(tmp_path)

    assert any("unsaved: 43 (test 3-45)" in duty for duty in page.json["to_do"]["urgent"])
    assert page.json["units"]["aa01"].items() >= {"unsaved": 43, "absent": 2}.items()
