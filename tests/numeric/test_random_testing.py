from concurrent.futures import ThreadPoolExecutor

import flint
import pytest
from sympy import (
    Abs,
    Derivative,
    Determinant,
    Eq,
    Float,
    Function,
    Ge,
    Gt,
    Identity,
    IndexedBase,
    Integral,
    Inverse,
    Le,
    Lt,
    MatrixSymbol,
    Max,
    Min,
    Ne,
    Piecewise,
    Pow,
    Product,
    Q,
    Rational,
    Sum,
    Trace,
    acos,
    asin,
    atan,
    binomial,
    cos,
    erf,
    exp,
    factorial,
    floor,
    gamma,
    log,
    oo,
    pi,
    sign,
    sin,
    sqrt,
    symbols,
    tan,
    tanh,
)  # fmt: skip

x, y, z = symbols("x y z", real=True)
a, b, c = symbols("a b c", positive=True)
n, m, N = symbols("n m N", integer=True, positive=True)
i = symbols("i", integer=True)
xs, ws = IndexedBase("xs", real=True), IndexedBase("ws", positive=True)
A, B = MatrixSymbol("A", n, n), MatrixSymbol("B", n, n)
X, v = MatrixSymbol("X", n, m), MatrixSymbol("v", n, 1)
f = Function("f", real=True)
R = Rational
DEFINITE = Q.positive_definite(A), Q.positive_definite(B)


def build_sum(term):
    return Sum(term, (i, 1, N))


def build_relation(relation, left, right):
    return relation(left, right, evaluate=False)


FALSE = {
    "only for positive values": [(sqrt(x**2), x)],
    "only on the principal branch": [(asin(sin(x)), x)],
    "only while the product is below 1": [(atan(a) + atan(b), atan((a + b) / (1 - a * b)))],
    "only for small N": [(build_sum(i**2), (N**3 + 3 * N**2 + N) / 3 - N**2 / 2 - N / 6 + binomial(N, 6))],
    "only up to a large N": [(build_sum(Min(i, 300)), N * (N + 1) / 2)],
    "not at size 1": [(Determinant(v * v.T), 0)],
    "only for symmetric matrices": [(Derivative(Trace(A * B), A), B)],
    "only for commuting matrices": [(A * B, B * A), *DEFINITE],
    "only for square matrices": [(Determinant(X.T * X), Determinant(X * X.T))],
    "only for rotations": [(Determinant(A), 1), Q.orthogonal(A)],
    "only if well conditioned": [build_relation(Le, Trace(A) * Trace(Inverse(A)), 10**6 * n**2), DEFINITE[0]],
    "beyond a distant kink": [(Max(x, -(10**9)), x)],
    "beyond a hidden kink": [(Abs(log(a) - 60), 60 - log(a))],
    "in a thin region": [(Piecewise((1, Abs(x - pi) < R(1, 10**12)), (0, True)), 0)],
    "in a thin disc": [(Piecewise((1, (x - 3) ** 2 + (y + 7) ** 2 < R(1, 10**6)), (0, True)), 0)],
    "at a single point": [(sign(3 * x - 7) ** 2, 1)],
    "at the integers": [(floor(x) + floor(-x), -1)],
    "at a narrow bump": [(1 + exp(-(10**12) * (x - sqrt(2)) ** 2), 1)],
    "by thirty digits": [(sin(x) ** 2 + cos(x) ** 2, 1 + R(1, 10**30))],
    "by three hundred digits": [(sin(x) ** 2 + cos(x) ** 2, 1 + exp(-700))],
    "an almost integer": [(exp(pi * sqrt(163)), 262537412640768744)],
    "both sides tiny": [(exp(-1000 - a), 2 * exp(-1000 - a))],
    "tiny against zero": [(1 - erf(30 + a), 0)],
    "large factorials": [(factorial(10**6, evaluate=False), factorial(10**6, evaluate=False) * (1 + R(1, 10**20)))],
    "a thin dip": [build_relation(Ge, x**2 - 2 * pi * x + pi**2, R(1, 10**20))],
    "a thin valley": [build_relation(Ge, 100 * (y - x**2) ** 2 + (R(7, 5) - x) ** 2, R(1, 10**6))],
    "a constant slightly too good": [build_relation(Le, a * exp(-a), R(36787, 10**5))],
    "far out": [build_relation(Le, log(a), 50)],
    "a late overtaking": [build_relation(Ge, a**20 + 2, exp(a / 50))],
    "a middle range": [build_relation(Le, log(a), a ** R(1, 3))],
    "for a few integers": [build_relation(Ge, 2**n, n**2)],
    "strict at an inner point": [build_relation(Gt, (3 * x - 7) ** 2, 0)],
    "strict where two are equal": [build_relation(Gt, (a + b) / 2, sqrt(a * b))],
    "strict with irrational sides": [build_relation(Gt, (exp(x) + exp(y)) / 2, exp((x + y) / 2))],
    "strict on the boundary": [build_relation(Lt, x * (2 - x), R(3, 4)), x <= R(1, 2)],
    "strict on an irrational boundary": [build_relation(Gt, sin(a), 0), a <= pi],
    "strict at an irrational root": [build_relation(Gt, (x**2 - 2) ** 2, 0)],
    "strict at a crest": [build_relation(Lt, sin(x), 1)],
    "unequal but for an irrational root": [build_relation(Ne, exp(x), 3 - x)],
    "unequal but for a root": [build_relation(Ne, x**3, 8)],
    "at a singular matrix": [build_relation(Gt, Determinant(A.T * A), 0)],
    "inside thin premises": [(x, 1), x > 1, x < 1 + R(1, 10**15)],
    "on a circle": [build_relation(Le, x + y, R(7, 5)), Eq(x**2 + y**2, 1)],
    "on a simplex": [build_relation(Le, build_sum(ws[i] ** 2), R(99, 100)), Eq(build_sum(ws[i]), 1), N > 1],
    "for an unknown function": [(Derivative(f(x) ** 2, x), 2 * f(x))],
    "for a function that is not even": [(Integral(x * f(x), (x, -oo, oo)), 0)],
}

TRUE = {
    "cancelling far out": [(log(1 + exp(x)) - x, log(1 + exp(-x))), x > 2000],
    "with poles": [(tan(x) * cos(x), sin(x))],
    "with kinks": [(Derivative(Abs(x), x), sign(x))],
    "flat at an inflection": [build_relation(Ge, Derivative(x**3, x), 0)],
    "a high derivative": [(Derivative(exp(a * x), x, 6), a**6 * exp(a * x))],
    "reflection": [(gamma(x) * gamma(1 - x), pi / sin(pi * x))],
    "complementary angles": [(asin(x) + acos(x), pi / 2), x >= -1, x <= 1],
    "saturating": [build_relation(Lt, tanh(x), 1)],
    "saturating fast": [build_relation(Lt, erf(x), 1)],
    "strict short of an irrational boundary": [build_relation(Gt, sin(a), 0), a < pi],
    "tight": [build_relation(Ge, exp(x), 1 + x)],
    "strict off the boundary": [build_relation(Gt, exp(a), 1 + a + a**2 / 2)],
    "tight everywhere": [build_relation(Le, sin(x) ** 2 + cos(x) ** 2, 1)],
    "means": [build_relation(Ge, build_sum(ws[i]) / N, Product(ws[i], (i, 1, N)) ** (1 / N))],
    "entropy": [build_relation(Le, -build_sum(ws[i] * log(ws[i])), log(N)), Eq(build_sum(ws[i]), 1)],
    "log-determinant": [build_relation(Le, log(Determinant(A)), Trace(A) - n), DEFINITE[0]],
    "ordered matrices": [build_relation(Ge, Determinant(A), Determinant(B)), *DEFINITE, Q.positive_definite(A - B)],
    "projection": [(Trace(A * A * A), Trace(A)), Eq(A * A, A)],
    "eigenvector": [(A * A * v, x**2 * v), Eq(A * v, x * v), Q.symmetric(A)],
    "unit vector": [(Determinant(Identity(n) - 2 * v * v.T), -1), Eq(Trace(v.T * v), 1)],
    "square root": [(A ** R(1, 2) * B * Inverse(B) * A ** R(1, 2), A), *DEFINITE],
    "circle": [(x**4 - y**4, x**2 - y**2), Eq(x**2 + y**2, 1)],
    "transcendental root": [(log(a) + a, log(b)), Eq(a * exp(a), b)],
    "two equations": [(x**2 + y**2, 7), Eq(x + y, 3), Eq(x * y, 1)],
    "centred data": [(build_sum((xs[i] + 1) ** 2), build_sum(xs[i] ** 2) + N), Eq(build_sum(xs[i]), 0)],
    "integer relation": [(binomial(N, n), binomial(N, m)), Eq(n + m, N)],
    "triangle": [build_relation(Lt, a**2 + b**2 + c**2, 2 * (a * b + b * c + a * c)), a < b + c, b < a + c, c < a + b],
    "thin and distant": [build_relation(Gt, x, 10**9), Abs(x - 10**9 - 1) < R(1, 10**9)],
    "a chain in a thin range": [build_relation(Lt, x, R(1, 10**9)), x > 0, x < y, y < z, z < R(1, 10**9)],
    "a distant domain": [(sqrt(x - 10**4) ** 2 * log(x - 10**4), (x - 10**4) * log(x - 10**4) + 0 * y)],
    "by parts": [(Integral(x * Derivative(f(x), x), (x, -oo, oo)), -Integral(f(x), (x, -oo, oo)))],
    "a function of mass 1": [(Integral(f(x - y), (x, -oo, oo)), 1), Eq(Integral(f(x), (x, -oo, oo)), 1)],
    "a float": [(Float(2.0**0.5) * x, sqrt(2) * x)],
    "a float under an integral": [(Integral(exp(-Float(2.0**0.5) * x), (x, 0, oo)), 1 / sqrt(2))],
    "a tower": [build_relation(Gt, Pow(10, Pow(10, 10, evaluate=False), evaluate=False), 1)],
}


@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_is_refuted(verify_numerically, name):
    assert verify_numerically(*FALSE[name]).verdict == "refuted"


@pytest.mark.slow
@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_holds(verify_numerically, name):
    result = verify_numerically(*TRUE[name])
    assert result.verdict == "numeric", result


def test_a_counterexample_is_small_and_round(verify_numerically):
    found = verify_numerically(((x + y) ** 2, x**2 + y**2)).counterexample
    assert (found.point, found.lhs, found.rhs, found.certified) == ((("x", "1"), ("y", "1")), "4", "2", True)
    assert dict(verify_numerically((Trace(A * B), Trace(A) * Trace(B))).counterexample.point)["n"] == "2"


def test_the_sides_show_where_they_differ(verify_numerically):
    found = verify_numerically((exp(x), exp(x) * (1 + R(1, 10**20)))).counterexample
    assert found.lhs != found.rhs


def test_a_plot_passes_through_the_counterexample(verify_numerically):
    plot = verify_numerically((sqrt(x**2), x), plot=True).counterexample.plot
    place = plot.xs.index(plot.at)
    assert (plot.variable, plot.at, plot.lhs[place], plot.rhs[place]) == ("x", -1, 1, -1)


def test_a_narrower_domain_is_named_but_a_pole_is_not(verify_numerically):
    assert verify_numerically((log(x**2), 2 * log(x))).domain == ("x > 0",)
    assert verify_numerically(((x**2 - 1) / (x - 1), x + 1)).domain == ()


@pytest.mark.slow
@pytest.mark.parametrize("given", [(x > 2, x < 1), (x**2 + y**2 < 1, x > 1), (Eq(exp(x), y), y < 0), (Eq(x, y), x > y)])
def test_contradictory_premises_are_named(verify_numerically, given):
    assert "contradictory" in verify_numerically((x, y), *given).reason


@pytest.mark.slow
def test_a_claim_that_is_nowhere_defined_does_not_hold(verify_numerically):
    assert "defined" in verify_numerically((log(-1 - x**2), 0)).reason


@pytest.mark.slow
def test_a_premise_meant_for_all_arguments_does_not_refute(verify_numerically):
    assert verify_numerically((Integral(x * f(x), (x, -1, 1)), 0), Eq(f(-x), f(x))).verdict != "refuted"


@pytest.mark.parametrize(
    "side",
    [
        Sum(1 / i, (i, 1, 10**12)),
        Pow(2, Pow(10, Pow(10, 10, evaluate=False), evaluate=False), evaluate=False),
        Trace(Identity(10**6) * MatrixSymbol("H", 10**6, 10**6)),
    ],
)
def test_exceeded_limit_gives_a_reason(verify_numerically, side):
    result = verify_numerically((side, 1))
    assert result.verdict == "undecided"
    assert result.reason


@pytest.mark.slow
def test_threads_agree_and_preserve_the_precision(verify_numerically):
    claims = [FALSE["by thirty digits"], TRUE["reflection"], FALSE["a thin dip"]] * 2
    before, alone = flint.ctx.prec, [verify_numerically(*claim) for claim in claims]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda claim: verify_numerically(*claim), claims)) == alone
    assert flint.ctx.prec == before


def test_strict_inequality_with_tiny_slack_is_not_refuted(verify_numerically):
    assert verify_numerically(build_relation(Gt, (x**2 - 2) ** 2 + exp(-1000), 0)).verdict != "refuted"
