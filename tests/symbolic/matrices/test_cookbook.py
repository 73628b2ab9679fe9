"""Standard matrix identities in plain SymPy, each with a near miss. The labels are model-labelled.

They are of the kind collected in Petersen and Pedersen's Matrix Cookbook and in Bishop's Pattern Recognition and
Machine Learning. The near misses are errors written for this set.
"""

import pytest
import sympy as sp
from sympy import Abs, DiagMatrix, Matrix, OneMatrix, Product, Q, Sum, ZeroMatrix, cos, exp, log, pi, sin, sqrt
from sympy import BlockMatrix as Blocks
from sympy import Determinant as Det
from sympy import HadamardProduct as Had
from sympy import Inverse as Inv
from sympy import KroneckerProduct as Kron
from sympy import Trace as Tr

from checker import verify

N, M = sp.symbols("N M", integer=True, positive=True)
i, j, k = sp.symbols("i j k", integer=True, nonnegative=True)
r, t, a, b, c, e = sp.symbols("r t a b c e", real=True)
s, lam = sp.symbols("s lambda", positive=True)
A, B, C, X, P, S = (sp.MatrixSymbol(name, N, N) for name in "ABCXPS")
D, R, E = (sp.MatrixSymbol(name, M, M) for name in "DRE")
U, W = (sp.MatrixSymbol(name, N, M) for name in "UW")
V, H = (sp.MatrixSymbol(name, M, N) for name in "VH")
u, v, x, m = (sp.MatrixSymbol(name, N, 1) for name in "uvxm")
y = sp.MatrixSymbol("y", M, 1)
F = sp.MatrixSymbol("F", 2, 2)
I, J, ones = sp.Identity(N), sp.Identity(M), OneMatrix(N, 1)
PD = [Q.positive_definite(matrix) for matrix in (P, S, R)]


def make_equation(left, right):
    return sp.Eq(left, right, evaluate=False)


def derivative(body, *variables):
    return sp.Derivative(body, *variables, evaluate=False)


def normal_density(point, mean, covariance):
    quadratic = Tr((point - mean).T * Inv(covariance) * (point - mean))
    return exp(-quadratic / 2) / sqrt((2 * pi) ** point.shape[0] * Det(covariance))


def shear_matrix(factor):
    return sp.ImmutableMatrix([[1, factor], [0, 1]])


def partitioned_inverse(sign):
    schur = Inv(D - V * Inv(A) * U)
    top = [Inv(A) + sign * Inv(A) * U * schur * V * Inv(A), -Inv(A) * U * schur]
    return Blocks([top, [-schur * V * Inv(A), schur]])


whole = Blocks([[A, U], [V, D]])
other_schur = Inv(A - U * Inv(D) * V)
gain = P * H.T * Inv(H * P * H.T + R)
posterior = Inv(Inv(P) + H.T * Inv(R) * H)
merged = Inv(Inv(P) + Inv(S))
hat = U * Inv(U.T * U) * U.T
centring = I - ones * ones.T / N
rotation = Matrix([[cos(t), -sin(t)], [sin(t), cos(t)]])
square = Matrix([[a, b], [c, e]])
quad = Tr(x.T * A * x)

# The left side, the right side, a wrong right side, and the premises.
CASES = {
    "inverse of a product": (Inv(A * B * C), Inv(C) * Inv(B) * Inv(A), Inv(A) * Inv(B) * Inv(C)),
    "difference of inverses": (Inv(A) - Inv(B), Inv(A) * (B - A) * Inv(B), Inv(A) * (A - B) * Inv(B)),
    "Woodbury": (
        Inv(A + U * D * V),
        Inv(A) - Inv(A) * U * Inv(Inv(D) + V * Inv(A) * U) * V * Inv(A),
        Inv(A) - Inv(A) * U * Inv(D + V * Inv(A) * U) * V * Inv(A),
    ),
    "Woodbury without the inner inverse": (
        Inv(A + U * D * V),
        Inv(A) - Inv(A) * U * D * Inv(J + V * Inv(A) * U * D) * V * Inv(A),
        Inv(A) - Inv(A) * U * Inv(J + V * Inv(A) * U * D) * D * V * Inv(A),
    ),
    "Kailath": (
        Inv(A + U * V),
        Inv(A) - Inv(A) * U * Inv(J + V * Inv(A) * U) * V * Inv(A),
        Inv(A) + Inv(A) * U * Inv(J + V * Inv(A) * U) * V * Inv(A),
    ),
    "Sherman-Morrison": (
        Inv(A + u * v.T),
        Inv(A) - Inv(A) * u * v.T * Inv(A) / (1 + Tr(v.T * Inv(A) * u)),
        Inv(A) - Inv(A) * u * v.T * Inv(A) / (1 + Tr(u.T * Inv(A) * v)),
    ),
    "rank-one downdate": (
        Inv(P - s * (x - m) * (x - m).T) * (x - m),
        Inv(P) * (x - m) / (1 - s * Tr((x - m).T * Inv(P) * (x - m))),
        Inv(P) * (x - m) / (1 + s * Tr((x - m).T * Inv(P) * (x - m))),
        PD,
    ),
    "equal correlations": (
        Inv(I + s * ones * ones.T),
        I - s / (1 + N * s) * ones * ones.T,
        I - s / (1 + s) * ones * ones.T,
    ),
    "push-through": (Inv(I + U * V) * U, U * Inv(J + V * U), U * Inv(J - V * U)),
    "ridge in its dual form": (
        Inv(U.T * U + lam * J) * U.T,
        U.T * Inv(U * U.T + lam * I),
        U.T * Inv(U * U.T + I / lam),
    ),
    "a factor of any sign": (Inv(I + r * U * V), I - r * U * Inv(J + r * V * U) * V, I - U * Inv(J + r * V * U) * V),
    "a shift of any sign": (Inv(U.T * U + r * J) * U.T, U.T * Inv(U * U.T + r * I), U.T * Inv(U * U.T - r * I)),
    "resolvent": (
        Inv(A - a * I) - Inv(A - b * I),
        (a - b) * Inv(A - a * I) * Inv(A - b * I),
        (b - a) * Inv(A - a * I) * Inv(A - b * I),
    ),
    "Searle 1": (Inv(I + Inv(A)), A * Inv(A + I), Inv(A + I)),
    "Searle 2": (Inv(A + U * U.T) * U, Inv(A) * U * Inv(J + U.T * Inv(A) * U), Inv(A) * U * Inv(J + U.T * A * U)),
    "Searle 3": (Inv(Inv(A) + Inv(B)), A * Inv(A + B) * B, A * B * Inv(A + B)),
    "Searle 4": (A - A * Inv(A + B) * A, B - B * Inv(A + B) * B, B - A * Inv(A + B) * B),
    "Hua": (Inv(A + A * Inv(B) * A), Inv(A) - Inv(A + B), Inv(A) - Inv(B)),
    "Cayley transform": (((I - A + A.T) * Inv(I + A - A.T)).T * (I - A + A.T) * Inv(I + A - A.T), I, 2 * I),
    "Kalman gain": (posterior * H.T * Inv(R), gain, P * H.T * Inv(R), PD),
    "Kalman covariance": (posterior, (I - gain * H) * P, P * (I - gain * H), PD),
    "Joseph form": ((I - gain * H) * P * (I - gain * H).T + gain * R * gain.T, posterior, P, PD),
    "probabilistic PCA": (
        Inv(s * I + U * U.T),
        I / s - U * Inv(s * J + U.T * U) * U.T / s,
        I / s - U * Inv(s * J + U.T * U) * U.T,
    ),
    "hat matrix": ((I - hat) * (I - hat), I - hat, I + hat),
    "degrees of freedom": (Tr(I - hat), N - M, N),
    "effective degrees of freedom": (
        Tr(U * Inv(U.T * U + lam * J) * U.T),
        M - lam * Tr(Inv(U.T * U + lam * J)),
        N - lam * Tr(Inv(U.T * U + lam * J)),
    ),
    "trace of a dual inverse": (Tr(Inv(I + U * V)), N - M + Tr(Inv(J + V * U)), Tr(Inv(J + V * U))),
    "centring": (centring * centring, centring, I),
    "cyclic trace": (Tr(A * B * C), Tr(B.T * A.T * C.T), Tr(A * C * B)),
    "Householder": ((I - 2 * v * v.T / Tr(v.T * v)) ** 2, I, I - 2 * v * v.T / Tr(v.T * v)),
    "determinant of a product": (
        Det(r * A * Inv(B) * C.T),
        r**N * Det(A) * Det(C) / Det(B),
        r * Det(A) * Det(C) / Det(B),
    ),
    "Sylvester": (Det(I + U * V), Det(J + V * U), Det(J - V * U)),
    "Sylvester with a shift": (Det(s * I + U * U.T), s ** (N - M) * Det(s * J + U.T * U), Det(s * J + U.T * U)),
    "determinant lemma": (Det(A + u * v.T), Det(A) * (1 + Tr(v.T * Inv(A) * u)), Det(A) * (1 + Tr(u.T * Inv(A) * v))),
    "determinants of the Kalman update": (
        log(Det(P - gain * H * P)),
        log(Det(P)) + log(Det(R)) - log(Det(H * P * H.T + R)),
        log(Det(P)) - log(Det(H * P * H.T + R)),
        PD,
    ),
    "determinant of a harmonic sum": (Det(merged), Det(P) * Det(S) / Det(P + S), Det(P) * Det(S) * Det(P + S), PD),
    "Schur determinant": (Det(whole), Det(A) * Det(D - V * Inv(A) * U), Det(A) * Det(D + V * Inv(A) * U)),
    "other Schur determinant": (Det(whole), Det(D) * Det(A - U * Inv(D) * V), Det(D) * Det(A)),
    "both Schur determinants": (Det(A) * Det(D - V * Inv(A) * U), Det(D) * Det(A - U * Inv(D) * V), Det(A) * Det(D)),
    "block triangular": (Det(Blocks([[A, U], [ZeroMatrix(M, N), D]])), Det(A) * Det(D), Det(A) + Det(D)),
    "block inverse": (Inv(whole), partitioned_inverse(1), partitioned_inverse(-1)),
    "block inverse by both complements": (
        Inv(whole),
        Blocks([[other_schur, -other_schur * U * Inv(D)], [-Inv(D) * V * other_schur, Inv(D - V * Inv(A) * U)]]),
        Blocks([[other_schur, other_schur * U * Inv(D)], [-Inv(D) * V * other_schur, Inv(D - V * Inv(A) * U)]]),
    ),
    "block product": (
        whole * Blocks([[x], [y]]),
        Blocks([[A * x + U * y], [V * x + D * y]]),
        Blocks([[A * x + V.T * y], [U.T * x + D * y]]),
    ),
    "block trace": (Tr(whole * whole), Tr(A * A) + 2 * Tr(U * V) + Tr(D * D), Tr(A * A) + Tr(D * D)),
    "mixed product": (Kron(A, D) * Kron(B, E), Kron(A * B, D * E), Kron(B * A, D * E)),
    "Kronecker inverse": (Inv(Kron(A, D)), Kron(Inv(A), Inv(D)), Kron(Inv(D), Inv(A))),
    "Kronecker trace": (Tr(Kron(A, D)), Tr(A) * Tr(D), Tr(A) + Tr(D)),
    "Kronecker determinant": (Det(Kron(A, D)), Det(A) ** M * Det(D) ** N, Det(A) ** N * Det(D) ** M),
    "Hadamard trace": (Tr(ones.T * Had(A, B) * ones), Tr(A * B.T), Tr(A * B)),
    "Hadamard form": (
        Tr(u.T * Had(A, B) * v),
        Tr(DiagMatrix(u) * A * DiagMatrix(v) * B.T),
        Tr(DiagMatrix(u) * A * DiagMatrix(v) * B),
    ),
    "diagonal determinant": (Det(DiagMatrix(u)), Product(u[i, 0], (i, 0, N - 1)), Sum(u[i, 0], (i, 0, N - 1))),
    "triangular determinant": (
        Det(A * A.T),
        Product(A[i, i] ** 2, (i, 0, N - 1)),
        Product(A[i, i], (i, 0, N - 1)),
        [Q.lower_triangular(A)],
    ),
    "Cholesky": (
        log(Det(P)),
        2 * Sum(log(Abs(A[i, i])), (i, 0, N - 1)),
        Sum(log(Abs(A[i, i])), (i, 0, N - 1)),
        [Q.lower_triangular(A), make_equation(P, A * A.T)],
    ),
    "Frobenius norm": (
        Tr(U.T * U),
        Sum(U[i, j] ** 2, (i, 0, N - 1), (j, 0, M - 1)),
        Sum(U[i, j], (i, 0, N - 1), (j, 0, M - 1)) ** 2,
    ),
    "leverages": (Sum(Tr(U[i, :] * Inv(U.T * U) * U[i, :].T), (i, 0, N - 1)), M, N),
    "sum of rows": (Sum(U[i, :].T * U[i, :], (i, 0, N - 1)), U.T * U, U.T * U / N),
    "inverse of 2 by 2": (
        Inv(sp.ImmutableMatrix(square)),
        Matrix([[e, -b], [-c, a]]) / (a * e - b * c),
        Matrix([[e, -c], [-b, a]]) / (a * e - b * c),
    ),
    "Cayley-Hamilton": (F * F, Tr(F) * F - Det(F) * sp.Identity(2), Tr(F) * F + Det(F) * sp.Identity(2)),
    "determinant of 2 by 2": (Det(sp.Identity(2) + F), 1 + Tr(F) + Det(F), 1 + Det(F)),
    "rotation": (sp.MatMul(rotation.T, F, rotation, rotation.T), sp.MatMul(rotation.T, F), sp.MatMul(rotation, F)),
    "orthogonal similarity": (Det(B * A * B.T + s * I), Det(A + s * I), Det(A) + s**N, [Q.orthogonal(B)]),
    "spectral inverse": (
        Inv(B * A * B.T + s * I),
        B * Inv(A + s * I) * B.T,
        B.T * Inv(A + s * I) * B,
        [Q.orthogonal(B)],
    ),
    "eigenvector": (Tr(v.T * A * A * v), r**2, r, [make_equation(A * v, r * v), make_equation(Tr(v.T * v), 1)]),
    "eigenvector of an inverse": (Inv(P + s * I) * v, v / (lam + s), v / lam, [*PD, make_equation(P * v, lam * v)]),
    "eigenvalues": (Det(A), Det(C), Tr(C), [make_equation(A * B, B * C), Q.invertible(B)]),
    "idempotent": (Inv(I + A), I - A / 2, I - A, [make_equation(A * A, A)]),
    "square root": (Inv(P**sp.S.Half) * P * Inv(P**sp.S.Half), I, P, PD),
    "product of Gaussians": (
        normal_density(x, u, P) * normal_density(x, v, S),
        normal_density(u, v, P + S) * normal_density(x, merged * (Inv(P) * u + Inv(S) * v), merged),
        normal_density(u, v, P + S) * normal_density(x, merged * (Inv(S) * u + Inv(P) * v), merged),
        PD,
    ),
    "Bayes for Gaussians": (
        normal_density(x, m, P) * normal_density(y, H * x, R) / normal_density(y, H * m, R + H * P * H.T),
        normal_density(x, m + gain * (y - H * m), posterior),
        normal_density(x, m + gain * y, posterior),
        PD,
    ),
    "Gaussian joint": (
        log(
            normal_density(Blocks([[x], [y]]), Blocks([[m], [H * m]]), Blocks([[P, P * H.T], [H * P, R + H * P * H.T]]))
        ),
        log(normal_density(x, m, P)) + log(normal_density(y, H * x, R)),
        log(normal_density(x, m, P)) + log(normal_density(y, H * m, R)),
        PD,
    ),
    "Gaussian under a linear map": (
        normal_density(A * x, A * m, A * P * A.T),
        normal_density(x, m, P) / Abs(Det(A)),
        normal_density(x, m, P) / Det(A),
        PD,
    ),
    "equal correlations, determinant": (Det(a * I + b * ones * ones.T), a ** (N - 1) * (a + N * b), a**N + N * b),
    "characteristic polynomials": (t**M * Det(t * I - U * V), t**N * Det(t * J - V * U), t**M * Det(t * J - V * U)),
    "a common factor": (Det(A * B + A * C), Det(A) * Det(B + C), Det(A * B) + Det(A * C)),
    "a difference of squares": (Det(Blocks([[A, B], [B, A]])), Det(A + B) * Det(A - B), Det(A * A - B * B)),
    "Kronecker sums": (Inv(Kron(A + B, D + E)), Kron(Inv(A + B), Inv(D + E)), Kron(Inv(A + B), D + E)),
    "geometric sum": (Sum(A**k, (k, 0, M - 1)), Inv(I - A) * (I - A**M), Inv(I - A) * (I - A ** (M + 1))),
    "powers of a shear": (sp.MatPow(shear_matrix(a), M), shear_matrix(M * a), shear_matrix(a**M)),
    "powers on an eigenvector": (A**M * v, r**M * v, r * v, [make_equation(A * v, r * v)]),
    "skew form": (quad, 0, Tr(x.T * x), [make_equation(A.T, -A)]),
    "eigenvectors are orthogonal": (
        Tr(u.T * v),
        0,
        1,
        [*PD, make_equation(P * u, s * u), make_equation(P * v, lam * v), s > lam],
    ),
    "ridge without its penalty": (sp.Limit(Inv(U.T * U + lam * J) * U.T, lam, 0), Inv(U.T * U) * U.T, U.T),
    "a vague prior": (sp.Limit(Inv(U.T * U + J / s) * U.T * x, s, sp.oo), Inv(U.T * U) * U.T * x, U.T * x),
    "gradient of a quadratic": (derivative(quad, x), (A + A.T) * x, 2 * A * x),
    "gradient of a Rayleigh quotient": (
        derivative(Tr(x.T * P * x) / Tr(x.T * x), x),
        2 * (P * x - Tr(x.T * P * x) / Tr(x.T * x) * x) / Tr(x.T * x),
        2 * P * x / Tr(x.T * x),
        PD,
    ),
    "gradient of a norm": (
        derivative(sqrt(Tr((x - m).T * (x - m))), x),
        (x - m) / sqrt(Tr((x - m).T * (x - m))),
        x - m,
    ),
    "gradient of a determinant": (derivative(Det(X), X), Det(X) * Inv(X).T, Det(X) * Inv(X)),
    "gradient of a determinant of a product": (
        derivative(Det(A * X * B), X),
        Det(A * X * B) * Inv(X).T,
        Det(X) * Inv(X).T,
    ),
    "gradient of a shifted determinant": (
        derivative(Det(A + X), X),
        Det(A + X) * Inv(A.T + X.T),
        Det(A + X) * Inv(A + X),
    ),
    "slope of a determinant": (derivative(Det(I + t * u * v.T), t), Tr(u.T * v), t * Tr(u.T * v)),
    "root of a diagonal": (sp.MatPow(sp.ImmutableMatrix(sp.diag(4, 9)), sp.S.Half), sp.diag(2, 3), sp.diag(2, -3)),
    "gradient of a Gram determinant": (derivative(log(Det(U.T * U)), U), 2 * U * Inv(U.T * U), U * Inv(U.T * U)),
    "gradient of an inverse form": (
        derivative(Tr(u.T * Inv(X) * v), X),
        -Inv(X).T * u * v.T * Inv(X).T,
        -Inv(X) * u * v.T * Inv(X),
    ),
    "gradient of a cubic trace": (derivative(Tr(A * X**3), X), (A * X**2 + X * A * X + X**2 * A).T, 3 * (A * X**2).T),
    "gradient of a trace of a power": (derivative(Tr(X**M), X), M * (X ** (M - 1)).T, M * X ** (M - 1)),
    "gradient of a ratio trace": (
        derivative(Tr(Inv(U.T * P * U) * U.T * S * U), U),
        -2 * P * U * Inv(U.T * P * U) * U.T * S * U * Inv(U.T * P * U) + 2 * S * U * Inv(U.T * P * U),
        2 * S * U * Inv(U.T * P * U),
        PD,
    ),
    "gradient by a symmetric matrix": (derivative(Tr(A * P), P), A.T, (A + A.T) / 2, PD),
    "Gaussian score by the covariance": (
        derivative(log(normal_density(x, m, P)), P),
        (Inv(P) * (x - m) * (x - m).T * Inv(P) - Inv(P)) / 2,
        (Inv(P) * (x - m) * (x - m).T * Inv(P) + Inv(P)) / 2,
        PD,
    ),
    "Gaussian Hessian": (
        derivative(normal_density(x, m, P), x, x),
        normal_density(x, m, P) * (Inv(P) * (x - m) * (x - m).T * Inv(P) - Inv(P)),
        -normal_density(x, m, P) * Inv(P),
        PD,
    ),
    "inverse along a line": (
        derivative(Inv(A + t * B), t),
        -Inv(A + t * B) * B * Inv(A + t * B),
        -B * Inv(A + t * B) ** 2,
    ),
    "log determinant by an entry": (derivative(log(Det(X)), X[i, j]), Inv(X)[j, i], Inv(X)[i, j], [i < N, j < N]),
    "evidence by the precision": (
        derivative(log(Det(lam * J + s * U.T * U)), lam),
        Tr(Inv(lam * J + s * U.T * U)),
        M / lam,
    ),
    "gradient of a Kronecker trace": (derivative(Tr(Kron(X, X)), X), 2 * Tr(X) * I, Tr(X) * I),
    "gradient of a Hadamard trace": (derivative(Tr(A * Had(X, X)), X), 2 * Had(A.T, X), 2 * Had(A, X)),
}


@pytest.mark.parametrize("name", CASES)
def test_proves_identity_and_declines_near_miss(name, assert_proves_only_expected):
    left, right, wrong, given = (*CASES[name], [])[:4]
    assert_proves_only_expected((left, right, wrong, *given))
    assert verify(make_equation(left, wrong), given, prove=False).verdict == "refuted"


def test_a_limit_needs_the_inverse_to_exist(proof):
    fitted = sp.Limit(Tr(U * Inv(U.T * U + lam * J) * U.T), lam, 0)
    assert proof(fitted, M, Q.invertible(U.T * U))
    assert not proof(fitted, M)
