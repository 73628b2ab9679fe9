"""Equations as rules that rewrite a syntax tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from checker.notes.binding.nodes import MOMENTS
from checker.notes.syntax.tree import (
    BINDERS,
    Node,
    NodeKind,
    get_letter,
    is_capital,
    make_product,
    make_sum,
    strip_estimate_marks,
    substitute_names,
)

type Substitution = dict[Node, Node]
APPLICATIONS = (NodeKind.APPLY, NodeKind.INVERSE)
_DATA_LETTERS = frozenset("xyzXYZD")
_MODEL_LETTER = "m"
_REWRITE_CACHE_SIZE = 4096


@dataclass(frozen=True, eq=False)
class RewriteRule:
    """`pattern` equals `value` for all values of `variables`."""

    pattern: Node
    value: Node
    variables: frozenset[Node] = frozenset()

    @cached_property
    def required_op_texts(self) -> frozenset[tuple[str, str]]:
        """A subset of the `op_texts` of each tree in which `pattern` occurs."""
        pattern = self.pattern
        if not self.variables and pattern.ops.isdisjoint((*BINDERS, NodeKind.PROB)):
            return pattern.op_texts
        head = pattern.args[:1] if pattern.op in APPLICATIONS else ()
        return frozenset((part.op, part.text) for part in (pattern, *head))

    def rewrite_tree(self, node: Node) -> Node:
        """Return `node` with `value` in place of each occurrence of `pattern`."""
        if not self.required_op_texts <= node.op_texts:
            return node
        return self._rewrite_candidate(node)

    @lru_cache(_REWRITE_CACHE_SIZE)  # noqa: B019 (bounded; goals, repairs and adjacent steps share most subtrees)
    def _rewrite_candidate(self, node: Node) -> Node:
        substitution: Substitution = {}
        if self._match_tree(self.pattern, node, substitution):
            return substitute_names(self.value, {name: tree for name, tree in substitution.items() if name != tree})
        if node.op == self.pattern.op and (rewritten := self._rewrite_operands(node)) is not None:
            return rewritten
        return node.with_args(
            self.rewrite_tree(arg) if self._is_rewritable(node, index) else arg for index, arg in enumerate(node.args)
        )

    def rewrite_sides(self, left: Node, right: Node) -> tuple[Node, Node]:
        return self.rewrite_tree(left), self.rewrite_tree(right)

    def _is_rewritable(self, node: Node, index: int) -> bool:
        """Return whether `node.args[index]` is a value, and not a variable that is bound, varied or named."""
        match node.op:
            case NodeKind.NAME:
                return False
            case NodeKind.LIST:
                return node.args[index].op == NodeKind.RELATION
            case NodeKind.DERIVATIVE:
                return index == 0 and self.pattern not in node.args[1].subtrees and not self._fixes_variable(node)
            case NodeKind.APPLY | NodeKind.INVERSE | NodeKind.PROB:
                return index > 0
            case op if op in MOMENTS:
                return index < len(node.args) - 1
        if index or not node.bound_variables:
            return index > len(node.bound_variables) or not node.bound_variables
        # An equation in a bound variable holds under its binder only if it holds for all values of that variable.
        is_general = self.pattern.op == NodeKind.PROB or (
            self.pattern.op != NodeKind.NAME and not self.value.free_names.isdisjoint(node.bound_variables)
        )
        return is_general or (self.pattern.free_names - self.variables).isdisjoint(node.bound_variables)

    def _fixes_variable(self, derivative: Node) -> bool:
        """Return whether the rule, like `g(x) = 0`, may hold at only one value of the variable of `derivative`."""
        variable = derivative.args[1]
        return variable in self.pattern.free_names - self.variables and not self.value.free_names

    def _rewrite_operands(self, node: Node) -> Node | None:
        """Match `pattern` against some terms of the sum `node`, or against adjacent factors of the product `node`."""
        expected, operands = self.pattern.args, list(node.args)
        if node.op == NodeKind.MUL and len(expected) < len(operands):
            for start in range(len(operands) - len(expected) + 1):
                end = start + len(expected)
                if self._match_tree(self.pattern, part := make_product(operands[start:end]), {}):
                    return make_product(map(self.rewrite_tree, (*operands[:start], part, *operands[end:])))
        elif node.op == NodeKind.ADD and len(set(expected)) == len(expected) and set(expected) <= set(operands):
            for term in expected:
                operands.remove(term)
            return make_sum((self.value, *operands))
        return None

    def _match_tree(self, pattern: Node, node: Node, substitution: Substitution, is_nested: bool = False) -> bool:
        if is_nested and pattern in self.variables:
            return substitution.setdefault(pattern, node) == node
        if (pattern.op, pattern.text, len(pattern.args)) != (node.op, node.text, len(node.args)):
            return False
        if pattern.op == NodeKind.PROB:
            return self._match_probability(pattern, node, substitution)
        if pattern.bound_variables != node.bound_variables:
            renaming = dict(zip(pattern.bound_variables, node.bound_variables, strict=True))
            body = substitute_names(pattern.args[0], renaming)
            pattern = pattern.with_args((body, *node.bound_variables, *pattern.args[1 + len(renaming) :]))
        if node.bound_variables and not self.variables.isdisjoint(node.bound_variables):
            return pattern == node
        return all(self._match_tree(a, b, substitution, True) for a, b in zip(pattern.args, node.args, strict=True))

    def _match_probability(self, pattern: Node, node: Node, substitution: Substitution) -> bool:
        """Documents omit the conditions that hold throughout, such as the model and its known parameters."""
        has_model = _MODEL_LETTER in map(_get_event_letter, pattern.args[2].args)
        conditions = [event for event in node.args[2].args if has_model or _get_event_letter(event) != _MODEL_LETTER]
        letters = set(map(_get_event_letter, conditions))
        expected_conditions = [
            event
            for event in pattern.args[2].args
            if not conditions
            or _get_event_letter(event) in letters
            or (event.op == NodeKind.NAME and get_letter(event) in _DATA_LETTERS)
        ]
        return (
            pattern.args[0] == node.args[0]
            and self._match_events(pattern.args[1].args, node.args[1].args, substitution)
            and self._match_events(expected_conditions, conditions, substitution)
        )

    def _match_events(self, patterns: Sequence[Node], events: Sequence[Node], substitution: Substitution) -> bool:
        """The letters in a probability name its variables, so each matches only itself or its estimate."""
        if len(patterns) != len(events):
            return False
        for pattern in patterns:
            same_letter = (event for event in events if _get_event_letter(event) == _get_event_letter(pattern))
            event = pattern if pattern in events else next(same_letter, None)
            if event is None or pattern.op != event.op:
                return False
            expected, actual = (part.args[0] if part.op == NodeKind.POW else part for part in (pattern, event))
            if expected.op == NodeKind.NAME and expected != actual and strip_estimate_marks(actual) == expected:
                substitution[expected] = actual
            elif (
                expected.op == NodeKind.RELATION
                and expected.args[1] in self.value.free_names
                and (expected.text, expected.args[0]) == (actual.text, actual.args[0])
            ):
                substitution[expected.args[1]] = actual.args[1]
            elif not self._match_tree(pattern, event, substitution):
                return False
        return True


def _get_event_letter(event: Node) -> str:
    if event.op == NodeKind.NAME:
        return get_letter(event)
    return _get_event_letter(event.args[0]) if event.args else event.text


def make_general_rule(pattern: Node, value: Node, indices: frozenset[Node]) -> RewriteRule:
    """Return the rule `pattern = value` for all values of its free `indices` and of its functions' plain arguments."""
    subscripts = {arg for part in pattern.subtrees if part.op == NodeKind.NAME for arg in part.args}
    variables = {
        name for name in pattern.free_names if name in indices or name.text in ("k", "c") and name in subscripts
    }
    for part in pattern.subtrees:
        if part.op in (*APPLICATIONS, NodeKind.DENSITY) or part is pattern and part.op == NodeKind.CALL:
            arguments = part.args[part.op in APPLICATIONS :]
            is_plain_f = part.op == NodeKind.APPLY and (part.args[0].text, part.args[0].args) == ("f", ())
            if is_plain_f and any(map(is_capital, arguments)):
                continue  # f(X) and f(Y) are two densities
            bases = (arg.args[0] if arg.op == NodeKind.POW and part.op == NodeKind.APPLY else arg for arg in arguments)
            variables.update(base for base in bases if base in value.free_names and base in pattern.free_names)
    return RewriteRule(pattern, value, frozenset(variables - {pattern}))
