import math

import pytest

from checker import block, exp, frac, index, let, log, matrix, pi, positive, real, sin, size, sqrt, term, verify

x = real("x")


@pytest.mark.parametrize(
    ("exact", "printed"),
    [
        (sqrt(2), lambda digits: digits),
        (sqrt(2) * x, lambda digits: digits * x),
        (sqrt(2), lambda digits: let("r", digits)),
        (sqrt(2) * pi, lambda digits: digits * "3.142"),
        (block([[sqrt(2), pi]]), lambda digits: block([[digits, "3.14"]])),
    ],
)
def test_a_printed_number_holds_to_its_last_digit_wherever_it_stands(exact, printed):
    assert verify(exact.eq(printed(term("1.41")))).verdict.holds
    assert verify(printed(term("1.414")).eq(exact)).verdict.holds
    assert verify(exact.eq(printed(term("1.42")))).verdict == "refuted"


def test_two_printed_numbers_agree_if_their_ranges_meet():
    assert verify(term("0.9").eq("0.94")).verdict == "proved"
    assert verify(term("0.9").eq("0.96")).verdict == "refuted"


def test_rounding_does_not_refute_an_inequality():
    assert verify(sqrt(2) >= "1.41").verdict == "proved"
    assert verify(sqrt(2) <= "1.41").verdict == "undecided"


def test_an_inequality_that_no_choice_satisfies_is_refuted():
    assert verify(sqrt(2) <= "1.40").verdict == "refuted"


joint = term("0.8") * "0.004"
y, p, A = real("y"), positive("p"), matrix("A", size("n"), size("n"))
n = size("n")
i = index("i", n)

# Each entry builds a claim from a string, which makes it hold or fail.
ROUNDED_CLAIMS = {
    "reciprocal": (lambda digits: (1 / term("0.1")).eq(digits), "19", "0"),
    "posterior": (lambda digits: (joint / (joint + term("0.1") * "0.996")).eq(digits), "0.07", "0.003"),
    "repeated digits": (lambda digits: (frac(11, 10) * "0.6").eq(digits), "0.6", "0.8"),
    "difference": (lambda digits: (term("0.6") - "0.6").eq(digits), "0.09", "0.11"),
    "square across zero": (lambda digits: (term("0.0") ** 2).eq(digits), "0.002", "-0.002"),
    "negative product": (lambda digits: (term("-0.2") * "0.3").eq(digits), "-0.087", "-0.089"),
    "logarithm": (lambda digits: log("0.1").eq(digits), "-2.99", "-1.7"),
    "softmax": (lambda digits: (exp("1.2") / (exp("1.2") + exp("0.3"))).eq(digits), "0.73", "0.80"),
    "power": (lambda digits: (term("0.9") ** "10.0").eq(digits), "0.59", "0.05"),
    "sine": (lambda digits: sin("0.5").eq(digits), "0.52", "0.53"),
    "coefficient": (lambda digits: (x / 3 + y / 7).eq(digits * x + "0.14" * y), "0.33", "0.34"),
    "negative coefficient": (lambda digits: (1 - x / 3).eq(1 - digits * x), "0.33", "0.32"),
    "normaliser": (lambda digits: (exp(-(x**2)) / sqrt(2 * pi)).eq(digits * exp(-(x**2))), "0.399", "0.398"),
    "exponent": (lambda digits: (p ** frac(1, 3)).eq(p**digits), "0.33", "0.35"),
    "two coefficients": (lambda digits: (frac(11, 10) * "0.6" * x).eq(digits * x), "0.6", "0.8"),
    "matrix": (lambda digits: (A / 3).eq(digits * A), "0.33", "0.34"),
    "matrix product": (lambda digits: (block([["0.5", "0.2"]]) * block([[2], [1]])).eq(digits), "1.3", "1.5"),
    "derivative": (lambda digits: (digits * x**2 + x).diff(x).eq(2 * x / 3 + 1), "0.33", "0.35"),
    "sum": (lambda digits: i.sum(i / 3).eq(i.sum(digits * i)), "0.33", "0.35"),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", ROUNDED_CLAIMS)
def test_rounded_numbers_are_independent_intervals(name):
    build_claim, attainable, unattainable = ROUNDED_CLAIMS[name]
    assert verify(build_claim(term(attainable))).verdict.holds
    assert verify(build_claim(term(unattainable))).verdict == "refuted"


@pytest.mark.parametrize(
    "claim",
    [
        ("0.5" * x).eq(x * (frac(1, 2) + sin(x) / 100)),
        (1 / term("0.0")).eq(3),
        ("0.5" * block([[1, 1]])).eq(block([[0.46, 0.54]])),
        sin("2").eq(1.01),
    ],
)
def test_an_enclosure_without_a_witness_is_not_a_pass(claim):
    assert not verify(claim).verdict.holds


def test_a_rounded_premise_is_an_interval():
    assert verify((2 * x).eq("0.87"), [x.eq("0.43")]).verdict != "refuted"
    assert verify((2 * x).eq("0.89"), [x.eq("0.43")]).verdict == "refuted"
    assert verify(x > 0.52, [x > "0.5"]).verdict == "undecided"
    assert verify(x > 0.7, [x > "0.5"]).verdict == "refuted"


@pytest.mark.parametrize(
    ("computed", "exact"),
    [
        (1 - 0.9999, frac(1, 10**4)),
        (1 - 0.99999999, frac(1, 10**8)),
        (1 / (1 - 0.99999), term(10**5)),
        ((1 - 0.9999) ** 2, frac(1, 10**8)),
        ((1 - 0.999999) / 3, frac(1, 3 * 10**6)),
        (math.log(1.0001), log(frac(10001, 10000))),
        (1000.1 - 1000, frac(1, 10)),
        (1 - 0.9999**2, frac(19999, 10**8)),
        (1 - math.exp(-1e-6), 1 - exp(-frac(1, 10**6))),
    ],
)
def test_cancellation_in_floats_does_not_refute_or_hide_an_error(computed, exact):
    assert verify((computed * x).eq(exact * x)).verdict.holds
    assert verify((computed * x).eq(exact * x * frac(100001, 100000))).verdict == "refuted"


@pytest.mark.parametrize(
    ("literal", "exact"), [(1 + 1e-12, 1), (3.14159265358, pi), (1 + 2**-30, 1), (0.3333, frac(1, 3))]
)
def test_a_float_literal_is_not_widened(literal, exact):
    assert verify((literal * x).eq(exact * x)).verdict == "refuted"
