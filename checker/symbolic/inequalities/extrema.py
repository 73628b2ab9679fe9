"""Rules for the maximum and minimum over an index."""

from collections.abc import Iterator
from dataclasses import replace

from checker.ir import build
from checker.ir.build import MINUS_OO, OO
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.ir.traversal import substitute, walk_terms
from checker.symbolic import signs
from checker.symbolic.core.context import Context
from checker.symbolic.core.sign import Sign
from checker.symbolic.inequalities.goal import Goal, make_unused_variable
from checker.symbolic.inequalities.relaxation import LOWER, UPPER, generate_relaxations, make_rule
from checker.symbolic.inequalities.summands import Binder, find_distributions, get_factors
from checker.symbolic.signs import facts


def prove_by_extrema(goal: Goal) -> Sign:
    """Replace a maximum that needs an upper bound by its value at a fresh index, and likewise a minimum.

    A finite maximum is attained, so it suffices to prove the result for every index. This needs no search depth.
    """
    ctx, witnesses = goal.ctx, []

    def find_witness(node: Term, direction: int, inner_ctx: Context) -> Iterator[Term]:
        if inner_ctx is ctx and node.op == (Op.LARGEST if direction == UPPER else Op.SMALLEST):
            body, variable, low, high = node.args
            if {MINUS_OO, OO}.isdisjoint((low, high)) and signs.decide_condition(low <= high, ctx):
                index = make_unused_variable(variable, ctx, goal.original)
                witnesses.append((index, low, high))
                yield substitute(body, {variable: index})

    if not _has_extremum(goal):
        return Sign.UNKNOWN
    for relaxed in generate_relaxations(goal.original, LOWER, ctx, find_witness):
        return ctx.rules.prove_sign(relaxed, ctx.enter_binder(*witnesses[-1]), goal.target_sign, goal.depth)
    return Sign.UNKNOWN


def prove_by_instantiation(goal: Goal) -> Sign:
    """A maximum, and a sum of nonnegative terms, is at least its term at any index in scope."""
    free_indices = sorted(goal.original.free_symbols, key=lambda symbol: symbol.stable_hash)
    free_indices = [s for s in free_indices if s.declaration.bounds and not s.declaration.axes and s.shape is None]

    def find_terms(node: Term, direction: int, ctx: Context) -> Iterator[Term]:
        if node.op in ((Op.SMALLEST,) if direction == UPPER else (Op.LARGEST, Op.SUM)):
            body, variable, low, high = node.args
            terms = [
                substitute(body, {variable: index})
                for index in dict.fromkeys((*reversed(ctx.ranges), *free_indices))
                if signs.is_integer(index, ctx) and facts.is_in_range(index, low, high, ctx)
            ]
            if terms and (node.op != Op.SUM or signs.is_nonnegative(body, ctx.enter_binder(variable, low, high))):
                yield from terms
                if len(terms) == 2:
                    yield build.mul(build.HALF, build.add(*terms))

    relaxations = generate_relaxations(goal.original, LOWER, goal.ctx, find_terms)
    # Each step removes a binder, so it needs no search depth.
    return goal.select_strongest(replace(goal, depth=goal.depth + 1).prove_subgoal(relaxed) for relaxed in relaxations)


def prove_by_averages(goal: Goal) -> Sign:
    """An average lies between the minimum and the maximum of its terms."""
    return make_rule(_find_average_bounds)(goal) if _has_extremum(goal) else Sign.UNKNOWN


def _find_average_bounds(node: Term, direction: int, ctx: Context) -> Iterator[Term]:
    if node.op not in (Op.SUM, Op.SMALLEST if direction == UPPER else Op.LARGEST):
        return
    binder = Binder(Op.SUM, *node.args[1:])
    if not (binder.is_finite_sum and signs.is_integer(binder.length, ctx) and signs.is_positive(binder.length, ctx)):
        return
    factors = list(get_factors(node.args[0]))
    if node.op != Op.SUM:
        yield build.divide(binder.bind(node.args[0]), binder.length)
    elif (weight := next((w for w in find_distributions(node.args[0], binder, ctx) if w in factors), None)) is not None:
        factors.remove(weight)
        yield make_term(Op.LARGEST if direction == UPPER else Op.SMALLEST, (build.mul(*factors), *node.args[1:]))


def _has_extremum(goal: Goal) -> bool:
    return any(node.op in (Op.LARGEST, Op.SMALLEST) for node in walk_terms(goal.original))
