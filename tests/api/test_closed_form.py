import sys

import pytest
import sympy
from sympy import Derivative, Integral, Limit, MatrixSymbol, Sum, atan, exp, harmonic, log, oo, pi, sin, sqrt

import checker
from checker import ClaimError, Term, compute_closed_form, term
from checker.engine import sympy_candidates

x, y = sympy.symbols("x y")
a = sympy.Symbol("a", positive=True)
n, k = sympy.Symbol("n", integer=True, positive=True), sympy.Symbol("k", integer=True)
A, w = MatrixSymbol("A", n, n), MatrixSymbol("w", n, 1)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (Derivative(atan(x / a), x), a / (a**2 + x**2)),
        (Derivative(x**x, x), x**x * (log(x) + 1)),
        (Derivative(w.T * A * w, w), A * w + A.T * w),
        (Integral(x * exp(x), x), (x - 1) * exp(x)),
        (Integral(1 / x, x), log(abs(x))),
        (Integral(exp(-a * x**2), (x, -oo, oo)), sqrt(pi) / sqrt(a)),
        (Sum(k**2, (k, 1, n)), n * (n + 1) * (2 * n + 1) / 6),
        (Sum(1 / k, (k, 1, n)), harmonic(n)),
        (Limit((1 + y / x) ** x, x, oo), exp(y)),
    ],
)
def test_sympy_input_gives_a_tidy_sympy_value(formula, expected):
    assert compute_closed_form(formula) == expected


def test_script_formula_gives_a_term():
    z, mu, variance = checker.real("z"), checker.real("mu"), checker.positive("v")
    value = compute_closed_form(checker.integral(z**2 * checker.Normal(mu, variance).density(z), z))
    assert isinstance(value, Term)
    assert str(value) in ("mu^2 + v", "v + mu^2")


def test_convergence_needs_its_premise():
    assert compute_closed_form(Integral(exp(-y * x), (x, 0, oo)), given=[y > 0]) == 1 / y
    assert compute_closed_form(Integral(exp(-y * x), (x, 0, oo))) is None


@pytest.mark.parametrize("formula", [Limit(sin(1 / x), x, 0), Limit(abs(x) / x, x, 0, dir="+-"), sympy.airyai(x)])
def test_formula_without_a_value_gives_none(formula):
    assert compute_closed_form(formula) is None


@pytest.mark.parametrize("wrong", [x**3, x**2 / 2 + log(x) - log(abs(x))])
def test_candidate_that_is_wrong_or_less_defined_is_rejected(wrong, monkeypatch):
    monkeypatch.setattr("checker.api.closed_form.list_tidy_forms", lambda *_: [term(wrong)])
    monkeypatch.setattr(sympy_candidates, "generate_evaluations", lambda _: [[term(wrong)]])
    monkeypatch.setattr(sympy_candidates, "generate_rewritings", lambda _: [])
    assert compute_closed_form(Integral(x, x)) is None


def test_call_limit_stops_sympy_and_restores_the_profiler():
    profiler = sys.getprofile()
    assert sympy_candidates._run_limited(lambda e: e.doit(), Integral(sin(sin(x)), x), 1000) is None
    assert sys.getprofile() is profiler


@pytest.mark.parametrize(("formula", "message"), [("x^2", "not strings"), (x > 0, "is a claim")])
def test_input_that_is_no_expression_raises(formula, message):
    with pytest.raises(ClaimError, match=message):
        compute_closed_form(formula)
