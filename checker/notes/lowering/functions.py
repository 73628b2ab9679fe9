"""Calls of known functions, norms and powers. What the engine cannot express is an error, never something else."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from checker.ir import build
from checker.ir.complex_values import COMPLEX_FUNCTIONS
from checker.ir.functions import FUNCTIONS
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.ir.traversal import make_fresh_variable
from checker.language import distributions, operators, spectra
from checker.language.notation import notation
from checker.notes.lowering.names import format_node
from checker.notes.lowering.records import LoweringCode, LoweringError
from checker.notes.syntax.tree import INFINITY, NONE, ONE, TWO, Node, get_letter

_INDEX = build.symbol("j", "integer")
# On a square matrix these are defined by their power series or their spectrum, and not entry by entry.
_MATRIX_FUNCTIONS: dict[str, Callable[[Term], Term] | None] = {
    "exp": spectra.expm,
    "log": spectra.logm,
    "sqrt": spectra.sqrtm,
    **dict.fromkeys(("sin", "cos", "tan", "sinh", "cosh")),
}
# By the letter of the function and of its subscript.
SPECTRAL_FUNCTIONS: dict[tuple[str, ...], Callable[[Term], Term]] = {
    ("rank",): spectra.rank,
    ("\\lambda", "max"): spectra.max_eigenvalue,
    ("\\lambda", "min"): spectra.min_eigenvalue,
    ("\\sigma", "max"): lambda matrix: spectra.singular_value(matrix, 1),
}
_MATRIX_NORMS: dict[str, Term | str] = {"1": build.ONE, "2": build.TWO, "op": build.TWO, "oo": build.OO, "*": "nuc"}


def _expand_multidigamma(size: Term, a: Term) -> Term:
    j = make_fresh_variable(_INDEX, size, a)
    return j.sum(operators.digamma(a + (1 - j) / 2), 1, size)


def _sum_entries(vector: Term) -> Term:
    return operators.reduce_entries(Op.SUM, lambda entry: entry, _as_column(vector))


def _as_column(vector: Term) -> Term:
    return vector.T if vector.shape and vector.shape[0] is build.ONE else vector


def is_vector(value: Term) -> bool:
    return value.shape is not None and build.ONE in value.shape


def is_square(value: Term) -> bool:
    return value.shape is not None and value.shape[0] is value.shape[1]


def map_entries(function: Callable[..., Term], *arrays: Term) -> Term:
    """Apply `function` to the entries of `arrays`, which have one shape."""
    rows, columns = arrays[0].shape or (build.ONE, build.ONE)
    i = make_fresh_variable(_INDEX, *arrays)
    j = make_fresh_variable(_INDEX, *arrays, i)
    row, column = build.ONE if rows is build.ONE else i, build.ONE if columns is build.ONE else j
    return make_term(Op.TABULATE, (function(*(array[row, column] for array in arrays)), i, j, rows, columns))


def _lift_to_arrays(function: Callable[[Term], Term], latex: str) -> Callable[..., Term]:
    return notation(latex, lambda x: function(x) if x.shape is None else map_entries(function, x))


_NOTATIONS: dict[str, Callable[..., Term]] = {
    "trace": operators.tr,
    "det": operators.det,
    "vec": operators.vec,
    "digamma": _lift_to_arrays(operators.digamma, r"\psi\left(#1\right)"),
    "sigmoid": _lift_to_arrays(operators.sigmoid, r"\sigma\left(#1\right)"),
    "normal_cdf": _lift_to_arrays(operators.normal_cdf, r"\Phi\left(#1\right)"),
    "logit": _lift_to_arrays(lambda p: operators.log(p / (1 - p)), r"\operatorname{logit}\left(#1\right)"),
    "multigamma": distributions.multigamma,
    "multidigamma": notation(r"\psi_{#1}\left(#2\right)", _expand_multidigamma),
    "diag": lambda a: operators.diag(_as_column(a)),
    "softmax": notation(
        r"\operatorname{softmax}\left(#1\right)", lambda z: operators.exp(z) / _sum_entries(operators.exp(z))
    ),
    "logsumexp": notation(
        r"\operatorname{LSE}\left(#1\right)", lambda z: operators.log(_sum_entries(operators.exp(z)))
    ),
}
_VECTOR_FUNCTIONS = ("softmax", "logsumexp")
_INVERSES = {"erf": "erfinv", **{name: f"a{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")}}


def build_call(node: Node, values: Sequence[Term]) -> Term | None:
    """Return the CALL `node` with the arguments `values`, or None if it has no known meaning."""
    function = _INVERSES.get(node.text.removeprefix("inverse "), "") if node.text.startswith("inverse ") else node.text
    if function in _MATRIX_FUNCTIONS and is_square(values[0]):
        if (build_value := _MATRIX_FUNCTIONS[function]) is None:
            message = f"`{format_node(node)}` is a function of a matrix, which is not supported"
            raise LoweringError(LoweringCode.MATRIX_FUNCTION, message, node)
        return build_value(values[0])
    if function in _VECTOR_FUNCTIONS and not is_vector(values[0]):
        return None
    if function in _NOTATIONS:
        return _NOTATIONS[function](*values)
    if function in ("max", "min") and len(values) == 1:
        op = Op.LARGEST if function == "max" else Op.SMALLEST
        return operators.reduce_entries(op, lambda x: x, _as_column(values[0])) if is_vector(values[0]) else None
    return build.call(function, *values) if function in FUNCTIONS or function in ("sqrt", *COMPLEX_FUNCTIONS) else None


def build_norm(node: Node, value: Term, lower_order: Callable[[Node], Term]) -> Term | None:
    """Return the NORM `node` of `value`, or None if its order has no known meaning."""
    order = node.args[1]
    is_frobenius = get_letter(order) in ("F", "Fro", "Frob")
    if value.shape is None:
        return abs(value) if order in (NONE, ONE, TWO, INFINITY) and "apply" not in node.ops else None
    if is_frobenius:
        return operators.norm(value) if is_vector(value) else operators.norm(value, "fro")
    if not is_vector(value):
        if (matrix_order := _MATRIX_NORMS.get(get_letter(order))) is not None:
            return operators.norm(value, matrix_order)
        message = f"it is not clear which norm of the matrix `{format_node(node.args[0])}` is meant; write _F or _2"
        raise LoweringError(LoweringCode.UNSUPPORTED_NORM, message, node)
    column = _as_column(value)
    if order in (NONE, TWO):
        return operators.norm(column)
    is_power = order == INFINITY or order.text.isdigit() and order.text != "0" or order.text in ("p", "q")
    return operators.norm(column, lower_order(order)) if is_power else None


def build_power(node: Node, base: Term, exponent: Term) -> Term:
    """Return the POW `node`. A vector is raised entry by entry, and an odd root is real for either sign."""
    if exponent.shape is not None:
        message = f"`{format_node(node)}` has a matrix as its exponent, which is not supported"
        raise LoweringError(LoweringCode.MATRIX_FUNCTION, message, node)
    value = _get_rational(exponent)
    if is_vector(base) and value != -1:
        return map_entries(lambda entry: entry**exponent, base)
    if base.shape is not None:
        return base.I if value == -1 else base**exponent
    is_positive = base.op == Op.SYMBOL and not {"positive", "unit", "nonnegative"}.isdisjoint(base.declaration.facts)
    if value is not None and value.denominator > 1 and value.denominator % 2 and base.free_symbols and not is_positive:
        magnitude = abs(base) ** exponent
        return operators.sign(base) * magnitude if value.numerator % 2 else magnitude
    return base**exponent


def _get_rational(value: Term) -> Fraction | None:
    if value.op == Op.NUMBER:
        return value.value
    operands = [_get_rational(arg) for arg in value.args] if value.op in (Op.NEG, Op.DIV) else [None]
    if operands[0] is None or not operands[-1]:
        return None
    return -operands[0] if value.op == Op.NEG else operands[0] / operands[-1]
