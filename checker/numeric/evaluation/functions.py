"""The domain, ball evaluation and derivative of each special function."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from math import factorial, prod

from flint import acb, arb, fmpq, fmpz

from checker.ir.operators import Op
from checker.numeric.errors import (
    DomainError,
    DualUnsupportedError,
    PrecisionError,
    UndefinedError,
    UnreliableEstimateError,
)
from checker.numeric.evaluation.values import (
    EXACT_BITS,
    HALF,
    ONE,
    ZERO,
    Dual,
    Infinite,
    Value,
    compute_power,
    compute_reciprocal,
    get_magnitude,
    get_max_tag,
    get_primal,
    get_sign,
    is_integer,
    normalize_ball,
    require_integer,
    split_dual,
)

_EXACT_FACTORIAL = 3000
_SHORT_PRODUCT = 200
_LARGEST_PARAMETER = 2**17  # Arb's hypergeometric series take about as many terms as their parameters are large


@dataclass(frozen=True)
class SmoothFunction:
    """A function that is smooth inside its domain."""

    evaluate_ball: Callable[..., arb]
    derivative: Callable[..., Value] | None  # by the last argument
    domain: tuple[tuple[Op, int], ...] = ()  # of the last argument
    evaluate_exact: Callable[..., Value | None] | None = None  # the value at fractions, where it is a fraction
    limit_at_infinity: Callable[[int], Value] | None = None  # the value at the infinity of this sign

    def __call__(self, *arguments: Value) -> Value:
        x = arguments[-1]
        if len(arguments) > 1:
            _check_parameters(arguments[:-1])
        kind = type(x)
        if kind is Dual:
            if self.derivative is None:
                raise DualUnsupportedError
            inner = (*arguments[:-1], x.value)
            return Dual(x.tag, self(*inner), self.derivative(*inner) * x.slope)
        for relation, bound in self.domain:
            side = get_sign(x - bound if bound else x)
            if side == (-1 if relation[0] == "g" else 1):
                raise DomainError(len(arguments) - 1, relation, bound)
            if not side and relation[1] == "t":
                raise UndefinedError
        if kind is Infinite:
            if self.limit_at_infinity is None or (
                x.divergent and type(self.limit_at_infinity(get_sign(x))) is not Infinite
            ):
                raise UndefinedError
            return self.limit_at_infinity(get_sign(x))
        if (
            self.evaluate_exact is not None
            and kind is fmpq
            and (exact_value := self.evaluate_exact(*arguments)) is not None
        ):
            return exact_value
        if kind is arb and len(arguments) == 1:
            return normalize_ball(self.evaluate_ball(x))
        return normalize_ball(self.evaluate_ball(*map(arb, arguments)))


def _check_parameters(parameters: tuple[Value, ...]) -> None:
    for parameter in parameters:
        if type(parameter) is Dual:
            raise DualUnsupportedError
        if type(parameter) is Infinite or not abs(parameter) < _LARGEST_PARAMETER:
            raise UnreliableEstimateError("a special function has a parameter that is too large to evaluate")


def _evaluate_exact_gamma(x: fmpq) -> fmpq | None:
    if x.q != 1 or x > _EXACT_FACTORIAL:
        return None
    if x <= 0:
        raise UndefinedError
    return fmpq(factorial(int(x.p) - 1))


def _require_real(value: acb) -> arb:
    if not value.imag.contains(0):
        raise UndefinedError
    return value.real


def _evaluate_polygamma(order: arb, x: arb) -> arb:
    if x.is_integer() and x <= 0:
        raise UndefinedError
    if not order.is_integer() or order < 0 or x < -_LARGEST_PARAMETER:
        raise UnreliableEstimateError("polygamma is evaluated for orders 0, 1, 2, ... only")
    return x.digamma() if order == 0 else _require_real(acb(x).polygamma(acb(order)))


def _evaluate_zeta(s: arb, a: arb) -> arb:
    if s == 1:
        raise UndefinedError
    return s.zeta(a)


def _evaluate_lambert(x: arb) -> arb:
    if x < -arb(-1).exp():
        raise UndefinedError
    return x.lambertw()


def _compute_inverse_sqrt(x: Value) -> Value:
    return compute_power(x, -HALF)


def _differentiate_erf(x: Value) -> Value:
    return exp(-(x * x)) * (2 / arb.pi().sqrt())


def _evaluate_gamma_integrand(a: Value, x: Value) -> Value:
    return evaluate_power(x, a - 1) * exp(-x)


def _make_infinity(side: int) -> Value:
    return Infinite(side)


def _get_gamma_limit(side: int) -> Value:
    if side < 0:
        raise UndefinedError
    return Infinite(1)


def _make_bessel_derivative(name: str, before: int, after: int) -> Callable[[Value, Value], Value]:
    return lambda v, x: (FUNCTIONS[name](v - 1, x) * before + FUNCTIONS[name](v + 1, x) * after) * HALF


def _make_hypergeometric(name: str) -> SmoothFunction:
    """Return the function `name` of (*upper parameters, lower parameter, z)."""

    def evaluate_ball(*arguments: arb) -> arb:
        *upper, lower, z = arguments
        is_polynomial = any(a.is_integer() and a <= 0 for a in upper)
        if lower.is_integer() and lower <= 0 and not any(a.is_integer() and lower <= a <= 0 for a in upper):
            raise UndefinedError
        if len(upper) == 2 and not is_polynomial and (z > 1 or (z == 1 and lower <= upper[0] + upper[1])):
            raise UndefinedError
        return (
            z.hypgeom_2f1(upper[0], upper[1], lower)
            if len(upper) == 2
            else z.hypgeom_1f1(upper[0], lower)
            if upper
            else z.hypgeom_0f1(lower)
        )

    def differentiate(*arguments: Value) -> Value:
        *upper, lower, z = arguments
        if any(a == 0 for a in upper):
            return ZERO
        return prod(upper, start=compute_reciprocal(lower)) * FUNCTIONS[name](*(a + 1 for a in upper), lower + 1, z)

    return SmoothFunction(evaluate_ball, differentiate)


_POSITIVE, _NONNEGATIVE = ((Op.GT, 0),), ((Op.GE, 0),)
_CLOSED, _OPEN = ((Op.GE, -1), (Op.LE, 1)), ((Op.GT, -1), (Op.LT, 1))

exp: SmoothFunction = SmoothFunction(
    arb.exp, lambda x: exp(x), limit_at_infinity=lambda side: Infinite(1) if side > 0 else ZERO
)
log = SmoothFunction(arb.log, compute_reciprocal, _POSITIVE, limit_at_infinity=_make_infinity)
sin: SmoothFunction = SmoothFunction(arb.sin, lambda x: cos(x))
cos: SmoothFunction = SmoothFunction(arb.cos, lambda x: -sin(x))
sinh: SmoothFunction = SmoothFunction(arb.sinh, lambda x: cosh(x), limit_at_infinity=_make_infinity)
cosh: SmoothFunction = SmoothFunction(arb.cosh, sinh)
atan = SmoothFunction(
    arb.atan, lambda x: compute_reciprocal(1 + x * x), limit_at_infinity=lambda side: arb.pi() * side / 2
)
erfinv: SmoothFunction = SmoothFunction(arb.erfinv, lambda x: compute_reciprocal(_differentiate_erf(erfinv(x))), _OPEN)
polygamma: SmoothFunction = SmoothFunction(_evaluate_polygamma, lambda order, x: polygamma(order + 1, x))
gamma: SmoothFunction = SmoothFunction(
    arb.gamma,
    lambda x: gamma(x) * polygamma(ZERO, x),
    evaluate_exact=_evaluate_exact_gamma,
    limit_at_infinity=_get_gamma_limit,
)
lambert: SmoothFunction = SmoothFunction(_evaluate_lambert, lambda x: compute_reciprocal(x + exp(lambert(x))))
zeta: SmoothFunction = SmoothFunction(_evaluate_zeta, lambda s, a: -s * zeta(s + 1, a), _POSITIVE)
polylog: SmoothFunction = SmoothFunction(
    lambda s, x: _require_real(acb(x).polylog(acb(s))),
    lambda s, x: polylog(s - 1, x) * compute_reciprocal(x),
    ((Op.LE, 1),),
)


def evaluate_power(base: Value, exponent: Value) -> Value:
    return exp(exponent * log(base)) if type(exponent) is Dual else compute_power(base, exponent)


def _compute_reciprocal_gamma(x: Value) -> Value:
    return ZERO if is_integer(x) and x <= 0 else compute_reciprocal(gamma(x))


def _compute_rising_factorial(x: Value, k: Value) -> Value:
    if is_integer(k) and abs(k) <= _SHORT_PRODUCT:
        n = require_integer(k)
        return (
            prod((x + i for i in range(n)), start=ONE)
            if n >= 0
            else compute_reciprocal(_compute_rising_factorial(x + k, -k))
        )
    if is_integer(k) and is_integer(x) and x <= 0:
        return ZERO if x + k > 0 else compute_power(-ONE, k) * _compute_rising_factorial(1 - x - k, k)
    return gamma(x + k) * _compute_reciprocal_gamma(x)


def _compute_binomial(n: Value, k: Value) -> Value:
    if is_integer(k):
        if k < 0 or (is_integer(n) and 0 <= n < k):
            return ZERO
        if is_integer(n) and 0 <= n <= _EXACT_FACTORIAL:
            return fmpq(fmpz.bin_uiui(require_integer(n), require_integer(k)))
        return _compute_rising_factorial(n - k + 1, k) * _compute_reciprocal_gamma(k + 1)
    return gamma(n + 1) * _compute_reciprocal_gamma(k + 1) * _compute_reciprocal_gamma(n - k + 1)


def _compute_double_factorial(x: Value) -> Value:
    half, odd = divmod(require_integer(x) + 1, 2)
    return compute_power(fmpq(2), fmpq(half)) * (
        gamma(fmpq(half + 1)) if odd else _compute_rising_factorial(HALF, fmpq(half))
    )


def _compute_floor(x: Value) -> Value:
    inner = get_primal(x)
    if type(inner) is Infinite:
        return inner
    if type(inner) is fmpq:
        below = inner.floor()
    elif get_magnitude(inner) > EXACT_BITS or (below := inner.floor().unique_fmpz()) is None:
        raise PrecisionError
    if type(x) is Dual and inner == below:
        raise UndefinedError
    return fmpq(below)


def _compute_mod(x: Value, modulus: Value) -> Value:
    if type(x) is fmpq and type(modulus) is fmpq and modulus and x.q == modulus.q:
        return fmpq(x.p % modulus.p, x.q)
    return x - modulus * _compute_floor(x * compute_reciprocal(modulus))


def compute_max(a: Value, b: Value) -> Value:
    try:
        return a if get_sign(a - b) >= 0 else b
    except PrecisionError:
        if get_max_tag((a, b)):
            raise
        return arb(a).max(arb(b))


def compute_min(a: Value, b: Value) -> Value:
    return -compute_max(-a, -b)


def _compute_atan2(y: Value, x: Value) -> Value:
    if tag := get_max_tag((y, x)):
        (v, dv), (u, du) = split_dual(y, tag), split_dual(x, tag)
        numerator = (ZERO if dv is None else u * dv) - (ZERO if du is None else v * du)
        return Dual(tag, _compute_atan2(v, u), numerator * compute_reciprocal(u * u + v * v))
    if x == 0 and y == 0:
        raise UndefinedError
    return normalize_ball(arb.atan2(arb(y), arb(x)))


ELEMENTARY = ("exp", "log", "sin", "cos", "tanh", "abs", "sign", "floor", "ceiling", "mod", "max", "min")  # inexpensive

FUNCTIONS: dict[str, Callable[..., Value]] = {
    "exp": exp,
    "log": log,
    "sin": sin,
    "cos": cos,
    "tan": lambda x: sin(x) * compute_reciprocal(cos(x)),
    "asin": SmoothFunction(arb.asin, lambda x: _compute_inverse_sqrt(1 - x * x), _CLOSED),
    "acos": SmoothFunction(arb.acos, lambda x: -_compute_inverse_sqrt(1 - x * x), _CLOSED),
    "atan": atan,
    "atan2": _compute_atan2,
    "sinh": sinh,
    "cosh": cosh,
    "tanh": SmoothFunction(arb.tanh, lambda x: compute_power(cosh(x), fmpq(-2)), limit_at_infinity=fmpq),
    "asinh": SmoothFunction(arb.asinh, lambda x: _compute_inverse_sqrt(1 + x * x), limit_at_infinity=_make_infinity),
    "acosh": SmoothFunction(
        arb.acosh, lambda x: _compute_inverse_sqrt(x * x - 1), ((Op.GE, 1),), limit_at_infinity=_make_infinity
    ),
    "atanh": SmoothFunction(arb.atanh, lambda x: compute_reciprocal(1 - x * x), _OPEN),
    "erf": SmoothFunction(arb.erf, _differentiate_erf, limit_at_infinity=fmpq),
    "erfc": SmoothFunction(arb.erfc, lambda x: -_differentiate_erf(x), limit_at_infinity=lambda side: fmpq(1 - side)),
    "erfi": SmoothFunction(arb.erfi, lambda x: exp(x * x) * (2 / arb.pi().sqrt())),
    "erfinv": erfinv,
    "gamma": gamma,
    "loggamma": SmoothFunction(arb.lgamma, lambda x: polygamma(ZERO, x), _POSITIVE),
    "polygamma": polygamma,
    "factorial": lambda x: gamma(x + 1),
    "factorial2": _compute_double_factorial,
    "beta": lambda a, b: gamma(a) * gamma(b) * _compute_reciprocal_gamma(a + b),
    "binomial": _compute_binomial,
    "rf": _compute_rising_factorial,
    "ff": lambda x, k: _compute_rising_factorial(x - k + 1, k),
    "LambertW": lambert,
    "Ei": SmoothFunction(arb.ei, lambda x: exp(x) * compute_reciprocal(x)),
    "Si": SmoothFunction(arb.si, lambda x: sin(x) * compute_reciprocal(x)),
    "Ci": SmoothFunction(arb.ci, lambda x: cos(x) * compute_reciprocal(x), _POSITIVE),
    "Shi": SmoothFunction(arb.shi, lambda x: sinh(x) * compute_reciprocal(x)),
    "Chi": SmoothFunction(arb.chi, lambda x: cosh(x) * compute_reciprocal(x), _POSITIVE),
    "fresnels": SmoothFunction(arb.fresnel_s, lambda x: sin(x * x * (arb.pi() / 2))),
    "fresnelc": SmoothFunction(arb.fresnel_c, lambda x: cos(x * x * (arb.pi() / 2))),
    "hyp0f1": _make_hypergeometric("hyp0f1"),
    "hyp1f1": _make_hypergeometric("hyp1f1"),
    "hyp2f1": _make_hypergeometric("hyp2f1"),
    "bessely": SmoothFunction(lambda v, x: x.bessel_y(v), _make_bessel_derivative("bessely", 1, -1), _POSITIVE),
    "zeta": zeta,
    "polylog": polylog,
    "lowergamma": SmoothFunction(lambda a, x: x.gamma_lower(a), _evaluate_gamma_integrand, _NONNEGATIVE),
    "uppergamma": SmoothFunction(
        lambda a, x: x.gamma_upper(a), lambda a, x: -_evaluate_gamma_integrand(a, x), _NONNEGATIVE
    ),
    "betainc": SmoothFunction(
        lambda a, b, x: x.beta_lower(a, b),
        lambda a, b, x: evaluate_power(x, a - 1) * evaluate_power(1 - x, b - 1),
        ((Op.GE, 0), (Op.LE, 1)),
    ),
    "besseli": SmoothFunction(
        lambda v, x: _require_real(acb(x).bessel_i(acb(v))), _make_bessel_derivative("besseli", 1, 1)
    ),
    "besselj": SmoothFunction(
        lambda v, x: _require_real(acb(x).bessel_j(acb(v))), _make_bessel_derivative("besselj", 1, -1)
    ),
    "besselk": SmoothFunction(lambda v, x: x.bessel_k(v), _make_bessel_derivative("besselk", -1, -1), _POSITIVE),
    "abs": lambda x: x * get_sign(x) if type(x) in (Dual, Infinite) else abs(x),
    "sign": lambda x: fmpq(get_sign(x)),
    "floor": _compute_floor,
    "ceiling": lambda x: -_compute_floor(-x),
    "mod": _compute_mod,
    "max": lambda *values: reduce(compute_max, values),
    "min": lambda *values: reduce(compute_min, values),
}
