"""Nodes and weights for the mean under a normal, a gamma or a beta distribution."""

from collections.abc import Callable
from functools import lru_cache
from itertools import count

from flint import arb, arb_poly, ctx, fmpq, fmpq_poly

from checker.numeric.errors import UndefinedError, UnreliableEstimateError
from checker.numeric.evaluation.values import ONE, ZERO, Value, get_magnitude, round_to_bits

type Rule = list[tuple[Value, Value]]
type Axis = Callable[[int], Rule]  # a rule for each level of refinement

_HERMITE_ORDERS = (2, 3, 5, 8, 12, 18, 27, 40, 60, 90)
_LEVELS = 7
_CONVERGENCE_MESSAGE = "an expectation does not converge under quadrature; write it as an integral over scalars"


def _build_gauss_rule(recurrence: list[tuple[fmpq, fmpq]]) -> Rule:
    """Return the Gauss rule of the `recurrence` p[k + 1] = (x - a[k]) p[k] - b[k] p[k - 1]."""
    polynomials = [fmpq_poly([]), fmpq_poly([1])]
    norms: list[Value] = [ONE]
    for k, (a, b) in enumerate(recurrence):
        polynomials.append(fmpq_poly([-a, 1]) * polynomials[-1] - b * polynomials[-2])
        norms += [norms[-1] * b] * (k > 0)
    if len(recurrence) == 1:
        return [(recurrence[0][0], ONE)]
    last, slope = arb_poly(polynomials[-2].coeffs()), arb_poly(polynomials[-1].derivative().coeffs())
    roots: list[Value] = polynomials[-1].complex_roots()  # (root, multiplicity) pairs, contrary to flint's stub
    return [(root.real, norms[-1] / (last(root.real) * slope(root.real))) for root, _ in roots]


@lru_cache(maxsize=64)
def _build_hermite_rule(order: int, bits: int) -> Rule:
    return _build_gauss_rule([(ZERO, fmpq(k)) for k in range(order)])


def get_hermite_rule(order: int) -> Rule:
    return _build_hermite_rule(order, ctx.prec)


@lru_cache(maxsize=64)
def _build_legendre_rule(order: int, bits: int) -> Rule:
    return [arb.legendre_p_root(order, k, weight=True) for k in range(order)]


def integrate_legendre(function: Callable[[Value], Value], low: Value, high: Value, order: int) -> Value:
    """Integrate `function`, exactly if it is a polynomial of degree below 2 * `order`."""
    half = (high - low) / 2
    return half * sum(
        (weight * function(low + half * (1 + x)) for x, weight in _build_legendre_rule(order, ctx.prec)), ZERO
    )


def build_laguerre_rule(shape: Value, order: int) -> Rule:
    a = _require_positive(shape)
    return _build_gauss_rule([(2 * k + a, k * (k + a - 1)) for k in range(order)])


def build_jacobi_rule(first: Value, second: Value, order: int) -> Rule:
    """Return the rule for Beta(`first`, `second`). Each node is the pair (x, 1 - x)."""
    a, b = _require_positive(first), _require_positive(second)
    s = a + b
    recurrence = [(a / s, ZERO)]
    for k in range(1, order):
        m = 2 * k + s - 2
        spread = (
            a * b / (s * s * (s + 1)) if k == 1 else k * (k + a - 1) * (k + b - 1) * (k + s - 2) / (m * m * (m * m - 1))
        )
        recurrence.append(((1 + (a - b) * (s - 2) / (m * (m + 2))) / 2, spread))
    return [((x, 1 - x), weight) for x, weight in _build_gauss_rule(recurrence)]


def _require_positive(value: Value) -> fmpq:
    if not value > 0:
        raise UndefinedError
    return round_to_bits(value, ctx.prec)


def get_normal_rule(level: int) -> Rule:
    if level >= len(_HERMITE_ORDERS):
        raise UnreliableEstimateError(_CONVERGENCE_MESSAGE)
    return get_hermite_rule(_HERMITE_ORDERS[level])


def _build_double_exponential_axis(
    mode: arb, width: arb, node: Callable[[arb], tuple[Value, arb]], target_bits: int
) -> Axis:
    """`node` gives the value at t and the logarithm of the density there. The weights are scaled to sum to 1."""
    top = node(mode)[1]

    @lru_cache(maxsize=_LEVELS)
    def build_rule(level: int) -> Rule:
        if level >= _LEVELS:
            raise UnreliableEstimateError(_CONVERGENCE_MESSAGE)
        step, nodes = arb(0.8 * 0.6**level), []
        for side in (1, -1):
            for k in count(side > 0):
                sinh, cosh = (step * k * side).sinh_cosh()
                value, density = node(mode + width * sinh)
                weight = (density - top).exp() * cosh
                # The truncation point grows with the level, so that a heavy tail prevents convergence.
                if get_magnitude(weight) < -target_bits * (0.6 + 0.3 * level):
                    break
                nodes.append((value, weight))
        mass = sum(weight for _, weight in nodes)
        return [(value, weight / mass) for value, weight in nodes]

    return build_rule


def build_gamma_axis(shape: Value, target_bits: int) -> Axis:
    a = arb(_require_positive(shape))
    return _build_double_exponential_axis(
        (a + 0.5).log(), 1.4 / (a + 0.5).sqrt(), lambda t: (t.exp(), a * t - t.exp()), target_bits
    )


def build_beta_axis(first: Value, second: Value, target_bits: int) -> Axis:
    a, b = arb(_require_positive(first)), arb(_require_positive(second))

    def evaluate_node(t: arb) -> tuple[Value, arb]:
        x, rest = 1 / (1 + (-t).exp()), 1 / (1 + t.exp())
        return (x, rest), a * x.log() + b * rest.log()

    return _build_double_exponential_axis(
        ((a + 0.5) / (b + 0.5)).log(), 1.4 * (1 / (a + 0.5) + 1 / (b + 0.5)).sqrt(), evaluate_node, target_bits
    )
