"""Counts of point outcomes, and the decision whether they suffice for `numeric`."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from checker.ir.results import Counterexample, Evidence
from checker.ir.terms import Term
from checker.numeric.errors import (
    DivergenceError,
    EvaluationError,
    IndexRangeError,
    StepLimitError,
    UndefinedError,
    UnreliableEstimateError,
)
from checker.numeric.evaluation.conditions import EXACT, Assessment
from checker.numeric.point_checker import BelowErrorBoundError, IndistinguishableSidesError
from checker.numeric.sampling.points import InfeasiblePointError

_MIN_POINTS = 4
_MAX_CONDITIONS = 4
_TIE_MESSAGE = (
    "the sides of the strict inequality cannot be told apart at some point; if they can be equal, write <= or >="
)
_PRECISION_MESSAGE = "the numbers are too large, or cancel too much, to be compared; take logarithms or simplify a side"


@dataclass
class SampleStatistics:
    points: int = 0
    sizes: dict[Term, set[int]] = field(default_factory=dict)
    bits: int = EXACT
    feasible: bool = False
    premises_satisfied: bool = False  # at some point
    domain: dict[Term, None] = field(default_factory=dict)
    failures: int = 0  # ordinary points that could not be evaluated
    has_tie: bool = False
    hit_step_limit: bool = False
    out_of_range: bool = False
    reason: str = ""  # of the first evaluation error
    suppression_reason: str = ""  # for a failure that is not reported
    sampling_error: str = ""  # the first error before evaluation

    def record_success(self, assessment: Assessment, sizes: dict[Term, int]) -> None:
        self.points += 1
        self.feasible = self.premises_satisfied = True
        for symbol, size in sizes.items():
            self.sizes.setdefault(symbol, set()).add(size)
        self.bits = min(self.bits, assessment.bits)

    def record_sampling_error(self, error: EvaluationError) -> None:
        if isinstance(error, UnreliableEstimateError):
            self.sampling_error = self.sampling_error or str(error)
            self.hit_step_limit |= isinstance(error, StepLimitError)

    def record_evaluation_error(self, error: EvaluationError, is_required: bool) -> None:
        if isinstance(error, InfeasiblePointError):
            return
        self.premises_satisfied = True
        if isinstance(error, DivergenceError) and is_required:
            self.failures += 1
            self.reason = self.reason or "an integral or a series diverges for the unknown functions that were tried"
        if isinstance(error, UndefinedError):
            self.out_of_range |= isinstance(error, IndexRangeError)
            if error.condition is not None:
                self.domain[error.condition] = None
            return
        self.feasible = True
        reason = str(error) or (_TIE_MESSAGE if isinstance(error, IndistinguishableSidesError) else _PRECISION_MESSAGE)
        is_required &= not isinstance(error, BelowErrorBoundError)
        if is_required or not self.reason:
            self.reason = self.reason if self.failures else reason
        if is_required and isinstance(error, StepLimitError) and not self.hit_step_limit:
            self.hit_step_limit = True  # later points use smaller sizes
        elif is_required:
            self.failures += 1
            self.has_tie |= isinstance(error, IndistinguishableSidesError)

    def _explain_insufficiency(self, is_closed: bool, given: Sequence[Term]) -> str:
        if not self.premises_satisfied:
            listed = f" ({', '.join(map(str, given[:6]))})" if given else ""
            return self.sampling_error or (
                f"no point was found that meets the declarations and the premises{listed}: they look contradictory; "
                "remove or correct one, or write an equation as `symbol = formula`"
            )
        if not self.feasible:
            needs = f", which need {' and '.join(self._format_domain())}" if self.domain else ""
            hint = (
                "an index runs past its range"
                if self.out_of_range
                else "look for a division by zero or a missing premise"
            )
            return f"no point was found at which both sides are defined{needs}; {hint}"
        unit_sizes = sorted(symbol.declaration.name for symbol, sizes in self.sizes.items() if max(sizes) < 2)
        if self.out_of_range and unit_sizes:
            return (
                f"an index runs past its range unless {unit_sizes[0]} is 1; "
                "check the order and the ranges of the indices"
            )
        if self.suppression_reason or self.has_tie:
            return self.suppression_reason or _TIE_MESSAGE
        if self.points < (1 if is_closed else _MIN_POINTS) or 4 * self.failures > self.points * (4 if is_closed else 1):
            return (
                self.reason
                or self.sampling_error
                or "too few points meet the premises; write an equation as `symbol = formula`"
            )
        return ""

    def _format_domain(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(str, list(self.domain)[:_MAX_CONDITIONS])))

    def build_evidence(
        self, counterexample: Counterexample | None, quadrature: bool, is_closed: bool, given: Sequence[Term]
    ) -> Evidence:
        return Evidence(
            counterexample=counterexample,
            points=min(self.points, 1) if is_closed else self.points,
            sizes=tuple(sorted(set().union(*self.sizes.values()))),
            digits=0 if self.bits == EXACT else min(self.bits, 3000) * 3 // 10,
            quadrature=quadrature,
            feasible=self.feasible or counterexample is not None,
            domain=self._format_domain(),
            doubt="" if counterexample else self._explain_insufficiency(is_closed, given),
        )
