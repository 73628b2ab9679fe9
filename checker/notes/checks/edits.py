"""Small edits of a side's syntax tree: the inverses of the typos that authors make."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from checker.notes.binding.nodes import MOMENTS, is_call
from checker.notes.codes import StepCode
from checker.notes.search.rules import APPLICATIONS
from checker.notes.syntax.tree import (
    MINUS_ONE,
    ONE,
    TWO,
    ZERO,
    Node,
    NodeKind,
    get_letter,
    make_call,
    make_difference,
    make_number,
    make_product,
    make_sum,
    negate_node,
    transform_tree,
)

type Path = tuple[int, ...]

_MIN_SHARED_NODE_COUNT = 8  # a subtree this large that the other side also has is not edited inside
_MAX_NEARBY_PARTS = 12
_OTHER_FUNCTIONS = {"sin": "cos", "cos": "sin", "log": "exp", "exp": "log", "gamma": "factorial", "factorial": "gamma"}
_GAMMA_FUNCTIONS = ("gamma", "digamma", "factorial")
_COMPOUND_OPS = (NodeKind.ADD, NodeKind.MUL, NodeKind.NEG, NodeKind.DIV)
_LEAVES = (NodeKind.NAME, NodeKind.NUMBER, NodeKind.CONSTANT)


class EditKind(Enum):
    REPLACE = auto()
    REPLACE_ALL = auto()  # each occurrence in the side
    FLIP_SIGN = auto()
    REMOVE = auto()  # a term of a sum or a factor of a product


class Edit(NamedTuple):
    code: StepCode
    path: Path
    old: Node
    new: Node  # ZERO or ONE for REMOVE
    kind: EditKind = EditKind.REPLACE


class Position(NamedTuple):
    path: Path
    node: Node
    parent: Node | None
    is_term: bool  # of a sum; or a whole side, numerator, argument or exponent that is no sum

    def make_edit(self, code: StepCode, new: Node, kind: EditKind = EditKind.REPLACE) -> Edit:
        return Edit(code, self.path, self.node, new, kind)


def get_subtree(tree: Node, path: Path) -> Node:
    return get_subtree(tree.args[path[0]], path[1:]) if path else tree


def apply_edit(tree: Node, edit: Edit, depth: int = 0) -> Node:
    if edit.kind == EditKind.REPLACE_ALL:
        return transform_tree(tree, lambda node: edit.new if node == edit.old else node)
    if depth == len(edit.path):
        return edit.new
    index = edit.path[depth]
    if edit.kind == EditKind.REMOVE and depth + 1 == len(edit.path):
        operands = (*tree.args[:index], *tree.args[index + 1 :])
        return make_sum(operands) if tree.op == NodeKind.ADD else make_product(operands)
    return _replace_argument(tree, index, apply_edit(tree.args[index], edit, depth + 1))


def _get_value_indices(node: Node) -> Sequence[int]:
    """Return the indices of the arguments of `node` that are values."""
    if node.op in (NodeKind.NAME, NodeKind.PROB):
        return ()
    if node.op in MOMENTS or node.op in (NodeKind.NORM, NodeKind.EXTREMUM, NodeKind.DERIVATIVE):
        return range(len(node.args) - 1)
    skipped = range(1, 1 + len(node.bound_variables)) if node.op not in APPLICATIONS else (0,)
    return [index for index, arg in enumerate(node.args) if index not in skipped and arg.op != NodeKind.NONE]


def iterate_positions(tree: Node, shared: frozenset[Node] = frozenset()) -> Iterator[Position]:
    """Yield the positions of the values in `tree`, breadth first, but none inside a large subtree in `shared`."""
    positions = [Position((), tree, None, tree.op != NodeKind.ADD)]
    for position in positions:
        yield position
        node = position.node
        if node in shared and node.node_count >= _MIN_SHARED_NODE_COUNT and position.path and node.op != NodeKind.NEG:
            continue
        for index in _get_value_indices(node):
            is_operand = (
                node.op in (NodeKind.MUL, NodeKind.DOT, NodeKind.NEG, NodeKind.TRANSPOSE)
                or not index
                and (node.op in (NodeKind.POW, NodeKind.DIV) or bool(node.bound_variables))
            )
            is_term = node.op == NodeKind.ADD or not is_operand and node.args[index].op != NodeKind.ADD
            positions.append(Position((*position.path, index), node.args[index], node, is_term))


def _is_exponent(position: Position) -> bool:
    return position.parent is not None and position.parent.op == NodeKind.POW and position.path[-1] == 1


def _is_limit(position: Position) -> bool:
    return position.parent is not None and bool(position.parent.bound_variables) and position.path[-1] > 1


def _is_count(position: Position) -> bool:
    """Return whether `position` is the upper limit of a sum or a product, which an edit could make empty."""
    is_sum = position.parent is not None and position.parent.op in (NodeKind.SUM, NodeKind.PRODUCT)
    return is_sum and position.path[-1] == 3


def _is_factor(position: Position) -> bool:
    return position.parent is not None and position.parent.op in (NodeKind.MUL, NodeKind.DOT)


def _scale_term(factor: Node, term: Node) -> Node:
    if term.op == NodeKind.NEG:
        return negate_node(_scale_term(factor, term.args[0]))
    return make_product((factor, *(term.args if term.op == NodeKind.MUL else (term,))))


def _generate_coefficient_edits(position: Position) -> Iterator[Edit]:
    node = position.node
    is_exponent, is_limit = _is_exponent(position), _is_limit(position)
    if (position.is_term or not position.path) and node != ZERO and not _is_count(position):
        yield position.make_edit(StepCode.SIGN_ERROR, negate_node(node), EditKind.FLIP_SIGN)
    code = StepCode.WRONG_EXPONENT if is_exponent else StepCode.WRONG_INDEX if is_limit else StepCode.WRONG_NUMBER
    if node.op == NodeKind.NUMBER and node.text.isdigit():
        value = int(node.text)
        for other in dict.fromkeys((value - 1, value + 1, 2 * value, value // 2 if value % 2 == 0 else value)):
            is_removal = other == 1 and (is_exponent or _is_factor(position))
            is_empty = is_limit and position.parent is not None and make_number(other) in position.parent.args[2:]
            if other != value and other >= 0 and not (is_removal or is_empty) and (other or is_limit):
                yield position.make_edit(code, make_number(other))
        if _is_factor(position):
            yield position.make_edit(StepCode.WRONG_FACTOR, ONE, EditKind.REMOVE)
    elif (is_exponent or is_limit) and node.free_names:
        yield from (position.make_edit(code, new) for new in (make_sum((node, ONE)), make_difference(node, ONE)))
    elif position.is_term and not is_limit:
        for factor in (TWO, Node(NodeKind.DIV, (ONE, TWO))):
            yield position.make_edit(StepCode.WRONG_FACTOR, _scale_term(factor, node))
    if position.parent is not None and position.parent.op == NodeKind.ADD and not node.free_names:
        yield position.make_edit(code, ZERO, EditKind.REMOVE)
    is_gamma_argument = position.parent is not None and is_call(position.parent, *_GAMMA_FUNCTIONS) and node.free_names
    if is_gamma_argument or node.op == NodeKind.NAME and node.text in ("n", "N") and not (is_exponent or is_limit):
        yield from (position.make_edit(code, new) for new in (make_sum((node, ONE)), make_difference(node, ONE)))
    if _is_factor(position) and node.op == NodeKind.DIV and not node.free_names:
        yield position.make_edit(StepCode.WRONG_FACTOR, ONE, EditKind.REMOVE)
    if node.op == NodeKind.DIV and not node.args[1].free_names and node.args[0].free_names:
        yield position.make_edit(StepCode.WRONG_FACTOR, node.args[0])


def _generate_operator_edits(position: Position, has_arrays: bool) -> Iterator[Edit]:
    node, parent = position.node, position.parent
    is_decorated = parent is not None and parent.op in (NodeKind.POW, NodeKind.TRANSPOSE) and not position.path[-1]
    is_in_fraction = parent is not None and parent.op == NodeKind.DIV
    is_operand = node.free_names and not (_is_exponent(position) or _is_limit(position))
    if node.op in (NodeKind.POW, NodeKind.TRANSPOSE):
        code = StepCode.WRONG_EXPONENT if node.op == NodeKind.POW else StepCode.WRONG_TRANSPOSE
        yield position.make_edit(code, node.args[0])
    elif is_operand and not is_decorated and (node.op not in _COMPOUND_OPS or _is_factor(position) or is_in_fraction):
        for exponent in (TWO, MINUS_ONE):
            yield position.make_edit(StepCode.WRONG_EXPONENT, Node(NodeKind.POW, (node, exponent)))
        if has_arrays:
            yield position.make_edit(StepCode.WRONG_TRANSPOSE, Node(NodeKind.TRANSPOSE, (node,)))
    if node.op == NodeKind.DIV and node.args[0] != node.args[1]:
        yield position.make_edit(StepCode.WRONG_OPERATOR, node.with_args(node.args[::-1]))
    if node.op == NodeKind.ADD and len(node.args) == 2 and NodeKind.NEG not in (arg.op for arg in node.args):
        yield position.make_edit(StepCode.WRONG_OPERATOR, make_product(node.args))
    if node.op == NodeKind.MUL and len(node.args) == 2:
        yield position.make_edit(StepCode.WRONG_OPERATOR, make_sum(node.args))
    if node.op == NodeKind.MUL and has_arrays:
        for index in range(len(node.args) - 1):
            before, (first, second, *after) = node.args[:index], node.args[index:]
            if first.free_names and second.free_names and first != second:
                yield position.make_edit(StepCode.WRONG_ORDER, make_product((*before, second, first, *after)))
    if node.op in (NodeKind.SUM, NodeKind.PRODUCT):
        other_op = NodeKind.SUM if node.op == NodeKind.PRODUCT else NodeKind.PRODUCT
        yield position.make_edit(StepCode.WRONG_OPERATOR, Node(other_op, node.args))
    if node.op == NodeKind.CALL and len(node.args) == 1:
        yield position.make_edit(StepCode.WRONG_FUNCTION, node.args[0])
        if node.text in _OTHER_FUNCTIONS:
            yield position.make_edit(StepCode.WRONG_FUNCTION, make_call(_OTHER_FUNCTIONS[node.text], *node.args))


def _get_scope_index(node: Node) -> int | None:
    """Return the index of the argument that the operator, function, sign or leading factors of `node` apply to."""
    if node.op == NodeKind.MUL:
        return len(node.args) - 1
    is_prefix = node.op in (NodeKind.SUM, NodeKind.PRODUCT, NodeKind.NEG, NodeKind.DIV)
    return 0 if is_prefix or node.op == NodeKind.CALL and len(node.args) == 1 else None


def _replace_argument(node: Node, index: int, argument: Node) -> Node:
    return node.with_args((*node.args[:index], argument, *node.args[index + 1 :]))


def _generate_bracket_edits(position: Position) -> Iterator[Edit]:
    """Yield the edits that move the first or the last term out of a bracket, or the next term into one."""
    node = position.node
    if (index := _get_scope_index(node)) is not None and node.args[index].op == NodeKind.ADD:
        first, *middle, last = node.args[index].args
        narrowed = [make_sum((_replace_argument(node, index, make_sum((first, *middle))), last))]
        if not middle and last.op == NodeKind.NEG:
            narrowed.append(make_difference(first, _replace_argument(node, index, last.args[0])))
        else:
            narrowed.append(make_sum((first, _replace_argument(node, index, make_sum((*middle, last))))))
        if position.is_term:
            yield from (position.make_edit(StepCode.WRONG_BRACKETS, new) for new in narrowed)
    if node.op == NodeKind.ADD and (index := _get_scope_index(term := node.args[-2])) is not None:
        widened = _replace_argument(term, index, make_sum((term.args[index], node.args[-1])))
        yield position.make_edit(StepCode.WRONG_BRACKETS, make_sum((*node.args[:-2], widened)))


def _generate_function_edits(position: Position, functions: Sequence[str]) -> Iterator[Edit]:
    """Yield the edits that apply one of `functions`, which the step has elsewhere, to a whole factor or term."""
    node = position.node
    is_whole = position.is_term or _is_factor(position) or position.parent and position.parent.op != NodeKind.POW
    if is_whole and node.op not in (NodeKind.NEG, NodeKind.NUMBER) and not _is_limit(position):
        yield from (position.make_edit(StepCode.WRONG_FUNCTION, make_call(function, node)) for function in functions)


def _generate_name_edits(position: Position, names: Sequence[Node], indices: Sequence[Node]) -> Iterator[Edit]:
    node = position.node
    if node.op in APPLICATIONS or node.op == NodeKind.DERIVATIVE:
        index = int(node.op == NodeKind.DERIVATIVE)
        position = Position((*position.path, index), node := node.args[index], position.node, False)
    if node.op != NodeKind.NAME:
        return
    for number, subscript in enumerate(node.args):
        shifted = (make_sum((subscript, ONE)), make_difference(subscript, ONE)) if subscript in indices else ()
        for new in (*indices, *shifted) if subscript.op != NodeKind.UPPER else ():
            if new != subscript and (new.free_names or not subscript.free_names):
                yield Edit(StepCode.WRONG_INDEX, (*position.path, number), subscript, new)
    if len(node.args) == 1 and node.args[0].op != NodeKind.UPPER:
        power = Node(NodeKind.POW, (node.with_args(()), node.args[0]))
        if power.args[0] in names:
            yield position.make_edit(StepCode.WRONG_EXPONENT, power)
    for name in names if node.args else ():
        if len(name.args) == len(node.args) and name.args != node.args and name.text != node.text:
            yield position.make_edit(StepCode.WRONG_SYMBOL, name.with_args(node.args))
    for name in sorted(names, key=lambda name: get_letter(name) != get_letter(node)):
        if name != node and not (_is_count(position) and len(name.args) > len(node.args)):
            yield position.make_edit(StepCode.WRONG_INDEX if name.text == node.text else StepCode.WRONG_SYMBOL, name)


def _generate_event_edits(position: Position, events: Sequence[Node]) -> Iterator[Edit]:
    """Yield the edits that reverse a conditioning bar or change one event. No condition is added or removed."""
    if position.node.op != NodeKind.PROB:
        return
    head, subjects, conditions = position.node.args
    for old in (*subjects.args, *conditions.args):
        for new in events:
            is_present = new in (*subjects.args, *conditions.args)
            if new != old and (not is_present or old in subjects.args and new in conditions.args):
                swap = {old: new, new: old}
                lists = (sorted((swap.get(e, e) for e in part.args), key=repr) for part in (subjects, conditions))
                probability = Node(NodeKind.PROB, (head, *(Node(NodeKind.LIST, tuple(items)) for items in lists)))
                yield position.make_edit(StepCode.WRONG_CONDITIONING, probability)


def _generate_term_edits(position: Position, factors: Sequence[Node], terms: Sequence[Node]) -> Iterator[Edit]:
    node, parent = position.node, position.parent
    if parent is not None and parent.op == NodeKind.ADD and node.free_names:
        yield position.make_edit(StepCode.EXTRA_TERM, ZERO, EditKind.REMOVE)
    if _is_factor(position) and node.free_names:
        yield position.make_edit(StepCode.EXTRA_TERM, ONE, EditKind.REMOVE)
    if node.op == NodeKind.DIV and node.args[1].free_names or node.op in (NodeKind.SUM, NodeKind.PRODUCT):
        yield position.make_edit(StepCode.EXTRA_TERM, node.args[0])
    if _is_exponent(position) or _is_limit(position):
        return
    for factor in factors if position.is_term and node != ZERO else ():
        yield position.make_edit(StepCode.MISSING_TERM, _scale_term(factor, node))
        if node.op != NodeKind.NEG:
            yield position.make_edit(StepCode.MISSING_TERM, Node(NodeKind.DIV, (node, factor)))
    if position.is_term and parent is not None and parent.op in (NodeKind.CALL, NodeKind.DIV) and node.free_names:
        yield position.make_edit(StepCode.MISSING_TERM, make_sum((ONE, node)))
    for term in terms if node.op == NodeKind.ADD or not position.path else ():
        summands = node.args if node.op == NodeKind.ADD else (node,)
        if term not in summands:
            yield position.make_edit(StepCode.MISSING_TERM, make_sum((*summands, term)))


def _rank_edit(edit: Edit) -> int:
    """Return 0 for a sign, 1 for an edit that does not enlarge the tree, 2 for a square, and 3 for any other."""
    if edit.kind == EditKind.FLIP_SIGN:
        return 0
    if edit.new.node_count <= edit.old.node_count:
        return 1
    return 2 if edit.code == StepCode.WRONG_TRANSPOSE or edit.new.args[-1] == TWO and edit.new.op == NodeKind.POW else 3


class EditGenerator:
    """Generates the edits of `side`, with replacements from `context`: the other side, and what was substituted."""

    def __init__(self, side: Node, context: Sequence[Node], has_arrays: bool, compared: Node) -> None:
        """`compared` is the other side after substitution."""
        self.side, self.has_arrays = side, has_arrays
        self.positions = list(iterate_positions(side, frozenset((*context[0].subtrees, *compared.subtrees))))
        self.context_positions = [position for tree in context for position in iterate_positions(tree)]
        self.parts = list(dict.fromkeys(part for tree in (*context, side) for part in tree.subtrees))
        all_positions = (*self.context_positions, *iterate_positions(side))
        self.names = list(dict.fromkeys(each.node for each in all_positions if each.node.op == NodeKind.NAME))

    def generate_local_edits(self) -> Iterator[Edit]:
        """Yield the edits of signs, numbers and operators, which change no name."""
        edits = [edit for position in self.positions for edit in _generate_coefficient_edits(position)]
        edits += (edit for position in self.positions for edit in _generate_operator_edits(position, self.has_arrays))
        yield from sorted(edits, key=_rank_edit)
        for position in self.positions:
            yield from _generate_bracket_edits(position)
        functions = [name for name in ("log", "sqrt", "exp") if any(part.text == name for part in self.parts)]
        for position in self.positions:
            yield from _generate_function_edits(position, functions)

    def generate_name_edits(self) -> Iterator[Edit]:
        subscripts = (arg for part in self.parts if part.op == NodeKind.NAME for arg in part.args)
        bound = (variable for part in self.parts for variable in part.bound_variables)
        indices = [index for index in dict.fromkeys((*subscripts, *bound)) if index.op != NodeKind.UPPER]
        heads = list(dict.fromkeys(part.args[0] for part in self.parts if part.op in APPLICATIONS))
        probabilities = (part for part in self.parts if part.op == NodeKind.PROB)
        events = list(dict.fromkeys(event for part in probabilities for items in part.args[1:] for event in items.args))
        for position in self.positions:
            yield from _generate_event_edits(position, events)
            yield from _generate_name_edits(
                position, heads if position.node.op in APPLICATIONS else self.names, indices
            )

    def generate_repeated_edits(self) -> Iterator[Edit]:
        """Yield the edits of a typo that was copied to each occurrence of a small subtree."""
        counts = Counter(position.node for position in iterate_positions(self.side))
        first_positions = {position.node: position for position in reversed(self.positions)}
        for node, position in reversed(first_positions.items()):
            if counts[node] < 2 or node.node_count > 12:
                continue
            if node.op == NodeKind.NAME:
                replacements = [(StepCode.WRONG_SYMBOL, name) for name in self.names if name != node]
            elif node.op == NodeKind.ADD:
                replacements = [(StepCode.SIGN_ERROR, make_sum((*node.args[:-1], negate_node(node.args[-1]))))]
            elif node.op in (NodeKind.POW, NodeKind.TRANSPOSE):
                code = StepCode.WRONG_EXPONENT if node.op == NodeKind.POW else StepCode.WRONG_TRANSPOSE
                replacements = [(code, node.args[0])]
            else:
                continue
            yield from (position.make_edit(code, new, EditKind.REPLACE_ALL) for code, new in replacements)

    def generate_term_edits(self) -> Iterator[Edit]:
        """Yield the edits that remove a part, insert a part of the context, or replace a part by a similar one."""
        own_parts = frozenset(self.side.subtrees)
        factors = (each.node for each in self.context_positions if _is_factor(each) or each.node.op == NodeKind.NAME)
        small_factors = [node for node in dict.fromkeys(factors) if node.free_names and node.symbol_count < 8]
        small_factors.sort(key=lambda node: node in own_parts)
        terms = (each.node for each in self.context_positions if each.parent and each.parent.op == NodeKind.ADD)
        new_terms = [node for node in dict.fromkeys(terms) if node not in own_parts][:_MAX_NEARBY_PARTS]
        new_parts = dict.fromkeys(each.node for each in self.context_positions if each.node not in own_parts)
        context_parts = {position.node for position in self.context_positions}
        for position in self.positions:
            node = position.node
            is_small = 3 * node.symbol_count <= self.side.symbol_count and node not in context_parts
            for part in new_parts if is_small and node.op != NodeKind.NUMBER else ():
                is_leaf_pair = node.op in _LEAVES and part.op in _LEAVES
                if not is_leaf_pair and abs(part.node_count - node.node_count) < 3 and _share_letters(part, node):
                    yield position.make_edit(StepCode.WRONG_SYMBOL, part)
        for position in self.positions:
            yield from _generate_term_edits(position, small_factors[: _MAX_NEARBY_PARTS // 2], new_terms)


def _share_letters(first: Node, second: Node) -> bool:
    first_letters, second_letters = (set(map(get_letter, tree.free_names)) for tree in (first, second))
    return len(first_letters ^ second_letters) <= min(1, len(first_letters & second_letters) - 1)
