"""Two classical integrals of decaying exponentials from 0 to infinity."""

from checker.ir.build import MINUS_ONE, ONE, OO, TWO, ZERO, add, call, divide, mul, negate, power, subtract
from checker.ir.terms import Term
from checker.symbolic import normal
from checker.symbolic.calculus.integrals.domain import IntegrationDomain
from checker.symbolic.calculus.power_products import (
    PowerProduct,
    expand_products,
    get_polynomial_coefficients,
    require_positive,
)


def _match_rate(exponent: Term, domain: IntegrationDomain) -> Term | None:
    """Return k, if `exponent` is k x."""
    linear = get_polynomial_coefficients(exponent, domain.x, domain.inner_context, 1)
    return linear[1] if linear is not None and linear[0] is ZERO else None


def integrate_zeta_kernel(product: PowerProduct, domain: IntegrationDomain) -> Term | None:
    """Integrate x^(s - 1) / (exp(k x) - 1), or the same with + 1, as a geometric series of gamma integrals."""
    x, ctx = domain.x, domain.ctx
    divisors = product.drop_bases(x).powers
    if (domain.low, domain.high, product.exponent) != (ZERO, OO, ZERO) or list(divisors.values()) != [MINUS_ONE]:
        return None
    parts = sorted(
        expand_products(next(iter(divisors)), x, domain.inner_context), key=lambda part: part.exponent is ZERO
    )
    if len(parts) != 2 or any(part.powers for part in parts) or parts[1].exponent is not ZERO:
        return None
    k, s = _match_rate(parts[0].exponent, domain), add(product.powers.get(x, ZERO), ONE)
    offset = normal.simplify(divide(parts[1].factor, parts[0].factor), ctx)
    if (
        k is None
        or x in s.free_symbols
        or offset not in (ONE, MINUS_ONE)
        or not require_positive(ctx, k, subtract(s, ONE))
    ):
        return None
    ctx.record_method("the integral of the zeta function")
    alternating = subtract(ONE, power(TWO, subtract(ONE, s))) if offset is ONE else ONE
    return divide(
        mul(product.factor, alternating, call("gamma", s), call("zeta", s, ONE)), mul(parts[0].factor, power(k, s))
    )


def integrate_frullani(parts: list[PowerProduct], domain: IntegrationDomain) -> Term | None:
    """Integrate a sum of c exp(-a x) / x whose weights c add up to zero, so that it has no pole."""
    if (domain.low, domain.high) != (ZERO, OO) or any(part.powers != {domain.x: MINUS_ONE} for part in parts):
        return None
    rates = [negate(rate) for part in parts if (rate := _match_rate(part.exponent, domain)) is not None]
    weights = [part.factor for part in parts]
    if (
        len(rates) < len(parts)
        or not normal.is_zero(add(*weights), domain.ctx)
        or not require_positive(domain.ctx, *rates)
    ):
        return None
    domain.ctx.record_method("Frullani's integral")
    return negate(add(*(mul(weight, call("log", rate)) for weight, rate in zip(weights, rates, strict=True))))
