"""Inequalities in one variable, by interval arithmetic on subintervals and the signs of derivatives.

A function has a sign on an interval if its range does, or if it has that sign at one end and is monotone in the right
direction. The second test applies to derivatives too, and so handles a zero of higher order at a subdivision point.
"""

from fractions import Fraction
from functools import reduce
from itertools import pairwise

from checker.ir import build
from checker.ir.build import MINUS_OO, OO, ZERO
from checker.ir.functions import EVERYWHERE_SMOOTH_FUNCTIONS
from checker.ir.operators import Op
from checker.ir.terms import Term, get_integer_value, make_term
from checker.ir.traversal import substitute, walk_terms
from checker.symbolic import normal, signs
from checker.symbolic.calculus import derivative
from checker.symbolic.core.context import Context
from checker.symbolic.core.sign import Sign
from checker.symbolic.inequalities.goal import Goal, make_unused_variable, select_weakest
from checker.symbolic.inequalities.quadratic_forms import cancel_factors
from checker.symbolic.signs.functions import compute_image
from checker.symbolic.signs.intervals import INF, Endpoint, Interval, make_point_interval

_MAX_ORDER = 8
_MAX_BISECTIONS = 9
_SPLIT_POINTS = (-1, 0, 1)
_REAL = build.symbol("u")
_ELEMENTARY_OPS = (Op.NUMBER, Op.CONSTANT, Op.SYMBOL, Op.ADD, Op.MUL, Op.POW, Op.CALL)


def prove_by_subdivision(goal: Goal) -> Sign:
    function = goal.simplified
    if len(function.free_symbols) != 1 or not all(
        node.op in _ELEMENTARY_OPS and node.shape is None and node.function in ("", "log", *EVERYWHERE_SMOOTH_FUNCTIONS)
        for node in walk_terms(function)
    ):
        return Sign.UNKNOWN
    (symbol,) = function.free_symbols
    domain = signs.infer_interval(symbol, goal.ctx)
    variable = make_unused_variable(_REAL, goal.ctx, function)
    search = _SubdivisionSearch(substitute(function, {symbol: variable}), variable, domain, goal)
    points = [domain.low, *(point for point in _SPLIT_POINTS if domain.low < point < domain.high), domain.high]
    included = [
        point
        for point in points
        if not isinstance(point, float) and not signs.decide_condition(symbol.ne(_to_term(point)), goal.ctx)
    ]
    sign = select_weakest(map(search.prove_at_point, included))
    return sign and min(sign, select_weakest(search.prove_on_interval(*ends, 0) for ends in pairwise(points)))


def _to_term(point: Endpoint) -> Term:
    return OO if point == INF else MINUS_OO if point == -INF else build.number(Fraction(point))


class _SubdivisionSearch:
    def __init__(self, function: Term, variable: Term, domain: Interval, goal: Goal) -> None:
        self.variable, self.goal = variable, goal
        ends = ((domain.low, Op.GT), (domain.high, Op.LT))
        interior = [make_term(op, (variable, _to_term(end))) for end, op in ends if not isinstance(end, float)]
        self.ctx = goal.ctx.without_assumptions().with_assumptions(*interior)
        self.derivatives: list[tuple[Term, ...]] = [(function, cancel_factors(function, self.ctx))]
        self.ranges: dict[Interval, dict[Term, Interval | None]] = {}
        self.limits: dict[tuple[int, Endpoint, str], Interval | None] = {}

    def prove_at_point(self, point: Endpoint) -> Sign:
        value = self._compute_value(0, point)
        if value is None:
            term = substitute(self.derivatives[0][0], {self.variable: _to_term(point)})
            ctx = self.ctx.without_assumptions()
            value = signs.infer_interval(normal.simplify(term, ctx), ctx)
        return value.sign

    def prove_on_interval(self, low: Endpoint, high: Endpoint, bisection_count: int) -> Sign:
        """Return the sign of the function strictly between `low` and `high`."""
        sign = self._prove_derivative_sign(0, 1, low, high)
        if sign >= self.goal.target_sign or bisection_count == _MAX_BISECTIONS:
            return sign
        if isinstance(low, float) or isinstance(high, float):
            middle = 2 * Fraction(high if isinstance(low, float) else low) + (1 if high == INF else -1)
        else:
            middle = Fraction(low + high, 2)
        if not low < middle < high or not (middle_sign := self.prove_at_point(middle)):
            return sign
        halves = (
            self.prove_on_interval(start, end, bisection_count + 1) for start, end in pairwise((low, middle, high))
        )
        return max(sign, min(middle_sign, select_weakest(halves)))

    def _prove_derivative_sign(self, order: int, direction: int, low: Endpoint, high: Endpoint) -> Sign:
        """Return the sign of `direction` times the derivative of `order`, strictly between `low` and `high`."""
        values = self._compute_range(order, Interval(low, high, True, True))
        if values is None:
            return Sign.UNKNOWN
        values = values.scale(Fraction(direction))
        if values.sign or values.high <= 0 or order == _MAX_ORDER:
            return values.sign
        for end, side, slope_direction in ((low, "+", direction), (high, "-", -direction)):
            limit = self._compute_limit(order, end, side)
            end_sign = Sign.UNKNOWN if limit is None else limit.scale(Fraction(direction)).sign
            # Beyond the second derivative, bisection is cheaper, except at a zero and on an unbounded interval.
            is_promising = order < 2 or end_sign != Sign.POSITIVE or INF in (-low, high)
            if (
                end_sign
                and is_promising
                and (sign := self._prove_derivative_sign(order + 1, slope_direction, low, high))
            ):
                return max(end_sign, sign)
        return Sign.UNKNOWN

    def _get_forms(self, order: int) -> tuple[Term, ...]:
        """Return the derivative of `order` in expanded and in factored form, or () if it is unknown."""
        if order == len(self.derivatives):
            slope = derivative.differentiate_term(self.derivatives[-1][0], self.variable, self.ctx)
            forms = () if slope is None else (normal.simplify(slope, self.ctx), cancel_factors(slope, self.ctx))
            self.derivatives.append(forms)
        return self.derivatives[order]

    def _compute_range(self, order: int, interval: Interval) -> Interval | None:
        cache = self.ranges.setdefault(interval, {self.variable: interval})
        ranges = [self._evaluate_interval(form, cache) for form in self._get_forms(order)]
        if not ranges or ranges[0] is None:
            return None
        return reduce(Interval.intersect, (values for values in ranges if values is not None))

    def _compute_value(self, order: int, point: Endpoint) -> Interval | None:
        """Return an enclosure of the derivative at `point`, or None unless it is smooth there."""
        value = self._compute_range(order, make_point_interval(point))
        if value is not None and not value.nonzero:
            term = substitute(self.derivatives[order][0], {self.variable: _to_term(point)})
            if normal.is_zero(term, self.ctx.without_assumptions()):
                return make_point_interval(0)
        return value

    def _compute_limit(self, order: int, end: Endpoint, side: str) -> Interval | None:
        if (order, end, side) not in self.limits:
            value = None if isinstance(end, float) else self._compute_value(order, end)
            if value is None and order <= 1:
                ctx = self.ctx.without_assumptions()
                body = self.derivatives[order][0]
                limit = normal.simplify(make_term(Op.LIMIT, (body, self.variable, _to_term(end)), side), ctx)
                value = self._evaluate_interval(limit, {}) if limit is ZERO or not limit.free_symbols else None
            self.limits[order, end, side] = value
        return self.limits[order, end, side]

    def _evaluate_interval(self, node: Term, cache: dict[Term, Interval | None]) -> Interval | None:
        """Return the range of `node`, or None unless each of its operations is smooth on its arguments' ranges."""
        if node not in cache:
            self.ctx.consume_steps()
            if node.op not in _ELEMENTARY_OPS or node is OO:
                return None
            ranges = [values for arg in node.args if (values := self._evaluate_interval(arg, cache)) is not None]
            cache[node] = _apply_operation(node, ranges, self.ctx) if len(ranges) == len(node.args) else None
        return cache[node]


def _apply_operation(node: Term, ranges: list[Interval], ctx: Context) -> Interval | None:
    if not ranges:
        return signs.infer_interval(node, ctx)
    if node.op in (Op.ADD, Op.MUL):
        return reduce(Interval.add if node.op == Op.ADD else Interval.multiply, ranges)
    first = ranges[0].get_convex_hull()
    if node.op == Op.CALL:
        is_smooth = node.function in EVERYWHERE_SMOOTH_FUNCTIONS or (node.function == "log" and first.positive)
        return compute_image(node.function, first) if is_smooth else None
    if (exponent := get_integer_value(node.args[1])) is not None:
        return first.power(exponent) if exponent >= 0 or first.nonzero else None
    return compute_image("exp", ranges[1].multiply(compute_image("log", first))) if first.positive else None
