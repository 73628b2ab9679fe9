"""Presents a counterexample: it names the two compared values, and omits the irrelevant parts of the point."""

import json
import re
from fractions import Fraction
from typing import NamedTuple

from checker.ir.results import Counterexample, RestatedPoint, Result

Point = list[tuple[str, str]]

# For these claims the engine compares something other than the two sides, and its note starts by saying what.
_COMPARED = {
    "these are the ratio of the two sides at two points": "the ratio of the sides",
    "these are the difference of the two sides at two points": "the difference of the sides",
}
_OPTIMUM = re.compile("these are the objective at the claimed (.*), and at this better point", re.DOTALL)
_IMPLICATION = re.compile("there (.*) holds, but not (.*)", re.DOTALL)
_SHORT_POINT = 6
_ENTRY = re.compile(r"[^\[\], ]+")
_ARRAY = re.compile(r"\[[-+\d./e\[\], ]*\]")


class CounterexampleView(NamedTuple):
    point: Point
    names: tuple[str, str]  # of the two values
    values: tuple[str, ...]  # empty if the failure is not one of two values
    note: str
    changes: Point  # what differs at the second point, for a claim that compares two points


def present_counterexample(counterexample: Counterexample) -> CounterexampleView:
    restated = counterexample.restated or RestatedPoint(counterexample.point)
    point = [(name, _drop_unit_axes(value)) for name, value in restated.point]
    names, note, changes = ("the left side", "the right side"), counterexample.note, Point()
    values = _format_values(counterexample.lhs, counterexample.rhs) if counterexample.lhs else ()
    if compared := next((name for prefix, name in _COMPARED.items() if note.startswith(prefix)), None):
        point, changes = _split_second_point(point, dict(restated.primed_copies))
        names = (compared, "the same after the change" if changes else "the same at the primed values")
        note = "they would be equal if the claim held"
    elif claimed := _OPTIMUM.fullmatch(note):
        names, note = ("the objective as claimed", "the objective here"), f"the claim is {claimed[1]}"
    elif implication := _IMPLICATION.fullmatch(note):
        values, note = (), f"there {implication[1]} holds, but {implication[2]} does not"
    return CounterexampleView(point, names, values, "; ".join(filter(None, (note, restated.note))), changes)


def _split_second_point(point: Point, primed_copies: dict[str, str]) -> tuple[Point, Point]:
    """Return `point` without its `primed_copies`, and those of them that differ from their originals, unprimed."""
    values = dict(point)
    changes = [
        (original, values[copy]) for copy, original in primed_copies.items() if values[copy] != values.get(original)
    ]
    return [(name, value) for name, value in point if name not in primed_copies], changes


def group_by_value(point: Point) -> list[tuple[list[str], str]]:
    """Group the names of `point` that share a value, if it is long."""
    if len(point) <= _SHORT_POINT:
        return [([name], value) for name, value in point]
    values = dict.fromkeys(value for _, value in point)
    return [([name for name, other_value in point if other_value == value], value) for value in values]


def _drop_unit_axes(value: str) -> str:
    """Return the array `value` without its axes of length 1, as [1, 0] for [[[1], [0]]]. A row [[1, 0]] is kept."""
    if not _ARRAY.fullmatch(value):
        return value
    array = json.loads(_ENTRY.sub(r'"\g<0>"', value))
    if not value.startswith("[[[") and len(array) == 1 and isinstance(array[0], list) and len(array[0]) > 1:
        return value
    return json.dumps(_squeeze_array(array)).replace('"', "")


def _squeeze_array(array: object) -> object:
    if not isinstance(array, list):
        return array
    return _squeeze_array(array[0]) if len(array) == 1 else list(map(_squeeze_array, array))


def _format_values(*values: str) -> tuple[str, ...]:
    """Return `values` without axes of length 1. Beside a decimal, a fraction is given as a decimal too."""
    values = tuple(map(_drop_unit_axes, values))
    if not any(re.fullmatch(r"-?\d+\.\d{1,7}", value) for value in values):
        return values
    decimals = tuple(f"{float(Fraction(v)):.6g}" if re.fullmatch(r"-?\d{1,9}/\d{1,9}", v) else v for v in values)
    return decimals if len(set(decimals)) == len(set(values)) else values


def _format_point(point: Point) -> str:
    return ", ".join(" = ".join((*names, value)) for names, value in group_by_value(point))


def explain_result(result: Result) -> str:
    """Return one sentence on how the verdict of `result` was reached."""
    if result.counterexample is None:
        return result.explanation
    view = present_counterexample(result.counterexample)
    prefix = f"at {_format_point(view.point)}, " if view.point else ""
    if not view.values:
        return (prefix + view.note.removeprefix("there ")).rstrip(", ")
    second = f", and with {_format_point(view.changes)} instead it" if view.changes else f" and {view.names[1]}"
    return f"{prefix}{view.names[0]} is {view.values[0]}{second} is {view.values[1]}{'; ' * bool(view.note)}{view.note}"
