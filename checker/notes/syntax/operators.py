"""Operators that apply to what follows them: sums, products, extrema, limits and functions without brackets."""

from abc import abstractmethod
from collections.abc import Collection, Sequence
from typing import NamedTuple

from checker.notes.syntax.applications import ARGUMENT_BRACKETS, ApplicationBuilder
from checker.notes.syntax.brackets import EVALUATION_BAR
from checker.notes.syntax.builder import Ambiguity, Cursor, join_nodes, make_opaque
from checker.notes.syntax.commands import INFIX_OPERATORS, PREFIX_OPERATORS, SIGNS, get_word
from checker.notes.syntax.grammar import ParseNode
from checker.notes.syntax.names import (
    ELEMENTARY_FUNCTIONS,
    EXTREMA,
    LIMITS,
    QUOTIENT_FUNCTIONS,
    RECIPROCAL_FUNCTIONS,
)
from checker.notes.syntax.tree import (
    INFINITY,
    MINUS_ONE,
    NONE,
    ONE,
    Node,
    NodeKind,
    get_list_items,
    is_word,
    make_call,
    make_name,
    make_relation,
)

_FACTOR_STOPS = SIGNS | INFIX_OPERATORS | PREFIX_OPERATORS | {EVALUATION_BAR, "\\mathrm{d}", "\\ldots"}
_INDEX_LETTERS = tuple("ijknt")
_SIDE_MARKS = [Node(NodeKind.UPPER, (Node(NodeKind.LABEL, (), sign),)) for sign in "+-"]
_LIMIT_SIDES = {"\\to": "+-", "\\downarrow": "+", "\\uparrow": "-"}


class _Range(NamedTuple):
    variable: Node
    bounds: tuple[Node, ...]  # (low, high), or (domain,)


class OperatorBuilder(ApplicationBuilder):
    @abstractmethod
    def parse_term(self, cursor: Cursor) -> Node:
        """Parse a signed product, up to the next plus or minus."""

    @abstractmethod
    def parse_factors(self, cursor: Cursor) -> list[Node]:
        """Parse the factors up to the next plus or minus."""

    @abstractmethod
    def parse_operand(self, cursor: Cursor) -> list[Node]:
        """Parse one factor. After a sum, also return the factors that it does not extend over."""

    @staticmethod
    def is_plain_factor_next(cursor: Cursor) -> bool:
        """Return whether a factor follows that is neither an operator nor a function that needs no brackets."""
        token = cursor.peek_item().base.token
        word = get_word(token)
        is_operator = token in _FACTOR_STOPS or word in ELEMENTARY_FUNCTIONS or word in EXTREMA or word in LIMITS
        return bool(cursor) and not is_operator

    def parse_plain_factors(self, cursor: Cursor) -> list[Node]:
        factors = []
        while self.is_plain_factor_next(cursor):
            factors += self.parse_operand(cursor)
        return factors

    def parse_denominator(self, cursor: Cursor) -> Node:
        if cursor.peek_item().token in SIGNS:
            return self.parse_term(cursor)
        factors = self.parse_operand(cursor)
        is_usual = factors[0].op == NodeKind.NUMBER and not cursor.peek_item().bracket
        if self.is_plain_factor_next(cursor) and self.choose_reading(Ambiguity.SLASH, is_usual):
            factors += self.parse_plain_factors(cursor)
        return join_nodes(NodeKind.MUL, factors)

    def parse_sum_or_product(self, operator: ParseNode, cursor: Cursor) -> list[Node]:
        kind = NodeKind.SUM if operator.base.text in ("\\sum", "\\Sigma") else NodeKind.PRODUCT
        start = cursor.index - 1
        below, above = self.build_limits(operator)
        below = self.unresolve_indices(below)
        factors = [self.parse_term(cursor)] if cursor.peek_item().token in SIGNS else self.parse_factors(cursor)
        ranges = _find_ranges(_infer_index(below, factors), above, operator)
        if not ranges:
            return [
                make_opaque(kind, join_nodes(NodeKind.MUL, factors), below, above).with_span(cursor.get_span(start))
            ]
        indices = {variable for variable, _ in ranges}
        dependent_counts = [
            count for count, factor in enumerate(factors, 1) if not indices.isdisjoint(factor.free_names)
        ]
        count = dependent_counts[-1] if dependent_counts else len(factors)
        if count < len(factors) and kind == NodeKind.PRODUCT and self.choose_reading(Ambiguity.PRODUCT, False):
            count = len(factors)
        body = join_nodes(NodeKind.MUL, factors[:count])
        if kind == NodeKind.SUM and count == len(factors):
            body = self.parse_trailing_terms(body, indices, cursor)
        span = operator.span and body.span and operator.span._replace(end=max(operator.span.end, body.span.end))
        for variable, bounds in reversed(ranges):
            args = (body, variable, *bounds)
            body = Node(kind, args, span=span) if len(bounds) == 2 else Node(NodeKind.OVER, args, kind.value, span)
        return [body, *factors[count:]]

    def unresolve_indices(self, subscript: Node) -> Node:
        """Return `subscript` with e or pi as a name where it is an index, and treat it so from here on."""
        if subscript.op in (NodeKind.LIST, NodeKind.RELATION):
            count = 1 if subscript.op == NodeKind.RELATION else len(subscript.args)
            return subscript.with_args((*map(self.unresolve_indices, subscript.args[:count]), *subscript.args[count:]))
        if subscript.op == NodeKind.CONSTANT and subscript.text in ("e", "pi"):
            subscript = make_name("e" if subscript.text == "e" else "\\pi").with_span(subscript.span)
        if subscript in (make_name("e"), make_name("\\pi")):
            self.bound_constants.add(subscript.text)
        return subscript

    def parse_trailing_terms(self, body: Node, variables: Collection[Node], cursor: Cursor) -> Node:
        """Authors omit the brackets of a body: the next terms may belong to it if they contain one of `variables`."""
        terms = [body]
        while cursor.peek_item().token in SIGNS and not any(
            _is_binder(cursor.peek_item(offset)) for offset in range(3)
        ):
            start = cursor.index
            term = self.parse_term(cursor)
            if term.free_names.isdisjoint(variables) or not self.choose_reading(Ambiguity.SUMMAND, True):
                cursor.index = start
                break
            terms.append(term)
        return join_nodes(NodeKind.ADD, terms)

    def parse_scope(self, cursor: Cursor) -> Node:
        """Parse what a differential operator or a limit applies to."""
        first = cursor.peek_item()
        has_several_factors = cursor.index + 1 < len(cursor.items) and cursor.peek_item(1).token not in SIGNS
        if first.token in SIGNS or not has_several_factors:
            return self.parse_term(cursor)
        if self.choose_reading(Ambiguity.OPERATOR, first.bracket in ("[", "\\{") or first.token == "\\mathrm{log}"):
            return join_nodes(NodeKind.MUL, self.parse_operand(cursor))
        end = cursor.index
        while end < len(cursor.items) and cursor.items[end].base.token not in (*SIGNS, EVALUATION_BAR):
            end += 1
        if end == len(cursor.items) or cursor.items[end].base.token != EVALUATION_BAR:
            return self.parse_term(cursor)
        items, cursor.index = cursor.items[cursor.index : end], end  # the bar evaluates the operator's result
        return self.build_row(items)

    def parse_objective(self, first_term: Node, variables: Collection[Node], cursor: Cursor) -> Node:
        """Add to `first_term` the terms up to the last that contains one of `variables`, or the next like operator."""
        terms, ends = [first_term], [cursor.index]
        while cursor.peek_item().token in SIGNS and not any(_is_extremum(cursor.peek_item(i)) for i in (1, 2, 3)):
            terms.append(self.parse_term(cursor))
            ends.append(cursor.index)
        count = max((i for i, term in enumerate(terms, 1) if not term.free_names.isdisjoint(variables)), default=1)
        count = count if count > 1 and self.choose_reading(Ambiguity.SUMMAND, True) else 1
        cursor.index = ends[count - 1]
        return join_nodes(NodeKind.ADD, terms[:count])

    def parse_limit(self, word: str, operator: ParseNode, cursor: Cursor) -> Node:
        subscript = operator.get_script("_")
        relation = subscript.content if subscript and subscript.bracket == "{" else None
        items = relation.children[-1].items if relation and len(relation.children) == 3 else ()
        if relation and len(items) > 1 and items[-1].token in ("+", "-"):  # x \to 0+
            point = make_opaque("superscript", self.build_row(items[:-1]), self.build_node(items[-1]))
            below = make_relation(relation.children[1].text, self.build_optional(relation.children[0]), point)
        else:
            below = self.build_optional(subscript)
        body = self.parse_scope(cursor)
        is_simple = below.op == NodeKind.RELATION and below.text in _LIMIT_SIDES and below.args[0].op == NodeKind.NAME
        if word != "lim" or not is_simple or NONE in below.args:
            return make_opaque(word, body, below)
        variable, point = below.args
        side = "+-" if INFINITY in point.subtrees else _LIMIT_SIDES[below.text]
        if point.op == NodeKind.OPAQUE and point.text == "superscript" and point.args[1].text in ("+", "-"):
            point, side = point.args[0], point.args[1].text
        elif point.op == NodeKind.NAME and point.args and point.args[-1] in _SIDE_MARKS:
            point, side = make_name(point.text, *point.args[:-1]), point.args[-1].args[0].text
        return Node(NodeKind.LIMIT, (self.parse_objective(body, {variable}, cursor), variable, point), side)

    def parse_extremum(self, function: str, operator: ParseNode, cursor: Cursor) -> Node:
        below, above = self.build_limits(operator)
        below = self.unresolve_indices(below)
        group = cursor.peek_item()
        if below == NONE and function in ("max", "min") and group.bracket in (*ARGUMENT_BRACKETS, "{"):
            separators, arguments = self.build_arguments(group.content)
            if len(arguments) > 1 and not separators.strip(",;"):
                return self.apply_scripts(make_call(function, *arguments), cursor.pop_item().scripts)
        variables = {part.args[0] if part.op == NodeKind.RELATION else part for part in get_list_items(below)}
        body = self.parse_objective(self.parse_term(cursor), variables, cursor)
        return Node(
            NodeKind.EXTREMUM, (body, below if above == NONE else Node(NodeKind.LIST, (below, above))), function
        )

    def parse_elementary_function(self, function: str, operator: ParseNode, cursor: Cursor) -> Node:
        base, exponent = self.build_limits(operator)
        argument, outer_scripts = self.parse_function_argument(function, cursor)
        if argument.op == NodeKind.SET and len(argument.args) == 1:
            argument = argument.args[0]
        if exponent == MINUS_ONE and base == NONE:
            return self.apply_scripts(make_call(f"inverse {function}", argument), outer_scripts)
        value = _call_elementary_function(function, argument)
        if base != NONE and function != "log":
            value = make_opaque(function, argument, base)
        elif base not in (NONE, make_name("e"), Node(NodeKind.CONSTANT, (), "e")):
            value = Node(NodeKind.DIV, (value, make_call("log", base)))
        if exponent.op == NodeKind.LABEL or exponent == MINUS_ONE:
            value = make_opaque(function, argument, base, exponent)
        elif exponent != NONE:
            value = Node(NodeKind.POW, (value, exponent))
        return self.apply_scripts(value, outer_scripts)

    def parse_function_argument(self, function: str, cursor: Cursor) -> tuple[Node, Sequence[ParseNode]]:
        """Return the argument of `function`, and the scripts that apply to the function's value."""
        first = cursor.peek_item()
        if first.token in SIGNS:
            return self.parse_term(cursor), ()
        if first.bracket in ARGUMENT_BRACKETS or first.bracket == "{" and function == "exp":
            cursor.pop_item()
            is_inner = bool(first.scripts) and self.choose_reading(Ambiguity.FUNCTION_POWER, function == "log")
            factors = [self.build_node(first if is_inner else first.base)]
            if (
                function == "log"
                and self.is_plain_factor_next(cursor)
                and self.choose_reading(Ambiguity.ARGUMENT, False)
            ):
                factors += self.parse_plain_factors(cursor)
            return join_nodes(NodeKind.MUL, factors), () if is_inner else first.scripts
        factors = self.parse_operand(cursor)
        is_weighted = factors[0].op in (NodeKind.APPLY, NodeKind.PROB) and function == "log"  # as in \log p(x) R(x)
        is_usual = cursor.peek_item().bracket != "[" and (not is_weighted or _is_density_name(cursor.peek_item()))
        if self.is_plain_factor_next(cursor) and self.choose_reading(Ambiguity.ARGUMENT, is_usual):
            factors += self.parse_plain_factors(cursor)
        argument = join_nodes(NodeKind.MUL, factors)
        if cursor.peek_item().token == "/" and self.choose_reading(Ambiguity.SLASH, False):
            cursor.pop_item()
            argument = Node(NodeKind.DIV, (argument, self.parse_denominator(cursor)))
        return argument, ()


def _is_density_name(item: ParseNode) -> bool:
    return item.base.token in ("p", "P", "q", "f", "\\mathcal{N}", "\\mathrm{Pr}", "\\pi")


def _is_extremum(item: ParseNode) -> bool:
    word = get_word(item.base.token)
    return word in LIMITS or word in EXTREMA and bool(item.scripts)


def _is_binder(item: ParseNode) -> bool:
    return item.base.token in PREFIX_OPERATORS or _is_extremum(item)


def _call_elementary_function(function: str, argument: Node) -> Node:
    if function in RECIPROCAL_FUNCTIONS:
        return Node(NodeKind.DIV, (ONE, make_call(RECIPROCAL_FUNCTIONS[function], argument)))
    if function in QUOTIENT_FUNCTIONS:
        return Node(NodeKind.DIV, tuple(make_call(name, argument) for name in QUOTIENT_FUNCTIONS[function]))
    return make_call(function, argument)


def _infer_index(below: Node, factors: Sequence[Node]) -> Node:
    """Return the subscript `below` of a sum with its index, if that is omitted and `factors` have only one."""
    if below.op not in (NodeKind.NONE, NodeKind.NUMBER):
        return below
    subscripts = (index for factor in factors for name in factor.free_names for index in name.args)
    indices = {index for index in subscripts if index.op == NodeKind.NAME and index.text in _INDEX_LETTERS}
    if len(indices) != 1:
        return below
    return indices.pop() if below == NONE else make_relation("=", indices.pop(), below)


def _is_index(node: Node) -> bool:
    return node.op == NodeKind.NAME and "\\mathcal" not in node.text


def _find_ranges(below: Node, above: Node, operator: ParseNode) -> list[_Range]:
    """Return each index of a sum with its range, outermost first, or nothing if the scripts do not show them."""
    parts = list(get_list_items(below))
    if below.op == NodeKind.AND:
        return _find_chain_ranges(below) if above == NONE else []
    first = parts[0]
    is_assignment = first.op == NodeKind.RELATION and first.text == "=" and _is_index(first.args[0])
    has_two_ends = below.text == ":" or len(parts) == 3 and parts[1].op == NodeKind.DOTS and not below.text
    if is_assignment and above == NONE and has_two_ends:  # i = 1:n and i = 1, ..., n
        return [_Range(first.args[0], (first.args[1], parts[-1]))] if parts[-1].op != NodeKind.RELATION else []
    if below.op == NodeKind.LIST and below.text[:1] in (":", "|"):
        return [_Range(first, (below,))] if _is_index(first) and above == NONE else []
    last = parts[-1]
    if last.op == NodeKind.RELATION and len(parts) > 1 and all(map(_is_index, parts[:-1])):
        if last.args[0] in parts[:-1]:  # i, j, i < j
            return [_Range(part, (NONE if part is not parts[-2] else below,)) for part in parts[:-1]]
        parts[:-1] = [make_relation(last.text, part, last.args[1]) for part in parts[:-1]]
    ranges: dict[Node, _Range] = {}
    for part in parts:
        if not (part_ranges := _find_part_ranges(part, above, operator)):
            return []
        for variable, bounds in part_ranges:  # a second condition, as in j = 1, j != i, leaves only a domain
            domain = below if above == NONE else Node(NodeKind.LIST, (*get_list_items(below), above))
            ranges[variable] = _Range(variable, (domain,) if variable in ranges else bounds)
    return list(ranges.values())


def _find_part_ranges(part: Node, above: Node, operator: ParseNode) -> list[_Range]:
    whole_range = (NONE,) if above == NONE else (ONE, above)
    if _is_index(part):
        return [_Range(part, whole_range)]
    if part.op == NodeKind.MUL and all(_is_index(factor) and not is_word(factor) for factor in part.args):
        return [_Range(factor, whole_range) for factor in part.args]
    if part.op != NodeKind.RELATION:
        return []
    left, right = part.args
    if left.op == NodeKind.INTERVAL and part.text == "\\in" and all(map(_is_index, left.args)) and above == NONE:
        *outer, inner = left.args
        subscripts = {name.args for name in left.args}
        if len(subscripts) == 1 and len(index := subscripts.pop()) == 1 and _is_index(index[0]):
            return [_Range(index[0], (right,))]  # (x_i, y_i) in D
        return [*(_Range(name, (NONE,)) for name in outer), _Range(inner, (part,))]
    if left.op != NodeKind.NAME:
        return []
    if part.text == "=" and above != NONE:
        return [_Range(left, (right, above))]
    if part.text == "\\geq" and right.op == NodeKind.NUMBER:
        return [_Range(left, (right, INFINITY if above == NONE else above))]
    if above != NONE:
        return [_Range(left, (Node(NodeKind.LIST, (part, above)),))]
    if part.text == "\\in" and right.op == NodeKind.NAME and _ends_with_square_brackets(operator):
        return [_Range(left, (ONE, right))]  # i in [n]
    return [_Range(left, (right if part.text == "\\in" else part,))]


def _ends_with_square_brackets(operator: ParseNode) -> bool:
    subscript = operator.get_script("_")
    if subscript is None or subscript.bracket != "{":
        return False
    node = subscript.content
    while node.children and not node.bracket:
        node = node.children[-1]
    return node.bracket == "["


def _find_chain_ranges(chain: Node) -> list[_Range]:
    """Return the ranges of a subscript such as 1 <= i < j <= n."""
    if any(relation.text not in ("<", "\\leq") for relation in chain.args):
        return []

    def shift_bound(bound: Node, relation: Node, step: Node) -> Node:
        return Node(NodeKind.ADD, (bound, step)) if relation.text == "<" else bound

    high = shift_bound(chain.args[-1].args[1], chain.args[-1], MINUS_ONE)
    ranges = [_Range(part.args[1], (shift_bound(part.args[0], part, ONE), high)) for part in chain.args[:-1]]
    has_lower_bound = chain.args[0].args[0].text not in ("i", "j", "k")
    return ranges if has_lower_bound and all(_is_index(variable) for variable, _ in ranges) else []
