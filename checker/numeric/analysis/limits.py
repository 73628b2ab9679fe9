"""Limits, estimated from samples at distances 2**-k for doubling k, where only logarithms still converge slowly."""

from contextlib import suppress
from itertools import pairwise

from flint import arb, ctx, fmpq

from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.ir.traversal import walk_terms
from checker.numeric.analysis import asymptotics, extrapolation
from checker.numeric.analysis.structure import evaluate_entrywise, has_dependent_size, is_infinite, is_oscillating_call
from checker.numeric.errors import EvaluationError, PrecisionError, StepLimitError, UnreliableEstimateError
from checker.numeric.evaluation.evaluator import Evaluator
from checker.numeric.evaluation.values import ZERO, Infinite, Value, add_error, get_magnitude

_UNRELIABLE_MESSAGE = "a limit could not be found with confidence; substitute so that it is approached faster"
_POLE_FUNCTIONS = ("gamma", "factorial", "polygamma", "beta", "binomial", "rf", "ff")
_MAX_BITS = 40_000
_MIN_EXPONENT = fmpq(1, 2**30)
_SKEW = fmpq(1103, 1009)  # incommensurate with common periods


def evaluate_limit(evaluator: Evaluator, node: Term) -> Value:
    if node.shape is not None:
        return evaluate_entrywise(evaluator, node, evaluate_limit)
    body, variable, point = node.args
    target = evaluator.compile_term(point)()
    if variable.shape is not None:
        raise UnreliableEstimateError(
            "a limit in a matrix is not evaluated; let a scalar multiple of a fixed matrix tend to it"
        )
    if type(target) is Infinite:
        if has_dependent_size(body, variable):
            function = evaluator.compile_function(body, variable)
            return extrapolation.extrapolate_richardson(
                evaluator, lambda n: function(fmpq(n * target.sign)), _UNRELIABLE_MESSAGE
            )
        return _OneSidedLimit(evaluator, node, target.sign, infinite=True).estimate_value()
    values = [
        _OneSidedLimit(evaluator, node, 1 if side == "+" else -1, infinite=False).estimate_value()
        for side in node.label
    ]
    if Infinite in map(type, values):
        return values[0] if len({getattr(value, "sign", None) for value in values}) == 1 else Infinite(0)
    difference = arb(values[0] - values[-1])
    return (
        Infinite(0)
        if difference.rel_accuracy_bits() > 8 and not difference.contains(0)
        else arb(values[0]).union(arb(values[-1]))
    )


class _OneSidedLimit:
    def __init__(self, evaluator: Evaluator, node: Term, side: int, infinite: bool) -> None:
        body, variable, point = node.args
        self.evaluator, self.side, self.is_at_infinity = evaluator, side, infinite
        self.function, self.target = evaluator.compile_function(body, variable), evaluator.compile_term(point)
        self.body, self.variable = body, variable
        self.is_integer = "integer" in variable.declaration.facts
        parts = [part for part in walk_terms(body) if variable in part.free_symbols]
        for exponent in (
            part.args[1] for part in parts if part.op == Op.POW and part.args[1].free_symbols <= node.free_symbols
        ):
            # So small a power is still about 1 at every point that can be reached.
            if type(size := evaluator.compile_term(exponent)()) is not Infinite and 0 < abs(size) < _MIN_EXPONENT:
                raise UnreliableEstimateError(_UNRELIABLE_MESSAGE)
        self.has_logarithm = any(part.function in ("log", "loggamma", "digamma", "harmonic") for part in parts)
        numbers = [part.value for part in walk_terms(body) if part.op == Op.NUMBER]
        self.constant_bits = max((max(abs(n.numerator), n.denominator).bit_length() for n in numbers), default=0)
        self.is_estimated = any(
            part.op in (Op.INTEGRAL, Op.EXPECT, Op.LIMIT, Op.SUM) and _is_estimated(part) for part in parts
        )
        self.may_oscillate = any(
            is_oscillating_call(part, variable) or part.function in ("floor", "ceiling", "mod") for part in parts
        )
        self.gamma_arguments = [
            arg
            for part in parts
            if part.function in _POLE_FUNCTIONS
            for arg in part.args
            if variable in arg.free_symbols and arg.free_symbols <= body.free_symbols
        ]
        self.may_oscillate |= self.is_integer and any(
            part.op == Op.POW and variable in part.args[1].free_symbols for part in parts
        )

    def _compute_argument(self, k: int, offset_index: int) -> Value:
        if k > _MAX_BITS:
            far: Value = arb(2) ** k
        elif self.is_integer and self.is_at_infinity:
            far = fmpq((2**k * _SKEW).floor() + offset_index)
        else:
            far = 2**k * _SKEW + offset_index * fmpq(13, 17)
        return far * self.side if self.is_at_infinity else self.target() + self.side / far

    def evaluate_sample(self, k: int, offset_index: int = 0) -> arb:
        """Evaluate the body at level `k`, with the precision raised to cover cancellation."""
        bits, target_bits = (
            ctx.prec + (0 if self.is_estimated else k.bit_length() if k > _MAX_BITS else 2 * k),
            self.evaluator.target_bits,
        )
        while bits <= _MAX_BITS:
            with self.evaluator.use_precision(bits):
                try:
                    value = self.function(self._compute_argument(k, offset_index))
                except PrecisionError:
                    value = arb("nan")
                if type(value) is Infinite:
                    raise UnreliableEstimateError(_UNRELIABLE_MESSAGE)
                value = arb(value)
            if value.is_finite() and (
                self.is_estimated
                or value.rel_accuracy_bits() > 2 * target_bits
                or get_magnitude(value) < -2 * target_bits - k
            ):
                return value
            if bits > 16 * (k + 100) or k > _MAX_BITS:
                break
            bits *= 3
        raise PrecisionError

    def estimate_value(self) -> Value:
        """Return the limit that the samples indicate, unless the magnitude at a far argument contradicts it."""
        self._require_no_poles()
        estimate = self._estimate_limit()
        far = self._compute_far_log_magnitude(asymptotics.FAR_LEVEL)
        if far is None:
            return estimate
        if type(estimate) is Infinite:
            is_contradicted = far < 0 if estimate.sign else far < -self.evaluator.target_bits
        else:
            size = abs(arb(estimate))
            tolerance = 64 * size.rad() + size.upper() / 2**10 + arb(2) ** -self.evaluator.target_bits
            is_contradicted = far > (size + tolerance).log() or (size > tolerance and far < (size - tolerance).log())
        if is_contradicted:
            raise UnreliableEstimateError(_UNRELIABLE_MESSAGE)
        return estimate

    def _require_no_poles(self) -> None:
        """Raise if an argument of a gamma function tends to minus infinity. The samples would miss its poles."""
        for argument in () if self.is_integer else self.gamma_arguments:
            function = self.evaluator.compile_function(argument, self.variable)
            with suppress(PrecisionError):
                near, far = (function(self._compute_argument(k, 0)) for k in (32, 64))
                if Infinite not in (type(near), type(far)) and far < near - 1 and far < 0:
                    raise UnreliableEstimateError(
                        f"`{argument}` passes infinitely many poles of the gamma function; apply the reflection formula"
                    )

    def _compute_far_log_magnitude(self, level: int) -> arb | None:
        target = None if self.is_at_infinity else self.target()
        return asymptotics.compute_far_log_magnitude(self.evaluator, self.body, self.variable, self.side, target, level)

    def _estimate_limit(self) -> Value:
        values: list[arb] = []
        # The samples start beyond the scale of the constants in the body.
        first = 3 if self.is_estimated else min(max(6, self.constant_bits.bit_length()), 12)
        for k in (2**power for power in range(first, first + 7)):
            try:
                values.append(self.evaluate_sample(k))
            except StepLimitError:
                raise
            except PrecisionError, UnreliableEstimateError:
                break
            if len(values) > 2 and (estimate := self._find_converged_value(values, k)) is not None:
                return estimate
            if len(values) == 4 and self.may_oscillate and self._is_oscillating(k):
                return Infinite(0)
        if not values:  # it overflows, or cancels, even at the first point
            values = self._sample_coarsely()
            if (estimate := self._find_converged_value(values, 32)) is not None:
                return estimate
        if len(values) > 2 and (sign := self._find_divergence_sign(values)):
            return Infinite(sign)
        return self._extrapolate_logarithmic(values)

    def _sample_coarsely(self) -> list[arb]:
        return [self.evaluate_sample(k) for k in (4, 8, 16, 32)]

    def _find_converged_value(self, values: list[arb], k: int) -> Value | None:
        c: Value
        a, b, c = values[-3:]
        previous_step, last_step = abs(b - a), abs(c - b)
        target_bits = self.evaluator.target_bits
        if abs(c) * 2**target_bits < abs(b) and abs(b) < abs(a):
            error = abs(c) * 2 if get_magnitude(c) < -2 * target_bits else None
            c = ZERO
        else:
            shrinking = last_step.contains(0) or last_step * 256 < previous_step
            error = (
                last_step
                if shrinking and (last_step.contains(0) or get_magnitude(last_step) < get_magnitude(c) - target_bits)
                else None
            )
        if error is None:
            return None
        if self.may_oscillate:
            spread = max(abs(self.evaluate_sample(k, offset_index) - c).upper() for offset_index in range(1, 7))
            if get_magnitude(spread) > max(
                get_magnitude(error) + 8,
                (get_magnitude(c) or 0) - target_bits,
                -2 * target_bits if c is ZERO else -(2**60),
            ):
                return None
            error += spread
        return add_error(c, error)

    def _is_oscillating(self, k: int) -> bool:
        """Return whether neighbouring samples vary as much at level `k` as at level `k` / 8."""
        rows = [
            [self.evaluate_sample(level, offset_index).mid() for offset_index in range(24)] for level in (k // 8, k)
        ]
        if rows[1] in (sorted(rows[1]), sorted(rows[1], reverse=True)):
            return False
        previous_step, last_step = (max(row) - min(row) for row in rows)
        return bool(last_step > previous_step * 0.9 and last_step * 2**20 > max(map(abs, rows[1])))

    def _find_divergence_sign(self, values: list[arb]) -> int:
        """Return the sign of divergence if the steps of `values` keep their sign and do not shrink, also far out;
        else 0.
        """
        steps = [b - a for a, b in pairwise(values[-4:])]
        ratios = [after / before for before, after in pairwise(steps)]
        sign = 1 if steps[-1] > 0 else -1
        if not all(ratio > 1 - 2.0**-20 for ratio in ratios):
            return 0
        if self.may_oscillate and not all(
            self.evaluate_sample(256, offset_index) * sign > values[0] * sign for offset_index in range(24)
        ):
            return 0
        if not self.is_estimated:
            with suppress(EvaluationError):
                # A tiny power of the variable resembles its logarithm over a long range, and then converges.
                far = [values[-1], *(self.evaluate_sample(2**bits) for bits in (40, 1000, 1002))]
                rising = all((b - a) * sign > abs(steps[-1]) for a, b in pairwise(far))
                return sign if rising and (far[-1] - far[0]) * sign > 1 else 0
            near, distant = map(self._compute_far_log_magnitude, (40, asymptotics.FAR_LEVEL))
            if near is not None and distant is not None:
                return sign if distant > near + 1 and distant > abs(values[-1]).log() else 0
            if self.has_logarithm:  # a logarithmic factor can reverse the growth beyond every sample
                return 0
        return sign if all(ratio > 2 - 2.0**-20 for ratio in ratios) else 0

    def _extrapolate_logarithmic(self, values: list[arb]) -> Value:
        """Extrapolate `values`. A power of the logarithm is a geometric sequence in the sample levels."""
        if self.may_oscillate or self.is_estimated:
            raise UnreliableEstimateError(_UNRELIABLE_MESSAGE)
        with suppress(EvaluationError):
            radius = self.evaluator.target_bits + 20
            far = [self.evaluate_sample(2 ** (radius * i)) for i in (1, 2, 3)]
            if (estimate := self._find_converged_value(far, 0)) is not None:
                return estimate
        steps = [abs(b - a) for a, b in pairwise(values)]
        if len(values) > 5 and all(after * 1.2 < before for before, after in pairwise(steps)):
            with self.evaluator.use_precision(ctx.prec * 2):
                estimates = [
                    extrapolation.apply_wynn_epsilon(values[start : len(values) - 2 + start]) for start in (0, 2)
                ]
            error = abs(estimates[1] - estimates[0])
            if error * 2**16 < abs(values[0]):
                return add_error(estimates[1], 4 * error)
        raise UnreliableEstimateError(_UNRELIABLE_MESSAGE)


def _is_estimated(node: Term) -> bool:
    return node.op != Op.SUM or any(map(is_infinite, node.args[2:]))
