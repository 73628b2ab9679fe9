from checker import Beta, Derivation, beta, erratum, integral, let, positive, unit

a1, a2, m, theta = positive("alpha_1"), positive("alpha_2"), unit("m"), unit("theta")
l, u = unit("l"), unit("u")

ex = Derivation("3.16", "Setting the beta hyper-parameters II")
ex.premise("θ has a beta distribution with mean m, and u(α₁) is the probability that it lies between l and u.")

ex.solves(Beta(a1, a2).of(theta)(theta).eq(m), {a2: a1 * (1 / m - 1)}, at=1)

f = let("f(alpha_1)", a1 * (1 / m - 1))
kernel = erratum(
    printed=theta**a1 * (1 - theta) ** f,
    correct=theta ** (a1 - 1) * (1 - theta) ** (f - 1),
    why="Each exponent of the beta density is its parameter minus one.",
)
ex.notation("The integral is over θ.", at=2)
ex.equal(
    let("u(alpha_1)", integral(Beta(a1, f)(theta), theta, l, u)),
    integral(1 / beta(a1, f) * kernel, theta, l, u),
    given=[l < u],
    at=2,
)
