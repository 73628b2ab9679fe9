"""Hypergeometric series: the exponential, binomial and negative binomial series, and Vandermonde's sum.

A term is first * z^j * (a)_j ... / (b)_j ..., by the recurrence of the gamma function. That is valid if no b + j
vanishes in the range. Weighting the terms by j (j - 1) ... (j - r + 1) raises every a and b by r.
"""

from collections.abc import Callable
from dataclasses import dataclass

from checker.ir.build import HALF, MINUS_ONE, ONE, OO, ZERO, add, call, divide, mul, negate, number, power, subtract
from checker.ir.functions import DEFINITIONS
from checker.ir.operators import Op
from checker.ir.terms import Term, get_integer_value
from checker.ir.traversal import substitute
from checker.symbolic import normal, signs
from checker.symbolic.calculus.power_products import (
    PowerProduct,
    add_simplified,
    apply_sign,
    exp,
    get_small_natural,
    is_call,
    require_positive,
)
from checker.symbolic.calculus.series.terms import (
    SummationDomain,
    build_rising_factorial,
    compute_falling_weights,
    is_within_radius,
    multiply_progression,
    split_geometric_factor,
)
from checker.symbolic.core.context import Context
from checker.symbolic.core.sign import Sign
from checker.symbolic.signs.inference import infer_sign

# The arguments of the gamma functions in the numerator and in the denominator.
_GAMMA_ARGUMENTS: dict[str, Callable[..., tuple[list[Term], list[Term]]]] = {
    "gamma": lambda u: ([u], []),
    "factorial": lambda n: ([n + 1], []),
    "binomial": lambda n, k: ([n + 1], [k + 1, subtract(n + 1, k)]),
    "beta": lambda a, b: ([a, b], [a + b]),
    "rf": lambda a, n: ([a + n], [a]),
    "ff": lambda a, n: ([a + 1], [subtract(a + 1, n)]),
}


@dataclass(frozen=True)
class HypergeometricSeries:
    """The sum to `last` of z^j falling^(last - j) (a)_j ... / (j! (b)_j ...)."""

    a: list[Term]
    b: list[Term]
    z: Term
    falling: Term
    last: Term


def _sum_exponential(s: HypergeometricSeries, r: int, ctx: Context) -> Term | None:
    if s.last is OO:
        return exp(s.z)
    count = add(s.last, number(1 - r))
    if s.falling is ONE and require_positive(ctx, count, s.z):
        return divide(mul(exp(s.z), call("uppergamma", count, s.z)), call("gamma", count))
    return None


def _sum_hyperbolic(s: HypergeometricSeries, r: int, ctx: Context) -> Term | None:
    """Sum the even or the odd terms of the exponential series, with or without alternating signs."""
    sign = 1 if signs.is_nonnegative(s.z, ctx) else -1 if signs.is_nonnegative(negate(s.z), ctx) else None
    if r or sign is None or s.last is not OO:
        return None
    coefficient, factors = normal.factorize(apply_sign(sign, 4 * s.z), ctx)
    # Both functions below are even, so any square root will do.
    is_square = all((get_integer_value(order) or 1) % 2 == 0 for _, order in factors) and coefficient > 0
    roots = (power(base, number(order.value / 2)) for base, order in factors)
    w = mul(power(number(coefficient), HALF), *roots) if is_square else power(apply_sign(sign, 4 * s.z), HALF)
    if s.b[0] is HALF:
        return DEFINITIONS["cosh"](w) if sign > 0 else call("cos", w)
    if s.b[0] is number(HALF.value + 1) and signs.is_nonzero(w, ctx):
        return divide(DEFINITIONS["sinh"](w) if sign > 0 else call("sin", w), w)
    return None


def _is_terminating(a: Term, s: HypergeometricSeries, ctx: Context) -> bool:
    """Return whether (a)_j vanishes from some j on, and the range of `s` contains all earlier terms."""
    n = negate(a)
    is_covered = s.last is OO or signs.is_nonnegative(subtract(s.last, n), ctx)
    return is_covered and signs.is_integer(n, ctx) and signs.is_nonnegative(n, ctx)


def _sum_binomial(s: HypergeometricSeries, r: int, ctx: Context) -> Term | None:
    (a,) = s.a
    base, order = subtract(s.falling, s.z), negate(add(a, number(r)))
    if _is_terminating(a, s, ctx) and (s.falling is ONE or add_simplified(a, s.last, ctx) is ZERO):
        # Where the order is negative, this moment's weight is zero. Then the power must still be defined.
        base = normal.simplify(base, ctx)
        return power(base, order) if signs.is_nonzero(base, ctx) or signs.is_nonnegative(order, ctx) else None
    if s.last is OO:
        return power(base, order) if is_within_radius(s.z, ctx) else None
    count = add(s.last, number(1 - r))
    if normal.is_zero(base, ctx) and s.falling is ONE and signs.is_nonnegative(count, ctx):  # the hockey-stick identity
        numerator = build_rising_factorial(add(a, number(r + 1)), add(count, MINUS_ONE), ctx)
        return (
            None if numerator is None or not require_positive(ctx, count) else divide(numerator, call("gamma", count))
        )
    return None


def _sum_gauss(s: HypergeometricSeries, r: int, ctx: Context) -> Term | None:
    """Apply Gauss's theorem at z = 1, or the Chu-Vandermonde identity if the series terminates."""
    (c,) = s.b
    if s.falling is not ONE or not normal.is_zero(subtract(s.z, ONE), ctx):
        return None
    for a, b in (s.a, s.a[::-1]):
        if _is_terminating(a, s, ctx):
            numerator = build_rising_factorial(subtract(c, b), negate(a + r), ctx)
            denominator = build_rising_factorial(c, negate(a), ctx)
            if numerator is not None and denominator is not None:
                return divide(mul(numerator, multiply_progression(c, r)), denominator)
    a, b = s.a
    top, bottom = (c + r, subtract(c, add(a, b) + r)), (subtract(c, a), subtract(c, b))
    if s.last is OO and require_positive(ctx, *top, *bottom):
        return divide(mul(*(call("gamma", u) for u in top)), mul(*(call("gamma", u) for u in bottom)))
    return None


def _sum_general(s: HypergeometricSeries, r: int, ctx: Context) -> Term | None:
    """Sum an infinite series inside its radius of convergence to 0F1, 1F1 or 2F1."""
    if s.last is not OO or not signs.is_positive(s.b[0], ctx) or (len(s.a) == 2 and not is_within_radius(s.z, ctx)):
        return None
    return call(f"hyp{len(s.a)}f1", *(parameter + r for parameter in (*s.a, *s.b)), s.z)


# By the numbers of a and of b. Each gives the sum with its parameters raised by r, and its last term lowered by r.
_KERNELS = {
    (0, 0): ("the exponential series", _sum_exponential),
    (0, 1): ("the exponential series", _sum_hyperbolic),
    (1, 0): ("the binomial series", _sum_binomial),
    (1, 1): ("a hypergeometric series", _sum_general),
    (2, 1): ("Vandermonde's identity", _sum_gauss),
}


def sum_hypergeometric(product: PowerProduct, domain: SummationDomain) -> Term | None:
    ctx, j = domain.ctx, domain.j
    order = get_small_natural(product.powers.get(j, ZERO))
    parts = split_geometric_factor(product.drop_bases(j), domain, homogeneous=True)
    if order is None or parts is None or not (domain.is_infinite or signs.is_nonnegative(domain.last, ctx)):
        return None
    geometric, others = parts
    recurrence = _find_term_ratio(others, domain)
    if recurrence is None:
        return None
    constant, a, b = recurrence
    # The series is taken to start `offset` terms earlier, where one of the (b)_j is j!.
    offset = min((m - 1 for m in map(get_small_natural, b) if m), default=None)
    if offset is None:
        offset, a, b = 0, [*a, ONE], [*b, ONE]
    a, b = ([add_simplified(u, number(-offset), ctx) for u in side] for side in (a, b))
    first = geometric.build_first_term(offset, ctx)
    if first is None or not all(signs.is_nonzero(u + i, ctx) for u in (*a, *b) for i in range(offset)):
        return None

    def build_coefficient(i: int, denominator: list[Term]) -> Term:
        return divide(
            mul(*(multiply_progression(u, i) for u in a)), mul(*(multiply_progression(u, i) for u in denominator))
        )

    rest = list(b)
    rest.remove(ONE)
    z, last = normal.simplify(mul(constant, geometric.ratio), ctx), domain.last
    series = HypergeometricSeries(
        a, rest, z, geometric.falling, last if last is OO else add_simplified(last, number(offset), ctx)
    )
    if (len(a), len(rest)) not in _KERNELS:
        return None
    name, kernel = _KERNELS[len(a), len(rest)]
    total = []
    for r, weight in enumerate(compute_falling_weights(order, number(-offset))):
        if normal.simplify(weight, ctx) is not ZERO:
            value = kernel(series, r, ctx)
            if value is None and rest:
                name, value = "a hypergeometric series", _sum_general(series, r, ctx)
            if value is None:
                return None
            total.append(mul(weight, *[z] * r, build_coefficient(r, rest), value))
    for i in range(offset):
        falling = ONE if series.falling is ONE else power(series.falling, series.last + -i)
        total.append(mul(number(-((i - offset) ** order)), *[z] * i, falling, build_coefficient(i, b)))
    ctx.record_method(name)
    start = substitute(PowerProduct(powers=others).term, {j: ZERO})
    return divide(mul(first, start, add(*total)), mul(*[constant] * offset, build_coefficient(offset, b)))


def _find_term_ratio(powers: dict[Term, Term], domain: SummationDomain) -> tuple[Term, list[Term], list[Term]] | None:
    """Return (c, a, b) such that the ratio of consecutive terms is c times the product of j + a over that of j + b."""
    ctx, constant = domain.ctx, ONE
    sides: dict[int, list[Term]] = {1: [], -1: []}
    for base, order in powers.items():
        count = get_integer_value(order)
        if count is None or abs(count) > 4:
            return None
        if is_call(base, *_GAMMA_ARGUMENTS):
            numerator, denominator = _GAMMA_ARGUMENTS[base.function](*base.args)
            # These are defined at the poles of their gamma functions too, where the recurrence may fail.
            is_extended = base.function in ("binomial", "rf", "ff") and domain.j in numerator[0].free_symbols
            if is_extended and not signs.is_positive(numerator[0], domain.inner_context):
                return None
        elif (linear := domain.match_linear(base)) is not None and signs.is_nonzero(linear[1], ctx):
            root = add(domain.j, divide(*linear))
            numerator, denominator = [root + 1], [root]
        else:
            return None
        for argument, side in [*((u, 1) for u in numerator), *((u, -1) for u in denominator)] * abs(count):
            linear = domain.match_linear(argument)
            slope = None if linear is None else get_integer_value(linear[1])
            if linear is None or slope is None or abs(slope) > 3:
                return None
            side *= 1 if (slope > 0) == (count > 0) else -1
            for i in range(slope) if slope > 0 else range(slope, 0):
                constant = number(constant.value * number(slope).value ** side)
                sides[side].append(normal.simplify(divide(linear[0] + i, number(slope)), ctx))
    a, b = sides[1], sides[-1]
    if not all(_never_vanishes(u, domain) for u in b):
        return None
    for u in list(a):
        if u in b:
            a.remove(u)
            b.remove(u)
    return constant, a, b


def _never_vanishes(b: Term, domain: SummationDomain) -> bool:
    if (b.op == Op.NUMBER and get_integer_value(b) is None) or infer_sign(b, domain.ctx) is Sign.POSITIVE:
        return True
    return not domain.is_infinite and signs.is_positive(subtract(ONE, add(b, domain.last)), domain.ctx)


def sum_vandermonde(product: PowerProduct, domain: SummationDomain) -> Term | None:
    """Sum j^k C(a, j) C(b, n - j). The identity is polynomial in a and b, so it also holds where terms vanish."""
    j, ctx, others = domain.j, domain.ctx, product.drop_bases(domain.j).powers
    order = get_small_natural(product.powers.get(j, ZERO))
    if order is None or product.exponent is not ZERO or len(others) != 2:
        return None
    if not all(is_call(base, "binomial") and count is ONE for base, count in others.items()):
        return None
    (a, lower_index), (b, other_lower_index) = (
        base.args for base in sorted(others, key=lambda base: base.args[1] is not j)
    )
    n = add_simplified(other_lower_index, j, domain.inner_context)
    if lower_index is not j or j in a.free_symbols | b.free_symbols | n.free_symbols or not signs.is_integer(n, ctx):
        return None
    series = HypergeometricSeries([], [], ONE, ONE, domain.last)
    if not (_is_terminating(negate(n), series, ctx) or _is_terminating(negate(a), series, ctx)):
        return None
    ctx.record_method("Vandermonde's identity")
    total = add(a, b)

    def build_binomial(r: int) -> Term:
        if all(signs.is_nonzero(normal.simplify(total + -i, ctx), ctx) for i in range(r)):
            return divide(
                mul(call("binomial", total, n), multiply_progression(n, r, -1)), multiply_progression(total, r, -1)
            )
        return call("binomial", total + -r, n + -r)

    weights = enumerate(compute_falling_weights(order, ZERO))
    return mul(
        product.factor, add(*(mul(weight, multiply_progression(a, r, -1), build_binomial(r)) for r, weight in weights))
    )
