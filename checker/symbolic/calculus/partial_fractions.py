"""Steps of a partial fraction decomposition."""

from checker.ir.build import ONE, ZERO, add, divide, mul, number, power, subtract
from checker.ir.operators import Op
from checker.ir.terms import Term, get_integer_value
from checker.symbolic import normal, signs
from checker.symbolic.calculus.power_products import PowerProduct, get_polynomial_coefficients
from checker.symbolic.core.context import Context


def separate_denominators(product: PowerProduct, first: Term, second: Term, x: Term, ctx: Context) -> Term | None:
    """Split `product` into two terms, each with one power less of `first` or of `second` in its denominator.

    Euclid's algorithm gives a nonzero constant r = p * first + q * second, if the two are coprime. Multiply by r / r.
    """
    coefficients = [get_polynomial_coefficients(base, x, ctx) for base in (first, second)]
    if coefficients[0] is None or coefficients[1] is None:
        return None
    rows = [(coefficients[0], ONE, ZERO), (coefficients[1], ZERO, ONE)]  # (remainder, p, q)
    divisor, dividend = sorted(rows, key=lambda row: (len(row[0]), not signs.is_nonzero(row[0][-1], ctx)))
    if len(divisor[0]) < 2:
        return None
    while signs.is_nonzero(divisor[0][-1], ctx):
        if len(divisor[0]) == 1:
            (constant,), p, q = divisor
            return divide(
                add(mul(p, _increment_power(product, first)), mul(q, _increment_power(product, second))), constant
            )
        quotient, remainder = _divide_polynomials(dividend[0], divisor[0], x, ctx)
        p, q = (
            normal.simplify(subtract(u, mul(quotient, v)), ctx) for u, v in zip(dividend[1:], divisor[1:], strict=True)
        )
        dividend, divisor = divisor, (remainder, p, q)
    return None


def _divide_polynomials(dividend: list[Term], divisor: list[Term], x: Term, ctx: Context) -> tuple[Term, list[Term]]:
    """Return the quotient as a term, and the coefficients of the remainder."""
    quotient, remainder = [], list(dividend)
    while len(remainder) >= len(divisor):
        lead, shift = divide(remainder.pop(), divisor[-1]), len(remainder) + 1 - len(divisor)
        quotient.append(mul(lead, *[x] * shift))
        for degree, coefficient in enumerate(divisor[:-1], shift):
            remainder[degree] = normal.simplify(subtract(remainder[degree], mul(lead, coefficient)), ctx)
    while len(remainder) > 1 and normal.is_zero(remainder[-1], ctx):
        remainder.pop()
    return add(*quotient), remainder


def _increment_power(product: PowerProduct, base: Term) -> Term:
    order = product.powers[base].value + 1
    return mul(product.drop_bases(base).term, base**order if order else ONE)


def factor_base(product: PowerProduct, base: Term, x: Term, ctx: Context) -> Term | None:
    """Return `product` with the rational function `base`, which has an integer exponent, factored; None if
    irreducible.
    """
    if base.op != Op.ADD:
        return None
    constant, factors = normal.factorize(base, ctx)
    if sum(abs(get_integer_value(order) or 0) for part, order in factors if x in part.free_symbols) < 2:
        return None
    if any(
        get_integer_value(order) is None or get_polynomial_coefficients(part, x, ctx) is None for part, order in factors
    ):
        return None
    powers = (power(part, mul(order, product.powers[base])) for part, order in (*factors, (number(constant), ONE)))
    return mul(*powers, product.drop_bases(base).term)
