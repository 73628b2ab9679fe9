"""The summation range, the geometric part of a summand, and rising factorials."""

from dataclasses import dataclass
from math import comb, factorial

from checker.ir.build import MINUS_ONE, ONE, OO, ZERO, add, call, divide, mul, negate, number, power, subtract
from checker.ir.terms import Term
from checker.symbolic import normal, signs
from checker.symbolic.calculus.power_products import (
    PowerProduct,
    exp,
    get_polynomial_coefficients,
    get_small_natural,
    require_positive,
)
from checker.symbolic.core.context import Context


@dataclass(frozen=True)
class SummationDomain:
    """j runs from 0 to `last`, which is at least -1, or oo."""

    j: Term
    last: Term
    ctx: Context

    @property
    def inner_context(self) -> Context:
        return self.ctx.enter_binder(self.j, ZERO, self.last)

    @property
    def is_infinite(self) -> bool:
        return self.last is OO

    def match_linear(self, term: Term) -> list[Term] | None:
        return get_polynomial_coefficients(term, self.j, self.inner_context, 1)


@dataclass(frozen=True)
class GeometricFactor:
    """factor * the product of base^(start + slope j) over `rising`, times falling^(last - j).

    A base that may be zero is accepted only if its exponent is never negative, as in the binomial theorem.
    """

    factor: Term
    rising: tuple[tuple[Term, Term, Term], ...]
    falling: Term

    @property
    def ratio(self) -> Term:
        return mul(*(power(base, slope) for base, _, slope in self.rising))

    def build_first_term(self, offset: int, ctx: Context) -> Term | None:
        """Return the value at j = -`offset`, without `falling`."""
        powers = []
        for base, start, slope in self.rising:
            order = normal.simplify(subtract(start, offset * slope), ctx)
            if offset and not (signs.is_nonzero(base, ctx) or signs.is_nonnegative(order, ctx)):
                return None
            powers.append(ONE if order is ZERO else power(base, order))
        return mul(self.factor, *powers)


def split_geometric_factor(
    product: PowerProduct, domain: SummationDomain, homogeneous: bool = False
) -> tuple[GeometricFactor, dict[Term, Term]] | None:
    """Split `product` into the powers with j in the exponent and the others. `homogeneous` allows a `falling`
    factor.
    """
    ctx, exponent = domain.ctx, domain.match_linear(product.exponent)
    if exponent is None:
        return None
    factor, falling, others = mul(product.factor, exp(exponent[0])), ONE, {}
    rising = [] if exponent[1] is ZERO else [(exp(exponent[1]), ZERO, ONE)]
    for base, order in product.powers.items():
        if domain.j not in order.free_symbols:
            others[base] = order
            continue
        linear = None if domain.j in base.free_symbols else domain.match_linear(order)
        if linear is None:
            return None
        start, slope = linear
        if not (signs.is_nonnegative(base, ctx) or all(signs.is_integer(part, ctx) for part in linear)):
            return None
        if signs.is_nonzero(base, ctx) or all(signs.is_nonnegative(part, ctx) for part in linear):
            rising.append((base, start, slope))
        elif homogeneous and not domain.is_infinite and signs.is_nonnegative(negate(slope), ctx):
            # The last term is defined, so its exponent is not negative where the base is zero.
            factor = mul(factor, power(base, normal.simplify(add(start, slope * domain.last), ctx)))
            falling = mul(falling, power(base, negate(slope)))
        else:
            return None
    return GeometricFactor(factor, tuple(rising), falling), others


def is_within_radius(z: Term, ctx: Context) -> bool:
    if not signs.is_positive(normal.simplify(subtract(ONE, call("abs", z)), ctx), ctx):
        return require_positive(ctx, subtract(ONE, z), add(ONE, z))
    if z.free_symbols:
        ctx.record_condition(f"|{z}| < 1")
    return True


def compute_falling_weights(order: int, shift: Term) -> list[Term]:
    """Return the w[r] with (j + shift)^order = the sum of w[r] j (j - 1) ... (j - r + 1), by Newton's differences."""
    return [
        divide(
            add(*((-1) ** (r - i) * comb(r, i) * mul(*[add(number(i), shift)] * order) for i in range(r + 1))),
            number(factorial(r)),
        )
        for r in range(order + 1)
    ]


def multiply_progression(start: Term, count: int, step: int = 1) -> Term:
    """Return start (start + step) (start + 2 step) ... with `count` factors."""
    return mul(*(add(start, number(i * step)) for i in range(count)))


def build_rising_factorial(start: Term, count: Term, ctx: Context) -> Term | None:
    """Return start (start + 1) ... with `count` factors, as a ratio of gamma functions at positive arguments."""
    start, count = normal.simplify(start, ctx), normal.simplify(count, ctx)
    if (literal := get_small_natural(count)) is not None:
        return multiply_progression(start, literal)
    end = add(start, count)
    if signs.is_positive(start, ctx) and signs.is_positive(end, ctx):
        return divide(call("gamma", end), call("gamma", start))
    top, bottom = (normal.simplify(subtract(ONE, part), ctx) for part in (start, end))
    if signs.is_positive(top, ctx) and signs.is_positive(bottom, ctx):
        return mul(power(MINUS_ONE, count), divide(call("gamma", top), call("gamma", bottom)))
    return None
