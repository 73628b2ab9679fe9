"""The Cauchy-Schwarz inequality for the sums, integrals and inner products of a difference."""

from collections.abc import Iterator
from itertools import permutations, product

from checker.ir import build
from checker.ir.build import ONE, TWO, subtract
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.terms import Term, make_term
from checker.ir.traversal import walk_terms
from checker.symbolic import normal, signs
from checker.symbolic.core.context import Context
from checker.symbolic.core.sign import Sign
from checker.symbolic.inequalities.goal import Goal
from checker.symbolic.inequalities.summands import Binder, Summand, find_distributions
from checker.symbolic.signs import definiteness
from checker.symbolic.signs.polynomials import to_polynomial


def prove_by_cauchy_schwarz(goal: Goal) -> Sign:
    """Assume the Cauchy-Schwarz inequality for each sum and inner product of `goal`, and retry."""
    ctx, lemmas, max_depth = goal.ctx, [], min(goal.depth - 1, 1)
    present = set(_find_outer_sums(goal.simplified))
    if not any(
        (n not in (-1, 1) and any(part in present for part in walk_terms(a))) or sum(a in present for a, _ in m) > 1
        for m in to_polynomial(goal.simplified)
        for a, n in m
    ) and not any(node.op == Op.POW and node.args[1] is build.HALF for node in walk_terms(goal.original)):
        return Sign.UNKNOWN  # the difference is linear in its sums
    metrics = [node.args[0] for node in walk_terms(goal.original) if node.op == Op.INVERSE]
    for node in dict.fromkeys(candidate for form in goal.forms for candidate in _find_outer_sums(form)):
        if node not in present and signs.is_nonnegative(node, ctx):
            lemmas.append(normal.simplify(node, ctx))
        for first, second in _generate_majorants(node, metrics, ctx):
            # Both occur in the difference, so they converge.
            if all(present.issuperset(_find_outer_sums(normal.simplify(part, ctx))) for part in (first, second)):
                lemmas.append(normal.simplify(subtract(build.mul(first, second), build.power(node, TWO)), ctx))
                max_depth = goal.depth - 1
    conditions = [lemma >= build.ZERO for lemma in dict.fromkeys(lemmas) if lemma.op != Op.NUMBER]
    conditions = [condition for condition in conditions if condition not in ctx.conditions]
    if not conditions:
        return Sign.UNKNOWN
    return ctx.rules.prove_sign(goal.original, ctx.with_assumptions(*conditions), goal.target_sign, max_depth)


def _find_outer_sums(root: Term) -> Iterator[Term]:
    """Yield the outermost sums, integrals and traces of `root`."""
    if root.op in (Op.SUM, Op.INTEGRAL, Op.TRACE):
        yield root
    elif root.op in (Op.ADD, Op.MUL, Op.POW, Op.CALL) and root.shape is None:
        for arg in root.args:
            yield from _find_outer_sums(arg)


def _generate_majorants(node: Term, metrics: list[Term], ctx: Context) -> Iterator[tuple[Term, Term]]:
    """For `node`, the sum of w f g with w >= 0, yield the sums of w f**2 and w g**2, whose product bounds its
    square. For an inner product, the invertible `metrics` give pairs of dual norms.
    """
    if node.op == Op.TRACE:
        word = node.args[0].args if node.args[0].op == Op.MATMUL else ()
        splits = [(word[:index], (ONE, ONE), word[index:]) for index in range(1, len(word)) if len(word) <= 3]
        if len(word) == 3 and definiteness.infer_definiteness(word[1], ctx):
            splits.append((word[:1], (word[1], word[1]), word[2:]))
        for metric in metrics if len(word) == 2 else ():
            if metric.shape == (get_dimensions(word[0])[1],) * 2 and definiteness.infer_definiteness(metric, ctx):
                splits += [(word[:1], (a, b), word[1:]) for a, b in permutations((metric, metric.I))]
        for left_letters, (left_metric, right_metric), right_letters in splits:
            left, right = build.mul(*left_letters), build.mul(*right_letters)
            squares = build.mul(left, left_metric, left.T), build.mul(right.T, right_metric, right)
            first, second = (square if square.shape is None else make_term(Op.TRACE, (square,)) for square in squares)
            yield first, second
        return
    if node.op == Op.INTEGRAL and not signs.decide_condition(node.args[2] <= node.args[3], ctx):
        return
    outer = Summand((Binder(node.op, *node.args[1:]),), ())
    factors = node.args[0].args if node.args[0].op == Op.MUL else node.args[:1]
    inside = outer.enter_binders(ctx)
    binder = outer.binders[0]
    for weight in find_distributions(node.args[0], binder, ctx):
        if signs.is_positive(weight, inside):
            yield ONE, binder.bind(build.divide(build.power(node.args[0], TWO), weight))
    roles = [(0, 1, 2) if signs.is_nonnegative(factor, inside) else (1, 2) for factor in factors]
    for choice in product(*roles) if len(factors) <= 4 else ():
        if next((role for role in choice if role), 2) == 1:
            w, f, g = (build.mul(*(x for x, role in zip(factors, choice, strict=True) if role == i)) for i in range(3))
            yield outer.build_term(build.mul(w, f, f)), outer.build_term(build.mul(w, g, g))
