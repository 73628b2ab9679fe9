"""What `check coverage` learns of an exercise."""

from dataclasses import dataclass

from checker.audit.records import ExerciseRecord


@dataclass(frozen=True)
class ExerciseCoverage(ExerciseRecord):
    """The numbers of the displays for which an exercise has a claim or a remark."""

    claimed: tuple[str, ...] = ()
    remarked: tuple[str, ...] = ()
