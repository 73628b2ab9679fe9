"""Evaluation must agree with every rewrite of a random formula. Set CHECKER_SEEDS for a longer run."""

import os
import random

import pytest

from checker import (
    Max,
    block,
    column,
    d,
    definite,
    det,
    diag,
    diagonal,
    engine,
    exp,
    hadamard,
    identity,
    index,
    kron,
    log,
    matrix,
    ones,
    orthogonal,
    positive,
    real,
    reals,
    size,
    symbolic,
    symmetric,
    tanh,
    tr,
    vec,
    vector,
    verify,
)  # fmt: skip
from checker.ir.build import ONE
from checker.ir.operators import Op
from checker.ir.traversal import replace_args, walk_terms
from checker.symbolic import matrices, normal
from checker.symbolic.calculus import derivative
from checker.symbolic.core.context import Context, StepLimitError
from checker.symbolic.matrices import indices
from checker.symbolic.matrices.ring import CompletedRing, disable_trace_distribution

SEEDS = range(int(os.environ.get("CHECKER_SEEDS", 40)))
N, D, TWO = size("N"), size("D"), ONE + ONE
INDEX = {N: index("n", N), D: index("i", D)}
n, i = INDEX.values()
t, s, r = real("t"), positive("s"), reals("r", N)
A, X, w, x = matrix("A", D, D), matrix("X", N, D), vector("w", D), vector("x", D, over=N)
P, S, U, L = definite("P", D), symmetric("S", D), orthogonal("U", D), diagonal("L", D)
LEAVES = {
    (D, D): [A, A, matrix("B", D, D), P, S, U, L, matrix("T", D, D, "lower_triangular"), identity(D)],
    (N, N): [definite("R", N), matrix("C", N, N), identity(N)],
    (N, D): [X, X, matrix("Y", N, D), ones(N, D)],
    (D, ONE): [w, w, vector("u", D), x[n], ones(D)],
    (N, ONE): [vector("y", N), ones(N)],
}
VARIABLES = [t, s, A, X, w, P, x[n], r[n], w[i], A[i, 1], X[n, i], x[n][i]]


class FormulaGenerator:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def choose_option(self, *options):
        return self.random.choice(options)

    def generate_scalar(self, depth):
        if depth <= 0:
            return self.choose_option(t, s, r[n], TWO, w[i])
        k, next_depth = self.choose_option(N, D), depth - 1
        return self.choose_option(
            lambda: tr(self.generate_matrix(k, k, depth)),
            lambda: det(self.generate_matrix(k, k, depth)),
            lambda: self.generate_matrix(ONE, k, next_depth) * self.generate_matrix(k, ONE, next_depth),
            lambda: self.generate_matrix(k, D, depth)[INDEX[k], self.choose_option(i, 1, D)],
            lambda: INDEX[k].sum(self.generate_scalar(depth)),
            lambda: self.generate_scalar(next_depth) * self.generate_scalar(next_depth),
            lambda: self.generate_scalar(next_depth) - self.generate_scalar(next_depth),
            lambda: self.choose_option(tanh, abs, lambda a: log(1 + a**2), lambda a: Max(a, t))(
                self.generate_scalar(next_depth)
            ),
            lambda: self.choose_option(det, tr, lambda a: tr(a.I))(self.generate_blocks(k, next_depth)),
            lambda: self.choose_option(det, tr)(
                kron(self.generate_matrix(D, D, next_depth), self.generate_matrix(k, k, 0))
            ),
            lambda: vec(self.generate_matrix(k, D, next_depth)).T * vec(self.generate_matrix(k, D, next_depth)),
        )()

    def generate_blocks(self, k, depth):
        sizes = self.choose_option((k, D), (k, ONE), (ONE, k))
        return block([[self.generate_matrix(a, b, self.choose_option(0, depth)) for b in sizes] for a in sizes])

    def generate_matrix(self, rows, columns, depth):
        if rows is ONE and columns is ONE:
            return self.generate_scalar(depth)
        if (rows, columns) not in LEAVES:
            return self.generate_matrix(columns, rows, depth).T
        if depth <= 0:
            return self.choose_option(*LEAVES[rows, columns])
        k, next_depth = self.choose_option(N, D, D, ONE), depth - 1

        def generate_operand():
            return self.generate_matrix(rows, columns, self.choose_option(next_depth, next_depth, 0))

        options = [
            *[lambda: self.generate_matrix(rows, k, next_depth) * self.generate_matrix(k, columns, next_depth)] * 4,
            *[lambda: generate_operand() + generate_operand()] * 2,
            lambda: generate_operand() - self.generate_scalar(next_depth - 1) * generate_operand(),
            lambda: self.generate_matrix(columns, rows, next_depth).T,
            lambda: self.choose_option(n, i).sum(self.generate_scalar(next_depth) * generate_operand()),
            lambda: hadamard(generate_operand(), generate_operand()),
        ]
        if rows is columns:
            options += [lambda: (self.choose_option(*LEAVES[rows, rows]) + generate_operand()).I] * 3
            options += [
                lambda: generate_operand().I,
                lambda: generate_operand() ** 2,
                lambda: diag(self.generate_matrix(rows, ONE, next_depth)),
            ]
        elif columns is ONE:
            options += [lambda: column(INDEX[rows], self.generate_scalar(next_depth)), lambda: exp(generate_operand())]
            options += [lambda: self.generate_matrix(rows, D, next_depth)[:, i]]
        return self.choose_option(*options)()

    def generate_formula(self):
        return self.generate_matrix(
            self.choose_option(N, D, ONE, ONE), self.choose_option(D, ONE), self.choose_option(2, 2, 3)
        )

    def generate_mutant(self, formula):
        """Transpose, reverse, invert or replace one subterm of `formula`."""
        target = self.choose_option(*(node for node in walk_terms(formula) if node.shape in LEAVES and node is not x))
        options = [self.choose_option(*LEAVES[target.shape])]
        if target.shape[0] is target.shape[1]:
            options += [target.T, replace_args(target, reversed(target.args)) if target.op == Op.MUL else target.I]
        new = self.choose_option(*options)

        def replace_target(node):
            return new if node is target else replace_args(node, map(replace_target, node.args))

        return replace_target(formula)


def lower_formula(formula):
    return engine.reduce_claim(formula.eq(formula))[0].claim.statement.args[0]


def assert_not_refuted(a, b):
    if a is b:
        return
    result = verify(a.eq(b), prove=False)
    assert result.verdict != "refuted", f"{a} is not {b}: {result}"


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_rings_and_index_form_preserve_value(seed):
    formula = lower_formula(FormulaGenerator(seed).generate_formula())
    ring = CompletedRing(disable_trace_distribution(Context()), 40)
    try:
        ring.register_formulas(formula)
        forms = [normal.simplify(formula, Context()), ring.rewrite(formula)]
        forms.append(normal.simplify(indices.to_index_form(forms[0], Context()), Context()))
    except StepLimitError:
        return
    for form in dict.fromkeys(forms):
        assert_not_refuted(formula, form)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_a_derivative_agrees_with_evaluation(seed):
    formulas = FormulaGenerator(seed)
    body = formulas.generate_formula()
    options = [
        d(body, variable) for variable in VARIABLES if not variable.free_symbols.isdisjoint(body.free_symbols - {n, i})
    ]
    unevaluated = lower_formula(
        formulas.choose_option(d(body, t), *(option for option in options if option.error_message is None))
    )
    evaluated = derivative.eliminate_derivatives(unevaluated, Context())
    assert evaluated.error_message is None
    assert evaluated.shape == unevaluated.shape
    assert_not_refuted(unevaluated, evaluated)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_mutant_is_proved_only_if_it_holds(seed):
    formulas = FormulaGenerator(seed)
    formula = formulas.generate_matrix(D, D, 3)
    mutant = formulas.generate_mutant(formula)
    if formula.eq(mutant).error_message is None and symbolic.prove(engine.reduce_claim(formula.eq(mutant))[0].claim):
        assert_not_refuted(formula, mutant)


def test_oracle_detects_wrong_rule():
    with pytest.raises(AssertionError):
        assert_not_refuted(lower_formula((A * P).I), matrices.simplify(lower_formula(A.I * P.I), Context()))
