import pytest

from checker import (
    Max,
    Min,
    Normal,
    at,
    block,
    cases,
    column,
    cos,
    d,
    definite,
    delta,
    density,
    det,
    diag,
    exp,
    floor,
    frac,
    function,
    hadamard,
    identity,
    index,
    indicator,
    integral,
    log,
    matrix,
    ones,
    oo,
    positive,
    positives,
    real,
    reals,
    sigmoid,
    sign,
    simplex,
    sin,
    size,
    sqrt,
    stack,
    tanh,
    vec,
    vector,
    verify,
)  # fmt: skip
from checker.engine import verify_on_common_domain
from checker.ir import build
from checker.ir.build import call
from checker.ir.functions import FUNCTIONS
from checker.symbolic.calculus import derivative
from checker.symbolic.calculus.derivative.partials import get_partial_derivative
from checker.symbolic.core.context import Context

N, D, K = size("N"), size("D"), size("K")
n, m, i, j, k, c = index("n", N), index("m", N), index("i", D), index("j", D), index("k", K), index("c", K)
x, y, t, a = real("x"), real("y"), real("t"), positive("a")
z, r, R, p = reals("z", N), positives("r", N), positives("R", N, K), simplex("p", K)
w, u, b, labels = vector("w", D), vector("u", D), vector("b", K), vector("labels", N)
data, mu, Sigma = vector("data", D, over=N), vector("mu", D, over=K), definite("Sigma", D, over=K)
A, X, W = matrix("A", D, D), matrix("X", N, D), matrix("W", K, D)
f, g, h, q = function("f"), function("g", arguments=2), function("h"), density("q")
softmax = exp(w) / i.sum(exp(w[i]))
chance = column(n, sigmoid(X[n, :] * w))
mixture = n.sum(c.sum(R[n, c] * log(Normal(mu[c], Sigma[c]).density(data[n]))))
deviation = data[n] - mu[k]
hidden = tanh(W * u)
centred = w - ones(D, D) * w / D
spread = sqrt(centred.T * centred / D + a)
scaled = centred / spread
huber = cases((x**2 / 2, abs(x) <= a), (a * (abs(x) - a / 2), True))

# The derivative, its value, a wrong value, and the premises.
CASES = {
    "a power of itself": (d(a**a, a), a**a * (log(a) + 1), a**a),
    "a member": (d(n.sum(z[n] ** 2), z[m]), 2 * z[m], 2 * N * z[m]),
    "two members": (d(z[n] ** 2, z[m]), 2 * delta(n, m) * z[m], 2 * z[m]),
    "weights vary freely": (d(c.sum(p[c]), p[k]), 1, 0),
    "a premise holds only at the point": (d(x * y, x), 2, 4, [x.eq(y), y.eq(2)]),
    "a long product": (d(n.product(r[n] + a), a), n.product(r[n] + a) * n.sum(1 / (r[n] + a)), N),
    "at a value": (at(d(x**3, x), x, y + 1), 3 * (y + 1) ** 2, 3 * y**2),
    "a mean of a family": (
        d(mixture, mu[k]),
        Sigma[k].I * n.sum(R[n, k] * deviation),
        Sigma[k] * n.sum(R[n, k] * deviation),
    ),
    "a covariance of a family": (
        d(mixture, Sigma[k]),
        n.sum(R[n, k] * (Sigma[k].I * deviation * deviation.T * Sigma[k].I - Sigma[k].I)) / 2,
        n.sum(R[n, k] * (deviation * deviation.T - Sigma[k].I)) / 2,
    ),
    "an entry": (d(w.T * A * w, w[i]), j.sum((A[i, j] + A[j, i]) * w[j]), 2 * j.sum(A[i, j] * w[j])),
    "a Jacobian": (d(A * w, w), A, A.T),
    "a row by a column": (d(w.T * A, w), A, A.T),
    "a Hessian": (d(w.T * A * w, w, w), A + A.T, 2 * A),
    "a direction": (
        d(w / sqrt(w.T * w), w),
        (identity(D) - w * w.T / (w.T * w)) / sqrt(w.T * w),
        identity(D) / sqrt(w.T * w),
    ),
    "log-sum-exp": (d(log(i.sum(exp(w[i]))), w), softmax, exp(w)),
    "softmax": (d(softmax, w), diag(softmax) - softmax * softmax.T, diag(softmax)),
    "logistic gradient": (
        d(n.sum(labels[n] * log(chance[n]) + (1 - labels[n]) * log(1 - chance[n])), w),
        X.T * (labels - chance),
        X.T * (chance - labels),
    ),
    "logistic Hessian": (
        d(X.T * chance, w),
        X.T * diag(hadamard(chance, ones(N) - chance)) * X,
        X.T * diag(chance) * X,
    ),
    "a layer": (d(b.T * hidden, W), hadamard(b, ones(K) - hadamard(hidden, hidden)) * u.T, b * u.T),
    "blocks": (
        d(stack(w, x).T * block([[A, u], [u.T, y]]) * stack(w, x), w),
        (A + A.T) * w + 2 * x * u,
        2 * A * w + 2 * x * u,
    ),
    "vec": (d(vec(A).T * vec(A), A), 2 * A, 2 * A.T),
    "a diagonal": (d(log(det(diag(w))), w), column(i, 1 / w[i]), w),
    "the chain rule": (d(f(x**2), x), 2 * x * at(d(f(t), t), t, x**2), 2 * x * d(f(x), x)),
    "mixed partials": (d(g(x, y), x, y), d(g(x, y), y, x), d(g(x, y), x, x)),
    "a function of a vector": (d(f(A * w), w), A.T * at(d(f(u), u), u, A * w), A * at(d(f(u), u), u, A * w)),
    "moving limits": (
        d(integral(g(t, x), t, 0, x**2), x),
        2 * x * g(x**2, x) + integral(d(g(t, x), x), t, 0, x**2),
        2 * x * g(x**2, x),
    ),
    "a corner under an integral": (d(integral(abs(t - x), t, 0, 1), x), 2 * x - 1, 0, [x > 0, x < 1]),
    "a jump under an integral": (d(integral(indicator(t < x), t, 0, 1), x), 1, 0, [x > 0, x < 1]),
    "a corner": (d(abs(x), x), sign(x), 1),
    "a rectifier": (d(Max(0, x), x), indicator(x > 0), indicator(x < 0)),
    "a rectifier, closed at its corner": (d(Max(0, x), x), indicator(x >= 0), 1),
    "many corners": (d(i.sum(abs(w[i])), w), sign(w), ones(D)),
    "a smooth join": (d(huber, x), cases((x, abs(x) <= a), (a * sign(x), True)), x),
    "corners that bend one way": (d(n.sum(Max(0, z[n] - x)), x), -n.sum(indicator(z[n] > x)), -N),
    "many smooth joins": (d(n.sum(huber.subs({x: x - z[n]})), x), n.sum(Max(-a, Min(a, x - z[n]))), n.sum(x - z[n])),
    "a power of a corner": (d(abs(x) ** 3, x, x), 6 * abs(x), 6 * x),
    "a product that may be zero": (d(n.product(z[n]), z[m]), n.product(z[n]) / z[m], n.product(z[n])),
    "layer normalisation": (
        d(scaled, w),
        (identity(D) - ones(D, D) / D - scaled * scaled.T / D) / spread,
        identity(D) / spread,
    ),
    "a closed form keeps premises out": (
        d(integral(y * indicator(t < x), t, 0, 1), x),
        y,
        2 * y,
        [y.eq(x), x > 0, x < 1],
    ),
    "a p-norm": (
        d(i.sum(abs(w[i]) ** 3) ** frac(1, 3), w[j]),
        w[j] * abs(w[j]) / i.sum(abs(w[i]) ** 3) ** frac(2, 3),
        w[j],
    ),
    "stairs": (d(x - floor(x), x), 1, 0),
}

# Each is false at one point alone, at which the derivative exists.
WRONG_AT_ONE_POINT = {
    "an isolated case": d(cases((x, x < 0), (0, x.eq(0)), (x, True)), x).eq(cases((0, x.eq(0)), (1, True))),
    "two open edges": d(x * indicator(x > 0) + x * indicator(x < 0), x).eq(indicator(x > 0) + indicator(x < 0)),
    "a sign times a corner": d(sign(x) * abs(x), x).eq(sign(x) ** 2),
    "corners in corners": d(abs(Max(x, 0)) - abs(Max(-x, 0)), x).eq(sign(x) ** 2),
    "two corners with one side": d(Max(x, 0) - Max(-x, 0), x).eq(indicator(x > 0) + indicator(x < 0)),
    "many corners that cancel": d(n.sum(z[n] * Max(0, z[n] * x)), x).eq(n.sum(z[n] ** 2 * indicator(z[n] * x > 0))),
    "an edge that only touches": d(cases((0, x**2 <= 0), (x, True)), x).eq(cases((0, x**2 <= 0), (1, True))),
    "a root at zero": at(d((abs(x) ** 3) ** frac(1, 3) * sign(x), x), x, 0).eq(0),
    "a decay that stops": d(integral(x**3 * exp(-(x**2) * t), t, 0, oo), x).eq(
        integral(d(x**3 * exp(-(x**2) * t), x), t, 0, oo)
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_it_is_proved_and_its_false_near_miss_is_not(name, assert_proves_only_expected):
    left, right, wrong, given = (*CASES[name], [])[:4]
    assert_proves_only_expected((left, right, wrong, *given))
    assert verify(left.eq(wrong), given, prove=False).verdict == "refuted"


@pytest.mark.parametrize("name", WRONG_AT_ONE_POINT)
def test_a_formula_that_is_wrong_at_one_point_is_not_proved(name, proof):
    assert not proof(*WRONG_AT_ONE_POINT[name].args)


def test_an_oscillating_tail_is_not_differentiated_term_by_term(proof):
    claim = d(integral(sin(a * t) / t, t, 0, oo), a).eq(integral(cos(a * t), t, 0, oo))
    assert not proof(*claim.args)


SMOOTH = [
    (name, position)
    for name, spec in FUNCTIONS.items()
    for position in range(spec.arity or 0)
    if get_partial_derivative(call(name, *[x] * spec.arity), position)
]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "position"), SMOOTH)
def test_each_partial_derivative_agrees_with_evaluation(name, position):
    arguments = [a if at == position else build.number(at + 2) for at in range(FUNCTIONS[name].arity)]
    value = call(name, *arguments)
    result = derivative.differentiate_term(value, a, Context())
    assert verify_on_common_domain(d(value, a).eq(result), prove=False).verdict == "numeric"
    assert verify(d(value, a).eq(result * 1.0005), prove=False).verdict == "refuted"


def test_a_determinant_that_is_always_singular_gets_no_inverse(proof):
    assert derivative.differentiate_term(det(A + x * identity(D)), x, Context()) is not None
    assert derivative.differentiate_term(det(x * w * u.T), x, Context()) is None
    assert proof(at(d(det(block([[x, 1], [1, x]])), x), x, 1), 2)
    assert not proof(at(d(det(block([[x, 1], [1, x]])), x), x, 1), 0)


def test_a_root_of_what_is_zero_on_a_region_is_not_differentiated():
    assert derivative.differentiate_term(build.power(build.add(abs(x), x), build.HALF), x, Context()) is None
