"""SymPy input is read with its meaning, or refused with a reason."""

import flint
import mpmath
import pytest
import sympy
from sympy import Abs, Derivative, Function, Gt, MatrixSymbol, Q, Rational, Symbol, log, pi, sqrt
from sympy.matrices.expressions import DiagonalMatrix, DiagonalOf, HadamardPower, HadamardProduct

from checker import ClaimError, verify

x, p, n = Symbol("x", real=True), Symbol("p", positive=True), Symbol("n", integer=True, positive=True)
A, B, w = MatrixSymbol("A", n, n), MatrixSymbol("B", 2, 3), MatrixSymbol("w", n, 1)


def build_equation(left, right):
    return sympy.Eq(left, right, evaluate=False)


@pytest.mark.parametrize(
    ("premise", "expected"),
    [
        (Q.real(sqrt(x)), "proved"),
        (Q.real(log(x)), "proved"),
        (Q.hermitian(sqrt(x)), "proved"),
        (Q.finite(sqrt(x)), "refuted"),
        (Q.finite(1 / x), "refuted"),
        (Q.real(x**2 + 1), "refuted"),
        (Q.real(sqrt(x) * sqrt(x + 1)), "undecided"),
    ],
)
def test_real_and_finite_premises_restrict_the_domain(premise, expected):
    assert verify(build_equation(Abs(x), x), [premise]).verdict == expected


@pytest.mark.parametrize(
    ("assumptions", "reason"),
    [
        ({"commutative": False}, "not commutative"),
        ({"imaginary": True}, "complex"),
        ({"rational": True}, "rational=True"),
        ({"algebraic": True, "real": True}, "algebraic=True"),
        ({"integer": False}, "integer=False"),
        ({"integer": True, "prime": False}, "prime=False"),
        ({"extended_positive": True}, "infinite"),
        ({"zero": True}, "zero=True"),
    ],
)
def test_an_assumption_that_cannot_be_declared_is_refused(assumptions, reason):
    assert reason in verify(build_equation(Symbol("q", **assumptions), 1)).reason


def test_denied_assumptions_are_combined():
    assert verify(Gt(Symbol("q", negative=False, zero=False), 0, evaluate=False)).verdict == "proved"


def test_classes_are_recognised_by_identity():
    assert "class" in verify(build_equation(type("beta", (Function,), {})(p, 1), 1 / p)).reason
    assert "class" in verify(build_equation(type("sin", (sympy.sin,), {})(p), sympy.sin(p))).reason
    gamma = Function("gamma")
    assert verify(build_equation(gamma(p + 1), p * gamma(p))).verdict == "refuted"


def test_a_derivative_in_denominator_layout_gets_a_note():
    assert "denominator layout" in str(verify(build_equation(Derivative(A * w, w), A.T)))
    assert "layout" not in str(verify(build_equation(Derivative(A * w, w), 2 * A.T)))
    v = MatrixSymbol("v", 3, 1)
    with pytest.raises(ClaimError, match="denominator layout"):
        verify(build_equation(Derivative(B * v, v), B.T))


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (HadamardPower(B, 2), HadamardProduct(B, B)),
        (HadamardPower(w, 2), HadamardProduct(w, w)),
        (HadamardPower(2, B)[0, 1], 2 ** B[0, 1]),
        (HadamardPower(B, 2 * sympy.OneMatrix(2, 3)), HadamardProduct(B, B)),
        (HadamardPower(p, A), A.applyfunc(lambda entry: p**entry)),
        (DiagonalOf(B), sympy.Matrix([B[0, 0], B[1, 1]])),
        (DiagonalOf(B.T), DiagonalOf(B)),
        (DiagonalMatrix(B), sympy.Matrix([[B[0, 0], 0, 0], [0, B[1, 1], 0]])),
        (pi.evalf(5) * x, pi * x),
    ],
)
def test_expression_is_read(left, right):
    assert verify(build_equation(left, right)).verdict.holds
    assert verify(build_equation(left, 2 * right)).verdict == "refuted"


@pytest.mark.slow
@pytest.mark.parametrize("bits", [8, 256])
def test_the_callers_precision_is_neither_used_nor_changed(bits):
    claim = Gt(p**2 + pi, Rational(314159265358979323846, 10**20), evaluate=False)
    expected = verify(claim)
    with flint.ctx.workprec(bits), mpmath.workprec(bits):
        assert verify(claim) == expected
        assert flint.ctx.prec == mpmath.mp.prec == bits


def test_limit_in_an_expression_is_undecided():
    result = verify(sympy.Eq(sympy.Limit(p - x**2, x**2, 1), p - 1, evaluate=False))
    assert "substitute a symbol" in result.reason
