"""Small edits of a formula as written. They model typos, and so serve as both mutants and repairs."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from checker.ir.build import ONE, TWO, ZERO, number
from checker.ir.errors import ClaimError, UnsupportedError
from checker.ir.operators import Op
from checker.ir.relations import REVERSED_INEQUALITIES
from checker.ir.terms import Term, make_term
from checker.ir.traversal import replace_args, walk_terms

Change = tuple[str, Term]  # a description with {} for the subterm, and the new subterm
Path = tuple[int, ...]


@dataclass(frozen=True)
class Edit:
    kind: str  # a key of RULES
    term: Term  # the whole formula afterwards
    part: Term  # the part that was changed, as it was
    action: str

    @property
    def description(self) -> str:
        return self.action.replace("{}", f"`{self.part}`")


def _replace_argument(node: Term, position: int, *parts: Term) -> Term:
    """Return `node` with its argument at `position` replaced by any number of `parts`."""
    args = (*node.args[:position], *parts, *node.args[position + 1 :])
    return args[0] if len(args) == 1 and node.op in (Op.ADD, Op.MUL) else replace_args(node, args)


def _negate_term(node: Term) -> Term:
    return node.args[0] if node.op == Op.NEG else number(-node.value) if node.op == Op.NUMBER else -node


def _shift_term(node: Term, offset: int) -> Term:
    return number(node.value + offset) if node.op == Op.NUMBER else node + 1 if offset > 0 else node - 1


def _mutate_signs(node: Term, is_root: bool) -> Iterator[Change]:
    if (
        node.op == Op.NEG
        or (node.op == Op.NUMBER and node.value < 0)
        or (is_root and _is_value(node) and node is not ZERO)
    ):
        yield "flip the sign of {}", _negate_term(node)
    if node.op == Op.ADD:
        for position, summand in enumerate(node.args):
            yield (
                f"flip the sign of term {position + 1} of {{}}",
                _replace_argument(node, position, _negate_term(summand)),
            )
    if node.op == Op.POW:
        yield "flip the sign of the exponent of {}", _replace_argument(node, 1, _negate_term(node.args[1]))
    if node.op == Op.CALL and node.function == "exp":
        yield "flip the sign of the exponent of {}", _replace_argument(node, 0, _negate_term(node.args[0]))
    if node.op in REVERSED_INEQUALITIES:
        yield "reverse {}", make_term(REVERSED_INEQUALITIES[node.op], node.args)


def _mutate_factors(node: Term, is_root: bool) -> Iterator[Change]:
    if is_root and _is_value(node) and node is not ZERO:
        yield "double {}", TWO * node
        yield "halve {}", node / TWO
    for position, part in enumerate(node.args if node.op in (Op.ADD, Op.MUL, Op.DIV) else ()):
        if node.op == Op.ADD:
            negative = part.op == Op.NEG
            magnitude = part.args[0] if negative else part
            for verb, scaled in (("double", TWO * magnitude), ("halve", magnitude / TWO)):
                yield (
                    f"{verb} term {position + 1} of {{}}",
                    _replace_argument(node, position, -scaled if negative else scaled),
                )
        elif node.op == Op.MUL:
            yield f"drop factor {position + 1} of {{}}", _replace_argument(node, position)
        elif position == 1:
            yield "drop the denominator of {}", node.args[0]
            yield "multiply by the denominator of {}", node.args[0] * part


def _mutate_exponents(node: Term, is_root: bool) -> Iterator[Change]:
    if node.op == Op.POW:
        base, exponent = node.args
        for verb, offset in (("lower", -1), ("raise", 1)):
            shifted = _shift_term(exponent, offset)
            yield f"{verb} the exponent of {{}} by 1", base if shifted is ONE else base**shifted
    elif node.op == Op.INVERSE or (node.op == Op.CALL and node.function == "sqrt"):
        yield f"drop the {'inverse' if node.op == Op.INVERSE else 'root'} of {{}}", node.args[0]
    elif node.op in (Op.MUL, Op.DIV):
        for position, part in enumerate(node.args):
            if _is_square(part) and part.op not in (Op.INVERSE, Op.IDENTITY):
                yield f"invert factor {position + 1} of {{}}", _replace_argument(node, position, part.I)
            elif part.shape is None and part.op in _SQUARED:
                yield f"square part {position + 1} of {{}}", _replace_argument(node, position, part**TWO)
    elif is_root and node.shape is None and _is_value(node) and node.op != Op.NUMBER:
        yield "square {}", node**TWO
        yield "invert {}", ONE / node


def _mutate_transposes(node: Term, is_root: bool) -> Iterator[Change]:
    if node.op == Op.TRANSPOSE:
        yield "drop the transpose of {}", node.args[0]
    for position, part in enumerate(node.args if node.op in (Op.MUL, Op.ADD) else ()):
        if _is_square(part) and part.op not in (Op.TRANSPOSE, Op.IDENTITY) and not _is_symmetric(part):
            yield f"transpose part {position + 1} of {{}}", _replace_argument(node, position, part.T)
    if is_root and _is_square(node) and node.op == Op.SYMBOL and not _is_symmetric(node):
        yield "transpose {}", node.T


def _mutate_order(node: Term, is_root: bool) -> Iterator[Change]:
    args = list(node.args)
    if node.op == Op.MUL:  # scalars commute, so only matrices are worth swapping
        matrices = [position for position, part in enumerate(args) if part.shape is not None]
        for first, second in zip(matrices, matrices[1:], strict=False):
            swapped = _replace_argument(_replace_argument(node, first, args[second]), second, args[first])
            yield f"swap factors {first + 1} and {second + 1} of {{}}", swapped
    elif node.op in (Op.DIV, Op.KRON):
        yield "swap the two parts of {}", replace_args(node, args[::-1])
    elif node.op == Op.INTEGRAL and args[1].shape is None:
        yield "swap the limits of {}", replace_args(node, (*args[:2], args[3], args[2]))
    elif node.op in (Op.MEMBER, Op.ENTRY, Op.APPLY) and len(args) > 2 and (node.op != Op.ENTRY or _is_square(args[0])):
        yield "swap the last two indices of {}", replace_args(node, (*args[:-2], args[-1], args[-2]))


def _drop_summands(node: Term, is_root: bool) -> Iterator[Change]:
    for position in range(len(node.args) if node.op == Op.ADD else 0):
        yield f"drop term {position + 1} of {{}}", _replace_argument(node, position)


def _mutate_by_one(node: Term, is_root: bool) -> Iterator[Change]:
    if node.op == Op.NUMBER and node.value.denominator == 1 or node.op == Op.SYMBOL and _is_count(node):
        yield "add 1 to {}", _shift_term(node, 1)
        yield "take 1 from {}", _shift_term(node, -1)
    elif node.op == Op.NUMBER:
        yield "double {}", number(2 * node.value)
    elif node.op == Op.ROUNDED:
        yield "add 10% to {}", node * number(Fraction(11, 10))
    elif node.op in (Op.SUM, Op.PRODUCT):
        yield "start {} one later", _replace_argument(node, 2, _shift_term(node.args[2], 1))
        if node.args[3].op != Op.CONSTANT:
            yield "end {} one earlier", _replace_argument(node, 3, _shift_term(node.args[3], -1))
    elif node.op == Op.CALL and node.function in ("gamma", "factorial", "loggamma"):
        yield "add 1 to the argument of {}", _replace_argument(node, 0, _shift_term(node.args[0], 1))
        yield "take 1 from the argument of {}", _replace_argument(node, 0, _shift_term(node.args[0], -1))
    elif is_root and _is_value(node) and node.shape is None:
        yield "add 1 to {}", node + 1


RULES: dict[str, Callable[[Term, bool], Iterator[Change]]] = {
    "sign": _mutate_signs,
    "factor": _mutate_factors,
    "exponent": _mutate_exponents,
    "transpose": _mutate_transposes,
    "order": _mutate_order,
    "term": _drop_summands,
    "off by one": _mutate_by_one,
}
_SQUARED = (Op.SYMBOL, Op.MEMBER, Op.ENTRY, Op.ADD, Op.NOTATION, Op.APPLY)
_NO_VALUE = frozenset(
    {
        *REVERSED_INEQUALITIES,
        Op.EQ,
        Op.NE,
        Op.AND,
        Op.OR,
        Op.NOT,
        Op.FACT,
        Op.FORALL,
        Op.APPROX,
        Op.IMPLIES,
        Op.IFF,
        Op.RULE,
    }
)

# The arguments that hold a quantity, where not all do: the others are bound variables, sizes or names.
_EDITABLE = {
    **dict.fromkeys(
        (Op.SUM, Op.PRODUCT, Op.LARGEST, Op.SMALLEST, Op.FORALL, Op.LIMIT, Op.DERIVATIVE, Op.RULE), slice(1)
    ),
    **dict.fromkeys((Op.INTEGRAL, Op.EXPECT, Op.AT, Op.TABULATE, Op.ENTRY, Op.SLICE, Op.POW), slice(1)),
    **dict.fromkeys((Op.IDENTITY, Op.ZEROS, Op.ONES, Op.VARIABLES, Op.MEMBER, Op.ERRATUM, Op.BAR), slice(0)),
    Op.APPLY: slice(1, None),
}


def _is_value(node: Term) -> bool:
    return (node if node.expansion is None else node.expansion).op not in _NO_VALUE


def _is_square(node: Term) -> bool:
    return node.shape is not None and node.shape[0] is node.shape[1]


def _is_symmetric(node: Term) -> bool:
    if node.op in (Op.INVERSE, Op.MEMBER):
        return _is_symmetric(node.args[0])
    facts = ("symmetric", "positive_definite", "positive_semidefinite", "diagonal")
    return node.op == Op.SYMBOL and not set(facts).isdisjoint(node.declaration.facts)


def _is_count(symbol: Term) -> bool:
    declaration = symbol.declaration
    return "integer" in declaration.facts and not (
        declaration.bounds or declaration.axes or declaration.shape or declaration.arity
    )


def _get_editable_positions(node: Term) -> list[int]:
    if node.op == Op.NOTATION:  # an argument that the template does not show cannot be misprinted
        visible_positions = {int(a or b) - 1 for a, b in re.findall(r"#(?:(\d)|[{(](\d+)[})])", node.notation.latex)}
        return sorted(visible_positions.intersection(range(len(node.args))))
    if node.op == Op.POW and node.args[1].op != Op.NUMBER:
        return [0, 1]
    return list(range(len(node.args))[_EDITABLE.get(node.op, slice(None))])


def _swap_indices(node: Term, indices: list[Term]) -> Iterator[Change]:
    """Yield `node` with one of its indices replaced by another of `indices` that has the same range."""
    for position, index in enumerate(node.args if node.op in (Op.MEMBER, Op.ENTRY) else ()):
        if position and index in indices:
            for other in indices:
                if other is not index and other.declaration.bounds == index.declaration.bounds:
                    yield (
                        f"write {other.declaration.name} for {index.declaration.name} in {{}}",
                        _replace_argument(node, position, other),
                    )


def _replace_at_path(node: Term, path: Path, part: Term) -> Term:
    return _replace_argument(node, path[0], _replace_at_path(node.args[path[0]], path[1:], part)) if path else part


def _insert_factors(node: Term, is_root: bool, scalars: list[Term]) -> Iterator[Change]:
    """Yield `node` with one of `scalars` as an extra factor of a term, as in an omitted chain rule."""
    for scalar in scalars:
        if is_root and _is_value(node) and node is not ZERO:
            yield f"multiply {{}} by {scalar.declaration.name}", node * scalar
        for position, part in enumerate(node.args if node.op == Op.ADD else ()):
            scaled = -(part.args[0] * scalar) if part.op == Op.NEG else part * scalar
            yield (
                f"multiply term {position + 1} of {{}} by {scalar.declaration.name}",
                _replace_argument(node, position, scaled),
            )


def _walk_editable_subterms(formula: Term) -> Iterator[tuple[Path, Term]]:
    pending: deque[tuple[Path, Term]] = deque([((), formula)])
    while pending:
        path, node = pending.popleft()
        pending.extend(((*path, position), node.args[position]) for position in _get_editable_positions(node))
        yield path, node


def _generate_changes(formula: Term) -> Iterator[tuple[str, Path, Term, Change]]:
    scalar_symbols = [
        s
        for s in walk_terms(formula)
        if s.op == Op.SYMBOL and not (s.shape or s.declaration.axes or s.declaration.arity)
    ]
    indices = [
        symbol for symbol in scalar_symbols if symbol.declaration.bounds and "integer" in symbol.declaration.facts
    ]
    scalars = [symbol for symbol in scalar_symbols if symbol in formula.free_symbols and symbol not in indices]
    for path, node in _walk_editable_subterms(formula):
        for kind, rule in RULES.items():
            yield from ((kind, path, node, change) for change in rule(node, not path))
        yield from (("order", path, node, change) for change in _swap_indices(node, indices))
    for path, node in _walk_editable_subterms(formula):  # these are many, so they come last
        yield from (("factor", path, node, change) for change in _insert_factors(node, not path, scalars))


def generate_edits(formula: Term) -> Iterator[Edit]:
    """Yield each distinct edit that leaves `formula` well-formed and of the same shape, outermost subterms first.

    An edit need not change the value of `formula`: a product of matrices may commute.
    """
    seen = {formula}
    for kind, path, node, (action, part) in _generate_changes(formula):
        try:
            edited = _replace_at_path(formula, path, part)
        except ClaimError, UnsupportedError:  # a notation refuses the new argument
            continue
        is_well_formed = edited.error_message is None and (
            edited.shape == formula.shape or formula.error_message is not None
        )
        if is_well_formed and edited not in seen and edited.free_symbols <= formula.free_symbols:
            seen.add(edited)
            yield Edit(kind, edited, node, action)
