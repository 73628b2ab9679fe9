"""Claims of the sort that textbooks print, in plain SymPy, each with its true answer (model-labelled)."""

from dataclasses import dataclass
from typing import Any

from sympy import (
    Abs,
    BlockMatrix,
    Derivative,
    Determinant,
    Eq,
    EulerGamma,
    Ge,
    Identity,
    IndexedBase,
    Integral,
    KroneckerDelta,
    KroneckerProduct,
    Le,
    Limit,
    Matrix,
    MatrixSymbol,
    Max,
    Product,
    Q,
    Rational,
    Sum,
    Trace,
    ZeroMatrix,
    atan,
    beta,
    binomial,
    cos,
    cosh,
    digamma,
    erf,
    exp,
    factorial,
    gamma,
    log,
    oo,
    pi,
    polygamma,
    sin,
    sqrt,
    symbols,
    tanh,
)  # fmt: skip


@dataclass(frozen=True)
class Case:
    name: str
    claim: Any
    is_true: bool
    given: tuple[Any, ...] = ()


CASES: list[Case] = []


def add_equation(name: str, left: Any, right: Any, wrong_right: Any = None, *given: Any) -> None:
    """Add the true claim `left` = `right` and, with `wrong_right`, a false one."""
    CASES.append(Case(name, Eq(left, right, evaluate=False), True, given))
    if wrong_right is not None:
        CASES.append(Case(f"{name}, with an error", Eq(left, wrong_right, evaluate=False), False, given))


def derivative(body: Any, *variables: Any) -> Any:
    return Derivative(body, *variables, evaluate=False)


x, y, m, m2 = symbols("x y m m2", real=True)
a, b, c, s, s2, t, p, q = symbols("a b c s s2 t p q", positive=True)
N, D, M, n, i, j = symbols("N D M n i j", integer=True, positive=True)
k = symbols("k", integer=True, nonnegative=True)
xs, ys, ws = IndexedBase("xs", real=True), IndexedBase("ys", real=True), IndexedBase("ws", positive=True)
A, B, S = (MatrixSymbol(name, D, D) for name in "ABS")
X, R, G = MatrixSymbol("X", N, D), MatrixSymbol("R", N, N), MatrixSymbol("G", M, M)
u, v, z = MatrixSymbol("u", D, 1), MatrixSymbol("v", D, 1), MatrixSymbol("z", N, 1)
line, half_line, unit, data = (x, -oo, oo), (t, 0, oo), (t, 0, 1), (n, 1, N)
logistic = 1 / (1 + exp(-x))


def normal_density(point: Any, mean: Any, deviation: Any) -> Any:
    return exp(-((point - mean) ** 2) / (2 * deviation**2)) / (deviation * sqrt(2 * pi))


def gamma_density(shape: Any, rate: Any) -> Any:
    return rate**shape * t ** (shape - 1) * exp(-rate * t) / gamma(shape)


def poisson_mass(rate: Any) -> Any:
    return exp(-rate) * rate**k / factorial(k)


beta_density = t ** (a - 1) * (1 - t) ** (b - 1) / beta(a, b)
binomial_mass = binomial(N, k) * p**k * (1 - p) ** (N - k)
mean = Sum(xs[i], (i, 1, N)) / N

add_equation("tanh by the logistic", tanh(x / 2), 2 * logistic - 1, 2 * logistic + 1)
add_equation("softplus reflected", log(1 + exp(x)) - log(1 + exp(-x)), x)
add_equation("logit of the logistic", log(logistic / (1 - logistic)), x, -x)
add_equation(
    "second derivative of the logistic", derivative(logistic, x, x), logistic * (1 - logistic) * (1 - 2 * logistic)
)
add_equation("swish", derivative(x * logistic, x), logistic + x * logistic * (1 - logistic), logistic + x * logistic)
add_equation("log cosh", derivative(log(cosh(x)), x), tanh(x))
add_equation(
    "GELU", derivative(x * (1 + erf(x / sqrt(2))) / 2, x), (1 + erf(x / sqrt(2))) / 2 + x * normal_density(x, 0, 1)
)
add_equation(
    "score of the scale",
    derivative(log(normal_density(x, m, s)), s),
    -1 / s + (x - m) ** 2 / s**3,
    -1 / s + (x - m) ** 2 / s**2,
)
add_equation(
    "product of Gaussians",
    normal_density(x, m, s) * normal_density(x, m2, s2),
    normal_density(m, m2, sqrt(s**2 + s2**2))
    * normal_density(x, (m * s2**2 + m2 * s**2) / (s**2 + s2**2), s * s2 / sqrt(s**2 + s2**2)),
)
add_equation("beta recursion", beta(a + 1, b) + beta(a, b + 1), beta(a, b), beta(a + 1, b + 1))
add_equation("Pascal", binomial(N + 1, k + 1), binomial(N, k) + binomial(N, k + 1), None, k < N)
add_equation("shrinkage", (a * x + b * y) / (a + b), x + b / (a + b) * (y - x), x + a / (a + b) * (y - x))
add_equation("score of the shape", derivative(log(gamma_density(a, b)), a), log(b) + log(t) - digamma(a))
add_equation("hinge by abs", Max(0, 1 - x), (1 - x + Abs(1 - x)) / 2)

add_equation("fourth moment", Integral((x - m) ** 4 * normal_density(x, m, s), line), 3 * s**4, 3 * s**2)
add_equation(
    "Gaussian MGF",
    Integral(exp(y * x) * normal_density(x, m, s), line),
    exp(m * y + s**2 * y**2 / 2),
    exp(m * y + s**2 * y**2),
)
add_equation(
    "Gaussian KL",
    Integral(normal_density(x, m, s) * log(normal_density(x, m, s) / normal_density(x, m2, s2)), line),
    log(s2 / s) + (s**2 + (m - m2) ** 2) / (2 * s2**2) - Rational(1, 2),
    log(s / s2) + (s**2 + (m - m2) ** 2) / (2 * s2**2) - Rational(1, 2),
)
add_equation(
    "convolution",
    Integral(normal_density(y, x, s) * normal_density(x, m, s2), line),
    normal_density(y, m, sqrt(s**2 + s2**2)),
)
add_equation(
    "mean absolute value", Integral(Abs(x) * normal_density(x, 0, s), line), s * sqrt(2 / pi), s / sqrt(2 * pi)
)
add_equation("gamma second moment", Integral(t**2 * gamma_density(a, b), half_line), a * (a + 1) / b**2, a**2 / b**2)
add_equation("gamma Laplace transform", Integral(exp(-c * t) * gamma_density(a, b), half_line), (b / (b + c)) ** a)
add_equation(
    "gamma entropy",
    -Integral(gamma_density(a, b) * log(gamma_density(a, b)), half_line),
    a - log(b) + log(gamma(a)) + (1 - a) * digamma(a),
)
add_equation(
    "exponential KL",
    Integral(a * exp(-a * t) * log(a * exp(-a * t) / (b * exp(-b * t))), half_line),
    log(a / b) + b / a - 1,
    log(a / b) + a / b - 1,
)
add_equation(
    "Poisson-gamma evidence",
    Integral(poisson_mass(t) * gamma_density(a, b), half_line),
    gamma(a + k) / (factorial(k) * gamma(a)) * b**a / (b + 1) ** (a + k),
)
add_equation("beta mean", Integral(t * beta_density, unit), a / (a + b), b / (a + b))
add_equation("beta expected log", Integral(log(t) * beta_density, unit), digamma(a) - digamma(a + b))
add_equation("Rayleigh mean", Integral(t**2 / s**2 * exp(-(t**2) / (2 * s**2)), half_line), s * sqrt(pi / 2))
add_equation("Weibull mean", Integral(a * (t / b) ** a * exp(-((t / b) ** a)), half_line), b * gamma(1 + 1 / a))
add_equation("Laplace variance", Integral((x - m) ** 2 * exp(-Abs(x - m) / b) / (2 * b), line), 2 * b**2, b**2)
add_equation("Cauchy cdf", Integral(1 / (pi * (1 + x**2)), (x, -oo, y)), atan(y) / pi + Rational(1, 2))
add_equation("uniform variance", Integral((x - a / 2) ** 2 / a, (x, 0, a)), a**2 / 12, a**2 / 6)
add_equation("Gumbel mean", Integral(x * exp(-x - exp(-x)), line), EulerGamma)
add_equation("log-normal mean", Integral(normal_density(log(t), m, s), half_line), exp(m + s**2 / 2))
add_equation("Gaussian cosine", Integral(cos(y * x) * normal_density(x, 0, 1), line), exp(-(y**2) / 2))

add_equation("Poisson second moment", Sum(k**2 * poisson_mass(a), (k, 0, oo)), a + a**2, a**2)
add_equation("Poisson MGF", Sum(exp(x * k) * poisson_mass(a), (k, 0, oo)), exp(a * (exp(x) - 1)))
add_equation("binomial mean", Sum(k * binomial_mass, (k, 0, N)), N * p, N * (1 - p), p < 1)
add_equation("binomial variance", Sum((k - N * p) ** 2 * binomial_mass, (k, 0, N)), N * p * (1 - p), None, p < 1)
add_equation("geometric mean", Sum(n * p * (1 - p) ** (n - 1), (n, 1, oo)), 1 / p, (1 - p) / p, p < 1)
add_equation("discounted return", Sum(p**k, (k, 0, N - 1)), (1 - p**N) / (1 - p), (1 - p ** (N - 1)) / (1 - p), p < 1)
add_equation("sum of squares", Sum(n**2, data), N * (N + 1) * (2 * N + 1) / 6)
add_equation("trigamma", Sum(1 / (a + k) ** 2, (k, 0, oo)), polygamma(1, a))
add_equation(
    "scatter", Sum((xs[n] - mean) ** 2, data), Sum(xs[n] ** 2, data) - N * mean**2, Sum(xs[n] ** 2, data) - mean**2
)
add_equation("centred sum", Sum((xs[n] - mean) * ys[n], data), Sum(xs[n] * ys[n], data) - mean * Sum(ys[n], data))
add_equation(
    "weighted least squares",
    derivative(Sum(ws[n] * (ys[n] - m * xs[n]) ** 2, data), m),
    -2 * Sum(ws[n] * xs[n] * (ys[n] - m * xs[n]), data),
    -2 * Sum(ws[n] * (ys[n] - m * xs[n]), data),
)
add_equation("exponential likelihood", log(Product(a * exp(-a * ws[n]), data)), N * log(a) - a * Sum(ws[n], data))
partition = Sum(exp(xs[n]), data)
add_equation("log-sum-exp", derivative(log(partition), xs[j]), exp(xs[j]) / partition, None, j <= N)
add_equation(
    "softmax Jacobian",
    derivative(exp(xs[i]) / partition, xs[j]),
    exp(xs[i]) / partition * (KroneckerDelta(i, j) - exp(xs[j]) / partition),
    None,
    i <= N,
    j <= N,
)

add_equation("transposed product", (A * B * u).T, u.T * B.T * A.T, u.T * A.T * B.T)
add_equation("cyclic trace", Trace(A * B * S), Trace(S * A * B), Trace(B * A * S))
add_equation("difference of inverses", A.I - B.I, A.I * (B - A) * B.I, A.I * (A - B) * B.I)
add_equation("push-through", (X.T * X + a * Identity(D)).I * X.T, X.T * (X * X.T + a * Identity(N)).I)
add_equation("Sherman-Morrison", (A + u * v.T).I, A.I - A.I * u * v.T * A.I / (1 + Trace(v.T * A.I * u)))
add_equation(
    "Kalman gain",
    (S.I + X.T * R.I * X).I * X.T * R.I,
    S * X.T * (X * S * X.T + R).I,
    None,
    Q.positive_definite(S),
    Q.positive_definite(R),
)
add_equation("scaled determinant", Determinant(a * A), a**D * Determinant(A), a * Determinant(A))
add_equation("rank-one determinant", Determinant(Identity(D) + u * v.T), 1 + Trace(v.T * u))
add_equation(
    "block determinant", Determinant(BlockMatrix([[R, X], [ZeroMatrix(D, N), A]])), Determinant(R) * Determinant(A)
)
add_equation("Kronecker trace", Trace(KroneckerProduct(A, G)), Trace(A) * Trace(G))
add_equation(
    "2 by 2 inverse", Matrix([[1, x], [x, 1]]) * Matrix([[1, -x], [-x, 1]]) / (1 - x**2), Matrix([[1, 0], [0, 1]])
)
add_equation("quadratic form", derivative(Trace(u.T * A * u), u), (A + A.T) * u, 2 * A * u)
add_equation("trace of a product", derivative(Trace(A * B), A), B.T, B)
add_equation("trace of an inverse", derivative(Trace(A.I * B), A), -(A.I * B * A.I).T)
add_equation("determinant's gradient", derivative(Determinant(A), A), Determinant(A) * A.I.T, Determinant(A) * A.I)
add_equation("least squares", derivative(Trace((z - X * u).T * R * (z - X * u)), u), -X.T * (R + R.T) * (z - X * u))

add_equation("compound interest", Limit((1 + x / t) ** t, t, oo), exp(x), exp(-x))
add_equation("Box-Cox", Limit((a**x - 1) / x, x, 0), log(a))
add_equation("t log t", Limit(t * log(t), t, 0), 0, 1)
add_equation("sinc", Limit(sin(a * x) / x, x, 0), a)
add_equation("vague prior", Limit((m / t + N * x / s**2) / (1 / t + N / s**2), t, oo), x, m)

bernoulli_kl = p * log(p / q) + (1 - p) * log((1 - p) / (1 - q))
CASES += [
    Case("log below its tangent", Le(log(a), a - 1, evaluate=False), True),
    Case("log above its tangent", Ge(log(a), a - 1, evaluate=False), False),
    Case("AM-GM", Ge((a + b) / 2, sqrt(a * b), evaluate=False), True),
    Case("Bernoulli KL", Ge(bernoulli_kl, 0, evaluate=False), True, (p < 1, q < 1)),
    Case("softplus above the hinge", Ge(log(1 + exp(x)), Max(x, 0), evaluate=False), True),
    Case("square of the mean", Le(mean**2, Sum(xs[n] ** 2, data) / N, evaluate=False), True),
    Case("mean of the squares", Ge(mean**2, Sum(xs[n] ** 2, data) / N, evaluate=False), False),
]
