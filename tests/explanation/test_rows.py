import pickle

import pytest
import sympy

from checker import (
    Beta,
    Derivation,
    Gamma,
    Joint,
    Normal,
    Outcomes,
    d,
    definite,
    exp,
    gamma,
    index,
    integral,
    let,
    limit,
    log,
    matrix,
    outcome,
    pi,
    positive,
    real,
    reals,
    sin,
    size,
    sqrt,
    tr,
    unit,
    vector,
    verify,
)
from checker.explanation import rows as rows_module
from checker.explanation.chains import verify_steps
from checker.explanation.rows import build_steps
from checker.explanation.steps import Scope, Step
from checker.ir.results import Verdict

N, D, K = size("N"), size("D"), size("K")
n = index("n", N)
x, y, m, a, b, t, theta = real("x"), real("y"), real("m"), positive("a"), positive("b"), positive("t"), unit("theta")
z, X, mu = reals("z", N), vector("X", D, over=N), vector("mu", D)
S, C, U = definite("S", D), definite("C", K), matrix("U", D, K)
mean = let("x_bar", n.sum(X[n]) / N)
E = Outcomes("w")
V, W = E.variable("V"), E.variable("W")
u, v = outcome("u"), outcome("v")
r = outcome("r")
p, markov = Joint(u, v), Joint(u, v, r, parents={v: [u], r: [v]})


def build_form(operand):
    return operand.T * S.I * operand


def get_statement(method, *args, **options):
    derivation = Derivation("1")
    getattr(derivation, method)(*args, **options)
    return derivation.assertions[0].statement


CROSS_TERM = n.sum(build_form(X[n] - mu)).eq(N * build_form(mean - mu) + n.sum(build_form(X[n] - mean)))
CYCLIC_TRACE = n.sum(build_form(X[n] - mean)).eq(tr(S.I * n.sum((X[n] - mean) * (X[n] - mean).T)))
CASES = [
    (integral(exp(m * x - x**2), x).eq(sqrt(pi) * exp(m**2 / 4)), (), "completing the square; the Gaussian integral"),
    (limit(sin(a * x) / x, x, 0).eq(a), (), "l'Hôpital's rule"),
    (markov(r | u, v).eq(markov(r | v)), (), "independence in the given distribution"),
    (CROSS_TERM, (), "the cross term vanishes"),
    (CYCLIC_TRACE, (), "the cyclic property of the trace"),
    ((S + U * C * U.T).I.eq(S.I - S.I * U * (C.I + U.T * S.I * U).I * U.T * S.I), (), "the Woodbury identity"),
    (integral(t ** (a - 1) * exp(-b * t), t).eq(gamma(a) / b**a), (), "the gamma integral"),
    (integral(3 * x**2, x, 0, a).eq(a**3), (), "an antiderivative"),
    ((x**2 + 2 * m * x).eq((x + m) ** 2 - m**2), (), "completing the square"),
    (d(log(1 + x**2), x).eq(2 * x / (1 + x**2)), (), "the chain rule"),
    ((x * y + y).eq(a + y), ((x * y).eq(a), b > 1), "the premise"),
    (E.var(a * V + b).eq(a**2 * E.var(V)), (), "linearity of the expectation"),
    (p(u | v).eq(p(v | u) * p(u) / p(v)), (), "the product rule of probability"),
    (Gamma(a, b).of(t)(t).eq(a / b), (), "the definition of the expectation"),
    (get_statement("proportional", theta * Beta(a, b)(theta), Beta(a + 1, b)(theta), of=theta), (), "constant factor"),
    (get_statement("up_to_constant", log(Normal(m, a)(x)), -((x - m) ** 2) / (2 * a), of=x), (), "constant terms"),
    (get_statement("minimum", n.sum((z[n] - m) ** 2), {m: n.sum(z[n]) / N}), (), "substituting the claimed optimum"),
    (get_statement("solves", (x**2).eq(2 * a * x), {x: 2 * a}), (), "substituting the claimed value"),
    (get_statement("equivalent", a * x > a * y, x > y), (), "in both directions"),
    (x**2 + y**2 >= 2 * x * y, (), "the larger side minus the smaller side"),
]


def get_rules(claim, given=()):
    return "; ".join(row.rule for row in verify(claim, given).proof.rows)


@pytest.mark.slow
@pytest.mark.parametrize(("claim", "given", "expected_rule"), CASES, ids=[case[2] for case in CASES])
def test_rows_name_the_rule_and_hold_numerically(claim, given, expected_rule):
    steps = build_steps(claim, given)
    assert expected_rule in "; ".join(step.rule for step in steps)
    for previous, step in zip(steps, steps[1:], strict=False):
        if step.relation is not None:
            link = step.claim.args[0] if step.claim.op == "witness" else step.claim
            assert [str(side) for side in link.args[:2]] == [str(previous.term), str(step.term)]
            assert verify(step.claim, given, prove=False, steps=300_000).verdict == Verdict.NUMERIC


def test_cross_term_and_cyclic_trace_have_different_explanations():
    assert "trace" not in get_rules(CROSS_TERM)
    assert "cross term" not in get_rules(CYCLIC_TRACE)
    assert "x_bar = sum(X[n], n = 1..N)/N" in verify(CROSS_TERM).proof.rows[-1].uses


def test_report_summarises_an_algebraic_proof_by_its_rules():
    assert "<summary>Proved: a scalar is its own trace; the cyclic" in verify(CYCLIC_TRACE)._repr_html_()


def test_row_lists_only_the_premises_that_it_uses():
    rows = verify((x * y + y).eq(a + y), [(x * y).eq(a), b > 1]).proof.rows
    assert [use for row in rows for use in row.uses] == ["x*y = a"]


@pytest.mark.parametrize(
    "claim", [E.cov(V, W).eq(E(V * W) - E(V) * E(W)), d(E((V - m) ** 2), m).eq(2 * m - 2 * E(V)), E(V**2) >= E(V) ** 2]
)
def test_proof_has_no_internal_name_even_after_pickling(claim):
    proof = pickle.loads(pickle.dumps(verify(claim))).proof
    text = repr((proof.method, proof.steps, proof.conditions, proof.rows))
    assert len(proof.rows) > 1
    assert not [name for name in ("chances", "omega", "outcomes") if name in text]


def test_false_step_is_dropped():
    start = (x + y) ** 2
    steps = [Step(x**2 + y**2, "a false rule"), Step(x**2 + 2 * x * y + y**2, "multiplying out")]
    assert [step.term for step in verify_steps(start, steps, Scope(start.eq(start), ()))] == [steps[1].term]


def test_rows_are_built_on_first_access_and_a_failure_keeps_the_verdict(monkeypatch):
    calls = []
    monkeypatch.setattr(rows_module, "explain_statement", lambda *args: calls.append(args) or 1 / 0)
    s = sympy.Symbol("s", real=True)
    result = pickle.loads(pickle.dumps(verify(sympy.Eq((s + 1) ** 2, s**2 + 2 * s + 1, evaluate=False))))
    assert not calls
    assert (result.verdict, result.proof.rows, len(calls)) == (Verdict.PROVED, (), 1)


@pytest.mark.slow
def test_expectation_in_latex_has_no_internal_name():
    proof = verify(r"\mathbb{E}[(X - \mathbb{E}[X])^2] = \mathbb{E}[X^2] - \mathbb{E}[X]^2").proof
    assert "linearity of the expectation" in proof.rows[-1].rule
    assert not [name for name in ("Pr[", "Pr ", "mega") if name in repr((proof.steps, proof.rows))]


@pytest.mark.slow
def test_claim_in_latex_has_rows():
    assert "the derivative of a quadratic form" in get_rules(r"\nabla_w (w^T A w) = 2 A w", ["symmetric A"])
