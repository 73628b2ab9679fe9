"""The expansions of named functions at infinity, and at the points where they have no Taylor series.

The series are those of the NIST Digital Library of Mathematical Functions, chapters 5 to 10.
"""

from collections.abc import Callable
from fractions import Fraction
from itertools import count
from math import factorial, floor, inf, prod
from typing import Protocol

from flint import fmpq

from checker.ir.build import (
    HALF,
    MINUS_ONE,
    ONE,
    PI,
    TWO,
    ZERO,
    add,
    call,
    divide,
    mul,
    negate,
    number,
    power,
    subtract,
)
from checker.ir.special_functions import EULER_GAMMA
from checker.ir.terms import Term, get_integer_value
from checker.symbolic import normal, signs
from checker.symbolic.calculus.limits.expansions import (
    UNIT,
    Expansion,
    ExpansionArithmetic,
    ExpansionError,
    expand_constant,
)
from checker.symbolic.calculus.power_products import exp, get_small_natural

_ROOT_PI = power(PI, HALF)
_MAX_POLE_INDEX = 8


class TermExpander(Protocol):
    arithmetic: ExpansionArithmetic

    def expand_term(self, node: Term) -> Expansion: ...

    def find_eventual_sign(self, term: Term) -> int: ...


def _compute_bernoulli(n: int) -> Fraction:
    """Return the Bernoulli number of index `n`, with the convention B_1 = +1/2."""
    value = fmpq.bernoulli(n)
    return Fraction(int(value.p), int(value.q)) * (-1 if n == 1 else 1)


def _expand_series(
    expander: TermExpander, factor: Term, get_coefficient: Callable[[int], Term | Fraction | int], small: Term
) -> Expansion:
    """Expand `factor` times the sum of get_coefficient(k) * small^k over k >= 0."""
    coefficients = (c if isinstance(c := get_coefficient(k), Term) else number(c) for k in count())
    series = expander.arithmetic.compose_series(coefficients, expander.expand_term(small))
    return expander.arithmetic.multiply(expander.expand_term(factor), series)


def _expand_bound(expander: TermExpander, bound: Term) -> Expansion:
    """Return the expansion O(`bound`)."""
    return Expansion((), expander.arithmetic.get_order(expander.expand_term(bound)))


def expand_at_infinity(expander: TermExpander, node: Term, direction: int) -> Expansion:
    """Expand the call `node`, whose last argument tends to the infinity with the sign `direction`."""
    name, u, arithmetic = node.function, node.args[-1], expander.arithmetic
    inverse, inverse_square = power(u, MINUS_ONE), power(u, number(-2))

    def add_series(
        main: Term, factor: Term, get_coefficient: Callable[[int], Term | Fraction | int], small: Term
    ) -> Expansion:
        return arithmetic.add(expander.expand_term(main), _expand_series(expander, factor, get_coefficient, small))

    match name:
        case "atan":
            return add_series(
                direction * HALF * PI, inverse, lambda k: Fraction((-1) ** (k + 1), 2 * k + 1), inverse_square
            )
        case "erf" | "erfi":
            sign = -1 if name == "erf" else 1
            main, factor = (
                number(direction * (name == "erf")),
                divide(exp(sign * u * u), mul(number(sign), _ROOT_PI, u)),
            )
            return add_series(
                main, factor, lambda k: Fraction(sign**k * prod(range(1, 2 * k, 2)), 2**k), inverse_square
            )
        case "floor":
            return arithmetic.add(expander.expand_term(u), Expansion((), UNIT))
        case "polylog" if node.args[0] is TWO and direction < 0:
            main = add(divide(power(PI, TWO), number(6)), HALF * power(call("log", negate(u)), TWO))
            return expander.expand_term(negate(add(main, call(name, TWO, inverse))))
        case "Shi":
            return expander.expand_term(HALF * subtract(call("Ei", u), call("Ei", negate(u))))
        case "Ei":
            return _expand_series(expander, mul(exp(u), inverse), factorial, inverse)
        case "Si" | "Ci" | "fresnels" | "fresnelc":
            limit = ZERO if name == "Ci" else mul(number(direction), HALF, PI if name == "Si" else ONE)
            return arithmetic.add(expander.expand_term(limit), _expand_bound(expander, inverse))
        case "besseli" | "besselj" if direction < 0 and signs.is_integer(node.args[0], arithmetic.ctx):
            return expander.expand_term(mul(power(MINUS_ONE, node.args[0]), call(name, node.args[0], negate(u))))
    if direction < 0:
        raise ExpansionError
    a = node.args[0]
    match name:
        case "gamma":
            return expander.expand_term(exp(call("loggamma", u)))
        case "loggamma":  # Stirling's series
            main = add(subtract(u, HALF) * call("log", u), negate(u), HALF * call("log", TWO * PI))
            return add_series(
                main, inverse, lambda k: _compute_bernoulli(2 * k + 2) / (2 * k + 2) / (2 * k + 1), inverse_square
            )
        case "polygamma" if a is ZERO:
            return add_series(call("log", u), inverse, lambda k: -_compute_bernoulli(k + 1) / (k + 1), inverse)
        case "polygamma" | "zeta" if (
            name == "polygamma"
            and get_small_natural(a)
            or name == "zeta"
            and signs.is_nonzero(add(a, MINUS_ONE), arithmetic.ctx)
        ):
            s = a if name == "zeta" else number(a.value + 1)  # the Euler-Maclaurin series of Hurwitz's zeta function
            weight = ONE if name == "zeta" else number((-1) ** int(s.value) * factorial(int(a.value)))
            factor = divide(mul(weight, power(u, subtract(ONE, s))), add(s, MINUS_ONE))
            return _expand_series(
                expander,
                factor,
                lambda k: mul(number(_compute_bernoulli(k) / factorial(k)), *(s + (j - 1) for j in range(k))),
                inverse,
            )
        case "besseli" | "besselk":
            sign = -1 if name == "besseli" else 1
            factor = mul(power(mul(TWO, u), negate(HALF)), power(_ROOT_PI, number(sign)), exp(-sign * u))

            def get_hankel_coefficient(k: int) -> Term:
                factors = (add(4 * a * a, number(-((2 * j + 1) ** 2))) for j in range(k))
                return mul(number(Fraction(sign**k, factorial(k) * 8**k)), *factors)

            return _expand_series(expander, factor, get_hankel_coefficient, inverse)
        case "LambertW":
            logarithm = call("log", u)
            main = subtract(logarithm, call("log", logarithm))
            return arithmetic.add(
                expander.expand_term(main), _expand_bound(expander, divide(call("log", logarithm), logarithm))
            )
        case "besselj" | "bessely":
            return _expand_bound(expander, power(u, negate(HALF)))
        case "uppergamma":
            factor = mul(power(u, add(a, MINUS_ONE)), exp(negate(u)))
            return _expand_series(expander, factor, lambda k: mul(*(a + (-1 - j) for j in range(k))), inverse)
        case "lowergamma" if signs.is_positive(a, arithmetic.ctx):
            return expander.expand_term(subtract(call("gamma", a), call("uppergamma", a, u)))
    raise ExpansionError


def expand_at_singularity(expander: TermExpander, node: Term, center: Term) -> Expansion | None:
    """Expand the call `node`, whose last argument tends to `center`. Return None where Taylor's formula applies."""
    name, u, ctx = node.function, node.args[-1], expander.arithmetic.ctx
    if name == "floor":
        if not signs.is_integer(center, ctx):
            low, high, *_ = signs.infer_interval(center, ctx)
            is_between_integers = -inf < low and floor(low) < low and high < floor(low) + 1
            return expand_constant(number(floor(low))) if is_between_integers else None
        return expand_constant(normal.simplify(center + min(expander.find_eventual_sign(subtract(u, center)), 0), ctx))
    if name == "polylog" and center is ONE and node.args[0] is TWO:  # Euler's reflection formula
        mirrored = add(mul(call("log", u), call("log", subtract(ONE, u))), call(name, TWO, subtract(ONE, u)))
        return expander.expand_term(subtract(divide(power(PI, TWO), number(6)), mirrored))
    if name == "asin" and center in (ONE, MINUS_ONE):
        half_angle = call("asin", power(mul(HALF, subtract(ONE, center * u)), HALF))
        return expander.expand_term(mul(center, subtract(HALF * PI, TWO * half_angle)))
    if name in ("gamma", "polygamma", "loggamma") and get_integer_value(center) in range(-_MAX_POLE_INDEX, 1):
        shifted = call(name, *node.args[:-1], u + 1)
        if name != "polygamma":
            return expander.expand_term(divide(shifted, u) if name == "gamma" else subtract(shifted, call("log", u)))
        if (n := get_small_natural(node.args[0])) is not None:
            return expander.expand_term(subtract(shifted, (-1) ** n * factorial(n) * power(u, number(-n - 1))))
    return _expand_at_zero(expander, node) if center is ZERO else None


def _expand_at_zero(expander: TermExpander, node: Term) -> Expansion | None:
    name, a, u, arithmetic = node.function, node.args[0], node.args[-1], expander.arithmetic
    square, ctx = power(u, TWO), arithmetic.ctx
    match name:
        case "Si" | "Shi":
            sign = -1 if name == "Si" else 1
            return _expand_series(expander, u, lambda k: Fraction(sign**k, (2 * k + 1) * factorial(2 * k + 1)), square)
        case "Ei" | "Ci":
            step, sign = (1, 1) if name == "Ei" else (2, -1)
            series = _expand_series(
                expander, ONE, lambda k: k and Fraction(sign**k, step * k * factorial(step * k)), power(u, number(step))
            )
            return arithmetic.add(expander.expand_term(add(EULER_GAMMA, call("log", call("abs", u)))), series)
        case "LambertW":
            return _expand_series(expander, u, lambda k: Fraction((-k - 1) ** k, factorial(k + 1)), u)
        case "polylog":
            return _expand_series(expander, u, lambda k: power(number(k + 1), negate(a)), u)
        case "lowergamma" if signs.is_positive(a, ctx):
            return _expand_series(
                expander, power(u, a), lambda k: divide(number(Fraction((-1) ** k, factorial(k))), a + k), u
            )
        case "uppergamma" if signs.is_positive(a, ctx):
            return expander.expand_term(subtract(call("gamma", a), call("lowergamma", a, u)))
        case "betainc" if signs.is_positive(a, ctx):
            b = node.args[1]
            return _expand_series(
                expander,
                power(u, a),
                lambda k: divide(mul(*(negate(b) + (j + 1) for j in range(k))), factorial(k) * (a + k)),
                u,
            )
        case "besseli" | "besselj" if signs.is_positive(a + 1, ctx):
            step_factor = Fraction(1 if name == "besseli" else -1, 4)
            return _expand_series(
                expander,
                power(HALF * u, a),
                lambda k: divide(number(step_factor**k / factorial(k)), call("gamma", a + (k + 1))),
                square,
            )
        case "besselk":
            return _expand_besselk(expander, a, u)
    return None


def _expand_besselk(expander: TermExpander, order: Term, u: Term) -> Expansion | None:
    arithmetic, n = expander.arithmetic, get_small_natural(order)
    if n == 0:
        main = mul(MINUS_ONE, add(call("log", HALF * u), EULER_GAMMA), call("besseli", ZERO, u))
        series = _expand_series(
            expander,
            ONE,
            lambda k: sum(Fraction(1, j + 1) for j in range(k)) / Fraction(4**k * factorial(k) ** 2),
            power(u, TWO),
        )
        return arithmetic.add(expander.expand_term(main), series)
    if n is not None:  # by the Wronskian
        cross_term = mul(call("besseli", order, u), call("besselk", number(n - 1), u))
        return expander.expand_term(divide(subtract(divide(ONE, u), cross_term), call("besseli", number(n - 1), u)))
    if not signs.is_positive(order, arithmetic.ctx):
        return None
    # The relative error is a positive power of u, up to a logarithm. So it is O(1 / log u).
    leading = expander.expand_term(mul(HALF, call("gamma", order), power(divide(TWO, u), order)))
    relative_error = _expand_bound(expander, power(call("log", u), MINUS_ONE)).error
    return arithmetic.multiply(leading, Expansion(((UNIT, ONE),), relative_error))
