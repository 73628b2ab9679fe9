"""Infinite sums and products."""

from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from math import pi

from flint import arb, ctx, fmpq

from checker.ir import build
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.ir.traversal import make_fresh_variable, substitute, walk_terms
from checker.numeric.analysis import asymptotics, extrapolation, integrals, oscillation, roots, singularities
from checker.numeric.analysis.structure import (
    evaluate_entrywise,
    evaluate_termwise,
    has_dependent_size,
    is_oscillating_call,
)
from checker.numeric.errors import PrecisionError, StepLimitError, UndefinedError, UnreliableEstimateError
from checker.numeric.evaluation.evaluator import Evaluator
from checker.numeric.evaluation.functions import exp
from checker.numeric.evaluation.values import (
    ONE,
    ZERO,
    ZERO_MAGNITUDE,
    Infinite,
    Value,
    add_error,
    get_magnitude,
    require_integer,
    round_to_bits,
)

_MAX_DIRECT_LEVEL = 13  # up to 2**13 terms are added one by one
_MAX_HEAD = 50_000
_MAX_SLOW_TARGET_BITS = 600
_FIRST_FACTORS = 64
_CONVERGENCE_MESSAGE = (
    "a series converges too slowly, or too irregularly, to be summed with confidence; check its partial sums"
)


def evaluate_series(evaluator: Evaluator, node: Term) -> Value:
    if node.op not in (Op.SUM, Op.PRODUCT):
        raise UnreliableEstimateError(
            f"`{node}` ranges over infinitely many values; give its index a symbolic upper limit"
        )
    if node.shape is not None:
        return evaluate_entrywise(evaluator, node, evaluate_series)
    body, index = node.args[:2]
    low, high = (evaluator.compile_term(end)() for end in node.args[2:])
    if (type(low) is Infinite and low.sign >= 0) or (type(high) is Infinite and high.sign <= 0):
        raise UndefinedError
    method = _evaluate_sum if node.op == Op.SUM else _evaluate_product
    if type(low) is not Infinite:
        return method(evaluator, body, index, require_integer(low))
    mirrored = substitute(body, {index: build.negate(index)})
    if type(high) is not Infinite:
        return method(evaluator, mirrored, index, -require_integer(high))
    up, down = method(evaluator, body, index, 0), method(evaluator, mirrored, index, 1)
    if node.op == Op.PRODUCT:
        return up * down
    return Infinite(0) if type(up) is type(down) is Infinite and (up.sign != down.sign or not up.sign) else up + down


def _evaluate_product(evaluator: Evaluator, body: Term, index: Term, start: int) -> Value:
    factor, head = evaluator.compile_function(body, index), ONE
    for n in range(start, start + _FIRST_FACTORS):
        head *= factor(fmpq(n))
    if head == 0:
        return ZERO
    try:
        tail = _evaluate_sum(evaluator, build.call("log", body), index, start + _FIRST_FACTORS)
    except UndefinedError:
        raise UnreliableEstimateError(
            "an infinite product has factors that are not positive far out; split them off"
        ) from None
    return ZERO if type(tail) is Infinite and tail.sign < 0 else head * exp(tail)


def _evaluate_sum(evaluator: Evaluator, body: Term, index: Term, start: int) -> Value:
    return evaluate_termwise(
        evaluator, body, index, lambda part: _Series(evaluator, part, index, start).estimate_value()
    )


class _Series:
    def __init__(self, evaluator: Evaluator, body: Term, index: Term, start: int) -> None:
        self.evaluator, self.body, self.index, self.start = evaluator, body, index, start
        self.function = evaluator.compile_function(body, index)
        self.features = singularities.find_features(evaluator, body, index)
        self.is_nested = has_dependent_size(body, index)  # a term of large index is itself a long sum
        self.tail_start = self._find_tail_start()

    def evaluate_term(self, n: Value) -> arb:
        """Evaluate term `n`, at a higher precision if it cancels."""
        index = n if type(n) is fmpq else fmpq(n)
        for is_retry in (False, True):
            try:
                if is_retry:
                    with self.evaluator.use_precision(ctx.prec * 4):
                        value = self.function(index)
                else:
                    value = self.function(index)
            except PrecisionError:
                continue
            if type(value) is Infinite:
                raise UnreliableEstimateError("an inner integral or series diverges")
            ball = value if type(value) is arb else arb(value)
            if ball.is_finite():
                return ball
        raise PrecisionError

    def _find_tail_start(self) -> int:
        """Return an index beyond all breakpoints, poles and peaks of the terms."""
        evaluator, index, interval = self.evaluator, self.index, (fmpq(self.start - 1), None)
        positions = [
            center + 12 * width
            for center, width in singularities.find_peaks(evaluator, self.features, index, interval)
            if center > interval[0] and 3 * width < center - interval[0]
        ]
        for node in (*self.features.breakpoints, *self.features.poles, *self.features.support_bounds):
            periodic = any(
                is_oscillating_call(part, index) or part.function in ("mod", "floor", "ceiling")
                for part in walk_terms(node)
            )
            if not periodic and not has_dependent_size(node, index):
                positions += roots.find_zeros(evaluator, node, index, interval)
        last = max((int(round_to_bits(position, 60).ceil()) + 1 for position in positions), default=self.start)
        if last - self.start > _MAX_HEAD:
            raise StepLimitError(
                f"a series changes its behaviour only after more than {_MAX_HEAD:,} terms; shift its index"
            )
        return max(last, self.start)

    def _sum_head(self, end: int) -> arb:
        return sum((self.evaluate_term(n) for n in range(self.start, end)), arb(0))

    def estimate_value(self) -> Value:
        """Return the estimated sum, unless the magnitude of a far term contradicts its convergence or divergence."""
        estimate = self._estimate_sum()
        is_oscillating = bool(self.features.phases or self.features.step_arguments) or any(
            node.op == Op.POW and self.index in node.args[1].free_symbols and not _is_positive_number(node.args[0])
            for node in walk_terms(self.body)
        )
        asymptotics.check_tail(self.evaluator, self.body, self.index, 1, type(estimate) is Infinite, is_oscillating)
        return estimate

    def _estimate_sum(self) -> Value:
        if (direct := self._sum_directly()) is not None:
            return direct
        if self.evaluator.target_bits > _MAX_SLOW_TARGET_BITS:
            raise StepLimitError(_CONVERGENCE_MESSAGE)
        if self.is_nested:
            return self._extrapolate_partial_sums()
        tail_sign = oscillation.find_tail_sign(self.evaluator, self.evaluate_term, fmpq(self.tail_start), ONE)
        if tail_sign is not None:
            return Infinite(tail_sign)
        return self._sum_by_gregory() if self._is_smooth() else self._sum_windowed()

    def _sum_directly(self) -> Value | None:
        """Add the terms one by one, or return None unless distant samples show that they become negligible soon."""
        powers = range(2, 8) if self.is_nested else (*range(2, _MAX_DIRECT_LEVEL + 1), 17, 24, 40)
        run_length = 12 if self.features.step_arguments else 3 if self.features.phases else 2
        head = [self.evaluate_term(n) for n in range(self.start, self.tail_start + 4)]
        peak = max(map(get_magnitude, head))
        sizes = {}
        for k in powers:
            try:
                size = max(get_magnitude(self.evaluate_term(self.tail_start + 2**k + i)) for i in range(run_length))
            except PrecisionError:
                if k <= _MAX_DIRECT_LEVEL:
                    return None
                break
            sizes[k], peak = size + k, max(peak, size)
        threshold = peak - self.evaluator.target_bits - 8
        last = max((k for k, size in sizes.items() if size > threshold and size > ZERO_MAGNITUDE // 2), default=1)
        if last >= min(_MAX_DIRECT_LEVEL, max(sizes)) or (last > 9 and self._is_smooth()):
            return None
        value, negligible_count = sum(head, arb(0)), 0
        for distance in range(4, 2 ** (last + 1)):
            term = self.evaluate_term(self.tail_start + distance)
            value += term
            negligible_count = (
                negligible_count + 1 if distance > 2**last and get_magnitude(term) + last < threshold else 0
            )
            if negligible_count > run_length:
                break
        return (
            value
            if all(size < ZERO_MAGNITUDE // 2 for k, size in sizes.items() if k > last)
            else add_error(value, arb(2) ** (threshold + 2))
        )

    def _is_smooth(self) -> bool:
        """Whether the terms are the values of a function that does not oscillate between the integers."""
        if self.features.phases or self.features.step_arguments or self.is_nested:
            return False
        try:
            values = [self.evaluate_term(self.tail_start + 2**k + fmpq(i, 3)) for k in (7, 14) for i in range(6)]
        except UndefinedError, PrecisionError:
            return False
        return all(
            all(v > 0 for v in run_length) or all(v < 0 for v in run_length) for run_length in (values[:6], values[6:])
        )

    def _sum_by_gregory(self) -> Value:
        """Apply Gregory's formula: the tail is an integral plus finite differences of its first terms."""
        order = self.evaluator.target_bits // 3 + 4
        edge = self.tail_start + 4 * order
        differences = [self.evaluate_term(edge + i) for i in range(order + 1)]
        corrections = []
        for coefficient in _compute_gregory_coefficients(order):
            corrections.append(differences[0] * coefficient)
            differences = [b - a for a, b in pairwise(differences)]
        real = make_term(Op.SYMBOL, (), replace(make_fresh_variable(self.index, self.body).declaration, facts=()))
        tail = integrals.integrate_interval(
            self.evaluator, substitute(self.body, {self.index: real}), real, (fmpq(edge), None)
        )
        return tail + add_error(
            self._sum_head(edge) + sum(corrections), 4 * (abs(corrections[-1]) + abs(corrections[-2]))
        )

    def _sum_windowed(self) -> Value:
        rates = oscillation.find_frequencies(self.evaluator, self.features.phases, self.index)
        if rates is None:
            raise UnreliableEstimateError(_CONVERGENCE_MESSAGE)
        periods = [2 * pi / 12] * bool(self.features.step_arguments)
        aliases = [
            abs((rate + pi) % (2 * pi) - pi)
            for rate in oscillation.list_beat_frequencies([*rates.values(), pi, *periods])
        ]
        window = oscillation.Window(self.evaluator, fmpq(self.tail_start + 8), min(a for a in aliases if a > 1e-9), ONE)
        start = require_integer(window.start)
        windowed_sum = sum(
            (self.evaluate_term(n) * window(fmpq(n)) for n in range(start, require_integer(window.end) + 1)), arb(0)
        )
        return window.integrate_tail(self.evaluate_term) + self._sum_head(start) + windowed_sum

    def _extrapolate_partial_sums(self) -> Value:
        sums = [self._sum_head(self.tail_start)]

        def get_partial_sum(count: int) -> Value:
            while len(sums) <= count:
                sums.append(sums[-1] + self.evaluate_term(self.tail_start + len(sums) - 1))
            return sums[count]

        return extrapolation.extrapolate_richardson(self.evaluator, get_partial_sum, _CONVERGENCE_MESSAGE)


def _is_positive_number(node: Term) -> bool:
    return node.op == Op.NUMBER and node.value > 0


@lru_cache(maxsize=16)
def _compute_gregory_coefficients(order: int) -> list[fmpq]:
    """Return the Taylor coefficients of x/log(1 + x) from the first power on: 1/2, -1/12, 1/24, ..."""
    coefficients = [ONE]
    for n in range(1, order + 2):
        coefficients.append(-sum((coefficients[k] * fmpq((-1) ** (n - k), n - k + 1) for k in range(n)), ZERO))
    return coefficients[1:]
