"""Superscripts that count iterations, as in `w^{t+1} = w^t - g`, and so are indices and not exponents."""

from collections.abc import Iterable

from checker.notes.syntax.tree import ONE, Node, NodeKind, get_letter, make_name, transform_tree

_COUNTERS = frozenset(make_name(letter) for letter in ("t", "k", "l", "i", "j", "m", "\\ell"))
_RATE_LETTERS = ("\\gamma", "\\beta", "\\lambda", "\\rho", "\\delta", "r", "e", "c")


def _get_counter(exponent: Node) -> Node | None:
    """Return the t of `t`, `t + 1` or `t - 1`."""
    is_shifted = exponent.op == NodeKind.ADD and len(exponent.args) == 2 and exponent.args[1].ops <= {"number", "neg"}
    counter = exponent.args[0] if is_shifted else exponent
    return counter if counter in _COUNTERS else None


def _is_superscripted(node: Node) -> bool:
    return node.op == NodeKind.POW and node.args[0].op == NodeKind.NAME and _get_counter(node.args[1]) is not None


def find_iteration_counters(equations: Iterable[Node]) -> set[Node]:
    """Return each t for which some equation gives `x^{t+1}` a value that is no power law."""
    counters = set()
    for left, right in (equation.args for equation in equations):
        if not _is_superscripted(left) or left.args[1].args[1:] != (ONE,):
            continue
        base, exponent = left.args
        powers = [part for part in right.subtrees if _is_superscripted(part)]
        is_bare = any(base in part.args and part not in powers for part in right.subtrees) or right == base
        if powers and not is_bare and all(power.args[1] != exponent for power in powers):
            counters.add(exponent.args[0])
    return counters


def mark_iteration_indices(tree: Node, counters: set[Node]) -> Node:
    def mark_index(node: Node) -> Node:
        if not _is_superscripted(node) or _get_counter(node.args[1]) not in counters:
            return node
        base, exponent = node.args
        if get_letter(base) in _RATE_LETTERS and not base.args:
            return node
        return make_name(base.text, *base.args, Node(NodeKind.UPPER, (exponent,))).with_span(node.span)

    return transform_tree(tree, mark_index)
