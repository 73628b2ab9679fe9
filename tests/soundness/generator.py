"""Generates a claim from a seed."""

from inspect import signature
from random import Random
from typing import NamedTuple

from checker import Max, Min, Term, atan, exp, floor, frac, indicator, log, real, sign, sinh, sqrt, tanh, term
from checker.ir.build import COMPARISONS
from checker.ir.operators import Op
from checker.ir.traversal import replace_args
from checker.language.statements import build_optimum
from tests.symbolic.normal.test_soundness import PREMISES, TermGenerator

from .composite_laws import COMPOSITE_LAWS
from .laws import LAWS
from .operands import Operands

# Quadrature and long searches are expensive, so these kinds come up less often, and with simpler operands.
_EXPENSIVE_KINDS = (
    "matrix functions",
    "spectra",
    "matrix norms",
    "fourier",
    "blocks",
    "classical bounds",
    "integrals",
    "series",
    "limits",
    "optima",
    "probability",
    "recurrences",
    "samples",
)
_EXTRA_SYMBOL = real("zeta")
_PERTURBATIONS = [
    frac(1, 10**30),
    exp(-100 - _EXTRA_SYMBOL**2),
    Max(_EXTRA_SYMBOL - 10**9, 0),
    indicator(_EXTRA_SYMBOL.eq(frac(22, 7))),
    1 - sign(_EXTRA_SYMBOL) ** 2,
    abs(_EXTRA_SYMBOL) - _EXTRA_SYMBOL,
    indicator(abs(_EXTRA_SYMBOL - 5) < frac(1, 10**9)),
]


class Case(NamedTuple):
    kind: str
    statement: Term
    given: list[Term]
    holds: bool | None  # None where it is not known, and the two halves of the engine must only agree


def instantiate_law(law, operands):
    return law(*map(operands, signature(law).parameters))


def _build_law_case(kind, random):
    operands = Operands(random, random.choice((0, 1) if kind in _EXPENSIVE_KINDS else (0, 1, 1, 2)))
    true, *false = instantiate_law(random.choice(LAWS[kind]), operands)
    holds = random.random() < 0.5
    if holds:
        statement = true
    elif _get_conclusion(true).op == Op.EQ and _compares_scalars(_get_conclusion(true)) and random.random() < 0.25:
        statement = _transform_sides(true, lambda lhs, rhs: (lhs, rhs + random.choice(_PERTURBATIONS)))
    else:
        statement = random.choice(false)
    if _compares_scalars(_get_conclusion(statement)) and random.random() < 0.5:
        statement = _transform_sides(statement, _pick_monotone_transform(operands))
    return Case(kind, statement, operands.given, holds)


def _build_composite_case(kind, random):
    operands, law = Operands(random, random.choice((0, 1, 1))), random.choice(COMPOSITE_LAWS[kind])
    true, false = law(random) if "random" in signature(law).parameters else instantiate_law(law, operands)
    holds = random.random() < 0.5
    statement, given = random.choice(true if holds else false)
    return Case(kind, statement, [*operands.given, *given], holds)


def _get_conclusion(statement):
    return _get_conclusion(statement.args[1]) if statement.op == Op.IMPLIES else statement


def _compares_scalars(statement):
    return statement.op in COMPARISONS and all(side.shape is None and side.label != "oo" for side in statement.args)


def _transform_sides(statement, change):
    if statement.op == Op.IMPLIES:
        return replace_args(statement, (statement.args[0], _transform_sides(statement.args[1], change)))
    return replace_args(statement, change(*statement.args))


def _pick_monotone_transform(operands):
    """One strictly increasing function for both sides, written in two ways. A statement keeps its truth under it."""
    shift, scale = operands.build_noise(2), operands.build_scale()
    return operands.pick(
        lambda lhs, rhs: (lhs + shift, shift + rhs),
        lambda lhs, rhs: (lhs - rhs + shift, shift),
        lambda lhs, rhs: (scale * (lhs + shift), scale * rhs + shift * scale),
        lambda lhs, rhs: (lhs / scale, rhs * scale**-1),
        lambda lhs, rhs: (lhs * abs(lhs), sign(rhs) * rhs**2),
        lambda lhs, rhs: (atan(lhs), -atan(-rhs)),
        lambda lhs, rhs: (2 * sinh(lhs), exp(rhs) - exp(-rhs)),
    )


def _build_random_equation(kind, random):
    terms = TermGenerator(random.getrandbits(32))
    lhs, rhs = map(term, terms.pick_law())
    return Case(kind, lhs.eq(random.choice((rhs, rhs, terms.mutate_term(rhs)))), random.choice(PREMISES), None)


def _build_random_tree(random, depth, leaves):
    if depth == 0:
        return term(random.choice(leaves))
    f, g = _build_random_tree(random, depth - 1, leaves), _build_random_tree(random, random.randrange(depth), leaves)
    pairs = [f + g, f + g, f - g, f - g, f * g, f * g, f / g, f**g, Max(f, g), Min(f, g), indicator(f > g)]
    return random.choice([*pairs, -f, f**2, f**3, 1 / f, exp(f), log(f), sqrt(f), abs(f), tanh(f), sign(f), floor(f)])


def _pick_leaves_and_premises(random):
    """Use few leaves, so that they repeat."""
    terms = TermGenerator(random.getrandbits(32))
    leaves = [terms.build_term(random.choice((0, 0, 0, 1, 2))) for _ in range(2)] * 2 + [
        1,
        2,
        random.choice((0, -1, 0.5)),
    ]
    sides = [
        [_build_random_tree(random, random.randrange(2), leaves) for _ in range(2)]
        for _ in range(random.choice((0, 0, 1, 2)))
    ]
    return leaves, [random.choice((lhs < rhs, lhs <= rhs, lhs.ne(rhs))) for lhs, rhs in sides]


def _build_random_inequality(kind, random):
    leaves, given = _pick_leaves_and_premises(random)
    lhs, rhs = (
        _build_random_tree(random, random.choice((1, 2, 2, 3)), leaves),
        _build_random_tree(random, random.randrange(3), leaves),
    )
    return Case(kind, random.choice((lhs > rhs, lhs >= rhs, lhs <= rhs)), given, None)


def _build_random_optimum(kind, random):
    operands = Operands(random, 0)
    variable, other = operands(random.choice("xaupL")), operands(random.choice("yb"))
    leaves = [variable, variable, variable, other, 1, 2]
    objective = _build_random_tree(random, 2, leaves) - random.choice(
        (variable, variable**2, abs(variable), exp(variable))
    )
    value = _build_random_tree(random, random.choice((0, 0, 1)), [0, 0, 1, 0.5, other])
    given = random.choice(([], [], [_build_random_tree(random, 1, leaves) >= 0], [variable <= other]))
    return Case(kind, build_optimum("max", objective, {variable: value}), given, None)


KINDS = {
    **dict.fromkeys(LAWS, _build_law_case),
    "any equation": _build_random_equation,
    "any inequality": _build_random_inequality,
    "any optimum": _build_random_optimum,
    **dict.fromkeys(COMPOSITE_LAWS, _build_composite_case),
}
_RARE_KINDS = (*_EXPENSIVE_KINDS, "any optimum", *COMPOSITE_LAWS)
_KIND_SCHEDULE = [kind for turn in range(4) for kind in KINDS if turn == 0 or kind not in _RARE_KINDS]


def generate_case(seed, kind=None):
    kind = kind or _KIND_SCHEDULE[seed % len(_KIND_SCHEDULE)]
    return KINDS[kind](kind, Random(seed))
