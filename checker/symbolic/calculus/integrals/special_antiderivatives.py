"""Antiderivatives that are, or contain, special functions."""

from checker.ir.build import (
    HALF,
    MINUS_ONE,
    ONE,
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
from checker.ir.terms import Term, get_integer_value
from checker.symbolic import normal, signs
from checker.symbolic.calculus.integrals.search import AntiderivativeSearch
from checker.symbolic.calculus.power_products import (
    PowerProduct,
    exp,
    get_polynomial_coefficients,
    get_power_coefficients,
    get_small_natural,
    is_call,
)


def integrate_exponential(product: PowerProduct, search: AntiderivativeSearch) -> Term | None:
    """Integrate x^e exp(c + b x^p), to Ei, erfi or the incomplete gamma function."""
    x, ctx = search.x, search.ctx
    coefficients = get_power_coefficients(product.exponent, x, ctx) if not product.drop_bases(x).powers else None
    order = product.powers.get(x, ZERO)
    if coefficients is None or len(coefficients.keys() - {ZERO}) != 1 or x in order.free_symbols:
        return None
    scale = exp(coefficients.pop(ZERO, ZERO))
    ((p, b),) = coefficients.items()
    if not signs.is_nonzero(mul(b, p), ctx):
        return None
    s, argument = normal.simplify(divide(order + 1, p), ctx), mul(b, power(x, p))
    if s is ZERO:
        return divide(mul(scale, call("Ei", argument)), p)
    if order is ZERO and p is TWO and signs.is_positive(b, ctx):
        return mul(scale, HALF, power(divide(PI, b), HALF), call("erfi", mul(power(b, HALF), x)))
    if get_integer_value(s) is not None and s.value < 0:
        return _integrate_power_by_parts(product, search)
    if p is TWO and (get_small_natural(order) or 0) > 0:
        boundary = divide(mul(scale, power(x, number(order.value - 1)), exp(argument)), 2 * b)
        rest = (
            ZERO
            if order is ONE
            else search.find_antiderivative(mul(number(order.value - 1), boundary, power(x, MINUS_ONE)))
        )
        return None if rest is None else subtract(boundary, rest)
    if signs.is_positive(negate(b), ctx) and signs.is_positive(x, ctx):
        return negate(divide(mul(scale, power(negate(b), negate(s)), call("uppergamma", s, negate(argument))), p))
    return None


def integrate_single_call(product: PowerProduct, search: AntiderivativeSearch) -> Term | None:
    """Integrate x^e f(u), to the sine, cosine or Fresnel integrals, a polylogarithm or a Bessel function."""
    x, ctx, others = search.x, search.ctx, product.drop_bases(search.x).powers
    if product.exponent is not ZERO or list(others.values()) != [ONE] or not (node := next(iter(others))).function:
        return None
    order, u = product.powers.get(x, ZERO), node.args[-1]
    c, b, a = get_polynomial_coefficients(u, x, ctx, 2) or (ZERO, ZERO, ZERO)
    if is_call(node, "sin", "cos") and c is b is order is ZERO and signs.is_positive(a, ctx):
        scale = power(divide(2 * a, PI), HALF)
        return divide(call("fresnels" if node.function == "sin" else "fresnelc", mul(scale, x)), scale)
    if a is not ZERO or not signs.is_nonzero(b, ctx) or any(x in arg.free_symbols for arg in node.args[:-1]):
        return None
    if is_call(node, "sin", "cos") and (get_integer_value(order) or 0) < -1:
        return _integrate_power_by_parts(product, search)
    if order is MINUS_ONE and is_call(node, "sin", "cos"):
        sine, cosine = call("Si", b * x), call("Ci", search.build_abs(mul(b, x)))
        if node.function == "sin":
            return sine if c is ZERO else add(call("cos", c) * sine, call("sin", c) * cosine)
        return cosine if c is ZERO else subtract(call("cos", c) * cosine, call("sin", c) * sine)
    if order is MINUS_ONE and is_call(node, "log") and signs.is_positive(c, ctx):
        dilogarithm = negate(call("polylog", TWO, normal.simplify(subtract(ONE, divide(u, c)), ctx)))
        return dilogarithm if c is ONE else add(mul(call("log", c), call("log", search.build_abs(x))), dilogarithm)
    if order is MINUS_ONE and is_call(node, "polylog") and c is ZERO:
        return call("polylog", node.args[0] + 1, u)
    if is_call(node, "besseli", "besselj", "besselk", "bessely") and c is ZERO:
        # (x^v f_v)' is a multiple of x^v f_(v - 1), and (x^-v f_v)' is one of x^-v f_(v + 1).
        for step, negative_kinds in ((1, ("besselk",)), (-1, ("besselk", "besselj", "bessely"))):
            if normal.is_zero(subtract(order, step * node.args[0] + 1), ctx):
                value = divide(mul(power(x, order), call(node.function, node.args[0] + step, u)), b)
                return negate(value) if node.function in negative_kinds else value
    return None


def _integrate_power_by_parts(product: PowerProduct, search: AntiderivativeSearch) -> Term | None:
    """Integrate by parts, raising the power of x."""
    factor = product.drop_bases(search.x).term
    raised = search.integrate_power(search.x, product.powers.get(search.x, ZERO))
    slope = search.differentiate_term(factor)
    if raised is None or slope is None or (rest := search.find_antiderivative(mul(raised, slope))) is None:
        return None
    return subtract(mul(raised, factor), rest)
