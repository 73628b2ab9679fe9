"""Derivatives: exact by dual numbers, or by finite differences where an operation has no rule for duals."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import prod

from flint import arb, ctx, fmpq

from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.ir.traversal import get_base_symbol
from checker.numeric.errors import DualUnsupportedError, PrecisionError, UndefinedError, UnreliableEstimateError
from checker.numeric.evaluation import matrices
from checker.numeric.evaluation.evaluator import Code, Evaluator, LazyFamily
from checker.numeric.evaluation.values import (
    EXACT_BITS,
    ONE,
    ZERO,
    Dual,
    Infinite,
    Value,
    add_error,
    get_magnitude,
    get_midpoint,
    get_primal,
    round_to_bits,
    split_dual,
)

_MAX_ORDER = 12
_Line = Callable[[Value], Value]  # the body as a function of an offset of the variable


def compile_derivative(evaluator: Evaluator, node: Term) -> Code:
    body, variable = node.args
    symbol = get_base_symbol(variable)
    evaluator.varied.add(symbol)
    function, position = evaluator.compile_function(body, symbol), evaluator.compile_term(variable)
    use_duals = True

    def differentiate_along(entry_index: tuple[int, int] | None) -> Value:
        nonlocal use_duals
        current = position()
        if use_duals:
            try:
                return _differentiate_by_duals(evaluator, _restrict_to_line(evaluator, function, variable, entry_index))
            except DualUnsupportedError:
                use_duals = False
        with _use_midpoints(evaluator, node) as input_radius:
            line = _restrict_to_line(evaluator, function, variable, entry_index)
            return _differentiate_by_differences(
                evaluator,
                line,
                current if entry_index is None else matrices.get_entry(current, *entry_index),
                input_radius,
            )

    def evaluate_derivative() -> Value:
        if variable.shape is None:
            return differentiate_along(None)
        height, width = matrices.get_shape(position())
        if body.shape is None:
            return matrices.tabulate_matrix(height, width, lambda i, j: differentiate_along((i, j)))
        columns = [matrices.get_entries(differentiate_along((i, 0))) for i in range(height)]
        jacobian = matrices.tabulate_matrix(len(columns[0]), height, lambda i, j: columns[j][i])
        is_column = body.shape[1].op == Op.NUMBER and body.shape[1].value == 1
        return jacobian if is_column else matrices.transpose_matrix(jacobian)

    return evaluate_derivative


def _restrict_to_line(evaluator: Evaluator, function: _Line, variable: Term, position: tuple[int, int] | None) -> _Line:
    if variable.op == Op.ENTRY:
        position = evaluator.evaluate_integer(variable.args[1]) - 1, evaluator.evaluate_integer(variable.args[2]) - 1
        variable = variable.args[0]
    start, base_value = evaluator.compile_term(variable)(), evaluator.get_cell(get_base_symbol(variable)).value
    index = tuple(map(evaluator.evaluate_integer, variable.args[1:]))
    evaluator.consume_steps(prod(matrices.get_shape(start)) * 2)
    unit = position and matrices.tabulate_matrix(
        *matrices.get_shape(start), lambda i, j: ONE if (i, j) == position else ZERO
    )

    def evaluate_at_offset(step: Value) -> Value:
        moved = start + (step if position is None else matrices.scale_matrix(step, unit))
        if variable.op == Op.SYMBOL:
            return function(moved)
        family = LazyFamily(base_value.__getitem__)
        family.update(base_value)
        family[index] = moved
        return function(family)

    return evaluate_at_offset


def _differentiate_by_duals(evaluator: Evaluator, line: _Line) -> Value:
    """Return the derivative of `line` at 0."""
    if evaluator.tag >= _MAX_ORDER:
        raise UnreliableEstimateError(
            f"a derivative of order above {_MAX_ORDER} is not evaluated; check the first few orders"
        )
    weight = evaluator.step_weight
    evaluator.tag += 1
    evaluator.step_weight *= 2 + (evaluator.tag > 1)
    try:
        value, slope = split_dual(line(Dual(evaluator.tag, ZERO, ONE)), evaluator.tag)
    finally:
        evaluator.tag -= 1
        evaluator.step_weight = weight
    if type(value) is Infinite:
        raise UndefinedError
    if slope is None and matrices.is_matrix(value):
        return matrices.tabulate_matrix(*matrices.get_shape(value), lambda i, j: ZERO)
    return ZERO if slope is None else slope


@contextmanager
def _use_midpoints(evaluator: Evaluator, node: Term) -> Iterator[Value]:
    """Bind each inexact symbol of `node` to its midpoint, and yield the largest relative radius.

    Finite differences would otherwise divide that radius by the step.
    """
    inexact_symbols = [
        symbol for symbol in node.free_symbols if evaluator.is_coarse and type(evaluator.get_cell(symbol).value) is arb
    ]
    with evaluator.bind_symbols(*inexact_symbols) as cells:
        input_radius = max(
            (cell.value.rad() / cell.value.abs_upper() for cell in cells), key=get_midpoint, default=ZERO
        )
        for cell in cells:
            cell.set_value(round_to_bits(cell.value, ctx.prec))
        yield input_radius


def _differentiate_by_differences(evaluator: Evaluator, line: _Line, current: Value, input_radius: Value) -> Value:
    evaluator.is_estimated = True
    bits = evaluator.target_bits * 3 // 8 + 4
    center = get_primal(current)
    magnitude = min(0, get_magnitude(center)) if center != 0 and not arb(center).contains(0) else 0
    if magnitude < -EXACT_BITS:
        raise PrecisionError
    step = fmpq(2) ** (magnitude - bits)
    with evaluator.use_precision(ctx.prec + bits, evaluator.target_bits * 3 // 4 + bits + 4):
        samples = [line(step * k) for k in (-2, -1, 0, 1, 2)]
        stencils = zip(*map(matrices.get_entries, samples), strict=True)
        slopes = [_compute_central_difference(step, input_radius, *stencil) for stencil in stencils]
    return (
        matrices.build_matrix(*matrices.get_shape(samples[0]), slopes) if matrices.is_matrix(samples[0]) else slopes[0]
    )


def _compute_central_difference(step: fmpq, input_radius: Value, *values: Value) -> Value:
    """Apply the five-point stencil to `values`. The third and fourth differences bound the error, also at a
    breakpoint.
    """
    if Dual in map(type, values):
        raise DualUnsupportedError
    if Infinite in map(type, values):
        raise UndefinedError
    a, b, c, d, e = values
    third, fourth = e - 2 * d + 2 * b - a, e - 4 * d + 6 * c - 4 * b + a
    slope = (8 * (d - b) - (e - a)) / (12 * step)
    return add_error(
        slope,
        (abs(third) + abs(fourth)) / step + 64 * input_radius * (abs(slope) + abs(c) + abs(b - 2 * c + d) / step**2),
    )
