"""The outcome of each claim, the status of each exercise, the totals, and the rule that decides the exit code."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from checker.audit.records import ClaimRecord, ErratumRecord, ExerciseRecord, ScriptRecord
from checker.diagnostics import ExitCode, Status, get_exit_code
from checker.ir.results import Verdict
from checker.settings import Settings


class Outcome(StrEnum):
    """The result of a claim once its errata are taken into account. The value appears in reports."""

    PROVED = "proved"
    NUMERIC = "numeric"
    ERRATUM = "erratum"  # refuted as printed, and it holds as corrected
    REFUTED = "refuted"  # and no erratum says so
    UNDECIDED = "undecided"  # as printed, or as corrected
    UNCONFIRMED = "erratum not confirmed"  # the printed form is not refuted
    UNCORRECTED = "correction fails"  # the corrected form is refuted


class ExerciseStatus(StrEnum):
    """The status of an exercise, from the worst to the best."""

    REFUTED = "refuted"  # a claim is false, and no erratum says so
    WRONG_RESULT = "wrong result"
    UNSETTLED = "unsettled"  # a claim is undecided, or an erratum is not confirmed
    WRONG_STEP = "wrong step"  # the answer stands
    RIGHT = "right"
    UNCHECKED = "unchecked"  # it has remarks, and no claim
    BLANK = "blank"  # the page prints no formula


def get_outcome(claim: ClaimRecord) -> Outcome:
    if claim.correction is not None and not claim.correction.verdict.holds:
        return Outcome.UNCORRECTED if claim.correction.verdict == Verdict.REFUTED else Outcome.UNDECIDED
    if any(erratum.result.verdict != Verdict.REFUTED for erratum in claim.errata):
        return Outcome.UNCONFIRMED
    if claim.errata or (claim.correction is not None and claim.result.verdict == Verdict.REFUTED):
        return Outcome.ERRATUM
    return Outcome(claim.result.verdict.value)


def find_confirmed_errata(exercise: ExerciseRecord) -> list[tuple[ErratumRecord, ClaimRecord]]:
    """Return each confirmed erratum of `exercise` once, with the first claim that confirms it."""
    errata_by_key: dict[int, tuple[ErratumRecord, ClaimRecord]] = {}
    for claim in exercise.claims:
        if claim.errata and get_outcome(claim) == Outcome.ERRATUM:
            for erratum in claim.errata:
                errata_by_key.setdefault(erratum.key, (erratum, claim))
    return list(errata_by_key.values())


def get_exercise_status(exercise: ExerciseRecord) -> ExerciseStatus:
    outcomes = set(map(get_outcome, exercise.claims))
    if not outcomes:
        return ExerciseStatus.BLANK if exercise.blank else ExerciseStatus.UNCHECKED
    if Outcome.REFUTED in outcomes:
        return ExerciseStatus.REFUTED
    if any(erratum.kind == "result" for erratum, _ in find_confirmed_errata(exercise)):
        return ExerciseStatus.WRONG_RESULT
    if outcomes & {Outcome.UNDECIDED, Outcome.UNCONFIRMED, Outcome.UNCORRECTED}:
        return ExerciseStatus.UNSETTLED
    return ExerciseStatus.WRONG_STEP if Outcome.ERRATUM in outcomes else ExerciseStatus.RIGHT


def is_empty_chapter(exercise: ExerciseRecord) -> bool:
    """Return whether `exercise` is blank and labelled by a bare number, which marks a chapter without exercises."""
    return bool(exercise.blank) and exercise.label.isdigit()


def iter_exercises(scripts: Iterable[ScriptRecord]) -> Iterator[tuple[ScriptRecord, ExerciseRecord]]:
    return ((script, exercise) for script in scripts for exercise in script.exercises)


def find_solutions(scripts: Iterable[ScriptRecord]) -> dict[tuple[str, str], ScriptRecord]:
    """Map the source and the label of each solved exercise to the script in `scripts` that solves it."""
    return {(e.solution_of, e.label): script for script, e in iter_exercises(scripts) if e.solution_of}


@dataclass(frozen=True)
class Totals:
    """Each exercise is counted under one status, and each claim under one outcome. Solutions are counted apart."""

    exercises: Counter[ExerciseStatus]
    claims: Counter[Outcome]
    causes: Counter[str]  # confirmed errata by kind, but for the inherited ones
    inherited: int
    remarks: Counter[str]  # by kind
    special_cases: int  # claims that are checked in a special case only
    textbook: int  # claims that rest on a premise which the page does not state
    broken: int  # scripts that could not be checked, wholly or in part
    caveats: int  # exercises with a known fault that no claim refutes
    checked_in_part: int  # exercises
    solutions: Counter[ExerciseStatus]
    solution_claims: Counter[Outcome]


def count_totals(scripts: Sequence[ScriptRecord]) -> Totals:
    exercise_records = [exercise for _, exercise in iter_exercises(scripts) if not exercise.solution_of]
    solutions = [exercise for _, exercise in iter_exercises(scripts) if exercise.solution_of]
    claims = [claim for exercise in exercise_records for claim in exercise.claims]
    errata = [erratum for exercise in exercise_records for erratum, _ in find_confirmed_errata(exercise)]
    return Totals(
        exercises=Counter(get_exercise_status(e) for e in exercise_records if not is_empty_chapter(e)),
        claims=Counter(map(get_outcome, claims)),
        causes=Counter(erratum.kind for erratum in errata if not erratum.follows),
        inherited=sum(bool(erratum.follows) for erratum in errata),
        remarks=Counter(remark.kind for exercise in exercise_records for remark in exercise.remarks),
        special_cases=sum(bool(claim.special_case) for claim in claims),
        textbook=sum(bool(claim.textbook) for claim in claims),
        broken=sum(bool(script.failures) for script in scripts),
        caveats=sum(bool(exercise.caveats) for exercise in exercise_records),
        checked_in_part=sum(bool(exercise.unchecked_parts) for exercise in exercise_records),
        solutions=Counter(map(get_exercise_status, solutions)),
        solution_claims=Counter(get_outcome(claim) for solution in solutions for claim in solution.claims),
    )


_FAILURE_REASONS = {
    Outcome.REFUTED: "refuted, and no erratum says so",
    Outcome.UNDECIDED: "undecided",
    Outcome.UNCONFIRMED: "an erratum's printed form is not refuted",
    Outcome.UNCORRECTED: "the correction does not hold",
}


@dataclass(frozen=True)
class Gate:
    strict: bool = False  # confirmed errata fail too
    require_proved: bool = False  # so do claims and corrections that hold only numerically

    @classmethod
    def from_settings(cls, settings: Settings) -> Gate:
        return cls(settings.strict, settings.require == "proved")

    def get_failure_reason(self, claim: ClaimRecord) -> str:
        """Return the reason that `claim` fails the gate, or an empty string if it passes."""
        claim_outcome = get_outcome(claim)
        if claim_outcome in _FAILURE_REASONS:
            return _FAILURE_REASONS[claim_outcome]
        if claim_outcome == Outcome.ERRATUM and self.strict:
            return "a confirmed erratum, under --strict"
        if self.require_proved and (claim.correction or claim.result).verdict != Verdict.PROVED:
            return "holds only numerically, under --require proved"
        return ""

    def count_failure_reasons(self, scripts: Sequence[ScriptRecord]) -> Counter[str]:
        reasons = (
            self.get_failure_reason(claim) for _, exercise in iter_exercises(scripts) for claim in exercise.claims
        )
        return Counter(filter(None, reasons))

    def compute_exit_code(self, scripts: Sequence[ScriptRecord]) -> ExitCode:
        is_broken = any(script.failures for script in scripts) or not any(script.exercises for script in scripts)
        return get_exit_code([Status.BROKEN] * is_broken + [Status.FAILED] * len(self.count_failure_reasons(scripts)))
