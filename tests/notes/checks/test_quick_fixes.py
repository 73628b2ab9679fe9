"""The span of the wrong part, and the replacement for it."""

import pytest

MATRICES = r"Let $A, B \in \mathbb{R}^{n \times n}$ and $x \in \mathbb{R}^n$."


def apply_replacement(text, step):
    lines, span = text.split("\n"), step.error_span
    start, end = (sum(len(line) + 1 for line in lines[: row - 1]) + column - 1 for row, column in (span[:2], span[2:]))
    assert text[start:end] == step.error_source
    return text[:start] + step.replacement + text[end:]


@pytest.mark.parametrize(
    ("latex", "code", "expected"),
    [
        ("(a + b)^2 = a^2 - 2ab + b^2", "sign-error", "a^2 + 2ab + b^2"),
        ("(a - b)^2 = a^2 + 2ab + b^2", "sign-error", "a^2 - 2ab + b^2"),
        ("(a + b)^2 = a^2 + 3ab + b^2", "wrong-number", "a^2 + 2ab + b^2"),
        ("(a + b)^2 = a^2 + ab + b^2", "wrong-factor", "a^2 + 2 a b + b^2"),
        ("(a + b)^2 = a^3 + 2ab + b^2", "wrong-exponent", "a^2 + 2ab + b^2"),
        ("(a + b)^2 = a^2 + 2ab + b", "wrong-exponent", "a^2 + 2ab + b^{2}"),
        ("(a + b)^2 = a^2 + 2ac + b^2", "wrong-symbol", "a^2 + 2ab + b^2"),
        ("(a + b)^2 = a^2 + 2ab + b^2 + c", "extra-term", "a^2 + 2ab + b^2 "),
        (r"\frac{d}{dx} e^{-ax} = -a e^{ax}", "sign-error", "-a e^{-ax}"),
        (r"\frac{d}{dx} \log(1 + x^2) = \frac{1 + x^2}{2x}", "wrong-operator", r"\frac{2x}{1 + x^2}"),
        (r"\sum_{i=1}^n (x_i + y_i) = \sum_{i=1}^n x_i + \sum_{j=1}^n y_i", "wrong-index", r"\sum_{j=1}^n y_j"),
        (r"\nabla_x (x^\top A B x) = (A B + B^\top A) x", "wrong-transpose", r"(A B + B^\top A^{\top}) x"),
        (r"(A B)^\top x = A^\top B^\top x", "wrong-order", r"B^\top A^\top x"),
    ],
)
def test_replacement_repairs_the_step(steps, latex, code, expected):
    text = f"Text. {MATRICES * ('A' in latex)}\n\n<!-- check: claim -->\n$$ {latex} $$\n"
    [step] = steps(text)
    assert (step.verdict, step.severity, step.code) == ("refuted", "error", code)
    repaired_text = apply_replacement(text, step)
    assert f"{expected} $$" in repaired_text
    assert [step.verdict for step in steps(repaired_text)] == ["proved"]


@pytest.mark.slow
def test_replacement_keeps_the_macros_of_the_author(steps):
    text = "\\newcommand{\\sq}[1]{#1^2}\nExpanding gives\n\\[ \\sq{(a+b)} + c = \\sq{a} + 2ab - \\sq{b} + c \\]\n"
    [step] = steps(text, "page.tex")
    assert (step.error_source, step.replacement) == ("- \\sq{b}", "+ \\sq{b}")
    assert step.error_line == text.split("\n")[2]


def test_error_in_a_macro_body_has_no_replacement(steps):
    text = "\\newcommand{\\cross}{a^2 - 2ab}\nExpanding gives\n\\[ (a+b)^2 + c = \\cross + b^2 + c \\]\n"
    [step] = steps(text, "page.tex")
    assert (step.verdict, step.error_source, step.replacement) == ("refuted", "\\cross", None)
