"""Integrals of sines and cosines over a quarter of a period, or over a whole one."""

from checker.ir.build import HALF, PI, TWO, ZERO, call, divide, mul, subtract
from checker.ir.terms import Term, get_integer_value
from checker.symbolic import normal
from checker.symbolic.calculus.integrals.domain import IntegrationDomain
from checker.symbolic.calculus.power_products import (
    PowerProduct,
    expand_products,
    get_polynomial_coefficients,
    is_call,
    require_positive,
)


def integrate_wallis(product: PowerProduct, domain: IntegrationDomain) -> Term | None:
    """Integrate sin(x)^a cos(x)^b from 0 to pi / 2, which is a beta integral in sin(x)^2."""
    sinusoids = call("sin", domain.x), call("cos", domain.x)
    if (
        product.exponent is not ZERO
        or product.drop_bases(*sinusoids).powers
        or domain.low is not ZERO
        or not domain.is_bounded
    ):
        return None
    a, b = (HALF * (product.powers.get(sinusoid, ZERO) + 1) for sinusoid in sinusoids)
    if domain.x in a.free_symbols | b.free_symbols or not normal.is_zero(subtract(TWO * domain.high, PI), domain.ctx):
        return None
    if not require_positive(domain.ctx, a, b):
        return None
    domain.ctx.record_method("the beta integral")
    return mul(HALF, product.factor, call("beta", a, b))


def integrate_von_mises(product: PowerProduct, domain: IntegrationDomain) -> Term | None:
    """Integrate exp(kappa cos(x - mu)) over a period, times at most one sine or cosine of an integer multiple of x."""
    x, ctx = domain.x, domain.ctx
    exponent = expand_products(product.exponent, x, domain.inner_context)
    if len(exponent) != 1 or exponent[0].exponent is not ZERO or not domain.is_bounded:
        return None
    cosine = exponent[0].variable_part
    sinusoid = PowerProduct(powers=product.powers).term if product.powers else call("cos", ZERO)
    if not is_call(cosine, "cos") or not is_call(sinusoid, "sin", "cos"):
        return None
    angle, phase = (
        get_polynomial_coefficients(part.args[0], x, domain.inner_context, 1) for part in (cosine, sinusoid)
    )
    if (
        angle is None
        or phase is None
        or get_integer_value(angle[1]) not in (1, -1)
        or get_integer_value(phase[1]) is None
    ):
        return None
    if not normal.is_zero(subtract(domain.high, domain.low + TWO * PI), ctx):
        return None
    # Around the mode, the odd part of the sinusoid integrates to 0.
    at_mode = subtract(phase[0], phase[1] * divide(*angle))
    order = normal.simplify(call("abs", phase[1]), ctx)
    ctx.record_method("the von Mises integral")
    return mul(product.factor, TWO, PI, call("besseli", order, exponent[0].factor), call(sinusoid.function, at_mode))
