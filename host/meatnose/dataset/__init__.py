"""Data sets: folders of plain CSV, described in docs/data-sets.md."""

from meatnose.dataset.editor import DatasetEditor, edit_dataset
from meatnose.dataset.recording import AIR, Frames, Recording
from meatnose.dataset.store import Dataset, is_dataset, load_dataset
from meatnose.dataset.summary import summarize

__all__ = [
    "AIR",
    "Dataset",
    "DatasetEditor",
    "Frames",
    "Recording",
    "edit_dataset",
    "is_dataset",
    "load_dataset",
    "summarize",
]
