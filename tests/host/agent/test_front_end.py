"""What a front end other than the terminal is told, and what it leaves behind when it cancels."""

import pytest

from meatnose.agent.day import Day, plan_day
from meatnose.agent.doctor import examine
from meatnose.agent.events import FrameTaken, MeasuringEnded, StateEntered
from meatnose.agent.pull import pull
from meatnose.agent.record import TurnSaved, record
from meatnose.dataset import load_dataset
from meatnose.front_end import Cancelled, FrontEnd
from meatnose.link.connection import connect
from tests.support.bench import FRAMES, bench_at, hurried

DAY = Day("monday", ["beef", "pork"], {}, specimens=1, blanks=0, prompts=True)


class Listener(FrontEnd):
    def __init__(self, cancels=lambda events: False):
        self.events, self._cancels = [], cancels

    def report(self, event):
        self.events.append(event)

    def ask(self, question):
        return ""

    def check_cancelled(self):
        if self._cancels(self.events):
            raise Cancelled


def of_kind(kind, events):
    return [each for each in events if isinstance(each, kind)]


def test_a_cancelled_day_keeps_what_was_finished_and_stops_the_unit(tmp_path, capfd):
    out = tmp_path / "set"
    listener = Listener(lambda events: len(of_kind(FrameTaken, events)) > FRAMES + 3)
    with (
        bench_at(tmp_path) as bench,
        bench.plugged_in() as port,
        connect(port) as unit,
        bench.upon(b" abort ", lambda: None, from_host=True),
    ):
        with pytest.raises(Cancelled):
            record(unit, out, DAY, listener)
        assert len(plan_day(out, unit.status(), DAY).remaining) == 1

    (saved,) = of_kind(TurnSaved, listener.events)
    dataset = load_dataset(out)
    assert [each.name for each in dataset.recordings] == [saved.turn.name]
    told = [each.counts for each in of_kind(FrameTaken, listener.events)[:FRAMES]]
    assert told == dataset.frames(dataset.recordings[0]).gas.tolist()
    assert {"delay", "sample", "purge"} <= {e.state for e in of_kind(StateEntered, listener.events)}
    assert isinstance(listener.events[-1], MeasuringEnded)
    assert capfd.readouterr() == ("", "")


def test_a_cancelled_pull_leaves_the_log_on_the_unit(tmp_path):
    with bench_at(tmp_path) as bench:
        bench.unit.press()
        bench.unit.run(120)
        log = bench.log_files()
        with bench.plugged_in() as port, connect(port) as unit, pytest.raises(Cancelled):
            pull(unit, tmp_path / "set", front_end=Listener(lambda events: True))

        assert log and bench.log_files() == log
    assert not load_dataset(tmp_path / "set").recordings


def test_doctor_reports_its_frames_and_can_be_cancelled(tmp_path):
    listener = Listener(lambda events: len(of_kind(FrameTaken, events)) == 2)
    with bench_at(tmp_path) as bench, hurried(bench.unit) as port, connect(port) as unit:
        with pytest.raises(Cancelled):
            examine(unit, listener)
        assert not examine(unit).problems
