"""Shrinking, confirmation and formatting of a point at which a claim fails."""

from collections.abc import Sequence
from contextlib import suppress
from math import isfinite

from flint import arb, fmpq

from checker.ir.operators import Op
from checker.ir.results import Counterexample, Plot
from checker.numeric import formatting, shrinking
from checker.numeric.errors import EvaluationError
from checker.numeric.evaluation.conditions import Assessment
from checker.numeric.evaluation.values import ONE, Infinite
from checker.numeric.point_checker import PointChecker, Precision
from checker.numeric.sampling.points import Point, Slot
from checker.numeric.sampling.premises import measure_feasibility, satisfy_premises

_SHRINK_STEPS = 120_000
_PLOT_STEPS = 80_000
_PLOT_POINTS = 33


class CounterexampleBuilder:
    """Builds a `Counterexample` from a failing `point`. Raises `EvaluationError` if re-evaluation does not confirm the
    failure.
    """

    def __init__(
        self, checker: PointChecker, point: Point, assessment: Assessment, precision: Precision, cost: int
    ) -> None:
        self.functions = checker.functions
        self.coefficients = checker.space.coefficients
        self.checker, self.space, self.evaluator = checker, checker.space, checker.evaluator
        self.point, self.precision, self.cost = point, precision, cost
        self.evaluator.limit_steps(20 * cost + _SHRINK_STEPS)
        self.is_tie = not assessment.is_certain
        self.certified = not self.is_tie and checker.confirm_failure(point, assessment, precision)[1]

    def _find_failure(self, point: Point, frozen: Sequence[Slot] = ()) -> Assessment | None:
        self.evaluator.limit_steps(4 * self.cost + 20_000)
        try:
            satisfy_premises(self.space, point, frozen=frozen, rounds=1)
            assessment = self.checker.check_point(point, self.precision)
        except EvaluationError:
            return None
        return None if assessment.holds else assessment

    def shrink_point(self) -> None:
        if self.is_tie:
            return
        end = self.evaluator.steps + min(_SHRINK_STEPS + min(3 * self.cost, 1_000_000), self.evaluator.max_steps // 4)
        self._find_failure(self.point)
        shrunk = shrinking.shrink_point(
            self.space,
            self.point,
            lambda p, frozen: self._find_failure(p, frozen) is not None,
            lambda: self.evaluator.steps < end,
            self.coefficients,
        )
        assessment = None if shrunk is self.point else self._find_failure(shrunk)
        if assessment is not None:
            self._accept_point(shrunk, assessment)

    def _prefer_rational_sides(self) -> None:
        """Change one scalar of the point if that makes both sides simple fractions, as l = 0 does for exp(l)."""
        assessment = None if self.is_tie or self.cost > _PLOT_STEPS // 10 else self._find_failure(self.point)
        if assessment is None or not assessment.sides or shrinking.are_simple_fractions(assessment.sides):
            return
        for slot, value in shrinking.list_special_values(self.space, self.point, self.coefficients):
            moved = self.point.with_values({slot: value})
            assessment = self._find_failure(moved, [slot])
            if assessment and assessment.is_certain and shrinking.are_simple_fractions(assessment.sides or ()):
                self._accept_point(moved, assessment)
                return

    def _accept_point(self, point: Point, assessment: Assessment) -> None:
        self.evaluator.limit_steps(20 * self.cost + _SHRINK_STEPS)
        with suppress(EvaluationError):
            self.certified = self.checker.confirm_failure(point, assessment, self.precision)[1]
            self.point = point

    def build_counterexample(self, plot: bool) -> Counterexample:
        """`plot` marks a counterexample for a report, which also gets a search for sides that are exact on paper."""
        if plot:
            self._prefer_rational_sides()
        self.evaluator.limit_steps(40 * self.cost + _SHRINK_STEPS)
        self.space.load_point(self.point)
        assessment = (
            self.checker.reassess_point(self.point, self.precision)
            if self.is_tie
            else self.checker.check_point(self.point, self.precision)
        )
        self.evaluator.epoch.set_value(None)
        measure_feasibility(self.space)  # so that the members which only the premises read are listed too
        point = formatting.format_assignments(self.space, self.functions)
        if self.checker.optimality_test and not assessment.sides:  # the claimed values are no point of the premises
            claimed = {symbol.declaration.name for symbol in self.checker.optimality_test.symbols}
            point = tuple(pair for pair in point if pair[0].partition("[")[0] not in claimed)
        with self.evaluator.use_precision(max(self.precision.working_bits, 512)):
            lhs, rhs = formatting.format_sides(*assessment.sides) if assessment.sides else ("", "")
        note = self._format_note(assessment)
        return Counterexample(point, lhs, rhs, note, self.certified, self._build_plot() if plot and lhs else None)

    def _format_note(self, assessment: Assessment) -> str:
        condition, optimality_test = assessment.condition, self.checker.optimality_test
        if optimality_test:
            pairs = [
                pair
                for symbol, value in optimality_test.claimed.items()
                for pair in formatting.format_symbol_value(self.evaluator, symbol, value)
            ]
            claimed = ", ".join(f"{name} = {value}" for name, value in pairs)
            if assessment.sides:
                return f"these are the objective at the claimed {claimed}, and at this better point"
            if condition is optimality_test.finiteness:
                return f"the objective has no finite value at the claimed {claimed}, and has one at other points"
            return f"there the claimed {claimed} does not meet {condition}"
        if condition is not None and condition.op == Op.FACT:
            matrix = formatting.format_value(self.evaluator.evaluate_term(condition.args[0]))
            return f"the matrix is {matrix}, which is not {condition.label.replace('_', ' ')}"
        if condition is not None and not assessment.sides:
            return f"there {condition} does not hold"
        if any(type(side) is Infinite and side.divergent for side in assessment.sides or ()):
            return "there an integral, a series or a limit diverges"
        if self.space.allows_out_of_range:
            return "an index runs past the declared length of its family"
        return "the sides are equal to over a thousand digits" if self.is_tie else ""

    def _build_plot(self) -> Plot | None:
        """Plot both sides along the first real scalar on which their difference depends."""
        ranges, optimality_test = dict(self.point.ranges), self.checker.optimality_test
        slots = [
            s for s in ranges if not s[1] and not ranges[s].step and self.space.get_symbol(s) not in self.coefficients
        ]
        slots.sort(key=lambda slot: not (optimality_test and self.space.get_symbol(slot) in optimality_test.symbols))
        count = max(9, min(_PLOT_POINTS, _PLOT_STEPS // self.cost))
        fallback_plot = None
        for slot in slots[:4] if self.cost < _PLOT_STEPS // 2 else ():
            current, allowed = self.point.values[slot], ranges[slot]
            if type(current) is not fmpq or current.height_bits() > 200:
                continue
            radius = max(abs(current), ONE) * 2
            low, high = allowed.clamp_step(current, current - radius), allowed.clamp_step(current, current + radius)
            xs = sorted([current, *(x for i in range(count) if (x := low + (high - low) * i / (count - 1)) != current)])
            left, right = zip(*(self._evaluate_sides(slot, x) for x in xs), strict=True)
            differences = {f"{a - b:.6g}" for a, b in zip(left, right, strict=True) if a is not None and b is not None}
            plot = Plot(
                self.space.get_symbol(slot).declaration.name, float(current), tuple(map(float, xs)), left, right
            )
            if len(differences) > 1:
                return plot
            fallback_plot = fallback_plot or (plot if differences and len(set(left) - {None}) > 1 else None)
        return fallback_plot

    def _evaluate_sides(self, slot: Slot, x: fmpq) -> tuple[float | None, float | None]:
        self.evaluator.limit_steps(4 * self.cost + 5000)
        try:
            satisfy_premises(self.space, self.point.with_values({slot: x}), frozen=[slot], rounds=1)
            sides = self.checker.assess_loaded_point(nearby=False).sides or (None, None)
        except EvaluationError:
            return None, None
        left, right = (float(arb(s)) if type(s) in (fmpq, arb) and isfinite(float(arb(s))) else None for s in sides)
        return left, right
