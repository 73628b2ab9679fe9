"""Laws of antiderivatives, remainders, Dirac deltas and special functions, in the form of `composite_laws.py`."""

from checker import (
    antiderivative,
    atan,
    besseli,
    besselk,
    big_o,
    cos,
    dirac,
    exp,
    floor,
    frac,
    integral,
    limit,
    little_o,
    log,
    oo,
    positive,
    real,
    sign,
    sin,
    sqrt,
    uppergamma,
)

t, r = real("t"), positive("r")


def _split_claims(*rows):
    """Return the true and the false claims of `rows`, each a left side, a true right side and false ones."""
    true = [(left.eq(right), ()) for left, right, *_ in rows]
    return true, [(left.eq(wrong), ()) for left, _, *wrongs in rows for wrong in wrongs]


def _integrate_without_limits(x, a):
    softplus = log(1 + exp(a * t)) / a
    return _split_claims(
        (antiderivative(1 / (1 + exp(-a * t)), t), softplus + x, softplus + t, softplus + sign(t), softplus + floor(t)),
        (antiderivative(cos(a * t + x), t), sin(a * t + x) / a, -sin(a * t + x) / a),
        (antiderivative(antiderivative(a, t), t), a * t**2 / 2 + x * t, a * t**2),
        (exp(-a * t) * antiderivative(exp(a * t), t), 1 / a, 2 / a),
    )


def _expand_with_remainder(x, a):
    root = sqrt(a) + t / (2 * sqrt(a))
    return _split_claims(
        (sqrt(a + t), root + big_o(t**2), root + big_o(t**3), root + little_o(t**2)),
        (exp(x + a * t), exp(x) * (1 + a * t) + big_o(t**2), exp(x) * (1 + a * t) + big_o(t**3)),
        (r * log(1 + a / r), a + big_o(1 / r, r, oo), a + big_o(1 / r**2, r, oo)),
        (a * r * log(r), big_o(sqrt(r)), big_o(r)),
        (a * sin(r + x) / r, big_o(1 / r, r, oo), big_o(1 / r**2, r, oo)),
    )


def _sift_delta(x, a):
    return _split_claims(
        (integral(exp(t) * dirac(a * t - x), t), exp(x / a) / a, -exp(x / a) / a),
        (integral(dirac(t**2 - a), t, 0, oo), 1 / (2 * sqrt(a)), 1 / sqrt(a)),
        (integral(dirac(t + a), t, 0, oo), 0, 1),
    )


def _apply_special_function(a, b):
    return _split_claims(
        (besseli(a, b) - besseli(a + 2, b), 2 * (a + 1) / b * besseli(a + 1, b), 2 * a / b * besseli(a + 1, b)),
        (limit(besselk(frac(1, 3), r + a) / besselk(0, r), r, oo), exp(-a), exp(a)),
        (limit(uppergamma(2, a * r) * exp(a * r) / r, r, oo), a, 2 * a),
        (integral(exp(t) / (a**2 + exp(2 * t)), t, -oo, 0), atan(1 / a) / a, atan(1 / a) / (2 * a)),
    )


CALCULUS_LAWS = {
    "antiderivatives": [_integrate_without_limits, _sift_delta],
    "remainders": [_expand_with_remainder],
    "special functions": [_apply_special_function],
}
