"""The zero test: clear the denominators, then search for relations between the remaining atoms."""

from itertools import pairwise
from math import prod

from checker.ir.build import ONE, subtract
from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.symbolic import signs
from checker.symbolic.core.context import Context, MemoKey
from checker.symbolic.normal import (
    binders,
    cases,
    conversion,
    equalities,
    factoring,
    forms,
    gammas,
    powers,
    radicals,
    ranges,
    special_functions,
    trigonometry,
)
from checker.symbolic.signs import definedness

_MAX_DEPTH = 60
_MIN_FACTORED_TERMS = 200  # terms, once it is multiplied out
# Each rule rewrites a term with fewer independent atoms, or returns None.
_REWRITE_RULES = (
    cases.eliminate_last_weight,
    cases.rewrite_max_as_abs,
    gammas.relate_gammas,
    trigonometry.relate_arctangents,
    special_functions.relate_special_functions,
    radicals.rewrite_conjugates,
    ranges.align_ranges,
)
_IS_ZERO: MemoKey[Term, bool] = MemoKey()


def is_zero(node: Term, ctx: Context, depth: int = 0) -> bool:
    cache = ctx.get_memo(_IS_ZERO)
    if node not in cache:
        cache[node] = False  # the result of a recursive call
        try:
            cache[node] = depth < _MAX_DEPTH and (_has_equal_factors(node, ctx) or _prove_zero(node, ctx, depth))
        except forms.UndefinedError:
            return False
    return cache[node]


def _has_equal_factors(node: Term, ctx: Context) -> bool:
    """Return whether `node` is the difference of two long products with equal factors."""
    if node.op != Op.ADD or len(node.args) != 2 or max(map(_estimate_term_count, node.args)) < _MIN_FACTORED_TERMS:
        return False
    left, right = (conversion.to_factors(side, ctx) for side in node.args)
    return left.powers == right.powers and left.coefficient == -right.coefficient


def _estimate_term_count(node: Term) -> int:
    """Estimate the number of terms in the expansion of a product of several polynomials."""
    powers = (part.args if part.op == Op.POW else (part, ONE) for part in (node.args if node.op == Op.MUL else (node,)))
    lengths = [
        len(base.args)
        for base, exponent in powers
        if base.op == Op.ADD and exponent.op == Op.NUMBER
        for _ in range(min(abs(int(exponent.value)), 8))
    ]
    return prod(lengths[:8]) if len(lengths) > 1 else 1


def _may_introduce_pole(part: Term, bound: frozenset[Term], ctx: Context) -> bool:
    """Return whether the normal form of `part` may divide by zero at a point where `part` is defined."""
    if part.shape is not None or not part.args:
        return False
    scope = ctx if part.free_symbols.isdisjoint(bound) else ctx.without_assumptions()
    if part.op == Op.PRODUCT or (part.op == Op.POW and part.args[1].op != Op.NUMBER):
        return not signs.is_nonzero(part.args[0], scope)
    return bool(definedness.get_gates(part)) and not definedness.is_total(part, scope)


def _split_independent_parts(form: forms.NormalForm) -> list[forms.NormalForm]:
    """Partition the terms of `form` into groups that share no symbol, so that their case counts add and do not
    multiply.
    """
    parents: dict[Term, Term] = {}

    def find_root(symbol: Term) -> Term:
        while parents.setdefault(symbol, symbol) is not symbol:
            parents[symbol] = symbol = parents[parents[symbol]]
        return symbol

    symbols = {monomial: [symbol for atom, _ in monomial for symbol in atom.free_symbols] for monomial in form}
    for first, second in (pair for monomial_symbols in symbols.values() for pair in pairwise(monomial_symbols)):
        parents[find_root(first)] = find_root(second)
    parts: dict[Term | None, forms.NormalForm] = {}
    for monomial, monomial_symbols in symbols.items():
        parts.setdefault(find_root(monomial_symbols[0]) if monomial_symbols else None, {})[monomial] = form[monomial]
    return [form] if None in parts else list(parts.values())


def _prove_zero(node: Term, ctx: Context, depth: int) -> bool:
    rational_form = conversion.to_form(node, ctx)
    if len(factoring.get_denominators(rational_form)) > factoring.MAX_DENOMINATORS:
        rational_form = factoring.cancel_each_pole(rational_form, ctx)
    form = factoring.get_numerator(rational_form, ctx)
    if not form:
        return True
    if forms.get_constant(form) is not None:
        return False
    if trigonometry.is_zero_by_euler(form, ctx) or powers.combine_exponents(form, ctx) == {}:
        return True
    # The forms of x**(a - 1) and of I(x != 0)/x have divisors that may be zero. An identity between forms extends to
    # such points by continuity, but an argument about special points must retain its divisors.
    has_pole = any(_may_introduce_pole(part, bound, ctx) for part, bound in binders.walk_with_scope(node))
    if has_pole:
        form = rational_form
    elif equalities.is_in_ideal(form, ctx):
        return True
    root = forms.to_term(form)
    for rule in _REWRITE_RULES:
        rewritten = rule(root, ctx)
        if rewritten is not None and rewritten is not root and conversion.to_form(rewritten, ctx) != form:
            return is_zero(rewritten, ctx, depth + 1)
    if instances := equalities.instantiate_equations(root, ctx):
        return is_zero(root, ctx.with_assumptions(*instances), depth + 1)
    if ranges.is_zero_by_merging(form, ctx, depth) or ranges.is_zero_by_induction(form, ctx, depth):
        return True
    if radicals.is_zero_by_squaring(form, ctx, depth):
        return True
    parts = _split_independent_parts(form)
    if len(parts) > 1 and all(is_zero(forms.to_term(part), ctx, depth + 1) for part in parts):
        return True
    branches = (has_pole and cases.split_cases(node, ctx)) or cases.split_cases(root, ctx)
    if branches is None or not all(
        is_zero(term, inner, depth + 1) or _is_contradictory(inner) for term, inner in branches
    ):
        return False
    ctx.record_method("a split into cases")
    return True


def _is_contradictory(ctx: Context) -> bool:
    """Return whether the equations of `ctx` make both sides of one of its disequations equal."""
    disequations = (
        c
        for c in ctx.conditions
        if c.op == Op.NE and c.args[0].shape is None and signs.is_integer(subtract(*c.args), ctx)
    )
    return any(not conversion.to_form(subtract(*condition.args), ctx) for condition in disequations)
