"""The state that the layers of `expressions.TreeBuilder` share, and the construction of lists and relations."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from enum import StrEnum, auto

from checker.notes.syntax.brackets import DOUBLE_BAR_SEPARATOR
from checker.notes.syntax.commands import get_first_word, is_text
from checker.notes.syntax.ellipses import collapse_ellipses
from checker.notes.syntax.errors import ErrorCode, ParseError
from checker.notes.syntax.grammar import ParseNode, Rule, make_parse_node
from checker.notes.syntax.lexer import Span, merge_spans
from checker.notes.syntax.tree import NONE, Node, NodeKind, get_list_items, make_call, make_relation
from checker.notes.syntax.usage import SymbolUsage

_END = ParseNode(Rule.TOKEN, "", (), None)
_SEPARATOR_CHARACTERS = {",": ",", ";": ";", ":": ":", "\\mid": "|", DOUBLE_BAR_SEPARATOR: "‖"}
_CONJUNCTIONS = ("\\text{and}", "\\text{and,}")


class Ambiguity(StrEnum):
    """A choice between two readings of the same print."""

    APPLICATION = auto()  # f(a + b): a function's value or a product
    ARGUMENT = auto()  # \log a b: how far the argument extends
    FUNCTION_POWER = auto()  # \log(x)^2 and E(X - m)^2: the power of the value or of the argument
    SLASH = auto()  # 1/2x: how far the denominator extends
    PRODUCT = auto()  # \prod_i a_i b: whether b is repeated
    SUMMAND = auto()  # \sum_i a_i + b_i: whether b_i is summed
    OPERATOR = auto()  # \frac{d}{dx} f g: how far the operator extends
    ANTIDERIVATIVE = auto()  # [x y]_a^b: which name is the variable
    DIFFERENTIAL = auto()  # d(x + y): which name is the variable; there is no second reading
    MIXED_NUMBER = auto()  # 2\frac12: a sum or a product
    TRANSPOSE = auto()  # \gamma^T and x': a transpose, or a power or another name


class Cursor:
    """A position in the items of a row."""

    def __init__(self, items: Sequence[ParseNode]) -> None:
        self.items = items
        self.index = 0
        self.parsed_terms: dict[int, tuple[Node, int]] = {}  # by start index, with the end index

    def __bool__(self) -> bool:
        return self.index < len(self.items)

    def peek_item(self, offset: int = 0) -> ParseNode:
        """Return the item `offset` positions ahead, or an empty token past the end."""
        index = self.index + offset
        return self.items[index] if index < len(self.items) else _END

    def pop_item(self) -> ParseNode:
        if not self:
            last = self.items[-1] if self.items else _END
            raise ParseError(ErrorCode.MISSING_OPERAND, f"{last.base.text or 'an operator'} has no operand", last.span)
        self.index += 1
        return self.items[self.index - 1]

    def get_span(self, start: int) -> Span | None:
        """Return the span of the items from `start` up to the current position."""
        return merge_spans((self.items[start].span, self.items[self.index - 1].span)) if start < self.index else None


def make_opaque(description: str, *parts: Node) -> Node:
    return Node(NodeKind.OPAQUE, parts, description)


def make_spanning_node(kind: NodeKind, args: Sequence[Node], text: str = "") -> Node:
    """Return a node whose span covers those of `args`."""
    return Node(kind, tuple(args), text, merge_spans([arg.span for arg in args]))


def join_nodes(kind: NodeKind, args: Sequence[Node]) -> Node:
    """Return the sum or product of `args`. One argument is returned as it is."""
    return args[0] if len(args) == 1 else make_spanning_node(kind, args)


def make_binomial(top: Node, bottom: Sequence[Node]) -> Node:
    is_binomial = len(bottom) == 1 and bottom[0].op != NodeKind.RUN
    return make_call("binomial" if is_binomial else "multinomial", top, *bottom)


class BuilderBase(ABC):
    def __init__(self, usage: SymbolUsage, flipped_ambiguities: Collection[str] = ()) -> None:
        """Each ambiguity in `flipped_ambiguities` is resolved to its less usual reading."""
        self.usage, self.flipped_ambiguities = usage, flipped_ambiguities
        self.ambiguities: set[str] = set()  # those met so far
        self.bound_constants: set[str] = set()  # e or \pi, once it has been the index of a sum
        self._trees: dict[ParseNode, Node] = {}

    @abstractmethod
    def build_row(self, items: Sequence[ParseNode]) -> Node:
        """Return the tree of signs, operators and operands in a row."""

    @abstractmethod
    def build_item(self, item: ParseNode) -> Node:
        """Return the tree of a token, a group, a command or an array, with its scripts."""

    def choose_reading(self, ambiguity: Ambiguity, usual_choice: bool) -> bool:
        self.ambiguities.add(ambiguity)
        return usual_choice != (ambiguity in self.flipped_ambiguities)

    def build_node(self, source: ParseNode) -> Node:
        """Return the tree of `source`. It is cached, so that a look ahead does not repeat work."""
        if source not in self._trees:
            match source.rule:
                case Rule.ROW:
                    node = self.build_row(source.children)
                case Rule.RELATION:
                    node = self.build_relation(source)
                case Rule.LIST:
                    node = self.build_list(source)
                case _:
                    node = self.build_item(source)
            self._trees[source] = node.with_span(source.span)
        return self._trees[source]

    def build_optional(self, source: ParseNode | None) -> Node:
        """Like `build_node`, but return NONE for an absent or empty `source`."""
        return self.build_node(source) if source is not None and source.items else NONE

    def build_relation(self, source: ParseNode) -> Node:
        sides = [self.build_optional(side) for side in source.children[::2]]
        relations = [
            make_relation(sign.text, left, right).with_span(merge_spans((left.span, sign.span, right.span)))
            for left, sign, right in zip(sides, source.children[1::2], sides[1:], strict=False)
        ]
        return join_nodes(NodeKind.AND, relations)

    def build_list(self, source: ParseNode) -> Node:
        separators, items = self.build_arguments(source)
        if len(items) == 1:
            return items[0]
        return Node(NodeKind.LIST, tuple(items), separators if separators.strip(",") else "")

    def build_arguments(self, source: ParseNode) -> tuple[str, list[Node]]:
        """Return one character for each separator of the list `source`, and its items."""
        if source.rule is not Rule.LIST:
            return "", [self.build_node(source)]
        children = source.children
        marks = ["," if mark.text in _CONJUNCTIONS else mark.text for mark in children[1::2]]
        if (index := next((2 * i + 1 for i, mark in enumerate(marks) if mark in ("\\over", "\\choose")), 0)) > 0:
            top, bottom = (self.build_slice(part) for part in (children[:index], children[index + 1 :]))
            is_fraction = children[index].text == "\\over"
            return "", [
                Node(NodeKind.DIV, (top, bottom)) if is_fraction else make_binomial(top, get_list_items(bottom))
            ]
        if any(mark not in _SEPARATOR_CHARACTERS for mark in marks):
            return "", [self.build_statement(source)]
        groups, separators = [[self.build_optional(children[0])]], []
        for mark, item in zip(marks, children[2::2], strict=True):
            if mark != ",":
                separators.append(_SEPARATOR_CHARACTERS[mark])
                groups.append([])
            groups[-1].append(self.build_optional(item))
        groups = [[item for item in group if item != NONE] or [NONE] for group in groups]
        groups = [collapse_ellipses(group, NodeKind.RUN) or group for group in groups]
        text = "".join("," * (len(group) - 1) + mark for group, mark in zip(groups, (*separators, ""), strict=True))
        return text, [item for group in groups for item in group]

    def build_slice(self, children: Sequence[ParseNode]) -> Node:
        """Return the tree of a part of a LIST, from one item to another."""
        return self.build_node(children[0] if len(children) == 1 else make_parse_node(Rule.LIST, children))

    def build_statement(self, source: ParseNode) -> Node:
        """Return the tree of a list with words or quantifiers among its separators."""
        parts = [
            Node(NodeKind.LABEL, (), child.text, child.span) if index % 2 else self.build_node(child)
            for index, child in enumerate(source.children)
            if child.items
        ]
        if len(parts) == 1 and is_text(parts[0].text) and get_first_word(parts[0].text):
            return parts[0]
        return make_opaque("statement", *parts).with_span(source.span)
