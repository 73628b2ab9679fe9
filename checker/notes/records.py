"""What checking a document found: plain data that workers return, the cache stores and every reporter reads."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from checker.diagnostics import Diagnostic, Location
from checker.ir.results import Formula, Result, RightAnswer
from checker.notes.codes import CaveatKind, Severity

SUFFIXES = (".md", ".markdown", ".mdx", ".qmd", ".rmd", ".tex", ".ipynb", ".rst")
CONFIRMED = ("proved", "numeric")
VERDICTS = (*CONFIRMED, "refuted", "undecided", "premise", "unread")


class Span(NamedTuple):
    """A range of a file. Lines and columns are 1-based, columns count code points, and `end_column` is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int


class UncheckedMath(NamedTuple):
    """Mathematics, or an include that may contain some, that yields no step."""

    file: str
    line: int
    column: int
    code: str
    message: str


class Caveat(NamedTuple):
    kind: CaveatKind
    text: str  # such as "sigma > 0"


@dataclass(frozen=True)
class StepRecord:
    """One relation sign between two sides of a display."""

    line: int
    verdict: str  # one of VERDICTS
    written: str  # its LaTeX
    reason: str = ""  # how a confirmed step was shown, else the message for `code`
    reading: Formula | None = None  # what the engine was asked
    using: tuple[str, ...] = ()  # what was substituted
    assuming: tuple[Formula, ...] = ()  # shapes, signs and premises
    result: Result | None = None  # has the counterexample of a step with a severity, unless the diagnosis is syntactic
    repair: str = ""  # one small edit that makes a step with a severity hold
    repaired: Formula | None = None
    span: Span | None = None  # from the start of the left side to the end of the right side
    code: str = ""  # a `StepCode` or an `ErrorCode`; empty for a confirmed step
    unknown_macro: str = ""  # with its backslash, if `code` is "unknown-macro"
    default_macros: tuple[str, ...] = ()  # as in `Block.default_macros`
    severity: Severity | None = None
    evidence: tuple[str, ...] = ()  # the codes of the rules that raised the confidence that the step is wrong
    suppressed_by: tuple[str, ...] = ()  # the codes of the rules that lowered `severity`
    error_span: Span | None = None  # the wrong part of a step with a severity
    error_source: str = ""  # the file's text in `error_span`
    error_line: str = ""  # the file's line on which `error_span` starts
    replacement: str | None = None  # the text for `error_span` that applies `repair`; "" deletes the span
    suggestion: str = ""  # a comment without its delimiters that would let the step be checked: "check: given x > 0"
    caveats: tuple[Caveat, ...] = ()  # of a confirmed step
    answer: RightAnswer | None = None  # for a refuted equation without a repair

    def get_location(self, file: str) -> Location:
        """Return the location of the step in `file`, the path of its display."""
        return Location(file, *self.span) if self.span else Location(file, self.line)


@dataclass(frozen=True)
class DisplayRecord:
    file: str
    line: int
    latex: str
    steps: tuple[StepRecord, ...] = ()


@dataclass(frozen=True)
class NotesRecord:
    file: str
    displays: tuple[DisplayRecord, ...] = ()
    failures: tuple[Diagnostic, ...] = ()  # the files, includes and comments that could not be read
    includes: tuple[str, ...] = ()
    unchecked: tuple[UncheckedMath, ...] = ()


class UnknownMacro(NamedTuple):
    name: str
    file: str  # of the first step that uses it
    line: int
    step_count: int


def iter_steps(records: Iterable[NotesRecord]) -> Iterator[tuple[str, StepRecord]]:
    """Yield each step of `records` with the path of its file."""
    return ((display.file, step) for record in records for display in record.displays for step in display.steps)


def count_unknown_macros(records: Iterable[NotesRecord]) -> list[UnknownMacro]:
    """Return each unknown macro once, those that leave the most steps unread first."""
    macros: dict[str, UnknownMacro] = {}
    for file, step in iter_steps(records):
        if name := step.unknown_macro:
            macro = macros.get(name, UnknownMacro(name, file, step.line, 0))
            macros[name] = macro._replace(step_count=macro.step_count + 1)
    return sorted(macros.values(), key=lambda macro: -macro.step_count)


def count_verdicts(records: Iterable[NotesRecord]) -> dict[str, int]:
    counts = Counter(step.verdict for _, step in iter_steps(records))
    return {verdict: counts[verdict] for verdict in VERDICTS}
