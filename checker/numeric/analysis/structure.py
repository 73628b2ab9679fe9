"""Syntactic analysis of how a term depends on a variable."""

from collections.abc import Callable
from functools import lru_cache, reduce
from operator import add

from checker.ir import build
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.terms import Term, make_term
from checker.ir.traversal import replace_args, transform_term, walk_terms
from checker.numeric.errors import EvaluationError, StepLimitError
from checker.numeric.evaluation.evaluator import Evaluator
from checker.numeric.evaluation.matrices import tabulate_matrix
from checker.numeric.evaluation.values import Infinite, Value

_MAX_SUMMANDS = 12
_ADDITIVE = (Op.ADD, Op.BLOCK)
_LINEAR = (
    Op.SUM, Op.INTEGRAL, Op.EXPECT, Op.TABULATE, Op.TRANSPOSE, Op.TRACE, Op.VEC, Op.DIAG, Op.DIAGONAL, Op.ENTRY,
    Op.SLICE,
    Op.MEMBER,
)  # fmt: skip
_MULTIPLICATIVE = (Op.MUL, Op.MATMUL, Op.KRON, Op.HADAMARD)


@lru_cache(maxsize=4096)
def get_degree(node: Term, variables: frozenset[Term]) -> int | None:
    """Return an upper bound on the degree of `node` in `variables` or their entries, or None if it is not a
    polynomial.
    """
    if node.free_symbols.isdisjoint(variables):
        return 0
    if node.op == Op.SYMBOL:
        return 1
    if node.op in _LINEAR and _are_constant(node.args[1:], variables):
        return get_degree(node.args[0], variables)
    if node.op in (*_ADDITIVE, *_MULTIPLICATIVE):
        parts = [get_degree(arg, variables) for arg in node.args]
        degrees = [part for part in parts if part is not None]
        return None if len(degrees) < len(parts) else max(degrees) if node.op in _ADDITIVE else sum(degrees)
    if node.op == Op.INTEGRAL and not any(map(is_infinite, node.args[2:])) and node.args[1].shape is None:
        body, low, high = (get_degree(part, variables | {node.args[1]}) for part in (node.args[0], *node.args[2:]))
        if body is not None and low is not None and high is not None:
            return (body + 1) * max(low, high, 1)
    if node.op == Op.EXPECT and node.args[2].label == "normal" and not _are_constant(node.args[2:], variables):
        body, mean = get_degree(node.args[0], variables | {node.args[1]}), get_degree(node.args[2].args[0], variables)
        return (
            None
            if body is None or mean is None or not _are_constant(node.args[2].args[1:], variables)
            else body * max(mean, 1)
        )
    if node.op == Op.DERIVATIVE:
        return get_degree(node.args[0], variables)
    if node.op == Op.POW and node.args[1].op == Op.NUMBER:
        base, exponent = get_degree(node.args[0], variables), node.args[1].value
        return None if base is None or exponent < 0 or exponent.denominator != 1 else base * int(exponent)
    if node.op == Op.CALL and node.function == "log":
        return get_log_degree(node.args[0], variables)
    return None


def _are_constant(nodes: tuple[Term, ...], variables: frozenset[Term]) -> bool:
    return all(node.free_symbols.isdisjoint(variables) for node in nodes)


@lru_cache(maxsize=4096)
def get_log_degree(node: Term, variables: frozenset[Term]) -> int | None:
    """Return the degree of p in `variables` if `node` is a constant times exp(p)."""
    if node.free_symbols.isdisjoint(variables):
        return 0
    if node.op == Op.CALL and node.function == "exp":
        return get_degree(node.args[0], variables)
    if node.op in (Op.POW, Op.PRODUCT) and _are_constant(node.args[1:], variables):
        return get_log_degree(node.args[0], variables)
    if node.op == Op.MUL and node.shape is None:
        parts = [get_log_degree(arg, variables) for arg in node.args]
        return None if None in parts else max(part or 0 for part in parts)
    return None


@lru_cache(maxsize=1024)
def get_piecewise_degree(body: Term, variable: Term) -> int | None:
    def remove_breakpoint(node: Term) -> Term:
        if node.op == Op.INDICATOR or (node.op == Op.CALL and node.function in ("sign", "floor", "ceiling")):
            return build.TWO
        if node.op == Op.PIECEWISE or (node.op == Op.CALL and node.function in ("abs", "max", "min")):
            return build.add(*node.args[:: 2 if node.op == Op.PIECEWISE else 1])
        return node

    return get_degree(transform_term(body, remove_breakpoint), frozenset((variable,)))


def get_factors(node: Term) -> tuple[Term, ...]:
    return tuple(part for arg in node.args for part in get_factors(arg)) if node.op == Op.MUL else (node,)


def is_oscillating_call(node: Term, variable: Term) -> bool:
    return (
        node.op == Op.CALL
        and node.function in ("sin", "cos", "tan", "besselj", "bessely")
        and variable in node.free_symbols
    )


def is_infinite(end: Term) -> bool:
    return end is build.OO or end is build.MINUS_OO


def evaluate_entrywise(evaluator: Evaluator, node: Term, method: Callable[[Evaluator, Term], Value]) -> Value:
    """Apply `method` to each entry of the matrix-valued integral, series or limit `node`."""

    def evaluate_entry(i: int, j: int) -> Value:
        body = make_term(Op.ENTRY, (node.args[0], build.number(i + 1), build.number(j + 1)))
        return method(evaluator, replace_args(node, (body, *node.args[1:])))

    height, width = map(evaluator.evaluate_integer, get_dimensions(node))
    return tabulate_matrix(height, width, evaluate_entry)


def evaluate_termwise(evaluator: Evaluator, body: Term, variable: Term, method: Callable[[Term], Value]) -> Value:
    """Apply `method` to each summand of `body`, so that no peak is missed, or to `body` if a summand has no value."""
    parts = _split_summands(evaluator, body, variable)
    if parts != [body] and len(parts) <= _MAX_SUMMANDS:
        values = []
        for part in parts:
            try:
                values.append(method(part))
            except StepLimitError:
                raise
            except EvaluationError:
                break
            if sum(type(value) is Infinite for value in values) > 1:
                break
        else:
            return reduce(add, values)
    return method(body)


def _split_summands(evaluator: Evaluator, node: Term, variable: Term) -> list[Term]:
    variables = frozenset((variable,))

    def is_mixed(part: Term) -> bool:
        finite = (
            part.op == Op.SUM and _are_constant(part.args[2:], variables) and not any(map(is_infinite, part.args[2:]))
        )
        return (part.op == Op.ADD or finite) and _has_peak(part, variable) and get_degree(part, variables) is None

    if is_mixed(node):
        parts = node.args if node.op == Op.ADD else evaluator.unroll_binder(node)
        return [term for part in parts for term in _split_summands(evaluator, part, variable)] or [node]
    mixed = [i for i, arg in enumerate(node.args) if is_mixed(arg)] if node.op == Op.MUL else []
    if not 0 < len(mixed) < 3:
        return [node]
    before, after = node.args[: mixed[0]], node.args[mixed[0] + 1 :]
    parts = [build.mul(*before, part, *after) for part in _split_summands(evaluator, node.args[mixed[0]], variable)]
    return (
        [node] if parts == [node] else [term for part in parts for term in _split_summands(evaluator, part, variable)]
    )


@lru_cache(maxsize=4096)
def _has_peak(node: Term, variable: Term) -> bool:
    """Return whether `node` may be concentrated around a value of `variable`. A logarithm or a polynomial is not."""
    if variable not in node.free_symbols or (node.op == Op.CALL and node.function in ("log", "sin", "cos", "abs")):
        return False
    if node.op in (Op.ADD, Op.MUL, Op.SUM, Op.MATMUL, Op.TRACE, Op.TRANSPOSE, Op.ENTRY):
        return any(_has_peak(arg, variable) for arg in node.args)
    if node.op == Op.POW and node.args[1].op == Op.NUMBER and node.args[1].value > 0:
        return _has_peak(node.args[0], variable)
    return node.op != Op.SYMBOL


def has_dependent_size(body: Term, variable: Term) -> bool:
    """Return whether the length of a sum or the size of a matrix in `body` depends on `variable`."""
    return any(
        variable in part.free_symbols
        for node in walk_terms(body)
        for part in (node.args[2:] if node.op in (Op.SUM, Op.PRODUCT, Op.LARGEST, Op.SMALLEST) else node.shape or ())
        if node.op not in (Op.SUM, Op.PRODUCT) or not any(map(is_infinite, node.args[2:]))
    )
