"""The result of checking one job. It is picklable, and refers to the source only by paths and placeholders."""

from dataclasses import dataclass
from typing import NamedTuple

from checker.diagnostics import Location
from checker.ir.results import Formula, Result, RightAnswer
from checker.notes.checks.edits import Edit, Path
from checker.notes.codes import Severity
from checker.notes.records import Caveat

SAME_SYMBOLS = "same-symbols"  # the code of the evidence that both sides have the same features


class Fault(NamedTuple):
    """The wrong part of a step: the subtree at `path` in `sides[side_index].readings[reading_index]`."""

    side_index: int  # in the chain
    reading_index: int = 0
    path: Path = ()
    edit: Edit | None = None


@dataclass(frozen=True)
class StepOutcome:
    verdict: str
    code: str = ""
    reason: str = ""
    reading: Formula | None = None
    sources: tuple[Location | str, ...] = ()  # the facts and the conventions that were substituted
    assuming: tuple[Formula, ...] = ()
    result: Result | None = None
    severity: Severity | None = None
    evidence: tuple[str, ...] = ()
    suppressed_by: tuple[str, ...] = ()
    fault: Fault | None = None  # None if it is not known which side is wrong
    relation_repair: str = ""  # the relation sign with which the step holds
    repaired: Formula | None = None
    answer: RightAnswer | None = None  # for a refuted equation without a repair
    suggestion: str = ""
    caveats: tuple[Caveat, ...] = ()
    unknown_macro: str = ""
    fact_indices: tuple[int, ...] = ()  # in `Step.facts`, of the facts among `sources`
