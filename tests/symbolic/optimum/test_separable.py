import pytest

from checker import (
    KL,
    density,
    each,
    engine,
    entropy,
    exp,
    function,
    index,
    integral,
    log,
    positive,
    real,
    reals,
    simplex,
    size,
    symbolic,
)
from checker.language.statements import build_optimum

K, x, y, beta = size("K"), real("x"), real("y"), positive("beta")
k, j, policy, reference, r = index("k", K), index("j", K), simplex("p", K), simplex("q", K), reals("r", K)
rho, nu, reward, discriminator = density("rho"), density("nu"), function("h"), function("D", "unit")


def build_tilted_policy(temperature):
    return each(k, reference[k] * exp(r[k] / temperature) / j.sum(reference[j] * exp(r[j] / temperature)))


# An objective, its variable, the maximiser, and a near miss.
CASES = {
    "regularised policy": (
        k.sum(policy[k] * r[k]) - beta * KL(policy[k], reference[k], k),
        policy,
        build_tilted_policy(beta),
        build_tilted_policy(1),
    ),
    "entropy": (entropy(policy[k], k), policy, each(k, 1 / K), each(k, reference[k])),
    "tilted density": (
        integral(rho(x) * reward(x), x) - KL(rho(x), nu(x), x),
        rho,
        each(x, nu(x) * exp(reward(x)) / integral(nu(y) * exp(reward(y)), y)),
        each(x, nu(x) * exp(reward(x) - 1)),
    ),
    "discriminator": (
        integral(rho(x) * log(discriminator(x)) + nu(x) * log(1 - discriminator(x)), x),
        discriminator,
        each(x, rho(x) / (rho(x) + nu(x))),
        each(x, nu(x) / (rho(x) + nu(x))),
    ),
}


def is_proved(sense, objective, values):
    obligation, *_ = engine.build_obligations(build_optimum(sense, objective, values), [])
    return symbolic.prove(obligation.claim) is not None


@pytest.mark.parametrize("name", CASES)
def test_maximiser_is_proved(name):
    objective, variable, maximiser, _ = CASES[name]
    assert is_proved("max", objective, {variable: maximiser})


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_near_miss_and_wrong_sense_are_declined(name):
    objective, variable, maximiser, near_miss = CASES[name]
    assert not is_proved("max", objective, {variable: near_miss})
    assert not is_proved("min", objective, {variable: maximiser})
