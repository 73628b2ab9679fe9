"""Each row is a true claim, a near miss and their premises. The prover and the evaluator are tested separately."""

import pytest

from checker import (
    engine,
    exp,
    identity,
    index,
    matrix,
    nonnegatives,
    norm_squared,
    positive,
    positives,
    real,
    reals,
    simplex,
    size,
    sqrt,
    symbolic,
    symmetric,
    unit,
    units,
    vector,
    verify,
)

T, K, D = size("T"), size("K"), size("D")
t, s, r, i, j = index("t", T), index("s", T), index("r", T), index("i", K), index("j", K)
b, rho, eta, c = unit("beta"), unit("rho"), positive("eta"), real("c")
m, g, f, error, alpha = reals("m"), reals("g"), reals("f"), nonnegatives("e"), units("alpha")
A, Q, P = matrix("A", D, D), symmetric("Q", D), matrix("P", D, D, over=(None,))
w, target = vector("w", D, over=(None,)), vector("w_star", D)
forward, backward, transition, emission = (
    positives("alpha", T, K), positives("beta", T, K), simplex("A", K, K), positives("B", T, K),
)  # fmt: skip

AVERAGE = [m[0].eq(0), t.all(m[t].eq(b * m[t - 1] + (1 - b) * g[t]))]
RETURNS = [m[T + 1].eq(0), t.all(m[t].eq(g[t] + b * m[t + 1]))]
MESSAGES = [
    t.all(j.all(forward[t + 1, j].eq(emission[t + 1, j] * i.sum(forward[t, i] * transition[i, j]))), 1, T - 1),
    t.all(i.all(backward[t, i].eq(j.sum(transition[i, j] * emission[t + 1, j] * backward[t + 1, j]))), 1, T - 1),
    i.all(backward[T, i].eq(1)),
]


def equate(lhs, rhs, near_miss, given=()):
    return lhs.eq(rhs), lhs.eq(near_miss), given


def bound(lhs, rhs, near_miss, given=()):
    return lhs <= rhs, lhs <= near_miss, given


ROWS = {
    "Adam's first moment": equate(
        m[T], (1 - b) * t.sum(b ** (T - t) * g[t]), (1 - b) * t.sum(b ** (T - t + 1) * g[t]), AVERAGE
    ),
    "at a free index": equate(m[s], (1 - b) * t.sum(b ** (s - t) * g[t], 1, s), (1 - b) * g[s], AVERAGE),
    "a variable rate": equate(
        m[T], sqrt(t.product(alpha[t])) * m[0], t.product(alpha[t]) * m[0], [t.all(m[t].eq(sqrt(alpha[t]) * m[t - 1]))]
    ),
    "no premise": equate(
        s.sum((1 - alpha[s]) * r.product(alpha[r], s + 1, T)), 1 - t.product(alpha[t]), t.product(alpha[t])
    ),
    "backward": equate(m[s], t.sum(b ** (t - s) * g[t], s, T), t.sum(b**t * g[t], s, T), RETURNS),
    "a literal index": equate(m[1], t.sum(b ** (t - 1) * g[t]), t.sum(b**t * g[t]), RETURNS),
    "second order": equate(
        m[T], 2**T + 1, 2 * T + 1, [m[0].eq(2), m[1].eq(3), t.all(m[t + 1].eq(3 * m[t] - 2 * m[t - 1]))]
    ),
    "implicit": equate(m[T], m[0] / (1 + eta) ** T, m[0] * (1 - eta) ** T, [t.all((m[t] - m[t - 1]).eq(-eta * m[t]))]),
    "forward-backward": equate(
        i.sum(forward[s, i] * backward[s, i]), i.sum(forward[T, i]), i.sum(forward[s, i]), MESSAGES
    ),
    "vectors": equate(
        w[T] - target,
        (identity(D) - eta * Q) ** T * (w[0] - target),
        (identity(D) + eta * Q) ** T * (w[0] - target),
        [t.all(w[t].eq(w[t - 1] - eta * Q * (w[t - 1] - target)))],
    ),
    "matrices": equate(
        P[T],
        t.sum(A ** (t - 1) * Q * A.T ** (t - 1)),
        t.sum(A**t * Q * A.T**t),
        [P[0].eq(0), t.all(P[t].eq(A * P[t - 1] * A.T + Q))],
    ),
    "a linear rate": bound(
        error[T], rho**T * error[0], rho ** (T + 1) * error[0], [t.all(error[t] <= rho * error[t - 1])]
    ),
    "an exponential rate": bound(
        error[T], exp(-rho * T) * error[0], exp(-2 * rho * T) * error[0], [t.all(error[t] <= (1 - rho) * error[t - 1])]
    ),
    "a noise floor": bound(
        error[T],
        rho**T * error[0] + eta / (1 - rho),
        rho**T * error[0] + eta,
        [t.all(error[t] <= rho * error[t - 1] + eta)],
    ),
    "a rate of norms": bound(
        norm_squared(w[T]),
        rho**T * norm_squared(w[0]),
        rho ** (2 * T) * norm_squared(w[0]),
        [t.all(norm_squared(w[t]) <= rho * norm_squared(w[t - 1]))],
    ),
    "a contraction": bound(
        abs(m[T] - c), b**T * abs(m[0] - c), b * b**T * abs(m[0] - c), [t.all(abs(m[t] - c) <= b * abs(m[t - 1] - c))]
    ),
    "absolute values": bound(abs(m[T]), eta, eta * (1 - b), [*AVERAGE, t.all(abs(g[t]) <= eta)]),
    "the smallest term": bound(t.min(g[t]), (f[0] - f[T]) / T, (f[0] - f[T]) / T**2, [t.all(f[t] <= f[t - 1] - g[t])]),
    "the last iterate": bound(
        f[T], error[0] / T, error[0] / T**2, [t.all(f[t] <= error[t - 1] - error[t]), t.all(f[t] <= f[t - 1])]
    ),
    "telescoping": bound(
        t.sum(g[t] ** 2) / T,
        (f[1] - c) / (eta * T),
        (f[2] - c) / (eta * T),
        [t.all(f[t + 1] <= f[t] - eta * g[t] ** 2), t.all(f[t] >= c, 1, T + 1)],
    ),
}

# The induction step is valid, but something else is missing.
FALSE_CLAIMS = {
    "no base case": (m[T].eq(2**T), [t.all(m[t].eq(2 * m[t - 1]))]),
    "the first step is not given": (m[T].eq(2**T * m[0]), [t.all(m[t].eq(2 * m[t - 1]), 2, T)]),
    "the last step is not given": (m[T].eq(2**T * m[0]), [t.all(m[t].eq(2 * m[t - 1]), 1, T - 1)]),
    "one base case of two": (m[T].eq(T), [m[1].eq(1), t.all(m[t + 1].eq(2 * m[t] - m[t - 1]))]),
    "a negative rate": (m[T] <= c**T * m[0], [t.all(m[t] <= c * m[t - 1])]),
    "a rising sequence": (f[T] <= error[0] / T, [t.all(f[t] <= error[t - 1] - error[t]), t.all(f[t] >= f[t - 1])]),
    "a strict bound": (error[T] < rho**T * error[0], [t.all(error[t] <= rho * error[t - 1])]),
    "a value on the way is undefined": (
        (m[T] / (T - 2)).eq(0),
        [m[1].eq(0), t.all(((t - 3) * m[t]).eq((t - 2) * m[t - 1]), 2, T)],
    ),
}


def prove(statement, given):
    return symbolic.prove(engine.reduce_claim(statement, given)[0].claim)


@pytest.mark.slow
@pytest.mark.parametrize("name", ROWS)
def test_prover_accepts_the_true_claim(name):
    statement, _, given = ROWS[name]
    assert prove(statement, given) is not None


@pytest.mark.slow
@pytest.mark.parametrize("name", ROWS)
def test_prover_declines_the_near_miss(name):
    _, near_miss, given = ROWS[name]
    assert prove(near_miss, given) is None


@pytest.mark.slow
@pytest.mark.parametrize("name", ROWS)
def test_sampled_sequences_satisfy_the_premises(name):
    statement, near_miss, given = ROWS[name]
    assert verify(statement, given, prove=False, steps=100_000).verdict == "numeric"
    assert verify(near_miss, given, prove=False).verdict == "refuted"


@pytest.mark.slow
@pytest.mark.parametrize("name", FALSE_CLAIMS)
def test_incomplete_induction_is_declined(name):
    assert prove(*FALSE_CLAIMS[name]) is None
    assert verify(*FALSE_CLAIMS[name], prove=False).verdict == "refuted"
