import pytest
from flint import arb, fmpq

from checker.numeric.analysis import gauss_rules

A, B = fmpq(2, 7), fmpq(13, 3)


def compute_mean(rule, function):
    return float(sum(weight * function(node) for node, weight in rule))


def test_gauss_rules_are_exact_up_to_their_degree_and_no_further():
    assert compute_mean(gauss_rules.get_hermite_rule(4), lambda x: x**6) == pytest.approx(15)
    assert compute_mean(gauss_rules.get_hermite_rule(3), lambda x: x**6) != pytest.approx(15)
    assert compute_mean(gauss_rules.build_laguerre_rule(A, 3), lambda x: x**5) == pytest.approx(float(arb(A).rising(5)))
    moment = arb(A).rising(3) * arb(B).rising(2) / arb(A + B).rising(5)
    assert compute_mean(
        gauss_rules.build_jacobi_rule(A, B, 3), lambda pair: pair[0] ** 3 * pair[1] ** 2
    ) == pytest.approx(float(moment))


def test_double_exponential_rules_integrate_logarithms():
    assert compute_mean(gauss_rules.build_gamma_axis(A, 30)(4), arb.log) == pytest.approx(float(arb(A).digamma()))
    expected = float(arb(A).digamma() - arb(A + B).digamma())
    assert compute_mean(gauss_rules.build_beta_axis(A, B, 30)(4), lambda pair: pair[0].log()) == pytest.approx(expected)
