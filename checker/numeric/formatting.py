"""Formatting of values and points."""

from dataclasses import replace
from fractions import Fraction
from math import prod

from flint import arb, fmpq

from checker.ir import build
from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.ir.traversal import substitute, transform_term
from checker.numeric.evaluation import matrices
from checker.numeric.evaluation.conditions import count_agreeing_bits
from checker.numeric.evaluation.evaluator import Evaluator, LazyFamily
from checker.numeric.evaluation.values import Infinite, Value, get_magnitude, limit_denominator
from checker.numeric.sampling.space import SampleSpace
from checker.numeric.sampling.uninterpreted_functions import FunctionSampler

_DIGITS = 6
_MAX_DIGITS = 120
_MAX_MEMBERS = 64


def format_value(value: Value, digits: int = _DIGITS) -> str:
    if type(value) is Infinite:
        return {1: "infinite", -1: "minus infinite", 0: "divergent"}[value.sign]
    if matrices.is_matrix(value):
        rows = [[format_value(entry, digits) for entry in row] for row in matrices.get_rows(value)]
        return _format_list([row[0] if len(row) == 1 else _format_list(row) for row in rows])
    if type(value) is fmpq and (value.height_bits() < 14 or (value.q == 1 and value.height_bits() < 40)):
        return str(value)
    ball = arb(value)
    if ball.contains(0):
        return "0" if get_magnitude(ball) < -20 else f"within {format_value(ball.abs_upper(), 2)} of 0"
    digit_count = max(2, min(digits, ball.rel_accuracy_bits() * 3 // 10))
    mantissa, _, exponent = ball.mid().str(digit_count, radius=False).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + (
        exponent and f"e{exponent.lstrip('+')}"
    )


def _format_list(parts: list[str]) -> str:
    return f"[{', '.join(parts)}]"


def format_coordinate(value: Value) -> str:
    """Format `value`, exactly if it is a short fraction."""
    if matrices.is_matrix(value):
        rows = [[format_coordinate(entry) for entry in row] for row in matrices.get_rows(value)]
        return _format_list([row[0] if len(row) == 1 else _format_list(row) for row in rows])
    if type(value) is not fmpq:
        return format_value(value, 10)
    is_decimal = value.height_bits() > 13 and 10**400 % value.q == 0
    return format_value(value, 40) if is_decimal or value.height_bits() > 64 else str(value)


def format_sides(left: Value, right: Value) -> tuple[str, str]:
    """Format `left` and `right` with enough digits to show their difference."""
    digits = _DIGITS
    if Infinite not in (type(left), type(right)):
        pairs = zip(matrices.get_entries(left), matrices.get_entries(right), strict=True)
        shared_bits = [count_agreeing_bits(a, b) for a, b in pairs if not arb(a - b).contains(0)]
        digits = min(_MAX_DIGITS, max(_DIGITS, min(shared_bits, default=0) * 31 // 100 + 3))
    return format_value(left, digits), format_value(right, digits)


def format_assignments(space: SampleSpace, functions: list[FunctionSampler]) -> tuple[tuple[str, str], ...]:
    """Return (name, value) for the loaded point: sizes first, and only those members of a family that were read."""
    coefficients = {symbol for function in functions for symbol in function.coefficients}
    pairs: list[tuple[str, str]] = []
    for symbol in sorted(
        set(space.symbols) - coefficients,
        key=lambda s: (s not in space.sizes, s.declaration.name.lower(), s.declaration.name),
    ):
        pairs += format_symbol_value(space.evaluator, symbol, space.evaluator.get_cell(symbol).value)
    return (*pairs, *(_format_function(space.evaluator, function) for function in functions))


def format_symbol_value(evaluator: Evaluator, symbol: Term, value: Value) -> list[tuple[str, str]]:
    name = symbol.declaration.name
    if type(value) is not LazyFamily:
        return [(name, format_coordinate(value))]
    if not value:
        return []
    max_indices = [max(axis) for axis in zip(*value, strict=True)]
    lengths = [
        last if axis is None else max(last, evaluator.evaluate_integer(axis))
        for last, axis in zip(max_indices, symbol.declaration.axes, strict=True)
    ]
    if all(0 < i <= _MAX_MEMBERS for index in value for i in index) and len(value) == prod(lengths):
        return [(name, _format_family(value, (), lengths))]
    return [
        (f"{name}[{', '.join(map(str, index))}]", format_coordinate(value[index]))
        for index in sorted(value)[:_MAX_MEMBERS]
    ]


def _format_family(family: LazyFamily, index: tuple[int, ...], lengths: list[int]) -> str:
    if len(index) == len(lengths):
        return format_coordinate(family[index])
    return _format_list([_format_family(family, (*index, i + 1), lengths) for i in range(lengths[len(index)])])


def _format_function(evaluator: Evaluator, function: FunctionSampler) -> tuple[str, str]:
    """Return the signature of `function`, and its formula with the sampled coefficients substituted."""
    names = (
        ["t"] if len(function.example_arguments) == 1 else [f"t{i + 1}" for i in range(len(function.example_arguments))]
    )
    shapes = [
        argument.shape and tuple(map(evaluator.evaluate_integer, argument.shape))
        for argument in function.example_arguments
    ]
    arguments = [build.symbol(name, shape=shape) for name, shape in zip(names, shapes, strict=True)]  # type: ignore[arg-type]
    head = f"{function.function.declaration.name}({', '.join(names)})"
    values = {symbol.declaration.name: evaluator.get_cell(symbol).value for symbol in function.coefficients}
    if function.function.shape is not None:
        return head, "a matrix of smooth functions"
    formula = replace(function, coefficients=set()).build_formula(arguments)
    numbers = {
        symbol: _build_literal(values[symbol.declaration.name])
        for symbol in formula.free_symbols
        if symbol.declaration.name in values
    }
    return head, str(transform_term(substitute(formula, numbers), _fold_constants))


def _build_literal(value: Value) -> Term:
    rows = [[limit_denominator(entry, 10**6) for entry in row] for row in matrices.get_rows(value)]
    numbers = [[build.number(Fraction(int(x.p), int(x.q))) for x in row] for row in rows]
    if matrices.get_shape(value) == (1, 1):
        return numbers[0][0]
    return build.block(numbers) if any(map(any, rows)) else build.zeros_like(build.block(numbers))


def _fold_constants(node: Term) -> Term:
    if node.op == Op.POW and all(arg.op == Op.NUMBER for arg in node.args) and node.args[1].value in (2, 3):
        return build.number(node.args[0].value ** int(node.args[1].value))
    if node.op == Op.TRACE:
        factors = [part.args[0] if part.op == Op.TRANSPOSE else part for part in node.args[0].args]
        return build.ZERO if node.args[0].op == Op.MATMUL and any(part.op == Op.ZEROS for part in factors) else node
    if node.op == Op.CALL and node.function in ("sin", "tanh") and node.args[0] is build.ZERO:
        return build.ZERO
    if node.op not in (Op.ADD, Op.MUL) or node.shape is not None:
        return node
    numbers = [arg.value for arg in node.args if arg.op == Op.NUMBER]
    others = [arg for arg in node.args if arg.op != Op.NUMBER]
    if node.op == Op.ADD:
        return build.add(*others, build.number(sum(numbers)))
    return build.mul(build.number(prod(numbers)), *others) if prod(numbers) else build.ZERO
