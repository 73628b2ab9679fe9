"""Moments of a Wishart matrix W with scale V and nu degrees of freedom."""

from checker.ir.build import HALF, MINUS_ONE, ONE, TWO, ZERO, add, call, mul, power, subtract, symbol
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.terms import Term, make_term
from checker.ir.traversal import make_fresh_variable
from checker.symbolic import normal
from checker.symbolic.calculus.expectations.contraction import IndexConverter, Link, build_monomial_term
from checker.symbolic.calculus.power_products import expand_products, require_positive
from checker.symbolic.core.context import Context

_INDEX = symbol("i", "integer")


def compute_wishart_mean(body: Term, w: Term, parameters: tuple[Term, ...], ctx: Context) -> Term | None:
    definite = ctx.enter_binder(w).with_assumptions(make_term(Op.FACT, (w,), "positive_definite"))
    if body.shape is None:
        body = add(*(product.term for product in expand_products(normal.simplify(body, definite), w, definite)))
    values = []
    for monomial in IndexConverter(w, make_term(Op.LAW, (body, *parameters)), ctx).expand_monomials(body):
        moment = _compute_moment(monomial.random, w, parameters[0], parameters[1], ctx)
        if moment is None:
            return None
        values += [build_monomial_term(monomial, weight, links) for weight, links in moment]
    ctx.record_method("the moments of the Wishart law")
    return add(*values)


def _compute_moment(
    random: tuple[Link, ...], w: Term, scale: Term, nu: Term, ctx: Context
) -> list[tuple[Term, tuple[Link, ...]]] | None:
    parts, size = [part for _, part, _ in random], get_dimensions(w)[0]
    if not parts:
        return [(ONE, ())]
    (a, _, b), (c, _, d) = random[0], random[-1]
    if parts == [w]:
        return [(nu, ((a, scale, b),))]
    if parts == [w, w]:
        pairings = ((nu * nu, (a, b, c, d)), (nu, (a, c, b, d)), (nu, (a, d, b, c)))
        return [(weight, ((i, scale, j), (k, scale, l))) for weight, (i, j, k, l) in pairings]
    if parts == [make_term(Op.INVERSE, (w,))] and require_positive(ctx, excess := subtract(nu, size + 1)):
        return [(power(excess, MINUS_ONE), ((a, make_term(Op.INVERSE, (scale,)), b),))]
    if parts == [call("log", make_term(Op.DET, (w,)))]:
        i = make_fresh_variable(_INDEX, nu, size)
        digammas = make_term(Op.SUM, (call("polygamma", ZERO, HALF * subtract(nu + 1, i)), i, ONE, size))
        return [(add(digammas, mul(size, call("log", TWO)), call("log", make_term(Op.DET, (scale,)))), ())]
    return None
