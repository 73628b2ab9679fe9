"""Proofs of maxima and minima: the claimed values are feasible, and no other point is better."""

from collections.abc import Iterator

from checker.ir import build
from checker.ir.build import ZERO, negate, subtract
from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.ir.traversal import BinderPolicy, replace_subterms, substitute
from checker.symbolic import inequalities, normal, signs
from checker.symbolic.calculus import derivative
from checker.symbolic.core.context import Context
from checker.symbolic.core.sign import Sign
from checker.symbolic.inequalities import case_splits, monotonicity
from checker.symbolic.inequalities.second_derivative import compute_supporting_slope
from checker.symbolic.optimum import concavity, coordinates, feasibility, separable
from checker.symbolic.signs import definedness

Values = dict[Term, Term]
_RULE_STEPS = 8000


def prove_optimum(statement: Term, ctx: Context) -> bool:
    objective, *pairs = (
        derivative.eliminate_derivatives(arg, ctx) if i % 2 == 0 else arg for i, arg in enumerate(statement.args)
    )
    objective = objective if statement.label == "max" else negate(objective)
    ctx = ctx.with_assumptions(
        *(condition for part in (objective, *pairs[1::2]) for condition in definedness.get_implied_conditions(part))
    )
    problem = coordinates.replace_coordinates(objective, dict(zip(pairs[::2], pairs[1::2], strict=True)), ctx)
    if problem is None:
        return False
    objective, values, constraints, ctx = problem
    if any(not value.free_symbols.isdisjoint(values) for value in values.values()):
        return False
    if any(variable.declaration.arity for variable in values):
        is_feasible = feasibility.is_feasible_function(values, constraints, ctx)
        return is_feasible and separable.prove_by_separability(objective, values, ctx)
    return _prove_by_cases(objective, values, constraints, ctx)


def _prove_by_cases(objective: Term, values: Values, constraints: list[Term], ctx: Context) -> bool:
    """Split piecewise `values`, such as a soft threshold, and prove each branch."""
    split_term = next(
        (candidate for value in values.values() if (candidate := case_splits.find_split_term(value, ctx)) is not None),
        None,
    )
    if split_term is not None and all(
        _prove_by_cases(
            objective,
            {
                v: replace_subterms(value, {split_term: branch}, BinderPolicy.SKIP_CAPTURING)
                for v, value in values.items()
            },
            constraints,
            case,
        )
        for branch, case in case_splits.generate_branches(split_term, ctx)
    ):
        return True
    if not feasibility.is_feasible(values, constraints, ctx):
        return False
    ctx = feasibility.exclude_degenerate_cases(objective, values, ctx)
    objective, ctx = _restrict_to_support(objective, values, ctx)
    return any(_prove_maximum(form, values, ctx) for form in _generate_forms(objective, values, ctx))


def _restrict_to_support(objective: Term, values: Values, ctx: Context) -> tuple[Term, Context]:
    """Remove the indicator factors of `objective` if they are 1, and the objective is nonnegative, at `values`."""
    factors = objective.args if objective.op == Op.MUL else ()
    conditions = [factor.args[0] for factor in factors if factor.op == Op.INDICATOR]
    rest = build.mul(*(factor for factor in factors if factor.op != Op.INDICATOR))
    required = [*conditions, rest >= ZERO]
    if conditions and all(inequalities.prove_condition(substitute(condition, values), ctx) for condition in required):
        return rest, ctx.with_assumptions(*conditions)
    return objective, ctx


def _generate_forms(objective: Term, values: Values, ctx: Context) -> Iterator[Term]:
    yield objective
    # The normal form may depend on assumptions about the variables that `values` need not satisfy.
    simplified = normal.simplify(objective, ctx)
    if simplified is not objective and normal.is_zero(substitute(subtract(objective, simplified), values), ctx):
        yield simplified


def _prove_maximum(objective: Term, values: Values, ctx: Context) -> bool:
    """Optimise all variables jointly, or first those whose `values` are optimal for any values of the others."""
    if _prove_joint_maximum(objective, values, ctx):
        return True
    singles = [{variable} for variable in values] if len(values) > 1 else []
    groups = singles + ([values.keys() - single for single in singles] if len(values) > 2 else [])
    for group in groups:
        first = {variable: value for variable, value in values.items() if variable in group}
        if _prove_joint_maximum(objective, first, ctx):
            rest = {variable: value for variable, value in values.items() if variable not in group}
            return _prove_maximum(substitute(objective, first), rest, ctx)
    return False


def _prove_joint_maximum(objective: Term, values: Values, ctx: Context) -> bool:
    for rule in (
        separable.prove_by_separability,
        concavity.prove_by_concavity,
        _prove_by_second_derivative,
        _prove_by_sign_change,
        _prove_by_attained_bound,
    ):
        saved_methods, is_proved = dict(ctx.state.methods), False
        with ctx.limit_steps(_RULE_STEPS):
            is_proved = rule(objective, values, ctx)
        if is_proved:
            return True
        ctx.state.methods = saved_methods
    return False


def _prove_by_second_derivative(objective: Term, values: Values, ctx: Context) -> bool:
    (variable, value), *others = values.items()
    if others or variable.shape is not None or variable.declaration.axes:
        return False
    slope = compute_supporting_slope(negate(objective), variable, value, ctx)
    if slope is None or not normal.is_zero(slope, ctx):
        return False
    ctx.record_method("stationarity")
    ctx.record_method("the sign of the second derivative")
    return True


def _prove_by_sign_change(objective: Term, values: Values, ctx: Context) -> bool:
    (variable, value), *others = values.items()
    if others or variable.shape is not None or variable.declaration.axes:
        return False

    def prove_slope_sign(slope: Term, case: Context) -> Sign:
        return inequalities.prove_sign(slope, case, Sign.NONNEGATIVE, 2)

    forms = dict.fromkeys((*concavity.generate_logarithmic_forms(objective, values, ctx), objective))
    if not any(monotonicity.prove_increase(negate(form), variable, value, ctx, prove_slope_sign) for form in forms):
        return False
    ctx.record_method("the sign of the derivative on either side")
    return True


def _prove_by_attained_bound(objective: Term, values: Values, ctx: Context) -> bool:
    """Prove that the value of `objective` at `values` is an upper bound, as when a sum of squares vanishes there."""
    claimed_maximum = substitute(objective, values)
    if not feasibility.is_defined(claimed_maximum, ctx):
        return False
    is_proved = signs.is_nonnegative(subtract(normal.simplify(claimed_maximum, ctx), objective), ctx)
    if is_proved:
        ctx.record_method("a bound that the value attains")
    return is_proved
