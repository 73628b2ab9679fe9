"""Oscillating tails of integrals and series. ¶ A smooth window w splits f into f w, which has a finite range, and f
(1 - w). The window is a step convolved with a Gaussian, so the second part has the same total as the convolved f has
beyond the step. A wide enough Gaussian removes the oscillation, which leaves a tail that is zero or smooth.
"""

from collections.abc import Callable, Iterable
from itertools import combinations
from math import log, pi, sqrt

from flint import arb, ctx, fmpq

from checker.ir import build
from checker.ir.operators import Op
from checker.ir.terms import Term, get_bound_variables
from checker.ir.traversal import make_fresh_variable, substitute, transform_term, walk_terms
from checker.numeric.analysis import gauss_rules, roots, singularities
from checker.numeric.analysis.quadrature import Quadrature
from checker.numeric.analysis.roots import Function, Interval
from checker.numeric.analysis.structure import is_infinite, is_oscillating_call
from checker.numeric.errors import PrecisionError, StepLimitError, UnreliableEstimateError
from checker.numeric.evaluation.evaluator import Evaluator
from checker.numeric.evaluation.values import (
    ZERO,
    Infinite,
    Value,
    add_error,
    compute_power,
    convert_fraction,
    get_magnitude,
    get_midpoint,
    round_to_bits,
)

_MAX_SAMPLES = 6000
_PROBES = (ZERO, fmpq(37, 100), fmpq(31, 10), fmpq(10003, 10))  # tail sample positions, in window lengths
_OSCILLATION_MESSAGE = "an integrand oscillates in a way that quadrature cannot be trusted on; substitute for its phase"


class _IrregularOscillationError(Exception):
    """The oscillation is not a trigonometric polynomial."""


class Window:
    """A smooth step from 1 at `start` to 0 at `end`, whose Gaussian kernel removes frequencies from `min_frequency`
    up.
    """

    def __init__(self, evaluator: Evaluator, start: fmpq, min_frequency: float, spacing: fmpq) -> None:
        self.evaluator, self.start, self.spacing = evaluator, start, spacing
        self.bits = evaluator.target_bits + 14
        deviations = sqrt(2 * log(2) * (self.bits + 4))
        self.deviation = arb(deviations / min_frequency)
        self.count = int(deviations**2 / min_frequency / float(spacing)) + 2
        if self.count > _MAX_SAMPLES:
            raise UnreliableEstimateError(_OSCILLATION_MESSAGE)
        self.center = start + self.count * spacing
        self.end = self.center + self.count * spacing
        self.erfc_scale = self.deviation * arb(2).sqrt()

    def __call__(self, x: Value) -> Value:
        argument = (x - self.center) / self.erfc_scale
        with ctx.workprec(min(ctx.prec, 2 * self.bits)):  # erfc takes most of the time of a windowed sum
            return argument.erfc() / 2

    def _convolve_at(self, function: Function, position: arb) -> tuple[arb, arb]:
        """Return the Gaussian-weighted mean of `function` at `y`, and a bound on the residual oscillation."""
        if get_magnitude(position) > 4 * self.evaluator.target_bits + 100:
            raise PrecisionError
        y = position.mid().fmpq()
        x = self.start + (round((y - self.start) / self.spacing) - self.count) * self.spacing
        z, dz = (x - y) / self.deviation, self.spacing / self.deviation
        weight, ratio, ratio_factor = (-z * z / 2).exp(), (-z * dz - dz * dz / 2).exp(), (-dz * dz).exp()
        total = mass = arb(0)
        with self.evaluator.use_precision(ctx.prec + max(0, get_magnitude(y)) // 128 * 128):
            for _ in range(2 * self.count + 1):
                term = function(x) * weight
                total, mass = total + term, mass + abs(term)
                x, weight, ratio = x + self.spacing, weight * ratio, ratio * ratio_factor
        norm = dz / (2 * arb.pi()).sqrt()
        return total * norm, mass * norm / 2**self.bits

    def integrate_tail(self, function: Function) -> Value:
        probes = [self._convolve_at(function, arb(self.center + (self.end - self.start) * k)) for k in _PROBES]
        if not any(abs(mean) > 16 * noise for mean, noise in probes):
            return add_error(ZERO, 16 * probes[0][1] * (self.end - self.start))
        scale = self.end - self.start
        return Quadrature(
            self.evaluator, lambda s: self._convolve_at(function, self.center + s * scale)[0] * scale, (ZERO, None)
        ).compute_integral()


def find_tail_sign(evaluator: Evaluator, function: Function, start: fmpq, step: fmpq) -> int | None:
    """Return None if `function` tends to 0; otherwise its eventual sign, or 0 if that alternates."""
    rows = []
    with evaluator.use_precision(max(ctx.prec, 768)):
        for exponent in (10, 13, 16, 40, 120, 400):
            try:
                row = [arb(function(start + (2**exponent + i) * step)) for i in range(12)]
            except PrecisionError, StepLimitError:
                break
            rows.append(row)
    sizes = [max(value.abs_lower() for value in row) for row in rows[-3:]]
    if len(rows) < 3:
        raise UnreliableEstimateError("the terms cannot be evaluated far enough out to see whether they tend to 0")
    if sizes[2] > 0 and sizes[2] > sizes[1] * 0.7 and sizes[2] > sizes[0] * 0.7:
        signs = {1 if value > 0 else -1 for value in rows[-1] if not value.contains(0)}
        return signs.pop() if len(signs) == 1 else 0
    return None


def find_frequencies(evaluator: Evaluator, phases: Iterable[Term], variable: Term) -> dict[Term, float] | None:
    """Return the frequency of each of `phases`, or None unless all are linear in `variable`."""
    rates = {}
    for phase in phases:
        polynomial = roots.interpolate_polynomial(evaluator, phase, variable)
        if polynomial is None or polynomial[0].degree() > 1:
            return None
        rates[phase] = abs(float(polynomial[0][1]))
    return rates


def list_beat_frequencies(rates: Iterable[float]) -> list[float]:
    """Return `rates` with their doubles, sums and differences."""
    base_rates = list(rates)
    return [
        *base_rates,
        *(2 * a for a in base_rates),
        *(abs(a + side * b) for a, b in combinations(base_rates, 2) for side in (1, -1)),
    ]


def _compute_bandwidth(evaluator: Evaluator, node: Term, variable: Term, rates: dict[Term, float]) -> float:
    """Return the highest frequency of `node`, a trigonometric polynomial with non-oscillating coefficients."""
    if not any(is_oscillating_call(part, variable) for part in walk_terms(node)):
        return 0.0
    if is_oscillating_call(node, variable) and node.function != "tan" and node.args[-1] in rates:
        return rates[node.args[-1]]
    is_unrolled = node.op in (Op.SUM, Op.PRODUCT) and not any(
        is_infinite(end) or variable in end.free_symbols for end in node.args[2:]
    )
    if get_bound_variables(node) and not is_unrolled:
        raise _IrregularOscillationError
    operands = evaluator.unroll_binder(node) if is_unrolled else node.args
    parts = [_compute_bandwidth(evaluator, operand, variable, rates) for operand in operands]
    if node.op in (Op.ADD, Op.SUM):
        return max(parts, default=0.0)
    if node.op in (Op.MUL, Op.PRODUCT):
        return sum(parts)
    if (
        node.op == Op.POW
        and node.args[1].op == Op.NUMBER
        and node.args[1].value > 0
        and node.args[1].value.denominator == 1
    ):
        return parts[0] * int(node.args[1].value)
    raise _IrregularOscillationError


def integrate_oscillating(
    evaluator: Evaluator,
    body: Term,
    variable: Term,
    interval: Interval,
    hints: list[Value],
    integrate: Callable[..., Value],
) -> Value | None:
    """Integrate `body`, or return None if ordinary quadrature suffices. For an irregular one, accept only a finite
    value.
    """
    try:
        return _integrate_windowed(evaluator, body, variable, interval, hints, integrate)
    except _IrregularOscillationError:
        value = Quadrature(evaluator, evaluator.compile_function(body, variable), interval, hints).compute_integral()
    if type(value) is Infinite:
        raise UnreliableEstimateError(_OSCILLATION_MESSAGE)
    return value


def _integrate_windowed(
    evaluator: Evaluator,
    body: Term,
    variable: Term,
    interval: Interval,
    hints: list[Value],
    integrate: Callable[..., Value],
) -> Value | None:
    """Integrate `body`, or return None if it oscillates over a finite range or is damped exponentially."""
    features = singularities.find_features(evaluator, body, variable)
    rates = find_frequencies(evaluator, features.phases, variable)
    bounded = interval[0] is not None and interval[1] is not None
    if bounded and (rates is not None or not any(end == 0 for end in interval)):
        return None
    side = -1 if interval[0] is None or (bounded and interval[1] == 0) else 1
    start, integrand = side * interval[side < 0], evaluator.compile_function(body, variable)

    def evaluate_mirrored(x: Value) -> Value:
        return integrand(x * side)

    first = round_to_bits(start, 60) + 1
    if not bounded and _is_damped(evaluator, evaluate_mirrored, first, max((rates or {}).values(), default=1.0)):
        return None
    if rates is None:
        return _linearize_phase(evaluator, body, variable, interval, side, integrate)
    if not any(rates.values()):
        return None
    if any(
        is_oscillating_call(part, variable)
        for node in (*features.breakpoints, *features.poles)
        for part in walk_terms(node)
    ):
        raise _IrregularOscillationError
    max_frequency = _compute_bandwidth(evaluator, body, variable, rates)
    min_frequency = min(rate for rate in list_beat_frequencies(rates.values()) if rate > max_frequency * 1e-9)
    if (
        tail_sign := find_tail_sign(evaluator, evaluate_mirrored, first, round_to_bits(arb(0.53 / max_frequency), 20))
    ) is not None:
        if not tail_sign and any(node.op == Op.CALL and node.function == "besselj" for node in walk_terms(body)):
            raise UnreliableEstimateError(_OSCILLATION_MESSAGE)
        return Infinite(tail_sign)
    edge = round_to_bits(
        max(get_midpoint(x) for x in (start, *(mark * side for mark in hints))) + 3 / max_frequency, 60
    )
    window = Window(
        evaluator, edge, min_frequency, round_to_bits(arb(2 * pi / (max_frequency + 1.5 * min_frequency)), 8)
    )
    head = Quadrature(evaluator, evaluate_mirrored, (start, edge), [x * side for x in hints]).compute_integral()
    return (
        head
        + _integrate_panels(evaluator, lambda x: evaluate_mirrored(x) * window(x), edge, window.end, max_frequency)
        + window.integrate_tail(evaluate_mirrored)
    )


def _is_damped(evaluator: Evaluator, function: Function, start: fmpq, rate: float) -> bool:
    """Return whether `function` becomes negligible within some tens of periods after `start`, and stays so."""
    radius = round_to_bits(arb(150 / max(rate, 1e-6)), 20)
    try:
        near = max(get_magnitude(function(start + radius * fraction)) for fraction in (ZERO, fmpq(1, 301), fmpq(1, 31)))
        return (
            get_magnitude(function(start + radius)) < near - 20
            and get_magnitude(function(start + radius * 2**20)) < near - 5000
        )
    except PrecisionError:
        return False


def _integrate_panels(evaluator: Evaluator, function: Function, low: fmpq, high: fmpq, max_frequency: float) -> Value:
    """Apply Gauss-Legendre rules of two orders on panels that start short, since a singularity may precede `low`."""
    estimates = []
    for order in (evaluator.target_bits // 3 + 6, evaluator.target_bits // 3 + 10):
        total, left = arb(0), low
        width = round_to_bits(arb(3 / max_frequency), 20)
        while left < high:
            total += gauss_rules.integrate_legendre(function, left, left + width, order)
            left, width = left + width, min(2 * width, round_to_bits(arb(12 / max_frequency), 20))
        estimates.append(total)
    return add_error(estimates[1], estimates[1] - estimates[0])


def _linearize_phase(
    evaluator: Evaluator, body: Term, variable: Term, interval: Interval, side: int, integrate: Callable[..., Value]
) -> Value | None:
    """Substitute y = |x|**k where that makes the phase linear, as in sin(x**2) and sin(1/x)."""
    phases = singularities.find_features(evaluator, body, variable).phases
    powers = {
        p
        for phase in phases
        for p in walk_terms(phase)
        if p.op == Op.POW and p.args[0] is variable and p.args[1].op == Op.NUMBER
    }
    near, far = interval[side < 0] * side, None if interval[side > 0] is None else interval[side > 0] * side
    if len(powers) == 1 and near >= 0:
        power_term = powers.pop()
        k = power_term.args[1].value
        if (k < 0) == (far is not None) and (side > 0 or k.denominator == 1):
            substituted, sign = make_fresh_variable(variable, body), build.number(side)
            rewritten = transform_term(
                body,
                lambda node: build.mul(build.number(side**k.numerator), substituted) if node is power_term else node,
            )
            rewritten_body = substitute(
                rewritten, {variable: build.mul(sign, build.power(substituted, build.number(1 / k)))}
            )
            new = build.mul(build.number(abs(1 / k)), build.power(substituted, build.number(1 / k - 1)), rewritten_body)
            if (
                find_frequencies(
                    evaluator, singularities.find_features(evaluator, new, substituted).phases, substituted
                )
                is not None
            ):
                return integrate(
                    evaluator, new, substituted, (compute_power(near if k > 0 else far, convert_fraction(k)), None)
                )
    if far is None:
        raise _IrregularOscillationError
    return None
