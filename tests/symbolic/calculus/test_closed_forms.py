"""Whatever value the rules give a random integral, series or limit, evaluation must not refute it.

The parameters include zero, negative and borderline values and symbols of unknown sign, so many of the formulas
diverge, and many have no value that holds throughout. CHECKER_LONG_RUN multiplies the number of formulas.
"""

import os
import random
from fractions import Fraction

import pytest

import checker as c
from checker import Verdict, binomial, cos, exp, factorial, log, oo, sin, sqrt, term, verify
from checker.engine import reduce_claim
from checker.ir.operators import BINDERS, Op
from checker.ir.terms import make_term
from checker.ir.traversal import walk_terms
from checker.symbolic import normal
from checker.symbolic.core.context import Context, StepLimitError

ROUNDS = 60 * int(os.environ.get("CHECKER_LONG_RUN", "1"))
x, t, a, p, k, n = c.real("x"), c.real("t"), c.positive("a"), c.unit("p"), c.integer("k"), c.count("n")
NUMBERS = [term(Fraction(text)) for text in ("-2", "-3/2", "-1", "-1/2", "0", "1/3", "1/2", "1", "1", "2", "2", "3")]


def generate_parameters(rng):
    return (rng.choice([a, -a, t, p] if rng.random() < 0.25 else NUMBERS) for _ in range(2))


def generate_product(rng, factors, max_count):
    body = term(1)
    for _ in range(rng.randint(1, max_count)):
        body *= rng.choice(factors)(*generate_parameters(rng))
    return body


INTEGRANDS = [
    lambda u, v: x**u, lambda u, v: x + u, lambda u, v: exp(u * x), lambda u, v: exp(-((x - u) ** 2) * v),
    lambda u, v: exp(-u * x**v), lambda u, v: (1 - x) ** u, lambda u, v: (u + x) ** v,
    lambda u, v: (u + x**2) ** v, lambda u, v: 1 / (x**2 + u * x + v), lambda u, v: log(x),
    lambda u, v: log(1 + u * x), lambda u, v: sin(u * x + v), lambda u, v: cos(u * x),
    lambda u, v: abs(x - u), lambda u, v: c.indicator(u * x > v), lambda u, v: c.Max(x, u, v * x),
    lambda u, v: (1 + exp(u * x)) ** v, lambda u, v: c.erf(u * x + v), lambda u, v: exp(-x - u / x),
    lambda u, v: exp(-u * log(x) ** 2), lambda u, v: c.atan(u * x), lambda u, v: exp(-abs(x - u)),
]  # fmt: skip
RANGES = [(0, oo), (0, oo), (-oo, oo), (-oo, oo), (0, 1), (0, 1), (1, oo), (-1, 1), (-oo, t), (a, 2), (t, 1), (3, 1)]
SUMMANDS = [
    lambda u, v: k, lambda u, v: k + u, lambda u, v: u**k, lambda u, v: p**k, lambda u, v: (-1) ** k,
    lambda u, v: u ** (n - k), lambda u, v: 1 / factorial(k), lambda u, v: 1 / factorial(k + 2),
    lambda u, v: 1 / factorial(2 * k), lambda u, v: binomial(n, k), lambda u, v: binomial(n, k),
    lambda u, v: binomial(u, k), lambda u, v: binomial(k + u, k), lambda u, v: binomial(u, n - k),
    lambda u, v: 1 / (k + u), lambda u, v: (k + u) ** v, lambda u, v: exp(u * k),
    lambda u, v: c.gamma(k + u) / c.gamma(k + v), lambda u, v: c.beta(k + a, n - k + 1),
]  # fmt: skip
COUNTS = [(0, oo), (0, oo), (1, oo), (2, oo), (0, n), (0, n), (1, n), (0, n - 1), (2, n + 1)]
PARTS = [
    lambda u, v: x**u, lambda u, v: (u + x) ** v, lambda u, v: exp(u * x) - v, lambda u, v: exp(u / x),
    lambda u, v: log(u + x), lambda u, v: sin(u * x), lambda u, v: (1 + u / x) ** x, lambda u, v: 1 / x,
    lambda u, v: sqrt(x**2 + u) - x, lambda u, v: c.gamma(x + u) / c.gamma(x + v), lambda u, v: abs(x - u),
    lambda u, v: c.erf(u * x) - v, lambda u, v: c.atan(u / x), lambda u, v: c.digamma(x + u) - log(x),
    lambda u, v: c.tanh(u * x), lambda u, v: c.Max(u * x, v), lambda u, v: c.indicator(x > u),
]  # fmt: skip
POINTS = [(0, "+"), (0, "-"), (0, "+-"), (1, "+-"), (oo, "+-"), (oo, "+-"), (-oo, "+-")]
KINDS = {
    "integral": lambda rng: c.integral(generate_product(rng, INTEGRANDS, 3), x, *rng.choice(RANGES)),
    "sum": lambda rng: k.sum(generate_product(rng, SUMMANDS, 3), *rng.choice(COUNTS)),
    "product": lambda rng: k.product(generate_product(rng, SUMMANDS, 2), *rng.choice(COUNTS)),
    "limit": lambda rng: c.limit(generate_product(rng, PARTS, 3), x, *rng.choice(POINTS)),
}


def find_closed_form(formula):
    lowered = reduce_claim(make_term(Op.EQ, (formula, formula)))[0].claim.statement.args[0]
    try:
        value = normal.simplify(lowered, Context())
    except StepLimitError:
        return None
    return None if any(node.op in BINDERS for node in walk_terms(value)) else value


def find_counterexample(formula, value):
    try:
        result = verify(formula.eq(value), prove=False)
    except c.ClaimError:  # it is defined nowhere
        return None
    return f"{formula} = {value}: {result}" if result.verdict == Verdict.REFUTED else None


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_no_closed_form_is_refuted(kind):
    formulas = [KINDS[kind](random.Random(f"{kind} {seed}")) for seed in range(ROUNDS)]
    closed = [(formula, value) for formula in formulas if (value := find_closed_form(formula)) is not None]
    assert len(closed) >= ROUNDS // 6
    assert [counterexample for pair in closed if (counterexample := find_counterexample(*pair))] == []


@pytest.mark.parametrize("formula", [c.integral(x**a, x, 0, 1), k.sum(p**k, 0, oo), c.limit(sin(a * x) / x, x, 0)])
def test_the_oracle_catches_a_value_that_is_slightly_off(formula):
    assert find_counterexample(formula, find_closed_form(formula) * Fraction(1001, 1000))
