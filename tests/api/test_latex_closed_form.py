from pathlib import Path

import pytest

from checker import ClaimError
from checker.api.latex_closed_form import compute_latex


def compute_text(latex, *given):
    value = compute_latex(Path("formula"), latex, given, lambda _: None).value
    return value and value.text


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ((r"\int_0^\infty x^2 e^{-a x} dx", "a > 0"), "2/a^3"),
        ((r"\int \frac{1}{1 + x^2} dx",), "atan(x)"),
        ((r"\frac{d}{dx} f(x)", r"f(x) = \sin x"), "cos(x)"),
        ((r"\mathbb{E}[X^4]", r"X \sim \mathcal{N}(0, 1)"), "3"),
        ((r"\mathbb{E}[X^4]",), None),
        ((r"\int_0^1 f(x) dx",), None),
    ],
)
def test_closed_form(arguments, expected):
    assert compute_text(*arguments) == expected


@pytest.mark.parametrize("latex", ["a = b", r"\nosuch x", ""])
def test_invalid_expression_raises(latex):
    with pytest.raises(ClaimError):
        compute_text(latex)


@pytest.mark.slow
def test_command_prints_latex_first(project):
    assert project.check("compute", r"\frac{d}{dx} x^3").stdout.splitlines()[0] == "3 x^{2}"
    assert project.check("compute", r"\int_0^1 f(x) dx").returncode == 1
