"""What a sentence says of each symbol."""

import pytest

from checker.notes.binding.symbols import Origin


@pytest.fixture
def get_predicates(bind_steps):
    """The stated predicates of each name after `sentence`, with `-` before a denied one."""

    def get(sentence):
        symbols = bind_steps(sentence + " Then $$ A + B + x + y + f = 0 $$")[-1].symbols
        predicates = {}
        for each in (each for each in symbols.assumptions if each.origin > Origin.USAGE):
            predicates.setdefault(repr(each.symbol), set()).add("-" * (not each.polarity) + each.predicate)
        return {name: " ".join(sorted(values)) for name, values in predicates.items()}

    return get


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Let $A$ be a symmetric matrix.", {"A": "matrix symmetric"}),
        ("$A$ is symmetric and positive definite.", {"A": "positive_definite symmetric"}),
        ("$A$ is positive semi-definite.", {"A": "positive_semidefinite"}),
        ("$A$ is symmetric but not invertible.", {"A": "-invertible symmetric"}),
        ("$A$ is not symmetric.", {"A": "-symmetric"}),
        ("$A$ isn't symmetric.", {"A": "-symmetric"}),
        ("$A$ need not be symmetric.", {"A": "-symmetric"}),
        ("$A$ is not necessarily symmetric.", {"A": "-symmetric"}),
        ("$A$ is neither symmetric nor diagonal.", {"A": "-diagonal -symmetric"}),
        ("Take a non-symmetric matrix $A$.", {"A": "-symmetric matrix"}),
        ("Take an asymmetric matrix $A$.", {"A": "-symmetric matrix"}),
        ("$A$ is skew-symmetric.", {"A": "unparsed"}),
        ("Let $x$ be non-positive.", {"x": "nonpositive"}),
        ("Let $x$ be non-negative.", {"x": "nonnegative"}),
        ("$x$ may be negative.", {"x": "real"}),
        ("$x$ is positive or negative.", {"x": "real"}),
        ("Let $x$ and $y$ be positive.", {"x": "positive", "y": "positive"}),
        ("Let $x, y$ be integers.", {"x": "integer scalar", "y": "integer scalar"}),
        ("Let $A$ be symmetric and $B$ a matrix.", {"A": "symmetric", "B": "matrix"}),
        ("Multiply the symmetric matrix $A$ and $B$.", {"A": "matrix symmetric"}),
        ("We have $x$, and $y$ is positive.", {"y": "positive"}),
        ("The trace of $A$ is positive.", {}),
        ("$A^T A$ is symmetric.", {}),
        ("$x^2$ is positive.", {}),
        ("The positive class $y$ is rare.", {}),
        ("The vector space $A$ is small.", {}),
        ("$f$ is positive for large arguments.", {}),
        ("$A$ is almost symmetric.", {}),
        ("We ask whether $A$ is symmetric.", {}),
        ("We do not assume that $A$ is symmetric.", {}),
        ("We will show that $A$ is symmetric.", {}),
        ("If $A$ is symmetric, this is easy. In general it is not.", {}),
        ("Let $f$ be a convex function.", {"f": "convex function"}),
        ("Let $A$ be a convex set.", {"A": "set"}),
        ("Sei $A$ eine symmetrische Matrix.", {}),
    ],
)
def test_predicates(get_predicates, sentence, expected):
    assert get_predicates(sentence) == expected


@pytest.mark.parametrize(
    ("sentence", "shape"),
    [
        (r"Let $A$ be an $n \times p$ matrix.", "(n, p)"),
        (r"Take the $2 \times k$ matrix $A$.", "(2, k)"),
        (r"Let $A$ be a $d$-dimensional vector.", "(d, 1)"),
        (r"Let $A \in \mathbb{R}^{2 \times k}$.", "(2, k)"),
    ],
)
def test_shape(bind_steps, sentence, shape):
    [assumption] = bind_steps(sentence + " $$ A = A $$")[0].symbols.select_assumptions("shape")
    assert repr(assumption.arguments) == shape


@pytest.mark.parametrize(
    ("sentence", "formula"),
    [
        ("$x$ is orthogonal to $y$.", "relation[=](mul(transpose(x), y), 0)"),
        ("$x$ and $y$ are uncorrelated.", "relation[=](covariance(x, y, none()), 0)"),
        ("Let $x$ have mean $y$.", "relation[=](expect(x, none()), y)"),
        ("$x$ has zero mean and variance $y$.", "relation[=](variance(x, none()), y)"),
        ("$x$ and $y$ commute.", "relation[=](mul(y, x), mul(x, y))"),
        ("$x$ and $y$ sum to one.", "relation[=](add(x, y), 1)"),
    ],
)
def test_fact_and_its_negation(bind_steps, sentence, formula):
    assert formula in [repr(fact.formula) for fact in bind_steps(sentence + " So $$ x + y = 2 $$")[0].facts]
    assert not bind_steps(f"It is not true that {sentence} We get $$ x + y = 2 $$")[0].facts
