import pickle
import subprocess
import sys
from fractions import Fraction

import pytest

from checker import ClaimError, block, d, identity, index, matrix, real, reals, size, term, vector, zeros
from checker.ir.operators import Op
from checker.ir.traversal import substitute

N, D = size("N"), size("D")
x, y = real("x"), real("y")
X, w = matrix("X", N, D), vector("w", D)


def test_equal_terms_are_one_object_and_nothing_is_simplified():
    assert (x + y) is (x + y)
    assert (x + y) is not (y + x)
    assert (x / x).op == Op.DIV
    assert pickle.loads(pickle.dumps(x + 2 * y)) is x + 2 * y


@pytest.mark.slow
def test_the_stable_hash_does_not_depend_on_the_hash_seed(monkeypatch):
    program = "from checker import *; print((log(positive('a')) + vector('w', size('D'))[1] / 3).stable_hash)"
    digests = set()
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        digests.add(subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout)
    assert len(digests) == 1


def test_a_product_that_closes_to_one_by_one_is_a_scalar():
    assert (x + w.T * w).error_message is None
    assert (w.T * w * X).shape == (N, D)
    assert (w * w.T * w).shape == w.shape


def test_sizes_are_compared_as_polynomials():
    assert (block([[X], [identity(D)]]) + zeros(D + N, D)).error_message is None
    assert (block([[X], [identity(D)]]) + zeros(2 * N, D)).error_message is not None


@pytest.mark.parametrize(
    ("ill_formed", "expected_message"),
    [(w * X, "cannot multiply"), (X + w, "cannot add"), (X.I, "square"), (x / w, "divisor"), (d(X, w), "by an entry")],
)
def test_a_shape_error_is_stored_and_names_its_operands(ill_formed, expected_message):
    assert expected_message in ill_formed.error_message
    assert (2 * ill_formed).error_message == ill_formed.error_message


@pytest.mark.parametrize(
    ("value", "expected"),
    [(0.05, Fraction(1, 20)), (1 / 3, Fraction(1, 3)), (0.1 + 0.2, Fraction(3, 10)), (1e-30, Fraction(1, 10**30))],
)
def test_a_float_converts_to_the_intended_fraction(value, expected):
    assert term(value) is term(expected)


@pytest.mark.parametrize("value", [2**0.5, 1 + 1e-12])
def test_a_float_that_is_no_simple_fraction_is_inexact(value):
    assert term(value).op == Op.INEXACT


@pytest.mark.parametrize("mistake", [lambda: 0 < x < 1, lambda: term(x == y), lambda: x ^ 2, lambda: term("x + 1")])
def test_python_habits_that_would_change_the_claim_are_refused(mistake):
    with pytest.raises(ClaimError):
        mistake()


@pytest.mark.slow
def test_a_long_sum_stays_shallow():
    assert sum((x * k for k in range(5000)), y).depth < 50


def test_substitution_does_not_capture():
    n, m, data = index("n", N), index("m", N), reals("a", N)
    changed = substitute(n.sum(data[n] * data[m]), {m: n})
    assert n in changed.free_symbols
    assert changed.args[1] is not n


def test_substitution_takes_a_derivative_first():
    assert substitute(d(x * y, x), {x: y}).op == Op.AT
    assert substitute(d(x * y, x), {y: x}).op == Op.AT
    assert substitute(d(x * y, x), {y: term(2)}) is d(x * 2, x)
