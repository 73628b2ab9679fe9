"""Floating-point evaluation at a few points, which prunes false subgoals from the search.

No proof depends on these values. Every matrix is 1 by 1, and an unsupported term is never pruned.
"""

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from checker.ir.operators import Op
from checker.ir.relations import SATISFYING_SIGNS
from checker.ir.terms import Term
from checker.ir.traversal import walk_terms
from checker.symbolic.core.context import Context, MemoKey

_IS_FALSIFIED: MemoKey[Term, bool] = MemoKey()
_POINT_COUNT = 16
_TOLERANCE = 1e-7
_MAX_RANGE_LENGTH = 8
_MAX_EVALUATIONS = 2000
_EVALUATIONS_PER_STEP = 16
_FUNCTIONS: dict[str, Callable[..., float]] = {
    **{
        name: getattr(math, name)
        for name in ["exp", "log", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh", "erf", "erfc", "gamma", "floor"]
    },
    "abs": abs,
    "max": max,
    "min": min,
    "sign": lambda x: (x > 0) - (x < 0),
}
_CONSTANTS = {"pi": math.pi, "e": math.e, "true": 1.0, "false": 0.0}
_REDUCTIONS: dict[Op, Callable[[Iterable[float]], float]] = {
    **dict.fromkeys((Op.ADD, Op.SUM), sum),
    **dict.fromkeys((Op.MUL, Op.MATMUL, Op.HADAMARD, Op.PRODUCT), math.prod),
    **dict.fromkeys((Op.AND, Op.FORALL), all),
    Op.OR: any,
    Op.LARGEST: max,
    Op.SMALLEST: min,
}
_OPERATIONS: dict[Op, Callable[..., float]] = {
    **dict.fromkeys((Op.TRANSPOSE, Op.TRACE, Op.DET, Op.DIAG, Op.INDICATOR), float),
    Op.INVERSE: lambda x: 1 / x,
    Op.POW: math.pow,
    Op.NOT: operator.not_,
    Op.IDENTITY: lambda _: 1.0,
    Op.ENTRY: lambda x, *_: x,
}
_POSITIVE_FACTS = {"positive", "nonnegative", "density", "positive_definite", "positive_semidefinite"}
_SUPPORTED_FACTS = {*_POSITIVE_FACTS, "unit", "integer", "nonzero", "symmetric", "invertible", "full_rank"}


class _UnsupportedTermError(Exception):
    """No point can evaluate the term."""


class SamplePoint:
    """Values of all symbols, derived from `seed`. The symbols in `dimensions` are 1."""

    def __init__(self, seed: int, dimensions: frozenset[Term], ctx: Context) -> None:
        self.seed, self.dimensions, self.ctx = seed, dimensions, ctx
        self.values: dict[Any, float] = {}
        self.evaluation_count = 0

    def evaluate(self, node: Term) -> float:
        self.evaluation_count += 1
        op, args = node.op, node.args
        if op == Op.NUMBER:
            return float(node.value)
        if op == Op.SYMBOL:
            return self.values[node] if node in self.values else self._get_value(node, ())
        if op in (Op.MEMBER, Op.APPLY):
            return self._get_value(args[0], tuple(map(self.evaluate, args[1:])))
        if op in _REDUCTIONS:
            is_binder = op in (Op.SUM, Op.PRODUCT, Op.LARGEST, Op.SMALLEST, Op.FORALL)
            return _REDUCTIONS[op](self._evaluate_range(*args) if is_binder else map(self.evaluate, args))
        if function := _OPERATIONS.get(op) or _FUNCTIONS.get(node.function):
            return function(*map(self.evaluate, args))
        if op in SATISFYING_SIGNS:
            return _get_sum_sign([self.evaluate(args[0]), -self.evaluate(args[1])]) in SATISFYING_SIGNS[op]
        if op == Op.CONSTANT and node.label in _CONSTANTS:
            return _CONSTANTS[node.label]
        raise _UnsupportedTermError

    def _evaluate_range(self, body: Term, index: Term, low: Term, high: Term) -> list[float]:
        indices = range(math.ceil(self.evaluate(low)), math.floor(self.evaluate(high)) + 1)
        if len(indices) > _MAX_RANGE_LENGTH or self.evaluation_count > _MAX_EVALUATIONS:
            raise _UnsupportedTermError
        saved_value, results = self.values.get(index), []
        for value in indices:
            self.values[index] = value
            results.append(self.evaluate(body))
        self.values.pop(index, None)
        if saved_value is not None:
            self.values[index] = saved_value
        return results

    def _get_value(self, symbol: Term, indices: tuple[float, ...]) -> float:
        key = (symbol, indices) if indices else symbol
        if key not in self.values:
            value = self._draw_value(symbol, indices)
            if symbol.declaration.simplex:
                length = symbol.declaration.axes[-1]
                if symbol.declaration.simplex > 1 or length is None or "integer" in symbol.declaration.facts:
                    raise _UnsupportedTermError
                count = min(int(self.evaluate(length)), 100)
                value /= sum(self._draw_value(symbol, (*indices[:-1], k + 1)) for k in range(count))
            self.values[key] = value
        return self.values[key]

    def _draw_value(self, symbol: Term, indices: tuple[float, ...]) -> float:
        facts, bounds = set(symbol.declaration.facts), self.ctx.ranges.get(symbol) or symbol.declaration.bounds
        if not facts <= _SUPPORTED_FACTS:
            raise _UnsupportedTermError
        if symbol in self.dimensions:
            return 1.0
        quantile = (hash((symbol.stable_hash, self.seed, indices, self.seed)) % 1009 + 0.5) / 1009
        if "integer" in facts:
            low, high = map(self.evaluate, bounds) if bounds else (int("positive" in facts), 3)
            return float(low + int(quantile * (high - low + 1)))
        if symbol.declaration.bounds:
            raise _UnsupportedTermError
        if "unit" in facts:
            return quantile
        return math.exp(4 * quantile - 2) if facts & _POSITIVE_FACTS else 5 * quantile - 2.5


def _get_sum_sign(summands: Sequence[float]) -> int:
    total, tolerance = sum(summands), _TOLERANCE * sum(map(abs, summands)) + _TOLERANCE**2
    return (total > tolerance) - (total < -tolerance)


def generate_samples(
    terms: Sequence[Term],
    conditions: Sequence[Term],
    ctx: Context,
    point_count: int,
    is_selected: Callable[[list[float]], bool] = lambda _: True,
) -> Iterator[list[float]]:
    """Yield the values of `terms` at those of `point_count` points that satisfy `conditions` and `is_selected`."""
    sizes = {size for node in walk_terms(*terms, *conditions) for size in node.shape or ()}
    if any(size.op != Op.SYMBOL and (size.op != Op.NUMBER or size.value != 1) for size in sizes):
        return
    for seed in range(point_count):
        point = SamplePoint(seed, frozenset(sizes), ctx)
        try:
            values = [point.evaluate(term) for term in terms]
            is_accepted = is_selected(values) and all(map(point.evaluate, conditions))
        except _UnsupportedTermError:
            return
        except ArithmeticError, ValueError:
            is_accepted = False
        ctx.consume_steps(point.evaluation_count // _EVALUATIONS_PER_STEP)
        if is_accepted:
            yield values


def is_falsified(difference: Term, ctx: Context) -> bool:
    """Return whether `difference` appears to be negative at a point of `ctx`."""
    memo = ctx.get_memo(_IS_FALSIFIED)
    if difference not in memo:
        summands = difference.args if difference.op == Op.ADD else (difference,)
        samples = generate_samples(summands, ctx.conditions, ctx, _POINT_COUNT, lambda v: _get_sum_sign(v) < 0)
        memo[difference] = any(samples)
    return memo[difference]
