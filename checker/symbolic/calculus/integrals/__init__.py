"""Integrals in closed form. A value is given only where convergence follows from the context."""

from collections.abc import Callable
from dataclasses import replace
from itertools import combinations

from checker.ir.build import (
    MINUS_ONE,
    MINUS_OO,
    ONE,
    OO,
    PI,
    TRUE,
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
from checker.ir.relations import negate_condition
from checker.ir.terms import Term, get_integer_value, make_term
from checker.ir.traversal import make_fresh_variable, substitute, walk_terms
from checker.symbolic import normal, signs
from checker.symbolic.calculus import derivative
from checker.symbolic.calculus.continuity import is_finite
from checker.symbolic.calculus.divergence import prove_divergence
from checker.symbolic.calculus.expectations.densities import integrate_uninterpreted
from checker.symbolic.calculus.expectations.gaussian import integrate_over_space
from checker.symbolic.calculus.integrals import (
    breakpoints,
    exponential,
    fourier,
    trigonometric,
    uninterpreted_functions,
)
from checker.symbolic.calculus.integrals.antiderivatives import apply_antiderivative, integrate_by_antiderivative
from checker.symbolic.calculus.integrals.domain import IntegrationDomain
from checker.symbolic.calculus.integrals.gaussian import integrate_gaussian_kernel
from checker.symbolic.calculus.integrals.kernels import COMPLETE_KERNELS, INCOMPLETE_KERNELS, integrate_by_kernel
from checker.symbolic.calculus.integrals.substitutions import (
    extract_angle,
    factor_term,
    substitute_cosine,
    substitute_half_angle,
)
from checker.symbolic.calculus.power_products import (
    PowerProduct,
    apply_sign,
    exp,
    expand_products,
    get_polynomial_coefficients,
    get_small_natural,
    is_call,
    rewrite_exponentials,
)
from checker.symbolic.core.context import Context
from checker.symbolic.core.sign import Sign
from checker.symbolic.signs.inference import infer_sign

_MAX_DEPTH = 4


def evaluate_integral(node: Term, ctx: Context) -> Term | None:
    """Return the integral `node` in closed form, or in terms of simpler integrals of uninterpreted functions."""
    body, x, *ends = node.args
    if (value := ctx.try_rule(integrate_uninterpreted, node, ctx)) is not None:
        return value
    if x.shape is not None:
        return integrate_over_space(body, x, ctx)
    if body.shape is not None or x.declaration.axes:
        return None
    if any(x in end.free_symbols for end in ends):
        renamed = make_fresh_variable(x, node)
        body, x = substitute(body, {x: renamed}), renamed
    if not all(end in (OO, MINUS_OO) or is_finite(end) for end in ends):
        return None
    low, high = (normal.simplify(end, ctx) if is_finite(end) else end for end in ends)
    if low is high:
        return ZERO
    if _is_ordered(low, high, ctx):
        value = _integrate_body(body, IntegrationDomain(x, low, high, ctx))
        return OO if value is None and prove_divergence(body, x, low, high, ctx) else value
    if _is_ordered(high, low, ctx):
        value = _integrate_body(body, IntegrationDomain(x, high, low, ctx))
        return None if value is None else negate(value)
    return _integrate_body(body, IntegrationDomain(x, low, high, ctx, is_ordered=False))


def _is_ordered(low: Term, high: Term, ctx: Context) -> bool:
    if is_finite(low) and is_finite(high):
        return signs.is_nonnegative(subtract(high, low), ctx)
    return low is MINUS_OO or high is OO


def _integrate_body(body: Term, domain: IntegrationDomain) -> Term | None:
    domain.ctx.consume_steps(10)
    if next(breakpoints.find_discriminants(body, domain.x), None) is not None:
        return breakpoints.split_integral(body, domain, _integrate_body)
    parts = [
        rewrite_exponentials(product, domain.x, domain.ctx)
        for product in expand_products(body, domain.x, domain.inner_context)
    ]
    simpler = add(*(product.term for product in parts))
    if next(breakpoints.find_discriminants(simpler, domain.x), None) is not None:
        return _integrate_body(simpler, _increment_depth(domain)) if domain.depth < _MAX_DEPTH else None
    values, unmatched, uninterpreted = [], [], []
    for product in parts:
        if uninterpreted_functions.has_uninterpreted_function(product, domain.x):
            uninterpreted.append(product)
        elif (value := _integrate_product(product, domain)) is not None:
            values.append(value)
        else:
            unmatched.append(product)
    if unmatched:
        value = _integrate_jointly(unmatched, domain)
        if value is None:
            return None
        values.append(value)
    rewritten = [
        _apply_first_rule(
            product,
            domain,
            _interchange_order,
            uninterpreted_functions.integrate_by_parts,
            uninterpreted_functions.split_at_origin,
        )
        for product in uninterpreted
    ]
    if not values and uninterpreted and all(value is None for value in rewritten):
        return None
    for product, value in zip(uninterpreted, rewritten, strict=True):
        values.append(mul(product.factor, domain.build_integral(product.variable_part)) if value is None else value)
    return add(*values)


def _increment_depth(domain: IntegrationDomain) -> IntegrationDomain:
    return replace(domain, depth=domain.depth + 1)


def _integrate_product(product: PowerProduct, domain: IntegrationDomain) -> Term | None:
    x = domain.x
    if product.exponent is ZERO and domain.is_bounded and not product.drop_bases(x).powers:
        order = get_small_natural(product.powers.get(x, ZERO))
        if order is not None:
            domain.ctx.record_method("an antiderivative")
            ends = (power(end, number(order + 1)) for end in (domain.high, domain.low))
            return mul(product.factor, divide(subtract(*ends), number(order + 1)))
    special = (trigonometric.integrate_wallis, trigonometric.integrate_von_mises, exponential.integrate_zeta_kernel)
    return _apply_first_rule(
        product,
        domain,
        integrate_gaussian_kernel,
        _integrate_complete_kernel,
        _integrate_by_substitution,
        *special,
        _integrate_by_cases,
        _interchange_order,
    )


def _apply_first_rule(
    product: PowerProduct, domain: IntegrationDomain, *rules: Callable[[PowerProduct, IntegrationDomain], Term | None]
) -> Term | None:
    return next((value for rule in rules if (value := domain.ctx.try_rule(rule, product, domain)) is not None), None)


def _integrate_complete_kernel(product: PowerProduct, domain: IntegrationDomain) -> Term | None:
    return integrate_by_kernel(COMPLETE_KERNELS, product, domain)


def _integrate_jointly(parts: list[PowerProduct], domain: IntegrationDomain) -> Term | None:
    for rule in (integrate_by_antiderivative, exponential.integrate_frullani, fourier.integrate_fourier):
        if (value := domain.ctx.try_rule(rule, parts, domain)) is not None:
            return value
    values = []
    for product in parts:
        value = integrate_by_kernel(INCOMPLETE_KERNELS, product, domain)
        if value is None and len(parts) > 1:
            value = integrate_by_antiderivative([product], domain)
        if value is None:
            value = _apply_first_rule(product, domain, _integrate_by_half_angle, _split_resonance)
        if value is None:
            return None
        values.append(value)
    return add(*values)


def _integrate_by_half_angle(product: PowerProduct, domain: IntegrationDomain) -> Term | None:
    """Substitute t = tan(angle / 2) in a function of a sine and a cosine, over whole or half periods from 0."""
    ctx = domain.ctx
    if (
        not domain.is_bounded
        or domain.depth
        or (match := extract_angle(product.term, domain.x, domain.inner_context)) is None
    ):
        return None
    angle, slope, function = match
    start, end = (normal.simplify(divide(substitute(angle, {domain.x: e}), PI), ctx) for e in (domain.low, domain.high))
    half_periods = get_integer_value(normal.simplify(subtract(end, start), ctx))
    if not half_periods or half_periods < 0 or (half_periods % 2 and start is not ZERO):
        return None
    t = domain.create_variable(product.term)
    if product.exponent is not ZERO and half_periods == 1:  # t = cos(angle), as for the von Mises-Fisher normaliser
        value = _integrate_body(substitute_cosine(function, t), IntegrationDomain(t, MINUS_ONE, ONE, ctx, depth=1))
        return None if value is None else divide(value, slope)
    integrand = factor_term(substitute_half_angle(function, t), ctx.enter_binder(t))
    values = []
    for count, low in ((half_periods // 2, MINUS_OO), (half_periods % 2, ZERO)):
        value = _integrate_body(integrand, IntegrationDomain(t, low, OO, ctx, depth=1)) if count else ZERO
        if value is None:
            return None
        values.append(mul(number(count), value))
    ctx.record_method("the tangent half-angle substitution")
    return divide(add(*values), slope)


def _split_resonance(product: PowerProduct, domain: IntegrationDomain) -> Term | None:
    """Integrate over a bounded range separately where a rate or a frequency is zero, and where it is not."""
    x, ctx = domain.x, domain.ctx
    if not domain.is_bounded or domain.depth >= _MAX_DEPTH:
        return None
    phases = [base.args[0] for base in product.powers if is_call(base, "sin", "cos")]
    mixed = [combine(a, b) for a, b in combinations(phases, 2) for combine in (subtract, add)]
    if len(phases) + (x in product.powers) < len(product.powers):
        return None
    for phase in (product.exponent, *(mixed or phases)):
        linear = get_polynomial_coefficients(phase, x, domain.inner_context, 1)
        if linear is not None and linear[1] is not ZERO and not signs.is_nonzero(linear[1], ctx):
            branches = [
                replace(_increment_depth(domain), ctx=ctx.with_assumptions(c))
                for c in (linear[1].ne(0), linear[1].eq(0))
            ]
            generic = _integrate_body(product.term, branches[0])
            resonant = None if generic is None else _integrate_body(product.term, branches[1])
            return (
                make_term(Op.PIECEWISE, (generic, linear[1].ne(0), resonant, TRUE))
                if generic is not None and resonant is not None
                else None
            )
    return None


def integrate_by_candidate(node: Term, candidate: Term, ctx: Context) -> Term | None:
    """Evaluate the integral `node`, if `candidate` as a function of an endpoint is a multiple of an antiderivative."""
    body, x, low, high = node.args
    if (
        body.shape is not None
        or x.shape is not None
        or x in low.free_symbols | high.free_symbols | candidate.free_symbols
    ):
        return None
    domain = IntegrationDomain(x, low, high, ctx, is_ordered=_is_ordered(low, high, ctx))
    for end in (high, low):
        if end.op == Op.SYMBOL and end in candidate.free_symbols - body.free_symbols:
            function, inside = substitute(candidate, {end: x}), domain.inner_context
            slope = derivative.differentiate_term(function, x, inside)
            ratio = ZERO if slope is None else normal.simplify(divide(slope, body), inside)
            is_constant = x not in ratio.free_symbols and signs.is_nonzero(ratio, ctx)
            for scale in (ratio,) if is_constant else (ONE, MINUS_ONE):
                if (domain.is_ordered or domain.is_bounded) and (
                    value := apply_antiderivative(divide(function, scale), body, domain)
                ) is not None:
                    return value
    return None


def _integrate_by_substitution(product: PowerProduct, domain: IntegrationDomain) -> Term | None:
    """Substitute u = log x for a nested logarithm, or u = exp(c + k x) for a nested exponential."""
    if domain.depth >= _MAX_DEPTH:
        return None
    x, ctx, u = domain.x, domain.ctx, domain.create_variable(product.term)
    nested = [node for node in walk_terms(product.exponent, *product.powers) if x in node.free_symbols]
    logarithm = call("log", x)
    # A polynomial in log x is left to the kernels and to integration by parts.
    inner_terms = [
        base.args[0] if is_call(base, "log") else base
        for base, order in product.powers.items()
        if base is not logarithm or get_small_natural(order) is None
    ]
    has_nested_logarithm = (
        logarithm in walk_terms(product.exponent, *inner_terms) or product.powers.get(logarithm, ONE).op != Op.NUMBER
    )
    if has_nested_logarithm and is_finite(domain.low) and domain.is_ordered:
        low = (
            MINUS_OO
            if domain.low is ZERO
            else call("log", domain.low)
            if infer_sign(domain.low, ctx) is Sign.POSITIVE
            else None
        )
        high = OO if domain.high is OO else normal.simplify(call("log", domain.high), ctx)
        body = mul(substitute(product.term, {x: exp(u)}), exp(u))
        return (
            None if low is None else _integrate_body(body, IntegrationDomain(u, low, high, ctx, depth=_MAX_DEPTH - 1))
        )
    for node in nested:
        is_exponential = is_call(node, "exp") and node.free_symbols <= product.term.free_symbols
        linear = get_polynomial_coefficients(node.args[0], x, domain.inner_context, 1) if is_exponential else None
        if linear is not None and (sign := infer_sign(linear[1], ctx).strict_value) is not None:
            infinite = {OO: OO, MINUS_OO: ZERO} if sign > 0 else {OO: ZERO, MINUS_OO: OO}
            ends = [infinite.get(e, normal.simplify(substitute(node, {x: e}), ctx) if is_finite(e) else e)
                    for e in (domain.low, domain.high)][::sign]  # fmt: skip
            inverse = divide(subtract(call("log", u), linear[0]), linear[1])
            body = divide(substitute(product.term, {x: inverse}), mul(apply_sign(sign, linear[1]), u))
            return _integrate_body(body, IntegrationDomain(u, ends[0], ends[1], ctx, domain.is_ordered, _MAX_DEPTH))
    return None


def _integrate_by_cases(product: PowerProduct, domain: IntegrationDomain) -> Term | None:
    """Integrate each branch of a piecewise factor whose conditions are free of the variable."""
    choice = next((base for base in product.powers if base.op == Op.PIECEWISE), None)
    if choice is None or any(domain.x in condition.free_symbols for condition in choice.args[1::2]):
        return None
    ctx = domain.ctx
    cases: list[Term] = []
    for branch, condition in zip(choice.args[::2], choice.args[1::2], strict=True):
        body = mul(product.drop_bases(choice).term, power(branch, product.powers[choice]))
        value = _integrate_body(
            body, replace(domain, ctx=ctx if condition is TRUE else ctx.with_assumptions(condition))
        )
        if value is None:
            return None
        cases += value, condition
        ctx = ctx.with_assumptions(negate_condition(condition))
    return make_term(Op.PIECEWISE, tuple(cases))


def _interchange_order(product: PowerProduct, domain: IntegrationDomain) -> Term | None:
    """Move the integral under a finite sum, or under a series or an integral if Tonelli's theorem allows that."""
    for base, order in product.powers.items():
        if base.op not in (Op.SUM, Op.INTEGRAL) or not get_small_natural(order) or domain.depth >= _MAX_DEPTH:
            continue
        inner, index, low, high = base.args
        if domain.x in low.free_symbols | high.free_symbols or index.shape is not None:
            continue
        renamed = make_fresh_variable(index, product.term, domain.x, domain.low, domain.high)
        rest = product.divide_by(base, domain.inner_context)
        body = mul(rest.variable_part, substitute(inner, {index: renamed}))
        inner_domain = replace(_increment_depth(domain), ctx=domain.ctx.enter_binder(renamed, low, high))
        is_finite_sum = base.op == Op.SUM and is_finite(low) and is_finite(high)
        if not (
            is_finite_sum
            or uninterpreted_functions.has_uninterpreted_function(product, domain.x)
            or signs.is_nonnegative(body, inner_domain.inner_context)
        ):
            continue
        value = _integrate_body(body, inner_domain)
        if value is not None and (is_finite_sum or all(node.op != Op.INTEGRAL for node in walk_terms(value))):
            domain.ctx.record_method(
                "an interchange of the order of integration" if base.op == Op.INTEGRAL else "linearity"
            )
            return mul(rest.factor, make_term(base.op, (value, renamed, low, high)))
    return None
