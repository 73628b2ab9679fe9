"""Antiderivatives, remainders, Dirac deltas and special functions."""

from checker.ir.build import ZERO
from checker.ir.errors import ClaimError
from checker.ir.operators import Op
from checker.ir.special_functions import build_harmonic, build_heaviside, build_sinc
from checker.ir.terms import Term, make_term, term
from checker.language.notation import notation
from checker.language.signatures import BinaryFunction, Operand, UnaryFunction, assign_function_names, define_operator


def _define_unary(name: str) -> UnaryFunction:
    return define_operator(Op.CALL, name, 1)


def _define_binary(name: str) -> BinaryFunction:
    return define_operator(Op.CALL, name, 2)


asin, acos, asinh, acosh, atanh = map(_define_unary, ("asin", "acos", "asinh", "acosh", "atanh"))
erfc, erfinv, loggamma, lambert_w = map(_define_unary, ("erfc", "erfinv", "loggamma", "LambertW"))
besseli, besselj, besselk, bessely = map(_define_binary, ("besseli", "besselj", "besselk", "bessely"))
lowergamma, uppergamma, polylog = map(_define_binary, ("lowergamma", "uppergamma", "polylog"))
betainc, hyp1f1 = (define_operator(Op.CALL, name, 3) for name in ("betainc", "hyp1f1"))
hyp2f1 = define_operator(Op.CALL, "hyp2f1", 4)
_sin, _cos, _cosh = map(_define_unary, ("sin", "cos", "cosh"))

sec: UnaryFunction = notation(r"\sec\left(#1\right)", lambda x: 1 / _cos(x))
csc: UnaryFunction = notation(r"\csc\left(#1\right)", lambda x: 1 / _sin(x))
cot: UnaryFunction = notation(r"\cot\left(#1\right)", lambda x: _cos(x) / _sin(x))
sech: UnaryFunction = notation(r"\operatorname{sech}\left(#1\right)", lambda x: 1 / _cosh(x))
sinc: UnaryFunction = notation(r"\operatorname{sinc}\left(#1\right)", build_sinc)
heaviside: UnaryFunction = notation(r"\Theta\left(#1\right)", lambda x: build_heaviside(x))
harmonic: UnaryFunction = notation(r"H_{#1}", lambda n: build_harmonic(n))
zeta: UnaryFunction = notation(r"\zeta\left(#1\right)", lambda s: _define_binary("zeta")(s, 1))
normal_quantile: UnaryFunction = notation(
    r"\Phi^{-1}\left(#1\right)", lambda p: _define_unary("sqrt")(2) * erfinv(2 * p - 1)
)


def antiderivative(body: Operand, variable: Operand) -> Term:
    """The integral without limits. An equation with it holds up to a constant, on each interval of the domain."""
    return make_term(Op.ANTIDERIVATIVE, (term(body), term(variable)))


def dirac(argument: Operand) -> Term:
    """The Dirac delta of a scalar or a vector."""
    return make_term(Op.DIRAC, (term(argument), ZERO))


def big_o(bound: Operand, variable: Operand | None = None, point: Operand = 0) -> Term:
    """A remainder that is at most a constant times `bound` as `variable` tends to `point`."""
    return _build_remainder("O", term(bound), variable, point)


def little_o(bound: Operand, variable: Operand | None = None, point: Operand = 0) -> Term:
    """A remainder whose ratio to `bound` tends to 0 as `variable` tends to `point`."""
    return _build_remainder("o", term(bound), variable, point)


def _build_remainder(label: str, bound: Term, variable: Operand | None, point: Operand) -> Term:
    if variable is None and len(bound.free_symbols) != 1:
        raise ClaimError(f"The bound `{bound}` does not determine its variable. Name it, as in big_o(a*h**2, h).")
    variable_term = next(iter(bound.free_symbols)) if variable is None else term(variable)
    return make_term(Op.ORDER, (bound, variable_term, term(point)), label)


assign_function_names(globals())
