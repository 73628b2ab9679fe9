"""Fourier integrals over a half-line or the real line: of a power, or a gamma, Gaussian or Cauchy kernel.

The formulas are 3.723, 3.737, 3.761, 3.941 and 3.944 of Gradshteyn and Ryzhik, and the finite parts of 1 / x^n.
"""

from collections import defaultdict
from fractions import Fraction
from math import factorial

from checker.ir.build import HALF, MINUS_OO, ONE, OO, PI, TWO, ZERO, add, call, divide, mul, negate, number, power
from checker.ir.operators import Op
from checker.ir.terms import Term, get_integer_value
from checker.ir.traversal import substitute
from checker.symbolic import normal, signs
from checker.symbolic.calculus.integrals.domain import IntegrationDomain
from checker.symbolic.calculus.integrals.gaussian import integrate_gaussian_kernel
from checker.symbolic.calculus.power_products import (
    PowerProduct,
    exp,
    expand_products,
    get_polynomial_coefficients,
    get_small_natural,
    is_call,
    multiply_simplified,
    require_positive,
)
from checker.symbolic.calculus.sinusoids import Sinusoid, split_sinusoids
from checker.symbolic.core.context import Context


def integrate_fourier(parts: list[PowerProduct], domain: IntegrationDomain) -> Term | None:
    """Integrate the sum of `parts`. Poles at 0 may cancel between them, as in (1 - cos x) / x^2."""
    x, ctx = domain.x, domain.ctx
    if not any(is_call(base, "sin", "cos") for product in parts for base in product.powers):
        return None
    if domain.low is MINUS_OO and domain.high is ZERO:
        y = domain.create_variable(*(product.term for product in parts))
        mirrored = substitute(add(*(product.term for product in parts)), {x: negate(y)})
        domain = IntegrationDomain(y, ZERO, OO, ctx)
        return integrate_fourier(expand_products(mirrored, y, domain.inner_context), domain)
    is_half_line = domain.low is ZERO and domain.high is OO
    if not (is_half_line or domain.is_real_line):
        return None
    values: list[Term] = []
    singular_terms: dict[int, list[Term]] = defaultdict(list)  # the Laurent coefficients at 0, by order of the pole
    for product in parts:
        if (split := split_sinusoids(product, x, domain.inner_context)) is None:
            return None
        kernel, sinusoids = split
        order = kernel.powers.get(x, ZERO)
        if x in order.free_symbols:
            return None
        pole_order = get_small_natural(negate(order))
        for sinusoid in sinusoids:
            if kernel.drop_bases(x).powers:
                value = _integrate_cauchy_kernel(kernel, sinusoid, domain)
            elif kernel.exponent is ZERO and pole_order:
                value = _integrate_finite_part(pole_order, sinusoid, domain)
                for degree in range(pole_order):
                    coefficient = _get_taylor_coefficient(sinusoid, degree, ctx)
                    singular_terms[pole_order - degree].append(multiply_simplified(kernel.factor, coefficient, ctx))
            elif is_half_line:
                value = _integrate_gamma_kernel(kernel, sinusoid, domain)
            else:
                value = _integrate_gaussian(kernel, sinusoid, domain)
            if value is None:
                return None
            values.append(mul(kernel.factor, value))
    if not all(normal.is_zero(add(*terms), ctx) for terms in singular_terms.values()):
        return None
    ctx.record_method("a Fourier integral")
    return add(*values)


def _raise_term(base: Term, count: int) -> Term:
    return number(base.value**count) if base.op == Op.NUMBER else power(base, number(count)) if count else ONE


def _build_absolute_value(value: Term) -> Term:
    return number(abs(value.value)) if value.op == Op.NUMBER else call("abs", value)


def _get_taylor_coefficient(sinusoid: Sinusoid, degree: int, ctx: Context) -> Term:
    amplitude = sinusoid.sine if degree % 2 else sinusoid.cosine
    scale = multiply_simplified(number(Fraction((-1) ** (degree // 2), factorial(degree))), amplitude, ctx)
    return multiply_simplified(scale, _raise_term(sinusoid.frequency, degree), ctx)


def _integrate_finite_part(order: int, sinusoid: Sinusoid, domain: IntegrationDomain) -> Term | None:
    """Return Hadamard's finite part of `sinusoid` / x^`order`. Finite parts add up to a convergent integral."""
    frequency, ctx = sinusoid.frequency, domain.ctx
    even, odd = (sinusoid.sine, sinusoid.cosine) if order % 2 else (sinusoid.cosine, sinusoid.sine)
    # The odd part cancels over the real line, provided that it converges at infinity.
    is_oscillating = odd is not ZERO and signs.is_nonzero(frequency, ctx)
    if odd is not ZERO and not (is_oscillating or (order > 1 and (domain.is_real_line or frequency is ZERO))):
        return None
    odd_value = ZERO
    if is_oscillating and not domain.is_real_line:
        # Euler's constant is omitted: its coefficient is the residue of the whole integrand, which must be 0.
        harmonic = number(sum(Fraction(1, k) for k in range(1, order)))
        logarithm = call("log", _build_absolute_value(frequency))
        odd_value = mul(_get_taylor_coefficient(sinusoid, order - 1, ctx), add(harmonic, negate(logarithm)))
    if order == 1:
        factor = call("sign", frequency)
    else:
        factor = multiply_simplified(_build_absolute_value(frequency), _raise_term(frequency, order - 2), ctx)
    scale = Fraction((-1) ** (order // 2), factorial(order - 1) * (1 if domain.is_real_line else 2))
    return add(mul(PI, multiply_simplified(multiply_simplified(number(scale), even, ctx), factor, ctx)), odd_value)


def _integrate_gaussian(kernel: PowerProduct, sinusoid: Sinusoid, domain: IntegrationDomain) -> Term | None:
    values = []
    for name, amplitude in (("cos", sinusoid.cosine), ("sin", sinusoid.sine)):
        powers = kernel.powers | {call(name, mul(sinusoid.frequency, domain.x)): ONE}
        if (value := integrate_gaussian_kernel(PowerProduct(amplitude, kernel.exponent, powers), domain)) is None:
            return None
        values.append(value)
    return add(*values)


def _integrate_gamma_kernel(kernel: PowerProduct, sinusoid: Sinusoid, domain: IntegrationDomain) -> Term | None:
    """Integrate x^(shape - 1) exp(-rate x) times `sinusoid` from 0 to infinity."""
    ctx, frequency = domain.ctx, sinusoid.frequency
    linear = get_polynomial_coefficients(kernel.exponent, domain.x, domain.inner_context, 1)
    if linear is None:
        return None
    shape, rate = (
        normal.simplify(add(kernel.powers.get(domain.x, ZERO), ONE), ctx),
        normal.simplify(negate(linear[1]), ctx),
    )
    if rate is ZERO:
        if not signs.is_nonzero(frequency, ctx) or not require_positive(ctx, shape, add(ONE, negate(shape))):
            return None
        squared_modulus, angle = power(frequency, TWO), mul(HALF, PI, call("sign", frequency))
    elif require_positive(ctx, rate):
        squared_modulus, angle = add(power(rate, TWO), power(frequency, TWO)), call("atan", divide(frequency, rate))
        if shape is ZERO and sinusoid.cosine is ZERO:
            return mul(exp(linear[0]), sinusoid.sine, angle)
        if not require_positive(ctx, shape):
            return None
    else:
        return None
    modulus_power = power(squared_modulus, mul(negate(HALF), shape))
    return mul(exp(linear[0]), call("gamma", shape), modulus_power, sinusoid.evaluate_at(mul(shape, angle)))


def _integrate_cauchy_kernel(kernel: PowerProduct, sinusoid: Sinusoid, domain: IntegrationDomain) -> Term | None:
    """Integrate x^degree / (a ((x - center)^2 + width^2))^count times `sinusoid`, for degree 0 or 1."""
    x, ctx, frequency = domain.x, domain.ctx, sinusoid.frequency
    (base, order), *others = kernel.drop_bases(x).powers.items()
    count, degree = get_small_natural(negate(order)), get_integer_value(kernel.powers.get(x, ZERO))
    quadratic = get_polynomial_coefficients(base, x, domain.inner_context, 2)
    if others or not count or degree not in (0, 1) or kernel.exponent is not ZERO or quadratic is None:
        return None
    if not require_positive(ctx, quadratic[2]):
        return None
    center = normal.simplify(divide(quadratic[1], mul(number(-2), quadratic[2])), ctx)
    squared_width = normal.simplify(add(divide(quadratic[0], quadratic[2]), negate(power(center, TWO))), ctx)
    if not require_positive(ctx, squared_width):
        return None
    width = normal.simplify(power(squared_width, HALF), ctx)
    # With y = x - center, the sinusoid is cosine * cos(frequency y) + sine * sin(frequency y).
    cosine, sine = sinusoid.cosine, sinusoid.sine
    if center is not ZERO:
        angle = mul(frequency, center)
        cosine, sine = sinusoid.evaluate_at(angle), Sinusoid(frequency, sine, negate(cosine)).evaluate_at(angle)
    odd = cosine if degree else sine
    if not domain.is_real_line and (center is not ZERO or odd is not ZERO):
        return None
    value = mul(cosine, center if degree else ONE, _transform_cauchy_kernel(count, width, frequency))
    if degree and count > 1:  # by parts
        moment = divide(mul(frequency, _transform_cauchy_kernel(count - 1, width, frequency)), number(2 * count - 2))
        value = add(value, mul(sine, moment))
    elif degree:
        if cosine is not ZERO and not signs.is_nonzero(frequency, ctx):
            return None
        value = add(value, mul(sine, width, call("sign", frequency), _transform_cauchy_kernel(1, width, frequency)))
    return mul(ONE if domain.is_real_line else HALF, power(quadratic[2], order), value)


def _transform_cauchy_kernel(count: int, width: Term, frequency: Term) -> Term:
    """Return the integral of cos(`frequency` y) / (y^2 + `width`^2)^`count` over the real line."""
    decay, n = mul(width, _build_absolute_value(frequency)), count - 1
    polynomial = (
        mul(
            number(Fraction(factorial(2 * n - k) * 2**k, factorial(k) * factorial(n - k) * factorial(n) * 4**n)),
            _raise_term(decay, k),
        )
        for k in range(count)
    )
    return mul(PI, power(width, number(1 - 2 * count)), exp(negate(decay)), add(*polynomial))
