"""Elementary antiderivatives. A candidate is accepted only if it is smooth on the range and has the right
derivative.
"""

from collections.abc import Iterable
from fractions import Fraction
from itertools import combinations

from checker.ir.build import (
    HALF,
    MINUS_ONE,
    MINUS_OO,
    ONE,
    OO,
    TWO,
    ZERO,
    add,
    call,
    divide,
    mul,
    negate,
    number,
    power,
    subtract,
)
from checker.ir.operators import Op
from checker.ir.terms import Term, get_integer_value, make_term
from checker.ir.traversal import substitute, walk_terms
from checker.symbolic import normal, signs
from checker.symbolic.calculus import derivative, limits
from checker.symbolic.calculus.continuity import is_continuous
from checker.symbolic.calculus.integrals.domain import IntegrationDomain
from checker.symbolic.calculus.integrals.gaussian import integrate_gaussian_kernel
from checker.symbolic.calculus.integrals.search import MAX_DEPTH, AntiderivativeRule, AntiderivativeSearch
from checker.symbolic.calculus.integrals.special_antiderivatives import integrate_exponential, integrate_single_call
from checker.symbolic.calculus.integrals.substitutions import integrate_by_substitution
from checker.symbolic.calculus.partial_fractions import factor_base, separate_denominators
from checker.symbolic.calculus.power_products import (
    PowerProduct,
    apply_sign,
    exp,
    get_polynomial_coefficients,
    get_small_natural,
    is_call,
)
from checker.symbolic.core.context import Context
from checker.symbolic.signs.inference import infer_sign

_MAX_STEPS, _STEPS_PER_NODE = 1500, 60  # so that a failed search leaves steps for the rest of the proof
_MAX_BY_PARTS_STEPS = 1000
_BY_PARTS = (  # functions whose derivatives are simpler
    "log", "atan", "asin", "acos", "asinh", "erf",
    "erfi", "Ei", "Si", "Ci", "fresnels", "fresnelc", "polylog", "lowergamma",
)  # fmt: skip


def find_antiderivative(body: Term, x: Term, ctx: Context) -> Term | None:
    """Return a candidate for an antiderivative of `body`. It has not been checked."""
    with ctx.limit_steps(_MAX_STEPS + _STEPS_PER_NODE * body.node_count):
        return AntiderivativeSearch(x, ctx, _RULES).find_antiderivative(body)
    return None


def integrate_by_antiderivative(parts: Iterable[PowerProduct], domain: IntegrationDomain) -> Term | None:
    """Integrate the sum of `parts`. Its antiderivative may have a limit where those of the parts have none."""
    body = add(*(product.term for product in parts))
    antiderivative = find_antiderivative(body, domain.x, domain.inner_context)
    return None if antiderivative is None else apply_antiderivative(antiderivative, body, domain)


def apply_antiderivative(antiderivative: Term, body: Term, domain: IntegrationDomain) -> Term | None:
    """Return the integral of `body`, if the candidate `antiderivative` is smooth and has that derivative."""
    x, inside = domain.x, domain.inner_context
    if definite := _list_positive_quadratics(antiderivative, x, inside):
        inside = inside.with_assumptions(*definite)
    constants = {node for node in walk_terms(antiderivative) if x not in node.free_symbols} - set(walk_terms(body))
    if not all(_is_defined(node, inside) for node in constants if node.op == Op.POW):
        return None
    if not is_continuous(antiderivative, x, inside, smooth=True):
        return None
    derivative_term = derivative.differentiate_term(antiderivative, x, inside)
    if derivative_term is None or not normal.is_zero(subtract(derivative_term, body), inside):
        return None
    ends = [
        _evaluate_at_endpoint(antiderivative, end, side, domain)
        for end, side in ((domain.high, "-"), (domain.low, "+"))
    ]
    if ends[0] is None or ends[1] is None:
        return None
    domain.ctx.record_method("an antiderivative")
    return subtract(ends[0], ends[1])


def _list_positive_quadratics(term: Term, x: Term, ctx: Context) -> list[Term]:
    """Return Q > 0 for each quadratic Q in `term` that has a linear part and a negative discriminant."""
    conditions = []
    for node in walk_terms(term):
        if node.op == Op.ADD and x in node.free_symbols and node.depth <= 4 and len(node.args) == 3:
            c, b, a = get_polynomial_coefficients(node, x, ctx, 2) or (ZERO, ZERO, ZERO)
            if signs.is_positive(a, ctx) and signs.is_positive(normal.simplify(subtract(4 * a * c, b * b), ctx), ctx):
                conditions.append(node > 0)
    return conditions


def _evaluate_at_endpoint(antiderivative: Term, end: Term, side: str, domain: IntegrationDomain) -> Term | None:
    if not domain.is_ordered:
        return substitute(antiderivative, {domain.x: end})
    value = limits.evaluate_limit(make_term(Op.LIMIT, (antiderivative, domain.x, end), side), domain.ctx)
    return None if value in (OO, MINUS_OO) else value


def _integrate_monomial(product: PowerProduct, search: AntiderivativeSearch) -> Term | None:
    order = product.powers.get(search.x, ZERO)
    if product.exponent is not ZERO or product.drop_bases(search.x).powers or search.x in order.free_symbols:
        return None
    return search.integrate_power(search.x, order)


def _integrate_damped_sinusoid(product: PowerProduct, search: AntiderivativeSearch) -> Term | None:
    """Integrate x^k exp(b x) times at most one sine or cosine, by parts."""
    x, sinusoids = search.x, product.drop_bases(search.x).powers
    order, exponent = get_small_natural(product.powers.get(x, ZERO)), search.match_linear(product.exponent)
    if order is None or exponent is None or len(sinusoids) > 1:
        return None
    sinusoid, count = next(iter(sinusoids.items()), (call("cos", ZERO), ONE))
    phase = search.match_linear(sinusoid.args[0]) if is_call(sinusoid, "sin", "cos") and count is ONE else None
    if phase is None:
        return None
    b, w = exponent[1], phase[1]
    if not (signs.is_nonzero(b, search.ctx) or signs.is_nonzero(w, search.ctx)):
        return None
    squared_modulus = add(b * b, w * w)
    cosine, sine = (ONE, ZERO) if sinusoid.function == "cos" else (ZERO, ONE)
    summands, weight = [], 1
    for k in range(order, -1, -1):
        cosine, sine = (
            normal.simplify(divide(part, squared_modulus), search.ctx)
            for part in (subtract(b * cosine, w * sine), add(w * cosine, b * sine))
        )
        combination = (
            add(cosine * call("cos", sinusoid.args[0]), sine * call("sin", sinusoid.args[0])) if sinusoids else cosine
        )
        summands.append(mul(number(weight), *[x] * k, combination))
        weight *= -k
    return mul(exp(product.exponent), add(*summands))


def _integrate_sinusoid_product(product: PowerProduct, search: AntiderivativeSearch) -> Term | None:
    sinusoids = [
        b
        for b, order in product.powers.items()
        if is_call(b, "sin", "cos")
        for _ in range(get_small_natural(order) or 0)
    ]
    if len(sinusoids) < 2:
        return None
    first, second = sorted(sinusoids[:2], key=lambda sinusoid: sinusoid.function != "sin")
    difference, total = subtract(first.args[0], second.args[0]), add(first.args[0], second.args[0])
    name = "cos" if first.function == second.function else "sin"
    expanded = add(
        call(name, normal.simplify(difference, search.ctx)),
        apply_sign(-1 if second.function == "sin" else 1, call(name, total)),
    )
    return search.find_antiderivative(
        mul(HALF, expanded, product.divide_by(first, search.ctx).divide_by(second, search.ctx).term)
    )


def _invert_chain_rule(product: PowerProduct, search: AntiderivativeSearch) -> Term | None:
    """Integrate a constant times u' u^e, or times u' exp(u)."""
    outer = [
        (base, product.drop_bases(base), order)
        for base, order in product.powers.items()
        if search.x not in order.free_symbols
    ]
    for inner, rest, order in (*outer, (product.exponent, PowerProduct(powers=product.powers), None)):
        derivative_term = search.differentiate_term(inner) if search.x in inner.free_symbols else None
        if derivative_term is None or normal.is_zero(derivative_term, search.ctx):
            continue
        ratio = normal.simplify(divide(rest.term, derivative_term), search.ctx)
        if search.x not in ratio.free_symbols and _is_defined(ratio, search.ctx):
            antiderivative = exp(inner) if order is None else search.integrate_power(inner, order)
            if antiderivative is not None:
                return mul(ratio, antiderivative)
    return None


def _is_defined(term: Term, ctx: Context) -> bool:
    divisors = [node for node in walk_terms(term) if node.op == Op.POW and not signs.is_nonnegative(node.args[1], ctx)]
    return all(signs.is_nonzero(node.args[0], ctx) for node in divisors)


def _integrate_partial_fractions(product: PowerProduct, search: AntiderivativeSearch) -> Term | None:
    denominators = [base for base, order in product.powers.items() if (get_integer_value(order) or 0) < 0]
    for base in denominators:
        if (parts := factor_base(product, base, search.x, search.ctx)) is not None:
            return search.find_antiderivative(parts)
    for first, second in combinations(denominators, 2):
        if (parts := separate_denominators(product, first, second, search.x, search.ctx)) is not None:
            return search.find_antiderivative(parts)
    return None


def _integrate_linear_power(product: PowerProduct, search: AntiderivativeSearch) -> Term | None:
    """Integrate x^k (c + b x)^e, by x = ((c + b x) - c) / b."""
    x, others = search.x, product.drop_bases(search.x).powers
    order = get_small_natural(product.powers.get(x, ZERO))
    if order is None or len(others) != 1 or product.exponent is not ZERO:
        return None
    ((base, e),) = others.items()
    linear = search.match_linear(base)
    if linear is None or x in e.free_symbols or not signs.is_nonzero(linear[1], search.ctx):
        return None
    summands = []
    for k in range(order + 1):
        antiderivative = search.integrate_power(base, normal.simplify(e + k, search.ctx))
        if antiderivative is None:
            return None
        summands.append(
            mul(call("binomial", number(order), number(k)), *[negate(linear[0])] * (order - k), antiderivative)
        )
    return divide(add(*summands), power(linear[1], number(order + 1)))


def _integrate_quadratic_power(product: PowerProduct, search: AntiderivativeSearch) -> Term | None:
    """Integrate x^k Q^e for a quadratic Q = a (x - m)^2 + d and an integer or half-integer e, by reduction formulas."""
    x, ctx, others = search.x, search.ctx, product.drop_bases(search.x).powers
    order = get_small_natural(product.powers.get(x, ZERO))
    if order is None or len(others) != 1 or product.exponent is not ZERO:
        return None
    ((base, e),) = others.items()
    quadratic = get_polynomial_coefficients(base, x, ctx, 2)
    if quadratic is None or e.op != Op.NUMBER or e.value.denominator > 2 or abs(e.value) > MAX_DEPTH:
        return None
    c, b, a = quadratic
    shifted, d = add(x, divide(b, 2 * a)), subtract(c, divide(b * b, 4 * a))
    d = normal.simplify(d, ctx)
    sign, d_sign = infer_sign(a, ctx).strict_value, infer_sign(d, ctx).strict_value
    if sign is None or d_sign is None:
        return None
    radius = normal.simplify(power(divide(apply_sign(sign * d_sign, d), a), HALF), ctx)
    angle = divide(shifted, radius)

    def integrate_moment(k: int, e: Fraction) -> Term | None:
        ctx.consume_steps(20)
        if k >= 2:  # x^2 = (Q - b x - c) / a
            parts, weights = (
                [integrate_moment(k - 2, e + 1), integrate_moment(k - 1, e), integrate_moment(k - 2, e)],
                [ONE, negate(b), negate(c)],
            )
            return _combine_linearly(parts, [divide(weight, a) for weight in weights])
        if k == 1:  # x = (Q' - b) / (2 a)
            return _combine_linearly(
                [search.integrate_power(base, number(e)), integrate_moment(0, e)], [divide(HALF, a), divide(b, -2 * a)]
            )
        if e == 0:
            return x
        if e == -1 and sign == d_sign:
            return divide(call("atan", angle), mul(a, radius))
        if e == -1:
            if signs.is_positive(subtract(ONE, power(angle, TWO)), ctx) or sign < 0 and signs.is_positive(base, ctx):
                return negate(divide(call("atanh", angle), mul(a, radius)))
            ratio = divide(subtract(shifted, radius), add(shifted, radius))
            return divide(call("log", search.build_abs(ratio)), mul(TWO, a, radius))
        if e == -HALF.value and d_sign < 0:
            argument = add(mul(power(a, HALF), shifted), power(base, HALF))
            return divide(call("log", search.build_abs(argument)), power(a, HALF)) if sign > 0 else None
        if e == -HALF.value:
            return divide(call("asinh" if sign > 0 else "asin", angle), power(apply_sign(sign, a), HALF))
        # The derivative of (x - m) Q^e is (2 e + 1) Q^e - 2 e d Q^(e - 1).
        if e > 0:
            weights = [number(1 / (2 * e + 1)), d * (2 * e / (2 * e + 1))]
            return _combine_linearly([mul(shifted, power(base, number(e))), integrate_moment(0, e - 1)], weights)
        weights = [divide(MINUS_ONE, d * (2 * e + 2)), divide(number(2 * e + 3), d * (2 * e + 2))]
        return _combine_linearly([mul(shifted, power(base, number(e + 1))), integrate_moment(0, e + 1)], weights)

    return integrate_moment(order, e.value)


def _combine_linearly(parts: list[Term | None], weights: list[Term]) -> Term | None:
    summands = [mul(weight, part) for weight, part in zip(weights, parts, strict=True) if part is not None]
    return add(*summands) if len(summands) == len(parts) else None


def _integrate_by_parts(product: PowerProduct, search: AntiderivativeSearch) -> Term | None:
    """Integrate by parts, differentiating a logarithm, an inverse function or erf."""
    for base, order in product.powers.items():
        if is_call(base, *_BY_PARTS) and get_small_natural(order):
            factor = power(base, order)
            antiderivative, derivative_term = (
                search.find_antiderivative(product.drop_bases(base).term),
                search.differentiate_term(factor),
            )
            rest = (
                None
                if antiderivative is None or derivative_term is None
                else search.find_antiderivative(mul(antiderivative, derivative_term))
            )
            return None if antiderivative is None or rest is None else subtract(mul(antiderivative, factor), rest)
    return None


def _integrate_polynomial_by_parts(product: PowerProduct, search: AntiderivativeSearch) -> Term | None:
    """Integrate x^k g by parts, differentiating x^k."""
    x, rest = search.x, product.drop_bases(search.x)
    order = get_small_natural(product.powers.get(x, ZERO))
    if not order or search.substitution_count or not any(node.op == Op.CALL for node in walk_terms(rest.term)):
        return None
    with search.ctx.limit_steps(_MAX_BY_PARTS_STEPS):
        if (inner := search.find_antiderivative(rest.term)) is not None:
            remainder = search.find_antiderivative(mul(number(order), *[x] * (order - 1), inner))
            return None if remainder is None else subtract(mul(power(x, number(order)), inner), remainder)
    return None


def _integrate_gaussian(product: PowerProduct, search: AntiderivativeSearch) -> Term | None:
    """Integrate a Gaussian kernel, such as the one that integration by parts leaves of erf."""
    return integrate_gaussian_kernel(product, IntegrationDomain(search.x, MINUS_OO, search.x, search.ctx))


_RULES: tuple[AntiderivativeRule, ...] = (
    _integrate_monomial,
    _integrate_damped_sinusoid,
    _integrate_linear_power,
    _integrate_gaussian,
    _invert_chain_rule,
    _integrate_sinusoid_product,
    _integrate_partial_fractions,
    _integrate_quadratic_power,
    integrate_exponential,
    integrate_single_call,
    _integrate_by_parts,
    integrate_by_substitution,
    _integrate_polynomial_by_parts,
)
