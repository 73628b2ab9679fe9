"""The shape of each operation's value, or why its operands do not fit.

A scalar has the shape None, and a 1-by-1 product is a scalar. Sizes in a shape are canonical, so that `is`
compares them: N + M and M + N are one term.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from typing import Any

from checker.ir import terms
from checker.ir.errors import UnsupportedReason
from checker.ir.operators import Op
from checker.ir.polynomials import Polynomial, add_polynomials, multiply_polynomials, negate_polynomial
lazy from checker.ir.terms import Term

type Shape = tuple[Term, Term] | None


class ShapeError(Exception):
    pass


def normalize_size(size: Term) -> Term:
    """Return `size` as an expanded polynomial with its terms in a fixed order."""
    if size.op in (Op.SYMBOL, Op.NUMBER):
        return size
    summands = []
    products = {
        tuple(atom for atom, n in monomial for _ in range(n)): c for monomial, c in _expand_polynomial(size).items()
    }
    for factors, coefficient in sorted(products.items(), key=lambda item: [f.stable_hash for f in item[0]]):
        parts = factors if coefficient == 1 and factors else (terms.term(coefficient), *factors)
        summands.append(parts[0] if len(parts) == 1 else terms.make_term(Op.MUL, parts))
    return terms.make_term(Op.ADD, tuple(summands)) if len(summands) > 1 else summands[0] if summands else terms.term(0)


def _expand_polynomial(size: Term) -> Polynomial:
    if size.expansion is not None:
        return _expand_polynomial(size.expansion)
    match size.op:
        case Op.NUMBER:
            return {(): size.value} if size.value else {}
        case Op.NEG:
            return negate_polynomial(_expand_polynomial(size.args[0]))
        case Op.POW if size.args[1] is terms.term(2):
            return multiply_polynomials(base := _expand_polynomial(size.args[0]), base)
        case Op.ADD:
            return add_polynomials(map(_expand_polynomial, size.args))
        case Op.MUL:
            return reduce(multiply_polynomials, map(_expand_polynomial, size.args), {(): Fraction(1)})
    return {((size, 1),): Fraction(1)}


def make_shape(rows: Term, columns: Term) -> Shape:
    rows, columns = normalize_size(rows), normalize_size(columns)
    return None if is_one(rows) and is_one(columns) else (rows, columns)


def get_dimensions(node: Term) -> tuple[Term, Term]:
    """Return the row and column counts of `node`. A scalar is 1 by 1."""
    return node.shape or (terms.term(1), terms.term(1))


def is_one(size: Term) -> bool:
    return size.op == Op.NUMBER and size.value == 1


def is_literal_zero(node: Term) -> bool:
    """Whether `node` is a literal 0, which matches any shape in a sum, an equation or a block."""
    if node.op == Op.ERRATUM:
        return is_literal_zero(node.args[1])
    if node.op == Op.NEG:
        return is_literal_zero(node.args[0])
    return node.op == Op.NUMBER and not node.value


def get_block_sizes(args: tuple[Term, ...], width: int) -> tuple[list[Term], list[Term]]:
    """Return the height of each row and the width of each column of the blocks `args`, which has `width` per row."""

    def get_common_size(blocks: Iterable[Term], axis: int) -> Term:
        sized = [block for block in blocks if not is_literal_zero(block)]
        for block in sized:
            if get_dimensions(block)[axis] is not get_dimensions(sized[0])[axis]:
                raise ShapeError(
                    f"the blocks {_describe_operand(sized[0])} and {_describe_operand(block)} do not line up"
                )
        return get_dimensions(sized[0])[axis] if sized else terms.term(1)

    heights = [get_common_size(args[start : start + width], 0) for start in range(0, len(args), width)]
    return heights, [get_common_size(args[column::width], 1) for column in range(width)]


def infer_shape(op: Op, args: tuple[Term, ...], payload: Any) -> tuple[Shape, str | None]:
    if op == Op.UNREAD:
        return None, UnsupportedReason(payload)
    try:
        return _infer_operation_shape(op, args, payload), None
    except ShapeError as error:
        return None, str(error)


def _infer_operation_shape(op: Op, args: tuple[Term, ...], payload: Any) -> Shape:
    if op == Op.SYMBOL:
        shape: Shape = payload.shape
        return shape
    if op not in (Op.MEMBER, Op.APPLY, Op.RULE, Op.AT, Op.EXPECT, Op.OPTIMUM, Op.VARIABLES, Op.ASSIGNMENT):
        for arg in args:
            if arg.op == Op.SYMBOL and (arg.declaration.axes or arg.declaration.arity):
                raise ShapeError(f"`{arg}` needs its {'index' if arg.declaration.axes else 'argument'}")
    match op:
        case Op.ADD:
            return _require_same_shape(args, "add")
        case Op.MUL:
            return _infer_product_shape(args)
        case Op.MATMUL:
            return _infer_matrix_product_shape(args)
        case Op.MEMBER | Op.APPLY:
            _require_scalars(args[1:] if op == Op.MEMBER else (), "an index")
            return args[0].shape
        case Op.NEG | Op.SUM | Op.INTEGRAL | Op.ANTIDERIVATIVE | Op.LIMIT | Op.EXPECT | Op.RULE:
            return args[0].shape
        case Op.AT:
            _require_same_shape(args[1:], "substitute")
            return args[0].shape
        case Op.DIV:
            _require_scalars(args[1:], "a divisor")
            return args[0].shape
        case Op.POW | Op.INVERSE:
            _require_scalars(args[1:], "an exponent")
            return _require_square(args[0], op)
        case Op.TRACE | Op.DET:
            _require_square(args[0], op)
        case Op.MATRIX_EXP | Op.MATRIX_LOG | Op.CHOLESKY:
            return _require_square(args[0], op)
        case Op.EIGENVALUE | Op.SINGULAR_VALUE:
            _require_scalars(args[1:], "an index")
            if op == Op.EIGENVALUE:
                _require_square(args[0], op)
        case Op.TRANSPOSE | Op.PSEUDO_INVERSE:
            return args[0].shape and args[0].shape[::-1]
        case Op.CALL:
            return _require_same_shape([arg for arg in args if arg.shape], f"apply {payload} to")
        case Op.HADAMARD:
            return _require_same_shape(args, "multiply entry by entry")
        case Op.PIECEWISE:
            return _require_same_shape(args[::2], "choose between")
        case Op.DERIVATIVE:
            return _infer_derivative_shape(*args)
        case Op.IDENTITY:
            return make_shape(args[0], args[0])
        case Op.ZEROS | Op.ONES:
            return make_shape(*args)
        case Op.TABULATE:
            _require_scalars(args[:1], "an entry")
            return make_shape(*args[3:])
        case Op.SLICE:
            return make_shape(args[2], args[4])
        case Op.BLOCK:
            heights, widths = get_block_sizes(args, payload)
            return make_shape(terms.make_term(Op.ADD, tuple(heights)), terms.make_term(Op.ADD, tuple(widths)))
        case Op.KRON:
            (a, b), (c, d) = get_dimensions(args[0]), get_dimensions(args[1])
            return make_shape(a * c, b * d)
        case Op.VEC:
            rows, columns = get_dimensions(args[0])
            return make_shape(rows * columns, terms.term(1))
        case Op.DIAG:
            rows, columns = get_dimensions(args[0])
            if not is_one(columns):
                raise ShapeError(f"diag takes a column, not {_describe_operand(args[0])}")
            return make_shape(rows, rows)
        case Op.DIAGONAL:
            _require_square(args[0], op)
            return make_shape(get_dimensions(args[0])[0], terms.term(1))
        case Op.EQ | Op.NE | Op.PROPORTIONAL | Op.OFFSET:
            _require_same_shape(args[:2], "compare")
        case Op.LT | Op.LE | Op.GT | Op.GE:
            _require_same_shape([arg for arg in args if arg.shape], "compare")
        case Op.PRODUCT | Op.LARGEST | Op.SMALLEST | Op.OPTIMUM:
            _require_scalars(args[:1], "the objective" if op == Op.OPTIMUM else f"the term of this {op}")
            if op == Op.OPTIMUM:
                _infer_operation_shape(Op.ASSIGNMENT, args[1:], None)
        case Op.ASSIGNMENT:
            for variable, value in zip(args[::2], args[1::2], strict=True):
                _require_same_shape((variable, value), "equate")
    return None


def _describe_operand(node: Term) -> str:
    return f"`{node}` ({'a scalar' if node.shape is None else '{} by {}'.format(*node.shape)})"


def _require_scalars(args: Iterable[Term], role: str) -> None:
    for arg in args:
        if arg.shape is not None:
            raise ShapeError(f"{role} must be a scalar, not {_describe_operand(arg)}")


def _require_square(node: Term, op: Op) -> Shape:
    if node.shape is not None and node.shape[0] is not node.shape[1]:
        raise ShapeError(f"the {'power' if op == Op.POW else op} needs a square matrix, not {_describe_operand(node)}")
    return node.shape


def _require_same_shape(args: Iterable[Term], verb: str) -> Shape:
    first = None
    for arg in args:
        if arg.shape is None and (is_literal_zero(arg) or arg.op == Op.ORDER):
            continue
        if first is None:
            first = arg
        elif arg.shape != first.shape:
            raise ShapeError(f"cannot {verb} {_describe_operand(first)} and {_describe_operand(arg)}")
    return None if first is None else first.shape


def _infer_product_shape(args: tuple[Term, ...]) -> Shape:
    """Return the shape of the product of `args`. From the left, matrices whose product is 1 by 1 count as a scalar."""
    matrix_factors: list[Term] = []
    shape = None
    for arg in args:
        if arg.shape is not None:
            matrix_factors.append(arg)
            rows, columns = (
                _infer_matrix_product_shape((matrix_factors[0], arg), inner=matrix_factors[-2])
                if len(matrix_factors) > 1
                else arg.shape
            )
            shape = None if is_one(rows) and is_one(columns) else (rows, columns)
            matrix_factors = [] if shape is None else matrix_factors
    return shape


def _infer_matrix_product_shape(args: tuple[Term, ...], inner: Term | None = None) -> tuple[Term, Term]:
    for left, right in zip(args, args[1:], strict=False) if inner is None else [(inner, args[1])]:
        if get_dimensions(left)[1] is not get_dimensions(right)[0]:
            raise ShapeError(f"cannot multiply {_describe_operand(left)} by {_describe_operand(right)}")
    return get_dimensions(args[0])[0], get_dimensions(args[-1])[1]


def _infer_derivative_shape(body: Term, variable: Term) -> Shape:
    target = variable.args[0] if variable.op == Op.ENTRY else variable
    if target.op not in (Op.SYMBOL, Op.MEMBER, Op.ERRATUM, Op.NOTATION):
        raise ShapeError(f"a derivative is taken by a symbol or an entry of one, not by `{variable}`")
    if body.shape is None or variable.shape is None:
        return body.shape or variable.shape
    if is_one(variable.shape[1]) and is_one(body.shape[1]):
        return body.shape[0], variable.shape[0]
    if is_one(variable.shape[1]) and is_one(body.shape[0]):
        return variable.shape[0], body.shape[1]
    raise ShapeError(
        f"the derivative of {_describe_operand(body)} by {_describe_operand(variable)} is not a matrix; "
        "take it by an entry"
    )
