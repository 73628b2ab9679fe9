import pytest

from checker import Derivation, index, positives, reals, size, vector, verify
from checker.ir.errors import ClaimError
from checker.ir.printing import format_formula

N = size("N")
l, m = index("l", N), index("m", N)


def test_the_condition_is_printed_under_the_operator():
    formula = format_formula(l.sum(reals("x", N)[l] + 1, where=l.ne(m)))
    assert formula.latex == r"\sum_{l=1,\, l \neq m}^{N} (x_{l} + 1)"
    assert formula.text == "sum(x[l] + 1, l = 1..N where l != m)"


def test_a_sum_omits_the_excluded_terms():
    x = vector("x", size("D"), over=N)
    assert verify(l.sum(x[l], where=l.ne(m)).eq(l.sum(x[l]) - x[m])).verdict == "proved"
    assert verify(l.sum(x[l], where=l.ne(m)).eq(l.sum(x[l]))).verdict == "refuted"


def test_a_product_omits_the_excluded_factors():
    x = positives("x", N)
    assert verify((x[m] * l.product(x[l], where=l.ne(m))).eq(l.product(x[l]))).verdict.holds
    assert verify(l.product(x[l], where=l.ne(m)).eq(l.product(x[l]))).verdict == "refuted"


def test_an_excluded_term_may_be_undefined():
    ex, i = Derivation("1"), index("i", 3)
    ex.equal(i.sum(1 / (i - 2), where=i.ne(2)), 0)
    ex.equal(i.product(1 / (i - 2), where=i.ne(2)), -1)
    assert all(claim.result.verdict.holds for claim in ex.check().claims)


def test_where_must_be_a_condition():
    with pytest.raises(ClaimError, match="`where` must be a condition"):
        l.sum(l, where=m)
