"""Probabilities of unions, differences and complements, as sums of probabilities of intersections."""

from collections.abc import Sequence

from checker.notes.lowering.context import LoweringContext
from checker.notes.lowering.expectations import make_probability
from checker.notes.lowering.records import GuessCode
from checker.notes.syntax.tree import ONE, Node, NodeKind, make_difference, make_name, make_sum, transform_tree

_MAX_OPERATION_COUNT = 5  # each may triple the number of terms
_EVENT_LETTERS = tuple("ABCDEF")
_BAR = make_name("\\mathrm{bar}")


def _find_complemented(event: Node) -> Node | None:
    """Return the event whose complement `event` is."""
    if event.op == NodeKind.NAME and event.text in (f"\\bar{{{letter}}}" for letter in _EVENT_LETTERS):
        return make_name(event.text[-2], *event.args)
    if event.op == NodeKind.POW and event.args[1] in (make_name("c"), make_name("C")):
        operand = event.args[0]
    elif event.op == NodeKind.APPLY and event.args[0] == _BAR:
        operand = event.args[1]
    else:
        return event.args[0] if event.op == NodeKind.OPAQUE and event.text == "\\neg" else None
    return operand if operand.op == NodeKind.OPERATION or operand.text in _EVENT_LETTERS else None


def _count_operations(event: Node) -> int:
    """Return the number of unions, differences and complements in the set expression `event`."""
    if (operand := _find_complemented(event)) is not None:
        return 1 + _count_operations(operand)
    if event.op != NodeKind.OPERATION or event.text not in ("\\cap", "\\cup", "\\setminus") or len(event.args) != 2:
        return 0
    return (event.text != "\\cap") + sum(map(_count_operations, event.args))


def _expand_intersection(head: Node, events: Sequence[Node]) -> Node:
    """Return the probability that all of `events` occur."""
    event = next((each for each in events if _count_operations(each)), None)
    if event is None:
        return make_probability(dict.fromkeys(events), (), head) if events else ONE

    def expand_with(*replacements: Node) -> Node:
        return _expand_intersection(head, [*(each for each in events if each != event), *replacements])

    if (operand := _find_complemented(event)) is not None:
        return make_difference(expand_with(), expand_with(operand))
    first, second = event.args
    if event.text == "\\cap":
        return expand_with(first, second)
    terms = [expand_with(first), *([expand_with(second)] if event.text == "\\cup" else [])]
    return make_difference(make_sum(terms), expand_with(first, second))


def expand_events(context: LoweringContext, formula: Node, is_strict: bool) -> Node:
    """Each intersection gets a positive probability, which cannot confirm a relation that `is_strict`."""

    def expand_probability(node: Node) -> Node:
        if node.op != NodeKind.PROB:
            return node
        head, events, conditions = node.args[0], node.args[1].args, node.args[2].args
        if not 0 < sum(map(_count_operations, (*events, *conditions))) <= _MAX_OPERATION_COUNT:
            return node
        description = "no events are disjoint"
        context.record_guess(GuessCode.ASSUMED_RANGE, description, can_confirm=not is_strict, can_refute=False)
        joint = _expand_intersection(head, (*events, *conditions))
        return Node(NodeKind.DIV, (joint, _expand_intersection(head, conditions))) if conditions else joint

    return transform_tree(formula, expand_probability) if NodeKind.PROB in formula.ops else formula
