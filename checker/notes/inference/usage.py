"""The kinds and shapes that the formulas of one scope show, as soft evidence for each step in it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from checker.diagnostics import Location
from checker.notes.binding.declarations import Predication
from checker.notes.binding.nodes import collect_stems, get_head, get_stem, is_filled, is_identity
from checker.notes.binding.symbols import Assumption, Origin, SymbolTable
from checker.notes.inference.kinds import COLUMN, MATRIX, ROW, SCALAR
from checker.notes.inference.priors import find_stated_kind
from checker.notes.inference.solver import KindError, ShapeSolution
from checker.notes.prose.records import Predicate
from checker.notes.syntax.tree import ONE, Node, NodeKind, is_capital, is_word

_PASS_COUNT = 2
_MAX_NODE_COUNT = 600
_MAX_COST, _MAX_COST_PER_SYMBOL = 2.5, 1
_UNRELIABLE_OPS = frozenset(("opaque", "prime", "operation", "pattern", "label", "dots"))


def infer_scope_shapes(formulas: Sequence[Node], symbols: SymbolTable) -> list[Predication]:
    """Return the first kind, and the first named shape, that some formula forces on each symbol."""
    results: dict[tuple[Node, bool], Predication] = {}
    usable = (each for each in formulas if each.symbol_count > 1 and each.ops.isdisjoint(_UNRELIABLE_OPS))
    formulas = pending = [each for each in dict.fromkeys(usable) if each.node_count <= _MAX_NODE_COUNT]
    evidence = replace(symbols, definitions=())
    for _ in range(_PASS_COUNT):
        last_changes: dict[str, int] = {}  # for each stem, the last formula that showed an array of it
        for position, formula in enumerate(pending):
            additions = []
            for predication in _find_forced_shapes(formula, evidence):
                symbol, predicate, arguments = predication
                key = (symbols.get_key(symbol), predicate == Predicate.SHAPE)
                if results.setdefault(key, predication) is predication:
                    additions.append(Assumption(symbol, predicate, Origin.USAGE, Location(""), arguments))
                    last_changes.update([(get_stem(get_head(symbol)), position)] * (predicate != Predicate.SCALAR))
            if additions:
                evidence = replace(evidence, assumptions=(*evidence.assumptions, *additions))
        pending = [
            formula
            for position, formula in enumerate(formulas)
            if any(last_changes.get(stem, -1) > position for stem in collect_stems(formula))
        ]
    return list(results.values())


def _find_forced_shapes(formula: Node, symbols: SymbolTable) -> list[Predication]:
    """A solution that goes against much of the evidence is more likely a misreading, and shows nothing."""
    try:
        solution = ShapeSolution([formula], symbols)
    except KindError:
        return []
    is_plausible = solution.cost <= _MAX_COST + _MAX_COST_PER_SYMBOL * len(solution.kinds)
    return list(_iterate_forced_shapes(formula, solution)) if is_plausible else []


def _iterate_forced_shapes(formula: Node, solution: ShapeSolution) -> Iterator[Predication]:
    atoms = (part for part in formula.subtrees if part.op in (NodeKind.NAME, NodeKind.APPLY))
    has_vectors = any(kind in (COLUMN, ROW) for key, kind in solution.kinds.items() if key.op == NodeKind.NAME)
    is_forcing = has_vectors or bool(formula.ops & {"transpose", "matrix", "kron"}) or _has_matrix_call(formula)
    divisors = {part.args[1] for part in formula.subtrees if part.op == NodeKind.DIV}
    for atom in atoms:
        is_special = is_identity(atom) or is_filled(atom) or atom.op == NodeKind.APPLY and is_word(atom.args[0])
        if is_special or solution.has_arrays and solution.get_variable(atom) not in solution.kinds:
            continue
        kind, is_stated = solution.get_kind(atom), find_stated_kind(atom, solution.symbols) is not None
        if kind == SCALAR:
            is_forced = atom in divisors or is_capital(atom) and solution.has_arrays and solution.has_matrices
            yield from [Predication(atom, Predicate.SCALAR)] * (is_forced and not is_stated)
            continue
        if not is_stated and kind != ROW and is_forcing:
            yield Predication(atom, Predicate.MATRIX if kind == MATRIX else Predicate.VECTOR)
        shape = tuple(map(solution.sizes.resolve_size, solution.sizes.get_atom_shape(atom) or (ONE, ONE)))
        is_named = all(NodeKind.SIZE not in size.ops for size in shape) and not solution.sizes.has_conflict
        if is_named and not solution.symbols.has_predicate(atom, Predicate.SHAPE):
            yield Predication(atom, Predicate.SHAPE, shape)


def _has_matrix_call(formula: Node) -> bool:
    return not formula.op_texts.isdisjoint((("call", "trace"), ("call", "det"), ("call", "diag")))
