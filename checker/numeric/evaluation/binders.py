"""Compilers for sums, integrals and the other operations that bind a variable."""

from collections.abc import Callable
from operator import add, mul

from flint import ctx, fmpq

from checker.ir import build
from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.ir.traversal import collect_symbols
from checker.numeric.analysis import cubature, integrals, limits, series
from checker.numeric.errors import DualUnsupportedError, StepLimitError, UndefinedError
from checker.numeric.evaluation.evaluator import POINT, Code, Compiler, Evaluator, LazyFamily, iterate_index
from checker.numeric.evaluation.functions import compute_max, compute_min
from checker.numeric.evaluation.values import (
    ONE,
    Dual,
    Infinite,
    Value,
    count_fraction_steps,
    limit_length,
    require_integer,
)

MAX_TERMS = 1_000_000
_CACHE_SIZE = 64
_CHECK_INTERVAL = 16  # terms between two checks of the length of a running total

_FOLDS: dict[str, Callable[[Value, Value], Value]] = {
    Op.SUM: add,
    Op.PRODUCT: mul,
    Op.LARGEST: compute_max,
    Op.SMALLEST: compute_min,
    Op.FORALL: lambda a, b: a and b,
}


def _compile_range_binder(evaluator: Evaluator, node: Term) -> Code:
    body, index, first, last = node.args
    term, low, high = (
        evaluator.compile_operand(body, index),
        evaluator.compile_term(first),
        evaluator.compile_term(last),
    )
    cell, cost, combine = evaluator.get_cell(index), count_iteration_steps(evaluator, body, index), _FOLDS[node.op]

    def fold_range() -> Value:
        start, end = low(), high()
        if type(start) is Infinite or type(end) is Infinite:
            return evaluator.memoize_analysis(
                ("series", node), lambda: _make_estimate_compiler(series.evaluate_series)(evaluator, node)
            )()
        start, end = require_integer(start), require_integer(end)
        if end < start:
            return _evaluate_empty_range(evaluator, node)
        if end - start > MAX_TERMS:
            raise StepLimitError(f"a {node.op} has more than {MAX_TERMS:,} terms; give it a symbolic length")
        evaluator.consume_steps((end - start + 1) * cost)
        before = cell.value, cell.key
        try:
            total = None
            for i in iterate_index(cell, start, end):
                value = term()
                total = value if total is None else combine(total, value)
                if (i - start) % _CHECK_INTERVAL == _CHECK_INTERVAL - 1:
                    # Each operation needs a gcd, whose cost grows with the lengths of both operands.
                    evaluator.consume_steps(_CHECK_INTERVAL * count_fraction_steps(total, value))
                    total = limit_length(total)
            return total
        finally:
            cell.value, cell.key = before

    return fold_range


def count_iteration_steps(evaluator: Evaluator, body: Term, index: Term) -> int:
    """Return the steps of `body` per value of `index`. Subterms free of `index` are cached; inner sums count their
    own.
    """
    seen, pending = set(), [body]
    while pending:
        node = pending.pop()
        if node not in seen:
            seen.add(node)
            if index in node.free_symbols and node.op not in _FOLDS:
                pending += node.args
    return 2 + sum(4 if node.shape else 1 for node in seen)


def _evaluate_empty_range(evaluator: Evaluator, node: Term) -> Value:
    if node.op in (Op.LARGEST, Op.SMALLEST):
        raise UndefinedError
    return (
        evaluator.evaluate_term(build.zeros_like(node)) if node.op == Op.SUM else ONE if node.op == Op.PRODUCT else True
    )


def _make_estimate_compiler(method: Callable[[Evaluator, Term], Value]) -> Compiler:
    def compile_estimate(evaluator: Evaluator, node: Term) -> Code:
        # The parameters of an integral are often the same at consecutive points.
        symbols, cache = collect_symbols(node), dict[tuple[int, ...], Value]()

        def estimate_value() -> Value:
            if evaluator.tag and any(_is_dual(evaluator.get_cell(symbol).value) for symbol in node.free_symbols):
                raise DualUnsupportedError
            evaluator.is_estimated = True
            values = [evaluator.get_cell(symbol).value for symbol in symbols]
            if not all(type(value) is fmpq for value in values):
                return method(evaluator, node)
            key = (
                ctx.prec,
                evaluator.target_bits,
                *[part for value in values for part in (int(value.p), int(value.q))],
            )
            if key not in cache:
                if len(cache) > _CACHE_SIZE:
                    cache.clear()
                cache[key] = method(evaluator, node)
            return cache[key]

        return estimate_value

    return compile_estimate


def _is_dual(value: Value) -> bool:
    return type(value) is Dual or (type(value) is LazyFamily and any(type(member) is Dual for member in value.values()))


def _compile_at(evaluator: Evaluator, node: Term) -> Code:
    body, value = evaluator.compile_function(*node.args[:2]), evaluator.compile_operand(node.args[2], node)
    return lambda: body(value())


def _compile_rule(evaluator: Evaluator, node: Term) -> Code:
    """Compile a `RULE`. Members are evaluated lazily, with the symbol values captured when the rule was evaluated."""
    body, outer = evaluator.compile_term(node.args[0]), tuple(node.free_symbols)

    def build_table() -> LazyFamily:
        values = [evaluator.get_cell(symbol).value for symbol in outer]
        if any(map(_is_dual, values)) and any(
            part.op in (Op.INTEGRAL, Op.EXPECT, Op.LIMIT) for part in evaluator.nodes
        ):
            raise DualUnsupportedError

        def evaluate_member(index: tuple[Value, ...]) -> Value:
            evaluator.consume_steps(evaluator.estimate_steps(node))
            with evaluator.bind_symbols(POINT, *outer, *node.args[1:]) as cells:
                for cell, value in zip(cells, (None, *values, *index), strict=True):
                    cell.set_value(fmpq(value) if type(value) is int else value)
                return body()

        return LazyFamily(evaluate_member)

    return build_table


COMPILERS: dict[str, Compiler] = {
    **dict.fromkeys(_FOLDS, _compile_range_binder),
    Op.INTEGRAL: _make_estimate_compiler(integrals.evaluate_integral),
    Op.EXPECT: _make_estimate_compiler(cubature.evaluate_expectation),
    Op.LIMIT: _make_estimate_compiler(limits.evaluate_limit),
    Op.AT: _compile_at,
    Op.RULE: _compile_rule,
}
