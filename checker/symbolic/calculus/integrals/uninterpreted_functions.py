"""Integrals of uninterpreted functions, which are assumed smooth and to decay fast enough for the claim's integrals."""

from checker.ir.build import MINUS_OO, ONE, OO, ZERO, mul, subtract, symbol
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.ir.traversal import substitute, walk_terms
from checker.symbolic.calculus import derivative, limits
from checker.symbolic.calculus.continuity import is_continuous, is_finite
from checker.symbolic.calculus.derivative import partials
from checker.symbolic.calculus.integrals.domain import IntegrationDomain
from checker.symbolic.calculus.power_products import PowerProduct
from checker.symbolic.core.sign import Sign
from checker.symbolic.signs.inference import infer_sign


def has_uninterpreted_function(product: PowerProduct, x: Term) -> bool:
    return any(node.op == Op.APPLY and x in node.free_symbols for node in walk_terms(product.variable_part))


def _is_density(base: Term, x: Term) -> bool:
    if base.op != Op.APPLY or "density" not in base.args[0].declaration.facts:
        return False
    return base.args[1] is x and all(x not in other.free_symbols for other in base.args[2:])


def _get_support(density: Term) -> tuple[Term, Term]:
    return density.args[0].declaration.bounds or (MINUS_OO, OO)


def split_at_origin(product: PowerProduct, domain: IntegrationDomain) -> Term | None:
    """Rewrite the integral as a difference of two with a common lower limit, so that adjacent ranges add up."""
    x, ctx = domain.x, domain.ctx
    density = next((base for base in product.powers if _is_density(base, x)), None)
    origin, end = (MINUS_OO, OO) if density is None else _get_support(density)
    if product.variable_part is density and (domain.low, domain.high) == (origin, end):
        ctx.record_method("the normalisation of a density")
        return product.factor
    if domain.low is origin or not all(_is_inside(point, origin, end, domain) for point in (domain.low, domain.high)):
        return None
    weight = product if density is None else product.drop_bases(density)
    if density is not None and product.powers[density] is not ONE:
        return None
    if not is_continuous(weight.variable_part, x, ctx.enter_binder(x, origin, end)):
        return None
    upper, lower = (
        make_term(Op.INTEGRAL, (product.variable_part, x, origin, point)) for point in (domain.high, domain.low)
    )
    return mul(product.factor, subtract(upper, lower))


def _is_inside(point: Term, low: Term, high: Term, domain: IntegrationDomain) -> bool:
    if not is_finite(point):
        return point is high
    distances = [subtract(point, low)] * is_finite(low) + [subtract(high, point)] * is_finite(high)
    return point is high or all(infer_sign(distance, domain.ctx) is Sign.POSITIVE for distance in distances)


def integrate_by_parts(product: PowerProduct, domain: IntegrationDomain) -> Term | None:
    """Integrate g f' by parts, for an explicit g and an uninterpreted f."""
    x = domain.x
    derivative_factor = next((base for base in product.powers if _get_antiderivative(base, x) is not None), None)
    if (
        derivative_factor is None
        or product.powers[derivative_factor] is not ONE
        or has_uninterpreted_function(product.drop_bases(derivative_factor), x)
    ):
        return None
    f, g = _get_antiderivative(derivative_factor, x), product.drop_bases(derivative_factor).variable_part
    g_derivative = derivative.differentiate_term(g, x, domain.inner_context)
    if f is None or g_derivative is None or not is_continuous(g, x, domain.inner_context, smooth=True):
        return None
    upper, lower = (_evaluate_boundary_term(f, g, end, domain) for end in (domain.high, domain.low))
    if upper is None or lower is None:
        return None
    domain.ctx.record_method("integration by parts")
    rest = ZERO if x not in g.free_symbols else domain.build_integral(mul(g_derivative, f))
    return mul(product.factor, subtract(subtract(upper, lower), rest))


def _get_antiderivative(base: Term, x: Term) -> Term | None:
    """Return f(x) if `base` is f'(x) for an uninterpreted f without facts."""
    if base.op != Op.APPLY or base.args[1:] != (x,):
        return None
    function = symbol(base.args[0].declaration.name.partition(" ")[2], arity=1)
    return function(x) if partials.declare_partial_function(function, 0, x) is base.args[0] else None


def _evaluate_boundary_term(f: Term, g: Term, end: Term, domain: IntegrationDomain) -> Term | None:
    """Return g f at `end`. At infinity it has a limit, since the integrals of g f' and g' f converge.

    That limit is 0 if log |g| is unbounded, or else g' f = (g f) (log g)' would not be integrable.
    """
    x = domain.x
    if is_finite(end):
        return substitute(mul(g, f), {x: end}) if is_continuous(g, x, domain.ctx, at=end) else None
    return (
        ZERO
        if limits.evaluate_limit(make_term(Op.LIMIT, (g, x, end), "+-"), domain.ctx) in (ZERO, OO, MINUS_OO)
        else None
    )
