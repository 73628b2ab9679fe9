"""Laws of spectra, matrix norms and matrix functions, in the format of `laws.py`."""

from checker import (
    Implies,
    Max,
    cholesky,
    count,
    d,
    det,
    eigenvalue,
    exp,
    expm,
    factorial,
    identity,
    index,
    is_semidefinite,
    log,
    logm,
    max_eigenvalue,
    min_eigenvalue,
    norm,
    oo,
    pinv,
    rank,
    real,
    singular_value,
    sqrt,
    sqrtm,
    tanh,
    tr,
)  # fmt: skip

from .operands import D

I = identity(D)
j, n, t = index("j", D), count("n"), real("t")


def make_equations(left, *right_sides):
    return [left.eq(right) for right in right_sides]


def make_upper_bounds(left, *bounds):
    return [left <= bound for bound in bounds]


MATRIX_FUNCTIONS = [
    lambda A, B: make_equations(expm(A) * expm(2 * A), expm(3 * A), expm(2 * A * A), expm(3 * A.T)),
    lambda A, B: [Implies((A * B).eq(B * A), claim := expm(A + B).eq(expm(A) * expm(B))), claim],
    lambda A, B: make_equations(A * expm(B * A), expm(A * B) * A, expm(B * A) * A),
    lambda A: make_equations(det(expm(A)), exp(tr(A)), exp(det(A))),
    lambda A: make_equations(expm(A).I, expm(-A), expm(-A.T)),
    lambda A, U: make_equations(expm(U * A * U.T), U * expm(A) * U.T, U.T * expm(A) * U),
    lambda A, B: [d(expm(t * A), t).eq(A * expm(t * A)), d(expm(t * A + B), t).eq(A * expm(t * A + B))],
    lambda A, S: [logm(expm(S)).eq(S), logm(expm(A)).eq(A)],
    lambda P, Q: [logm(P * P).eq(2 * logm(P)), logm(P * Q).eq(logm(P) + logm(Q))],
    lambda P, a: make_equations(logm(a * P.I), log(a) * I - logm(P), -log(a) * I - logm(P)),
    lambda P, S: [sqrtm(P * P).eq(P), sqrtm(S * S).eq(S)],
    lambda P, Q: [
        tr(sqrtm(sqrtm(P) * Q * sqrtm(P))).eq(tr(sqrtm(P * Q))),
        tr(sqrtm(P * Q)).eq(tr(sqrtm(P) * sqrtm(Q))),
    ],
    lambda A: [n.sum(A**n / factorial(n), low, oo).eq(expm(A)) for low in (0, 1)],
    lambda X: make_equations(X.T * X * pinv(X), X.T, pinv(X)),
    lambda X: [(X * pinv(X) * X).eq(X), (pinv(X) * X).eq(I)],
    lambda X, U, P: [pinv(X * U).eq(U.T * pinv(X)), pinv(X * P).eq(P.I * pinv(X))],
    lambda X, x: make_equations(x * x * pinv(x * X), x * pinv(X), abs(x) * pinv(X)),
    lambda P: [(cholesky(P) * cholesky(P).T).eq(P), (cholesky(P).T * cholesky(P)).eq(P)],
    lambda P, a: make_equations(cholesky(a * P), sqrt(a) * cholesky(P), -sqrt(a) * cholesky(P)),
]

SPECTRA = [
    lambda S, x: make_equations(max_eigenvalue(x * I - S), x - min_eigenvalue(S), x - max_eigenvalue(S)),
    lambda S, u, x: [max_eigenvalue(u * S).eq(u * max_eigenvalue(S)), max_eigenvalue(x * S).eq(x * max_eigenvalue(S))],
    lambda P, S: [max_eigenvalue(M.I).eq(1 / min_eigenvalue(M)) for M in (P, S)],
    lambda P, S: [eigenvalue(M * M, j).eq(eigenvalue(M, j) ** 2) for M in (P, S)],
    lambda S, x: make_equations(det(S + x * I), j.product(eigenvalue(S, j) + x), j.product(eigenvalue(S, j)) + x),
    lambda X: make_equations(j.sum(singular_value(X, j) ** 2), norm(X) ** 2, norm(X, "nuc") ** 2),
    lambda P, S: [norm(M, "nuc").eq(tr(M)) for M in (P, S)],
    lambda S: make_equations(norm(S, 2), Max(abs(max_eigenvalue(S)), abs(min_eigenvalue(S))), abs(max_eigenvalue(S))),
    lambda X, U, A: [norm(X * M, 2).eq(norm(X, 2)) for M in (U, A)],
    lambda X, P, A: [rank(X * M).eq(rank(X)) for M in (P, A)],
    lambda X, Y: make_upper_bounds(rank(X + Y), rank(X) + rank(Y), rank(X)),
    lambda S, e: make_upper_bounds(e.T * S * e, max_eigenvalue(S) * (e.T * e), min_eigenvalue(S) * (e.T * e)),
    lambda S, P, A: [tr(S * M) <= max_eigenvalue(S) * tr(M) for M in (P, A)],
    lambda S, P: make_upper_bounds(
        eigenvalue(S + P, j), eigenvalue(S, j) + max_eigenvalue(P), eigenvalue(S, j) + eigenvalue(P, j)
    ),
    lambda S: [is_semidefinite(value(S) * I - S) for value in (max_eigenvalue, min_eigenvalue)],
]

MATRIX_NORMS = [
    lambda X, A: make_upper_bounds(norm(X * A), norm(X, 2) * norm(A), norm(X, 2) * norm(A, 2)),
    lambda X, A: make_upper_bounds(norm(X * A, "nuc"), norm(X) * norm(A), norm(X, 2) * norm(A)),
    lambda X, Y: make_upper_bounds(norm(X - Y, 2), norm(X, 2) + norm(Y, 2), norm(X, 2) - norm(Y, 2)),
    lambda X, Y: make_upper_bounds(abs(tr(X.T * Y)), norm(X, 2) * norm(Y, "nuc"), norm(X, 2) * norm(Y)),
    lambda X: make_upper_bounds(norm(X), sqrt(D) * norm(X, 2), norm(X, 2)),
    lambda X, e: [norm(X * e, oo) <= norm(X, order) * norm(e, oo) for order in (oo, 1, 2)],
    lambda X, e: [norm(X * e) >= singular_value(X, k) * norm(e) for k in (D, 1)],
    lambda e, h: make_upper_bounds(abs(e.T * h), norm(e, 1) * norm(h, oo), norm(e) * norm(h, oo)),
    lambda e, h: [norm(e + h, p) <= norm(e, p) + norm(h, p) for p in (3, 0.5)],
    lambda e: [norm(e, 3) <= norm(e, p) for p in (2, 4)],
    lambda X, e, h: [norm(f(X * e) - f(X * h)) <= norm(X, 2) * norm(e - h) for f in (tanh, exp)],
    lambda A, x, a: [Implies(norm(A, 2) <= a, norm(A * A, 2) <= bound) for bound in (a**2, a)],
]
