from checker import (
    Derivation,
    Normal,
    block,
    definite,
    exp,
    half,
    integral,
    let,
    log,
    matrix,
    plus_constant,
    size,
    stack,
    vector,
)

M, N = size("M"), size("N")
x1, x2, xi1, xi2 = vector("x_1", M), vector("x_2", N), vector("xi_1", M), vector("xi_2", N)
L11, L12, L22 = definite("Lambda_11", M), matrix("Lambda_12", M, N), definite("Lambda_22", N)
x, xi, Lambda = stack(x1, x2), stack(xi1, xi2), block([[L11, L12], [L12.T, L22]])
exponent = let("g", xi.T * x - half * x.T * Lambda * x)

ex = Derivation("4.10", "Conditionals and marginals in information form")
ex.solution(
    "A Gaussian over x₁ and x₂ has the precision Λ and the potential ξ = Λμ, both in blocks. Find the precision and "
    "the potential of x₁ given x₂, and those of x₂ alone.",
    of="mlapp",
)

ex.premise("The density is proportional to exp(g).", at=1)
potential = let("eta", xi1 - L12 * x2)
rest = xi2.T * x2 - half * x2.T * L22 * x2
ex.equal(exponent, potential.T * x1 - half * x1.T * L11 * x1 + rest, at=1)

ex.premise("So x₁ given x₂ has the precision Λ₁₁ and the potential η.", at=2)
ex.posterior(exp(exponent), Normal(L11.I * potential, L11.I), of=x1, at=2)

ex.premise("Integrating out x₁ leaves the potential and the precision of x₂.", at=3)
ex.chain(
    log(integral(exp(exponent), x1)),
    plus_constant(half * potential.T * L11.I * potential + rest, of=x2),
    plus_constant((xi2 - L12.T * L11.I * xi1).T * x2 - half * x2.T * (L22 - L12.T * L11.I * L12) * x2, of=x2),
    at=3,
)
