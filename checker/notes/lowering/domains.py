"""A function's domain gives its argument a sign, unless the relation is visibly about the other sign too."""

from collections.abc import Iterator, Sequence

from checker.notes.binding.nodes import INEQUALITIES, is_call
from checker.notes.binding.symbols import Origin, SymbolTable
from checker.notes.binding.usage import iterate_domain_predications
from checker.notes.lowering.context import LoweringContext
from checker.notes.lowering.declarations import is_usually_positive
from checker.notes.lowering.names import format_node
from checker.notes.lowering.records import GuessCode
from checker.notes.prose.records import Predicate
from checker.notes.syntax.tree import Node, NodeKind, is_capital

_COUNT_LETTERS = ("n", "k", "m")


def record_unsupported_signs(
    context: LoweringContext, sides: Sequence[Node], sign: str, premises: Sequence[Node]
) -> None:
    """Forbid a confirmation under a sign that only one of the two `sides` needs, as in `log x^2 = 2 log x`."""
    symbols = context.symbols
    bounded_names = {side for premise in premises if premise.text in INEQUALITIES for side in premise.args}
    required = [_find_positive_names(side.subtrees) for side in sides]
    for own_names, side, other_names, other in zip(required, sides, required[::-1], sides[::-1], strict=True):
        for name in sorted(own_names - other_names - bounded_names, key=repr):
            if _has_stated_sign(symbols, name):
                continue
            is_real = symbols.has_predicate(name, Predicate.REAL) and name in other.free_names
            other_parts = (part for part in side.subtrees if not _is_integer_power(symbols, part))
            is_any_base = sign in INEQUALITIES and name not in _find_positive_names([*other_parts])
            if is_real or not is_usually_positive(name) and (is_any_base or name in _iterate_unsigned_names(other)):
                description = f"`{format_node(name)}` is positive"
                context.record_guess(GuessCode.ASSUMED_POSITIVE, description, name, can_confirm=False)


def _find_positive_names(parts: Sequence[Node]) -> set[Node]:
    predications = list(iterate_domain_predications(parts))
    counts = {each.symbol for each in predications if each.predicate == Predicate.INTEGER}
    positives = {each.symbol for each in predications if each.predicate == Predicate.POSITIVE}
    return {name for name in positives - counts if name.op == NodeKind.NAME and not is_capital(name)}


def _has_stated_sign(symbols: SymbolTable, name: Node) -> bool:
    signs = (
        symbols.find_assumption(name, each) for each in (Predicate.POSITIVE, Predicate.NONNEGATIVE, Predicate.UNIT)
    )
    return any(each is not None and each.polarity and each.origin > Origin.USAGE for each in signs)


def _is_integer_power(symbols: SymbolTable, part: Node) -> bool:
    if part.op != NodeKind.POW or NodeKind.DIV in part.args[1].ops:
        return False
    names = part.args[1].free_names
    return all(name.text in _COUNT_LETTERS or symbols.has_predicate(name, Predicate.INTEGER) for name in names)


def _iterate_unsigned_names(side: Node) -> Iterator[Node]:
    """Yield each x of `|x|`, `log x^2` and `sqrt(x^2)` in `side`."""
    for part in side.subtrees:
        if part.op == NodeKind.ABS:
            yield part.args[0]
        elif is_call(part, "log", "sqrt") and (power := part.args[0]).op == NodeKind.POW:
            yield from power.args[:1] * (power.args[1].text in ("2", "4", "6"))
