"""One goal under one interpretation, lowered and put to the engine."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from checker import numeric
from checker.engine import reduce_claim, verify_on_common_domain
from checker.engine.enclosures import has_rounded_numbers
from checker.engine.reductions import Obligation, build_plain_claim
from checker.explanation import attach_rows
from checker.ir.errors import ClaimError, UnsupportedError
from checker.ir.operators import Op
from checker.ir.results import Result, Verdict
from checker.ir.terms import Term
from checker.notes.binding.records import Step
from checker.notes.lowering.records import Guess, Interpretation, LoweredRelation, LoweringCode, LoweringError
from checker.notes.lowering.relations import lower_relation
from checker.notes.search.goals import Goal

PROBE_STEPS = 25_000
VERIFY_STEPS = 150_000
_CACHE_SIZE = 64  # goals often lower to the same statement, within a step and in adjacent steps


class Outcome(Enum):
    HOLDS = auto()  # at the probe points
    FAILS = auto()
    UNKNOWN = auto()  # no probe point could be evaluated
    ILL_SHAPED = auto()
    UNREAD = auto()


class Probe(NamedTuple):
    outcome: Outcome
    reason: str = ""  # for UNKNOWN
    step_count: int = 0  # of evaluation


@dataclass(frozen=True, eq=False)
class Attempt:
    """Exactly one of `lowered` and `error` is set."""

    goal: Goal
    interpretation: Interpretation
    probe: Probe
    lowered: LoweredRelation | None = None
    error: LoweringError | None = None

    @property
    def outcome(self) -> Outcome:
        return self.probe.outcome

    @property
    def guesses(self) -> tuple[Guess, ...]:
        return self.lowered.guesses if self.lowered else ()


def _build_obligations(statement: Term, given: Sequence[Term]) -> list[Obligation]:
    if statement.op == Op.OR and not has_rounded_numbers(statement, *given):
        return [Obligation(build_plain_claim(statement, given))]  # its domain checks take quadratic time
    return reduce_claim(statement, given)


@lru_cache(_CACHE_SIZE)
def probe_statement(statement: Term, given: tuple[Term, ...], max_steps: int = PROBE_STEPS) -> Probe:
    """Evaluate `statement` at a few points that satisfy `given`."""
    step_count = 0
    try:
        for obligation in _build_obligations(statement, given):
            tester = numeric.RandomTester(obligation.claim, shrink=False, describe=False, steps=max_steps)
            evidence = tester.probe_points()
            step_count += tester.evaluator.steps
            tester.evaluator.release_code()
            if (evidence.counterexample is not None) != obligation.must_fail:
                return Probe(Outcome.FAILS, "", step_count)
            if not evidence.points and not obligation.must_fail:
                return Probe(Outcome.UNKNOWN, evidence.doubt, step_count)
    except (ClaimError, UnsupportedError) as error:
        return Probe(Outcome.UNKNOWN, str(error), step_count)
    except Exception as error:  # a bug in evaluation costs this attempt alone
        return Probe(Outcome.UNKNOWN, f"a bug in derivation-checker: {error!r}", step_count)
    return Probe(Outcome.HOLDS, "", step_count)


def lower_goal(goal: Goal, interpretation: Interpretation, step: Step) -> LoweredRelation:
    premises = (*step.premises, *goal.constraints)
    return lower_relation(goal.left, goal.sign, goal.right, step.symbols, interpretation, premises, goal.variables)


def check_goal(goal: Goal, interpretation: Interpretation, step: Step) -> Attempt:
    """Lower `goal` under `interpretation` and the premises of `step`, and evaluate it at the probe points."""
    try:
        lowered = lower_goal(goal, interpretation, step)
    except LoweringError as error:
        outcome = Outcome.ILL_SHAPED if error.code == LoweringCode.SHAPE_MISMATCH else Outcome.UNREAD
        return Attempt(goal, interpretation, Probe(outcome), error=error)
    return Attempt(goal, interpretation, probe_statement(lowered.statement, lowered.given), lowered)


@lru_cache(_CACHE_SIZE)
def verify_statement(statement: Term, given: tuple[Term, ...], *, prove: bool = True) -> Result:
    try:
        result = verify_on_common_domain(statement, given, prove=prove, steps=VERIFY_STEPS)
        return attach_rows(result, statement, given, is_persistent=False)
    except ClaimError as error:
        return Result(Verdict.UNDECIDED, reason=str(error))
