"""Limits: by continuity, or from the leading term of an asymptotic expansion."""

from fractions import Fraction

from checker.ir.build import MINUS_ONE, MINUS_OO, ONE, OO, TRUE, ZERO, divide, mul, subtract, symbol
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.ir.traversal import make_fresh_variable, substitute, walk_terms
from checker.symbolic import matrices, normal, signs
from checker.symbolic.calculus.breakpoints import find_breakpoints
from checker.symbolic.calculus.continuity import is_continuous, is_finite
from checker.symbolic.calculus.limits.expansions import (
    LOG,
    LOG_LOG,
    CancellationError,
    Expansion,
    ExpansionArithmetic,
    ExpansionError,
    UnknownSignError,
    expand_constant,
)
from checker.symbolic.calculus.limits.functions import Expander
from checker.symbolic.calculus.limits.matrix_limits import evaluate_matrix_limit
from checker.symbolic.core.context import Context

_REAL = symbol("t")
_TERM_COUNTS = (2, 4, 7, 12)
_RECIPROCAL = (Fraction(1), Fraction(0))  # the growth 1 / t


def evaluate_limit(node: Term, ctx: Context) -> Term | None:
    """Return the limit `node`, which may be oo or -oo, or None. A limit over the reals also holds over the integers."""
    body, x, point = node.args
    if x.shape is not None or not (is_finite(point) or point in (OO, MINUS_OO)):
        return None
    if x in point.free_symbols:
        renamed = make_fresh_variable(x, node)
        body, x = substitute(body, {x: renamed}), renamed
    if point is OO and "integer" in x.declaration.facts and (integral := _match_riemann_sum(body, x, ctx)) is not None:
        ctx.record_method("a Riemann sum")
        return integral
    unbounded_context = ctx.enter_binder(x)
    if (
        any(part.op in (Op.INTEGRAL, Op.SUM, Op.PRODUCT, Op.DERIVATIVE) for part in walk_terms(body))
        and body.shape is None
    ):
        body = normal.simplify(body, _enter_neighborhood(x, point, node.label, ctx))
    if is_finite(point) and is_continuous(body, x, unbounded_context, at=point):
        ctx.record_method("continuity")
        return substitute(body, {x: point})
    if (value := evaluate_matrix_limit(body, x, point, ctx)) is not None:
        return value
    if body.shape is not None:
        return _evaluate_by_reciprocal(body, x, point, ctx)
    values = [
        _evaluate_from_side(body, x, start, unbounded_context)
        for start in build_approaches(point, node.label, unbounded_context)
    ]
    first, last = values[0], values[-1]
    if first is None or last is None:
        return None
    if first is not last and not (is_finite(first) and is_finite(last) and normal.is_zero(subtract(first, last), ctx)):
        return None
    ctx.record_method("an asymptotic expansion")
    return first


def match_finite_limit(statement: Term) -> Term | None:
    """Return the limit L if `statement` is |L| < oo, the form to which a remainder O(...) is reduced."""
    if statement.op != Op.LT or statement.args[1] is not OO or statement.args[0].function != "abs":
        return None
    node = statement.args[0].args[0]
    return node if node.op == Op.LIMIT else None


def _match_riemann_sum(body: Term, n: Term, ctx: Context) -> Term | None:
    """Return the integral of g over [0, 1], if `body` is the sum of g(k / n) / n and g is continuous there."""
    factors = body.args if body.op == Op.MUL else (body,)
    sums = [factor for factor in factors if factor.op == Op.SUM]
    if len(sums) != 1 or body.shape is not None:
        return None
    summand, k, low, high = sums[0].args
    has_breakpoint = next(find_breakpoints(summand), None) is not None  # g could differ from it at k = 0 or k = n
    if has_breakpoint or any(node.op in (Op.MEMBER, Op.ENTRY, Op.SLICE, Op.SUM) for node in walk_terms(summand)):
        return None
    inner = ctx.enter_binder(n, ONE, OO)
    if low not in (ZERO, ONE) or normal.simplify(subtract(high, n), inner) not in (ZERO, MINUS_ONE):
        return None
    t = make_fresh_variable(_REAL, body, n, k)
    scaled = mul(n, *(factor for factor in factors if factor is not sums[0]), substitute(summand, {k: mul(n, t)}))
    g = normal.simplify(scaled, inner.enter_binder(t, ZERO, ONE))
    if n in g.free_symbols or not is_continuous(g, t, ctx.enter_binder(t).with_assumptions(t >= 0, t <= 1)):
        return None
    return normal.simplify(make_term(Op.INTEGRAL, (g, t, ZERO, ONE)), ctx)


def _enter_neighborhood(x: Term, point: Term, side: str, ctx: Context) -> Context:
    """Return the context that holds once `x` is close enough to `point` on `side`."""
    if not is_finite(point):
        return ctx.enter_binder(x, ONE, OO) if point is OO else ctx.enter_binder(x, MINUS_OO, MINUS_ONE)
    if side == "+-" or "integer" in x.declaration.facts:
        return ctx.enter_binder(x)
    return ctx.enter_binder(x, point, OO) if side == "+" else ctx.enter_binder(x, MINUS_OO, point)


def _evaluate_by_reciprocal(body: Term, x: Term, point: Term, ctx: Context) -> Term | None:
    """Return the limit of the matrix `body` at an infinite `point`, if it is continuous in 1 / x."""
    if is_finite(point) or "integer" in x.declaration.facts:
        return None
    inverted = matrices.simplify(substitute(body, {x: divide(ONE, x)}), ctx.enter_binder(x))
    if not is_continuous(inverted, x, ctx.enter_binder(x), at=ZERO):
        return None
    ctx.record_method("continuity")
    return substitute(inverted, {x: ZERO})


def build_approaches(point: Term, side: str, ctx: Context) -> list[Expansion]:
    """Return the variable as an expansion in t, which decreases to 0, for each side of `point` in `side`."""
    if not is_finite(point):
        return [Expansion(((((LOG, ONE),), ONE if point is OO else MINUS_ONE),))]
    center = expand_constant(normal.simplify(point, ctx)).terms
    return [Expansion((*center, (((LOG, MINUS_ONE),), ONE if sign == "+" else MINUS_ONE))) for sign in side]


def _evaluate_from_side(body: Term, x: Term, start: Expansion, ctx: Context) -> Term | None:
    """Try t, then exp(-1/t), then 1 / log(1/t) as the distance of `x`, so that log log and exp exp fit the scales."""
    *center, (scale, sign) = start.terms
    weight = scale[0][1]
    scales = [scale]
    if any(
        node.function in ("log", "exp", "loggamma", "polygamma") and x in node.free_symbols for node in walk_terms(body)
    ):
        scales += ((_RECIPROCAL, weight),), ((LOG_LOG, weight),)
    values = (_evaluate_one_sided(body, x, Expansion((*center, (scale, sign))), ctx) for scale in scales)
    return next((value for value in values if value is not None), None)


def _evaluate_one_sided(body: Term, x: Term, start: Expansion, ctx: Context, may_split: bool = True) -> Term | None:
    for term_count in _TERM_COUNTS:
        arithmetic = ExpansionArithmetic(ctx, term_count)
        try:
            expansion = Expander(x, start, arithmetic).expand_term(body)
            if direction := arithmetic.get_divergence_sign(expansion):
                return OO if direction > 0 else MINUS_OO
            return arithmetic.split_by_growth(expansion)[1]
        except CancellationError:
            continue
        except UnknownSignError as error:
            return _evaluate_by_sign_cases(body, x, start, error.args[0], ctx) if may_split else None
        except ExpansionError:
            break
    return None


def _evaluate_by_sign_cases(body: Term, x: Term, start: Expansion, term: Term, ctx: Context) -> Term | None:
    """Return a piecewise limit with one finite value for each possible sign of `term`."""
    if not term.free_symbols <= body.free_symbols - {x}:
        return None
    cases: list[Term] = []
    for condition in (term > 0, term < 0, term.eq(0)):
        if signs.decide_condition(condition, ctx) is not False:
            value = _evaluate_one_sided(body, x, start, ctx.with_assumptions(condition), may_split=False)
            if value is None or not is_finite(value):
                return None
            cases += value, condition
    return make_term(Op.PIECEWISE, (*cases[:-1], TRUE)) if cases else None
