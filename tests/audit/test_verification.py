import sympy

from checker import Derivation, Gamma, erratum, index, let, matrix, positive, real, reals, size, vector
from checker.audit.gate import find_confirmed_errata, get_outcome

x, y, N = real("x"), real("y"), size("N")


def make_erratum(printed, correct, **more):
    return erratum(printed=printed, correct=correct, why="A slip.", **more)


def verify_claims(state):
    ex = Derivation("7.1", "Title")
    state(ex)
    return ex.check()


def get_outcomes(state):
    return [get_outcome(claim) for claim in verify_claims(state).claims]


def test_an_erratum_is_refuted_as_printed_and_holds_as_corrected():
    (claim,) = verify_claims(
        lambda ex: ex.equal((x + y) ** 2, x**2 + make_erratum(1, 2, follows=3) * x * y + y**2, at=4)
    ).claims
    assert (claim.result.verdict, claim.correction.verdict, claim.display) == ("refuted", "proved", 4)
    assert claim.errata[0].follows == "7.1#3"
    assert claim.result.counterexample.point


def test_unconfirmed_erratum_and_false_correction_both_fail():
    assert get_outcomes(lambda ex: ex.equal(2 * x, make_erratum(x + x, x * 2))) == ["erratum not confirmed"]
    assert get_outcomes(lambda ex: ex.equal(2 * x, make_erratum(x, 3 * x))) == ["correction fails"]


def test_each_erratum_must_break_the_claim_by_itself():
    assert get_outcomes(lambda ex: ex.equal(x + y, make_erratum(-x, x) + make_erratum(1 * y, y))) == [
        "erratum not confirmed"
    ]
    assert get_outcomes(lambda ex: ex.equal(x + y, make_erratum(x + 1, x) + make_erratum(y - 1, y))) == ["erratum"]


def test_an_error_that_two_rows_share_breaks_the_steps_around_them_and_counts_once():
    slip = make_erratum(3, 2)
    record = verify_claims(lambda ex: ex.chain(x + x, slip * x, x * slip, 2 * x))
    assert [get_outcome(claim) for claim in record.claims] == ["erratum", "proved", "erratum"]
    assert len(find_confirmed_errata(record)) == 1


def test_an_erratum_that_breaks_no_step_is_not_confirmed():
    slip = make_erratum(3, 2)
    assert get_outcomes(lambda ex: ex.chain(slip * x, x * slip)) == ["erratum not confirmed"]


def test_an_ill_formed_printed_form_is_refuted_with_that_as_its_witness():
    X, v, n, data = matrix("X", N, size("D")), vector("v", N), index("n", N), reals("z", N)
    (shapes,) = verify_claims(lambda ex: ex.equal((v.T * X).T, make_erratum(X, X.T) * v)).claims
    (unbound,) = verify_claims(
        lambda ex: ex.equal(n.sum(2 * data[n]), 2 * make_erratum(data[n], n.sum(data[n])))
    ).claims
    assert "cannot multiply" in shapes.result.counterexample.note
    assert "index n" in unbound.result.counterexample.note
    assert get_outcome(shapes) == get_outcome(unbound) == "erratum"


def test_an_erratum_is_found_inside_names_parameters_and_sympy_expressions():
    a, t, r = positive("a"), positive("t"), sympy.Symbol("r", real=True)
    A = sympy.MatrixSymbol("A", 3, 3)
    B = sympy.MatrixSymbol("B", 3, 3)
    assert get_outcomes(lambda ex: ex.equal(let("A", make_erratum(x, -x)) + x, 0)) == ["erratum"]
    assert get_outcomes(lambda ex: ex.equal(Gamma(make_erratum(a + 1, a), 1).of(t)(t), a)) == ["erratum"]
    assert get_outcomes(lambda ex: ex.equal(sympy.exp(r) ** 2, sympy.exp(make_erratum(r**2, 2 * r)))) == ["erratum"]
    assert get_outcomes(lambda ex: ex.equal(sympy.Trace(A * B), sympy.Trace(B * make_erratum(A.T, A)))) == ["erratum"]
    assert get_outcomes(lambda ex: ex.equal((A * B).I, sympy.Inverse(make_erratum(B * A, A * B)))) == ["erratum"]


def test_premises_are_shared_and_an_unread_formula_affects_one_claim():
    def state(ex):
        ex.equal(abs(x), x)
        ex.given(x > 0)
        ex.equal(sympy.airyai(x), 1)

    assert get_outcomes(state) == ["proved", "undecided"]
