"""Nested sums over a box, in which the order of summation does not matter.

The atom of such a nest holds all its binders, in a canonical order, around one monomial.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice, permutations, product

from checker.ir import build
from checker.ir.build import ONE
from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.ir.traversal import substitute, walk_terms
from checker.symbolic.core.context import Context
from checker.symbolic.normal import binders, conversion, forms, sums

_MAX_DEPTH, _MAX_ORDERS = 7, 24


def split_nest(atom: Term, *outer: Term) -> tuple[list[binders.Binder], Term]:
    """Return the leading binders of `atom` whose limits depend neither on each other nor on `outer`, and their body."""
    nest: list[binders.Binder] = []
    while atom.op in binders.LINEAR:
        bound = (*outer, *(binder.variable for binder in nest))
        if any(not end.free_symbols.isdisjoint(bound) for end in atom.args[2:]):
            break
        nest.append(binders.get_binder(atom))
        atom = atom.args[0]
    return nest, atom


def merge_nested(binder: binders.Binder, monomial: forms.Monomial, ctx: Context) -> forms.NormalForm | None:
    """Apply `binder` to a `monomial` that has sums among its factors, as one nest."""
    nest, factors = [binder], []
    level = binders.get_max_level([binder.variable, *binder.ends, *(atom for atom, _ in monomial)])
    for atom, k in sorted(monomial, key=lambda pair: pair[0].stable_hash):
        inner, body = split_nest(atom, binder.variable)
        if not (inner and isinstance(k, int) and 0 < k < _MAX_DEPTH and _can_interchange([*nest, *inner * k], body)):
            factors.append(build.power(atom, build.number(k)))
            continue
        for _ in range(k):
            names = {b.variable: binders.make_variable(b.variable, level + len(nest) + i) for i, b in enumerate(inner)}
            nest += [b._replace(variable=names[b.variable]) for b in inner]
            factors.append(substitute(body, names))
    if len(nest) == 1:
        return None
    summand = conversion.to_form(build.mul(*factors), binders.enter_all(nest, ctx))
    return _apply_nest(nest, summand, ctx)


def _can_interchange(nest: Sequence[binders.Binder], body: Term) -> bool:
    """Finite sums commute with anything, and integrals with each other where an uninterpreted function makes them
    decay.
    """
    infinite = [binder for binder in nest if not binder.is_finite]
    decays = all(b.op == Op.INTEGRAL for b in infinite) and any(
        conversion.has_uninterpreted(body, b.variable) for b in infinite
    )
    return len(nest) <= _MAX_DEPTH and (len(infinite) <= 1 or decays)


def _apply_nest(nest: Sequence[binders.Binder], summand: forms.NormalForm, ctx: Context) -> forms.NormalForm:
    parts = []
    for monomial, coefficient in summand.items():
        inside, outside = forms.split_monomial(monomial, *(binder.variable for binder in nest))
        parts.append(forms.multiply({outside: coefficient}, _apply_to_monomial(nest, inside, ctx), ctx))
    return forms.add(*parts)


def _apply_to_monomial(nest: Sequence[binders.Binder], monomial: forms.Monomial, ctx: Context) -> forms.NormalForm:
    if len(nest) == 1:
        return sums.apply_binder(nest[0], {monomial: 1}, ctx)
    for group in _generate_groups(nest, monomial):
        others = [binder for binder in nest if binder not in group]
        outer_ctx = binders.enter_all(others, ctx)
        inside, outside = forms.split_monomial(monomial, *(binder.variable for binder in group))
        total = _apply_to_monomial(group, inside, outer_ctx)
        atom = forms.get_single_atom(total)
        if (
            atom is None
            or len(split_nest(atom)[0]) < len(group)
            or atom in dict(outside)
            or _is_independent(atom, others)
        ):
            total = forms.multiply({outside: 1}, total, outer_ctx)
            for depth in reversed(range(len(others))):
                total = sums.apply_binder(others[depth], total, binders.enter_all(others[:depth], ctx))
            return total
    body = forms.monomial_to_term(monomial)
    rest = _marginalize_table(nest, body, ctx)
    return _canonicalize_nest(nest, body, ctx) if rest is None else conversion.to_form(binders.bind_all(rest, ONE), ctx)


def _is_independent(atom: Term, others: Sequence[binders.Binder]) -> bool:
    return all(binder.variable not in atom.free_symbols for binder in others)


def _generate_groups(nest: Sequence[binders.Binder], monomial: forms.Monomial) -> Iterator[list[binders.Binder]]:
    """Yield the groups that may simplify when summed first: each index, and indices that occur in the same factors."""
    by_factors: dict[forms.Monomial, list[binders.Binder]] = {}
    for binder in nest:
        yield [binder]
        by_factors.setdefault(forms.split_monomial(monomial, binder.variable)[0], []).append(binder)
    yield from (group for group in by_factors.values() if 1 < len(group) < len(nest))


def _marginalize_table(nest: Sequence[binders.Binder], body: Term, ctx: Context) -> list[binders.Binder] | None:
    """Return the binders of `nest` that remain when the joint table `body` is summed to 1."""
    if body.op != Op.MEMBER or not body.args[0].declaration.simplex:
        return None
    declared = body.args[0].declaration
    remaining = {binder.variable: binder for binder in nest}
    for index, length in zip(body.args[-declared.simplex :], declared.axes[-declared.simplex :], strict=True):
        binder = remaining.pop(index, None)
        if binder is None or length is None or sum(index in other.free_symbols for other in body.args[1:]) > 1:
            return None
        if binder.op != Op.SUM or binder.ends[0] is not ONE or binders.get_offset(binder.ends[1], length, ctx) != 0:
            return None
    ctx.record_step(f"{declared.name} sums to 1")
    return list(remaining.values())


def _canonicalize_nest(nest: Sequence[binders.Binder], body: Term, ctx: Context) -> forms.NormalForm:
    level = binders.get_max_level([binders.bind_all(nest, body)])
    candidates = []
    for order in _generate_orders(nest, body):
        names = {
            binder.variable: binders.make_variable(binder.variable, level + i) for i, binder in enumerate(order, 1)
        }
        renamed = [binder._replace(variable=names[binder.variable]) for binder in order]
        summand = conversion.to_form(substitute(body, names), binders.enter_all(renamed, ctx))
        candidates.append({binders.bind_all(renamed, forms.monomial_to_term(m)): c for m, c in summand.items()})
    best = min(candidates, key=lambda atoms: sorted(atom.stable_hash for atom in atoms))
    # A sum that a renaming of its indices turns into its own negative is zero.
    if {atom: -c for atom, c in best.items()} in candidates:
        return {}
    return forms.add(*(forms.scale_form(conversion.rewrite_atom(atom, ctx), c) for atom, c in best.items()))


def _generate_orders(nest: Sequence[binders.Binder], body: Term) -> Iterator[list[binders.Binder]]:
    """Yield the binders of `nest` sorted by a key that ignores their names, with ties in every order."""
    uses = [
        (index, (part.args[0].stable_hash if part.args[0].op == Op.SYMBOL else 0, position))
        for part in walk_terms(body)
        if part.op in (Op.MEMBER, Op.APPLY, Op.ENTRY)
        for position, index in enumerate(part.args[1:])
    ]

    def get_sort_key(binder: binders.Binder) -> tuple[object, ...]:
        positions = sorted({use for index, use in uses if index is binder.variable})
        return binder.op != Op.SUM, binder.op, [end.stable_hash for end in binder.ends], positions

    ties = [list(tied) for _, tied in groupby(sorted(nest, key=get_sort_key), key=get_sort_key)]
    for choice in islice(product(*(permutations(tied) for tied in ties)), _MAX_ORDERS):
        yield [binder for tied in choice for binder in tied]
