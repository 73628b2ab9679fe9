"""Worker processes with time and memory limits, so that a crash or a hang loses only one task."""

import os
import pickle
import queue
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

lazy import psutil

from checker.diagnostics import Diagnostic, Location
from checker.diagnostics.paths import format_path
from checker.runner.tasks import Task, TaskResult
from checker.settings import Settings

_WORKER_PROGRAM = (
    "import sys; trace, limit, module, *sys.path[:] = sys.argv[1:]\n"
    "from checker.runner.worker import serve_tasks; serve_tasks(trace, float(limit), module)"
)
_POLL_SECONDS = 0.05  # seconds between looks at the clock and at memory
_GRACE_SECONDS = 0.5  # for the worker to write its stack at the time limit
_STARTUP_SECONDS = 120  # seconds for importing the engine, which is not the script's fault
_MIN_CPU_SHARE = 0.03  # processor seconds in a second, below which a worker is taken to be waiting
_RECYCLE_MEGABYTES = 170  # above this size, a worker is replaced between two tasks

Messages = queue.SimpleQueue[tuple["Worker", str, Any]]


class Worker:
    def __init__(self, settings: Settings, trace_path: Path, messages: Messages, preload_module: str) -> None:
        self.trace_path = trace_path
        self.process = subprocess.Popen(
            [
                sys.executable,
                "-P",
                "-c",
                _WORKER_PROGRAM,
                str(trace_path),
                str(settings.timeout),
                preload_module,
                *map(os.path.abspath, sys.path),
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if settings.verbose else subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C reaches the command alone, which then ends each worker's whole group
        )
        self.pid = self.process.pid  # on Windows that is a launcher's, until the worker tells its own
        self.reader = threading.Thread(target=self._relay_messages, args=(messages,), daemon=True)
        self.reader.start()

    def _relay_messages(self, messages: Messages) -> None:
        assert self.process.stdout is not None
        with suppress(Exception), self.process.stdout as response_stream:
            while True:
                kind, content = pickle.load(response_stream)
                messages.put((self, kind, content))
        messages.put((self, "closed", None))

    def assign_task(self, index: int, task: Task) -> None:
        self.task_index, self.task = index, task
        self.line: int | None = None
        self.deadline = time.monotonic() + _STARTUP_SECONDS
        self.cpu_seconds = self.cpu_limit = 0.0
        assert self.process.stdin is not None
        with suppress(OSError):  # a dead worker is noticed when its other pipe closes
            self.process.stdin.write(pickle.dumps(task))
            self.process.stdin.flush()

    def get_resident_megabytes(self) -> float:
        try:
            return float(psutil.Process(self.pid).memory_info().rss) / 2**20
        except psutil.Error:
            return 0

    def has_timed_out(self) -> bool:
        """Return whether the deadline has passed. On a loaded machine, a busy worker may run until it reaches
        `cpu_limit`.
        """
        if time.monotonic() < self.deadline:
            return False
        previous_cpu_seconds = self.cpu_seconds
        with suppress(psutil.Error):
            self.cpu_seconds = sum(psutil.Process(self.pid).cpu_times()[:2])
        self.deadline = time.monotonic() + 1
        return not previous_cpu_seconds + _MIN_CPU_SHARE < self.cpu_seconds < self.cpu_limit

    def kill_process(self) -> None:
        with suppress(OSError):
            if sys.platform == "win32":
                self.process.kill()
            else:
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        assert self.process.stdin is not None
        with suppress(OSError):
            self.process.stdin.close()

    def report_failure(self, message: str) -> TaskResult:
        """Locate `message` at the innermost line of the task's file in the stack dump, or at the last heartbeat."""
        name = re.escape(str(self.task.path).encode("ascii", "backslashreplace"))
        stack = self.trace_path.read_bytes() if self.trace_path.exists() else b""
        match = re.search(rb'File "%b", line (\d+)' % name, stack)
        return TaskResult(
            Diagnostic(Location(format_path(self.task.path), int(match[1]) if match else self.line), message)
        )


class Pool:
    def __init__(self, settings: Settings, preload_module: str = "") -> None:
        """If `preload_module` is given, one worker starts at once and imports it, before there is a task."""
        self.settings, self.preload_module = settings, preload_module
        self.worker_ids = count()
        self.messages: Messages = queue.SimpleQueue()
        self.workers: list[Worker] = []
        self.trace_directory = tempfile.TemporaryDirectory(prefix="checker-", ignore_cleanup_errors=True)
        self.idle_worker = self._start_worker() if preload_module else None

    def __enter__(self) -> Pool:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in filter(None, (self.idle_worker, *self.workers)):
            worker.kill_process()
        self.trace_directory.cleanup()

    def _start_worker(self) -> Worker:
        trace_path = Path(self.trace_directory.name, str(next(self.worker_ids)))
        return Worker(self.settings, trace_path, self.messages, self.preload_module)

    def _terminate_worker(self, worker: Worker) -> None:
        worker.kill_process()
        self.workers.remove(worker)

    def run_tasks(self, tasks: Mapping[int, Task]) -> Iterator[tuple[int, TaskResult]]:
        # The longest files go first, so that no long one is left to run alone at the end.
        pending_tasks = sorted(tasks.items(), key=lambda item: _get_file_size(item[1].path))
        jobs = self.settings.jobs or os.process_cpu_count() or 1
        next_check_time = 0.0
        while pending_tasks or self.workers:
            while pending_tasks and len(self.workers) < jobs:
                self.workers.append(self.idle_worker or self._start_worker())
                self.idle_worker = None
                self.workers[-1].assign_task(*pending_tasks.pop())
            with suppress(queue.Empty):
                worker, kind, content = self.messages.get(timeout=_POLL_SECONDS)
                if worker in self.workers and (result := self._handle_message(worker, kind, content)):
                    index = worker.task_index
                    # A script that failed may have left anything behind, so the next one gets a new process.
                    if pending_tasks and result.is_complete and worker.get_resident_megabytes() < _RECYCLE_MEGABYTES:
                        worker.assign_task(*pending_tasks.pop())
                    else:
                        self._terminate_worker(worker)
                    yield index, result
            if time.monotonic() > next_check_time and self.messages.empty():
                next_check_time = time.monotonic() + _POLL_SECONDS
                for worker in list(self.workers):
                    if message := self._check_resource_limits(worker):
                        self._terminate_worker(worker)
                        yield worker.task_index, worker.report_failure(message)

    def _handle_message(self, worker: Worker, kind: str, content: Any) -> TaskResult | None:
        if kind == "ready":
            worker.pid = content
        elif kind == "heartbeat":
            worker.line, worker.cpu_seconds = content
            worker.cpu_limit = worker.cpu_seconds + self.settings.timeout
            worker.deadline = time.monotonic() + self.settings.timeout + _GRACE_SECONDS
        elif kind == "closed":
            with suppress(subprocess.TimeoutExpired):
                worker.process.wait(_GRACE_SECONDS)
            return worker.report_failure(_format_exit_status(worker.process.returncode))
        return content if kind == "result" else None

    def _check_resource_limits(self, worker: Worker) -> str:
        if worker.has_timed_out():
            return (
                f"Stopped after {self.settings.timeout:g} s without progress. "
                "Look for an endless loop or a huge number here, or increase --timeout."
            )
        if worker.get_resident_megabytes() > self.settings.memory:
            return f"The worker used more than the limit of {self.settings.memory} MB of memory. Increase --memory."
        return ""


def _get_file_size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def _format_exit_status(code: int | None) -> str:
    cause = f"signal {-code}, {signal.strsignal(-code)}" if code and code < 0 else f"exit code {code}"
    return f"The worker process died ({cause}). Run with -v to see what it printed."
