"""Proof of an inequality by subtracting nonnegative multiples of known ones, each of which cancels one of its terms."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from checker.ir import build
from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.ir.traversal import walk_terms
from checker.symbolic import inequalities, matrices, signs
from checker.symbolic.core.context import Context, get_absolute_value_bounds
from checker.symbolic.core.sign import Sign
from checker.symbolic.normal import conversion, factoring, forms
from checker.symbolic.signs import definedness

_INEQUALITIES = (Op.LT, Op.LE, Op.GT, Op.GE)
_MAX_CANDIDATES, _MAX_FULL_ATTEMPTS, _MAX_PIVOTS = 48, 3, 3


class Remainder(NamedTuple):
    """The goal holds if `slack` has the sign `target_sign`. The `facts` have not been subtracted yet."""

    slack: Term
    target_sign: Sign
    facts: tuple[Term, ...]


def get_slack(inequality: Term) -> Term:
    """Return the greater side of `inequality` minus the smaller."""
    return build.subtract(*(inequality.args if inequality.op in (Op.GT, Op.GE) else inequality.args[::-1]))


def prove_goal(goal: Term, facts: Sequence[Term], ctx: Context) -> bool:
    """Return whether `goal` follows from `facts` in `ctx`."""
    if goal.op in _INEQUALITIES and not {build.OO, build.MINUS_OO} & {*goal.args}:
        premises = [premise for premise in ctx.premises if any(s.declaration.axes for s in premise.free_symbols)]
        usable = tuple(fact for fact in dict.fromkeys((*facts, *premises)) if fact.op in _INEQUALITIES)
        # A condition on an absolute value makes every sign query expensive.
        inner = ctx.with_assumptions(*(fact for fact in facts if all(n.function != "abs" for n in walk_terms(fact))))
        if usable and (_prove_by_chaining(goal, usable, inner) or _prove_both_signs(goal, usable, inner)):
            ctx.record_method("adding multiples of the premises", routine=True)
            return True
    if goal.op == Op.EQ and goal.args[0].shape is not None and _is_multiple_of_fact(goal, facts, ctx):
        return True
    prover = ctx.rules.provers.get(goal.op)
    return (ctx.rules.prove_inequality if prover is None else prover.prove)(goal, ctx.with_assumptions(*facts))


def _is_multiple_of_fact(goal: Term, facts: Sequence[Term], ctx: Context) -> bool:
    """Return whether the matrix equation `goal` is one of `facts` times a scalar that multiplies a member in it."""
    products = [node for node in walk_terms(goal) if node.op == Op.MUL and node.args[-1].op == Op.MEMBER and node.shape]
    scales = [build.mul(*node.args[:-1]) for node in products if node.free_symbols <= goal.free_symbols]
    return any(
        matrices.is_zero(build.subtract(build.subtract(*goal.args), build.mul(scale, build.subtract(*fact.args))), ctx)
        for fact in facts
        if fact.op == Op.EQ and fact.args[0].shape == goal.args[0].shape
        for scale in scales[:_MAX_PIVOTS]
        if definedness.is_total(scale, ctx)
    )


def _prove_both_signs(goal: Term, facts: tuple[Term, ...], ctx: Context) -> bool:
    """Prove |u| <= v as u <= v and -u <= v, with each such fact split in the same way."""
    goals = get_absolute_value_bounds(goal)
    facts = tuple(part for fact in facts for part in get_absolute_value_bounds(fact) or [fact])
    return bool(goals) and all(_prove_by_chaining(part, facts, ctx) for part in goals)


def _prove_by_chaining(goal: Term, facts: tuple[Term, ...], ctx: Context) -> bool:
    """Search breadth first with interval analysis, and then try all rules on the smallest remainders."""
    queue = [Remainder(get_slack(goal), Sign.POSITIVE if goal.op in (Op.LT, Op.GT) else Sign.NONNEGATIVE, facts)]
    seen = set()
    for remainder in queue:
        for successor in _generate_remainders(remainder, ctx):
            if successor[:2] not in seen and len(queue) < _MAX_CANDIDATES:
                if inequalities.prove_sign(successor.slack, ctx, successor.target_sign, 0) >= successor.target_sign:
                    return True
                seen.add(successor[:2])
                queue.append(successor)
    smallest = sorted(queue[1:], key=lambda remainder: _measure_complexity(remainder.slack, ctx))[:_MAX_FULL_ATTEMPTS]
    return any(inequalities.prove_sign(slack, ctx, sign) >= sign for slack, sign, _ in smallest)


def _measure_complexity(slack: Term, ctx: Context) -> tuple[int, int]:
    atoms = forms.get_atoms(conversion.to_form(slack, ctx))
    return sum(atom.op not in (Op.SYMBOL, Op.ADD) for atom in atoms), slack.node_count


def _generate_remainders(remainder: Remainder, ctx: Context) -> Iterator[Remainder]:
    goal_form = conversion.to_form(remainder.slack, ctx)
    goal_powers = {power for monomial in goal_form for power in monomial}
    for fact in remainder.facts:
        fact_form = conversion.to_form(get_slack(fact), ctx)
        shared = {(a, k) for monomial in fact_form for a, k in monomial if a.op != Op.SYMBOL and k > 0} & goal_powers
        pivots = sorted(shared, key=lambda p: (p[0].op == Op.POW or p[0].function == "exp", p[0].stable_hash, p[1]))
        for pivot in pivots[:_MAX_PIVOTS]:
            dividend, divisor = (_get_cofactor(form, pivot) for form in (goal_form, fact_form))
            multiplier = conversion.canonicalize(build.divide(dividend, divisor), ctx)
            sign = inequalities.prove_sign(multiplier, ctx, Sign.POSITIVE, 0)
            if sign >= Sign.NONNEGATIVE and _is_defined(multiplier, ctx):
                difference = conversion.to_form(
                    build.subtract(remainder.slack, build.mul(multiplier, get_slack(fact))), ctx
                )
                is_strict = sign is Sign.POSITIVE and fact.op in (Op.LT, Op.GT)
                yield Remainder(
                    forms.to_term(factoring.cancel_if_shorter(difference, ctx)),
                    Sign.NONNEGATIVE if is_strict else remainder.target_sign,
                    tuple(other for other in remainder.facts if other is not fact),
                )


def _get_cofactor(form: forms.NormalForm, power: tuple[Term, forms.Rational]) -> Term:
    return forms.to_term({monomial - {power}: c for monomial, c in form.items() if power in monomial})


def _is_defined(multiplier: Term, ctx: Context) -> bool:
    """Return whether the divisors of `multiplier` are nonzero. Its atoms are known to be defined."""
    divisors = {atom for monomial in conversion.to_form(multiplier, ctx) for atom, k in monomial if k < 0}
    return all(signs.is_nonzero(atom.args[0] if atom.op == Op.POW else atom, ctx) for atom in divisors)
