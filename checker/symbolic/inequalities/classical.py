"""Bounds by the classical inequalities: means, Hölder, Jensen, Pinsker, Hoeffding, and the integral test."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, product

from checker.ir import build
from checker.ir.build import HALF, MINUS_OO, ONE, OO, TWO, ZERO, call, divide, subtract
from checker.ir.operators import Op
from checker.ir.terms import Term, get_integer_value, make_term
from checker.ir.traversal import replace_subterms, substitute, walk_terms
from checker.symbolic import normal, signs
from checker.symbolic.calculus import derivative
from checker.symbolic.core.context import Context
from checker.symbolic.core.sign import Sign
from checker.symbolic.inequalities.convexity import Segment
from checker.symbolic.inequalities.goal import generate_inequalities, make_unused_variable
from checker.symbolic.inequalities.relaxation import LOWER, UPPER
from checker.symbolic.inequalities.second_derivative import compute_supporting_slope, describe_interval
from checker.symbolic.inequalities.summands import Binder, find_distributions, get_factors
from checker.symbolic.signs import definedness

_REAL = build.symbol("u")
_SIDE_CONDITION_DEPTH = 2


def _is_nonnegative(term: Term, ctx: Context) -> bool:
    return bool(ctx.rules.prove_sign(term, ctx, Sign.NONNEGATIVE, _SIDE_CONDITION_DEPTH))


def _is_fractional_power(node: Term) -> bool:
    return node.op == Op.POW and get_integer_value(node.args[1]) is None


def find_mean_bounds(node: Term, direction: int, ctx: Context) -> Iterator[Term]:
    """The geometric mean is at most the arithmetic mean. With weights, this includes Young's inequality."""
    if node.op == Op.PRODUCT and direction == UPPER:
        binder = Binder(Op.SUM, *node.args[1:])
        body, inner = node.args[0], binder.enter(ctx)
        choices = [body.args] if body.op == Op.POW and binder.variable in body.args[1].free_symbols else []
        for base, weight in (*choices, (body, ONE)) if binder.is_finite_sum else ():
            total = normal.simplify(binder.bind(weight), ctx)
            if signs.is_nonnegative(base, inner) and signs.is_positive(weight, inner) and signs.is_positive(total, ctx):
                yield build.power(divide(binder.bind(build.mul(weight, base)), total), total)
    elif node.op == Op.ADD and direction == LOWER:
        powers = {index: pair for index, arg in enumerate(node.args) if (pair := _split_weighted_power(arg, ctx))}
        if 2 <= len(powers) <= 4:
            total = normal.simplify(build.add(*(weight for weight, _ in powers.values())), ctx)
            total = ONE if normal.is_zero(subtract(total, ONE), ctx) else total
            factors = [
                build.power(power.args[0], normal.simplify(build.mul(power.args[1], divide(weight, total)), ctx))
                for weight, power in powers.values()
            ]
            others = (arg for index, arg in enumerate(node.args) if index not in powers)
            yield build.add(*others, build.mul(total, *factors))


def _split_weighted_power(summand: Term, ctx: Context) -> tuple[Term, Term] | None:
    """Return w and u**a if `summand` is w * u**a, with w > 0, u >= 0 and a > 0."""
    factors = get_factors(summand)
    for index, factor in enumerate(factors):
        if factor.op == Op.POW and signs.is_positive(factor.args[1], ctx) and signs.is_nonnegative(factor.args[0], ctx):
            weight = build.mul(*factors[:index], *factors[index + 1 :])
            return (weight, factor) if signs.is_positive(weight, ctx) else None
    return None


def find_hoelder_bounds(node: Term, direction: int, ctx: Context) -> Iterator[Term]:
    """(sum f)**a (sum g)**b >= sum f**a g**b, if f, g >= 0, a, b > 0 and a + b = 1. Likewise for more factors."""
    if node.op != Op.MUL or direction != LOWER:
        return
    powers = [arg for arg in node.args if _is_fractional_power(arg) and arg.args[0].op in (Op.SUM, Op.INTEGRAL)]
    others = build.mul(*(arg for arg in node.args if arg not in powers))
    if len(powers) < 2 or len({(power.args[0].op, power.args[0].args[2:]) for power in powers}) > 1:
        return
    first = powers[0].args[0]
    binder = Binder(first.op, make_unused_variable(first.args[1], ctx, node), *first.args[2:])
    if any(power.args[0].args[1].shape != binder.variable.shape for power in powers) or not binder.is_oriented(ctx):
        return
    bodies = [substitute(power.args[0].args[0], {power.args[0].args[1]: binder.variable}) for power in powers]
    exponents = [power.args[1] for power in powers]
    if (
        signs.is_nonnegative(others, ctx)
        and all(signs.is_nonnegative(body, binder.enter(ctx)) for body in bodies)
        and all(signs.is_positive(exponent, ctx) for exponent in exponents)
        and normal.is_zero(subtract(build.add(*exponents), ONE), ctx)
    ):
        yield build.mul(others, binder.bind(build.mul(*map(build.power, bodies, exponents, strict=True))))


def find_pinsker_bounds(node: Term, direction: int, ctx: Context) -> Iterator[Term]:
    """sum |p - q| <= sqrt(2 KL) for two positive distributions, with KL in either direction or the mean of both."""
    if node.op not in (Op.SUM, Op.INTEGRAL) or direction != UPPER or node.args[0].function != "abs":
        return
    binder = Binder(node.op, *node.args[1:])
    inner = binder.enter(ctx)
    for p, q in combinations(find_distributions(node.args[0], binder, ctx) if binder.is_oriented(ctx) else (), 2):
        is_distance = normal.is_zero(subtract(node.args[0], call("abs", subtract(p, q))), inner)
        if is_distance and signs.is_positive(p, inner) and signs.is_positive(q, inner):
            forward, reverse = (binder.bind(build.mul(a, call("log", divide(a, b)))) for a, b in ((p, q), (q, p)))
            for first, second in ((forward, forward), (reverse, reverse), (forward, reverse)):
                yield build.power(build.add(first, second), HALF)


def _split_expectation(node: Term, ctx: Context) -> tuple[Binder, Term, Term, Term] | None:
    """Return the binder, the probability w, f and u, if `node` is a finite sum of w f(u) with one varying atom u."""
    if node.op != Op.SUM or not (binder := Binder(node.op, *node.args[1:])).is_finite_sum:
        return None
    factors = list(get_factors(node.args[0]))
    weight = next((w for w in find_distributions(node.args[0], binder, ctx) if w in factors), None)
    if weight is not None:
        factors.remove(weight)
    elif signs.is_positive(binder.length, ctx):
        weight = divide(ONE, binder.length)
        factors.append(binder.length)
    else:
        return None
    function = build.mul(*factors)
    atoms = [n for n in walk_terms(function) if n.op in (Op.MEMBER, Op.ENTRY) and binder.variable in n.free_symbols]
    if len(atoms) != 1 or atoms[0].shape is not None or not atoms[0].free_symbols <= function.free_symbols:
        return None
    return binder, weight, function, atoms[0]


def _abstract_atom(function: Term, atom: Term, binder: Binder, ctx: Context) -> tuple[Term, Term] | None:
    """Return `function` with a fresh variable instead of `atom`, and that variable, if the index does not remain."""
    variable = make_unused_variable(_REAL, ctx, function)
    abstracted = replace_subterms(function, {atom: variable})
    return None if binder.variable in abstracted.free_symbols else (abstracted, variable)


def find_jensen_bounds(node: Term, direction: int, ctx: Context) -> Iterator[Term]:
    """Jensen's inequality and the chord bound, for a function whose second derivative has a sign."""
    if (expectation := _split_expectation(node, ctx)) is None:
        return
    binder, weight, function, atom = expectation
    if not any(n.op in (Op.CALL, Op.POW) for n in walk_terms(function)):
        return
    if (pair := _abstract_atom(function, atom, binder, ctx)) is None:
        return
    function, variable = pair
    # Any two values of `atom`, and so also its mean, lie in `interval`.
    interval, anchor = signs.infer_interval(atom, binder.enter(ctx)), make_unused_variable(variable, ctx, function)
    domain = ctx.with_assumptions(*describe_interval(variable, interval), *describe_interval(anchor, interval))
    mean = binder.bind(build.mul(weight, atom))
    if compute_supporting_slope(build.mul(build.number(-direction), function), variable, anchor, domain) is not None:
        yield substitute(function, {variable: mean})
    for low, high in _generate_ranges(atom, binder, ctx):
        # A convex function lies below its chord.
        closed = ctx.with_assumptions(*(c for point in (variable, anchor) for c in (point >= low, point <= high)))
        convex_function = build.mul(build.number(direction), function)
        if (
            signs.decide_condition(low < high, ctx)
            and definedness.is_total(function, closed)
            and compute_supporting_slope(convex_function, variable, anchor, closed) is not None
        ):
            at_low, at_high = (substitute(function, {variable: end}) for end in (low, high))
            fraction = divide(subtract(mean, low), subtract(high, low))
            yield build.add(at_low, build.mul(fraction, subtract(at_high, at_low)))


def _generate_ranges(atom: Term, binder: Binder, ctx: Context) -> Iterator[tuple[Term, Term]]:
    """Yield pairs of a lower and an upper bound of `atom` that do not depend on the index of `binder`."""
    inner, lows, highs = binder.enter(ctx), [], []
    interval_conditions = describe_interval(atom, signs.infer_interval(atom, inner))
    for _, low, high in generate_inequalities(inner.with_assumptions(*interval_conditions), atom):
        lows += [low] * (high is atom and binder.variable not in low.free_symbols)
        highs += [high] * (low is atom and binder.variable not in high.free_symbols)
    return product(lows[:2], highs[:2])


def find_entropy_bounds(node: Term, direction: int, ctx: Context) -> Iterator[Term]:
    """The integral of -p log(p) is at most log(2 pi e V) / 2, where V is the second moment or the variance."""
    if node.op != Op.INTEGRAL or node.args[2:] != (MINUS_OO, OO) or node.args[1].shape is not None:
        return
    binder = Binder(node.op, *node.args[1:])
    for density in find_distributions(node.args[0], binder, ctx):
        integrand = build.mul(build.number(-direction), density, call("log", density))
        if normal.is_zero(subtract(node.args[0], integrand), binder.enter(ctx)):
            for centre in (ZERO, binder.bind(build.mul(binder.variable, density))):
                variable = make_unused_variable(binder.variable, ctx, node)
                squared_error = build.power(subtract(variable, centre), TWO)
                body = build.mul(squared_error, substitute(density, {binder.variable: variable}))
                moment = binder._replace(variable=variable).bind(body)
                logarithm = call("log", build.mul(TWO, build.PI, build.E, moment))
                yield build.mul(build.number(Fraction(direction, 2)), logarithm)


def find_hoeffding_bounds(node: Term, direction: int, ctx: Context) -> Iterator[Term]:
    """E exp(s X + c) <= exp(s E X + c + s**2 (b - a)**2 / 8), if a <= X <= b."""
    if direction != UPPER or node.op != Op.SUM or not any(f.function == "exp" for f in get_factors(node.args[0])):
        return
    if (expectation := _split_expectation(node, ctx)) is None or expectation[2].function != "exp":
        return
    binder, weight, function, atom = expectation
    pair = _abstract_atom(function.args[0], atom, binder, ctx)
    coefficients = pair and normal.get_coefficients(*pair, ctx)
    if not coefficients or len(coefficients) != 2:
        return
    offset, slope = coefficients
    mean = build.add(offset, build.mul(slope, binder.bind(build.mul(weight, atom))))
    for low, high in _generate_ranges(atom, binder, ctx):
        width = build.mul(slope, subtract(high, low))
        yield call("exp", build.add(mean, build.mul(build.number(Fraction(1, 8)), build.power(width, TWO))))


def find_integral_test_bounds(node: Term, direction: int, ctx: Context) -> Iterator[Term]:
    """Compare the sum of a monotone function with its integral, with and without its first term."""
    if node.op != Op.SUM or node.args[2] is MINUS_OO:
        return
    body, index, low, high = node.args
    if any(n.op in (Op.MEMBER, Op.ENTRY, Op.SUM) and index in n.free_symbols for n in walk_terms(body)):
        return
    if not all(end is OO or signs.is_integer(end, ctx) for end in (low, high)):
        return
    variable = make_unused_variable(_REAL, ctx, node)
    function, domain = substitute(body, {index: variable}), ctx.with_assumptions(variable >= low)
    if not signs.decide_condition(low <= high, ctx) or not Segment({variable: low}).infer_curvature(function, domain):
        return
    if not definedness.is_total(function, domain):
        return
    slope = derivative.differentiate_term(function, variable, domain)
    if slope is None:
        return
    monotonicity = next((s for s in (-1, 1) if _is_nonnegative(build.mul(build.number(s), slope), domain)), 0)
    if not monotonicity:
        return
    if monotonicity == direction:  # f(k) is compared with the integral from k to k + 1
        end = high if high is OO else build.add(high, ONE)
        bound = make_term(Op.INTEGRAL, (function, variable, low, end))
    else:  # and otherwise with that from k - 1 to k, for k > low
        bound = build.add(substitute(body, {index: low}), make_term(Op.INTEGRAL, (function, variable, low, high)))
    bound = normal.simplify(bound, ctx)
    if not any(n is OO or n.op == Op.INTEGRAL for n in walk_terms(bound)):
        yield bound
