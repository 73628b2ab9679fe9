import pytest

from checker import (
    Outcomes,
    cases,
    count,
    engine,
    factorial,
    indicator,
    integer,
    integral,
    log,
    positive,
    real,
    reals,
    size,
    sqrt,
)
from checker.symbolic.core.context import Context
from checker.symbolic.signs import definedness

x, y, a, i, N, L, data = real("x"), real("y"), positive("a"), integer("i"), size("N"), count("L"), reals("data")


def lower_formula(formula):
    return engine.reduce_claim(formula.eq(0))[0].claim.statement.args[0]


@pytest.mark.parametrize(
    ("formula", "conditions"),
    [
        (log(x) + sqrt(y), [x > 0, y >= 0]),
        (1 / (x * y**2), [x.ne(0), y.ne(0)]),
        (factorial(i), [i >= 0]),
        (log(a + 1), []),
        (integral(log(x) * sqrt(y), y, 0, a), [x > 0]),
        (integral(log(x) * y, y, 0, L), []),
        (cases((log(x), y > 0), (0, True)), []),
        (indicator(y > 0) * log(x), []),
        (i.sum(data[i] * log(x), 1, N), [x > 0]),
    ],
    ids=str,
)
def test_implied_conditions(formula, conditions):
    assert definedness.get_implied_conditions(lower_formula(formula)) == conditions


def test_possibly_empty_sum_implies_only_quantified_conditions():
    assert [condition.op for condition in definedness.get_implied_conditions(lower_formula(i.sum(log(x), 1, L)))] == [
        "forall"
    ]


@pytest.mark.parametrize(
    ("total", "partial"),
    [(x / a, a / x), (x**N, x**i), (sqrt(x**2), sqrt(x)), (i.sum(1 / i, 1, N), i.sum(1 / i, 0, N))],
    ids=str,
)
def test_totality(total, partial):
    assert definedness.is_total(lower_formula(total), Context())
    assert not definedness.is_total(lower_formula(partial), Context())


def test_a_condition_that_always_holds_does_not_narrow_the_domain(proof):
    E = Outcomes()
    variance = E.var(E.variable("X"))
    assert proof(sqrt(variance) ** 2, variance).domain == ()
    assert proof(sqrt(variance - 1) ** 2, variance - 1).domain != ()
