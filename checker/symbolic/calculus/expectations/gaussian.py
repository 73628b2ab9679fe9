"""Moments of a normal vector by Wick's theorem, and Gaussian integrals over the whole space."""

from collections.abc import Iterator

from checker.ir.build import HALF, MINUS_OO, ONE, OO, PI, TWO, add, mul, negate, power, subtract, symbol
from checker.ir.operators import Op
from checker.ir.samples import get_marginal
from checker.ir.shapes import get_dimensions, is_one
from checker.ir.terms import Term, get_bound_variables, make_term
from checker.ir.traversal import make_fresh_variable, transform_term, walk_terms
from checker.symbolic import matrices, normal, signs
from checker.symbolic.calculus.expectations.contraction import (
    COLUMN,
    ROW,
    IndexConverter,
    Label,
    Link,
    Monomial,
    build_monomial_term,
)
from checker.symbolic.calculus.expectations.densities import transform_normal_mean
from checker.symbolic.calculus.power_products import exp, expand_products
from checker.symbolic.core.context import Context

_SCALAR = symbol("z")
_MAX_MOMENT_ORDER = 6


def compute_normal_mean(body: Term, x: Term, parameters: tuple[Term, ...], ctx: Context) -> Term | None:
    rules = (_compute_tilted_moments, transform_normal_mean, _project_to_scalar)
    return next(
        (value for rule in rules if (value := rule(body, x, parameters[0], parameters[1], ctx)) is not None), None
    )


def _project_to_scalar(body: Term, x: Term, mean: Term, covariance: Term, ctx: Context) -> Term | None:
    """Return the mean as a scalar integral, if `body` depends on `x` through one linear form."""
    if body.shape is not None:
        return None
    body = normal.simplify(body, ctx.enter_binder(x))
    forms = [node for node in walk_terms(body) if node.op in (Op.TRACE, Op.ENTRY) and x in node.free_symbols]
    bound = {variable for node in walk_terms(body) for variable in get_bound_variables(node)}
    form = _match_quadratic(forms[0], x, ctx) if len(forms) == 1 and forms[0].free_symbols.isdisjoint(bound) else None
    if form is None or form[1] is None or form[2] is not None:
        return None
    z = make_fresh_variable(_SCALAR, body, mean, covariance, *bound)
    scalar = add(form[0], mul(form[1].T, mean), mul(power(mul(form[1].T, covariance, form[1]), HALF), z))
    body = transform_term(body, lambda node: scalar if node is forms[0] else node)
    density = mul(exp(mul(negate(HALF), z, z)), power(TWO * PI, negate(HALF)))
    return None if x in body.free_symbols else make_term(Op.INTEGRAL, (mul(body, density), z, MINUS_OO, OO))


def _compute_tilted_moments(body: Term, x: Term, mean: Term, covariance: Term, ctx: Context) -> Term | None:
    values = []
    for exponent, rest in _group_by_exponent(body, x, ctx):
        form = _match_quadratic(exponent, x, ctx)
        if form is None:
            return None
        constant, linear, curvature = form
        if curvature is not None:
            precision = make_term(Op.INVERSE, (covariance,))
            if not _is_definite(covariance, ctx):
                return None
            constant = subtract(constant, mul(HALF, mean.T, precision, mean))
            tilt = add(mul(precision, mean), *([] if linear is None else [linear]))
            value = _integrate_gaussian(rest, x, constant, tilt, add(precision, curvature), ctx)
            weight = _build_normal_constant(covariance)
        elif linear is not None:  # the moment generating function, and the exponentially tilted distribution
            value = _compute_moments(rest, x, add(mean, mul(covariance, linear)), covariance, ctx)
            weight = exp(add(constant, mul(linear.T, mean), mul(HALF, linear.T, covariance, linear)))
        else:
            value, weight = _compute_moments(rest, x, mean, covariance, ctx), exp(constant)
        if value is None:
            return None
        values.append(mul(weight, value))
    ctx.record_method("the moments of a normal vector")
    return add(*values)


def _build_normal_constant(covariance: Term) -> Term:
    size = get_dimensions(covariance)[0]
    return mul(power(TWO * PI, negate(HALF * size)), power(make_term(Op.DET, (covariance,)), negate(HALF)))


def integrate_over_space(body: Term, x: Term, ctx: Context) -> Term | None:
    """Integrate `body`, a sum of polynomials times exponentials of quadratics, over the vector `x`."""
    if not is_one(get_dimensions(x)[1]):
        return None
    values = []
    for exponent, rest in _group_by_exponent(body, x, ctx):
        form = _match_quadratic(exponent, x, ctx)
        if form is None or form[2] is None:
            return None
        linear = make_term(Op.ZEROS, get_dimensions(x)) if form[1] is None else form[1]
        value = _integrate_gaussian(rest, x, form[0], linear, form[2], ctx)
        if value is None:
            return None
        values.append(value)
    ctx.record_method("the Gaussian integral over a vector")
    return add(*values)


def _integrate_gaussian(
    rest: Term, x: Term, constant: Term, linear: Term, precision: Term, ctx: Context
) -> Term | None:
    """Integrate rest * exp(constant + linear' x - x' precision x / 2), if `precision` is positive definite."""
    precision = matrices.simplify(precision, ctx)
    if not _is_definite(precision, ctx):
        return None
    ctx.record_condition(f"{precision} is positive definite")
    covariance = make_term(Op.INVERSE, (precision,))
    mean = mul(covariance, linear)
    moment = _compute_moments(rest, x, mean, covariance, ctx)
    mass = mul(power(TWO * PI, HALF * get_dimensions(x)[0]), power(make_term(Op.DET, (precision,)), negate(HALF)))
    return None if moment is None else mul(mass, exp(add(constant, mul(HALF, linear.T, mean))), moment)


def _is_definite(matrix: Term, ctx: Context) -> bool:
    return signs.decide_condition(make_term(Op.FACT, (matrix,), "positive_definite"), ctx) is True


def _group_by_exponent(body: Term, x: Term, ctx: Context) -> list[tuple[Term, Term]]:
    """Return the pairs (exponent, rest) with `body` = the sum of exp(exponent) * rest, one for each exponent."""
    inside = ctx.enter_binder(x)
    parts: dict[Term, list[Term]] = {}
    for summand in body.args if body.op == Op.ADD else (body,):
        factors = summand.args if summand.op == Op.MUL else (summand,)
        matrix = [factor for factor in factors if factor.shape is not None]
        for product in expand_products(mul(*(factor for factor in factors if factor.shape is None)), x, inside):
            powers = (power(base, order) for base, order in product.powers.items())
            parts.setdefault(product.exponent, []).append(mul(product.factor, *powers, *matrix))
    return [(exponent, add(*rest)) for exponent, rest in parts.items()]


def _get_variable_labels(monomial: Monomial, x: Term) -> list[Label] | None:
    if len(monomial.random) > _MAX_MOMENT_ORDER or any(part is not x for _, part, _ in monomial.random):
        return None
    return [label for label, _, _ in monomial.random]


def _match_quadratic(exponent: Term, x: Term, ctx: Context) -> tuple[Term, Term | None, Term | None] | None:
    """Return c, b and a symmetric P with `exponent` = c + b' x - x' P x / 2. A zero b or P is None."""
    by_degree: list[list[Term]] = [[], [], []]
    identity = make_term(Op.IDENTITY, get_dimensions(x)[:1])
    for monomial in IndexConverter(x, exponent, ctx).expand_monomials(exponent):
        labels = _get_variable_labels(monomial, x)
        if labels is None or len(labels) > 2:
            return None
        free_links = tuple((name, identity, label) for name, label in zip((ROW, COLUMN), labels, strict=False))
        by_degree[len(labels)].append(build_monomial_term(monomial, ONE, free_links))
    constant, linear, square = by_degree
    curvature = negate(add(*square, *(part.T for part in square))) if square else None
    return add(*constant), add(*linear) if linear else None, curvature


def _compute_moments(body: Term, x: Term, mean: Term, covariance: Term, ctx: Context) -> Term | None:
    values = []
    for monomial in IndexConverter(x, make_term(Op.LAW, (body, mean, covariance)), ctx).expand_monomials(body):
        labels = _get_variable_labels(monomial, x)
        if labels is None:
            return None
        for links in _generate_pairings(labels, mean, covariance):
            ctx.consume_steps(len(links))
            values.append(build_monomial_term(monomial, ONE, links))
    return add(*values)


def compute_sample_moments(body: Term, family: Term, law: Term, ctx: Context) -> Term | None:
    """Return the mean of the polynomial `body` in independent normal vectors. Only equal members covary."""
    values = []
    for monomial in IndexConverter(family, make_term(Op.LAW, (body, law)), ctx).expand_monomials(body):
        factors = [(label, part) for label, part, _ in monomial.random]
        if len(factors) > _MAX_MOMENT_ORDER or not all(_is_member_of(part, family) for _, part in factors):
            return None
        for deltas, links in _pair_members(factors, law):
            ctx.consume_steps(len(links))
            values.append(build_monomial_term(monomial, mul(*deltas), links))
    ctx.record_method("independence")
    return add(*values)


def _is_member_of(node: Term, family: Term) -> bool:
    return node.op == Op.MEMBER and node.args[0] is family and all(family not in s.free_symbols for s in node.args[1:])


def _pair_members(factors: list[tuple[Label, Term]], law: Term) -> Iterator[tuple[list[Term], tuple[Link, ...]]]:
    """Yield Wick's pairings of `factors`, each with the deltas that make the paired members equal."""
    if not factors:
        yield [], ()
        return
    (label, member), *rest = factors
    mean, covariance = get_marginal(law, member.args[1:]).args[2].args
    yield from ((deltas, ((label, mean, ONE), *links)) for deltas, links in _pair_members(rest, law))
    for position, (other_label, other) in enumerate(rest):
        own = [make_term(Op.INDICATOR, (a.eq(b),)) for a, b in zip(member.args[1:], other.args[1:], strict=True)]
        for deltas, links in _pair_members(rest[:position] + rest[position + 1 :], law):
            yield own + deltas, ((label, covariance, other_label), *links)


def _generate_pairings(labels: list[Label], mean: Term, covariance: Term) -> Iterator[tuple[Link, ...]]:
    """Yield Wick's pairings: each of `labels` is linked to `mean`, or to another label by `covariance`."""
    if not labels:
        yield ()
        return
    first, *rest = labels
    yield from (((first, mean, ONE), *links) for links in _generate_pairings(rest, mean, covariance))
    for position, other in enumerate(rest):
        others = rest[:position] + rest[position + 1 :]
        yield from (((first, covariance, other), *links) for links in _generate_pairings(others, mean, covariance))
