"""From the parse tree of a side to its syntax tree: sums, products, and the operators between factors.

`TreeBuilder` is the last of these layers, each of which extends the one before: `builder`, `scripts`, `factors`,
`applications`, `operators`, `calculus`. Where the print is ambiguous, it takes the usual reading and records that.
"""

from collections.abc import Sequence

from checker.notes.syntax.applications import ARGUMENT_BRACKETS, get_measure
from checker.notes.syntax.brackets import EVALUATION_BAR
from checker.notes.syntax.builder import Ambiguity, Cursor, join_nodes, make_opaque, make_spanning_node
from checker.notes.syntax.calculus import CalculusBuilder
from checker.notes.syntax.commands import (
    INFIX_OPERATORS,
    INTEGRALS,
    MULTIPLICATIONS,
    PREFIX_OPERATORS,
    SIGNS,
    UNINTERPRETED_BINDERS,
    get_word,
    is_number,
)
from checker.notes.syntax.ellipses import collapse_ellipses
from checker.notes.syntax.errors import ErrorCode, ParseError
from checker.notes.syntax.factors import LABEL_TOKENS
from checker.notes.syntax.grammar import ParseNode, Rule
from checker.notes.syntax.names import ELEMENTARY_FUNCTIONS, EXTREMA, LIMITS, PREFIX_WORDS, is_function_word
from checker.notes.syntax.tree import DOTS, Node, NodeKind, make_name

MAX_TREE_DEPTH = 60

_INFIX_KINDS = {"\\otimes": NodeKind.KRON, "\\odot": NodeKind.HADAMARD, "\\circ": NodeKind.COMPOSE}
_NEGATED_DOTS = Node(NodeKind.NEG, (DOTS,))
_EXPECTATIONS = ("\\mathbb{E}", "\\mathrm{E}", "E")
_VARIANCES = ("\\mathrm{Var}", "\\mathrm{var}")


class TreeBuilder(CalculusBuilder):
    def build_tree(self, side: ParseNode) -> Node:
        """Return the syntax tree of `side`, and add the ambiguities that it has to `ambiguities`."""
        items = side.items
        if len(items) == 1 and items[0].bracket == "(" and not items[0].scripts:
            tokens = [item.token for item in items[0].content.items]
            if len(tokens) == 1 and is_number(tokens[0]):  # the number of an equation
                return make_name(f"\\mathrm{{({tokens[0]})}}").with_span(side.span)
        try:
            tree = self.build_node(side)
        except RecursionError:
            tree = None
        if tree is None or tree.depth > MAX_TREE_DEPTH:
            raise ParseError(ErrorCode.SIZE_LIMIT, f"operations are nested more than {MAX_TREE_DEPTH} deep", side.span)
        return tree

    def build_row(self, items: Sequence[ParseNode]) -> Node:
        if not items:
            raise ParseError(ErrorCode.MISSING_OPERAND, "an operator has no operand")
        if all(item.token in LABEL_TOKENS for item in items) and len(items) <= 3:  # a placeholder, as in f(\cdot)
            return Node(NodeKind.LABEL, (), "".join(item.text for item in items))
        cursor = Cursor([part for item in items for part in _unwrap_operator(item)])
        terms = []
        while cursor:
            terms.append(self.parse_term(cursor))
        if len(terms) == 1:
            return terms[0]
        if any(item.token == "\\bmod" for item in items):
            return make_opaque("modular arithmetic", *terms).with_span(cursor.get_span(0))
        collapsed = collapse_ellipses([DOTS if term == _NEGATED_DOTS else term for term in terms], NodeKind.SUM)
        if collapsed is None or any(map(_has_loose_ellipsis, collapsed)):
            return make_opaque("sum with an ellipsis", *terms).with_span(cursor.get_span(0))
        return join_nodes(NodeKind.ADD, collapsed)

    def parse_term(self, cursor: Cursor) -> Node:
        start = cursor.index
        if start not in cursor.parsed_terms:
            if (sign := cursor.peek_item().token) in SIGNS:
                cursor.pop_item()
                term = self.parse_term(cursor)
                if sign != "+":
                    kind, text = (NodeKind.NEG, "") if sign == "-" else (NodeKind.PM, sign)
                    term = Node(kind, (term,), text, cursor.get_span(start))
            else:
                term = join_nodes(NodeKind.MUL, self.parse_factors(cursor))
            cursor.parsed_terms[start] = term, cursor.index
        term, cursor.index = cursor.parsed_terms[start]
        return term

    def parse_factors(self, cursor: Cursor) -> list[Node]:
        start = cursor.index
        factors = self.parse_operand(cursor)
        juxtaposed_start = 0  # of the factors since the last multiplication sign
        while cursor and (item := cursor.peek_item()).token not in SIGNS:
            operator = item.base.token
            if operator not in INFIX_OPERATORS and operator != EVALUATION_BAR:
                factors += self.parse_juxtaposed_operand(cursor, factors, start)
                continue
            cursor.pop_item()
            if operator in MULTIPLICATIONS and not item.scripts:
                left = factors[juxtaposed_start:]
                del factors[juxtaposed_start:]
                product, right_count = self.parse_multiplication(operator, left, cursor)
                factors += product
                juxtaposed_start = len(factors) - right_count
            else:
                factors = [self.parse_infix(item, _join_factors(factors), cursor).with_span(cursor.get_span(start))]
                juxtaposed_start = 0
        if len(factors) > 1 and DOTS in factors:
            return collapse_ellipses(factors, NodeKind.PRODUCT) or [_join_factors(factors)]
        return factors

    def parse_juxtaposed_operand(self, cursor: Cursor, factors: list[Node], start: int) -> list[Node]:
        """Parse the operand after `factors`. If it completes a mixed number, remove the whole part from `factors`."""
        previous, item = cursor.items[cursor.index - 1], cursor.peek_item()
        if is_number(previous.token) and is_number(item.token):
            message = f"no operator stands between the numbers {previous.token} and {item.token}"
            raise ParseError(ErrorCode.UNEXPECTED_TOKEN, message, item.span)
        operands = self.parse_operand(cursor)
        if previous.token.isdigit() and factors[-1].op == NodeKind.NUMBER and item.rule is Rule.COMMAND:
            is_alone = cursor.index - start == 2 and (not cursor or cursor.peek_item().token in SIGNS | INFIX_OPERATORS)
            if _is_proper_fraction(operands[0]) and self.choose_reading(Ambiguity.MIXED_NUMBER, is_alone):
                return [make_spanning_node(NodeKind.ADD, (factors.pop(), *operands))]
        return operands

    def parse_multiplication(self, operator: str, left: list[Node], cursor: Cursor) -> tuple[list[Node], int]:
        """Return the factors of `left operator right`, and how many of them come after the operator."""
        while cursor.peek_item().token in MULTIPLICATIONS:  # repeated after a row break
            cursor.pop_item()
        right = [self.parse_term(cursor)] if cursor.peek_item().token in SIGNS else self.parse_operand(cursor)
        left_product = join_nodes(NodeKind.MUL, left)
        if operator == "*" and all(self.is_function_expression(part) for part in (left_product, right[0])):
            return [make_spanning_node(NodeKind.OPERATION, (left_product, *right), "*")], 1
        if operator != "*" and self.usage.is_vector(left_product):
            while not any(map(self.usage.is_vector, right[-1:])) and self.is_plain_factor_next(cursor):
                right += self.parse_operand(cursor)
            right_product = join_nodes(NodeKind.MUL, right)
            if self.usage.is_vector(right_product):
                kind, text = (NodeKind.OPERATION, operator) if operator == "\\times" else (NodeKind.DOT, "")
                return [make_spanning_node(kind, (left_product, right_product), text)], 1
        return [*left, *right], len(right)

    def parse_infix(self, operator: ParseNode, left: Node, cursor: Cursor) -> Node:
        text = operator.base.text
        if text == EVALUATION_BAR:
            return self.build_evaluation(left, operator)
        if operator.token == "/":
            return Node(NodeKind.DIV, (left, self.parse_denominator(cursor)))
        right = self.parse_term(cursor)
        if operator.scripts:
            return make_opaque(text, left, right, *self.build_limits(operator))
        if (
            text == "\\circ"
            and right.op == NodeKind.APPLY
            and left.op == NodeKind.NAME
            and not self.usage.is_vector(left)
        ):
            return Node(NodeKind.APPLY, (left, right))
        kind = _INFIX_KINDS.get(text)
        return Node(kind, (left, right)) if kind else Node(NodeKind.OPERATION, (left, right), text)

    def parse_operand(self, cursor: Cursor) -> list[Node]:
        start = cursor.index
        item = cursor.pop_item()
        if item.base.token in ("\\sum", "\\prod") or _is_letter_for_sum(item):
            return self.parse_sum_or_product(item, cursor)
        node = self.parse_prefix_operator(item, cursor) or self.parse_application(item, cursor)
        return [node.with_span(cursor.get_span(start))]

    def parse_prefix_operator(self, item: ParseNode, cursor: Cursor) -> Node | None:
        """Return the tree of the operator `item` with its operand, or None if `item` is no operator."""
        base = item.base
        if item.bracket == "(":
            return self.parse_operator_power(item, cursor)
        if base.rule is not Rule.TOKEN:
            is_fraction = base.rule is Rule.COMMAND and base.text == "\\frac"
            return self.parse_fraction_derivative(item, cursor) if is_fraction else None
        token, word, following = base.text, get_word(base.text), cursor.peek_item()
        if token in ("d", "\\mathrm{d}", "\\partial") and (derivative := self.parse_slash_derivative(item, cursor)):
            return derivative
        if token in INTEGRALS:
            return self.parse_integral(item, cursor)
        if token in ("\\nabla", "\\partial"):
            return self.parse_differential_operator(item, cursor)
        if self.is_increment(item, following) and (item.scripts or is_function_word(get_word(following.base.token))):
            return make_opaque("increment", *self.parse_operand(cursor), *self.build_limits(item))
        if token in UNINTERPRETED_BINDERS:
            return make_opaque(token, self.parse_term(cursor), *self.build_limits(item))
        if token in PREFIX_OPERATORS:
            return make_opaque(token, *self.parse_operand(cursor), *self.build_limits(item))
        if token in SIGNS | INFIX_OPERATORS or token in (EVALUATION_BAR, ".", "'"):
            raise ParseError(
                ErrorCode.MISSING_OPERAND, f"{token.replace(EVALUATION_BAR, '|')} has no operand", item.span
            )
        if not cursor or following.base.token in INFIX_OPERATORS:
            return None  # a function's name alone, as in x_{\max}
        if word in LIMITS:
            return self.parse_limit(word, item, cursor)
        if word in EXTREMA:
            return self.parse_extremum(EXTREMA[word], item, cursor)
        if word in ELEMENTARY_FUNCTIONS:
            return self.parse_elementary_function(ELEMENTARY_FUNCTIONS[word], item, cursor)
        if following.bracket in ARGUMENT_BRACKETS or following.token in SIGNS and token != "\\mathbb{E}":
            return None
        if word in PREFIX_WORDS:
            return Node(NodeKind.APPLY, (self.build_node(item), *self.parse_operand(cursor)))
        if token in _EXPECTATIONS or token in _VARIANCES:
            return self.parse_moment(item, cursor)
        return None

    def parse_moment(self, item: ParseNode, cursor: Cursor) -> Node | None:
        """Parse an expectation or a variance without brackets. A plain E is one only as in `E_t x_{t+1}`."""
        operator = self.build_node(item)
        if operator.op != NodeKind.NAME:
            return make_opaque("moment", self.parse_term(cursor), operator)
        measure = get_measure(operator)
        if operator.text == "E":
            is_time = measure.free_names == {make_name("t")} or measure.text == "0" or measure.op == NodeKind.NEG
            if not (is_time and measure.op != NodeKind.LIST or measure.text == "\\sim"):
                return None
        kind = NodeKind.VARIANCE if operator.text in _VARIANCES else NodeKind.EXPECT
        body = (
            join_nodes(NodeKind.MUL, self.parse_operand(cursor))
            if kind == NodeKind.VARIANCE
            else self.parse_term(cursor)
        )
        return Node(kind, (body, measure))


def _unwrap_operator(item: ParseNode) -> Sequence[ParseNode]:
    """Remove braces that end with an operator, as in `{\\sum_i} x_i`, or hold one name, as in `{f_i}(x)`."""
    if item.rule is not Rule.GROUP or item.text != "{" or item.content.rule is not Rule.ROW or not item.items:
        return (item,)
    last = item.items[-1]
    is_operator = last.base.token in PREFIX_OPERATORS or is_function_word(get_word(last.base.token))
    is_differential = len(item.items) == 2 and item.items[0].token in ("d", "\\mathrm{d}")
    if len(item.items) == 1 and not last.bracket or is_operator or is_differential:
        return item.items if not any(part.token in SIGNS for part in item.items) else (item,)
    return (item,)


def _is_letter_for_sum(item: ParseNode) -> bool:
    """Return whether `item` is a `\\Sigma` or a `\\Pi` with a range, as in `\\Sigma_{i=1}^n`."""
    subscript = item.get_script("_")
    if item.base.token not in ("\\Sigma", "\\Pi") or subscript is None or subscript.bracket != "{":
        return False
    return subscript.content.rule is Rule.RELATION and subscript.content.children[1].text in ("=", "\\in")


def _join_factors(factors: Sequence[Node]) -> Node:
    product = join_nodes(NodeKind.MUL, collapse_ellipses(factors, NodeKind.PRODUCT) or factors)
    if product.op == NodeKind.MUL and DOTS in product.args:
        return make_opaque("product with an ellipsis", *factors).with_span(product.span)
    return product


def _has_loose_ellipsis(term: Node) -> bool:
    """Return whether `term` is, or ends with, an ellipsis that stands for further terms, as in `a - b - \\ldots`."""
    while term.op in (NodeKind.NEG, NodeKind.PM):
        term = term.args[0]
    return term == DOTS or term.op == NodeKind.OPAQUE and DOTS in (term.args[:1] + term.args[-1:])


def _is_proper_fraction(node: Node) -> bool:
    if node.op != NodeKind.DIV or not all(arg.op == NodeKind.NUMBER and arg.text.isdigit() for arg in node.args):
        return False
    return int(node.args[0].text) < int(node.args[1].text)
