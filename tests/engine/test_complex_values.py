"""Claims about complex values, in SymPy input and in the script language."""

import pytest
import sympy
from sympy import (
    Abs,
    Derivative,
    Eq,
    I,
    Integral,
    Le,
    Limit,
    Q,
    Sum,
    cos,
    exp,
    factorial,
    im,
    log,
    oo,
    pi,
    re,
    sin,
    sqrt,
)

import checker
from checker import complex_number, complex_numbers, conjugate, index, matrix, norm_squared, real, size, vector, verify
from checker.ir.printing import format_declaration, format_latex

x, y, t = sympy.symbols("x y t", real=True)
a, s = sympy.symbols("a s", positive=True)
n, k = sympy.Symbol("n", integer=True, positive=True), sympy.Symbol("k", integer=True)
z, w = sympy.symbols("z w", complex=True)


def verify_equation(lhs, rhs, *given):
    return verify(Eq(lhs, rhs, evaluate=False), list(given))


def build_transform(density, low=-oo):
    return Integral(exp(I * t * x) * density, (x, low, oo))


IDENTITIES = {
    "Euler": (exp(I * x), cos(x) + I * sin(x), cos(x) - I * sin(x)),
    "de Moivre": ((cos(x) + I * sin(x)) ** n, exp(I * n * x), exp(-I * n * x)),
    "modulus": (z * z.conjugate(), Abs(z) ** 2, z**2),
    "polarisation": (Abs(z + w) ** 2 - Abs(z - w) ** 2, 4 * re(z * w.conjugate()), 4 * re(z * w)),
    "reciprocal": (1 / z, z.conjugate() / Abs(z) ** 2, z / Abs(z) ** 2),
    "sine": (sin(z), (exp(I * z) - exp(-I * z)) / (2 * I), (exp(I * z) - exp(-I * z)) / 2),
    "principal logarithm": (log(-I * a), log(a) - I * pi / 2, log(a) + 3 * I * pi / 2),
    "holomorphic derivative": (Derivative(z**3, z), 3 * z**2, 3 * z.conjugate() ** 2),
    "Gaussian": (build_transform(exp(-((x - y) ** 2) / 2)), sqrt(2 * pi) * exp(I * t * y - t**2 / 2), exp(-(t**2) / 2)),
    "exponential": (build_transform(a * exp(-a * x), 0), a / (a - I * t), a / (a + I * t)),
    "Cauchy": (build_transform(1 / (pi * (1 + x**2))), exp(-Abs(t)), exp(-t)),
    "Poisson": (Sum(exp(I * t * k) * a**k / factorial(k), (k, 0, oo)), exp(a * exp(I * t)), exp(a * cos(t))),
    "geometric": (Sum((exp(I * t) / 2) ** k, (k, 0, oo)), 1 / (1 - exp(I * t) / 2), 1 / (1 + exp(I * t) / 2)),
    "roots of unity": (Sum(exp(2 * pi * I * k / (n + 1)), (k, 0, n)), 0, 1),
}


@pytest.mark.parametrize(("lhs", "rhs", "near_miss"), IDENTITIES.values(), ids=IDENTITIES)
def test_identity_is_proved_and_near_miss_is_refuted(lhs, rhs, near_miss):
    assert verify_equation(lhs, rhs).verdict == "proved"
    assert verify_equation(lhs, near_miss).verdict == "refuted"


@pytest.mark.parametrize(
    ("lhs", "rhs"),
    [(log(z * w), log(z) + log(w)), (sqrt(z**2), z), (exp(I * x) ** a, exp(I * a * x)), (Abs(exp(I * z)), 1)],
)
def test_identity_that_holds_only_for_reals_is_refuted(lhs, rhs):
    assert verify_equation(lhs, rhs).verdict == "refuted"


def test_counterexample_names_the_parts():
    counterexample = verify_equation(z.conjugate(), z).counterexample
    assert [name for name, _ in counterexample.point] == ["im(z)"]
    assert "imaginary parts" in counterexample.note


def test_inequality_requires_real_sides():
    assert verify(Le(0, z * z.conjugate(), evaluate=False)).verdict == "proved"
    assert verify(checker.I * real("x") + 1 >= 0).verdict == "refuted"


def test_real_predicate_constrains_a_complex_symbol():
    assert verify_equation(z.conjugate(), z, Q.real(z)).verdict == "proved"


@pytest.mark.parametrize(
    ("lhs", "rhs", "reason"),
    [
        (im(sqrt(x), evaluate=False), 0, "x >= 0"),
        (re(y + I * log(x), evaluate=False), y, "x > 0"),
        (Limit(sympy.atanh(exp(1 / x)), x, 0), -I * pi / 2, "no point"),
        (Derivative(z.conjugate(), z), 1, "no derivative"),
        (Limit(z.conjugate() / z, z, 0), 1, "is complex"),
        (sympy.gamma(z + 1), z * sympy.gamma(z), "not supported"),
        (im(sympy.Symbol("u")), 0, "complex=True"),
    ],
)
def test_claim_outside_the_supported_domain_is_undecided(lhs, rhs, reason):
    result = verify_equation(lhs, rhs)
    assert result.verdict == "undecided"
    assert reason in result.reason


def test_complex_matrices_and_families():
    size_d = size("D")
    A, B = (matrix(name, size_d, size_d, "complex") for name in "AB")
    v, i, c = vector("v", size_d, "complex"), index("i", size_d), complex_numbers("c", size_d)
    assert verify(conjugate(A * B).T.eq(conjugate(B).T * conjugate(A).T)).verdict == "proved"
    assert verify(conjugate(A * B).T.eq(B.T * A.T)).verdict == "refuted"
    assert verify(norm_squared(v).eq(i.sum(abs(v[i]) ** 2))).verdict.holds
    assert verify(norm_squared(v).eq(v.T * v)).verdict == "refuted"
    assert verify(conjugate(i.sum(c[i])).eq(i.sum(conjugate(c[i])))).verdict == "proved"


def test_determinant_and_inverse_of_a_complex_matrix():
    A = sympy.ImmutableMatrix([[z, w], [-w.conjugate(), z.conjugate()]])
    squared_norm = Abs(z) ** 2 + Abs(w) ** 2
    assert verify_equation(sympy.Determinant(A), squared_norm).verdict == "proved"
    assert verify_equation(sympy.Determinant(A), z**2 + w**2).verdict == "refuted"
    assert verify_equation(sympy.Inverse(A), A.H / squared_norm).verdict.holds
    assert verify_equation(sympy.Inverse(A), A.T / squared_norm).verdict == "refuted"


def test_python_complex_literal_is_a_formula():
    assert verify(checker.exp(1j * checker.pi).eq(-1)).verdict == "proved"
    assert verify((checker.term(1 + 2j) ** 2).eq(-3 + 4j)).verdict == "proved"


def test_star_import_does_not_rebind_i():
    namespace = {"I": "identity"}
    exec("from checker import *", namespace)
    assert namespace["I"] == "identity"


def test_complex_syntax_is_printed():
    number = complex_number("z")
    assert format_latex(conjugate(number) * checker.I) == r"\overline{z}\,\mathrm{i}"
    assert format_declaration(number).text == "z in C"


def test_rounded_complex_number_is_not_refuted_within_its_interval():
    value = checker.exp(1j * checker.pi / 3)
    assert verify(value.eq(checker.term("0.5") + checker.I * "0.87")).verdict != "refuted"
    assert verify(abs(value + 1).eq("1.73")).verdict == "proved"


def test_antiderivative_of_a_complex_exponential():
    assert verify_equation(Integral(exp(I * x), x), -I * exp(I * x) + 1 + I).verdict == "proved"
    assert verify_equation(Integral(exp(I * x), x), I * exp(I * x)).verdict == "refuted"
    assert verify_equation(Integral(I * x, x), I * x**2 / 2 + 1).verdict == "proved"
    assert verify_equation(Integral(I * x, x), I * x**2 / 2 + x).verdict == "refuted"
