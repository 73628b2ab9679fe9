import pytest

from checker.notes.syntax.chains import read_chains
from checker.notes.syntax.errors import ErrorCode, ParseError
from checker.notes.syntax.lexer import scan_tokens
from checker.notes.syntax.tree import find_spans, make_name


def get_argument_sources(latex, tree):
    return [latex[slice(*arg.span)] for arg in tree.args]


@pytest.mark.parametrize(
    "parts",
    [
        ["a b", r"- \frac{c}{2}", r"- \log p(x | y)"],
        [r"\sum_{i=1}^n x_i", r"- \int_0^1 f(x) \, dx", r"- \pdv{f}{x}"],
        [r"10\,000", r"\mathbf{A}^\top", r"\left( x + y \right)^2", r"\big[ u - v \big]"],
        [r"\hat{\beta}_1", r"\|x\|", "f(x)", "y²"],
    ],
)
def test_each_summand_or_factor_has_its_span(build_tree, parts):
    latex = " ".join(parts)
    assert get_argument_sources(latex, build_tree(latex)) == parts


def test_a_step_spans_both_sides():
    latex = r"a + 1 &= b \\ &\leq \mathrm{c} \quad \text{by convexity}"
    [chain] = read_chains(scan_tokens(latex))
    assert [latex[slice(*chain.get_step_span(index))] for index in (0, 1)] == ["a + 1 &= b", r"b \\ &\leq \mathrm{c}"]


def test_equal_subtrees_keep_their_own_spans(build_tree):
    assert find_spans(build_tree("x + y x"), make_name("x")) == [(0, 1), (6, 7)]


@pytest.mark.parametrize(
    ("latex", "expected_code", "expected_source"),
    [
        (r"a + \foo b", ErrorCode.UNKNOWN_MACRO, r"\foo"),
        ("a @ b", ErrorCode.UNKNOWN_CHARACTER, "@"),
        ("2 (a + b", ErrorCode.UNBALANCED_BRACKET, "("),
        ("a + b]", ErrorCode.UNBALANCED_BRACKET, "]"),
        ("a +", ErrorCode.MISSING_OPERAND, "+"),
        ("12 34", ErrorCode.UNEXPECTED_TOKEN, "34"),
        ("{}_2 F", ErrorCode.UNSUPPORTED_NOTATION, "{}_2"),
        ("(" * 31 + "x" + ")" * 31, ErrorCode.SIZE_LIMIT, "("),
    ],
)
def test_an_error_has_a_code_and_marks_its_cause(build_tree, latex, expected_code, expected_source):
    with pytest.raises(ParseError) as raised:
        build_tree(latex)
    assert (raised.value.code, latex[slice(*raised.value.span)]) == (expected_code, expected_source)


def test_a_ragged_matrix_names_the_row(build_tree):
    with pytest.raises(ParseError, match="matrix row 2 has 1 columns, expected 2"):
        build_tree(r"\begin{pmatrix} a & b \\ c \end{pmatrix}")
