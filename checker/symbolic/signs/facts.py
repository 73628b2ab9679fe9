"""The facts about an atom, as polynomials that are positive, nonnegative or nonzero."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from checker.ir import build
from checker.ir.build import HALF, ONE, OO, ZERO, subtract
from checker.ir.operators import Op
from checker.ir.polynomials import (
    Monomial,
    Polynomial,
    add_polynomials,
    collect_atoms,
    multiply_monomials,
    negate_polynomial,
)
from checker.ir.relations import negate_condition
from checker.ir.terms import Term, make_term
from checker.ir.traversal import substitute, walk_terms
from checker.symbolic import signs
from checker.symbolic.core.context import Context, MemoKey
from checker.symbolic.signs import samples
from checker.symbolic.signs.memo_keys import MONOMIAL_INTERVALS, TERM_INTERVALS
from checker.symbolic.signs.polynomials import expand_polynomial, to_polynomial, to_term

_EMPTY_CONTEXT: MemoKey[None, Context] = MemoKey()
_FACTS_BY_ATOM: MemoKey[Term, list[Fact]] = MemoKey()
_STATED_FACTS_BY_ATOM: MemoKey[Term, list[Fact]] = MemoKey()
_FACTS_BY_CONDITION: MemoKey[Term, list[Fact]] = MemoKey()
_NORMALISED_DIFFERENCES: MemoKey[Term, Term] = MemoKey()


class Fact(NamedTuple):
    difference: Polynomial
    relation: Op  # to zero: gt, ge or ne


def get_atom_facts(atom: Term, ctx: Context) -> list[Fact]:
    memo = ctx.get_memo(_FACTS_BY_ATOM)
    if atom in memo:
        return memo[atom]
    assumed = _index_conditions(ctx)
    atom_facts = memo[atom] = list(assumed.get(atom, ()))
    instances = list(
        instantiate_conditions(
            atom, ctx, lambda c: any(atom in collect_atoms(f.difference) for f in _convert_condition(c))
        )
    )
    for condition in (*_generate_intrinsic_bounds(atom), *instances):
        atom_facts += _derive_facts(condition, ctx)
        ctx.get_memo(samples.SAMPLES).clear()
    return atom_facts


def clear_denominators(p: Polynomial, ctx: Context) -> Polynomial:
    """Return a positive multiple of `p` without the denominators and common factors that have a strict sign."""
    for atom in collect_atoms(p):
        min_exponent = min(dict(monomial).get(atom, 0) for monomial in p)
        if min_exponent:
            interval = signs.infer_interval(atom, ctx).power(min_exponent)
            if interval.positive or interval.negative:
                p = {
                    multiply_monomials(m, ((atom, min_exponent),), -1): c if interval.positive else -c
                    for m, c in p.items()
                }
    return expand_polynomial(p)


def is_in_range(index: Term, low: Term, high: Term, ctx: Context) -> bool:
    return all(signs.decide_condition(make_term(Op.LE, pair), ctx) for pair in ((low, index), (index, high)))


def _index_conditions(ctx: Context) -> dict[Term, list[Fact]]:
    """Return the facts of `ctx.conditions`, by atom. Those that need no sign query are indexed first."""
    table = ctx.get_memo(_STATED_FACTS_BY_ATOM)
    by_condition = ctx.get_memo(_FACTS_BY_CONDITION)
    if by_condition or not ctx.conditions:
        return table
    inherited = {}
    if ctx.parent is not None:
        _index_conditions(ctx.parent)
        inherited = ctx.parent.get_memo(_FACTS_BY_CONDITION)
        if by_condition:
            return table
    for condition in ctx.conditions:
        by_condition[condition] = []
    for condition in ctx.conditions:
        _add_facts(condition, inherited[condition] if condition in inherited else _convert_condition(condition), ctx)
    for condition in ctx.conditions:
        if condition not in inherited:
            _add_facts(
                condition,
                [other for fact in _convert_condition(condition) for other in _generate_consequences(fact, ctx)],
                ctx,
            )
            if (normalised := _normalise_condition(condition, ctx)) is not None:
                _add_facts(condition, _derive_facts(normalised, ctx), ctx)
    return table


def _add_facts(condition: Term, facts: list[Fact], ctx: Context) -> None:
    ctx.get_memo(_FACTS_BY_CONDITION)[condition] += facts
    if facts:
        ctx.get_memo(samples.SAMPLES).clear()
        ctx.get_memo(MONOMIAL_INTERVALS).clear()
    for fact in facts:
        for atom in collect_atoms(fact.difference):
            for listed in (
                ctx.get_memo(_STATED_FACTS_BY_ATOM).setdefault(atom, []),
                ctx.get_memo(_FACTS_BY_ATOM).get(atom),
            ):
                if listed is not None and fact not in listed:
                    listed.append(fact)
                    ctx.get_memo(TERM_INTERVALS).pop(atom, None)


def _derive_facts(condition: Term, ctx: Context) -> list[Fact]:
    return [form for fact in _convert_condition(condition) for form in (fact, *_generate_consequences(fact, ctx))]


@lru_cache(maxsize=2048)
def _convert_condition(condition: Term) -> list[Fact]:
    if condition.op == Op.NOT and condition.args[0].op in build.COMPARISONS:
        condition = negate_condition(condition.args[0])
    if condition.op not in build.COMPARISONS or condition.args[0].shape is not None:
        return []
    difference = to_polynomial(subtract(*condition.args))
    if OO in collect_atoms(difference):
        return []
    if condition.op == Op.EQ:
        return [Fact(difference, Op.GE), Fact(negate_polynomial(difference), Op.GE)]
    if condition.op in (Op.LT, Op.LE):
        return [Fact(negate_polynomial(difference), Op.GT if condition.op == Op.LT else Op.GE)]
    return [Fact(difference, condition.op)]


def _generate_consequences(fact: Fact, ctx: Context) -> Iterator[Fact]:
    difference, relation = fact
    if relation == Op.GT and all(
        c.denominator == 1 and all(n > 0 and signs.is_integer(atom, ctx) for atom, n in m)
        for m, c in difference.items()
    ):
        yield Fact(add_polynomials([difference, {(): Fraction(-1)}]), Op.GE)
    if all(len(m) == 0 or (len(m) == 1 and m[0][1] == 1 and m[0][0].op not in (Op.POW, Op.CALL)) for m in difference):
        return
    if relation != Op.GE and len(difference) == 1:
        for atom in collect_atoms(difference):
            yield Fact(to_polynomial(atom), Op.NE)
            if atom.function == "abs" or (
                atom.op == Op.POW and atom.args[1].op == Op.NUMBER and atom.args[1] is not ZERO
            ):
                yield from _derive_facts(atom.args[0].ne(ZERO), ctx)
    if (
        relation != Op.NE
        and len(difference) == 2
        and any(atom.op == Op.POW and atom.args[1] is HALF for atom in collect_atoms(difference))
    ):
        yield from _derive_squared_facts(fact, ctx)
    if (other := clear_denominators(difference, ctx)) != difference and collect_atoms(other):
        yield Fact(other, relation)
    elif len(difference) == 1 and relation != Op.NE:
        ((monomial, coefficient),) = difference.items()
        for atom, n in monomial:
            rest = signs.infer_interval(
                build.mul(*(build.power(a, build.number(k)) for a, k in monomial if a is not atom)), ctx
            )
            if n % 2 and (rest.positive or rest.negative):
                yield Fact({((atom, 1),): coefficient if rest.positive else -coefficient}, relation)


def _derive_squared_facts(fact: Fact, ctx: Context) -> list[Fact]:
    """P >= Q >= 0 gives P**2 >= Q**2, which has no square roots."""
    for (m, c), (n, d) in permutations(fact.difference.items()):
        if signs.is_nonnegative(to_term({n: -d}), ctx):
            return _derive_facts(make_term(fact.relation, (_square_monomial(m, c), _square_monomial(n, d))), ctx)
    return []


def _square_monomial(monomial: Monomial, coefficient: Fraction) -> Term:
    powers = [(a.args[0], n) if a.op == Op.POW and a.args[1] is HALF else (a, 2 * n) for a, n in monomial]
    return build.mul(build.number(coefficient**2), *(build.power(base, build.number(n)) for base, n in powers))


def _normalise_condition(condition: Term, ctx: Context) -> Term | None:
    """Return `condition` in normal form, which is the form of the normaliser's sign queries, or None if it is
    linear.
    """
    if condition.op not in build.COMPARISONS or condition.args[0].shape is not None:
        return None
    difference = subtract(*condition.args)
    if all(atom.op in (Op.SYMBOL, Op.MEMBER) for atom in collect_atoms(to_polynomial(difference))) or OO in walk_terms(
        difference
    ):
        return None
    root = ctx
    while root.parent is not None:
        root = root.parent
    memo = root.get_memo(_NORMALISED_DIFFERENCES)
    if difference not in memo:
        memo[difference] = difference
        with ctx.limit_steps(2000):
            memo[difference] = ctx.rules.simplify(
                difference, root.get_memo(_EMPTY_CONTEXT).setdefault(None, ctx.without_assumptions())
            )
    return make_term(condition.op, (memo[difference], ZERO))


def get_declaring_symbol(atom: Term) -> Term | None:
    """Return the symbol whose declared facts apply to `atom`, or None."""
    while atom.op in (Op.ENTRY, Op.MEMBER, Op.APPLY, Op.TRANSPOSE, Op.SLICE):
        atom = atom.args[0]
    return atom if atom.op == Op.SYMBOL else None


def _generate_intrinsic_bounds(atom: Term) -> Iterator[Term]:
    symbol = get_declaring_symbol(atom)
    if symbol is not None and symbol.declaration.bounds and "density" not in symbol.declaration.facts:
        yield from (atom >= symbol.declaration.bounds[0], atom <= symbol.declaration.bounds[1])
    elif atom.op == Op.CALL:
        first = atom.args[0]
        match atom.function:
            case "max" | "min":
                yield from (atom >= arg if atom.function == "max" else atom <= arg for arg in atom.args)
            case "abs":
                yield from (atom >= first, atom >= build.negate(first))
            case "floor":
                yield from (atom <= first, atom > subtract(first, ONE))
            case "ceiling":
                yield from (atom >= first, atom < build.add(first, ONE))


def instantiate_conditions(
    atom: Term, ctx: Context, is_relevant: Callable[[Term], bool] = lambda instance: True
) -> Iterator[Term]:
    """Yield the `FORALL` conditions of `ctx` at the indices that occur in `atom`. `is_relevant` filters the instances
    before the sign queries that place their indices in range.
    """
    for condition in ctx.conditions:
        if condition.op == Op.FORALL and not condition.free_symbols.isdisjoint(atom.free_symbols):
            for instance, ranges in _instantiate_at_indices(condition, _collect_free_indices(atom), ctx):
                if is_relevant(instance) and all(
                    signs.is_integer(index, ctx) and is_in_range(index, low, high, ctx) for index, low, high in ranges
                ):
                    yield instance


@lru_cache(maxsize=1024)
def _collect_free_indices(atom: Term) -> tuple[Term, ...]:
    indices = {i: None for node in walk_terms(atom) if node.op in (Op.MEMBER, Op.ENTRY) for i in node.args[1:]}
    return tuple(index for index in indices if index.free_symbols <= atom.free_symbols)


def _instantiate_at_indices(
    condition: Term, indices: tuple[Term, ...], ctx: Context
) -> Iterator[tuple[Term, tuple[tuple[Term, Term, Term], ...]]]:
    """Yield each instance of `condition`, with the (index, low, high) of each quantifier, outermost first."""
    if condition.op != Op.FORALL:
        yield condition, ()
        return
    body, variable, low, high = condition.args
    for index in indices:
        ctx.consume_steps()
        for instance, ranges in _instantiate_at_indices(substitute(body, {variable: index}), indices, ctx):
            yield instance, ((index, low, high), *ranges)


def generate_term_facts(atom: Term, indices: list[Term], ctx: Context) -> Iterator[Fact]:
    """A maximum, and a sum of nonnegative terms, is at least each of its terms."""
    if atom.op in (Op.SUM, Op.LARGEST, Op.SMALLEST):
        body, variable, low, high = atom.args
        if atom.op != Op.SUM or signs.is_nonnegative(
            body, ctx.find_outermost_scope(atom).enter_binder(variable, low, high)
        ):
            for index in indices:
                if is_in_range(index, low, high, ctx):
                    term_at_index = substitute(body, {variable: index})
                    yield from _convert_condition(
                        atom <= term_at_index if atom.op == Op.SMALLEST else atom >= term_at_index
                    )
