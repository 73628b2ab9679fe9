"""Rewrite rules, solved equations, pruning and the mutation guard."""

import pytest

from checker.notes.documents.blocks import BlockKind, create_block
from checker.notes.frontend import bind_document
from checker.notes.search.features import FeatureIndex
from checker.notes.search.rules import make_general_rule
from checker.notes.search.solving import solve_equation
from checker.notes.syntax.tree import make_name


def bind_step(latex):
    return bind_document([create_block(BlockKind.DISPLAY, latex, "page")])[0].displays[0].steps[0]


def parse_sides(latex):
    return [side.tree for side in bind_step(latex).sides]


@pytest.mark.parametrize(
    ("equation", "rewriting"),
    [
        ("g(t) = t^2", "g(u) + 1 = u^2 + 1"),
        ("r_i = 2 x_i", r"\sum_{j=1}^n r_j = \sum_{j=1}^n (2 x_j)"),
        ("a + b = c", "a + u + b = c + u"),
        ("x = 1", r"\int_0^x x \, dx = \int_0^1 x \, dx"),
        ("g(x) = 0", r"\frac{d g(x)}{dx} = \frac{d g(x)}{dx}"),
        ("p(x | y) = a", "p(y | x) = p(y | x)"),
    ],
)
def test_rule_rewrites_only_where_its_equation_holds(equation, rewriting):
    tree, expected = parse_sides(rewriting)
    rule = make_general_rule(*parse_sides(equation), frozenset((make_name("i"), make_name("j"))))
    assert rule.rewrite_tree(tree) == expected


def test_equation_is_solved_only_where_its_solution_is_unique():
    assert solve_equation(*parse_sides("x + a = b"), make_name("x")) == parse_sides("x = b - a")[1]
    assert solve_equation(*parse_sides("x a = 0"), make_name("x")) is None
    assert solve_equation(*parse_sides("x^2 + x = a"), make_name("x")) is None


@pytest.mark.parametrize(
    ("latex", "is_isolated"),
    [
        ("a + b = 2 a", True),
        ("a + b - b = a", False),
        ("a + 0 b = a", False),
        (r"\frac{d}{dx} (x + b) = 1", False),
        (r"\sum_{i=1}^n x_i y_i = x^T y", False),
    ],
)
def test_only_a_name_that_cannot_cancel_is_isolated(latex, is_isolated):
    step = bind_step(latex)
    assert FeatureIndex(step).has_isolated_name(step.left.tree, step.right.tree) == is_isolated


@pytest.mark.parametrize(("value", "is_confirmed"), [("(m - x)^2", False), ("0", True)])
def test_step_whose_sides_vanish_by_substitution_is_not_confirmed(steps, value, is_confirmed):
    step = steps(f"Let $$ x = m $$ Then $$ 3 (m - x) = {value} $$")[-1]
    assert (step.verdict in ("proved", "numeric")) == is_confirmed
    assert is_confirmed or "vacuous-reading" in (step.code, *step.suppressed_by)
