"""Matrix identities that need the script language: families, sums, tables and vec. Each rule has a near miss."""

import pytest

from checker import (
    block,
    cases,
    column,
    definite,
    det,
    diag,
    diagonal,
    entries,
    exp,
    hadamard,
    identity,
    index,
    kron,
    log,
    matrix,
    ones,
    orthogonal,
    positive,
    positives,
    real,
    reals,
    size,
    stack,
    symmetric,
    tr,
    vec,
    vector,
    verify,
    zeros,
)  # fmt: skip

N, D, K = size("N"), size("D"), size("K")
n, m, i, j, k = index("n", N), index("m", N), index("i", D), index("j", D), index("k", K)
s, t = positive("s"), real("t")
A, B, X, W = matrix("A", D, D), matrix("B", D, D), matrix("X", N, D), matrix("W", D, K)
P, S, U, L, G = definite("P", D), symmetric("S", D), orthogonal("U", D), diagonal("L", D), diagonal("G", D)
V = matrix("V", D, K, "orthonormal")
u, w, y, c = vector("u", D), vector("w", D), vector("y", N), vector("c", N, "positive")
x, v, Z = vector("x", D, over=N), vector("v", D, over=K), definite("Z", D, over=K)
stream = vector("stream", D, over=N + 1)
r, z, lam = positives("r", N), reals("z", N), positives("lambda", K)
I = identity(D)
mean = n.sum(x[n]) / N
gram = m.sum(r[m] * x[m] * x[m].T)
fit = gram.I * m.sum(r[m] * z[m] * x[m])
seen = (P + n.sum(stream[n] * stream[n].T)).I
last = stream[N + 1]
design = block([[ones(N), X]])
big = definite("big", D + K)
top, side, bottom = big[1:D, 1:D], big[1:D, D + 1 : D + K], big[D + 1 : D + K, D + 1 : D + K]
centred = X - ones(N, N) * X / N
ROWS = [n.all(x[n].eq(X[n, :].T))]

CASES = {
    "scatter": (
        n.sum((x[n] - mean) * (x[n] - mean).T),
        n.sum(x[n] * x[n].T) - N * mean * mean.T,
        n.sum(x[n] * x[n].T) - mean * mean.T,
    ),
    "trace trick": (n.sum(x[n].T * A * x[n]), tr(A * n.sum(x[n] * x[n].T)), tr(A) * n.sum(x[n].T * x[n])),
    "normal equations": (n.sum(r[n] * (z[n] - fit.T * x[n]) * x[n]), zeros(D), mean),
    "leverages": (n.sum(r[n] * x[n].T * gram.I * x[n]), D, N),
    "residual sum of squares": (
        n.sum(r[n] * (z[n] - fit.T * x[n]) ** 2),
        n.sum(r[n] * z[n] ** 2) - fit.T * gram * fit,
        n.sum(r[n] * z[n] ** 2) - fit.T * fit,
    ),
    "recursive least squares": (
        (P + n.sum(stream[n] * stream[n].T, 1, N + 1)).I,
        seen - seen * last * last.T * seen / (1 + last.T * seen * last),
        seen - seen * last * last.T * seen,
    ),
    "leave one out": (
        (gram - r[n] * x[n] * x[n].T).I * x[n],
        gram.I * x[n] / (1 - r[n] * x[n].T * gram.I * x[n]),
        gram.I * x[n] / (1 + r[n] * x[n].T * gram.I * x[n]),
    ),
    "a family of rows": (n.sum(x[n] * x[n].T).I * n.sum(y[n] * x[n]), (X.T * X).I * X.T * y, X.T * y, ROWS),
    "weighted rows": (n.sum(c[n] * X[n, :].T * X[n, :]).I, (X.T * diag(c) * X).I, (X.T * X).I),
    "entries of an inverse": (j.sum(A.I[i, j] * A[j, i]), 1, D),
    "entry of a product": (
        (A * B)[i, j],
        index("l", D).sum(A[i, index("l", D)] * B[index("l", D), j]),
        A[i, j] * B[i, j],
    ),
    "entries inside a function": (exp(X[n, :] * w), exp(i.sum(X[n, i] * w[i])), i.sum(exp(X[n, i] * w[i]))),
    "a table that is a product": (entries(i, j, u[i] * w[j]), u * w.T, w * u.T),
    "a Gram table": (entries(n, m, X[n, :] * X[m, :].T), X * X.T, 2 * X * X.T),
    "columns": (k.sum(W[:, k] * W[:, k].T), W * W.T, K * W * W.T),
    "spectral sum": (i.sum(L[i, i] * U[:, i] * U[:, i].T), U * L * U.T, U.T * L * U),
    "spectral sum of the inverse": ((U * L * U.T).I, i.sum(U[:, i] * U[:, i].T / L[i, i]), U * L * U.T),
    "Mahalanobis distance": (
        u.T * (U * L * U.T).I * u,
        i.sum((U[:, i].T * u) ** 2 / L[i, i]),
        i.sum(u[i] ** 2 / L[i, i]),
    ),
    "eigenvalues of a shift": (det(U * L * U.T + s * I), i.product(L[i, i] + s), i.product(L[i, i]) + s),
    "trace of a shifted inverse": (tr((U * L * U.T + s * I).I), i.sum(1 / (L[i, i] + s)), i.sum(1 / L[i, i]) + D / s),
    "orthogonal entries": (j.sum(U[j, i] ** 2), 1, D),
    "orthogonal determinant": (det(U) ** 2, 1, det(U)),
    "orthonormal columns": (tr(V * V.T), K, D),
    "a projection is not the identity": (V * V.T * V, V, 2 * V),
    "diagonals commute": (L * G * L.I, G, L),
    "symmetric matrices do not": ((S * P).T, P * S, S * P),
    "inverse of a diagonal": (diag(c).I, diag(column(n, 1 / c[n])), diag(c)),
    "log determinant of a diagonal": (log(det(s * diag(c))), n.sum(log(s * c[n])), log(s) + n.sum(log(c[n]))),
    "diagonal times a column": (diag(u) * w, hadamard(w, u), u),
    "vec of a product": (vec(X * A * W), kron(W.T, X) * vec(A), kron(W.T, X) * vec(A.T)),
    "vec and trace": (vec(A).T * kron(P, S) * vec(B), tr(A.T * S * B * P), tr(A.T * P * B * S)),
    "vec of an outer product": (vec(u * w.T), kron(w, u), kron(u, w)),
    "an intercept": ((design.T * design)[1, 1], N, 1),
    "a bordered determinant": (det(block([[P, u], [u.T, t]])), det(P) * (t - u.T * P.I * u), det(P) * t),
    "a block of an inverse": (block([[P, u], [u.T, t]]).I[D + 1, D + 1], 1 / (t - u.T * P.I * u), 1 / t),
    "ridge by more rows": (stack(X, s * I).T * stack(X, s * I), X.T * X + s**2 * I, X.T * X + s * I),
    "blocks off the diagonal": (block([[0, A], [B, 0]]).I, block([[0, B.I], [A.I, 0]]), block([[0, A.I], [B.I, 0]])),
    "three blocks": (det(block([[A, B, 0], [0, P, B], [0, 0, S]])), det(A) * det(P) * det(S), det(A) * det(P)),
    "a family of eigenvectors": (
        k.sum(v[k].T * S * v[k]),
        k.sum(lam[k]),
        K,
        [k.all((S * v[k]).eq(lam[k] * v[k])), k.all((v[k].T * v[k]).eq(1))],
    ),
    "a sum of precisions": (k.sum(Z[k].I).I * k.sum(Z[k].I * u), u, K * u),
    "a member's own inverse": (k.sum(tr((Z[k] + P).I * Z[k])), K * D - k.sum(tr((Z[k] + P).I * P)), K * D),
    "a partitioned precision": (big.I[1:D, 1:D], (top - side * bottom.I * side.T).I, top.I),
    "a partitioned determinant": (det(big), det(top) * det(bottom - side.T * top.I * side), det(top) * det(bottom)),
    "diagonals inside an inverse": (
        (X.T * diag(c) ** 2 * X).I,
        (X.T * diag(hadamard(c, c)) * X).I,
        (X.T * diag(c) * X).I,
    ),
    "nested sums in either order": (
        k.sum(n.sum(lam[k] * r[n] * (Z[k] + x[n] * x[n].T))).I,
        n.sum(k.sum(lam[k] * r[n] * (Z[k] + x[n] * x[n].T))).I,
        gram.I,
    ),
    "an equation for each column": (A, U * diag(u) * U.T, U.T * diag(u) * U, [i.all((A * U[:, i]).eq(u[i] * U[:, i]))]),
    "centred least squares": (centred.T * centred * (centred.T * centred).I * X.T * y, X.T * y, centred.T * y),
    "centred leverages": (tr(centred * (centred.T * centred).I * centred.T), D, D + 1),
    "powers add": (A**K * A, A * A**K, A**K),
    "a power of a similar matrix": ((B * A * B.I) ** K, B * A**K * B.I, A**K),
    "commuting matrices": ((A + B) ** 2, A**2 + 2 * A * B + B**2, A**2 + B**2, [(A * B).eq(B * A)]),
    "a right inverse is a left one": (B * A, I, A, [(A * B).eq(I)]),
    "a case of matrices": (cases((A, t > 0), (B, True)) * u, cases((A * u, t > 0), (B * u, True)), A * u),
}


@pytest.mark.parametrize("name", CASES)
def test_proves_identity_and_declines_near_miss(name, assert_proves_only_expected):
    left, right, wrong, given = (*CASES[name], [])[:4]
    assert_proves_only_expected((left, right, wrong, *given))
    assert verify(left.eq(wrong), given, prove=False).verdict == "refuted"


def test_only_square_factors_are_inverted(proof):
    Y = matrix("Y", D, N)
    assert not proof((X * (Y * X).I * Y), identity(N))
    assert not proof(det(X * Y), det(Y * X))
    assert not proof((V * V.T), I)
    assert not proof((X * Y), identity(N), (Y * X).eq(I))


def test_continuity_rule_declines_discontinuity(proof):
    assert proof(det(t * I + A * B), det(t * I + B * A))
    assert not proof((det(t * I + A * B) + cases((1, t.eq(0)), (0, True))), det(t * I + B * A))


def test_a_zero_block_may_have_no_rows(proof):
    assert not proof(det(I[:, 1] * I[1, :]), 0)


def test_inverse_in_one_branch_does_not_imply_invertibility(proof):
    zero_matrix = zeros(D, D)
    assert proof((B + 0 * A.I), zero_matrix, (A * B).eq(zero_matrix))
    assert not proof(tr(B), cases((0 * tr(A.I), t > 0), (0, True)), (A * B).eq(zero_matrix))


def test_relation_is_divided_only_by_nonzero_coefficient(proof):
    assert proof((A * A), B * B, (s * A * A).eq(s * B * B))
    assert not proof((A * A), B * B, (t * A * A).eq(t * B * B))
