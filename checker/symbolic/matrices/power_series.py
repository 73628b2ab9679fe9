"""Power series in a square matrix: the exponential, Neumann and logarithmic series. Also the integral of exp(t A)."""

from collections.abc import Sequence

from checker.ir.build import MINUS_ONE, ONE, OO, TWO, ZERO, add, call, divide, mul, negate, number, power, subtract
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.spectra import build_induced_norm
from checker.ir.terms import Term, get_integer_value, make_term
from checker.ir.traversal import substitute, walk_terms
from checker.symbolic import normal
from checker.symbolic.core.context import Context
from checker.symbolic.matrices.constructors import identity, inverse, trace
from checker.symbolic.signs import definiteness

_MAX_OMITTED_TERMS = 4
_CONTRACTION_STEPS = 1500


def evaluate_power_series(weight: Term, matrix: Term, variable: Term, low: Term, ctx: Context) -> Term | None:
    """Return the sum of `weight` times `matrix`, a power A^(`variable` + m), for `variable` from `low` to infinity."""
    if matrix.op != Op.POW or variable in (base := matrix.args[0]).free_symbols:
        return None
    shift = normal.simplify(subtract(matrix.args[1], variable), ctx.enter_binder(variable, low, OO))
    first = get_integer_value(normal.simplify(add(low, shift), ctx))
    if first is None or get_integer_value(shift) is None or not 0 <= first <= _MAX_OMITTED_TERMS:
        return None
    weight, k = substitute(weight, {variable: subtract(variable, shift)}), variable
    inner, unit = ctx.enter_binder(k, number(first), OO), identity(get_dimensions(base)[0])
    # Each kind of series has the weights scale * rate^k * coefficient(k).
    coefficients = {"exponential": divide(ONE, call("factorial", k)), "Neumann": ONE, "logarithmic": divide(ONE, k)}
    for kind, coefficient in coefficients.items():
        start = int(kind == "logarithmic")
        if first < start:
            continue
        geometric = normal.simplify(divide(weight, coefficient), inner)
        rate = normal.simplify(divide(substitute(geometric, {k: add(k, ONE)}), geometric), inner)
        scale = normal.simplify(divide(geometric, power(rate, k)), inner)
        if k in rate.free_symbols | scale.free_symbols:
            continue
        argument = mul(rate, base)
        if kind != "exponential" and not is_contraction(rate, base, ctx):
            return None
        complement = subtract(unit, argument)
        totals = {
            "exponential": make_term(Op.MATRIX_EXP, (argument,)),
            "Neumann": inverse(complement),
            "logarithmic": mul(MINUS_ONE, make_term(Op.MATRIX_LOG, (complement,))),
        }
        omitted = [substitute(mul(coefficient, power(argument, k)), {k: number(n)}) for n in range(start, first)]
        ctx.record_method(f"the {kind} series")
        return mul(scale, subtract(totals[kind], add(*omitted)) if omitted else totals[kind])
    return None


def evaluate_trace_series(node: Term, ctx: Context) -> Term | None:
    """Return the infinite sum `node` if its terms are multiples of the traces of the powers of one matrix."""
    body, variable, low, high = node.args
    factors = body.args if body.op == Op.MUL else (body,)
    for position, factor in enumerate(factors) if node.op == Op.SUM and high is OO else ():
        if factor.op == Op.TRACE:
            weight = mul(*factors[:position], *factors[position + 1 :])
            if (series := evaluate_power_series(weight, factor.args[0], variable, low, ctx)) is not None:
                return trace(series)
    return None


def integrate_exponential(
    weight: Term, matrix: Term, variable: Term, ends: Sequence[Term], ctx: Context
) -> Term | None:
    """Return the integral of `weight` times `matrix` between `ends`, if that product is exp(`variable` A)."""
    if matrix.op != Op.MATRIX_EXP or not (weight is ONE or weight.function == "exp"):
        return None
    unit = identity(get_dimensions(matrix)[0])
    exponent = matrix.args[0] if weight is ONE else add(matrix.args[0], mul(weight.args[0], unit))
    rate = normal.simplify(divide(exponent, variable), ctx.enter_binder(variable))
    if variable in rate.free_symbols:
        return None
    is_stable = definiteness.has_property(normal.simplify(negate(rate), ctx), "positive_definite", ctx)
    if not (is_stable or definiteness.is_invertible(rate, ctx)) or (ends[1] is OO and not is_stable):
        return None
    if any(OO in walk_terms(end) for end in (ends[:1] if ends[1] is OO else ends)):
        return None
    low, high = (mul(ZERO, unit) if end is OO else make_term(Op.MATRIX_EXP, (mul(end, rate),)) for end in ends)
    ctx.record_method("the antiderivative of the matrix exponential")
    return mul(inverse(rate), subtract(high, low))


def is_contraction(rate: Term, base: Term, ctx: Context) -> bool:
    """Return whether a submultiplicative norm of `rate` times `base` is less than 1, so that its powers decay."""
    for order in (TWO, OO, ONE):
        with ctx.limit_steps(_CONTRACTION_STEPS):
            if ctx.rules.prove_inequality(mul(call("abs", rate), build_induced_norm(base, order)) < ONE, ctx):
                return True
    return False
