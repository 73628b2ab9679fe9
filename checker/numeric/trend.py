"""Extrapolation of the slack of an inequality along a geometric progression of a size or a parameter."""

from collections.abc import Sequence
from itertools import pairwise
from math import inf

from flint import arb, fmpq

from checker.ir.operators import Op
from checker.numeric.evaluation.conditions import Assessment

type Sides = tuple[arb, arb]  # the smaller side, then the larger one

ORDERINGS = (Op.LT, Op.LE, Op.GT, Op.GE)
_WINDOW_LENGTH = 4
_DIVERGENT_SLOPE = 0.95
_SAFETY_FACTOR = 4
_MIN_ACCURACY_BITS = 10
_MAX_DECREASE = 1000
_MIN_DECREASE = 1 - 2.0**-20


def get_ordered_sides(finding: Assessment | None) -> Sides | None:
    """Return the finite scalar sides of an inequality that holds, or None for any other `finding`."""
    if finding is None or finding.condition is None or finding.condition.op not in ORDERINGS or not finding.sides:
        return None
    if any(type(side) not in (fmpq, arb) for side in finding.sides):
        return None
    left, right = map(arb, finding.sides)
    return (left, right) if finding.condition.op in (Op.LT, Op.LE) else (right, left)


def is_slack_decreasing(before: Sides | None, after: Sides | None) -> bool:
    """Return whether the difference or the log ratio of the sides decreases, but does not collapse towards 0."""
    if before is None or after is None:
        return False
    return any(
        first / _MAX_DECREASE < second < first * _MIN_DECREASE for first, second in _list_slacks([before, after])
    )


def _list_slacks(history: Sequence[Sides]) -> list[list[arb]]:
    """Return the differences of the sides in `history` and, if the sides have equal signs, their log ratios."""
    measures = [[larger - smaller for smaller, larger in history]]
    if all(smaller * larger > 0 for smaller, larger in history):
        measures.append([abs((larger / smaller).log()) for smaller, larger in history])
    return measures


def predict_violation(history: Sequence[Sides], remaining_steps: float = inf) -> bool:
    """Return whether the difference or the log ratio of the sides extrapolates below 0 within `remaining_steps`."""
    recent = history[-_WINDOW_LENGTH - 1 :]
    if len(recent) <= _WINDOW_LENGTH:
        return False
    for slacks in _list_slacks(recent):
        previous = _extrapolate_slack(slacks[:-1], remaining_steps + 1)
        latest = _extrapolate_slack(slacks[1:], remaining_steps)
        # The estimates for a sharp bound tend to 0, so a negative one must be large against its last increase.
        if previous < 0 and latest < 0 and (latest == -inf or previous == -inf or _is_stable(previous, latest)):
            return True
    return False


def _is_stable(previous: float, latest: float) -> bool:
    return -latest > _SAFETY_FACTOR * (latest - previous)


def _extrapolate_slack(slacks: Sequence[arb], remaining_steps: float) -> float:
    """Estimate the final slack from four values; inf unless they decrease.

    With r the ratio of consecutive decrements, 1/(1 - r) is constant for a geometric sequence, and has slope 1/p
    for decrements j**-p. The sum of the remaining decrements follows from its value and its slope.
    """
    decrements = [before - after for before, after in pairwise(slacks)]
    if not all(decrement > 0 and decrement.rel_accuracy_bits() > _MIN_ACCURACY_BITS for decrement in decrements):
        return inf
    previous_ratio, ratio = (float(after / before) for before, after in pairwise(decrements))
    if ratio >= 1:
        factor = inf
    elif previous_ratio >= 1:
        factor = ratio / (1 - ratio)
    else:
        slope = 1 / (1 - ratio) - 1 / (1 - previous_ratio)
        factor = inf if slope > _DIVERGENT_SLOPE else max(0, ratio / (1 - ratio) + slope) / (1 - slope)
    if ratio < 1.01:
        factor = min(factor, remaining_steps)
    elif remaining_steps < 100:
        factor = min(ratio, 100) * (min(ratio, 100) ** remaining_steps - 1) / (ratio - 1)
    return -inf if factor == inf else float(slacks[-1] - decrements[-1] * factor)
