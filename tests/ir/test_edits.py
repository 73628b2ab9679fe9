import pytest

from checker import Derivation, exp, gamma, index, let, matrix, notation, real, reals, size, symmetric, term
from checker.audit.repair import repair
from checker.ir import printing
from checker.ir.mutations import generate_edits

N = size("N")
n, m = index("n", N), index("m", N)
x, y, data = real("x"), real("y"), reals("u", N)
A, B, X = matrix("A", N, N), matrix("B", N, N), matrix("X", N, size("D"))


def collect_edited_terms(formula):
    return [edit.term for edit in generate_edits(formula)]


@pytest.mark.parametrize(
    ("written", "slip"),
    [
        (x - y, x + y),
        (exp(-x), exp(x)),
        (x + 2 * y, x + y),
        (x + y, x + y / 2),
        (x**3, x**2),
        (x - y, x - y * x),
        (x / y, x * y),
        (x, 1 / x),
        (x / y, y / x),
        (A.T * B, A * B),
        (A * B, B * A),
        (A * B, A * B.I),
        (A[n, m], A[m, n]),
        (x + y + 1, x + y),
        (gamma(x), gamma(x + 1)),
        (x / N, x / (N - 1)),
        (n.sum(data[n]), n.sum(data[n], 2)),
        (n.sum(data[n] * data[m]), n.sum(data[m] * data[m])),
    ],
    ids=str,
)
def test_each_kind_of_typo_is_generated(written, slip):
    assert slip in collect_edited_terms(written)


def test_edits_are_distinct_well_formed_and_of_the_same_shape():
    formula = (X.T * A * X).I * X.T - 2 * X.T
    found = collect_edited_terms(formula)
    assert len(set(found)) == len(found) > 10 and formula not in found
    assert all(edit.error_message is None and edit.shape == formula.shape for edit in found)


def test_hidden_arguments_are_not_edited():
    S = symmetric("S", N)
    assert S.T * A not in collect_edited_terms(S * A)
    assert not any("x - y" in edit.description for edit in generate_edits(let("c", x - y)))
    shows_second = notation("f(#2)", lambda hidden, shown: hidden + shown)
    found = collect_edited_terms(shows_second(x - y, x - 1))
    assert shows_second(x - y, x + 1) in found and shows_second(x + y, x - 1) not in found


def test_an_edit_describes_itself():
    assert "drop term 2 of `x + y`" in [edit.description for edit in generate_edits(x + y)]


@pytest.mark.parametrize(
    ("lhs", "printed", "mended"),
    [((x - y) ** 2, x**2 + 2 * x * y - y**2, None), ((A * B).T, A.T * B.T, B.T * A.T), (x + x + x, 2 * x, term(3) * x)],
    ids=str,
)
def test_a_repair_is_suggested_only_where_one_edit_suffices(lhs, printed, mended):
    ex = Derivation("1")
    ex.equal(lhs, printed)
    assert repair(ex.assertions[0], []) == (None if mended is None else printing.format_formula(lhs.eq(mended)))


def test_an_inequality_that_points_the_wrong_way_is_reversed():
    ex = Derivation("1")
    ex.holds(exp(x) <= 1 + x)
    assert repair(ex.assertions[0], []) == printing.format_formula(exp(x) >= 1 + x)
