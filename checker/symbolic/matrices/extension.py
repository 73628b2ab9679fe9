"""Extension of an identity by continuity (from nonzero scalars and invertible matrices to all), and by induction on
a power.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from checker.ir.build import ONE, ZERO, add, mul, subtract
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.terms import Term, make_term
from checker.ir.traversal import get_declared_terms, substitute, walk_terms
from checker.symbolic import signs
from checker.symbolic.core.context import Context
from checker.symbolic.matrices.constructors import identity, zeros
from checker.symbolic.matrices.premises import PATTERNS

type Prover = Callable[[Term, Context], bool]

_POLYNOMIAL = frozenset(
    (Op.SYMBOL, Op.ADD, Op.MUL, Op.MATMUL, Op.TRANSPOSE, Op.TRACE, Op.DET, Op.ENTRY, Op.SLICE, Op.BLOCK, Op.KRON,
     Op.HADAMARD, Op.DIAG, Op.DIAGONAL, Op.VEC, Op.TABULATE)
)  # fmt: skip
_OPEN = (Op.LT, Op.GT, Op.NE)
_ENTIRE = ("exp", "sin", "cos")
# Under these facts, the nonzero or invertible values are dense.
_DENSE_FACTS = frozenset({"nonnegative", "nonpositive", "symmetric", "positive_semidefinite", *PATTERNS})


def prove_by_continuity(difference: Term, ctx: Context, is_zero: Prover) -> bool:
    """A function that is continuous on an open set is zero there if it is zero on a dense part of it."""
    nodes = list(walk_terms(difference))
    if not any(node.op in (Op.DET, Op.INVERSE) for node in nodes):
        return False
    determinants = [node for node in nodes if node.op == Op.DET]
    candidates = {
        s for node in nodes if node.op in (Op.DET, Op.INVERSE) for s in node.free_symbols
    } & difference.free_symbols
    generic = {}
    for symbol in sorted(candidates, key=lambda s: s.stable_hash):
        fact = _get_generic_fact(symbol, nodes, determinants)
        if fact and _is_continuous(difference, symbol, ctx) and _is_unconstrained(symbol, ctx):
            generic[symbol] = make_term(
                Op.SYMBOL, (), replace(symbol.declaration, facts=tuple(sorted((*symbol.declaration.facts, fact))))
            )
    if not generic:
        return False
    conditions = [
        substitute(condition, generic) for condition in ctx.conditions if not condition.free_symbols.isdisjoint(generic)
    ]
    if not is_zero(substitute(difference, generic), ctx.with_assumptions(*conditions)):
        return False
    ctx.record_method("continuity")
    return True


def _get_generic_fact(symbol: Term, nodes: list[Term], determinants: list[Term]) -> str | None:
    declared = symbol.declaration
    if (
        declared.axes
        or declared.arity
        or declared.bounds
        or declared.level
        or not _DENSE_FACTS.issuperset(declared.facts)
    ):
        return None
    if symbol.shape is None or any(node.op == Op.DIAG and node.args[0] is symbol for node in nodes):
        return "nonzero"
    square = symbol.shape[0] is symbol.shape[1]
    return "invertible" if square and any(symbol in node.free_symbols for node in determinants) else None


def _is_continuous(term: Term, symbol: Term, ctx: Context) -> bool:
    """Return whether `term` is continuous in `symbol` on an open domain."""

    def preserves_continuity(node: Term) -> bool:
        if node.op == Op.POW:
            is_integer = symbol not in node.args[1].free_symbols and signs.is_integer(node.args[1], ctx)
            return is_integer or (node.args[1].op == Op.NUMBER and node.args[1].value < 0 and node.shape is None)
        if node.op in (Op.SUM, Op.PRODUCT):
            return all(symbol not in bound.free_symbols and _is_finite(bound) for bound in node.args[2:])
        return node.op in _POLYNOMIAL or node.op == Op.INVERSE or node.function in (*_ENTIRE, "log", "abs")

    return all(preserves_continuity(node) for node in walk_terms(term) if symbol in node.free_symbols)


def _is_finite(bound: Term) -> bool:
    return not any(node.op == Op.CONSTANT for node in walk_terms(bound))


def _is_unconstrained(symbol: Term, ctx: Context) -> bool:
    return all(
        condition.op in _OPEN and all(_is_continuous(side, symbol, ctx) for side in condition.args)
        for condition in ctx.conditions
        if symbol in condition.free_symbols
    )


def generate_trial_values(matrix: Term, ctx: Context) -> Iterator[Term]:
    """Yield `matrix` at a few simple values of the unconstrained symbols in which it is rational.

    If one of them is invertible, the determinant is not the zero function, so its zeros have no interior.
    """
    values = {}
    for symbol in sorted(matrix.free_symbols, key=lambda s: s.stable_hash):
        declared = symbol.declaration
        is_dense = (_DENSE_FACTS | {"positive", "positive_definite", "invertible", "nonzero"}).issuperset(
            declared.facts
        )
        is_constrained = any(
            condition.op not in _OPEN and symbol in condition.free_symbols for condition in ctx.conditions
        )
        if (
            is_dense
            and not (is_constrained or declared.axes or declared.arity or declared.bounds)
            and _is_rational(matrix, symbol, ctx)
        ):
            rows, columns = get_dimensions(symbol)
            values[symbol] = identity(rows) if rows is columns else zeros(rows, columns)
    yield substitute(matrix, values)
    for symbol in values:
        if not any(node.op in (Op.INVERSE, Op.POW) and symbol in node.free_symbols for node in walk_terms(matrix)):
            yield substitute(matrix, {**values, symbol: zeros(*get_dimensions(symbol))})


def _is_rational(term: Term, symbol: Term, ctx: Context) -> bool:
    """Return whether `term` is a polynomial in `symbol`, its inverse and its powers, all of which exist at the
    identity.
    """
    return all(
        node.op in _POLYNOMIAL
        or node.op in (Op.INVERSE, Op.POW)
        and node.args[0] is symbol
        and _is_continuous(node, symbol, ctx)
        for node in walk_terms(term)
        if symbol in node.free_symbols
    )


def prove_by_induction(difference: Term, ctx: Context, is_zero: Prover) -> bool:
    """D(k) is zero for each k if the first is, and D(k + 1) is D(k), or A D(k) for the base A of a power."""
    powers = [node for node in walk_terms(difference) if node.op == Op.POW and node.shape and node.args[1].free_symbols]
    counts = {s for node in powers for s in node.args[1].free_symbols if s in difference.free_symbols}
    if difference.shape is None or len(counts) != 1:
        return False
    [count] = counts
    first = ONE if "positive" in count.declaration.facts else ZERO if "nonnegative" in count.declaration.facts else None
    if first is None or not _is_induction_variable(count, difference, ctx):
        return False
    successor, size = substitute(difference, {count: add(count, ONE)}), difference.shape[0]
    bases = [
        node.args[0] for node in powers if node.shape == (size, size) and node.free_symbols <= difference.free_symbols
    ]
    steps = (subtract(successor, mul(factor, difference)) for factor in dict.fromkeys((*bases[:1], identity(size))))
    if not (is_zero(substitute(difference, {count: first}), ctx) and any(is_zero(step, ctx) for step in steps)):
        return False
    ctx.record_method("induction")
    return True


def _is_induction_variable(count: Term, difference: Term, ctx: Context) -> bool:
    """Return whether `count` occurs in no size and no condition, and `difference` is defined for all its values if
    for one.
    """
    nodes = list(walk_terms(difference))
    sizes = [
        size
        for node in nodes
        for size in (*(node.shape or ()), *(get_declared_terms(node) if node.op == Op.SYMBOL else ()))
    ]
    declared = count.declaration
    if declared.bounds or set(declared.facts) - {"positive", "nonnegative"} != {"integer"}:
        return False
    if any(count in term.free_symbols for term in (*sizes, *ctx.conditions)):
        return False

    def is_total(node: Term) -> bool:
        if node.op == Op.POW:
            exponent = node.args[1]
            natural = signs.is_integer(exponent, ctx) and signs.is_nonnegative(exponent, ctx)
            return natural and (count not in node.args[0].free_symbols or exponent.op == Op.NUMBER)
        return (node.op in _POLYNOMIAL - {Op.ENTRY, Op.SLICE}) or node.op == Op.SUM or node.function in _ENTIRE

    return all(is_total(node) for node in nodes if count in node.free_symbols)
