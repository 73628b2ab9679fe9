"""The symbols, definitions and distributions that a report lists with the claims of an exercise."""

from collections.abc import Iterator, Sequence

from checker.ir import printing
from checker.ir.operators import Op
from checker.ir.results import Formula
from checker.ir.terms import Term
from checker.ir.traversal import collect_symbols, find_errata, get_base_symbol, walk_terms
from checker.language.notation import Definition, Model, ModelNotation


def collect_models(*terms: Term) -> list[Model]:
    return list(
        dict.fromkeys(
            m for node in walk_terms(*terms) if isinstance(node.payload, ModelNotation) for m in node.payload.models
        )
    )


def describe_distributions(claims: Sequence[Sequence[Term]]) -> tuple[list[Term], list[list[Term]]]:
    """Return the meanings of E and p that all `claims` share, and for each claim those that vary."""
    used = [collect_models(*parts) for parts in claims]
    all_models = list(dict.fromkeys(model for models in used for model in models))
    varying = {
        model.sign
        for models in used
        for model in all_models
        if model not in models and model.sign in (m.sign for m in models)
    }
    claim_models = [[model.statement for model in models if model.sign in varying] for models in used]
    return [model.statement for model in all_models if model.sign not in varying], claim_models


def _walk_visible_terms(terms: Sequence[Term]) -> Iterator[Term]:
    """Yield each node of `terms`, apart from the tables and sums that E and p expand to."""
    seen, pending = set[Term](), list(terms)
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            yield node
            pending += node.args
            if isinstance(node.payload, ModelNotation):
                pending += (model.statement for model in node.payload.models)
            elif node.expansion is not None:
                pending.append(node.expansion)


def describe_symbols(terms: Sequence[Term]) -> tuple[Formula, ...]:
    nodes = list(_walk_visible_terms(terms))
    random_variables = [
        get_base_symbol(n.args[0]) for n in nodes if isinstance(n.payload, ModelNotation) and n.notation.latex == "#1"
    ]
    free = {*collect_symbols(*terms), *collect_symbols(*random_variables)}
    return printing.format_declarations(
        [s for s in collect_symbols(*(n for n in nodes if n.op == Op.SYMBOL)) if s in free]
    )


def describe_definitions(terms: Sequence[Term]) -> tuple[Formula, ...]:
    names = {node.payload: node for node in reversed(list(walk_terms(*terms))) if isinstance(node.payload, Definition)}
    equations = (name.eq(name.args[0]) for name in reversed(names.values()))
    return tuple(dict.fromkeys(printing.format_formula(equation, find_errata(equation)) for equation in equations))


def select_related_premises(terms: Sequence[Term], premises: Sequence[Term]) -> list[Term]:
    """Return those of `premises` that are connected to `terms` by shared symbols, or that have no symbols."""
    symbols, related = set(collect_symbols(*terms)), set[Term]()
    while connected := {
        premise
        for premise in premises
        if premise not in related and not (premise.free_symbols and symbols.isdisjoint(premise.free_symbols))
    }:
        related |= connected
        symbols.update(collect_symbols(*connected))
    return [premise for premise in premises if premise in related]
