"""The limit of a sequence from a few of its terms."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from flint import arb, ctx, fmpq

from checker.numeric.errors import UnreliableEstimateError
from checker.numeric.evaluation.evaluator import Evaluator
from checker.numeric.evaluation.values import Value, add_error


def apply_wynn_epsilon(values: Sequence[arb]) -> arb:
    """Wynn's algorithm, which is exact for sums of geometric sequences. It stops where a difference may be 0."""
    before, column, best = [arb(0)] * len(values), list(values), values[-1]
    for depth in range(1, len(values)):
        differences = [b - a for a, b in pairwise(column)]
        if any(difference.contains(0) for difference in differences):
            break
        before, column = (
            column,
            [old + 1 / difference for old, difference in zip(before[1:], differences, strict=False)],
        )
        best = best if depth % 2 else column[-1]
    return best


def _extrapolate_to_infinity(points: Sequence[int], values: Sequence[Value]) -> arb:
    """Neville's scheme for a polynomial in 1/n."""
    table = [arb(value) for value in values]
    for order in range(1, len(points)):
        table = [
            (b * points[i + order] - a * points[i]) / fmpq(points[i + order] - points[i])
            for i, (a, b) in enumerate(pairwise(table))
        ]
    return table[0]


def extrapolate_richardson(evaluator: Evaluator, sequence: Callable[[int], Value], error_message: str) -> arb:
    """Return the limit of a `sequence` with an expansion in 1/n. Odd and even terms from different ranges must
    agree.
    """
    order = evaluator.target_bits // 4 + 6
    with evaluator.use_precision(ctx.prec + 4 * order):
        estimates = []
        for first in (2 * order, 3 * order + 1 - order % 2):
            points = range(first, first + 4 * order, 4)
            values = [sequence(n) for n in points]
            if any(type(value) not in (fmpq, arb) for value in values):
                raise UnreliableEstimateError(error_message)
            estimates.append(_extrapolate_to_infinity(points, values))
        error, scale = abs(estimates[1] - estimates[0]), abs(values[-1]) + abs(estimates[1])
        if not error <= scale / 2 ** (evaluator.target_bits * 3 // 4):
            raise UnreliableEstimateError(error_message)
        return add_error(estimates[1], 16 * error)
