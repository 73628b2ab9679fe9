"""Proofs of inequalities. Each is reduced to the sign of the difference of its sides."""

from collections.abc import Callable
from dataclasses import replace

from checker.ir import build
from checker.ir.build import subtract
from checker.ir.operators import Op
from checker.ir.relations import negate_condition
from checker.ir.terms import Term
from checker.ir.traversal import replace_args
from checker.symbolic import matrices, normal, signs
from checker.symbolic.core.context import Context, MemoKey
from checker.symbolic.core.sign import Sign
from checker.symbolic.inequalities import (
    case_splits,
    cauchy_schwarz,
    classical,
    difference_substitution,
    extrema,
    matrix_facts,
    monotonicity,
    multipliers,
    norms,
    pruning,
    relaxation,
    squares,
    subdivision,
    tangents,
    termwise,
)
from checker.symbolic.inequalities.goal import MAX_DEPTH, Goal
from checker.symbolic.inequalities.relaxation import make_rule

_RULE_STEPS = (0, 2500, 4000, 6000, 10_000)  # for one rule, by search depth
_MIN_RULE_STEPS = 40
_SEARCH_STEPS = 30_000


def _abstract_atoms_for(rule: Callable[[Goal], Sign]) -> Callable[[Goal], Sign]:
    return lambda goal: rule(monotonicity.abstract_atoms(goal) or goal)


# Each rule with its method name. Rules that rarely apply, or rarely fail, come first.
_RULES = (
    (squares.prove_by_original_factors, "the sign of each factor"),
    (extrema.prove_by_extrema, "the index that attains an extremum"),
    (extrema.prove_by_averages, "comparing an average with an extremum"),
    (make_rule(classical.find_hoelder_bounds), "Hölder's inequality"),
    (make_rule(classical.find_pinsker_bounds, use_normal_form=True), "Pinsker's inequality"),
    (make_rule(classical.find_hoeffding_bounds), "Hoeffding's lemma"),
    (make_rule(classical.find_entropy_bounds), "the maximum entropy of the Gaussian"),
    (make_rule(classical.find_integral_test_bounds), "comparison with an integral"),
    (termwise.prove_by_aligning_ranges, "splitting sums"),
    (multipliers.prove_by_multipliers, "a combination of premises and squares"),
    (termwise.prove_by_entries, "the entries of the vectors"),
    (tangents.prove_by_jensen, "Jensen's inequality"),
    (cauchy_schwarz.prove_by_cauchy_schwarz, "the Cauchy-Schwarz inequality"),
    (make_rule(norms.find_triangle_bounds), "the triangle inequality"),
    (case_splits.prove_by_cases, "cases"),
    (squares.prove_by_squaring, "squaring both sides"),
    (extrema.prove_by_instantiation, "one term of a sum or an extremum"),
    (termwise.prove_termwise, "comparing term by term"),
    (squares.prove_by_factoring, "factoring"),
    (tangents.prove_by_monotonicity, "a monotone function"),
    (tangents.prove_by_exponentiation, "a monotone function"),
    (tangents.prove_by_tangents, "a tangent bound"),
    (_abstract_atoms_for(subdivision.prove_by_subdivision), "intervals and the signs of derivatives"),
    (_abstract_atoms_for(monotonicity.prove_by_substitution), "a change of variables"),
    (squares.prove_by_discriminant, "completing the square"),
    (difference_substitution.prove_by_difference_substitution, "ordering the variables"),
    (squares.prove_by_am_gm, "the inequality of arithmetic and geometric means"),
    (make_rule(classical.find_mean_bounds), "the inequality of arithmetic and geometric means"),
    (make_rule(relaxation.find_premise_bounds), "the bounds in the premises"),
    (make_rule(norms.find_inner_product_bounds), "the Cauchy-Schwarz inequality"),
    (make_rule(classical.find_jensen_bounds, use_normal_form=True), "Jensen's inequality"),
    (termwise.prove_by_partial_sums, "induction on the number of terms"),
    (_abstract_atoms_for(monotonicity.prove_by_derivative), "the sign of a derivative"),
    (tangents.prove_by_logarithms, "taking logarithms"),
)
# These rules lose no information, so they may use most of the remaining steps.
_CASE_RULES = (extrema.prove_by_extrema, case_splits.prove_by_cases, termwise.prove_by_entries)
_PROVED_SIGNS: MemoKey[tuple[Term, Sign, int], tuple[Sign, int]] = MemoKey()  # with the steps that were available


def prove_inequality(statement: Term, ctx: Context) -> bool:
    is_proved = False
    with ctx.limit_steps(_SEARCH_STEPS):
        is_proved = prove_condition(statement, ctx)
    if is_proved and not ctx.state.methods:
        ctx.record_method("the signs of its parts")
    return is_proved


def prove_condition(condition: Term, ctx: Context) -> bool:
    """Return whether `condition` is provable throughout `ctx`."""
    truth = signs.decide_condition(condition, ctx)
    if truth is not None:
        return truth
    args = condition.args
    match condition.op:
        case Op.GT | Op.LT | Op.NE if {*args} & {build.OO, build.MINUS_OO}:
            return (
                signs.decide_condition(replace_args(condition, (normal.simplify(side, ctx) for side in args)), ctx)
                is True
            )
        case Op.GT | Op.GE | Op.LT | Op.LE:
            target_sign = Sign.POSITIVE if condition.op in (Op.GT, Op.LT) else Sign.NONNEGATIVE
            return (
                prove_sign(subtract(*args if condition.op in (Op.GT, Op.GE) else args[::-1]), ctx, target_sign)
                >= target_sign
            )
        case Op.EQ:
            difference = subtract(*args)
            return (difference.shape is None and normal.is_zero(difference, ctx)) or matrices.is_zero(difference, ctx)
        case Op.NE if args[0].shape is None:
            factors = normal.factorize(subtract(*args), ctx)
            return factors[0] != 0 and all(_is_nonzero(base, ctx) for base, _ in factors[1])
        case Op.APPROX:
            difference = subtract(*args[:2])
            sides = [build.add(args[2], side) for side in (difference, build.negate(difference))]
            return all(signs.is_nonnegative(normal.simplify(side, ctx), ctx) for side in sides)
        case Op.AND:
            return all(prove_condition(arg, ctx) for arg in args)
        case Op.OR:
            rest = [[negate_condition(other) for other in args if other is not arg] for arg in args]
            return any(
                prove_condition(arg, ctx.with_assumptions(*others)) for arg, others in zip(args, rest, strict=True)
            )
        case Op.FORALL:
            return prove_condition(args[0], ctx.enter_binder(*args[1:]))
        case Op.FACT:
            return matrix_facts.prove_matrix_fact(condition, ctx)
    return False


def prove_sign(difference: Term, ctx: Context, target_sign: Sign = Sign.POSITIVE, max_depth: int = MAX_DEPTH) -> Sign:
    """Return the strongest sign provable for `difference` in `ctx`: POSITIVE, NONNEGATIVE or UNKNOWN. Stop at
    `target_sign`, or after `max_depth` nested rules.
    """
    original_interval = signs.infer_interval(difference, ctx)
    if original_interval.sign >= target_sign or original_interval.high < 0:
        return original_interval.sign
    simplified = normal.simplify(difference, ctx)
    interval = signs.infer_interval(simplified, ctx).intersect(original_interval)
    if interval.sign >= target_sign or interval.high <= 0 or max_depth == 0 or not simplified.free_symbols:
        return interval.sign
    # A failure is reused only if its search had a comparable number of steps.
    memo, key, available_steps = (
        ctx.get_memo(_PROVED_SIGNS),
        (difference, target_sign, max_depth),
        ctx.state.remaining_steps,
    )
    if key not in memo or (memo[key][0] < target_sign and 2 * memo[key][1] < available_steps):
        goal = Goal(difference, simplified, ctx, Sign.NONNEGATIVE if interval.nonzero else target_sign, max_depth)
        sign = max(interval.sign, _search_rules(goal))
        memo[key] = (Sign.POSITIVE if sign and interval.nonzero else sign), available_steps
    return memo[key][0]


def _search_rules(goal: Goal) -> Sign:
    if pruning.is_falsified(goal.original, goal.ctx):
        return Sign.UNKNOWN
    # A shallow search comes first, so that the subgoals of one rule cannot starve a later rule that succeeds at once.
    return goal.select_strongest(
        _apply_rule(rule, name, replace(goal, depth=depth))
        for depth in dict.fromkeys((1, goal.depth))
        for rule, name in _RULES
        if depth == goal.depth or rule not in _CASE_RULES
    )


def _apply_rule(rule: Callable[[Goal], Sign], name: str, goal: Goal) -> Sign:
    """Return the result of `rule`, and record its method `name` unless that is UNKNOWN."""
    ctx, state = goal.ctx, goal.ctx.state
    saved_methods, saved_steps, sign = dict(state.methods), dict(state.steps), Sign.UNKNOWN
    step_limit = min(_RULE_STEPS[goal.depth], state.remaining_steps // 2)
    if step_limit < _MIN_RULE_STEPS:
        return sign
    with ctx.limit_steps(state.remaining_steps * 4 // 5 if rule in _CASE_RULES else step_limit):
        sign = rule(goal)
    if sign:
        ctx.record_method(name)
    else:
        state.methods, state.steps = saved_methods, saved_steps
    return sign


def _is_nonzero(term: Term, ctx: Context) -> bool:
    return signs.is_nonzero(term, ctx) or any(
        prove_sign(side, ctx) is Sign.POSITIVE for side in (term, build.negate(term))
    )
