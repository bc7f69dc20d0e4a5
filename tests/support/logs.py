"""One made-up recording, and ways to save and import it."""

import csv
import io
from pathlib import Path

import numpy as np
import openpyxl

from meatnose.dataset import load_dataset
from tests.support.cli import refusal, run

LOG_FORMS = Path(__file__).parents[1] / "host" / "importing" / "log-forms"
HEADER, *ROWS = csv.reader((LOG_FORMS / "clean.csv").read_text().splitlines())
CLEAN = np.array(ROWS, dtype=float)
TIME, GAS, CLIMATE = CLEAN[:, 0], CLEAN[:, 1:4], CLEAN[:, 4:]


def log(template, *above, first=0, last=20, shift=0):
    """Lines in a template's form. `shift` raises the gas values, which makes another recording."""
    lines = list(above)
    for t, (a, b, c), (temp, rh) in zip(range(20), GAS.astype(int) + shift, CLIMATE, strict=True):
        if first <= t < last:
            names = {"t": t, "a": a, "b": b, "c": c, "temp": temp, "rh": rh}
            lines.append(template(**names) if callable(template) else template.format(**names))
    return "".join(line + "\n" for line in lines)


def plain(**how):
    return log("{t},{a},{b},{c}", "time_s,MQ2,MQ4,MQ135", **how)


def workbook_of(rows):
    """Streamed, so that the sheet does not state its size."""
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(file)
    return file.getvalue()


def save(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def import_into(folder, *arguments):
    """The data set, and what was printed."""
    result = run("import", *arguments, "--out", folder / "set")
    assert result.code == 0, result.stderr
    return load_dataset(folder / "set"), result.stdout


def import_text(folder, text, *options):
    return import_into(folder, save(folder / "log.csv", text), *options)


def refuse_text(folder, text, *options):
    message = refusal("import", save(folder / "log.csv", text), *options, "--out", folder / "set")
    assert not (folder / "set").exists()
    return message


def only_frames(dataset):
    (recording,) = dataset.recordings
    return dataset.frames(recording)


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
    return {path: path.read_bytes() for path in files}
