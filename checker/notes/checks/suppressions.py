"""Suppression rules. Each names a way in which a failing step may be right, and lowers the confidence against it."""

from typing import NamedTuple

from checker.notes.binding.nodes import INEQUALITIES, is_atom, is_call
from checker.notes.binding.records import FactKind
from checker.notes.checks.candidates import LONG, SHORT, FailureCandidate, Repair, has_unclear_shapes
from checker.notes.checks.evidence import RulePredicate
from checker.notes.checks.index_scopes import find_unbound_index, has_contraction
from checker.notes.checks.premises import is_set_to_zero
from checker.notes.checks.repair_filters import (
    COEFFICIENT_CODES,
    LOCAL_CODES,
    TERM_CODES,
    confirms_reading,
    drops_condition,
    edits_operand,
    get_dropped_part,
    is_coefficient_repair,
    is_no_op_repair,
    may_add_term,
    may_drop_vanishing_term,
    may_rename_symbol,
    may_specialise,
)
from checker.notes.codes import StepCode
from checker.notes.lowering.records import GuessCode
from checker.notes.prose.records import Hint, Predicate, Role
from checker.notes.search.goals import OFFSET, PROPORTIONAL
from checker.notes.search.vacuity import is_zero_literal
from checker.notes.syntax.tree import INFINITY, MINUS_ONE, NodeKind, get_letter

# A rule caps the confidence at one of these, or subtracts its weight.
SILENT, WARNING_AT_MOST = 0, 5
_MIN_ROUNDED_DIGITS = 3
_RANGED_FUNCTIONS = ("sqrt", "asin", "acos", "atan")
_PERIODIC_FUNCTIONS = ("sin", "cos", "tan")
_DEPENDENT_LETTERS = frozenset("xyzuv")


class SuppressionRule(NamedTuple):
    code: str
    applies_to: RulePredicate
    weight: int = 0
    cap: int | None = None
    overrides_claim: bool = False  # it also applies to a step that `check: claim` declares an identity


# The reading


def _has_uncertain_reading(candidate: FailureCandidate, repair: Repair | None) -> bool:
    return candidate.is_uncertain and not confirms_reading(candidate, repair)


def _has_uncertain_reading_only(candidate: FailureCandidate, repair: Repair | None) -> bool:
    """An uncertain reading needs a local repair, a repaired computation, or closed forms in the same symbols."""
    if not _has_uncertain_reading(candidate, repair):
        return False
    if repair is None:
        is_inexact = candidate.is_opaque or GuessCode.FINITE_MODEL in candidate.uncertain_guesses
        return is_inexact or bool(candidate.unmatched) or not candidate.is_closed_form
    is_local = repair.code in (*COEFFICIENT_CODES, StepCode.WRONG_EXPONENT) or repair.sign == "="
    return not (is_local or candidate.has_operation and repair.code in TERM_CODES and not get_dropped_part(repair))


def _may_be_scalar(candidate: FailureCandidate, repair: Repair | None) -> bool:
    return candidate.holds_for_scalars and (repair is None or repair.code != StepCode.WRONG_TRANSPOSE)


def _has_inferred_shapes(candidate: FailureCandidate, repair: Repair | None) -> bool:
    return repair is None and has_unclear_shapes(candidate.attempt)


def _may_have_other_shapes(candidate: FailureCandidate, repair: Repair | None) -> bool:
    """Terms of one sum must fit each other, but an inferred shape of a whole side is often wrong."""
    part = candidate.ill_shaped_part
    return _has_inferred_shapes(candidate, repair) and (part is None or part.op != NodeKind.ADD)


def _may_sum_implicitly(candidate: FailureCandidate, repair: Repair | None) -> bool:
    is_implicit = repair is None and candidate.goal.ops.isdisjoint((NodeKind.SUM, NodeKind.OVER))
    return is_implicit and any(map(has_contraction, candidate.goal.written))


def _holds_vacuously(candidate: FailureCandidate, _: Repair | None) -> bool:
    return candidate.holds_vacuously


def _holds_by_other_convention(candidate: FailureCandidate, _: Repair | None) -> bool:
    return candidate.holds_by_other_convention


def _has_long_substitution(candidate: FailureCandidate, _: Repair | None) -> bool:
    return len(set(candidate.goal.facts)) > 3


def _merges_distinct_names(candidate: FailureCandidate, _: Repair | None) -> bool:
    """A probability that has both `t` and a bold `t` among its arguments distinguishes them."""
    probabilities = (part for side in candidate.goal.written for part in side.subtrees if part.op == NodeKind.PROB)
    return candidate.attempt.interpretation.merge_typefaces and any(
        len({(get_letter(name), name.args) for name in part.free_names}) < len(part.free_names)
        for part in probabilities
    )


def _may_have_dependent_variables(candidate: FailureCandidate, _: Repair | None) -> bool:
    """A substituted formula is differentiated to a number, so its other names may depend on the variable."""
    goal = candidate.goal
    is_substituted = NodeKind.DERIVATIVE in goal.written[0].ops and bool(goal.facts)
    return is_substituted and bool(candidate.unmatched) and not goal.written[1].free_names


def _has_marginal_name(candidate: FailureCandidate, _: Repair | None) -> bool:
    """A name with a dot for an index, such as `n_{i.}`, abbreviates a sum or a mean over that index."""
    names = candidate.goal.left.free_names ^ candidate.goal.right.free_names
    return any(arg.text in ("\\bullet", "\\cdot") for name in names for arg in name.args)


def _has_unrelated_symbols(candidate: FailureCandidate, _: Repair | None) -> bool:
    return bool(candidate.unmatched) and not (candidate.fails_in_model or candidate.is_ill_shaped)


def _may_be_rounded(candidate: FailureCandidate, _: Repair | None) -> bool:
    return candidate.is_within_tolerance


def _is_rounded(candidate: FailureCandidate, _: Repair | None) -> bool:
    fractions = (part.text.partition(".")[2] for part in candidate.goal.subtrees if part.op == NodeKind.NUMBER)
    return candidate.is_within_tolerance and max(map(len, fractions)) >= _MIN_ROUNDED_DIGITS


def _may_hold_on_subdomain(candidate: FailureCandidate, repair: Repair | None) -> bool:
    """A series, an improper integral, a root or a periodic function may need a range that is not stated."""
    goal = candidate.goal
    has_period = (NodeKind.CONSTANT, "pi") in goal.left.op_texts | goal.right.op_texts or not candidate.is_computation
    functions = (*_RANGED_FUNCTIONS, *_PERIODIC_FUNCTIONS * has_period)
    has_range = INFINITY in goal.subtrees or any(is_call(part, *functions) for part in goal.subtrees)
    is_unexplained = repair is None and bool(goal.free_names) and not (candidate.is_bypassed or candidate.is_ill_shaped)
    return is_unexplained and (has_range or NodeKind.ABS in goal.ops)


def _has_unclear_variables(candidate: FailureCandidate, repair: Repair | None) -> bool:
    """Only a conditional probability says in which names something is proportional to it."""
    head, goal = candidate.step.sides[0].tree, candidate.goal
    if goal.sign not in (PROPORTIONAL, OFFSET):
        return False
    if goal.sign == OFFSET or head is None or head.op != NodeKind.PROB or not head.args[2].args:
        return True
    return repair is None or not set(map(get_letter, goal.variables)) <= set(map(get_letter, head.args[1].free_names))


def _has_unknown_quantity(candidate: FailureCandidate, repair: Repair | None) -> bool:
    """Only one side has a value of an unknown function, or outside an identity a probability or a moment."""
    known_ops = (NodeKind.NAME, NodeKind.EXPECT, NodeKind.PROB)[: 3 if candidate.is_asserted else 1]
    is_unknown = any(feature.op not in known_ops for feature in candidate.unmatched)
    return is_unknown and repair is None and not candidate.is_ill_shaped


def _may_depend_implicitly(candidate: FailureCandidate, _: Repair | None) -> bool:
    """In a differential equation, a bare `y` under `d/dx` is a function of `x`."""
    derivatives = (part.args for side in candidate.sides for part in side.subtrees if part.op == NodeKind.DERIVATIVE)
    return any(
        name.text in _DEPENDENT_LETTERS and name != variable and not name.args
        for body, variable in derivatives
        if variable.text in ("x", "t")
        for name in body.free_names
        if not any(part.op in (NodeKind.APPLY, NodeKind.PROB) and name in part.free_names for part in body.subtrees)
    )


# The kind of statement


def _may_be_equation(candidate: FailureCandidate, _: Repair | None) -> bool:
    """The step may be an equation to solve or a constraint, which holds only at some values."""
    step, goal = candidate.step, candidate.goal
    if candidate.is_rearrangement or step.role == Role.CLAIM and goal.sources:
        return False
    is_stationary = NodeKind.DERIVATIVE in goal.ops and any(map(is_zero_literal, goal.written))
    if is_set_to_zero(step) or is_stationary and candidate.has_hint(Hint.UNPARSED_PROSE) and not candidate.is_interior:
        return True
    if candidate.is_computation or candidate.is_about_probabilities or candidate.is_ill_shaped:
        return False
    if bool(goal.left.free_names) != bool(goal.right.free_names):
        return True
    return len(step.sides) == 2 and not candidate.redefines_atom and candidate.has_hint(Hint.SOLVING, Hint.SET_TO_ZERO)


def _may_be_condition(candidate: FailureCandidate, repair: Repair | None) -> bool:
    """A stated inequality whose reverse is no identity may be a hypothesis. `\\neq` mostly means "not identical"."""
    sign, is_reversed = candidate.step.sign, repair is not None and bool(repair.sign)
    return (
        sign == "\\neq" or sign in INEQUALITIES and candidate.is_stated and not (candidate.goal.sources or is_reversed)
    )


def _may_rest_on_bound(candidate: FailureCandidate, repair: Repair | None) -> bool:
    return candidate.step.sign in INEQUALITIES and repair is None and bool(candidate.goal.free_names)


def _may_be_definition(candidate: FailureCandidate, _: Repair | None) -> bool:
    goal = candidate.goal
    if candidate.is_rearrangement or candidate.is_about_probabilities or candidate.is_ill_shaped:
        return False
    if goal.sign in INEQUALITIES or candidate.is_interior and not candidate.step.introduces_name:
        return False
    is_known = candidate.is_computation or any(side.op == NodeKind.DENSITY for side in (goal.left, goal.right))
    return (
        not is_known
        and any(is_atom(side) and side in goal.written for side in (goal.left, goal.right))
        and (bool(candidate.unmatched) or candidate.step.introduces_name)
    )


def _is_redefinition(candidate: FailureCandidate, repair: Repair | None) -> bool:
    """A name that is stated with a second value is mostly another example, case or convention."""
    if not candidate.redefines_atom or candidate.has_hint(Hint.IN_PROOF):
        return False
    is_sign = repair is not None and repair.code == StepCode.SIGN_ERROR
    return candidate.has_hint(Hint.VARIANT, Hint.SAID_DEFINITION) or candidate.is_stated and not is_sign


def _may_be_redefinition(candidate: FailureCandidate, _: Repair | None) -> bool:
    is_variant = candidate.has_hint(Hint.VARIANT, Hint.SAID_DEFINITION) or candidate.is_stated
    return candidate.redefines_atom and (is_variant or not candidate.has_hint(Hint.IN_PROOF))


def _may_restate_for_variant(candidate: FailureCandidate, repair: Repair | None) -> bool:
    """An earlier formula with one symbol replaced is often that formula for a special case or for transformed data."""
    return candidate.redefines_atom and repair is not None and repair.code == StepCode.WRONG_SYMBOL


def _has_stale_fact(candidate: FailureCandidate, _: Repair | None) -> bool:
    """A value from the prose or from an earlier section may belong to another example."""
    assignments = (fact for fact in candidate.goal.facts if is_atom(fact.left) and not fact.right.free_names)
    return any(not fact.is_cited and fact.kind != FactKind.DIRECTIVE for fact in assignments)


def _may_be_parallel_equation(candidate: FailureCandidate, repair: Repair | None) -> bool:
    """The equations of a system, or of two cases, look alike and do not follow from each other."""
    if not candidate.is_rearrangement:
        return False
    if (
        not candidate.has_hint(Hint.SAID_DERIVED)
        and candidate.step.link != "implies"
        and candidate.step.role != Role.DERIVED
    ):
        return True
    has_zero = any(map(is_zero_literal, candidate.goal.written))
    is_typo = is_coefficient_repair(repair) or repair is not None and repair.code in LOCAL_CODES and candidate.is_long
    return has_zero and not is_typo or candidate.has_hint(Hint.VARIANT)


def _may_be_rescaled_equation(candidate: FailureCandidate, repair: Repair | None) -> bool:
    """An edit of a whole side may stand for multiplying both sides of the equation."""
    if repair is None or repair.edit is None or repair.edit.path:
        return False
    has_zero = any(map(is_zero_literal, candidate.goal.written))
    return candidate.is_rearrangement and has_zero and repair.code in (*COEFFICIENT_CODES, *TERM_CODES)


def _is_other_case(candidate: FailureCandidate, _: Repair | None) -> bool:
    return candidate.has_hint(Hint.MULTIPLE_CASES) and bool(candidate.goal.sources)


def _is_short(candidate: FailureCandidate, repair: Repair | None) -> bool:
    if repair is not None and repair.sign and not candidate.unmatched:
        return False
    if candidate.is_computation or candidate.is_about_probabilities or not candidate.goal.free_names:
        return False
    return candidate.goal.symbol_count < (SHORT if candidate.is_interior else LONG - 4)


def _is_inline(candidate: FailureCandidate, _: Repair | None) -> bool:
    """A derivation in `$...$` rests on its sentence more than a display does."""
    return candidate.has_hint(Hint.INLINE) and bool(candidate.goal.free_names)


# The prose


def _is_said_wrong(candidate: FailureCandidate, _: Repair | None) -> bool:
    return candidate.has_hint(Hint.SAID_WRONG)


def _is_special_case(candidate: FailureCandidate, _: Repair | None) -> bool:
    is_special = candidate.has_hint(Hint.SPECIAL_CASE, Hint.APPROXIMATE) and candidate.step.role != Role.CLAIM
    return is_special and not candidate.is_ill_shaped


def _has_existential_name(candidate: FailureCandidate, _: Repair | None) -> bool:
    return not candidate.step.existential_names.isdisjoint(candidate.goal.free_names)


def _may_drop_constants(candidate: FailureCandidate, repair: Repair | None) -> bool:
    is_whole = repair is not None and repair.edit is not None and not repair.edit.path
    is_sign = repair is not None and repair.code == StepCode.SIGN_ERROR and (candidate.is_computation or not is_whole)
    if candidate.has_hint(Hint.RESCALED) and not is_sign:
        return True
    is_loose = candidate.has_hint(Hint.CONSTANTS_DROPPED) and not candidate.is_right_bypassed
    return is_loose and not candidate.is_ill_shaped and (repair is None or repair.code in TERM_CODES or not repair.side)


def _has_unstated_property(candidate: FailureCandidate, repair: Repair | None) -> bool:
    """The prose gives the names a property that the lowering cannot state, and that may do what the repair does."""
    goal, symbols = candidate.goal, candidate.step.symbols
    if not goal.free_names:
        return candidate.has_hint(Hint.UNSTATED_VALUES) and not any("." in part.text for part in goal.subtrees)
    is_inversion = repair is not None and repair.edit is not None and repair.edit.new.args[1:] == (MINUS_ONE,)
    is_operator = repair is not None and repair.code == StepCode.WRONG_OPERATOR and candidate.is_interior
    if candidate.is_ill_shaped or is_coefficient_repair(repair) or is_inversion or is_operator:
        return False
    lowered = candidate.attempt.lowered
    return (
        any(symbols.has_predicate(name, Predicate.UNPARSED) for name in goal.free_names)
        or candidate.has_hint(Hint.UNSTATED_VALUES)
        or (candidate.has_hint(Hint.UNSTATED_STRUCTURE) and lowered is not None and bool(lowered.array_names))
    )


def _may_be_independent(candidate: FailureCandidate, repair: Repair | None) -> bool:
    """A product rule without some of its conditions, or a moment without a cross term, may state an independence."""
    is_probabilistic = not candidate.goal.ops.isdisjoint((NodeKind.PROB, NodeKind.EXPECT, NodeKind.VARIANCE))
    if not is_probabilistic or candidate.is_ill_shaped or candidate.is_odd_row or is_coefficient_repair(repair):
        return False
    if repair is None:
        has_variance = NodeKind.VARIANCE in candidate.goal.ops
        return not candidate.is_computation or has_variance or candidate.has_hint(Hint.UNSTATED_INDEPENDENCE)
    return candidate.has_hint(Hint.UNSTATED_INDEPENDENCE) and repair.code != StepCode.WRONG_EXPONENT


def _has_unused_constraint(candidate: FailureCandidate, _: Repair | None) -> bool:
    is_direct = not (candidate.is_rearrangement or candidate.is_ill_shaped)
    return is_direct and candidate.has_constraints and not candidate.fails_in_model


def _has_unread_premise(candidate: FailureCandidate, _: Repair | None) -> bool:
    return candidate.has_hint(Hint.UNSTATED_CONSTRAINT)


def _is_explained(candidate: FailureCandidate, repair: Repair | None) -> bool:
    return repair is None and candidate.has_reason and bool(candidate.goal.free_names) and not candidate.is_ill_shaped


def _may_rest_on_prose(candidate: FailureCandidate, repair: Repair | None) -> bool:
    """With no repair, any sentence that was not understood may constrain the names."""
    if repair is not None or not candidate.goal.free_names or candidate.is_ill_shaped:
        return False
    if candidate.is_odd_row or find_unbound_index(candidate.step):
        return False
    is_formula = not candidate.unmatched or (
        all(side.free_names for side in candidate.goal.written) and NodeKind.DERIVATIVE not in candidate.goal.ops
    )
    if candidate.is_closed_form and is_formula and (candidate.is_computation or candidate.is_bypassed):
        return candidate.is_bypassed or bool(candidate.goal.facts)
    return candidate.has_hint(Hint.UNPARSED_PROSE) and not candidate.has_hint(Hint.SAID_ALGEBRA)


SUPPRESSION_RULES = (
    SuppressionRule("uncertain-reading", _has_uncertain_reading, 1, WARNING_AT_MOST, overrides_claim=True),
    SuppressionRule("opaque-notation", _has_uncertain_reading_only, cap=SILENT, overrides_claim=True),
    SuppressionRule("unknown-quantity", _has_unknown_quantity, cap=SILENT, overrides_claim=True),
    SuppressionRule("unread-premise", _has_unread_premise, cap=SILENT, overrides_claim=True),
    SuppressionRule("other-convention", _holds_by_other_convention, cap=SILENT, overrides_claim=True),
    SuppressionRule("vacuous-reading", _holds_vacuously, 2, WARNING_AT_MOST, overrides_claim=True),
    SuppressionRule("scalar-reading", _may_be_scalar, cap=SILENT, overrides_claim=True),
    SuppressionRule("unknown-shapes", _may_have_other_shapes, cap=SILENT, overrides_claim=True),
    SuppressionRule("inferred-shapes", _has_inferred_shapes, cap=WARNING_AT_MOST, overrides_claim=True),
    SuppressionRule("merged-names", _merges_distinct_names, cap=SILENT, overrides_claim=True),
    SuppressionRule("marginal-name", _has_marginal_name, cap=SILENT),
    SuppressionRule("dependent-variables", _may_have_dependent_variables, cap=WARNING_AT_MOST),
    SuppressionRule("implicit-sum", _may_sum_implicitly, cap=WARNING_AT_MOST),
    SuppressionRule("long-substitution", _has_long_substitution, 2),
    SuppressionRule("unrelated-symbols", _has_unrelated_symbols, 3, WARNING_AT_MOST),
    SuppressionRule("rounding", _is_rounded, cap=SILENT),
    SuppressionRule("near-value", _may_be_rounded, cap=WARNING_AT_MOST),
    SuppressionRule("implicit-range", _may_hold_on_subdomain, 2, WARNING_AT_MOST),
    SuppressionRule("implicit-dependence", _may_depend_implicitly, 4, WARNING_AT_MOST),
    SuppressionRule("unclear-variables", _has_unclear_variables, 2, WARNING_AT_MOST),
    SuppressionRule("equation", _may_be_equation, cap=SILENT),
    SuppressionRule("condition", _may_be_condition, cap=SILENT),
    SuppressionRule("unstated-bound", _may_rest_on_bound, 3, WARNING_AT_MOST),
    SuppressionRule("definition", _may_be_definition, cap=SILENT),
    SuppressionRule("redefinition", _is_redefinition, cap=SILENT),
    SuppressionRule("second-value", _may_be_redefinition, 3, WARNING_AT_MOST),
    SuppressionRule("variant-symbol", _may_restate_for_variant, cap=WARNING_AT_MOST),
    SuppressionRule("stale-value", _has_stale_fact, 3, WARNING_AT_MOST),
    SuppressionRule("parallel-equation", _may_be_parallel_equation, 3),
    SuppressionRule("rescaled-equation", _may_be_rescaled_equation, cap=SILENT),
    SuppressionRule("other-case", _is_other_case, cap=SILENT),
    SuppressionRule("short-formula", _is_short, 4),
    SuppressionRule("inline", _is_inline, 3),
    SuppressionRule("said-wrong", _is_said_wrong, cap=SILENT),
    SuppressionRule("special-case", _is_special_case, 2, WARNING_AT_MOST),
    SuppressionRule("existential-name", _has_existential_name, 3, WARNING_AT_MOST),
    SuppressionRule("dropped-constants", _may_drop_constants, cap=SILENT),
    SuppressionRule("unstated-property", _has_unstated_property, 4, WARNING_AT_MOST),
    SuppressionRule("independence", _may_be_independent, 2, WARNING_AT_MOST),
    SuppressionRule("constraint", _has_unused_constraint, 2, WARNING_AT_MOST),
    SuppressionRule("explained", _is_explained, 2, WARNING_AT_MOST),
    SuppressionRule("unparsed-prose", _may_rest_on_prose, cap=WARNING_AT_MOST),
    SuppressionRule("no-op-repair", is_no_op_repair, cap=SILENT),
    SuppressionRule("dropped-condition", drops_condition, cap=SILENT),
    SuppressionRule("vanishing-term", may_drop_vanishing_term, 3, WARNING_AT_MOST),
    SuppressionRule("edited-operand", edits_operand, 5, WARNING_AT_MOST),
    SuppressionRule("new-term", may_add_term, 3, WARNING_AT_MOST),
    SuppressionRule("renamed-symbol", may_rename_symbol, 3, WARNING_AT_MOST),
    SuppressionRule("substituted-value", may_specialise, 2, WARNING_AT_MOST),
)
