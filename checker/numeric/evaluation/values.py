"""Scalar values: exact fractions up to `EXACT_BITS`, balls, dual numbers and infinities."""

from fractions import Fraction
from typing import Any

from flint import arb, ctx, fmpq

from checker.ir.operators import Op
from checker.numeric.errors import DomainError, PrecisionError, UndefinedError, UnreliableEstimateError

type Value = Any  # fmpq, arb, their matrices, a Dual of any of these, or Infinite

ZERO, ONE, HALF = fmpq(0), fmpq(1), fmpq(1, 2)
_ZERO_BALL = arb(0)
EXACT_BITS = 40_000  # a longer fraction becomes a ball
_FRACTION_WORK_PER_STEP = 8000
ZERO_MAGNITUDE = -(2**200)  # the magnitude of 0


class Dual:
    """value + slope * epsilon, with one epsilon for each tag. The parts hold lower tags only."""

    __slots__ = ("tag", "value", "slope")

    def __init__(self, tag: int, value: Value, slope: Value) -> None:
        self.tag, self.value, self.slope = tag, value, slope

    def __add__(self, other: Value) -> Dual:
        if type(other) is not Dual or other.tag < self.tag:
            return Dual(self.tag, self.value + other, self.slope)
        if other.tag > self.tag:
            return Dual(other.tag, self + other.value, other.slope)
        return Dual(self.tag, self.value + other.value, self.slope + other.slope)

    __radd__ = __add__

    def __mul__(self, other: Value) -> Dual:
        if type(other) is not Dual or other.tag < self.tag:
            return Dual(self.tag, self.value * other, self.slope * other)
        if other.tag > self.tag:
            return other.__rmul__(self)
        return Dual(self.tag, self.value * other.value, self.value * other.slope + self.slope * other.value)

    def __rmul__(self, other: Value) -> Dual:
        return Dual(self.tag, other * self.value, other * self.slope)

    def __neg__(self) -> Dual:
        return Dual(self.tag, -self.value, -self.slope)

    def __sub__(self, other: Value) -> Dual:
        return self.__add__(-other)

    def __rsub__(self, other: Value) -> Dual:
        return (-self).__add__(other)


class Infinite:
    """Infinity with `sign`. It is `divergent` if it came from an integral, a series or a limit; then sign 0 means no
    value.
    """

    __slots__ = ("sign", "divergent")

    def __init__(self, sign: int, divergent: bool = True) -> None:
        self.sign, self.divergent = sign, divergent

    def __add__(self, other: Value) -> Infinite:
        if type(other) is Infinite and (other.sign != self.sign or not self.sign):
            raise UndefinedError
        return self

    __radd__ = __add__

    def __mul__(self, other: Value) -> Infinite:
        factor = get_sign(other)
        if not factor:
            raise UndefinedError
        return Infinite(self.sign * factor, self.divergent)

    __rmul__ = __mul__

    def __neg__(self) -> Infinite:
        return Infinite(-self.sign, self.divergent)

    def __sub__(self, other: Value) -> Infinite:
        return self.__add__(-other)

    def __rsub__(self, other: Value) -> Infinite:
        return (-self).__add__(other)


def get_max_tag(values: Any) -> int:
    """Return the highest tag among `values`, or 0 if none is dual."""
    return max([value.tag for value in values if type(value) is Dual], default=0)


def split_dual(value: Value, tag: int) -> tuple[Value, Value | None]:
    return (value.value, value.slope) if type(value) is Dual and value.tag == tag else (value, None)


def get_primal(value: Value) -> Value:
    while type(value) is Dual:
        value = value.value
    return value


def get_sign(value: Value) -> int:
    """Return the sign of `value`, or raise if it is uncertain. At a dual 0 the caller is not differentiable."""
    if type(value) is Dual:
        if value_sign := get_sign(value.value):
            return value_sign
        raise UndefinedError
    if type(value) is Infinite:
        if not value.sign:
            raise UndefinedError
        return value.sign
    if type(value) is fmpq:
        numerator = int(value.p)  # a comparison of two fractions takes several times as long
        return (numerator > 0) - (numerator < 0)
    if value > _ZERO_BALL:
        return 1
    if value < _ZERO_BALL:
        return -1
    if value == 0:
        return 0
    raise PrecisionError


def is_integer(value: Value) -> bool:
    return type(value) is fmpq and value.q == 1


def require_integer(value: Value) -> int:
    """Return `value`, an index, a size or a summation limit, as an int."""
    if type(value) is fmpq and value.q == 1:
        return int(value.p)
    if type(value) is arb and value.contains_integer():
        if value.is_exact() and get_magnitude(value) < EXACT_BITS:
            return int(value.mid().fmpq())
        raise PrecisionError
    raise UndefinedError


def normalize_ball(ball: arb) -> Value:
    """Return `ball`, as an exact fraction if it is a small integer such as exp(0). Raise if it is not finite."""
    if not ball.is_finite():
        raise PrecisionError
    return ball.mid().fmpq() if ball.is_integer() and abs(ball) < 1024 else ball


def limit_length(value: Value) -> Value:
    if type(value) is Dual:
        return Dual(value.tag, limit_length(value.value), limit_length(value.slope))
    return arb(value) if type(value) is fmpq and value.height_bits() > EXACT_BITS else value


def count_fraction_steps(a: Value, b: Value) -> int:
    """Return the steps of an operation on `a` and `b` that are due to their length. It is 0 for short fractions."""
    a, b = get_primal(a), get_primal(b)
    if type(a) is not fmpq or type(b) is not fmpq:
        return 0
    short_bits, long_bits = sorted((a.height_bits(), b.height_bits()))
    return int(long_bits * short_bits**0.5) // _FRACTION_WORK_PER_STEP


def get_magnitude(value: Value) -> int:
    """Return about log2 of the largest absolute value in `value`, without overflow."""
    ball = (value if type(value) is arb else arb(value)).abs_upper()
    if not ball.is_finite():
        raise PrecisionError
    mantissa, exponent = ball.man_exp()
    return int(exponent) + mantissa.bit_length() if mantissa else ZERO_MAGNITUDE


def get_midpoint(value: Value) -> arb:
    """Return the midpoint of `value`. Use it to steer a search, never to decide a claim."""
    return arb(value).mid()


def add_error(value: Value, error: Value) -> arb:
    ball: arb = value + arb(0, arb(error).abs_upper())
    return ball


def convert_fraction(fraction: Fraction) -> fmpq:
    return fmpq(fraction.numerator, fraction.denominator)


def round_to_integer(value: fmpq) -> fmpq:
    return fmpq(round(value))


def round_to_bits(value: Value, bits: int) -> fmpq:
    """Return a fraction that agrees with `value` to about `bits` bits."""
    if type(value) is fmpq and value.height_bits() <= bits:
        return value
    size = get_magnitude(get_midpoint(value))
    if size > EXACT_BITS:
        raise PrecisionError
    if size < -EXACT_BITS:
        return ZERO
    unit = fmpq(2) ** (size - bits)
    return round_to_integer((value if type(value) is fmpq else value.mid().fmpq()) / unit) * unit


def limit_denominator(value: Value, denominator: int) -> fmpq:
    """Return the fraction nearest to `value` whose denominator is at most `denominator`."""
    exact = round_to_bits(value, 200)
    return convert_fraction(Fraction(int(exact.p), int(exact.q)).limit_denominator(denominator))


def compute_reciprocal(value: Value) -> Value:
    kind = type(value)
    if kind is Dual:
        inverse = compute_reciprocal(value.value)
        return Dual(value.tag, inverse, -(inverse * inverse) * value.slope)
    if kind is Infinite:
        if value.divergent:
            raise UndefinedError
        return ZERO
    if not get_sign(value):
        raise UndefinedError
    return 1 / value


def compute_integer_power(base: Value, n: int) -> Value:
    kind = type(base)
    if n < 0:
        return compute_integer_power(compute_reciprocal(base), -n)
    if n < 3:
        return limit_length(base * base) if n == 2 else base if n else ONE
    if kind is Dual:
        lower = compute_integer_power(base.value, n - 1)
        return Dual(base.tag, lower * base.value, lower * n * base.slope)
    if kind is Infinite:
        return base if n % 2 else base * base
    if kind is fmpq:
        if base.height_bits() <= 1:
            return base if n % 2 else base * base
        if base.height_bits() * n <= EXACT_BITS:
            return base**n
    if n.bit_length() > 4 * ctx.prec:
        raise PrecisionError
    result = arb(base) ** n
    # Arb returns an infinite result for a ball that contains 0.
    return result if result.is_finite() else add_error(ZERO, normalize_ball(arb(base).abs_upper() ** n))


def compute_power(base: Value, exponent: Value) -> Value:
    """Return `base` to the power `exponent`, which must not be dual."""
    if is_integer(exponent):
        return compute_integer_power(base, int(exponent.p))
    if type(exponent) is Infinite:
        raise UnreliableEstimateError("a power with an infinite exponent has no value; write it as a limit")
    side = get_sign(base)
    if side < 0:
        if type(exponent) is arb and exponent.contains_integer():
            raise PrecisionError
        raise DomainError(0, Op.GE, 0)
    if type(base) is Dual:
        value = compute_power(base.value, exponent)
        return Dual(base.tag, value, value * compute_reciprocal(base.value) * exponent * base.slope)
    if not side or type(base) is Infinite:
        return base if get_sign(exponent) > 0 else compute_reciprocal(base)
    if type(exponent) is fmpq:
        if type(base) is fmpq and exponent.q < 13:
            degree = int(exponent.q)
            numerator = base.p.root(degree)
            if numerator**degree == base.p and (denominator := base.q.root(degree)) ** degree == base.q:
                return compute_integer_power(fmpq(numerator, denominator), int(exponent.p))
        if exponent == HALF:
            return arb(base).sqrt()
    return normalize_ball((base if type(base) is arb else arb(base)) ** exponent)
