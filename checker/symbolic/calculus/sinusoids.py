"""Products of sines and cosines of linear arguments, expanded to sums of single ones."""

from typing import NamedTuple

from checker.ir.build import HALF, ONE, ZERO, add, call, mul, negate
from checker.ir.terms import Term
from checker.symbolic.calculus.power_products import (
    PowerProduct,
    add_simplified,
    get_polynomial_coefficients,
    get_small_natural,
    is_call,
    multiply_simplified,
)
from checker.symbolic.core.context import Context

_MAX_SINUSOIDS = 300


class Sinusoid(NamedTuple):
    """cosine * cos(frequency x) + sine * sin(frequency x)"""

    frequency: Term
    cosine: Term
    sine: Term

    def evaluate_at(self, angle: Term) -> Term:
        """Return the value where frequency * x is `angle`."""
        return add(mul(self.cosine, call("cos", angle)), mul(self.sine, call("sin", angle)))


def split_sinusoids(product: PowerProduct, x: Term, ctx: Context) -> tuple[PowerProduct, list[Sinusoid]] | None:
    """Return `product` without its sines and cosines in `x`, and sinusoids whose sum is their product."""
    bases = [base for base in product.powers if is_call(base, "sin", "cos")]
    sinusoids = [Sinusoid(ZERO, ONE, ZERO)]
    for base in bases:
        count, linear = get_small_natural(product.powers[base]), get_polynomial_coefficients(base.args[0], x, ctx, 1)
        if count is None or linear is None:
            return None
        cosine, sine = (ONE, ZERO) if linear[0] is ZERO else (call("cos", linear[0]), call("sin", linear[0]))
        factor = Sinusoid(linear[1], *((cosine, negate(sine)) if base.function == "cos" else (sine, cosine)))
        for _ in range(count):
            sinusoids = _multiply_sinusoids(sinusoids, factor, ctx)
            if len(sinusoids) > _MAX_SINUSOIDS:
                return None
    return product.drop_bases(*bases), sinusoids


def _multiply_sinusoids(sinusoids: list[Sinusoid], factor: Sinusoid, ctx: Context) -> list[Sinusoid]:
    """Apply the product-to-sum formulas, and merge equal frequencies."""
    if sinusoids == [Sinusoid(ZERO, ONE, ZERO)]:
        return [factor]
    coefficients: dict[Term, tuple[Term, Term]] = {}
    for left in sinusoids:
        ctx.consume_steps()
        (cc, cs), (sc, ss) = (
            [multiply_simplified(multiply_simplified(HALF, a, ctx), b, ctx) for b in factor[1:]] for a in left[1:]
        )
        for frequency, cosine, sine in (
            (factor.frequency, add_simplified(cc, negate(ss), ctx), add_simplified(sc, cs, ctx)),
            (negate(factor.frequency), add_simplified(cc, ss, ctx), add_simplified(sc, negate(cs), ctx)),
        ):
            frequency = add_simplified(left.frequency, frequency, ctx)
            old_cosine, old_sine = coefficients.get(frequency, (ZERO, ZERO))
            coefficients[frequency] = add_simplified(old_cosine, cosine, ctx), add_simplified(old_sine, sine, ctx)
    return [Sinusoid(frequency, c, ZERO if frequency is ZERO else s) for frequency, (c, s) in coefficients.items()]
