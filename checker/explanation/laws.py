"""Finds the laws and definitions that a relation depends on, by disabling each in turn in the model."""

from dataclasses import dataclass
from functools import lru_cache

from flint import ctx

from checker.explanation.model import SYMMETRIC_FACTS, Law, Model, ModelError, Value, get_symmetry_key, project_value
from checker.explanation.notations import (
    describe_definition,
    get_definition,
    get_text,
    is_expectation,
    is_named,
)
from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.ir.traversal import get_base_symbol, walk_terms
from checker.language.notation import ModelNotation

_PRECISION_BITS, _AGREEMENT_BITS = 160, 60


@dataclass(frozen=True)
class Requirements:
    laws: frozenset[Law]
    definitions: frozenset[str]  # the text of each notation that must be unfolded
    symmetric_matrices: tuple[Term, ...] = ()  # those whose symmetry is needed


def _are_close(left: Value, right: Value, scale: Value) -> bool:
    return bool(abs(left - right) * 2**_AGREEMENT_BITS < scale)


@dataclass(frozen=True)
class Comparison:
    """Compares terms in the model by `relation`: EQ, or PROPORTIONAL or OFFSET as `variables` vary."""

    relation: Op = Op.EQ
    variables: tuple[Term, ...] = ()

    def holds(
        self, left: Term, right: Term, laws: frozenset[Law] = frozenset(Law), opaque: frozenset[str] = frozenset()
    ) -> bool:
        """Return whether the relation holds by `laws`, without the definitions and symmetries in `opaque`."""
        model = Model(laws, opaque, _find_sizes(left, right))
        try:
            with ctx.workprec(_PRECISION_BITS):
                a, b = (project_value(model.evaluate_term(side, {})) for side in (left, right))
                if self.relation == Op.EQ:
                    return _are_close(a, b, abs(a) + abs(b) + 2.0**-_AGREEMENT_BITS)
                bindings = model.bind_symbols({}, [get_base_symbol(variable) for variable in self.variables])
                c, d = (project_value(model.evaluate_term(side, bindings)) for side in (left, right))
                if self.relation == Op.OFFSET:
                    return _are_close(a - b, c - d, abs(a) + abs(b) + 2.0**-_AGREEMENT_BITS)
                return _are_close(a * d, b * c, abs(a * d))
        except ModelError, ArithmeticError, TypeError, ValueError:  # flint raises these for shapes and singularities
            return False

    def find_requirements(self, left: Term, right: Term) -> Requirements | None:
        """Return a minimal set of definitions and of laws by which the relation holds, or None."""
        if not self.holds(left, right):
            return None
        names = list_names(left, right)
        laws, opaque = frozenset(Law), frozenset(names)
        if not self.holds(left, right, laws, opaque):
            opaque = frozenset()
            # Uses of one notation may be equal by substitution, which disabling only one of them would hide.
            families = [{name for name in names if names[name] == family} for family in dict.fromkeys(names.values())]
            for group in (*reversed(families), *({name} for name in reversed(names))):
                if not group <= opaque and self.holds(left, right, laws, opaque | group):
                    opaque |= group
        if self.holds(left, right, frozenset(), opaque):
            return Requirements(frozenset(), frozenset(names) - opaque)
        for law in Law:
            laws -= {law} if self.holds(left, right, laws - {law}, opaque) else set()
        symmetric = []
        for key, matrix in _list_symmetric_matrices(left, right).items() if Law.SYMMETRY in laws else ():
            if self.holds(left, right, laws, opaque | {key}):
                opaque |= {key}
            else:
                symmetric.append(matrix)
        return Requirements(laws, frozenset(names) - opaque, tuple(symmetric))


def list_notations(*roots: Term) -> list[Term]:
    """Return the notations with a definition that `roots` or those definitions use, outermost first."""
    notations, seen, pending = [], set[Term](), list(roots)
    for node in pending:
        if node not in seen:
            seen.add(node)
            pending += node.args
            if is_named(node) and not is_expectation(node):
                notations.append(node)
                pending.append(get_definition(node))
    return notations


def list_names(*roots: Term) -> dict[str, str]:
    """Map the text of each notation of `list_notations` to its family: its template, or its rule of probability."""
    return {
        get_text(node): describe_definition(node)[0] if isinstance(node.payload, ModelNotation) else node.notation.latex
        for node in list_notations(*roots)
    }


@lru_cache(maxsize=64)
def _find_sizes(*roots: Term) -> frozenset[Term]:
    return frozenset(symbol for node in walk_terms(*roots) for size in node.shape or () for symbol in size.free_symbols)


def _list_symmetric_matrices(*roots: Term) -> dict[str, Term]:
    """Map the key of each symbol that is declared symmetric to its first use in `roots`."""
    matrices: dict[str, Term] = {}
    for node in walk_terms(*roots):
        if (
            node.op in (Op.SYMBOL, Op.MEMBER)
            and node.shape is not None
            and not SYMMETRIC_FACTS.isdisjoint(get_base_symbol(node).declaration.facts)
        ):
            matrices.setdefault(get_symmetry_key(node), node)
    return matrices
