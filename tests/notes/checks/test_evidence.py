"""Errors that need one particular kind of evidence. Each is paired with its correction, which gets no diagnostic."""

import pytest

from checker.notes.checks.edits import EditGenerator, EditKind

ERRORS = {
    "unbound index in a definition": (r"Define $$ T = \sum_{i=1}^n z_@ $$", "j", "i", "unused-index"),
    "transpose of an undeclared matrix": (
        r"We have $$ q = (Bu)^T v + c^T u = u^T @ v + c^T u $$",
        "B",
        "B^T",
        "wrong-transpose",
    ),
    "odd row with two errors": (
        r"The picture suggests a shortcut. $$ r = (a_i + b)^2 - b^2 = @ = a_i (a_i + 2b) $$",
        "a_i^3 + 5 a_i b",
        "a_i^2 + 2 a_i b",
        "counterexample",
    ),
    "edit inside equal integrals": (
        r"Then $$ I = \int \frac{(t + a)^2 - a^2}{\sqrt{1 + t^2}} e^{-bt} dt"
        r" = \int \frac{t^2 + 2at}{@} e^{-bt} dt $$",
        "1 + t^2",
        r"\sqrt{1 + t^2}",
        "wrong-function",
    ),
    "stray name in a long row": (
        r"Then $$ L = \sum_{i=1}^n \log \frac{r_i^2 e^{-c r_i}}{c + d^2} + n c d"
        r" = 2 \sum_{j=1}^n \log @ - c \sum_{j=1}^n r_j - n \log(c + d^2) + n c d $$",
        "s_j",
        "r_j",
        "wrong-symbol",
    ),
    "theorem that repeats its proof": (
        r"**Theorem:** Let $X \sim \mathrm{Gam}(a, b)$. Then $$ \mathrm{E}(X^2) = @ $$"
        "\n\n"
        r"**Proof:** By a table of integrals, $$ \mathrm{E}(X^2) = @ $$",
        r"\frac{a (a - 1)}{b^2}",
        r"\frac{a (a + 1)}{b^2}",
        "sign-error",
    ),
    "derivative of a periodic function": (
        r"$$ \frac{d}{dx} (x^2 \cos x) = @ $$",
        r"2 x \sin x",
        r"2 x \cos x - x^2 \sin x",
        "counterexample",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize(("document", "wrong", "correct", "code"), ERRORS.values(), ids=ERRORS)
def test_error_is_refuted_and_correction_is_not_reported(steps, document, wrong, correct, code):
    first_reported = [step for step in steps(document.replace("@", wrong)) if step.severity][:1]
    assert [(step.verdict, step.code) for step in first_reported] == [("refuted", code)]
    assert not any(step.severity for step in steps(document.replace("@", correct)))


@pytest.mark.parametrize(
    "document",
    [r"$$ m_k = \sum_{i=1}^n z_k $$", r"$$ S = \sum_{k=1}^K \left( z_k + \sum_{i=1}^n z_k^2 \right) $$"],
)
def test_sum_of_constant_with_known_index_is_not_refuted(verdicts, document):
    assert "refuted" not in verdicts(document)


def test_summation_convention_is_not_refuted(verdicts):
    assert verdicts(r"$$ \frac{d}{dx_k} x_i a_{ij} x_j = a_{kj} x_j + x_i a_{ik} $$") == "undecided"


def test_edits_do_not_negate_upper_limit_of_product(bind_steps):
    (step,) = bind_steps(r"$$ c = \prod_{i=1}^n a_i $$")
    generator = EditGenerator(step.right.tree, [step.left.tree], False, step.left.tree)
    limit_edits = [edit for edit in generator.generate_local_edits() if edit.path == (3,)]
    assert limit_edits and EditKind.FLIP_SIGN not in [edit.kind for edit in limit_edits]


@pytest.mark.slow
def test_cancelling_equal_priors_is_not_refuted(verdicts):
    odds = r"\log \frac{p(y=1) p(x|y=1)}{p(y=0) p(x|y=0)} = \log \frac{p(x|y=1)}{p(x|y=0)}"
    assert verdicts(rf"$$ \log \frac{{p(y=1|x)}}{{p(y=0|x)}} = {odds} $$").endswith("undecided")
