"""Premises that define a symbol, a matrix member or a whole family of matrices. They are substituted before any rule
runs.
"""

from collections.abc import Iterator, Sequence

from checker.ir.build import ONE, ZERO
from checker.ir.operators import Op
from checker.ir.relations import SIGN_COMPARISONS
from checker.ir.terms import MATRIX_FACTS, Term, make_term
from checker.ir.traversal import get_declared_terms, replace_subterms, substitute, walk_terms
from checker.symbolic.core.context import Context

_MAX_NODES = 20_000  # nodes; definitions that build on each other can double a term each time


def unfold_definitions(statement: Term, conditions: Sequence[Term], ctx: Context) -> tuple[Term, list[Term]]:
    """Return `statement` and `conditions` with the defined names substituted. A name's declared facts hold of its
    value.
    """
    formulas = [statement, *conditions]
    if not any(condition.op in (Op.EQ, Op.FORALL) for condition in conditions):
        return statement, formulas[1:]
    sizes = {
        s
        for node in walk_terms(*formulas)
        if node.op == Op.SYMBOL
        for size in get_declared_terms(node)
        for s in size.free_symbols
    }
    for index in range(1, len(formulas)):
        for name, value in _match_definitions(formulas[index]):
            replace_name = substitute if name.op == Op.SYMBOL else replace_subterms
            new = [
                _orient_premise(formula, name, value) if position == index else replace_name(formula, {name: value})
                for position, formula in enumerate(formulas)
            ]
            if name not in sizes and all(
                f.error_message is None and f.node_count <= max(_MAX_NODES, old.node_count)
                for f, old in zip(new, formulas, strict=True)
            ):
                if new[0] is not formulas[0]:
                    ctx.record_method("the premises")
                    ctx.record_condition(str(conditions[index - 1]))
                formulas = [*new, *_inherit_facts(name, value)]
                break
    return formulas[0], formulas[1:]


def _orient_premise(premise: Term, name: Term, value: Term) -> Term:
    """Keep `premise`, for the other facts about `name`, with `name` on the left, which is the side that gets
    rewritten.
    """
    return name.eq(value) if premise.op == Op.EQ else premise


def _match_definitions(condition: Term) -> Iterator[tuple[Term, Term]]:
    indices, lengths = [], []
    while condition.op == Op.FORALL and condition.args[2] is ONE:
        indices.append(condition.args[1])
        lengths.append(condition.args[3])
        condition = condition.args[0]
    for name, value in (condition.args, condition.args[::-1]) if condition.op == Op.EQ else ():
        family = name.args[0] if name.op == Op.MEMBER and name.shape is not None else name
        if family.op != Op.SYMBOL or family in value.free_symbols:
            continue
        if not indices:
            yield name, value
        elif (
            name is not family
            and dict(zip(name.args[1:], family.declaration.axes, strict=True))
            == dict(zip(indices, lengths, strict=True))
            and len(indices) == len(family.declaration.axes)
        ):
            yield family, make_term(Op.RULE, (value, *name.args[1:]))


def _inherit_facts(name: Term, value: Term) -> Iterator[Term]:
    for fact in (name if name.op == Op.SYMBOL else name.args[0]).declaration.facts if value.op != Op.RULE else ():
        if value.shape is None and fact in SIGN_COMPARISONS:
            yield make_term(SIGN_COMPARISONS[fact], (value, ZERO))
        elif fact in MATRIX_FACTS:
            yield make_term(Op.FACT, (value,), fact)
