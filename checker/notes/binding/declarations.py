"""The predicates that a relation states of a symbol, as `x \\in \\mathbb{R}^n` and `X \\sim N(0, 1)` do."""

from collections.abc import Iterator
from itertools import combinations, product
from typing import NamedTuple

from checker.notes.binding.distributions import find_signature
from checker.notes.binding.nodes import is_call, is_relation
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
    get_list_items,
    make_relation,
    negate_node,
)


class Predication(NamedTuple):
    symbol: Node
    predicate: Predicate
    arguments: tuple[Node, ...] = ()


_SIGNS = {
    ">": Predicate.POSITIVE,
    "\\geq": Predicate.NONNEGATIVE,
    "<": Predicate.NEGATIVE,
    "\\leq": Predicate.NONPOSITIVE,
    "\\neq": Predicate.NONZERO,
    "\\succ": Predicate.POSITIVE_DEFINITE,
    "\\succeq": Predicate.POSITIVE_SEMIDEFINITE,
}
_NUMBER_SETS = {
    "R": (Predicate.REAL,),
    "Q": (Predicate.REAL,),
    "C": (Predicate.COMPLEX,),
    "Z": (Predicate.INTEGER, Predicate.REAL),
    "N": (Predicate.INTEGER, Predicate.NONNEGATIVE),
}
_SIZE_OPS = frozenset(("name", "number", "add", "mul", "neg"))
_LOWER_BOUNDS = {"(": ">", "[": "\\geq"}
_UPPER_BOUNDS = {")": "<", "]": "\\leq"}


def iterate_subjects(node: Node) -> Iterator[Node]:
    """Yield the names and function values that the left side `node` lists."""
    for item in get_list_items(node):
        subject = item.args[0] if item.op == NodeKind.RUN else item
        if subject.op in (NodeKind.NAME, NodeKind.APPLY):
            yield subject


def iterate_predications(relation: Node, label: str = "", has_times: bool = False) -> Iterator[Predication]:
    """`label` is that of the relation's chain, as in `P: X \\sim ...`. `has_times` marks R^{n \\times p}."""
    (left, right), sign = relation.args, relation.text
    if left == ZERO and sign in REVERSED_RELATIONS:
        left, right, sign = right, left, REVERSED_RELATIONS[sign]
    if sign == "\\sim":
        yield from _iterate_distribution_predications(left, right, label)
    elif sign == "\\perp":
        yield from _iterate_independences(left, right)
    elif sign in ("\\in", "=") and (bounds := find_index_range(right)):
        yield from (Predication(index, Predicate.INDEX, bounds) for index in iterate_subjects(left))
    elif sign == "\\in":
        for subject, (predicate, arguments) in product(
            iterate_subjects(left), _iterate_set_predicates(right, has_times)
        ):
            yield Predication(subject, predicate, arguments)
    elif sign in _SIGNS and (right == ZERO or right.text == "\\mathbf{0}"):
        is_variance = left.op == NodeKind.POW and left.args[1] == TWO and get_letter(left.args[0]) == "\\sigma"
        subjects = iterate_subjects(left.args[0] if is_variance else left)
        yield from (Predication(subject, _SIGNS[sign]) for subject in subjects)
    elif sign == "=" and right.op == NodeKind.PM and right.args == (ONE,):
        yield from (Predication(each, Predicate.ENUMERATED, (negate_node(ONE), ONE)) for each in iterate_subjects(left))


def find_index_range(values: Node) -> tuple[Node, Node] | None:
    """Return the bounds of `1, ..., n` or of `\\{1, ..., n\\}`."""
    run = values.args[0] if values.op == NodeKind.SET and len(values.args) == 1 else values
    return (run.args[2], run.args[3]) if run.op == NodeKind.RUN and run.args[0] == run.args[1] else None


def iterate_interval_bounds(relation: Node) -> Iterator[Node]:
    """Yield the inequalities that `x \\in [a, b]` stands for."""
    subjects, interval = relation.args
    if is_relation(relation, "\\in") and interval.op == NodeKind.INTERVAL and len(interval.args) == 2:
        signs = (_LOWER_BOUNDS.get(interval.text[:1]), _UPPER_BOUNDS.get(interval.text[-1:]))
        for subject, (bound, sign) in product(iterate_subjects(subjects), zip(interval.args, signs, strict=True)):
            if sign is not None and INFINITY not in bound.subtrees:
                yield make_relation(sign, subject, bound)


def _iterate_distribution_predications(left: Node, law: Node, label: str) -> Iterator[Predication]:
    variables = list(iterate_subjects(left))[: 1 if "|" in left.text else None]
    if is_call(law, "log") and law.args[0].op == NodeKind.LAW:  # ln N(m, s) names the log-normal distribution
        law = Node(NodeKind.LAW, law.args[0].args, "LogNormal")
    for variable in variables:
        yield Predication(variable, Predicate.RANDOM)
        if law.op == NodeKind.LAW and variable.op == NodeKind.NAME and find_signature(law):
            yield Predication(
                variable, Predicate.DISTRIBUTED, (law, Node(NodeKind.LABEL, (), label))[: 1 + bool(label)]
            )


def _iterate_independences(left: Node, right: Node) -> Iterator[Predication]:
    cut = right.text.find("|") + 1 if right.op == NodeKind.LIST else 0
    others, conditions = (right.args[:cut], right.args[cut:]) if cut else (get_list_items(right), ())
    for first, second in product(iterate_subjects(left), others):
        if second.op == NodeKind.NAME:
            yield Predication(first, Predicate.INDEPENDENT, (second, *conditions))
            yield Predication(second, Predicate.INDEPENDENT, (first, *conditions))


def iterate_mutual_independences(subjects: Node) -> Iterator[Predication]:
    """Yield the meaning of `check: independent X, Y`."""
    variables = list(iterate_subjects(subjects))
    for first, second in list(combinations(variables, 2)) or [(each, each) for each in variables]:
        yield from _iterate_independences(first, second)


def _iterate_set_predicates(values: Node, has_times: bool) -> Iterator[tuple[Predicate, tuple[Node, ...]]]:
    space, size = values.args if values.op == NodeKind.POW else (values, NONE)
    if space.op == NodeKind.NAME and space.args and space.args[-1].op == NodeKind.UPPER:
        size = space.args[-1].args[0] if space.args[-1].args[0].op != NodeKind.LABEL else NONE
    predicates = list(_iterate_entry_predicates(space))
    yield from predicates or [(Predicate.UNPARSED, ())]
    dimensions = size.args if size.op == NodeKind.MUL and has_times else (size, ONE)
    if size != NONE and len(dimensions) == 2 and size.ops <= _SIZE_OPS:
        is_symmetric = get_letter(space) == "S"
        yield Predicate.SHAPE, (dimensions[0], dimensions[0]) if is_symmetric else dimensions
    elif size == NONE and predicates:
        yield Predicate.SCALAR, ()


def _iterate_entry_predicates(space: Node) -> Iterator[tuple[Predicate, tuple[Node, ...]]]:
    marks = {part.text for arg in space.args for part in arg.subtrees}
    if space.op == NodeKind.NAME and space.text.startswith(("\\mathbb", "\\mathbf", "\\mathrm")):
        if get_letter(space) == "S":
            plus_count = sum(arg.text == "+" for arg in space.args)
            yield (
                (Predicate.SYMMETRIC, Predicate.POSITIVE_SEMIDEFINITE, Predicate.POSITIVE_DEFINITE)[plus_count % 3],
                (),
            )
        elif marks & {"+", ">", "\\geq"} and get_letter(space) in _NUMBER_SETS:
            has_zero = "\\geq" in marks or "0" in marks and ">" not in marks
            yield Predicate.NONNEGATIVE if has_zero else Predicate.POSITIVE, ()
            yield from [(Predicate.INTEGER, ())] * (get_letter(space) in "NZ")
        elif not marks & {"-", "<", "\\leq"}:
            yield from ((predicate, ()) for predicate in _NUMBER_SETS.get(get_letter(space), ()))
    elif space.op == NodeKind.SET and space.args and space.ops <= {"set", "number", "neg", "pm"}:
        values = {each for item in space.args for each in _expand_plus_minus(item)}
        yield (
            (Predicate.BINARY, ()) if values == {ZERO, ONE} else (Predicate.ENUMERATED, tuple(sorted(values, key=repr)))
        )
    elif space.op == NodeKind.INTERVAL and len(space.args) == 2:
        if space.args == (ZERO, ONE):
            yield Predicate.UNIT, ()
        elif space.args[0] == ZERO:
            yield _SIGNS[_LOWER_BOUNDS.get(space.text[:1], ">")], ()
        else:
            yield Predicate.REAL, ()


def _expand_plus_minus(node: Node) -> tuple[Node, ...]:
    return (node.args[0], negate_node(node.args[0])) if node.op == NodeKind.PM else (node,)
