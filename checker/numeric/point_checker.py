"""Evaluation of a claim at one point, with the precision raised as needed."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from flint import arb, fmpq

from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.numeric import optimum
from checker.numeric.errors import DivergenceError, EvaluationError, PrecisionError
from checker.numeric.evaluation import matrices
from checker.numeric.evaluation.conditions import EXACT, Assessment, assess_condition
from checker.numeric.evaluation.values import Infinite, get_magnitude, round_to_bits
from checker.numeric.sampling.points import InfeasiblePointError, Point, Slot
from checker.numeric.sampling.premises import measure_feasibility, measure_premise_accuracy, satisfy_premises
from checker.numeric.sampling.space import SampleSpace
from checker.numeric.sampling.uninterpreted_functions import FunctionSampler

MAX_BITS = 20_000
_TIE_BITS = 8000
_REQUIRED_BITS = 170  # the bits to which balls must agree: some 50 digits
_REQUIRED_COARSE_BITS = 14  # if the claim contains a float, or a coordinate comes from quadrature


@dataclass(frozen=True)
class Precision:
    working_bits: int  # of arithmetic
    target_bits: int  # of an integral, a series or a limit

    def increase_bits(self, estimated: bool) -> Precision:
        if estimated:
            return Precision(self.working_bits * 2, self.target_bits + max(16, self.target_bits // 2))
        return Precision(self.working_bits * 4, self.target_bits * 2)


class IndistinguishableSidesError(PrecisionError):
    """The sides of a strict inequality agree within the error bounds."""


class BelowErrorBoundError(PrecisionError):
    """The sides agree, but both are smaller than the error of an estimate."""


class PointChecker:
    def __init__(self, space: SampleSpace, statement: Term, functions: list[FunctionSampler]) -> None:
        self.space, self.evaluator, self.statement = space, space.evaluator, statement
        self.functions = functions
        self.optimality_test = optimum.OptimalityTest(space, statement) if statement.op == Op.OPTIMUM else None

    def assess_loaded_point(self, nearby: bool = True) -> Assessment:
        """Assess the statement at the loaded point and the current precision."""
        assessment = (
            self.optimality_test.assess_optimum(nearby)
            if self.optimality_test
            else assess_condition(self.evaluator, self.statement)
        )
        assumes_convergence = self.functions or self.space.decaying  # the claim presumes convergence
        if assumes_convergence and any(type(side) is Infinite and side.divergent for side in assessment.sides or ()):
            raise DivergenceError
        return assessment

    def _get_required_bits(self, precision: Precision) -> int:
        required_bits = precision.target_bits * 2 // 3 if self.evaluator.is_estimated else _REQUIRED_BITS
        return min(required_bits, _REQUIRED_COARSE_BITS) if self.evaluator.is_coarse else required_bits

    def check_point(self, point: Point, precision: Precision) -> Assessment:
        """Assess the loaded `point`, raising `precision` until the result is certain or the sides agree to enough
        bits.
        """
        assessment, current = None, precision
        for level in range(4):
            try:
                assessment = self.reassess_point(point, current) if level else self.assess_loaded_point()
            except PrecisionError:
                assessment = None
            if assessment is not None and (
                assessment.is_certain or (assessment.holds and assessment.bits >= self._get_required_bits(precision))
            ):
                return assessment
            if assessment is not None and assessment.holds and self._is_below_error_bound(assessment, precision):
                raise BelowErrorBoundError
            current = current.increase_bits(self.evaluator.is_estimated)
            if current.working_bits > MAX_BITS or (self.evaluator.is_estimated and level > 1):
                break
        if assessment is not None and not assessment.holds and assessment.bits >= self._get_required_bits(precision):
            raise IndistinguishableSidesError
        raise PrecisionError

    def _is_below_error_bound(self, assessment: Assessment, precision: Precision) -> bool:
        if not (self.evaluator.is_estimated and self.space.symbols and assessment.sides):
            return False
        differences = matrices.get_entries(assessment.sides[0] - assessment.sides[1])
        return all(
            type(difference) is arb and get_magnitude(difference) < -self._get_required_bits(precision)
            for difference in differences
        )

    def reassess_point(self, point: Point, precision: Precision) -> Assessment:
        with self.evaluator.use_precision(precision.working_bits, precision.target_bits):
            self.space.load_point(point)
            if not measure_feasibility(self.space):
                raise InfeasiblePointError
            return self.assess_loaded_point()

    def _has_saturated_premise(self, point: Point) -> bool:
        """Return whether a premise may hold at `point` only within rounding, as 1 <= tanh(x) does for a large x."""
        nonstrict_premises = [premise for premise in self.space.premises if premise.op in (Op.LE, Op.GE)]
        extreme = nonstrict_premises and any(
            type(v) is fmpq and v and abs(get_magnitude(v)) > 5 for v in point.values.values()
        )
        return bool(extreme) and any(
            measure_premise_accuracy(self.space, premise) < EXACT for premise in nonstrict_premises
        )

    def confirm_failure(self, point: Point, assessment: Assessment, precision: Precision) -> tuple[Assessment, bool]:
        """Return the failure at `point` and whether it is certified. If `assessment` depends on an error estimate or
        on indistinguishable sides, re-evaluate it above `precision` first.
        """
        self.space.load_point(point)
        exact = measure_feasibility(self.space) == EXACT and not any(
            type(value) is arb for value in point.values.values()
        )
        if exact and not self.evaluator.is_estimated:
            return assessment, True
        if self._has_saturated_premise(point):
            raise PrecisionError
        higher = (
            precision.increase_bits(True)
            if self.evaluator.is_estimated
            else replace(precision, working_bits=precision.working_bits * 8)
        )
        confirmation = self.reassess_point(point, higher)
        if confirmation.holds or not confirmation.is_certain:
            raise BelowErrorBoundError if confirmation.holds else PrecisionError
        for before, after in zip(assessment.sides or (), confirmation.sides or (), strict=False):
            if type(before) is not type(after) and Infinite in (type(before), type(after)):
                raise PrecisionError
            if (
                type(before) is arb
                and not self.optimality_test
                and not arb(before.mid(), 64 * before.rad()).overlaps(arb(after))
            ):
                raise PrecisionError
        return confirmation, False

    def confirm_isolated_tie(self, point: Point, precision: Precision, targets: Sequence[Term]) -> Assessment:
        """Return a failure of a strict inequality whose sides agree to thousands of bits at `point` but differ
        nearby.

        Sides that only converge to each other, as tanh(x) and 1 do, are equally close at neighbouring points.
        """
        slots = [slot for slot, allowed in point.ranges.items() if not allowed.step]
        if self.evaluator.is_estimated or self.space.has_inexact or not self._differs_nearby(point, slots, precision):
            raise IndistinguishableSidesError
        with self.evaluator.use_precision(_TIE_BITS + precision.working_bits):
            roots = {
                slot: round_to_bits(point.values[slot], precision.working_bits)
                for slot in slots
                if type(point.values[slot]) is arb
            }
            point.values.update(roots)
            satisfy_premises(self.space, point, targets, frozen=[slot for slot in slots if slot not in roots], rounds=1)
            assessment = self.assess_loaded_point()
        if not assessment.holds and assessment.bits > _TIE_BITS // 3:
            return assessment
        raise IndistinguishableSidesError

    def _differs_nearby(self, point: Point, slots: list[Slot], precision: Precision) -> bool:
        for slot in slots[:8]:
            value = round_to_bits(point.values[slot], precision.working_bits)
            for side in (1, -1):
                moved = value + side * (abs(value) or 1) * fmpq(1, 2**30)
                with suppress(EvaluationError):
                    if (
                        moved in point.ranges[slot]
                        and self.reassess_point(point.with_values({slot: moved}), precision).is_certain
                    ):
                        return True
        return False
