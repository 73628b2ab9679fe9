"""Paths along which several coordinates approach their extremes together.

A bound such as |a log a - b log b| <= C |a - b| holds if either variable alone tends to 0, and fails if both do.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product, zip_longest
from random import Random

from flint import arb, fmpq

from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.numeric.evaluation.values import ONE, ZERO, convert_fraction
from checker.numeric.sampling.points import Point, Slot
from checker.numeric.sampling.ranges import Range, build_declared_range
from checker.numeric.sampling.space import SampleSpace

_MAX_SLOTS = 8
_MAX_ROOTS = 2
_MAX_RAYS = 150

# The factor and the exponent of the scale, for the first and the second coordinate. Exponent 0 stands for a logarithm.
_PROFILES = (((1, 1), (2, 1)), ((2, 1), (1, 1)), ((1, 1), (1, 2)), ((1, 2), (1, 1)), ((1, 1), (1, 0)), ((1, 0), (1, 1)))


@dataclass(frozen=True)
class Endpoint:
    """A finite `value` that is approached from the side `direction`, or the infinity of that sign."""

    value: fmpq | None
    direction: int

    def compute_position(self, scale: fmpq) -> fmpq:
        return self.direction * scale if self.value is None else self.value + self.direction / scale

    def __str__(self) -> str:
        return "-" * (self.direction < 0) + "infinity" if self.value is None else f"{float(arb(self.value)):g}"


@dataclass(frozen=True)
class Ray:
    paths: tuple[tuple[Slot, Endpoint, int, int], ...]  # with the factor and the exponent of the scale
    is_diagonal: bool = False  # the coordinates differ by far less than their distance from the endpoint

    def compute_values(self, scale: fmpq) -> dict[Slot, fmpq]:
        if self.is_diagonal:
            return {
                slot: endpoint.compute_position(scale) + index / scale**3
                for index, (slot, endpoint, _, _) in enumerate(self.paths)
            }
        return {
            slot: endpoint.compute_position(factor * (scale**rate if rate else fmpq(scale.height_bits() // 2)))
            for slot, endpoint, factor, rate in self.paths
        }


def generate_single_rays(space: SampleSpace, point: Point) -> Iterator[Ray]:
    """Yield a ray for each scalar of `point` and each of its endpoints."""
    for slot in _list_parameter_slots(space, point):
        if not slot[1]:
            yield from (Ray(((slot, end, 1, 1),)) for end in _list_endpoints(space, slot, point.ranges[slot]))


def list_joint_rays(space: SampleSpace, point: Point, random: Random) -> list[Ray]:
    """List rays that move a pair of the coordinates of `point`, or all. Those with a common endpoint come first."""
    slots = sorted(_list_parameter_slots(space, point), key=lambda slot: slot[1])[:_MAX_SLOTS]
    endpoints = {slot: _list_endpoints(space, slot, _get_fixed_range(space, point, slot)) for slot in slots}
    slots = [slot for slot in slots if endpoints[slot]]
    rays_by_group = []
    for group in [tuple(slots)] * (len(slots) > 2) + list(combinations(slots, 2)):
        common = [end for end in endpoints[group[0]] if all(end in endpoints[slot] for slot in group)]
        rays = [_build_ray(group, [end] * len(group), profile) for profile in _PROFILES[:2] for end in common]
        if not any(point.ranges[slot].step for slot in group):
            rays += [Ray(tuple((slot, end, 1, 1) for slot in group), is_diagonal=True) for end in common]
        if len(group) == 2:
            combined = product(product(*(endpoints[slot] for slot in group)), _PROFILES)
            others = [_build_ray(group, ends, profile) for ends, profile in combined]
            random.shuffle(others)
        else:
            others = [
                _build_ray(group, [random.choice(endpoints[slot]) for slot in group], random.choice(_PROFILES))
                for _ in range(_MAX_RAYS // 4)
            ]
        rays_by_group.append(list(dict.fromkeys(rays + others)))
    return [ray for row in zip_longest(*rays_by_group) for ray in row if ray][:_MAX_RAYS]


def _build_ray(slots: Sequence[Slot], ends: Sequence[Endpoint], profile: Sequence[tuple[int, int]]) -> Ray:
    return Ray(tuple((slot, ends[index], *profile[index % 2]) for index, slot in enumerate(slots)))


def _list_parameter_slots(space: SampleSpace, point: Point) -> list[Slot]:
    excluded = space.sizes | space.coefficients
    return [slot for slot in point.ranges if space.get_symbol(slot) not in excluded]


def _get_fixed_range(space: SampleSpace, point: Point, slot: Slot) -> Range:
    """Return the range of `slot`, without the bounds that other symbols impose at `point`."""
    symbol = space.get_symbol(slot)
    bounds = space.bounds.get(symbol, ())
    if not any(bound.free_symbols for _, bound in bounds):
        return point.ranges[slot]
    allowed = build_declared_range(symbol.declaration.facts)
    for relation, bound in bounds:
        if bound.op == Op.NUMBER:
            allowed = allowed.restrict_to(relation, convert_fraction(bound.value))
    return allowed


def _list_endpoints(space: SampleSpace, slot: Slot, allowed: Range) -> list[Endpoint]:
    """List the ends of `allowed`, and both sides of 0 and of the roots of linear subterms inside it."""
    ends = [
        Endpoint(value, side if value is None else -side)
        for value, side in ((allowed.high, 1), (allowed.low, -1))
        if value is None or not allowed.step
    ]
    if allowed.step:
        return ends
    interior = [ZERO, *_find_singular_values(space.evaluator.nodes, space.get_symbol(slot))[:_MAX_ROOTS]]
    sides = (Endpoint(value, side) for value in interior for side in (1, -1))
    return list(dict.fromkeys([*ends, *(end for end in sides if end.compute_position(fmpq(2**64)) in allowed)]))


def _find_singular_values(nodes: Sequence[Term], symbol: Term) -> list[fmpq]:
    """Return the roots of the terms a * `symbol` + b that are the argument of abs, log or a power."""
    roots = []
    for node in nodes:
        if (node.op == Op.POW or node.function in ("abs", "log")) and node.args[0].op == Op.ADD:
            match sorted(node.args[0].args, key=lambda part: part.op != Op.NUMBER):
                case [offset, linear] if offset.op == Op.NUMBER and (slope := _get_slope(linear, symbol)):
                    roots.append(-convert_fraction(offset.value) / slope)
    return list(dict.fromkeys(roots))


def _get_slope(node: Term, symbol: Term) -> fmpq | None:
    if node.op == Op.MUL and node.args[1:] == (symbol,) and node.args[0].op == Op.NUMBER:
        return convert_fraction(node.args[0].value)
    return ONE if node is symbol else None
