"""Seeded random terms, with evaluation as the oracle for the prover alone.

NORMAL_FORM_SEEDS=0:5000 in the environment gives a longer run.
"""

import os
import random

import pytest

from checker import (
    Max,
    Min,
    binomial,
    bit,
    bits,
    cases,
    cos,
    count,
    digamma,
    engine,
    erf,
    exp,
    factorial,
    floor,
    frac,
    gamma,
    index,
    indicator,
    integer,
    log,
    nonnegative,
    nonnegatives,
    one_hot,
    positive,
    positives,
    real,
    reals,
    sign,
    simplex,
    sin,
    size,
    sqrt,
    symbolic,
    tanh,
    term,
    unit,
    verify,
)
from checker.ir.errors import ClaimError
from checker.ir.operators import Op
from checker.ir.traversal import replace_args
from checker.symbolic import normal
from checker.symbolic.core.context import Context, StepLimitError

SEEDS = range(*map(int, os.environ.get("NORMAL_FORM_SEEDS", "0:60").split(":")))
N, L, m, b = size("N"), count("L"), integer("m"), bit("b")
x, y, a, u, t = real("x"), real("y"), positive("a"), nonnegative("u"), unit("t")
free = index("h", N)
INDICES = [integer(name) for name in "ijk"]
ANYWHERE = [reals("s"), positives("p"), nonnegatives("v"), bits("c")]
UP_TO_N = [simplex("w", N), one_hot("z", N)]
TABLE = reals("A", None, None)
PREMISES = [
    [],
    [],
    [],
    [x < 0],
    [x.eq(0)],
    [u.eq(0)],
    [L.eq(0)],
    [x > y],
    [m < 0],
    [(x * y).eq(1)],
    [a.eq(1)],
    [(x**2).eq(y**2)],
]


class TermGenerator:
    """Random terms, rich in what makes a rule fail: zeros, negative values, empty ranges and poles."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice

    def pick_integer(self, scope):
        return self.pick([N, L, m, b, free, term(self.pick([-1, 0, 1, 2])), *scope, *scope, *scope])

    def pick_leaf(self, scope):
        position = self.pick([*scope, *scope, *scope, free])
        return self.pick(
            [
                self.pick([x, y, a, u, t, x]),
                self.pick([x, y, a, u, t, frac(1, 2), term(2), term(-1)]),
                self.pick_integer(scope),
                self.pick(ANYWHERE)[position + self.pick([0, 0, 1, -1])],
                self.pick(ANYWHERE + UP_TO_N)[position],
                self.pick([TABLE[position, self.pick([*scope, free])], self.pick(ANYWHERE)[position]]),
            ][: 6 if scope or self.random.random() < 0.2 else 3]
        )

    def pick_condition(self, scope):
        left, right = self.pick(
            [
                (self.pick_integer(scope), self.pick_integer(scope)),
                (self.pick_leaf(scope), self.pick([term(0), self.pick_leaf(scope)])),
            ]
        )
        return self.pick([left < right, left <= right, left.eq(right), left.ne(right)])

    def pick_limits(self, scope):
        return self.pick(
            [
                (1, N),
                (1, N),
                (1, N),
                (1, L),
                (0, N - 1),
                (2, N),
                (1, N + 1),
                (1, m),
                (1, 2),
                (free, N),
                *((1, i) for i in scope),
                *((i, N) for i in scope),
            ]
        )

    def build_term(self, depth, scope=()):
        if depth == 0:
            return self.pick_leaf(scope)

        def part():
            return self.build_term(self.random.randrange(depth), scope)

        def bound(over):
            i = INDICES[len(scope) % 3]
            return getattr(i, over)(
                self.build_term(depth - 1, (*scope, i)), *self.pick_limits([j for j in scope if j is not i])
            )

        return self.pick(
            [
                *[lambda: part() + part(), lambda: part() - part(), lambda: part() * part()] * 2,
                *[lambda: part() / part(), lambda: bound("sum")] * 3,
                lambda: bound("product"),
                lambda: bound(self.pick(["product", "max", "min"])),
                lambda: part() ** self.pick([2, -1, 3, frac(1, 2), frac(-1, 2), frac(3, 2)]),
                lambda: (
                    part()
                    ** self.pick([self.pick_leaf(scope), self.pick_integer(scope) + 1, self.pick_leaf(scope) / 2])
                ),
                lambda: self.pick([exp, log, sqrt, abs])(part()),
                lambda: self.pick([exp, log, sign, floor, tanh, sin, cos, erf])(part()),
                lambda: self.pick([gamma, factorial, digamma])(self.pick_leaf(scope) + self.pick([-1, 0, 1, 2])),
                lambda: binomial(self.pick_integer(scope), self.pick_integer(scope)),
                lambda: self.pick([Max, Min])(part(), part()),
                lambda: indicator(self.pick_condition(scope)) * part(),
                lambda: cases((part(), self.pick_condition(scope)), (part(), True)),
            ]
        )()

    def pick_law(self):
        """Return both sides of an elementary law, which holds for some kinds of operand and not for others."""
        f, g, h = (self.build_term(self.pick([0, 0, 1, 2])) for _ in range(3))
        i, j = INDICES[:2]
        fi, gi, fij = (
            self.build_term(self.pick([0, 1, 2]), (i,)),
            self.build_term(self.pick([0, 1]), (i,)),
            self.build_term(1, (i, j)),
        )
        (low, high), k = self.pick_limits([]), self.pick_integer(())
        gate, switch = indicator(self.pick_condition(())), indicator(self.pick_condition((i,)))
        return self.pick(
            [
                (sqrt(f**2), f),
                (sqrt(f * g) ** 2, abs(f) * abs(g)),
                ((f**g) ** h, f ** (g * h)),
                ((f * g) ** h, abs(f) ** h * abs(g) ** h),
                (f ** (g + 1), f**g * f),
                (f**g * f ** (1 - g), f),
                (abs(f * g), f * abs(g)),
                (abs(f**g), f**g),
                (sign(f) ** 2, 1),
                (sign(f * g), sign(f)),
                (f**g, indicator(f.ne(0)) * f**g),
                (log(f**2 * g**2), 2 * log(abs(f)) + log(g**2)),
                (exp(g * log(f**2)), f ** (2 * g)),
                (f * cases((g / f, f.ne(0)), (0, True)), g),
                (Max(f * g, f * h), f * Max(g, h)),
                (indicator(f * g > 0), indicator(g > 0)),
                (indicator(f / g >= h), indicator(f >= g * h)),
                (floor(f + g), floor(f) + g),
                (gamma(f + 1), f * gamma(f)),
                (k * binomial(m, k), m * binomial(m - 1, k - 1)),
                (binomial(m, k), binomial(m, m - k)),
                (i.sum(f, low, high), f * (high - low + 1)),
                (i.product(f, low, high), f ** (high - low + 1)),
                (i.sum(fi / f, low, high) * f, i.sum(fi, low, high)),
                (i.sum(fi / i.sum(fi, low, high), low, high), 1),
                (i.sum(fi, low, high + 1), i.sum(fi, low, high) + fi.subs({i: high + 1})),
                (i.sum(fi, low, high), i.sum(fi, low, k) + i.sum(fi, k + 1, high)),
                (i.sum(fi.subs({i: i + 1}) - fi, low, high), fi.subs({i: high + 1}) - fi.subs({i: low})),
                (i.sum(indicator(i.eq(k)) * fi, low, high), fi.subs({i: k})),
                (i.sum(indicator(i <= k) * fi, low, high), i.sum(fi, low, k)),
                (i.sum(j.sum(fij, 1, i), low, high), j.sum(i.sum(fij, j, high), low, high)),
                (i.sum(j.sum(fij, low, high), 1, N), j.sum(i.sum(fij, 1, N), low, high)),
                (i.product(fi**f, low, high), i.product(fi, low, high) ** f),
                (i.product(f**gi, low, high), f ** i.sum(gi, low, high)),
                (i.product(fi * gi, low, high), i.product(fi, low, high) * i.product(gi, low, high)),
                (sqrt(i.product(fi**2, low, high)), i.product(fi, low, high)),
                (gate * f / (gate * f + g * gate), f / (f + g)),
                (i.sum(gate * fi / i.sum(gate * fi, low, high), low, high), 1),
                (i.sum(switch * f / i.sum(switch, low, high), low, high), f),
                (gate * f ** (g - 1) * f, gate * f**g),
                (gate * (f**g / f + h) ** -1, gate * f / (f**g + f * h)),
                (f * gate / f, gate),
                (i.product(switch * fi, low, high), i.product(fi, low, high) * i.product(switch, low, high)),
                (
                    i.sum(switch * abs(fi) * j.sum(fij, 1, N), low, high),
                    j.sum(i.sum(switch * abs(fi) * fij, low, high), 1, N),
                ),
                (Max(f, g) - Min(f, g), abs(f - g)),
                (i.max(f * fi, low, high), f * i.max(fi, low, high)),
            ]
        )

    def mutate_term(self, node):
        """One operand, at some depth, changed a little."""
        positions = [
            position
            for position, arg in enumerate(node.args)
            if arg.op != Op.CONSTANT and (arg.args or arg.op == Op.NUMBER)
        ]
        if (
            node.op in (Op.MEMBER, Op.INDICATOR, Op.PIECEWISE, Op.SUM, Op.PRODUCT, Op.LARGEST, Op.SMALLEST)
            or not positions
            or self.random.random() < 0.3
        ):
            return self.pick([node + 1, -node, 2 * node, abs(node), node**2, node * indicator(self.pick_condition(()))])
        position = self.pick(positions)
        return replace_args(
            node, [self.mutate_term(arg) if at == position else arg for at, arg in enumerate(node.args)]
        )


def build_claim(left, right, given):
    return engine.reduce_claim(term(left).eq(right), given)[0].claim


def find_counterexample(left, right, given):
    try:
        return verify(term(left).eq(right), given, prove=False).counterexample
    except ClaimError:
        return None


def simplify_term(original, given):
    claim = build_claim(original, 0, given)
    try:
        return normal.simplify(claim.statement.args[0], Context(claim.given))
    except StepLimitError:
        return original


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_the_normal_form_has_the_value_of_its_term(seed):
    terms = TermGenerator(seed)
    original, given = terms.build_term(terms.pick([2, 3, 4])), terms.pick(PREMISES)
    form = simplify_term(original, given)
    assert find_counterexample(original, form, given) is None, f"{original} became {form}, given {given}"


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_what_is_proved_is_not_refuted(seed):
    terms = TermGenerator(seed)
    (left, right), given = terms.pick_law(), terms.pick(PREMISES)
    for other in (term(right), terms.mutate_term(term(right))):
        if symbolic.prove(build_claim(left, other, given)) is not None:
            assert find_counterexample(left, other, given) is None, f"proved {left} = {other}, given {given}"


@pytest.mark.slow
def test_the_laws_are_both_proved_and_refuted():
    """Else the test above could not fail."""
    laws = [TermGenerator(seed).pick_law() for seed in range(30)]
    proved = [symbolic.prove(build_claim(left, right, [])) is not None for left, right in laws]
    refuted = [not shown and find_counterexample(*law, []) is not None for law, shown in zip(laws, proved, strict=True)]
    assert sum(proved) >= 10
    assert sum(refuted) >= 4
