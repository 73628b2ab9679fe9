import pytest

from checker import Derivation, definite, matrix, positive, real, size, symmetric, tr, vector
from checker.audit.mutation import mutate_derivation

D = size("D")
B = matrix("B", D, D)
A, S, P, w, x, a = matrix("A", D, D), symmetric("S", D), definite("P", D), vector("w", D), real("x"), positive("a")


def run_mutation(state):
    ex = Derivation("1")
    state(ex)
    (claim,) = mutate_derivation(ex, lambda line: None, 40).mutated
    assert claim.killed
    return [survivor.edit for survivor in claim.survivors]


@pytest.mark.parametrize(
    "state",
    [
        lambda ex: ex.equal(A.T * S * A + w * w.T, w * w.T + A.T * S * A),
        lambda ex: ex.equal(tr(B * A), tr(A * B)),
        lambda ex: ex.definite(P),
        lambda ex: ex.proportional(2 * a * x, x, of=x),
        lambda ex: ex.holds(a > 0),
    ],
)
def test_equivalent_mutants_are_not_listed(state):
    assert run_mutation(state) == []


def test_a_matrix_that_only_a_premise_makes_symmetric_is_listed():
    assert "transpose part 2 of `2*A`" in run_mutation(lambda ex: ex.equal(A + A, 2 * A, given=[A.eq(A.T)]))


def test_a_side_that_is_zero_without_saying_so_is_listed():
    assert "double `x - x`" in run_mutation(lambda ex: ex.equal(a - a, x - x))
