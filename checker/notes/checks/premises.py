"""Whether a step is a premise, which is taken on trust, or a claim."""

from checker.notes.binding.nodes import INEQUALITIES, MOMENTS, is_atom, is_call
from checker.notes.binding.records import FactKind, Step
from checker.notes.codes import StepCode
from checker.notes.prose.records import Hint, Role
from checker.notes.search.features import is_remainder
from checker.notes.search.vacuity import is_zero_literal
from checker.notes.syntax.tree import Node, NodeKind

_OPERATORS = frozenset(
    {NodeKind.DERIVATIVE, NodeKind.INTEGRAL, NodeKind.OVER, NodeKind.SUM, NodeKind.PRODUCT}
    | {NodeKind.LIMIT, NodeKind.BETWEEN, NodeKind.AT}
)
_CALCULUS_OPS = frozenset((NodeKind.DERIVATIVE, NodeKind.INTEGRAL, NodeKind.LIMIT, NodeKind.BETWEEN))


def is_computation(side: Node) -> bool:
    """Return whether `side` has a derivative, integral, limit, series, determinant or moment of an explicit formula."""
    return any(map(_is_explicit_operation, side.subtrees))


def _is_explicit_operation(node: Node) -> bool:
    if is_call(node, "det") or node.op == NodeKind.ABS:
        return NodeKind.MATRIX in node.ops
    if node.op in MOMENTS:
        return NodeKind.LAW in node.args[-1].ops or not all(map(is_atom, node.args[:-1])) and node.op != NodeKind.EXPECT
    if node.op not in _OPERATORS:
        return is_remainder(node)
    body, variable = node.args[:2]
    if node.op in _CALCULUS_OPS:
        has_variable = any(name.text == variable.text for name in body.free_names)
        return has_variable and (body == variable or body.op == NodeKind.CALL or not is_atom(body))
    is_indexed = any(part.op == NodeKind.NAME and part.args and variable in part.free_names for part in body.subtrees)
    return not is_indexed and body.ops.isdisjoint((NodeKind.APPLY, NodeKind.PROB))


def get_explicit_premise_code(step: Step) -> StepCode | None:
    """Return why `step` is a premise on its face, if it is one."""
    if step.role == Role.CONDITION or step.right.tree is not None and step.right.tree.op == NodeKind.RUN:
        return StepCode.CONDITION
    if Hint.MARKED_PREMISE in step.hints:
        return StepCode.DECLARED_PREMISE
    if step.step_id.sign_index == 0 and Hint.MARKED_DEFINITION in step.hints:
        return StepCode.DEFINITION
    return StepCode.CONDITION if step.step_id.sign_index == 0 and Hint.LABELLED in step.hints else None


def is_set_to_zero(step: Step) -> bool:
    is_last = step.step_id.sign_index + 1 == len(step.signs)
    has_zero = (
        step.step_id.sign_index == 0 and is_zero_literal(step.left.tree) or is_last and is_zero_literal(step.right.tree)
    )
    return has_zero and Hint.SET_TO_ZERO in step.hints and step.link != "implies" and step.sign == "="


def infer_premise_code(step: Step) -> StepCode | None:
    """Return why `step`, which does not follow from the facts, is a premise, if it is one."""
    left, right, is_first = step.left.tree, step.right.tree, step.step_id.sign_index == 0
    if left is None or right is None or Hint.MARKED_CLAIM in step.hints or step.role == Role.CLAIM and is_first:
        return None
    if step.introduces_name:
        return StepCode.DEFINITION
    if is_set_to_zero(step) and (step.link != "row" or is_zero_literal(right)):
        return StepCode.EQUATION
    if is_first and step.role == Role.GIVEN and step.sign in INEQUALITIES and Hint.REASON_BEFORE in step.hints:
        return StepCode.CONDITION
    if not is_first or step.role != Role.GIVEN or is_computation(left) or is_computation(right):
        return None
    if Hint.SAID_DEFINITION in step.hints or Hint.ASIDE in step.hints and is_atom(left) or step.link == "where":
        return StepCode.DEFINITION if is_atom(left) and step.sign == "=" else StepCode.CONDITION
    if step.link == "implies" or step.link == "row" and not is_atom(left):
        return None
    if Hint.SOLVING in step.hints:
        return StepCode.EQUATION
    is_hypothesis = Hint.IN_PROOF in step.hints and all(fact.kind != FactKind.DISPLAY for fact in step.facts)
    return StepCode.STATED_FACT if is_hypothesis or Hint.SAID_CITED in step.hints else None
