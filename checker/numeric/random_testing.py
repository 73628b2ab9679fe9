"""Random testing of a claim at sampled points."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain, combinations, cycle, islice
from random import Random

from flint import arb, fmpq

from checker.ir.claim import Claim
from checker.ir.function_optima import build_comparison_claim, has_function_variable
from checker.ir.operators import Op
from checker.ir.results import Counterexample, Evidence
from checker.ir.samples import INDEPENDENT
from checker.ir.terms import Term
from checker.numeric import boundary_cases, schedule
from checker.numeric.analysis.structure import is_infinite
from checker.numeric.arithmetic_state import isolate_arithmetic
from checker.numeric.counterexamples import CounterexampleBuilder
from checker.numeric.errors import (
    STEP_LIMIT_MESSAGE,
    EvaluationError,
    StepLimitError,
    UndefinedError,
    UnreliableEstimateError,
)
from checker.numeric.evaluation.conditions import Assessment
from checker.numeric.evaluation.evaluator import Evaluator
from checker.numeric.evaluation.operations import COMPILERS
from checker.numeric.point_checker import IndistinguishableSidesError, PointChecker, Precision
from checker.numeric.sampling import descent
from checker.numeric.sampling.points import Point, SamplingStrategy
from checker.numeric.sampling.premises import satisfy_premises
from checker.numeric.sampling.space import SampleSpace
from checker.numeric.sampling.uninterpreted_functions import FunctionSampler, expand_functions, find_pointwise_premise
from checker.numeric.statistics import SampleStatistics
lazy from checker.numeric.directed_search import DirectedSearch

# A step is about one operation on balls.
PROBE_STEPS = 12_000
SEARCH_STEPS = 300_000
POINT_STEPS = 4_000_000
CLAIM_STEPS = 14_000_000
_SEARCH_POINTS = 160
_CHEAP_STEPS = 8_000
_EXPENSIVE_STEPS = 80_000
_DESCENT_COUNT = 6
_MAX_PAIRED_TARGETS = 24


class _CounterexampleFound(Exception):
    def __init__(self, counterexample: Counterexample) -> None:
        self.counterexample = counterexample


class RandomTester:
    """Tests `claim`. `probe_points` tries a few points, `search_points` continues, and no point starts after `steps`
    steps.
    """

    def __init__(
        self, claim: Claim, *, plot: bool = False, shrink: bool = True, describe: bool = True, steps: int | None = None
    ) -> None:
        self.plot, self.shrink, self.describe, self.steps = plot, shrink, describe, steps or CLAIM_STEPS
        self.random = Random(claim.seed)
        self.statistics = SampleStatistics()
        self.counterexample: Counterexample | None = None
        self.probed = self.searched = False
        self.functions: list[FunctionSampler] = []
        claim = build_comparison_claim(claim) if has_function_variable(claim.statement) else claim
        self.pointwise_premise = find_pointwise_premise(claim.statement, claim.given)
        formulas = [claim.statement, *claim.given]
        try:
            formulas, self.functions = expand_functions(formulas)
        except UnreliableEstimateError as error:
            self.statistics.sampling_error = str(error)
            self.probed = self.searched = True
        self.statement, *self.given = formulas
        self.stationary_conditions = boundary_cases.find_stationary_conditions(self.statement)
        self.evaluator = Evaluator(COMPILERS, [*formulas, *self.stationary_conditions], self.steps)
        self.checker = self._create_checker(defining=True)
        self.constants = boundary_cases.collect_constants(self.evaluator.nodes)
        self.nesting = _compute_nesting_depth(formulas)
        # The sides may differ by as little as the square of the smallest literal.
        self.extra_bits = 2 * max((c.height_bits() for c in self.constants if c.height_bits() > 40), default=0)
        self.precision = Precision(256 + self.extra_bits, 26 if self.nesting < 2 else 20)
        self.passing_points: list[Point] = []
        self.unmet_conditions: list[Term] = []  # domain conditions that the last point violated
        self.max_point_steps = 0

    def _create_checker(self, defining: bool) -> PointChecker:
        space = SampleSpace(self.evaluator, self.statement, self.given, defining)
        space.coefficients = {symbol for function in self.functions for symbol in function.coefficients}
        return PointChecker(space, self.statement, self.functions)

    def probe_points(self) -> Evidence:
        if not self.probed:
            self.probed = True
            with self._enter_run():
                self._run_probe()
        return self._build_evidence()

    def search_points(self) -> Evidence:
        self.probe_points()
        if not self.searched and self.counterexample is None:
            self.searched = True
            with self._enter_run():
                self._run_search()
        return self._build_evidence()

    @contextmanager
    def _enter_run(self) -> Iterator[None]:
        with (
            isolate_arithmetic(),
            self.evaluator.use_precision(self.precision.working_bits, self.precision.target_bits),
        ):
            self.evaluator.step_weight = 1
            try:
                yield
            except _CounterexampleFound as refuted:
                self.counterexample = refuted.counterexample

    def _build_evidence(self) -> Evidence:
        closed = not self.checker.space.symbols
        return self.statistics.build_evidence(self.counterexample, self.nesting > 0, closed, self.given)

    def _run_probe(self) -> None:
        statistics, space = self.statistics, self.checker.space
        required_points = len(schedule.PROBE) if space.symbols else 1
        for attempt_index, strategy in enumerate(chain(schedule.PROBE, schedule.FALLBACK * 2)):
            used_steps = self.evaluator.steps
            if statistics.points >= required_points or (attempt_index and not space.symbols):
                break
            if used_steps > (
                PROBE_STEPS if statistics.points else 20 * PROBE_STEPS if statistics.feasible else POINT_STEPS // 4
            ):
                break
            if attempt_index == 6 and not statistics.feasible and statistics.out_of_range:
                space.allows_out_of_range = True
            self._try_strategy(self._limit_sizes(strategy), self.precision, limit=POINT_STEPS // 4)

    def _limit_sizes(self, strategy: SamplingStrategy) -> SamplingStrategy:
        """Cap the sizes of `strategy` if nested integrals or sums make points expensive."""
        is_expensive = self.statistics.hit_step_limit or (
            self.nesting > 1 and not 0 < self.max_point_steps < _CHEAP_STEPS
        )
        cap = 2 if is_expensive else 3 if self.nesting > 1 else None
        return replace(strategy, sizes=tuple(min(size, cap) for size in strategy.sizes)) if cap else strategy

    def _run_search(self) -> None:
        statistics, evaluator = self.statistics, self.evaluator
        if self.nesting > 3 and statistics.hit_step_limit and not statistics.points:
            return  # the cost of nested quadrature grows too fast for a few more steps to help
        estimated = evaluator.is_estimated or self.nesting > 0
        default_precision = replace(self.precision, target_bits=44 if self.nesting < 2 else 24)
        high_precision = Precision(
            self.precision.working_bits * (2 if estimated else 8),
            130 + self.extra_bits // 2 if self.nesting < 2 else 36,
        )
        if not self.checker.space.symbols:
            self._try_strategy(SamplingStrategy(), default_precision)
            if statistics.hit_step_limit and not statistics.points:
                return
            self._try_strategy(
                SamplingStrategy(),
                high_precision
                if estimated
                else replace(high_precision, working_bits=max(high_precision.working_bits, 8192)),
                optional=statistics.points > 0,
            )
            self._try_highest_precision()
            return
        if not statistics.feasible:
            self._find_feasible_point(default_precision)
            if not statistics.feasible:
                if any(node.function in ("sin", "cos") for node in evaluator.nodes):
                    self._run_directed_search(
                        default_precision
                    )  # Newton's method misses a double root, as of sin(x) = 1
                return
        strategies = cycle(schedule.ESTIMATED if estimated else schedule.SEARCH)
        end = evaluator.steps + SEARCH_STEPS * (2 if estimated else 1)
        for attempt_index, strategy in enumerate(islice(strategies, _SEARCH_POINTS // (5 if estimated else 1))):
            min_attempts = 5 if self.max_point_steps > _EXPENSIVE_STEPS else 10 if estimated else 20
            enough = attempt_index >= min_attempts and statistics.points >= min(min_attempts, 8)
            if evaluator.steps > (end if enough else self.steps * 2 // 3):
                break
            rotation = attempt_index // len(schedule.SEARCH) % len(strategy.sizes)
            strategy = replace(strategy, sizes=strategy.sizes[rotation:] + strategy.sizes[:rotation])
            self._try_strategy(
                strategy if attempt_index == 2 and not statistics.hit_step_limit else self._limit_sizes(strategy),
                default_precision,
            )
        for strategy in schedule.PROBE[: 1 if estimated else 4]:
            self._try_strategy(self._limit_sizes(strategy), high_precision, optional=True, limit=POINT_STEPS // 3)
        self._try_highest_precision()
        for strategy in () if estimated else schedule.EXTREME:
            self._try_strategy(self._limit_sizes(strategy), default_precision, optional=True, limit=SEARCH_STEPS // 30)
        self._try_target_conditions(default_precision)
        self._try_large_sizes(default_precision)
        self._minimize_slack(default_precision)
        self._run_directed_search(default_precision)

    def _run_directed_search(self, precision: Precision) -> None:
        def evaluate_point(
            point: Point, conditions: Sequence[Term] = (), limit: int = SEARCH_STEPS
        ) -> Assessment | None:
            return self._test_point(point, precision, conditions, optional=True, limit=limit, rounds=3)

        search = DirectedSearch(
            self.checker.space, self.statement, evaluate_point, self.random, self.constants, self.steps
        )
        reason = search.run_stages()
        for symbol, point in search.generate_negative_sizes():
            try:
                evaluate_point(point)
            except _CounterexampleFound:
                # Conventions differ on a range whose upper limit is below its lower limit, so this is no refutation.
                reason = reason or (
                    f"it fails where `{symbol}`, a limit of a sum or a product, is negative; "
                    f"declare `{symbol}` nonnegative, or add that premise"
                )
                break
        self.statistics.suppression_reason = self.statistics.suppression_reason or reason

    def _try_highest_precision(self) -> None:
        """Try one point at hundreds of digits: 1 - erf(40) is not 0, and a rapidly converging series may match a
        fraction.
        """
        if not any(node.op in (Op.INTEGRAL, Op.EXPECT, Op.LIMIT) for node in self.evaluator.nodes):
            limit = SEARCH_STEPS // 3 if self.checker.space.symbols else POINT_STEPS // 2
            self._try_strategy(self._limit_sizes(schedule.PROBE[1]), Precision(4096, 2400), optional=True, limit=limit)

    def _find_feasible_point(self, precision: Precision) -> None:
        """Search for a first feasible point, also with the defining premises solved as ordinary equations."""
        checkers = (
            [self.checker, self._create_checker(defining=False)] if self.checker.space.definitions else [self.checker]
        )
        strategies = cycle((*schedule.FALLBACK, *schedule.SEARCH))
        for checker in checkers:
            self.checker, end = checker, self.evaluator.steps + 3 * SEARCH_STEPS
            for strategy in islice(strategies, 84):
                if self.statistics.feasible or self.evaluator.steps > end:
                    break
                self._try_strategy(strategy, precision)
            if self.statistics.feasible:
                return

    def _try_target_conditions(self, precision: Precision) -> None:
        """Try each target condition, then pairs: a failure may lie between two breakpoints, or need two special
        values.
        """
        targets = [
            *self.stationary_conditions,
            *boundary_cases.find_target_conditions(self.evaluator, self.statement, self.given),
        ]
        strategies = (*schedule.PROBE[:2], schedule.SEARCH[1], schedule.PROBE[2])
        attempts = [(strategy, [target_condition]) for strategy in strategies for target_condition in targets]
        pairs = list(combinations(targets[:_MAX_PAIRED_TARGETS], 2))
        self.random.shuffle(pairs)
        attempts[2 * len(targets) : 2 * len(targets)] = zip(
            cycle(strategies[:2]), map(list, pairs[: 4 * _MAX_PAIRED_TARGETS])
        )
        end = self.evaluator.steps + SEARCH_STEPS
        for attempt_index, (strategy, conditions) in enumerate(attempts):
            if self.evaluator.steps > end + (SEARCH_STEPS if attempt_index < len(targets) else 0):
                return
            self._try_strategy(
                self._limit_sizes(strategy), precision, conditions, optional=True, limit=SEARCH_STEPS // 3
            )

    def _try_large_sizes(self, precision: Precision) -> None:
        """Increase each size in turn, to `LARGE_SIZES` and to 1 above each integer literal of the claim."""
        count = len(self.checker.space.sizes)
        literal_sizes = {int(c) + 1 for c in self.constants if c.q == 1 and 4 < c < 5000}
        end = self.evaluator.steps + SEARCH_STEPS // 2
        for size in sorted({*schedule.LARGE_SIZES, *literal_sizes}) if self.nesting < 2 else ():
            for position in range(count):
                if self.evaluator.steps > end:
                    return
                sizes = (2,) * position + (size,) + (2,) * (count - position - 1)
                self._try_strategy(SamplingStrategy(sizes), precision, optional=True, limit=SEARCH_STEPS // 3)

    def _minimize_slack(self, precision: Precision) -> None:
        if self.statement.op in (Op.EQ, Op.NE, Op.APPROX, Op.OR):
            return
        checker, evaluator = self.checker, self.evaluator
        for descent_index in range(_DESCENT_COUNT):
            relative, end = descent_index % 2 == 0, evaluator.steps + SEARCH_STEPS // 3

            def measure_slack(point: Point, relative: bool = relative) -> arb | None:
                assessment = self._test_point(point, precision, optional=True, limit=SEARCH_STEPS, rounds=1)
                with suppress(EvaluationError):
                    return boundary_cases.compute_slack(evaluator, assessment, relative) if assessment else None
                return None

            ranked = [
                (slack, i)
                for i, p in enumerate(self.passing_points[descent_index::_DESCENT_COUNT][:12])
                if (slack := measure_slack(p)) is not None
            ]
            if ranked:
                start = self.passing_points[descent_index::_DESCENT_COUNT][min(ranked)[1]]
                measure_slack(start)
                slots = [slot for slot in start.ranges if checker.space.get_symbol(slot) not in checker.space.sizes]
                if checker.optimality_test:
                    slots = [
                        slot for slot in slots if checker.space.get_symbol(slot) in checker.optimality_test.symbols
                    ]
                lowest = start
                for point in descent.minimize_slack(start, slots, measure_slack, sweeps=25):
                    lowest = point
                    if evaluator.steps > end:
                        break
                if self.statement.op in (Op.LT, Op.GT) and descent.is_tangent_point(lowest, slots, measure_slack):
                    self.statistics.has_tie = True

    def _try_strategy(
        self,
        strategy: SamplingStrategy,
        precision: Precision,
        targets: Sequence[Term] = (),
        optional: bool = False,
        limit: int = POINT_STEPS,
    ) -> None:
        """Sample a point with `strategy`. If a side is undefined there, move the point into its domain."""
        point = Point(strategy, self.random, self.constants)
        targets = list(targets)
        for _ in range(6):
            self.unmet_conditions = []
            assessment = self._test_point(point, precision, targets, optional, limit)
            if assessment is not None:
                self.passing_points.append(point)
                sizes = {size: self.evaluator.get_cell(size).value for size in self.checker.space.sizes}
                self.statistics.record_success(
                    assessment, {size: int(value) for size, value in sizes.items() if type(value) is fmpq}
                )
            if not self.unmet_conditions or self.unmet_conditions[0] in targets:
                return
            targets += self.unmet_conditions

    def _test_point(
        self,
        point: Point,
        precision: Precision,
        targets: Sequence[Term] = (),
        optional: bool = False,
        limit: int = POINT_STEPS,
        rounds: int = 8,
    ) -> Assessment | None:
        """Return the assessment if the claim holds at `point`. An error at an `optional` point is not counted."""
        evaluator, statistics, checker = self.evaluator, self.statistics, self.checker
        start = evaluator.steps
        if start > self.steps:
            statistics.record_sampling_error(StepLimitError(STEP_LIMIT_MESSAGE))
            return None
        evaluator.limit_steps(limit)
        with evaluator.use_precision(precision.working_bits, precision.target_bits):
            try:
                satisfy_premises(checker.space, point, targets, rounds=rounds)
            except EvaluationError as error:
                statistics.record_sampling_error(error)
                return None
            try:
                try:
                    assessment = checker.check_point(point, precision)
                except IndistinguishableSidesError:
                    assessment = checker.confirm_isolated_tie(point, precision, targets)
                self.max_point_steps = max(self.max_point_steps, evaluator.steps - start)
                if assessment.holds:
                    return assessment
                if self.pointwise_premise is not None:
                    statistics.suppression_reason = (
                        f"the premise {self.pointwise_premise} speaks of one argument only, "
                        "and the claim fails without more; "
                        "declare the function's class, or write it as a formula that has this property"
                    )
                    raise UnreliableEstimateError(statistics.suppression_reason)
                builder = CounterexampleBuilder(checker, point, assessment, precision, evaluator.steps - start)
                if not self.describe:
                    raise _CounterexampleFound(Counterexample(certified=builder.certified))
                if self.shrink:
                    builder.shrink_point()
                raise _CounterexampleFound(builder.build_counterexample(self.plot))
            except EvaluationError as error:
                statistics.record_evaluation_error(error, is_required=point.strategy.is_moderate and not optional)
                needed = error.instance if isinstance(error, UndefinedError) else None
                if (
                    needed is not None
                    and needed.free_symbols
                    and not any(symbol.declaration.level for symbol in needed.free_symbols)
                ):
                    self.unmet_conditions = [needed]
                return None


def _compute_nesting_depth(formulas: Sequence[Term]) -> int:
    """Return the nesting depth of integrals and series in `formulas`. An integral over a vector counts as 2."""
    depths: dict[Term, int] = {}

    def compute_depth(node: Term) -> int:
        if node.op == Op.EXPECT and node.args[2].label == INDEPENDENT:  # it factorises into single integrals
            return max(compute_depth(node.args[0]), compute_depth(node.args[2]))
        if node not in depths:
            is_estimated = node.op in (Op.INTEGRAL, Op.EXPECT) or (
                node.op in (Op.SUM, Op.PRODUCT) and any(map(is_infinite, node.args[2:]))
            )
            is_multivariate = is_estimated and bool(node.args[1].shape or node.args[1].declaration.axes)
            depths[node] = is_estimated + is_multivariate + max(map(compute_depth, node.args), default=0)
        return depths[node]

    return max(map(compute_depth, formulas))
