"""Compilers for matrix operations."""

from collections.abc import Callable
from functools import partial, reduce
from math import prod
from operator import mul

from flint import fmpq, fmpq_mat

from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions, normalize_size
from checker.ir.terms import Term
from checker.numeric.errors import IndexRangeError
from checker.numeric.evaluation import matrices, spectra
from checker.numeric.evaluation.binders import count_iteration_steps
from checker.numeric.evaluation.evaluator import Code, Compiler, Evaluator
from checker.numeric.evaluation.values import (
    EXACT_BITS,
    ONE,
    ZERO,
    Value,
    is_integer,
    require_integer,
)

_SMALL_MATRIX = 16
_EIGENDECOMPOSITION_PRODUCTS = 40


def _compile_entry(evaluator: Evaluator, node: Term) -> Code:
    matrix = evaluator.compile_operand(node.args[0], node)
    row, column = (evaluator.compile_index(index, node) for index in node.args[1:])

    def evaluate_entry() -> Value:
        value, i, j = matrix(), row(), column()
        height, width = matrices.get_shape(value)
        if 0 < i <= height and 0 < j <= width:
            return matrices.get_entry(value, i - 1, j - 1)
        axis = int(0 < i <= height)
        index = node.args[1 + axis]
        raise evaluator.build_domain_error(
            index >= 1 if (i, j)[axis] < 1 else index <= get_dimensions(node.args[0])[axis], IndexRangeError
        )

    return evaluate_entry


def _compile_slice(evaluator: Evaluator, node: Term) -> Code:
    matrix, *spans = evaluator.compile_operands(node)

    def evaluate_slice() -> Value:
        value = matrix()
        top, height, left, width = (require_integer(span()) for span in spans)
        for axis, (first, length) in enumerate(((top, height), (left, width))):
            if first < 1 or first + length - 1 > matrices.get_shape(value)[axis]:
                start, span = node.args[1 + 2 * axis : 3 + 2 * axis]
                last = normalize_size(start + span - 1)
                raise evaluator.build_domain_error(
                    start >= 1 if first < 1 else last <= get_dimensions(node.args[0])[axis], IndexRangeError
                )
        return matrices.tabulate_matrix(
            height, width, lambda i, j: matrices.get_entry(value, top - 1 + i, left - 1 + j)
        )

    return evaluate_slice


def _compile_tabulate(evaluator: Evaluator, node: Term) -> Code:
    body, i, j, rows, columns = node.args
    code, cost = (
        evaluator.compile_operand(body, node),
        count_iteration_steps(evaluator, body, i) + count_iteration_steps(evaluator, body, j),
    )

    def evaluate_matrix() -> Value:
        with evaluator.bind_symbols(i, j) as (row, column):

            def evaluate_entry(r: int, c: int) -> Value:
                evaluator.consume_steps(cost)
                row.value, row.key, column.value, column.key = fmpq(r + 1), r + 1, fmpq(c + 1), c + 1
                return code()

            return matrices.tabulate_matrix(
                evaluator.evaluate_integer(rows), evaluator.evaluate_integer(columns), evaluate_entry
            )

    return evaluate_matrix


def _make_matrix_compiler(function: Callable[..., Value], is_elimination: bool) -> Compiler:
    """Return a compiler for `function`. If `is_elimination`, the cost is quartic, because rational entries grow."""

    def compile_operation(evaluator: Evaluator, node: Term) -> Code:
        parts = evaluator.compile_operands(node)
        is_kronecker = node.op == Op.KRON

        def apply_operation() -> Value:
            values = [part() for part in parts]
            for value in values:
                height, width = matrices.get_shape(value)
                if height * width > _SMALL_MATRIX:
                    evaluator.consume_steps(height**4 // 12 if is_elimination else height * width // 2)
            if is_kronecker:
                evaluator.consume_steps(
                    min(prod(prod(matrices.get_shape(value)) for value in values), matrices.MAX_ENTRIES)
                )
            return function(*values)

        return apply_operation

    return compile_operation


def compute_matrix_power(evaluator: Evaluator, matrix: Value, exponent: Value) -> Value:
    """Count the steps of repeated squaring, or of an eigendecomposition, before computing the power."""
    size = matrices.get_shape(matrix)[0]
    product_steps = 2 + size**3 // 4
    if not is_integer(exponent):
        evaluator.consume_steps(_EIGENDECOMPOSITION_PRODUCTS * product_steps)
        return spectra.compute_principal_power(matrix, exponent)
    count = abs(require_integer(exponent))
    evaluator.consume_steps(product_steps * min(count.bit_length(), 2048))
    if type(matrix) is fmpq_mat:
        result_bits = count * max((entry.height_bits() for entry in matrix.entries()), default=0)
        if result_bits <= EXACT_BITS:  # the result is exact, and the cost grows with the length of its entries
            evaluator.consume_steps(product_steps * int((result_bits / 64) ** 1.5))
    return matrices.raise_matrix(matrix, exponent)


def _compile_spectral(evaluator: Evaluator, node: Term) -> Code:
    operands, function = evaluator.compile_operands(node), spectra.OPERATIONS[node.op]

    def evaluate_spectral() -> Value:
        values = [operand() for operand in operands]
        evaluator.consume_steps(_EIGENDECOMPOSITION_PRODUCTS * (2 + max(matrices.get_shape(values[0])) ** 3 // 4))
        return function(*values)

    return evaluate_spectral


def _make_constant_compiler(entry: Callable[[int, int], Value]) -> Compiler:
    def compile_constant(evaluator: Evaluator, node: Term) -> Code:
        def fill_matrix() -> Value:
            height, width = evaluator.evaluate_integer(node.args[0]), evaluator.evaluate_integer(node.args[-1])
            evaluator.consume_steps(min(height * width, matrices.MAX_ENTRIES))
            return matrices.tabulate_matrix(height, width, entry)

        return fill_matrix

    return compile_constant


COMPILERS: dict[str, Compiler] = {
    Op.MATMUL: _make_matrix_compiler(lambda *factors: reduce(mul, factors), is_elimination=False),
    **dict.fromkeys(spectra.OPERATIONS, _compile_spectral),
    Op.ENTRY: _compile_entry,
    Op.SLICE: _compile_slice,
    Op.TABULATE: _compile_tabulate,
    Op.IDENTITY: _make_constant_compiler(lambda i, j: ONE if i == j else ZERO),
    Op.ZEROS: _make_constant_compiler(lambda i, j: ZERO),
    Op.ONES: _make_constant_compiler(lambda i, j: ONE),
    Op.BLOCK: lambda evaluator, node: _make_matrix_compiler(
        partial(matrices.join_blocks, node.block_width), is_elimination=False
    )(evaluator, node),
    **{
        name: _make_matrix_compiler(function, name in (Op.INVERSE, Op.DET))
        for name, function in matrices.OPERATIONS.items()
    },
}
