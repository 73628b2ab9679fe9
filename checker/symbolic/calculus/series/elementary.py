"""Sums of a rational function times a geometric factor: power sums, geometric, harmonic and logarithmic series."""

from collections.abc import Iterator
from itertools import combinations
from math import factorial

from checker.ir.build import HALF, MINUS_ONE, ONE, PI, ZERO, add, call, divide, mul, negate, number, power, subtract
from checker.ir.terms import Term, get_integer_value
from checker.symbolic import normal, signs
from checker.symbolic.calculus.partial_fractions import factor_base, separate_denominators
from checker.symbolic.calculus.power_products import (
    PowerProduct,
    expand_products,
    get_polynomial_coefficients,
    get_small_natural,
    is_call,
    require_positive,
)
from checker.symbolic.calculus.series.terms import (
    GeometricFactor,
    SummationDomain,
    build_rising_factorial,
    compute_falling_weights,
    is_within_radius,
    multiply_progression,
    split_geometric_factor,
)
from checker.symbolic.core.context import Context


def expand_partial_fractions(product: PowerProduct, domain: SummationDomain) -> Iterator[PowerProduct]:
    j, inside = domain.j, domain.inner_context
    domain.ctx.consume_steps(10)
    denominators = [
        base for base, order in product.powers.items() if (get_integer_value(order) or 0) < 0 and j in base.free_symbols
    ]
    simpler = next(
        (
            factored_term
            for base in denominators
            if (factored_term := factor_base(product, base, j, inside)) is not None
        ),
        None,
    )
    for first, second in combinations(denominators, 2):
        simpler = separate_denominators(product, first, second, j, inside) if simpler is None else simpler
    if simpler is None and len(denominators) == 1 and get_small_natural(product.powers.get(j, ZERO)):
        linear = domain.match_linear(denominators[0])
        if linear is not None and signs.is_nonzero(linear[1], domain.ctx):  # j = ((c + b j) - c) / b
            rest = product.divide_by(j, inside)
            raised = mul(
                rest.drop_bases(denominators[0]).term,
                power(denominators[0], number(rest.powers[denominators[0]].value + 1)),
            )
            simpler = divide(subtract(raised, mul(linear[0], rest.term)), linear[1])
    if simpler is None:
        yield product
    else:
        for part in expand_products(simpler, j, inside):
            yield from expand_partial_fractions(part, domain)


def sum_elementary(product: PowerProduct, domain: SummationDomain) -> tuple[Term, Term] | None:
    """Return the sum of `product`, and the coefficient of the divergent harmonic series that the sum omits."""
    parts = split_geometric_factor(product, domain)
    if parts is None or len(parts[1]) > 1:
        return None
    geometric, others = parts
    base, order = next(iter(others.items()), (domain.j, ZERO))
    z = normal.simplify(geometric.ratio, domain.ctx)
    if base is domain.j and (degree := get_small_natural(order)) is not None:
        value = _sum_polynomial(degree, z, domain)
    elif is_call(base, "log") and order is ONE and z is ONE:
        value = _sum_logarithms(base.args[0], domain)
    elif order is MINUS_ONE and z in (ONE, MINUS_ONE) and domain.match_linear(base) is None:
        value = _sum_reciprocal_quadratic(base, z, domain)
    elif (linear := domain.match_linear(base)) is not None:
        return _sum_reciprocal_powers(geometric, z, linear, normal.simplify(negate(order), domain.ctx), domain)
    else:
        return None
    first = geometric.build_first_term(0, domain.ctx)
    return None if value is None or first is None else (mul(first, value), ZERO)


def _sum_polynomial(degree: int, z: Term, domain: SummationDomain) -> Term | None:
    ctx, count = domain.ctx, domain.last + 1
    if z is ONE:
        if domain.is_infinite:
            return None
        ctx.record_method("power sums")
        weights = enumerate(compute_falling_weights(degree, ZERO))
        return add(
            *(divide(mul(weight, multiply_progression(count, r + 1, -1)), number(r + 1)) for r, weight in weights)
        )

    def sum_tail(shift: Term) -> Term:
        weights = enumerate(compute_falling_weights(degree, shift))
        return add(
            *(mul(w, number(factorial(r)), *[z] * r, power(subtract(ONE, z), number(-r - 1))) for r, w in weights)
        )

    if not (
        is_within_radius(z, ctx)
        if domain.is_infinite
        else signs.is_nonzero(normal.simplify(subtract(ONE, z), ctx), ctx)
    ):
        return None
    ctx.record_method("the geometric series")
    return sum_tail(ZERO) if domain.is_infinite else subtract(sum_tail(ZERO), mul(power(z, count), sum_tail(count)))


def _sum_reciprocal_quadratic(base: Term, z: Term, domain: SummationDomain) -> Term | None:
    """Sum z^j / (lead ((j + shift)^2 + a^2)) for z = 1 or -1, by the partial fractions of coth and of 1 / sinh."""
    ctx = domain.ctx
    quadratic = get_polynomial_coefficients(base, domain.j, domain.inner_context, 2)
    if quadratic is None or not domain.is_infinite or not signs.is_nonzero(lead := quadratic[2], ctx):
        return None
    shift = get_small_natural(normal.simplify(divide(quadratic[1], 2 * lead), ctx))
    square = None if shift is None else normal.simplify(divide(quadratic[0], lead) + -(shift**2), ctx)
    if shift is None or square is None or not require_positive(ctx, square):
        return None
    a = power(square, HALF)
    numerator = call("cosh", PI * a) if z is ONE else ONE
    total = add(divide(HALF, square), divide(HALF * PI * numerator, a * call("sinh", PI * a)))
    head = (divide(number(z.value**k), square + k**2) for k in range(shift))
    ctx.record_method("the partial fractions of the cotangent")
    return divide(mul(number(z.value**shift), subtract(total, add(*head))), lead)


def _sum_logarithms(argument: Term, domain: SummationDomain) -> Term | None:
    linear = None if domain.is_infinite else domain.match_linear(argument)
    if linear is None or not require_positive(domain.ctx, *linear):
        return None
    product = build_rising_factorial(divide(*linear), domain.last + 1, domain.ctx)
    return None if product is None else add((domain.last + 1) * call("log", linear[1]), call("log", product))


def _sum_reciprocal_powers(
    geometric: GeometricFactor, z: Term, linear: list[Term], s: Term, domain: SummationDomain
) -> tuple[Term, Term] | None:
    """Return the sum of z^j / (constant + slope j)^s, with `linear` = [constant, slope], as `sum_elementary` does."""
    ctx, (constant, slope) = domain.ctx, linear
    if z is ONE and not domain.is_infinite and signs.is_positive(negate(slope), ctx):  # sum from the other end
        constant, slope = add(constant, slope * domain.last), negate(slope)
    if not signs.is_positive(slope * slope if signs.is_integer(s, ctx) else slope, ctx):
        return None
    c = normal.simplify(divide(constant, slope), ctx)
    offset = 0 if z in (ONE, MINUS_ONE) else get_small_natural(c)
    first = None if offset is None else geometric.build_first_term(offset, ctx)
    if (
        offset is None
        or first is None
        or not require_positive(ctx, c)
        or not (s is ONE or offset or require_positive(ctx, s + -1))
    ):
        return None
    first = mul(first, power(slope, negate(s)))
    if offset:
        value = _sum_polylogarithm(z, s, offset, ctx) if domain.is_infinite else None
        return None if value is None else (mul(first, value), ZERO)
    ctx.record_method("the harmonic and zeta series")
    if z is MINUS_ONE:  # the even terms minus the odd ones
        halves = subtract(_build_hurwitz_zeta(s, HALF * c), _build_hurwitz_zeta(s, HALF * (c + 1)))
        return (mul(first, power(HALF, s), halves), ZERO) if domain.is_infinite else None
    if domain.is_infinite:
        return mul(first, _build_hurwitz_zeta(s, c)), first if s is ONE else ZERO
    return mul(first, subtract(_build_hurwitz_zeta(s, c), _build_hurwitz_zeta(s, add(c, domain.last, ONE)))), ZERO


def _build_hurwitz_zeta(s: Term, c: Term) -> Term:
    """Return the sum of 1 / (j + c)^s over j >= 0. For s = 1, omit a divergent part that is free of `c`."""
    order = get_small_natural(s)
    if order is None:
        return call("zeta", s, c)
    return divide(call("polygamma", number(order - 1), c), number((-1) ** order * factorial(order - 1)))


def _sum_polylogarithm(z: Term, s: Term, start: int, ctx: Context) -> Term | None:
    """Return the sum of z^k / k^s from k = `start`."""
    if not is_within_radius(z, ctx):
        return None
    ctx.record_method("the logarithmic series")
    total = negate(call("log", subtract(ONE, z))) if s is ONE else call("polylog", s, z)
    return subtract(total, add(*(mul(*[z] * k, power(number(k), negate(s))) for k in range(1, start))))
