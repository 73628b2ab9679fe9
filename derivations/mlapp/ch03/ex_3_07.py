from checker import Derivation, Gamma, Poisson, counts, exp, index, integral, let, positive, propto, size

N = size("N")
n, x = index("n", N), counts("x", N)
lam, a, b = positive("lambda"), positive("a"), positive("b")
joint = Gamma(a, b)(lam) * n.product(Poisson(lam)(x[n]))

ex = Derivation("3.7", "Bayesian analysis of the Poisson distribution")
ex.premise("The prior of λ is Ga(a, b).")

ex.notation("The last = is read as proportional.", at=1)
ex.chain(
    let("p(lambda | D)", joint / integral(joint, lam)),
    propto(joint, of=lam),
    propto(exp(-lam * (N + b)) * lam ** (n.sum(x[n]) + a - 1), of=lam),
    propto(Gamma(a + n.sum(x[n]), N + b)(lam), of=lam),
    at=1,
)
