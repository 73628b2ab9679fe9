"""Claims of the sort found in other books, true and false, in plain SymPy. The labels are model-labelled.

The formulas are standard results, as in Bishop's Pattern Recognition and Machine Learning, Petersen and Pedersen's
Matrix Cookbook, and The Book of Statistical Proofs by Soch and others. The false ones are errors made up for this set.
"""

from functools import cache

import pytest
import sympy as sp
from sympy import (
    Abs,
    Derivative,
    Identity,
    Integral,
    Limit,
    Product,
    Q,
    Sum,
    Trace,
    ZeroMatrix,
    atan,
    beta,
    binomial,
    cos,
    digamma,
    erf,
    exp,
    factorial,
    gamma,
    log,
    oo,
    pi,
    sin,
    sqrt,
    tanh,
)
from sympy import BlockMatrix as Blocks
from sympy import Determinant as Det
from sympy import Inverse as Inv
from sympy import KroneckerProduct as Kron

from checker import verify
from checker.ir.results import Verdict

x, y, mu, m, t = sp.symbols("x y mu m t", real=True)
a, b, c, d, s, v, z, p, q, lam, nu = sp.symbols("a b c d s v z p q lambda nu", positive=True)
N, M, K, n = sp.symbols("N M K n", integer=True, positive=True)
i, j, k = sp.symbols("i j k", integer=True)
r = sp.Symbol("r", integer=True, nonnegative=True)
xs, ys = sp.IndexedBase("xs", real=True), sp.IndexedBase("ys", real=True)
ps, qs = sp.IndexedBase("ps", positive=True), sp.IndexedBase("qs", positive=True)
A, B, C, X, P = (sp.MatrixSymbol(name, N, N) for name in "ABCXP")
D, R = (sp.MatrixSymbol(name, M, M) for name in "DR")
U, W = (sp.MatrixSymbol(name, N, M) for name in "UW")
V = sp.MatrixSymbol("V", M, N)
u, w, h = (sp.MatrixSymbol(name, N, 1) for name in "uwh")
half = sp.S.Half
line, ray, unit = (x, -oo, oo), (x, 0, oo), (x, 0, 1)
each = (i, 1, N)
CLAIMS = {}


def make_claim_adder(kind):
    def add_claim(name, lhs, rhs, *given, wrong=None, holds=True):
        """A claim, and with `wrong` a second one whose right side is a near miss."""
        CLAIMS[name] = kind(lhs, rhs, evaluate=False), given, holds
        if wrong is not None:
            CLAIMS[f"{name}, with an error"] = kind(lhs, wrong, evaluate=False), given, False

    return add_claim


equal, at_most, below = make_claim_adder(sp.Eq), make_claim_adder(sp.Le), make_claim_adder(sp.Lt)


def normal(at, mean, variance):
    return exp(-((at - mean) ** 2) / (2 * variance)) / sqrt(2 * pi * variance)


def gamma_density(at, shape, rate):
    return rate**shape * at ** (shape - 1) * exp(-rate * at) / gamma(shape)


def inverse_gamma(at, shape, scale):
    return scale**shape * at ** (-shape - 1) * exp(-scale / at) / gamma(shape)


def beta_density(at, first, second):
    return at ** (first - 1) * (1 - at) ** (second - 1) / beta(first, second)


def laplace(at, centre, scale):
    return exp(-Abs(at - centre) / scale) / (2 * scale)


def student(at, dof):
    return gamma((dof + 1) / 2) / (gamma(dof / 2) * sqrt(dof * pi)) * (1 + at**2 / dof) ** (-(dof + 1) / 2)


def poisson(count, rate):
    return rate**count * exp(-rate) / factorial(count)


def binomial_mass(count, trials, probability):
    return binomial(trials, count) * probability**count * (1 - probability) ** (trials - count)


def sigmoid(at):
    return 1 / (1 + exp(-at))


def divergence(first, second, over):
    return Integral(first * log(first / second), over)


def entropy(density, over):
    return -Integral(density * log(density), over)


def differentiate(body, *variables):
    return Derivative(body, *variables, evaluate=False)


# Divergences and entropies
gaussian_kl = (log(v / s) + (s + (mu - m) ** 2) / v - 1) / 2
equal("KL of normals", divergence(normal(x, mu, s), normal(x, m, v), line), gaussian_kl, wrong=gaussian_kl + log(s / v))
equal("KL of exponentials", divergence(a * exp(-a * x), b * exp(-b * x), ray), log(a / b) + b / a - 1,
      wrong=log(a / b) + a / b - 1)  # fmt: skip
equal("KL of gammas", divergence(gamma_density(x, a, b), gamma_density(x, c, d), ray),
      c * log(b / d) - log(gamma(a) / gamma(c)) + (a - c) * digamma(a) - (b - d) * a / b)  # fmt: skip
equal("KL of betas", divergence(beta_density(x, a, b), beta_density(x, c, d), unit),
      log(beta(c, d) / beta(a, b)) + (a - c) * digamma(a) + (b - d) * digamma(b)
      + (c + d - a - b) * digamma(a + b))  # fmt: skip
equal("KL of Laplace laws", divergence(laplace(x, 0, a), laplace(x, m, b), line),
      log(b / a) + (a * exp(-Abs(m) / a) + Abs(m)) / b - 1)  # fmt: skip
equal("KL of Poissons", Sum(poisson(k, a) * log(poisson(k, a) / poisson(k, b)), (k, 0, oo)), a * log(a / b) + b - a,
      wrong=a * log(a / b) + a - b)  # fmt: skip
equal("KL of binomials", Sum(binomial_mass(k, n, p) * log(binomial_mass(k, n, p) / binomial_mass(k, n, q)), (k, 0, n)),
      n * p * log(p / q) + n * (1 - p) * log((1 - p) / (1 - q)), p < 1, q < 1)  # fmt: skip
equal("KL of uniforms", Integral(log(b / a) / a, (x, 0, a)), log(b) - log(a), a < b)
gamma_entropy = a - log(b) + log(gamma(a)) + (1 - a) * digamma(a)
equal("gamma entropy", entropy(gamma_density(x, a, b), ray), gamma_entropy, wrong=gamma_entropy + 2 * log(b))
equal("beta entropy", entropy(beta_density(x, a, b), unit),
      log(beta(a, b)) - (a - 1) * digamma(a) - (b - 1) * digamma(b) + (a + b - 2) * digamma(a + b))  # fmt: skip
equal("Laplace entropy", entropy(laplace(x, mu, b), line), 1 + log(2 * b), wrong=1 + log(b))
equal("log-normal entropy", entropy(normal(log(x), mu, s) / x, ray), mu + log(2 * pi * sp.E * s) / 2)
equal("Cauchy entropy", entropy(b / (pi * (b**2 + x**2)), line), log(4 * pi * b))
equal("Rayleigh entropy", entropy(x / s**2 * exp(-(x**2) / (2 * s**2)), ray), 1 + log(s / sqrt(2)) + sp.EulerGamma / 2)
equal("Pareto entropy", entropy(a * b**a / x ** (a + 1), (x, b, oo)), log(b / a) + 1 / a + 1)
equal("geometric entropy", -Sum(p * (1 - p) ** k * log(p * (1 - p) ** k), (k, 0, oo)),
      -((1 - p) * log(1 - p) + p * log(p)) / p, p < 1)  # fmt: skip

# Moments of continuous laws
equal("normal MGF", Integral(exp(t * x) * normal(x, mu, s), line), exp(mu * t + s * t**2 / 2),
      wrong=exp(mu * t + s * t**2))  # fmt: skip
equal("normal fourth moment", Integral(x**4 * normal(x, mu, s), line), mu**4 + 6 * mu**2 * s + 3 * s**2,
      wrong=mu**4 + 4 * mu**2 * s + 3 * s**2)  # fmt: skip
equal("normal absolute deviation", Integral(Abs(x - mu) * normal(x, mu, s**2), line), s * sqrt(2 / pi))
equal("normal CDF", Integral(normal(x, mu, s**2), (x, -oo, y)), (1 + erf((y - mu) / (sqrt(2) * s))) / 2,
      wrong=(1 + erf((y - mu) / s)) / 2)  # fmt: skip
equal("mean of a rectified normal", Integral(sp.Max(x, 0) * normal(x, mu, 1), line),
      mu * (1 + erf(mu / sqrt(2))) / 2 + normal(mu, 0, 1))  # fmt: skip
equal("probit against a normal", Integral((1 + erf(a * x / sqrt(2))) / 2 * normal(x, mu, s), line),
      (1 + erf(mu / sqrt(2 * (1 / a**2 + s)))) / 2)  # fmt: skip
equal("normal characteristic function", Integral(cos(t * x) * normal(x, 0, s), line), exp(-s * t**2 / 2))
equal(
    "gamma MGF", Integral(exp(t * x) * gamma_density(x, a, b), ray), (1 - t / b) ** -a, t < b, wrong=(1 - t * b) ** -a
)
equal("gamma x log x", Integral(x * log(x) * gamma_density(x, a, b), ray), a / b * (digamma(a + 1) - log(b)))
equal("gamma CDF", Integral(gamma_density(x, a, b), (x, 0, z)), sp.lowergamma(a, b * z) / gamma(a))
equal("inverse gamma mean", Integral(x * inverse_gamma(x, a, b), ray), b / (a - 1), a > 1, wrong=b / a)
equal("log-normal mean", Integral(normal(log(x), mu, s), ray), exp(mu + s / 2), wrong=exp(mu))
equal("Weibull mean", Integral(x * a / b * (x / b) ** (a - 1) * exp(-((x / b) ** a)), ray), b * gamma(1 + 1 / a))
equal("Student variance", Integral(x**2 * student(x, nu), line), nu / (nu - 2), nu > 2, wrong=nu / (nu - 1))
equal("Laplace variance", Integral((x - mu) ** 2 * laplace(x, mu, b), line), 2 * b**2, wrong=b**2)
equal("logistic variance", Integral(x**2 * exp(-x) / (1 + exp(-x)) ** 2, line), pi**2 / 3)
equal("Gumbel mean", Integral(x * exp(-x - exp(-x)), line), sp.EulerGamma)
equal("Wald mean", Integral(x * sqrt(lam / (2 * pi * x**3)) * exp(-lam * (x - a) ** 2 / (2 * a**2 * x)), ray), a)
equal("F normaliser", Integral(x ** (a / 2 - 1) * (1 + a * x / b) ** (-(a + b) / 2), ray),
      beta(a / 2, b / 2) * (b / a) ** (a / 2))  # fmt: skip
equal("Cauchy CDF", Integral(b / (pi * (b**2 + (x - mu) ** 2)), (x, -oo, y)), half + atan((y - mu) / b) / pi)
equal("von Mises normaliser", Integral(exp(a * cos(x - mu)), (x, 0, 2 * pi)), 2 * pi * sp.besseli(0, a))
equal("uniform variance", Integral((x - (a + b) / 2) ** 2 / (b - a), (x, a, b)), (b - a) ** 2 / 12, a < b,
      wrong=(b - a) ** 2 / 6)  # fmt: skip
equal("Dirichlet normaliser",
      Integral(x ** (a - 1) * y ** (b - 1) * (1 - x - y) ** (c - 1), (y, 0, 1 - x), unit),
      gamma(a) * gamma(b) * gamma(c) / gamma(a + b + c))  # fmt: skip
equal("bivariate normal covariance",
      Integral(x * y * exp(-(x**2 - 2 * t * x * y + y**2) / (2 * (1 - t**2))), line, (y, -oo, oo)),
      2 * pi * t * sqrt(1 - t**2), t > -1, t < 1)  # fmt: skip

# Conjugate evidence
equal("normal evidence", Integral(normal(y, x, s) * normal(x, m, v), line), normal(y, m, s + v),
      wrong=normal(y, m, s * v / (s + v)))  # fmt: skip
equal("Poisson-gamma evidence", Integral(poisson(r, x) * gamma_density(x, a, b), ray),
      gamma(a + r) / (gamma(a) * factorial(r)) * (b / (b + 1)) ** a / (b + 1) ** r)  # fmt: skip
equal("beta-binomial evidence", Integral(binomial_mass(r, n, x) * beta_density(x, a, b), unit),
      binomial(n, r) * beta(a + r, b + n - r) / beta(a, b), r <= n,
      wrong=binomial(n, r) * beta(a + r, b + n) / beta(a, b))  # fmt: skip
equal("exponential-gamma evidence", Integral(Product(x * exp(-x * ps[i]), each) * gamma_density(x, a, b), ray),
      b**a * gamma(a + N) / (gamma(a) * (b + Sum(ps[i], each)) ** (a + N)))  # fmt: skip
equal("unknown precision evidence", Integral(Product(normal(xs[i], mu, 1 / x), each) * gamma_density(x, a, b), ray),
      (2 * pi) ** (-N / 2) * b**a / gamma(a) * gamma(a + N / 2)
      / (b + Sum((xs[i] - mu) ** 2, each) / 2) ** (a + N / 2))  # fmt: skip
equal("normal-gamma predictive",
      Integral(normal(y, x, 1 / z) * normal(x, m, 1 / (lam * z)) * gamma_density(z, a, b), line, (z, 0, oo)),
      sqrt(lam / (2 * pi * (lam + 1))) * b**a * gamma(a + half) / gamma(a)
      / (b + lam * (y - m) ** 2 / (2 * (lam + 1))) ** (a + half))  # fmt: skip
equal(
    "sum of gammas",
    Integral(gamma_density(x, a, b) * gamma_density(z - x, c, b), (x, 0, z)),
    gamma_density(z, a + c, b),
)

# Discrete moments and series
equal("binomial mean", Sum(k * binomial_mass(k, n, p), (k, 0, n)), n * p, p < 1)
equal("binomial variance", Sum((k - n * p) ** 2 * binomial_mass(k, n, p), (k, 0, n)), n * p * (1 - p), p < 1,
      wrong=n * p * (1 + p))  # fmt: skip
equal("binomial MGF", Sum(exp(t * k) * binomial_mass(k, n, p), (k, 0, n)), (1 - p + p * exp(t)) ** n, p < 1)
equal("Poisson third moment", Sum(k**3 * poisson(k, lam), (k, 0, oo)), lam**3 + 3 * lam**2 + lam,
      wrong=lam**3 + 2 * lam**2 + lam)  # fmt: skip
equal("Poisson MGF", Sum(exp(t * k) * poisson(k, lam), (k, 0, oo)), exp(lam * (exp(t) - 1)))
equal("Poisson reciprocal", Sum(poisson(k, lam) / (k + 1), (k, 0, oo)), (1 - exp(-lam)) / lam)
equal("sum of Poissons", Sum(poisson(k, a) * poisson(n - k, b), (k, 0, n)), poisson(n, a + b))
equal("geometric mean", Sum(k * p * (1 - p) ** (k - 1), (k, 1, oo)), 1 / p, p < 1, wrong=(1 - p) / p)
equal("negative binomial mean", Sum(k * binomial(k + n - 1, k) * p**k * (1 - p) ** n, (k, 0, oo)), n * p / (1 - p),
      p < 1)  # fmt: skip
equal("Vandermonde", Sum(binomial(N, k) * binomial(M, r - k), (k, 0, r)), binomial(N + M, r))
equal("hypergeometric mean", Sum(k * binomial(K, k) * binomial(N - K, n - k), (k, 0, n)) / binomial(N, n), n * K / N,
      K <= N, n <= N)  # fmt: skip
equal("beta-binomial mass", Sum(binomial(n, k) * beta(k + a, n - k + b), (k, 0, n)), beta(a, b))
equal("logarithmic series", Sum(p**k / k, (k, 1, oo)), -log(1 - p), p < 1, wrong=log(1 + p))
equal("discrete uniform variance", Sum((k - (n + 1) / 2) ** 2, (k, 1, n)) / n, (n**2 - 1) / 12, wrong=n**2 / 12)
equal("finite geometric sum", Sum(q**k, (k, 0, n - 1)), (1 - q**n) / (1 - q), q < 1, wrong=(1 - q ** (n + 1)) / (1 - q))
equal("expected number of tables", Sum(a / (a + k - 1), (k, 1, n)), a * (digamma(a + n) - digamma(a)))
equal("Basel", Sum(1 / k**2, (k, 1, oo)), pi**2 / 6)
equal("rising factorial", Product(a + k, (k, 0, n - 1)), gamma(a + n) / gamma(a), wrong=gamma(a + n + 1) / gamma(a))
equal("telescoping", Sum(1 / (k * (k + 1)), (k, 1, n)), n / (n + 1))
equal("sample covariance", Sum((xs[i] - Sum(xs[j], (j, 1, N)) / N) * ys[i], each),
      Sum(xs[i] * ys[i], each) - Sum(xs[i], each) * Sum(ys[i], each) / N)  # fmt: skip
equal("pairwise differences", Sum((xs[i] - xs[j]) ** 2, each, (j, 1, N)),
      2 * N * Sum(xs[i] ** 2, each) - 2 * Sum(xs[i], each) ** 2)  # fmt: skip

# Inverses, blocks, Kronecker products and determinants
schur = D - V * Inv(A) * U
blocks = Blocks([[A, U], [V, D]])
equal("Sherman-Morrison", Inv(A + u * w.T), Inv(A) - Inv(A) * u * w.T * Inv(A) / (1 + Trace(w.T * Inv(A) * u)),
      wrong=Inv(A) - Inv(A) * w * u.T * Inv(A) / (1 + Trace(w.T * Inv(A) * u)))  # fmt: skip
equal("push-through", Inv(Identity(N) + U * V) * U, U * Inv(Identity(M) + V * U))
equal("Searle", Inv(Inv(A) + Inv(B)), A * Inv(A + B) * B, wrong=A * B * Inv(A + B))
equal("gain in two forms", Inv(Inv(P) + V.T * Inv(R) * V) * V.T * Inv(R), P * V.T * Inv(V * P * V.T + R),
      Q.positive_definite(P), Q.positive_definite(R))  # fmt: skip
equal("block inverse", Inv(blocks),
      Blocks([[Inv(A) + Inv(A) * U * Inv(schur) * V * Inv(A), -Inv(A) * U * Inv(schur)],
              [-Inv(schur) * V * Inv(A), Inv(schur)]]))  # fmt: skip
equal("block determinant", Det(blocks), Det(A) * Det(schur), wrong=Det(A) * Det(D + V * Inv(A) * U))
equal("triangular blocks", Det(Blocks([[A, U], [ZeroMatrix(M, N), D]])), Det(A) * Det(D))
equal("Sylvester", Det(Identity(N) + U * V), Det(Identity(M) + V * U))
equal("rank-one determinant", Det(A + u * w.T), Det(A) * (1 + Trace(w.T * Inv(A) * u)))
equal("scaled determinant", Det(c * A), c**N * Det(A), wrong=c * Det(A))
equal("mixed product", Kron(A, D) * Kron(B, R), Kron(A * B, D * R), wrong=Kron(B * A, D * R))
equal("Kronecker inverse", Inv(Kron(A, D)), Kron(Inv(A), Inv(D)))
equal("Kronecker trace", Trace(Kron(A, D)), Trace(A) * Trace(D))
equal("Kronecker determinant", Det(Kron(A, D)), Det(A) ** M * Det(D) ** N, wrong=Det(A) ** N * Det(D) ** M)
equal("cyclic trace", Trace(A * B * C), Trace(C * A * B), wrong=Trace(B * A * C))
equal("Hadamard sum", Trace(U.T * W), Sum(U[i, j] * W[i, j], (i, 0, N - 1), (j, 0, M - 1)))
equal("orthogonal norm", Trace((A * u).T * A * u), Trace(u.T * u), Q.orthogonal(A))

# Derivatives
equal("gradient of a quadratic form", differentiate(Trace(u.T * A * u), u), (A + A.T) * u, wrong=2 * A * u)
equal("gradient of a trace", differentiate(Trace(A * X * B), X), A.T * B.T, wrong=B * A)
equal("gradient of a quadratic trace", differentiate(Trace(X.T * B * X * C), X), B * X * C + B.T * X * C.T)
equal("gradient through an inverse", differentiate(Trace(u.T * Inv(X) * w), X), -Inv(X).T * u * w.T * Inv(X).T,
      wrong=-Inv(X) * u * w.T * Inv(X))  # fmt: skip
equal("gradient of a determinant", differentiate(Det(X), X), Det(X) * Inv(X).T)
equal("gradient of a Gram determinant", differentiate(log(Det(U.T * U)), U), 2 * U * Inv(U.T * U), M <= N)
equal("gradient of a cube", differentiate(Trace(X**3), X), 3 * (X**2).T, wrong=3 * X**2)
equal(
    "gradient of a distance",
    differentiate(sqrt(Trace((u - w).T * (u - w))), u),
    (u - w) / sqrt(Trace((u - w).T * (u - w))),
)
equal("Rayleigh quotient", differentiate(Trace(u.T * A * u) / Trace(u.T * u), u),
      2 * (A * u - Trace(u.T * A * u) / Trace(u.T * u) * u) / Trace(u.T * u), Q.symmetric(A))  # fmt: skip
equal("derivative of an inverse", differentiate(Inv(A + t * B), t), -Inv(A + t * B) * B * Inv(A + t * B))
equal("Jacobi's formula", differentiate(log(Det(A + t * B)), t), Trace(Inv(A + t * B) * B))
equal(
    "gradient of a logistic loss",
    differentiate(log(1 + exp(-y * Trace(w.T * h))), w),
    -y * sigmoid(-y * Trace(w.T * h)) * h,
)
equal("sigmoid", differentiate(sigmoid(x), x), sigmoid(x) * (1 - sigmoid(x)))
equal("tanh as a sigmoid", tanh(x), 2 * sigmoid(2 * x) - 1, wrong=2 * sigmoid(x) - 1)
equal("Fisher information of a normal variance",
      -Integral(differentiate(log(normal(x, mu, s)), s, s) * normal(x, mu, s), line), 1 / (2 * s**2))  # fmt: skip
equal("duplication formula", gamma(a) * gamma(a + half), 2 ** (1 - 2 * a) * sqrt(pi) * gamma(2 * a))

# Limits
equal("compound interest", Limit((1 + x / n) ** n, n, oo), exp(x), wrong=exp(-x))
equal("Poisson limit", Limit(binomial_mass(r, n, lam / n), n, oo), poisson(r, lam))
equal("Box-Cox", Limit((z**t - 1) / t, t, 0, "+-"), log(z))
equal("x log x", Limit(x * log(x), x, 0, "+"), 0, wrong=-1)
equal("Stirling", Limit(factorial(n) / (sqrt(2 * pi * n) * (n / sp.E) ** n), n, oo), 1)
equal("power mean", Limit(((a**t + b**t) / 2) ** (1 / t), t, 0), sqrt(a * b), wrong=(a + b) / 2)
equal("Renyi entropy", Limit(log(p**t + (1 - p) ** t) / (1 - t), t, 1), -p * log(p) - (1 - p) * log(1 - p), p < 1)
equal("softplus", Limit(log(1 + exp(b * z)) / b, b, oo), z)
equal("flat prior", Limit((m / v + N * y / s) / (1 / v + N / s), v, oo), y, wrong=m)
equal("Mills ratio", Limit(x * (1 - erf(x / sqrt(2))) / 2 / normal(x, 0, 1), x, oo), 1)
equal("sinc", Limit(sin(a * x) / x, x, 0, "+-"), a)
equal("digamma grows as a logarithm", Limit(digamma(z) - log(z), z, oo), 0)

# Inequalities
at_most("log below its tangent", log(z), z - 1, wrong=(z - 1) / 2)
at_most("exp above its tangent", 1 + x, exp(x))
below("exp strictly above its tangent", 1 + x, exp(x), holds=False)
at_most("arithmetic and geometric means", sqrt(a * b), (a + b) / 2, wrong=2 * a * b / (a + b))
at_most("Bernoulli KL", 0, p * log(p / q) + (1 - p) * log((1 - p) / (1 - q)), p < 1, q < 1)
at_most("Pinsker", 2 * (p - q) ** 2, p * log(p / q) + (1 - p) * log((1 - p) / (1 - q)), p < 1, q < 1)
at_most("binary entropy", -p * log(p) - (1 - p) * log(1 - p), log(2), p < 1, wrong=half)
at_most("Gibbs", 0, Sum(ps[i] * log(ps[i] / qs[i]), each), sp.Eq(Sum(ps[i], each), 1), sp.Eq(Sum(qs[i], each), 1))
at_most("Jensen for a mean", Sum(log(ps[i]), each) / N, log(Sum(ps[i], each) / N))
at_most("log-sum-exp", sp.Max(x, y), log(exp(x) + exp(y)), wrong=(x + y) / 2 + log(2))
at_most("Hoeffding's lemma", sp.cosh(x), exp(x**2 / 2), wrong=exp(x**2 / 3))
at_most("slope of the sigmoid", sigmoid(x) * (1 - sigmoid(x)), sp.Rational(1, 4))
at_most("Gram matrix", 0, Trace(u.T * U * U.T * u))
at_most("Cauchy-Schwarz", Trace(u.T * w) ** 2, Trace(u.T * u) * Trace(w.T * w))
at_most("log det below the trace", log(Det(P)), Trace(P) - N, Q.positive_definite(P))


@cache
def get_verdict(name):
    claim, given, _ = CLAIMS[name]
    return verify(claim, given=given).verdict


@pytest.mark.slow
@pytest.mark.parametrize("name", CLAIMS)
def test_no_verdict_is_wrong(name):
    assert get_verdict(name) == Verdict.UNDECIDED or get_verdict(name).holds == CLAIMS[name][2]


def test_nearly_all_are_decided():
    undecided = [name for name in CLAIMS if get_verdict(name) == Verdict.UNDECIDED]
    assert len(undecided) <= 0.04 * len(CLAIMS), undecided


def test_most_true_claims_are_proved():
    true = [name for name, (_, _, holds) in CLAIMS.items() if holds]
    unproved = [name for name in true if get_verdict(name) != Verdict.PROVED]
    assert len(unproved) <= 0.15 * len(true), unproved
