"""False claims that a rule would prove if it forgot a condition, and SymPy objects that invite another meaning."""

import pytest
import sympy

from checker import (
    Max,
    Min,
    cases,
    cos,
    density,
    diagonal,
    engine,
    exp,
    factorial,
    function,
    index,
    indicator,
    integer,
    integral,
    labels,
    limit,
    log,
    oo,
    pi,
    real,
    sign,
    size,
    sqrt,
    symbolic,
    tanh,
    term,
    verify,
)
from checker.language.statements import build_comparison, build_optimum

x, t, i, N, f = real("x"), real("t"), integer("i"), size("N"), function("f")
even = term(sympy.Symbol("k", even=True))
logs = i.sum(log(f(i)), 1, N)

FALSE = {
    "a positive diagonal matrix has zeros": diagonal("L", N, "positive")[index("a", N), index("b", N)] > 0,
    "an integral may be infinite": integral(1 / t, t, 1, oo) < oo,
    "a series may be infinite": i.sum(1 / i, 1, oo) < oo,
    "a limit may be infinite": limit(-t, t, oo) > -oo,
    "a fact of each index is none of the reals between": (logs + integral(abs(f(t)), t, 1, N)).eq(
        logs + integral(f(t), t, 1, N)
    ),
    "the cases of a part miss its poles": cases((x * (Max(1 / x, 0) + Min(1 / x, 0)), (x**3 + x).ne(0)), (5, True)).eq(
        1
    ),
    "half an even exponent may be odd": sign((-1 - x**2) ** (even / 2)).eq(1),
    "an indicator switches a logarithm off": (indicator(x > 0) * log(x) + abs(x)).eq(indicator(x > 0) * log(x) + x),
}


@pytest.mark.parametrize("name", FALSE)
def test_it_is_refuted_and_not_proved(name):
    assert symbolic.prove(engine.reduce_claim(FALSE[name])[0].claim) is None
    assert verify(FALSE[name]).verdict == "refuted"


@pytest.mark.parametrize(
    ("value", "constraints"),
    [(-1, [sqrt(x) >= 0]), (0, [x**3 >= x**2, x > 0])],
    ids=["a constraint is undefined there", "it is far from the region"],
)
def test_an_optimum_outside_its_region_is_not_proved(value, constraints):
    statement = build_optimum("min", (x - value) ** 2, {x: value})
    assert symbolic.prove(engine.reduce_claim(statement, [x > value])[0].claim) is not None
    assert symbolic.prove(engine.reduce_claim(statement, constraints)[0].claim) is None


def test_a_side_that_vanishes_on_a_region_is_not_proportional():
    assert verify(build_comparison("proportional", x, x + abs(x), x)).verdict == "refuted"


def test_an_optimum_is_not_refuted_where_its_objective_is_undefined():
    assert verify(build_optimum("max", log(t) - x**2, {x: 0}), [x + t >= 0]).verdict.holds


def test_interval_between_two_breakpoints_is_searched():
    assert verify((indicator(x > 137) * indicator(x < 137 + term(10) ** -9)).eq(0)).verdict == "refuted"


@pytest.mark.slow
def test_a_claim_is_not_confirmed_on_the_few_functions_for_which_it_converges():
    assert not verify(integral(log(density("q")(t) / density("p")(t)), t) >= 0).verdict.holds


def test_a_premise_that_only_seems_met_gives_no_counterexample():
    assert verify(t < 1, [t <= tanh(x), x > 1000], prove=False).verdict != "refuted"


def test_a_convergent_series_is_finite():
    assert verify(i.sum(1 / i**2, 1, oo) < oo).verdict == "proved"


@pytest.mark.slow
def test_indicator_does_not_mask_a_zero_count():
    n, k, z = index("n", N), index("k", 3), labels("z", N, of=3)
    chosen = indicator(z[n].eq(k))
    assert verify(n.sum(chosen / n.sum(chosen)).eq(1)).verdict.holds


@pytest.mark.slow
@pytest.mark.parametrize(
    "claim",
    [
        integral(cos(100 * t) * exp(-(t**2)), t).eq(0),
        integral(exp(-(t**2) + x * t), t).eq(sqrt(pi) * exp(x**2 / 4) + exp(-(10**4) - x**2)),
        (factorial(10**6 + N) + 1).eq(factorial(10**6 + N)),
    ],
    ids=["below the error of quadrature", "beside a closed form", "beside a huge term"],
)
def test_difference_below_working_precision_is_refuted(claim):
    assert verify(claim, prove=False).verdict != "refuted"
    assert "difference" in verify(claim).counterexample.note


def test_no_difference_is_reported_where_the_sides_are_undefined():
    result = verify(integral(sqrt(x) ** 2 * t, t, 0, 1).eq(abs(x) / 2))
    assert (result.verdict, result.domain) == ("undecided", ("x >= 0",))


@pytest.mark.parametrize("claim", [cos(x - pi) < 1, (x**2 - 2) ** 2 > 0, x**4 + 4 > 4 * x**2], ids=str)
def test_strict_inequality_fails_where_the_sides_are_equal(claim):
    assert not verify(claim).verdict.holds


@pytest.mark.parametrize(
    ("side", "expected_message"),
    [(sympy.Symbol("z", imaginary=True), "complex"), (sympy.sin(sympy.MatrixSymbol("A", 2, 2)), "applyfunc")],
)
def test_what_means_something_else_in_sympy_is_not_read(side, expected_message):
    assert expected_message in verify(sympy.Eq(side, side, evaluate=False)).reason
