from checker import Derivation, Gamma, d, density, exp, function, gamma, group, integral, let, oo, positive

a, b, y, t = positive("a"), positive("b"), positive("y"), positive("t")
x = let("x", 1 / y)

ex = Derivation("2.10", "Deriving the inverse gamma density")
ex.premise("X has the distribution Ga(a, b), and Y = 1/X.")

p = density("p", 0, oo)
falling, rising = (let("x", function("g", "positive", trend)(y)) for trend in ("decreasing", "increasing"))
ex.equal(d(integral(p(t), t, falling, oo), y), p(falling) * abs(d(falling, y)), at=1)
ex.equal(d(integral(p(t), t, 0, rising), y), p(rising) * abs(d(rising, y)), at=1)

ex.chain(
    let("IG(y)", d(integral(Gamma(a, b)(t), t, x, oo), y)),
    Gamma(a, b)(x) * y**-2,
    b**a / gamma(a) * (1 / y) ** (group(a - 1) + 2) * exp(-b / y),
    b**a / gamma(a) * y ** -(a + 1) * exp(-b / y),
    at=2,
)
