"""Each special function against SymPy's own value, and its dual-number slope against SymPy's derivative."""

import flint
import pytest
import sympy
from sympy import Rational as R

from checker.ir import functions
from checker.numeric.errors import DomainError, UndefinedError
from checker.numeric.evaluation.functions import FUNCTIONS
from checker.numeric.evaluation.values import ONE, Dual

LEADING = {
    "polygamma": (2,), "zeta": (R(5, 2),), "polylog": (3,), "betainc": (R(3, 2), R(1, 3)), "mod": (R(9, 4),),
    **dict.fromkeys(("beta", "binomial", "rf", "ff", "atan2", "lowergamma", "uppergamma", "max", "min"), (R(7, 3),)),
    **dict.fromkeys(("besseli", "besselj", "besselk", "bessely", "hyp0f1"), (R(4, 3),)),
    "hyp1f1": (R(1, 3), R(5, 2)), "hyp2f1": (R(1, 3), R(-3, 4), R(5, 2)),
}  # fmt: skip
NAMES = {"abs": "Abs", "max": "Max", "min": "Min", "mod": "Mod"}
PLACES = {"acosh": R(8, 5), "factorial2": R(7)}


def make_fraction(value):
    return flint.fmpq(int(R(value).p), int(R(value).q))


def compute_reference(name, x):
    if name.startswith("hyp"):
        return sympy.hyper(LEADING[name][:-1], LEADING[name][-1:], x)
    if name == "betainc":
        return sympy.betainc(*LEADING[name], 0, x)
    return getattr(sympy, NAMES.get(name, name))(*LEADING.get(name, ()), x)


def test_every_function_of_the_core_is_evaluated():
    assert set(FUNCTIONS) == set(functions.FUNCTIONS)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_value_and_slope(name):
    x, leading = PLACES.get(name, R(2, 5)), [make_fraction(value) for value in LEADING.get(name, ())]
    assert float(FUNCTIONS[name](*leading, make_fraction(x))) == pytest.approx(
        float(compute_reference(name, x).evalf()), rel=1e-11
    )
    if name != "factorial2":
        step = R(1, 10**9)
        expected = (compute_reference(name, x + step).evalf(40) - compute_reference(name, x - step).evalf(40)) / (
            2 * step
        )
        found = FUNCTIONS[name](*leading, Dual(1, make_fraction(x), ONE))
        assert float(found.slope if type(found) is Dual else 0) == pytest.approx(float(expected), rel=1e-9)


@pytest.mark.parametrize("name", ["binomial", "rf", "ff"])
def test_integer_conventions(name):
    for n in range(-4, 5):
        for k in range(0 if name != "binomial" else -2, 6):
            assert FUNCTIONS[name](flint.fmpq(n), flint.fmpq(k)) == make_fraction(getattr(sympy, name)(n, k))


def test_domain_error_differs_from_pole_and_breakpoint():
    with pytest.raises(DomainError):
        FUNCTIONS["log"](-ONE)
    for name, argument in (
        ("log", ONE - 1),
        ("gamma", -ONE),
        ("abs", Dual(1, ONE - 1, ONE)),
        ("floor", Dual(1, ONE, ONE)),
    ):
        with pytest.raises(UndefinedError) as caught:
            FUNCTIONS[name](argument)
        assert not isinstance(caught.value, DomainError)
