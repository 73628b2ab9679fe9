"""Check each property in `FUNCTIONS` against mpmath, which neither half of the engine uses for these values."""

from fractions import Fraction
from itertools import pairwise, product

import mpmath
import pytest
import sympy

from checker.ir.build import PI, number
from checker.ir.functions import FUNCTIONS, POSITIVE, REALS
from checker.ir.operators import Op

POINTS = [Fraction(n, 8) for n in (-27, -11, -8, -5, -1, 0, 1, 3, 7, 8, 13, 29)]
REFERENCES = {
    "abs": abs, "max": max, "min": min, "ceiling": mpmath.ceil, "mod": lambda x, m: x % m, "factorial2": mpmath.fac2,
    "LambertW": mpmath.lambertw, "Si": mpmath.si,
    "besseli": lambda v, x: mpmath.besseli(abs(v) if v.is_integer() else v, x),
    "Ei": mpmath.ei, "Ci": mpmath.ci, "polylog": lambda _, x: mpmath.polylog(2, x).real,
    "Shi": mpmath.shi, "Chi": mpmath.chi,
    "uppergamma": mpmath.gammainc,
    "lowergamma": lambda a, x: mpmath.gammainc(a, 0, x), "betainc": lambda a, b, x: mpmath.betainc(a, b, 0, x),
    "polygamma": lambda _, x: mpmath.psi(1, x),
}  # fmt: skip
OPERATIONS = {Op.ADD: mpmath.fsum, Op.MUL: mpmath.fprod, Op.POW: lambda pair: mpmath.power(*pair)}


def evaluate_function(name, *arguments):
    """Return the real value as a float, or None where it is undefined."""
    try:
        value = complex((REFERENCES.get(name) or getattr(mpmath, name))(*map(float, arguments)))
    except ValueError, ZeroDivisionError:
        return None
    return value.real if value.imag == 0 and mpmath.isfinite(value) else None


def evaluate_term(node):
    if not node.args:
        return mpmath.pi if node is PI else float(node.value)
    values = [evaluate_term(arg) for arg in node.args]
    return evaluate_function(node.function, *values) if node.op == Op.CALL else OPERATIONS[node.op](values)


def is_within(value, bounds):
    excluded = (bounds.low_open and value == bounds.low) or (bounds.high_open and value == bounds.high)
    return bounds.low <= value <= bounds.high and not excluded


def sample_graph(spec, *argument_bounds):
    """Return the (arguments, value) pairs at the sample points in `argument_bounds` where the function is defined."""
    bounds = argument_bounds or [REALS] * (spec.arity or 2)
    axes = [[x for x in POINTS[:: len(bounds)] if is_within(x, axis)] for axis in bounds]
    graph = [(point, value) for point in product(*axes) if (value := evaluate_function(spec.name, *point)) is not None]
    assert graph
    return graph


def for_specs_with(field):
    names = [name for name, spec in FUNCTIONS.items() if getattr(spec, field) and getattr(spec, field) != REALS]
    return pytest.mark.parametrize("spec", [FUNCTIONS[name] for name in names], ids=names)


@pytest.mark.parametrize("name", [name for name, spec in FUNCTIONS.items() if spec.domain])
def test_domain(name):
    spec = FUNCTIONS[name]
    for x in POINTS:
        assert (evaluate_function(name, *[x] * (spec.arity or 2)) is not None) == is_within(x, spec.domain)


@for_specs_with("value_range")
def test_value_range(spec):
    assert all(is_within(value, spec.value_range) for _, value in sample_graph(spec, *spec.range_arguments))


@for_specs_with("is_odd")
def test_parity(spec):
    for (x,), value in sample_graph(spec):
        assert evaluate_function(spec.name, -x) == pytest.approx(-value)


@for_specs_with("inverse")
def test_inverse(spec):
    for (y,), x in sample_graph(FUNCTIONS[spec.inverse]):
        assert evaluate_function(spec.name, x) == pytest.approx(float(y))


@for_specs_with("monotonicity")
def test_monotonicity(spec):
    assert all(spec.monotonicity * (b - a) > 0 for (_, a), (_, b) in pairwise(sample_graph(spec, spec.domain)))


@for_specs_with("curvature")
def test_curvature(spec):
    graph = sample_graph(spec, REALS if spec.domain == REALS else POSITIVE)
    slopes = [(b - a) / (y - x) for ((x,), a), ((y,), b) in pairwise(graph)]
    assert all(spec.curvature * (b - a) > 0 for a, b in pairwise(slopes))


@for_specs_with("definition")
def test_definition(spec):
    for point, value in sample_graph(spec):
        assert evaluate_term(spec.definition(*map(number, point))) == pytest.approx(value)


@for_specs_with("smooth_if_positive")
def test_function_is_continuous_where_declared_smooth(spec):
    for point in product(POINTS[:: spec.arity], repeat=spec.arity):
        if all(evaluate_term(part) > 0 for part in spec.smooth_if_positive(*map(number, point))):
            value = evaluate_function(spec.name, *point)
            assert value is not None
            is_entire = spec.name.startswith("bessel") and point[-1] <= 0  # only for a fixed integer order
            nearby = (point[0], point[1] + 1e-9) if is_entire else (x + 1e-9 for x in point)
            assert evaluate_function(spec.name, *nearby) == pytest.approx(value, rel=1e-5, abs=1e-5)


@pytest.mark.parametrize("name", [name for name in FUNCTIONS if not name.startswith("hyp")])  # those are SymPy's hyper
def test_sympy_class(name):
    spec = FUNCTIONS[name]
    assert getattr(sympy, spec.sympy_name or spec.name).__name__ == (spec.sympy_name or spec.name)
