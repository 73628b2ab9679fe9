from checker import Derivation, d, exp, index, let, log, size, under, vector

Y, C, D = size("Y"), size("C"), size("D")
y, c, own = index("y", Y), index("c", C), index("c'", C)  # y numbers the joint configurations
theta, phi = vector("theta", D, over=C), vector("phi", D, over=(C, Y))


def psi(clique):
    return let("psi", exp(theta[clique].T * phi[clique, y]), clique)


everything, others = c.product(psi(c)), c.product(psi(c), where=c.ne(own))
Z = let("Z(theta)", y.sum(everything))
p = let("p(y | theta)", everything / Z)

ex = Derivation("19.1", "Derivation of the log partition function")

ex.premise("The definition of the partition function.", at=1)
ex.notation("θ stands for θ_c in the sixth row.", at=2)
ex.chain(
    d(log(Z), theta[own]),
    1 / Z * y.sum(d(everything, theta[own])),
    1 / Z * y.sum(others * d(psi(own), theta[own])),
    1 / Z * y.sum(others * d(exp(theta[own].T * phi[own, y]), theta[own])),
    1 / Z * y.sum(everything * phi[own, y]),
    y.sum(phi[own, y] * (1 / Z) * everything),
    y.sum(phi[own, y] * p),
    under(p, y)(phi[own, y]),
    at=2,
)
