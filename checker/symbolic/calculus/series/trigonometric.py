"""Sums of sinusoids with geometric, Poisson or binomial weights: the parts of series in r exp(i theta)."""

from checker.ir.build import HALF, MINUS_ONE, ONE, PI, TWO, ZERO, add, call, divide, mul, negate, power, subtract
from checker.ir.terms import Term
from checker.symbolic import normal, signs
from checker.symbolic.calculus.power_products import PowerProduct, exp, is_call
from checker.symbolic.calculus.series.terms import SummationDomain
from checker.symbolic.calculus.sinusoids import Sinusoid, split_sinusoids
from checker.symbolic.core.context import Context


def sum_trigonometric(product: PowerProduct, domain: SummationDomain) -> Term | None:
    j, ctx = domain.j, domain.ctx
    if not any(is_call(base, "sin", "cos") for base in product.powers):
        return None
    if (split := split_sinusoids(product, j, domain.inner_context)) is None:
        return None
    kernel, sinusoids = split
    factorials = [base for base in (call("factorial", j), call("gamma", add(j, ONE))) if base in kernel.powers]
    is_poisson = domain.is_infinite and [kernel.powers[base] for base in factorials] == [MINUS_ONE]
    geometric = _match_geometric(kernel.drop_bases(*factorials) if is_poisson else kernel, domain)
    if geometric is None:
        return None
    first, ratio = geometric
    values = []
    for sinusoid in sinusoids:
        if is_poisson:
            cosine, sine = (mul(ratio, call(name, sinusoid.frequency)) for name in ("cos", "sin"))
            values.append(mul(exp(cosine), sinusoid.evaluate_at(sine)))
        elif (value := _sum_geometric(ratio, sinusoid, domain)) is not None:
            values.append(value)
        else:
            return None
    ctx.record_method("the exponential series" if is_poisson else "the geometric series")
    return mul(first, add(*values))


def _match_geometric(kernel: PowerProduct, domain: SummationDomain) -> tuple[Term, Term] | None:
    """Return (first, ratio) such that `kernel` is first * ratio^j."""
    linear = domain.match_linear(kernel.exponent)
    if linear is None:
        return None
    first, ratio = mul(kernel.factor, exp(linear[0])), exp(linear[1])
    for base, order in kernel.powers.items():
        linear = domain.match_linear(order)
        if domain.j in base.free_symbols or linear is None:
            return None
        if not (linear == [ZERO, ONE] or signs.is_positive(base, domain.ctx)):
            return None
        first, ratio = (
            mul(first, ONE if linear[0] is ZERO else power(base, linear[0])),
            mul(ratio, power(base, linear[1])),
        )
    return first, normal.simplify(ratio, domain.ctx)


def _sum_geometric(ratio: Term, sinusoid: Sinusoid, domain: SummationDomain) -> Term | None:
    ctx, angle, count = domain.ctx, sinusoid.frequency, add(domain.last, ONE)
    if ratio is ONE and not domain.is_infinite:
        if signs.is_integer(normal.simplify(divide(angle, mul(TWO, PI)), ctx), ctx):
            return mul(count, sinusoid.cosine)
        if not _is_within_period(angle, ctx):
            return None
        kernel = divide(call("sin", mul(HALF, count, angle)), call("sin", mul(HALF, angle)))  # Dirichlet's
        return mul(kernel, sinusoid.evaluate_at(mul(HALF, domain.last, angle)))
    if not all(signs.is_positive(margin, ctx) for margin in (subtract(ONE, ratio), add(ONE, ratio))):
        return None

    def build_tail(start: Term) -> Term:
        previous = sinusoid.evaluate_at(mul(subtract(start, ONE), angle))
        return mul(power(ratio, start), subtract(sinusoid.evaluate_at(mul(start, angle)), mul(ratio, previous)))

    numerator = subtract(sinusoid.cosine, mul(ratio, sinusoid.evaluate_at(negate(angle))))
    denominator = add(ONE, negate(mul(TWO, ratio, call("cos", angle))), power(ratio, TWO))
    return divide(numerator if domain.is_infinite else subtract(numerator, build_tail(count)), denominator)


def _is_within_period(angle: Term, ctx: Context) -> bool:
    """Return whether 0 < |`angle`| < 2 pi, so that sin(`angle` / 2) is not 0."""
    turns = normal.simplify(divide(angle, mul(TWO, PI)), ctx)
    margins = (subtract(ONE, turns), add(ONE, turns))
    return signs.is_nonzero(turns, ctx) and all(
        signs.is_positive(margin, ctx) or signs.is_positive(normal.simplify(margin, ctx), ctx) for margin in margins
    )
