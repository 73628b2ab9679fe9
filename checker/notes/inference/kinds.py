"""The kinds of value, and the kind of each operation's result, as the shape rules of `checker.ir` give it."""

from enum import IntEnum
from functools import cache

from checker.ir.build import ONE, symbol
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.terms import make_term


class Kind(IntEnum):
    SCALAR = 0
    COLUMN = 1
    ROW = 2
    MATRIX = 3


SCALAR, COLUMN, ROW, MATRIX = Kind


def get_kind(has_one_row: bool, has_one_column: bool) -> Kind:
    return Kind((not has_one_row) + 2 * (not has_one_column))


_SIZE = symbol("n", "integer", "positive")
_PROTOTYPES = [symbol("a", shape=(_SIZE if kind & 1 else ONE, _SIZE if kind & 2 else ONE)) for kind in Kind]


@cache
def infer_result_kind(op: Op, *operands: Kind) -> Kind | None:
    """Return the kind of `op` applied to `operands`, or None if no sizes make that well formed."""
    result = make_term(op, tuple(_PROTOTYPES[kind] for kind in operands))
    rows, columns = get_dimensions(result)
    return get_kind(rows is ONE, columns is ONE) if result.error_message is None else None
