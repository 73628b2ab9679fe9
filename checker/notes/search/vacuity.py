"""The mutation guard: a reading under which a wrong copy of a step also holds confirms nothing."""

from checker.notes.binding.nodes import INEQUALITIES, is_filled
from checker.notes.binding.records import Step
from checker.notes.search.attempts import Attempt, Outcome, probe_statement
from checker.notes.search.goals import PROPORTIONAL, GoalKind
from checker.notes.syntax.tree import TWO, ZERO, Node, NodeKind, get_letter


def is_zero_literal(node: Node | None) -> bool:
    if node is not None and node.op == NodeKind.MATRIX:
        return all(map(is_zero_literal, node.args))
    return node is not None and (node == ZERO or is_filled(node) and get_letter(node) == "0")


def is_vacuous(attempt: Attempt, step: Step) -> bool:
    """Return whether the goal of `attempt`, which holds, also holds with the right side of `step` doubled.

    For a proportionality the side is squared. A chain that has a literal zero says that its sides are zero.
    """
    goal, lowered = attempt.goal, attempt.lowered
    left, right = goal.written
    if lowered is None or goal.sign in INEQUALITIES or not (left.free_names or right.free_names):
        return False
    if any(is_zero_literal(side.tree) for side in step.sides) or not right.free_names and goal.kind == GoalKind.WRITTEN:
        return False
    is_plain = not (goal.sources or lowered.given) and _is_plain_algebra(left) and _is_plain_algebra(right)
    if step.sign in INEQUALITIES or is_plain:
        return False
    mutant = goal.rebuild_from(left, Node(NodeKind.MUL, (right if goal.sign == PROPORTIONAL else TWO, right)))
    statement = lowered.lower_variant(mutant.left, mutant.right)
    return statement is not None and probe_statement(statement, lowered.given).outcome == Outcome.HOLDS


def _is_plain_algebra(node: Node) -> bool:
    """Return whether `node` has no notation whose misreading could make it vanish."""
    return node.ops <= {"name", "number", "add", "neg", "mul", "div", "pow", "call", "constant", "transpose"}
