import pytest

from checker import Gamma, d, definite, det, exp, index, integral, limit, log, matrix, positive, real, sin, size, vector
from checker.engine import closed_forms
from checker.engine.closed_forms import find_closed_form
from checker.engine.tidying import tidy_term

x, a, b, t = real("x"), positive("a"), positive("b"), positive("t")
N, D = size("N"), size("D")
n, w, A, S = index("n", N), vector("w", D), matrix("A", D, D), definite("S", D)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (d(log(a * x**2), x), "2/x"),
        (limit(sin(a * x) / x, x, 0), "a"),
        (Gamma(a, b).of(t).var(t), "a/b^2"),
        (n.sum(n), "N*(N + 1)/2"),
        (d(w.T * A * w, w), "A*w + A^T*w"),
        (d(log(det(S)), S), "S^-1"),
    ],
)
def test_closed_form_is_tidy(formula, expected):
    assert str(find_closed_form(formula)) == expected


def test_integral_without_closed_form_gives_none():
    assert find_closed_form(integral(exp(sin(x) ** 3 + x), x, 0, 1)) is None


def test_wrong_candidate_is_rejected(monkeypatch):
    monkeypatch.setattr(closed_forms, "list_tidy_forms", lambda *_: [3 * x])
    assert find_closed_form(d(x**2, x)) is None


def test_tidying_keeps_the_order_of_matrices():
    assert str(tidy_term(A * 2 * S * x**-1 - (w.T * w) * S * A)) == "(2/x)*A*S - w^T*w*S*A"
