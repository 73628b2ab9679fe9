"""Other conventions than the usual one, under which a failing step may hold."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from checker.notes.binding.nodes import is_call
from checker.notes.search.goals import Goal
from checker.notes.syntax.tree import (
    INFINITY,
    MINUS_ONE,
    NONE,
    ONE,
    TWO,
    ZERO,
    Node,
    NodeKind,
    make_call,
    make_difference,
    make_number,
    make_relation,
    substitute_names,
    transform_tree,
)

_SCALED_FAMILIES = ("Normal", "Gamma", "Exponential")


def _change_log_base(base: int, node: Node) -> Node:
    return Node(NodeKind.DIV, (node, make_call("log", make_number(base)))) if is_call(node, "log") else node


def _drop_symbolic_base(node: Node) -> Node:
    """Read a logarithm whose base is a letter as the natural one."""
    has_base = node.op == NodeKind.DIV and all(is_call(arg, "log") for arg in node.args)
    return node.args[0] if has_base and node.args[1].args[0].op == NodeKind.NAME else node


def _change_parameter(exponent: Node, node: Node) -> Node:
    """Read the last parameter as a scale and not a rate, or as a precision or a deviation and not a variance."""
    if node.op != NodeKind.LAW or node.text not in _SCALED_FAMILIES or node.args[-1].op != NodeKind.NAME:
        return node
    return node.with_args((*node.args[:-1], Node(NodeKind.POW, (node.args[-1], exponent))))


def generate_variants(goal: Goal) -> Iterator[Goal]:
    """Yield `goal` with another base of logarithms, parameter of a distribution, layout or scale, or with integers."""
    transforms: list[Callable[[Node], Node]] = [partial(_change_parameter, exponent) for exponent in (MINUS_ONE, TWO)]
    transforms += [
        partial(_change_log_base, base) for base in (2, 10) if (NodeKind.CALL, "exp") not in goal.left.op_texts
    ]
    for transform in [*transforms, _drop_symbolic_base]:
        left, right = transform_tree(goal.left, transform), transform_tree(goal.right, transform)
        if (left, right) != (goal.left, goal.right):
            yield replace(goal, left=left, right=right)
    periodic_names = {name for part in goal.subtrees if is_call(part, "sin", "cos") for name in part.free_names}
    if counts := {name for name in periodic_names & goal.free_names if name.text in ("n", "m", "k")}:
        integers = {name: make_call("floor", name) for name in counts}
        yield replace(goal, left=substitute_names(goal.left, integers), right=substitute_names(goal.right, integers))
    if goal.left.op == NodeKind.DERIVATIVE and NodeKind.TRANSPOSE in goal.ops:
        yield replace(goal, right=Node(NodeKind.TRANSPOSE, (goal.right,)))
    if NodeKind.DIV in goal.left.ops and goal.right.text.isdigit() and not goal.free_names:
        yield replace(goal, left=make_call("floor", goal.left))
    if goal.right.op == NodeKind.NUMBER and not goal.free_names and NodeKind.DIV in goal.left.ops:
        yield replace(goal, left=Node(NodeKind.MUL, (make_number(100), goal.left)))


def generate_convergent_goals(goal: Goal) -> Iterator[Goal]:
    """Yield `goal` for names between 0 and 1, and for names above 1, if it has a limit at infinity."""
    names = sorted(goal.free_names, key=repr)
    if names and INFINITY in goal.subtrees:
        for bounds in (((">", ZERO), ("<", ONE)), ((">", ONE),)):
            constraints = (make_relation(sign, name, bound) for name in names for sign, bound in bounds)
            yield replace(goal, constraints=(*goal.constraints, *constraints))


def build_tolerance_goal(goal: Goal) -> Goal | None:
    """Return the goal that the sides of `goal` differ by at most 1%, if it is an equation of numbers with decimals."""
    has_decimals = any(part.op == NodeKind.NUMBER and "." in part.text for part in goal.subtrees)
    if goal.sign != "=" or goal.free_names or not has_decimals:
        return None
    error, size = (Node(NodeKind.NORM, (tree, NONE)) for tree in (make_difference(goal.left, goal.right), goal.left))
    return replace(goal, left=Node(NodeKind.MUL, (make_number(100), error)), sign="\\leq", right=size)
