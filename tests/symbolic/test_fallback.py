import subprocess
import sys

import pytest
import sympy as sp
from sympy import Abs, Integral, Sum, factorial, oo, pi, sin

from checker import engine, symbolic, term

x, t = sp.symbols("x t", real=True)
a = sp.Symbol("a", positive=True)
k = sp.Symbol("k", integer=True)


def prove_with_sympy(left, right):
    return symbolic.prove_with_sympy(engine.reduce_claim(term(left).eq(right))[0].claim)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (Integral(sin(a * x) / x, (x, 0, oo)), pi / 2),
        (Sum(a**k / factorial(k) ** 2, (k, 0, oo)), sp.besseli(0, 2 * sp.sqrt(a))),
        (Sum((-1) ** k / (2 * k + 1), (k, 0, oo)), pi / 4),
        (sp.Limit(sp.log(sp.log(x)) / sp.log(x), x, oo), 0),
        (sp.tanh(x) * sp.cosh(x), sp.sinh(x)),
    ],
)
def test_sympys_answer_needs_agreement_and_a_near_miss_gets_none(left, right):
    assert prove_with_sympy(left, right).needs_agreement
    assert prove_with_sympy(left, right + sp.Rational(1, 5)) is None


@pytest.mark.parametrize(
    ("left", "what_sympy_gives"),
    [
        (Integral(1 / (x - t) ** 2, (x, 0, 1)), 1 / (t * (t - 1))),
        (Integral(Abs(sin(x) * sp.cos(x)), (x, 0, 2 * pi)), 1),
        (Sum(k, (k, 3, 1)), -2),
    ],
)
def test_sympy_is_not_used_where_it_is_unreliable(left, what_sympy_gives):
    assert prove_with_sympy(left, what_sympy_gives) is None


def test_sympy_is_not_imported_for_a_claim_that_it_would_not_get():
    script = """
import sys
from checker import engine, exp, integral, real, symbolic
x = real("x")
assert symbolic.prove_with_sympy(engine.reduce_claim(integral(exp(exp(x)), x, 0, 1).eq(1))[0].claim) is None
assert "sympy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
