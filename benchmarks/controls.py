"""How long a model lasts with a control each morning, and what bad controls do to it.

python -m benchmarks.controls [ageing fast idle wrong tainted shelved background twin blends]

The firmware's own judge and control run under CPython, on frames from the sensor model.
"""

import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import combinations, count, permutations, product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.real_sets import real_data
from meatnose.api import Dataset, Frames, Recording, TrainOptions, load_dataset
from meatnose.dataset import edit_dataset
from meatnose.field.shares import known_pork_percent
from meatnose.importing import ImportOptions, import_logs
from meatnose.model.features import haar_traces
from meatnose.model.inputs import Inputs, inputs_for
from meatnose.model.module import Program
from meatnose.model.parameters import Parameters
from meatnose.model.running import import_source, judge_trace, new_adjustment
from meatnose.simulator import samples
from meatnose.simulator.demo import BLANKS_A_DAY, DAYS, MEATS, SPECIMENS_A_DAY
from meatnose.simulator.disturbance import UNDISTURBED, Disturbance
from meatnose.simulator.individual import Factors, Individual
from meatnose.simulator.recordings import simulate_dataset
from meatnose.simulator.sensors import SensorArray
from meatnose.training.fitting.fit import fit
from meatnose.training.fitting.training_set import TrainingSet
from meatnose.training.inputs.measurements import load_measurements
from meatnose_firmware.screening.adjustment import Adjustment
from meatnose_firmware.screening.control import TRIES, Control
from meatnose_firmware.screening.verdict import DECIDED, MEASURED, Verdict

if TYPE_CHECKING:
    from meatnose_firmware.screening.interface import Model as Module

SEEDS = range(1001, 1021)
MARKS = (1, 3, 7, 16, 30, 60, 90)
# What a unit meets on a day whose figures are given, and on any other working day.
PANEL = (*["beef"] * 6, *["pork10"] * 6, "pork25", "pork25", *MEATS[3:], "chicken")
MARKET = ("beef", "beef", "pork10")
# The twin arrays may age as much in 16 days as the simulator's do in 90.
TWIN_PACE = 90 / 16
CONTROL_PICKS = 4

Sample = tuple[str, Disturbance]
SOUND: tuple[Sample, Sample] = (("beef", UNDISTURBED), ("pork10", UNDISTURBED))


class Unit:
    """The rules that a unit keeps between its tests. It counts what it says outside a TRIAL."""

    def __init__(self, module: "Module") -> None:
        self.module, self.adjustment, self.has_failed = module, new_adjustment(module), False

    def morning(self, tries: Iterable[Iterable[Inputs]]) -> bool:
        """The operator tries until a control passes, or the unit has failed."""
        for _, pair in zip(range(0 if self.has_failed else TRIES), tries, strict=False):
            control = Control(self.adjustment)
            for inputs in pair:
                if (verdict := self.judge(inputs, control=control)).reason != MEASURED:
                    break
            if control.conclude(verdict):
                return True
        self.has_failed = True
        return False

    def test(self, inputs: Inputs, adulterated: bool) -> Counter[str]:
        holds = self.adjustment.holds and not self.has_failed
        return tally(self.judge(inputs, adjustment=self.adjustment) if holds else None, adulterated)

    def judge(
        self, inputs: Inputs, adjustment: Adjustment | None = None, control: Control | None = None
    ) -> Verdict:
        (trace,) = haar_traces(inputs.counts[None], self.module.HAAR_LEVEL)
        return judge_trace(self.module, trace, inputs.climate, adjustment, control)


def tally(verdict: Verdict | None, adulterated: bool) -> Counter[str]:
    said = verdict.adulterated if verdict and verdict.outcome == DECIDED else None
    return Counter(
        tests=1,
        adulterated=int(adulterated),
        decided=int(said is not None),
        missed=int(adulterated and said is False),
        false_alarms=int(not adulterated and said is True),
    )


def in_words(total: Counter[str]) -> str:
    return (
        f"{total['decided'] / total['tests']:.1%} of {total['tests']} decided, "
        f"{total['missed']} of {total['adulterated']} missed, {total['false_alarms']} false alarms"
    )


def fitted(dataset: Dataset, options: TrainOptions) -> tuple[Parameters, "Module"]:
    parameters = fit(TrainingSet.of_all(load_measurements(dataset, options)), options).parameters
    return parameters, import_source(Program(parameters).source())


@cache
def demo_module() -> "Module":
    with tempfile.TemporaryDirectory() as folder:
        dataset = simulate_dataset(
            Path(folder), MEATS, days=DAYS, specimens=SPECIMENS_A_DAY, air_blanks=BLANKS_A_DAY
        )
        return fitted(dataset, TrainOptions())[1]


@dataclass(frozen=True)
class AgedTypical(Individual):
    """The demo's array, aged by the random walk of the array of this number."""

    def factors(self, channel_count: int) -> Factors:
        aged, new = super().factors(channel_count), Individual(self.number).factors(channel_count)
        return Factors(*(now / then for now, then in zip(aged, new, strict=True)))


class Day:
    """One day of one simulated array. Its tests are spread over six hours."""

    def __init__(self, seed: int, day: int, pace: float = 1) -> None:
        self._seed, self._day, self._time_s = seed, day, 86400.0 * day
        self._sensors = SensorArray(8, seed, str(day), True, AgedTypical(seed, pace * day))

    def measure(self, name: str, disturbance: Disturbance = UNDISTURBED) -> Inputs:
        sensors, (period_ms, delay, sample, _) = self._sensors, demo_module().TIMING
        times_s = self._time_s + np.arange(delay + sample) * period_ms / 1000
        self._time_s += 900
        sensors.disturb(disturbance)
        clean_air = sensors.counts(times_s[:delay])
        odour = samples.odour(name, str(self._time_s), self._seed)
        sensors.expose(times_s[delay], disturbance.alter(odour))
        counts = np.vstack([clean_air, sensors.counts(times_s[delay:])])
        sensors.clear(times_s[-1], flushed=True)
        temperature, humidity = np.rint(10 * sensors.climate(times_s[:1])[0])
        return Inputs(counts, (int(temperature), int(humidity)))

    def controls(self, pair: Sequence[Sample] = SOUND) -> Iterator[Iterator[Inputs]]:
        return ((self.measure(*each) for each in pair) for _ in count())

    def tests(
        self, names: Sequence[str], disturbance: Disturbance = UNDISTURBED
    ) -> Iterator[tuple[Inputs, bool]]:
        for name in map(str, samples.draw(self._seed, "order", self._day).permutation(names)):
            yield self.measure(name, disturbance), bool(known_pork_percent(name))


def ageing(pace: float = 1, market: Sequence[str] = MARKET) -> bool:
    """`market` is what the unit tests on the days between those of the figures."""
    adjusted, plain = ({day: Counter[str]() for day in MARKS} for _ in range(2))
    between, failed = Counter[str](), Counter[int]()
    for seed in SEEDS:
        unit = Unit(demo_module())
        for number in range(1, MARKS[-1] + 1):
            day = Day(seed, number, pace)
            passed = unit.morning(day.controls())
            if number in MARKS:
                failed[number] += not passed
                for inputs, adulterated in day.tests(PANEL):
                    adjusted[number].update(unit.test(inputs, adulterated))
                    plain[number].update(tally(unit.judge(inputs), adulterated))
            elif passed:
                for test in day.tests(market):
                    between.update(unit.test(*test))
    for number in MARKS:
        print(f"Day {number}: {in_words(adjusted[number])}, {failed[number]} units have failed")
        print(f"  with no control: {in_words(plain[number])}")
    if between:
        print(f"The days between, until a unit failed: {in_words(between)}")
    total = sum(adjusted.values(), between)
    shares = [adjusted[day]["decided"] / adjusted[day]["tests"] for day in (30, 90)]
    is_target = pace == 1 and bool(market)
    meets = shares[0] >= 0.85 and shares[1] >= 0.7
    return not (total["missed"] or total["false_alarms"]) and (meets or not is_target)


def after_a_week(
    pair_on: Callable[[int], Sequence[Sample]], days: int, names: Sequence[str]
) -> Counter[str]:
    """Controls go bad on a unit that has worked, and aged, for a week."""
    total = Counter[str]()
    for seed in SEEDS:
        unit = worked_for_a_week(seed)
        for number in range(1, days + 1):
            day = Day(seed, 7 + number)
            if not unit.morning(day.controls(pair_on(number))):
                # Nothing counts from here on, so the rest need not be simulated.
                for name in list(names) * (days + 1 - number):
                    total.update(tally(None, bool(known_pork_percent(name))))
                break
            total["passed"] += 1
            for test in day.tests(names):
                total.update(unit.test(*test))
    return total


def worked_for_a_week(seed: int) -> Unit:
    unit, done = Unit(demo_module()), _week_of(seed)
    unit.has_failed = done.has_failed
    vars(unit.adjustment).update(vars(done.adjustment), words=done.adjustment.words[:])
    return unit


@cache
def _week_of(seed: int) -> Unit:
    unit = Unit(demo_module())
    for number in range(1, 8):
        day = Day(seed, number)
        unit.morning(day.controls())
        for test in day.tests(MARKET):
            unit.test(*test)
    return unit


def pair_of(clean: str, adulterated: str, **changes: Any) -> tuple[Sample, Sample]:
    return (clean, Disturbance(**changes)), (adulterated, Disturbance(**changes))


def with_more_pork(percent: int) -> Sequence[Sample]:
    return pair_of(f"pork{percent}", f"pork{10 + percent}")


def _always(pair: Sequence[Sample], _day: int) -> Sequence[Sample]:
    return pair


def wrong() -> bool:
    weak, spoilt = Disturbance(strength=0.5), Disturbance(sulphides=1)
    pairs = {
        "swapped": pair_of("pork10", "beef"),
        "clean twice": pair_of("beef", "beef"),
        "adulterated twice": pair_of("pork10", "pork10"),
        "chicken for beef": pair_of("chicken", "pork10"),
        "pork25 for pork10": pair_of("beef", "pork25"),
        "pork5 for pork10": pair_of("beef", "pork5"),
        "pork5 for beef": pair_of("pork5", "pork10"),
        "one empty": pair_of("beef", "air"),
        "both empty": pair_of("air", "air"),
        "one at half strength": (SOUND[0], ("pork10", weak)),
        "both at half strength": pair_of("beef", "pork10", strength=0.5),
        "both at a third": pair_of("beef", "pork10", strength=0.3),
        "one spoilt": (("beef", spoilt), SOUND[1]),
        "both a little spoilt": pair_of("beef", "pork10", sulphides=0.3),
        "both spoilt": pair_of("beef", "pork10", sulphides=1, alcohols=0.5),
        "both in smelly air": pair_of("beef", "pork10", background=0.2),
    }
    errors = 0
    for name, pair in pairs.items():
        total = after_a_week(partial(_always, pair), 1, PANEL)
        print(f"{name}: {total['passed']} of {len(SEEDS)} passed, {in_words(total)}", flush=True)
        errors += total["missed"] + total["false_alarms"]
    return not errors


def tainted() -> bool:
    """The last cases test no clean meat at all, so only adulterated meat shows the truth."""

    def rancid(a_day: float, day: int) -> Sequence[Sample]:
        return pair_of("beef", "pork10", aldehydes=a_day * day)

    mixed, adulterated = ("beef", "beef", "pork10", "pork10", "pork25"), ("pork10", "pork25")
    cases = {
        **{f"{n} % more pork": (partial(_always, with_more_pork(n)), 3, PANEL) for n in (5, 7, 10)},
        "rancid in a week": (partial(rancid, 0.04), 14, mixed),
        "rancid in three weeks": (partial(rancid, 0.012), 30, mixed),
        "the same, and only adulterated meat is tested": (partial(rancid, 0.012), 30, adulterated),
        "the same, and only pork10": (partial(rancid, 0.012), 30, ("pork10",) * 4),
        "rancid in a week, and only adulterated meat": (partial(rancid, 0.04), 14, adulterated),
    }
    met = True
    for name, case in cases.items():
        total = after_a_week(*case)
        print(f"{name}: {in_words(total)}", flush=True)
        met &= total["missed"] <= 0.01 * total["adulterated"]
    return met


def shelved() -> bool:
    """The first controls after a time out of use are tainted. Drift may hide that."""
    met = True
    for number, percent in product((1, 7, 30), (5, 10)):
        total = Counter[str]()
        for seed in SEEDS:
            unit, day = Unit(demo_module()), Day(seed, number)
            unit.morning(day.controls(with_more_pork(percent)))
            for test in day.tests(PANEL):
                total.update(unit.test(*test))
        print(f"{percent} % more pork after {number} days: {in_words(total)}", flush=True)
        met &= total["missed"] <= 0.01 * total["adulterated"]
    return met


def background() -> bool:
    met = True
    for amount in (0.03, 0.06, 0.1, 0.15, 0.2, 0.4):
        adjusted, plain = Counter[str](), Counter[str]()
        for seed in SEEDS:
            unit, day = Unit(demo_module()), Day(seed, 1)
            unit.morning(day.controls())
            for inputs, _ in day.tests(["pork10"] * 15, Disturbance(background=amount)):
                adjusted.update(unit.test(inputs, True))
                plain.update(tally(unit.judge(inputs), True))
        print(f"{amount} of aldehydes: {in_words(adjusted)}\n  with no control: {in_words(plain)}")
        met &= adjusted["missed"] <= 0.01 * adjusted["adulterated"]
    return met


def twin(blended: bool) -> bool:
    """Each unit's first two days train a model for each pair of gases, and the others try it."""
    adjusted, plain, random = Counter[str](), Counter[str](), np.random.default_rng(0)
    for dataset in _twin_sets(blended):
        days = sorted({str(each.day) for each in dataset.recordings})
        known = tuple(each for each in dataset.recordings if each.day in days[:2])
        parameters, module = fitted(replace(dataset, recordings=known), TrainOptions(clean=["0"]))
        inputs = {each: inputs_for(parameters, dataset, each) for each in dataset.recordings}
        assert parameters.controls
        labels = parameters.controls.clean, parameters.controls.adulterated
        for _ in range(CONTROL_PICKS):
            unit = Unit(module)
            for day in days[2:]:
                own = [each for each in dataset.recordings if each.day == day]
                own = [own[index] for index in random.permutation(len(own))]
                unit.morning(_taken_from(own, labels, inputs))
                for each in own:
                    adjusted.update(unit.test(inputs[each], each.label != "0"))
                    plain.update(tally(unit.judge(inputs[each]), each.label != "0"))
    print(f"With controls: {in_words(adjusted)}\nWithout: {in_words(plain)}")
    errors = adjusted["missed"] + adjusted["false_alarms"]
    is_decisive = blended or adjusted["decided"] >= 0.85 * adjusted["tests"]
    return is_decisive and errors <= 0.01 * adjusted["decided"]


def _taken_from(
    day: list[Recording], labels: Sequence[str], inputs: dict[Recording, Inputs]
) -> Iterator[list[Inputs]]:
    """Each try at a control takes its two recordings out of the day's tests."""
    while True:
        pair = [next(each for each in day if each.label == label) for label in labels]
        day[:] = [each for each in day if each not in pair]
        yield [inputs[each] for each in pair]


def _twin_sets(blended: bool) -> Iterator[Dataset]:
    """Each label is the percentage of the second gas's logarithmic response in the first's."""
    for unit in ("unit1", "unit2", "unit3"):
        with tempfile.TemporaryDirectory() as folder:
            files = sorted(real_data().glob(f"twin/{unit}_*.csv"))
            import_logs(files, Path(folder, unit), ImportOptions(phases_s=(55, 100, 75), unit=unit))
            gases = load_dataset(Path(folder, unit))
            names = sorted({str(each.label) for each in gases.recordings})
            for pair in (permutations if blended else combinations)(names, 2):
                with edit_dataset(out := Path(folder, "-".join(pair)), gases.channels) as editor:
                    for each in _blends(gases, pair, (0, 20, 50) if blended else (0, 100)):
                        editor.add(*each)
                yield load_dataset(out)


def _blends(
    gases: Dataset, pair: Sequence[str], percents: Sequence[int]
) -> Iterator[tuple[Recording, Frames]]:
    # A name such as B1_GCO_F010_R2 ends in the concentration and the day.
    by_setting = {(each.label, each.name[-7:]): each for each in gases.recordings}
    for (gas, setting), first in by_setting.items():
        if gas != pair[0] or not (second := by_setting.get((pair[1], setting))):
            continue
        frames, other = gases.frames(first), gases.frames(second)
        ratio = other.gas / other.gas[0] / (frames.gas / frames.gas[0])
        for percent in percents:
            name = f"{setting} {percent}"
            blend = (
                other
                if percent == 100
                else replace(frames, gas=frames.gas * ratio ** (percent / 100))
            )
            yield replace(first, name=name, specimen=name, label=str(percent)), blend


BENCHMARKS: dict[str, Callable[[], bool]] = {
    "ageing": ageing,
    "fast": partial(ageing, pace=TWIN_PACE),
    "idle": partial(ageing, market=()),
    "wrong": wrong,
    "tainted": tainted,
    "shelved": shelved,
    "background": background,
    "twin": partial(twin, blended=False),
    "blends": partial(twin, blended=True),
}


def main() -> None:
    met = True
    for name in sys.argv[1:] or BENCHMARKS:
        print(f"\n== {name}", flush=True)
        with threadpool_limits(1):
            met &= BENCHMARKS[name]()
    sys.exit(0 if met else "A target was missed.")


if __name__ == "__main__":
    main()
