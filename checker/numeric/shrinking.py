"""Shrinking of a counterexample to small sizes and round values."""

from collections.abc import Callable, Iterator, Sequence

from flint import arb, fmpq

from checker.ir.terms import Term
from checker.numeric.evaluation import matrices
from checker.numeric.evaluation.values import (
    HALF,
    ONE,
    ZERO,
    Infinite,
    Value,
    get_magnitude,
    limit_denominator,
    round_to_bits,
)
from checker.numeric.sampling.points import Point, Slot
from checker.numeric.sampling.space import SampleSpace

_ROUND_VALUES = (ONE, ZERO, fmpq(2), -ONE, HALF, fmpq(3), fmpq(-2), fmpq(1, 4))
_SPECIAL_VALUES = (ZERO, fmpq(4), fmpq(3))  # for exp(x), sqrt(x) and sqrt(1 + x)
_MAX_SPECIAL_SLOTS = 6
FailurePredicate = Callable[[Point, list[Slot]], bool]


def _measure_complexity(value: Value) -> int:
    if type(value) is not fmpq:
        return 200
    numerator, denominator = int(value.p), int(value.q)
    if denominator == 1 and numerator in (0, 1):
        return 0
    digits = len(str(abs(numerator) % 10**40).rstrip("0")) + len(str(denominator % 10**40).rstrip("0"))
    return 2 * digits + min(value.height_bits(), 60) + (numerator < 0) + 2 * (denominator != 1)


def _measure_point_complexity(space: SampleSpace, point: Point) -> tuple[int, int]:
    sizes = sum(int(abs(point.values[slot])) for slot in point.ranges if space.get_symbol(slot) in space.sizes)
    return sizes, sum(_measure_complexity(point.values[slot]) for slot in point.ranges)


def _generate_roundings(value: Value) -> Iterator[fmpq]:
    yield from (limit_denominator(value, denominator) for denominator in (1, 4))
    if value != 0:
        exact, decade = round_to_bits(value, 200), get_magnitude(value) * 30103 // 100000
        for digits in (0, 1, 2, 4, 8, 16):
            unit = fmpq(10) ** (decade - digits)
            yield fmpq(round(exact / unit)) * unit


def shrink_point(
    space: SampleSpace,
    point: Point,
    fails: FailurePredicate,
    has_steps_left: Callable[[], bool],
    coefficients: set[Term],
) -> Point:
    """Small sizes first, then round numbers: for all coordinates at once, for each symbol, and one by one.

    The `coefficients` of uninterpreted functions become 0 where they can, which shortens their formulas.
    """

    def try_values(values: dict[Slot, Value]) -> bool:
        nonlocal point
        values = {
            s: v for s, v in values.items() if s in point.ranges and v in point.ranges[s] and v != point.values[s]
        }
        if values and has_steps_left():
            moved = point.with_values(values)
            if fails(moved, list(values) if len(values) == 1 else []) and _measure_point_complexity(
                space, moved
            ) <= _measure_point_complexity(space, point):
                point = moved
                return True
        return False

    sizes = [slot for slot in point.ranges if space.get_symbol(slot) in space.sizes]
    for slot in (*sizes, *sizes[:-1]):  # a size may be bounded by a later one
        size = int(point.values[slot])
        any(
            try_values({slot: fmpq(smaller)})
            for smaller in sorted({*range(1, min(size, 8)), size // 2, size - 1} - {0})
        )
        lower_bound = size // 2
        while (upper_bound := int(point.values[slot])) - lower_bound > 1 and upper_bound > 8:
            midpoint = (lower_bound + upper_bound) // 2
            if not try_values({slot: fmpq(midpoint)}) or point.values[slot] != midpoint:
                lower_bound = midpoint
    for slot in [slot for slot in point.ranges if point.ranges[slot].step and not slot[1] and slot not in sizes]:
        any(try_values({slot: value}) for value in _ROUND_VALUES[:3])  # an index selects the members that are read
    slots = [slot for slot in point.ranges if slot not in sizes]

    def find_first_allowed(slot: Slot, candidates: Iterator[fmpq] | tuple[fmpq, ...]) -> Value:
        return next((value for value in candidates if value in point.ranges.get(slot, ())), point.values[slot])

    if not try_values({slot: find_first_allowed(slot, _ROUND_VALUES) for slot in slots}):
        try_values({slot: find_first_allowed(slot, _generate_roundings(point.values[slot])) for slot in slots})
    for symbol_index in dict.fromkeys(slot[0] for slot in slots):
        symbol_slots = [slot for slot in slots if slot[0] == symbol_index]
        if space.symbols[symbol_index] in coefficients:
            try_values(dict.fromkeys(symbol_slots, ZERO))
        elif len(symbol_slots) > 2:
            any(try_values(dict.fromkeys(symbol_slots, value)) for value in _ROUND_VALUES[:2])
    for _ in range(2):
        start = point
        for slot in list(point.ranges):
            if slot in point.ranges and slot not in sizes and (complexity := _measure_complexity(point.values[slot])):
                candidates = (*_ROUND_VALUES, *_generate_roundings(point.values[slot]))
                simpler = {str(value): value for value in candidates if _measure_complexity(value) < complexity}
                any(try_values({slot: value}) for value in simpler.values())
        if point is start:
            break
    return point


def are_simple_fractions(sides: Sequence[Value]) -> bool:
    """Return whether `sides` is not empty, and each entry is exact or close to a fraction with a small denominator."""
    if not sides or any(type(side) is Infinite for side in sides):
        return False
    entries = [entry for side in sides for entry in matrices.get_entries(side)]
    return all(
        type(entry) is fmpq or (arb(entry).is_finite() and abs(arb(entry).mid() - limit_denominator(entry, 100)) < 1e-7)
        for entry in entries
    )


def list_special_values(space: SampleSpace, point: Point, coefficients: set[Term]) -> list[tuple[Slot, fmpq]]:
    """Return changes of one continuous scalar of `point` to a value at which exponentials or roots are rational."""
    slots = [
        s
        for s, allowed in point.ranges.items()
        if not s[1] and not allowed.step and space.get_symbol(s) not in coefficients
    ]
    return [
        (slot, value) for value in _SPECIAL_VALUES for slot in slots[:_MAX_SPECIAL_SLOTS] if value in point.ranges[slot]
    ]
