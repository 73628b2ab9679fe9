"""Answers each task from the cache, or else from a worker."""

from collections.abc import Callable, Sequence

from checker.runner.tasks import Task, TaskResult
from checker.settings import Settings
lazy from checker.runner.cache import Cache
lazy from checker.runner.pool import Pool

type ProgressListener = Callable[[int, int], None]  # receives the number of completed tasks, and their total


def ignore_progress(completed_count: int, total_count: int) -> None:
    pass


def run_tasks(
    tasks: Sequence[Task], settings: Settings, on_progress: ProgressListener = ignore_progress
) -> list[TaskResult]:
    """Return the result of each of `tasks`, in order. `on_progress` is called only if workers are needed."""
    cache = Cache() if settings.cache else None
    results = {index: result for index, task in enumerate(tasks) if cache and (result := cache.load_result(task))}
    if pending_tasks := {index: task for index, task in enumerate(tasks) if index not in results}:
        on_progress(len(results), len(tasks))
        with Pool(settings) as pool:
            for index, result in pool.run_tasks(pending_tasks):
                if cache:
                    cache.store_result(tasks[index], result)
                results[index] = result
                on_progress(len(results), len(tasks))
        if cache:
            cache.evict_oldest()
    return [results[index] for index in range(len(tasks))]
