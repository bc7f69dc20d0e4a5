"""What the office learns of a unit's misses, and tells the unit."""

from tests.support.cli import run, run_json
from tests.support.models import altered, evidence


def test_a_pull_puts_a_unit_that_misses_on_trial_for_every_model(screening, models, tmp_path):
    unit, out = screening.unit, tmp_path / "set"

    def command(*arguments):
        with screening.plugged_in() as port:
            return run_json(*arguments, "--port", port)

    def urgent():
        report = run_json("report", out, "--out", tmp_path / "report.html")
        return " ".join(report["to_do"]["urgent"])

    for _ in range(2):
        unit.run(600)
        assert screening.operator.test("beef")["adulterated"] is False
    screening.operator.wait_until_idle()
    command("pull", "--out", out)
    for test in (1, 2):
        run_json("label", out, "--test", test, "--result", "positive")
    with screening.plugged_in() as port:
        assert "missed 2 of 2 confirmed" in run("pull", "--out", out, "--port", port).stderr

    assert command("flash", "--model", models[1].path, "--trial")["trial"] == "missed"
    assert command("flash", "--rollback")["trial"] == "missed"
    command("pull", "--out", out)
    assert "Take it out of use" in urgent()

    unit.provision(altered(models[0], **evidence(unit.identity, check_test=3)))
    screening.operator.wait_until_idle()
    command("pull", "--out", out)
    with screening.plugged_in() as port:
        assert "OUT OF USE" not in run("pull", "--out", out, "--port", port).stderr
    assert "Take it out of use" not in urgent()


def test_a_label_with_no_share_of_pork_counts_by_the_side_that_the_model_gives_it(
    screening, models, tmp_path
):
    spoilage = altered(models[0], FINDS="SPOILAGE", LABELS=("fresh", "spoiled"))
    screening.unit.provision(spoilage)
    screening.operator.wait_until_idle()
    assert screening.operator.test("beef")["predicted"] == "fresh"
    screening.operator.wait_until_idle()
    with screening.plugged_in() as port:
        run_json("pull", "--out", tmp_path / "set", "--port", port)
    done = run_json("label", tmp_path / "set", "--test", 1, "--label", "spoiled")
    report = run_json("report", tmp_path / "set", "--out", tmp_path / "report.html")
    assert done["field"]["missed"] == report["missed"] == 1
