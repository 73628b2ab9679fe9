"""The subterms at which a term may have a corner or a jump."""

from collections.abc import Iterator

from checker.ir.functions import CORNER_FUNCTIONS, JUMP_FUNCTIONS
from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.ir.traversal import walk_terms

_NONSMOOTH_FUNCTIONS = CORNER_FUNCTIONS | JUMP_FUNCTIONS


def find_breakpoints(root: Term, variable: Term | None = None) -> Iterator[Term]:
    """Yield the piecewise-defined subterms of `root`, parents first. If `variable` is given, it is free in each."""
    for node in walk_terms(root):
        is_piecewise = node.op in (Op.INDICATOR, Op.PIECEWISE) or node.function in _NONSMOOTH_FUNCTIONS
        if is_piecewise and (variable is None or variable in node.free_symbols):
            yield node


def find_corners(root: Term, variable: Term) -> list[Term]:
    """Return the calls of `abs`, `max` and `min` in `root` that depend on `variable`."""
    return [node for node in find_breakpoints(root, variable) if node.function in CORNER_FUNCTIONS]
