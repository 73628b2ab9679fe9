from checker import (
    Derivation,
    Joint,
    Outcomes,
    density,
    entries,
    index,
    is_semidefinite,
    let,
    real,
    reals,
    size,
    vector,
)

ex = Derivation("1.1", "Notation, expectations and Bayes' rule")

ex.premise("The notation for a column vector.", at=1)
P, Q = size("P"), size("Q")
i, j, table = index("i", P), index("j", Q), reals("x", P, Q)
ex.equal(entries(i, j, table[i, j]), entries(j, i, table[i, j]).T, at=2)
ex.premise("The definitions of a density and of an expectation.", at=[3, 4])

E = Outcomes()
X = E.variable(vector("x", size("D")))
mu = let("mu", E(X))
ex.notation("The minus signs of the covariance were lost in the recognition of the text.", at=0)
Sigma = E((X - mu) * (X - mu).T)
ex.equal(let("Sigma", Sigma).T, Sigma, at=0)
ex.holds(is_semidefinite(Sigma), at=0)

x, y = real("x"), real("y")
p = Joint(x, y, mass=density("f")(x) * density("g", conditions=1)(y, x))
ex.premise("The sum rule and the product rule, which define the marginal and the conditional.", at=0)
ex.notation("The recognition of the braces has doubled the fraction. It is read once, over the evidence p(x).", at=5)
ex.equal(p(y | x), p(x | y) * p(y) / p(x), at=5)
ex.chain(p(x, y), p(x | y) * p(y), p(y | x) * p(x), at=6)
