"""The integral of a function that is smooth inside a range with at least one finite end.

The range is mapped to the line by a logarithm or a logit. There the mode and its width are found, and the
trapezoid rule is applied under a sinh, so that power laws and endpoint singularities decay doubly exponentially.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import count, pairwise
from math import asinh, inf

from flint import arb, ctx, fmpq

from checker.numeric.analysis.roots import Interval
from checker.numeric.errors import PrecisionError, UndefinedError, UnreliableEstimateError
from checker.numeric.evaluation.evaluator import Evaluator
from checker.numeric.evaluation.values import (
    ZERO,
    ZERO_MAGNITUDE,
    Infinite,
    Value,
    add_error,
    get_magnitude,
    get_midpoint,
)

LogMagnitude = Fraction | float  # a Fraction keeps small differences of large logarithms

_FIRST_STEP = 0.5
_LEVELS = 9
_PROBE_TARGET_BITS = 26  # up to here the convergence rate is extrapolated; counterexamples use more bits
_FAR = (-100.3, 25.3, 100.3)
_FARTHEST = (-30_000.3, 30_000.3)
_MAX_BITS = 45_000
_CENTER_OFFSET = 0.0703125  # so that no node falls on the midpoint, where a removable singularity may lie
_NODE_COST = 14
_NODE_BITS = 128  # of a first attempt at a node, if `target_bits` is at most `_MAX_REDUCED_TARGET_BITS`
_MAX_REDUCED_TARGET_BITS = 44
_CONVERGENCE_MESSAGE = (
    "quadrature does not converge on an integral; split its range, or substitute to smooth its integrand"
)


class _EndpointPrecisionError(PrecisionError):
    """A node lies within the uncertainty of an endpoint."""


@lru_cache(maxsize=20_000)
def _compute_sinh_cosh(u: float, bits: int) -> tuple[arb, arb]:
    return arb(u).sinh_cosh()


class Quadrature:
    def __init__(
        self, evaluator: Evaluator, function: Callable[[Value], Value], interval: Interval, hints: Sequence[Value] = ()
    ) -> None:
        self.evaluator, self.function = evaluator, function
        self.low, self.high = interval
        self.length = None if self.low is None or self.high is None else self.high - self.low
        self.hints = [self._transform_argument(x) for x in hints]  # the nodes must cover these if they have mass
        self.peak = ZERO_MAGNITUDE  # the magnitude of the largest value so far
        self.diverges_at_finite_end = False
        self.full_bits = ctx.prec
        self.has_nonzero_end = any(type(end) is fmpq and end != 0 for end in interval)
        self.endpoint_bits = max(get_magnitude(end) for end in interval if end is not None) - min(
            0, get_magnitude(self.length or 1)
        )

    def _transform_argument(self, x: Value) -> float:
        log_distances = [abs(get_midpoint(x - end)).log() for end in (self.low, self.high) if end is not None]
        return float(log_distances[0] - log_distances[1] if len(log_distances) == 2 else log_distances[0])

    def _get_endpoint(self, t: arb) -> Value:
        """Return the endpoint on the side of `t`, or None if it is infinite."""
        if self.length is not None:
            return self.low if t < 0 else self.high
        return None if t > 0 else self.low if self.low is not None else self.high

    def _evaluate_transformed(self, t: arb) -> Value:
        """Return the integrand times dx/dt at `t`."""
        if self.length is None:
            distance = slope = t.exp()
            end, inward = (self.high, False) if self.low is None else (self.low, True)
        else:
            inward = t < 0
            ratio = (t if inward else -t).exp()
            divisor = ratio + 1
            distance = self.length * ratio / divisor
            slope, end = distance / divisor, self.low if inward else self.high
        if type(end) is arb and not distance > end.rad() * 4096:
            raise _EndpointPrecisionError
        value = self.function(end + distance if inward else end - distance)
        if type(value) is Infinite:
            raise UnreliableEstimateError("an inner integral or series diverges")
        return value * slope

    def evaluate_at(self, t: arb, max_attempts: int = 3) -> arb:
        """Evaluate at `t`, with enough precision to separate the node from the endpoint and to cover cancellation."""
        evaluator, bits = self.evaluator, ctx.prec
        evaluator.steps += _NODE_COST
        if (
            self.has_nonzero_end
            and abs(float(t)) > 40
            and (end := self._get_endpoint(t)) is not None
            and type(end) is fmpq
            and end != 0
        ):
            cancelled_bits = self.endpoint_bits + 1.45 * abs(float(t))
            if cancelled_bits > _MAX_BITS:
                raise _EndpointPrecisionError
            bits = max(bits, (int(cancelled_bits) + evaluator.target_bits + 40) // 256 * 256 + 256)
        value: arb | None = None
        for retry in range(max_attempts):
            try:
                if bits == ctx.prec:
                    value = self._evaluate_transformed(t)
                else:
                    with evaluator.use_precision(bits, clear_cache=retry > 0):
                        value = self._evaluate_transformed(t)
            except _EndpointPrecisionError:
                raise
            except PrecisionError:
                value = None
            if value is not None and value.is_finite():
                accuracy = value.rel_accuracy_bits()
                if (
                    accuracy > evaluator.target_bits - 8
                    or get_magnitude(value.rad()) < self.peak - evaluator.target_bits
                    or evaluator.is_coarse
                ):
                    break
            bits = min(_MAX_BITS, max(bits, self.full_bits) * 4)
        if value is None or not value.is_finite():
            raise PrecisionError
        return value

    def _compute_log_magnitude(self, t: float) -> LogMagnitude:
        try:
            value = self.evaluate_at(arb(t))
        except UndefinedError as error:
            if error.condition is not None:
                raise
            value = self.evaluate_at(arb(t) + 2**-10)
        if value.contains(0):
            if self.peak > ZERO_MAGNITUDE and get_magnitude(value) > self.peak:
                raise PrecisionError
            return -inf
        self.peak = max(self.peak, get_magnitude(value))
        log_value = abs(value).mid().log()
        return Fraction(int((log_value * 64).mid().fmpq().floor()), 64) if abs(log_value) < 1e50 else float(log_value)

    def compute_integral(self) -> Value:
        """Integrate at reduced precision if the target allows. `evaluate_at` raises it at the nodes that need more."""
        evaluator = self.evaluator
        if ctx.prec != 2 * _NODE_BITS or evaluator.target_bits > _MAX_REDUCED_TARGET_BITS or evaluator.is_coarse:
            return self._integrate_range()
        with evaluator.use_precision(_NODE_BITS):
            return self._integrate_range()

    def _integrate_range(self) -> Value:
        log_values = {t + _CENTER_OFFSET: self._compute_log_magnitude(t + _CENTER_OFFSET) for t in (0, -1.5, 1.5)}
        for t in self.hints:
            if abs(t) < 1e6 and all(
                abs(t - sampled) > 1 or log_value == -inf for sampled, log_value in log_values.items()
            ):
                log_values[t] = self._compute_log_magnitude(t)
        if max(log_values.values()) == -inf:
            values = {t: self.evaluate_at(arb(t), max_attempts=2) for t in (-12.3, -5.1, -0.7, 0.6, 2.7, 5.3, 11.9)}
            if all(value.contains(0) for value in values.values()):
                noise = max(value.abs_upper() for value in values.values())
                return ZERO if noise.is_zero() else self._bound_underflow(noise)
            log_values.update({t: self._compute_log_magnitude(t) for t in values})
        try:
            value = self._apply_trapezoid(*self._find_mode(log_values))
            return self._confirm_divergence() if any(map(self._exceeds_peak, _FAR)) else value
        except _NoDecayError:
            return self._confirm_divergence()

    def _bound_underflow(self, noise: arb) -> Value:
        """Bound an integrand that underflows at every node, unless it has mass between the outermost node and an
        endpoint.
        """
        if get_magnitude(noise) < -_MAX_BITS and not all(
            self.evaluate_at(arb(t), max_attempts=1).contains(0) for t in _FARTHEST
        ):
            raise UnreliableEstimateError(_CONVERGENCE_MESSAGE)
        return add_error(ZERO, 64 * noise + arb(2) ** int(_FARTHEST[0]))

    def _find_mode(self, log_values: dict[float, LogMagnitude]) -> tuple[float, float]:
        """Return the mode and its width: bracket the maximum of `log_values`, then bisect until its neighbours are
        close.
        """
        for _ in range(200):
            ts = sorted(log_values)
            i = max(range(len(ts)), key=lambda k: (log_values[ts[k]], -abs(ts[k])))
            peak = ts[i]
            if i in (0, len(ts) - 1):
                t = peak + 2 * (peak - ts[1 if i == 0 else -2])
                if abs(t) > 1e12 or log_values[peak] > 1e100:
                    raise _NoDecayError
            else:
                left, right = ts[i - 1], ts[i + 1]
                drops = log_values[peak] - log_values[left], log_values[peak] - log_values[right]
                if max(drops) < 4 or (max(drops) < 12 and min(drops) > 0.5):
                    widths = [
                        distance / max(2 * drop, 0.1) ** 0.5
                        for distance, drop in zip((peak - left, right - peak), drops, strict=True)
                    ]
                    return peak, min(
                        1.25 * min(widths) if min(drops) < 0.5 else sum(widths) * 0.7, max(1.5, abs(peak) / 4)
                    )
                t = (peak + (left if drops[0] > drops[1] else right)) / 2
                if t in log_values:
                    break
            try:
                log_values[t] = self._compute_log_magnitude(t)
            except PrecisionError:
                if i in (0, len(ts) - 1):
                    raise _NoDecayError from None
                raise
        raise UnreliableEstimateError(_CONVERGENCE_MESSAGE)

    def _apply_trapezoid(self, mode: float, width: float) -> Value:
        target_bits, center, scale = self.evaluator.target_bits, arb(mode), arb(width)

        def evaluate_node(u: float, max_attempts: int = 3) -> arb:
            sinh, cosh = _compute_sinh_cosh(u, ctx.prec)
            return self.evaluate_at(center + scale * sinh, max_attempts) * cosh

        total = evaluate_node(0.0)
        mass, truncation_error, extent = abs(total), arb(0), []
        for side in (-1, 1):
            radius = max((side * asinh((t - mode) / width) for t in self.hints if self._is_significant(t)), default=0)
            last = abs(total)
            for k in count(1):
                if k * _FIRST_STEP > 12 + 0.7 * target_bits:
                    raise _NoDecayError
                try:
                    value = evaluate_node(side * k * _FIRST_STEP)
                except PrecisionError:
                    if k < 4 or not last < mass / 2**12:
                        raise _NoDecayError from None
                    truncation_error, k = truncation_error + last, k - 1
                    break
                total, last = total + value, abs(value)
                mass += last
                if (
                    last * 2 ** (target_bits + 4) < mass
                    and k * _FIRST_STEP >= radius
                    and self._stays_small(evaluate_node, side * (k + 1.7) * _FIRST_STEP, mass)
                ):
                    truncation_error += last
                    break
            extent.append(side * k)
        step, errors = _FIRST_STEP, [mass.mid() * _FIRST_STEP]
        size, estimate = errors[0], total * step
        for level in range(1, _LEVELS + 1):
            step /= 2
            for k in range(extent[0] * 2**level + 1, extent[1] * 2**level, 2):
                total += evaluate_node(k * step)
            previous, estimate = estimate, total * step
            errors.append(abs(estimate.mid() - previous.mid()))
            tolerance = size / 2**target_bits + estimate.rad() + truncation_error
            if (
                target_bits <= _PROBE_TARGET_BITS
                and level > 1
                and errors[-1] < errors[-2] / 32
                and errors[-1] < size / 2**12
            ):
                predicted_error = (
                    errors[-1] ** 2 / errors[-2]
                )  # the next change, were convergence no faster than geometric
                if predicted_error < tolerance * 16:
                    return (
                        add_error(estimate, predicted_error + truncation_error + size / 2 ** (2 * target_bits)) * scale
                    )
            if errors[-1] < tolerance and errors[-2] < size / 2**7 + 4 * tolerance:
                return add_error(estimate, errors[-1] + truncation_error + size / 2 ** (2 * target_bits)) * scale
            if level > 4 and not errors[-1] < errors[-3] / 8 and errors[-1] < size / 2**12:
                break
        if max(errors[-2:]) < size / 2**20:
            return add_error(estimate, 4 * max(errors[-3:]) + truncation_error) * scale
        raise UnreliableEstimateError(_CONVERGENCE_MESSAGE)

    def _exceeds_peak(self, t: float) -> bool:
        """Return whether the integrand at the distant `t` exceeds the peak seen so far."""
        end = self._get_endpoint(arb(t))
        if end is not None and end != 0:
            return False
        try:
            return bool(self.evaluate_at(arb(t), max_attempts=1).abs_lower() > arb(2) ** (self.peak + 2))
        except PrecisionError, UndefinedError:
            return False

    def _is_significant(self, t: float) -> bool:
        try:
            return get_magnitude(self.evaluate_at(arb(t), max_attempts=1)) > self.peak - self.evaluator.target_bits - 8
        except PrecisionError, UndefinedError:
            return False

    def _stays_small(self, term: Callable[[float, int], arb], u: float, mass: arb) -> bool:
        try:
            return not abs(term(u, 1)) * 2**self.evaluator.target_bits > mass
        except PrecisionError:
            return True

    def _confirm_divergence(self) -> Infinite:
        sign_by_side = {side: sign for side in (-1, 1) if (sign := self._find_divergence_sign(side))}
        self.diverges_at_finite_end = any(self._get_endpoint(arb(side)) is not None for side in sign_by_side)
        signs = set(sign_by_side.values())
        if not signs:
            raise UnreliableEstimateError(_CONVERGENCE_MESSAGE)
        return Infinite(signs.pop() if len(signs) == 1 else 0)

    def _find_divergence_sign(self, side: int) -> int:
        """Return the sign of the integrand if it keeps it and does not decay towards `side`, and otherwise 0.

        At 0 and at infinity the samples reach x = exp(2**300), which separates 1/(x log x) from convergent
        integrands.
        """
        values: list[tuple[arb, arb]] = []
        end = self._get_endpoint(arb(side))
        unlimited = end is None or (type(end) is fmpq and end == 0)
        with self.evaluator.use_precision(max(ctx.prec, 512)):
            for power in (3, 4, 5, 6, 7, 9, 11, 13, 20, 40, 100, 200, 300) if unlimited else (3, 4, 5, 6, 7, 9, 11):
                t = arb(2) ** power
                try:
                    value = self.evaluate_at(t * side, max_attempts=2)
                except PrecisionError:
                    break
                if value.contains(0):
                    if values and abs(value) < abs(values[-1][1]):
                        return 0
                    break
                values.append((t, value))
        if len(values) < 3:
            return 0
        tail = [value * t if values[-1][0] > 2**250 else value for t, value in values[-3:]]
        if all(after / before > 1 - 2.0**-40 for before, after in pairwise(tail)):
            return 1 if tail[0] > 0 else -1
        return 0


class _NoDecayError(Exception):
    """The integrand does not decay."""
