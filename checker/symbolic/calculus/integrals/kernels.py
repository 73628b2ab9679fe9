"""The kernels of the gamma and beta families, with their conditions of convergence.

A chart maps the range onto (0, 1) or (0, oo), where a product must match t^(alpha - 1) (1 + r t^n)^e exp(sum of
powers). A logarithm of t or of the binomial is a derivative by alpha or by e. The conditions are strict, so the
integral converges absolutely near those exponents, and may be differentiated under the integral sign.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from math import factorial

from checker.ir.build import (
    HALF,
    MINUS_ONE,
    MINUS_OO,
    ONE,
    OO,
    PI,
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
from checker.ir.terms import Term
from checker.ir.traversal import substitute
from checker.symbolic import normal, signs
from checker.symbolic.calculus import derivative
from checker.symbolic.calculus.integrals.domain import IntegrationDomain
from checker.symbolic.calculus.power_products import (
    PowerProduct,
    add_simplified,
    apply_sign,
    exp,
    expand_products,
    get_polynomial_coefficients,
    get_power_coefficients,
    get_small_natural,
    is_call,
    require_positive,
    simplify_if_shorter,
)
from checker.symbolic.core.context import Context
from checker.symbolic.core.sign import Sign
from checker.symbolic.signs.inference import infer_sign


@dataclass
class KernelForm:
    factor: Term
    alpha: Term
    rates: list[tuple[Term, Term]]  # (p, b) for each exp(-b t^p)
    binomial: tuple[Term, Term] | None = None  # (r, n), with n > 0
    e: Term = ZERO
    logs: list[tuple[Term, Term, Term]] = field(default_factory=list)  # (c, p, q) for c + p log t + q log(1 + r t^n)


# A kernel checks its conditions on the form, and returns its value in terms of the alpha and e that it is passed.
Kernel = Callable[[KernelForm, Term, Term, Context], Term | None]


def _integrate_gamma(form: KernelForm, alpha: Term, _: Term, ctx: Context) -> Term | None:
    """Integrate t^(alpha - 1) exp(-b t^p). That covers the gamma, chi, Rayleigh, inverse gamma and Weibull
    densities.
    """
    ((p, b),) = form.rates
    sign = infer_sign(p, ctx).strict_value
    if sign is None or not require_positive(ctx, b, apply_sign(sign, form.alpha)):
        return None
    s = divide(alpha, p)
    return divide(mul(call("gamma", s), power(b, negate(s))), apply_sign(sign, p))


def _integrate_beta_prime(form: KernelForm, alpha: Term, e: Term, ctx: Context) -> Term | None:
    """Integrate t^(alpha - 1) (1 + r t^n)^e. With n = 2, that covers Student's and Cauchy's densities."""
    assert form.binomial
    r, n = form.binomial
    if not require_positive(ctx, r, form.alpha, negate(add(form.alpha, n * form.e))):
        return None
    s = divide(alpha, n)
    return divide(mul(_build_beta(s, negate(add(s, e))), power(r, negate(s))), n)


def _integrate_inverse_gaussian(form: KernelForm, alpha: Term, _: Term, ctx: Context) -> Term | None:
    """Integrate the generalised inverse Gaussian kernel. At a half-integer order, Bessel's K is elementary."""
    (p, a), (q, b) = form.rates if infer_sign(form.rates[0][0], ctx) is Sign.POSITIVE else form.rates[::-1]
    if form.logs or add_simplified(p, q, ctx) is not ZERO or not require_positive(ctx, p, a, b):
        return None
    order, z = normal.simplify(divide(alpha, p), ctx), mul(TWO, power(a, HALF), power(b, HALF))
    n = get_small_natural(number(abs(order.value) - HALF.value)) if order.op == Op.NUMBER else None
    if n is None:
        bessel = call("besselk", order, z)
    else:
        weights = [Fraction(factorial(n + k), factorial(k) * factorial(n - k) * 2**k) for k in range(n + 1)]
        series = add(*(weight * power(z, number(-k)) for k, weight in enumerate(weights)))
        bessel = mul(power(divide(PI, 2 * z), HALF), exp(negate(z)), series)
    return divide(mul(TWO, power(b, HALF * order), power(a, negate(HALF * order)), bessel), p)


def _integrate_power(form: KernelForm, alpha: Term, _: Term, ctx: Context) -> Term | None:
    return divide(ONE, alpha) if require_positive(ctx, form.alpha) else None


def _integrate_beta(form: KernelForm, alpha: Term, e: Term, ctx: Context) -> Term | None:
    assert form.binomial
    r, n = form.binomial
    if not normal.is_zero(add(r, ONE), ctx) or not require_positive(ctx, form.alpha, form.e + 1):
        return None
    return divide(_build_beta(divide(alpha, n), e + 1), n)


def _integrate_kummer(form: KernelForm, alpha: Term, e: Term, ctx: Context) -> Term | None:
    """Integrate t^(alpha - 1) (1 - t)^e exp(-b t): the moment generating function of the beta distribution."""
    ((p, b),) = form.rates
    if form.logs or p is not ONE or not form.binomial or form.binomial[1] is not ONE:
        return None
    mass = _integrate_beta(form, alpha, e, ctx)
    return None if mass is None else mul(mass, call("hyp1f1", alpha, add(alpha, e, ONE), negate(b)))


def _integrate_incomplete_gamma(form: KernelForm, alpha: Term, _: Term, ctx: Context) -> Term | None:
    ((p, b),) = form.rates
    sign = infer_sign(p, ctx).strict_value
    if form.logs or sign is None or not require_positive(ctx, b, alpha if sign > 0 else ONE):
        return None
    s = divide(alpha, p)
    return divide(mul(call("lowergamma" if sign > 0 else "uppergamma", s, b), power(b, negate(s))), apply_sign(sign, p))


def _integrate_incomplete_beta(form: KernelForm, alpha: Term, e: Term, ctx: Context) -> Term | None:
    assert form.binomial
    r, n = form.binomial
    if form.logs or not require_positive(ctx, negate(r), r + 1, alpha):
        return None
    s = divide(alpha, n)
    return divide(mul(call("betainc", s, e + 1, negate(r)), power(negate(r), negate(s))), n)


def _build_beta(a: Term, b: Term) -> Term:
    return divide(mul(call("gamma", a), call("gamma", b)), call("gamma", add(a, b)))


# By the upper end, the number of powers in the exponent, and whether there is a binomial.
KernelTable = dict[tuple[Term, int, bool], tuple[str, Kernel]]
COMPLETE_KERNELS: KernelTable = {
    (OO, 1, False): ("the gamma integral", _integrate_gamma),
    (OO, 2, False): ("the inverse Gaussian integral", _integrate_inverse_gaussian),
    (OO, 0, True): ("the beta integral", _integrate_beta_prime),
    (ONE, 0, False): ("the integral of a power", _integrate_power),
    (ONE, 0, True): ("the beta integral", _integrate_beta),
}
INCOMPLETE_KERNELS: KernelTable = {
    (ONE, 1, True): ("Kummer's integral", _integrate_kummer),
    (ONE, 1, False): ("the incomplete gamma integral", _integrate_incomplete_gamma),
    (ONE, 0, True): ("the incomplete beta integral", _integrate_incomplete_beta),
}


def integrate_by_kernel(table: KernelTable, product: PowerProduct, domain: IntegrationDomain) -> Term | None:
    if not domain.is_ordered:
        return None
    t = domain.create_variable(product.term)
    for end, branches in _generate_charts(product, domain, t):
        inside = domain.ctx.enter_binder(t, ZERO, end)
        body = add(*(mul(substitute(product.variable_part, {domain.x: x}), slope) for x, slope in branches))
        values = []
        for part in expand_products(body, t, inside):
            form = _match_kernel(part, t, inside)
            value = None if form is None else _evaluate_kernel(table, form, end, domain, body)
            if value is None:
                break
            values.append(value)
        else:
            # Two branches may have cancelled: each half of an odd integrand has to converge by itself.
            if len(branches) == 1 or _is_branch_convergent(table, product, domain, branches[0][0], t):
                return mul(product.factor, add(*values))
    return None


def _is_branch_convergent(
    table: KernelTable, product: PowerProduct, domain: IntegrationDomain, x: Term, t: Term
) -> bool:
    half = IntegrationDomain(t, ZERO, OO, domain.ctx)
    parts = expand_products(substitute(product.variable_part, {domain.x: x}), t, half.inner_context)
    return all(integrate_by_kernel(table, part, half) is not None for part in parts)


def _generate_charts(
    product: PowerProduct, domain: IntegrationDomain, t: Term
) -> Iterator[tuple[Term, list[tuple[Term, Term]]]]:
    """Yield the upper limit of `t`, and for each branch x as a function of `t` with the absolute value of its
    derivative.
    """
    low, high, ctx = domain.low, domain.high, domain.ctx
    if domain.is_real_line:
        center = _find_center(product, domain)
        yield OO, [(add(center, t), ONE), (subtract(center, t), ONE)]
    elif domain.is_bounded:
        width = normal.simplify(subtract(high, low), ctx)
        if signs.is_positive(width, ctx):
            yield ONE, [(add(low, mul(width, t)), width)]
            yield ONE, [(subtract(high, mul(width, t)), width)]
    else:
        end, sign = (high, -1) if low is MINUS_OO else (low, 1)
        yield OO, [(add(end, apply_sign(sign, t)), ONE)]
        if infer_sign(end, ctx).strict_value == sign:
            yield ONE, [(divide(end, t), mul(apply_sign(sign, end), power(t, number(-2))))]


def _find_center(product: PowerProduct, domain: IntegrationDomain) -> Term:
    for part in (product.exponent, *product.powers):
        quadratic = get_polynomial_coefficients(
            part.args[0] if is_call(part, "log") else part, domain.x, domain.inner_context, 2
        )
        if quadratic and signs.is_nonzero(quadratic[2], domain.ctx):
            return normal.simplify(divide(quadratic[1], -2 * quadratic[2]), domain.ctx)
    return ZERO


def _match_kernel(product: PowerProduct, t: Term, ctx: Context) -> KernelForm | None:
    exponent = get_power_coefficients(product.exponent, t, ctx)
    if exponent is None:
        return None
    rates = [(p, simplify_if_shorter(negate(b), ctx)) for p, b in exponent.items() if p is not ZERO]
    form = KernelForm(mul(product.factor, exp(exponent.get(ZERO, ZERO))), ONE, rates)
    for base, order in product.powers.items():
        is_logarithm = is_call(base, "log")
        split = None if t in order.free_symbols else _match_binomial(base.args[0] if is_logarithm else base, t, ctx)
        if split is None:
            return None
        lead, p, binomial = split
        if binomial is not None:
            form.binomial = form.binomial or binomial
            if not all(normal.is_zero(subtract(u, v), ctx) for u, v in zip(binomial, form.binomial, strict=True)):
                return None
        has_binomial = ZERO if binomial is None else ONE
        if is_logarithm and (count := get_small_natural(order)) is not None and signs.is_positive(lead, ctx):
            form.logs += [(call("log", lead), p, has_binomial)] * count
        elif not is_logarithm and signs.is_positive(lead * lead if signs.is_integer(order, ctx) else lead, ctx):
            form.factor = mul(form.factor, power(lead, order))
            form.alpha, form.e = add(form.alpha, mul(p, order)), add(form.e, mul(has_binomial, order))
        else:
            return None
    form.alpha, form.e = normal.simplify(form.alpha, ctx), normal.simplify(form.e, ctx)
    return form


def _match_binomial(base: Term, t: Term, ctx: Context) -> tuple[Term, Term, tuple[Term, Term] | None] | None:
    """Return (lead, p, (r, n)) with `base` = lead * t^p * (1 + r t^n). The last item is None for a monomial."""
    terms = list((get_power_coefficients(base, t, ctx) or {}).items())
    if len(terms) == 1:
        return terms[0][1], terms[0][0], None
    if len(terms) == 2:
        for (p, lead), (q, other) in (terms, terms[::-1]):
            n = add_simplified(q, mul(MINUS_ONE, p), ctx)
            if signs.is_positive(n, ctx) and signs.is_nonzero(lead, ctx):
                return lead, p, (normal.simplify(divide(other, lead), ctx), n)
    return None


def _evaluate_kernel(
    table: KernelTable, form: KernelForm, end: Term, domain: IntegrationDomain, body: Term
) -> Term | None:
    key, ctx = (end, len(form.rates), form.binomial is not None), domain.ctx
    if key not in table:
        return None
    name, kernel = table[key]
    alpha = domain.create_variable(body) if form.logs else form.alpha
    e = domain.create_variable(alpha) if form.logs else form.e
    value = kernel(form, alpha, e, ctx)
    if value is None:
        return None
    for constant, p, q in form.logs:
        parts = [mul(constant, value)]
        for weight, exponent in ((p, alpha), (q, e)):
            partial = ZERO if weight is ZERO else derivative.differentiate_term(value, exponent, ctx)
            if partial is None:
                return None
            parts.append(mul(weight, partial))
        value = add(*parts)
    ctx.record_method(name)
    return mul(form.factor, substitute(value, {alpha: form.alpha, e: form.e}) if form.logs else value)
