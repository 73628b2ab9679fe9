"""Solving an equation for one of its atoms, by steps that are valid for matrices as for numbers."""

from checker.notes.syntax.tree import (
    MINUS_ONE,
    ONE,
    ZERO,
    Node,
    NodeKind,
    make_call,
    make_difference,
    make_product,
    make_sum,
    negate_node,
)

_INVERSES = {"log": "exp", "exp": "log", "erf": "inverse erf", "inverse erf": "erf", "tan": "atan", "atan": "tan"}
_LINEAR_IN_FIRST_ARGUMENT = (NodeKind.NEG, NodeKind.DIV, NodeKind.SUM)


def _invert_node(node: Node) -> Node:
    return Node(NodeKind.POW, (node, MINUS_ONE))


def _find_argument_indices(node: Node, atom: Node) -> list[int]:
    return [index for index, arg in enumerate(node.args) if atom in arg.subtrees]


def solve_equation(left: Node, right: Node, atom: Node) -> Node | None:
    """Return a value of `atom` at which `left = right`, if `atom` occurs once or the equation is linear in it."""
    if atom in right.subtrees:
        left, right = (right, left) if atom not in left.subtrees else (make_difference(left, right), ZERO)
    while left != atom:
        indices = _find_argument_indices(left, atom)
        value = _solve_for_argument(left, indices[0], right) if len(indices) == 1 else None
        if value is None:
            slope, intercept = _split_linear(left, atom) or (ZERO, ZERO)
            if slope == ZERO or intercept == right == ZERO:  # a product may be zero by any of its factors
                return None
            return Node(NodeKind.MUL, (_invert_node(slope), make_difference(right, intercept)))
        left, right = left.args[indices[0]], value
    return right


def _solve_for_argument(node: Node, index: int, value: Node) -> Node | None:
    """Return the value of `node.args[index]` at which `node` equals `value`."""
    before, after = node.args[:index], node.args[index + 1 :]
    match node.op:
        case NodeKind.ADD:
            return make_sum((*[value] * (value != ZERO), *map(negate_node, (*before, *after))))
        case NodeKind.NEG:
            return negate_node(value)
        case NodeKind.TRANSPOSE:
            return Node(NodeKind.TRANSPOSE, (value,))
        case NodeKind.MUL if value != ZERO:
            prefix, suffix = ([_invert_node(make_product(factors))] * bool(factors) for factors in (before, after))
            return make_product((*prefix, value, *suffix))
        case NodeKind.MUL if node.args[index].op == NodeKind.ADD:  # a product is zero where its sum is
            return ZERO
        case NodeKind.DIV if after:
            return Node(NodeKind.MUL, (value, after[0]))
        case NodeKind.DIV if value != ZERO:
            return Node(NodeKind.DIV, (before[0], value))
        case NodeKind.POW if after and value != ZERO:  # an even power loses the negative root
            exponent = MINUS_ONE if after[0] == MINUS_ONE else Node(NodeKind.DIV, (ONE, after[0]))
            return Node(NodeKind.POW, (value, exponent))
        case NodeKind.POW if before:
            return Node(NodeKind.DIV, (make_call("log", value), make_call("log", before[0])))
        case NodeKind.CALL if node.text == "sqrt":
            return Node(NodeKind.MUL, (value, value))
        case NodeKind.CALL if node.text in _INVERSES:
            return make_call(_INVERSES[node.text], value)
        case NodeKind.APPLY | NodeKind.INVERSE if len(node.args) == 2 and index == 1:
            return Node(NodeKind.INVERSE if node.op == NodeKind.APPLY else NodeKind.APPLY, (before[0], value))
    return None


def _split_linear(node: Node, atom: Node) -> tuple[Node, Node] | None:
    """Return `(slope, intercept)` such that `node = slope * atom + intercept`."""
    if atom not in node.subtrees or node == atom:
        return (ONE, ZERO) if node == atom else (ZERO, node)
    indices = _find_argument_indices(node, atom)
    pairs = [pair for index in indices if (pair := _split_linear(node.args[index], atom)) is not None]
    if len(pairs) < len(indices):
        return None
    if node.op == NodeKind.ADD:
        constants = [arg for index, arg in enumerate(node.args) if index not in indices]
        intercepts = (intercept for _, intercept in pairs if intercept != ZERO)
        return make_sum(slope for slope, _ in pairs), make_sum((*constants, *intercepts))
    is_linear = (
        len(indices) == 1 if node.op == NodeKind.MUL else node.op in _LINEAR_IN_FIRST_ARGUMENT and indices == [0]
    )
    if not is_linear or not atom.free_names.isdisjoint(node.bound_variables):
        return None
    before, after = node.args[: indices[0]], node.args[indices[0] + 1 :]
    slope, intercept = pairs[0]
    # The factors after `atom` move in front of it, so they must be numbers.
    commuted = (Node(NodeKind.SCALAR, (factor,)) for factor in after) if node.op == NodeKind.MUL else after
    return (
        node.with_args((*before, slope, *commuted)),
        ZERO if intercept == ZERO else node.with_args((*before, intercept, *after)),
    )
