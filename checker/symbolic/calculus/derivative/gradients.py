"""Gradients and Jacobians, extracted from a differential that is linear in the step of a vector or a matrix."""

from checker.ir.build import ONE, add, mul, zeros_like
from checker.ir.operators import Op
from checker.ir.shapes import get_block_sizes, get_dimensions, is_one
from checker.ir.terms import Term, make_term
from checker.ir.traversal import replace_args, substitute
from checker.symbolic.calculus.derivative.evaluation_point import rename_bound_variables
from checker.symbolic.matrices.constructors import (
    entry,
    get_start_indices,
    identity,
    make_index,
    make_sum,
    multiply_without_identities,
    selector,
    trace,
    transpose,
    unit_vector,
)


def extract_gradient(differential: Term, step: Term, weight: Term = ONE) -> Term:
    """Return the matrix G with tr(G' step) = tr(weight' differential). `weight` has the shape of `differential`."""
    if differential is step:
        return weight
    if step not in differential.free_symbols:
        return zeros_like(step)
    args = differential.args
    match differential.op:
        case Op.ADD:
            return add(*(extract_gradient(part, step, weight) for part in args))
        case Op.MUL | Op.MATMUL:
            before, variable_factor, after = _split_at_step(differential, step)
            if variable_factor.shape is None:
                return extract_gradient(
                    variable_factor, step, trace(multiply_without_identities(transpose(mul(*before, *after)), weight))
                )
            if differential.op == Op.MUL:
                return extract_gradient(variable_factor, step, mul(*before, weight))
            return extract_gradient(
                variable_factor,
                step,
                multiply_without_identities(_transpose_product(before), weight, _transpose_product(after)),
            )
        case Op.TRACE:
            return extract_gradient(args[0], step, mul(weight, identity(get_dimensions(args[0])[0])))
        case Op.TRANSPOSE:
            return extract_gradient(args[0], step, transpose(weight))
        case Op.ENTRY | Op.SLICE:
            rows, columns = get_dimensions(args[0])
            ranges = args[1:] if differential.op == Op.SLICE else (args[1], ONE, args[2], ONE)
            padded_weight = multiply_without_identities(
                selector(rows, *ranges[:2]), weight, transpose(selector(columns, *ranges[2:]))
            )
            return extract_gradient(args[0], step, padded_weight)
        case Op.DIAG | Op.DIAGONAL:
            return extract_gradient(
                args[0], step, make_term(Op.DIAGONAL if differential.op == Op.DIAG else Op.DIAG, (weight,))
            )
        case Op.HADAMARD:
            before, variable_factor, after = _split_at_step(differential, step)
            return extract_gradient(variable_factor, step, make_term(Op.HADAMARD, (weight, *before, *after)))
        case Op.BLOCK:
            return add(
                *(
                    extract_gradient(part, step, block)
                    for part, block in zip(args, _partition_like(weight, differential), strict=True)
                )
            )
        case Op.SUM | Op.INTEGRAL | Op.EXPECT:
            differential = rename_bound_variables(differential, weight)
            return replace_args(
                differential, (extract_gradient(differential.args[0], step, weight), *differential.args[1:])
            )
        case Op.TABULATE:
            body, i, j, rows, columns = rename_bound_variables(differential, weight).args
            inner = extract_gradient(body, step, entry(weight, i, j))
            for variable, size in ((j, columns), (i, rows)):
                inner = substitute(inner, {variable: ONE}) if is_one(size) else make_sum(inner, variable, size)
            return inner
        case Op.PIECEWISE:
            return replace_args(
                differential,
                [part if position % 2 else extract_gradient(part, step, weight) for position, part in enumerate(args)],
            )
    return _tabulate_gradient(trace(multiply_without_identities(transpose(weight), differential)), step)


def _tabulate_gradient(differential: Term, step: Term) -> Term:
    rows, columns = get_dimensions(step)
    i = make_index(differential)
    j = make_index(i)
    body = substitute(differential, {step: mul(unit_vector(rows, i), transpose(unit_vector(columns, j)))})
    return make_term(Op.TABULATE, (body, i, j, rows, columns))


def extract_jacobian(differential: Term, step: Term, column: Term = ONE) -> Term:
    """Return the matrix J with J step = differential * column, where `step` and that product are columns."""
    value = multiply_without_identities(differential, column)
    if value.shape is None:
        return transpose(extract_gradient(value, step))
    if step not in differential.free_symbols:
        return make_term(Op.ZEROS, (value.shape[0], get_dimensions(step)[0]))
    if differential is step:
        return mul(column, identity(get_dimensions(step)[0]))
    args = differential.args
    match differential.op:
        case Op.ADD:
            return add(*(extract_jacobian(part, step, column) for part in args))
        case Op.MUL | Op.MATMUL:
            before, variable_factor, after = _split_at_step(differential, step)
            if variable_factor.shape is None:
                return mul(
                    multiply_without_identities(*before, *after, column),
                    transpose(extract_gradient(variable_factor, step)),
                )
            return multiply_without_identities(
                *before, extract_jacobian(variable_factor, step, _apply_factors(after, column))
            )
        case Op.TRANSPOSE if (transposed := transpose(args[0])) is not differential:
            return extract_jacobian(transposed, step, column)
        case Op.DIAG:
            return multiply_without_identities(make_term(Op.DIAG, (column,)), extract_jacobian(args[0], step))
        case Op.HADAMARD if column.shape is None:
            before, variable_factor, after = _split_at_step(differential, step)
            return multiply_without_identities(
                column, make_term(Op.DIAG, (*before, *after)), extract_jacobian(variable_factor, step)
            )
        case Op.SUM | Op.INTEGRAL | Op.EXPECT:
            differential = rename_bound_variables(differential, column)
            return replace_args(
                differential, (extract_jacobian(differential.args[0], step, column), *differential.args[1:])
            )
    i = make_index(value)
    row = transpose(extract_gradient(entry(value, i, ONE), step))
    return make_sum(mul(unit_vector(value.shape[0], i), row), i, value.shape[0])


def _split_at_step(product: Term, step: Term) -> tuple[tuple[Term, ...], Term, tuple[Term, ...]]:
    """Return the factors of `product` before the one that contains `step`, that factor, and those after it."""
    position = next(position for position, factor in enumerate(product.args) if step in factor.free_symbols)
    return product.args[:position], product.args[position], product.args[position + 1 :]


def _transpose_product(factors: tuple[Term, ...]) -> Term:
    return transpose(mul(*factors))


def _apply_factors(factors: tuple[Term, ...], column: Term) -> Term:
    for factor in reversed(factors):
        column = multiply_without_identities(factor, column)
    return column


def _partition_like(matrix: Term, like: Term) -> list[Term]:
    """Return the blocks of `matrix`, partitioned like the block matrix `like`."""
    heights, widths = get_block_sizes(like.args, like.block_width)
    rows, columns = get_dimensions(like)
    return [
        multiply_without_identities(transpose(selector(rows, top, height)), matrix, selector(columns, left, width))
        for top, height in zip(get_start_indices(heights), heights, strict=True)
        for left, width in zip(get_start_indices(widths), widths, strict=True)
    ]
