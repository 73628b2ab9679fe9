import pytest

from checker import (
    block,
    definite,
    diag,
    engine,
    identity,
    index,
    is_definite,
    is_invertible,
    is_semidefinite,
    matrix,
    nonnegative,
    positive,
    real,
    semidefinite,
    size,
    symbolic,
    symmetric,
    unit,
    vector,
)
from checker.ir.operators import Op
from checker.ir.terms import make_term

N, D = size("N"), size("D")
n = index("n", N)
a, s, t, x = positive("a"), nonnegative("s"), unit("t"), real("x")
A, B, P, Q, S = definite("A", D), definite("B", D), semidefinite("P", D), symmetric("Q", D), definite("S", N)
X, F, z = matrix("X", N, D), matrix("F", N, D, "full_rank"), vector("z", D, over=N)
L = matrix("L", D, D, "lower_triangular")
gain = A * X.T * (X * A * X.T + S).I * X * A
corner = block([[a, x], [0, t]])
scatter = n.sum(z[n] * z[n].T)

# A fact that follows, a near miss that does not, and the premises of both.
PAIRS = {
    "sum": (is_definite(a * A + P), is_definite(s * A + P), []),
    "inverse": (is_definite((A.I + B.I).I), is_definite(A * B), []),
    "Gram": (is_semidefinite(X.T * S * X), is_definite(X.T * S * X), []),
    "full rank": (is_definite(F.T * S * F), is_definite(F * A * F.T), [N >= D]),
    "ridge": (is_definite(X.T * X + a * identity(D)), is_definite(X.T * X - a * identity(D)), []),
    "square": (is_semidefinite(Q * Q), is_semidefinite(Q * Q * Q), []),
    "scatter": (is_semidefinite(scatter), is_definite(scatter), []),
    "diagonal": (is_definite(diag(vector("u", D, "positive"))), is_definite(diag(vector("u", D))), []),
    "Kalman": (is_definite(A - gain), is_definite(A - 2 * gain), []),
    "Schur": (is_definite(A - X.T * S.I * X), is_definite(B - X.T * S.I * X), [is_definite(block([[A, X.T], [X, S]]))]),
    "explicit": (is_definite(block([[1, t], [t, 1]])), is_definite(block([[1, a], [a, 1]])), []),
    "singular": (is_semidefinite(block([[x**2, x], [x, 1]])), is_definite(block([[x**2, x], [x, 1]])), []),
    "asymmetric": (is_definite(block([[2, 1], [1, 2]])), is_definite(block([[2, 1], [0, 2]])), []),
    "blocks": (is_definite(block([[A, A], [A, A + B]])), is_definite(block([[A, A], [A, A + P]])), []),
    "invertible": (is_invertible(A * B), is_invertible(A * P), []),
    "symmetric": (make_term(Op.FACT, (A * Q + Q * A,), "symmetric"), make_term(Op.FACT, (A * Q,), "symmetric"), []),
    "explicit triangular": (
        make_term(Op.FACT, (corner,), "upper_triangular"),
        make_term(Op.FACT, (corner,), "diagonal"),
        [],
    ),
    "triangular": (
        make_term(Op.FACT, (L * L,), "lower_triangular"),
        make_term(Op.FACT, (L * L.T,), "lower_triangular"),
        [],
    ),
}


@pytest.mark.parametrize("name", PAIRS)
def test_a_fact_is_proved_and_its_near_miss_is_declined(name):
    valid, near_miss, given = PAIRS[name]
    assert symbolic.prove(engine.reduce_claim(valid, given)[0].claim) is not None
    assert symbolic.prove(engine.reduce_claim(near_miss, given)[0].claim) is None
