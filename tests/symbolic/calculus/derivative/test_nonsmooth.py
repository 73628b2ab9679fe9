"""Random formulas with coinciding breakpoints. A computed derivative must be correct where one exists."""

import os
import random
from fractions import Fraction
from math import floor, prod

import pytest

from checker import Max, Min, cases, d, engine, indicator, real, sign, term
from checker.ir.build import call
from checker.ir.operators import Op
from checker.symbolic.calculus import derivative
from checker.symbolic.core.context import Context

x = real("x")
STEP, TOLERANCE = Fraction(1, 10**12), Fraction(1, 10**6)
OPERATIONS = {
    "add": lambda *a: sum(a),
    "mul": lambda *a: prod(a),
    "pow": pow,
    "abs": abs,
    "max": max,
    "min": min,
    "sign": lambda a: (a > 0) - (a < 0),
    "floor": floor,
    "indicator": Fraction,
    "piecewise": lambda *a: next(value for value, holds in zip(a[::2], a[1::2], strict=True) if holds),
    "true": lambda: True,
    **{op: lambda a, b, op=op: getattr(Fraction(a), f"__{op}__")(b) for op in ("lt", "le", "gt", "ge", "eq", "ne")},
}


def evaluate_at(node, point):
    if node.op in (Op.NUMBER, Op.SYMBOL):
        return point if node.op == Op.SYMBOL else node.value
    return OPERATIONS[node.function or node.label or node.op](*(evaluate_at(arg, point) for arg in node.args))


def generate_formula(rng, depth):
    if depth == 0:
        return rng.choice([x, x, -x, 2 * x, x - 1, 1 - x, x * x, term(0), term(1)])
    a, b = generate_formula(rng, depth - 1), generate_formula(rng, rng.randrange(depth))
    left = rng.choice([x, x, -x, abs(x), generate_formula(rng, depth - 1)])
    edge = rng.choice([0, 0, 1])
    condition = rng.choice([left < edge, left <= edge, left > edge, left >= edge, left.eq(edge)])
    smooth = [a + b, a - b, a * b, a**2]
    kinked = [abs(a), Max(a, b), Min(a, b), sign(a) * b, call("floor", a) * b, indicator(condition) * a]
    return rng.choice([*smooth, *smooth, *kinked, *[cases((a, condition), (b, True))] * 3])


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("CHECKER_SEEDS", 8))))
def test_derivative_is_correct_at_each_breakpoint_where_it_exists(seed):
    rng, taken = random.Random(seed), 0
    for _ in range(60):
        # The comparison offers each corner a side.
        written = generate_formula(rng, rng.randint(1, 3)).eq(indicator(rng.choice([x > 0, x >= 0, x < 1])))
        body, other = engine.reduce_claim(written)[0].claim.statement.args
        whole = d(body, x).eq(other)
        result = derivative.eliminate_derivatives(whole, Context()).args[0]
        if result.op == Op.DERIVATIVE:
            continue
        taken += 1
        for point in map(Fraction, (-1, 0, 1, 2, "1/2")):
            left, right = (
                (evaluate_at(body, point + step) - evaluate_at(body, point)) / step for step in (-STEP, STEP)
            )
            if abs(left - right) < TOLERANCE:
                assert abs(evaluate_at(result, point) - right) < TOLERANCE, f"{body} at {point}: {result}"
    assert taken >= 20
