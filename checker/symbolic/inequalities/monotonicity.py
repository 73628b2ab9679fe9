"""The mean value theorem in one variable: a function that increases away from an anchor point is minimal there."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from checker.ir import build
from checker.ir.build import ONE, ZERO, subtract
from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.ir.traversal import BinderPolicy, make_fresh_variable, replace_subterms, substitute, walk_terms
from checker.symbolic import normal, signs
from checker.symbolic.calculus import derivative
from checker.symbolic.core.context import Context
from checker.symbolic.core.sign import Sign
from checker.symbolic.inequalities.case_splits import find_split_term, generate_branches
from checker.symbolic.inequalities.convexity import Segment
from checker.symbolic.inequalities.goal import Goal, make_unused_variable, select_weakest
from checker.symbolic.inequalities.quadratic_forms import cancel_factors
from checker.symbolic.inequalities.second_derivative import compute_supporting_slope, describe_interval
from checker.symbolic.inequalities.summands import get_factors
from checker.symbolic.signs import definedness
from checker.symbolic.signs.polynomials import to_polynomial, to_term

_INTERMEDIATE_POINT = build.symbol("u")
_MAX_VARIABLES = 3
_POSSIBLY_INFINITE_OPS = (Op.INTEGRAL, Op.EXPECT, Op.LIMIT)


def prove_by_derivative(goal: Goal) -> Sign:
    return goal.select_strongest(
        _prove_from_anchor(goal, variable, anchor) for variable, anchor in _generate_anchors(goal)
    )


def abstract_atoms(goal: Goal) -> Goal | None:
    """Return `goal` with a fresh symbol for each member, sum, trace or other opaque atom, or None if it has none."""
    ctx, atoms, pending = goal.ctx, [], [goal.simplified]
    while pending:
        node = pending.pop()
        if node.op in (Op.ADD, Op.MUL, Op.POW, Op.CALL):
            pending += node.args
        elif node.args and node not in atoms:
            atoms.append(node)
    if not 1 <= len(atoms) <= _MAX_VARIABLES or any(
        node.op in _POSSIBLY_INFINITE_OPS or node is build.OO for node in walk_terms(*atoms)
    ):
        return None
    symbols: dict[Term, Term] = {}
    for atom in atoms:
        symbols[atom] = make_unused_variable(_INTERMEDIATE_POINT, ctx, goal.simplified, *symbols.values())
    conditions = [c for a, s in symbols.items() for c in describe_interval(s, signs.infer_interval(a, ctx))]
    rewritten = (replace_subterms(c, symbols, BinderPolicy.SKIP) for c in ctx.conditions if c.op in build.COMPARISONS)
    inner = ctx.with_assumptions(*conditions, *rewritten)
    difference = replace_subterms(goal.simplified, symbols, BinderPolicy.SKIP)
    return Goal(difference, difference, inner, goal.target_sign, goal.depth)


def _generate_anchors(goal: Goal) -> Iterator[tuple[Term, Term]]:
    scalars = [
        s
        for s in goal.simplified.free_symbols
        if s.shape is None and not s.declaration.axes and not s.declaration.arity
    ]
    scalars.sort(key=lambda symbol: (-symbol.declaration.level, symbol.stable_hash))
    if len(scalars) > _MAX_VARIABLES or any(
        node.op in (Op.SUM, Op.INTEGRAL, Op.TRACE) for node in walk_terms(goal.simplified)
    ):
        return
    for variable in scalars:
        interval = signs.infer_interval(variable, goal.ctx)
        ends = [build.number(Fraction(end)) for end in interval[:2] if not isinstance(end, float)]
        others = [symbol for symbol in scalars if symbol is not variable]
        for anchor in dict.fromkeys((*ends, ZERO, ONE, build.HALF, *others)):
            yield variable, anchor
    for variable in scalars:
        yield from ((variable, anchor) for anchor in _solve_stationary_points(goal.simplified, variable, goal.ctx))


def _solve_stationary_points(function: Term, variable: Term, ctx: Context) -> Iterator[Term]:
    """Yield the zeros of the factors of the derivative that are linear in `variable`, its logarithm or exponential."""
    slope = derivative.differentiate_term(function, variable, ctx)
    for factor, _ in normal.factorize(slope, ctx)[1] if slope is not None else ():
        for name, inverse in (("", ""), ("log", "exp"), ("exp", "log")):
            coefficients = normal.get_coefficients(factor, build.call(name, variable) if name else variable, ctx)
            if coefficients and len(coefficients) == 2 and factor is not variable:
                root = normal.simplify(build.negate(build.divide(*coefficients)), ctx)
                root = build.call(inverse, root) if inverse else root
                if variable not in root.free_symbols and root not in (ZERO, ONE) and definedness.is_total(root, ctx):
                    yield root


def _prove_from_anchor(goal: Goal, variable: Term, anchor: Term) -> Sign:
    ctx = goal.ctx
    # Only the normal form is differentiated and evaluated, so the anchor need not satisfy the variable's facts.
    if Segment({variable: anchor}, allow_corners=True).infer_curvature(goal.simplified, ctx) is None:
        return Sign.UNKNOWN
    anchor_sign = ctx.rules.prove_sign(substitute(goal.simplified, {variable: anchor}), ctx, goal.target_sign, 0)
    if not anchor_sign:
        return Sign.UNKNOWN
    if goal.target_sign <= anchor_sign:
        slope = compute_supporting_slope(goal.simplified, variable, anchor, ctx)
        if slope is not None and normal.is_zero(slope, ctx):
            return anchor_sign
    target_sign = Sign.NONNEGATIVE if anchor_sign == Sign.POSITIVE else goal.target_sign
    increase_sign = prove_increase(
        goal.simplified, variable, anchor, ctx, lambda slope, case: goal.prove_subgoal(slope, case, target_sign)
    )
    return increase_sign and max(anchor_sign, increase_sign)


def prove_by_substitution(goal: Goal) -> Sign:
    """Substitute one variable for a product or ratio of symbols, if the others then occur only in positive factors."""
    function, ctx = goal.simplified, goal.ctx
    symbols = sorted(function.free_symbols, key=lambda symbol: symbol.stable_hash)
    if not 2 <= len(symbols) <= 4 or any(s.shape or s.declaration.axes or s.declaration.arity for s in symbols):
        return Sign.UNKNOWN
    arguments = (node.args[0] for node in walk_terms(function) if node.op == Op.CALL)
    monomials = [m for argument in arguments for m in to_polynomial(argument) if len(m) > 1][:1]
    if len(symbols) == 2:
        monomials.append(((symbols[0], 1), (symbols[1], -1)))
    for monomial in monomials:
        for symbol in (atom for atom, exponent in monomial if exponent == 1 and atom.op == Op.SYMBOL):
            scale = to_term({tuple(pair for pair in monomial if pair[0] is not symbol): Fraction(1)})
            if symbol in scale.free_symbols or not signs.is_nonzero(scale, ctx):
                continue
            variable = make_unused_variable(_INTERMEDIATE_POINT, ctx, function)
            interval = signs.infer_interval(build.mul(symbol, scale), ctx)
            inner = ctx.with_assumptions(*describe_interval(variable, interval))
            factors = get_factors(cancel_factors(substitute(function, {symbol: build.divide(variable, scale)}), inner))
            profile = [factor for factor in factors if factor.free_symbols <= {variable}]
            if all(factor in profile or signs.is_positive(factor, inner) for factor in factors):
                return ctx.rules.prove_sign(build.mul(*profile), inner, goal.target_sign, goal.depth)
            break
    return Sign.UNKNOWN


def prove_increase(
    difference: Term, variable: Term, anchor: Term, ctx: Context, prove_slope_sign: Callable[[Term, Context], Sign]
) -> Sign:
    """Return the sign of `difference` minus its value at `variable` = `anchor`, by the mean value theorem on each
    side.
    """
    between = make_fresh_variable(_INTERMEDIATE_POINT, difference, variable, anchor, *ctx.conditions)
    shifted, segment = substitute(difference, {variable: between}), Segment({variable: anchor}, allow_corners=True)
    bases = [node.args[0] for node in walk_terms(difference) if node.op == Op.POW or node.function == "log"]
    bases = [
        base
        for base in bases
        if base.shape is None and variable in base.free_symbols and base.free_symbols <= difference.free_symbols
    ]

    def prove_side(low: Term, high: Term, sign: int) -> Sign:
        if signs.decide_condition(low < high, ctx) is False:
            return Sign.POSITIVE
        case = ctx.with_assumptions(low < high)
        if segment.infer_curvature(difference, case) is None:
            return Sign.UNKNOWN
        interior_conditions = [
            substitute(base, {variable: between}) > ZERO for base in bases if segment.is_positive_inside(base, case)
        ]
        case = case.with_assumptions(low < between, between < high, *interior_conditions)
        return prove_piecewise_slope(build.mul(build.number(sign), shifted), case, sign)

    def prove_piecewise_slope(function: Term, case: Context, sign: int) -> Sign:
        if (split_term := find_split_term(function, case, between)) is not None:
            return select_weakest(
                prove_piecewise_slope(
                    replace_subterms(function, {split_term: value}, BinderPolicy.SKIP_CAPTURING), inner, sign
                )
                for value, inner in generate_branches(split_term, case)
            )
        slope = derivative.differentiate_term(function, between, case)
        if slope is None:
            return Sign.UNKNOWN
        # If the derivative vanishes at `anchor`, intervals often decide the sign of this quotient.
        quotient = build.divide(slope, build.mul(build.number(sign), subtract(between, anchor)))
        factored = cancel_factors(quotient, case)
        return signs.infer_interval(factored, case).sign or prove_slope_sign(slope, case)

    weakest = select_weakest(prove_side(*ends) for ends in ((anchor, variable, 1), (variable, anchor, -1)))
    return min(weakest, Sign.POSITIVE if signs.is_nonzero(subtract(variable, anchor), ctx) else Sign.NONNEGATIVE)
