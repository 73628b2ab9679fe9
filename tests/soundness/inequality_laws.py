"""Laws for the classical inequalities and for the steps of convergence proofs, in the format of `laws.py`."""

from checker import KL, Implies, cosh, each, exp, frac, index, log, norm, norm_squared, simplex, sin, size, sqrt, tanh
from checker.language.statements import build_optimum

T = size("T")
n, j = index("n", T), index("j", T)
first, second = simplex("pi", T), simplex("nu", T)
divergence = KL(first[n], second[n], n)


def upper(subject, *bounds, given=None):
    return [subject <= bound if given is None else Implies(given, subject <= bound) for bound in bounds]


def _bound_descent_step(a, b, x, y, e, h):
    premises = (x <= y - a * norm_squared(e) + b * a**2 / 2 * norm_squared(e)) & (y <= e.T * h) & (a * b <= 1)
    progress = (norm_squared(h) - norm_squared(h - a * e)) / (2 * a)
    return upper(x, progress, progress / 2, progress - a * norm_squared(e) / 9, given=premises)


def _bound_moment_generating_function(f, x, y, z):
    value = log(n.sum(first[n] * exp(z * f(n))))
    mean, width = z * n.sum(first[n] * f(n)), (z * (y - x)) ** 2
    return upper(value, mean + width / 8, mean + width / 9, width / 8, given=n.all(f(n) >= x) & n.all(f(n) <= y))


def _maximise_regularised_reward(f, a):
    objective = n.sum(first[n] * f(n)) - a * divergence
    values = [second[n] * exp(f(n) * s) / j.sum(second[j] * exp(f(j) * s)) for s in (1 / a, a, -1 / a)]
    return [build_optimum("max", objective, {first: each(n, value)}) for value in values]


CLASSICAL_INEQUALITIES = [
    _bound_descent_step,
    _bound_moment_generating_function,
    _maximise_regularised_reward,
    lambda e, h, a: upper(2 * e.T * h, *(a * norm_squared(e) + norm_squared(h) * s for s in (1 / a, a, 1 / (2 * a)))),
    lambda e, h, P: upper(2 * e.T * h, e.T * P * e + h.T * P.I * h, e.T * P * e + h.T * P * h),
    lambda e, h, p, x: [
        norm_squared(w * e + (1 - w) * h) <= w * norm_squared(e) + (1 - w) * norm_squared(h) for w in (p, x)
    ],
    lambda e, h, a, b: upper(e.T * h, a * b, a * b / 2, a, given=(norm(e) <= a) & (norm(h) <= b)),
    lambda e, h, x: upper(norm(x * e + h), abs(x) * norm(e) + norm(h), x * norm(e) + norm(h)),
    lambda f, g: upper(n.max(f(n) + g(n)), n.max(f(n)) + n.max(g(n)), n.max(f(n)) + n.min(g(n))),
    lambda f, g: upper(abs(n.max(f(n)) - n.max(g(n))), n.max(abs(f(n) - g(n))), n.max(f(n) - g(n))),
    lambda f, a, x: [s * n.sum(first[n] * f(n)) <= s * n.max(f(n)) for s in (a, x)],
    lambda f, g: upper(abs(n.sum(f(n) * g(n))), n.max(abs(f(n))) * n.sum(abs(g(n))), n.max(f(n)) * n.sum(abs(g(n)))),
    lambda w, p: upper(
        n.sum(w(n) ** p * first[n] ** (1 - p)),
        n.sum(w(n)) ** p * n.sum(first[n]) ** (1 - p),
        n.sum(w(n)) ** (1 - p) * n.sum(first[n]) ** p,
    ),
    lambda w: upper(n.product(w(n)), (n.sum(w(n)) / T) ** T, n.sum(w(n)) / T),
    lambda f: [n.sum(first[n] * F(f(n))) >= F(n.sum(first[n] * f(n))) for F in (lambda s: log(1 + exp(s)), tanh)],
    lambda a: upper(a * n.sum(abs(first[n] - second[n])) ** 2, 2 * a * divergence, frac(19, 10) * a * divergence),
    lambda a: upper(n.sum(a / sqrt(n)), 2 * a * sqrt(T), frac(19, 10) * a * sqrt(T)),
    lambda a: upper(log((T + a + 1) / (a + 1)), n.sum(1 / (n + a)), n.sum(1 / (n + a + 1))),
    lambda w: upper(n.sum(w(n) / (1 + j.sum(w(j), 1, n))), log(1 + n.sum(w(n))), log(1 + n.sum(w(n))) / 2),
    lambda x: upper(cosh(x), exp(x**2 / 2), exp(x**2 * frac(49, 100))),
    lambda x: upper(exp(x), 1 + x + x**2, 1 + x + frac(7, 10) * x**2, given=x <= 1),
    lambda x, y: upper(abs(sin(x) - sin(y)), abs(x - y), frac(9, 10) * abs(x - y), x - y),
    lambda x, y: upper(4 * x * y, x**4 + y**4 + 2, x**4 + y**4 + frac(19, 10)),
    lambda p, u: upper(p * u, u**2 * p**3 + frac(1, 4) / p, u**2 * p**3 + frac(1, 4)),
    lambda f, x, a: upper(
        n.sum(first[n] * f(n) ** 2),
        *(w * n.sum(first[n] * (f(n) - x)) + x**2 for w in (2 * x + a, 2 * x)),
        given=n.all(f(n) >= x) & n.all(f(n) <= x + a),
    ),
    lambda a, b: upper(b * log(a), a + b * log(b) - b, a + b * log(b) - frac(11, 10) * b),
]
