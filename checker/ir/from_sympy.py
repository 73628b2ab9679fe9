"""Conversion of SymPy expressions to terms, without evaluation by SymPy."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from itertools import chain
from typing import Any

import sympy
from sympy.assumptions import AppliedPredicate
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.applyfunc import ElementwiseApplyFunction
from sympy.tensor.array import array_derivatives

from checker.ir import build, sympy_wrapper
from checker.ir.build import FALSE, ONE, OO, TRUE, ZERO, call, number
from checker.ir.complex_values import COMPLEX_FUNCTIONS, IMAGINARY_UNIT
from checker.ir.decimals import convert_binary_fraction, parse_rounded_number
from checker.ir.errors import MAX_DEPTH, UnsupportedError
from checker.ir.functions import FUNCTIONS
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions, normalize_size
from checker.ir.special_functions import DERIVED_FUNCTIONS, EULER_GAMMA, build_hypergeometric
from checker.ir.sympy_assumptions import convert_assumptions, convert_predicate
from checker.ir.terms import Notation, Term, make_term, term
from checker.ir.traversal import make_fresh_variable, substitute
lazy from checker.ir.sympy_stats import convert_statistic

# The modules that export the classes named in the tables below.
_MODULES = (
    sympy, sympy.core.numbers, sympy.logic.boolalg, sympy.matrices.expressions, sympy.matrices.expressions.matexpr,
    sympy.matrices.expressions.applyfunc, sympy.functions, array_derivatives,
)  # fmt: skip
_CONSTANTS = {
    "Pi": build.PI, "Exp1": build.E, "Infinity": OO, "NegativeInfinity": -OO,
    "BooleanTrue": TRUE, "BooleanFalse": FALSE,
    "EulerGamma": EULER_GAMMA, "Catalan": make_term(Op.CONSTANT, (), "catalan"),
    "ImaginaryUnit": IMAGINARY_UNIT, "GoldenRatio": (1 + call("sqrt", term(5))) / 2,
}  # fmt: skip
_DIRECT_OPERATIONS = {
    "Equality": Op.EQ, "Unequality": Op.NE, "StrictLessThan": Op.LT, "LessThan": Op.LE, "StrictGreaterThan": Op.GT,
    "GreaterThan": Op.GE, "And": Op.AND, "Or": Op.OR, "Not": Op.NOT, "Transpose": Op.TRANSPOSE,
    "Trace": Op.TRACE, "Determinant": Op.DET, "Identity": Op.IDENTITY, "ZeroMatrix": Op.ZEROS, "OneMatrix": Op.ONES,
    "MatPow": Op.POW, "Implies": Op.IMPLIES,
}  # fmt: skip
_MATRIX_FUNCTIONS = {"exp": Op.MATRIX_EXP, "log": Op.MATRIX_LOG}
_FUNCTION_NAMES = {spec.sympy_name: name for name, spec in FUNCTIONS.items() if spec.sympy_name}
_K = build.symbol("k", "integer")


def _build_range_binder(op: Op, body: Callable[[Term], Term], high: Term, *others: Term) -> Term:
    k = make_fresh_variable(_K, high, *others)
    return make_term(op, (body(k), k, ONE, high))


def _fold_left(op: Op, parts: tuple[Term, ...]) -> Term:
    return parts[0] if len(parts) == 1 else make_term(op, (_fold_left(op, parts[:-1]), parts[-1]))


def _build_incomplete_beta(a: Term, b: Term, low: Term, high: Term) -> Term:
    upper = call("betainc", a, b, high)
    return upper if low is ZERO else upper - call("betainc", a, b, low)


def _build_diagonal_matrix(matrix: Term) -> Term:
    rows, columns = get_dimensions(matrix)
    if rows is columns:
        return make_term(Op.DIAG, (make_term(Op.DIAGONAL, (matrix,)),))
    return _tabulate_entries(lambda i, j: make_term(Op.INDICATOR, (i.eq(j),)) * matrix[i, j], rows, columns, matrix)


def _extract_diagonal(matrix: Term) -> Term:
    rows, columns = get_dimensions(matrix)
    if rows is columns:
        return make_term(Op.DIAGONAL, (matrix,))
    excess = normalize_size(rows - columns)
    if excess.op != Op.NUMBER:
        raise UnsupportedError(f"the diagonal of a {rows} by {columns} matrix has no known length; use fixed sizes")
    return _tabulate_entries(lambda i, _: matrix[i, i], columns if excess.value > 0 else rows, ONE, matrix)


def _tabulate_entries(build_entry: Callable[[Term, Term], Term], rows: Term, columns: Term, *operands: Term) -> Term:
    i = make_fresh_variable(_K, *operands)
    j = make_fresh_variable(i)
    return make_term(Op.TABULATE, (build_entry(i, j), i, j, rows, columns))


def _is_square_matrix(node: Term) -> bool:
    return node.shape is not None and node.shape[0] is node.shape[1]


def _orient_as_column(vector: Term) -> Term:
    return vector if get_dimensions(vector)[1] is ONE else vector.T


def _build_entrywise_power(base: Term, exponent: Term) -> Term:
    def build_entry(i: Term, j: Term) -> Term:
        return (base[i, j] if base.shape else base) ** (exponent[i, j] if exponent.shape else exponent)

    return _tabulate_entries(build_entry, *get_dimensions(base if base.shape else exponent), base, exponent)


# SymPy classes that are defined in terms of core operations.
_DEFINITIONS: dict[str, Callable[..., Term]] = {
    **DERIVED_FUNCTIONS,
    "cot": lambda x: call("cos", x) / call("sin", x),
    "sec": lambda x: 1 / call("cos", x),
    "csc": lambda x: 1 / call("sin", x),
    "coth": lambda x: call("cosh", x) / call("sinh", x),
    "sech": lambda x: 1 / call("cosh", x),
    "csch": lambda x: 1 / call("sinh", x),
    "acoth": lambda x: call("atanh", 1 / x),
    "acot": lambda x: make_term(Op.PIECEWISE, (build.PI / 2, x.eq(0), call("atan", 1 / x), TRUE)),
    "log": lambda x, base=None: call("log", x) if base is None else call("log", x) / call("log", base),
    "digamma": lambda x: call("polygamma", ZERO, x),
    "trigamma": lambda x: call("polygamma", ONE, x),
    "zeta": lambda s, a=ONE: call("zeta", s, a),
    "erfcinv": lambda x: call("erfinv", 1 - x),
    "expint": lambda nu, x: x ** (nu - 1) * call("uppergamma", 1 - nu, x),
    "beta": lambda a, b=None: call("beta", a, a if b is None else b),
    "betainc": _build_incomplete_beta,
    "betainc_regularized": lambda a, b, low, high: _build_incomplete_beta(a, b, low, high) / call("beta", a, b),
    "catalan": lambda n: call("binomial", 2 * n, n) / (n + 1),
    "frac": lambda x: x - call("floor", x),
    "multigamma": lambda x, p: (
        build.PI ** (p * (p - 1) / 4) * _build_range_binder(Op.PRODUCT, lambda k: call("gamma", x + (1 - k) / 2), p, x)
    ),
    "Inverse": lambda matrix, _=None: matrix.I,
    "MatrixElement": lambda matrix, i, j: make_term(Op.ENTRY, (matrix, normalize_size(i + 1), normalize_size(j + 1))),
    "KroneckerProduct": lambda *parts: _fold_left(Op.KRON, parts),
    "HadamardProduct": lambda *parts: _fold_left(Op.HADAMARD, parts),
    "HadamardPower": _build_entrywise_power,
    "DiagMatrix": lambda vector: make_term(Op.DIAG, (_orient_as_column(vector),)),
    "DiagonalOf": _extract_diagonal,
    "DiagonalMatrix": _build_diagonal_matrix,
    "DotProduct": lambda a, b: _orient_as_column(a).T * _orient_as_column(b),
    "UnevaluatedExpr": lambda x: x,
    "Adjoint": lambda matrix: call("conjugate", matrix.T),
}


def from_sympy(expression: Any) -> Term:
    """Convert `expression`. If it is unsupported, return a term with the reason, so that claims with it are
    undecided.
    """
    try:
        return _SympyConverter().convert_cached(expression, 0)
    except UnsupportedError as error:
        unread = make_term(Op.UNREAD, (), str(error))
        return make_term(Op.NOTATION, (), Notation(r"\ldots", lambda: unread))


@cache
def _get_class_name(node_class: type) -> str:
    """Return the name of `node_class` if it is the class that SymPy exports under that name, else its full name."""
    name = node_class.__name__
    is_exported = any(getattr(module, name, None) is node_class for module in _MODULES)
    is_singleton = type(getattr(sympy.S, name, None)) is node_class
    return name if is_exported or is_singleton else f"{node_class.__module__}.{name}"


def _sympify_child(child: Any) -> Any:
    return child if isinstance(child, sympy.Basic) else sympy.S(child)


class _SympyConverter:
    def __init__(self) -> None:
        self.cache: dict[int, tuple[Any, Term]] = {}

    def convert_cached(self, node: Any, depth: int) -> Term:
        if id(node) not in self.cache:
            if depth > MAX_DEPTH:
                raise UnsupportedError(
                    f"the formula is nested more than {MAX_DEPTH} deep; name its parts and check them"
                )
            self.cache[id(node)] = (
                node,
                self.convert_node(node, lambda child: self.convert_cached(_sympify_child(child), depth + 1)),
            )
        return self.cache[id(node)][1]

    def convert_node(self, node: Any, convert: Callable[[Any], Term]) -> Term:
        node_class: type = type(node)
        class_name = _get_class_name(node_class)
        if isinstance(node, sympy.MatrixBase):
            return build.block([[convert(entry) for entry in row] for row in node.tolist()])
        if node.is_Rational:
            return number(int(node.p) if node.q == 1 else Fraction(int(node.p), int(node.q)))
        if node.is_Float:
            if node._prec < 53:  # as from evalf(5): it has only the digits that it prints
                return parse_rounded_number(str(node))
            exact = sympy.Rational(node)
            return convert_binary_fraction(Fraction(int(exact.p), int(exact.q)))
        if isinstance(node, AppliedUndef):
            if hasattr(node, "_imp_"):
                raise UnsupportedError(f"the Python implementation of {node.name} is not read; write its formula")
            facts = convert_assumptions(node.name, node.func.default_assumptions)
            function = build.symbol(node.name, *facts, arity=len(node.args))
            return make_term(Op.APPLY, (function, *map(convert, node.args)))
        if isinstance(node, sympy_wrapper.TermWrapper | sympy_wrapper.MatrixTermWrapper):
            return _convert_wrapper(node, convert)
        if node_class.__module__.startswith("sympy.stats"):
            return convert_statistic(node, convert)
        if class_name in _MATRIX_FUNCTIONS and len(node.args) == 1 and _is_square_matrix(convert(node.args[0])):
            return make_term(_MATRIX_FUNCTIONS[class_name], (convert(node.args[0]),))
        if class_name in _CONSTANTS:
            return _CONSTANTS[class_name]
        if class_name in _DIRECT_OPERATIONS:
            return make_term(_DIRECT_OPERATIONS[class_name], tuple(map(convert, node.args)))
        if class_name in _CONVERTERS:
            return _CONVERTERS[class_name](node, convert)
        if isinstance(node, AppliedPredicate):
            return convert_predicate(node.function, *map(convert, node.arguments))
        if class_name in _DEFINITIONS:
            return _DEFINITIONS[class_name](*map(convert, node.args))
        name = _FUNCTION_NAMES.get(class_name, class_name)
        if name in FUNCTIONS and FUNCTIONS[name].arity in (None, len(node.args)):
            if any(arg.is_Matrix and arg.rows == arg.cols != 1 for arg in node.args):
                raise UnsupportedError(
                    f"{class_name} of a square matrix is not read; for each entry, write A.applyfunc({class_name})"
                )
            return call(name, *map(convert, node.args))
        if class_name in ("NaN", "ComplexInfinity"):
            raise UnsupportedError("SymPy has already evaluated a part of the formula to something undefined")
        description = f"the class {class_name}" if "." in class_name else f"SymPy's {class_name}"
        raise UnsupportedError(
            f"the engine does not read {description}; write the claim with elementary or special functions"
        )


def _convert_symbol(node: Any, convert: Callable[[Any], Term]) -> Term:
    wrapped_symbol = sympy_wrapper.unwrap_symbol(node)
    if wrapped_symbol is not None:
        return wrapped_symbol
    if node.is_Matrix:
        return sympy_wrapper.register_symbol(
            node, build.symbol(str(node.name), shape=(convert(node.rows), convert(node.cols)))
        )
    # SymPy starts the numbers of its dummies at random, which would change the points from run to run.
    name = f"{node.name}_{node.dummy_index - node._base_dummy_index}" if node.is_Dummy else node.name
    return sympy_wrapper.register_symbol(node, build.symbol(name, *convert_assumptions(node.name, node.assumptions0)))


def _convert_complex_function(node: Any, convert: Callable[[Any], Term]) -> Term:
    name, argument = type(node).__name__, node.args[0]
    if name in ("im", "arg") and (argument.is_Symbol or argument.is_Indexed) and argument.is_complex is None:
        # A symbol without assumptions is read as real, which would make a claim about its imaginary part trivial.
        raise UnsupportedError(f"{node} needs the domain of {argument}; declare it with complex=True or real=True")
    return call(name, convert(argument))


def _convert_index(node: Any, convert: Callable[[Any], Term]) -> Term:
    if not node.label.is_Symbol:
        return convert(node.label)
    bounds = None if node.lower is None else (convert(node.lower), convert(node.upper))
    facts = convert_assumptions(node.label.name, node.label.assumptions0)
    return sympy_wrapper.register_symbol(node, build.symbol(node.label.name, "integer", *facts, bounds=bounds))


def _convert_indexed(node: Any, convert: Callable[[Any], Term]) -> Term:
    if not isinstance(node.base, sympy.IndexedBase):
        raise UnsupportedError(f"the subscript in {node} is not read; it must be that of an IndexedBase")
    facts = convert_assumptions(node.base.name, node.base.label.assumptions0 | node.base.assumptions0)
    family = build.symbol(node.base.name, *facts, axes=(None,) * len(node.indices))
    return make_term(Op.MEMBER, (family, *map(convert, node.indices)))


def _convert_wrapper(node: Any, convert: Callable[[Any], Term]) -> Term:
    inner, values = sympy_wrapper.unwrap_term(node)
    return substitute(inner, {symbol: new for symbol, value in values.items() if (new := convert(value)) is not symbol})


def _convert_addition(node: Any, convert: Callable[[Any], Term]) -> Term:
    parts = [convert(arg) for arg in node.args]
    return make_term(Op.ADD, tuple(sorted(parts, key=lambda part: (part.op == Op.NEG, not part.free_symbols))))


def _convert_multiplication(node: Any, convert: Callable[[Any], Term]) -> Term:
    """Convert the product `node` to its printed form: a sign, a numerator and a denominator."""
    numerator_factors: list[Term] = []
    denominator_factors: list[Term] = []
    is_negative = False
    for factor in map(convert, node.args):
        if factor.op == Op.NUMBER:
            is_negative ^= factor.value < 0
            numerator_factors += [number(abs(factor.value.numerator))] * (abs(factor.value.numerator) != 1)
            denominator_factors += [number(factor.value.denominator)] * (factor.value.denominator != 1)
        elif factor.op == Op.DIV and factor.args[0] is ONE:
            denominator_factors.append(factor.args[1])
        else:
            numerator_factors.append(factor)
    numerator, denominator = (
        make_term(Op.MUL, tuple(part)) if len(part) > 1 else (*part, ONE)[0]
        for part in (numerator_factors, denominator_factors)
    )
    quotient = numerator / denominator if denominator_factors else numerator
    return -quotient if is_negative else quotient


def _convert_power(node: Any, convert: Callable[[Any], Term]) -> Term:
    base, exponent = convert(node.base), convert(node.exp)
    if exponent.op != Op.NUMBER or base.shape is not None:
        return base**exponent
    magnitude = abs(exponent.value)
    raised = (
        base if magnitude == 1 else call("sqrt", base) if magnitude == Fraction(1, 2) else base ** number(magnitude)
    )
    return ONE / raised if exponent.value < 0 else raised


def _make_binder_converter(op: Op) -> Callable[[Any, Callable[[Any], Term]], Term]:
    def convert_binder(node: Any, convert: Callable[[Any], Term]) -> Term:
        body = convert(node.function)
        for limits in node.limits:
            if len(limits) == 2:
                raise UnsupportedError("an integral with one limit has no single value; give both, or neither")
            body = make_term(op if len(limits) == 3 else Op.ANTIDERIVATIVE, (body, *map(convert, limits)))
        return body

    return convert_binder


def _convert_derivative(node: Any, convert: Callable[[Any], Term]) -> Term:
    body = convert(node.expr)
    for variable, order in node.variable_count:
        if not sympy.S(order).is_Integer or order > MAX_DEPTH:
            raise UnsupportedError(f"a derivative of order {order} is not supported; check the first few orders")
        variable_term = convert(variable)
        if variable_term.op not in (Op.SYMBOL, Op.MEMBER, Op.ENTRY):
            raise UnsupportedError(f"a derivative by {variable_term} is not supported; differentiate by a symbol")
        for _ in range(int(order)):
            body = make_term(Op.DERIVATIVE, (body, variable_term))
    return body


def _convert_substitution(node: Any, convert: Callable[[Any], Term]) -> Term:
    values = {convert(variable): convert(value) for variable, value in zip(node.variables, node.point, strict=True)}
    if any(variable.op != Op.SYMBOL for variable in values):
        raise UnsupportedError("Subs replaces symbols only; state the value of an entry as a premise")
    return substitute(convert(node.expr), values)


def _convert_limit(node: Any, convert: Callable[[Any], Term]) -> Term:
    if convert(node.args[1]).op != Op.SYMBOL:
        raise UnsupportedError(f"a limit in {node.args[1]} is not supported; substitute a symbol for it")
    return make_term(Op.LIMIT, tuple(map(convert, node.args[:3])), str(node.args[3]))


def _convert_order(node: Any, convert: Callable[[Any], Term]) -> Term:
    if len(node.variables) != 1:
        raise UnsupportedError("a remainder needs exactly one variable, as in O(1, x); for several, scale them by one")
    return make_term(Op.ORDER, (convert(node.expr), convert(node.variables[0]), convert(node.point[0])), "O")


def _convert_hypergeometric(node: Any, convert: Callable[[Any], Term]) -> Term:
    return build_hypergeometric([*map(convert, node.ap)], [*map(convert, node.bq)], convert(node.argument))


def _convert_slice(node: Any, convert: Callable[[Any], Term]) -> Term:
    spans: list[Term] = []
    for start, stop, step in (node.rowslice, node.colslice):
        if step != 1:
            raise UnsupportedError("a slice with a step is not supported")
        spans += normalize_size(convert(start) + 1), normalize_size(convert(stop) - convert(start))
    return make_term(Op.SLICE, (convert(node.parent), *spans))


def _convert_kronecker_delta(node: Any, convert: Callable[[Any], Term]) -> Term:
    """With a range as its third argument, SymPy's delta is 0 outside that range."""
    i, j = map(convert, node.args[:2])
    bounds = [(convert(low) <= i, i <= convert(high)) for low, high in node.args[2:]]
    return make_term(Op.INDICATOR, (build.conjunction((i.eq(j), *chain.from_iterable(bounds))),))


def _build_permutation_matrix(images: list[int]) -> Term:
    return build.block([[number(int(image == column)) for column in range(len(images))] for image in images])


def _convert_matrix_permutation(node: Any, convert: Callable[[Any], Term]) -> Term:
    matrix, permutation, axis = node.args
    factor = _build_permutation_matrix(permutation.array_form)
    return convert(matrix) * factor.T if axis else factor * convert(matrix)


def _convert_entry_function(entry: Callable[[Any, Any], Any], node: Any, convert: Callable[[Any], Term]) -> Term:
    # The indices lie above every level that a nested table can take, so that none captures them.
    nested = node.atoms(sympy.FunctionMatrix, ElementwiseApplyFunction)
    i = build.symbol("i", "integer", level=2 * len(nested) - 1)
    j = make_fresh_variable(i)
    body = entry(sympy_wrapper.wrap_term(i) - 1, sympy_wrapper.wrap_term(j) - 1)
    return make_term(Op.TABULATE, (convert(body), i, j, convert(node.rows), convert(node.cols)))


def _convert_membership(node: Any, convert: Callable[[Any], Term]) -> Term:
    element, container = node.args
    if not isinstance(container, sympy.Interval | sympy.FiniteSet | sympy.Union):
        raise UnsupportedError(f"membership of {container} is not supported; state it by inequalities")
    return convert(container.as_relational(element))


_CONVERTERS: dict[str, Callable[[Any, Callable[[Any], Term]], Term]] = {
    **dict.fromkeys(("Symbol", "Dummy", "MatrixSymbol"), _convert_symbol),
    **dict.fromkeys(("Add", "MatAdd"), _convert_addition),
    **dict.fromkeys(("Mul", "MatMul"), _convert_multiplication),
    **dict.fromkeys(("Derivative", "ArrayDerivative"), _convert_derivative),
    **dict.fromkeys(
        ("BlockMatrix", "BlockDiagMatrix"),
        lambda node, convert: build.block([[convert(part) for part in row] for row in node.blocks.tolist()]),
    ),
    **dict.fromkeys(COMPLEX_FUNCTIONS, _convert_complex_function),
    "Idx": _convert_index,
    "Indexed": _convert_indexed,
    "Pow": _convert_power,
    "Sum": _make_binder_converter(Op.SUM),
    "Product": _make_binder_converter(Op.PRODUCT),
    "Integral": _make_binder_converter(Op.INTEGRAL),
    "Limit": _convert_limit,
    "Subs": _convert_substitution,
    "Order": _convert_order,
    "hyper": _convert_hypergeometric,
    "Contains": _convert_membership,
    "Piecewise": lambda node, convert: make_term(
        Op.PIECEWISE, tuple(convert(part) for pair in node.args for part in pair.args)
    ),
    "MatrixSlice": _convert_slice,
    "KroneckerDelta": _convert_kronecker_delta,
    "PermutationMatrix": lambda node, _: _build_permutation_matrix(node.args[0].array_form),
    "MatrixPermute": _convert_matrix_permutation,
    "CompanionMatrix": lambda node, convert: convert(node.as_explicit()),
    "FunctionMatrix": lambda node, convert: _convert_entry_function(node.lamda, node, convert),
    "ElementwiseApplyFunction": lambda node, convert: _convert_entry_function(
        lambda i, j: node.function(node.expr[i, j]), node, convert
    ),
}
