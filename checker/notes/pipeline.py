"""Checks documents incrementally, for the command and the language server.

This process reads and binds each document, and workers check its steps. The cache has three levels: a document's
record, which is valid while no file that it read has changed; each checked section, under a digest of its blocks and of
those that it may use; and the outcome of each step, under the key of its job.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from checker.diagnostics import Diagnostic, Location
from checker.diagnostics.paths import format_path
from checker.notes.records import NotesRecord
from checker.runner.cache import Cache
from checker.runner.inputs import Inputs, record_dependency, record_inputs
from checker.runner.scheduler import ProgressListener, ignore_progress
from checker.runner.tasks import Task, TaskResult
from checker.settings import Settings
lazy from checker.notes.binding.outline import outline_sections
lazy from checker.notes.checking import SectionPlan, join_sections, plan_section, run_job
lazy from checker.notes.checks.assembly import CheckedSection, resolve_section
lazy from checker.notes.checks.jobs import StepJob
lazy from checker.notes.checks.outcomes import StepOutcome
lazy from checker.notes.codes import StepCode
lazy from checker.notes.documents import DocumentError, read_document
lazy from checker.notes.documents.blocks import Document
lazy from checker.notes.documents.latex_root import is_root_document
lazy from checker.notes.documents.project import Project
lazy from checker.notes.frontend import create_binder
lazy from checker.notes.incremental import CachedSection, SectionIdentity, identify_sections, move_section
lazy from checker.runner.batches import ItemFailure, map_on_pool
lazy from checker.runner.exceptions import diagnose_exception
lazy from checker.runner.pool import Pool

type _Outcomes = Mapping[bytes, StepOutcome | ItemFailure]

_ENGINE_MODULE = "checker.notes.checks.step_checker"
_SPARE_OUTCOME_COUNT = 500  # outcomes of steps that a document no longer has are kept, so that undoing an edit is fast


class _PartialResults(NamedTuple):
    """What the next run can reuse of a document that has changed."""

    sections: dict[bytes, CachedSection]  # by `SectionIdentity.key`
    outcomes: dict[bytes, StepOutcome]  # by `StepJob.key`


class _Plan(NamedTuple):
    document: Document
    sections: list[tuple[SectionIdentity, SectionPlan | CachedSection]]
    outcomes: dict[bytes, StepOutcome]  # of earlier runs

    def iterate_jobs(self) -> Iterator[StepJob]:
        return (planned.job for _, each in self.sections if isinstance(each, SectionPlan) for planned in each.steps)


@dataclass
class _DocumentRun:
    """A document on its way through the pipeline. Its `record` is final if it has no `plan`."""

    task: Task  # the key of its record in the cache
    record: NotesRecord
    inputs: Inputs
    plan: _Plan | None = None


def _get_partial_task(task: Task) -> Task:
    return Task("notes sections and steps", task.path)


def make_failed_record(path: Path, line: int | None, message: str) -> NotesRecord:
    return NotesRecord(str(path), failures=(Diagnostic(Location(str(path), line), message),))


def _sort_roots_first(paths: Sequence[Path]) -> list[Path]:
    """Return `paths` with LaTeX root documents first, so that the chapters that they include need not be read again."""
    latex_paths = [path for path in paths if path.suffix == ".tex"]
    roots: set[Path] = set()
    for path in latex_paths if len(latex_paths) > 1 else ():
        with suppress(DocumentError):
            roots.update([path] if is_root_document(Project(path).read_text(path).text) else ())
    return sorted(paths, key=lambda path: path not in roots)


def _plan_sections(document: Document, earlier: _PartialResults) -> _Plan:
    outlines, binder = outline_sections(document.blocks), create_binder()
    plan = _Plan(document, [], earlier.outcomes)
    for outline, identity in zip(outlines, identify_sections(outlines), strict=True):
        cached = earlier.sections.get(identity.key)
        section = move_section(cached, identity.position) if cached else plan_section(binder.bind_section(outline))
        plan.sections.append((identity, section))
    return plan


def _plan_run(task: Task, buffers: Mapping[Path, str] | None, cache: Cache | None) -> _DocumentRun:
    path, (allowed_directories, macro_files) = task.path, task.arguments
    result = cache.load_result(_get_partial_task(task)) if cache else None
    with record_inputs() as inputs:
        record_dependency(path)
        try:
            document = read_document(path, allowed_directories, macro_files, buffers)
            plan = _plan_sections(document, result.value if result else _PartialResults({}, {}))
        except DocumentError as error:
            return _DocumentRun(task, make_failed_record(path, error.line, str(error)), inputs)
        except Exception as error:  # a bug on one document must not lose the others
            return _DocumentRun(
                task, make_failed_record(path, None, diagnose_exception(error, path, 1).message), inputs
            )
    return _DocumentRun(task, NotesRecord(str(path), includes=tuple(document.includes)), inputs, plan)


def _resolve_section(plan: SectionPlan, outcomes: _Outcomes, failures: list[Diagnostic]) -> CheckedSection:
    """A step on which a worker failed has no verdict, and is appended to `failures`."""
    ordered = []
    for planned in plan.steps:
        if isinstance(outcome := outcomes[planned.job.key], ItemFailure):
            failures.append(Diagnostic(Location(planned.step.location.file, planned.job.line), outcome.message))
            outcome = StepOutcome("undecided", code=StepCode.INTERNAL_ERROR, reason=outcome.message)
        ordered.append(outcome)
    return resolve_section(plan.bound, plan.steps, ordered)


def _assemble_plan(file: str, plan: _Plan, outcomes: _Outcomes) -> tuple[NotesRecord, _PartialResults]:
    results, sections = _PartialResults({}, {}), []
    failures: list[Diagnostic] = []
    for (key, position), section in plan.sections:
        failure_count = len(failures)
        if isinstance(section, SectionPlan):
            job_keys = tuple(planned.job.key for planned in section.steps)
            section = CachedSection(_resolve_section(section, outcomes, failures), position, job_keys)
        sections.append(section.section)
        if len(failures) == failure_count:
            results.sections[key] = section
        for job_key in section.job_keys:
            if isinstance(outcome := outcomes[job_key], StepOutcome):
                results.outcomes[job_key] = outcome
    spare = [(key, outcome) for key, outcome in plan.outcomes.items() if key not in results.outcomes]
    results.outcomes.update(spare[:_SPARE_OUTCOME_COUNT])
    record = join_sections(file, plan.document, sections)
    return replace(record, failures=(*record.failures, *failures)), results


def format_record_paths(record: NotesRecord) -> NotesRecord:
    """Return `record` with the paths that reports print."""
    return NotesRecord(
        format_path(record.file),
        tuple(replace(display, file=format_path(display.file)) for display in record.displays),
        tuple(
            replace(each, location=Location(format_path(each.location.file), *each.location[1:]))
            for each in record.failures
        ),
        unchecked=tuple(item._replace(file=format_path(item.file)) for item in record.unchecked),
    )


def check_documents(
    paths: Sequence[Path],
    settings: Settings,
    allowed_directories: Sequence[Path] = (),
    buffers: Mapping[Path, str] | None = None,
    on_progress: ProgressListener = ignore_progress,
) -> tuple[list[NotesRecord], Inputs]:
    """Return the record of each of `paths` that no other includes, and the digests of the files that were read.

    `buffers` has unsaved text to use in place of a file's content.
    """
    cache = Cache() if settings.cache else None
    record_cache = None if buffers else cache
    arguments = (tuple(allowed_directories), tuple(Path(file).absolute() for file in settings.macros))
    runs: dict[Path, _DocumentRun] = {}
    included_files: set[str] = set()
    with ExitStack() as stack:
        pool = None
        for path in _sort_roots_first(paths):
            if os.path.realpath(path) in included_files:
                continue
            task = Task("notes record", path, arguments)
            if record_cache and (result := record_cache.load_result(task)):
                runs[path] = _DocumentRun(task, result.value, result.inputs)
            else:
                # The first worker imports the engine while this process reads the document.
                pool = pool or stack.enter_context(Pool(settings, _ENGINE_MODULE))
                runs[path] = _plan_run(task, buffers, cache)
            included_files.update(set(runs[path].record.includes) - {os.path.realpath(path)})
        selected = [runs[path] for path in paths if path in runs and os.path.realpath(path) not in included_files]
        plans = [(run, run.plan) for run in selected if run.plan]
        outcomes: dict[bytes, StepOutcome | ItemFailure] = {k: v for _, plan in plans for k, v in plan.outcomes.items()}
        jobs = {job.key: job for _, plan in plans for job in plan.iterate_jobs() if job.key not in outcomes}
        if pool:
            outcomes.update(zip(jobs, map_on_pool(pool, run_job, list(jobs.values()), on_progress), strict=True))
    for run, plan in plans:
        run.record, partial_results = _assemble_plan(run.record.file, plan, outcomes)
        if cache:
            cache.store_result(_get_partial_task(run.task), TaskResult(partial_results))
        if record_cache:
            record_cache.store_result(run.task, TaskResult(run.record, run.inputs))
    if cache and plans:
        cache.evict_oldest()
    inputs = {key: digest for run in selected for key, digest in run.inputs.items()}
    return [format_record_paths(run.record) for run in selected], inputs
