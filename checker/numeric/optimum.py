"""Comparison of a claimed optimum with candidate points: the sampled point, and points on the chord between them."""

from collections.abc import Iterator

from flint import ctx, fmpq

from checker.ir.build import OO, TRUE
from checker.ir.operators import Op
from checker.ir.relations import NONSTRICT_INEQUALITIES
from checker.ir.terms import Term, make_term
from checker.ir.traversal import get_base_symbol, substitute
from checker.numeric.analysis.structure import get_degree
from checker.numeric.errors import DivergenceError, IndexRangeError, PrecisionError, UndefinedError
from checker.numeric.evaluation import matrices
from checker.numeric.evaluation.conditions import Assessment, assess_condition, evaluate_comparison
from checker.numeric.evaluation.evaluator import LazyFamily
from checker.numeric.evaluation.values import Infinite, Value, add_error
from checker.numeric.sampling.declarations import generate_declared_conditions
from checker.numeric.sampling.ranges import SIGN_FACTS
from checker.numeric.sampling.space import SampleSpace

_CONVEX_FACTS = {*SIGN_FACTS, "symmetric", "positive_definite", "positive_semidefinite", "diagonal"}
_APPROACH_FRACTIONS = tuple(fmpq(1, 2**bits) for bits in (24, 48, 72))


def _build_closure(condition: Term) -> Term:
    if condition.op in (Op.AND, Op.OR):
        return make_term(condition.op, tuple(map(_build_closure, condition.args)))
    if condition.op == Op.FORALL:
        return make_term(Op.FORALL, (_build_closure(condition.args[0]), *condition.args[1:]))
    if condition.op == Op.NE or (condition.op == Op.FACT and condition.label in ("invertible", "full_rank")):
        return TRUE
    if condition.op == Op.FACT and condition.label == "positive_definite":
        return make_term(Op.FACT, condition.args, "positive_semidefinite")
    return (
        make_term(NONSTRICT_INEQUALITIES[condition.op], condition.args)
        if condition.op in NONSTRICT_INEQUALITIES
        else condition
    )


def _interpolate_values(start: Value, end: Value, fraction: fmpq) -> Value:
    if type(start) is LazyFamily:
        return LazyFamily(lambda index: _interpolate_values(start[index], end[index], fraction))
    return start + (end - start) * fraction


class OptimalityTest:
    def __init__(self, space: SampleSpace, statement: Term) -> None:
        self.space, self.evaluator = space, space.evaluator
        self.objective, self.relation = statement.args[0], Op.GE if statement.label == "max" else Op.LE
        self.statement, self.finiteness = statement, abs(self.objective) < OO
        self.pairs = list(zip(statement.args[1::2], statement.args[2::2], strict=True))
        self.symbols = list(dict.fromkeys(get_base_symbol(variable) for variable, _ in self.pairs))
        self.region = [premise for premise in space.given if not premise.free_symbols.isdisjoint(self.symbols)]
        for variable, _ in self.pairs:
            uses_parent = variable.op == Op.ENTRY or get_base_symbol(variable).declaration.simplex
            self.region += generate_declared_conditions(
                variable.args[0] if uses_parent and variable.op != Op.SYMBOL else variable
            )
        self.integers = {symbol for symbol in self.symbols if "integer" in symbol.declaration.facts}
        # No sequence of feasible integers approaches the boundary of a strict constraint.
        self.closure = [
            c if c.free_symbols & {*self.symbols} <= self.integers else _build_closure(c) for c in self.region
        ]
        # `region` omits the declaration of a family of unknown length; candidates keep it only if it is convex.
        unchecked = {
            fact
            for s in self.symbols
            if None in s.declaration.axes
            for fact in (*s.declaration.facts, *(s.declaration.bounds or ()))
        }
        self.directions = (1, -1) if not unchecked else (1,) if unchecked <= _CONVEX_FACTS else ()
        self.claimed: dict[Term, Value] = {}

    def _assign_values(self, values: dict[Term, Value]) -> None:
        for symbol, value in values.items():
            self.evaluator.assign_value(symbol, value)

    def _evaluate_claimed(self, sampled: dict[Term, Value]) -> dict[Term, Value]:
        claimed = dict(sampled)
        for variable, value in self.pairs:
            claimed[get_base_symbol(variable)] = self._replace_component(
                claimed[get_base_symbol(variable)], variable, self.evaluator.evaluate_term(value)
            )
        return claimed

    def _replace_component(self, base_value: Value, variable: Term, value: Value) -> Value:
        """Return `base_value` with the member or entry `variable` replaced by `value`."""
        if variable.op == Op.SYMBOL:
            return value
        index = tuple(map(self.evaluator.evaluate_integer, variable.args[1:]))
        self.evaluator.evaluate_term(variable)
        if variable.op == Op.MEMBER:
            return LazyFamily(lambda other: value if other == index else base_value[other])
        parent = variable.args[0]
        old = (
            base_value
            if parent.op == Op.SYMBOL
            else base_value[tuple(map(self.evaluator.evaluate_integer, parent.args[1:]))]
        )
        new = matrices.tabulate_matrix(
            *matrices.get_shape(old), lambda i, j: value if (i + 1, j + 1) == index else old[i, j]
        )
        return self._replace_component(base_value, parent, new)

    def _load_candidates(self, sampled: dict[Term, Value]) -> Iterator[None]:
        """Load each candidate point in turn. If the claimed point is not stationary along a feasible chord, one is
        better.
        """
        self._assign_values(sampled)
        yield
        smallest_fraction = fmpq(
            1, 2 ** (self.evaluator.target_bits // 2 if self.evaluator.is_estimated else ctx.prec // 3)
        )
        for fraction in (
            size * direction
            for size in (fmpq(1, 8), fmpq(1, 2**12), smallest_fraction)
            for direction in self.directions
        ):
            self._assign_values(
                {symbol: _interpolate_values(self.claimed[symbol], sampled[symbol], fraction) for symbol in sampled}
            )
            try:
                assessments = [(assess_condition(self.evaluator, condition), condition) for condition in self.region]
            except UndefinedError, PrecisionError:
                continue
            if all(
                assessment.holds and (assessment.is_certain or self._is_affine(condition))
                for assessment, condition in assessments
            ):
                yield

    def _is_affine(self, condition: Term) -> bool:
        """Return whether `condition` is affine, so that it holds along a whole chord and a tie on it is exact."""
        while condition.op == Op.FORALL:
            condition = condition.args[0]
        if condition.op == Op.FACT:
            return condition.args[0].op in (Op.SYMBOL, Op.MEMBER) and condition.label not in (
                "orthogonal",
                "orthonormal",
            )
        degrees = [get_degree(side, frozenset(self.symbols)) for side in condition.args]
        return condition.op == Op.EQ and all(d is not None and d <= 1 for d in degrees)

    def _assess_undefined(self, sampled: dict[Term, Value], error: UndefinedError) -> Assessment:
        """Judge claimed values at which the objective is undefined, by its limit along the chord from `sampled`.

        Where that limit is not worse than the candidate, as with 0 log 0 or a fitted variance of 0, the data are
        degenerate, and `UndefinedError` is raised with the condition that excludes them.
        """
        evaluator, finite = self.evaluator, self.finiteness
        violated = next((c for c in self.region if not assess_condition(evaluator, c).holds), finite)
        self._assign_values(sampled)
        candidate_value = evaluator.evaluate_term(self.objective)
        if type(candidate_value) is Infinite:
            raise UndefinedError
        approach = self._approach_claimed(sampled)
        if approach is None:
            self._assign_values(self.claimed)
            return Assessment(False, condition=finite if error.condition is None else error.condition)
        self._assign_values(sampled)
        sign = 1 if self.relation == Op.GE else -1
        far, near, nearest = (sign * value for value in approach)
        if far - near > 0 and 2 * (near - nearest) > far - near:
            return Assessment(
                False, condition=self.statement, sides=(Infinite(-sign, divergent=False), candidate_value)
            )
        if sign * candidate_value - nearest > 4 * abs(nearest - near) + 4 * abs(near - far):
            return Assessment(
                False, condition=self.statement, sides=(add_error(approach[-1], abs(nearest - near)), candidate_value)
            )
        is_unbounded = near - far > 0 and 2 * (nearest - near) > near - far
        has_data = not self.statement.free_symbols <= {*self.symbols}
        if not has_data and (is_unbounded or not any(node.function == "log" for node in evaluator.nodes)):
            self._assign_values(self.claimed)
            return Assessment(False, condition=finite)
        raise UndefinedError(substitute(violated, {v: value for v, value in self.pairs if v.op == Op.SYMBOL}))

    def _approach_claimed(self, sampled: dict[Term, Value]) -> list[Value] | None:
        """Return the objective at points that converge to the claimed one, or None if it is undefined at them."""
        values = []
        for fraction in _APPROACH_FRACTIONS:
            moved = {
                s: _interpolate_values(self.claimed[s], sampled[s], fraction) for s in sampled if s not in self.integers
            }
            self._assign_values(self.claimed | moved)
            try:
                values.append(self.evaluator.evaluate_term(self.objective))
            except UndefinedError:
                return None
        if Infinite in map(type, values):
            raise UndefinedError
        return values

    def assess_optimum(self, nearby: bool) -> Assessment:
        """Compare the claimed point with the sampled one and, if `nearby`, the chord. A failing point stays loaded."""
        evaluator = self.evaluator
        sampled = {symbol: evaluator.get_cell(symbol).value for symbol in self.symbols}
        self.claimed = self._evaluate_claimed(sampled)
        self._assign_values(self.claimed)
        for condition, closed_condition in zip(self.region, self.closure, strict=True):
            assessment = assess_condition(evaluator, closed_condition)
            if not assessment.holds and assessment.is_certain:
                self._assign_values(sampled)
                evaluator.evaluate_term(self.objective)  # the claim is only about points where this is defined
                self._assign_values(self.claimed)
                return Assessment(False, condition=condition)
        try:
            best = evaluator.evaluate_term(self.objective)
        except IndexRangeError, DivergenceError:
            raise
        except UndefinedError as error:
            return self._assess_undefined(sampled, error)
        result = None
        for _ in self._load_candidates(sampled):
            try:
                candidate_value = evaluator.evaluate_term(self.objective)
            except UndefinedError, PrecisionError:
                if result is None:
                    raise
                continue
            holds, bits = evaluate_comparison(evaluator, self.relation, best, candidate_value)
            if result is None or not holds:
                result = Assessment(holds, bits, self.statement, (best, candidate_value))
            if not holds or not nearby:
                break
        assert result is not None
        return result
