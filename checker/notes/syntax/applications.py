"""A name before a bracket: whether it is a function, and which one."""

from checker.notes.syntax.builder import Ambiguity, Cursor, join_nodes, make_opaque
from checker.notes.syntax.commands import SIGNS, is_name
from checker.notes.syntax.factors import FactorBuilder
from checker.notes.syntax.grammar import ParseNode, Rule
from checker.notes.syntax.names import MOMENTS, PROBABILITIES, SPECIAL_FUNCTIONS, get_distribution
from checker.notes.syntax.tree import (
    MINUS_ONE,
    NONE,
    ONE,
    TWO,
    Node,
    NodeKind,
    get_letter,
    is_capital,
    is_word,
    make_call,
    make_name,
)
from checker.notes.syntax.usage import find_head_token, is_argument_list

ARGUMENT_BRACKETS = ("(", "[", "\\{")
_BLACKBOARD_OPERATORS = frozenset("EPVIHQDC1")
_SPECTRAL_LETTERS = ("\\lambda", "\\sigma")
_BESSEL_LETTERS = ("I", "J", "K", "Y")
_VALUE_FUNCTION_LETTERS = ("u", "U", "v", "K")
_COEFFICIENT_LETTERS = tuple("nNabck")


def is_sum(group: ParseNode) -> bool:
    return group.content.rule is Rule.ROW and any(item.token in SIGNS for item in group.content.items[1:])


class ApplicationBuilder(FactorBuilder):
    def parse_application(self, item: ParseNode, cursor: Cursor) -> Node:
        """Return the tree of `item`, applied to the arguments that follow if it is a function."""
        value = self.build_node(item)
        if self.is_increment(item, cursor.peek_item()):
            value = _mark_increment(self.build_node(cursor.pop_item()))
        head = value.args[0] if value.op == NodeKind.POW else value
        group = cursor.peek_item()
        if group.bracket not in ARGUMENT_BRACKETS or not group.content.items:
            return self.resolve_constant(value)
        if value == ONE and group.content.rule is Rule.RELATION:
            return self.apply_scripts(make_call("indicator", self.build_node(group.content)), cursor.pop_item().scripts)
        if value.text == "indicator" and not item.bracket and is_argument_list(group):
            if self.build_node(group.base).free_names <= value.free_names:  # it only repeats the variable
                return self.apply_scripts(value, cursor.pop_item().scripts)
            return value
        if head.op != NodeKind.NAME or item.bracket in ("(", "[") and not self.is_function_expression(value):
            if not (item.bracket and self.is_function_expression(value) and is_argument_list(group)):
                return value
            cursor.pop_item()
            return self.apply_scripts(self.apply_function_expression(value, group), group.scripts)
        exponent = NONE if head is value else value.args[1]
        if not self.is_applied(head, exponent, group):
            return self.resolve_constant(value)
        cursor.pop_item()
        if exponent.free_names and group.content.rule is Rule.LIST:  # as in P^m(x, y)
            head, exponent = make_name(head.text, *head.args, Node(NodeKind.UPPER, (exponent,))), NONE
        if exponent == MINUS_ONE:
            return self.apply_scripts(Node(NodeKind.INVERSE, (head, self.build_node(group.base))), group.scripts)
        if (head, exponent) == (make_name("\\chi"), TWO):
            return _make_distribution("ChiSquared", *self.build_arguments(group.content))
        result = self.apply_function(head, group).with_span(cursor.get_span(cursor.index - 2))
        is_centered = result.op == NodeKind.EXPECT and group.bracket == "(" and is_sum(group) and exponent == NONE
        if is_centered and (body := self.parse_expectation_product(group, cursor)):
            return Node(NodeKind.EXPECT, (body, result.args[1]))
        return self.apply_scripts(result if exponent == NONE else Node(NodeKind.POW, (result, exponent)), group.scripts)

    def is_increment(self, item: ParseNode, following: ParseNode) -> bool:
        """Return whether `item` is a `\\Delta`, or a power of it, that takes a difference of what follows."""
        is_delta = item.base.token == "\\Delta" and item.get_script("_") is None
        return is_delta and not self.usage.has_bare_delta and is_name(find_head_token(following))

    def parse_expectation_product(self, group: ParseNode, cursor: Cursor) -> Node | None:
        """Return the body of E(X - m)^2 or E(X - m)(Y - n), which statisticians write without outer brackets."""
        following = cursor.peek_item()
        has_second_sum = following.bracket == "(" and is_sum(following)
        if not (has_second_sum or group.get_script("^")) or not self.choose_reading(Ambiguity.FUNCTION_POWER, True):
            return None
        factors = [group, cursor.pop_item()] if has_second_sum else [group]
        return join_nodes(NodeKind.MUL, [self.build_node(factor) for factor in factors])

    def is_function_expression(self, node: Node) -> bool:
        """Return whether `node`, such as f + g or (f g)', combines functions and so may take arguments."""
        if node.op in (NodeKind.COMPOSE, NodeKind.PRIME):
            return node.op == NodeKind.PRIME or not any(map(self.usage.is_vector, node.args))
        return NodeKind.APPLY not in node.ops and any(
            name.text in ("f", "g") or self.usage.is_function(name) for name in node.free_names
        )

    def apply_function_expression(self, function: Node, group: ParseNode) -> Node:
        separators, arguments = self.build_arguments(group.content)
        functions = []
        remainder = function
        while remainder.op == NodeKind.COMPOSE:
            functions.append(remainder.args[0])
            remainder = remainder.args[1]
        if not functions or any(part.op != NodeKind.NAME for part in (*functions, remainder)):
            return make_opaque("application", function, *arguments)
        value = Node(NodeKind.APPLY, (remainder, *arguments), separators)
        for outer in reversed(functions):
            value = Node(NodeKind.APPLY, (outer, value))
        return value

    def is_applied(self, head: Node, exponent: Node, group: ParseNode) -> bool:
        """Return whether the name `head`, raised to `exponent` unless that is NONE, takes `group` as its arguments."""
        if (
            group.bracket == "("
            and [get_letter(arg) for arg in head.args] in (["max"], ["min"])
            and get_letter(head) in _SPECTRAL_LETTERS
        ):
            return any(is_capital(name) for name in self.build_node(group.base).free_names)  # as in \lambda_{max}(A)
        opening, letter = group.bracket, get_letter(head)
        if head.text == "e" and (not head.args or not is_argument_list(group)):
            return False
        is_bare = (letter, bool(head.args)) in self.usage.bare_letters
        if "\\mathbb" in head.text and letter in _BLACKBOARD_OPERATORS or is_word(head) and not is_bare:
            return True
        if head.text in ("E", "V", "H", "I", "\\mathbf{E}", "\\mathbf{P}") and opening == "[" and not is_bare:
            return True
        if head.text == "E" and opening == "\\{" and not is_bare:
            return True
        if head.text in _BESSEL_LETTERS and opening == "(" and not is_bare and _is_bessel_order(head):
            return True
        if group.content.rule is Rule.RELATION and letter in ("1", "I", "P", "p"):
            return True
        is_function = self.usage.is_function(head)
        if exponent != NONE and (is_function is not True or head.text == "\\sigma"):
            is_usual = head.text in ("\\chi", "F", "\\Phi") or exponent == MINUS_ONE and not is_capital(head)
            if opening != "(" or not is_argument_list(group):
                return False
            return (
                is_usual
                or group.content.rule is Rule.LIST
                or (not group.scripts and self.choose_reading(Ambiguity.APPLICATION, True))
            )
        if group.scripts and is_function is False and head.text in _COEFFICIENT_LETTERS:
            return False
        if is_argument_list(group) and (opening == "(" or is_function or is_word(head)):
            return True
        if group.content.rule is Rule.LIST and opening == "[" and not is_bare and is_capital(head):
            return True
        if is_function is None and opening == "(":
            is_usual = letter not in tuple("pqnNPBxy") and head not in self.build_node(group).free_names
            return self.choose_reading(Ambiguity.APPLICATION, is_usual)
        if is_function is False and opening == "(" and not is_bare and not group.scripts and head.text != "\\pi":
            is_usual = is_constant_argument(group) or head.text in _VALUE_FUNCTION_LETTERS
            return self.choose_reading(Ambiguity.APPLICATION, is_usual)
        return bool(is_function) and (opening == "(" or letter not in ("p", "q"))

    def apply_function(self, head: Node, group: ParseNode) -> Node:
        separators, arguments = self.build_arguments(group.content)
        cut = next((index + 1 for index, mark in enumerate(separators) if mark in "|;"), len(arguments))
        operands, conditions = tuple(arguments[:cut]), tuple(arguments[cut:])
        letter = get_letter(head)
        is_bold_operator = head.text in ("\\mathbf{E}", "\\mathbf{P}") and (group.bracket == "[" or letter == "E")
        is_styled = head.text in (f"\\mathrm{{{letter}}}", f"\\mathbb{{{letter}}}") or is_bold_operator
        is_plain = is_styled or head.text == letter
        if distribution := get_distribution(head, separators):
            return _make_distribution(distribution, separators, arguments)
        if letter in PROBABILITIES and is_plain:
            events = (Node(NodeKind.LIST, tuple(sorted(part, key=repr))) for part in (operands, conditions))
            return Node(NodeKind.PROB, (make_name(PROBABILITIES[letter], *head.args), *events))
        kind = MOMENTS.get(letter)
        if kind and is_plain and (is_styled or letter == "E") and len(operands) <= 1 + (kind == NodeKind.COVARIANCE):
            measure = Node(NodeKind.GIVEN, conditions) if conditions else get_measure(head)
            return Node(kind if len(operands) == 2 or letter == "E" else NodeKind.VARIANCE, (*operands, measure))
        is_event = len(arguments) == 1 and arguments[0].op in (NodeKind.RELATION, NodeKind.AND)
        if is_event and letter in ("I", "1", "\\delta"):
            return make_call("indicator", *arguments)
        if is_plain and (function := SPECIAL_FUNCTIONS.get((letter, len(arguments)))) and not conditions:
            if not head.args:
                return make_call(function, *arguments)
            if function in ("gamma", "digamma") and len(head.args) == 1 and head.args[0].op == NodeKind.NAME:
                return make_call(f"multi{function}", *head.args, *arguments)
        return Node(NodeKind.APPLY, (head, *arguments), separators)


def get_measure(operator: Node) -> Node:
    """Return the subscripts of the name `operator`, such as E, as one node."""
    return Node(NodeKind.LIST, operator.args) if len(operator.args) > 1 else (*operator.args, NONE)[0]


def _make_distribution(name: str, separators: str, arguments: list[Node]) -> Node:
    return Node(NodeKind.DENSITY if separators[:1] in ("|", ";") else NodeKind.LAW, tuple(arguments), name)


def _mark_increment(node: Node) -> Node:
    """Return `node`, a name or a power or transpose of one, with a \\Delta joined to the name."""
    if node.op == NodeKind.NAME:
        return make_name(f"\\Delta{{{node.text}}}", *node.args)
    if node.op in (NodeKind.POW, NodeKind.TRANSPOSE):
        return node.with_args((_mark_increment(node.args[0]), *node.args[1:]))
    return make_opaque("increment", node)


def _is_bessel_order(head: Node) -> bool:
    order = head.args[0] if len(head.args) == 1 else NONE
    has_greek_order = any(name.text in ("\\nu", "\\alpha") for name in order.free_names)
    return has_greek_order or NodeKind.DIV in order.ops or order.text == "0"


def is_constant_argument(group: ParseNode) -> bool:
    """Return whether `group` holds only 0 or 1, as in y(0), which as a factor would be pointless."""
    return [item.token for item in group.content.items] in (["0"], ["1"])
