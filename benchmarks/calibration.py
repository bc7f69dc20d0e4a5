"""Calibration on the twin arrays and on simulated units, and the recording plan.

python -m benchmarks.calibration [twin new aged replaced plan]
"""

import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import permutations
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.real_sets import real_data
from meatnose.agent.plan import PLANNED_DAYS, blanks_for, specimens_for_validation
from meatnose.api import Dataset, Recording, TrainOptions, train
from meatnose.dataset import load_dataset
from meatnose.evidence.bounds import PANEL_SPECIMENS
from meatnose.evidence.check import check_faults
from meatnose.evidence.tallies import decided_share, wrong_among
from meatnose.field.shares import known_pork_percent
from meatnose.importing import ImportOptions, import_logs
from meatnose.model.inputs import inputs_for
from meatnose.model.module import Program
from meatnose.model.running import import_source, screen
from meatnose.simulator.individual import Individual
from meatnose.simulator.recordings import simulate_dataset
from meatnose.training.calibration import Roles, assign_roles, transfer
from meatnose.training.evaluation.cross_validation import CrossValidation
from meatnose.training.fitting.fit import Fit
from meatnose.training.inputs.selection import select
from meatnose_firmware.screening.verdict import DECIDED

LABELS = ("beef", "pork25", "pork50", "pork")
OPTIONS = TrainOptions()
SEEDS = range(1001, 1021)
# The sample phase of `flow`. Nothing trains on the purge.
TIMING = (100, 200, 1200, 0)
LATER_DAYS = 5


def calibrated(dataset: Dataset, roles: Roles) -> tuple[Fit, CrossValidation]:
    """What `calibrate` fits and checks, without its evaluation of the source."""
    source = replace(dataset, recordings=tuple(filter(roles.is_source, dataset.recordings)))
    return transfer(dataset, roles, select(source, OPTIONS), OPTIONS)


def twin(folder: Path) -> bool:
    """Every ordered pair of units, and every day of the second as that of the references."""
    units = ("unit1", "unit2", "unit3")
    for unit in units:
        files = sorted(real_data().glob(f"twin/{unit}_*.csv"))
        options = ImportOptions(phases_s=(55, 100, 75), unit=unit)
        import_logs(files, folder / "twin", options)
    dataset = load_dataset(folder / "twin")
    labels, random = (
        sorted({str(each.label) for each in dataset.recordings}),
        np.random.default_rng(1),
    )

    def of(recordings: list[Recording], without: str | None = None) -> Dataset:
        return replace(
            dataset, recordings=tuple(each for each in recordings if each.label != without)
        )

    outcomes, refused = [], []
    for source_unit, unit in permutations(units, 2):
        source, own = (
            [each for each in dataset.recordings if each.unit == name]
            for name in (source_unit, unit)
        )
        for day, stranger in zip(
            sorted({str(each.day) for each in own}), random.permutation(labels), strict=True
        ):
            todays = [each for each in own if each.day == day]
            todays = [todays[index] for index in random.permutation(len(todays))]
            references = [
                each
                for label in labels
                for each in [one for one in todays if one.label == label][:PANEL_SPECIMENS]
            ]
            later = [each for each in own if each.day != day]
            roles = Roles(
                unit, *(frozenset(each.name for each in part) for part in (references, later))
            )
            outcomes += calibrated(of(source + references + later), roles)[1].judged

            parameters = calibrated(of(source + references, without=stranger), roles)[0].parameters
            module = import_source(Program(parameters).source())
            strangers = (
                inputs_for(parameters, dataset, each) for each in later if each.label == stranger
            )
            refused += [screen(module, *each).outcome != DECIDED for each in strangers]
    decided, wrong = (
        sum(each.judgement.is_decided for each in outcomes),
        sum(each.judgement.is_wrong for each in outcomes),
    )
    print(f"{decided} of {len(outcomes)} decided ({decided / len(outcomes):.1%}), {wrong} wrong")
    print(f"A gas that was left out was refused in {np.mean(refused):.1%} of {len(refused)} tests")
    return bool(
        decided >= 0.9 * len(outcomes) and wrong <= 0.01 * decided and np.mean(refused) >= 0.65
    )


def record_the_plan(folder: Path, seed: int) -> Dataset:
    counts = specimens_for_validation({label: known_pork_percent(label) for label in LABELS})
    return simulate_dataset(
        folder,
        LABELS,
        days=PLANNED_DAYS,
        specimens=counts,
        air_blanks=blanks_for(sum(counts.values())),
        timing=TIMING,
        seed=seed,
        unit="first",
        individual=Individual(seed),
    )


def simulated(change: Callable[[Individual], Individual], references: int, folder: Path) -> bool:
    """The first day after the references is the check, and the others try what passed it."""
    passed, after = 0, []
    for seed in SEEDS:
        record_the_plan(folder / str(seed), seed)
        record = partial(
            simulate_dataset,
            folder / str(seed),
            LABELS,
            timing=TIMING,
            seed=seed,
            unit="second",
            individual=change(Individual(seed)),
        )
        record(first_day=PLANNED_DAYS + 1, days=1, specimens=references)
        dataset = record(first_day=PLANNED_DAYS + 2, days=1 + LATER_DAYS, specimens=PANEL_SPECIMENS)
        _, assessment = calibrated(dataset, assign_roles(dataset, "second", None))
        size = PANEL_SPECIMENS * len(LABELS)
        if not any(check_faults(assessment.judged[:size], LABELS)):
            passed += 1
            after += assessment.judged[size:]
    adulterated = [each for each in after if each.judgement.side]
    missed = sum(each.judgement.is_wrong for each in adulterated)
    print(
        f"{passed} of {len(SEEDS)} passed their check. Those then decided "
        f"{decided_share(after):.1%}, missed {missed} of {len(adulterated)} "
        f"and gave {len(wrong_among(after)) - missed} false alarms (simulated)"
    )
    return passed >= 0.8 * len(SEEDS) and missed < 0.01 * len(adulterated)


def plan(folder: Path) -> bool:
    met = 0
    for seed in SEEDS[:10]:
        _, *others = train(record_the_plan(folder / str(seed), seed), folder / "model").card.reasons
        met += not others
        for reason in others:
            print(reason)
    print(f"{met} of 10 meet every condition of validated but their origin (simulated)")
    return met >= 9


BENCHMARKS: dict[str, Callable[[Path], bool]] = {
    "twin": twin,
    "new": partial(simulated, lambda first: Individual(first.number + 1000), 3),
    "aged": partial(simulated, lambda first: first.aged(90), 5),
    "replaced": partial(simulated, lambda first: first.with_new_sensor(first.number % 8), 3),
    "plan": plan,
}


def main() -> None:
    met = True
    for name in sys.argv[1:] or BENCHMARKS:
        print(f"\n== {name}", flush=True)
        with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
            met &= BENCHMARKS[name](Path(folder))
    sys.exit(0 if met else "A target was missed.")


if __name__ == "__main__":
    main()
