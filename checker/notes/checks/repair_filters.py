"""Predicates for the suppression rules that find the repair of a failing step inconclusive."""

from checker.notes.binding.nodes import get_stem
from checker.notes.checks.candidates import AVERAGES, FailureCandidate, Repair
from checker.notes.checks.edits import EditKind, iterate_positions
from checker.notes.codes import StepCode
from checker.notes.lowering.records import GuessCode
from checker.notes.prose.records import Hint, Role
from checker.notes.syntax.tree import Node, NodeKind

COEFFICIENT_CODES = (StepCode.SIGN_ERROR, StepCode.WRONG_FACTOR, StepCode.WRONG_NUMBER)
TERM_CODES = (StepCode.EXTRA_TERM, StepCode.MISSING_TERM)
LOCAL_CODES = (
    *COEFFICIENT_CODES,
    StepCode.WRONG_EXPONENT,
    StepCode.WRONG_FUNCTION,
    StepCode.WRONG_OPERATOR,
    StepCode.WRONG_BRACKETS,
    StepCode.WRONG_TRANSPOSE,
)
_NAME_CODES = (StepCode.WRONG_SYMBOL, StepCode.WRONG_INDEX)
_OPAQUE_OPS = AVERAGES | {NodeKind.APPLY, NodeKind.PROB, NodeKind.DERIVATIVE}


def is_coefficient_repair(repair: Repair | None) -> bool:
    return repair is not None and repair.code in COEFFICIENT_CODES


def confirms_reading(candidate: FailureCandidate, repair: Repair | None) -> bool:
    """Return whether `repair` shows that the guesses are right: under a wrong one, a local edit would not suffice."""
    if repair is None or repair.code not in LOCAL_CODES or candidate.is_opaque:
        return False
    if candidate.is_computation and GuessCode.FINITE_MODEL not in candidate.uncertain_guesses:
        return True
    return candidate.is_long or candidate.uncertain_guesses == {GuessCode.MATRICES_AS_SCALARS}


def get_dropped_part(repair: Repair) -> Node | None:
    """Return the part that the left side has and the right side lacks, if `repair` says that one was dropped."""
    if repair.edit is None or repair.code != (StepCode.MISSING_TERM if repair.side else StepCode.EXTRA_TERM):
        return None
    old, new = repair.edit.old, repair.edit.new
    if not repair.side:
        return old
    return next((part for part in new.subtrees[1:] if part not in old.subtrees and part.op != NodeKind.MUL), new)


def may_drop_vanishing_term(candidate: FailureCandidate, repair: Repair | None) -> bool:
    """A part that the step drops may be zero or one by a fact from elsewhere."""
    part = repair and get_dropped_part(repair)
    if part is None or candidate.is_ill_shaped or candidate.is_computation and not candidate.has_reason:
        return False
    if part.op == NodeKind.NAME and part in candidate.goal.right.free_names:
        return False
    is_opaque = not part.ops.isdisjoint((*_OPAQUE_OPS, NodeKind.TRANSPOSE, NodeKind.SUM, NodeKind.DOT))
    is_total = part.op == NodeKind.ADD and all(term.op == NodeKind.NAME for term in part.args)
    has_context = candidate.has_reason or candidate.has_hint(Hint.UNPARSED_PROSE) or not candidate.is_interior
    return is_opaque or is_total or has_context


def may_add_term(candidate: FailureCandidate, repair: Repair | None) -> bool:
    """An equation with one more term than an earlier one may be a new equation."""
    is_term_repair = repair is not None and repair.code in TERM_CODES and get_dropped_part(repair) is None
    is_evaluation = candidate.has_operation and not candidate.redefines_atom
    return is_term_repair and not (candidate.is_interior or is_evaluation or candidate.is_ill_shaped)


def _replaces_stray_name(candidate: FailureCandidate, repair: Repair) -> bool:
    """Return whether `repair` replaces a name that a long derived step has once, and that the prose lacks."""
    edit, step = repair.edit, candidate.step
    if edit is None or edit.kind != EditKind.REPLACE or not edit.old.op == edit.new.op == NodeKind.NAME:
        return False
    is_derived = candidate.is_interior or candidate.is_computation or step.role == Role.DERIVED
    is_mentioned = edit.old in step.mentioned_names or get_stem(edit.old) == get_stem(edit.new)
    positions = (each for side in candidate.goal.written for each in iterate_positions(side))
    is_stray = is_derived and candidate.is_long and sum(position.node == edit.old for position in positions) == 1
    return is_stray and not (is_mentioned or candidate.has_reason or candidate.is_rearrangement)


def _equates_probabilities(candidate: FailureCandidate, repair: Repair) -> bool:
    """Return whether `repair` replaces a probability of the left side by another of that side, as equal priors do."""
    if repair.edit is None or repair.side or repair.code != StepCode.WRONG_CONDITIONING:
        return False
    return repair.edit.new in candidate.goal.written[0].subtrees


def may_rename_symbol(candidate: FailureCandidate, repair: Repair | None) -> bool:
    """The two names may have the same value, or a general formula may be applied to other letters."""
    if repair is not None and _equates_probabilities(candidate, repair):
        return True
    if repair is None or repair.edit is None or repair.code not in _NAME_CODES or candidate.is_ill_shaped:
        return False
    if _replaces_stray_name(candidate, repair):
        return False
    old, new, goal = repair.edit.old, repair.edit.new, candidate.goal
    own, other = (goal.right, goal.left) if repair.side else (goal.left, goal.right)
    is_theorem = candidate.step.role == Role.CLAIM and bool(goal.facts)
    is_renaming = old not in other.subtrees and new not in own.subtrees and not is_theorem
    is_other_quantity = "\\bar" in old.text + new.text or "''" in old.text + new.text  # a mean, a second derivative
    is_name_pair = old.op == new.op == NodeKind.NAME and old.args == new.args
    is_same_variable = is_name_pair and get_stem(old) == get_stem(new) and not is_other_quantity
    is_mentioned = not candidate.step.mentioned_names.isdisjoint((old, new)) and old not in other.subtrees
    is_exempt = is_theorem or candidate.is_computation or candidate.is_interior and new in own.subtrees
    return is_renaming or is_same_variable or is_mentioned and not is_exempt or repair.edit.kind == EditKind.REPLACE_ALL


def is_no_op_repair(candidate: FailureCandidate, repair: Repair | None) -> bool:
    """The repair makes the two sides the same text, so what it undoes was the purpose of the step."""
    if repair is None or repair.code in COEFFICIENT_CODES or repair.sign or not candidate.goal.free_names:
        return False
    return repair.goal.written[0] == repair.goal.written[1] and not candidate.has_hint(Hint.SAID_ALGEBRA)


def drops_condition(candidate: FailureCandidate, repair: Repair | None) -> bool:
    """One side has a probability of the other with fewer conditions, which states an independence."""
    if is_coefficient_repair(repair):
        return False
    left, right = ({part for part in side.subtrees if part.op == NodeKind.PROB} for side in candidate.goal.written)
    return any(
        first.args[:2] == second.args[:2] and set(second.args[2].args) < set(first.args[2].args)
        for first in left - right
        for second in right - left
    )


def edits_operand(candidate: FailureCandidate, repair: Repair | None) -> bool:
    """The left side of a first step is what the author set out to compute, so only a small edit of it is evidence."""
    if repair is None or repair.side or candidate.is_interior or candidate.is_ill_shaped:
        return False
    is_small = repair.code in (*COEFFICIENT_CODES, StepCode.WRONG_EXPONENT, StepCode.WRONG_TRANSPOSE)
    return candidate.has_operation and not is_small and bool(candidate.goal.right.free_names)


def may_specialise(candidate: FailureCandidate, repair: Repair | None) -> bool:
    """Giving a name a value makes it vanish from the right side, which a typo seldom does."""
    is_exempt = candidate.is_rearrangement or candidate.is_ill_shaped or candidate.is_computation
    if repair is None or repair.sign or is_exempt or repair.code in LOCAL_CODES:
        return False
    if _replaces_stray_name(candidate, repair):
        return False
    get_features = candidate.searcher.features.get_features
    lost = get_features(candidate.goal.left) & candidate.unmatched
    return bool(lost & get_features(repair.goal.right) if repair.side else lost)
