"""Severities, codes, suggestions, caveats and counterexamples."""

from fractions import Fraction

import pytest

from checker.notes.checks.evidence import EVIDENCE_RULES
from checker.notes.checks.messages import MESSAGES
from checker.notes.checks.suppressions import SUPPRESSION_RULES
from checker.notes.codes import StepCode


def test_each_code_has_a_message_and_is_documented(pytestconfig):
    manual = (pytestconfig.rootpath / "docs" / "diagnostics.md").read_text()
    codes = [*StepCode, *(rule.code for rule in (*EVIDENCE_RULES, *SUPPRESSION_RULES))]
    assert set(MESSAGES) == set(StepCode)
    assert [code for code in codes if f"`{code}`" not in manual] == []


@pytest.mark.parametrize("latex", [r"\sqrt{x^2} = x", r"x^3 \geq 0", "x + 1 = 2", "a = b", "0.06 + 0.35 = 0.42"])
def test_formula_that_fails_is_refuted(formula, latex):
    step = formula(latex)
    assert (step.verdict, step.severity) == ("refuted", "error")
    assert step.result.counterexample.lhs != step.result.counterexample.rhs


@pytest.mark.parametrize(
    ("latex", "kinds"),
    [(r"\sqrt{2} = 1.414", ["rounding"]), (r"\sqrt{\sigma^2} = \sigma", ["assumed-sign"]), ("x + x = 2x", [])],
)
def test_confirmation_lists_its_caveats(formula, latex, kinds):
    step = formula(latex)
    assert step.verdict in ("proved", "numeric")
    assert [caveat.kind for caveat in step.caveats] == kinds


def test_suppression_leaves_its_code(steps):
    display = "$$ f = (a+b)^2 + c = a^2 + 3ab + b^2 + c $$"
    step = steps(f"A common mistake is to write {display}")[-1]
    assert (step.severity, step.suppressed_by[0]) == (None, "said-wrong")
    step = steps(f"We write {display}")[-1]
    assert (step.severity, step.suppressed_by) == ("error", ())


def test_suggested_comment_lets_the_step_be_checked(steps):
    display = "So $$ (2 \\pi)^{a} (2 \\pi)^{b} = (2 \\pi)^{a + c} (2 \\pi)^{u - v} $$"
    [step] = steps(display)
    assert (step.code, step.suggestion) == ("unrelated-symbols", "check: given b = ...")
    assert steps(f"<!-- {step.suggestion.replace('...', 'c + u - v')} -->\n{display}")[0].verdict == "proved"


def test_counterexample_has_possible_probabilities(formula):
    point = dict(formula("p(a | b) = p(b | a) p(b) / p(a)").result.counterexample.point)
    assert {"p(a)", "p(b)", "p(a | b)", "p(b | a)"} <= set(point)
    assert all(0 <= Fraction(value) <= 1 for value in point.values())


def test_counterexample_has_only_the_symbols_of_the_author(formula):
    point = dict(formula(r"\mathrm{Var}[a X] = a \mathrm{Var}[X]").result.counterexample.point)
    assert "a" in point
    assert not any(word in name for name in point for word in ("Omega", "omega", "Pr", "None"))


def test_counterexample_satisfies_the_definitions(steps):
    step = steps("Let $$ c = 2 a $$ Expanding gives $$ (a + b)^2 + c = a^2 - 2ab + b^2 + c $$")[-1]
    point = {name: Fraction(value) for name, value in step.result.counterexample.point}
    assert point["c"] == 2 * point["a"]


def test_theorem_is_not_confirmed_by_a_proof_with_a_gap(steps):
    template = "**Theorem:** Then $$ s = 2 c $$\n\n**Proof:** Thus $$ s = MIDDLE = 2 c $$"
    assert steps(template.replace("MIDDLE", "c + c"))[0].verdict == "proved"
    assert steps(template.replace("MIDDLE", "g(a, b, u)"))[0].code == "unconfirmed-proof"
