"""Functions that are defined by those in `functions.py`. The table's keys are the names of SymPy's classes."""

from collections.abc import Callable, Sequence

from checker.ir.build import HALF, MINUS_ONE, ONE, OO, PI, TRUE, TWO, ZERO, call, mul, symbol
from checker.ir.errors import UnsupportedError
from checker.ir.operators import Op
from checker.ir.terms import Term, get_integer_value, make_term, term
from checker.ir.traversal import make_fresh_variable

EULER_GAMMA = make_term(Op.CONSTANT, (), "euler_gamma")
_INDEX = symbol("k", "integer")
_ROOT_FIVE = call("sqrt", term(5))


def build_sinc(x: Term) -> Term:
    return make_term(Op.PIECEWISE, (ONE, x.eq(0), call("sin", x) / x, TRUE))


def build_heaviside(x: Term, value_at_zero: Term = HALF) -> Term:
    return make_term(Op.PIECEWISE, (ZERO, x < 0, value_at_zero, x.eq(0), ONE, TRUE))


def build_harmonic(n: Term, order: Term = ONE) -> Term:
    if order is ONE:
        return call("polygamma", ZERO, n + 1) + EULER_GAMMA
    return call("zeta", order, ONE) - call("zeta", order, n + 1)


def build_hypergeometric(upper: Sequence[Term], lower: Sequence[Term], z: Term) -> Term:
    """Return pFq(`upper`; `lower`; `z`)."""
    match len(upper), len(lower):
        case 0, 0:
            return call("exp", z)
        case 1, 0:
            return (1 - z) ** -upper[0]
        case (0, 1) | (1, 1) | (2, 1):
            return call(f"hyp{len(upper)}f1", *upper, *lower, z)
    if len(upper) > len(lower):
        raise UnsupportedError(f"the hypergeometric function {len(upper)}F{len(lower)} is not supported")

    def build_summand(k: Term) -> Term:
        numerator, denominator = (mul(*(call("rf", a, k) for a in side)) for side in (upper, lower))
        return numerator * z**k / (denominator * call("factorial", k))

    return _build_series(build_summand, OO, *upper, *lower, z)


def _build_series(build_summand: Callable[[Term], Term], high: Term, *operands: Term) -> Term:
    k = make_fresh_variable(_INDEX, high, *operands)
    return make_term(Op.SUM, (build_summand(k), k, ZERO, high))


def _build_hermite(n: Term, x: Term) -> Term:
    def build_summand(k: Term) -> Term:
        return MINUS_ONE**k * (2 * x) ** (n - 2 * k) / (call("factorial", k) * call("factorial", n - 2 * k))

    return call("factorial", n) * _build_series(build_summand, call("floor", n / 2), x)


def _build_singularity_function(x: Term, a: Term, n: Term) -> Term:
    if (order := get_integer_value(n)) is not None and order < 0:
        return make_term(Op.DIRAC, (x - a, term(-order - 1)))
    return make_term(Op.PIECEWISE, ((x - a) ** n, x >= a, ZERO, TRUE))


def _build_fibonacci(n: Term, x: Term = ONE) -> Term:
    root = _ROOT_FIVE if x is ONE else call("sqrt", x**2 + 4)
    return (((x + root) / 2) ** n - ((x - root) / 2) ** n) / root


def _build_elliptic(a: Term, *arguments: Term) -> Term:
    if len(arguments) > 1:
        raise UnsupportedError("an incomplete elliptic integral is not supported; write it as an integral")
    return PI / 2 * call("hyp2f1", a, HALF, ONE, *arguments)


def _build_log_integral(x: Term) -> Term:
    return call("Ei", call("log", x))


DERIVED_FUNCTIONS: dict[str, Callable[..., Term]] = {
    "asec": lambda x: call("acos", 1 / x),
    "acsc": lambda x: call("asin", 1 / x),
    "asech": lambda x: call("acosh", 1 / x),
    "acsch": lambda x: call("asinh", 1 / x),
    "sinc": build_sinc,
    "Heaviside": build_heaviside,
    "DiracDelta": lambda x, order=ZERO: make_term(Op.DIRAC, (x, order)),
    "SingularityFunction": _build_singularity_function,
    "harmonic": build_harmonic,
    "erf2": lambda x, y: call("erf", y) - call("erf", x),
    "erf2inv": lambda x, y: call("erfinv", y + call("erf", x)),
    "li": _build_log_integral,
    "Li": lambda x: _build_log_integral(x) - _build_log_integral(TWO),
    "jn": lambda n, x: call("sqrt", PI / (2 * x)) * call("besselj", n + HALF, x),
    "yn": lambda n, x: call("sqrt", PI / (2 * x)) * call("bessely", n + HALF, x),
    "dirichlet_eta": lambda s: (1 - TWO ** (1 - s)) * call("zeta", s, ONE),
    "elliptic_k": lambda *arguments: _build_elliptic(HALF, *arguments),
    "elliptic_e": lambda *arguments: _build_elliptic(-HALF, *arguments),
    "fibonacci": _build_fibonacci,
    "lucas": lambda n: ((1 + _ROOT_FIVE) / 2) ** n + ((1 - _ROOT_FIVE) / 2) ** n,
    "subfactorial": lambda n: call("factorial", n) * _build_series(lambda k: MINUS_ONE**k / call("factorial", k), n),
    "legendre": lambda n, x: call("hyp2f1", -n, n + 1, ONE, (1 - x) / 2),
    "chebyshevt": lambda n, x: call("hyp2f1", -n, n, HALF, (1 - x) / 2),
    "chebyshevu": lambda n, x: (n + 1) * call("hyp2f1", -n, n + 2, 1 + HALF, (1 - x) / 2),
    "laguerre": lambda n, x: call("hyp1f1", -n, ONE, x),
    "assoc_laguerre": lambda n, a, x: call("binomial", n + a, n) * call("hyp1f1", -n, a + 1, x),
    "hermite": _build_hermite,
    "hermite_prob": lambda n, x: _build_hermite(n, x / call("sqrt", TWO)) / TWO ** (n / 2),
}
