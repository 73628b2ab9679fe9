from checker import KL, Derivation, entropy, index, let, log, positives, size, under

K = size("K")
x = index("x", K)
N = positives("N", K)  # how often each of the K distinct values occurs in the data
q = positives("q", K)  # the probability or density of any model at these values
empirical = let("p_emp", N[x] / x.sum(N[x]), x)
log_likelihood = x.sum(N[x] * log(q[x]))

ex = Derivation("2.15", "MLE minimizes KL divergence to the empirical distribution")
ex.notation("The sum over the data has lost its factor 1/N, which does not move the optimum.", at=1)

ex.chain(
    KL(empirical, q[x], x),
    under(empirical, x)(log(empirical / q[x])),
    -entropy(empirical, x) - x.sum(empirical * log(q[x])),
    at=1,
)
ex.same_optimum(
    -entropy(empirical, x) - x.sum(empirical * log(q[x])),
    -entropy(empirical, x) - log_likelihood,
    of=q,
    senses=("min", "min"),
    at=1,
)
ex.same_optimum(-entropy(empirical, x) - log_likelihood, log_likelihood, of=q, senses=("min", "max"), at=1)
