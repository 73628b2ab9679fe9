"""Finding the documents of a directory, checking them in this process, and counting their steps."""

import json
import random
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from checker.diagnostics import Location
from checker.notes.checking import assemble_record, check_file, plan_document, run_job
from checker.notes.checks.outcomes import StepOutcome
from checker.notes.codes import Severity
from checker.notes.documents import DocumentError, read_document
from checker.notes.records import CONFIRMED, SUFFIXES, StepRecord

CLASSES = ("confirmed", "refuted", "warning", "undecided", "premise", "unread")
REPORTED = ("refuted", "warning")


class Root(NamedTuple):
    """A document that no other includes. Its includes lie in `directory`."""

    path: Path
    directory: Path


class LocatedStep(NamedTuple):
    root: Root
    file: str
    record: StepRecord


def find_roots(path: Path) -> list[Root]:
    """Return the file `path`, the roots that `path/sources.json` lists, or else each document under `path`."""
    path = path.resolve()
    if path.is_file():
        return [Root(path, path.parent)]
    if (manifest := path / "sources.json").exists():
        sources = json.loads(manifest.read_text())
        return [Root(path / each["name"] / root, path / each["name"]) for each in sources for root in each["roots"]]
    return [Root(file, path) for file in sorted(path.rglob("*")) if file.suffix.lower() in SUFFIXES]


def sample_items[T](items: Sequence[T], count: int | None, seed: int) -> list[T]:
    """Return `count` of `items` in their order, or all of them if `count` is None."""
    indices = random.Random(seed).sample(range(len(items)), min(count or len(items), len(items)))
    return [items[index] for index in sorted(indices)]


def check_root(root: Root) -> Iterator[LocatedStep]:
    for display in check_file(root.path, [str(root.directory)]).displays:
        yield from (LocatedStep(root, display.file, step) for step in display.steps)


def check_lines(root: Root, file: Path, lines: Collection[int]) -> list[LocatedStep]:
    """Return the steps on `lines` of `file`. Only their chains are checked, and the chains that those use."""
    try:
        plan = plan_document(read_document(root.path, [root.directory]), str(root.path))
    except DocumentError:
        return []
    outcomes: dict[int, StepOutcome] = {}
    locations = {each.step.location for each in plan.steps if each.step.location.file == str(file)}
    locations = {location for location in locations if location.line in lines}
    for _ in range(2):
        chains = {each.step.step_id.statement_index for each in plan.steps if each.step.location in locations}
        for index, planned in enumerate(plan.steps):
            if planned.step.step_id.statement_index in chains and index not in outcomes:
                outcomes[index] = run_job(planned.job)
                placeholders = (each for each in outcomes[index].sources if isinstance(each, Location))
                locations.update(planned.locations[each.line or 0] for each in placeholders)
    record = assemble_record(plan, [outcomes.get(index, StepOutcome("unread")) for index in range(len(plan.steps))])
    steps = (step for display in record.displays if display.file == str(file) for step in display.steps)
    return [LocatedStep(root, str(file), step) for step in steps if step.line in lines]


def classify_step(step: StepRecord) -> str:
    """Return one of `CLASSES`."""
    if step.severity == Severity.WARNING:
        return "warning"
    return "confirmed" if step.verdict in CONFIRMED else step.verdict


def format_shares(counts: Counter[str], classes: Iterable[str] = CLASSES) -> str:
    total = counts.total()
    return f"{total}: " + ", ".join(f"{counts[name]} {name} ({counts[name] / (total or 1):.1%})" for name in classes)


def convert_to_json(step: LocatedStep) -> dict[str, Any]:
    record = step.record
    counterexample = record.result.counterexample if record.result else None
    return {
        "file": step.file,
        "line": record.line,
        "class": classify_step(record),
        "code": record.code,
        "step": record.written,
        "reason": record.reason,
        "reading": record.reading and record.reading.text,
        "using": record.using,
        "assuming": [formula.text for formula in record.assuming],
        "counterexample": counterexample and str(counterexample),
        "repair": record.repair,
        "evidence": record.evidence,
        "suppressed_by": record.suppressed_by,
    }
