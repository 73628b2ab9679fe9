"""Standard notation in terms of simpler nodes: activations, Kronecker deltas, primes, slices and Bessel functions."""

import re
from collections.abc import Sequence

from checker.notes.binding.complex_values import ITALIC_UNIT, UPRIGHT_UNITS, has_free_unit, has_oscillation
from checker.notes.binding.nodes import is_bold, is_relation, is_slice
from checker.notes.lowering.context import LoweringContext
from checker.notes.lowering.expectations import make_probability
from checker.notes.lowering.names import format_node
from checker.notes.lowering.records import GuessCode
from checker.notes.prose.records import Predicate
from checker.notes.syntax.tree import (
    INFINITY,
    NONE,
    ONE,
    REVERSED_RELATIONS,
    TWO,
    ZERO,
    Node,
    NodeKind,
    get_letter,
    is_capital,
    is_word,
    make_call,
    make_fresh_name,
    make_name,
    make_number,
    make_product,
    make_relation,
    make_sum,
    negate_node,
    substitute_names,
    transform_tree,
)

_WORD_FUNCTIONS = {
    "relu": lambda x: make_call("max", x, ZERO),
    "softplus": lambda x: make_call("log", make_sum((ONE, make_call("exp", x)))),
    "softmax": lambda x: make_call("softmax", x),
    "logsumexp": lambda x: make_call("logsumexp", x),
    "lse": lambda x: make_call("logsumexp", x),
    "abs": lambda x: Node(NodeKind.ABS, (x,)),
    "sqrt": lambda x: make_call("sqrt", x),
    "sd": lambda x: make_call("sqrt", Node(NodeKind.VARIANCE, (x, Node(NodeKind.NONE)))),
    "std": lambda x: make_call("sqrt", Node(NodeKind.VARIANCE, (x, Node(NodeKind.NONE)))),
}
_BESSEL_FUNCTIONS = {"I": "besseli", "J": "besselj", "K": "besselk"}
_CONDITIONAL_DENSITY_LETTERS = ("p", "q", "\\pi", "\\rho", "\\mu", "\\nu")
_INDEX_LETTERS = frozenset(("i", "j", "k", "l", "m", "n", "\\ell", "c", "a", "b", "s", "y", "\\mu", "\\nu"))
_INDEPENDENT_VARIABLES = (make_name("x"), make_name("t"))
IMAGINARY_UNIT = Node(NodeKind.CONSTANT, (), "i")
_DERIVATIVE_MARK = re.compile(r"\\(?P<dots>d+)ot\{(?P<dotted>.+)\}|(?P<primed>[^']+)(?P<primes>'+)")
_GRADIENT = make_name("\\mathrm{grad}")


def make_derivative_at(function: Node, point: Node, order: int = 1) -> Node:
    """Return the derivative of the function named `function` at `point`."""
    is_plain = point.op == NodeKind.NAME and not point.args and "\\hat" not in point.text and "*" not in point.text
    variable = point if is_plain else make_fresh_name(make_name("\\xi"), function, point)
    derivative = Node(NodeKind.APPLY, (function, variable))
    for _ in range(order):
        derivative = Node(NodeKind.DERIVATIVE, (derivative, variable))
    return derivative if is_plain else Node(NodeKind.AT, (derivative, variable, point))


class NotationExpander:
    def __init__(self, context: LoweringContext, formulas: Sequence[Node]) -> None:
        self.context, self.symbols = context, context.symbols
        parts = [part for formula in formulas for part in formula.subtrees]
        self.heads = {part.args[0] for part in parts if part.op == NodeKind.APPLY}
        self.defined = {each.subject for each in self.symbols.definitions}
        self.defined_heads = context.defined_heads
        self.defined_families = {(each.text, len(each.args)) for each in self.defined if each.op == NodeKind.NAME}
        self.values = {
            arg for part in parts for arg in part.args[part.op == NodeKind.APPLY :] if arg.op == NodeKind.NAME
        }
        self.results: dict[Node, Node] = {}
        self.variables = frozenset(part.args[1] for part in parts if part.op == NodeKind.DERIVATIVE)
        self.renamings: dict[Node, Node] = {}
        self.unary_calls = {part.args for part in parts if part.op == NodeKind.APPLY and len(part.args) == 2}
        self.unary_heads = {head for head, _ in self.unary_calls}
        self._merge_typefaces({part for part in parts if part.op == NodeKind.NAME})
        self.units = set(UPRIGHT_UNITS)
        relation = Node(NodeKind.LIST, tuple(formulas))
        may_be_unit = ITALIC_UNIT not in relation.subtrees or has_free_unit(relation)
        if may_be_unit and (has_oscillation(relation) or self.symbols.has_predicate(ITALIC_UNIT, Predicate.COMPLEX)):
            self.units.add(ITALIC_UNIT)
        elif has_free_unit(relation):
            self._record_notation(ITALIC_UNIT, "a real number", can_refute=False)

    def _merge_typefaces(self, names: set[Node]) -> None:
        """An x and a bold x in one step are mostly one symbol."""
        for bold in sorted(filter(is_bold, names), key=repr):
            plain = make_name(bold.text.replace(f"\\mathbf{{{get_letter(bold)}}}", get_letter(bold)), *bold.args)
            if plain == bold or plain not in names or plain in self.heads or plain in self.symbols.indices:
                continue
            self.context.offer_alternative(2, merge_typefaces=True)
            is_merged = self.context.interpretation.merge_typefaces
            self._record_notation(plain, f"{'the same as' if is_merged else 'not'} its bold form", can_refute=is_merged)
            if is_merged:
                self.renamings[plain] = bold

    def expand_notation(self, node: Node) -> Node:
        if node not in self.results:
            if node.op == NodeKind.NAME:
                self.results[node] = self.renamings.get(node) or self._expand_name(node)
            elif node.op == NodeKind.DERIVATIVE and self._is_function_name(node.args[0], node.args[1]):
                self.results[node] = node.with_args((Node(NodeKind.APPLY, node.args), node.args[1]))
            else:
                kept = node.args[: node.op in (NodeKind.APPLY, NodeKind.INVERSE, NodeKind.PROB)]
                inner = node.with_args((*kept, *map(self.expand_notation, node.args[len(kept) :])))
                self.results[node] = self._expand_node(inner)
        return self.results[node]

    def _is_function_name(self, body: Node, variable: Node) -> bool:
        """Return whether `body`, as in du/dx, names a function that the step also applies to one argument."""
        return body in self.unary_heads and variable.op == NodeKind.NAME and variable != body

    def _record_notation(self, node: Node, meaning: str, *, can_refute: bool = True) -> None:
        description = f"`{format_node(node)}` is {meaning}"
        self.context.record_guess(GuessCode.STANDARD_NOTATION, description, node, can_refute=can_refute)

    def _expand_name(self, name: Node) -> Node:
        if name in self.units:
            return IMAGINARY_UNIT
        unmarked = make_name(
            name.text[5:-1] if name.text.startswith("\\bar{") else name.text.removesuffix("*"), *name.args
        )
        if unmarked != name and self.symbols.has_predicate(unmarked, Predicate.COMPLEX):
            return make_call("conjugate", unmarked)
        if (name.text, len(name.args)) in self.defined_families and not any(map(is_slice, name.args)):
            return name
        if name.text == "\\delta" and len(name.args) == 2 and all(map(self._is_index_expression, name.args)):
            self._record_notation(name, "the Kronecker delta")
            return make_call("indicator", make_relation("=", *name.args))
        if (
            name.args
            and name.args[-1].op == NodeKind.UPPER
            and name.args[-1].args[0].text in ("+", "\\dagger")
            and is_capital(name)
            and self.symbols.has_matrices
        ):
            return Node(NodeKind.OPAQUE, (make_name(name.text, *name.args[:-1]), name.args[-1].args[0]), "superscript")
        if len(name.args) == 2 and sum(map(is_slice, name.args)) == 1 and self._is_matrix_slice(name):
            return Node(NodeKind.ENTRY, (make_name(name.text), *name.args))
        return self._expand_derivative_mark(name) or name

    def _expand_derivative_mark(self, name: Node) -> Node | None:
        """Read y' and a dotted x as derivatives, if the definition of the letter or the step shows the variable."""
        match = _DERIVATIVE_MARK.fullmatch(name.text)
        if match is None or name.args or match["primes"] and self.symbols.has_matrices or name in self.variables:
            return None
        function = make_name(match["dotted"] or match["primed"])
        values = (each.value.free_names for each in self.symbols.definitions if each.subject == function)
        shown = next(values, None) or self.variables
        candidates = _INDEPENDENT_VARIABLES[bool(match["dots"]) :]
        variables = [each for each in candidates if each in shown and each != function]
        if len(variables) != 1:
            return None
        can_refute = bool(match["dots"]) or function.text in ("y", "u")
        self._record_notation(name, f"a derivative by `{variables[0].text}`", can_refute=can_refute)
        for _ in match["dots"] or match["primes"]:
            function = Node(NodeKind.DERIVATIVE, (function, variables[0]))
        return function

    def _is_matrix_slice(self, name: Node) -> bool:
        """A dot in a subscript, as in `y_{i \\cdot}`, more often marks a total or a mean."""
        has_colon = any(arg.text == ":" for arg in name.args)
        return has_colon or is_capital(name) and (is_bold(name) or self.symbols.has_matrices)

    def _is_index_expression(self, node: Node) -> bool:
        is_arithmetic = node.ops <= {"name", "number", "add", "neg"}
        return is_arithmetic and all(
            get_letter(name) in _INDEX_LETTERS or name in self.symbols.indices for name in node.free_names
        )

    def _expand_node(self, node: Node) -> Node:
        match node.op:
            case NodeKind.APPLY:
                return self._expand_application(node)
            case NodeKind.ENTRY if len(node.args) == 2 and node.args[1].text == "+":
                return make_call("max", node.args[0], ZERO)
            case NodeKind.OPAQUE if node.text == "superscript" and node.args[1].text == "+":
                is_pseudoinverse = any(map(is_capital, node.free_names)) and self.symbols.has_matrices
                return node if is_pseudoinverse else make_call("max", node.args[0], ZERO)
            case NodeKind.PROB:  # a > b is the event b < a
                return node.with_args(
                    (node.args[0], *(each.with_args(map(_orient_event, each.args)) for each in node.args[1:]))
                )
            case NodeKind.OVER if node.text != "integral" and node.args[2] == NONE:
                return _expand_tuple_domain(node)
            case NodeKind.MUL if is_word(node.args[-1]) and get_letter(node.args[-1]) in ("bits", "bit", "nats"):
                return make_product(node.args[:-1])
            case NodeKind.OVER if node.text == "integral":
                return _expand_interval_domain(node)
            case NodeKind.DERIVATIVE if node.args[1].op in (NodeKind.APPLY, NodeKind.PROB):
                return _expand_derivative_by_value(node)
            case NodeKind.NORM:
                return self._expand_norm(node)
            case NodeKind.OPAQUE if (
                node.text == "superscript" and node.args[1].text == "\\circ" and not node.free_names
            ):
                return Node(
                    NodeKind.DIV, (make_product((node.args[0], Node(NodeKind.CONSTANT, (), "pi"))), make_number(180))
                )
            case NodeKind.PRIME:
                return self._expand_prime(node)
            case NodeKind.CALL if node.text in ("digamma", "normal_cdf", "beta", "lowergamma"):
                return self._check_special_function(node)
        return node

    def _check_special_function(self, call: Node) -> Node:
        """Return `call` as an unknown function if the document calls its letter a function of its own."""
        letters = {"digamma": "\\psi", "normal_cdf": "\\Phi", "beta": "B", "lowergamma": "\\gamma"}
        head = make_name(letters[call.text])
        if head in self.defined_heads or self.symbols.has_matrices and call.text != "digamma" and _has_arrays(call):
            return Node(NodeKind.APPLY, (head, *call.args), "," * (len(call.args) - 1))
        return call

    def _expand_norm(self, norm: Node) -> Node:
        """The order F is a label. The maximum norm of functions is over the argument that the step gives them."""
        operand, order = norm.args
        if get_letter(order) in ("F", "Fro", "Frob", "op"):
            return norm.with_args((operand, Node(NodeKind.LABEL, (), get_letter(order))))
        functions = operand.free_names & self.unary_heads
        points = {argument for head, argument in self.unary_calls if head in functions}
        if order != INFINITY or not functions or NodeKind.APPLY in operand.ops or len(points) != 1:
            return norm
        point = points.pop()
        values = substitute_names(operand, {name: Node(NodeKind.APPLY, (name, point)) for name in functions})
        return (
            Node(NodeKind.EXTREMUM, (Node(NodeKind.ABS, (values,)), point), "max")
            if point.op == NodeKind.NAME
            else norm
        )

    def _expand_prime(self, node: Node) -> Node:
        operand = node.args[0]
        variables = [each for each in _INDEPENDENT_VARIABLES if each in operand.free_names]
        others = operand.free_names - {*variables} - self.heads
        if len(variables) != 1 or any(name.text in ("f", "g", "u", "v", "y") for name in others):
            return node
        self._record_notation(node, f"a derivative by `{variables[0].text}`", can_refute=not others)
        return Node(NodeKind.DERIVATIVE, (operand, variables[0]))

    def _expand_application(self, node: Node) -> Node:
        head, *arguments = node.args
        if head in self.defined_heads:
            return node
        if "|" in node.text and get_letter(head) in _CONDITIONAL_DENSITY_LETTERS:
            cut = node.text.index("|") + 1
            return make_probability(arguments[:cut], arguments[cut:], head)
        if self.symbols.has_predicate(head, Predicate.DENSITY) and not head.args and not node.text.strip(","):
            return make_probability(arguments, (), head)
        if len(arguments) != 1:
            return node
        if head == _GRADIENT and arguments[0].op == NodeKind.APPLY and _are_coordinates(arguments[0].args[1:]):
            partials = (Node(NodeKind.DERIVATIVE, (arguments[0], each)) for each in arguments[0].args[1:])
            return Node(NodeKind.INTERVAL, tuple(partials), "()")
        argument, word = arguments[0], get_letter(head).lower()
        if is_word(head) and word in _WORD_FUNCTIONS and len(head.args) <= (word == "softmax"):
            value = _WORD_FUNCTIONS[word](argument)
            return Node(NodeKind.ENTRY, (value, *head.args)) if head.args else value
        if is_word(head) and word in ("re", "im", "arg", "bar") and self._is_complex(argument):
            return make_call("conjugate" if word == "bar" else word, argument)
        if head == _GRADIENT and argument.op == NodeKind.APPLY and len(argument.args) == 2:
            return make_derivative_at(*argument.args)
        if head.text.endswith("'"):
            return self._expand_primed_function(head, argument) or node
        if self._is_sigmoid(head, argument):
            return make_call("sigmoid", argument)
        if head.text in _BESSEL_FUNCTIONS and len(head.args) == 1 and _is_bessel_order(head.args[0]):
            self._record_notation(head, "a Bessel function", can_refute=NodeKind.DIV in head.ops)
            return make_call(_BESSEL_FUNCTIONS[head.text], head.args[0], argument)
        return node

    def _is_complex(self, node: Node) -> bool:
        names = (name for name in node.free_names if name != ITALIC_UNIT)
        return IMAGINARY_UNIT in node.subtrees or any(
            self.symbols.has_predicate(name, Predicate.COMPLEX) for name in names
        )

    def _expand_primed_function(self, head: Node, argument: Node) -> Node | None:
        function = make_name(head.text.rstrip("'"), *head.args)
        is_sigmoid = self._is_sigmoid(function, argument)
        is_related = any(other != head and other.text.rstrip("'") == function.text for other in self.heads)
        if not (is_sigmoid or is_related or function in self.defined_heads):
            return None
        derivative = make_derivative_at(function, argument, head.text.count("'"))
        return self.expand_notation(derivative) if is_sigmoid else derivative

    def _is_sigmoid(self, head: Node, argument: Node) -> bool:
        """Sigma is the logistic function unless it is declared or defined, or used as a standard deviation."""
        if (stated := self.symbols.find_assumption(head, Predicate.SIGMOID)) is not None:
            return stated.polarity
        if head != make_name("\\sigma") or head in self.values or head in self.defined_heads:
            return False
        is_deviation = argument.op == NodeKind.NAME and (is_capital(argument) or self.symbols.is_random(argument))
        predicates = self.symbols.get_predicates(head) | self.symbols.get_predicates(Node(NodeKind.APPLY, (head,)))
        if is_deviation or Predicate.FUNCTION in predicates or self.symbols.find_random_names(argument):
            return False
        self._record_notation(head, "the logistic function")
        return True


def _expand_interval_domain(integral: Node) -> Node:
    """Give an integral over `[a, b]` its limits, and likewise each of two integrals over `[a, b] \\times [c, d]`."""
    body, variable, domain = integral.args
    if domain.op == NodeKind.INTERVAL and len(domain.args) == 2 and body.args[2:] != (domain,):
        return Node(NodeKind.INTEGRAL, (body, variable, *domain.args))
    is_box = domain.op == NodeKind.MUL and [len(each.args) for each in domain.args if each.op == NodeKind.INTERVAL] == [
        2,
        2,
    ]
    if is_box and body.op == NodeKind.OVER and body.args[2] == domain:
        inner = Node(NodeKind.INTEGRAL, (*body.args[:2], *domain.args[0].args))
        return Node(NodeKind.INTEGRAL, (inner, variable, *domain.args[1].args))
    return integral


def _expand_tuple_domain(total: Node) -> Node:
    """Return a sum over `(x, y) \\in D` as a sum over an index of D, with x and y as families."""
    inner, first, _ = total.args
    if inner.op != NodeKind.OVER or not is_relation(inner.args[2], "\\in"):
        return total
    members, domain = inner.args[2].args
    if members.args != (first, inner.args[1]) or domain.op != NodeKind.NAME:
        return total
    index = make_fresh_name(make_name("\\nu"), total)
    families = {name: make_name(name.text, *name.args, Node(NodeKind.UPPER, (index,))) for name in members.args}
    return Node(NodeKind.OVER, (substitute_names(inner.args[0], families), index, domain), total.text)


def _expand_derivative_by_value(derivative: Node) -> Node:
    """In a derivative by f(x), that value is the variable."""
    body, value = derivative.args
    variable = make_fresh_name(make_name("\\xi"), derivative)
    inner = transform_tree(body, lambda part: variable if part == value else part)
    is_rebound = any(not value.free_names.isdisjoint(part.bound_variables) for part in body.subtrees)
    if inner == body or is_rebound or value.args[0] in inner.subtrees:
        return derivative
    return Node(NodeKind.AT, (Node(NodeKind.DERIVATIVE, (inner, variable)), variable, value))


def _orient_event(event: Node) -> Node:
    return (
        make_relation(REVERSED_RELATIONS[event.text], *event.args[::-1]) if is_relation(event, ">", "\\geq") else event
    )


def _are_coordinates(arguments: Sequence[Node]) -> bool:
    """Return whether `arguments` read like `x, y` or `x_1, x_2`."""
    texts = "".join(argument.text for argument in arguments if argument.op == NodeKind.NAME)
    is_numbered = all(each.args and each.args[0].op == NodeKind.NUMBER for each in arguments) and len(set(texts)) == 1
    return len(set(arguments)) == len(texts) > 1 and (texts in ("xy", "xyz") or is_numbered)


def _has_arrays(node: Node) -> bool:
    return NodeKind.TRANSPOSE not in node.ops and any(map(is_bold, node.free_names))


def _is_bessel_order(order: Node) -> bool:
    magnitude = negate_node(order) if order.op == NodeKind.NEG else order
    is_half_integer = magnitude.op == NodeKind.DIV and magnitude.args[1] == TWO
    return is_half_integer or any(name.text == "\\nu" for name in order.free_names)
