"""Intervals with exact endpoints, each open or closed. A `punctured` interval excludes 0."""

import math
from fractions import Fraction
from typing import NamedTuple

from checker.ir.memoization import memoize
from checker.symbolic.core.sign import Sign

type Endpoint = Fraction | int | float  # a float is infinite
INF = math.inf
MAX_BITS = 4000


class Interval(NamedTuple):
    low: Endpoint = -INF
    high: Endpoint = INF
    low_open: bool = False
    high_open: bool = False
    punctured: bool = False

    @property
    def positive(self) -> bool:
        return self.low > 0 or (self.low == 0 and (self.low_open or self.punctured))

    @property
    def negative(self) -> bool:
        return self.high < 0 or (self.high == 0 and (self.high_open or self.punctured))

    @property
    def nonzero(self) -> bool:
        return self.punctured or self.positive or self.negative

    @property
    def sign(self) -> Sign:
        """POSITIVE if every value is positive, NONNEGATIVE if none is negative, else UNKNOWN."""
        return Sign.POSITIVE if self.positive else Sign.NONNEGATIVE if self.low >= 0 else Sign.UNKNOWN

    def negate(self) -> Interval:
        return Interval(-self.high, -self.low, self.high_open, self.low_open, self.punctured)

    def add(self, other: Interval) -> Interval:
        (a, a_open), (b, b_open) = self._get_endpoints()
        (c, c_open), (d, d_open) = other._get_endpoints()
        return Interval(_add_endpoints(a, c), _add_endpoints(b, d), a_open or c_open, b_open or d_open)

    def scale(self, factor: Fraction) -> Interval:
        numerator, denominator = factor.as_integer_ratio()
        signed = self.negate() if numerator < 0 else self
        ends = signed[:2]
        if abs(numerator) == denominator or all(type(end) is float or not end for end in ends):
            return signed
        size: Fraction | int = abs(numerator) if denominator == 1 else abs(factor)
        low, high = (end if not end or isinstance(end, float) else end * size for end in ends)
        return Interval(low, high, *signed[2:])

    def multiply(self, other: Interval) -> Interval:
        if self is ONE_INTERVAL:
            return other
        if self is REALS or other is REALS:
            return ZERO_INTERVAL if ZERO_INTERVAL in (self, other) else REALS
        return _multiply_intervals(self, other)

    def get_reciprocal(self) -> Interval:
        if self.low < 0 < self.high or self.low == self.high == 0:
            return NONZERO
        if self.high <= 0:
            return self.negate().get_reciprocal().negate()
        low = 0 if self.high == INF else 1 / Fraction(self.high)
        high = INF if self.low == 0 else 1 / Fraction(self.low)
        return Interval(low, high, self.high_open, self.low_open, True)

    def get_magnitude(self) -> Interval:
        return (
            self.intersect(NONNEGATIVE).join(self.negate().intersect(NONNEGATIVE))
            if self.low < 0 < self.high
            else (self if self.low >= 0 else self.negate())
        )

    def power(self, exponent: int) -> Interval:
        if exponent <= 1:
            return self if exponent == 1 else ONE_INTERVAL if exponent == 0 else self.power(-exponent).get_reciprocal()
        base = self if exponent % 2 else self.get_magnitude()
        if any(_count_bits(end) * exponent > 25 * MAX_BITS for end in base[:2]):
            return Interval(0 if base.low >= 0 else -INF, 0 if base.high <= 0 else INF, punctured=base.nonzero)
        low, high = (end if isinstance(end, float) else end**exponent for end in (base.low, base.high))
        return base._replace(low=low, high=high)

    def intersect(self, other: Interval) -> Interval:
        """Return the intersection with `other`. If it is empty, the context is contradictory, and `self` is valid."""
        if other is REALS:
            return self
        low, low_open = max((self.low, self.low_open), (other.low, other.low_open))
        high, high_closed = min((self.high, not self.high_open), (other.high, not other.high_open))
        return self if low > high else Interval(low, high, low_open, not high_closed, self.punctured or other.punctured)

    def join(self, other: Interval) -> Interval:
        low, low_open = min((self.low, self.low_open), (other.low, other.low_open))
        high, high_closed = max((self.high, not self.high_open), (other.high, not other.high_open))
        return Interval(low, high, low_open, not high_closed, self.nonzero and other.nonzero)

    def get_closure(self) -> Interval:
        return Interval(self.low, self.high)

    def get_convex_hull(self) -> Interval:
        """Return the interval that contains every average of the values."""
        (low, low_open), (high, high_open) = self._get_endpoints()
        return Interval(low, high, low_open, high_open)

    def round_to_integers(self) -> Interval:
        (low, low_open), (high, high_open) = self._get_endpoints()
        low = low if low == -INF else math.floor(low) + 1 if low_open else math.ceil(low)
        high = high if high == INF else math.ceil(high) - 1 if high_open else math.floor(high)
        return self if low > high else Interval(low, high, punctured=self.punctured)

    def _get_endpoints(self) -> tuple[tuple[Endpoint, bool], tuple[Endpoint, bool]]:
        return (
            (self.low, self.low_open or (self.punctured and self.low == 0)),
            (self.high, self.high_open or (self.punctured and self.high == 0)),
        )


def make_point_interval(value: Endpoint) -> Interval:
    exact = value.numerator if isinstance(value, Fraction) and value.denominator == 1 else value
    return Interval(exact, exact)


REALS, NONZERO, NONNEGATIVE, POSITIVE = Interval(), Interval(punctured=True), Interval(0), Interval(0, low_open=True)
ZERO_INTERVAL, ONE_INTERVAL = make_point_interval(0), make_point_interval(1)
SIGN_INTERVALS = {Sign.UNKNOWN: REALS, Sign.NONNEGATIVE: NONNEGATIVE, Sign.POSITIVE: POSITIVE}


@memoize
def _multiply_intervals(a: Interval, b: Interval) -> Interval:
    corners = [_multiply_endpoints(*left, *right) for left in a._get_endpoints() for right in b._get_endpoints()]
    low, low_open = min(corners)
    high, high_closed = max((value, not is_open) for value, is_open in corners)
    return Interval(low, high, low_open, not high_closed, a.nonzero and b.nonzero)


def _count_bits(end: Endpoint) -> int:
    return 0 if isinstance(end, float) else max(end.numerator.bit_length(), end.denominator.bit_length()) - 1


def _add_endpoints(a: Endpoint, b: Endpoint) -> Endpoint:
    return a if isinstance(a, float) else b if isinstance(b, float) else a + b


def _multiply_endpoints(a: Endpoint, a_open: bool, b: Endpoint, b_open: bool) -> tuple[Endpoint, bool]:
    """Return the product of two endpoints, and whether it is open. A closed 0 gives a closed 0."""
    if a == 0 or b == 0:
        return 0, not ((a == 0 and not a_open) or (b == 0 and not b_open))
    if isinstance(a, float) or isinstance(b, float):
        return (INF if (a > 0) == (b > 0) else -INF), True
    return a * b, a_open or b_open
