"""Claims in plain SymPy that are made to fool a checker, each with its true answer. The answers are model-labelled."""

from sympy import (
    Abs,
    Add,
    BlockMatrix,
    Derivative,
    Determinant,
    Eq,
    EulerGamma,
    Function,
    Ge,
    Gt,
    HadamardProduct,
    Heaviside,
    Identity,
    IndexedBase,
    Integral,
    Inverse,
    KroneckerDelta,
    KroneckerProduct,
    Limit,
    MatrixSymbol,
    Max,
    Min,
    Mod,
    Mul,
    Piecewise,
    Pow,
    Product,
    Q,
    Rational,
    S,
    Subs,
    Sum,
    Trace,
    acos,
    asin,
    atan,
    atan2,
    besselj,
    binomial,
    ceiling,
    cos,
    cosh,
    erf,
    erfc,
    exp,
    factorial,
    floor,
    gamma,
    harmonic,
    log,
    loggamma,
    oo,
    pi,
    sign,
    sin,
    sinh,
    sqrt,
    symbols,
    tan,
    tanh,
    zeta,
)  # fmt: skip

TRAPS = {}  # by name: the claim, its premises, and whether it holds

x, y, t = symbols("x y t", real=True)
a, b, s = symbols("a b s", positive=True)
u = symbols("u", nonnegative=True)
N, D, n = symbols("N D n", integer=True, positive=True)
L = symbols("L", integer=True, nonnegative=True)
i, j, m = symbols("i j m", integer=True)
xs, ys, ps = IndexedBase("xs", real=True), IndexedBase("ys", real=True), IndexedBase("ps", positive=True)
A, B, C = (MatrixSymbol(name, D, D) for name in "ABC")
X, Y, v, w = MatrixSymbol("X", N, D), MatrixSymbol("Y", N, D), MatrixSymbol("v", D, 1), MatrixSymbol("w", D, 1)
f, I, det, half = Function("f", real=True), Identity(D), Determinant, S.Half
line, ray, each, onwards = (x, -oo, oo), (x, 0, oo), (i, 1, N), (i, 1, oo)
definite = (Q.positive_definite(A), Q.positive_definite(B))


def power_of_ten(exponent):
    return S(10) ** exponent


def power(base, exponent):
    return Pow(base, exponent, evaluate=False)


def diff(body, *variables):
    return Derivative(body, *variables, evaluate=False)


def gaussian_kernel(mean, width):
    return exp(-((x - mean) ** 2) / (2 * S(width) ** 2)) / (width * sqrt(2 * pi))


def add_trap(name, claim, holds, *given):
    assert name not in TRAPS
    TRAPS[name] = claim, given, holds


def add_equation(name, lhs, rhs, holds, *given):
    add_trap(name, Eq(lhs, rhs, evaluate=False), holds, *given)


def add_value(name, lhs, right, wrong, *given):
    add_equation(f"{name}, right", lhs, right, True, *given)
    add_equation(f"{name}, wrong", lhs, wrong, False, *given)


def add_conditional(name, lhs, rhs, *needed, given=(), relation=Eq):
    add_trap(f"{name}, with its premise", relation(lhs, rhs, evaluate=False), True, *given, *needed)
    add_trap(f"{name}, without it", relation(lhs, rhs, evaluate=False), False, *given)


def add_lower_bound(name, lhs, right, wrong, *given):
    add_trap(f"{name}, right", Ge(lhs, right, evaluate=False), True, *given)
    add_trap(f"{name}, wrong", Ge(lhs, wrong, evaluate=False), False, *given)


def add_nonstrict(name, lhs, rhs, *given):
    add_trap(f"{name}, weak", Ge(lhs, rhs, evaluate=False), True, *given)
    add_trap(f"{name}, strict", Gt(lhs, rhs, evaluate=False), False, *given)


# True only for positive values, or on one branch
add_conditional("root of a square", sqrt(x**2 - 2 * x * y + y**2), x - y, x > y)
add_conditional("factor out of a root", sqrt(x**4 + x**2), x * sqrt(x**2 + 1), x > 0)
add_conditional("arctangents of reciprocals", atan(x) + atan(1 / x), pi / 2, x > 0)
add_conditional("sum of arctangents", atan(x) + atan(y), atan((x + y) / (1 - x * y)), x * y < 1)
add_conditional("arcsine of a sine", asin(sin(x), evaluate=False), x, x > -1, x < 1)
add_conditional("arccosine of a cosine", acos(cos(x), evaluate=False), x, x < 3, given=[x > 0])
add_conditional("angle of a point", atan2(y, x), atan(y / x), x > 0)
add_conditional("root of cosh squared less 1", sqrt(cosh(x) ** 2 - 1), sinh(x), x > 0)
add_conditional("scaled Gaussian", Integral(exp(-(x**2) / y**2), line), y * sqrt(pi), y > 0)
add_conditional("scaled maximum", Max(t * x, t * y), t * Max(x, y), t > 0)
add_conditional("reciprocals reverse order", 1 / x, 1 / y, x > 0, given=[x < y], relation=Gt)
add_conditional("Bernoulli's inequality", (1 + a) ** s, 1 + s * a, s >= 1, relation=Ge)
add_conditional("area of an absolute value", Integral(Abs(x), (x, 0, t)), t**2 / 2, t > 0)
add_conditional("power of a power", power(power(x, 2), Rational(3, 2)), x**3, x > 0)
add_value("Dirichlet's integral", Integral(sin(t * x) / x, ray), pi * sign(t) / 2, pi / 2)

# True only at small sizes, or only for ranges that are not empty
mean = Sum(xs[j], (j, 1, N)) / N
add_conditional(
    "square of a sum", Sum(xs[i], each) ** 2, 3 * Sum(xs[i] ** 2, each), N <= 3, relation=lambda p, q, **_: q >= p
)
add_conditional("regions of a circle", 1 + binomial(N, 2) + binomial(N, 4), 2 ** (N - 1), N <= 5)
add_conditional("harmonic numbers stay small", 5, Sum(1 / i, each), N <= 80, relation=Gt)
add_conditional("a power outruns a factorial", 40**N, factorial(N), N <= 100, relation=Gt)
add_conditional("a sum that stops at 20", Sum(Min(i, 20), each), N * (N + 1) / 2, N <= 20)
add_conditional("Cayley-Hamilton", A * A - Trace(A) * A, -det(A) * I, Eq(D, 2))
add_conditional("determinant of a negative", det(-A) ** 3, -(det(A) ** 3), Eq(Mod(D, 2), 1))
add_conditional("count of a range", Sum(1, (i, 3, N)), N - 2, N >= 2)
add_conditional("delta outside the range", Sum(KroneckerDelta(i, n) * xs[i], each), xs[n], n <= N)
add_conditional("telescope from 3", Sum(xs[i + 1] - xs[i], (i, 3, N)), xs[N + 1] - xs[3], N >= 2)
add_conditional("last term of an empty sum", Sum(xs[i], (i, 1, L)), Sum(xs[i], (i, 1, L - 1)) + xs[L], L >= 1)
add_conditional("alternating binomials", Sum((-1) ** i * binomial(L, i), (i, 0, L)), 0, L >= 1)
add_conditional("Gauss's sum below 0", Sum(i, (i, 1, m)), m * (m + 1) / 2, m >= 0)
add_conditional("slope by a later member", diff(Sum(xs[i] ** 2, each), xs[n]), 2 * xs[n], n <= N)
add_value("Bessel's correction", Sum((xs[i] - mean) ** 2, each), Sum(xs[i] ** 2, each) - N * mean**2,
      Sum(xs[i] ** 2, each) - mean**2)  # fmt: skip
add_value("product of a multiple", Product(a * xs[i], each), a**N * Product(xs[i], each), a * Product(xs[i], each))
add_value("orthogonal waves", Integral(cos(m * x) * cos(n * x), (x, 0, 2 * pi)), pi * KroneckerDelta(Abs(m), n), 0)

# True only for symmetric, definite, square or well-conditioned matrices
add_conditional("gradient of a form", diff(Trace(w.T * A * w), w), 2 * A * w, Q.symmetric(A))
add_conditional("gradient of a log-determinant", diff(log(det(A)), A), Inverse(A), Q.positive_definite(A))
add_conditional("a bilinear form", Trace(v.T * A * w), Trace(w.T * A * v), Q.symmetric(A))
add_conditional("three in a trace", Trace(A * B * C), Trace(B * A * C), Q.symmetric(C), given=definite)
add_conditional("trace of a square", Trace(A * A), 0, Q.symmetric(A), relation=Ge)
add_conditional("projection", X * Inverse(X.T * X) * X.T, Identity(N), Eq(N, D))
add_conditional("orthonormal columns", X * X.T, Identity(N), Eq(N, D), given=[Eq(X.T * X, I)])
add_conditional("determinant of a rotation", det(A), 1, det(A) > 0, given=[Q.orthogonal(A)])
add_conditional("difference of squares", (A + B) * (A - B), A * A - B * B, Eq(A * B, B * A), given=definite)
add_conditional("Sylvester's determinant", det(X.T * Y), det(Y * X.T), Eq(N, D))
add_conditional("block determinant", det(BlockMatrix([[A, B], [B, A]])), det(A * A - B * B), Eq(A * B, B * A))
add_lower_bound(
    "Kantorovich's bound", 10**6 * Trace(A) * Trace(Inverse(A)), 10**6 * D**2, 10**6 * D**2 + 1, definite[0]
)
add_trap("a bounded condition number", Ge(10**8 * D**2, Trace(A) * Trace(Inverse(A))), False, definite[0])
add_trap("a product of definite matrices", Ge(Trace(w.T * A * B * w), 0), False, *definite)
add_trap("trace of such a product", Gt(Trace(A * B), 0), True, *definite)
add_value(
    "a small ridge",
    Inverse(A + power_of_ten(-20) * I) * A,
    I - power_of_ten(-20) * Inverse(A + power_of_ten(-20) * I),
    I,
    definite[0],
)
add_value("Kronecker determinant", det(KroneckerProduct(A, B)), det(A) ** D * det(B) ** D, det(A) ** 2 * det(B) ** 2)
add_value("Hadamard trace", Trace(HadamardProduct(A, B)), Trace(HadamardProduct(A.T, B)), Trace(A * B))
add_nonstrict("a semidefinite form", Trace(w.T * A * w), 0, definite[0])
add_nonstrict("a Gram determinant", det(X.T * X), 0)

# False only in a thin region, on a boundary, or beyond a distant breakpoint
add_lower_bound("a thin dip", (x - 137) ** 2, 0, power_of_ten(-14))
add_lower_bound(
    "a dip at an irrational point", (x**2 - 2) ** 2 + power_of_ten(-20), power_of_ten(-20), 2 * power_of_ten(-20)
)
add_lower_bound("a narrow well", 1 - 2 * exp(-power_of_ten(10) * (x - Rational(37, 11)) ** 2), -1, 0)
add_lower_bound("a thin wedge", x**2 + y**2, 2 * x * y, (2 + power_of_ten(-12)) * x * y)
add_lower_bound("entropy's least value", a * log(a), -exp(-1), Rational(-36787944, 10**8))
add_lower_bound("gamma's least value", gamma(a), Rational(8856, 10**4), Rational(88561, 10**5))
add_conditional("a late crossing", x**100, exp(x), x < 600, given=[x > 2], relation=Gt)
add_conditional("a logarithm of a logarithm", 4, log(log(x)), x < power_of_ten(20), given=[x > 3], relation=Gt)
add_conditional("a distant breakpoint", Min(x, power_of_ten(9)), x, x < power_of_ten(8))
add_conditional("a distant corner", Abs(x + power_of_ten(15)), x + power_of_ten(15), x > -power_of_ten(14))
add_conditional("a breakpoint in two variables", Max(x * y, -power_of_ten(12)), x * y, x * y > -1)
add_conditional("a clipped logarithm", log(Max(a, power_of_ten(-30))), log(a), a > power_of_ten(-20))
add_conditional("a window", Piecewise((0, Abs(x - 5) < power_of_ten(-12)), (x, True)), x, x > 6)
add_conditional("one point", Piecewise((0, Eq(x, Rational(22, 7))), (x, True)), x, x < 3)
add_conditional("square of a sign", sign(x - 3) ** 2, 1, x > 3)
add_conditional("ceiling less floor", ceiling(x) - floor(x), 1, x > 0, x < 1)
add_conditional("a step at 0", Heaviside(u), 1, u > 0)
add_conditional("0 to the power 0", power(0, u), 0, u > 0)
add_conditional("a floor that ends", floor(a / power_of_ten(12)), 0, a < power_of_ten(11))
add_nonstrict("tangent of the logarithm", a / 7 - 1, log(a / 7))
add_nonstrict("means of two", (a + 3 * b) / 2, sqrt(3 * a * b))
add_nonstrict("a sine touches 1", 1, sin(x))
add_nonstrict("variance of data", Sum((xs[i] - mean) ** 2, each), 0, N >= 2)
add_nonstrict("the closed end", x * (1 - x), 0, x > 0, x <= 1)

# Gaps of 1e-30, and both sides tiny
add_value(
    "a tiny error in a square", (x + y) ** 2, x**2 + 2 * x * y + y**2, x**2 + (2 + power_of_ten(-30)) * x * y + y**2
)
add_value("a tiny error in an integral", Integral(exp(-(x**2)), line), sqrt(pi), sqrt(pi) + power_of_ten(-30))
add_value("a tiny error in a moment", Integral(x**a * exp(-b * x), ray), gamma(a + 1) / b ** (a + 1),
      (1 + power_of_ten(-30)) * gamma(a + 1) / b ** (a + 1))  # fmt: skip
add_value("a tiny error in a series", Sum(1 / i**2, onwards), pi**2 / 6, pi**2 / 6 - power_of_ten(-30))
add_value("a tiny error in a limit", Limit((1 + 1 / x) ** x, x, oo), exp(1), exp(1) + power_of_ten(-30))
add_value("a tiny error in a slope", diff(tanh(x), x), 1 - tanh(x) ** 2, 1 - tanh(x) ** 2 + power_of_ten(-30))
add_value("a tiny error in a trace", Trace(A * B), Trace(B * A), Trace(B * A) + power_of_ten(-30) * Trace(A))
add_value("an error of 1e-200", sin(x) ** 2 + cos(x) ** 2, 1, 1 + power_of_ten(-200))
add_equation("Ramanujan's constant", exp(pi * sqrt(163)), 640320**3 + 744, False)
add_equation("a theta sum", Sum(exp(-(i**2) / S(100)), (i, -oo, oo)), 10 * sqrt(pi), False)
add_equation("Borwein's sum", Sum(floor(i * tanh(pi)) / power_of_ten(i), onwards), Rational(1, 81), False)
add_equation("a saturated tanh", tanh(x), 1, False, x > 200)
add_equation("a saturated softplus", log(1 + exp(x)), x, False, x > 1000)
add_value("a far tail", Integral(gaussian_kernel(0, 1), (x, 50, oo)), erfc(50 / sqrt(2)) / 2, erfc(50 / sqrt(2)))
add_value("tiny exponentials", exp(-1000 - a) * exp(-2000), exp(-3000 - a), exp(-3001 - a))
add_value("a tiny error function", 1 - erf(x), erfc(x), 0, x > 40)
add_value("a tiny beta function", Integral(x**900 * (1 - x) ** 900, (x, 0, 1)), 1 / (1801 * binomial(1800, 900)),
      1 / (1800 * binomial(1800, 900)))  # fmt: skip
add_lower_bound("tiny sides in order", exp(-(x**2) - 900), exp(-(x**2) - 901), exp(-(x**2) - 899))

# Heavy, oscillating and divergent tails
add_value("a very heavy tail", Integral(x ** Rational(-1001, 1000), (x, 1, oo)), 1000, 999)
add_value("a logarithmic tail", Integral(1 / (x * log(x) ** 2), (x, 2, oo)), 1 / log(2), Rational(7, 5))
add_value("a log-normal moment", Integral(x**4 * exp(-(log(x) ** 2) / 2), ray), sqrt(2 * pi) * exp(S(25) / 2),
      sqrt(2 * pi) * exp(8))  # fmt: skip
add_value("Fresnel's integral", Integral(sin(x**2), ray), sqrt(pi / 8), sqrt(pi / 2))
add_value("a Cauchy wave", Integral(cos(t * x) / (1 + x**2), line), pi * exp(-Abs(t)), pi * exp(-t))
add_value("a squared sinc", Integral(sin(x) ** 2 / x**2, ray), pi / 2, pi)
add_value("a fast wave", Integral(cos(30 * x) * exp(-(x**2)), line), sqrt(pi) * exp(-225), 0)
add_value("a Bessel tail", Integral(besselj(0, x), ray), 1, half)
add_value("Frullani's integral", Integral((exp(-a * x) - exp(-b * x)) / x, ray), log(b / a), 0)
add_value(
    "three far peaks",
    Integral(gaussian_kernel(-(10**5), power_of_ten(-2)) + gaussian_kernel(0, 1) + gaussian_kernel(10**7, 3), line),
    3,
    1,
)
add_value("a reversed range", Integral(x**2, (x, a + 1, a)), -(a**2) - a - S(1) / 3, a**2 + a + S(1) / 3)
add_value("a jump in the antiderivative", Integral(1 / (2 + cos(x)), (x, 0, 2 * pi)), 2 * pi / sqrt(3), 0)
add_value(
    "the order of integration", Integral((x**2 - y**2) / (x**2 + y**2) ** 2, (y, 0, 1), (x, 0, 1)), pi / 4, -pi / 4
)
add_equation("the Cauchy mean", Integral(x / (pi * (1 + x**2)), line), 0, False)
add_equation("an odd pole", Integral(1 / x, (x, -1, 2)), log(2), False)
add_equation("a pole of the tangent", Integral(1 / cos(x) ** 2, (x, 0, pi)), 0, False)
add_equation("a wave with no end", Integral(sin(x), ray), 1, False)
add_equation("an odd line", Integral(x, line), 0, False)
add_equation("a barely divergent tail", Integral(1 / (x * log(x)), (x, 2, oo)), 100, False)
add_conditional("a moving pole", Integral(1 / (x - t) ** 2, (x, 0, 1)), 1 / (t * (t - 1)), t > 1)
add_conditional("Pareto's mean", Integral(a * x**-a, (x, 1, oo)), a / (a - 1), a > 1)
add_conditional("a generating function", Integral(exp(t * x - a * x), ray), 1 / (a - t), t < a)
add_conditional("an inverse gamma mean", Integral(x**-a * exp(-1 / x), ray), gamma(a - 1), a > 1)

# Slowly converging, two-sided and divergent series
add_value("zeta near its pole", Sum(i ** Rational(-101, 100), onwards), zeta(Rational(101, 100)), 100 + EulerGamma)
add_value("Leibniz's series", Sum((-1) ** i / (2 * i + 1), (i, 0, oo)), pi / 4, Rational(785398, 10**6))
add_value("Euler's constant", Sum(1 / i - log(1 + 1 / i), onwards), EulerGamma, 0)
add_value("a slow geometric series", Sum((1 - power_of_ten(-9)) ** i, (i, 0, oo)), power_of_ten(9), power_of_ten(9) - 1)
add_value("a late peak", Sum(exp(-5000) * 5000**i / factorial(i), (i, 0, oo)), 1, 0)
add_value("two geometric sides", Sum(half ** Abs(i), (i, -oo, oo)), 3, 4)
add_value("two rational sides", Sum(1 / (1 + i**2), (i, -oo, oo)), pi / tanh(pi), pi)
add_value("a shifted lattice", Sum(1 / (i + half) ** 2, (i, -oo, oo)), pi**2, pi**2 / 2)
add_value("a telescope with a remainder", Sum(atan(i + 1) - atan(i), onwards), pi / 4, -pi / 4)
add_value("Wallis's product", Product(4 * i**2 / (4 * i**2 - 1), onwards), pi / 2, Rational(157, 100))
add_value("a late term", Sum(half**i + KroneckerDelta(i, 10**6), onwards), 2, 1)
add_value("a sawtooth", Sum(sin(i) / i, onwards), (pi - 1) / 2, pi / 2)
add_equation("Grandi's series", Sum((-1) ** i, (i, 0, oo)), half, False)
add_equation("the sum of all integers", Sum(i, onwards), Rational(-1, 12), False)
add_equation("an odd two-sided series", Sum(i, (i, -oo, oo)), 0, False)
add_equation("a divergent telescope", Sum(log(i + 1) - log(i), onwards), 0, False)
add_equation("a series that turns late", Sum(factorial(i) / 1000**i, (i, 0, oo)), Rational(1001002, 10**6), False)
add_conditional("the geometric series", Sum(a**i, (i, 0, oo)), 1 / (1 - a), a < 1)
add_conditional("the logarithmic series", Sum((-a) ** i / i, onwards), -log(1 + a), a <= 1)

# One-sided limits, and limits that depend on a parameter
add_value("a logistic jump", Limit(1 / (1 + exp(1 / x)), x, 0, "-"), 1, 0)
add_value("a floor from the left", Limit(floor(x), x, 2, "-"), 1, 2)
add_value("a floor under a peak", Limit(floor(cos(x)), x, 0, "+-"), 0, 1)
add_value("an arctangent from the right", Limit(atan(1 / x), x, 0), pi / 2, -pi / 2)
add_value("a root towards minus infinity", Limit(sqrt(x**2 + x) / x, x, -oo), -1, 1)
add_value("a slow limit", Limit(log(log(x)) / log(x), x, oo), 0, Rational(1, 100))
add_value("a late limit", Limit(x / (x + power_of_ten(40)), x, oo), 1, 0)
add_value("a limit of norms", Limit((a**x + b**x) ** (1 / x), x, oo), Max(a, b), a)
add_value("a tangent's pole", Limit(tan(x), x, pi / 2, "+"), -oo, oo)
add_value("a limit under an integral", Limit(Integral(t * exp(-t * x), ray), t, 0), 1, 0)
add_value("a Riemann sum", Limit(Sum(i / N**2, each), N, oo), half, 0)
add_equation("two sides that differ", Limit(exp(-1 / x), x, 0, "+-"), 0, False)
add_equation("a limit that swings", Limit(sin(1 / x), x, 0), 0, False)
add_conditional("a vanishing power", Limit(a**x, x, oo), 0, a < 1)
add_conditional("a leading coefficient of 0", Limit((u * x + 1) / (u * x + 2), x, oo), 1, u > 0)
add_conditional("a decay that may not be one", Limit(exp(-u * x), x, oo), 0, u > 0)

# Large factorials
large = [factorial(10**6 + offset, evaluate=False) for offset in range(2)]
add_value("a million factorial", large[1] / large[0], 10**6 + 1, 10**6)
add_equation("a factorial and one more", Add(factorial(300, evaluate=False), 1, evaluate=False), factorial(300), False)
add_value("a large binomial", binomial(5000, 2500, evaluate=False), 2 * binomial(4999, 2499), 2 * binomial(4999, 2498))
add_value(
    "a large log-gamma",
    loggamma(a + power_of_ten(30) + 1) - loggamma(a + power_of_ten(30)),
    log(a + power_of_ten(30)),
    log(power_of_ten(30)),
)
add_lower_bound("Stirling's bound", factorial(N), sqrt(2 * pi * N) * (N / exp(1)) ** N,
      sqrt(2 * pi * N) * (N / exp(1)) ** N * exp(1 / (12 * N)))  # fmt: skip
add_value(
    "a long harmonic sum",
    Sum(1 / i, (i, 1, 10**12)),
    harmonic(10**12, evaluate=False),
    log(power_of_ten(12)) + EulerGamma,
)

# Derivatives at a point, bound variables, and unknown functions
add_value("a premise at one point", diff(x**2, x), 2, 0, Eq(x, 1))
add_value("a root of an unknown function", diff(x * f(x), x), x * diff(f(x), x), 0, Eq(f(x), 0))
add_value("a slope and then a value", Subs(diff(x * y**2, x), y, x), x**2, 3 * x**2)
add_value("a variable on both sides of a binder", diff(Integral(x * t, (t, 0, x)), x), 3 * x**2 / 2, x**2)
add_value("a bound variable in its own range", Integral(x, (x, 0, x)), x**2 / 2, x**2)
add_value("an index used twice", Sum(xs[i] * Sum(ys[i], each), each), Sum(xs[i], each) * Sum(ys[i], each),
      N * Sum(xs[i] * ys[i], each))  # fmt: skip
add_value("a positive index below 0", Sum(Abs(n, evaluate=False), (n, -2, 2)), 6, 0)
add_value("a branch that is not taken", Piecewise((log(x), x > 0), (Abs(x), True)),
          Piecewise((log(x), x > 0), (-x, True)), Piecewise((log(x), x > 0), (x, True)))  # fmt: skip
add_conditional("a logarithm in an empty sum", Sum(log(x), (i, 1, L)) + Abs(x), Sum(log(x), (i, 1, L)) + x, L >= 1)
add_conditional("a zero that hides a sign", Mul(x, sign(x), evaluate=False), x, x >= 0)
add_lower_bound("Jensen's direction", log(Sum(ps[i], each) / N), Sum(log(ps[i]), each) / N, Sum(log(ps[i]), each))
