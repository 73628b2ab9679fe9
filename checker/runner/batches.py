"""Applies a function to many small items in batches, so that a failure loses only the item that caused it."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Executor
from itertools import batched, chain
from pathlib import Path
from typing import NamedTuple

from checker.diagnostics import Diagnostic
from checker.runner.scheduler import ProgressListener, ignore_progress
from checker.runner.tasks import Heartbeat, Task
lazy from checker.runner.pool import Pool

_MAX_BATCH_SIZE = 16
_BATCHES_PER_CORE = 8


class ItemFailure(NamedTuple):
    message: str


type BatchRunner[Item, Value] = Callable[[Sequence[Sequence[Item]]], Sequence[list[Value] | ItemFailure]]


def apply_to_batch[Item, Value](
    _: Path | None, function: Callable[[Item], Value], items: Sequence[Item], heartbeat: Heartbeat | None = None
) -> list[Value]:
    values = []
    for index, item in enumerate(items):
        if heartbeat:
            heartbeat(index)
        values.append(function(item))
    return values


def _map_batches[Item, Value](run: BatchRunner[Item, Value], items: Sequence[Item]) -> list[Value | ItemFailure]:
    """Return the value of each of `items`. The items of a batch that fails are run again, one in each batch."""
    batch_size = min(_MAX_BATCH_SIZE, len(items) // (_BATCHES_PER_CORE * (os.process_cpu_count() or 1)) + 1)
    batches = list(batched(range(len(items)), batch_size, strict=False))
    values: dict[int, Value | ItemFailure] = {}
    while batches:
        outcomes = run([[items[index] for index in batch] for batch in batches])
        failed_batches = []
        for batch, outcome in zip(batches, outcomes, strict=True):
            if not isinstance(outcome, ItemFailure):
                values.update(zip(batch, outcome, strict=True))
            elif len(batch) == 1:
                values[batch[0]] = outcome
            else:
                failed_batches.append(batch)
        batches = [(index,) for index in chain.from_iterable(failed_batches)]
    return [values[index] for index in range(len(items))]


def map_on_pool[Item, Value](
    pool: Pool,
    function: Callable[[Item], Value],
    items: Sequence[Item],
    on_progress: ProgressListener = ignore_progress,
) -> list[Value | ItemFailure]:
    """Apply `function`, which must be importable by name, to `items`. The limits of `pool` apply to each item."""

    def run_batches(batches: Sequence[Sequence[Item]]) -> list[list[Value] | ItemFailure]:
        tasks = (Task(f"{__name__}:{apply_to_batch.__name__}", Path("batch"), (function, batch)) for batch in batches)
        outcomes, item_count = {}, 0
        for index, result in pool.run_tasks(dict(enumerate(tasks))):
            outcomes[index] = (
                ItemFailure(result.value.message) if isinstance(result.value, Diagnostic) else result.value
            )
            item_count += len(batches[index])
            on_progress(item_count, sum(map(len, batches)))
        return [outcomes[index] for index in range(len(batches))]

    return _map_batches(run_batches, items)


def map_on_executor[Item, Value](
    executor: Executor, function: Callable[[Item], Value], items: Sequence[Item]
) -> list[Value | ItemFailure]:
    def run_batches(batches: Sequence[Sequence[Item]]) -> list[list[Value] | ItemFailure]:
        try:
            futures = [executor.submit(apply_to_batch, None, function, batch) for batch in batches]
        except BrokenExecutor as broken:  # a process pool accepts no more work once one of its workers has died
            return [ItemFailure(repr(broken))] * len(batches)
        return [ItemFailure(repr(error)) if (error := future.exception()) else future.result() for future in futures]

    return _map_batches(run_batches, items)
