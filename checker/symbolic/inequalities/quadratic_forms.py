"""Sums of monomials as quadratic forms in vectors of any size, with coefficients that depend on parameters.

A feature is the part of a monomial that contains the unknowns. If each feature is an inner product <u_i, u_j>, the
sum is tr(Q G) for the Gram matrix G. G is semidefinite, so the sum is nonnegative if Q is semidefinite.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from checker.ir import build
from checker.ir.build import ONE, subtract
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions, is_one
from checker.ir.terms import Term, get_integer_value, make_term
from checker.ir.traversal import walk_terms
from checker.symbolic import normal, signs
from checker.symbolic.core.context import Context
from checker.symbolic.inequalities.goal import Goal
from checker.symbolic.signs import definedness, definiteness
from checker.symbolic.signs.polynomials import canonicalise_term

type Monomials = list[tuple[Fraction, normal.Powers]]
type LinearForm = dict[Term, Term]  # the coefficient of each feature


class GramLayout(NamedTuple):
    size: int
    cells: dict[Term, tuple[int, int]]  # the entry of the Gram matrix that each feature equals


class _Root(NamedTuple):
    """The vector S^(1/2) `value`, where S is the semidefinite `metric`, or 1."""

    value: Term
    metric: Term = ONE


def select_unknowns(expansions: Sequence[Monomials], ctx: Context) -> set[Term]:
    """Return the inner products, the atoms without a sign, and the atoms that occur only linearly beside neither."""
    monomials = [powers for expansion in expansions for _, powers in expansion]
    atoms = dict.fromkeys(base for powers in monomials for base, _ in powers if base.free_symbols)
    unknowns = {
        atom
        for atom in atoms
        if atom.op == Op.TRACE or (atom.op != Op.ADD and not signs.infer_interval(atom, ctx).sign)
    }
    for atom in atoms:
        uses = [dict(powers) for powers in monomials if atom in dict(powers)]
        if all(use[atom] is ONE and unknowns.isdisjoint(use) for use in uses):
            unknowns.add(atom)
    return unknowns


def collect_features(expansion: Monomials, unknowns: set[Term]) -> LinearForm:
    form: LinearForm = {}
    for coefficient, powers in expansion:
        feature = canonicalise_term(build.mul(*(build.power(*power) for power in powers if power[0] in unknowns)))
        parameters = (build.power(*power) for power in powers if power[0] not in unknowns)
        form[feature] = build.add(form.get(feature, build.ZERO), build.mul(build.number(coefficient), *parameters))
    return form


def build_layout(features: Iterable[Term], source: Term, ctx: Context) -> GramLayout:
    """Give cells to the squares, to the inner products of their roots, and to the other nonnegative `features`."""
    features = list(features)
    # The normal form writes the squared norm of a sum of vectors in `source` as a double sum.
    sums = [
        _Root(n) for n in walk_terms(source) if n.op == Op.SUM and n.shape and n.free_symbols <= source.free_symbols
    ]
    sum_roots = {_multiply_roots(root, root, ctx): root for root in sums}
    roots = {feature: sum_roots.get(feature) or _find_root(feature, ctx) for feature in features}
    diagonal = [f for f in features if roots[f] is not None]
    cells = {feature: (index, index) for index, feature in enumerate(diagonal)}
    for (i, left), (j, right) in combinations(enumerate(roots[feature] for feature in diagonal), 2):
        if len(cells) < len(features) and left and right and (product := _multiply_roots(left, right, ctx)) in roots:
            cells.setdefault(product, (i, j))
    others = [feature for feature in features if feature not in cells and signs.is_nonnegative(feature, ctx)]
    cells |= {feature: (index, index) for index, feature in enumerate(others, len(diagonal))}
    return GramLayout(len(diagonal) + len(others), cells)


def _find_root(feature: Term, ctx: Context) -> _Root | None:
    if feature.op == Op.TRACE:
        return min(_generate_vector_roots(feature, ctx), key=lambda root: root.value.node_count, default=None)
    factors = feature.args if feature.op == Op.MUL else () if feature is ONE else (feature,)
    halves = []
    for factor in factors:
        exponent = get_integer_value(factor.args[1]) if factor.op == Op.POW else None
        if exponent is None or exponent % 2:
            return None
        halves.append(build.power(factor.args[0], build.number(exponent // 2)))
    return _Root(build.mul(*halves))


def _generate_vector_roots(trace: Term, ctx: Context) -> Iterator[_Root]:
    """Yield the roots of the rotations of `trace` that have the form tr(W' S W)."""
    word = trace.args[0].args if trace.args[0].op == Op.MATMUL else ()
    half = len(word) // 2
    has_vector = any(is_one(get_dimensions(letter)[1]) for letter in word)
    for start in range(len(word)):
        rotated = word[start:] + word[:start]
        left, metric, right = rotated[:half], build.mul(*rotated[half:-half]), rotated[-half:]
        if (
            is_one(get_dimensions(right[-1])[1]) == has_vector
            and all(definiteness.transpose_matrix(a, ctx) is b for a, b in zip(left, reversed(right), strict=True))
            and definiteness.infer_definiteness(metric, ctx)
        ):
            yield _Root(build.mul(*right), metric)


def _multiply_roots(left: _Root, right: _Root, ctx: Context) -> Term | None:
    """Return the inner product of two roots as a feature, or None if it has no closed form."""
    if left.value.shape != right.value.shape:
        return None
    if left.value.shape is None:
        return canonicalise_term(build.mul(left.value, right.value))
    are_inverses = any(a.op == Op.INVERSE and a.args[0] is b for a, b in ((left[1], right[1]), (right[1], left[1])))
    if left.metric is not right.metric and not are_inverses:
        return None
    product = build.mul(left.value.T, ONE if are_inverses else left.metric, right.value)
    return canonicalise_term(
        normal.simplify(product if product.shape is None else make_term(Op.TRACE, (product,)), ctx)
    )


def cancel_factors(term: Term, ctx: Context) -> Term:
    """Return `term` as a product of powers of irreducible factors."""
    constant, powers = normal.factorize(term, ctx)
    return build.mul(build.number(constant), *(build.power(*power) for power in powers))


def prove_semidefinite(form: LinearForm, layout: GramLayout, goal: Goal) -> bool:
    """Prove that `form` is nonnegative by completing squares. A feature without a cell must cancel."""
    ctx = goal.ctx
    matrix = [[build.ZERO] * layout.size for _ in range(layout.size)]
    for feature, coefficient in form.items():
        if feature in layout.cells:
            i, j = layout.cells[feature]
            matrix[i][j] = matrix[j][i] = coefficient if i == j else build.mul(build.HALF, coefficient)
        elif not normal.is_zero(coefficient, ctx):
            return False
    remaining = list(range(layout.size))
    while remaining:
        pivot = next((p for i in remaining if (p := _divide_row(matrix[i], i, remaining, ctx))), None)
        if pivot is None:
            return False
        index, ratios = pivot
        if not goal.prove_nonnegative(matrix[index][index]):
            return False
        remaining.remove(index)
        for i, ratio in ratios.items():
            for j in ratios:
                matrix[i][j] = normal.simplify(subtract(matrix[i][j], build.mul(ratio, matrix[index][j])), ctx)
    return True


def _divide_row(row: list[Term], index: int, columns: list[int], ctx: Context) -> tuple[int, dict[int, Term]] | None:
    """Return `index` and the nonzero ratios `row[j] / row[index]`, if they are defined even where the pivot is 0."""
    ratios = {}
    for j in columns:
        if j != index and not normal.is_zero(row[j], ctx):
            ratio = ratios[j] = cancel_factors(build.divide(row[j], row[index]), ctx)
            if not definedness.is_total(ratio, ctx):
                return None
            if not normal.is_zero(subtract(build.mul(ratio, row[index]), row[j]), ctx):
                return None
    return index, ratios
