"""Checking a file, or one formula: what a worker calls."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from checker.diagnostics import Diagnostic, Location
from checker.notes.binding.directives import DECLARATION_WORDS
from checker.notes.binding.records import BoundSection
from checker.notes.checks.assembly import CheckedSection, assemble_displays, resolve_section
from checker.notes.checks.jobs import PlannedStep, StepJob, plan_step
from checker.notes.checks.outcomes import StepOutcome
from checker.notes.documents import DocumentError, read_document
from checker.notes.documents.blocks import Block, BlockKind, Document, create_block
from checker.notes.documents.builder import create_display
from checker.notes.documents.expansion import Expander
from checker.notes.documents.macros import MacroTable
from checker.notes.documents.source import MappedText
from checker.notes.frontend import bind_document
from checker.notes.records import NotesRecord
lazy from checker.notes.checks.step_checker import check_step

_DECLARATIONS = ", ".join(sorted(word.replace("_", "-") for word in DECLARATION_WORDS))
_PREMISE_FORMS = f"a relation in LaTeX, as in `x > 0`, or one of {_DECLARATIONS} and then a symbol"


class SectionPlan(NamedTuple):
    bound: BoundSection
    steps: list[PlannedStep]


class DocumentPlan(NamedTuple):
    file: str
    document: Document
    sections: list[SectionPlan]

    @property
    def steps(self) -> list[PlannedStep]:
        return [planned for section in self.sections for planned in section.steps]

    @property
    def jobs(self) -> list[StepJob]:
        """One job for each step, in reading order. They may run in any order and in any process."""
        return [planned.job for planned in self.steps]


def _ignore_heartbeat(_: int) -> None:
    pass


def check_file(
    path: Path,
    allowed_directories: Sequence[str] = (),
    macro_files: Sequence[str] = (),
    buffers: Mapping[Path, str] | None = None,
    heartbeat: Callable[[int], None] = _ignore_heartbeat,
) -> NotesRecord:
    """Check the document `path`. The other arguments but `heartbeat` are those of `read_document`."""
    try:
        document = read_document(path, [*map(Path, allowed_directories)], [*map(Path, macro_files)], buffers)
    except DocumentError as error:
        return NotesRecord(str(path), failures=(Diagnostic(Location(str(path), error.line), str(error)),))
    return check_document(document, str(path), heartbeat)


def build_formula_document(file: str, latex: str, given: Sequence[str]) -> Document:
    """Return a document that claims `latex`. Each premise in `given` is LaTeX, or a declaration as in a comment."""
    expander = Expander(MacroTable())
    declarations = (
        premise if premise.partition(" ")[0].replace("-", "_") in DECLARATION_WORDS else f"given {premise}"
        for premise in given
    )
    comments = (MappedText.from_string(f"check: {declaration}", file) for declaration in declarations)
    blocks = [Block(BlockKind.COMMENT, expander.expand_comment(comment)) for comment in comments]
    problems = tuple(
        Diagnostic(Location(file), f"cannot read --given `{premise}`; write {_PREMISE_FORMS}")
        for premise, block in zip(given, blocks, strict=True)
        if bind_document([block])[0].problems
    )
    blocks += [
        create_block(BlockKind.COMMENT, "check: claim", file),
        create_display(expander.expand_formula(MappedText.from_string(latex, file))),
    ]
    return Document(blocks, problems=list(problems))


def check_formula(
    path: Path, latex: str, given: Sequence[str] = (), heartbeat: Callable[[int], None] = _ignore_heartbeat
) -> NotesRecord:
    """Check `latex` under the premises in `given`. Reports call the formula `path`."""
    file = str(path)
    document = build_formula_document(file, latex, given)
    if document.problems:  # without one of its premises, the formula is another claim
        return NotesRecord(file, failures=tuple(document.problems))
    record = check_document(document, file, heartbeat)
    steps = record.displays[0].steps
    if all(step.verdict == "unread" for step in steps):
        message = (
            f"cannot read the formula: {steps[0].reason}"
            if steps
            else "the formula has no =, inequality sign or \\propto outside brackets"
        )
        return replace(record, failures=(*record.failures, Diagnostic(Location(file), message)))
    return record


def plan_document(document: Document, file: str) -> DocumentPlan:
    """Bind `document`, which reports call `file`, and make a job of each step. No step is evaluated."""
    return DocumentPlan(file, document, list(map(plan_section, bind_document(document.blocks))))


def plan_section(bound: BoundSection) -> SectionPlan:
    return SectionPlan(bound, [plan_step(step) for display in bound.displays for step in display.steps])


def run_job(job: StepJob, heartbeat: Callable[[int], None] = _ignore_heartbeat) -> StepOutcome:
    """Return the outcome of `job`, which depends on `job.key` alone."""
    heartbeat(job.line)
    return check_step(job.step)


def assemble_record(plan: DocumentPlan, outcomes: Sequence[StepOutcome]) -> NotesRecord:
    """Return the record of the document, from the outcome of each of `plan.jobs`."""
    remaining = iter(outcomes)
    sections = [resolve_section(bound, steps, [next(remaining) for _ in steps]) for bound, steps in plan.sections]
    return join_sections(plan.file, plan.document, sections)


def join_sections(file: str, document: Document, sections: Sequence[CheckedSection]) -> NotesRecord:
    displays = assemble_displays([display for section in sections for display in section.displays], document.blocks)
    unchecked = [*document.unchecked, *(item for section in sections for item in section.unchecked)]
    unchecked.sort(key=lambda item: (item.file, item.line, item.column))
    problems = (*document.problems, *(problem for section in sections for problem in section.problems))
    return NotesRecord(file, tuple(displays), problems, tuple(document.includes), tuple(unchecked))


def check_document(document: Document, file: str, heartbeat: Callable[[int], None] = _ignore_heartbeat) -> NotesRecord:
    plan = plan_document(document, file)
    return assemble_record(plan, [run_job(job, heartbeat) for job in plan.jobs])
