"""Runs the `meatnose` command in a process of its own, and says what it cost."""

import os
import subprocess
import sys
import time
from typing import NamedTuple


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float  # with that of the processes that it started
    peak_mb: float


class Finished(NamedTuple):
    exit_code: int
    output: bytes
    cost: Cost


def run_meatnose(*arguments: object, may_fail: bool = False) -> Finished:
    command = [sys.executable, "-m", "meatnose", *map(str, arguments)]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    exit_code = os.waitstatus_to_exitcode(status)
    if exit_code and not may_fail:
        raise subprocess.CalledProcessError(exit_code, command)
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    cost = Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6)
    return Finished(exit_code, output, cost)
