"""Spectra, norms and functions of matrices. The prover alone must prove each claim and decline its near miss."""

from fractions import Fraction
from random import Random

import pytest
import sympy
from sympy.combinatorics import Permutation

from checker import (
    ClaimError,
    Implies,
    block,
    cholesky,
    cos,
    count,
    d,
    definite,
    det,
    diag,
    eigenvalue,
    engine,
    exp,
    expm,
    hadamard,
    identity,
    index,
    integral,
    invertible,
    is_invertible,
    is_semidefinite,
    kron,
    limit,
    log,
    logm,
    matrix,
    max_eigenvalue,
    norm,
    oo,
    pinv,
    positive,
    rank,
    real,
    semidefinite,
    sin,
    singular_value,
    size,
    sqrt,
    sqrtm,
    symbolic,
    symmetric,
    tr,
    vec,
    vector,
    verify,
    zeros,
)  # fmt: skip
from tests.soundness import spectral_laws
from tests.soundness.generator import instantiate_law
from tests.soundness.operands import Operands

N, D = size("N"), size("D")
i, n, t, s = index("i", D), count("n"), real("t"), positive("s")
A, B, X, Y, x = matrix("A", D, D), matrix("B", D, D), matrix("X", N, D), matrix("Y", N, D), vector("x", D)
S, P, H, G, R = symmetric("S", D), definite("P", D), semidefinite("H", D), invertible("G", D), definite("R", N)
I = identity(D)
LAWS = [*spectral_laws.MATRIX_FUNCTIONS, *spectral_laws.SPECTRA, *spectral_laws.MATRIX_NORMS]
rotation = block([[cos(t), -sin(t)], [sin(t), cos(t)]])

# The left side, the right side, a wrong right side, and the premises.
EQUATIONS = {
    "rotation": (expm(block([[0, -t], [t, 0]])), rotation, rotation.T),
    "nilpotent": (expm(A), I + A, I - A, (A * A).eq(0)),
    "idempotent": (expm(t * A), I + (exp(t) - 1) * A, I + exp(t) * A, (A * A).eq(A)),
    "Kronecker sum": (expm(kron(A, I) + kron(I, B)), kron(expm(A), expm(B)), kron(expm(B), expm(A))),
    "Neumann series": (n.sum(A**n, 1, oo), A * (I - A).I, (I - A).I, norm(A, 2) < 1),
    "logarithmic series": (n.sum(A**n / n, 1, oo), -logm(I - A), logm(I + A), norm(A, oo) < 1),
    "series of traces": (n.sum(tr(A**n) / n, 1, oo), -log(det(I - A)), log(det(I + A)), norm(A, 2) < 1),
    "Kronecker factor": (cholesky(kron(P, R)), kron(cholesky(P), cholesky(R)), kron(cholesky(P), cholesky(R).T)),
    "integral": (integral(expm(-s * P), s, 0, oo), P.I, -P.I),
    "Euler's limit": (limit((I + A / n) ** n, n, oo), expm(A), expm(-A)),
    "divergence of a flow": (limit(log(det(I + t * A)) / t, t, 0), tr(A), det(A)),
    "ridge limit": (limit((X.T * X + s * I).I * X.T, s, 0, "+"), pinv(X), X.T),
    "least squares": (pinv(X), (X.T * X).I * X.T, X.T, is_invertible(X.T * X)),
    "projection": (tr(X * pinv(X)), rank(X), D),
    "log-determinant": (log(det(P)), 2 * i.sum(log(cholesky(P)[i, i])), i.sum(log(cholesky(P)[i, i]))),
    "effective dimension": (tr(H * (H + s * I).I), i.sum(eigenvalue(H, i) / (eigenvalue(H, i) + s)), D),
    "nuclear gradient": (d(norm(G, "nuc"), G), G * sqrtm(G.T * G).I, G * sqrtm(G * G.T).I),
    "exponential gradient": (d(tr(expm(hadamard(A, A))), A), 2 * hadamard(expm(hadamard(A, A)).T, A), 2 * A),
    "Kronecker root": (sqrtm(kron(P, R)), kron(sqrtm(P), sqrtm(R)), kron(P, sqrtm(R))),
    "vec of a Hadamard product": (vec(hadamard(X, Y)), diag(vec(X)) * vec(Y), diag(vec(X)) * vec(X)),
}


def is_proved(statement, *given):
    return all(symbolic.prove(obligation.claim) for obligation in engine.reduce_claim(statement, given))


@pytest.mark.parametrize("name", EQUATIONS)
def test_proves_equation_and_declines_near_miss(name):
    left, right, wrong, *given = EQUATIONS[name]
    assert is_proved(left.eq(right), *given)
    assert not is_proved(left.eq(wrong), *given)


@pytest.mark.slow
@pytest.mark.parametrize("law", LAWS)
def test_proves_law_and_declines_near_misses(law):
    operands = Operands(Random(0), depth=0)
    true, *false = instantiate_law(law, operands)
    assert is_proved(true, *operands.given)
    assert not any(is_proved(statement, *operands.given) for statement in false)


@pytest.mark.slow
def test_series_and_limits_need_convergence():
    assert not is_proved(n.sum(A**n, 0, oo).eq((I - A).I), norm(A, 2) <= 1)
    assert is_proved(limit(A**n, n, oo).eq(0), norm(A, 2) < 1)
    assert not is_proved(limit(A**n, n, oo).eq(0), norm(A, 2) <= 1)
    assert not is_proved(integral(expm(-s * G), s, 0, oo).eq(G.I))


@pytest.mark.slow
def test_gradient_step_is_nonexpansive_only_for_small_steps():
    claim = norm((I - s * H) * x) <= norm(x)
    assert is_proved(claim, s * max_eigenvalue(H) <= 2)
    assert not is_proved(claim, s * max_eigenvalue(H) <= 3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("claim", "near_miss"),
    [
        (log(det(P)) <= tr(P) - D, log(det(P)) <= tr(P) - 2 * D),
        (norm(P * x) ** 2 <= max_eigenvalue(P) * (x.T * P * x), norm(S * x) ** 2 <= max_eigenvalue(S) * (x.T * S * x)),
        (norm(G.I - P.I, 2) <= norm(G.I, 2) * norm(G - P, 2) * norm(P.I, 2), norm(G.I - P.I, 2) <= norm(G - P, 2)),
        (Implies(norm(A, 2) < 1, is_invertible(I - A)), Implies(norm(A, 2) <= 1, is_invertible(I - A))),
    ],
)
def test_proves_inequality_and_declines_near_miss(claim, near_miss):
    assert is_proved(claim)
    assert not is_proved(near_miss)


@pytest.mark.parametrize(
    "claim",
    [expm(logm(A)).eq(A), (sqrtm(S) * sqrtm(S)).eq(S), (cholesky(S) * cholesky(S).T).eq(S), eigenvalue(A, 1) ** 2 >= 0],
)
def test_missing_domain_premise_is_undecided(claim):
    result = verify(claim)
    assert result.verdict == "undecided"
    assert "premise" in result.reason


@pytest.mark.slow
def test_loewner_premise_bounds_quadratic_form():
    assert is_proved(x.T * S * x <= s * (x.T * x), is_semidefinite(s * I - S))
    assert not is_proved(norm(S * x) <= s * norm(x), is_semidefinite(s * I - S))


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (eigenvalue(block([[2, 1, 1], [1, 2, 1], [1, 1, 2]]), 2), 1),
        (singular_value(block([[3, 0], [4, 5], [0, 0]]), 2), sqrt(5)),
        (singular_value(block([[3, 0], [4, 5], [0, 0]]), 3), 0),
        (norm(block([[1, -2], [3, 4]]), 1), 6),
        (norm(block([[1, -2], [3, 4]]), oo), 7),
        (norm(block([[1, -2], [3, 4]])), sqrt(30)),
        (rank(block([[1, 2], [2, 4]])), 1),
        (pinv(block([[1, 2], [2, 4], [0, 0]])), block([[1, 2, 0], [2, 4, 0]]) / 25),
        (pinv(zeros(2, 3)), zeros(3, 2)),
        (logm(block([[1, 1], [0, 1]])), block([[0, 1], [0, 0]])),
        (sqrtm(block([[4, 4], [0, 4]])), block([[2, 1], [0, 2]])),
        (sqrtm(block([[2, 2], [2, 2]])), block([[1, 1], [1, 1]])),
        (cholesky(block([[4, 2], [2, 10]])), block([[2, 0], [1, 3]])),
    ],
)
def test_evaluates_repeated_singular_and_defective_matrices(left, right):
    assert verify(left.eq(right), prove=False).verdict == "numeric"


def test_entrywise_exponential_refutation_names_expm():
    assert "the matrix exponential is expm" in str(verify((exp(A) * exp(-A)).eq(I)))
    assert "expm" not in str(verify(exp(x).eq(x)))


def test_sympy_exponential_of_square_matrix_is_matrix_exponential():
    M = sympy.MatrixSymbol("M", 2, 2)
    k = sympy.Symbol("k", integer=True)
    series = sympy.Sum(M**k / sympy.factorial(k), (k, 0, sympy.oo))
    assert is_proved(sympy.Eq(sympy.exp(M), series, evaluate=False))
    assert not is_proved(sympy.Eq(sympy.exp(M), M.applyfunc(sympy.exp), evaluate=False))


@pytest.mark.parametrize("axis", [0, 1])
def test_sympy_permutation_matches_its_explicit_form(axis):
    permuted = sympy.MatrixPermute(sympy.MatrixSymbol("M", 3, 3), Permutation(1, 2, 0), axis)
    assert is_proved(sympy.Eq(permuted, permuted.as_explicit(), evaluate=False))


def test_sympy_entry_derivative_has_ranged_delta():
    k, m, length = sympy.symbols("k m length", integer=True)
    v = sympy.MatrixSymbol("v", length, 1)
    assert is_proved(sympy.Eq(sympy.Derivative(v[k, 0], v[m, 0]), v[k, 0].diff(v[m, 0]), evaluate=False))
    assert not is_proved(sympy.Eq(sympy.KroneckerDelta(k, m, (0, 3)), sympy.KroneckerDelta(k, m), evaluate=False))


def test_clustered_eigenvalues_are_evaluated_in_bounded_work():
    tiny = Fraction(1, 10**3000)
    clustered = block([[1, tiny, 0], [tiny, 1, tiny], [0, tiny, 1 + tiny]])
    assert verify(max_eigenvalue(clustered) < 2, prove=False).verdict == "numeric"


@pytest.mark.parametrize(("operand", "order"), [(A, 3), (x, 0), (x, -1), (x, "max")])
def test_invalid_norm_order_is_rejected(operand, order):
    with pytest.raises(ClaimError, match="order"):
        norm(operand, order)
