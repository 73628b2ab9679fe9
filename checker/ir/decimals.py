"""Conversion of floats to exact or inexact numbers, and of strings to rounded numbers."""

import decimal
import math
import re
from fractions import Fraction
from functools import lru_cache

from checker.ir.errors import ClaimError
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term

_MIN_RELATIVE_RADIUS = Fraction(1, 10**13)
_FLOAT_ERROR = Fraction(1, 10**15)
_DECIMAL_PATTERN = re.compile(r"[-+]?(\d{1,200}(\.\d{0,200})?|\.\d{1,200})([eE][-+]?\d{1,4})?")


def convert_float(value: float) -> Term:
    if math.isnan(value):
        raise ClaimError("nan is not a number that a claim can be about.")
    if math.isinf(value):
        infinity = make_term(Op.CONSTANT, (), "oo")
        return infinity if value > 0 else -infinity
    return convert_binary_fraction(Fraction(value))


def _round_to_digits(value: Fraction, digit_count: int) -> Fraction:
    return Fraction(decimal.Context(prec=digit_count).divide(value.numerator, value.denominator))


@lru_cache(maxsize=1024)
def get_relative_radius(value: Fraction) -> Fraction:
    """Return the relative radius of the interval that the inexact float `value` stands for.

    Cancellation in Python's arithmetic magnifies the error of a float, so the radius depends on `value`.
    """
    radii = [_MIN_RELATIVE_RADIUS]
    # A difference of floats near 1, such as 1 - exp(-1e-6), is a multiple of their unit in the last place.
    if value.denominator >= 2**48 and abs(value.numerator) >= 2**17:
        radii.append(Fraction(2, abs(value.numerator)))
    # A computed float, such as 1 / (1 - 0.99999), lies far closer to a short decimal than chance explains.
    is_literal = abs(_round_to_digits(value, 13) / value - 1) <= Fraction(1, 2**53)
    is_exact_offset = abs(value.numerator) < 2**44 and (_round_to_digits(value, 5) * value.denominator).is_integer()
    if not is_literal and not is_exact_offset:  # unlike 1 + 1e-12 and 1 + 2**-30
        # A result far from 1, such as log(1.0001), may carry the absolute error of an operand near 1.
        radii.append(min(max(abs(value), 1 / abs(value)) / 2**51, Fraction(1, 10**9)))
        distances = {count: abs(_round_to_digits(value, count) / value - 1) for count in range(1, 6)}
        radii += [2 * distance for count, distance in distances.items() if distance * 10 ** (count + 8) < 1]
    return max(radii)


def convert_binary_fraction(exact: Fraction) -> Term:
    """Return the short decimal or the small fraction that `exact` approximates, or else an inexact number."""
    short_decimal = _round_to_digits(exact, 10)
    small_fraction = exact.limit_denominator(10_000)
    for candidate in (short_decimal, small_fraction) if abs(small_fraction.numerator) < 10**6 else (short_decimal,):
        if abs(candidate - exact) <= _FLOAT_ERROR * abs(exact):
            return make_term(Op.NUMBER, (), candidate)
    return make_term(Op.INEXACT, (), exact)


def parse_rounded_number(digits: str) -> Term:
    if not _DECIMAL_PATTERN.fullmatch(digits):
        raise ClaimError(f'A string stands for a number as rounded in print, such as "0.43", but got {digits!r}.')
    return make_term(Op.ROUNDED, (), digits)


def parse_rounding_interval(digits: str) -> tuple[Fraction, Fraction]:
    """Return the value of the decimal `digits`, and half a unit of its last digit."""
    printed = decimal.Decimal(digits)
    return Fraction(printed), Fraction(10) ** int(printed.as_tuple().exponent) / 2
