"""Sums and products in closed form. A series is summed only where its convergence follows from the context."""

from checker.ir.build import MINUS_OO, ONE, OO, ZERO, add, number, subtract
from checker.ir.operators import Op
from checker.ir.terms import Term, get_integer_value, make_term
from checker.ir.traversal import make_fresh_variable, substitute, walk_terms
from checker.symbolic import normal, signs
from checker.symbolic.calculus import limits
from checker.symbolic.calculus.continuity import is_continuous, is_finite
from checker.symbolic.calculus.divergence import prove_divergence
from checker.symbolic.calculus.power_products import PowerProduct, expand_products
from checker.symbolic.calculus.series.elementary import expand_partial_fractions, sum_elementary
from checker.symbolic.calculus.series.hypergeometric import sum_hypergeometric, sum_vandermonde
from checker.symbolic.calculus.series.products import evaluate_product
from checker.symbolic.calculus.series.terms import SummationDomain
from checker.symbolic.calculus.series.trigonometric import sum_trigonometric
from checker.symbolic.core.context import Context
from checker.symbolic.matrices.power_series import evaluate_trace_series
from checker.symbolic.signs import definedness

_DATA_OPERATIONS = (Op.MEMBER, Op.ENTRY, Op.SLICE, Op.APPLY, Op.INDICATOR, Op.PIECEWISE)


def evaluate_series(node: Term, ctx: Context) -> Term | None:
    """Return the closed form of the sum or product `node`, or None."""
    body, index, low, high = node.args
    if (trace := evaluate_trace_series(node, ctx)) is not None:
        return trace
    if body.shape is not None or any(
        part.op in _DATA_OPERATIONS and index in part.free_symbols for part in walk_terms(body)
    ):
        return None
    j = make_fresh_variable(index, node, index)
    if low is MINUS_OO and node.op == Op.SUM:
        middle = ZERO if high is OO else high
        left = evaluate_series(make_term(Op.SUM, (substitute(body, {index: subtract(middle, j)}), j, ZERO, OO)), ctx)
        right = evaluate_series(make_term(Op.SUM, (body, index, ONE, OO)), ctx) if high is OO else ZERO
        return None if left is None or right is None else add(left, right)
    if not is_finite(low) or not (high is OO or is_finite(high)):
        return None
    last = OO if high is OO else normal.simplify(subtract(high, low), ctx)
    if last is not OO and not signs.is_nonnegative(last + 1, ctx):
        return None
    if last is not OO and not signs.is_nonnegative(last, ctx) and not _has_defined_constants(body, index, ctx):
        return None
    body, domain = substitute(body, {index: add(j, low)}), SummationDomain(j, last, ctx)
    if node.op == Op.PRODUCT and not domain.is_infinite:
        return evaluate_product(body, domain)
    value = _evaluate_sum(body, domain) if node.op == Op.SUM else None
    if value is None and domain.is_infinite:
        value = _evaluate_as_limit(node.op, body, domain)
        return OO if value is None and node.op == Op.SUM and prove_divergence(body, j, ZERO, OO, ctx) else value
    return _sum_from_zero(node, ctx) if value is None else value


def _has_defined_constants(body: Term, index: Term, ctx: Context) -> bool:
    """Return whether the parts of `body` without `index` are defined. An empty sum is defined even where they are
    not.
    """
    if index not in body.free_symbols:
        return definedness.is_total(body, ctx)
    return all(_has_defined_constants(arg, index, ctx) for arg in body.args)


def _sum_from_zero(node: Term, ctx: Context) -> Term | None:
    """Evaluate `node`, which may be empty, as the sum from 0 minus its first terms, if those are defined."""
    body, index, low, high = node.args
    if get_integer_value(low) not in (1, 2, 3) or not is_continuous(body, index, ctx.enter_binder(index, ZERO, high)):
        return None
    value = evaluate_series(make_term(Op.SUM, (body, index, ZERO, high)), ctx)
    first = (substitute(body, {index: number(k)}) for k in range(int(low.value)))
    return None if value is None else subtract(value, add(*first))


def _evaluate_as_limit(op: Op, body: Term, domain: SummationDomain) -> Term | None:
    n = make_fresh_variable(domain.j, body)
    partial = (_evaluate_sum if op == Op.SUM else evaluate_product)(
        body, SummationDomain(domain.j, n, domain.ctx.enter_binder(n, ONE, OO))
    )
    value = None if partial is None else limits.evaluate_limit(make_term(Op.LIMIT, (partial, n, OO), "-"), domain.ctx)
    return value if value is not None and is_finite(value) else None


def _evaluate_sum(body: Term, domain: SummationDomain) -> Term | None:
    values, divergent, unmatched = [], [], []
    for product in expand_products(body, domain.j, domain.inner_context):
        elementary_sums = [sum_elementary(part, domain) for part in expand_partial_fractions(product, domain)]
        if all(elementary_sums):
            values += [result[0] for result in elementary_sums if result]
            divergent += [result[1] for result in elementary_sums if result]
        elif (
            (value := sum_vandermonde(product, domain)) is not None
            or (value := sum_hypergeometric(product, domain)) is not None
            or (value := sum_trigonometric(product, domain)) is not None
        ):
            values.append(value)
        else:
            unmatched.append(product)
    rest = _sum_telescoping(unmatched, domain)
    if rest is None or not normal.is_zero(add(*divergent), domain.ctx):
        return None
    return add(*values, rest)


def _sum_telescoping(parts: list[PowerProduct], domain: SummationDomain) -> Term | None:
    """Return the sum of `parts`, if they form pairs g(j) - g(j + 1)."""
    j, unpaired = domain.j, [product.term for product in parts]
    values: list[Term] = []
    if unpaired and (
        domain.is_infinite
        or len(unpaired) % 2
        or len(unpaired) > 6
        or not signs.is_nonnegative(domain.last, domain.ctx)
    ):
        return None
    while unpaired:
        pairs = ((g, h) for g in unpaired for h in unpaired if g is not h)
        pair = next(
            ((g, h) for g, h in pairs if normal.is_zero(add(substitute(g, {j: j + 1}), h), domain.inner_context)), None
        )
        if pair is None:
            return None
        domain.ctx.record_method("telescoping")
        values += substitute(pair[0], {j: ZERO}), substitute(pair[1], {j: domain.last})
        unpaired = [term for term in unpaired if term not in pair]
    return add(*values)
