"""Splitting an integral at the breakpoints of abs, sign, max, min and conditions."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import ceil, floor

from checker.ir.build import (
    COMPARISONS,
    FALSE,
    HALF,
    MINUS_OO,
    ONE,
    OO,
    PI,
    TRUE,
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
from checker.ir.relations import SATISFYING_SIGNS, negate_condition
from checker.ir.terms import Term, get_bound_variables, get_integer_value, make_term
from checker.ir.traversal import BinderPolicy, replace_subterms, substitute
from checker.symbolic import normal, signs
from checker.symbolic.calculus.integrals.domain import IntegrationDomain
from checker.symbolic.calculus.power_products import apply_sign, expand_products, get_polynomial_coefficients, is_call
from checker.symbolic.signs.inference import infer_sign

Integrator = Callable[[Term, IntegrationDomain], Term | None]
_MAX_HALF_PERIODS = 8


def find_discriminants(node: Term, x: Term) -> Iterator[tuple[Term, Term]]:
    """Yield each piecewise subterm of `node` in `x`, innermost first, with the term whose sign selects its branch."""
    if x in node.free_symbols and not get_bound_variables(node):
        for arg in node.args:
            yield from find_discriminants(arg, x)
        if is_call(node, "abs", "sign"):
            yield node, node.args[0]
        elif (node.op in COMPARISONS and node.args[0].shape is None) or is_call(node, "max", "min"):
            yield node, subtract(*node.args[:2])


def split_integral(body: Term, domain: IntegrationDomain, integrate: Integrator) -> Term | None:
    """Integrate `body` with its first breakpoint resolved. The value at the breakpoint itself has measure zero."""
    node, discriminant = next(find_discriminants(body, domain.x))
    if domain.x not in discriminant.free_symbols:  # two constants among the arguments of a max or min
        merged = call(node.function, call(node.function, *node.args[:2]), *node.args[2:])
        return integrate(replace_subterms(body, {node: merged}, BinderPolicy.SKIP), domain)
    if (sign := infer_sign(discriminant, domain.inner_context).strict_value) is not None:
        return integrate(_select_branch(body, node, sign), domain)
    if not domain.is_ordered:
        return None
    linear = get_polynomial_coefficients(discriminant, domain.x, domain.inner_context, 1)
    slope = None if linear is None else infer_sign(linear[1], domain.ctx).strict_value
    if linear is not None and slope is not None:
        root = normal.simplify(negate(divide(*linear)), domain.ctx)
        return _split_at_root(
            _select_branch(body, node, -slope), _select_branch(body, node, slope), root, domain, integrate
        )
    if (simpler := _invert_monotone_function(discriminant, domain)) is not None:
        choice = make_term(
            Op.PIECEWISE, (_select_branch(body, node, 1), simpler > 0, _select_branch(body, node, -1), TRUE)
        )
        return integrate(choice, domain)
    if is_call(node, "abs") and any(is_call(part, "sin", "cos") for part in (discriminant, *discriminant.args)):
        if discriminant.op == Op.MUL:
            return integrate(
                replace_subterms(
                    body, {node: mul(*(call("abs", part) for part in discriminant.args))}, BinderPolicy.SKIP
                ),
                domain,
            )
        return (
            _integrate_between_zeros(body, discriminant, domain, integrate)
            if is_call(discriminant, "sin", "cos")
            else None
        )
    for factor, _ in normal.factorize(discriminant, domain.inner_context)[1]:
        linear = get_polynomial_coefficients(factor, domain.x, domain.inner_context, 1)
        if (
            linear
            and infer_sign(linear[1], domain.ctx).strict_value
            and not infer_sign(factor, domain.inner_context).strict_value
            and domain.depth < 4
        ):
            root = normal.simplify(negate(divide(*linear)), domain.ctx)
            return _split_at_root(body, body, root, replace(domain, depth=domain.depth + 1), integrate)
    return None


def _invert_monotone_function(discriminant: Term, domain: IntegrationDomain) -> Term | None:
    """Return a simpler term with the sign of `discriminant` = b (g(u) - level), for an increasing g: b (u -
    g^-1(level)).
    """
    x, parts = domain.x, expand_products(discriminant, domain.x, domain.inner_context)
    if len(parts) != 2 or all(x in part.term.free_symbols for part in parts):
        return None
    constant, rest = sorted(parts, key=lambda part: x in part.term.free_symbols)
    sign, g, level = (
        infer_sign(rest.factor, domain.ctx).strict_value,
        rest.variable_part,
        negate(divide(constant.factor, rest.factor)),
    )
    if sign is None:
        return None
    if is_call(g, "log"):
        return apply_sign(sign, subtract(g.args[0], call("exp", level)))
    if not signs.is_positive(level, domain.ctx):
        return None
    if is_call(g, "exp"):
        return apply_sign(sign, subtract(g.args[0], call("log", level)))
    if g.op == Op.POW and x not in g.args[1].free_symbols and signs.is_positive(g.args[1], domain.ctx):
        base, order = g.args
        if signs.is_nonnegative(base, domain.inner_context) or (get_integer_value(order) or 1) % 2 == 0:
            return apply_sign(sign, subtract(call("abs", base), power(level, divide(ONE, order))))
    return None


def _integrate_between_zeros(
    body: Term, sinusoid: Term, domain: IntegrationDomain, integrate: Integrator
) -> Term | None:
    """Integrate `body` from each zero of `sinusoid` to the next, where the sign of `sinusoid` is constant."""
    if not domain.is_bounded:
        return None
    linear, ctx = get_polynomial_coefficients(sinusoid.args[0], domain.x, domain.inner_context, 1), domain.ctx
    shift = ZERO if sinusoid.function == "sin" else HALF  # cos u = sin(u + pi / 2)
    ends = (substitute(sinusoid.args[0], {domain.x: end}) for end in (domain.low, domain.high))
    low, high = (normal.simplify(divide(angle, PI) + shift, ctx) for angle in ends)
    if (
        linear is None
        or low.op != Op.NUMBER
        or high.op != Op.NUMBER
        or not 0 < high.value - low.value <= _MAX_HALF_PERIODS
    ):
        return None
    turns = range(floor(low.value), ceil(high.value))
    zeros = (divide(subtract(PI * subtract(number(turn), shift), linear[0]), linear[1]) for turn in turns[1:])
    points = [domain.low, *(normal.simplify(zero, ctx) for zero in zeros), domain.high]
    values = []
    for turn, start, end in zip(turns, points, points[1:], strict=False):
        signed_body = replace_subterms(
            body, {call("abs", sinusoid): apply_sign(-1 if turn % 2 else 1, sinusoid)}, BinderPolicy.SKIP
        )
        if (value := integrate(signed_body, replace(domain, low=start, high=end))) is None:
            return None
        values.append(value)
    return add(*values)


def _split_at_root(
    before: Term, after: Term, root: Term, domain: IntegrationDomain, integrate: Integrator
) -> Term | None:
    """Integrate `before` left of `root` and `after` right of it, with a case for each possible position of `root`."""
    ctx = domain.ctx
    is_below_range = FALSE if domain.low is MINUS_OO else root <= domain.low
    is_above_range = FALSE if domain.high is OO else root >= domain.high
    cases: list[Term] = []
    for outside, body in ((is_below_range, after), (is_above_range, before)):
        if outside is FALSE or signs.decide_condition(make_term(outside.op, outside.args[::-1]), ctx):
            continue
        if signs.decide_condition(outside, ctx):
            value = integrate(body, replace(domain, ctx=ctx))
            return None if value is None else _build_cases(cases, value)
        value = integrate(body, replace(domain, ctx=ctx.with_assumptions(outside)))
        if value is None:
            return None
        cases += value, outside
        ctx = ctx.with_assumptions(negate_condition(outside))
    left = integrate(before, replace(domain, high=root, ctx=ctx))
    right = None if left is None else integrate(after, replace(domain, low=root, ctx=ctx))
    return None if left is None or right is None else _build_cases(cases, add(left, right))


def _build_cases(cases: list[Term], otherwise: Term) -> Term:
    return make_term(Op.PIECEWISE, (*cases, otherwise, TRUE)) if cases else otherwise


def _select_branch(body: Term, node: Term, sign: int) -> Term:
    if node.op in COMPARISONS:
        value = TRUE if sign in SATISFYING_SIGNS[node.op] else FALSE
    elif node.function in ("abs", "sign"):
        value = apply_sign(sign, node.args[0] if node.function == "abs" else ONE)
    else:
        remaining = node.args[0 if (sign > 0) == (node.function == "max") else 1], *node.args[2:]
        value = call(node.function, *remaining) if len(remaining) > 1 else remaining[0]
    return replace_subterms(body, {node: value}, BinderPolicy.SKIP)
