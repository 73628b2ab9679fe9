"""What the use of a symbol shows: that it is an index, is random, or lies in the domain of a function."""

from collections.abc import Iterable, Iterator, Sequence

from checker.notes.binding.declarations import Predication
from checker.notes.binding.distributions import find_signature
from checker.notes.binding.nodes import MOMENTS, is_bold, is_call, is_identity, is_relation, iterate_factors
from checker.notes.prose.records import Predicate
from checker.notes.syntax.tree import (
    INFINITY,
    MINUS_ONE,
    NONE,
    ONE,
    Node,
    NodeKind,
    get_letter,
    is_capital,
    negate_node,
)

_POSITIVE_ARGUMENTS = ("log", "sqrt", "gamma", "beta", "digamma", "multigamma", "multidigamma", "lowergamma")
_COUNT_ARGUMENTS = ("binomial", "factorial", "factorial2", "multinomial")
_COUNT = (Predicate.INTEGER, Predicate.NONNEGATIVE)
_DOMAINS = {"count": _COUNT, "size": (Predicate.INTEGER, Predicate.POSITIVE), "unit": (Predicate.UNIT,), "real": ()}
_INDEX_LETTERS = frozenset(("i", "j", "k", "l", "m", "n", "t", "\\ell"))
RANDOM_LETTERS = frozenset(("x", "y", "z", "X", "Y", "Z", "\\varepsilon", "\\epsilon"))
_PROBABILITY_LETTERS = ("p", "q", "\\theta", "\\pi", "\\phi", "\\mu")
_COVARIANCE_LETTERS = ("\\Sigma", "\\Lambda", "\\Omega", "\\Psi", "S", "V", "C", "K")
_PRODUCT_OPS = frozenset(("name", "mul", "pow", "number", "neg", "div", "kron"))


def iterate_index_predications(parts: Sequence[Node]) -> Iterator[Predication]:
    """Yield the indices among `parts`, the subtrees of a section: summed subscripts, and letters such as t in x_t."""
    subscripted: dict[Node, set[str]] = {}
    for part in parts:
        for argument in part.args if part.op == NodeKind.NAME else ():
            for index in argument.free_names:
                subscripted.setdefault(index, set()).update((part.text, *["shifted"] * (argument.op == NodeKind.ADD)))
    for part in parts:
        is_bounded = part.op in (NodeKind.SUM, NodeKind.PRODUCT)
        is_counted = is_bounded or part.op == NodeKind.OVER and part.text != "integral"
        if is_counted and part.args[1] in subscripted and get_letter(part.args[1]) not in ("x", "y", "z"):
            yield Predication(part.args[1], Predicate.INDEX, part.args[2:] if is_bounded else ())
    bounds = {name for part in parts if part.op in (NodeKind.SUM, NodeKind.RUN) for name in part.args[3].free_names}
    for index, heads in subscripted.items():
        is_size = index in bounds and index.text != "t" or index.text in "nm" and "shifted" not in heads
        if index.text in _INDEX_LETTERS and not index.args and len(heads) > 1 and not is_size:
            yield Predication(index, Predicate.INDEX)


def iterate_random_predications(parts: Iterable[Node]) -> Iterator[Predication]:
    """Yield each name that is a whole operand of a moment, or is drawn in the subscript of one."""
    for moment in (part for part in parts if part.op in MOMENTS):
        for body in moment.args[:-1]:
            is_spread = moment.op != NodeKind.EXPECT
            if body.op == NodeKind.NAME and (is_spread or is_capital(body) or get_letter(body) in RANDOM_LETTERS):
                yield Predication(body, Predicate.RANDOM)


def iterate_dependence_predications(parts: Sequence[Node]) -> Iterator[Predication]:
    """Yield each name that is differentiated by itself, as y is in dy/dx, and so depends on the variable."""
    for left, right in (part.args for part in parts if is_relation(part, "=")):  # y = y(x)
        if right.op == NodeKind.APPLY and right.args[0] == left and all(arg.op == NodeKind.NAME for arg in right.args):
            yield Predication(left, Predicate.DEPENDENT, right.args[1:])
    for derivative in (part for part in parts if part.op == NodeKind.DERIVATIVE):
        body, variable = derivative.args
        while body.op == NodeKind.DERIVATIVE:
            body = body.args[0]
        if body.op == variable.op == NodeKind.NAME and body.text != variable.text:
            yield Predication(body, Predicate.DEPENDENT, (variable,))


def iterate_domain_predications(parts: Sequence[Node]) -> Iterator[Predication]:
    """Yield the signs under which each of `parts` is defined: a formula is about the values that make sense in it."""
    positives: set[Node] = set()
    complements: list[Node] = []  # each p of a 1 - p that must be positive
    for part in parts:
        for node, predicates in _iterate_requirements(part):
            if predicates != (Predicate.POSITIVE,):
                yield from (
                    Predication(node, each) for each in predicates if node.op in (NodeKind.NAME, NodeKind.APPLY)
                )
                continue
            for factor in _iterate_positive_factors(node):
                if factor.op in (NodeKind.NAME, NodeKind.APPLY) and factor not in positives:
                    positives.add(factor)
                    yield Predication(factor, Predicate.POSITIVE)
                elif factor.op == NodeKind.ADD and factor.args[0] == ONE and len(factor.args) == 2:
                    complements += factor.args[1].args if factor.args[1].op == NodeKind.NEG else ()
                elif matrix := _find_determinant_matrix(factor):
                    yield Predication(matrix, Predicate.POSITIVE_DEFINITE)
    for node in complements:
        if node in positives or node.op == NodeKind.NAME and get_letter(node) in _PROBABILITY_LETTERS:
            yield Predication(node, Predicate.UNIT)


def _iterate_requirements(part: Node) -> Iterator[tuple[Node, tuple[Predicate, ...]]]:
    positive = (Predicate.POSITIVE,)
    if is_call(part, *_POSITIVE_ARGUMENTS):
        yield from ((argument, positive) for argument in part.args)
    elif is_call(part, *_COUNT_ARGUMENTS):
        yield from ((each.args[0] if each.op == NodeKind.RUN else each, _COUNT) for each in part.args)
    elif part.op == NodeKind.POW and not _is_number(part.args[1]):
        yield part.args[0], positive
    elif part.op in (NodeKind.SUM, NodeKind.PRODUCT):
        yield part.args[3], _DOMAINS["size"] if part.args[2] == ONE else _COUNT
        yield from ((name, (Predicate.INTEGER,)) for end in part.args[2:] for name in end.free_names)
    elif part.op == NodeKind.INTEGRAL and part.args[3] == INFINITY:  # it converges only for a positive rate
        for exponent in (inner.args[0] for inner in part.args[0].subtrees if is_call(inner, "exp")):
            factors = list(iterate_factors(exponent.args[0])) if exponent.op == NodeKind.NEG else []
            yield from ((rate, positive) for rate in factors if rate != part.args[1] and rate.op == NodeKind.NAME)
    elif signature := find_signature(part):
        arguments = (NONE, *part.args) if part.op == NodeKind.LAW else part.args
        for argument, slot in zip(arguments, signature, strict=True):
            yield argument, _DOMAINS.get(slot.domain, positive)


def _is_number(node: Node) -> bool:
    return NodeKind.NUMBER in (node.op, negate_node(node).op)


def _iterate_positive_factors(node: Node) -> Iterator[Node]:
    if node.op in (NodeKind.MUL, NodeKind.DIV, NodeKind.KRON):
        for factor in node.args if NodeKind.TRANSPOSE not in node.ops else ():
            yield from _iterate_positive_factors(factor)
    elif node.op == NodeKind.POW and (node.args[1] == MINUS_ONE or not _is_number(node.args[1])):
        yield from _iterate_positive_factors(node.args[0])
    elif not is_identity(node):
        yield node


def _find_determinant_matrix(node: Node) -> Node | None:
    """Return the one matrix of a determinant such as `|c A^{-1}|`."""
    if not (node.op == NodeKind.ABS or is_call(node, "det")) or not node.args[0].ops <= _PRODUCT_OPS:
        return None
    matrices = [name for name in node.args[0].free_names if is_capital(name)]
    is_covariance = all(get_letter(name) in _COVARIANCE_LETTERS for name in matrices)
    return matrices[0] if len(matrices) == 1 and is_covariance else None


def has_matrix_notation(parts: Iterable[Node]) -> bool:
    return any(
        part.op in (NodeKind.TRANSPOSE, NodeKind.MATRIX, NodeKind.KRON, NodeKind.NORM)
        or part.op == NodeKind.ENTRY
        and len(part.args) == 3
        or is_call(part, "trace", "det")
        or part.op == NodeKind.NAME
        and is_bold(part)
        for part in parts
    )
