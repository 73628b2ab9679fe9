import pytest
from sympy import (
    Abs,
    BlockMatrix,
    Derivative,
    IndexedBase,
    Integral,
    Inverse,
    Matrix,
    MatrixSymbol,
    Piecewise,
    Sum,
    Trace,
    diff,
    exp,
    oo,
    symbols,
)

from checker import ClaimError, Derivation, erratum
from checker.audit.gate import get_outcome

x, y, n = symbols("x y n")
a, D = symbols("a", positive=True), symbols("D", integer=True, positive=True)
A, B, w = MatrixSymbol("A", D, D), MatrixSymbol("B", D, D), MatrixSymbol("w", D, 1)
X = IndexedBase("X")


def build_erratum(printed, correct):
    return erratum(printed=printed, correct=correct, why="A slip.")


CLAIMS = {
    "sum": lambda: (D * (D + 1) / 2, Sum(build_erratum(n**2, n), (n, 1, D))),
    "integral": lambda: (1 / a, Integral(exp(build_erratum(-2 * a, -a) * x), (x, 0, oo))),
    "numbers alone": lambda: (A + A, build_erratum(3, 2) * A),
    "inv": lambda: (Inverse(A * B), build_erratum(B * A, A * B).inv()),
    "diff": lambda: (2 * x, build_erratum(x**3, x**2).diff(x)),
    "subs": lambda: (4, build_erratum(x**3, x**2).subs(x, 2)),
    "diff by a member": lambda: (2 * X[1], diff(X[1] * build_erratum(2 * X[1], X[1]), X[1])),
    "diff by a vector": lambda: (2 * w, build_erratum(2 * Trace(w.T * w), Trace(w.T * w)).diff(w)),
    "a factor in a gradient": lambda: (2 * a * w, Trace(build_erratum(2 * a, a) * w.T * w).diff(w)),
    "subs of a member": lambda: (4, build_erratum(X[1] ** 3, X[1] ** 2).subs(X[1], 2)),
    "entries count from 0": lambda: (Trace(A), Sum(build_erratum(2 * A, A)[n, n], (n, 0, D - 1))),
    "block": lambda: (BlockMatrix([[A, B]]).T, BlockMatrix([[A.T], [build_erratum(B, B.T)]])),
    "explicit matrix": lambda: (Matrix([[x, y]]).T, build_erratum(Matrix([[y, x]]), Matrix([[x, y]])).T),
    "condition": lambda: (Abs(x), Piecewise((x, build_erratum(x < 0, x > 0)), (-x, True))),
    "one by one": lambda: (2 * w.T * w, w.T * w + build_erratum(w.T * A * w, w.T * w)),
    "entry of one by one": lambda: (Trace(w * w.T), build_erratum(2 * w.T * w, w.T * w)[0, 0]),
    "a matrix too many": lambda: (A, A + build_erratum(B, 0)),
    "ill-formed": lambda: (Derivative(Trace(w.T * w), w), build_erratum(2 * w.T, 2 * w)),
}


def test_a_derivative_that_sympy_would_get_wrong_is_refused():
    with pytest.raises(ClaimError, match="Write Derivative"):
        Trace(w.T * build_erratum(2 * A, A) * w).diff(w)


@pytest.mark.parametrize("name", CLAIMS)
def test_an_erratum_stands_where_a_sympy_expression_does(name):
    ex = Derivation("1.1")
    ex.equal(*CLAIMS[name]())
    assert [get_outcome(claim) for claim in ex.check().claims] == ["erratum"]
