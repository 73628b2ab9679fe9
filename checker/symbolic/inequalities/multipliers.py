"""Proves that a difference is a nonnegative combination of premises plus a sum of squares.

This is the form of a step in a convergence proof. The multipliers may depend on parameters, such as a step size. They
are searched for with floats at sample values of the parameters, and then verified symbolically.
"""

import operator
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice

from checker.ir import build
from checker.ir.build import ONE, TWO, ZERO, subtract
from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.symbolic import normal, signs
from checker.symbolic.core.context import Context
from checker.symbolic.core.sign import Sign
from checker.symbolic.inequalities import pruning, quadratic_forms
from checker.symbolic.inequalities.goal import Goal, generate_inequalities
from checker.symbolic.inequalities.quadratic_forms import GramLayout, LinearForm, Monomials
from checker.symbolic.signs import definedness

_MAX_PREMISES = 8
_MAX_FEATURES = 40
_MAX_CANDIDATES = 3  # sets of multipliers that are verified symbolically
_SAMPLE_COUNT, _POINT_COUNT = 4, 100
_TOLERANCE = 1e-9


class _Coefficient:
    """A function of the parameters: its values at the samples, and a callback that builds its term."""

    __slots__ = ("values", "build_term")

    def __init__(self, values: Sequence[float], build_term: Callable[[], Term]) -> None:
        self.values, self.build_term = values, build_term

    def __bool__(self) -> bool:
        return any(self.values)

    def __sub__(self, other: _Coefficient) -> _Coefficient:
        pairs = zip(self.values, other.values, strict=True)
        values = [a - b if abs(a - b) > _TOLERANCE * abs(a) else 0.0 for a, b in pairs]
        return self._combine(other, values, subtract) if other else self

    def __mul__(self, other: _Coefficient) -> _Coefficient:
        return self._combine(other, list(map(operator.mul, self.values, other.values, strict=True)), build.mul)

    def __truediv__(self, other: _Coefficient) -> _Coefficient:
        return self._combine(other, list(map(operator.truediv, self.values, other.values, strict=True)), build.divide)

    def _combine(self, other: _Coefficient, values: list[float], operation: Callable[..., Term]) -> _Coefficient:
        return _Coefficient(values, lambda: operation(self.build_term(), other.build_term())) if any(values) else _ZERO


def _make_coefficient(term: Term, values: Sequence[float]) -> _Coefficient:
    return _Coefficient(values, lambda: term)


_ZERO, _ONE, _FOUR = (_make_coefficient(build.number(n), [n] * _SAMPLE_COUNT) for n in (0, 1, 4))
# (a_1, ..., a_m, b) stands for b - sum of a_k * multiplier_k, and as an equation sets that to 0.
type _Row = list[_Coefficient]


def prove_by_multipliers(goal: Goal) -> Sign:
    ctx = goal.ctx
    target = normal.expand_monomials(goal.original, ctx)
    premises = _select_premises(target, goal) if len(target) <= _MAX_FEATURES else None
    if premises is None:
        return Sign.UNKNOWN
    expansions = [*(expansion for _, expansion in premises), target]
    unknowns = quadratic_forms.select_unknowns(expansions, ctx)
    *forms, target_form = (quadratic_forms.collect_features(expansion, unknowns) for expansion in expansions)
    used = [(condition, form) for (condition, _), form in zip(premises, forms, strict=True) if form.keys() - {ONE}]
    forms = [form for _, form in used]
    features = list(dict.fromkeys(feature for form in (target_form, *forms) for feature in form))
    if not 1 < len(features) <= _MAX_FEATURES:
        return Sign.UNKNOWN
    layout = quadratic_forms.build_layout(features, goal.original, ctx)
    candidates = _generate_multipliers([*forms, target_form], features, layout, ctx) if forms else iter([[]])
    for multipliers in islice(candidates, _MAX_CANDIDATES):
        residual = dict(target_form)
        for multiplier, form in zip(multipliers, forms, strict=True):
            for feature, coefficient in form.items():
                residual[feature] = subtract(residual.get(feature, ZERO), build.mul(multiplier, coefficient))
        if all(
            definedness.is_total(multiplier, ctx) and goal.prove_nonnegative(multiplier) for multiplier in multipliers
        ) and quadratic_forms.prove_semidefinite(residual, layout, goal):
            conditions = [(c, m) for (c, _), m in zip(used, multipliers, strict=True) if m is not ZERO]
            for condition, multiplier in conditions:
                ctx.record_step(f"use {condition} with the multiplier {multiplier}")
            is_strict = any(c.op in (Op.LT, Op.GT) and signs.is_positive(m, ctx) for c, m in conditions)
            return Sign.POSITIVE if is_strict else Sign.NONNEGATIVE
    return Sign.UNKNOWN


def _select_premises(target: Monomials, goal: Goal) -> list[tuple[Term, Monomials]] | None:
    """Return the inequalities of the context that are connected to `target` by atoms, each with its expansion."""
    ctx, candidates = goal.ctx, []
    for condition, low, high in generate_inequalities(ctx, goal.original):
        if low is ZERO and (high.op in (Op.SYMBOL, Op.MEMBER) or (high.op != Op.ADD and condition not in ctx.premises)):
            continue  # the sign of an atom, or a consequence of definedness
        if _has_root_factor(low) and signs.is_nonnegative(low, ctx):
            low, high = build.power(low, TWO), build.power(high, TWO)
        candidates.append((condition, normal.expand_monomials(subtract(high, low), ctx)))
    atoms, selected = _collect_atoms(target), []
    while connected := [pair for pair in candidates if pair not in selected and atoms & _collect_atoms(pair[1])]:
        selected += connected
        atoms = atoms.union(*(_collect_atoms(expansion) for _, expansion in connected))
    return selected[:_MAX_PREMISES]


def _has_root_factor(term: Term) -> bool:
    factors = term.args if term.op == Op.MUL else (term,)
    return any(f.function == "abs" or (f.op == Op.POW and f.args[1] is build.HALF) for f in factors)


def _collect_atoms(expansion: Monomials) -> set[Term]:
    return {base for _, powers in expansion for base, _ in powers}


def _generate_multipliers(
    forms: list[LinearForm], features: list[Term], layout: GramLayout, ctx: Context
) -> Iterator[list[Term]]:
    """Yield multipliers for `forms[:-1]` that appear to leave a semidefinite residual of `forms[-1]`."""
    coefficients = [form.get(feature, ZERO) for feature in features for form in forms]
    distinct = list(dict.fromkeys(coefficients))
    parameters = frozenset(symbol for term in distinct for symbol in term.free_symbols)
    conditions = [condition for condition in ctx.conditions if condition.free_symbols <= parameters]
    samples = list(islice(pruning.generate_samples(distinct, conditions, ctx, _POINT_COUNT), _SAMPLE_COUNT))
    if not samples:
        return
    columns = zip(*(samples * _SAMPLE_COUNT)[:_SAMPLE_COUNT], strict=True)
    sampled = {term: _make_coefficient(term, values) for term, values in zip(distinct, columns, strict=True)}
    rows = {feature: [sampled[form.get(feature, ZERO)] for form in forms] for feature in features}
    count = len(forms) - 1
    system: dict[int, _Row] = {}
    for feature in features:
        if feature not in layout.cells:
            row = _reduce_row(rows[feature], system)
            if row[-1] and not any(row[:-1]):
                return
            system = _add_equation(row, system) or system
    cells = {cell: rows[feature] for feature, cell in layout.cells.items()}
    equations = [[_ONE if i == k else _ZERO for i in range(count + 1)] for k in range(count)]
    equations += [*cells.values(), *_generate_minor_gradients(cells, system)]
    seen = set()
    for solution in _generate_solutions(system, [_reduce_row(row, system) for row in equations], count, ctx):
        multipliers = [solution[k][-1] for k in range(count)]
        key = tuple(round(multiplier.values[0], 9) for multiplier in multipliers)
        if key not in seen and all(min(multiplier.values) >= 0 for multiplier in multipliers):
            seen.add(key)
            ctx.consume_steps(len(cells))
            residual = {cell: _reduce_row(row, solution)[-1].values for cell, row in cells.items()}
            if all(_is_semidefinite({c: v[i] for c, v in residual.items()}, layout.size) for i in range(len(samples))):
                yield [quadratic_forms.cancel_factors(m.build_term(), ctx) if m else ZERO for m in multipliers]


def _generate_minor_gradients(cells: dict[tuple[int, int], _Row], system: dict[int, _Row]) -> Iterator[_Row]:
    """Yield the equations for the stationary points of each 2-by-2 principal minor, 4 a c - b**2."""
    for (i, j), cross_row in cells.items():
        if i != j:
            a, b, c = (_reduce_row(row, system) for row in (cells[i, i], cross_row, cells[j, j]))
            for k in range(len(a) - 1):
                if b[k]:
                    yield [
                        (b[k] * y - (_ZERO - b[k] * y)) - _FOUR * (a[k] * z - (_ZERO - c[k] * x))
                        for x, y, z in zip(a, b, c, strict=True)
                    ]


def _generate_solutions(
    system: dict[int, _Row], equations: list[_Row], count: int, ctx: Context
) -> Iterator[dict[int, _Row]]:
    """Yield each completion of `system` by some of `equations` that determines all `count` multipliers."""
    equations = [row for row in equations if any(row[:-1])]
    for chosen in combinations(equations, count - len(system)):
        ctx.consume_steps(count * len(chosen))
        solution: dict[int, _Row] | None = system
        for row in chosen:
            solution = None if solution is None else _add_equation(_reduce_row(row, solution), solution)
        if solution is not None:
            yield solution


def _reduce_row(row: _Row, system: dict[int, _Row]) -> _Row:
    """Eliminate from `row` the pivot columns of `system`, which is in reduced row echelon form."""
    for column, pivot_row in system.items():
        if factor := row[column]:
            row = [entry - factor * other if other else entry for entry, other in zip(row, pivot_row, strict=True)]
    return row


def _add_equation(row: _Row, system: dict[int, _Row]) -> dict[int, _Row] | None:
    """Return `system` with the reduced `row`, or None if `row` has no pivot."""
    column = next((k for k, entry in enumerate(row[:-1]) if all(entry.values)), None)
    if column is None:
        return None
    pivot = {column: [entry / row[column] for entry in row]}
    return {k: _reduce_row(other, pivot) for k, other in system.items()} | pivot


def _is_semidefinite(coefficients: dict[tuple[int, int], float], size: int) -> bool:
    """Attempt a Cholesky factorisation of the quadratic form with `coefficients`, after a small diagonal shift."""
    shift = _TOLERANCE * (1 + max(map(abs, coefficients.values()), default=0))
    matrix = [[0.0] * size for _ in range(size)]
    for (i, j), value in coefficients.items():
        matrix[i][j] = matrix[j][i] = value + shift if i == j else value / 2
    while matrix:
        (pivot, *top), *rest = matrix
        if pivot <= 0:
            return False
        matrix = [[a - row[0] * b / pivot for a, b in zip(row[1:], top, strict=True)] for row in rest]
    return True
