"""The last stage of the search: points that are constructed from the form of a claim."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, product
from math import inf
from random import Random
from typing import Protocol

from flint import arb, fmpq

from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.numeric import trend
from checker.numeric.critical_values import find_critical_conditions
from checker.numeric.errors import EvaluationError
from checker.numeric.evaluation.conditions import Assessment
from checker.numeric.evaluation.values import ONE, Value
from checker.numeric.rays import Ray, generate_single_rays, list_joint_rays
from checker.numeric.sampling import equations
from checker.numeric.sampling.patterns import PATTERNS
from checker.numeric.sampling.points import Point, SamplingStrategy, Slot
from checker.numeric.sampling.premises import satisfy_premises
from checker.numeric.sampling.space import SampleSpace

_STAGE_STEPS = 200_000
_POINT_STEPS = 100_000
_PROGRESSION_STEPS = 20_000  # per point, until the trend predicts a violation
_TREND_STEPS = 1_500_000  # per point, after that
_MAX_CONSECUTIVE_INTEGER = 42
_MAX_PERTURBED_SLOTS = 12
_MAX_BASE_RAYS = 6
_MIN_POINT_STEPS = 500  # a cached integral costs less, which is no basis for a growth rate
_MAX_COUPLED_RAYS = 6
_COUPLING = fmpq(7, 22)  # about 1 / pi: a sum of n sinusoids peaks at a frequency of pi / n
_MAX_DOUBLINGS = 20
_MAX_SQUARINGS = 15
_BITS_PER_STEP = 1024
_SCREENING_SCALES = (fmpq(2**10), fmpq(2**40))
_BOUNDARY_DISTANCE = fmpq(1, 10**6)

_BASE_STRATEGY = SamplingStrategy((2, 3), negative=0.0)
_PATTERN_STRATEGIES = tuple(replace(_BASE_STRATEGY, patterns=(name,)) for name in PATTERNS)
_MIXED_PATTERN_STRATEGIES = tuple(
    replace(_BASE_STRATEGY, patterns=names)
    for names in product(("ones", "one_hot", "identity", "nilpotent", "alternating"), repeat=2)
    if names[0] != names[1]
)


class PointEvaluator(Protocol):
    """Evaluates the claim at `point`, moved to satisfy `conditions`, in at most `limit` steps.

    It returns the assessment if the claim holds, or None if the point gives no result. It raises if the claim fails.
    """

    def __call__(self, point: Point, conditions: Sequence[Term] = (), limit: int = ...) -> Assessment | None: ...


@dataclass
class DirectedSearch:
    space: SampleSpace
    statement: Term
    evaluate_point: PointEvaluator
    random: Random
    constants: tuple[fmpq, ...]
    max_steps: int

    def run_stages(self) -> str:
        """Run every stage. Return the reason to doubt the claim if a trend predicts a violation, or else ""."""
        for stage in (
            self._try_critical_values,
            self._try_integers,
            self._try_patterns,
            self._try_steep_functions,
            self._try_perturbations,
        ):
            self._run_stage(stage(), _STAGE_STEPS * (3 if self.space.evaluator.is_estimated else 1))
        reasons: list[str] = []
        if self.statement.op in (*trend.ORDERINGS, Op.AND, Op.FORALL):
            self._run_stage(self._follow_sizes(reasons), 3 * _STAGE_STEPS)
            self._run_stage(self._follow_parameters(reasons), 2 * _STAGE_STEPS)
            self._run_stage(self._follow_coupled_sizes(reasons), 2 * _STAGE_STEPS)
            self._run_stage(self._follow_joint_rays(reasons), _STAGE_STEPS)
        return reasons[0] if reasons else ""

    def generate_negative_sizes(self) -> Iterator[tuple[Term, Point]]:
        """Yield each limit of a range that may be negative, with a point at which it is."""
        point = self._create_point(_BASE_STRATEGY)
        for slot, value in product(self._get_size_slots(point), (-1, -2, -3)):
            if fmpq(value) in point.ranges[slot]:
                yield self.space.get_symbol(slot), point.with_values({slot: fmpq(value)})

    def _run_stage(self, stage: Iterator[object], budget: int) -> None:
        evaluator = self.space.evaluator
        end = min(evaluator.steps + budget, self.max_steps)
        if evaluator.steps < end:
            for _ in stage:
                if evaluator.steps > end:
                    break

    def _create_point(self, strategy: SamplingStrategy) -> Point:
        """Draw a point inside the premises if possible. Its `ranges` list the coordinates that were read."""
        point = Point(strategy, self.random, self.constants)
        self.space.evaluator.limit_steps(_POINT_STEPS)
        with suppress(EvaluationError):
            satisfy_premises(self.space, point)
        return point

    def _get_size_slots(self, point: Point) -> list[Slot]:
        return [slot for slot in point.ranges if not slot[1] and self.space.get_symbol(slot) in self.space.sizes]

    def _has_arrays(self) -> bool:
        return any(symbol.shape or symbol.declaration.axes for symbol in self.space.symbols)

    def _try_critical_values(self) -> Iterator[object]:
        space = self.space
        for conditions in find_critical_conditions([self.statement, *space.given], space.coefficients):
            point = Point(_BASE_STRATEGY, self.random, self.constants)
            if conditions[0].op == Op.EQ:
                # Solving these first keeps a periodic premise from selecting its nearest root.
                space.evaluator.limit_steps(_POINT_STEPS // 10)
                with suppress(EvaluationError):
                    equations.solve_equations(space, point, list(conditions))
            yield self.evaluate_point(point, conditions)

    def _try_integers(self) -> Iterator[object]:
        """Try consecutive values of each integer symbol, and the values next to the constants of the claim."""
        point = self._create_point(_BASE_STRATEGY)
        slots = [slot for slot, allowed in point.ranges.items() if allowed.step and not slot[1]]
        adjacent = (int(constant.floor()) + offset for constant in self.constants for offset in (0, 1, -1))
        for value in sorted({*range(_MAX_CONSECUTIVE_INTEGER), *adjacent}):
            for slot, sign in product(slots, (1, -1)):
                is_negative_size = sign * value < 0 and self.space.get_symbol(slot) in self.space.sizes
                if fmpq(sign * value) in point.ranges[slot] and not is_negative_size and (value or sign > 0):
                    yield self.evaluate_point(point.with_values({slot: fmpq(sign * value)}))

    def _try_patterns(self) -> Iterator[object]:
        if self._has_arrays():
            for size, strategy in product((2, 3, 5), (*_PATTERN_STRATEGIES, *_MIXED_PATTERN_STRATEGIES)):
                yield self.evaluate_point(Point(replace(strategy, sizes=(size,)), self.random, self.constants))

    def _try_steep_functions(self) -> Iterator[object]:
        """Draw the coefficients of uninterpreted functions from wide ranges. Quadrature limits their magnitude."""
        if self.space.coefficients:
            exponents = (1, -1, 2) if self.space.evaluator.is_estimated else (1, 2, -2, 4, 9, -9)
            for _, exponent, round_share in product(range(12), exponents, (0.0, 0.7)):
                strategy = SamplingStrategy((2,), decades=(0, exponent), round=round_share, unbounded_coefficients=True)
                yield self.evaluate_point(Point(strategy, self.random, self.constants))

    def _try_perturbations(self) -> Iterator[object]:
        """Perturb the point at which all coordinates are 1, where many inequalities hold with equality."""
        if self.statement.op in trend.ORDERINGS:
            point = self._create_point(_PATTERN_STRATEGIES[0])
            self.evaluate_point(point)
            slots = [slot for slot, allowed in point.ranges.items() if not allowed.step and ONE in allowed]
            point = point.with_values(dict.fromkeys(slots, ONE))
            for offset, slot in product((fmpq(1, 32), fmpq(-1, 32)), slots[:_MAX_PERTURBED_SLOTS]):
                if ONE + offset in point.ranges[slot]:
                    yield self.evaluate_point(point.with_values({slot: ONE + offset}))

    def _generate_base_points(self) -> Iterator[Point]:
        """Yield the points whose sizes are increased: each pattern, each scalar near each endpoint, and extremes."""
        strategies = _PATTERN_STRATEGIES if self._has_arrays() else (_BASE_STRATEGY, SamplingStrategy((2, 3)))
        yield from map(self._create_point, strategies)
        extreme_strategies = [replace(strategies[0], decades=(exponent,)) for exponent in (-6, -6, -6, 6)]
        point = replace(self._create_point(strategies[0]), strategy=extreme_strategies[0])
        for ray in islice(generate_single_rays(self.space, point), _MAX_BASE_RAYS):
            yield point.with_values(ray.compute_values(fmpq(2**24)))
        yield from map(self._create_point, extreme_strategies)

    def _follow_sizes(self, reasons: list[str]) -> Iterator[object]:
        """Double all sizes together, then each by itself, for each pattern."""
        for point in self._generate_base_points() if self.space.sizes else ():
            self.evaluate_point(point)  # array entries are drawn when they are first read
            slots = self._get_size_slots(point)
            for group in [slots] * (len(slots) > 1) + [[slot] for slot in slots]:
                upper_bounds = [high for slot in group if (high := point.ranges[slot].high) is not None]
                maximum = min(upper_bounds, default=None)
                values = [fmpq(2**exponent) for exponent in range(_MAX_DOUBLINGS)]
                assignments = [
                    dict.fromkeys(group, value)
                    for value in values
                    if all(value in point.ranges[slot] for slot in group)
                ]
                follow_trend = point.strategy.is_moderate and not reasons and not _is_near_boundary(point)
                last_value = self._follow_progression(point, assignments, follow_trend, maximum)
                if maximum is not None:
                    is_verified = self.evaluate_point(point.with_values(dict.fromkeys(group, maximum)))
                    last_value = None if is_verified else last_value
                if last_value is not None:
                    names = " and ".join(self.space.get_symbol(slot).declaration.name for slot in group)
                    reasons.append(_describe_trend(f"{names} increases beyond {last_value}"))
                yield None

    def _follow_parameters(self, reasons: list[str]) -> Iterator[object]:
        """Move each scalar towards each of its endpoints."""
        for strategy in (_PATTERN_STRATEGIES[0], SamplingStrategy((2, 3))):
            point = self._create_point(strategy)
            for ray in generate_single_rays(self.space, point):
                self._follow_ray(point, ray, reasons)
                yield None

    def _follow_coupled_sizes(self, reasons: list[str]) -> Iterator[object]:
        """Double the sizes n, with a scalar at a distance of order 1 / n from an endpoint, or of order n."""
        point = self._create_point(_PATTERN_STRATEGIES[0])
        slots = [slot for slot in self._get_size_slots(point) if point.ranges[slot].high is None]
        sizes = [fmpq(2**exponent) for exponent in range(2, _MAX_DOUBLINGS)]
        for ray in islice(generate_single_rays(self.space, point), _MAX_COUPLED_RAYS if slots else 0):
            if not point.ranges[ray.paths[0][0]].step:
                assignments = (dict.fromkeys(slots, size) | ray.compute_values(size * _COUPLING) for size in sizes)
                if self._follow_progression(point, assignments, not reasons) is not None:
                    reasons.append(_describe_trend(f"the sizes increase and {self._describe_ray(ray)}"))
                yield None

    def _describe_ray(self, ray: Ray) -> str:
        limits = (f"{self.space.get_symbol(slot).declaration.name} tends to {end}" for slot, end, _, _ in ray.paths)
        return " and ".join(dict.fromkeys(limits))

    def _follow_joint_rays(self, reasons: list[str]) -> Iterator[object]:
        """Move several coordinates together. Two points show whether the slack decreases slowly along a ray."""
        point = self._create_point(_BASE_STRATEGY)
        self.evaluate_point(point)  # array entries are drawn when they are first read
        scales = _SCREENING_SCALES[: 1 if self.space.evaluator.is_estimated else None]
        for ray in list_joint_rays(self.space, point, self.random):
            history = [self._evaluate_sides(point, ray.compute_values(scale), _PROGRESSION_STEPS) for scale in scales]
            if trend.is_slack_decreasing(history[0], history[-1]):
                self._follow_ray(point, ray, reasons)
            yield None

    def _follow_ray(self, point: Point, ray: Ray, reasons: list[str]) -> None:
        """Square the scale of `ray` at each step. If the trend predicts a violation, append that to `reasons`."""
        count = 9 if self.space.evaluator.is_estimated else _MAX_SQUARINGS - (len(ray.paths) > 1) * 2
        assignments = (ray.compute_values(fmpq(2) ** 2**exponent) for exponent in range(count))
        if self._follow_progression(point, assignments, not reasons) is not None:
            reasons.append(_describe_trend(self._describe_ray(ray)))

    def _evaluate_sides(self, point: Point, values: dict[Slot, fmpq], limit: int) -> trend.Sides | None:
        """Return the ordered sides at `point` with `values`, or None if the premises did not allow those values."""
        moved = point.with_values(values)
        sides = trend.get_ordered_sides(self.evaluate_point(moved, limit=limit))
        return sides if all(moved.values[slot] == value for slot, value in values.items()) else None

    def _follow_progression(
        self, point: Point, assignments: Iterable[dict[Slot, fmpq]], follow_trend: bool, maximum: fmpq | None = None
    ) -> Value | None:
        """Evaluate each of `assignments`. With `follow_trend`, return the last value if a violation is predicted."""
        evaluator = self.space.evaluator
        history: list[trend.Sides] = []
        previous_cost, last_value = inf, None
        for values in assignments:
            if len(values) == 1 and not all(value in point.ranges[slot] for slot, value in values.items()):
                continue
            start, value = evaluator.steps, next(iter(values.values()))
            sides = self._evaluate_sides(point, values, _POINT_STEPS * 3 if last_value is None else 2 * _TREND_STEPS)
            history = [] if sides is None else [*history, sides]
            remaining_steps = inf if maximum is None else float(arb(maximum / value).log() / arb(2).log())
            last_value = value if follow_trend and trend.predict_violation(history, remaining_steps) else None
            # Arithmetic on long fractions takes more time per step.
            evaluator.steps += (evaluator.steps - start) * (value.height_bits() // _BITS_PER_STEP)
            cost = evaluator.steps - start
            budget = _PROGRESSION_STEPS if len(history) > 4 else _POINT_STEPS
            if cost * max(1, cost / previous_cost) > (budget if last_value is None else _TREND_STEPS):
                break
            previous_cost = max(cost, _MIN_POINT_STEPS)
        return last_value


def _is_near_boundary(point: Point) -> bool:
    """A coordinate close to the end of its range delays saturation, so the trend at `point` predicts nothing."""
    distances = (allowed.measure_end_distance(point.values[slot]) for slot, allowed in point.ranges.items())
    return any(distance is not None and 0 < distance < _BOUNDARY_DISTANCE for distance in distances)


def _describe_trend(direction: str) -> str:
    return (
        f"the inequality held at every point tried, but its slack extrapolates to a negative value as {direction}; "
        "bound that symbol in a premise, or correct the constant"
    )
