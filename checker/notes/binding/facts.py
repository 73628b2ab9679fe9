"""The facts that a statement establishes."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

from checker.notes.binding.declarations import iterate_interval_bounds
from checker.notes.binding.nodes import INEQUALITIES, is_atom, is_call
from checker.notes.binding.records import Fact, FactKind, StepId
from checker.notes.binding.statements import Statement
from checker.notes.prose.records import Role
from checker.notes.syntax.annotations import Annotation, AnnotationKind
from checker.notes.syntax.chains import read_chains
from checker.notes.syntax.errors import ParseError
from checker.notes.syntax.expressions import TreeBuilder
from checker.notes.syntax.grammar import parse_side
from checker.notes.syntax.lexer import Span
from checker.notes.syntax.tree import ONE, ZERO, Node, NodeKind, get_list_items, is_word, strip_estimate_marks
from checker.notes.syntax.usage import SymbolUsage

_TRANSITIVE_SIGNS = (("=",), ("=", "\\propto"), ("=", "\\leq", "<"), ("=", "\\geq", ">"))
_FACT_SIGNS = ("=", "\\propto", *INEQUALITIES)
_VALUELESS_OPS = frozenset(("run", "dots", "list", "set", "law", "label", "none"))
_DEFINABLE_OPS = (NodeKind.NAME, NodeKind.APPLY, NodeKind.INVERSE, NodeKind.PROB)
_MAX_CHAIN_FACTS = 40


def get_subject(side: Node) -> Node:
    """Return what `side` is the transpose, the logarithm, the determinant or the estimate of."""
    is_wrapped = (side.op in (NodeKind.TRANSPOSE, NodeKind.ABS, NodeKind.POW) or is_call(side, "log")) and is_atom(side)
    return get_subject(side.args[0]) if is_wrapped else strip_estimate_marks(side)


def is_definable(side: Node) -> bool:
    """Return whether an equation may introduce `side`. A derivative or a moment is a claim about known things."""
    return get_subject(side).op in _DEFINABLE_OPS


def get_fact_kind(statement: Statement) -> FactKind:
    if statement.is_directive:
        return FactKind.DIRECTIVE
    if statement.display is None:
        return FactKind.INLINE
    return FactKind.CONDITION if statement.role == Role.CONDITION else FactKind.DISPLAY


def make_fact(formula: Node, statement: Statement, kind: FactKind, sign_index: int = 0) -> Fact:
    location, step_id = statement.get_location(sign_index), StepId(statement.index, sign_index)
    return Fact(formula.args[0], formula.text, formula.args[1], kind, statement.role, location, step_id, sign_index)


def iterate_chain_facts(statement: Statement) -> Iterator[Fact]:
    trees, signs, kind = statement.trees, statement.signs, get_fact_kind(statement)
    for relation in statement.iterate_relations():
        yield from (make_fact(bound, statement, kind) for bound in iterate_interval_bounds(relation))
    for start, end in _find_side_pairs(trees, signs):
        left, right = trees[start], trees[end]
        sign = min(signs[start:end], key=lambda sign: (sign == "=", sign not in "<>"))
        if left is None or right is None or sign not in _FACT_SIGNS:
            continue
        # "a, b > 0" is about each of them.
        items = [get_list_items(side) if sign in INEQUALITIES and not side.text else (side,) for side in (left, right)]
        for first, second in product(*items):
            is_update = sign == "=" and first.op == NodeKind.NAME and _is_update(first, second)
            if _VALUELESS_OPS.isdisjoint((first.op, second.op)) and not is_update:
                location, step_id = statement.get_location(end - 1), StepId(statement.index, end - 1)
                yield Fact(first, sign, second, kind, statement.role, location, step_id, start)


def _is_update(name: Node, value: Node) -> bool:
    """An update such as `w = w - g` does not say that g is zero."""
    return value.op == NodeKind.ADD and value.args[0] == name


def _find_side_pairs(trees: Sequence[Node | None], signs: Sequence[str]) -> list[tuple[int, int]]:
    """Return the pairs of sides that later steps may use: each name in a chain, and its first side, with the last."""
    is_named = [tree is not None and is_atom(tree) for tree in trees]
    starts = [start for start in range(len(signs)) if not start or is_named[start] or signs[start - 1] != "="]
    pairs = {(start, start + 1) for start in range(len(signs)) if not start or signs[start] != "="}
    for start in starts[:_MAX_CHAIN_FACTS]:
        for allowed in _TRANSITIVE_SIGNS:
            end = next((end for end in range(start, len(signs)) if signs[end] not in allowed), len(signs))
            pairs.update((start, last) for last in (end, end - is_named[end]) if last > start)
        pairs.add((0, start) if start and set(signs[:start]) == {"="} else (start, start + 1))
    return sorted(pairs)[:_MAX_CHAIN_FACTS]


def iterate_annotation_facts(statement: Statement, usage: SymbolUsage) -> Iterator[Fact]:
    """Yield what the braces and the cancellations of a chain say, as in `\\underbrace{x}_{=0}`."""
    for sign_index, annotations in statement.chain.annotations.items():
        for annotation in annotations:
            if annotation.kind in (AnnotationKind.BRACE, AnnotationKind.CANCEL) and annotation.target is not None:
                targets = (_find_subtree(tree, annotation.target) for tree in statement.trees if tree is not None)
                target, value = next(filter(None, targets), None), _parse_value(annotation, usage)
                if target is not None and value is not None and target.free_names:
                    formula = Node(NodeKind.RELATION, (value, target) if is_atom(value) else (target, value), "=")
                    yield make_fact(formula, statement, FactKind.CONDITION, sign_index)


def _find_subtree(node: Node, span: Span) -> Node | None:
    """Return the subtree, or the run of factors or terms, that lies within `span` and covers all of it there."""
    if node.span is None or node.span.end <= span.start or node.span.start >= span.end:
        return None
    if span.start <= node.span.start and node.span.end <= span.end:
        return node
    inner = [(arg, subtree) for arg in node.args if (subtree := _find_subtree(arg, span)) is not None]
    if len(inner) > 1 and node.op in (NodeKind.MUL, NodeKind.ADD) and all(arg is subtree for arg, subtree in inner):
        return Node(node.op, tuple(arg for arg, _ in inner))
    return inner[0][1] if len(inner) == 1 else None


def _parse_value(annotation: Annotation, usage: SymbolUsage) -> Node | None:
    with suppress(ParseError):
        chains = read_chains(annotation.tokens)
        if len(chains) == 1 and all(sign.text in ("=", ":=") for sign in chains[0].signs):
            value = TreeBuilder(usage).build_tree(parse_side(chains[0].sides[-1]))
            is_words = any(map(is_word, value.free_names)) and not chains[0].signs or NodeKind.LABEL in value.ops
            if not (is_words or value.op in _VALUELESS_OPS) and (chains[0].signs or _is_value(value)):
                return value
    return None


def _is_value(node: Node) -> bool:
    """Return whether `node` under a brace, with no sign before it, is the value and not a count or a size."""
    is_count = node.text in ("n", "N", "k", "m")
    return node in (ZERO, ONE) or node.op in (*_DEFINABLE_OPS, NodeKind.EXPECT, NodeKind.VARIANCE) and not is_count
