"""Which premises bear on a relation, and the signs that they give its symbols."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from checker.diagnostics import Location
from checker.notes.binding.declarations import iterate_predications
from checker.notes.binding.nodes import INEQUALITIES
from checker.notes.binding.symbols import Assumption, Origin, SymbolTable
from checker.notes.binding.usage import iterate_dependence_predications, iterate_domain_predications
from checker.notes.lowering.context import LoweringContext
from checker.notes.lowering.names import format_node
from checker.notes.lowering.records import GuessCode
from checker.notes.prose.records import Predicate
from checker.notes.syntax.tree import INFINITY, Node, NodeKind

MAX_PREMISES = 8
_NOWHERE = Location("")


def extend_symbols(symbols: SymbolTable, sides: Sequence[Node], premises: Sequence[Node]) -> SymbolTable:
    """Add the signs that `premises` state, and those that the functions in `sides` need."""
    parts = list(dict.fromkeys(part for side in sides for part in side.subtrees))
    stated = (each for premise in premises if premise.text in INEQUALITIES for each in iterate_predications(premise))
    additions = [Assumption(each.symbol, each.predicate, Origin.FORMULA, _NOWHERE) for each in stated]
    # A determinant in a substituted fact shows no symmetry. Binding has added what the step's own chain shows.
    domains = (each for each in iterate_domain_predications(parts) if each.predicate != Predicate.POSITIVE_DEFINITE)
    additions += (Assumption(each.symbol, each.predicate, Origin.USAGE, _NOWHERE) for each in domains)
    additions += (
        Assumption(each.symbol, each.predicate, Origin.USAGE, _NOWHERE, each.arguments)
        for each in iterate_dependence_predications(parts)
    )
    constrained = frozenset().union(*(premise.free_names for premise in premises))
    ratios = (name for part in parts for name in _iterate_series_ratios(part) if name not in constrained)
    additions += (Assumption(name, Predicate.UNIT, Origin.USAGE, _NOWHERE) for name in ratios)
    additions = [each for each in additions if not _is_known(symbols, each)]
    return _add_assumptions(symbols, tuple(additions)) if additions else symbols


@lru_cache(32)
def _add_assumptions(symbols: SymbolTable, additions: tuple[Assumption, ...]) -> SymbolTable:
    """The goals of a step mostly have the same `additions`, and so share the indexes of one table."""
    return replace(symbols, assumptions=(*symbols.assumptions, *additions))


def _iterate_series_ratios(part: Node) -> Iterator[Node]:
    """Yield the c of an infinite sum of c^k, which converges only for small c unless it has a factorial."""
    if part.op == NodeKind.SUM and part.args[3] == INFINITY and NodeKind.CALL not in part.args[0].ops:
        powers = (each for each in part.args[0].subtrees if each.op == NodeKind.POW and each.args[1] == part.args[1])
        yield from (power.args[0] for power in powers if power.args[0].op == NodeKind.NAME)


def _is_known(symbols: SymbolTable, assumption: Assumption) -> bool:
    known = symbols.find_assumptions(assumption.symbol, assumption.predicate)
    return any(each.origin >= assumption.origin and each.arguments == assumption.arguments for each in known)


def select_premises(context: LoweringContext, sides: Sequence[Node], sign: str, premises: Sequence[Node]) -> list[Node]:
    """Return the premises about the names of `sides`. For an inequality, sharing one name is enough."""
    symbols = context.symbols
    names = frozenset().union(*(side.free_names for side in sides))
    shapes = (symbols.find_assumption(name, Predicate.SHAPE) for name in names)
    names = names.union(*(size.free_names for shape in shapes if shape for size in shape.arguments))
    keys = {symbols.get_key(name) for name in names}
    selected = []
    for premise in dict.fromkeys(premises):
        bounds = {name for part in premise.subtrees if part.op == NodeKind.SUM for name in part.args[3].free_names}
        own_keys = {symbols.get_key(name) for name in premise.free_names - symbols.indices - bounds}
        is_chained = (
            sign in INEQUALITIES
            and premise.text in INEQUALITIES
            and not keys.isdisjoint(own_keys)
            and len(own_keys - keys) <= 1
        )
        if not (own_keys <= keys and (own_keys or premise.free_names <= names) or is_chained) or _is_sign(premise):
            continue
        if not premise.free_names & symbols.indices <= names:  # it is about each member of a family
            description = f"`{format_node(premise)}` is not used"
            context.record_guess(GuessCode.ASSUMED_RANGE, description, premise, can_refute=False)
        elif premise.text != "=" and premise.ops.isdisjoint(("apply", "prob", "expect")):
            selected.append(premise)
        elif context.interpretation.ignore_equations:
            context.record_guess(GuessCode.ASSUMED_RANGE, "some premises are not used", can_refute=False)
        else:
            context.offer_alternative(5, ignore_equations=True)
            selected.append(premise)
    return selected[:MAX_PREMISES]


def _is_sign(premise: Node) -> bool:
    """Return whether `premise` only gives a name its sign, which `extend_symbols` has declared."""
    is_about_name = any(arg.op == NodeKind.NAME for arg in premise.args)
    return is_about_name and premise.text in INEQUALITIES and any(iterate_predications(premise))
