from checker import (
    Derivation,
    Gamma,
    Laplace,
    Normal,
    d,
    density,
    erratum,
    function,
    integral,
    let,
    log,
    nonzero,
    oo,
    positive,
)

w, t2, g = nonzero("w_j"), positive("tau_j^2"), positive("gamma")
normal, mixing = Normal(0, t2)(w), density("p_tau", 0, oo)(t2)
marginal = integral(normal * mixing, t2)
p = let("p(w_j)", marginal)
precision = let(r"\mathbb{E}[1 / tau_j^2 | w_j]", integral(1 / t2 * normal * mixing, t2) / marginal)

ex = Derivation("13.8", "Deriving E step for GSM prior")

ex.equal(integral(normal * Gamma(1, g**2 / 2)(t2), t2), Laplace(0, 1 / g)(w), at=1)
ex.chain(
    precision,
    integral(1 / t2 * let("p(tau_j^2 | w_j)", normal * mixing / marginal), t2),
    integral(1 / t2 * (normal * mixing / p), t2),
    1 / p * integral(1 / t2 * normal * mixing, t2),
    at=2,
)

why = (
    "The Gaussian's derivative brings out -wⱼ / τⱼ². Dividing by |wⱼ| gives the wrong sign for wⱼ < 0. "
    "The author follows the textbook's hints, and himself warns that they may be misprinted."
)
ex.equal(precision, 1 / p * (-1 / erratum(printed=abs(w), correct=w, why=why)) * d(marginal, w), at=3)

f = function("p", "positive")
ex.gradient(log(f(w)), w, 1 / f(w) * d(f(w), w), at=4)
ex.notation("The two sides are equal. They are the expectation of display 2 only for wⱼ > 0.", at=5)
ex.equal(1 / f(w) * (-1 / abs(w)) * d(f(w), w), 1 / abs(w) * d(-log(f(w)), w), at=5)

divisor = erratum(
    printed=abs(w), correct=w, why="Display 5 is given as the expectation, but is negative for wⱼ < 0.", follows=3
)
ex.equal(
    precision,
    1 / divisor * d(-log(p), w),
    at=0,
    printed=1 / divisor * d(-log(p), w),
    checked_as="The prose gives the right side of display 5 as the expectation of display 2.",
)
