"""Integrals and derivatives."""

from collections.abc import Sequence

from checker.notes.syntax.applications import is_constant_argument
from checker.notes.syntax.builder import Ambiguity, Cursor, join_nodes, make_opaque
from checker.notes.syntax.commands import INFIX_OPERATORS, INTEGRALS, SIGNS, is_name
from checker.notes.syntax.ellipses import collapse_ellipses
from checker.notes.syntax.grammar import ParseNode, Rule, make_parse_node
from checker.notes.syntax.operators import OperatorBuilder
from checker.notes.syntax.tree import (
    DOTS,
    NONE,
    ONE,
    TWO,
    Node,
    NodeKind,
    get_letter,
    get_list_items,
    is_capital,
    make_name,
    strip_estimate_marks,
    substitute_names,
    transform_tree,
)
from checker.notes.syntax.usage import TRANSPOSE_MARKS, find_head_token, is_argument_list

MAX_DERIVATIVE_ORDER = 6

_DIFFERENTIALS = ("d", "\\mathrm{d}")
_DERIVATIVE_SIGNS = (*_DIFFERENTIALS, "\\partial")
_OPERATORS = SIGNS | INFIX_OPERATORS
_MEASURE_LETTERS = ("P", "Q", "F", "\\mu", "\\nu")
_MAX_SLASH_DISTANCE = 4
_UNIT = ParseNode(Rule.TOKEN, "1", (), None)


def _is_differential(item: ParseNode, following: ParseNode, signs: Sequence[str] = _DIFFERENTIALS) -> bool:
    """Return whether `item` is a d, perhaps with an order, and `following` can be its variable."""
    has_operand = following.base.token not in _OPERATORS and (bool(following.text) or bool(following.children))
    return item.base.token in signs and item.get_script("_") is None and has_operand


class CalculusBuilder(OperatorBuilder):
    def parse_integral(self, operator: ParseNode, cursor: Cursor) -> Node:
        below, above = self.build_limits(operator)
        count = INTEGRALS[operator.base.text]
        limits = [below, above]
        if cursor.peek_item().token == "\\ldots" and cursor.peek_item(1).base.token in INTEGRALS:
            cursor.pop_item()
            limits += self.build_limits(cursor.pop_item())
        start = cursor.index
        items, variables = self.parse_differentials(cursor, count, above == NONE or len(limits) > 2)
        if not variables:
            cursor.index = start
            body = self.parse_term(cursor)
            domain = below.args[0] if below.op == NodeKind.RELATION and below.text in ("\\in", "=") else below
            variables = list(get_list_items(domain))
            if not body.free_names.issuperset(variables) or above != NONE and below.text != "=":
                return make_opaque("integral", body, *limits)
            below = NONE if domain is below else below
        elif items:
            body = self.build_row(items)
        else:  # the differential stands first
            body = self.parse_term(cursor) if cursor and cursor.peek_item().token not in SIGNS else ONE
        if DOTS in variables and set(limits) == {NONE}:
            body, variables = _merge_variable_run(body, variables)
        is_unclear = any(variable.ops & {NodeKind.APPLY, NodeKind.PROB, NodeKind.DOTS} for variable in variables)
        is_unclear |= above != NONE and any(map(_is_stochastic_process, variables))
        is_unclear |= any(get_letter(name) in _MEASURE_LETTERS and name not in body.free_names for name in variables)
        if is_unclear or any(limit != NONE for limit in limits[2:]) or not all(v.free_names for v in variables):
            return make_opaque("integral", body, *variables, *limits)
        if below.op == NodeKind.RELATION and below.text in ("=", "\\in") and len(variables) == 1:
            below = below.args[1]
        below = self.resolve_constant(below)
        for variable in variables:
            body, variable = self.substitute_differential(body, variable)
            if above == NONE:
                body = Node(NodeKind.OVER, (body, variable, below), "integral")
            else:
                body = Node(NodeKind.INTEGRAL, (body, variable, below, above))
        return body

    def parse_differentials(self, cursor: Cursor, count: int, allows_more: bool) -> tuple[list[ParseNode], list[Node]]:
        """Return the items of the integrand, and the variables of its `count` differentials or else none."""
        items: list[ParseNode] = []
        variables: list[Node] = []
        inner_count = 0  # the differentials that belong to integrals within the integrand
        has_sign = False
        while cursor and len(variables) < count:
            if variables and cursor.peek_item().token in SIGNS:
                break  # one differential for several signs, as in dA
            item = cursor.pop_item()
            has_sign |= item.token in SIGNS and bool(items)
            if has_sign and item.base.token in INTEGRALS and not inner_count:
                break  # it is another term
            inner_count += INTEGRALS.get(item.base.token, 0)
            is_dimension = item.token == "d" and cursor.peek_item().base.token in _DIFFERENTIALS
            if _is_differential(item, cursor.peek_item()) and not is_dimension:
                if not inner_count:
                    variables.append(self.parse_variable(cursor, bool(items)))
                    continue
                inner_count -= 1
            elif not inner_count and (fraction := _split_fraction_differential(item)):
                item = fraction[0]
                variables.append(self.build_node(fraction[1]))
            items.append(item)
        while variables and allows_more:
            if cursor.peek_item().token == "\\ldots" and _is_differential(cursor.peek_item(1), cursor.peek_item(2)):
                variables.append(self.build_node(cursor.pop_item()))
            elif _is_differential(cursor.peek_item(), cursor.peek_item(1)):
                cursor.pop_item()
                variables.append(self.parse_variable(cursor, bool(items)))
            else:
                break
        if items and items[-1].token in ("\\cdot", "\\times"):
            items.pop()
        return items, variables

    def parse_variable(self, cursor: Cursor, follows_integrand: bool) -> Node:
        """Parse what follows the d of an integral: a variable, or a measure such as F(x)."""
        variable = self.build_node(cursor.pop_item())
        group = cursor.peek_item()
        has_arguments = group.bracket == "(" and is_argument_list(group) and (follows_integrand or not group.scripts)
        if variable.op == NodeKind.NAME and has_arguments:
            separators, arguments = self.build_arguments(cursor.pop_item().content)
            return Node(NodeKind.APPLY, (variable, *arguments), separators)
        return variable

    def substitute_differential(self, body: Node, variable: Node) -> tuple[Node, Node]:
        """Return the integrand and the variable, where `variable` may be an expression, as in d(z + mu)."""
        if variable.op == NodeKind.NAME:
            return body, variable
        names = [subtree for subtree in variable.subtrees if subtree.op == NodeKind.NAME]
        name = ([name for name in names if get_letter(name) in "xyztuvws"] or names)[-1]
        self.ambiguities.add(Ambiguity.DIFFERENTIAL)
        return Node(NodeKind.MUL, (body, Node(NodeKind.DERIVATIVE, (variable, name)))), name

    def parse_fraction_derivative(self, item: ParseNode, cursor: Cursor) -> Node | None:
        """Return the derivative that the fraction `item` denotes, or None if it is an ordinary fraction."""
        top, bottom = (_flatten_braces(argument.items) for argument in item.base.children)
        if not top or len(bottom) < 2 or top[0].get_script("_") or any(part.token in SIGNS for part in bottom):
            return None
        if top[0].base.token == bottom[0].token == "\\delta" and bottom[1].rule is not Rule.GROUP:
            body = self.build_row(top[1:]) if top[1:] else self.parse_scope(cursor)
            return make_opaque("functional derivative", body, self.build_row(bottom[1:]))
        if top[0].base.token not in _DERIVATIVE_SIGNS or not _is_differential(bottom[0], bottom[1], _DERIVATIVE_SIGNS):
            return None
        if top[0].base.token == "d" and any(part.token in SIGNS for part in top[1:2]):
            return None
        if item.scripts and len(top) == 1:
            return make_opaque(
                "derivative", self.parse_scope(cursor), self.build_row(bottom[1:]), *self.build_limits(item)
            )
        derivative = self.build_derivative(top, bottom, cursor)
        if len(top) == 1:
            return derivative
        group = cursor.peek_item()
        has_arguments = group.bracket == "(" and (is_argument_list(group) or is_constant_argument(group))
        if len(top) == 2 and is_name(find_head_token(top[1])) and has_arguments and not item.scripts:
            separators, arguments = self.build_arguments(cursor.pop_item().content)
            return self.apply_scripts(_evaluate_derivative(derivative, arguments, separators), group.scripts)
        return self.apply_scripts(derivative.with_span(item.base.span), item.scripts)

    def parse_operator_power(self, item: ParseNode, cursor: Cursor) -> Node | None:
        """Return the derivative that `item` denotes if it is `(d/dx)^n`, with the fraction in `\\frac`."""
        fraction, *others = item.content.items or (item,)
        if others or fraction.rule is not Rule.COMMAND or fraction.text != "\\frac" or not cursor:
            return None
        top, bottom = (_flatten_braces(argument.items) for argument in fraction.children)
        if (
            len(top) != 1
            or len(bottom) != 2
            or top[0].token not in _DERIVATIVE_SIGNS
            or top[0].token != bottom[0].token
        ):
            return None
        body, variable, order = self.parse_scope(cursor), self.build_row(bottom[1:]), self.build_limits(item)[1]
        variables = [variable] if order == NONE else _repeat_variables([variable], order)
        if variables is None:
            return make_opaque("derivative", body, variable, order)
        for each in variables:
            body = Node(NodeKind.DERIVATIVE, (body, each))
        return body

    def parse_slash_derivative(self, item: ParseNode, cursor: Cursor) -> Node | None:
        """Return the derivative `df/dx` that starts with `item`, or None if there is none."""
        for offset in range(_MAX_SLASH_DISTANCE):
            token = cursor.peek_item(offset).token
            sign, variable = cursor.peek_item(offset + 1), cursor.peek_item(offset + 2)
            if token == "/" and _is_differential(sign, variable, (item.base.token,)):
                top = [item, *(cursor.pop_item() for _ in range(offset))]
                cursor.pop_item()
                bottom = [cursor.pop_item(), cursor.pop_item()]
                while item.scripts and _is_differential(cursor.peek_item(), cursor.peek_item(1), (item.base.token,)):
                    bottom += cursor.pop_item(), cursor.pop_item()
                return self.build_derivative(top, bottom, cursor)
            if token in _OPERATORS:
                break
        return None

    def build_derivative(self, top: Sequence[ParseNode], bottom: Sequence[ParseNode], cursor: Cursor) -> Node:
        """`top` and `bottom` are the items of a Leibniz fraction. Without a function in `top`, it follows."""
        body = self.build_row(top[1:]) if top[1:] else self.parse_scope(cursor)
        order = self.build_limits(top[0])[1]
        starts = [0] + [
            index
            for index in range(2, len(bottom) - 1)
            if _is_differential(bottom[index], bottom[index + 1], _DERIVATIVE_SIGNS)
        ]
        variables = [
            self.unresolve_indices(self.build_row(bottom[start + 1 : end]))
            for start, end in zip(starts, (*starts[1:], None), strict=True)
        ]
        if order != NONE and order.text != str(len(variables)):
            repeated_variables = _repeat_variables(variables, order)
            if repeated_variables is None:
                return make_opaque("derivative", body, *variables, order)
            variables = repeated_variables
        for variable in variables:
            body = Node(NodeKind.DERIVATIVE, (body, variable))
        return _evaluate_at_estimate(body)

    def parse_differential_operator(self, operator: ParseNode, cursor: Cursor) -> Node:
        """Parse `\\nabla` or `\\partial`, with or without a variable in its subscript."""
        is_gradient = operator.base.text == "\\nabla"
        superscript = operator.get_script("^")
        is_transposed = superscript is not None and [item.token for item in superscript.items][-1:] in _TRANSPOSES
        variable, order = self.build_limits(operator)
        variable = self.unresolve_indices(variable)
        if cursor.peek_item().token in ("\\cdot", "\\times"):
            description = "divergence" if cursor.pop_item().token == "\\cdot" else "curl"
            return make_opaque(description, join_nodes(NodeKind.MUL, self.parse_operand(cursor)), variable, order)
        body, is_value_transposed = self.parse_differentiated(cursor, variable != NONE)
        variables = list(variable.args) if variable.op == NodeKind.MUL else [variable]
        if order == TWO and len(variables) == 1:
            variables *= 2
        if variable == NONE and is_gradient and body.op == NodeKind.APPLY and len(body.args) == 2:
            variables = [body.args[1] if body.args[1].op == NodeKind.NAME else NONE] * len(variables)
        if is_gradient and variables == [NONE] and (order == NONE or is_transposed):
            body = Node(NodeKind.APPLY, (make_name("\\mathrm{grad}"), body))
        elif (order in (NONE, TWO) or is_transposed) and all(map(_is_differentiation_variable, variables)):
            for name in variables:
                body = Node(NodeKind.DERIVATIVE, (body, name))
        else:
            body = make_opaque("gradient" if is_gradient else "derivative", body, variable, order)
        return Node(NodeKind.TRANSPOSE, (body,)) if is_transposed != is_value_transposed else body

    def parse_differentiated(self, cursor: Cursor, has_variable: bool) -> tuple[Node, bool]:
        """Return what a gradient applies to, and whether a transpose follows that, as in `\\nabla f(x)^T v`."""
        first, second = cursor.peek_item(), cursor.peek_item(1)
        marked = (
            second if second.bracket == "(" and is_name(find_head_token(first)) else None if has_variable else first
        )
        superscript = marked.get_script("^") if marked else None
        if has_variable and not (superscript and [item.token for item in superscript.items] in _TRANSPOSES):
            return self.parse_scope(cursor), False
        body = join_nodes(NodeKind.MUL, self.parse_operand(cursor))
        return (body.args[0], True) if body.op == NodeKind.TRANSPOSE else (body, False)


_TRANSPOSES = [[mark] for mark in TRANSPOSE_MARKS]


def _is_differentiation_variable(node: Node) -> bool:
    """In `\\partial_i` and `\\nabla_1`, the subscript numbers a variable that is not named."""
    return node.op not in (NodeKind.NONE, NodeKind.NUMBER, NodeKind.LIST) and node.text not in ("i", "j", "k")


def _is_stochastic_process(node: Node) -> bool:
    has_time_index = any(index.text in ("s", "t", "u", "\\tau") for index in node.args)
    return node.op == NodeKind.NAME and (get_letter(node) in ("W", "B") or is_capital(node) and has_time_index)


def _flatten_braces(items: Sequence[ParseNode]) -> Sequence[ParseNode]:
    while len(items) == 1 and items[0].rule is Rule.GROUP and items[0].items != tuple(items):
        items = items[0].items
    return items


def _split_fraction_differential(item: ParseNode) -> tuple[ParseNode, ParseNode] | None:
    """For `\\frac{f dx}{g}`, return `\\frac{f}{g}` and `x`."""
    if item.rule is not Rule.COMMAND or item.text != "\\frac":
        return None
    top, bottom = (argument.items for argument in item.children)
    if len(top) < 2 or not _is_differential(top[-2], top[-1]) or not is_name(top[-1].base.token):
        return None
    if any(part.token in SIGNS for part in top) or any(part.base.token in _DERIVATIVE_SIGNS for part in bottom[:1]):
        return None
    numerator = make_parse_node(Rule.ROW, top[:-2] or (_UNIT,))
    return ParseNode(Rule.COMMAND, "\\frac", (numerator, item.children[1]), item.span), top[-1]


def _merge_variable_run(body: Node, variables: list[Node]) -> tuple[Node, list[Node]]:
    """Read dx_1 ... dx_n as the one variable x_{1:n}, if `body` mentions these variables only as x_1, ..., x_n."""
    runs = collapse_ellipses(variables, NodeKind.RUN) or []
    if len(runs) != 1 or runs[0].op != NodeKind.RUN or runs[0].args[0].op != NodeKind.NAME:
        return body, variables
    run = runs[0]
    vector = make_name(run.args[0].text, Node(NodeKind.LIST, run.args[2:], ":"))
    merged_body = transform_tree(body, lambda node: vector if node == run else node)
    if any(node.op == NodeKind.NAME and node.text == vector.text and node != vector for node in merged_body.subtrees):
        return body, variables
    return merged_body, [vector]


def _repeat_variables(variables: Sequence[Node], order: Node) -> list[Node] | None:
    """Return `variables` with each power as a repetition, so that they are `order` in all, or else None."""

    def get_order(node: Node) -> int:
        is_small_integer = node.op == NodeKind.NUMBER and len(node.text) == 1
        return int(node.text) if is_small_integer and int(node.text) <= MAX_DERIVATIVE_ORDER else 0

    if len(variables) == 1 and variables[0].op != NodeKind.POW:
        return [variables[0]] * get_order(order) or None
    repeated: list[Node] = []
    for variable in variables:
        repeated += [variable.args[0]] * get_order(variable.args[1]) if variable.op == NodeKind.POW else [variable]
    return repeated if repeated and len(repeated) == get_order(order) else None


def _evaluate_derivative(derivative: Node, arguments: Sequence[Node], separators: str) -> Node:
    """Return `derivative`, of a function's name, evaluated at `arguments`, as in `\\frac{df}{dx}(a)`."""
    function, variables = derivative, []
    while function.op == NodeKind.DERIVATIVE:
        function, variable = function.args
        variables.append(variable)
    is_at_variables = set(variables) <= set(arguments)
    is_univariate = len(arguments) == len(set(variables)) == 1 and variables[0].op == NodeKind.NAME
    if function.op != NodeKind.NAME or not (is_at_variables or is_univariate and not variables[0].args):
        return make_opaque("application", derivative, *arguments)
    result = Node(NodeKind.APPLY, (function, *(arguments if is_at_variables else variables[:1])), separators)
    for variable in reversed(variables):
        result = Node(NodeKind.DERIVATIVE, (result, variable))
    return result if is_at_variables else Node(NodeKind.AT, (result, variables[0], arguments[0]))


def _evaluate_at_estimate(derivative: Node) -> Node:
    """The derivative by mu of a function of mu's estimate is taken first, and then evaluated at the estimate."""
    body, variable = derivative.args
    while body.op == NodeKind.DERIVATIVE:
        body = body.args[0]
    estimates = [name for name in body.free_names if name != variable and strip_estimate_marks(name) == variable]
    if len(estimates) != 1 or variable in body.free_names or body.op != NodeKind.APPLY:
        return derivative
    return Node(NodeKind.AT, (substitute_names(derivative, {estimates[0]: variable}), variable, estimates[0]))
