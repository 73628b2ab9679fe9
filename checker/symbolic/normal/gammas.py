"""The gamma function and related functions.

A shift upwards, gamma(x) = gamma(x + 1)/x, holds wherever gamma(x) is defined. A shift downwards may reach a pole,
so it requires the lower argument to be positive.
"""

from collections.abc import Callable
from fractions import Fraction
from itertools import permutations
from math import comb, factorial, floor, prod

import flint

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
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.ir.traversal import replace_subterms
from checker.symbolic import signs
from checker.symbolic.core.context import Context
from checker.symbolic.normal import binders, conversion, forms
from checker.symbolic.signs import definedness

_MAX_SHIFT, _MAX_FACTORIAL = 24, 5000
_EULER = make_term(Op.CONSTANT, (), "euler_gamma")


def _build_gamma(x: Term) -> Term:
    return call("gamma", x)


def _expand_rising(x: Term, count: int) -> Term:
    return mul(*(binders.add_offset(x, step) for step in range(count)))


def _get_small_integer(x: Term, max_magnitude: int) -> int | None:
    return int(x.value) if x.op == Op.NUMBER and x.value.denominator == 1 and abs(x.value) <= max_magnitude else None


def _apply_recurrence(node: Term, steps: int) -> Term:
    """Rewrite `node`, gamma(x) or polygamma(n, x), in terms of its value at x + `steps`."""
    *order, x = node.args
    target = call(node.function, *order, binders.add_offset(x, steps))
    skipped = [binders.add_offset(x, step) for step in range(min(steps, 0), max(steps, 0))]
    if not order:
        return divide(target, mul(*skipped)) if steps > 0 else mul(target, *skipped)
    n = int(order[0].value)
    weight = (-1) ** n * factorial(n) * (-1 if steps > 0 else 1)
    return add(target, *(mul(number(weight), power(argument, number(-n - 1))) for argument in skipped))


def _shift_argument(node: Term, ctx: Context) -> Term | None:
    """Shift the constant part of the argument of `node` into [0, 1), or as close as the poles allow."""
    x = node.args[-1]
    offset = floor(conversion.to_form(x, ctx).get(forms.UNIT, 0))
    if x.op == Op.NUMBER and x.value.denominator == 1:
        if offset <= 0:
            raise forms.UndefinedError
        offset -= 1
    if abs(offset) > (_MAX_SHIFT if x.op != Op.NUMBER else 20 * _MAX_SHIFT):
        return None
    while offset > 0 and not signs.is_positive(conversion.canonicalize(binders.add_offset(x, -offset), ctx), ctx):
        offset -= 1
    if offset:
        ctx.record_method("the recurrence of the gamma function", routine=True)
    return _apply_recurrence(node, -offset) if offset else None


def _reduce_gamma(x: Term, ctx: Context) -> Term | None:
    if (n := _get_small_integer(x, _MAX_FACTORIAL)) is not None and n > 0:
        return number(factorial(n - 1))
    return power(PI, HALF) if x is HALF else _shift_argument(_build_gamma(x), ctx)


def _reduce_polygamma(order: Term, x: Term, ctx: Context) -> Term | None:
    n = _get_small_integer(order, _MAX_SHIFT)
    if n is None or n < 0:
        return None
    if x is not ONE and x is not HALF:
        return _shift_argument(call("polygamma", order, x), ctx)
    if n == 0:
        return negate(_EULER if x is ONE else add(_EULER, call("log", number(4))))
    weight = (-1) ** (n + 1) * factorial(n) * (1 if x is ONE else 2 ** (n + 1) - 1)
    return mul(number(weight), call("zeta", number(n + 1), ONE))


def _reduce_zeta(s: Term, a: Term, ctx: Context) -> Term | None:
    n = _get_small_integer(s, _MAX_SHIFT)
    if n is None or n < 2:
        return None
    if a is not ONE:
        return mul(number(Fraction((-1) ** n, factorial(n - 1))), call("polygamma", number(n - 1), a))
    if n % 2:
        return None
    bernoulli = abs(flint.fmpq.bernoulli(n))
    return mul(number(Fraction(int(bernoulli.p) * 2 ** (n - 1), int(bernoulli.q) * factorial(n))), power(PI, s))


def _are_positive(ctx: Context, *arguments: Term) -> bool:
    return all(signs.is_positive(x, ctx) or signs.is_positive(conversion.canonicalize(x, ctx), ctx) for x in arguments)


def _reduce_beta(a: Term, b: Term, ctx: Context) -> Term | None:
    if _are_positive(ctx, a, b):
        return divide(mul(_build_gamma(a), _build_gamma(b)), _build_gamma(add(a, b)))
    return call("beta", b, a) if b.stable_hash < a.stable_hash else None


def _reduce_binomial(n: Term, k: Term, ctx: Context) -> Term | None:
    rest = conversion.canonicalize(subtract(n, k), ctx)
    top, count = _get_small_integer(n, _MAX_FACTORIAL), _get_small_integer(k, _MAX_FACTORIAL)
    if top is not None and count is not None and top >= 0:
        return number(comb(top, count) if count >= 0 else 0)
    if count is not None and 0 <= count <= _MAX_SHIFT:
        return divide(_expand_rising(binders.add_offset(n, 1 - count), count), number(factorial(count)))
    above, *below = (add(x, ONE) for x in (n, k, rest))
    if not _are_positive(ctx, above):
        mirrored = signs.is_integer(k, ctx) and _are_positive(ctx, negate(n), below[0])
        return mul(power(MINUS_ONE, k), call("binomial", subtract(k, above), k)) if mirrored else None
    if _are_positive(ctx, *below):
        return divide(_build_gamma(above), mul(*map(_build_gamma, below)))
    if any(signs.is_integer(x, ctx) and _are_positive(ctx, negate(x)) for x in (k, rest)):
        return ZERO
    return (
        call("binomial", n, rest)
        if _get_small_integer(rest, _MAX_SHIFT) is not None or (count is None and rest.stable_hash < k.stable_hash)
        else None
    )


def _reduce_rising(x: Term, k: Term, ctx: Context) -> Term | None:
    if (count := _get_small_integer(k, _MAX_SHIFT)) is not None and count >= 0:
        return _expand_rising(x, count)
    return divide(_build_gamma(add(x, k)), _build_gamma(x)) if _are_positive(ctx, x, add(x, k)) else None


def _reduce_falling(x: Term, k: Term, ctx: Context) -> Term | None:
    return call("rf", add(subtract(x, k), ONE), k) if signs.is_integer(k, ctx) else None


def _reduce_factorial2(n: Term, ctx: Context) -> Term | None:
    if (count := _get_small_integer(n, _MAX_FACTORIAL)) is not None:
        return number(prod(range(count, 0, -2))) if count >= -1 else None
    if not _are_positive(ctx, add(n, TWO)):
        return None
    half, above = (conversion.canonicalize(mul(HALF, x), ctx) for x in (n, add(n, ONE)))
    if signs.is_integer(half, ctx):
        return mul(power(TWO, half), _build_gamma(add(half, ONE)))
    if signs.is_integer(above, ctx):
        return divide(mul(power(TWO, above), _build_gamma(add(half, ONE))), power(PI, HALF))
    return None


def _reduce_uppergamma(a: Term, x: Term, ctx: Context) -> Term | None:
    if a is ZERO:
        return negate(call("Ei", negate(x)))
    if a.op == Op.NUMBER and -_MAX_SHIFT <= a.value < 0:
        return divide(subtract(call("uppergamma", number(a.value + 1), x), mul(power(x, a), call("exp", negate(x)))), a)
    return subtract(_build_gamma(a), call("lowergamma", a, x)) if _are_positive(ctx, a) else None


def _reduce_lowergamma(a: Term, x: Term, ctx: Context) -> Term | None:
    decay, lower = call("exp", negate(x)), binders.add_offset(a, -1)
    if a is ONE:
        return subtract(ONE, decay)
    if x is ZERO and _are_positive(ctx, a):
        return ZERO
    if a is HALF:
        return mul(power(PI, HALF), call("erf", power(x, HALF)))
    if 1 <= conversion.to_form(a, ctx).get(forms.UNIT, 0) <= _MAX_SHIFT and _are_positive(ctx, lower):
        return subtract(mul(lower, call("lowergamma", lower, x)), mul(power(x, lower), decay))
    return None


def _reduce_betainc(a: Term, b: Term, x: Term, ctx: Context) -> Term | None:
    if not (_are_positive(ctx, a, b) and binders.are_ordered(ctx, ZERO, x, ONE)):
        return None
    if b is ONE or x is ZERO:
        return divide(power(x, a), a)
    if a is b is HALF:
        return mul(TWO, call("asin", power(x, HALF)))
    rest = conversion.canonicalize(subtract(ONE, x), ctx)
    if a is ONE or (rest.node_count, rest is not ZERO) < (x.node_count, True):
        return subtract(call("beta", a, b), call("betainc", b, a, rest))
    for parameter, lowered, sign in ((a, (add(a, MINUS_ONE), b), MINUS_ONE), (b, (a, add(b, MINUS_ONE)), ONE)):
        if 1 <= conversion.to_form(parameter, ctx).get(forms.UNIT, 0) <= _MAX_SHIFT and _are_positive(ctx, *lowered):
            boundary = mul(sign, power(x, lowered[0]), power(rest, lowered[1]))
            return divide(add(mul(add(parameter, MINUS_ONE), call("betainc", *lowered, x)), boundary), add(*lowered))
    return None


RULES: dict[str, Callable[..., Term | None]] = {
    "gamma": _reduce_gamma,
    "polygamma": _reduce_polygamma,
    "zeta": _reduce_zeta,
    "beta": _reduce_beta,
    "binomial": _reduce_binomial,
    "betainc": _reduce_betainc,
    "rf": _reduce_rising,
    "ff": _reduce_falling,
    "factorial2": _reduce_factorial2,
    "uppergamma": _reduce_uppergamma,
    "lowergamma": _reduce_lowergamma,
}


def relate_gammas(root: Term, ctx: Context) -> Term | None:
    """Rewrite one gamma or polygamma in `root` in terms of another, by a shift, multiplication or reflection
    formula.
    """
    nodes = [
        node
        for node in binders.get_free_subterms(root)
        if node.op == Op.CALL and node.function in ("gamma", "polygamma")
        if node.function == "gamma" or (_get_small_integer(node.args[0], _MAX_SHIFT) or 0) > 0 or node.args[0] is ZERO
    ]
    defined = definedness.collect_evaluated_subterms(root)
    for node in defined:
        # Whatever the signs, beta is a ratio of gammas where its divisor exists.
        if (
            node.function == "beta"
            and (divisor := _build_gamma(conversion.canonicalize(add(*node.args), ctx))) in defined
        ):
            return replace_subterms(root, {node: divide(mul(*map(_build_gamma, node.args)), divisor)})
    classes: dict[tuple[object, ...], dict[Term, int]] = {}
    for node in nodes:
        argument = conversion.to_form(node.args[-1], ctx)
        offset = floor(argument.get(forms.UNIT, 0))
        key = (node.function, node.args[:-1], frozenset(forms.add_constant(argument, -offset).items()))
        classes.setdefault(key, {})[node] = offset
    values = {
        node: _apply_recurrence(node, steps)
        for offsets in classes.values()
        for node, offset in offsets.items()
        if 0 < (steps := max(offsets.values()) - offset) <= _MAX_SHIFT
    }
    if values:
        ctx.record_method("the recurrence of the gamma function", routine=True)
        return replace_subterms(root, values)
    ctx.consume_steps(len(nodes) ** 2)
    # The reflection formula needs both values to exist.
    for node, other in permutations([node for node in defined if node in nodes], 2):
        if (node.function, node.args[:-1]) == (other.function, other.args[:-1]):
            replacement = _express_by_argument(node, other.args[-1], ctx)
            if replacement is not None:
                return replace_subterms(root, {node: replacement})
    return None


def _express_by_argument(node: Term, other: Term, ctx: Context) -> Term | None:
    *order, x = node.args
    n = int(order[0].value) if order else None
    for parts in (2, 3, 4):
        offset = binders.get_offset(mul(number(parts), other), x, ctx)
        if isinstance(offset, int) and abs(offset) <= _MAX_SHIFT and x.op != Op.NUMBER and _are_positive(ctx, x):
            ctx.record_step("Gauss's multiplication formula")
            m = number(parts)
            values = [call(node.function, *order, divide(binders.add_offset(x, step), m)) for step in range(parts)]
            if n is None:
                return mul(power(m, subtract(x, HALF)), power(mul(TWO, PI), number(Fraction(1 - parts, 2))), *values)
            return add(divide(add(*values), number(parts ** (n + 1))), ZERO if n else call("log", m))
    if not n and binders.get_offset(other, negate(x), ctx) in (0, 1) and x.stable_hash < other.stable_hash:
        ctx.record_step("Euler's reflection formula")
        sine, cosine, mirrored = (
            call("sin", mul(PI, x)),
            call("cos", mul(PI, x)),
            call(node.function, *order, subtract(ONE, x)),
        )
        return divide(PI, mul(sine, mirrored)) if n is None else subtract(mirrored, divide(mul(PI, cosine), sine))
    return None
