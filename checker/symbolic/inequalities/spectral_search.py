"""Proof of an inequality between norms and spectra, by a best-first search over chains of standard bounds."""

import heapq
from collections.abc import Iterator
from itertools import count

from checker.ir.build import ONE, TWO, ZERO, add, call, mul, negate, number, power, subtract, symbol
from checker.ir.operators import SPECTRAL_SCALARS, Op
from checker.ir.shapes import get_dimensions
from checker.ir.terms import Term
from checker.ir.traversal import make_fresh_variable, replace_args, transform_term, walk_terms
from checker.symbolic import inequalities, matrices, normal, signs
from checker.symbolic.core.context import Context
from checker.symbolic.core.sign import Sign
from checker.symbolic.inequalities.spectral_bounds import Bound, BoundGenerator, match_norm
from checker.symbolic.inequalities.vector_bounds import match_p_norm
from checker.symbolic.matrices import decompositions, structure
from checker.symbolic.matrices.coefficients import to_term
from checker.symbolic.matrices.constructors import trace
from checker.symbolic.matrices.indices import to_index_form
from checker.symbolic.matrices.ring import Ring
from checker.symbolic.matrices.spectra import make_eigenvalue, make_singular_value
from checker.symbolic.signs.definiteness import DEFINITENESS_SIGNS

_SEARCH_STEPS = 40_000
_SCALAR_STEPS = 1500
_MAX_CHAIN_LENGTH = 6
_MAX_EXPANSIONS = 30
_INEQUALITIES = (Op.LT, Op.LE, Op.GT, Op.GE)
_MATRIX_SCALARS = SPECTRAL_SCALARS | {Op.TRACE, Op.DET, Op.ENTRY}


def prove_by_spectral_bounds(statement: Term, ctx: Context) -> bool:
    if not any(node.op in _MATRIX_SCALARS for node in walk_terms(statement, *ctx.conditions)):
        return False
    if statement.op not in (*_INEQUALITIES, Op.FACT) or not any(node.shape for node in walk_terms(statement)):
        return False
    with ctx.limit_steps(_SEARCH_STEPS):
        if statement.op == Op.FACT:
            return _prove_fact(statement, ctx)
        return _prove_by_diagonalization(statement, ctx) or _prove_by_search(statement, ctx)
    return False


def _prove_by_search(statement: Term, ctx: Context) -> bool:
    difference, target_sign = _to_sign_goal(statement)
    search = _Search(ctx, difference)
    return all(search.prove_sign(goal, target_sign) for goal in _split_absolute_values(difference))


def _prove_by_diagonalization(statement: Term, ctx: Context) -> bool:
    """Compare the eigenvalues one by one, if `statement` has the determinant of its only matrix."""
    difference, target_sign = _to_sign_goal(statement)
    if not any(node.op == Op.DET for node in walk_terms(difference)):
        return False
    with ctx.limit_steps(_SEARCH_STEPS // 4):
        if (restated := decompositions.diagonalize_single_matrix(difference, ctx)) is not None:
            difference, inner = restated
            difference = normal.simplify(to_index_form(normal.simplify(difference, inner), inner), inner)
            if inequalities.prove_sign(difference, inner, target_sign) >= target_sign:
                ctx.record_method("the spectral theorem")
                return True
    return False


def _prove_fact(fact: Term, ctx: Context) -> bool:
    matrix, ring = fact.args[0], Ring.for_context(ctx)
    if fact.label == "invertible":
        p = ring.convert(matrix)  # c I + E is invertible if the norm of E is less than |c|
        rest = ring.to_term(p.with_terms({word: c for word, c in p.terms.items() if word}))
        return p.value != 0 and _prove_by_search(make_singular_value(rest) < call("abs", to_term(p.value)), ctx)
    if fact.label not in DEFINITENESS_SIGNS or not matrices.is_zero(subtract(matrix, matrix.T), ctx):
        return False
    return (fact.label == "positive_semidefinite" and _has_nonnegative_form(matrix, ctx)) or _prove_by_search(fact, ctx)


def _has_nonnegative_form(matrix: Term, ctx: Context) -> bool:
    v = make_fresh_variable(symbol("v", shape=(get_dimensions(matrix)[0], ONE)), matrix, *ctx.conditions)
    if any(node.op in SPECTRAL_SCALARS for node in walk_terms(matrix)):
        return False
    form = normal.simplify(mul(v.T, matrix, v), ctx)
    return inequalities.prove_inequality(normal.simplify(to_index_form(form, ctx), ctx) >= ZERO, ctx)


def _to_sign_goal(condition: Term) -> tuple[Term, Sign]:
    """Return a scalar and the sign that it has exactly if `condition` holds. A `FACT` is about a symmetric matrix."""
    if condition.op == Op.FACT:
        matrix = condition.args[0]
        return make_eigenvalue(matrix, get_dimensions(matrix)[0]), DEFINITENESS_SIGNS[condition.label]
    greater, lesser = condition.args if condition.op in (Op.GT, Op.GE) else condition.args[::-1]
    sign = Sign.POSITIVE if condition.op in (Op.GT, Op.LT) else Sign.NONNEGATIVE
    return transform_term(subtract(greater, lesser), _extract_trace_scalars), sign


def _extract_trace_scalars(node: Term) -> Term:
    if node.op != Op.TRACE:
        return node
    scalar, factors = structure.split_factors(node.args[0])
    return mul(scalar, trace(mul(*factors)))


def _split_absolute_values(difference: Term) -> list[Term]:
    """R - |u| has a sign if both R - u and R + u have it."""
    summands = difference.args if difference.op == Op.ADD else (difference,)
    for position, summand in enumerate(summands):
        inner = summand.args[-1] if summand.op == Op.MUL else summand
        if inner.function == "abs" and inner.args[0].op == Op.ADD and summand is negate(inner):
            rest = add(*summands[:position], *summands[position + 1 :])
            return [subtract(rest, inner.args[0]), add(rest, inner.args[0])]
    return [difference]


def _get_atoms(term: Term) -> set[Term]:
    return {node for node in walk_terms(term) if node.op in _MATRIX_SCALARS}


def _list_scalars(term: Term) -> list[Term]:
    """Return the outermost scalar functions of matrices in `term`."""
    return [term] if term.op in _MATRIX_SCALARS else [node for arg in term.args for node in _list_scalars(arg)]


class _Search:
    def __init__(self, ctx: Context, difference: Term) -> None:
        # The terms that the premises show to be nonnegative.
        self.slacks = [
            _to_sign_goal(condition)
            for condition in ctx.conditions
            if condition.op in _INEQUALITIES
            and _get_atoms(condition)
            or condition.op == Op.FACT
            and condition.label in DEFINITENESS_SIGNS
            and condition.args[0].op == Op.ADD
        ]
        simplified = [(normal.simplify(slack, ctx), sign) for slack, sign in self.slacks]
        conditions = [slack > ZERO if sign == Sign.POSITIVE else slack >= ZERO for slack, sign in simplified]
        self.ctx = ctx.with_assumptions(*conditions) if conditions else ctx
        ring, intermediates = Ring.for_context(self.ctx), dict[Term, None]()
        self.symmetric_bounds: dict[Term, list[Bound]] = {}
        self.has_entrywise_norms = False
        orders: list[Term] = []
        for node in walk_terms(difference, *(slack for slack, _ in self.slacks)):
            match = match_norm(node, ring)
            self.has_entrywise_norms |= node.op in (Op.SUM, Op.LARGEST, Op.ENTRY)
            if p_norm := match_p_norm(node, self.ctx):
                intermediates[p_norm[0]] = None
                orders.append(p_norm[1])
            matrix = match[1] if match else node.args[0] if node.op in SPECTRAL_SCALARS else None
            if matrix is not None and not any(free.declaration.level for free in matrix.free_symbols):
                intermediates[matrix] = None
        self.generator = BoundGenerator(self.ctx, list(intermediates), orders)

    def prove_sign(self, difference: Term, target_sign: Sign, max_expansions: int = _MAX_EXPANSIONS) -> bool:
        """Lower `difference` by one bound at a time, until the rest evidently has `target_sign`."""
        sequence_numbers, visited = count(), set[Term]()
        frontier: list[tuple[tuple[int, int], int, Term, tuple[str, ...]]] = []

        # The search prefers forms whose scalars are those of the greater side and of the premises.
        greater_side = difference.args[:-1] if difference.op == Op.ADD else ()
        sources = (*greater_side, *(slack for slack, _ in self.slacks))
        targets = {normal.simplify(node, self.ctx) for source in sources for node in _list_scalars(source)}

        def visit_candidate(candidate: Term, names: tuple[str, ...]) -> bool:
            simplified = normal.simplify(candidate, self.ctx)
            if simplified not in visited and self._get_evident_sign(candidate, simplified) >= target_sign:
                for name in names or ("the rules for spectra",):
                    self.ctx.record_method(name)
                return True
            # The normal form has other atoms, and the written form shows the sums and products of matrices.
            for form in (candidate, simplified) if not names else (candidate,) * (simplified not in visited):
                foreign_sizes = [
                    node.node_count for node in _list_scalars(form) if normal.simplify(node, self.ctx) not in targets
                ]
                priority = len(foreign_sizes) + len(names), sum(foreign_sizes)
                heapq.heappush(frontier, (priority, next(sequence_numbers), form, names))
            visited.add(simplified)
            return False

        if visit_candidate(difference, ()):
            return True
        for _ in range(max_expansions):
            if not frontier:
                break
            _, _, current, names = heapq.heappop(frontier)
            variants = self._generate_variants(current, False) if len(names) < _MAX_CHAIN_LENGTH else ()
            if any(visit_candidate(variant, (*names, name)) for variant, name in variants):
                return True
        return False

    def _get_evident_sign(self, difference: Term, simplified: Term) -> Sign:
        sign = signs.infer_interval(simplified, self.ctx).sign
        if not sign and self.ctx.conditions and not _get_atoms(simplified):
            with self.ctx.limit_steps(_SCALAR_STEPS):
                return self.ctx.rules.prove_sign(simplified, self.ctx, Sign.NONNEGATIVE, 2)
        if not sign and simplified.op == Op.ADD and self.slacks:
            coefficient, powers = normal.factorize(difference, self.ctx)
            factored = mul(number(coefficient), *(power(*factor) for factor in powers))
            return signs.infer_interval(factored, self.ctx).sign
        return sign

    def _is_relevant(self, bound: Bound) -> bool:
        """A bound by the 1-norm or the maximum norm is useful only if the claim is about entries."""
        return self.has_entrywise_norms or not any(
            node.function == "abs" and node.args[0].op == Op.ENTRY for node in walk_terms(bound[0])
        )

    def _is_nonnegative(self, term: Term) -> bool:
        return signs.is_nonnegative(term, self.ctx) or signs.is_nonnegative(normal.simplify(term, self.ctx), self.ctx)

    def _is_positive(self, term: Term) -> bool:
        return signs.is_positive(term, self.ctx) or signs.is_positive(normal.simplify(term, self.ctx), self.ctx)

    def _generate_variants(self, node: Term, is_upper: bool) -> Iterator[Bound]:
        """Yield upper or lower bounds on `node`, each with one subterm replaced by a bound."""
        if not _get_atoms(node):
            return
        self.ctx.consume_steps(5)
        if node.op in _MATRIX_SCALARS or match_norm(node, self.generator.ring) or match_p_norm(node, self.ctx):
            yield from self._apply_premises(node, is_upper)
            yield from filter(self._is_relevant, self.generator.generate_bounds(node, is_upper))
            if is_upper and node.op == Op.SINGULAR_VALUE:
                yield from self._bound_symmetric_norm(node.args[0])
            if node.op in SPECTRAL_SCALARS and (simplified := normal.simplify(node, self.ctx)) is not node:
                yield from self._generate_variants(simplified, is_upper)
        args = node.args
        if node.function == "abs" and is_upper:
            yield from self.generator.bound_magnitude(args[0])
        elif node.op == Op.POW:
            yield from self._generate_power_variants(node, is_upper)
        elif node.op in (Op.ADD, Op.MUL) or node.function in ("exp", "log", "max", "min"):
            for position, arg in enumerate(args):
                is_increasing = True
                if node.op == Op.MUL and _get_atoms(arg):
                    cofactor = mul(*args[:position], *args[position + 1 :])
                    is_increasing = self._is_nonnegative(cofactor)
                    if not is_increasing and not self._is_nonnegative(negate(cofactor)):
                        continue
                for bound, name in self._generate_variants(arg, is_upper == is_increasing):
                    if node.function != "log" or is_upper or self._is_positive(bound):
                        yield replace_args(node, (*args[:position], bound, *args[position + 1 :])), name

    def _bound_symmetric_norm(self, matrix: Term) -> Iterator[Bound]:
        """The spectral norm of a symmetric `matrix` is at most c if its eigenvalues lie between -c and c."""
        if matrix.op != Op.ADD or not self.generator.is_symmetric(matrix):
            return
        if matrix not in self.symmetric_bounds:
            self.symmetric_bounds[matrix] = []
            largest, least = (
                normal.simplify(make_eigenvalue(matrix, k), self.ctx) for k in (ONE, get_dimensions(matrix)[0])
            )
            for bound in (largest, negate(least), ONE):
                margins = subtract(bound, largest), add(bound, least)
                with self.ctx.limit_steps(2 * _SCALAR_STEPS):
                    if all(self.prove_sign(margin, Sign.NONNEGATIVE, 4) for margin in margins):
                        self.symmetric_bounds[matrix].append((bound, "the extreme eigenvalues"))
        yield from self.symmetric_bounds[matrix]

    def _generate_power_variants(self, node: Term, is_upper: bool) -> Iterator[Bound]:
        base, exponent = node.args
        if not self._is_nonnegative(base):
            for bound, name in self.generator.bound_magnitude(base) if exponent is TWO and is_upper else ():
                yield power(bound, TWO), name
            return
        is_increasing = self._is_nonnegative(exponent)
        if is_increasing or (self._is_nonnegative(negate(exponent)) and self._is_positive(base)):
            is_base_upper = is_upper == is_increasing
            for bound, name in self._generate_variants(base, is_base_upper):
                if is_base_upper or (self._is_nonnegative if is_increasing else self._is_positive)(bound):
                    yield power(bound, exponent), name

    def _apply_premises(self, node: Term, is_upper: bool) -> Iterator[Bound]:
        """Add to `node`, or subtract from it, a nonnegative term that cancels it."""
        atoms = _get_atoms(normal.simplify(node, self.ctx))
        for slack, _ in self.slacks:
            if atoms and atoms <= _get_atoms(normal.simplify(slack, self.ctx)):
                bound = normal.simplify((add if is_upper else subtract)(node, slack), self.ctx)
                if not atoms <= _get_atoms(bound):
                    yield bound, "the bounds in the premises"
