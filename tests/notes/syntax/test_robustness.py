import random
import sys
from contextlib import suppress

import pytest

from checker.notes.syntax.builder import Ambiguity
from checker.notes.syntax.chains import read_chains
from checker.notes.syntax.errors import ParseError
from checker.notes.syntax.expressions import TreeBuilder
from checker.notes.syntax.grammar import parse_side
from checker.notes.syntax.lexer import scan_tokens
from checker.notes.syntax.usage import SymbolUsage

OPERANDS = r"""x y i n d e E T f p X 0 1 2 .5 \pi \Delta \ldots \infty \mathbf{x} \mathbb{E} \mathbb{1} \mathrm{d}
    \text{if} \text{ab~cd} \mathcal{N} \partial \nabla \sum \prod \int \log \max \lim \exp \mathrm{Var}
    \cdot dx ² √ ½ \top"""
OPERATORS = r"""+ - = < > \le \in \to \sim , ; : | \| \mid / * ' ! ^ _ & \\ \quad \; \circ \over \choose \bmod .
    \% \forall \left \right \big \rm \not \dv \frac \sqrt \hat \text
    \underbrace \overset \tag { } ( ) [ ]"""
TEMPLATES = r"""(@) [@] {@} \{@\} |@| \langle@\rangle _{@} ^{@} _{@}^{@} \frac{@}{@} \frac{d@}{d@} \hat{@} f(@)
    \sum_{@}@ \int_{@}@d@ \lim_{@}@ \begin{cases}@&@\\@\end{cases} \begin{pmatrix}@&@\\@&@\end{pmatrix}
    \underset{@}{@} \left\{@\right. \text{a$@$} @,\ldots,@ @+\ldots+@ \mathbf{@}"""


def generate_latex(generator, depth=2):
    parts = []
    for _ in range(generator.randrange(5) if generator.random() < 0.3 else generator.randint(1, 2)):
        choice = generator.random()
        if depth and choice < 0.4:
            first, *rest = generator.choice(TEMPLATES.split()).split("@")
            parts.append(first + "".join(f" {generate_latex(generator, depth - 1)} {text}" for text in rest))
        else:
            parts.append(generator.choice((OPERANDS if choice < 0.82 else OPERATORS).split()))
    return " ".join(parts)


def build_readable_trees(latex, flipped_ambiguities=()):
    """Return the tree of each side that can be read. Any exception but ParseError propagates."""
    sides, trees, usage = [], [], SymbolUsage()
    with suppress(ParseError):
        for tokens in (side for chain in read_chains(scan_tokens(latex)) for side in chain.sides):
            with suppress(ParseError):
                sides.append(parse_side(tokens))
    usage.record_sides(sides, True)
    for side in sides:
        with suppress(ParseError):
            trees.append(TreeBuilder(usage, flipped_ambiguities).build_tree(side))
    return trees


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_random_input_gives_a_tree_with_a_span_or_a_parse_error(seed):
    generator = random.Random(seed)
    tree_count = 0
    for _ in range(300):
        latex = " ".join(generate_latex(generator) for _ in range(3))
        for tree in build_readable_trees(latex, tuple(Ambiguity) if seed % 2 else ()):
            assert 0 <= tree.span.start < tree.span.end <= len(latex), latex
            tree_count += 1
    assert tree_count > 50


def count_calls(latex):
    call_count = 0

    def record_event(*_):
        nonlocal call_count
        call_count += 1

    sys.setprofile(record_event)
    try:
        build_readable_trees(latex)
    finally:
        sys.setprofile(None)
    return call_count


@pytest.mark.parametrize(
    "unit",
    [
        "a b + ",
        r"a &= b \\ ",
        r"\sum_i a_i + b c d ",
        r"\min_x x + a b c ",
        r"\int_x f(x) + ",
        "|x| ",
        "1, ",
        r"\quad ",
        "a & ",
    ],
)
def test_work_is_linear_in_the_input_length(unit):
    assert count_calls("y = " + unit * 40 + "z") < 2.3 * count_calls("y = " + unit * 20 + "z")


@pytest.mark.parametrize("unit", ["- ", r"\log ", r"\sum_i ", r"\hat ", r"\mathbf ", "{", "a / ", r"\rm ", r"\frac "])
def test_deep_nesting_is_refused_or_flattened(unit):
    assert all(tree.depth <= 60 for tree in build_readable_trees(unit * 1000 + "x"))
