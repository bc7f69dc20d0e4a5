"""The whole firmware on the `pico` board, with the demo's model and with one of 16 classes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.pico.bench import CYCLES_PER_MS, Bench, Cost
from benchmarks.pico.figure import Figure
from meatnose.api import train
from meatnose.boards import Board, board_for_model, load_board
from meatnose.boards.chips import CHIPS
from meatnose.model import Model
from meatnose.model.inputs import Climate
from meatnose.simulator.demo import DAYS, SPECIMENS_A_DAY, open_demo
from meatnose.simulator.recordings import simulate_dataset
from tools.emulator.pico import with_esp32_heap
from tools.emulator.repl import Repl
from tools.emulator.unit import Unit, provisioned_flash

# Pork found, an all-clear, and two that run through the checkpoints: a doubt and a strange odour.
_SAMPLES = ("pork", "beef", "pork3", "solvent")
_SIXTEEN_MEATS = ("beef", "chicken", "pork", *(f"pork{share}" for share in range(10, 100, 7)))
_HEAP_BYTES = 150_000
_NOON_S = 1_800_014_400
_HEAP_WATCH = Path(__file__).with_name("on_board") / "heap_watch.py"


@dataclass(frozen=True)
class Specimen:
    frames: list[list[int]]
    climate: Climate


@dataclass(frozen=True)
class Timing:
    lateness_ms: float
    verdict_ms: float


def figures(bench: Bench, scratch: Path) -> Iterator[Figure]:
    with open_demo(scratch / "demo") as demo:
        yield from _with_model(bench, demo.train(demo.record()), scratch / "eight")
    dataset = simulate_dataset(
        scratch / "meats", _SIXTEEN_MEATS, days=DAYS, specimens=SPECIMENS_A_DAY
    )
    yield from _with_model(bench, train(dataset, scratch / "model"), scratch / "sixteen")


def _with_model(bench: Bench, model: Model, scratch: Path) -> Iterator[Figure]:
    module = model.module
    kind = f"{module.KIND} of {len(module.LABELS)} classes"
    yield Figure(f"The whole unit, with {kind}", len(module.CHECKPOINTS), "checkpoints")
    specimens = _specimens(model, scratch / "tests", _SAMPLES)
    board = Board.model_validate(load_board("pico").model_dump() | {"warm_up_s": 0})
    board = board_for_model(board, module.PROTOCOL, module.TIMING)
    flash = provisioned_flash(board, model)
    with Unit(board) as unit:
        if labels := model.card.control_labels:
            pair = _specimens(model, scratch / "control", labels)
            yield _esp32_figure("a control", _control_bytes(unit, with_esp32_heap(flash), pair))
            yield Figure("Heap during a control", _control_bytes(unit, flash, pair), "bytes")
            # The tests below are adjusted by that control, as those of a working day are.
            flash = unit.flash()
        timings = [_time_a_test(unit, flash, specimen) for specimen in specimens]
        lateness_ms = max(timing.lateness_ms for timing in timings)
        yield Figure("Sampling at 10 Hz: furthest from a deadline", lateness_ms, "ms", at_most=2)
        verdict_ms = max(timing.verdict_ms for timing in timings)
        yield Figure("Deciding frame to the verdict on screen", verdict_ms, "ms", at_most=100)
        running_bytes, stopped_bytes = _live_bytes(unit, flash, specimens[0])
        esp32_bytes, _ = _live_bytes(unit, with_esp32_heap(flash), specimens[0])

    bench.install_model(model)
    bench.clear()
    model_bytes = bench.load("model")
    yield Figure("Heap during a test", running_bytes, "bytes", at_most=_HEAP_BYTES)
    yield Figure("  the model", model_bytes, "bytes")
    yield Figure(
        "  the firmware's code, and MicroPython's own", stopped_bytes - model_bytes, "bytes"
    )
    yield Figure("  buffers and state", running_bytes - stopped_bytes, "bytes")
    yield _esp32_figure("a test", esp32_bytes)
    paged = _score_twice(bench, model)
    bench.install({"model.py": model.program.source()})
    bench.clear()
    bench.load("model")
    reading_ms = (paged.cycles - _score_twice(bench, model).cycles) / 2 / CYCLES_PER_MS
    yield Figure("Reading a checkpoint's classifier from flash", reading_ms, "ms")
    yield Figure("  garbage", paged.garbage_bytes, "bytes", at_most=0)


def _specimens(model: Model, folder: Path, samples: Sequence[str]) -> list[Specimen]:
    """One of each, in this order, from a day that the model has not seen."""
    dataset = simulate_dataset(
        folder, samples, days=1, specimens=1, first_day=DAYS + 1, timing=model.module.TIMING
    )
    recordings = sorted(dataset.recordings, key=lambda each: samples.index(each.label))
    inputs = (model.inputs(dataset, each) for each in recordings)
    return [Specimen(counts.tolist(), climate) for counts, climate in inputs]


def _esp32_figure(during: str, live_bytes: int) -> Figure:
    name = f"An ESP32's heap during {during}, without the machine code"
    return Figure(name, live_bytes, "bytes", note=f"of {sum(CHIPS['esp32'].heap_areas):,}")


def _score_twice(bench: Bench, model: Model) -> Cost:
    module = model.module
    bench.repl.run(
        f"features = array('H', [0] * {module.FEATURE_CAPACITY})\n"
        f"scores = array('I', [0] * {len(module.LABELS)})\n"
        "score = model.CHECKPOINTS[-1].classifier.score"
    )
    # In turn, so that the file system's cache never holds what is read.
    return bench.cost(
        "model.CHECKPOINTS[0].classifier.score(features, scores); score(features, scores)"
    )


def _prepare(unit: Unit, specimen: Specimen) -> None:
    # The last test ended long before its recording, which this one replaces.
    unit.play(specimen.frames, cue_pin=unit.board.outputs["pump"])
    unit.set_air(specimen.frames[: unit.board.protocol.timing[1]])
    unit.set_climate(specimen.climate)


def _run_a_test(unit: Unit, specimen: Specimen) -> float:
    """The host watches every frame, and asks for the status about once a second."""
    unit.wait_until_ready()
    # By its clock, a unit knows that its control still holds after a restart.
    unit.request("hello", time=_NOON_S)
    unit.request("watch", on=True)
    earlier_ends = len(unit.events("end"))
    started_ms = unit.start_test(specimen.frames, specimen.climate)

    def ended() -> bool:
        unit.ask("status")
        return len(unit.events("end")) > earlier_ends

    # The odd step takes the requests through every moment between two frames.
    unit.run_until(ended, unit.protocol_ms + 5000, step_ms=1003)
    if unit.events("end")[-1]["fault"] or unit.history.watchdog_resets_ms:
        raise ValueError(f"the test did not run to its end: {unit.events('end')}")
    return started_ms


def _time_a_test(unit: Unit, flash: bytes, specimen: Specimen) -> Timing:
    _prepare(unit, specimen)
    unit.boot(flash)
    started_ms = _run_a_test(unit, specimen)
    if unit.request("status")["control_due"]:
        raise ValueError("the test was not adjusted by the control")
    history = unit.history
    period_ms, delay_frames, *_ = unit.board.protocol.timing

    taken = [event["number"] for event in unit.events("frame") if event["number"] >= 0]
    taken_ms = [ms for ms in history.frames_ms if ms >= started_ms][: len(taken)]
    # The deadlines cannot be seen from outside, so the earliest frame is taken to be on time.
    lateness_ms = np.ptp(np.array(taken_ms) - period_ms * np.array(taken))

    deciding = delay_frames + unit.events("verdict")[0]["elapsed_ms"] // period_ms - 1
    deciding_ms = taken_ms[taken.index(deciding)]
    # The verdict is whole on the screen before its log row is begun.
    logged_ms = next(each.ms for each in history.flash_operations if each.ms > deciding_ms)
    shown_ms = max(screen.ms for screen in history.screens if screen.ms < logged_ms)
    if shown_ms < deciding_ms:
        raise ValueError("the log row came before the screen")
    return Timing(float(lateness_ms), shown_ms - deciding_ms)


def _live_bytes(unit: Unit, flash: bytes, specimen: Specimen) -> tuple[int, int]:
    """The most during a test, and what is left once Ctrl-C has stopped the firmware."""
    _boot_with_heap_watch(unit, flash, specimen)
    _run_a_test(unit, specimen)
    return _stop_heap_watch(unit)


def _control_bytes(unit: Unit, flash: bytes, pair: Sequence[Specimen]) -> int:
    _boot_with_heap_watch(unit, flash, pair[0])
    unit.wait_until_ready()
    unit.request("control")
    _run_a_test(unit, pair[0])
    # The next recording takes its cue from the pump, which first has to stop.
    unit.run_until(lambda: not unit.history.is_high(unit.board.outputs["pump"]), 900_000, 5000)
    _run_a_test(unit, pair[1])
    unit.run_until(lambda: unit.events("control"), 5000)
    if not unit.events("control")[0]["passed"]:
        raise ValueError(f"the control did not pass: {unit.events('control')}")
    return _stop_heap_watch(unit)[0]


def _boot_with_heap_watch(unit: Unit, flash: bytes, specimen: Specimen) -> None:
    _prepare(unit, specimen)
    unit.power_on(flash)
    repl = Repl(unit)
    repl.write_file(_HEAP_WATCH.name, _HEAP_WATCH.read_bytes())
    repl.soft_reset()
    repl.start("import gc, heap_watch; heap_watch.run()")
    unit.next_event("state", within_ms=10_000)


def _stop_heap_watch(unit: Unit) -> tuple[int, int]:
    printed = Repl(unit).run("gc.collect(); print(heap_watch.most_live_bytes, gc.mem_alloc())")
    running_bytes, stopped_bytes = map(int, printed.split())
    if not running_bytes:
        raise ValueError("the probe never looked at the heap")
    return running_bytes, stopped_bytes
