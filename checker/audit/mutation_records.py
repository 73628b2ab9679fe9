"""What `check mutate` learns of an exercise: plain data, like the audit's own records."""

from dataclasses import dataclass

from checker.audit.records import ExerciseRecord
from checker.ir.results import Verdict


@dataclass(frozen=True)
class Survivor:
    """A mutant that was not refuted."""

    edit: str
    formula: str
    verdict: Verdict
    reason: str = ""  # why it is undecided


@dataclass(frozen=True)
class MutatedClaim:
    display: int | str | None
    step: int | None
    line: int
    formula: str
    holds: bool  # otherwise it is not mutated
    same_sides: bool = False
    killed: int = 0
    survivors: tuple[Survivor, ...] = ()

    @property
    def failure_reason(self) -> str:
        """The reason that the claim cannot fail, or an empty string if it can."""
        if self.same_sides:
            return "both sides are the same as written"
        return "survives all its mutants" if self.survivors and not self.killed else ""


@dataclass(frozen=True)
class MutatedExercise(ExerciseRecord):
    mutated: tuple[MutatedClaim, ...] = ()
