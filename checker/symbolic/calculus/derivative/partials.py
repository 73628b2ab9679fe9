"""The partial derivatives of named functions and of uninterpreted functions."""

from functools import cache

from checker.ir import build
from checker.ir.build import HALF, MINUS_ONE, ONE, PI, TWO, ZERO, add, call, divide, mul, negate, power, subtract
from checker.ir.operators import Op
from checker.ir.shapes import is_one
from checker.ir.terms import Term
from checker.ir.traversal import substitute, walk_terms

_PARAMETERS = _A, _B, _C, _D = tuple(build.symbol(name, level=1) for name in "abcd")


def _square(x: Term) -> Term:
    return power(x, TWO)


def _invert_root(x: Term) -> Term:
    return power(x, negate(HALF))


def _psi(x: Term) -> Term:
    return call("polygamma", ZERO, x)


def _subtract_one(x: Term) -> Term:
    return add(x, MINUS_ONE)


def _add_one(x: Term) -> Term:
    return add(x, ONE)


def _average_adjacent_orders(name: str, lower_weight: Term, upper_weight: Term) -> Term:
    return mul(
        HALF, add(mul(lower_weight, call(name, _subtract_one(_A), _B)), mul(upper_weight, call(name, _add_one(_A), _B)))
    )


@cache
def _build_partial_table() -> dict[str, tuple[Term | None, ...]]:
    """Return each function's partial derivatives by its arguments a to d. None means that there is no closed form."""
    erf_derivative = mul(TWO, _invert_root(PI), call("exp", negate(_square(_A))))
    asin_derivative = _invert_root(subtract(ONE, _square(_A)))
    gamma_kernel = mul(power(_B, _subtract_one(_A)), call("exp", negate(_B)))
    radius, rest = add(_square(_A), _square(_B)), _add_one(subtract(_A, _B))
    beta, binomial, rising, falling = (call(name, _A, _B) for name in ("beta", "binomial", "rf", "ff"))
    return {
        "exp": (call("exp", _A),),
        "sin": (call("cos", _A),),
        "cos": (negate(call("sin", _A)),),
        "tan": (_add_one(_square(call("tan", _A))),),
        "asin": (asin_derivative,),
        "acos": (negate(asin_derivative),),
        "atan": (divide(ONE, _add_one(_square(_A))),),
        "atan2": (divide(_B, radius), divide(negate(_A), radius)),
        "sinh": (call("cosh", _A),),
        "cosh": (call("sinh", _A),),
        "tanh": (subtract(ONE, _square(call("tanh", _A))),),
        "asinh": (_invert_root(_add_one(_square(_A))),),
        "acosh": (_invert_root(_subtract_one(_square(_A))),),
        "atanh": (divide(ONE, subtract(ONE, _square(_A))),),
        "erf": (erf_derivative,),
        "erfc": (negate(erf_derivative),),
        "erfi": (mul(TWO, _invert_root(PI), call("exp", _square(_A))),),
        "erfinv": (mul(HALF, power(PI, HALF), call("exp", _square(call("erfinv", _A)))),),
        "gamma": (mul(call("gamma", _A), _psi(_A)),),
        "loggamma": (_psi(_A),),
        "factorial": (mul(call("factorial", _A), _psi(_add_one(_A))),),
        "polygamma": (None, call("polygamma", _add_one(_A), _B)),
        "beta": tuple(mul(beta, subtract(_psi(x), _psi(add(_A, _B)))) for x in (_A, _B)),
        "binomial": (
            mul(binomial, subtract(_psi(_add_one(_A)), _psi(rest))),
            mul(binomial, subtract(_psi(rest), _psi(_add_one(_B)))),
        ),
        "rf": (mul(rising, subtract(_psi(add(_A, _B)), _psi(_A))), mul(rising, _psi(add(_A, _B)))),
        "ff": (mul(falling, subtract(_psi(_add_one(_A)), _psi(rest))), mul(falling, _psi(rest))),
        "zeta": (None, mul(MINUS_ONE, _A, call("zeta", _add_one(_A), _B))),
        "polylog": (None, divide(call("polylog", _subtract_one(_A), _B), _B)),
        "LambertW": (divide(call("LambertW", _A), mul(_A, _add_one(call("LambertW", _A)))),),
        "Ei": (divide(call("exp", _A), _A),),
        "Si": (divide(call("sin", _A), _A),),
        "Ci": (divide(call("cos", _A), _A),),
        "Shi": (divide(call("sinh", _A), _A),),
        "Chi": (divide(call("cosh", _A), _A),),
        "fresnels": (call("sin", mul(HALF, PI, _square(_A))),),
        "fresnelc": (call("cos", mul(HALF, PI, _square(_A))),),
        "hyp0f1": (None, divide(call("hyp0f1", _add_one(_A), _B), _A)),
        "hyp1f1": (None, None, divide(mul(_A, call("hyp1f1", _add_one(_A), _add_one(_B), _C)), _B)),
        "hyp2f1": (None, None, None, divide(mul(_A, _B, call("hyp2f1", *map(_add_one, (_A, _B, _C)), _D)), _C)),
        "bessely": (None, _average_adjacent_orders("bessely", ONE, MINUS_ONE)),
        "lowergamma": (None, gamma_kernel),
        "uppergamma": (None, negate(gamma_kernel)),
        "betainc": (None, None, mul(power(_C, _subtract_one(_A)), power(subtract(ONE, _C), _subtract_one(_B)))),
        "besseli": (None, _average_adjacent_orders("besseli", ONE, ONE)),
        "besselj": (None, _average_adjacent_orders("besselj", ONE, MINUS_ONE)),
        "besselk": (None, _average_adjacent_orders("besselk", MINUS_ONE, MINUS_ONE)),
    }


def get_partial_derivative(node: Term, position: int) -> tuple[Term, list[Term]] | None:
    """Return the derivative of the call `node` by argument `position`, and the terms that must be nonzero in it."""
    partials = _build_partial_table().get(node.function)
    formula = None if partials is None else partials[position]
    if formula is None:
        return None
    values = dict(zip(_PARAMETERS, node.args, strict=False))
    poles = [
        part.args[0]
        for part in walk_terms(formula)
        if part.op == Op.POW and part.args[1] is not TWO and part.free_symbols
    ]
    return substitute(formula, values), [substitute(pole, values) for pole in poles]


_PARTIAL = "\N{PARTIAL DIFFERENTIAL}"
_ZERO_INTEGRAL, _DENSITY_SLOPE = "zero_integral", "density_slope"
_DERIVATIVE_FACTS = {
    "increasing": "nonnegative",
    "decreasing": "nonpositive",
    "convex": "increasing",
    "concave": "decreasing",
}


def format_zero_integral(low: Term, high: Term) -> str:
    """Return the fact that a function integrates to 0 over its first argument, from `low` to `high`."""
    return f"{_ZERO_INTEGRAL} {low.stable_hash} {high.stable_hash}"


def get_density_of_slope(function: Term) -> Term | None:
    """Return the density on the real line of which `function` is the derivative by the first argument, or None."""
    declared = function.declaration
    return (
        _declare_density(declared.name.partition(" ")[2], declared.arity) if _DENSITY_SLOPE in declared.facts else None
    )


def _declare_density(name: str, arity: int) -> Term:
    return build.symbol(name, "density", "positive", arity=arity)


def declare_partial_function(function: Term, position: int, argument: Term) -> Term | None:
    """Return the derivative of the uninterpreted `function` by argument `position`, as another such function.

    Its name lists the arguments, as in "∂1 ∂2 f". Uninterpreted functions are smooth, so derivatives by scalars
    commute. By a column `argument`, a scalar has a gradient and a column has a Jacobian.
    """
    declared = function.declaration
    *prefixes, name = declared.name.split(" ") if declared.name.startswith(_PARTIAL) else (declared.name,)
    prefixes = [f"{_PARTIAL}{position + 1}", *prefixes]
    shape = declared.shape or argument.shape
    facts = []
    if shape is None:
        prefixes.sort()
        facts = [
            _DERIVATIVE_FACTS[fact] for fact in declared.facts if fact in _DERIVATIVE_FACTS and declared.arity == 1
        ]
    elif declared.shape is not None and argument.shape is not None:
        if not (is_one(declared.shape[1]) and is_one(argument.shape[1])):
            return None
        shape = declared.shape[0], argument.shape[0]
        # Only a scalar can be differentiated twice by one column, and its Hessian is symmetric.
        facts = ["symmetric"] * (prefixes[:1] == prefixes[1:2])
    if not position and shape is None and function is _declare_density(name, declared.arity):
        facts.append(_DENSITY_SLOPE)
    if position:
        facts += [fact for fact in declared.facts if fact.startswith(_ZERO_INTEGRAL)]
        support = declared.bounds or (build.MINUS_OO, build.OO)
        if "density" in declared.facts and not any(end.free_symbols for end in support):
            facts.append(format_zero_integral(*support))
    full_name = " ".join((*prefixes, name))
    return build.symbol(full_name, *facts, shape=shape, arity=declared.arity, level=declared.level)
