"""The verdict on one step, as a pure function of that step."""

from dataclasses import replace

from checker.ir import printing
from checker.ir.results import RightAnswer
from checker.notes.binding.nodes import MOMENTS, get_head
from checker.notes.binding.records import Fact, Step
from checker.notes.checks.candidates import FailureCandidate
from checker.notes.checks.counterexamples import find_counterexample
from checker.notes.checks.diagnosis import Diagnosis, diagnose_failure, holds_only_for_scalars
from checker.notes.checks.edits import Path
from checker.notes.checks.index_scopes import find_unbound_index, find_unused_index, is_conclusive_unused_index
from checker.notes.checks.messages import MARK_AS_CLAIM, format_latex, format_message, format_names, suggest_definition
from checker.notes.checks.outcomes import Fault, StepOutcome
from checker.notes.checks.premises import get_explicit_premise_code, infer_premise_code, is_computation
from checker.notes.codes import CaveatKind, Severity, StepCode
from checker.notes.lowering.records import GuessCode, Interpretation
from checker.notes.lowering.relations import format_assumptions
from checker.notes.prose.records import Hint, Predicate
from checker.notes.records import CONFIRMED, Caveat
from checker.notes.search.attempts import Attempt, Outcome
from checker.notes.search.best_first import GoalSearcher, SearchResult, VerifiedAttempt
from checker.notes.search.goals import Goal, build_initial_goals
from checker.notes.syntax.errors import ErrorCode
from checker.notes.syntax.tree import Node, NodeKind
lazy from checker.explanation.answers import find_right_answer

_CAVEAT_KINDS = {
    GuessCode.ROUNDED: CaveatKind.ROUNDING,
    GuessCode.ASSUMED_SIGN: CaveatKind.ASSUMED_SIGN,
    GuessCode.ASSUMED_SHAPE: CaveatKind.ASSUMED_SHAPE,
    GuessCode.ASSUMED_SIZE: CaveatKind.ASSUMED_SHAPE,
}
_UNKNOWN_OPS = (NodeKind.APPLY, NodeKind.PROB, *MOMENTS)


def check_step(step: Step) -> StepOutcome:
    """Return the outcome of `step`, the `step` of a `StepJob`. It depends on nothing else."""
    if Hint.SKIPPED in step.hints:
        return _make_outcome("unread", StepCode.SKIPPED)
    if side := next((side for side in (step.left, step.right) if side.tree is None), None):
        return StepOutcome("unread", side.error_code, side.error_message, unknown_macro=side.unknown_macro)
    try:
        return _check_parsed_step(step)
    except RecursionError:
        return StepOutcome("unread", ErrorCode.SIZE_LIMIT, "the step is nested too deeply")
    except Exception as error:  # a bug costs this step alone
        return _make_outcome("undecided", StepCode.INTERNAL_ERROR, repr(error))


def _make_outcome(verdict: str, code: StepCode, detail: str = "", suggestion: str = "") -> StepOutcome:
    return StepOutcome(verdict, code, format_message(code, detail), suggestion=suggestion)


def _check_parsed_step(step: Step) -> StepOutcome:
    code = get_explicit_premise_code(step)
    outcome = _make_outcome("premise", code) if code else _check_claim(step)
    is_decided = outcome.verdict in (*CONFIRMED, "refuted") or code == StepCode.DECLARED_PREMISE
    if is_decided or Hint.SAID_WRONG in step.hints or (fault := find_unused_index(step)) is None:
        return outcome
    if is_conclusive_unused_index(step, fault):
        return replace(_make_outcome("refuted", StepCode.UNUSED_INDEX), severity=Severity.ERROR, fault=fault)
    warning = replace(_make_outcome("undecided", StepCode.UNUSED_INDEX), severity=Severity.WARNING, fault=fault)
    return outcome if outcome.severity else warning


def _check_claim(step: Step) -> StepOutcome:
    searcher = GoalSearcher(step)
    goals = build_initial_goals(step, searcher.features)
    search = searcher.search_goals(goals)
    if search.confirmation:
        return _refute_theorem(searcher, goals[0], search) or _describe_confirmation(step, search.confirmation)
    is_failure = goals and (not search.conditional or holds_only_for_scalars(search))
    if goals and search.conditional and Hint.MARKED_CLAIM in step.hints:  # an identity gets no benefit of the doubt
        is_failure = search.conditional.attempt.interpretation.assume_positive
    diagnosis = diagnose_failure(searcher, goals[0], search) if is_failure else None
    if diagnosis and diagnosis.assessment.severity and (outcome := _describe_diagnosis(diagnosis)):
        return outcome
    if code := infer_premise_code(step):
        outcome = _make_outcome("premise", code, suggestion=MARK_AS_CLAIM * (code == StepCode.STATED_FACT))
    elif not goals:
        outcome = _make_outcome("undecided", StepCode.UNCLEAR_PROPORTIONALITY)
    else:
        outcome = _describe_undecided(searcher, goals[0], search, diagnosis)
    if diagnosis is None:
        return outcome
    return replace(outcome, evidence=diagnosis.assessment.evidence, suppressed_by=diagnosis.assessment.suppressed_by)


def _refute_theorem(searcher: GoalSearcher, written: Goal, search: SearchResult) -> StepOutcome | None:
    """Return the refutation of a theorem that follows from its proof, if its sides can be computed without that."""
    step_id = searcher.step.step_id

    def uses_proof(goal: Goal) -> bool:
        return any(fact.step_id > step_id for fact in goal.facts)

    if search.confirmation is None or not uses_proof(search.confirmation.attempt.goal):
        return None
    has_distribution = any(
        searcher.step.symbols.has_predicate(name, Predicate.DISTRIBUTED) for name in written.free_names
    )
    if not (is_computation(written.left) or written.left.op in MOMENTS and has_distribution):
        return None
    earlier_facts = tuple(fact for fact in searcher.step.facts if fact.step_id < step_id)
    outcome = _check_claim(replace(searcher.step, facts=earlier_facts))
    return outcome if outcome.severity == Severity.ERROR else None


def _add_reading(outcome: StepOutcome, attempt: Attempt) -> StepOutcome:
    lowered = attempt.lowered
    sources = [source.location if isinstance(source, Fact) else source for source in attempt.goal.sources]
    return replace(
        outcome,
        reading=printing.format_formula(lowered.statement) if lowered else None,
        assuming=format_assumptions(lowered) if lowered else (),
        sources=tuple(dict.fromkeys((*sources, *(lowered.used_locations if lowered else ())))),
    )


def _describe_confirmation(step: Step, confirmation: VerifiedAttempt) -> StepOutcome:
    attempt, result = confirmation
    guesses = (guess for guess in attempt.guesses if guess.code in _CAVEAT_KINDS)
    caveats = tuple(dict.fromkeys(Caveat(_CAVEAT_KINDS[guess.code], guess.description) for guess in guesses))
    outcome = StepOutcome(result.verdict.value, "", result.explanation, result=result, caveats=caveats)
    return replace(_add_reading(outcome, attempt), fact_indices=tuple(map(step.facts.index, attempt.goal.facts)))


def _find_differing_path(tree: Node, other: Node) -> Path:
    """Return the path to the smallest subtree of `tree` outside which all operands also occur in `other`."""
    indices = [index for index, arg in enumerate(tree.args) if arg not in other.subtrees]
    if len(indices) != 1 or tree.op not in (NodeKind.ADD, NodeKind.MUL, NodeKind.DIV):
        return ()
    return indices[0], *_find_differing_path(tree.args[indices[0]], other)


def _locate_fault(diagnosis: Diagnosis) -> Fault:
    candidate, repair, _ = diagnosis
    step, written = candidate.step, candidate.goal.written
    side = repair.side if repair else int(not candidate.is_left_bypassed)
    side_index = step.step_id.sign_index + side
    reading_index = step.sides[side_index].readings.index(written[side])
    if repair is not None and repair.edit is not None:
        return Fault(side_index, reading_index, repair.edit.path, repair.edit)
    if repair is None and (fault := find_unbound_index(step)):
        return fault
    return Fault(side_index, reading_index, () if repair else _find_differing_path(written[side], written[1 - side]))


def _get_diagnosis_code(diagnosis: Diagnosis) -> StepCode:
    candidate, repair, _ = diagnosis
    if candidate.is_ill_shaped:
        return StepCode.SHAPE_MISMATCH
    if repair is not None:
        return repair.code
    if find_unbound_index(candidate.step):
        return StepCode.UNBOUND_INDEX
    return StepCode.COUNTEREXAMPLE if candidate.goal.free_names else StepCode.ARITHMETIC_ERROR


def _find_answer(diagnosis: Diagnosis) -> RightAnswer | None:
    """Return the value of the left side of a refuted step with no repair, unless it needs symbols of a finite model."""
    candidate, repair, assessment = diagnosis
    lowered = candidate.attempt.lowered
    if repair is not None or assessment.severity != Severity.ERROR or candidate.is_rearrangement:
        return None
    return None if lowered is None or lowered.display_symbols else find_right_answer(lowered.statement, lowered.given)


def _describe_diagnosis(diagnosis: Diagnosis) -> StepOutcome | None:
    candidate, repair, assessment = diagnosis
    if (result := find_counterexample(candidate)) is None:
        return None
    verdict = "refuted" if assessment.severity == Severity.ERROR else "undecided"
    outcome = replace(
        _make_outcome(verdict, _get_diagnosis_code(diagnosis), str(candidate.attempt.error or "")),
        result=result,
        severity=assessment.severity,
        evidence=assessment.evidence,
        suppressed_by=assessment.suppressed_by,
        fault=_locate_fault(diagnosis),
        relation_repair=repair.sign if repair else "",
        repaired=printing.format_formula(repair.statement) if repair and repair.statement is not None else None,
        answer=_find_answer(diagnosis),
    )
    return _add_reading(outcome, candidate.attempt)


def _describe_conditional(conditional: VerifiedAttempt) -> StepOutcome:
    attempt, result = conditional
    guesses = [guess for guess in attempt.guesses if not guess.can_confirm]
    if not result.verdict.holds:
        return _make_outcome("undecided", StepCode.NOT_EVALUATED, result.reason)
    names = ", ".join(format_latex(guess.node) for guess in guesses if guess.node is not None) or "..."
    has_arrays = attempt.lowered is not None and bool(attempt.lowered.array_names)
    is_scalar = guesses[0].code == GuessCode.MATRICES_AS_SCALARS
    declaration = "scalar" if is_scalar else "positive-definite" if has_arrays else "positive"
    detail = "; ".join(dict.fromkeys(guess.description for guess in guesses))
    return _make_outcome("undecided", StepCode.UNSTATED_ASSUMPTION, detail, f"check: {declaration} {names}")


def _describe_failure(searcher: GoalSearcher, attempt: Attempt) -> StepOutcome:
    goal, get_key = attempt.goal, searcher.step.symbols.get_key
    if guesses := [guess.description for guess in attempt.guesses if guess.code == GuessCode.OPAQUE_NOTATION]:
        return _make_outcome("undecided", StepCode.UNCERTAIN_READING, guesses[0], "check: premise")
    unmatched = FailureCandidate(searcher, attempt).unmatched
    own_features = ((part, searcher.features.get_features(part)) for part in goal.subtrees if part.op in _UNKNOWN_OPS)
    unknowns = [part for part, features in own_features if any(f.op != NodeKind.NAME for f in features & unmatched)]
    if unknowns:
        return _make_outcome(
            "undecided", StepCode.UNKNOWN_FUNCTION, format_names(unknowns[:1]), suggest_definition(unknowns[0])
        )
    if names := sorted((name for name in goal.free_names if get_key(name) in unmatched), key=repr):
        return _make_outcome("undecided", StepCode.UNRELATED_SYMBOLS, format_names(names), suggest_definition(names[0]))
    heads = {get_head(part) for part in goal.subtrees if part.op in (NodeKind.APPLY, NodeKind.PROB)}
    names_text = format_names(goal.free_names - heads - searcher.step.symbols.indices) or "its symbols"
    return _make_outcome("undecided", StepCode.MISSING_PREMISE, names_text, "check: given ...")


def _describe_undecided(
    searcher: GoalSearcher, written: Goal, search: SearchResult, diagnosis: Diagnosis | None
) -> StepOutcome:
    if search.conditional:
        return _add_reading(_describe_conditional(search.conditional), search.conditional.attempt)
    if search.vacuous:
        return _add_reading(
            _make_outcome("undecided", StepCode.VACUOUS_READING, "", "check: given ..."), search.vacuous
        )
    if diagnosis and diagnosis.candidate.attempt.lowered and not diagnosis.candidate.is_rearrangement:
        return _add_reading(_describe_failure(searcher, diagnosis.candidate.attempt), diagnosis.candidate.attempt)
    first = searcher.check_goal(written, Interpretation())
    readings = (attempt for attempt in search.attempts if not attempt.goal.sources and attempt.lowered)
    attempt = first if first.lowered else next(readings, first)
    if attempt.outcome == Outcome.ILL_SHAPED:
        suggestion = r"check: given ... \in \mathbb{R}^{m \times n}"
        return _make_outcome("undecided", StepCode.UNKNOWN_SHAPES, str(attempt.error), suggestion)
    if attempt.error is not None:
        return StepOutcome("unread", attempt.error.code, attempt.error.message)
    if attempt.outcome == Outcome.UNKNOWN:
        detail = attempt.probe.reason or "no point was found at which both sides have a value"
        return _add_reading(_make_outcome("undecided", StepCode.NOT_EVALUATED, detail, "check: given ..."), attempt)
    return _add_reading(_describe_failure(searcher, attempt), attempt)
