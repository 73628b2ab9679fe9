"""Errors in the scope of a summation index, which show in the syntax alone."""

from itertools import permutations

from checker.notes.binding.records import Step
from checker.notes.checks.edits import Position, get_subtree, iterate_positions
from checker.notes.checks.outcomes import Fault
from checker.notes.syntax.tree import Node, NodeKind

_SUMS = (NodeKind.SUM, NodeKind.PRODUCT)


def _is_sum(node: Node) -> bool:
    return node.op in _SUMS or node.op == NodeKind.OVER and node.text != "integral"


def _find_subscripts(tree: Node) -> frozenset[Node]:
    """Return the free names that occur in subscripts in `tree`."""
    return frozenset(index for name in tree.free_names for arg in name.args for index in arg.free_names)


def _ignores_index(position: Position, indices: frozenset[Node]) -> bool:
    """Return whether `position` is a sum whose body depends on one of `indices`, and not on the sum's own index."""
    node = position.node
    if not _is_sum(node) or node.args[1].op != NodeKind.NAME or node.args[1].args:
        return False
    body, index = node.args[:2]
    is_nested = position.parent is not None and position.parent.op == node.op
    has_index = any(part.text == index.text for part in body.subtrees)
    return not has_index and not is_nested and bool(_find_subscripts(body) & indices) and not _is_sum(body)


def find_unused_index(step: Step) -> Fault | None:
    """Return a sum such as that of `x_i` over `j`, in a side that `step` is the first to have."""
    sign_index = step.step_id.sign_index
    for side_index in (sign_index + 1, 0)[: 2 - bool(sign_index)]:
        tree, previous = step.sides[side_index].tree, step.sides[side_index - 1].tree if side_index else None
        if tree is None or tree.ops.isdisjoint((*_SUMS, NodeKind.OVER)):
            continue
        for position in iterate_positions(tree):
            is_copied = previous is not None and position.node in previous.subtrees
            if not is_copied and _ignores_index(position, step.symbols.indices):
                return Fault(side_index, path=position.path)
    return None


def is_conclusive_unused_index(step: Step, fault: Fault) -> bool:
    """Return whether the sum at `fault`, from `find_unused_index`, cannot be a deliberate sum of a constant.

    That is so if the index in its body has no value in the chain, or if it normalises its own body.
    """
    tree, head = step.sides[fault.side_index].tree, step.sides[0].tree
    if tree is None or head is None:
        return False
    body = get_subtree(tree, fault.path).args[0]
    ancestors = [get_subtree(tree, fault.path[:depth]) for depth in range(len(fault.path))]
    if ancestors and ancestors[-1].op == NodeKind.DIV and ancestors[-1].args[0] == body:
        return True
    bound = {variable for ancestor in ancestors for variable in ancestor.bound_variables}
    head_indices = head.free_names | _find_subscripts(head)
    return head_indices.union(bound).isdisjoint(_find_subscripts(body) & step.symbols.indices)


def has_contraction(side: Node) -> bool:
    """Return whether a product in `side` is like `a_{ij} x_j`, which Einstein's convention sums over `j`."""
    products = (part for part in side.subtrees if part.op == NodeKind.MUL)
    pairs = (pair for product in products for pair in permutations(map(_find_subscripts, product.args), 2))
    return any(len(first) > 1 and first & second for first, second in pairs)


def find_unbound_index(step: Step) -> Fault | None:
    """Return a name on the right side of `step` with a free index that the left side has only under a sum."""
    left, right, head = step.left.tree, step.right.tree, step.sides[0].tree
    if left is None or right is None or head is None or step.sign != "=":
        return None
    summed = {part.args[1] for part in left.subtrees if _is_sum(part) and not part.args[1].args}
    unbound = (summed & _find_subscripts(right) & right.free_names) - left.free_names - head.free_names
    for position in iterate_positions(right) if unbound else ():
        ancestors = [right]
        for index in position.path:
            ancestors.append(ancestors[-1].args[index])
        bound = {variable for ancestor in ancestors for variable in ancestor.bound_variables}
        if position.node.op == NodeKind.NAME and position.node.args and (unbound - bound) & position.node.free_names:
            return Fault(step.step_id.sign_index + 1, path=position.path)
    return None
