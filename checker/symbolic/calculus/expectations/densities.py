"""Integrals of uninterpreted densities and functions: normalisation, score identities and changes of variables."""

from checker.ir import build
from checker.ir.build import MINUS_ONE, MINUS_OO, ONE, OO, call, divide, mul, negate, power, subtract
from checker.ir.functions import FUNCTIONS
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.terms import Term, make_term
from checker.ir.traversal import make_fresh_variable, replace_subterms, substitute, walk_terms
from checker.symbolic import matrices, normal, signs
from checker.symbolic.calculus import derivative, limits
from checker.symbolic.calculus.continuity import is_continuous, is_finite
from checker.symbolic.calculus.derivative.partials import format_zero_integral, get_density_of_slope
from checker.symbolic.core.context import Context
from checker.symbolic.normal import binders

_LINEAR_OPS = (Op.MUL, Op.MATMUL, Op.TRANSPOSE, Op.TRACE, Op.ENTRY)
_INJECTIVE_FUNCTIONS = ("exp", "log", "sinh", "asinh", "tanh", "atanh", "erf", "erfinv")


def integrate_uninterpreted(node: Term, ctx: Context) -> Term | None:
    """Return the integral `node` in closed form, or with its variable as the argument of an uninterpreted function."""
    if not any(symbol.declaration.arity for symbol in node.free_symbols):
        return None
    body, x, low, high = node.args
    if x.declaration.axes or x in low.free_symbols | high.free_symbols:
        return None
    if (mass := _integrate_mass(body, x, low, high, ctx)) is not None:
        return mass
    if (value := _apply_stein_identity(node, ctx)) is not None:
        return value
    argument = find_inner_argument(body, x)
    if argument is None:
        return None
    u = make_fresh_variable(x, node, *(part for part in walk_terms(body) if part.op == Op.SYMBOL))
    value = (
        _substitute_scalar(node, argument, u, ctx) if x.shape is None else _substitute_vector(node, argument, u, ctx)
    )
    if value is not None:
        ctx.record_method("a change of variables")
    return value


def _integrate_mass(body: Term, x: Term, low: Term, high: Term, ctx: Context) -> Term | None:
    """A density integrates to 1 whatever its parameters are, so its derivatives by them integrate to 0."""
    factor = body
    while factor.op in _LINEAR_OPS and len(parts := [arg for arg in factor.args if x in arg.free_symbols]) == 1:
        if factor.op == Op.ENTRY and parts[0] is not factor.args[0]:
            return None
        factor = parts[0]
    if factor.op != Op.APPLY or factor.args[1] is not x or any(x in arg.free_symbols for arg in factor.args[2:]):
        return None
    declared = factor.args[0].declaration
    if format_zero_integral(low, high) in declared.facts:
        ctx.record_method("the normalisation of a density")
        return build.zeros_like(body)
    if x.shape is not None and "density" in declared.facts and declared.bounds is None:
        ctx.record_method("the normalisation of a density")
        return replace_subterms(body, {factor: ONE})
    return None


def _apply_stein_identity(node: Term, ctx: Context) -> Term | None:
    """The integral of h p' over the line is that of -h' p, for a density p and a smooth h.

    As both converge, h p has limits. They are 0, or else h p' = (h p) (log p)' would make log p converge.
    """
    body, x, low, high = node.args
    factors = body.args if body.op == Op.MUL else (body,)
    slopes = [f for f in factors if f.op == Op.APPLY and get_density_of_slope(f.args[0]) is not None]
    if (low, high) != (MINUS_OO, OO) or x.shape is not None or body.shape is not None or len(slopes) != 1:
        return None
    function, argument, *parameters = slopes[0].args
    density, weight = get_density_of_slope(function), mul(*(f for f in factors if f is not slopes[0]))
    if density is None or argument is not x or any(x in parameter.free_symbols for parameter in parameters):
        return None
    inner = ctx.enter_binder(x, low, high)
    if not weight.free_symbols.isdisjoint((density, function)) or not is_continuous(weight, x, inner, smooth=True):
        return None
    slope = derivative.differentiate_term(weight, x, inner)
    if slope is None:
        return None
    ctx.record_method("integration by parts")
    return negate(make_term(Op.INTEGRAL, (mul(slope, density(x, *parameters)), x, low, high)))


def find_inner_argument(body: Term, x: Term) -> Term | None:
    """Return the first argument g(x) of an uninterpreted function in `body`, unless that is `x` itself.

    Outer functions and densities come first, and then the order is by name, so that equal integrals agree.
    """
    ranks = {}
    for node in binders.get_free_subterms(body):
        for position, argument in enumerate(node.args[1:]) if node.op == Op.APPLY else ():
            declared = node.args[0].declaration
            if x in argument.free_symbols and argument.shape == x.shape:
                depth = sum(part.op == Op.APPLY for part in walk_terms(argument))
                rank = (-depth, "density" not in declared.facts, declared.name.rpartition(" ")[2], position)
                ranks[rank, argument is not x, argument.stable_hash] = argument
    return None if not ranks or ranks[min(ranks)] is x else ranks[min(ranks)]


def _substitute_scalar(node: Term, argument: Term, u: Term, ctx: Context) -> Term | None:
    """The integral of F(g(x)) g'(x) is that of F(u) between the values of g, if g is continuously differentiable."""
    body, x, low, high = node.args
    inner = ctx.enter_binder(x, low, high)
    if not _is_ordered(low, high, ctx) and not (is_finite(low) and is_finite(high)):
        return None
    slope = derivative.differentiate_term(argument, x, inner)
    if slope is None or not is_continuous(argument, x, inner, smooth=True) or normal.is_zero(slope, inner):
        return None
    start, end = _evaluate_at_end(argument, x, low, "+", ctx), _evaluate_at_end(argument, x, high, "-", ctx)
    sign = ONE
    if (low, high) == (MINUS_OO, OO) and x not in normal.simplify(slope, inner).free_symbols:
        slope = normal.simplify(slope, inner)
        start, end, sign = (low, high, call("sign", slope)) if signs.is_nonzero(slope, ctx) else (None, None, ONE)
    if start is None or end is None:
        return None
    if start is not end and _is_ordered(end, start, ctx):
        start, end, sign = end, start, negate(sign)
    integrand = replace_subterms(
        normal.simplify(divide(body, slope), inner), {normal.simplify(argument, inner): u, argument: u}
    )
    if x in integrand.free_symbols:
        inverse = _invert_scalar(argument, x, u, inner)
        if inverse is None:
            return None
        integrand = substitute(integrand, {x: inverse})
    return mul(sign, make_term(Op.INTEGRAL, (integrand, u, start, end)))


def _is_ordered(low: Term, high: Term, ctx: Context) -> bool:
    return low is not OO and high is not MINUS_OO and binders.are_ordered(ctx, low, high)


def _evaluate_at_end(function: Term, x: Term, end: Term, side: str, ctx: Context) -> Term | None:
    if is_finite(end) and is_continuous(function, x, ctx, at=end):
        return normal.simplify(substitute(function, {x: end}), ctx)
    return limits.evaluate_limit(make_term(Op.LIMIT, (function, x, end), side if is_finite(end) else "+-"), ctx)


def _invert_scalar(function: Term, x: Term, value: Term, ctx: Context) -> Term | None:
    """Solve `function` = `value` for `x`, if it is a composition of operations that are injective in `ctx`."""
    if function is x:
        return value
    coefficients = normal.get_coefficients(function, x, ctx)
    if coefficients is not None and len(coefficients) == 2 and signs.is_nonzero(coefficients[1], ctx):
        return divide(subtract(value, coefficients[0]), coefficients[1])
    part, *others = sorted(function.args, key=lambda arg: x not in arg.free_symbols)
    if any(x in other.free_symbols for other in others):
        return None
    if function.op == Op.ADD:
        return _invert_scalar(part, x, subtract(value, build.add(*others)), ctx)
    if function.op == Op.MUL and signs.is_nonzero(mul(*others), ctx):
        return _invert_scalar(part, x, divide(value, mul(*others)), ctx)
    if (
        function.op == Op.POW
        and part is function.args[0]
        and signs.is_positive(part, ctx)
        and signs.is_nonzero(others[0], ctx)
    ):
        return _invert_scalar(part, x, power(value, divide(ONE, others[0])), ctx)
    if function.function in _INJECTIVE_FUNCTIONS and (name := FUNCTIONS[function.function].inverse):
        return _invert_scalar(part, x, call(name, value), ctx)
    return None


def _substitute_vector(node: Term, argument: Term, u: Term, ctx: Context) -> Term | None:
    body, x, *ends = node.args
    affine = match_invertible_affine(argument, x, ctx)
    if affine is None:
        return None
    integrand = substitute(replace_subterms(body, {argument: u}), {x: mul(affine[0].I, subtract(u, affine[1]))})
    volume = call("abs", make_term(Op.DET, (affine[0],)))
    return mul(power(volume, MINUS_ONE), make_term(Op.INTEGRAL, (integrand, u, *ends)))


def match_invertible_affine(function: Term, x: Term, ctx: Context) -> tuple[Term, Term] | None:
    """Return an invertible A and b with `function` = A `x` + b, for a column `x`."""
    if x.shape is None or x.shape[1] is not ONE:
        return None
    simplified = matrices.simplify(function, ctx.enter_binder(x))
    slopes, offsets = [], [build.zeros_like(x)]
    for summand in simplified.args if simplified.op == Op.ADD else (simplified,):
        factors = summand.args if summand.op == Op.MUL else (summand,)
        *left, last = factors[:-1] + (factors[-1].args if factors[-1].op == Op.MATMUL else factors[-1:])
        if x not in summand.free_symbols:
            offsets.append(summand)
        elif last is x and all(x not in factor.free_symbols for factor in left):
            slopes.append(mul(*left, make_term(Op.IDENTITY, get_dimensions(x)[:1])))
        else:
            return None
    matrix = matrices.simplify(build.add(*slopes), ctx) if slopes else None
    return (matrix, build.add(*offsets)) if matrix is not None and matrices.is_invertible(matrix, ctx) else None


def transform_normal_mean(body: Term, x: Term, mean: Term, covariance: Term, ctx: Context) -> Term | None:
    """The reparametrisation trick: A x + b is normal with the mean A m + b and the covariance A S A'."""
    argument = find_inner_argument(body, x)
    affine = None if argument is None else match_invertible_affine(argument, x, ctx)
    if argument is None or affine is None:
        return None
    matrix, offset = affine
    u = make_fresh_variable(x, *(part for part in walk_terms(body, mean, covariance) if part.op == Op.SYMBOL))
    body = substitute(replace_subterms(body, {argument: u}), {x: mul(matrix.I, subtract(u, offset))})
    law = make_term(Op.LAW, (build.add(mul(matrix, mean), offset), mul(matrix, covariance, matrix.T)), "normal")
    ctx.record_method("a change of variables")
    return make_term(Op.EXPECT, (body, u, law))
