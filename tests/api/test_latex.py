import pytest

from checker import ClaimError, real, verify

GRADIENT = r"\nabla_w (w^T A w) = 2 A w"


def test_premises_decide_the_verdict():
    shapes = [r"A \in \mathbb{R}^{n \times n}", r"w \in \mathbb{R}^n"]
    assert verify(GRADIENT, given=["symmetric A"]).verdict == "proved"
    assert verify(GRADIENT, given=shapes).verdict == "refuted"


def test_chain_has_the_verdict_of_its_weakest_step():
    result = verify("(a + b)^2 = a^2 + 2ab + b^2 = a^2 + ab + b^2")
    assert result.verdict == "refuted" and dict(result.counterexample.point).keys() == {"a", "b"}


@pytest.mark.parametrize(
    ("claim", "options"), [("a + b", {}), ("a = a", {"given": real("a") > 0}), ("a = a", {"prove": False})]
)
def test_invalid_input_raises(claim, options):
    with pytest.raises(ClaimError):
        verify(claim, **options)
