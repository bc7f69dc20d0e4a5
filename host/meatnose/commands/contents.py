"""What a data set holds, as `info`, `import` and `record` print it."""

from typing import Any

from meatnose.commands.console import print_json, print_table
from meatnose.dataset import Dataset
from meatnose.dataset.summary import count_contents, summarize


def show_after_adding(dataset: Dataset, as_json: bool) -> None:
    if as_json:
        print_json(summarize(dataset))
    else:
        print_summary(count_contents(dataset))


def print_summary(summary: dict[str, Any]) -> None:
    longest = f"; the longest lasts {summary['duration_s']:g} s" if "duration_s" in summary else ""
    print(f"Recordings: {summary['recordings']:,} ({summary['frames']:,} frames{longest})")
    for key in ("specimens", "days", "unlabelled", "partial", "simulated"):
        if summary[key]:
            print(f"{key.capitalize()}: {summary[key]:,}")
    if summary["labels"]:
        print()
        print_table(("Label", "Recordings"), summary["labels"].items())
    if summary.get("means"):
        print()
        means = summary["means"].items()
        print_table(("Channel", "Mean"), ((channel, f"{mean:.6g}") for channel, mean in means))
