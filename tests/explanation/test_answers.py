import pytest

from checker import Derivation, d, exp, identity, integral, positive, real, size, sqrt, vector
from checker.explanation import answers
from checker.explanation.answers import find_right_answer
from checker.report.findings import describe_claim

x, a, D = real("x"), positive("a"), size("D")
w = vector("w", D)


@pytest.mark.slow
def test_jacobian_that_lacks_a_term_shows_its_value_and_the_term():
    derivation = Derivation("1")
    derivation.equal(d(w / sqrt(w.T * w), w), identity(D) / sqrt(w.T * w))
    record = derivation.check()
    details = dict(describe_claim(record.claims[0]))
    assert details["left side is"] == "(1/sqrt(w^T*w))*I_D - (1/(w^T*w)^(3/2))*w*w^T"
    assert details["missing term"] == "-(1/(w^T*w)^(3/2))*w*w^T"
    assert "The right side lacks the term" in record._repr_html_()


def test_long_difference_is_no_missing_term():
    answer = find_right_answer(integral(x**2, x, 0, a).eq(exp(a) + sqrt(a)), ())
    assert (answer.value.text, answer.missing_term) == ("a^3/3", None)


def test_answer_that_is_not_verified_is_not_shown(monkeypatch):
    monkeypatch.setattr(answers, "_generate_forms", lambda *_: iter([7 * x]))
    assert find_right_answer(d(x**2, x).eq(exp(x)), ()) is None
