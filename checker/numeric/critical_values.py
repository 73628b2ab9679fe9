"""Conditions that select the parameter values at which a formula changes form. Random points rarely satisfy them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain, combinations, islice, product, zip_longest

from checker.ir import build
from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.ir.traversal import substitute, walk_terms

type Conditions = tuple[Term, ...]  # to be satisfied at one point

_BINDERS = (Op.LIMIT, Op.INTEGRAL, Op.EXPECT, Op.SUM, Op.PRODUCT)
_MAX_TERMS = 8
_MAX_COMBINATIONS = 40
_JUMP_OFFSET = Fraction(1, 2**50)
_QUARTER_PERIODS = (4, 2, 29, 31, 28, 30, -4, 1, 3, -1, -2, 5)


def find_critical_conditions(formulas: Sequence[Term], excluded: set[Term]) -> list[Conditions]:
    """List the conditions for `formulas`, interleaved by kind. None of them constrains a symbol in `excluded`."""
    nodes = list(walk_terms(*formulas))
    generators = (_generate_thresholds, _generate_jumps, _generate_phases, _generate_window_centers)
    rows = zip_longest(*(generate(nodes, excluded) for generate in generators))
    return list(dict.fromkeys(filter(None, chain.from_iterable(rows))))


def _select_parameters(candidates: Iterator[Term], nodes: list[Term], excluded: set[Term]) -> list[Term]:
    """Keep the scalar terms in free symbols. The index of a finite range is replaced by its lower limit."""
    lower_limits = {node.args[1]: node.args[2] for node in nodes if node.op in (Op.SUM, Op.PRODUCT, Op.FORALL)}
    instances = (
        substitute(term, {index: lower_limits[index] for index in term.free_symbols if index in lower_limits})
        for term in candidates
    )
    selected = (
        term
        for term in instances
        if term.shape is None
        and term.free_symbols
        and not any(symbol.declaration.level or symbol in excluded for symbol in term.free_symbols)
    )
    return list(dict.fromkeys(selected))[:_MAX_TERMS]


def _extract_coefficients(binder: Term) -> Iterator[Term]:
    """Yield the maximal scalar subterms of the body that are constant in the bound variable."""
    body, variable = binder.args[:2]
    for node in walk_terms(body):
        if variable in node.free_symbols and node.op in (Op.ADD, Op.MUL, Op.POW, Op.CALL):
            constants = [arg for arg in node.args if variable not in arg.free_symbols and arg.shape is None]
            if len(constants) > 1 and node.op in (Op.ADD, Op.MUL):
                yield (build.add if node.op == Op.ADD else build.mul)(*constants)
            yield from constants


def _generate_thresholds(nodes: list[Term], excluded: set[Term]) -> Iterator[Conditions]:
    """Convergence and resonance change where a rate, a base or an exponent crosses 0, 1, -1 or another of them."""
    candidates = (term for node in nodes if node.op in _BINDERS for term in _extract_coefficients(node))
    parameters = _select_parameters(candidates, nodes, excluded)
    thresholds = [(parameter, build.number(value)) for value in (0, 1, -1) for parameter in parameters]
    pairs = [(a, other) for a, b in combinations(parameters[:4], 2) for other in (b, build.negate(b))]
    secondary = [(parameter, build.number(Fraction(n, 2))) for n in (4, -4, 1, -1) for parameter in parameters]
    for group in (thresholds, pairs, secondary):
        yield from ((parameter.eq(value),) for parameter, value in group)
        for parameter, value in group:
            yield from ((parameter > value,), (parameter < value,))


def _generate_jumps(nodes: list[Term], excluded: set[Term]) -> Iterator[Conditions]:
    """Yield the discontinuities of floor, ceiling and mod, and a point on each side of them."""
    candidates = (
        build.divide(*node.args) if node.function == "mod" else node.args[0]
        for node in nodes
        if node.op == Op.CALL and node.function in ("floor", "ceiling", "mod")
    )
    arguments = _select_parameters(candidates, nodes, excluded)
    for integer, offset in product((1, 0, -1, 2, 3, 10, 1000), (Fraction(0), -_JUMP_OFFSET, _JUMP_OFFSET)):
        yield from ((argument.eq(build.number(integer + offset)),) for argument in arguments)


def _generate_phases(nodes: list[Term], excluded: set[Term]) -> Iterator[Conditions]:
    """Yield the zeros and extrema of trigonometric functions over several periods, and the regions between them."""
    candidates = (node.args[0] for node in nodes if node.op == Op.CALL and node.function in ("sin", "cos", "tan"))
    for count, phase in product(_QUARTER_PERIODS, _select_parameters(candidates, nodes, excluded)):
        angle = build.mul(build.number(Fraction(count, 2)), build.PI)
        yield (phase.eq(angle),)
        yield (phase > angle if count > 0 else phase < angle,)


def _generate_window_centers(nodes: list[Term], excluded: set[Term]) -> Iterator[Conditions]:
    """Yield the centers of regions that are narrow in several variables at once."""
    margins = _select_parameters(
        (
            build.subtract(*(node.args if node.op in (Op.GT, Op.GE) else node.args[::-1]))
            for node in nodes
            if node.op in (Op.LT, Op.LE, Op.GT, Op.GE) and node.args[0].shape is None
        ),
        nodes,
        excluded,
    )
    offsets = (
        node.args[0]
        for node in nodes
        if (node.op == Op.CALL and node.function == "abs") or (node.op == Op.POW and node.args[1] is build.TWO)
    )
    centers = [offset.eq(0) for offset in _select_parameters(offsets, nodes, excluded) if offset.op == Op.ADD]
    centers += [a.eq(b) for a, b in combinations(margins, 2) if a.free_symbols == b.free_symbols]
    by_symbols = defaultdict(list)
    for center in centers:
        by_symbols[center.free_symbols].append(center)
    if len(by_symbols) > 1:
        yield from islice(product(*by_symbols.values()), _MAX_COMBINATIONS)
    for count in (2, 3):
        solvable = (group for group in combinations(centers, count) if _count_symbols(group) >= count)
        yield from islice(solvable, _MAX_COMBINATIONS)


def _count_symbols(conditions: Conditions) -> int:
    return len({symbol for condition in conditions for symbol in condition.free_symbols})
