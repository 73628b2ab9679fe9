from checker import Derivation, d, index, let, oo, positives, reals

i, j, lam = index("i", oo), index("j", oo), positives("lambda")
phi, phi1, phi2 = reals("phi"), reals("phi^(1)"), reals("phi^(2)")  # the eigenfunctions at x, x_1 and x_2


def kappa(name, first, second):
    return let(name, j.sum(lam[j] * first[j] * second[j]))


ex = Derivation("15.1", "Reproducing property")

ex.premise("The expansions of f and of the kernel in the eigenfunctions.", at=[1, 2])
# The coefficient of an eigenfunction is the derivative by its value.
f = let("f", d(kappa("kappa(x_1, x)", phi1, phi), phi[i]), i)
g = let("g", d(kappa("kappa(x_2, x)", phi2, phi), phi[i]), i)
ex.equal(f, lam[i] * phi1[i], at=3)
ex.equal(g, lam[i] * phi2[i], at=4)
ex.premise("The first two rows are the definition of the inner product.", at=5)
f, g = let("f", lam[i] * phi1[i], i), let("g", lam[i] * phi2[i], i)
ex.chain(i.sum(f * g / lam[i]), i.sum(lam[i] * phi1[i] * phi2[i]), kappa("kappa(x_1, x_2)", phi1, phi2), at=5)
