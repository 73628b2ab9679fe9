"""What `\\ldots` stands for: the general term has an index where the terms around the ellipsis differ."""

from collections.abc import Sequence
from typing import NamedTuple

from checker.notes.syntax.lexer import merge_spans
from checker.notes.syntax.tree import (
    DOTS,
    INFINITY,
    NONE,
    ONE,
    ZERO,
    Node,
    NodeKind,
    make_call,
    make_fresh_name,
    make_name,
    make_number,
    substitute_names,
)

_MAX_INDEX_DIGITS = 9


class _Pattern(NamedTuple):
    body: Node
    low: Node
    high: Node


def _find_pattern(first: Node, last: Node, index: Node) -> _Pattern | None:
    """Return the term that is `first` and `last` for two values of `index`, if there is one."""
    differences: set[tuple[Node, Node, bool]] = set()

    def generalize_term(a: Node, b: Node, in_subscript: bool) -> Node:
        if a == b:
            return a
        if (a.op, a.text, len(a.args)) == (b.op, b.text, len(b.args)) and a.args:
            in_subscript = in_subscript or a.op == NodeKind.NAME
            return a.with_args(generalize_term(x, y, in_subscript) for x, y in zip(a.args, b.args, strict=True))
        differences.add((a, b, in_subscript or a.op == NodeKind.NUMBER and "." not in a.text))
        return index

    body = generalize_term(first, last, False)
    if len(differences) != 1:
        return None
    low, high, is_index = differences.pop()
    return _Pattern(body, low, high) if is_index and DOTS not in (first, last) else None


def _get_integer(node: Node) -> int | None:
    is_integer = node.op == NodeKind.NUMBER and node.text.isdigit() and len(node.text) <= _MAX_INDEX_DIGITS
    return int(node.text) if is_integer else None


def _collapse_run(before: list[Node], dots: Node, last: Node | None, kind: NodeKind) -> Node | None:
    """Return the binder for the terms around `dots`, and remove those that it covers from `before`."""
    if len(before) < (1 if last else 2):
        return None
    first, second = (before[-1], last) if last else before[-2:]
    index = make_fresh_name(make_name("i"), first, second)
    if (pattern := _find_pattern(first, second, index)) is None:
        return None
    body = pattern.body
    low, high = (pattern.low, pattern.high) if last else (pattern.high, INFINITY)
    count = 1
    while (value := _get_integer(low)) is not None and count < len(before):
        if before[-count - 1] != substitute_names(body, {index: make_number(value - 1)}):
            # 1 + 3 + ... + n does not count in steps of one.
            earlier = _find_pattern(before[-count - 1], before[-count], index)
            is_alike = before[-count - 1].op == before[-count].op and (body == index or not last)
            if is_alike or earlier is not None and earlier.body == body:
                return None
            break
        low, count = make_number(value - 1), count + 1
    low_value, high_value = _get_integer(low), _get_integer(high)
    is_descending = high_value is not None and (
        low_value is None and low.op != NodeKind.NEG or high_value < (low_value or 0)
    )
    if not last and count < 2 or is_descending and kind == NodeKind.RUN and body == index:
        return None
    if is_descending or high.op == NodeKind.ADD and high.args[0] == low and high.args[-1].op == NodeKind.NEG:
        if kind == NodeKind.PRODUCT:  # the factors may be matrices
            return None
        if kind == NodeKind.SUM:
            low, high = high, low
    span = merge_spans((before[-count].span, (last or dots).span))
    del before[-count:]
    return Node(kind, (body, index, low, high), span=span)


def collapse_ellipses(terms: Sequence[Node], kind: NodeKind) -> list[Node] | None:
    """Replace each run of `terms` around an ellipsis by a binder of `kind`. Return None if one shows no pattern."""
    collapsed: list[Node] = []
    remaining = iter(terms)
    for term in remaining:
        binder = _collapse_run(collapsed, term, next(remaining, None), kind) if term == DOTS else term
        if binder is None:
            return None
        collapsed.append(binder)
    return collapsed


def tabulate_matrix(rows: Sequence[Sequence[Node]]) -> Node | None:
    """Return the matrix that `rows` with ellipses show, from its corners, or None if they show no pattern."""
    full_rows = [row for row in rows if any(entry not in (DOTS, NONE) for entry in row)]
    if not full_rows:
        return None
    entries = [entry for row in full_rows for entry in row]
    if len(full_rows) > 1 and full_rows[0][-1] == full_rows[-1][0] == ZERO:
        is_diagonal = all(sum(entry not in (DOTS, NONE, ZERO) for entry in row) <= 1 for row in full_rows)
        diagonal = _collapse_run([full_rows[0][0]], DOTS, full_rows[-1][-1], NodeKind.RUN)
        return make_call("diag", diagonal) if diagonal and is_diagonal else None
    row_index, column_index = (make_fresh_name(make_name(letter), *entries) for letter in "ij")

    def generalize_line(line: Sequence[Node], index: Node) -> _Pattern | None:
        pattern = _Pattern(line[0], ONE, ONE) if len(line) == 1 else _find_pattern(line[0], line[-1], index)
        return pattern if pattern and pattern.low == ONE else None

    row_patterns = [pattern for row in full_rows if (pattern := generalize_line(row, column_index))]
    if len(row_patterns) < len(full_rows):
        return None
    table = generalize_line([pattern.body for pattern in row_patterns], row_index)
    return table and Node(NodeKind.TABULATE, (table.body, row_index, column_index, table.high, row_patterns[0].high))
