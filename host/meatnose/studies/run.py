"""Running a study from a data set to a folder of results."""

from pathlib import Path
from typing import Any

from meatnose.dataset import Dataset
from meatnose.front_end import SILENT, FrontEnd
from meatnose.studies.fitting import cores
from meatnose.studies.floss.report import floss_findings
from meatnose.studies.floss.study import Effort, run_floss
from meatnose.studies.oens.report import oens_findings
from meatnose.studies.oens.study import run_oens
from meatnose.studies.output import write_findings
from meatnose.studies.signals import load_signals


def study_oens(
    dataset: Dataset, out: Path, jobs: int | None = None, front_end: FrontEnd = SILENT
) -> dict[str, Any]:
    signals = load_signals(dataset, with_climate=True)
    out.mkdir(parents=True, exist_ok=True)  # a bad path must fail before the minutes of work
    with cores(jobs):
        study = run_oens(signals, front_end)
        return write_findings("oens", signals, oens_findings(study), out, front_end)


def study_floss(
    dataset: Dataset,
    out: Path,
    effort: Effort,
    jobs: int | None = None,
    front_end: FrontEnd = SILENT,
) -> dict[str, Any]:
    signals = load_signals(dataset, with_climate=False)
    out.mkdir(parents=True, exist_ok=True)
    with cores(jobs):
        study = run_floss(signals, effort, front_end)
        return write_findings("floss", signals, floss_findings(study), out, front_end)
