"""Antiderivatives by a change of variable."""

from collections.abc import Iterator
from dataclasses import replace
from math import comb, lcm

from checker.ir.build import (
    HALF,
    MINUS_ONE,
    MINUS_OO,
    ONE,
    OO,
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
    symbol,
)
from checker.ir.operators import Op
from checker.ir.terms import Term, get_bound_variables, get_integer_value
from checker.ir.traversal import make_fresh_variable, replace_subterms, substitute, transform_term, walk_terms
from checker.symbolic import normal, signs
from checker.symbolic.calculus import derivative
from checker.symbolic.calculus.integrals.search import AntiderivativeSearch
from checker.symbolic.calculus.power_products import PowerProduct, exp, get_polynomial_coefficients, is_call
from checker.symbolic.core.context import Context

_MAX_SUBSTITUTIONS = 2  # nested
_MAX_CANDIDATES = 6
_MAX_STEPS = 1000  # for each candidate
_MAX_NODES = 60
_POWERS = (4, 3, 2)  # the substitutions u = x^k
_MAX_MULTIPLE = 4  # of an angle
_VARIABLE, _SINE, _COSINE = symbol("u"), symbol("sine", level=-2), symbol("cosine", level=-2)


def integrate_by_substitution(product: PowerProduct, search: AntiderivativeSearch) -> Term | None:
    body, x = product.term, search.x
    if search.substitution_count >= _MAX_SUBSTITUTIONS or body.node_count > _MAX_NODES:
        return None
    if any(get_bound_variables(node) or node.shape is not None for node in walk_terms(body)):
        return None
    t = make_fresh_variable(_VARIABLE, body, x)
    for _, (u, integrand) in zip(range(_MAX_CANDIDATES), _generate_substitutions(body, t, search), strict=False):
        with search.ctx.limit_steps(_MAX_STEPS):
            is_positive = (u.op == Op.POW and u.args[0] is x) or signs.is_nonnegative(u, search.ctx)
            ctx = search.ctx.enter_binder(t, ZERO if is_positive else MINUS_OO, OO)
            integrand = factor_term(integrand, ctx)
            inner = replace(search, x=t, ctx=ctx, substitution_count=search.substitution_count + 1)
            antiderivative = None if x in integrand.free_symbols else inner.find_antiderivative(integrand)
            if antiderivative is not None:
                value = substitute(antiderivative, {t: u})
                return transform_term(
                    value, lambda part: search.build_abs(part.args[0]) if is_call(part, "abs") else part
                )
    return None


def factor_term(term: Term, ctx: Context) -> Term:
    coefficient, factors = normal.factorize(term, ctx)
    return mul(number(coefficient), *(exp(order) if base is E else power(base, order) for base, order in factors))


def _generate_substitutions(body: Term, t: Term, search: AntiderivativeSearch) -> Iterator[tuple[Term, Term]]:
    """Yield pairs (u, integrand in `t`) for the substitution t = u(x). The integrand may still contain x."""
    x, ctx = search.x, search.ctx
    nodes = [node for node in walk_terms(body) if x in node.free_symbols and node is not x]
    yield from _generate_trigonometric(body, t, search)
    for u, inverse in dict.fromkeys(_generate_invertible(nodes, t, search)):
        if (slope := derivative.differentiate_term(inverse, t, ctx)) is not None:
            yield u, mul(substitute(replace_subterms(body, {u: t}), {x: inverse}), slope)
    inner_terms = [node.args[0] for node in nodes if node.op in (Op.CALL, Op.POW)]
    for u in dict.fromkeys((*(node for node in nodes if node.op == Op.CALL), *inner_terms)):
        if (
            x in u.free_symbols
            and search.match_linear(u) is None
            and (slope := search.differentiate_term(u)) is not None
        ):
            integrand = normal.simplify(divide(replace_subterms(body, {u: t}), replace_subterms(slope, {u: t})), ctx)
            if x not in integrand.free_symbols:
                yield u, integrand


def _generate_invertible(nodes: list[Term], t: Term, search: AntiderivativeSearch) -> Iterator[tuple[Term, Term]]:
    """Yield pairs (u(x), its inverse at `t`)."""
    x = search.x

    def solve_linear(term: Term, value: Term) -> Term | None:
        linear = search.match_linear(term)
        is_invertible = linear is not None and signs.is_nonzero(linear[1], search.ctx)
        return divide(subtract(value, linear[0]), linear[1]) if linear is not None and is_invertible else None

    powers = [node.args for node in nodes if node.op == Op.POW and node.args[1].op == Op.NUMBER]
    for base in dict.fromkeys(base for base, order in powers if order.value.denominator > 1):
        degree = number(lcm(*(order.value.denominator for other, order in powers if other is base)))
        numerator, denominator = normal.split_fraction(base, search.ctx)
        # base = t^degree is linear in x if `base` is a ratio of linear functions.
        linear = get_polynomial_coefficients(subtract(numerator, mul(denominator, power(t, degree))), x, search.ctx, 1)
        if linear is not None and linear[1] is not ZERO:
            yield power(base, divide(ONE, degree)), negate(divide(*linear))
    for node in nodes:
        if is_call(node, "exp", "log", "asin", "atan"):
            inverse_name = {"exp": "log", "log": "exp", "asin": "sin", "atan": "tan"}[node.function]
            if (inverse := solve_linear(node.args[0], call(inverse_name, t))) is not None:
                yield node, inverse
    exponents = [get_integer_value(order) or 0 for base, order in powers if base is x]
    for k in (k for k in _POWERS if any(exponent > 0 and exponent % k == 0 for exponent in exponents)):
        yield power(x, number(k)), power(t, divide(ONE, number(k)))
    for base, order in powers:
        if base is not x and order.value < 0 and (inverse := solve_linear(base, t)) is not None:
            yield base, inverse
    if min(exponents, default=0) < 0 and any(order.value.denominator == 2 for _, order in powers):
        yield divide(ONE, x), divide(ONE, t)


def extract_angle(body: Term, x: Term, ctx: Context) -> tuple[Term, Term, Term] | None:
    """Return (angle, its slope, f) if `body` = f(sine, cosine) for the sine and cosine of an angle linear in `x`."""
    calls = [node for node in walk_terms(body) if is_call(node, "sin", "cos") and x in node.free_symbols]
    for angle in dict.fromkeys(node.args[0] for node in calls):
        linear = get_polynomial_coefficients(angle, x, ctx, 1)
        if linear is None or not signs.is_nonzero(linear[1], ctx):
            return None
        multiples = [get_integer_value(normal.simplify(divide(node.args[0], angle), ctx)) or 0 for node in calls]
        if all(1 <= k <= _MAX_MULTIPLE for k in multiples):
            values = {node: _expand_multiple_angle(node.function, k) for node, k in zip(calls, multiples, strict=True)}
            function = replace_subterms(body, values)
            return None if x in function.free_symbols else (angle, linear[1], function)
    return None


def _expand_multiple_angle(name: str, k: int) -> Term:
    """Return sin or cos of `k` times the angle, by de Moivre's formula."""
    degrees = range(name == "sin", k + 1, 2)
    return add(*(mul(number((-1) ** (j // 2) * comb(k, j)), *[_SINE] * j, *[_COSINE] * (k - j)) for j in degrees))


def substitute_cosine(function: Term, t: Term) -> Term:
    """Return `function` (from `extract_angle`) times |d angle / dt|, for t = cos(angle) and an angle in (0, pi)."""
    sine = power(subtract(ONE, power(t, TWO)), HALF)
    return divide(substitute(function, {_SINE: sine, _COSINE: t}), sine)


def substitute_half_angle(function: Term, t: Term) -> Term:
    """Return `function` (from `extract_angle`) times d angle / dt, for t = tan(angle / 2)."""
    weight = divide(ONE, add(ONE, power(t, TWO)))
    values = {_SINE: mul(TWO, t, weight), _COSINE: mul(subtract(ONE, power(t, TWO)), weight)}
    return mul(TWO, weight, substitute(function, values))


def _generate_trigonometric(body: Term, t: Term, search: AntiderivativeSearch) -> Iterator[tuple[Term, Term]]:
    """Choose the substitution by the symmetries of `body` (Bioche's rules)."""
    ctx = search.ctx
    if (match := extract_angle(body, search.x, ctx)) is None:
        return
    angle, slope, function = match
    function = divide(function, slope)
    square = power(t, TWO)
    options = [("sin", _SINE, _COSINE, ONE), ("cos", _COSINE, _SINE, MINUS_ONE)]
    has_cosine_divisor = _COSINE in normal.split_fraction(function, ctx)[1].free_symbols  # it then becomes a power of t
    for name, kept, odd, sign in options[::-1] if has_cosine_divisor else options:
        if normal.is_zero(add(function, substitute(function, {odd: negate(odd)})), ctx):
            even_part = mul(sign, normal.simplify(divide(function, odd), ctx))
            yield call(name, angle), substitute(even_part, {kept: t, odd: power(subtract(ONE, square), HALF)})
    if normal.is_zero(subtract(function, substitute(function, {_SINE: negate(_SINE), _COSINE: negate(_COSINE)})), ctx):
        cosine = power(add(ONE, square), negate(HALF))
        yield call("tan", angle), divide(substitute(function, {_SINE: t * cosine, _COSINE: cosine}), add(ONE, square))
    yield call("tan", mul(HALF, angle)), substitute_half_angle(function, t)
