"""From the failed attempts at a step to the most confident diagnosis."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from checker.notes.checks.candidates import FailureCandidate, Repair, get_max_unmatched, has_unclear_shapes
from checker.notes.checks.confidence import ERROR_THRESHOLD, WARNING_THRESHOLD, Assessment, assess_failure
from checker.notes.checks.repairs import find_repairs
from checker.notes.checks.variants import build_tolerance_goal, generate_convergent_goals, generate_variants
from checker.notes.codes import StepCode
from checker.notes.lowering.records import Interpretation
from checker.notes.search.attempts import Attempt, Outcome, Probe
from checker.notes.search.best_first import GoalSearcher, SearchResult
from checker.notes.search.goals import Goal, GoalKind, build_written_goals
from checker.notes.syntax.tree import REVERSED_RELATIONS, NodeKind

MAX_CANDIDATES = 3
MAX_PRUNED_CANDIDATES = 2
MAX_BYPASS_GOALS = 4
_REPAIR_STEPS = 300_000  # of evaluation, for the first candidate; candidate k gets 1/k^2 of it


class Diagnosis(NamedTuple):
    candidate: FailureCandidate
    repair: Repair | None
    assessment: Assessment


def _explains_unmatched_size(searcher: GoalSearcher, attempt: Attempt) -> bool:
    """Return whether `attempt` reads the only name that one side lacks as the size of its arrays."""
    size, goal = attempt.interpretation.size, attempt.goal
    if size is None:
        return False
    return searcher.features.find_unmatched(goal.left, goal.right) == searcher.features.get_features(size)


def _select_failures(searcher: GoalSearcher, search: SearchResult) -> list[Attempt]:
    """Return one failed attempt for each goal, the goals with the most alike sides first."""
    compute_cost, find_unmatched = searcher.rewrites.compute_cost, searcher.features.find_unmatched
    near = (
        each for each in search.pruned_goals if len(find_unmatched(each.left, each.right)) <= get_max_unmatched(each)
    )
    pruned = sorted(near, key=compute_cost)[:MAX_PRUNED_CANDIDATES]
    attempts = [*search.attempts, *(searcher.check_goal(goal, Interpretation()) for goal in pruned)]
    if search.late_failure:
        attempt = search.late_failure.attempt
        attempts.append(replace(attempt, probe=Probe(Outcome.FAILS, "", attempt.probe.step_count)))
    is_well_shaped = any(attempt.lowered and not attempt.goal.sources for attempt in attempts)
    failures = [attempt for attempt in attempts if attempt.outcome == Outcome.FAILS]
    if not is_well_shaped:
        failures += (each for each in attempts if each.outcome == Outcome.ILL_SHAPED and not each.goal.sources)
        failures += filter(has_unclear_shapes, attempts[:1])
    best: dict[Goal, Attempt] = {}
    failures.sort(key=lambda attempt: not _explains_unmatched_size(searcher, attempt))
    for attempt in sorted(failures, key=lambda attempt: sum(not guess.can_refute for guess in attempt.guesses)):
        best.setdefault(attempt.goal, attempt)
    return sorted(best.values(), key=lambda attempt: compute_cost(attempt.goal) + 0.7 * len(attempt.goal.sources))


def _holds_between(searcher: GoalSearcher, start: int, end: int) -> bool:
    """Return whether the sides `start` and `end` of the step's chain, which only equals signs join, are equal."""
    step = searcher.step
    if start < 0 or end >= len(step.sides) or set(step.signs[start:end]) != {"="}:
        return False
    left, right = step.sides[start].tree, step.sides[end].tree
    if left is None or right is None or left == right:
        return False
    return searcher.search_goals(build_written_goals(step, left, "=", right), MAX_BYPASS_GOALS).confirmation is not None


def holds_only_for_scalars(search: SearchResult) -> bool:
    """Return whether a step with a transpose holds only if its matrices are scalars, which hides a wrong transpose."""
    if search.conditional is None or NodeKind.TRANSPOSE not in search.conditional.attempt.goal.ops:
        return False
    return search.conditional.attempt.interpretation.prefer_scalars


def _build_candidates(searcher: GoalSearcher, written: Goal, search: SearchResult) -> Iterator[FailureCandidate]:
    model = searcher.rewrites.build_model_goal(written)
    fails_in_model = searcher.must_fail(model) or searcher.check_goal(model, Interpretation()).outcome == Outcome.FAILS
    for attempt in _select_failures(searcher, search):
        candidate = FailureCandidate(searcher, attempt, fails_in_model, bool(model.constraints), bool(search.vacuous))
        candidate.holds_for_scalars = holds_only_for_scalars(search)
        is_closed = candidate.is_computation or candidate.is_about_probabilities or candidate.is_ill_shaped
        if is_closed or candidate.is_asserted or candidate.is_near:
            yield candidate


def _improve_by_repair(candidate: FailureCandidate, best: Diagnosis, max_steps: int) -> Diagnosis:
    """Return the best of `best` and the diagnoses of `candidate` with a repair."""

    def is_useful(repair: Repair) -> bool:
        assessment = assess_failure(candidate, repair)
        if best.repair is None and assessment.severity == best.assessment.severity:
            return assessment.severity is not None
        return assessment.confidence >= WARNING_THRESHOLD and assessment.confidence > best.assessment.confidence

    for repair in find_repairs(candidate, is_useful, max_steps):
        best = Diagnosis(candidate, repair, assess_failure(candidate, repair))
        if best.assessment.confidence >= ERROR_THRESHOLD or repair.code == StepCode.SIGN_ERROR:
            break
    return best


def _may_be_reported(candidate: FailureCandidate) -> bool:
    """Return whether `candidate` would get a severity with the most conclusive kind of repair."""
    if candidate.is_opaque and len(candidate.unmatched) > candidate.has_operation:
        return False
    sign = REVERSED_RELATIONS.get(candidate.goal.sign, "")
    code = StepCode.WRONG_TRANSPOSE if candidate.holds_for_scalars else StepCode.SIGN_ERROR
    return assess_failure(candidate, Repair(code, candidate.goal, sign=sign)).severity is not None


def _apply_other_conventions(diagnosis: Diagnosis) -> Diagnosis:
    """Reassess `diagnosis` after testing its goal under other conventions, and within a tolerance."""
    candidate, repair, _ = diagnosis

    def is_holding(goal: Goal | None) -> bool:
        interpretation = candidate.attempt.interpretation
        return goal is not None and candidate.searcher.check_goal(goal, interpretation).outcome == Outcome.HOLDS

    convergent_goals = () if candidate.is_asserted else generate_convergent_goals(candidate.goal)
    candidate.holds_by_other_convention = any(map(is_holding, (*generate_variants(candidate.goal), *convergent_goals)))
    candidate.is_within_tolerance = is_holding(build_tolerance_goal(candidate.goal))
    return Diagnosis(candidate, repair, assess_failure(candidate, repair))


def diagnose_failure(searcher: GoalSearcher, written: Goal, search: SearchResult) -> Diagnosis | None:
    """Return the most confident diagnosis of the step whose usual goal is `written`, even if it has no severity."""
    candidates = list(_build_candidates(searcher, written, search))
    reportable = list(filter(_may_be_reported, candidates))
    expanded = searcher.rewrites.expand_definitions(written)
    reportable[1:] = sorted(reportable[1:], key=lambda candidate: candidate.goal != expanded)[: MAX_CANDIDATES - 1]
    if reportable and reportable[0].goal.kind == GoalKind.WRITTEN:
        index = searcher.step.step_id.sign_index
        is_left_bypassed = _holds_between(searcher, index - 1, index + 1)
        is_right_bypassed = not is_left_bypassed and _holds_between(searcher, index, index + 2)
        for candidate in reportable:
            candidate.is_left_bypassed, candidate.is_right_bypassed = is_left_bypassed, is_right_bypassed
    diagnoses = (
        Diagnosis(each, None, assess_failure(each, None)) for each in (*reportable, *candidates[:MAX_CANDIDATES])
    )
    best = max(diagnoses, key=lambda diagnosis: diagnosis.assessment.confidence, default=None)
    for rank, candidate in enumerate(reportable, 1):
        assert best is not None
        if rank == 1 or len(candidate.unmatched) < 2 and not (candidate.is_uncertain and reportable[0].is_uncertain):
            best = _improve_by_repair(candidate, best, _REPAIR_STEPS // rank**2)
        if best.repair is not None:
            break
    return _apply_other_conventions(best) if best is not None and best.assessment.severity else best
