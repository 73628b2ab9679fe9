"""Rules for monotone functions, and for convex ones: tangent bounds and Jensen's inequality."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from checker.ir import build
from checker.ir.build import MINUS_ONE, ONE, ZERO, negate, subtract
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.terms import Term, get_integer_value, make_term
from checker.ir.traversal import make_fresh_variable, replace_args, substitute, walk_terms
from checker.symbolic import normal, signs
from checker.symbolic.calculus import derivative
from checker.symbolic.core.context import Context
from checker.symbolic.core.sign import Sign
from checker.symbolic.inequalities.convexity import UnaryFunctionInfo, get_function_info
from checker.symbolic.inequalities.goal import Goal
from checker.symbolic.inequalities.summands import Summand, get_factors, split_summands
from checker.symbolic.signs import definedness, definiteness
from checker.symbolic.signs.polynomials import to_polynomial

_POINT = build.symbol("u")


class WeightedFunctionTerm(NamedTuple):
    """The product of `weight` and the unary function call `node`, under the binders of `weight`."""

    weight: Summand
    node: Term
    function: UnaryFunctionInfo

    @property
    def argument(self) -> Term:
        return self.node.args[self.function.argument_index]

    def apply_to(self, point: Term) -> Term:
        return replace_args(
            self.node, (point if i == self.function.argument_index else a for i, a in enumerate(self.node.args))
        )

    def apply_weight(self, body: Term) -> Term:
        return self.weight.build_term(build.mul(*self.weight.factors, body))

    def infer_convexity(self, ctx: Context) -> Sign:
        """Return the sign of the weight times the curvature. The term is convex unless it is UNKNOWN."""
        weight = build.mul(build.number(self.function.curvature), *self.weight.factors)
        return (
            signs.infer_interval(weight, self.weight.enter_binders(ctx)).sign
            if self.function.curvature
            else Sign.UNKNOWN
        )

    def is_in_domain(self, point: Term, ctx: Context) -> bool:
        """Return whether the argument and `point` lie where the function has its curvature and monotonicity."""
        inside = self.weight.enter_binders(ctx)
        defined = self.node.function == "log" or signs.is_positive(self.argument, inside)
        return self.function.is_total or (defined and signs.is_positive(point, ctx))


def prove_by_monotonicity(goal: Goal) -> Sign:
    return goal.select_strongest(sign for form in goal.forms for sign in _invert_monotone_functions(form, goal))


def _invert_monotone_functions(difference: Term, goal: Goal) -> Iterator[Sign]:
    ctx = goal.ctx
    summands = split_summands(difference, ctx)
    if any(summand.binders for summand in summands):
        return
    weighted_terms, rest = _split_by_function(summands, ctx, "log")
    merged = _merge_logarithms(weighted_terms, ctx)
    if len(merged) == 1 and (weighted := merged[0]).infer_convexity(ctx):
        # rest - w log(u) has the sign of exp(rest / w) - u.
        level = normal.simplify(
            build.divide(rest, negate(weighted.weight.build_term()))
            if weighted.infer_convexity(ctx) == Sign.POSITIVE
            else rest,
            ctx,
        )
        if normal.is_zero(rest, ctx) or (
            weighted.infer_convexity(ctx) == Sign.POSITIVE
            and (not level.free_symbols or _contains_exponential(weighted.argument))
        ):
            yield min(
                weighted.infer_convexity(ctx), goal.prove_subgoal(subtract(build.call("exp", level), weighted.argument))
            )
    for key in _collect_function_keys(summands, ctx):
        weighted_terms, rest = _split_by_function(summands, ctx, key)
        if (
            len(weighted_terms) != 2
            or not weighted_terms[0].function.monotonicity
            or weighted_terms[0].function != weighted_terms[1].function
        ):
            continue
        first, second = weighted_terms
        balanced = normal.is_zero(build.add(first.weight.build_term(), second.weight.build_term()), ctx)
        if balanced and first.is_in_domain(second.argument, ctx) and normal.is_zero(rest, ctx):
            increase = build.mul(build.number(first.function.monotonicity), subtract(first.argument, second.argument))
            strict = first.node.op == Op.CALL or (first.node.op == Op.POW and signs.is_nonzero(first.node.args[1], ctx))
            yield min(
                goal.prove_subgoal(build.mul(first.weight.build_term(), increase)),
                Sign.POSITIVE if strict else Sign.NONNEGATIVE,
            )


def prove_by_logarithms(goal: Goal) -> Sign:
    """P - Q has the sign of log(P) - log(Q) if both are positive. That simplifies variable exponents and products."""
    sides = goal.original.args if goal.original.op == Op.ADD else ()
    has_exponent = any(
        node.op == Op.PRODUCT or node.function == "exp" or (node.op == Op.POW and node.args[1].free_symbols)
        for side in sides
        for node in get_factors(side)
    )
    larger = [side for side in sides if has_exponent and signs.is_positive(side, goal.ctx)]
    smaller = [negate(side) for side in sides if side not in larger]
    if not larger or not smaller:
        return Sign.UNKNOWN
    ctx = goal.ctx
    if len(smaller) == 1 and signs.is_nonnegative(smaller[0], ctx):
        # Where the base of a positive power is 0, so is Q, and P - Q > 0.
        powers = [f for f in get_factors(smaller[0]) if f.op == Op.POW and signs.is_positive(f.args[1], ctx)]
        bases = [f.args[0] for f in powers if signs.infer_interval(f.args[0], ctx).sign is Sign.NONNEGATIVE]
        ctx = ctx.with_assumptions(*(base > ZERO for base in bases)) if bases else ctx
    if not all(signs.is_positive(side, ctx) for side in smaller):
        return Sign.UNKNOWN
    difference = subtract(*(build.call("log", normal.simplify(build.add(*side), ctx)) for side in (larger, smaller)))
    return goal.prove_subgoal(normal.simplify(difference, ctx), ctx)


def prove_by_exponentiation(goal: Goal) -> Sign:
    """A sum of terms w log(u), where some u is a sum, has the sign of the product of the u**w, minus 1."""
    ctx = goal.ctx
    weighted_terms, rest = _split_by_function(split_summands(goal.original, ctx), ctx, "log")
    if rest is not ZERO or len(weighted_terms) < 3 or any(weighted.weight.binders for weighted in weighted_terms):
        return Sign.UNKNOWN
    if not any(weighted.argument.op in (Op.SUM, Op.INTEGRAL) for weighted in weighted_terms):
        return Sign.UNKNOWN
    larger, smaller = [], []
    for weighted in _merge_equal_calls(weighted_terms):
        weight = normal.simplify(weighted.weight.build_term(), ctx)
        if signs.is_nonnegative(weight, ctx):
            larger.append(build.power(weighted.argument, weight))
        else:
            smaller.append(build.power(weighted.argument, negate(weight)))
    if not all(signs.is_positive(weighted.argument, ctx) for weighted in weighted_terms):
        return Sign.UNKNOWN
    return goal.prove_subgoal(subtract(build.mul(*larger), build.mul(*smaller)))


def _contains_exponential(term: Term) -> bool:
    return any(node.function == "exp" for node in walk_terms(term))


def prove_by_jensen(goal: Goal) -> Sign:
    """The sum of w f(u) is at least W f(sum of w u / W), where W is the sum of the weights."""
    return goal.select_strongest(sign for form in goal.forms for sign in _apply_jensen(form, goal))


def _apply_jensen(difference: Term, goal: Goal) -> Iterator[Sign]:
    ctx = goal.ctx
    summands = split_summands(difference, ctx)
    for key in _collect_function_keys([summand for summand in summands if summand.binders], ctx):
        weighted_terms, rest = _split_by_function(summands, ctx, key)
        groupings = [weighted_terms]
        if key == "log":
            bound, free = (
                [b for b in weighted_terms if b.weight.binders],
                [b for b in weighted_terms if not b.weight.binders],
            )
            groupings = [[*_merge_logarithms(bound, ctx, apart), *free] for apart in (False, True)]
        attempts = [(group, rest) for group in groupings[: 1 + (groupings[0] != groupings[-1])]]
        if key == "log" and (absorbed := _absorb_summands(groupings[0], rest, ctx)):
            attempts.insert(0, absorbed)
        if key == "log" and len(groupings[0]) == 2 and (rescaled := _match_total_weight(*groupings[0], ctx=ctx)):
            attempts.append((rescaled, rest))
        for group, rest in attempts:
            means = [
                _evaluate_at_mean(weighted, ctx) if weighted.weight.binders and weighted.infer_convexity(ctx) else None
                for weighted in group
            ]
            if any(mean is not None for mean in means):
                bounds = [
                    b.apply_weight(b.node) if mean is None else mean for b, mean in zip(group, means, strict=True)
                ]
                # The depth is limited, so that one grouping leaves steps for the next.
                yield ctx.rules.prove_sign(build.add(rest, *bounds), ctx, goal.target_sign, min(goal.depth - 1, 1))


def _match_total_weight(
    averaged: WeightedFunctionTerm, single: WeightedFunctionTerm, *, ctx: Context
) -> list[WeightedFunctionTerm] | None:
    """Rewrite w log(u) in `averaged` as (w / c) log(u**c), so that its total weight cancels that of `single`."""
    if single.weight.binders or not signs.is_positive(averaged.argument, averaged.weight.enter_binders(ctx)):
        return None
    scale = normal.simplify(negate(build.divide(averaged.weight.build_term(), single.weight.build_term())), ctx)
    if scale is ONE or not signs.is_nonzero(scale, ctx) or not definedness.is_total(scale, ctx):
        return None
    weight = Summand(averaged.weight.binders, (build.power(scale, MINUS_ONE), *averaged.weight.factors))
    return [averaged._replace(weight=weight, node=averaged.apply_to(build.power(averaged.argument, scale))), single]


def _absorb_summands(
    logarithms: list[WeightedFunctionTerm], rest: Term, ctx: Context
) -> tuple[list[WeightedFunctionTerm], Term] | None:
    """Rewrite the sum of w log(u) + v as that of w log(u exp(v / w)), which gives the Gibbs variational principle."""
    first, *others = logarithms
    weight, inner = build.mul(*first.weight.factors), first.weight.enter_binders(ctx)
    if not first.weight.binders or not signs.is_nonzero(weight, inner):
        return None
    absorbed, remaining = [], []
    for summand in split_summands(rest, ctx):
        if (factors := next(summand.align_variables(first.weight), None)) is not None:
            absorbed.append(build.mul(*factors))
        else:
            remaining.append(summand.build_term())
    if not absorbed:
        return None
    exponent = normal.simplify(build.divide(build.add(*absorbed), weight), inner)
    node = first.apply_to(build.mul(first.argument, build.call("exp", exponent)))
    return [first._replace(node=node), *others], build.add(*remaining)


def _evaluate_at_mean(weighted: WeightedFunctionTerm, ctx: Context) -> Term | None:
    bound = {binder.variable for binder in weighted.weight.binders}
    if weighted.argument.free_symbols.isdisjoint(bound) or not weighted.apply_to(ONE).free_symbols.isdisjoint(bound):
        return None
    total = normal.simplify(weighted.weight.build_term(), ctx)
    finite = all(binder.is_finite_sum for binder in weighted.weight.binders)
    if not signs.is_nonzero(total, ctx) or not (
        finite or all(n.op not in (Op.SUM, Op.INTEGRAL) for n in walk_terms(total))
    ):
        return None
    mean = normal.simplify(build.divide(weighted.apply_weight(weighted.argument), total), ctx)
    if (
        weighted.node.op == Op.POW
        and signs.is_positive(weighted.node.args[1], ctx)
        and signs.is_nonnegative(weighted.argument, weighted.weight.enter_binders(ctx))
    ):
        return build.mul(total, weighted.apply_to(mean))  # a positive power keeps its curvature at 0
    # A mean of positive arguments is positive.
    return build.mul(total, weighted.apply_to(mean)) if weighted.is_in_domain(ONE, ctx) else None


def prove_by_tangents(goal: Goal) -> Sign:
    return goal.select_strongest(sign for form in goal.forms for sign in _apply_tangent_bounds(form, goal))


def _apply_tangent_bounds(difference: Term, goal: Goal) -> Iterator[Sign]:
    ctx = goal.ctx
    summands = split_summands(difference, ctx)
    for key in _collect_function_keys(summands, ctx):
        weighted_terms, rest = _split_by_function(summands, ctx, key)
        if weighted_terms[0].node.op == Op.POW and get_integer_value(weighted_terms[0].node.args[1]) is not None:
            continue
        expanded_terms, weighted_terms = weighted_terms, _merge_equal_calls(weighted_terms)
        points = [
            weighted.argument
            for weighted in weighted_terms
            if not weighted.weight.binders and not weighted.infer_convexity(ctx)
        ]
        neutral = ZERO if weighted_terms[0].function.is_total else ONE
        attempts = [(weighted_terms, point) for point in dict.fromkeys((*points[:3], neutral))]
        if key == "log":
            attempts.insert(0, (_merge_logarithms(expanded_terms, ctx), ONE))
        for group, point in attempts:
            lines = [_build_tangent(weighted, point, ctx) for weighted in group]
            if any(line is not None for line in lines):
                bounds = [
                    weighted.apply_weight(weighted.node if line is None else line)
                    for weighted, line in zip(group, lines, strict=True)
                ]
                is_strict = any(
                    line is not None and _is_strict_bound(b, point, ctx) for b, line in zip(group, lines, strict=True)
                )
                sign = goal.prove_subgoal(build.add(rest, *bounds), target_sign=Sign.NONNEGATIVE if is_strict else None)
                yield Sign.POSITIVE if sign and is_strict else sign


def _merge_equal_calls(weighted_terms: list[WeightedFunctionTerm]) -> list[WeightedFunctionTerm]:
    """Add the weights of each call that is under no binder, so that (1 - t) f(y) has one weight with a sign."""
    merged: dict[Term | int, WeightedFunctionTerm] = {}
    for index, weighted in enumerate(weighted_terms):
        key = index if weighted.weight.binders else weighted.node
        if key in merged:
            total = build.add(merged[key].weight.build_term(), weighted.weight.build_term())
            weighted = weighted._replace(weight=Summand((), (total,)))
        merged[key] = weighted
    return list(merged.values())


def _build_tangent(weighted: WeightedFunctionTerm, point: Term, ctx: Context) -> Term | None:
    if (
        not weighted.infer_convexity(ctx)
        or not weighted.is_in_domain(point, ctx)
        or not all(b.is_finite_sum for b in weighted.weight.binders)
    ):
        return None
    if weighted.node.function == "log" and weighted.argument.op == point.op == Op.DET:
        matrix, base = weighted.argument.args[0], point.args[0]
        if (
            matrix.shape == base.shape
            and definiteness.infer_definiteness(matrix, weighted.weight.enter_binders(ctx))
            and definiteness.infer_definiteness(base, ctx)
        ):
            return build.add(
                weighted.apply_to(point),
                make_term(Op.TRACE, (build.mul(base.I, matrix),)),
                negate(get_dimensions(base)[0]),
            )
    variable = make_fresh_variable(_POINT, weighted.node, point)
    slope = derivative.differentiate_term(weighted.apply_to(variable), variable, ctx)
    if slope is None:
        return None
    slope = derivative.eliminate_derivatives(substitute(slope, {variable: point}), ctx)
    return build.add(weighted.apply_to(point), build.mul(slope, subtract(weighted.argument, point)))


def _is_strict_bound(weighted: WeightedFunctionTerm, point: Term, ctx: Context) -> bool:
    """A strictly convex function meets its tangent at one point only."""
    if (
        weighted.node.op != Op.CALL
        or weighted.weight.binders
        or weighted.infer_convexity(ctx) < Sign.POSITIVE
        or point.op == Op.DET
    ):
        return False
    return signs.is_nonzero(normal.split_fraction(subtract(weighted.argument, point), ctx)[0], ctx)


def _get_function_key(node: Term) -> object:
    return node.function if node.op == Op.CALL else node.args[node.op == Op.POW]


def _collect_function_keys(summands: list[Summand], ctx: Context) -> list[object]:
    """Return the keys of the convex, concave or monotone functions among the factors of `summands`, `log` first."""
    keys = {
        _get_function_key(factor): None
        for summand in summands
        for factor in summand.factors
        if factor.free_symbols
        and (function := get_function_info(factor, ctx))
        and (function.curvature or function.monotonicity)
    }
    return sorted(keys, key=lambda key: key != "log")


def _split_by_function(summands: list[Summand], ctx: Context, key: object) -> tuple[list[WeightedFunctionTerm], Term]:
    """Return the `summands` that have a factor with function `key`, and the sum of the others."""
    weighted_terms, rest = [], []
    for summand in summands:
        for i, factor in enumerate(summand.factors):
            if (function := get_function_info(factor, summand.enter_binders(ctx))) and _get_function_key(factor) == key:
                weighted_terms.append(
                    WeightedFunctionTerm(
                        Summand(summand.binders, summand.factors[:i] + summand.factors[i + 1 :]), factor, function
                    )
                )
                break
        else:
            rest.append(summand.build_term())
    return weighted_terms, build.add(*rest)


def _merge_logarithms(
    weighted_terms: list[WeightedFunctionTerm], ctx: Context, separate_variables: bool = False
) -> list[WeightedFunctionTerm]:
    """Merge the logarithms that have proportional weights, making each weight nonpositive if it has a sign.

    With `separate_variables`, logarithms over different bound variables are not merged, as in a sum of two
    divergences.
    """
    merged: list[WeightedFunctionTerm] = []
    for weighted in weighted_terms:
        both = Summand(weighted.weight.binders, (weighted.argument, *weighted.weight.factors))
        for i, group in enumerate(merged):
            bound = {binder.variable for binder in group.weight.binders if separate_variables}
            alignments = (
                f
                for f in both.align_variables(group.weight)
                if f[0].free_symbols & bound == group.argument.free_symbols & bound
            )
            ratios = ((f[0], _get_ratio(f[1:], group.weight.factors)) for f in alignments)
            if match := next(((argument, ratio) for argument, ratio in ratios if ratio), None):
                joint = build.mul(group.argument, build.power(match[0], build.number(match[1])))
                merged[i] = group._replace(node=group.apply_to(joint))
                break
        else:
            if not weighted.infer_convexity(ctx):
                flipped = Summand(weighted.weight.binders, (MINUS_ONE, *weighted.weight.factors))
                weighted = WeightedFunctionTerm(
                    flipped, weighted.apply_to(build.power(weighted.argument, MINUS_ONE)), weighted.function
                )
            merged.append(weighted)
    return merged


def _get_ratio(first: tuple[Term, ...], second: tuple[Term, ...]) -> Fraction:
    """Return the rational r for which the product of `first` is r times that of `second`, or 0 if there is none."""
    p, q = (to_polynomial(build.mul(*factors)) for factors in (first, second))
    ratios = {p[monomial] / q[monomial] for monomial in p} if p.keys() == q.keys() else set()
    return ratios.pop() if len(ratios) == 1 else Fraction(0)
