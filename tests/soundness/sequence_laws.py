"""Laws of recurrences and of independent samples: a statement that holds, then ones that fail for some values."""

from checker import (
    Bernoulli,
    Exponential,
    Implies,
    Normal,
    bits,
    density,
    exp,
    function,
    integer,
    integral,
    nonnegatives,
    real,
    reals,
    term,
    vector,
)
from checker.ir.build import conjunction

from .operands import D

t, r, z = integer("t"), integer("r"), real("z_")
s, error, state = reals("s_"), nonnegatives("e_"), vector("h_", D, over=(None,))
sample, coins = reals("sample"), bits("coins")


def vary_conclusion(premises, *statements):
    return [Implies(conjunction(premises), statement) for statement in statements]


def vary_premises(statement, *premise_lists):
    return [Implies(conjunction(premises), statement) for premises in premise_lists]


def _unroll_average(x, f, N):
    step = s[t].eq(x * s[t - 1] + f(t))
    solution = s[N].eq(x**N * s[0] + t.sum(x ** (N - t) * f(t), 1, N))
    return vary_premises(solution, [t.all(step, 1, N)], [t.all(step, 2, N)], [t.all(step, 1, N - 1)])


def _discount_rewards(x, f, N):
    premises = [s[N + 1].eq(0), t.all(s[t].eq(f(t) + x * s[t + 1]), 1, N)]
    return vary_conclusion(premises, *(s[1].eq(t.sum(x ** (t - shift) * f(t), 1, N)) for shift in (1, 0)))


def _bound_rate(u, x, N):
    return [
        Implies(t.all(s[t] <= rate * s[t - 1], 1, N), s[N] <= rate**N * s[0] + slack)
        for rate, slack in ((u, 0), (x, 0), (u, -u))
    ]


def _telescope_bounds(a, f, N):
    step = t.all(s[t] <= s[t - 1] - a * f(t), 1, N)
    return vary_premises(t.sum(f(t), 1, N) <= s[0] / a, [step, s[N] >= 0], [step], [step, s[N - 1] >= 0])


def _multiply_rates(w, L):
    step = t.all(error[t] <= w(t) * error[t - 1], 1, L)
    return vary_conclusion([step], *(error[L] <= error[0] * r.product(w(r), low, L) for low in (1, 2)))


def _iterate_matrix(A, N):
    step = t.all(state[t].eq(A * state[t - 1]), 1, N)
    return vary_conclusion([step], state[N].eq(A**N * state[0]), state[N].eq(A ** (N + 1) * state[0]))


def _solve_second_order(x, y, N):
    step = t.all(s[t + 1].eq(2 * s[t] - s[t - 1]), 1, N)
    return vary_premises(
        s[N].eq(x + N * y), [step, s[0].eq(x), s[1].eq(x + y)], [step, s[0].eq(x)], [step, s[1].eq(x + y)]
    )


def equate(lhs, *values):
    return [term(lhs).eq(value) for value in values]


def _average_normals(x, a, f, N):
    weighted = Normal(x, a).of(sample).var(t.sum(f(t) * sample[t], 1, N))
    return equate(weighted, a * t.sum(f(t) ** 2, 1, N), a * t.sum(f(t), 1, N) ** 2)


def _multiply_members(x, a, m, k):
    mean = Normal(x, a).of(sample)(sample[m] * sample[k])
    return [Implies(m.ne(k), mean.eq(x**2)), mean.eq(x**2)]


RECURRENCES = [
    _unroll_average,
    _discount_rewards,
    _bound_rate,
    _telescope_bounds,
    _multiply_rates,
    _iterate_matrix,
    _solve_second_order,
]

SAMPLES = [
    _average_normals,
    _multiply_members,
    lambda p, x, L: equate(
        Bernoulli(p).of(coins)(exp(x * t.sum(coins[t], 1, L))), (1 - p + p * exp(x)) ** L, exp(x * p * L)
    ),
    lambda a, N: equate(Exponential(a).of(sample)(t.sum(sample[t], 1, N) ** 2), N * (N + 1) / a**2, N**2 / a**2),
    lambda a, x: equate(integral(density("q_")((z - x) / a), z), a, 1 / a),
    lambda x, y: equate(
        integral(function("f_")(z + 1), z, x, y), *(integral(function("f_")(z), z, x + c, y + c) for c in (1, -1))
    ),
]
