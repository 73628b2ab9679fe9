"""A numeric model of formulas in which each law can be disabled, by distorting the operations that obey it.

A sum, integral or expectation is a weighted sum of two terms. The model only selects and names the
rows of an explanation, which the engine then verifies.
"""

import zlib
from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import lru_cache, reduce
from itertools import product
from math import prod
from operator import add
from typing import Any

from flint import arb, arb_mat

from checker.explanation.notations import (
    get_definition,
    get_text,
    is_expectation,
    is_probability,
    is_transparent,
)
from checker.ir import build
from checker.ir.operators import Op
from checker.ir.terms import Term, get_bound_variables, get_integer_value
from checker.ir.traversal import get_base_symbol
from checker.language.notation import Definition, ModelNotation

type Value = Any  # an `arb` or an `arb_mat`
type Bindings = dict[Term, Value]

_SIZE, _MAX_DIMENSION = 3, 12  # the value of each size of a matrix, and the largest matrix that is evaluated
_MAX_ENUMERATED_TERMS = 6
_MAX_EVALUATIONS = 40_000
SYMMETRIC_FACTS = frozenset(("symmetric", "positive_definite", "positive_semidefinite", "diagonal"))


class Law(StrEnum):
    """A law, as a phrase for the reader. Of two that can replace each other, the later one is kept."""

    INDEPENDENCE = "independence in the given distribution"
    NORMALISATION = "probabilities sum to 1"
    ENUMERATION = "writing out the terms"
    TRIGONOMETRY = "trigonometric identities"
    GAMMA = "the properties of the gamma function"
    DETERMINANT = "the rules for determinants"
    INVERSE = "the rules for inverses"
    BLOCKS = "multiplying block by block"
    CYCLIC_TRACE = "the cyclic property of the trace"
    SCALAR_TRACE = "a scalar is its own trace"
    LINEAR_TRACE = "linearity of the trace"
    PRODUCT = "regrouping the factors of the product"
    LOGARITHM = "the laws of logarithms"
    EXPONENT = "the laws of exponents"
    EXPECTATION = "linearity of the expectation"
    INTEGRAL = "linearity of the integral"
    SUM = "linearity of the sum"
    SYMMETRY = "symmetry"


_FUNCTIONS: dict[str, tuple[Law, Callable[..., Value]]] = {
    "log": (Law.LOGARITHM, lambda x: abs(x).log()),
    "exp": (Law.EXPONENT, lambda x: x.exp()),
    "sqrt": (Law.EXPONENT, lambda x: abs(x).sqrt()),
    "gamma": (Law.GAMMA, lambda x: x.gamma()),
    "factorial": (Law.GAMMA, lambda x: (x + 1).gamma()),
    "beta": (Law.GAMMA, lambda a, b: a.gamma() * b.gamma() / (a + b).gamma()),
    "binomial": (Law.GAMMA, lambda n, k: (n + 1).gamma() / ((k + 1).gamma() * (n - k + 1).gamma())),
    **{name: (Law.TRIGONOMETRY, getattr(arb, name)) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
}


class ModelError(Exception):
    """The model has no value for a term."""


@lru_cache(maxsize=16384)
def _draw_number(*seed: object) -> float:
    """Return a number between 0.55 and 0.95 that depends only on `seed`."""
    return 0.55 + 0.4 * (zlib.crc32(repr(seed).encode(errors="replace")) ** 2 % 1_000_003) / 1_000_003


def project_value(value: Value) -> Value:
    """Return a generic linear function of the entries of `value`, which is the same for its transpose."""
    if isinstance(value, arb):
        return value
    indices = product(range(value.nrows()), range(value.ncols()))
    return sum((value[i, j] * _draw_number(min(i, j), max(i, j)) for i, j in indices), arb(0))


def _distort_value(value: Value) -> Value:
    """Return a nonlinear function of `value` that commutes with transposition."""
    if isinstance(value, arb):
        return value * (1.25 + value.atan() / 8) + 0.0625
    return arb_mat([[_distort_value(entry) for entry in row] for row in value.tolist()])


def _multiply_values(left: Value, right: Value) -> Value:
    result = left * right
    return result[0, 0] if isinstance(result, arb_mat) and result.nrows() == result.ncols() == 1 else result


class Model:
    def __init__(self, laws: frozenset[Law], opaque: frozenset[str], sizes: frozenset[Term]) -> None:
        self.laws, self.opaque, self.sizes = laws, opaque, sizes
        self.values: dict[tuple[Term, tuple[int, ...]], Value] = {}
        self.bound_values: list[Value] = []  # kept alive, since their ids are keys

    def evaluate_term(self, node: Term, bindings: Bindings) -> Value:
        ids = [id(value) for symbol, value in bindings.items() if symbol in node.free_symbols] if bindings else ()
        key = node, tuple(ids)
        if (result := self.values.get(key)) is None:
            if len(self.values) > _MAX_EVALUATIONS:
                raise ModelError
            result = self.values[key] = self._compute_value(node, bindings)
        return result

    def bind_symbols(self, bindings: Bindings, symbols: Sequence[Term], *seed: object) -> Bindings:
        """Return `bindings` with a new value for each of `symbols`. A family or function is bound to a seed."""
        values = {}
        for position, symbol in enumerate(symbols):
            is_seed = symbol.declaration.axes or symbol.declaration.arity
            values[symbol] = (
                arb(_draw_number(position, *seed)) if is_seed else self._draw_value(symbol, (position, seed))
            )
        self.bound_values += values.values()
        return bindings | values

    def _get_dimensions(self, node: Term) -> tuple[int, int]:
        assert node.shape is not None
        rows, columns = (round(float(self.evaluate_term(size, {}))) for size in node.shape)
        if not (0 < rows <= _MAX_DIMENSION and 0 < columns <= _MAX_DIMENSION):
            raise ModelError
        return rows, columns

    def _draw_value(self, node: Term, seed: object, args: Sequence[Value] = (), facts: Sequence[str] = ()) -> Value:
        """Return a value with the shape of `node` that is a generic smooth function of `args`."""
        phase = sum((project_value(arg) * _draw_number(seed, index) for index, arg in enumerate(args)), arb(0))

        def draw_entry(*indices: int) -> Value:
            offset = _draw_number(seed, indices)
            return 0.75 + (phase + 40 * offset).sin() / 5 if args else arb(offset)

        if node.shape is None:
            return draw_entry()
        rows, columns = self._get_dimensions(node)
        if node.op == Op.SYMBOL:
            facts = node.declaration.facts
        is_symmetric = Law.SYMMETRY in self.laws and not SYMMETRIC_FACTS.isdisjoint(facts)
        is_symmetric = is_symmetric and get_symmetry_key(node) not in self.opaque
        entries = [
            draw_entry(*(sorted((i, j)) if is_symmetric else (i, j))) - 0.5 + (i == j and rows == columns)
            for i, j in product(range(rows), range(columns))
        ]
        return arb_mat(rows, columns, entries)

    def _apply_law(self, law: Law, value: Value) -> Value:
        return value if law in self.laws else _distort_value(value)

    def _compute_value(self, node: Term, bindings: Bindings) -> Value:
        if node.op == Op.SYMBOL:
            if node in bindings:
                return bindings[node]
            if node.declaration.axes or node.declaration.arity:
                return arb(0)
            return arb(_SIZE) if node in self.sizes else self._draw_value(node, node.declaration.name)
        if node.op == Op.NOTATION:
            return self._evaluate_notation(node, bindings)
        if node.op in (Op.SUM, Op.PRODUCT, Op.INTEGRAL):
            return self._evaluate_binder(node, bindings)
        if variables := get_bound_variables(node):
            inner = self.bind_symbols(bindings, variables, node.op)
            rest = [self.evaluate_term(arg, bindings) for arg in node.args[1 + len(variables) :]]
            return self._draw_value(node, node.op, [self.evaluate_term(node.args[0], inner), *rest])
        args = [self.evaluate_term(arg, bindings) for arg in node.args]
        value = self._apply_operation(node, args) if node.shape is None else None
        if value is None:
            value = self._apply_matrix_operation(node, args)
        return self._draw_value(node, (node.op, node.function, node.label), args) if value is None else value

    def _apply_operation(self, node: Term, args: list[Value]) -> Value | None:
        match node.op:
            case Op.NUMBER | Op.INEXACT:
                return arb(node.value.numerator) / node.value.denominator
            case Op.CONSTANT if node is build.E:
                return self._apply_law(Law.EXPONENT, arb(1).exp())
            case Op.POW if get_integer_value(node.args[1]) is not None:
                return args[0] ** node.args[1].value.numerator
            case Op.POW:
                return self._apply_law(Law.EXPONENT, abs(args[0]) ** args[1])
            case Op.CALL if node.function in _FUNCTIONS:
                law, function = _FUNCTIONS[node.function]
                value = function(*args)
                is_distinct = law == Law.GAMMA and law not in self.laws  # x! = gamma(x + 1) is part of that law
                return self._apply_law(law, value * _draw_number(node.function) if is_distinct else value)
            case Op.TRACE if isinstance(args[0], arb):
                return self._apply_law(Law.SCALAR_TRACE, args[0])
            case Op.TRACE:
                trace = args[0].trace() if Law.CYCLIC_TRACE in self.laws else project_value(args[0])
                return self._apply_law(Law.LINEAR_TRACE, trace)
            case Op.DET:
                return args[0] if isinstance(args[0], arb) else self._apply_law(Law.DETERMINANT, args[0].det())
        return None

    def _apply_matrix_operation(self, node: Term, args: list[Value]) -> Value | None:
        match node.op:
            case Op.ADD:
                return reduce(add, (arg for arg, part in zip(args, node.args, strict=True) if part.shape == node.shape))
            case Op.MUL | Op.MATMUL:
                return self._multiply_factors(args)
            case Op.NEG:
                return -args[0]
            case Op.DIV:
                return args[0] * (1 / args[1])
            case Op.TRANSPOSE:
                return args[0] if isinstance(args[0], arb) else args[0].transpose()
            case Op.INVERSE:
                return 1 / args[0] if isinstance(args[0], arb) else self._apply_law(Law.INVERSE, args[0].inv())
            case Op.POW if (exponent := get_integer_value(node.args[1])) is not None:
                return (args[0] if exponent > 0 else self._apply_law(Law.INVERSE, args[0].inv())) ** abs(exponent)
            case Op.IDENTITY | Op.ZEROS if node.shape is not None:
                rows, columns = self._get_dimensions(node)
                is_identity = node.op == Op.IDENTITY
                return arb_mat([[int(is_identity and i == j) for j in range(columns)] for i in range(rows)])
            case Op.DIAG if node.shape is not None:
                indices = range(args[0].nrows())
                return arb_mat([[args[0][i, 0] * int(i == j) for j in indices] for i in indices])
            case Op.BLOCK if node.shape is not None:
                return self._apply_law(Law.BLOCKS, self._join_blocks(node, args))
            case Op.MEMBER | Op.APPLY:
                return self._evaluate_member(node, args)
        return None

    def _multiply_factors(self, factors: list[Value]) -> Value:
        scalar, matrix = arb(1), None
        for factor in factors:
            if isinstance(factor, arb_mat):
                factor, matrix = factor if matrix is None else _multiply_values(matrix, factor), None
            if isinstance(factor, arb_mat):
                matrix = factor
            else:
                scalar *= factor
        return scalar if matrix is None else matrix * scalar

    def _join_blocks(self, node: Term, args: list[Value]) -> Value:
        blocks = [[[arg]] if isinstance(arg, arb) else arg.tolist() for arg in args]
        rows = [
            reduce(add, parts)
            for start in range(0, len(blocks), node.block_width)
            for parts in zip(*blocks[start : start + node.block_width], strict=True)
        ]
        return arb_mat(rows)

    def _evaluate_member(self, node: Term, args: list[Value]) -> Value:
        declaration = get_base_symbol(node.args[0]).declaration
        value = self._draw_value(node, declaration.name, args, declaration.facts)
        if not declaration.simplex or Law.NORMALISATION not in self.laws:
            return value
        axes = [
            self._list_nodes(build.ONE, axis, {})
            for axis in declaration.axes[-declaration.simplex :]
            if axis is not None
        ]
        total = arb(0)
        for point in product(*axes):
            indices = [*args[: -declaration.simplex], *(index for index, _ in point)]
            total += prod(weight for _, weight in point) * self._draw_value(node, declaration.name, indices)
        return value / total

    def _list_nodes(self, low: Term, high: Term, bindings: Bindings) -> list[tuple[Value, Value]]:
        """Return the indices and weights that stand for a sum from `low` to `high`."""
        first, last = get_integer_value(low), get_integer_value(high)
        if (
            Law.ENUMERATION in self.laws
            and first is not None
            and last is not None
            and 0 <= last - first < _MAX_ENUMERATED_TERMS
        ):
            return [(arb(index), arb(1)) for index in range(first, last + 1)]
        start, end = self.evaluate_term(low, bindings), self.evaluate_term(high, bindings)
        length = end - start + 1
        return [(start + length * 0.1875, length * 0.375), (start + length * 0.4375, length * 0.625)]

    def _evaluate_binder(self, node: Term, bindings: Bindings) -> Value:
        body, variable, low, high = node.args
        terms = []
        for position, (index, weight) in enumerate(self._list_nodes(low, high, bindings)):
            self.bound_values.append(index)
            is_index = node.op != Op.INTEGRAL
            seed = (get_text(low), get_text(high), position)
            inner = bindings | {variable: index} if is_index else self.bind_symbols(bindings, [variable], *seed)
            terms.append((self.evaluate_term(body, inner), weight))
        if node.op == Op.PRODUCT:
            return self._apply_law(Law.PRODUCT, prod(abs(value) ** weight for value, weight in terms))
        total = reduce(add, (value * weight for value, weight in terms))
        return self._apply_law(Law.SUM if node.op == Op.SUM else Law.INTEGRAL, total)

    def _evaluate_notation(self, node: Term, bindings: Bindings) -> Value:
        assert node.expansion is not None
        if is_transparent(node):
            return self.evaluate_term(node.expansion, bindings)
        if is_expectation(node):
            return self._apply_law(Law.EXPECTATION, self._evaluate_expectation(node, bindings))
        if get_text(node) not in self.opaque:
            return self.evaluate_term(get_definition(node), bindings)
        if isinstance(node.payload, Definition):
            label = node.args[-1] if node.notation.latex == "#2" else None
            seed = get_text(get_base_symbol(label)) if label is not None else node.notation.latex
            return _distort_value(self.evaluate_term(node.expansion, bindings)) * _draw_number(seed)
        if isinstance(node.payload, ModelNotation):
            value = _distort_value(self.evaluate_term(node.expansion, bindings))
            return value if Law.INDEPENDENCE in self.laws else value * _draw_number(_get_signature(node))
        return self._draw_value(node, node.notation.latex, [self.evaluate_term(arg, bindings) for arg in node.args])

    def _evaluate_expectation(self, node: Term, bindings: Bindings) -> Value:
        values = []
        for position, weight in enumerate((0.375, 0.625)):
            inner = bindings
            for variable in sorted(node.args[0].free_symbols - node.free_symbols, key=hash):
                inner = self.bind_symbols(
                    inner, [variable], variable.declaration.name.rstrip("'"), node.notation.latex, position
                )
            values.append(self.evaluate_term(node.args[0], inner) * weight)
        return values[0] + values[1]


def _get_signature(node: Term) -> tuple[object, ...]:
    """Return which variables the probability `node` is of, and which it is conditioned on, in any order."""
    names = [get_text(arg.args[0] if arg.op == Op.EQ else arg) for arg in node.args] if is_probability(node) else []
    unconditioned_count = node.notation.latex.partition(r"\mid")[0].count("#")
    return *sorted(names[:unconditioned_count]), "|", *sorted(names[unconditioned_count:])


def get_symmetry_key(matrix: Term) -> str:
    return f"{get_base_symbol(matrix).declaration.name} is symmetric"
