"""`verify` on plain SymPy, above all on what SymPy itself gets wrong without a word."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import sympy
from sympy import (
    Abs,
    Derivative,
    Determinant,
    Eq,
    IndexedBase,
    Integral,
    Limit,
    MatrixSymbol,
    Piecewise,
    Q,
    Rational,
    Sum,
    Symbol,
    Trace,
    ZeroMatrix,
    exp,
    log,
    oo,
    pi,
    sqrt,
    symbols,
)  # fmt: skip

import checker
from checker import ClaimError, verify

N, D, n = symbols("N D n", integer=True, positive=True)
p = Symbol("p", positive=True)
r, t = symbols("r t", real=True)
A, B, X, w = MatrixSymbol("A", D, D), MatrixSymbol("B", D, D), MatrixSymbol("X", N, D), MatrixSymbol("w", D, 1)
x = IndexedBase("x", real=True)


def eq(a, b):
    return Eq(a, b, evaluate=False)


def diff(f, by):
    return Derivative(f, by, evaluate=False)


step = Integral(Piecewise((1, t < r), (0, True)), (t, 0, 1))
length, form = Trace(w.T * w), Trace(w.T * A * w)
capture = Sum(x[n], (n, 1, N)) * x[n] + Sum(x[n] ** 2, (n, 1, N))
m = Symbol("m", integer=True)

# The left side, its value, the value that SymPy gives, and the premises.
PITFALLS = {
    "log-det": (diff(log(Determinant(A)), A), A.I.T, ZeroMatrix(D, D), [Determinant(A) > 0]),
    "entry": (diff((w.T * w)[0, 0], w), 2 * w, ZeroMatrix(D, 1), []),
    "trace-plus": (diff(Trace(X.T * X) + r, X), 2 * X, ZeroMatrix(N, D), []),
    "quotient": (diff(form / length, w), (A + A.T) * w / length - 2 * form * w / length**2, (A + A.T) * w / length, []),
    "moving-breakpoint": (diff(step, r), 1, 0, [r > 0, r < 1]),
    "capture": (capture, Sum(x[m] * x[n] + x[m] ** 2, (m, 1, N)), Sum(2 * x[n] ** 2, (n, 1, N)), []),
    "empty-sum": (Sum(x[n], (n, 3, 1)), 0, -x[2], []),
    "bound-assumption": (Integral(Abs(p, evaluate=False), (p, -1, 1)), 1, 0, []),
    "far-peak": (Integral(exp(-50 * (t - 100) ** 2), (t, -oo, oo)), sqrt(pi / 50), 0, []),
    "left-limit": (Limit(Abs(t) / t, t, 0, "-"), -1, 1, []),
}


@pytest.mark.parametrize("name", PITFALLS)
def test_sympys_pitfalls(name):
    lhs, right, wrong, given = PITFALLS[name]
    assert verify(eq(lhs, right), given).verdict.holds
    assert verify(eq(lhs, wrong), given).verdict == "refuted"


def test_false_results_of_sympy_ask_are_refuted():
    assert verify(Q.symmetric(A * B), [Q.symmetric(A), Q.symmetric(B)]).verdict == "refuted"
    assert verify(Q.positive_definite(X * X.T), [Q.fullrank(X)]).verdict == "refuted"


def test_a_divergent_integral_is_not_its_formal_value():
    assert verify(eq(Integral(1 / (t - Rational(1, 2)) ** 2, (t, 0, 1)), -4)).verdict == "refuted"


def test_a_two_sided_limit_that_does_not_exist_is_not_confirmed():
    assert not verify(eq(Limit(Abs(t) / t, t, 0, "+-"), 1)).verdict.holds


def test_a_one_by_one_product_is_its_trace_and_zero_fits_any_shape():
    assert verify(eq(w.T * w, Trace(w.T * w))).verdict == "proved"
    assert verify(eq(A - A, 0)).verdict == "proved"


def test_a_narrower_domain_is_named():
    result = verify(eq(log(r**2), 2 * log(r)))
    assert (result.verdict, result.domain) == ("undecided", ("r > 0",))


def test_floats_are_read_as_meant_and_rounding_never_refutes():
    assert verify(eq(1 / 2 * r + 0.05, (10 * r + 1) / 20)).verdict == "proved"
    assert verify(eq((p ** (1 / 3)) ** 3, p)).verdict == "proved"
    assert verify(eq(2**0.5 * r, sqrt(2) * r)).verdict != "refuted"


@pytest.mark.parametrize(
    ("claim", "expected_message"),
    [
        (r == t, "=="),
        (Eq(A - A, 0), "evaluate=False"),
        (eq(p - Symbol("p"), 0), "Two different"),
        (r + 1, "not a claim"),
    ],
)
def test_malformed_claim_raises_an_actionable_error(claim, expected_message):
    with pytest.raises(ClaimError, match=expected_message):
        verify(claim)


def test_premises_that_no_point_meets_are_never_a_pass():
    assert verify(eq(r, r + 0 * t), [r > 1, r < 0]).verdict == "undecided"


@pytest.mark.parametrize(
    "unread", [sympy.gamma(sympy.I * r), Integral(r, (r, 1)), Symbol("q", prime=True), sympy.airyai(r)]
)
def test_what_is_not_read_is_undecided_with_a_reason(unread):
    result = verify(eq(unread, 1))
    assert result.verdict == "undecided"
    assert result.reason


def test_deep_nesting_is_refused():
    deep, written = r, checker.real("r")
    for _ in range(10_000):
        deep, written = sympy.Basic.__new__(sympy.sin, deep), checker.sin(written)
    assert "nested" in verify(sympy.Basic.__new__(Eq, deep, r)).reason
    assert "nested" in verify(written.eq(0)).reason


def test_formulas_and_sympy_mix():
    a, count = checker.positive("a"), checker.size("M")
    i, data, v = checker.index("i", count), checker.reals("y", count), checker.vector("v", count)
    assert verify(eq(sympy.exp(a + r), exp(r) * exp(a))).verdict == "proved"
    assert verify(eq(Sum(a * data[i], (i, 1, count)), a * i.sum(data[i]))).verdict == "proved"
    assert verify(eq(sympy.diff(sympy.log(a**2), a), 2 / a)).verdict == "proved"
    assert verify(eq(Trace(v * v.T), v.T * v)).verdict == "proved"
    assert verify(eq(sympy.sqrt(a + 1).subs(a, 3), 3)).verdict == "refuted"


def test_threads_agree():
    claims = [eq(Integral(t**k * exp(-p * t), (t, 0, oo)), 2 / p ** (k + 1)) for k in range(4)] * 3
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(verify, claims)) == list(map(verify, claims))


def test_poles_that_leave_out_most_integers_are_named():
    k = Symbol("k", integer=True, nonnegative=True)
    assert verify(eq(sympy.gamma(1 - k), sympy.gamma(1 + k))).domain


def test_unknown_densities_are_narrow_too():
    q, y = checker.density("q"), checker.real("y")
    assert verify(checker.entropy(q(y), y) >= 0).verdict == "refuted"


@pytest.mark.parametrize("tiny", [exp(-30), exp(-150), exp(-2000)])
def test_a_tiny_power_is_not_taken_for_a_logarithm(tiny):
    slow = Limit((p**tiny - 5 * p ** (2 * tiny)) / p**tiny, p, 0)
    assert verify(eq(slow, 1), prove=False).verdict != "refuted"
    assert verify(eq(Limit(log(log(p)), p, oo), 1), prove=False).verdict == "refuted"
