"""The wall time and peak memory of a Python process."""

import os
import statistics
import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import psutil

ROOT = Path(__file__).parent.parent
_POLL_SECONDS = 0.1


class Measurement(NamedTuple):
    seconds: float
    main_megabytes: float  # the peak resident size of the process itself
    worker_megabytes: float  # that of its largest child


def _measure_once(arguments: tuple[str, ...], directory: Path, checkout: Path) -> Measurement:
    start = time.perf_counter()
    process = psutil.Popen(
        [sys.executable, *arguments],
        cwd=directory,
        env=os.environ | {"PYTHONPATH": str(checkout.absolute())},
        stdout=subprocess.DEVNULL,
    )
    finished, peak_bytes = threading.Event(), {process.pid: 0}

    def poll_memory() -> None:
        while not finished.wait(_POLL_SECONDS):
            with suppress(psutil.Error):
                for member in (process, *process.children()):
                    peak_bytes[member.pid] = max(peak_bytes.get(member.pid, 0), member.memory_info().rss)

    poller = threading.Thread(target=poll_memory, daemon=True)
    poller.start()
    _, status = os.waitpid(process.pid, 0)
    seconds = time.perf_counter() - start
    finished.set()
    poller.join()
    if exit_code := os.waitstatus_to_exitcode(status):
        raise SystemExit(f"python {' '.join(arguments)} exited with {exit_code}")
    return Measurement(seconds, peak_bytes.pop(process.pid) / 2**20, max(peak_bytes.values(), default=0) / 2**20)


def measure_command(
    *arguments: str, directory: Path = ROOT, checkout: Path = ROOT, repetitions: int = 1
) -> Measurement:
    """Run Python with `arguments` and the package of `checkout`. Return the median time and the sampled peak sizes."""
    seconds, main, worker = zip(
        *(_measure_once(arguments, directory, checkout) for _ in range(repetitions)), strict=True
    )
    return Measurement(statistics.median(seconds), max(main), max(worker))


@cache
def measure_sympy_import() -> float:
    """Return the seconds of `python -c "import sympy"`, the unit that makes machines comparable."""
    return measure_command("-c", "import sympy", repetitions=9).seconds


def format_memory(measurement: Measurement) -> str:
    """Return two table cells. A cell is empty if the process ended before the first sample, or had no worker."""
    sizes = (measurement.main_megabytes, measurement.worker_megabytes)
    return " | ".join(f"{size:.0f}" if size else "" for size in sizes)
