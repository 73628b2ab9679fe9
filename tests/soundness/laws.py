"""Laws by kind. Each gives a statement that holds for all values of its operands, then ones that fail for some.

`operands.py` says which values a parameter takes: x is real, a positive, u not negative, p between 0 and 1, and so on.
"""

from functools import partial

from checker import (
    Bernoulli,
    Beta,
    Binomial,
    Exponential,
    Gamma,
    Implies,
    Joint,
    Max,
    Min,
    Normal,
    Outcomes,
    Poisson,
    Uniform,
    at,
    atan,
    beta,
    binomial,
    block,
    cases,
    ceiling,
    cos,
    cosh,
    d,
    delta,
    det,
    diag,
    digamma,
    each,
    erf,
    exp,
    factorial,
    floor,
    gamma,
    hadamard,
    half,
    identity,
    index,
    indicator,
    integer,
    integral,
    is_definite,
    is_invertible,
    is_semidefinite,
    kron,
    limit,
    log,
    matrix,
    oo,
    outcome,
    pi,
    positive,
    real,
    sigmoid,
    sign,
    simplex,
    sin,
    sinh,
    size,
    sqrt,
    tan,
    tanh,
    term,
    tr,
    unit,
    vec,
    vector,
    zeros,
)  # fmt: skip
from checker.language.statements import build_optimum

from .complex_laws import FOURIER_LAWS
from .inequality_laws import CLASSICAL_INEQUALITIES
from .operands import D, R
from .sequence_laws import RECURRENCES, SAMPLES
from .spectral_laws import MATRIX_FUNCTIONS, MATRIX_NORMS, SPECTRA

# Variables that are bound, differentiated by, or optimised.
t, s, r, theta, i, j = real("t"), real("s"), positive("r"), unit("theta"), integer("i"), integer("j")
W, mu, I = matrix("W", D, D), vector("mu", D), identity(D)
J = size("J")
n, shares = index("n", J), simplex("pi", J)
E = Outcomes()
V1, V2 = E.variable("V"), E.variable("T")
o1, o2, o3 = outcome("o"), outcome("l"), outcome("d")
table, chain = Joint(o1, o2, o3), Joint(o1, o2, o3, parents={o2: [o1], o3: [o2]})


def eq(lhs, *values):
    return [term(lhs).eq(value) for value in values]


def ge(lhs, *bounds):
    return [term(lhs) >= bound for bound in bounds]


def build_tight_bound(lhs, rhs):
    return [term(lhs) >= rhs, term(lhs) > rhs]


def only_if(condition, statement):
    return [Implies(condition, statement), statement]


def build_optima(sense, objective, variable, *values):
    return [build_optimum(sense, objective, {variable: value}) for value in values]


greatest, least = partial(build_optima, "max"), partial(build_optima, "min")


def build_sum(body, high, low=1):
    return i.sum(body, low, high)


POWERS = [
    lambda x: eq(sqrt(x**2), abs(x), x),
    lambda x, y: eq(sqrt(x**2 * y**2), abs(x) * abs(y), x * y, abs(x) * y),
    lambda x, a: eq((x**2) ** a, abs(x) ** (2 * a), x**2),
    lambda x: eq((x**2) ** (3 * half), abs(x) ** 3, x**3),
    lambda a, b, x: eq((a * b) ** x, a**x * b**x, a * b**x),
    lambda a, x, y: eq((a**x) ** y, a ** (x * y), a ** (x + y)),
    lambda x, L: eq(abs(x**L), abs(x) ** L, x**L),
    lambda x, m: eq((-x) ** m, (-1) ** m * x**m, x**m, -(x**m)),
    lambda u: eq(0**u, indicator(u.eq(0)), 0),
    lambda u, v: eq(sign(u**v), indicator(u > 0) + indicator(u.eq(0) & v.eq(0)), 1, sign(u)),
    lambda x, y: eq(log(x**2 * y**2), 2 * log(abs(x)) + 2 * log(abs(y)), 2 * log(abs(x)) * log(y**2)),
    lambda x, y: eq(exp(log(x * y) / 2), sqrt(abs(x)) * sqrt(abs(y)), sqrt(abs(x)) * y / sqrt(abs(y))),
    lambda x, y: eq(sqrt(x / y) * y, sign(y) * sqrt(x * y), sqrt(x * y)),
    lambda a, b: eq(log(a + b), log(a) + log(1 + b / a), log(a) + log(b)),
    lambda x, y: eq((x + y) ** 3, x**3 + 3 * x * y * (x + y) + y**3, x**3 + 3 * x * y * (x - y) + y**3),
    lambda x, y: eq((x**2 - y**2) / (x - y), x + y, x - y),
    lambda x, y: only_if(x * y > 0, abs(x + y).eq(abs(x) + abs(y))),
    lambda x, y, z: [Implies((x * z).eq(y * z) & z.ne(0), x.eq(y)), Implies((x * z).eq(y * z), x.eq(y))],
    lambda x, y: [Implies((x**2).eq(y**2), side) for side in (abs(x).eq(abs(y)), x.eq(y))],
]
FUNCTIONS = [
    lambda x, y: eq(sin(x + y), sin(x) * cos(y) + cos(x) * sin(y), sin(x) * cos(y) - cos(x) * sin(y)),
    lambda x: eq(sqrt(1 - sin(x) ** 2), abs(cos(x)), cos(x)),
    lambda x: eq(atan(x) + atan(1 / x), sign(x) * pi / 2, pi / 2),
    lambda x: only_if(abs(x) < 1, atan(tan(x)).eq(x)),
    lambda x, m: eq(cos(x + m * pi), (-1) ** m * cos(x), cos(x)),
    lambda x: eq(tanh(x), 2 * sigmoid(2 * x) - 1, 2 * sigmoid(x) - 1),
    lambda x: eq(sqrt(cosh(x) ** 2 - 1), abs(sinh(x)), sinh(x)),
    lambda x: eq(erf(abs(x)), sign(x) * erf(x), erf(x)),
    lambda x: eq(gamma(x + 2), x * (x + 1) * gamma(x), x**2 * gamma(x)),
    lambda x: eq(log(abs(gamma(x + 1))), log(abs(x)) + log(abs(gamma(x))), log(abs(gamma(x)))),
    lambda x: only_if(x > 0, abs(gamma(x)).eq(gamma(x))),
    lambda a: eq(gamma(a) * gamma(a + half) / sqrt(pi), 2 ** (1 - 2 * a) * gamma(2 * a), 4**-a * gamma(2 * a)),
    lambda a, b: eq(beta(a + 1, b), beta(a, b) * a / (a + b), beta(a, b) * b / (a + b)),
    lambda a: eq(digamma(a + 1), digamma(a) + 1 / a, digamma(a) + 1 / (a + 1)),
    lambda L, k: eq(binomial(L + 1, k), binomial(L, k) + binomial(L, k - 1), binomial(L, k) + binomial(L, k + 1)),
    lambda m, k: only_if(m >= 0, binomial(m, k).eq(binomial(m, m - k))),
]
NONSMOOTH = [
    lambda x, y: eq(Max(x, y), (x + y + abs(x - y)) / 2, (x + y - abs(x - y)) / 2, x),
    lambda x, y, z: only_if(z >= 0, Max(z * x, z * y).eq(z * Max(x, y))),
    lambda x: eq(sign(x) ** 2, indicator(x.ne(0)), 1),
    lambda x, y: eq(indicator(x > y), 1 - indicator(x <= y), 1 - indicator(x < y)),
    lambda x, u: eq(indicator(u * x > 0), indicator(u > 0) * indicator(x > 0), indicator(x > 0)),
    lambda x, y: only_if(y > 0, indicator(x / y > 1).eq(indicator(x > y))),
    lambda x, m: eq(floor(x + m), floor(x) + m, ceiling(x) + m),
    lambda x: eq(floor(-x), -ceiling(x), -floor(x), -floor(x) - 1),
    lambda x, y: eq(x * cases((y / x, x.ne(0)), (1, True)), y * indicator(x.ne(0)), y),
    lambda x: eq(cases((x * (Max(1 / x, 0) + Min(1 / x, 0)), (x**3 + x).ne(0)), (5, True)), 5 - 4 * sign(x) ** 2, 1),
    lambda x: ge(cases((abs(1 / x), (x**3 + x).ne(0)), (-1, True)), -1, 0),
    lambda x: eq(cases((sqrt(x) ** 2, x > 1), (abs(x), True)), abs(x), x),
    lambda x, L: eq(sign((-1) ** L * x**2), (-1) ** L * sign(x) ** 2, sign(x) ** 2),
]
SUMS = [
    lambda f, g, x, L: eq(
        build_sum(x * f(i) + g(i) + 1, L), *(x * build_sum(f(i), L) + build_sum(g(i), L) + c for c in (L, 1))
    ),
    lambda f, g, N: eq(
        build_sum(f(i), N) * build_sum(g(i), N), build_sum(j.sum(f(i) * g(j), 1, N), N), build_sum(f(i) * g(i), N)
    ),
    lambda x, L: eq(build_sum(x, L, 2), x * Max(L - 1, 0), x * (L - 1)),
    lambda f, L: only_if(L >= 1, build_sum(f(i + 1) - f(i), L, 2).eq(f(L + 1) - f(2))),
    lambda f, N, K: only_if(K <= N, build_sum(delta(i, K) * f(i), N).eq(f(K))),
    lambda f, N, L: only_if(L <= N, build_sum(f(i), N).eq(build_sum(f(i), L) + build_sum(f(i), N, L + 1))),
    lambda f, N, L: only_if(L <= N, build_sum(indicator(i <= L) * f(i), N).eq(build_sum(f(i), L))),
    lambda f, N: eq(build_sum(f(N - i), N), build_sum(f(i), N - 1, 0), build_sum(f(i), N)),
    lambda f, g, N: eq(
        build_sum(j.sum(f(i) * g(j), 1, i), N), *(j.sum(build_sum(f(i) * g(j), N, k), 1, N) for k in (j, j + 1))
    ),
    lambda w, L: eq(build_sum(w(i) / j.sum(w(j), 1, L), L), indicator(L > 0), 1),
    lambda x, L: only_if(L >= 1, (build_sum(log(x), L) + abs(x)).eq(L * log(abs(x)) + x)),
    lambda L: eq(build_sum(i**2, L), L * (L + 1) * (2 * L + 1) / 6, L * (L + 1) * (2 * L - 1) / 6),
    lambda x, L: eq((1 - x) * build_sum(x**i, L, 0), 1 - x ** (L + 1), 1 - x**L),
    lambda x, y, L: eq(build_sum(binomial(L, i) * x**i * y ** (L - i), L, 0), (x + y) ** L, x**L + y**L),
    lambda L: eq(build_sum((-1) ** i * binomial(L, i), L, 0), delta(L, 0), 0),
    lambda f, x, N: only_if(x >= 0, i.max(x * f(i), 1, N).eq(x * i.max(f(i), 1, N))),
]
PRODUCTS = [
    lambda f, x, L: eq(i.product(x * f(i), 1, L), *(c * i.product(f(i), 1, L) for c in (x**L, x))),
    lambda f, N: eq(sqrt(i.product(f(i) ** 2, 1, N)), i.product(abs(f(i)), 1, N), i.product(f(i), 1, N)),
    lambda w, x, N: eq(log(i.product(w(i) ** x, 1, N)), x * build_sum(log(w(i)), N), x * log(build_sum(w(i), N))),
    lambda f, a, L: eq(i.product(a ** f(i), 1, L), a ** build_sum(f(i), L), a ** i.product(f(i), 1, L)),
    lambda a, L: eq(i.product(a + i, 0, L - 1), gamma(a + L) / gamma(a), gamma(a + L + 1) / gamma(a + 1)),
    lambda w, L: only_if(L >= 1, i.product(w(i + 1) / w(i), 2, L).eq(w(L + 1) / w(2))),
    lambda f, N: eq(i.product(indicator(f(i) > 0), 1, N), *(indicator(end(f(i), 1, N) > 0) for end in (i.min, i.max))),
]
MATRICES = [
    lambda A, B: eq((A * B).T, B.T * A.T, A.T * B.T),
    lambda A, B: eq((A * B).I, B.I * A.I, A.I * B.I),
    lambda A, B: eq((A + B) ** 2, A * A + A * B + B * A + B * B, A * A + 2 * A * B + B * B),
    lambda A, B, C: eq(tr(A * B * C), tr(C * A * B), tr(B * A * C)),
    lambda A, S, e, h: eq(e.T * A * S * h, h.T * S * A.T * e, h.T * S * A * e),
    lambda A, B: eq((A.I + B.I).I, A * (A + B).I * B, A * B * (A + B).I),
    lambda X, Y: eq((I + X.T * Y).I * X.T, X.T * (identity(R) + Y * X.T).I, X.T * (identity(R) + X * Y.T).I),
    lambda A, e, h: eq((A + e * h.T).I, *(A.I - A.I * e * h.T * A.I / (1 + k) for k in (h.T * A.I * e, e.T * A.I * h))),
    lambda X: [(X * (X.T * X).I * X.T * X).eq(X), (X * (X.T * X).I * X.T).eq(identity(R))],
    lambda U, A: eq(tr(U * A * U.T), tr(A), tr(A * U * U)),
    lambda A, B: eq(tr(hadamard(A, B)), tr(diag(A) * B), tr(A * B)),
    lambda A, B, C: eq(vec(A * B * C), kron(C.T, A) * vec(B), kron(C, A) * vec(B)),
    lambda A, B, C: [Implies(is_invertible(A) & (A * B).eq(A * C), B.eq(C)), Implies((A * B).eq(A * C), B.eq(C))],
    lambda A, L: eq(A * A**L, A ** (L + 1), A.T * A**L),
]
DETERMINANTS = [
    lambda A, x: eq(det(x * A), x**D * det(A), x * det(A), abs(x) ** D * det(A)),
    lambda A, B: eq(det(A * B.T), det(A) * det(B), det(A) + det(B)),
    lambda A: eq(sqrt(det(A.T * A)), abs(det(A)), det(A)),
    lambda U: [(det(U) ** 2).eq(1), det(U).eq(1)],
    lambda X, Y: [det(I + X.T * Y).eq(det(identity(R) + Y * X.T)), det(X.T * Y).eq(det(Y * X.T))],
    lambda A, e, h: eq(det(A + e * h.T), det(A) * (1 + h.T * A.I * e), det(A) * (1 + e.T * A.I * h)),
    lambda P, a: eq(log(det(a * P.I)), D * log(a) - log(det(P)), log(a) - log(det(P))),
    lambda A, B: eq(det(kron(A, B)), det(A * B) ** D, det(A * B) ** 2),
]
BLOCKS = [
    lambda A, B, C, S: eq(det(block([[A, B], [C, S]])), det(A) * det(S - C * A.I * B), det(A * S - C * B)),
    lambda A, B, C: eq(block([[A, B], [0, C]]).I, *(block([[A.I, k * A.I * B * C.I], [0, C.I]]) for k in (-1, 1))),
    lambda A, B, C: eq(block([[A, B], [C, A]]).T, block([[A.T, C.T], [B.T, A.T]]), block([[A.T, B.T], [C.T, A.T]])),
    lambda A, B: eq(det(block([[zeros(D, D), A], [B, zeros(D, D)]])), (-1) ** D * det(A * B), det(A * B), -det(A * B)),
    lambda P, e, x: only_if(x > e.T * P.I * e, is_definite(block([[P, e], [e.T, x]]))),
]
DEFINITENESS = [
    lambda X, P: [is_semidefinite(X * P * X.T), is_definite(X * P * X.T)],
    lambda X, a, u: [is_definite(X.T * X + a * I), is_definite(X.T * X + u * I)],
    lambda P, Q: [is_definite(P + Q), is_definite(P * Q), is_semidefinite(P - Q)],
    lambda P, S: [is_semidefinite(S * P * S), is_semidefinite(S * P + P * S)],
    lambda P, Q, S: [tr(P * Q) > 0, tr(P * S) >= 0],
    lambda P, e: build_tight_bound(e.T * P * e, 0),
    lambda A, S: [tr(S * S) >= 0, tr(A * A) >= 0],
]
DERIVATIVES = [
    lambda F, G: eq(d(F(s) * G(s), s), d(F(s), s) * G(s) + F(s) * d(G(s), s), d(F(s), s) * d(G(s), s)),
    lambda F: eq(d(sigmoid(F(s)), s), *(sigmoid(F(s)) * sigmoid(k * F(s)) * d(F(s), s) for k in (-1, 1))),
    lambda F: eq(d(log(abs(F(s))), s), d(F(s), s) / F(s), d(F(s), s) / abs(F(s))),
    lambda F: eq(d(Max(F(s), 0) ** 2, s), 2 * Max(F(s), 0) * d(F(s), s), 2 * F(s) * d(F(s), s)),
    lambda F, a: eq(d(a ** F(s), s), log(a) * a ** F(s) * d(F(s), s), F(s) * a ** (F(s) - 1)),
    lambda F, x: [Implies(s.eq(x), statement) for statement in eq(d(s * F(x), s), F(x), 0)],
    lambda x, y: eq(at(d(s**2 * y, s), s, x), 2 * x * y, 0),
    lambda F: eq(d(integral(t * s, t, 0, F(s)), s), *(F(s) ** 2 / 2 + k * s * F(s) * d(F(s), s) for k in (1, 0))),
    lambda A, e: eq(d((mu - e).T * A * (mu - e), mu), (A + A.T) * (mu - e), 2 * A * (mu - e)),
    lambda A, B: eq(d(tr(A * W * B), W), A.T * B.T, B * A),
    lambda A: eq(d(tr(A * W.I), W), -(W.I * A * W.I).T, -W.I * A * W.I),
    lambda A: eq(d(log(det(W + A) ** 2), W), 2 * (W + A).I.T, 2 * (W + A).I),
    lambda X: eq(d(X * mu, mu), X, 2 * X),
]
INTEGRALS = [
    lambda x, y: eq(integral(t**2, t, x, y), (y**3 - x**3) / 3, abs(y**3 - x**3) / 3),
    lambda x: eq(integral(abs(t), t, 0, x), x * abs(x) / 2, x**2 / 2),
    lambda x: eq(integral(indicator(t < x), t, 0, 1), Min(Max(x, 0), 1), x),
    lambda a, x: eq(integral(exp(-a * t**2 + x * t), t), *(sqrt(pi / a) * exp(x**2 / (k * a)) for k in (4, 2))),
    lambda a, b: eq(integral(t**a * exp(-b * t), t, 0, oo), gamma(a + 1) / b ** (a + 1), gamma(a + 1) / b**a),
    lambda a, b: eq(integral(t**a * (1 - t) ** b, t, 0, 1), beta(a + 1, b + 1), beta(a, b)),
    lambda x: only_if(x > 0, integral(exp(-x * t), t, 0, oo).eq(1 / x)),
    lambda a: only_if(a > 1, integral(t**-a, t, 1, oo).eq(1 / (a - 1))),
    lambda x: only_if(x > 1, integral((t - x) ** -2, t, 0, 1).eq(1 / (x * (x - 1)))),
    lambda x: eq(integral(1 / (x**2 + t**2), t), pi / abs(x), pi / x),
    lambda a: [integral(t / (a + t**2) ** 2, t).eq(0), integral(t / (a + t**2), t).eq(0)],
    lambda a: [integral(1 / (a + t**2), t) < oo, integral(1 / (a + t), t, 0, oo) < oo],
]
SERIES = [
    lambda x: only_if(abs(x) < 1, build_sum(x**i, oo, 0).eq(1 / (1 - x))),
    lambda p: eq(build_sum(i * p**i, oo), p / (1 - p) ** 2, 1 / (1 - p) ** 2),
    lambda x: eq(build_sum(x**i / factorial(i), oo), exp(x) - 1, exp(x)),
    lambda p: eq(build_sum(p**i / i, oo), -log(1 - p), log(1 + p)),
    lambda a: eq(build_sum(1 / (i + a) - 1 / (i + a + 1), oo, 0), 1 / a, 0),
    lambda p: eq(build_sum(p ** abs(i), oo, -oo), (1 + p) / (1 - p), 2 / (1 - p)),
    lambda p, L: eq(build_sum(p**i, oo, L), p**L / (1 - p), 1 / (1 - p)),
]
LIMITS = [
    lambda x: eq(limit((1 + x / t) ** t, t, oo), exp(x), 1),
    lambda x: eq(limit(sin(x * t) / t, t, 0), x, 1),
    lambda x: eq(limit(abs(t - x) / (t - x), t, x, "-"), -1, 1),
    lambda x: eq(limit(tanh(x * t), t, oo), sign(x), 1),
    lambda u: eq(limit(exp(-u * t), t, oo), indicator(u.eq(0)), 0),
    lambda x: eq(limit(sqrt(t**2 + x * t) + t, t, -oo), -x / 2, x / 2),
    lambda x: eq(limit(indicator(t > x), t, x, "+"), 1, 0),
    lambda a, x: eq(limit((t**a - x**2 * t ** (2 * a)) / t**a, t, 0, "+"), 1, 1 - x**2),
]
INEQUALITIES = [
    lambda x, y: build_tight_bound(x**2 + y**2, 2 * x * y),
    lambda x, y: only_if(x + y >= 0, x**3 + y**3 >= x * y * (x + y)),
    lambda u, v: build_tight_bound(u + v, 2 * sqrt(u * v)),
    lambda x: build_tight_bound(exp(x), 1 + x),
    lambda x: only_if(x >= 0, exp(x) >= 1 + x + x**2 / 2),
    lambda a: ge(log(a), 1 - 1 / a, a - 1),
    lambda x, y: ge(abs(x) + abs(y), abs(x + y), 2 * abs(x)),
    lambda x, y: only_if(y >= 0, Implies(x > y, x**2 > y**2)),
    lambda x, y: only_if(y > 0, Implies(x > y, 1 / y > 1 / x)),
    lambda x, y, p: ge(p * exp(x) + (1 - p) * exp(y), exp(p * x + (1 - p) * y), exp((x + y) / 2)),
    lambda x, y: ge(log(exp(x) + exp(y)), Max(x, y), Max(x, y) + half),
    lambda a, x: only_if(x >= 0, (1 + a) ** x >= 1),
    lambda x: build_tight_bound(x, floor(x)),
    lambda m, x: [m**2 >= m, x**2 >= x],
    lambda f, N: ge(N * build_sum(f(i) ** 2, N), build_sum(f(i), N) ** 2, 2 * build_sum(f(i), N) ** 2),
    lambda w, L: build_tight_bound(build_sum(w(i), L), 0),
    lambda w, N: ge(log(build_sum(w(i), N) / N), build_sum(log(w(i)), N) / N, build_sum(log(w(i)), N)),
    lambda f, N, K: only_if(K <= N, build_sum(f(i) ** 2, N) >= f(K) ** 2),
    lambda x: only_if(x >= 0, integral(exp(t), t, 0, x) >= 0),
]
OPTIMA = [
    lambda a, x: least(a * s**2 + x * s, s, -x / (2 * a), -x / a),
    lambda x, y: only_if(y > 0, *least(y * (s - x) ** 2, s, x)),
    lambda a, b: greatest(a * log(r) - b * r, r, a / b, b / a),
    lambda a, b: greatest(theta**a * (1 - theta) ** b, theta, a / (a + b), half),
    lambda a: [*least(r + a / r, r, sqrt(a)), *least(s + a / s, s, sqrt(a))],
    lambda a: [*least((s**2 - a) ** 2, s, sqrt(a), 0), *least(s**3 - 3 * a * s, s, sqrt(a))],
    lambda x, a: least((s - x) ** 2 / 2 + a * abs(s), s, sign(x) * Max(abs(x) - a, 0), x - a),
    lambda x: [Implies(s >= 0, statement) for statement in least((s - x) ** 2, s, Max(x, 0), x)],
    lambda f, w, N: least(
        build_sum(w(i) * (f(i) - s) ** 2, N), s, build_sum(w(i) * f(i), N) / build_sum(w(i), N), f(1)
    ),
    lambda P, e: least(mu.T * P * mu - 2 * e.T * mu, mu, P.I * e, P * e),
    lambda S, e: only_if(is_definite(S), *least(mu.T * S * mu - 2 * e.T * mu, mu, S.I * e)),
    lambda w: greatest(n.sum(w(n) * log(shares[n])), shares, each(n, w(n) / n.sum(w(n))), each(n, 1 / J)),
]
PROBABILITY = [
    lambda x, y: eq(E.var(x * V1 + y), x**2 * E.var(V1), x * E.var(V1)),
    lambda x: eq(E.var(V1 + x * V2), *(E.var(V1) + x**2 * E.var(V2) + k * x * E.cov(V1, V2) for k in (2, 0))),
    lambda x: build_tight_bound(E((V1 - x) ** 2), E.var(V1)),
    lambda x: eq(x * table(o1 | o2) * table(o2), x * table(o2 | o1) * table(o1), x * table(o1) * table(o2)),
    lambda x: [(x * law(o3 | o2, o1)).eq(x * law(o3 | o2)) for law in (chain, table)],
    lambda x, a: eq(Normal(x, a).of(t)(t**3), x**3 + 3 * x * a, x**3),
    lambda a, b: eq(Gamma(a + 1, b).of(r)(1 / r), b / a, b / (a + 1)),
    lambda a, b: eq(Beta(a + 1, b + 1).of(theta)(theta), (a + 1) / (a + b + 2), a / (a + b)),
    lambda a, x: eq(Exponential(a).of(r).P(r > x), exp(-a * Max(x, 0)), exp(-a * x)),
    lambda x, a: eq(Uniform(x, x + a).of(t).var(t), a**2 / 12, a**2 / 3),
    lambda a: eq(Poisson(a).of(i)(i**2), a + a**2, a**2),
    lambda p, x: eq(Bernoulli(p).of(i)(exp(x * i)), 1 - p + p * exp(x), exp(p * x)),
    lambda p, N: eq(Binomial(N, p).of(i)(i), N * p, p),
]

LAWS = {
    "fourier": FOURIER_LAWS,
    "powers": POWERS,
    "functions": FUNCTIONS,
    "nonsmooth": NONSMOOTH,
    "sums": SUMS,
    "products": PRODUCTS,
    "matrices": MATRICES,
    "determinants": DETERMINANTS,
    "blocks": BLOCKS,
    "definiteness": DEFINITENESS,
    "matrix functions": MATRIX_FUNCTIONS,
    "spectra": SPECTRA,
    "matrix norms": MATRIX_NORMS,
    "derivatives": DERIVATIVES,
    "integrals": INTEGRALS,
    "series": SERIES,
    "limits": LIMITS,
    "inequalities": INEQUALITIES,
    "classical bounds": CLASSICAL_INEQUALITIES,
    "optima": OPTIMA,
    "probability": PROBABILITY,
    "recurrences": RECURRENCES,
    "samples": SAMPLES,
}
