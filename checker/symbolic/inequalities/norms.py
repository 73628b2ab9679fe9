"""Bounds of absolute values, Euclidean norms and inner products: the triangle and Cauchy-Schwarz inequalities."""

from collections.abc import Iterator
from itertools import combinations

from checker.ir import build
from checker.ir.build import HALF, TWO, negate
from checker.ir.functions import EVERYWHERE_SMOOTH_FUNCTIONS
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.ir.traversal import replace_args, substitute
from checker.symbolic import normal, signs
from checker.symbolic.calculus import derivative
from checker.symbolic.core.context import Context
from checker.symbolic.inequalities.goal import make_unused_variable
from checker.symbolic.inequalities.quadratic_forms import cancel_factors
from checker.symbolic.inequalities.relaxation import UPPER, get_weak_sign, is_even_power
from checker.symbolic.inequalities.second_derivative import describe_interval
from checker.symbolic.inequalities.summands import Summand, gather_bodies, split_summands
from checker.symbolic.signs.intervals import INF

_REAL = build.symbol("u")


def find_triangle_bounds(node: Term, direction: int, ctx: Context) -> Iterator[Term]:
    if node.op == Op.ADD:
        yield from _merge_norms(node, direction, ctx)
    elif direction == UPPER and node.function == "abs":
        yield from _generate_magnitude_bounds(node.args[0], ctx)
    elif direction == UPPER and is_even_power(node):
        yield from (build.power(bound, node.args[1]) for bound in _generate_magnitude_bounds(node.args[0], ctx))
    elif direction == UPPER and (vectors := split_inner_product(node)) and vectors[0] is vectors[1]:
        yield from (build.power(bound, TWO) for bound in _generate_magnitude_bounds(vectors[0], ctx))


def find_inner_product_bounds(node: Term, direction: int, ctx: Context) -> Iterator[Term]:
    if (vectors := split_inner_product(node)) and vectors[0] is not vectors[1]:
        yield build.mul(build.number(direction), _bound_magnitude(node, ctx))


def _generate_magnitude_bounds(term: Term, ctx: Context) -> Iterator[Term]:
    if term.op == Op.ADD:
        if term.shape is None and (bound := _bound_difference(term, ctx)) is not None:
            yield bound
        yield build.add(*(_bound_magnitude(arg, ctx) for arg in term.args))
    elif term.op == Op.MATMUL:  # the Frobenius norm is submultiplicative
        yield build.mul(*(_bound_magnitude(arg, ctx) for arg in term.args))
    elif (bound := _bound_magnitude(term, ctx)) not in (term, _build_magnitude(term)):
        yield bound


def _bound_difference(term: Term, ctx: Context) -> Term | None:
    """Bound the absolute value of a difference of two sums, extrema or log-sum-exps by that of their terms."""
    if (gathered := gather_bodies(term, ctx)) and gathered[2] is build.ZERO:
        binder, body, _ = gathered
        return binder.bind(_bound_magnitude(cancel_factors(body, binder.enter(ctx)), binder.enter(ctx)))
    summands = split_summands(term, ctx, split_bodies=False)
    if len(summands) == 2 and (bound := _apply_mean_value_theorem(summands[0], summands[1], ctx)) is not None:
        return bound
    if (inner_product := _factor_inner_products(summands)) is not None:
        return _bound_magnitude(inner_product, ctx)
    aggregates = [pair for summand in summands if not summand.binders and (pair := _split_aggregate(summand, ctx))]
    if len(aggregates) != 2:
        return None
    (scale, first), (other_scale, second) = aggregates
    if first.op != second.op or first.args[2:] != second.args[2:] or {build.OO, build.MINUS_OO} & {*first.args[2:]}:
        return None
    rest = [summand.build_term() for summand in summands if summand.binders or not _split_aggregate(summand, ctx)]
    if not all(normal.is_zero(build.add(*parts), ctx) for parts in ((scale, other_scale), rest)):
        return None
    # Each aggregate is monotone and commutes with adding a constant, so it is 1-Lipschitz in the maximum norm.
    index = make_unused_variable(first.args[1], ctx, term)
    inner = ctx.enter_binder(index, *first.args[2:])
    bodies = [substitute(node.args[0], {node.args[1]: index}) for node in (first, second)]
    bodies = [build.call("log", body) for body in bodies] if first.op == Op.SUM else bodies
    difference = normal.simplify(build.mul(scale, build.subtract(*bodies)), inner)
    return make_term(Op.LARGEST, (_bound_magnitude(difference, inner), index, *first.args[2:]))


def _factor_inner_products(summands: list[Summand]) -> Term | None:
    """Return the sum of `summands` as one inner product, if each is an inner product with a common vector."""
    pairs = [vectors for s in summands if not s.binders and (vectors := split_inner_product(s.factors[-1]))]
    for common in pairs[0] if len(pairs) == len(summands) else ():
        if all(common in pair for pair in pairs):
            others = (pair[pair[0] is common] for pair in pairs)
            total = build.add(*(build.mul(*s.factors[:-1], other) for s, other in zip(summands, others, strict=True)))
            return make_term(Op.TRACE, (make_term(Op.MATMUL, (total.T, common)),))
    return None


def _apply_mean_value_theorem(first: Summand, second: Summand, ctx: Context) -> Term | None:
    """|c f(u) - c f(v)| <= |c| sup |f'| |u - v|, for a smooth function f with a bounded derivative."""
    left, right = first.factors[-1], second.factors[-1]
    if first.binders or second.binders or left.function != right.function:
        return None
    scale = build.mul(*first.factors[:-1])
    if left.function not in EVERYWHERE_SMOOTH_FUNCTIONS:
        return None
    if not normal.is_zero(build.add(scale, build.mul(*second.factors[:-1])), ctx):
        return None
    variable = make_unused_variable(_REAL, ctx, left, right)
    hull = signs.infer_interval(left.args[0], ctx).join(signs.infer_interval(right.args[0], ctx))
    domain = ctx.with_assumptions(*describe_interval(variable, hull._replace(punctured=False)))
    slope = derivative.differentiate_term(build.call(left.function, variable), variable, domain)
    constant = INF if slope is None else signs.infer_interval(slope, domain).get_magnitude().high
    if isinstance(constant, float):
        return None
    distance = _bound_magnitude(cancel_factors(build.subtract(left.args[0], right.args[0]), ctx), ctx)
    return build.mul(build.number(constant), _bound_magnitude(scale, ctx), distance)


def _split_aggregate(summand: Summand, ctx: Context) -> tuple[Term, Term] | None:
    """Return c and A, if `summand` is c A for an extremum A, or c log(A) for a sum A of positive terms."""
    for index, factor in enumerate(summand.factors):
        node = factor.args[0] if factor.function == "log" else factor
        if (node is factor and node.op in (Op.LARGEST, Op.SMALLEST)) or (
            node is not factor
            and node.op == Op.SUM
            and signs.is_positive(node.args[0], ctx.enter_binder(*node.args[1:]))
        ):
            return build.mul(*summand.factors[:index], *summand.factors[index + 1 :]), node
    return None


def _bound_magnitude(term: Term, ctx: Context) -> Term:
    """Return an upper bound of the absolute value or norm of `term`, moved inside products, sums and integrals."""
    if term.shape is None and (sign := get_weak_sign(term, ctx)):
        return term if sign > 0 else negate(term)
    if term.op == Op.MUL:
        return build.mul(*(_bound_magnitude(arg, ctx) for arg in term.args))
    if term.op == Op.SUM or (term.op == Op.INTEGRAL and signs.decide_condition(term.args[2] <= term.args[3], ctx)):
        return replace_args(term, (_bound_magnitude(term.args[0], ctx.enter_binder(*term.args[1:])), *term.args[1:]))
    if term.op == Op.ADD and term.shape is None and (bound := _bound_difference(term, ctx)) is not None:
        return bound
    if vectors := split_inner_product(term):
        return build.mul(*(_bound_magnitude(vector, ctx) for vector in vectors))
    return _build_magnitude(term)


def _build_magnitude(term: Term) -> Term:
    if term.shape is None:
        return build.call("abs", term)
    return build.power(make_term(Op.TRACE, (make_term(Op.MATMUL, (term.T, term)),)), HALF)


def split_inner_product(node: Term) -> tuple[Term, Term] | None:
    """Return u and v if `node` is tr(u' v)."""
    if node.op != Op.TRACE or node.args[0].op != Op.MATMUL:
        return None
    first, *rest = node.args[0].args
    return (first.args[0], build.mul(*rest)) if first.op == Op.TRANSPOSE else None


def _merge_norms(node: Term, direction: int, ctx: Context) -> Iterator[Term]:
    """Yield `node` with two of its terms, a |u| + b |v|, replaced by |a u + b v| or |a u - b v|."""
    scaled_vectors = {}
    for index, summand in enumerate(node.args):
        factors = list(summand.args if summand.op == Op.MUL else (summand,))
        norm = next((f for f in factors if f.op == Op.POW and f.args[1] is HALF and f.args[0].op == Op.TRACE), None)
        if norm is not None and (vectors := split_inner_product(norm.args[0])) and vectors[0] is vectors[1]:
            factors.remove(norm)
            if get_weak_sign(build.mul(*factors), ctx) == -direction:
                scaled_vectors[index] = build.mul(*factors, vectors[0])
    for (i, first), (j, second) in combinations(scaled_vectors.items(), 2):
        others = [summand for index, summand in enumerate(node.args) if index not in (i, j)]
        for merged in (build.add(first, second), build.subtract(first, second)) if first.shape == second.shape else ():
            yield build.add(*others, build.mul(build.number(-direction), _build_magnitude(merged)))
