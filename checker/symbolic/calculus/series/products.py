"""Finite products of powers and of rational functions."""

from checker.ir.build import ZERO, call, divide, mul, power
from checker.ir.operators import Op
from checker.ir.terms import Term, get_integer_value, make_term
from checker.symbolic import normal, signs
from checker.symbolic.calculus.partial_fractions import factor_base
from checker.symbolic.calculus.power_products import collect_product, exp, get_small_natural
from checker.symbolic.calculus.series.terms import SummationDomain, build_rising_factorial


def evaluate_product(body: Term, domain: SummationDomain) -> Term | None:
    j, ctx, count = domain.j, domain.ctx, domain.last + 1
    collected = collect_product(body, j, domain.inner_context)
    for base, order in collected.powers.items():
        if (
            get_integer_value(order) is not None
            and (parts := factor_base(collected, base, j, domain.inner_context)) is not None
        ):
            return evaluate_product(parts, domain)
    if j not in body.free_symbols:
        return None

    def build_sum(term: Term) -> Term:
        return make_term(Op.SUM, (term, j, ZERO, domain.last))

    factors = [power(collected.factor, count), exp(normal.simplify(build_sum(collected.exponent), ctx))]
    for base, order in collected.powers.items():
        if j not in base.free_symbols:
            is_natural = signs.is_integer(order, domain.inner_context) and signs.is_nonnegative(
                order, domain.inner_context
            )
            if not (is_natural or signs.is_positive(base, ctx)):
                return None
            factors.append(power(base, build_sum(order)))
            continue
        linear = None if j in order.free_symbols else domain.match_linear(base)
        if linear is None or not signs.is_nonzero(linear[1], ctx):
            return None
        rising = build_rising_factorial(divide(*linear), count, ctx)
        if rising is None and not get_small_natural(order):
            return None
        # Each factor's power is defined, so the factors are not negative unless the order is an integer.
        factors.append(
            power(mul(power(linear[1], count), call("rf", divide(*linear), count) if rising is None else rising), order)
        )
    ctx.record_method("rising factorials")
    return mul(*factors)
