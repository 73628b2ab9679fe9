"""The worker process. It reads pickled tasks from standard input and writes pickled messages to standard output.

The messages are ("ready", process ID), ("heartbeat", (line, CPU seconds)) and ("result", TaskResult).
"""

import faulthandler
import gc
import os
import pickle
import queue
import sys
import threading
import time
from importlib import import_module
from typing import Any, BinaryIO

from checker.runner.exceptions import diagnose_exception
from checker.runner.inputs import record_dependency, record_inputs
from checker.runner.tasks import Task, TaskResult, current_heartbeat


def _redirect_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Return the request and response pipes. Afterwards a script's input is empty, and its output goes to standard
    error.
    """
    request_stream, response_stream = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return request_stream, response_stream


def _receive_tasks(request_stream: BinaryIO, tasks: queue.SimpleQueue[Task]) -> None:
    """Queue each task from `request_stream`, and exit when the parent process closes it."""
    try:
        while True:
            tasks.put(pickle.load(request_stream))
    finally:
        os._exit(0)


def serve_tasks(trace_file: str, timeout: float, preload_module: str) -> None:
    """Run tasks until the parent exits. On a crash, or after `timeout` seconds, the stack is dumped to `trace_file`."""
    request_stream, response_stream = _redirect_standard_streams()
    tasks: queue.SimpleQueue[Task] = queue.SimpleQueue()
    trace = os.open(trace_file, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    faulthandler.enable(trace)
    gc.set_threshold(50_000, 20, 100)  # terms hold no cycles, so frequent collections find nothing

    def send_message(kind: str, content: Any) -> None:
        response_stream.write(pickle.dumps((kind, content)))
        response_stream.flush()

    def send_heartbeat(line: int | None) -> None:
        faulthandler.dump_traceback_later(timeout, file=trace)
        send_message("heartbeat", (line, time.process_time()))

    current_heartbeat.set(send_heartbeat)
    send_message("ready", os.getpid())
    if preload_module:
        import_module(preload_module)
    # Unpickling a task imports modules, so it must not overlap with the import above.
    threading.Thread(target=_receive_tasks, args=(request_stream, tasks), daemon=True).start()
    while True:
        task = tasks.get()
        working_directory, environment = os.getcwd(), dict(os.environ)
        sys.stdout = sys.stderr = open(2, "w", 1, "utf-8", "backslashreplace", closefd=False)  # noqa: SIM115
        module, _, name = task.function.partition(":")
        with record_inputs() as inputs:
            try:
                function = getattr(import_module(module), name)
                send_heartbeat(None)
                record_dependency(task.path)
                value = function(task.path, *task.arguments, send_heartbeat)
            except BaseException as error:
                value = diagnose_exception(error, task.path)
        faulthandler.cancel_dump_traceback_later()
        os.chdir(working_directory)
        if os.environ != environment:
            os.environ.clear()
            os.environ.update(environment)
        send_message("result", TaskResult(value, inputs))
