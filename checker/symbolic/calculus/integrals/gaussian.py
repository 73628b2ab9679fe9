"""Integrals of a power of x times exp(-a x^2 + b x), over any range."""

from checker.ir.build import (
    HALF,
    MINUS_ONE,
    MINUS_OO,
    ONE,
    OO,
    PI,
    TWO,
    ZERO,
    add,
    call,
    divide,
    mul,
    negate,
    power,
    subtract,
)
from checker.ir.terms import Term
from checker.ir.traversal import substitute
from checker.symbolic.calculus import derivative
from checker.symbolic.calculus.integrals.domain import IntegrationDomain
from checker.symbolic.calculus.power_products import (
    PowerProduct,
    exp,
    get_polynomial_coefficients,
    get_small_natural,
    is_call,
    require_positive,
    simplify_if_shorter,
)
from checker.symbolic.core.context import Context


def integrate_gaussian_kernel(product: PowerProduct, domain: IntegrationDomain) -> Term | None:
    x, ctx = domain.x, domain.ctx
    quadratic = get_polynomial_coefficients(product.exponent, x, domain.inner_context, 2)
    order = get_small_natural(product.powers.get(x, ZERO))
    if quadratic is None or order is None or quadratic[2] is ZERO:
        return None
    constant, b, a = quadratic[0], quadratic[1], simplify_if_shorter(negate(quadratic[2]), ctx)
    if not require_positive(ctx, a):
        return None
    others = product.drop_bases(x).powers
    value = _integrate_with_factor(others, a, b, order, domain) if others else _integrate_moment(a, b, order, domain)
    if value is None:
        return None
    ctx.record_method("the Gaussian integral")
    return mul(product.factor, exp(constant), value)


def _build_total_mass(a: Term, b: Term) -> Term:
    return mul(power(PI, HALF), power(a, negate(HALF)), exp(divide(b * b, 4 * a)))


def _integrate_moment(a: Term, b: Term, order: int, domain: IntegrationDomain) -> Term:
    """Integrate by the recurrence 2a I(k + 1) = b I(k) + k I(k - 1) - [x^k exp(-a x^2 + b x)]."""

    def build_boundary_term(end: Term, k: int) -> Term:
        if end in (OO, MINUS_OO):
            return ZERO
        return mul(*[end] * k, exp(subtract(b * end, a * end * end)))

    def build_erf(end: Term) -> Term:
        if end in (OO, MINUS_OO):
            return ONE if end is OO else MINUS_ONE
        return call("erf", mul(power(a, HALF), subtract(end, divide(b, 2 * a))))

    previous, moment = ZERO, mul(HALF, _build_total_mass(a, b), subtract(build_erf(domain.high), build_erf(domain.low)))
    for k in range(order):
        domain.ctx.consume_steps(k)
        boundary = subtract(build_boundary_term(domain.low, k), build_boundary_term(domain.high, k))
        previous, moment = moment, divide(add(b * moment, k * previous, boundary), 2 * a)
    return moment


def _integrate_with_factor(
    others: dict[Term, Term], a: Term, b: Term, order: int, domain: IntegrationDomain
) -> Term | None:
    """Integrate the kernel times sin, cos or erf of a linear function. Each power of x is a derivative by `b`."""
    (factor, count), *extra_factors = others.items()
    if extra_factors or count is not ONE or not domain.is_real_line or not is_call(factor, "sin", "cos", "erf"):
        return None
    linear = get_polynomial_coefficients(factor.args[0], domain.x, domain.inner_context, 1)
    if linear is None:
        return None
    tilt = domain.create_variable(a, b, factor)
    center = add(linear[0], divide(linear[1] * tilt, 2 * a))
    spread = divide(power(linear[1], TWO), a)
    if factor.function == "erf":
        mean = call("erf", mul(center, power(add(ONE, spread), negate(HALF))))
    else:
        mean = mul(exp(divide(spread, TWO * -2)), call(factor.function, center))
    value = differentiate_repeatedly(mul(_build_total_mass(a, tilt), mean), tilt, order, domain.ctx)
    return None if value is None else substitute(value, {tilt: b})


def differentiate_repeatedly(term: Term, variable: Term, order: int, ctx: Context) -> Term | None:
    value: Term | None = term
    for _ in range(order):
        value = None if value is None else derivative.differentiate_term(value, variable, ctx)
    return value
