"""Runs of events such as x_{1:t}, split at common boundaries so that the product rule relates them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from checker.notes.binding.nodes import is_relation
from checker.notes.syntax.tree import NONE, ONE, Node, NodeKind, iterate_summands, make_name, make_number, make_sum

_LENGTH_LETTERS = ("T", "N", "n", "L", "K")


class _Boundary(NamedTuple):
    """The index `letter + offset`. Numbers come before a running index such as t, and that before a length."""

    rank: int
    letter: str
    offset: int

    def make_index(self, shift: int = 0) -> Node:
        offset = self.offset + shift
        return (
            make_sum((make_name(self.letter), *[make_number(offset)] * bool(offset)))
            if self.letter
            else make_number(offset)
        )


def _parse_boundary(index: Node, shift: int = 0) -> _Boundary | None:
    letters: list[str] = []
    for summand in iterate_summands(index):
        magnitude = summand.args[0] if summand.op == NodeKind.NEG else summand
        if magnitude.op == NodeKind.NUMBER and magnitude.text.isdigit():
            shift += int(magnitude.text) * (1 if magnitude is summand else -1)
        elif summand.op == NodeKind.NAME and not summand.args and not letters:
            letters.append(summand.text)
        else:
            return None
    return _Boundary(1 + (letters[0] in _LENGTH_LETTERS), letters[0], shift) if letters else _Boundary(0, "", shift)


def _parse_run(event: Node) -> tuple[str, _Boundary, _Boundary] | None:
    """Return the letter of `event`, its first index, and the index after its last."""
    name = event.args[0] if event.op == NodeKind.RUN else event
    if name.op != NodeKind.NAME or len(name.args) != 1 or event.op == NodeKind.RUN and name.args != event.args[1:2]:
        return None
    index, shift = name.args[0], 1
    if event.op == NodeKind.RUN:
        low, high = event.args[2:]
    elif index.op == NodeKind.LIST and index.text == ":":
        low, high = index.args
    elif is_relation(index, "<", "\\leq") and index.args[0] == NONE:
        low, high, shift = ONE, index.args[1], int(index.text != "<")
    else:
        low = high = index
    start, end = _parse_boundary(low), _parse_boundary(high, shift)
    return (name.text, start, end) if start and end and start < end else None


def split_runs(events: Iterable[Node], bound_variables: Sequence[Node]) -> dict[Node, list[Node]]:
    """Return the parts of each run among `events`, for each letter whose boundaries have a known order."""
    runs: dict[str, dict[Node, tuple[_Boundary, _Boundary]]] = defaultdict(dict)
    for event in events:
        if run := _parse_run(event):
            runs[run[0]][event] = run[1:]
    parts = {}
    for letter, members in runs.items():
        boundaries = sorted({boundary for pair in members.values() for boundary in pair})
        is_ordered = len({each[:2] for each in boundaries}) == len({each.rank for each in boundaries})
        for event, (start, end) in members.items() if is_ordered else ():
            inner = [each for each in boundaries if start <= each <= end]
            parts[event] = [_make_run(letter, *pair) for pair in pairwise(inner)]
        if any(len(parts.get(event, ())) > 1 for event in bound_variables):  # a binder needs its variable whole
            parts = {event: each for event, each in parts.items() if event not in members}
    return {event: each for event, each in parts.items() if event not in bound_variables}


def _make_run(letter: str, start: _Boundary, end: _Boundary) -> Node:
    if start._replace(offset=start.offset + 1) == end:
        return make_name(letter, start.make_index())
    return make_name(letter, Node(NodeKind.LIST, (start.make_index(), end.make_index(-1)), ":"))
