"""Relations that a sentence states in words: orthogonality, independence, moments and distributions."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from checker.notes.prose.declarations import MENTION_GROUP, Declaration
from checker.notes.prose.records import Predicate
from checker.notes.prose.sentences import MENTION, Mention, Modality, get_modality
from checker.notes.syntax.tree import (
    NONE,
    ONE,
    TWO,
    ZERO,
    Node,
    NodeKind,
    get_letter,
    is_capital,
    make_product,
    make_relation,
    negate_node,
)


class ProseEquation(NamedTuple):
    formula: Node
    modality: Modality
    mention_index: int


class _Predication(NamedTuple):
    symbol: Node
    predicate: Predicate
    arguments: tuple[Node, ...] = ()
    polarity: bool = True


type _Nodes = Sequence[Node]
type _Builder = Callable[[_Nodes, _Nodes, _Nodes], Iterator[Node | _Predication]]

_MAX_GROUP_SIZE = 6
_VARIABLE_LETTERS = ("X", "Y", "Z", "x", "y", "z", "\\epsilon", "\\varepsilon")
_NEGATION = re.compile(r"\b(not|never|neither|nor|no longer|non)\b|n't")
_PATTERNS: list[tuple[re.Pattern[str], _Builder]] = []


def _register_patterns(*templates: str) -> Callable[[_Builder], _Builder]:
    """In a template, `<a>`, `<b>` and `<c>` are groups of mentions after an optional noun, and `…` a few words."""

    def register_builder(builder: _Builder) -> _Builder:
        for template in templates:
            pattern = template.replace("BE", "(?:is|are|be|being)").replace("…", r"(?:[a-z.,'-]+ ){0,5}?")
            pattern = re.sub(r"(?<=. )<([bc])>", r"(?:(?:the|a) (?:[a-z-]+ ){1,2})?<\1>", pattern)
            pattern = re.sub(r"<([abc])>", rf"(?P<\1>{MENTION_GROUP.replace('\\', '\\\\')})", pattern)
            _PATTERNS.append((re.compile(pattern), builder))
        return builder

    return register_builder


def iterate_relations(sentence: str, mentions: Sequence[Mention]) -> Iterator[Declaration | ProseEquation]:
    for pattern, builder in _PATTERNS if "⟦" in sentence else ():
        for match in pattern.finditer(sentence):
            prefix = sentence[: match.start()]
            if _NEGATION.search(match[0]) and builder is not _state_non_dependence or prefix.endswith(" of "):
                continue
            groups = [[int(index) for index in MENTION.findall(match.groupdict().get(name) or "")] for name in "abc"]
            first, second, third = (
                [_get_member(subject) for index in group for subject in mentions[index].subjects][:_MAX_GROUP_SIZE]
                for group in groups
            )
            modality, index = get_modality(prefix), groups[0][0]
            for result in builder(first, second, third):
                if isinstance(result, Node):
                    yield ProseEquation(result, modality, index)
                elif result.symbol.op in (NodeKind.NAME, NodeKind.APPLY):
                    yield Declaration(result.symbol, result.predicate, modality, index, *result[2:])


def _get_member(subject: Node) -> Node:
    return subject.args[0] if subject.op == NodeKind.RUN else subject


def _make_transpose(node: Node) -> Node:
    return Node(NodeKind.TRANSPOSE, (node,))


def _make_moment(kind: NodeKind, *variables: Node) -> Node:
    return Node(kind, (*variables, NONE))


def _get_pairs(first: _Nodes, second: _Nodes) -> list[tuple[Node, Node]]:
    return list(product(first, second)) if second else list(combinations(first, 2))


@_register_patterns("<a> BE …(?:orthogonal|perpendicular)(?: to <b>|(?! to| matri))", "orthogonal vectors <a>")
def _state_orthogonality(first: _Nodes, second: _Nodes, _: _Nodes) -> Iterator[Node]:
    for left, right in _get_pairs(first, second):
        if second or not (is_capital(left) or is_capital(right)):
            yield make_relation("=", make_product((_make_transpose(left), right)), ZERO)
            yield make_relation("=", make_product((_make_transpose(right), left)), ZERO)


_GIVEN = r"(?:,? (?:given|conditional on|conditioned on) <c>)?"
_UNQUALIFIED = "(?<!linearly )(?<!pairwise )(?<!conditionally )"


@_register_patterns(
    r"<a> BE conditionally independent(?: (?:of|from) <b>)?,? (?:given|conditional on|conditioned on) <c>",
    rf"<a> (?:(?:has|have) …and )?BE …{_UNQUALIFIED}(?:independent|i\.?i\.?d\b)(?: (?:of|from) <b>|(?! of| from))"
    rf"{_GIVEN}(?!,? (?:given|condition))",
    rf"(?:{_UNQUALIFIED}independent …(?=random|samples|draws)|i\.?i\.?d\.? )"
    "…(?:variables|vectors|samples|observations|draws) <a>",
    "<a> depends on <b> only (?:through|via) <c>",
)
def _state_independence(first: _Nodes, second: _Nodes, conditions: _Nodes) -> Iterator[_Predication]:
    pairs = _get_pairs(first, second) or [(member, member) for member in first if member.args]
    yield from (_Predication(member, Predicate.RANDOM) for member in first if member.args and not second)
    yield from (
        _Predication(each, Predicate.RANDOM)
        for pair in pairs
        for each in pair
        if not conditions and get_letter(each) in _VARIABLE_LETTERS
    )
    for left, right in pairs:
        yield _Predication(left, Predicate.INDEPENDENT, (right, *conditions))
        yield _Predication(right, Predicate.INDEPENDENT, (left, *conditions))


@_register_patterns(
    "<a> BE …uncorrelated(?: with <b>|(?! with))",
    "uncorrelated …variables <a>",
)
def _state_zero_covariance(first: _Nodes, second: _Nodes, _: _Nodes) -> Iterator[Node]:
    for pair in _get_pairs(first, second):
        yield make_relation("=", _make_moment(NodeKind.COVARIANCE, *pair), ZERO)


@_register_patterns("<a> (?:BE …(?:that|which) )?depends? on <b>(?! only)", "<a> BE …functions? of <b>")
def _state_dependence(subjects: _Nodes, variables: _Nodes, _: _Nodes) -> Iterator[_Predication]:
    if all(variable.op == NodeKind.NAME for variable in variables):
        yield from (_Predication(subject, Predicate.DEPENDENT, tuple(variables)) for subject in subjects)


@_register_patterns("<a> do(?:es)?(?: not|n't) depend on <b>")
def _state_non_dependence(subjects: _Nodes, variables: _Nodes, _: _Nodes) -> Iterator[_Predication]:
    yield from (_Predication(subject, Predicate.DEPENDENT, tuple(variables), False) for subject in subjects)


@_register_patterns("<a> BE pairwise independent", "pairwise independent …variables <a>")
def _state_pairwise_independence(members: _Nodes, *_: _Nodes) -> Iterator[Node | _Predication]:
    """Lowering takes independent pairs as mutually independent, so more than two variables are only uncorrelated."""
    yield from (_state_independence if len(members) == 2 else _state_zero_covariance)(members, (), ())


_HAS = "<a> (?:BE …)?(?:has|have|with) "
_MEAN = "(?:mean|expectation|expected value)"


@_register_patterns(
    rf"{_HAS}{_MEAN} <b>", rf"<b> (?:BE|denotes?) the {_MEAN} of <a>", rf"{_HAS}(?:zero.mean|mean zero)"
)
def _state_mean(subjects: _Nodes, values: _Nodes, _: _Nodes) -> Iterator[Node]:
    for subject, value in zip(subjects, values or [ZERO] * len(subjects), strict=False):
        yield make_relation("=", _make_moment(NodeKind.EXPECT, subject), value)


_AFTER_MEAN = rf"(?:(?:{_MEAN} ⟦\d+⟧|zero.mean|mean zero) and )?"


@_register_patterns(
    rf"{_HAS}{_AFTER_MEAN}variance <b>", "<b> (?:BE|denotes?) the variance of <a>", rf"{_HAS}{_AFTER_MEAN}unit variance"
)
def _state_variance(subjects: _Nodes, values: _Nodes, _: _Nodes) -> Iterator[Node]:
    for subject, value in zip(subjects, values or [ONE] * len(subjects), strict=False):
        yield make_relation("=", _make_moment(NodeKind.VARIANCE, subject), value)


_NORMAL = "(?:normal|gaussian)(?:ly)? "


@_register_patterns(
    rf"<a> (?:BE|follows?) …{_NORMAL}…with mean <b> and (?:variance|covariance(?: matrix)?) <c>",
    "<a> (?:BE|follows?) (?:an? )?standard (?:normal|gaussian)(?! (?:density|cdf|pdf|cumul|distribution f))",
)
def _state_normality(subjects: _Nodes, means: _Nodes, variances: _Nodes) -> Iterator[_Predication]:
    law = Node(NodeKind.LAW, (*means[:1], *variances[:1]) or (ZERO, ONE), "Normal")
    yield from (_Predication(subject, Predicate.DISTRIBUTED, (law,)) for subject in subjects)


@_register_patterns(rf"<a> (?:BE|follows?) …{_NORMAL}…with mean <b> and standard deviation <c>")
def _state_normality_by_deviation(subjects: _Nodes, means: _Nodes, deviations: _Nodes) -> Iterator[Node | _Predication]:
    if means and deviations:
        yield from _state_normality(subjects, means, [Node(NodeKind.POW, (deviations[0], TWO))])


@_register_patterns("<a> BE …unit vectors?", "unit vectors? <a>", f"{_HAS}unit (?:norm|length)")
def _state_unit_length(subjects: _Nodes, *_: _Nodes) -> Iterator[Node]:
    yield from (make_relation("=", make_product((_make_transpose(each), each)), ONE) for each in subjects)


@_register_patterns("<a> BE …(?:idempotent|projection matri)", "(?:idempotent|projection) matri(?:x|ces) <a>")
def _state_idempotence(subjects: _Nodes, *_: _Nodes) -> Iterator[Node]:
    for subject in subjects:
        yield make_relation("=", make_product((subject, subject)), subject)
        yield make_relation("=", Node(NodeKind.POW, (subject, TWO)), subject)


@_register_patterns("<a> BE …(?:skew|anti).?symmetric", "(?:skew|anti).?symmetric matri(?:x|ces) <a>")
def _state_skew_symmetry(subjects: _Nodes, *_: _Nodes) -> Iterator[Node]:
    yield from (make_relation("=", _make_transpose(subject), negate_node(subject)) for subject in subjects)


@_register_patterns(r"<a> commutes?(?: with <b>|(?! with))\b")
def _state_commutation(first: _Nodes, second: _Nodes, _: _Nodes) -> Iterator[Node]:
    yield from (make_relation("=", make_product(pair[::-1]), make_product(pair)) for pair in _get_pairs(first, second))


@_register_patterns("<a> BE …eigenvector of <b> (?:with|for) …eigenvalue <c>")
def _state_eigenpair(vectors: _Nodes, matrices: _Nodes, values: _Nodes) -> Iterator[Node]:
    for vector, matrix, value in zip(vectors, matrices, values, strict=False):
        yield make_relation("=", make_product((matrix, vector)), make_product((value, vector)))


@_register_patterns("<a> (?:(?:that|which) )?(?:sum|add)s?(?: up)? to (?:one|1|unity)")
def _state_unit_sum(subjects: _Nodes, *_: _Nodes) -> Iterator[Node]:
    if len(subjects) > 1:
        yield make_relation("=", Node(NodeKind.ADD, tuple(subjects)), ONE)
    elif subjects and subjects[0].op == NodeKind.NAME and subjects[0].args:
        yield make_relation("=", Node(NodeKind.OVER, (subjects[0], subjects[0].args[-1], NONE), "sum"), ONE)


@_register_patterns(f"{_HAS}orthonormal columns", "the columns of <a> are orthonormal")
def _state_orthonormal_columns(subjects: _Nodes, *_: _Nodes) -> Iterator[_Predication]:
    yield from (_Predication(subject, Predicate.ORTHONORMAL) for subject in subjects)


@_register_patterns("<a> …(?:of|have|has|take|takes) (?:either|any|arbitrary) sign")
def _state_any_sign(subjects: _Nodes, *_: _Nodes) -> Iterator[_Predication]:
    yield from (_Predication(subject, Predicate.REAL) for subject in subjects)
