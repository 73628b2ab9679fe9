"""The variable of a remainder such as O(h^2), and the point to which it tends."""

from typing import NamedTuple

from checker.notes.binding.nodes import iterate_factors
from checker.notes.lowering.names import format_node
from checker.notes.lowering.records import LoweringCode, LoweringError
from checker.notes.syntax.tree import INFINITY, ZERO, Node, NodeKind, get_letter, negate_node

_SMALL_LETTERS = ("\\epsilon", "\\varepsilon", "h", "\\eta", "\\delta", "\\alpha", "\\tau")
_LARGE_LETTERS = ("n", "N", "m", "k", "T", "d")


class Limit(NamedTuple):
    variable: Node
    point: Node
    is_certain: bool  # False for a power of a letter such as x, which may as well tend to infinity


def _is_small(name: Node) -> bool:
    return get_letter(name) in _SMALL_LETTERS or name.text.startswith("\\Delta{")


def find_limit(remainder: Node) -> Limit:
    bound = remainder.args[1]
    heads = {part.args[0] for part in bound.subtrees if part.op == NodeKind.APPLY}
    names = sorted(bound.free_names - heads, key=repr)
    for factor in iterate_factors(bound):
        base = factor.args[0] if factor.op == NodeKind.POW else factor
        base = base.args[0] if base.op in (NodeKind.ABS, NodeKind.NORM) else base
        is_shifted = base.op == NodeKind.ADD and [arg.op for arg in base.args] == [NodeKind.NAME, NodeKind.NEG]
        if is_shifted:
            return Limit(base.args[0], negate_node(base.args[1]), True)
    for candidates, point in (
        ([*filter(_is_small, names)], ZERO),
        ([n for n in names if n.text in _LARGE_LETTERS], INFINITY),
    ):
        if len(candidates) == 1:
            return Limit(candidates[0], point, True)
    if len(names) != 1:
        raise LoweringError(
            LoweringCode.REMAINDER, f"the variable of `{format_node(remainder)}` is not clear", remainder
        )
    is_decaying = not bound.ops.isdisjoint(("div", "neg", "call"))
    return Limit(names[0], INFINITY if is_decaying else ZERO, False)
