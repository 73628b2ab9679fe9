"""Conversion of declarations to conditions."""

from collections.abc import Iterator
from dataclasses import replace

from checker.ir import build
from checker.ir.build import ONE, ZERO
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.terms import MATRIX_FACTS, Term, make_term
from checker.ir.traversal import get_base_symbol, make_fresh_variable
from checker.numeric.sampling.ranges import SIGN_FACTS

_INDEX = build.symbol("i", "integer")


def make_indices(count: int, *avoid: Term) -> list[Term]:
    """Return `count` bound indices of a level above that of any variable in a claim."""
    first = make_term(Op.SYMBOL, (), replace(_INDEX.declaration, level=500))
    variables: list[Term] = []
    for _ in range(count):
        variables.append(make_fresh_variable(first, *avoid, *variables))
    return variables


def nest_binders(op: Op, body: Term, bound: list[Term], lengths: tuple[Term | None, ...]) -> Term:
    for index, length in zip(reversed(bound), reversed(lengths), strict=True):
        assert length is not None
        body = make_term(op, (body, index, ONE, length))
    return body


def generate_declared_conditions(target: Term) -> Iterator[Term]:
    """Yield the conditions declared for `target`, a symbol, member or entry. A whole family needs declared lengths."""
    declaration = get_base_symbol(target).declaration
    if target.op == Op.SYMBOL and declaration.axes:
        if None not in declaration.axes:
            bound = make_indices(len(declaration.axes))
            member = make_term(Op.MEMBER, (target, *bound))
            yield from (
                nest_binders(Op.FORALL, part, bound, declaration.axes) for part in generate_declared_conditions(member)
            )
            if declaration.simplex:
                split_index = len(bound) - declaration.simplex
                yield nest_binders(Op.FORALL, member >= 0, bound, declaration.axes)
                total = nest_binders(Op.SUM, member, bound[split_index:], declaration.axes[split_index:])
                yield nest_binders(Op.FORALL, total.eq(1), bound[:split_index], declaration.axes[:split_index])
    elif target.shape is not None:
        yield from (make_term(Op.FACT, (target,), fact) for fact in declaration.facts if fact in MATRIX_FACTS)
        bound = make_indices(2, target)
        for part in generate_declared_conditions(make_term(Op.ENTRY, (target, *bound))):
            yield nest_binders(Op.FORALL, part, bound, get_dimensions(target))
    else:
        yield from _generate_scalar_conditions(target)


def _generate_scalar_conditions(target: Term) -> Iterator[Term]:
    declaration = get_base_symbol(target).declaration
    for fact in declaration.facts:
        if fact in SIGN_FACTS:
            yield make_term(SIGN_FACTS[fact], (target, ZERO))
        elif fact in ("integer", "even", "odd"):
            yield build.call("mod", target, ONE if fact == "integer" else build.TWO).eq(int(fact == "odd"))
    if "nonzero" in declaration.facts:
        yield target.ne(0)
    if "unit" in declaration.facts:
        yield target < 1
    if declaration.bounds:
        yield from (target >= declaration.bounds[0], target <= declaration.bounds[1])
