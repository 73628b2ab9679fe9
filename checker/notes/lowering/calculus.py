"""Antiderivatives, and relations between differentials as relations between derivatives."""

from collections.abc import Sequence

from checker.notes.binding.nodes import is_bold
from checker.notes.lowering.context import LoweringContext
from checker.notes.lowering.definitions import DefinitionUnfolder
from checker.notes.lowering.names import format_node
from checker.notes.lowering.records import GuessCode, LoweringCode, LoweringError
from checker.notes.prose.records import Predicate
from checker.notes.syntax.tree import (
    NONE,
    ZERO,
    Node,
    NodeKind,
    get_letter,
    is_capital,
    iterate_summands,
    make_name,
    make_product,
    make_sum,
    transform_tree,
)

_UPRIGHT_D, _ITALIC_D = make_name("\\mathrm{d}"), make_name("d")
_FUNCTION_LETTERS = ("f", "g", "h")
_BROWNIAN_LETTERS = ("W", "B")


def find_antiderivative_variable(left: Node, right: Node) -> Node | None:
    """Return the variable of an integral without limits, if that variable is also free in the relation."""
    free_names = left.free_names | right.free_names
    integrals = (part for side in (left, right) for part in side.subtrees if is_indefinite_integral(part))
    return next((each.args[1] for each in integrals if each.args[1] in free_names and "prob" not in each.ops), None)


def is_indefinite_integral(node: Node) -> bool:
    return node.op == NodeKind.OVER and node.text == "integral" and node.args[2] == NONE


def omits_argument(sides: Sequence[Node]) -> bool:
    """Return whether `sides` differentiate functions without their argument, as in `(fg)' = f'g + fg'`."""
    relation = Node(NodeKind.LIST, tuple(sides))
    letters = {name.text.rstrip("'") for name in relation.free_names}
    is_bare = relation.ops.isdisjoint((NodeKind.APPLY, NodeKind.OPAQUE, NodeKind.DERIVATIVE, NodeKind.COMPOSE))
    return NodeKind.PRIME in relation.ops and is_bare and "f" in letters and letters <= {*_FUNCTION_LETTERS, *"abc"}


def apply_functions(node: Node) -> Node:
    """Give each of f, g and h in `node`, with or without primes, the argument x."""
    if node.op != NodeKind.NAME:
        return node.with_args(map(apply_functions, node.args))
    is_function = node.text.rstrip("'") in _FUNCTION_LETTERS
    return Node(NodeKind.APPLY, (node, make_name("x"))) if is_function else node


class DifferentialExpander:
    """Writes each `du` in terms of the differentials of the independent variables."""

    def __init__(self, context: LoweringContext, unfolder: DefinitionUnfolder, sides: Sequence[Node]) -> None:
        self.context, self.unfolder = context, unfolder
        summands = [term for side in sides for term in iterate_summands(side) if term != ZERO]
        has_italic = bool(summands) and all(_find_operands(term, _ITALIC_D) for term in summands) and len(summands) > 1
        self.sign = _ITALIC_D if has_italic and not _has_plain_d(sides) else _UPRIGHT_D
        operands = [operand for side in sides for operand in _find_operands(side, self.sign)]
        names = sorted({name for operand in operands for name in _get_variables(operand)}, key=repr)
        if any(is_bold(name) or is_capital(name) and context.symbols.has_matrices for name in names):
            raise LoweringError(LoweringCode.DIFFERENTIAL, "the differential of a vector or a matrix is not supported")
        self.variables = list(names)
        for name in names:
            if any(other != name and self._depends_on(name, other) for other in self.variables):
                self.variables.remove(name)
        if operands:
            description = f"the independent variables are {', '.join(map(format_node, self.variables))}"
            is_stochastic = any(get_letter(name) in _BROWNIAN_LETTERS for name in names)  # Ito's rules may apply
            can_refute = len(self.variables) == 1 and not is_stochastic
            context.record_guess(GuessCode.STANDARD_NOTATION, description, can_refute=can_refute)

    def _depends_on(self, node: Node, variable: Node) -> bool:
        stated = (
            each
            for name in node.free_names
            for each in self.context.symbols.find_assumptions(name, Predicate.DEPENDENT)
        )
        is_stated = any(each.polarity and variable in each.arguments for each in stated)
        return is_stated or self.unfolder.depends_on(node, variable)

    def expand_differentials(self, formula: Node) -> Node:
        return transform_tree(formula, self._expand_node) if self.variables else formula

    def _expand_node(self, node: Node) -> Node:
        if node.op == NodeKind.APPLY and node.args[0] == self.sign and len(node.args) == 2:
            return self._build_differential(node.args[1])
        if node.op != NodeKind.MUL or self.sign not in node.args[:-1]:
            return node
        index = node.args.index(self.sign)
        factors = (*node.args[:index], self._build_differential(node.args[index + 1]), *node.args[index + 2 :])
        return self._expand_node(make_product(factors))

    def _build_differential(self, operand: Node) -> Node:
        terms = []
        for variable in (each for each in self.variables if self._depends_on(operand, each)):
            increment = make_name(f"\\mathrm{{d{format_node(variable)}}}")
            derivative = Node(NodeKind.DERIVATIVE, (operand, variable))
            terms.append(increment if operand == variable else make_product((derivative, increment)))
        return make_sum(terms)


def _find_operands(node: Node, sign: Node) -> list[Node]:
    operands = []
    for part in node.subtrees:
        if part.op == NodeKind.MUL:
            operands += [second for first, second in zip(part.args, part.args[1:], strict=False) if first == sign]
        elif part.op == NodeKind.APPLY and part.args[0] == sign and len(part.args) == 2:
            operands.append(part.args[1])
    return [operand for operand in operands if operand.free_names]


def _get_variables(operand: Node) -> set[Node]:
    heads = {part.args[0] for part in operand.subtrees if part.op == NodeKind.APPLY}
    return {operand} if operand.op == NodeKind.NAME else {*operand.free_names} - heads


def _has_plain_d(sides: Sequence[Node]) -> bool:
    """Return whether an italic d stands anywhere but before another factor, and so is a number."""
    parts = (part for side in sides for part in side.subtrees if _ITALIC_D in part.args)
    return any(part.op not in (NodeKind.MUL, NodeKind.APPLY) or part.args[-1] == _ITALIC_D for part in parts)
