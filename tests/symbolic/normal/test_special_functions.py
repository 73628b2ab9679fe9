import pytest

from checker import (
    besseli,
    besselj,
    besselk,
    bessely,
    betainc,
    cos,
    exp,
    half,
    hyp1f1,
    hyp2f1,
    indicator,
    lambert_w,
    log,
    lowergamma,
    pi,
    polylog,
    positive,
    real,
    sin,
    sqrt,
    unit,
    uppergamma,
    verify,
)

a, s, p, q, x = real("a"), positive("s"), positive("p"), unit("q"), real("x")
BOUNDARY = q**s * (1 - q) ** p

# A term, its value, and a near miss.
IDENTITIES = {
    "recurrence of I": (besseli(a - 1, p) - besseli(a + 1, p), 2 * a / p * besseli(a, p), a / p * besseli(a, p)),
    "recurrence of K": (besselk(a + 1, p) - besselk(a - 1, p), 2 * a / p * besselk(a, p), -2 * a / p * besselk(a, p)),
    "negative order": (besselj(-3, x), -besselj(3, x), besselj(3, x)),
    "K of half order": (besselk(3 * half, p), sqrt(pi / (2 * p)) * exp(-p) * (1 + 1 / p), sqrt(pi / (2 * p)) * exp(-p)),
    "J of half order": (besselj(-3 * half, p) * sqrt(pi * p / 2), -cos(p) / p - sin(p), -cos(p) / p + sin(p)),
    "Wronskian of J": (besselj(s + 1, p) * bessely(s, p) - besselj(s, p) * bessely(s + 1, p), 2 / (pi * p), 1 / p),
    "Wronskian of I": (besseli(s + 1, p) * besselk(s, p) + besseli(s, p) * besselk(s + 1, p), 1 / p, 2 / p),
    "Lambert": (lambert_w(p) * exp(lambert_w(p)), p, exp(p)),
    "Kummer": (hyp1f1(s, s + 1, -p), s * p**-s * lowergamma(s, p), p**-s * lowergamma(s, p)),
    "logarithm": (hyp2f1(1, 1, 2, -p), log(1 + p) / p, log(1 + p)),
    "terminating": (hyp2f1(-1, a, s, x), 1 - a * x / s, 1 + a * x / s),
    "incomplete beta": (
        (s + p) * betainc(s + 1, p, q),
        s * betainc(s, p, q) - BOUNDARY,
        s * betainc(s, p, q) + BOUNDARY,
    ),
    "negative upper gamma": (uppergamma(-1, p), exp(-p) / p - uppergamma(0, p), exp(-p) / p + uppergamma(0, p)),
    "dilogarithm": (polylog(2, -1), -(pi**2) / 12, -(pi**2) / 6),
}


@pytest.mark.parametrize("name", IDENTITIES)
def test_identity_is_proved_and_its_near_miss_is_not(name, assert_proves_only_expected):
    assert_proves_only_expected(IDENTITIES[name])


@pytest.mark.slow
@pytest.mark.parametrize("name", IDENTITIES)
def test_identity_agrees_with_evaluation(name):
    assert verify(IDENTITIES[name][0].eq(IDENTITIES[name][1]), prove=False, steps=300_000).verdict == "numeric"


def test_recurrence_is_not_applied_where_it_divides_by_zero(proof):
    assert proof(indicator(x.eq(0)) * (besseli(0, x) - besseli(2, x)), 0) is None


def test_reflection_needs_an_integer_order(proof):
    assert proof(besseli(-s, p), besseli(s, p)) is None
