"""Equations among the premises: solved for an atom where possible, and otherwise kept as polynomial relations."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import flint

from checker.ir import build
from checker.ir.build import ZERO
from checker.ir.functions import FUNCTIONS
from checker.ir.operators import Op
from checker.ir.terms import Term, get_bound_variables
from checker.ir.traversal import substitute, walk_terms
from checker.symbolic import signs
from checker.symbolic.core.context import Context, MemoKey, get_scalar_equation
from checker.symbolic.normal import binders, conversion, factoring, forms, powers

_SUBSCRIPTED = (Op.MEMBER, Op.APPLY, Op.ENTRY)
_MAX_INSTANCES = 8
_INVERSES = {name: inverse for name in ("log", "exp") if (inverse := FUNCTIONS[name].inverse)}
_GROEBNER_LIMITS = (20, 200, 256)  # polynomials, their terms, and the bits of a coefficient
_SOLVED_EQUATIONS: MemoKey[None, SolvedEquations] = MemoKey()
_CONTEXTS_BY_RULES: MemoKey[tuple[RewriteRule, ...], Context] = MemoKey()


class RewriteRule(NamedTuple):
    """`atom` equals `value` for all indices in the ranges of `nest`."""

    atom: Term
    value: Term
    nest: tuple[binders.Binder, ...]


class SolvedEquations(NamedTuple):
    rules: tuple[RewriteRule, ...] = ()
    relations: tuple[Term, ...] = ()  # each is zero
    quantified: tuple[RewriteRule, ...] = ()  # equations for every index that could not be solved, each as its atom
    seen: frozenset[Term] = frozenset()


def _get_quantifiers(condition: Term) -> tuple[binders.Binder, ...]:
    return (binders.get_binder(condition), *_get_quantifiers(condition.args[0])) if condition.op == Op.FORALL else ()


def solve_equations(ctx: Context) -> SolvedEquations:
    cache = ctx.get_memo(_SOLVED_EQUATIONS)
    if not cache:
        cache[None] = SolvedEquations()
        system = SolvedEquations() if ctx.parent is None else solve_equations(ctx.parent)
        if ctx.variable is not None:
            system = _drop_shadowed(system, ctx.variable)
        for condition in ctx.conditions:
            if condition not in system.seen and (equation := get_scalar_equation(condition)) is not None:
                system = system._replace(seen=system.seen | {condition})
                with ctx.limit_steps(5000):
                    system = _add_equation(system, equation, _get_quantifiers(condition), ctx)
        cache[None] = system
    return cache[None]


def _drop_shadowed(system: SolvedEquations, variable: Term) -> SolvedEquations:
    """Return `system` without the equations in `variable`, which a binder shadows."""
    return SolvedEquations(
        tuple(r for r in system.rules if variable not in binders.bind_all(r.nest, r.atom.eq(r.value)).free_symbols),
        tuple(relation for relation in system.relations if variable not in relation.free_symbols),
        tuple(r for r in system.quantified if variable not in binders.bind_all(r.nest, r.atom).free_symbols),
        frozenset(condition for condition in system.seen if variable not in condition.free_symbols),
    )


def _restrict_context(rules: tuple[RewriteRule, ...], ctx: Context) -> Context:
    """Return a copy of `ctx` whose only equations are `rules`."""
    cache = ctx.get_memo(_CONTEXTS_BY_RULES)
    if rules not in cache:
        cache[rules] = restricted = Context(
            (), [c for c in ctx.conditions if get_scalar_equation(c) is None], ctx.state
        )
        restricted.ranges = ctx.ranges
        restricted.get_memo(_SOLVED_EQUATIONS)[None] = SolvedEquations(rules)
    return cache[rules]


def _add_equation(
    system: SolvedEquations, equation: Term, nest: tuple[binders.Binder, ...], ctx: Context
) -> SolvedEquations:
    inner = binders.enter_all(nest, _restrict_context(system.rules, ctx))
    try:
        left, right = (conversion.to_form(side, inner) for side in equation.args)
        difference = _clear_factors(forms.subtract(left, right), inner)
        if not difference:
            return system
        named = [forms.get_single_atom(left), forms.get_single_atom(right)]
        rules = list(islice(_generate_rules(difference, named, nest, inner), 1))
        if not rules or rules[0].atom.op == Op.CALL:
            other = _clear_factors(_transform_logarithms(difference, inner), inner)
            rules = [*(rule for rule in _generate_rules(other, [], nest, inner) if rule.atom.op != Op.CALL), *rules]
    except forms.UndefinedError:
        return system
    if rules:
        return system._replace(rules=(*system.rules, rules[0]))
    if nest:
        return system._replace(quantified=(*system.quantified, RewriteRule(equation, ZERO, nest)))
    return system._replace(relations=(*system.relations, forms.to_term(difference)))


def _generate_rules(
    difference: forms.NormalForm, named: list[Term | None], nest: tuple[binders.Binder, ...], ctx: Context
) -> Iterator[RewriteRule]:
    """Yield the solutions of `difference` = 0, best first. An atom in `named`, a whole side of the equation, is
    preferred.
    """
    for atom in sorted(
        forms.get_atoms(difference), key=lambda a: (a.op == Op.CALL, [*named, a].index(a), _rank_atom(a))
    ):
        value = _solve_for_atom(difference, atom, ctx)
        if (
            value is None
            or any(binder.variable not in atom.free_symbols for binder in nest)
            or _is_recursive(atom, value)
        ):
            continue
        if (
            atom.function in _INVERSES
            and atom.args[0].op in (Op.SYMBOL, Op.MEMBER)
            and atom.args[0] not in walk_terms(value)
        ):
            atom, value = atom.args[0], build.call(_INVERSES[atom.function], value)
        if atom.function != "exp":
            yield RewriteRule(atom, value, nest)


def _transform_logarithms(difference: forms.NormalForm, ctx: Context) -> forms.NormalForm:
    """Return the exponential of an equation between logarithms, or the logarithm of one between two products."""
    if all(atom.function == "log" for atom in forms.get_atoms(difference)):
        return forms.add_constant(powers.convert_exp(difference, ctx).expand(ctx), -1)
    if len(difference) != 2 or not all(signs.is_nonzero(atom, ctx) for atom in forms.get_atoms(difference)):
        return {}
    return forms.subtract(
        *(powers.convert_log(factoring.Factors(max(c, -c), dict(m)), ctx) for m, c in difference.items())
    )


def _is_recursive(atom: Term, value: Term) -> bool:
    """Return whether a quantified rule for `atom` would apply endlessly under a binder in its own `value`."""
    families = {symbol for symbol in atom.free_symbols if symbol.declaration.axes or symbol.declaration.arity}
    return any(symbol.declaration.level for symbol in atom.free_symbols) and any(
        get_bound_variables(part) and not families.isdisjoint(part.free_symbols) for part in walk_terms(value)
    )


def _clear_factors(form: forms.NormalForm, ctx: Context) -> forms.NormalForm:
    """Return `form` without its divisors and without its nonzero common factors."""
    form = factoring.get_numerator(form, ctx)
    common = factoring.split_content(form)[0].powers if form else {}
    clearing = {atom: -k for atom, k in common.items() if (k < 0 and atom.op != Op.POW) or signs.is_nonzero(atom, ctx)}
    return forms.multiply(form, forms.from_powers(1, clearing, ctx), ctx)


def _rank_atom(atom: Term) -> tuple[bool, int, int]:
    """Sizes and indices are solved for last, since they occur in ranges. Inner variables and large atoms come first."""
    return (
        atom.op == Op.SYMBOL and "integer" in atom.declaration.facts,
        -binders.get_max_level([atom]),
        -atom.node_count,
    )


def _solve_for_atom(difference: forms.NormalForm, atom: Term, ctx: Context) -> Term | None:
    if atom.op in (Op.ADD, Op.MUL, Op.NUMBER, Op.CONSTANT, Op.POW) or not atom.free_symbols:
        return None
    slope = {monomial - {(atom, 1)}: c for monomial, c in difference.items() if (atom, 1) in monomial}
    rest = {monomial: -c for monomial, c in difference.items() if (atom, 1) not in monomial}
    divisor, dividend = forms.to_term(slope), forms.to_term(rest)
    if not slope or atom in walk_terms(divisor, dividend) or not signs.is_nonzero(divisor, ctx):
        return None
    return build.divide(dividend, divisor)


def find_replacement(atom: Term, ctx: Context) -> Term | None:
    """Return the value that the premises give to the canonical `atom`, or None."""
    rules = solve_equations(ctx).rules
    for position, rule in enumerate(rules):
        if rule.atom.op != atom.op:
            continue
        if not rule.nest:
            if rule.atom is atom:
                ctx.record_method("the premises")
                return rule.value
            continue
        for values in _match_indices(rule, atom, ctx):
            instance = conversion.to_form(substitute(rule.atom, values), _restrict_context(rules[:position], ctx))
            if instance == forms.from_atom(atom):
                ctx.record_method("the premises")
                return substitute(rule.value, values)
    return None


def _match_indices(rule: RewriteRule, atom: Term, ctx: Context) -> Iterator[dict[Term, Term]]:
    """Yield values in range for the indices of `rule`, taken from the subscripts in `atom`."""
    indices = {binder.variable for binder in rule.nest}
    choices: list[dict[Term, Term]] = [{}]
    for binder in rule.nest:
        candidates = dict.fromkeys(
            build.subtract(target.args[position], build.number(offset)) if offset else target.args[position]
            for pattern in walk_terms(rule.atom)
            if pattern.op in _SUBSCRIPTED
            for position, subscript in enumerate(pattern.args)
            if position and subscript.free_symbols == {binder.variable}
            if (offset := binders.get_offset(subscript, binder.variable, ctx.without_assumptions())) is not None
            for target in walk_terms(atom)
            if target.op == pattern.op
            and target.args[position:]
            and target.args[position].free_symbols <= atom.free_symbols
            if target.args[0] is pattern.args[0] or not indices.isdisjoint(pattern.args[0].free_symbols)
        )
        choices = [
            {**values, binder.variable: candidate}
            for values in choices
            for candidate in candidates
            if signs.is_integer(candidate, ctx)
            and signs.decide_condition(candidate >= substitute(binder.ends[0], values), ctx)
            and (
                binder.ends[1] is build.OO
                or signs.decide_condition(candidate <= substitute(binder.ends[1], values), ctx)
            )
        ]
    yield from choices


def instantiate_equations(root: Term, ctx: Context) -> list[Term]:
    """Return the unsolved quantified equations at the indices that are free in `root`, except those already in
    `ctx`.
    """
    instances = (
        substitute(rule.atom, values)
        for rule in solve_equations(ctx).quantified
        for values in _match_indices(rule, root, ctx)
    )
    return [equation for equation in islice(instances, _MAX_INSTANCES) if equation not in ctx.conditions]


def _get_relations(ctx: Context) -> list[forms.NormalForm]:
    system = solve_equations(ctx)
    return [conversion.to_form(relation, _restrict_context(system.rules, ctx)) for relation in system.relations]


def reduce_by_relations(form: forms.NormalForm, ctx: Context) -> forms.NormalForm:
    """Return `form` minus a multiple of a polynomial relation, if that is shorter."""
    for relation in _get_relations(ctx) if len(form) > 1 else ():
        members = [form, relation]
        if not all(members) or any(k < 0 for member in members for monomial in member for _, k in monomial):
            continue
        (scale, dividend), (_, divisor) = map(factoring.split_primitive, members)
        ring = factoring.PolynomialRing([dividend, divisor])
        if ring.is_small and ring.roots:
            rest = ring.to_form(ring.to_polynomial(dividend) % ring.to_polynomial(divisor))
            form = min(form, forms.scale_form(rest, scale), key=len)
    return form


def is_in_ideal(form: forms.NormalForm, ctx: Context) -> bool:
    """Return whether `form` is a combination of the relations with polynomial coefficients."""
    relations = _get_relations(ctx)
    cleared = [_clear_factors(member, ctx) for member in (form, *relations)] if relations else []
    members = [factoring.split_primitive(member)[1] for member in cleared if member]
    if len(members) < 2 or any(k < 0 for member in members for monomial in member for _, k in monomial):
        return False
    ring = factoring.PolynomialRing(members)
    if not ring.is_small or not ring.roots:
        return False
    ctx.consume_steps(20 * sum(map(len, members)))
    target, *generators = map(ring.to_polynomial, members)
    basis, _ = flint.fmpz_mpoly_vec(generators, ring.context).buchberger_naive(limits=_GROEBNER_LIMITS)
    if not target.reduction_primitive_part(basis).is_zero():
        return False
    ctx.record_method("the premises")
    return True
