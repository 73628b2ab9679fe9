"""Where i is the imaginary unit, and which names are complex because they are defined with it."""

from collections.abc import Iterator, Sequence

from checker.notes.binding.declarations import Predication
from checker.notes.binding.nodes import is_call, is_relation
from checker.notes.binding.symbols import SymbolTable
from checker.notes.prose.records import Predicate
from checker.notes.syntax.tree import Node, NodeKind, get_letter, make_name

ITALIC_UNIT = make_name("i")
UPRIGHT_UNITS = (make_name("\\mathrm{i}"), make_name("\\imath"))
_REAL_VALUED_OPS = (NodeKind.ABS, NodeKind.NORM)


def has_free_unit(formula: Node) -> bool:
    """Return whether `formula` has an i that is free and is no subscript, argument or limit."""
    if ITALIC_UNIT not in formula.free_names:
        return False
    for part in formula.subtrees:
        is_indexed = part.op in (NodeKind.NAME, NodeKind.ENTRY, NodeKind.PROB)
        positions = part.args if is_indexed else part.args[1:] if part.op in (NodeKind.SUM, NodeKind.PRODUCT) else ()
        if any(ITALIC_UNIT in each.free_names for each in positions[part.op == NodeKind.ENTRY :]):
            return False
        if (
            part.op == NodeKind.APPLY
            and ITALIC_UNIT in part.args
            or part.op == NodeKind.POW
            and part.args[1] == ITALIC_UNIT
        ):
            return False
    return True


def has_oscillation(formula: Node) -> bool:
    """Return whether `formula` has a free i in an exponential, as in exp(i t)."""
    exponents = (part.args[0] for part in formula.subtrees if is_call(part, "exp"))
    return has_free_unit(formula) and any(ITALIC_UNIT in each.free_names for each in exponents)


def iterate_complex_predications(
    formulas: Sequence[Node], symbols: SymbolTable, is_announced: bool
) -> Iterator[Predication]:
    """Yield the complex names of one scope. If it `is_announced`, its prose speaks of complex numbers."""
    is_stated = bool(symbols.select_assumptions(Predicate.COMPLEX))
    has_unit = any(map(has_oscillation, formulas)) or (is_announced or is_stated) and any(map(has_free_unit, formulas))
    if not (has_unit or is_stated):
        return
    names = {ITALIC_UNIT: None, make_name("z"): None} if has_unit else {}

    def is_complex(node: Node) -> bool:
        if node.op == NodeKind.NAME:
            return node in names or node in UPRIGHT_UNITS or symbols.has_predicate(node, Predicate.COMPLEX)
        is_part = node.op == NodeKind.APPLY and get_letter(node.args[0]) in ("Re", "Im", "arg")
        return node.op not in _REAL_VALUED_OPS and not is_part and any(map(is_complex, node.args))

    equations = [formula for formula in formulas if is_relation(formula, "=") and formula.args[0].op == NodeKind.NAME]
    for equation in equations * 2:
        name, value = equation.args
        if is_complex(value) and (has_free_unit(equation) or ITALIC_UNIT not in value.free_names):
            names[name] = None
    yield from (
        Predication(name, Predicate.COMPLEX) for name in names if not symbols.has_predicate(name, Predicate.REAL)
    )
