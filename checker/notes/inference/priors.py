"""How unlikely each kind is for a symbol, from its declaration, its typeface and its use elsewhere."""

from math import inf

from checker.notes.binding.nodes import get_head, is_bold, is_filled, is_identity
from checker.notes.binding.symbols import Origin, SymbolTable
from checker.notes.inference.kinds import COLUMN, MATRIX, SCALAR, Kind, get_kind
from checker.notes.prose.records import Predicate
from checker.notes.syntax.tree import ONE, Node, NodeKind, get_letter, is_capital, is_word, make_name

type Costs = tuple[float, float, float, float]  # by Kind

_DECLARED: dict[Kind, Costs] = {
    SCALAR: (0, inf, inf, inf),
    COLUMN: (inf, 0, 3, inf),  # "a vector" may be a row
    Kind.ROW: (inf, inf, 0, inf),
    MATRIX: (inf, inf, inf, 0),
}
_USED: dict[Kind, Costs] = {
    SCALAR: (0, 3, 4, 3),
    COLUMN: (2.5, 0, 2, 3),
    Kind.ROW: (2.5, 1.5, 0, 3),
    MATRIX: (2.5, 3, 3.5, 0),
}
_LOWER_CASE: Costs = (0, 1, 2.5, 3)
_USUAL_SCALAR: Costs = (0, 2.2, 3.5, 5)
_SCALAR_LETTERS = frozenset(("n", "t", "k", "\\lambda", "\\sigma", "\\eta", "\\tau"))
_CAPITAL: Costs = (0, 1.5, 2.5, 1)
_CAPITAL_AMONG_MATRICES: Costs = (0.4, 1.2, 2, 0)
_USUAL_MATRIX: Costs = (2, 4, 4, 0)
_BOLD_LOWER_CASE: Costs = (5, 0, 1.5, 4)
_BOLD_CAPITAL: Costs = (5, 1.5, 3, 0)
_INDEX: Costs = (0, inf, inf, inf)
_SCALAR_CAPITALS = frozenset(("N", "T", "L", "J", "Z", "\\Delta", "\\Gamma"))
_MATRIX_PREDICATES = (
    Predicate.SYMMETRIC,
    Predicate.POSITIVE_DEFINITE,
    Predicate.POSITIVE_SEMIDEFINITE,
    Predicate.ORTHOGONAL,
    Predicate.ORTHONORMAL,
    Predicate.DIAGONAL,
    Predicate.SQUARE,
    Predicate.UPPER_TRIANGULAR,
    Predicate.LOWER_TRIANGULAR,
)
_KIND_PREDICATES = {Predicate.SCALAR: SCALAR, Predicate.VECTOR: COLUMN, Predicate.MATRIX: MATRIX}


def find_stated_kind(atom: Node, symbols: SymbolTable) -> tuple[Kind, Origin] | None:
    """Return the kind that the assumptions of the highest origin give `atom`."""
    stated: list[tuple[Origin, int, Kind]] = []
    for predicate, assumption in symbols.get_assumptions(atom).items():
        if not assumption.polarity:
            continue
        if predicate == Predicate.SHAPE:
            stated.append((assumption.origin, 2, get_kind(*(size == ONE for size in assumption.arguments))))
        elif predicate in _KIND_PREDICATES:
            stated.append((assumption.origin, 1, _KIND_PREDICATES[predicate]))
        elif predicate in _MATRIX_PREDICATES and assumption.origin > Origin.USAGE and is_capital(get_head(atom)):
            stated.append((assumption.origin, 0, MATRIX))
    return (max(stated)[2], max(stated)[0]) if stated else None


def get_prior_costs(atom: Node, symbols: SymbolTable, has_matrices: bool) -> Costs:
    if atom in symbols.indices or atom.op == NodeKind.PROB:
        return _INDEX
    if is_filled(atom):
        return (6, 4, 4, 0) if len(atom.args) > 1 or any(arg.op == NodeKind.MUL for arg in atom.args) else (6, 0, 2, 2)
    if stated := find_stated_kind(atom, symbols):
        kind, origin = stated
        if origin > Origin.USAGE and (atom.op == NodeKind.NAME or origin > Origin.PROSE):
            has_shape = symbols.has_predicate(atom, Predicate.SHAPE) and origin == Origin.DIRECTIVE
            return (inf, 0, inf, inf) if has_shape and kind == COLUMN else _DECLARED[kind]
        return _USED[kind]
    head = get_head(atom)
    if is_identity(atom):
        return (3, inf, inf, 0) if has_matrices or is_bold(atom) else (0, 2, 3, 1)
    if atom.op == NodeKind.NAME and _is_entry(atom, symbols):
        return (
            (0.5, 1, 2, 1)
            if is_bold(atom) and is_capital(atom)
            else (0.5, 0, 1.5, 4)
            if is_bold(atom)
            else _USED[SCALAR]
        )
    if is_bold(head):
        is_random = atom.op == NodeKind.NAME and symbols.is_random(atom)
        return _BOLD_LOWER_CASE if not is_capital(head) else (5, 0, 2, 0.5) if is_random else _BOLD_CAPITAL
    if not is_capital(head) or is_word(head):
        return (0, 0.5, 2, 1) if is_word(head) else _USUAL_SCALAR if atom.text in _SCALAR_LETTERS else _LOWER_CASE
    if atom.op != NodeKind.NAME or "\\mathcal" in head.text or symbols.is_random(atom):
        return _CAPITAL
    if symbols.mentions_matrices or has_matrices and get_letter(head) in ("\\Sigma", "\\Lambda"):
        return _USUAL_MATRIX if len(atom.args) < 2 or not symbols.has_index(atom) else _CAPITAL
    is_scalar = get_letter(head) in _SCALAR_CAPITALS or len(atom.args) > 1 and symbols.has_index(atom)
    return _CAPITAL_AMONG_MATRICES if has_matrices and not is_scalar else _CAPITAL


def _is_entry(name: Node, symbols: SymbolTable) -> bool:
    """Return whether `name` has as many subscripts as the vector or matrix of its letter has dimensions."""
    if not name.args or any(arg.op == NodeKind.UPPER for arg in name.args):
        return False
    if not all(arg.op == NodeKind.NUMBER and arg.text != "0" or symbols.has_index(arg) for arg in name.args):
        return False
    stated = find_stated_kind(make_name(name.text), symbols)
    if stated is None:
        return is_bold(name) and len(name.args) == 1 + is_capital(name)
    return (stated[0], len(name.args)) in ((COLUMN, 1), (Kind.ROW, 1), (MATRIX, 2))
