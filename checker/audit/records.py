"""The results of an audit: plain data that workers return, the cache stores and the reporters read."""

from dataclasses import dataclass

from checker.diagnostics import Diagnostic
from checker.ir.results import Formula, NotebookValue, Result, RightAnswer


@dataclass(frozen=True)
class ErratumRecord:
    key: int  # the same for every claim of the exercise that this erratum touches, so that it counts once
    kind: str  # result or step
    why: str
    follows: str | None  # the display that it is inherited from, such as "3.6#2"; then it is no cause of its own
    printed: Formula  # the wrong part alone
    correct: Formula
    printed_claim: Formula  # the whole claim exactly as printed, with this part highlighted
    correct_claim: Formula
    result: Result  # with this part as printed and other errata corrected: it confirms the erratum if it is refuted
    isolated_claim: Formula | None = None  # the form that `result` is about, if the claim has other errata
    quotation: Formula | None = None  # the claim's `quotation`, with this part highlighted
    corrected_quotation: Formula | None = None


@dataclass(frozen=True)
class ClaimRecord:
    display: int | str | None  # 0 is a formula in the prose
    line: int
    formula: Formula  # as printed
    result: Result  # as printed
    step: int | None = None  # its place in a chain, from 1
    given: tuple[Formula, ...] = ()  # the claim's own premises
    # In a chain, a step lists only the errata that break it; one that breaks no step is listed on the first.
    errata: tuple[ErratumRecord, ...] = ()
    correction: Result | None = None  # with every erratum corrected; None where the claim holds none
    special_case: str = ""  # the claim is checked only in this case
    textbook: tuple[str, ...] = ()  # premises of the verdict that the page itself does not state
    repair: Formula | None = None  # for a refuted claim without an erratum: one small edit that makes it hold
    shared_premises: tuple[Formula, ...] = ()  # those of the exercise's premises that share a symbol with the claim
    definitions: tuple[Formula, ...] = ()  # of the names that occur in the claim
    checked_as: str = ""  # how `formula` stands for the page's formula, if it is not a transcription
    quotation: Formula | None = None  # the page's formula in that case; it is shown, and never verified
    answer: RightAnswer | None = None  # for a refuted claim without an erratum or a repair

    @property
    def is_restated(self) -> bool:
        return bool(self.checked_as) or self.quotation is not None


@dataclass(frozen=True)
class RemarkRecord:
    display: int | str | None
    line: int
    kind: str  # premise, notation, uncheckable, caveat or partial
    why: str


@dataclass(frozen=True)
class ExerciseRecord(NotebookValue):
    label: str
    title: str
    line: int = 0
    symbols: tuple[Formula, ...] = ()  # what the declarations say, such as "lambda > 0"
    definitions: tuple[Formula, ...] = ()  # the names that the claims use, such as "A = ..."
    premises: tuple[Formula, ...] = ()
    claims: tuple[ClaimRecord, ...] = ()
    remarks: tuple[RemarkRecord, ...] = ()
    blank: str = ""  # why there is nothing to check: the page prints no formula for this exercise
    solution_of: str = ""  # the source whose exercise of this label it solves, if it transcribes no page
    problem: str = ""  # the statement of the problem that it solves

    @property
    def caveats(self) -> list[RemarkRecord]:
        """The known faults of the page that no claim refutes."""
        return [remark for remark in self.remarks if remark.kind == "caveat"]

    @property
    def unchecked_parts(self) -> list[RemarkRecord]:
        """The remarks that name what is left out of an exercise that is checked only in part."""
        return [remark for remark in self.remarks if remark.kind == "partial"]


@dataclass(frozen=True)
class ScriptRecord:
    source: str  # mlapp, lecture, or a user's directory
    file: str
    text: str
    exercises: tuple[ExerciseRecord, ...] = ()
    failures: tuple[Diagnostic, ...] = ()
