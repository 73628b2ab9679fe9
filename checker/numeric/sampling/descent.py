"""Local minimisation over a point's coordinates, to find the least slack of an inequality or enter a thin region."""

from collections.abc import Callable, Iterator
from itertools import combinations_with_replacement

from flint import arb, arb_mat, fmpq

from checker.numeric.evaluation.values import Value, limit_denominator, round_to_bits
from checker.numeric.sampling.points import Point, Slot
from checker.numeric.sampling.ranges import Range

SlackFunction = Callable[[Point], arb | None]
_NEWTON_SLOTS = 5


def minimize_slack(point: Point, slots: list[Slot], measure: SlackFunction, sweeps: int) -> Iterator[Point]:
    """Minimise `measure` over `slots` by coordinate-wise parabolic steps, and yield the best point after each."""
    best: Value = measure(point)
    ranges = dict(point.ranges)
    slots = [slot for slot in slots if slot in ranges and type(point.values[slot]) is fmpq]
    steps = {slot: fmpq(ranges[slot].step) or abs(point.values[slot]) / 2 + fmpq(1, 16) for slot in slots}
    if best is None:
        return

    def try_values(values: dict[Slot, Value]) -> arb | None:
        nonlocal point, best
        moved = point.with_values(values)
        slack = measure(moved)
        if slack is not None and slack < best:
            point, best = moved, slack
        return slack

    for _ in range(sweeps):
        origin, before = point, best
        for slot in slots:
            current, allowed, center = round_to_bits(point.values[slot], 130), ranges[slot], best
            left, right = (allowed.clamp_step(current, current + side * steps[slot]) for side in (-1, 1))
            low, high = (None if x == current else try_values({slot: x}) for x in (left, right))
            if low is not None and high is not None:
                down, up = (center - low) / (current - left), (high - center) / (right - current)
                if up > down:
                    vertex = (left + current) / 2 - down * (right - left) / (2 * (up - down))
                    if abs(vertex - current) < 64 * steps[slot]:
                        try_values({slot: allowed.clamp_step(current, round_to_bits(vertex, 130))})
            travelled = round_to_bits(abs(point.values[slot] - current), 8)
            steps[slot] = max(fmpq(allowed.step), 2 * travelled if travelled else steps[slot] / 4, steps[slot] / 64)
            yield point
        for _ in range(4 if len(slots) > 1 else 0):
            start = point
            exact = [s for s in slots if type(point.values[s]) is fmpq and type(origin.values[s]) is fmpq]
            try_values(
                {s: ranges[s].clamp_step(point.values[s], 2 * point.values[s] - origin.values[s]) for s in exact}
            )
            if point is start:
                break
        real_slots = [slot for slot in slots if not ranges[slot].step and type(point.values[slot]) is fmpq]
        if 1 < len(real_slots) <= _NEWTON_SLOTS:
            start = point
            for values in _generate_newton_steps(point, real_slots, ranges, measure):
                try_values(values)
                if point is not start:
                    break
        if best == before and all(steps[s] <= max(fmpq(ranges[s].step), fmpq(1, 2**12)) for s in slots):
            break
    for denominator in (1, 12, 1000):  # a strict inequality may fail at a simple fraction
        measure(point.with_values({slot: limit_denominator(point.values[slot], denominator) for slot in slots}))


def is_tangent_point(point: Point, slots: list[Slot], measure: SlackFunction) -> bool:
    """Return whether the slack is almost 0 at `point` and larger on both sides, as for sin(x) < 1 near pi / 2."""
    min_slack = measure(point)
    if min_slack is None or not min_slack < fmpq(1, 2**100):
        return False
    for slot in slots[:_NEWTON_SLOTS]:
        current = point.values[slot]
        if type(current) is fmpq and current and slot in point.ranges and not point.ranges[slot].step:
            neighbour_slacks = [
                _measure_if_feasible(point.with_values({slot: current * (1 + fmpq(side, 2**20))}), measure)
                for side in (1, -1)
            ]
            if all(slack is not None and slack > 2**40 * min_slack for slack in neighbour_slacks):
                return True
    return False


def _measure_if_feasible(point: Point, measure: SlackFunction) -> arb | None:
    """Return the slack at `point`, or None if `measure` moved it to satisfy the premises."""
    before = dict(point.values)
    slack = measure(point)
    return slack if all(point.values[slot] is value for slot, value in before.items()) else None


def _generate_newton_steps(
    point: Point, slots: list[Slot], ranges: dict[Slot, Range], measure: SlackFunction
) -> Iterator[dict[Slot, Value]]:
    """Yield decreasing steps towards the minimum of a quadratic fitted to `measure` at `point`."""
    current, size = [point.values[slot] for slot in slots], len(slots)
    steps = [round_to_bits(abs(x) + fmpq(1, 1024), 4) / 2**30 for x in current]
    samples = {}
    for pair in combinations_with_replacement(range(-1, size), 2):
        moved = {
            slot: x + step * pair.count(i) for i, (slot, x, step) in enumerate(zip(slots, current, steps, strict=True))
        }
        if (sample := measure(point.with_values(moved))) is None:
            return
        samples[pair] = samples[pair[::-1]] = sample
    increments = [samples[-1, i] - samples[-1, -1] for i in range(size)]
    curvature = arb_mat([[samples[i, j] - samples[-1, j] - increments[i] for j in range(size)] for i in range(size)])
    slope = arb_mat([[increments[i] - curvature[i, i] / 2] for i in range(size)])
    try:
        move = [-m * step for m, step in zip(curvature.mid().solve(slope.mid()).entries(), steps, strict=True)]
    except ZeroDivisionError:
        return
    if all(abs(m) < 2**40 * step for m, step in zip(move, steps, strict=True)):
        for fraction in (1, 2, 5, 16):
            yield {
                s: ranges[s].clamp_step(x, round_to_bits(x + m / fraction, 130))
                for s, x, m in zip(slots, current, move, strict=True)
            }
