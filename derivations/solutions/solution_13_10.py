from checker import (
    Derivation,
    Gamma,
    Normal,
    exp,
    gamma,
    half,
    identity,
    integral,
    let,
    log,
    pi,
    positive,
    size,
    sqrt,
    vector,
    zeros,
)

D = size("D")
w, t, g, r = vector("w", D), positive("tau^2"), positive("gamma"), positive("r")
constant = let("c", (g**2 / 2) ** ((D + 1) / 2) / ((2 * pi) ** (D / 2) * gamma((D + 1) / 2)))

ex = Derivation("13.10", "The group lasso as a scale mixture")
ex.solution(
    "A group w of D weights is Gaussian with covariance τ²I, and τ² has a gamma prior with shape (D + 1)/2 and rate "
    "γ²/2. Show that the density of w is proportional to exp(-γ‖w‖).",
    of="mlapp",
)


def kernel(square):
    return t**-half * exp(-square / (2 * t) - g**2 * t / 2)


ex.premise("The shape of the prior cancels the dimension in the power of τ².", at=1)
ex.equal(Normal(zeros(D), t * identity(D))(w) * Gamma((D + 1) / 2, g**2 / 2)(t), constant * kernel(w.T * w), at=1)

ex.premise("With r = ‖w‖, the integral is the one that gives the Laplace density in one dimension.", at=2)
ex.equal(integral(kernel(r**2), t), sqrt(2 * pi) / g * exp(-g * r), at=2)
ex.up_to_constant(-log(integral(constant * kernel(r**2), t)), g * r, of=r, at=3)
