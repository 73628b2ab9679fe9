"""The search for a region in which one formula has no value while another has one."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import batched

from flint import fmpq

from checker.ir import build
from checker.ir.claim import Claim
from checker.ir.operators import Op
from checker.ir.requirements import Requirement
from checker.ir.results import Counterexample
from checker.ir.terms import Term, make_term
from checker.ir.traversal import collect_symbols
from checker.numeric import formatting
from checker.numeric.errors import DivergenceError, EvaluationError, IndexRangeError, PrecisionError, UndefinedError
from checker.numeric.evaluation.values import Infinite
from checker.numeric.random_testing import RandomTester
from checker.numeric.sampling.points import Point, SamplingStrategy, Slot
from checker.numeric.sampling.premises import measure_premise_accuracy, satisfy_premises

_STRATEGIES = (
    SamplingStrategy((2, 3, 4)),
    SamplingStrategy((3, 2, 1), negative=1.0),
    SamplingStrategy((1, 2, 3), negative=0.0, decades=(-1,)),
    SamplingStrategy((4, 1, 2), decades=(1,)),
    SamplingStrategy((2, 4, 1), constants=0.7),
    SamplingStrategy((1,), decades=(3,), negative=0.7),
)
_STEPS_PER_SAMPLE = 6_000
_STEPS_PER_EVALUATION = 300_000
_MAX_STEPS = 1_000_000
_NEIGHBOUR_COUNT = 2
_NEIGHBOUR_RADIUS = fmpq(1, 2**24)


class DomainSearch(RandomTester):
    """Searches inside `given` for points at which `formula` is undefined and `reference` has a finite value.

    `reference_conditions` hold wherever `reference` is defined, and guide the sampling.
    """

    def __init__(
        self,
        formula: Term,
        reference: Term,
        given: Sequence[Term],
        requirements: Sequence[Requirement],
        reference_conditions: Sequence[Term],
    ) -> None:
        # All terms are packed into one statement, so that each uninterpreted function gets one formula.
        pairs = [
            part
            for requirement in requirements
            for part in (requirement.violation, build.conjunction(requirement.guards))
        ]
        parts = (formula.eq(formula), reference.eq(reference), build.conjunction(reference_conditions), *pairs)
        super().__init__(Claim(make_term(Op.AND, parts), tuple(given)), steps=_MAX_STEPS)
        formula_pair, reference_pair, self.reference_condition, *rest = self.statement.args
        self.formula, self.reference = formula_pair.args[0], reference_pair.args[0]
        self.targets = dict(zip(requirements, batched(rest, 2, strict=True), strict=True))

    def find_violation(self, requirement: Requirement, *, isolated: bool = False) -> Counterexample | None:
        """Return such a point that violates `requirement`. Unless `isolated`, its neighbours must be such points."""
        violation, guard = self.targets[requirement]
        conditions = [condition for condition in (guard, self.reference_condition) if condition is not build.TRUE]
        if requirement.is_pole and not isolated and _has_discrete_data(violation):
            return None
        if isolated or violation.op != Op.EQ:
            conditions.insert(0, violation)
        with self._enter_run():
            for strategy in _STRATEGIES if self.checker.space.symbols else _STRATEGIES[:1]:
                if self.statistics.sampling_error or self.evaluator.steps > _MAX_STEPS:
                    break
                with suppress(EvaluationError):
                    point = self._sample_point(strategy, conditions)
                    if self._is_only_reference_defined(point, violation):
                        counterexample = Counterexample(
                            formatting.format_assignments(self.checker.space, self.functions)
                        )
                        neighbours = () if isolated else self._generate_neighbours(point, requirement, violation)
                        if all(self._check_neighbour(neighbour, violation) for neighbour in neighbours):
                            return counterexample
        return None

    def _sample_point(self, strategy: SamplingStrategy, conditions: Sequence[Term]) -> Point:
        point = Point(strategy, self.random, self.constants)
        self.evaluator.limit_steps(_STEPS_PER_SAMPLE * (1 + len(self.given)))
        satisfy_premises(self.checker.space, point, conditions, rounds=3)
        return point

    def _is_only_reference_defined(self, point: Point, violation: Term) -> bool:
        """Return whether the loaded `point` meets `violation`, and gives a value to the reference alone."""
        self.evaluator.limit_steps(_STEPS_PER_EVALUATION)
        if not measure_premise_accuracy(self.checker.space, violation):
            return False
        try:
            self.evaluator.evaluate_term(self.formula)
        except IndexRangeError, DivergenceError:
            return False
        except PrecisionError:
            # An irrational pole or a singular matrix of irrational entries, unless extreme values explain it.
            return violation.op == Op.EQ and point.strategy in _STRATEGIES[:2]
        except UndefinedError:
            return type(self.evaluator.evaluate_term(self.reference)) is not Infinite
        return False

    def _check_neighbour(self, point: Point, violation: Term) -> bool:
        self.evaluator.limit_steps(_STEPS_PER_EVALUATION)
        satisfy_premises(self.checker.space, point, rounds=2)
        return self._is_only_reference_defined(point, violation)

    def _generate_neighbours(self, point: Point, requirement: Requirement, violation: Term) -> Iterator[Point]:
        """Yield `point` with its real coordinates perturbed; for a pole in integers, also with those spread out."""
        for _ in range(_NEIGHBOUR_COUNT):
            yield point.with_values({slot: self._perturb_value(point, slot) for slot in self._list_real_slots(point)})
        if requirement.is_pole and not any(s.shape for s in violation.free_symbols):
            space, symbols = self.checker.space, collect_symbols(violation)
            slots = [slot for slot in point.ranges if point.ranges[slot].step and space.get_symbol(slot) in symbols]
            # This map keeps strict orderings, and leaves the zeros of N - 1 and of N - D.
            slots.sort(key=lambda slot: not space.get_symbol(slot).declaration.bounds)  # an index stays in its range
            spread = {slot: point.values[slot] * (len(slots) + 1) + rank for rank, slot in enumerate(slots, 1)}
            yield replace(point.with_values(spread), strategy=_STRATEGIES[0])

    def _list_real_slots(self, point: Point) -> list[Slot]:
        return [slot for slot, allowed in point.ranges.items() if not allowed.step and type(point.values[slot]) is fmpq]

    def _perturb_value(self, point: Point, slot: Slot) -> fmpq:
        value: fmpq = point.values[slot]
        offset = (abs(value) or 1) * _NEIGHBOUR_RADIUS * fmpq(self.random.randrange(1, 1000), 1000)
        return next((moved for moved in (value + offset, value - offset) if moved in point.ranges[slot]), value)


def _has_discrete_data(condition: Term) -> bool:
    """Return whether `condition` reads counts, bits or labels, whose degenerate values have no neighbourhood."""
    declarations = [symbol.declaration for symbol in condition.free_symbols]
    integers = [declaration for declaration in declarations if "integer" in declaration.facts]
    if any(declaration.axes or declaration.shape for declaration in integers):
        return True
    # An inequality in a single index of unlimited range, such as the poles of gamma(1 - k), can cover a region.
    upper_bounds = [declaration.bounds[1] for declaration in integers if declaration.bounds]
    return any(condition.op == Op.EQ or not bound.free_symbols for bound in upper_bounds)
