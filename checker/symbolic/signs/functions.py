"""The range of a special function on an interval, from its monotonicity and from Arb's rigorous enclosures.

An enclosure is valid at any precision. `verify` fixes Arb's global precision, so that its width is reproducible.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from flint import arb, fmpq

from checker.ir.functions import FUNCTIONS, Bounds
from checker.ir.memoization import memoize
from checker.symbolic.signs.intervals import INF, MAX_BITS, NONNEGATIVE, REALS, Endpoint, Interval


class MonotoneFunction(NamedTuple):
    """A function that is strictly monotone on the interval where it is defined."""

    direction: int
    domain: Interval
    value_range: Interval


_MONOTONE_FUNCTIONS = {"sqrt": MonotoneFunction(1, NONNEGATIVE, NONNEGATIVE)} | {
    name: MonotoneFunction(spec.monotonicity, Interval(*spec.domain), Interval(*spec.value_range))
    for name, spec in FUNCTIONS.items()
    if spec.monotonicity and spec.domain
}


_ARB_FUNCTIONS: dict[str, Callable[..., arb]] = {
    **{name: getattr(arb, name.lower()) for name in (*_MONOTONE_FUNCTIONS, "sin", "cos", "tan", "cosh", "gamma")},
    "loggamma": arb.lgamma,
    "factorial": lambda x: (x + 1).gamma(),
    "beta": lambda a, b: a.gamma() * b.gamma() / (a + b).gamma(),
    "binomial": lambda n, k: (n + 1).gamma() / ((k + 1).gamma() * (n - k + 1).gamma()),
    "polygamma": lambda order, x: x.digamma() if order.is_zero() else arb.nan(),
    "zeta": arb.zeta,
    "LambertW": arb.lambertw,
}

CONSTANTS: dict[str, Callable[[], arb]] = {
    "pi": arb.pi,
    "e": arb.const_e,
    "euler_gamma": arb.const_euler,
    "catalan": arb.const_catalan,
}


@memoize
def compute_image(name: str, *arguments: Interval) -> Interval:
    """Return an interval that contains the values of the function `name` on `arguments`, wherever it is defined."""
    if name in _MONOTONE_FUNCTIONS:
        return _compute_monotone_image(name, arguments[0])
    interval = REALS
    if (spec := FUNCTIONS.get(name)) and (not spec.range_arguments or _is_contained(arguments, spec.range_arguments)):
        interval = Interval(*spec.value_range)
    if name in _ARB_FUNCTIONS and all(a.low > -(10**9) and a.high < 10**9 for a in arguments):
        interval = interval.intersect(
            convert_ball(_ARB_FUNCTIONS[name](*(_make_ball(a.low).union(_make_ball(a.high)) for a in arguments)))
        )
    return interval


def convert_ball(ball: arb) -> Interval:
    if not ball.is_finite():
        return REALS
    return Interval(_round_down(ball.lower()), -_round_down((-ball).lower()))


def _compute_monotone_image(name: str, argument: Interval) -> Interval:
    direction, domain, value_range = _MONOTONE_FUNCTIONS[name]
    argument = argument.get_convex_hull().intersect(domain)
    ends = [(argument.low, argument.low_open), (argument.high, argument.high_open)][::direction]
    low, high = (
        REALS if isinstance(end, float) else convert_ball(_ARB_FUNCTIONS[name](_make_ball(end))) for end, _ in ends
    )
    return value_range.intersect(Interval(low.low, high.high, ends[0][1], ends[1][1]))


def _is_contained(arguments: Sequence[Interval], domains: Sequence[Bounds]) -> bool:
    return all(
        (a.low, a.low_open) >= (d.low, d.low_open) and (a.high, not a.high_open) <= (d.high, not d.high_open)
        for a, d in zip(map(Interval.get_convex_hull, arguments), domains, strict=True)
    )


def _make_ball(end: Endpoint) -> arb:
    exact = Fraction(end)
    return arb(fmpq(exact.numerator, exact.denominator))


def _round_down(exact: arb) -> Endpoint:
    """Return a lower bound of the binary number `exact` that has at most about `MAX_BITS` bits."""
    mantissa, exponent = map(int, exact.man_exp())
    if exponent > MAX_BITS:
        return 2**MAX_BITS if mantissa > 0 else -INF
    if exponent < -MAX_BITS:
        return Fraction(mantissa >> min(-MAX_BITS - exponent, mantissa.bit_length()), 2**MAX_BITS)
    return mantissa * Fraction(2) ** exponent
