"""Best-first search for the substitutions under which a step holds."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from checker.ir.results import Proof, Result, Verdict
from checker.notes.binding.nodes import INEQUALITIES, MOMENTS
from checker.notes.binding.records import Step
from checker.notes.lowering.records import Interpretation, LoweredRelation, LoweringCode
from checker.notes.search.attempts import Attempt, Outcome, check_goal, verify_statement
from checker.notes.search.features import FeatureIndex
from checker.notes.search.goals import PROPORTIONAL, Goal
from checker.notes.search.rewrites import RewriteGenerator
from checker.notes.search.vacuity import is_vacuous
from checker.notes.syntax.tree import NodeKind

MAX_GOALS = 20
MAX_EVALUATED_GOALS = 9  # of the queue; a later goal nearly never holds
MAX_EVALUATED_DEFINITION_GOALS = 5
MAX_REINTERPRETED_GOALS = 3
MAX_VERIFIED_ATTEMPTS = 3
MAX_QUADRATURE_ATTEMPTS = 4
MAX_EVALUATION_STEPS = 200_000
_REFLEXIVE_SIGNS = ("=", PROPORTIONAL, "\\leq", "\\geq")
_BY_SUBSTITUTION = Result(Verdict.PROVED, Proof("substitution, which makes the sides the same"))


class VerifiedAttempt(NamedTuple):
    attempt: Attempt
    result: Result


@dataclass
class SearchResult:
    attempts: list[Attempt] = field(default_factory=list)  # the first is that of the first goal
    pruned_goals: list[Goal] = field(default_factory=list)  # they have an isolated name, and were not evaluated
    confirmation: VerifiedAttempt | None = None
    # It holds under a guess that the document does not support, or only at the probe points.
    conditional: VerifiedAttempt | None = None
    vacuous: Attempt | None = None
    late_failure: VerifiedAttempt | None = None  # it passed the probe points and then was refuted


class GoalSearcher:
    def __init__(self, step: Step) -> None:
        self.step = step
        self.features = FeatureIndex(step)
        self.rewrites = RewriteGenerator(step, self.features)
        self._attempts: dict[tuple[Goal, Interpretation], Attempt] = {}

    def check_goal(self, goal: Goal, interpretation: Interpretation) -> Attempt:
        if (goal, interpretation) not in self._attempts:
            self._attempts[goal, interpretation] = check_goal(goal, interpretation, self.step)
        return self._attempts[goal, interpretation]

    def must_fail(self, goal: Goal) -> bool:
        return goal.sign == "=" and not goal.constraints and self.features.has_isolated_name(goal.left, goal.right)

    def search_goals(self, initial_goals: Sequence[Goal], max_goals: int = MAX_GOALS) -> SearchResult:
        result, verified_count, step_count = SearchResult(), 0, 0
        for attempt in self._generate_attempts(initial_goals, max_goals, result.pruned_goals):
            result.attempts.append(attempt)
            goal, step_count = attempt.goal, step_count + attempt.probe.step_count
            if attempt.lowered and attempt.outcome == Outcome.HOLDS and verified_count < MAX_VERIFIED_ATTEMPTS:
                verified_count += 1
                if not (result.vacuous and is_vacuous(attempt, self.step)):  # another vacuous reading shows nothing
                    self._record_result(attempt, self._verify_goal(goal, attempt.lowered), result)
            elif goal.sources and goal.left == goal.right and goal.sign in _REFLEXIVE_SIGNS:
                self._record_result(attempt, _BY_SUBSTITUTION, result)
            if result.confirmation or step_count > MAX_EVALUATION_STEPS:
                break
        return result

    def _verify_goal(self, goal: Goal, lowered: LoweredRelation) -> Result:
        """An inequality between unrelated sides is mostly false, and a failed proof costs more than a search."""
        left_features, right_features = map(self.features.get_features, (goal.left, goal.right))
        if goal.sign in INEQUALITIES and left_features - right_features and right_features - left_features:
            result = verify_statement(lowered.statement, lowered.given, prove=False)
            if result.verdict == Verdict.REFUTED:
                return result
        return verify_statement(lowered.statement, lowered.given)

    def _record_result(self, attempt: Attempt, verification: Result, result: SearchResult) -> None:
        verified = VerifiedAttempt(attempt, verification)
        is_supported = attempt.goal.left == attempt.goal.right or all(guess.can_confirm for guess in attempt.guesses)
        if verification.verdict == Verdict.REFUTED:
            result.late_failure = result.late_failure or verified
        elif verification.verdict.holds and is_vacuous(attempt, self.step):
            result.vacuous = result.vacuous or attempt
        elif verification.verdict.holds and is_supported:
            result.confirmation = verified
        else:
            result.conditional = result.conditional or verified

    def _generate_attempts(
        self, initial_goals: Sequence[Goal], max_goals: int, pruned_goals: list[Goal]
    ) -> Iterator[Attempt]:
        """Yield each goal under the usual interpretation, and the most promising ones under their alternatives."""
        deferred: list[Attempt] = []
        reinterpreted_count = quadrature_count = 0

        def check_interpretations(goal: Goal, interpretations: Sequence[Interpretation]) -> Iterator[Attempt]:
            nonlocal quadrature_count
            for interpretation in interpretations:
                needs_quadrature = interpretation.evaluate_integrals or _has_distribution_integral(goal)
                quadrature_count += needs_quadrature
                if not needs_quadrature or quadrature_count <= MAX_QUADRATURE_ATTEMPTS:
                    yield self.check_goal(goal, interpretation)

        for goal in self._generate_goals(initial_goals, max_goals):
            if self.must_fail(goal):
                pruned_goals.append(goal)
                continue
            for attempt in check_interpretations(goal, [Interpretation()]):
                yield attempt
                is_matched = not self.features.find_unmatched(goal.left, goal.right)
                if goal is initial_goals[0] or is_matched and reinterpreted_count < MAX_REINTERPRETED_GOALS - 1:
                    reinterpreted_count += 1
                    yield from check_interpretations(goal, _get_alternatives(attempt))
                elif _get_alternatives(attempt):
                    deferred.append(attempt)

        def get_priority(attempt: Attempt) -> float:
            has_integrals = any(other.evaluate_integrals for other in _get_alternatives(attempt))
            return self.rewrites.compute_cost(attempt.goal) - has_integrals

        for attempt in sorted(deferred, key=get_priority)[: MAX_REINTERPRETED_GOALS - reinterpreted_count]:
            yield from check_interpretations(attempt.goal, _get_alternatives(attempt))

    def _generate_goals(self, initial_goals: Sequence[Goal], max_goals: int) -> Iterator[Goal]:
        sequence = count()
        queue = [
            (min(self.rewrites.compute_cost(goal), 1.0) if index else -2.0, next(sequence), goal)
            for index, goal in enumerate(initial_goals)
        ]
        heapq.heapify(queue)
        visited = {(goal.left, goal.right, goal.variables, goal.constraints) for goal in initial_goals}

        def mark_visited(goal: Goal) -> bool:
            """Return whether `goal` is new."""
            visited_count = len(visited)
            visited.add((goal.left, goal.right, goal.variables, goal.constraints))
            return len(visited) > visited_count

        remaining_count = MAX_EVALUATED_DEFINITION_GOALS if self.step.introduces_name else MAX_EVALUATED_GOALS
        for _ in range(max_goals + len(initial_goals)):
            if not queue:
                break
            cost, _, goal = heapq.heappop(queue)
            is_matched = not self.features.find_unmatched(goal.left, goal.right)
            if remaining_count > 0 or is_matched and remaining_count > -3 or cost < 0:
                remaining_count -= not self.must_fail(goal)
                yield goal
            for successor, cost in self.rewrites.generate_successors(goal):
                if mark_visited(successor):
                    heapq.heappush(queue, (cost, next(sequence), successor))
        yield from filter(mark_visited, map(self.rewrites.expand_definitions, initial_goals[:2]))
        yield from filter(mark_visited, map(self.rewrites.build_model_goal, initial_goals[:1]))


def _get_alternatives(attempt: Attempt) -> tuple[Interpretation, ...]:
    if attempt.error is not None:
        return (Interpretation(prefer_scalars=True),) if attempt.error.code == LoweringCode.UNCLEAR_SHAPE else ()
    return attempt.lowered.alternatives if attempt.lowered else ()


def _has_distribution_integral(goal: Goal) -> bool:
    return any(
        part.op == NodeKind.CUMULATIVE or part.op in MOMENTS and NodeKind.LAW in part.args[-1].ops
        for part in goal.subtrees
    )
