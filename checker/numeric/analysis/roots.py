"""The real zeros of a term in one variable: all of them for a polynomial, and by a scan for the rest."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from flint import arb, arb_poly, ctx, fmpq, fmpq_poly

from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.ir.traversal import walk_terms
from checker.numeric.analysis.structure import get_degree, is_oscillating_call
from checker.numeric.errors import PrecisionError, UndefinedError
from checker.numeric.evaluation.evaluator import Evaluator
from checker.numeric.evaluation.values import ZERO, Value, add_error, get_midpoint, limit_denominator, round_to_bits

Function = Callable[[Value], Value]
Sample = tuple[fmpq, Value]
Interval = tuple[Value, Value]  # None for an infinite end

_MAX_DEGREE = 16
_NEVER_ZERO = ("exp", "cosh", "gamma", "factorial", "erfc", "besselk")
_ZERO_WITH_ARGUMENT = ("abs", "sign", "sinh", "tanh", "atan", "asinh", "erf")
_OFFSETS = [fmpq(2) ** k for k in (-1000, -100, -40, -20, -12, -8, -6, -4, -3, -2, -1)]
_DISTANCES = [
    *_OFFSETS,
    *(fmpq(k, 2) for k in range(2, 9)),
    *(fmpq(2) ** k for k in (3, 4, 5, 6, 8, 10, 14, 20, 40, 100, 1000)),
]


def interpolate_polynomial(evaluator: Evaluator, node: Term, variable: Term) -> tuple[fmpq_poly, int | None] | None:
    """Return `node` as a polynomial in `variable`, and the accuracy of its coefficients in bits (None if exact)."""
    order = get_degree(node, frozenset((variable,)))
    if order is None or order > _MAX_DEGREE or node.shape is not None:
        return None
    function = evaluator.compile_function(node, variable)
    table = [function(fmpq(i)) for i in range(order + 1)]
    if not all(type(value) in (fmpq, arb) for value in table):
        return None
    exact = all(type(value) is fmpq for value in table)
    total, basis, accuracy = fmpq_poly([]), fmpq_poly([1]), ctx.prec - 12
    for i in range(order + 1):
        if exact or not arb(table[0]).contains(0):
            total += basis * (table[0] if exact else round_to_bits(table[0], ctx.prec))
            accuracy = accuracy if exact else min(accuracy, arb(table[0]).rel_accuracy_bits())
        table = [(b - a) / (i + 1) for a, b in pairwise(table)]
        basis *= fmpq_poly([-i, 1])
    return total, None if exact else accuracy


def find_real_roots(poly: fmpq_poly, accuracy: int | None) -> list[Value]:
    if poly.degree() < 1:
        return []
    if accuracy is not None:
        return [_widen_root(root, accuracy) for root in _isolate_roots(poly, accuracy)]
    parts = [poly] if poly.degree() == 1 else [factor for factor, _ in poly.factor()[1]]
    return [root for part in parts for root in _isolate_roots(part, ctx.prec)]


def _isolate_roots(poly: fmpq_poly, accuracy: int) -> list[Value]:
    """Return the real roots of `poly`, which is monotonic between the roots of its derivative."""
    if poly.degree() == 1:
        return [-poly[0] / poly[1]]
    sizes = fmpq_poly([abs(coefficient) for coefficient in poly.coeffs()])
    stationary_points = sorted(round_to_bits(point, ctx.prec) for point in _isolate_roots(poly.derivative(), accuracy))
    bound = 2 + sizes(fmpq(1)) / sizes[poly.degree()]
    samples = [(x, poly(x)) for x in (-bound, *stationary_points, bound)]
    samples = [(x, value if abs(value) > sizes(abs(x)) / 2 ** max(8, accuracy - 8) else ZERO) for x, value in samples]
    function = arb_poly(poly.coeffs())
    zeros = [_widen_root(x, accuracy) for x, value in samples if value == 0]
    return zeros + [_refine_bracket(function, *a, *b) for a, b in pairwise(samples) if a[1] * b[1] < 0]


def _widen_root(root: Value, accuracy: int) -> Value:
    return add_error(root, abs(root) / 2 ** max(8, accuracy - 3)) if root != 0 else ZERO


def is_inside(x: Value, interval: Interval) -> bool:
    return (interval[0] is None or x > interval[0]) and (interval[1] is None or x < interval[1])


def find_zeros(
    evaluator: Evaluator, node: Term, variable: Term, interval: Interval, hints: Sequence[Value] = ()
) -> list[Value]:
    """Return the zeros of `node` in `interval`. A scan also samples `hints`, where `node` may change sharply."""
    if variable not in node.free_symbols or _is_positive(node):
        return []
    if node.op == Op.MUL or node.op == Op.POW or (node.op == Op.CALL and node.function in _ZERO_WITH_ARGUMENT):
        parts = node.args if node.op == Op.MUL else node.args[:1]
        return [
            x for part in parts if part.shape is None for x in find_zeros(evaluator, part, variable, interval, hints)
        ]
    if polynomial := interpolate_polynomial(evaluator, node, variable):
        return [x for x in find_real_roots(*polynomial) if is_inside(x, interval)]
    is_periodic = any(is_oscillating_call(part, variable) for part in walk_terms(node))
    return _scan_for_zeros(
        evaluator.compile_function(node, variable), build_grid(interval, 509 if is_periodic else 23, hints)
    )


def _is_positive(node: Term) -> bool:
    if node.op in (Op.ADD, Op.MUL):
        return all(map(_is_positive, node.args))
    if node.op in (Op.POW, Op.SUM, Op.PRODUCT):
        return _is_positive(node.args[0])
    if node.op == Op.SYMBOL:
        return "positive" in node.declaration.facts
    return (node.op == Op.NUMBER and node.value > 0) or node.op == Op.CONSTANT or node.function in _NEVER_ZERO


def build_grid(interval: Interval, cells: int, hints: Sequence[Value] = ()) -> list[fmpq]:
    low, high = (None if end is None else round_to_bits(end, 200) for end in interval)
    if low is not None and high is not None:
        fractions = [
            *_OFFSETS[:7],
            *(fmpq(i, cells) for i in range(1, cells)),
            *(1 - fraction for fraction in _OFFSETS[:7]),
        ]
        points = [low + (high - low) * fraction for fraction in fractions]
    else:
        origin = low if low is not None else high if high is not None else ZERO
        points = [origin + side * distance for side in (1, -1) for distance in _DISTANCES]
    return sorted(x for x in (*points, *(round_to_bits(hint, 200) for hint in hints)) if is_inside(x, interval))


def _scan_for_zeros(function: Function, points: list[fmpq]) -> list[Value]:
    samples = [(x, value) for x in points if (value := _evaluate_signed(function, x)) is not None]
    minima = [
        _refine_minimum(function, left, center, right)
        for left, center, right in zip(samples, samples[1:], samples[2:], strict=False)
        if center[1] != 0 and left[1] / center[1] > 1 and right[1] / center[1] > 1
    ]
    zeros: list[Value] = []
    for (a, at_a), (b, at_b) in pairwise(sorted([*samples, *minima], key=lambda sample: sample[0])):
        if (at_a == 0) != (at_b == 0):
            zeros.append(a if at_a == 0 else b)
        elif at_a * at_b < 0:
            zeros.append(_refine_bracket(function, a, at_a, b, at_b))
    return zeros


def _evaluate_signed(function: Function, x: Value) -> Value | None:
    try:
        value = function(x)
    except UndefinedError, PrecisionError:
        return None
    return value if type(value) in (fmpq, arb) and (value == 0 or value > 0 or value < 0) else None


def _refine_minimum(function: Function, left: Sample, center: Sample, right: Sample) -> Sample:
    """Refine a local minimum of |`function`|, which may hide two zeros, until it crosses 0 or flattens."""
    for _ in range(150):
        if all(4 * side[1] / center[1] < 5 for side in (left, right)):
            break
        is_left = center[0] - left[0] > right[0] - center[0]
        x = (center[0] + (left if is_left else right)[0]) / 2
        if (value := _evaluate_signed(function, x)) is None:
            break
        if not value / center[1] > 0:
            return x, value
        if value / center[1] < 1:
            left, center, right = (left, (x, value), center) if is_left else (center, (x, value), right)
        else:
            left, right = ((x, value), right) if is_left else (left, (x, value))
    return center


def _refine_bracket(function: Function, a: Value, at_a: Value, b: Value, at_b: Value) -> Value:
    """Find the root between `a` and `b` by the Illinois method, with periodic bisection for jumps and poles."""
    a, at_a, b, at_b = map(get_midpoint, (a, at_a, b, at_b))
    min_scale = (abs(a) + abs(b)) / 2**ctx.prec
    for step in range(4 * ctx.prec):
        tolerance = (abs(b) + min_scale) / 2 ** (ctx.prec - 24)
        x = (b - at_b * (b - a) / (at_b - at_a)).mid()
        if abs(x - b) < tolerance:
            x = (b + tolerance * (1 if a > b else -1)).mid()
        elif step % 4 == 3:
            x = ((a + b) / 2).mid()
        if (value := _evaluate_signed(function, x)) is None or value == 0:
            a = b = x
        elif value * at_b < 0:
            a, at_a, b, at_b = b, at_b, x, get_midpoint(value)
        else:
            at_a, b, at_b = at_a / 2, x, get_midpoint(value)
        if abs(b - a) < 2 * tolerance:
            break
    root, simple = add_error(b, abs(b - a) + tolerance), limit_denominator(b, 10**15)
    return simple if root.contains(arb(simple)) else root
