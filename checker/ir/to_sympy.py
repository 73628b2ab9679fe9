"""Conversion of terms to SymPy expressions. SymPy's constructors evaluate as usual; binders stay unevaluated."""

from collections.abc import Callable
from functools import reduce
from operator import add, mul
from typing import Any

import sympy

from checker.ir.build import ONE
from checker.ir.errors import UnsupportedError
from checker.ir.functions import FUNCTIONS
from checker.ir.operators import Op
from checker.ir.terms import Term

type SymbolConverter = Callable[[Term], Any]

_CONSTANTS = {
    "pi": sympy.pi, "e": sympy.E, "euler_gamma": sympy.EulerGamma, "catalan": sympy.Catalan, "oo": sympy.oo,
    "imaginary_unit": sympy.I, "true": sympy.true, "false": sympy.false,
}  # fmt: skip
_ASSUMPTIONS = ("integer", "even", "odd", "positive", "nonnegative", "negative", "nonpositive", "nonzero")
_CONSTRUCTORS: dict[Op, Callable[..., Any]] = {
    Op.ADD: lambda *summands: reduce(add, summands),
    Op.NEG: lambda a: -a,
    Op.DIV: lambda a, b: a / b,
    Op.POW: lambda a, b: a**b,
    Op.MEMBER: lambda family, *indices: family[indices],
    Op.APPLY: lambda function, *arguments: function(*arguments),
    Op.INDICATOR: lambda condition: sympy.Piecewise((1, condition), (0, True)),
    Op.PIECEWISE: lambda *parts: sympy.Piecewise(*zip(parts[::2], parts[1::2], strict=True)),
    Op.SUM: lambda body, *limits: sympy.Sum(body, limits),
    Op.PRODUCT: lambda body, *limits: sympy.Product(body, limits),
    Op.INTEGRAL: lambda body, *limits: sympy.Integral(body, limits),
    Op.ANTIDERIVATIVE: sympy.Integral,
    Op.DERIVATIVE: sympy.Derivative,
    Op.AT: sympy.Subs,
    Op.TRANSPOSE: lambda matrix: matrix.T,
    Op.INVERSE: lambda matrix: matrix**-1,
    Op.TRACE: lambda matrix: sympy.Trace(matrix) if matrix.is_Matrix else matrix,
    Op.DET: sympy.Determinant,
    Op.DIAG: sympy.DiagMatrix,
    Op.DIAGONAL: sympy.DiagonalOf,
    Op.ENTRY: lambda matrix, row, column: matrix[row - 1, column - 1],
    Op.IDENTITY: sympy.Identity,
    Op.ZEROS: sympy.ZeroMatrix,
    Op.ONES: sympy.OneMatrix,
    Op.KRON: sympy.KroneckerProduct,
    Op.HADAMARD: sympy.HadamardProduct,
    Op.EQ: sympy.Eq,
    Op.NE: sympy.Ne,
    Op.LT: sympy.Lt,
    Op.LE: sympy.Le,
    Op.GT: sympy.Gt,
    Op.GE: sympy.Ge,
    Op.AND: sympy.And,
    Op.OR: sympy.Or,
    Op.NOT: sympy.Not,
}


def create_symbol(symbol: Term, **assumptions: bool) -> Any:
    """Return a real SymPy symbol, matrix, family or function with the name and the signs of `symbol`."""
    declared = symbol.declaration
    name = declared.name + "'" * declared.level
    if declared.shape is not None:
        if declared.axes or declared.arity:
            raise UnsupportedError(f"SymPy has no counterpart of {name}, a family or a function of matrices")
        return sympy.MatrixSymbol(name, *(to_sympy(size) for size in declared.shape))
    assumptions |= {"real": True} | {fact: True for fact in _ASSUMPTIONS if fact in declared.facts}
    if declared.arity:
        return sympy.Function(name, **assumptions)
    return (sympy.IndexedBase if declared.axes else sympy.Symbol)(name, **assumptions)


def to_sympy(root: Term, convert_symbol: SymbolConverter = create_symbol) -> Any:
    """Convert `root`. Raise `UnsupportedError` for an operation that SymPy lacks."""
    if root.op == Op.SYMBOL:
        return convert_symbol(root)
    if root.op in (Op.NUMBER, Op.INEXACT):
        return sympy.Rational(root.value.numerator, root.value.denominator)
    if root.expansion is not None:
        return to_sympy(root.expansion, convert_symbol)
    args = [to_sympy(arg, convert_symbol) for arg in root.args]
    match root.op:
        case Op.CONSTANT if root.label in _CONSTANTS:
            return _CONSTANTS[root.label]
        case Op.MUL | Op.MATMUL:
            return _multiply_factors(args)
        case Op.CALL if root.shape is None:
            return _convert_call(root, args)
        case Op.LIMIT:
            return sympy.Limit(*args, dir=root.label)
        case Op.BLOCK:
            rows = [args[start : start + root.block_width] for start in range(0, len(args), root.block_width)]
            if not any(arg.is_Matrix for arg in args):
                return sympy.ImmutableMatrix(rows)
            return sympy.BlockMatrix([[a if a.is_Matrix else sympy.ImmutableMatrix([a]) for a in row] for row in rows])
        case Op.TABULATE:
            body, i, j, row_count, column_count = args
            if row_count.is_Integer and column_count.is_Integer:
                return sympy.ImmutableMatrix(row_count, column_count, lambda r, c: body.subs({i: r + 1, j: c + 1}))
            return sympy.FunctionMatrix(row_count, column_count, sympy.Lambda((i, j), body.subs({i: i + 1, j: j + 1})))
        case op if op in _CONSTRUCTORS:
            return _CONSTRUCTORS[op](*args)
    raise UnsupportedError(f"SymPy has no counterpart of {root}")


def _multiply_factors(factors: list[Any]) -> Any:
    """Multiply `factors`. From the left, matrices whose product is 1 by 1 become its trace, a scalar."""
    scalars: list[Any] = []
    matrices: list[Any] = []
    for factor in factors:
        (matrices if factor.is_Matrix else scalars).append(factor)
        if matrices and (matrices[0].rows, matrices[-1].cols) == (1, 1):
            product = reduce(mul, matrices)
            scalars.append(product[0, 0] if isinstance(product, sympy.MatrixBase) else sympy.Trace(product))
            matrices = []
    return reduce(mul, matrices, sympy.Mul(*scalars))


def _convert_call(node: Term, args: list[Any]) -> Any:
    name = node.function
    if name.startswith("hyp"):
        return sympy.hyper(args[:-2], args[-2:-1], args[-1])
    if name == "betainc":
        return sympy.betainc(args[0], args[1], 0, args[2])
    if name == "zeta" and node.args[1] is ONE:
        return sympy.zeta(args[0])
    class_name = (FUNCTIONS[name].sympy_name if name in FUNCTIONS else None) or name
    if not hasattr(sympy, class_name):
        raise UnsupportedError(f"SymPy has no function {name}")
    return getattr(sympy, class_name)(*args)
