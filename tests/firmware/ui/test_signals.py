import itertools
from types import SimpleNamespace

import pytest

from meatnose_firmware.screening.verdict import Verdict
from meatnose_firmware.ui.result import Result, result_of
from meatnose_firmware.ui.signals import BUZZER, GREEN, RED, STEP_MS, YELLOW, Signals

LIGHTS = RED | YELLOW | GREEN
STATES = {
    "wait": ("warming_up", "settling", "purge", "recovering", "aborted"),
    "reading": ("delay", "sample"),
    "your turn": ("insert", "remove"),
    "ready": ("ready",),
    "warning": ("ready_warning",),
    "blocked": ("blocked",),
    "clean control": ("control_clean",),
    "adulterated control": ("control_adulterated",),
}
MODEL = SimpleNamespace(FINDS=None, LABELS=("beef", "pork25", "pork"))


def decided(adulterated, predicted=1, trial=False, saved=True):
    verdict = Verdict(len(MODEL.LABELS))
    verdict.outcome, verdict.adulterated = "decided", adulterated
    verdict.predicted = predicted
    return result_of(
        1, verdict, MODEL, SimpleNamespace(status="validated", detected_percent=25), trial, saved
    )


RESULTS = {
    "pork": decided(True),
    "no pork": decided(False, 0),
    "no pork on trial": decided(False, 0, trial=True),
    "class": decided(None),
    "unsure": Result(1, "unsure", "margin"),
    "sensor": Result(1, "fault", "dead", 0),
    "bus": Result(1, "fault", "bus", 3),
    "battery": Result(1, "fault", "battery"),
    "model": Result(1, "fault", "mismatch"),
    "firmware": Result(1, "fault", "error"),
    "measured": Result(1, "unsure", "control", control="clean"),
    "passed": Result(1, "unsure", "control", control="adulterated", passed=True),
}


def showing(state, result=None):
    """Signals that have just been given a result, once the state's own sound is over."""
    signals = Signals()
    signals.state(state)
    if result:
        watch(signals)
        signals.result(result)
    return signals


def watch(signals, steps=150, elapsed_ms=STEP_MS):
    return [signals.advance(elapsed_ms) for _ in range(steps)]


def pulses(outputs, bits):
    """How many steps each flash or beep lasts."""
    runs = itertools.groupby(outputs, lambda output: bool(output & bits))
    return tuple(len(list(run)) for is_on, run in runs if is_on)


def test_no_two_meanings_share_a_rhythm_when_colour_is_ignored():
    def rhythm(signals):
        runs = itertools.groupby(bool(output & LIGHTS) for output in watch(signals))
        lengths = [(is_on, len(list(run))) for is_on, run in runs]
        return frozenset(itertools.pairwise(lengths[:-1]))

    rhythms = [rhythm(showing(names[0])) for names in STATES.values()]
    for name in (
        "pork",
        "no pork",
        "no pork on trial",
        "class",
        "unsure",
        "sensor",
        "measured",
        "passed",
    ):
        rhythms.append(rhythm(showing("ready", RESULTS[name])))
    assert len(set(rhythms)) == len(rhythms)


def test_each_kind_of_result_has_a_sound_of_its_own():
    results = [showing("ready", each) for each in list(RESULTS.values())[:6]]
    states = [showing(name) for name in ("ready", "insert", "aborted")]
    sounds = [pulses(watch(signals), BUZZER) for signals in results + states]
    assert all(sounds)
    assert len(set(sounds)) == len(sounds)


@pytest.mark.parametrize("state", sum(STATES.values(), ()))
def test_green_is_only_for_an_all_clear_that_is_no_trial(state):
    assert not pulses(watch(showing(state)), GREEN)
    for name, result in RESULTS.items():
        assert bool(pulses(watch(showing(state, result)), GREEN)) == (name == "no pork")


def test_the_all_clear_is_steady_until_the_next_test():
    signals = showing("ready", RESULTS["no pork"])
    assert {output & LIGHTS for output in watch(signals)} == {GREEN}
    signals.result(None)
    assert not pulses(watch(signals, elapsed_ms=1), GREEN)


@pytest.mark.parametrize(
    ("reason", "channel", "long", "short"),
    [
        ("dead", 0, 1, 1),
        ("noisy", 15, 1, 16),
        ("bus", 3, 2, 0),
        ("battery", None, 3, 0),
        ("no_model", None, 4, 0),
        ("mismatch", None, 4, 0),
        ("lost_frames", None, 5, 0),
        ("error", None, 5, 0),
    ],
)
@pytest.mark.parametrize("elapsed_ms", [STEP_MS, 5000])
def test_flashes_count_out_the_part_at_fault(reason, channel, long, short, elapsed_ms):
    signals = showing("blocked", Result(1, "fault", reason, channel))
    flashes = pulses(watch(signals, 300, elapsed_ms), RED)
    assert flashes[: 2 * (long + short)] == 2 * ((4,) * long + (1,) * short)


def test_flashes_count_out_the_class():
    assert pulses(watch(showing("ready", decided(None, 2))), YELLOW)[:5] == (8, 1, 1, 1, 8)


def test_a_prompt_neither_cuts_a_verdict_short_nor_is_hidden_by_it():
    signals = showing("sample", RESULTS["pork"])
    signals.state("remove")
    outputs = watch(signals, 60)
    assert pulses(outputs, BUZZER) == (3, 3, 3, 3, 1, 1, 1)
    assert pulses(outputs, RED) == (1,) * 20
    assert pulses(outputs, YELLOW) == (1,) * 6


def test_a_verdict_that_turns_out_unsaved_sounds_once_and_keeps_warning():
    result = decided(False, 0, saved=None)
    signals = showing("ready", result)
    assert pulses(watch(signals), BUZZER) == (1,)
    result.saved = False
    outputs = watch(signals)
    assert pulses(outputs, BUZZER) == (10,)
    assert pulses(outputs, YELLOW) and pulses(outputs, GREEN)


def test_the_pace_does_not_depend_on_how_often_the_outputs_are_asked_for():
    assert watch(showing("insert"), 400, STEP_MS // 4)[::4] == watch(showing("insert"), 100)


def test_only_a_class_is_named():
    assert [decided(each).label for each in (True, False, None)] == [None, None, "pork25"]
    assert decided(False, 0).detected_percent == 25
