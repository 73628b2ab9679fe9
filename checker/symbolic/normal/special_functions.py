"""Bessel, hypergeometric, polylogarithmic and exponential-integral functions: special values and recurrences."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from math import floor

from checker.ir.build import (
    HALF,
    MINUS_ONE,
    ONE,
    PI,
    TRUE,
    TWO,
    ZERO,
    E,
    add,
    call,
    divide,
    mul,
    negate,
    number,
    power,
    subtract,
)
from checker.ir.functions import CORNER_FUNCTIONS, JUMP_FUNCTIONS
from checker.ir.operators import Op
from checker.ir.terms import Term, get_integer_value, make_term
from checker.ir.traversal import replace_subterms, walk_terms
from checker.symbolic import signs
from checker.symbolic.core.context import Context, get_scalar_equation
from checker.symbolic.normal import binders, conversion, forms

_MAX_SHIFT = 12
_THREE_HALVES = number(Fraction(3, 2))
# (p, q) in f(v + 1, x) = p f(v - 1, x) + q (2 v / x) f(v, x)
_RECURRENCES = {"besseli": (1, -1), "besselj": (-1, 1), "bessely": (-1, 1), "besselk": (1, 1)}


def _has_negative_lead(term: Term, ctx: Context) -> bool:
    form = conversion.to_form(term, ctx)
    return bool(form) and forms.get_leading_coefficient(form) < 0


def _are_positive(ctx: Context, *terms: Term) -> bool:
    return all(signs.is_positive(conversion.canonicalize(term, ctx), ctx) for term in terms)


def _lower_bessel_order(name: str, order: Term, x: Term) -> Term:
    p, q = _RECURRENCES[name]
    previous = add(order, MINUS_ONE)
    return add(
        p * call(name, add(order, number(-2)), x), mul(number(2 * q), divide(previous, x), call(name, previous, x))
    )


def _reduce_half_integer_bessel(name: str, order: Fraction, x: Term) -> Term:
    if order > 1:
        return _lower_bessel_order(name, number(order), x)
    if order < -1:
        p, q = _RECURRENCES[name]
        middle = mul(number(2 * q * (order + 1)), power(x, MINUS_ONE), call(name, number(order + 1), x))
        return p * subtract(call(name, number(order + 2), x), middle)
    factors = {
        "besseli": (call("cosh", x), call("sinh", x)),
        "besselj": (call("cos", x), call("sin", x)),
        "bessely": (call("sin", x), negate(call("cos", x))),
        "besselk": (mul(HALF, PI, call("exp", negate(x))),) * 2,
    }
    return mul(power(divide(TWO, mul(PI, x)), HALF), factors[name][order > 0])


def _reduce_bessel(name: str, order: Term, x: Term, ctx: Context) -> Term | None:
    is_first_kind, is_integer = name in ("besseli", "besselj"), signs.is_integer(order, ctx)
    if x is ZERO and is_first_kind and (order is ZERO or signs.is_positive(order, ctx)):
        return ONE if order is ZERO else ZERO
    if (is_integer or name == "besselk") and _has_negative_lead(order, ctx):
        return mul(power(MINUS_ONE, order) if name in ("besselj", "bessely") else ONE, call(name, negate(order), x))
    if is_integer and is_first_kind and _has_negative_lead(x, ctx):
        return mul(power(MINUS_ONE, order), call(name, order, negate(x)))
    is_half_integer = order.op == Op.NUMBER and order.value.denominator == 2 and abs(order.value) < _MAX_SHIFT
    if is_half_integer and (not is_first_kind or signs.is_positive(x, ctx)):
        return _reduce_half_integer_bessel(name, order.value, x)
    return None


def _sum_terminating(upper: tuple[Term, ...], lower: Term, z: Term, ctx: Context) -> Term | None:
    """Return pF1(`upper`; `lower`; `z`) as a polynomial, if `z` is 0 or an upper parameter is a small integer <= 0."""
    degrees = [-n for a in upper if (n := get_integer_value(a)) is not None and -_MAX_SHIFT <= n <= 0]
    if not (degrees or z is ZERO) or not signs.is_positive(lower, ctx):
        return None
    summands = [ONE]
    for k in range(min(degrees, default=0)):
        summands.append(divide(mul(summands[-1], z, *(a + k for a in upper)), (lower + k) * (k + 1)))
    return add(*summands)


def _extend_to_zero(value: Term, z: Term) -> Term:
    return make_term(Op.PIECEWISE, (ONE, z.eq(ZERO), value, TRUE))


def _reduce_hyp0f1(b: Term, z: Term, ctx: Context) -> Term | None:
    for name, magnitude in (("besseli", z), ("besselj", negate(z))):
        if _are_positive(ctx, b, magnitude):
            bessel = call(name, add(b, MINUS_ONE), mul(TWO, power(magnitude, HALF)))
            return mul(call("gamma", b), power(magnitude, mul(HALF, subtract(ONE, b))), bessel)
    return _sum_terminating((), b, z, ctx)


def _reduce_hyp1f1(a: Term, b: Term, z: Term, ctx: Context) -> Term | None:
    if (polynomial := _sum_terminating((a,), b, z, ctx)) is not None or not signs.is_positive(b, ctx):
        return polynomial
    if a is b:
        return call("exp", z)
    if _has_negative_lead(z, ctx):  # Kummer's transformation
        return mul(call("exp", z), call("hyp1f1", subtract(b, a), b, negate(z)))
    if a is not ONE and binders.get_offset(b, 2 * a, ctx) == 0 and signs.is_positive(z, ctx):
        order = subtract(a, HALF)
        scale = mul(call("gamma", add(a, HALF)), call("exp", HALF * z), power(divide(z, number(4)), negate(order)))
        return mul(scale, call("besseli", order, HALF * z))
    s = add(b, MINUS_ONE)
    if a is ONE and b is TWO:
        return _extend_to_zero(divide(add(call("exp", z), MINUS_ONE), z), z)
    if a is ONE and _are_positive(ctx, s, z):
        return mul(s, power(z, negate(s)), call("exp", z), call("lowergamma", s, z))
    return None


def _reduce_hyp2f1(a: Term, b: Term, c: Term, z: Term, ctx: Context) -> Term | None:
    if (polynomial := _sum_terminating((a, b), c, z, ctx)) is not None or not signs.is_positive(c, ctx):
        return polynomial
    complement = subtract(ONE, z)
    margins = (subtract(c, add(a, b)), subtract(c, a), subtract(c, b))
    if z is ONE and _are_positive(ctx, *margins):  # Gauss's theorem
        numerator, *denominators = (call("gamma", margin) for margin in margins)
        return divide(mul(call("gamma", c), numerator), mul(*denominators))
    if a is b is ONE and c is TWO:
        return _extend_to_zero(negate(divide(call("log", complement), z)), z)
    for sign, upper, name in (
        (1, {HALF, ONE}, "atanh"),
        (-1, {HALF, ONE}, "atan"),
        (1, {HALF}, "asin"),
        (-1, {HALF}, "asinh"),
    ):
        if {a, b} == upper and c is _THREE_HALVES and signs.is_nonnegative(sign * z, ctx):
            root = power(sign * z, HALF)
            return _extend_to_zero(divide(call(name, root), root), z)
    for first, second in ((a, b), (b, a)):
        if first is c and _are_positive(ctx, complement):
            return power(complement, negate(second))
        if binders.get_offset(c, first, ctx) == 1 and _are_positive(ctx, first, z, complement):
            return mul(first, power(z, negate(first)), call("betainc", first, subtract(ONE, second), z))
    return call("hyp2f1", b, a, c, z) if b.stable_hash < a.stable_hash else None


def _reduce_polylog(s: Term, z: Term, ctx: Context) -> Term | None:
    complement = subtract(ONE, z)
    if z is ZERO or s is ONE:
        return negate(call("log", complement))
    if s in (ZERO, MINUS_ONE):
        return mul(z, power(complement, number(s.value - 1)))
    if z in (ONE, MINUS_ONE) and _are_positive(ctx, add(s, MINUS_ONE)):
        return mul(ONE if z is ONE else add(power(TWO, subtract(ONE, s)), MINUS_ONE), call("zeta", s, ONE))
    if s is TWO and z is HALF:
        return subtract(divide(power(PI, TWO), number(12)), mul(HALF, power(call("log", TWO), TWO)))
    return None


def _reduce_lambert(x: Term, ctx: Context) -> Term | None:
    return ZERO if x is ZERO else ONE if binders.get_offset(x, E, ctx) == 0 else None


def _build_exponential_integrals(x: Term, sign: int) -> Term:
    return mul(HALF, add(call("Ei", x), sign * call("Ei", negate(x))))


RULES: dict[str, Callable[..., Term | None]] = {
    **{name: partial(_reduce_bessel, name) for name in _RECURRENCES},
    "hyp0f1": _reduce_hyp0f1,
    "hyp1f1": _reduce_hyp1f1,
    "hyp2f1": _reduce_hyp2f1,
    "polylog": _reduce_polylog,
    "LambertW": _reduce_lambert,
    "Chi": lambda x, ctx: _build_exponential_integrals(x, 1),
    "Shi": lambda x, ctx: _build_exponential_integrals(x, -1) if signs.is_nonzero(x, ctx) else None,
}


def relate_special_functions(root: Term, ctx: Context) -> Term | None:
    """Eliminate one Bessel function by a recurrence or a Wronskian, or the argument of a Lambert function."""
    calls = [node for node in binders.get_free_subterms(root) if node.function in (*_RECURRENCES, "LambertW")]
    for node in calls:
        x = node.args[-1]
        if node.function == "LambertW":
            if x.op == Op.SYMBOL and any(part is not node and part.function == "exp" for part in walk_terms(root)):
                return replace_subterms(root, {node: node, x: mul(node, call("exp", node))})
        elif (value := _express_bessel(node, calls, ctx)) is not None and _is_analytic(root, ctx):
            ctx.record_method("the recurrences of the Bessel functions")
            return replace_subterms(root, {node: value})
    return None


def _express_bessel(node: Term, calls: list[Term], ctx: Context) -> Term | None:
    name, (order, x) = node.function, node.args
    offsets = {
        (other.function, floor(offset))
        for other in calls
        if other.args[1:] == (x,) and (offset := binders.get_offset(order, other.args[0], ctx)) is not None
        if offset == floor(offset)
    }
    if x is ZERO:
        return None
    if any(function == name and 2 <= offset <= _MAX_SHIFT for function, offset in offsets):
        return _lower_bessel_order(name, order, x)
    partner, lower = {"besselk": "besseli", "bessely": "besselj"}.get(name, ""), add(order, MINUS_ONE)
    if not {(name, 1), (partner, 0), (partner, 1)} <= offsets:
        return None
    cross_term = mul(call(partner, order, x), call(name, lower, x))
    numerator = subtract(divide(ONE, x), cross_term) if name == "besselk" else subtract(cross_term, divide(TWO, PI * x))
    return divide(numerator, call(partner, lower, x))


def _is_analytic(root: Term, ctx: Context) -> bool:
    """Return whether an identity for `root` extends by continuity to the zeros of the recurrences' divisors."""
    has_breakpoint = any(
        node.op in (Op.INDICATOR, Op.PIECEWISE) or node.function in JUMP_FUNCTIONS | CORNER_FUNCTIONS
        for node in walk_terms(root)
    )
    return not has_breakpoint and all(get_scalar_equation(condition) is None for condition in ctx.conditions)
